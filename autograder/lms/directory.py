"""Who is who: the ids that each system has for the course's students, kept in one more table of the gradebook."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment
from sqlalchemy import Column, MetaData, String, Table, Text, select

from autograder.course import Course
from autograder.grading.records import RECORDS
from autograder.lms import System
from autograder.lms.matching import Matcher
from autograder.lms.names import Details, Link, Person, file_name, is_within, squashed, words
from autograder.summary import Summary

TABLES = MetaData()
LINKS = Table(
    "rlcourse_link",
    TABLES,
    *(Column(name, String(250), primary_key=True) for name in ("lesson", "system", "key")),
    *(Column(name, Text, nullable=False) for name in ("student", "name", "email", "file")),
)
MEMOS = Table("rlcourse_memo", TABLES, Column("topic", String(250), primary_key=True), Column("memo", Text))
STUDENTS, SUBMISSIONS = Student.__table__, SubmittedAssignment.__table__
STEPS = ("submitted", "autograded", "feedback")
BOTH_HAVE_WORK = "These seem to be one student, but both have work for a lesson, so they stay apart:"


class Directory:
    def __init__(self, course: Course, gradebook: Gradebook, summary: Summary) -> None:
        for table in (LINKS, MEMOS, RECORDS):
            table.create(gradebook.engine, checkfirst=True)
        self.course, self.db = course, gradebook.db
        self.links = {tuple(row[:3]): Link(*row) for row in self.db.execute(select(LINKS))}
        rows = self.db.execute(select(STUDENTS.c.id, *(STUDENTS.c[field] for field in Details._fields)))
        self._enrolled = {student: Details(*details) for student, *details in rows}
        self.students = dict.fromkeys(course.students(), Details()) | self._enrolled
        self.summary = summary
        self._taken = {name.casefold() for name in (*self.students, *course.lessons(), "__MACOSX")}
        self._keys: dict[str, set[tuple[str, ...]]] = defaultdict(set)  # of each student's links
        for key, link in self.links.items():
            self._keys[link.student].add(key)

    def label(self, student: str) -> str:
        name = self.students.get(student, Details()).name
        return student if squashed(name) in squashed(student) else f"{student} ({name})"

    def links_of(self, lesson: str) -> list[Link]:
        return [link for link in self.links.values() if link.lesson == lesson]

    def matcher(self, people: Sequence[Person], lesson: str) -> Matcher:
        """First, whatever a download filed by name alone goes where these people's addresses and ids show."""

        def current() -> Matcher:
            return Matcher(self.students, self.links.values(), lesson)

        matcher = current()
        if misfiled := matcher.misfiled(people):
            for person, namesake in misfiled.items():
                self._refile(person, lesson, namesake, self._new_id(person))
            matcher = current()
        if doubles := matcher.doubles(people):
            for person, added, known in doubles:
                self._refile(person, lesson, added, known)
            matcher = current()
        return matcher

    def enrol(self, people: Sequence[Person], lesson: str, only: Collection[str] | None = None) -> dict[Person, str]:
        """Each person's student id. Newcomers get one, and details that the gradebook lacks are filled in.

        `only` gives the keys of those to enrol, if the rest are there just to tell namesakes apart.
        """
        found = self.matcher(people, lesson).recognise(people)
        for person in (each for each in people if only is None or each.key in only):
            student = found[person] = found.get(person) or self._new_id(person)
            link = self.links.get((lesson, person.system, person.key))
            if link and link.student != student and not self.move([lesson], link.student, student):
                student = found[person] = link.student
            self._describe(student, person)
            email, file = (person.email or link.email, link.file) if link else (person.email, "")
            name = link.name if link and link.name and is_within(link.name, person.name) else person.name
            self.link(Link(lesson, person.system, person.key, student, name, email, file))
            for key in person.ids if person.system is not System.MOODLE else ():
                self.link(Link("", System.ROSTER, key, student))
        self.db.commit()
        return found

    def link(self, link: Link) -> None:
        if (old := self.links.get(link[:3])) != link:
            if old:
                self.db.execute(LINKS.delete().filter_by(lesson=link.lesson, system=link.system, key=link.key))
                self._keys[old.student].remove(link[:3])
            self.db.execute(LINKS.insert(), link._asdict())
            self.links[link[:3]] = link
            self._keys[link.student].add(link[:3])

    def move(self, lessons: Collection[str], old: str, new: str) -> bool:
        """These lessons' work and marks go to the student whose they have turned out to be, unless they have others."""
        submissions = SUBMISSIONS.c.assignment_id.in_(select(Assignment.id).where(Assignment.name.in_(lessons)))
        records = RECORDS.c.lesson.in_(lessons)
        folders = list(zip(self._folders(lessons, old), self._folders(lessons, new), strict=True))
        theirs = self.db.query(SubmittedAssignment).filter_by(student_id=new).filter(submissions).all()
        is_graded = any(row.notebooks for row in theirs)
        if is_graded or any(source.exists() and target.exists() for source, target in folders):
            self.summary.add(BOTH_HAVE_WORK, f"{old} and {self.label(new)}")
            return False
        self._describe(new, Person(System.PLAIN, new))
        for row in theirs:
            self._give_way(row, old)
        self.db.execute(SUBMISSIONS.update().filter_by(student_id=old).where(submissions).values(student_id=new))
        self.db.execute(RECORDS.delete().filter_by(student=new).where(records))
        self.db.execute(RECORDS.update().filter_by(student=old).where(records).values(student=new))
        for source, target in folders:
            if source.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source, target)
                with suppress(OSError):  # unless it holds other lessons
                    source.parent.rmdir()
        for link in [self.links[key] for key in self._keys[old] if key[0] in lessons]:
            self.link(link._replace(student=new))
        has_marks = self.db.scalar(select(SUBMISSIONS.c.id).filter_by(student_id=old))
        if not (has_marks or self._keys[old] or self.course.folder("submitted", ".", old).exists()):
            self.db.execute(STUDENTS.delete().filter_by(id=old))
            self.students.pop(old, None)
            self._enrolled.pop(old, None)
        self.db.commit()
        self.summary.add("Now identified, and moved with their marks:", f"{old} -> {self.label(new)}")
        return True

    def recall(self, topic: str, default: Any) -> Any:
        memo = self.db.scalar(select(MEMOS.c.memo).filter_by(topic=topic))
        return default if memo is None else json.loads(memo)

    def remember(self, topic: str, value: Any) -> None:
        if self.recall(topic, None) != value:
            self.db.execute(MEMOS.delete().filter_by(topic=topic))
            self.db.execute(MEMOS.insert(), {"topic": topic, "memo": json.dumps(value)})
            self.db.commit()

    def _give_way(self, row: SubmittedAssignment, old: str) -> None:
        """A row without work holds only an extension. If `old`'s row is to take its place, that gets the extension."""
        query = self.db.query(SubmittedAssignment).filter_by(student_id=old, assignment_id=row.assignment_id)
        if moving := query.first():
            moving.extension = row.extension or moving.extension
            self.db.delete(row)
            self.db.flush()

    def _refile(self, person: Person, lesson: str, old: str, new: str) -> None:
        """Moodle's keys last for one lesson, and the others for all."""
        lessons = {each for each, *key in self._keys[old] if key == [person.system, person.key]}
        if self.move([lesson] if person.system is System.MOODLE else lessons, old, new):
            if old in self._enrolled and self._enrolled[old].lms_user_id == person.key:
                self._store(old, self._enrolled[old]._replace(lms_user_id=None))
            self._describe(new, person)
            self.db.commit()

    def _folders(self, lessons: Collection[str], student: str) -> list[Path]:
        return [
            folder
            for lesson in filter(None, lessons)
            for folder in (
                *(self.course.folder(step, lesson, student) for step in STEPS),
                self.course.attempts(lesson, student),
            )
        ]

    def _new_id(self, person: Person) -> str:
        wanted = person.key
        if person.system is System.MOODLE:
            wanted = "-".join(words(person.name)) or f"participant-{person.key}"
        student = wanted = re.sub(r"[\[\]#%+]", "_", file_name(wanted))[:100].strip(". ")
        count = 1
        while student.casefold() in self._taken:
            count += 1
            student = f"{wanted}-{count}"
        self._taken.add(student.casefold())
        return student

    def _describe(self, student: str, person: Person) -> None:
        """A full name replaces the squashed one of a Canvas download; nothing else is overwritten."""
        first, last, email, lms_id = self._enrolled.get(student, Details())
        if person.name and not first and (person.first or not last):
            first, last = person.first[:128] or None, person.last[:128] or None
        canvas_id = person.key if person.system is System.CANVAS and person.key.isdigit() else None
        self._store(student, Details(first, last, email or person.email or None, lms_id or canvas_id))

    def _store(self, student: str, new: Details) -> None:
        old = self._enrolled.get(student)
        if old is None:
            self.db.execute(STUDENTS.insert(), {"id": student, **new._asdict()})
        elif new != old:
            self.db.execute(STUDENTS.update().filter_by(id=student).values(new._asdict()))
        self.students[student] = self._enrolled[student] = new
