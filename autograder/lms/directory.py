"""Who is who: the ids that each system has for the course's students, kept in one more table of the gradebook."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment
from sqlalchemy import Column, MetaData, String, Table, Text, func, select

from autograder.course import Course
from autograder.grading.records import RECORDS
from autograder.lms import System
from autograder.lms.names import Index, Person, file_name, folded, is_within, overlap, spellings, squashed, words
from autograder.lms.summary import Summary

TABLES = MetaData()
LINKS = Table(
    "rlcourse_link",
    TABLES,
    *(Column(name, String(250), primary_key=True) for name in ("lesson", "system", "key")),
    *(Column(name, Text, nullable=False) for name in ("student", "name", "email", "file")),
)
MEMOS = Table("rlcourse_memo", TABLES, Column("topic", String(250), primary_key=True), Column("memo", Text))
STUDENTS, SUBMISSIONS = Student.__table__, SubmittedAssignment.__table__


class Link(NamedTuple):
    """That a system's key meant this student, in a lesson's download or, with no lesson, in a roster."""

    lesson: str
    system: str
    key: str
    student: str
    name: str = ""
    email: str = ""
    file: str = ""  # the name of Canvas's attachment, which its feedback must bear


class Details(NamedTuple):
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None


class Directory:
    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        for table in (LINKS, MEMOS, RECORDS):
            table.create(gradebook.engine, checkfirst=True)
        self.course, self.db = course, gradebook.db
        self.links = {tuple(row[:3]): Link(*row) for row in self.db.execute(select(LINKS))}
        rows = self.db.execute(select(STUDENTS.c.id, *(STUDENTS.c[field] for field in Details._fields)))
        self._enrolled = {student: Details(*details) for student, *details in rows}
        self.students = dict.fromkeys(course.students(), Details()) | self._enrolled
        self.moved: dict[str, str] = {}
        self._taken = {name.casefold() for name in (*self.students, *course.lessons(), "__MACOSX")}
        self._index()

    def name(self, student: str) -> str:
        details = self.students.get(student, Details())
        return f"{details.first_name or ''} {details.last_name or ''}".strip()

    def label(self, student: str) -> str:
        name = self.name(student)
        return student if squashed(name) in squashed(student) else f"{student} ({name})"

    def links_of(self, lesson: str) -> list[Link]:
        return [link for link in self.links.values() if link.lesson == lesson]

    def recognise(self, people: Sequence[Person], lesson: str) -> dict[Person, str]:
        """Surest evidence first. No two people get one student, and a doubt gives no match."""
        found: dict[Person, str] = {}
        for evidence in (
            self._by_link,
            self._by_username,
            self._by_email,
            self._by_exact_id,
            self._by_id,
            self._by_name,
        ):
            taken = set(found.values())
            candidates = {each: evidence(each, lesson) - taken for each in people if each not in found}
            claims = Counter(student for students in candidates.values() for student in students)
            for person, students in candidates.items():
                if len(students) == 1 and claims[student := students.pop()] == 1:
                    found[person] = student
        return found

    def enrol(self, people: Sequence[Person], lesson: str) -> dict[Person, str]:
        """Each person's student id. Newcomers get one, and details that the gradebook lacks are filled in."""
        found = self.recognise(people, lesson)
        for person in people:
            student = found[person] = found.get(person) or self._new_id(person)
            link = self.links.get((lesson, person.system, person.key))
            if link and link.student != student and not self.move(lesson, link.student, student):
                student = found[person] = link.student
            self._describe(student, person)
            email, file = (person.email or link.email, link.file) if link else (person.email, "")
            name = link.name if link and link.name and is_within(link.name, person.name) else person.name
            self.link(Link(lesson, person.system, person.key, student, name, email, file))
            for key in person.ids if person.system is not System.MOODLE else ():
                self.link(Link("", System.ROSTER, key, student))
        self.db.commit()
        self._index()
        return found

    def link(self, link: Link) -> None:
        if (old := self.links.get(link[:3])) != link:
            if old:
                self.db.execute(LINKS.delete().filter_by(lesson=link.lesson, system=link.system, key=link.key))
            self.db.execute(LINKS.insert(), link._asdict())
            self.links[link[:3]] = link

    def move(self, lesson: str, old: str, new: str) -> bool:
        """A lesson's work and marks go to the student whose they have turned out to be, unless they have others."""
        from_lesson = SUBMISSIONS.c.assignment_id.in_(select(Assignment.id).filter_by(name=lesson))
        folders = [
            [self.course.folder(step, lesson, student) for student in (old, new)]
            for step in ("submitted", "autograded", "feedback")
        ] + [[self.course.attempts(lesson, student) for student in (old, new)]]
        is_graded = self.db.scalar(select(SUBMISSIONS.c.id).filter_by(student_id=new).where(from_lesson))
        if is_graded or any(source.exists() and target.exists() for source, target in folders):
            return False
        self._describe(new, Person(System.PLAIN, new))
        self.db.execute(SUBMISSIONS.update().filter_by(student_id=old).where(from_lesson).values(student_id=new))
        self.db.execute(RECORDS.delete().filter_by(lesson=lesson, student=new))
        self.db.execute(RECORDS.update().filter_by(lesson=lesson, student=old).values(student=new))
        for source, target in folders:
            if source.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source, target)
                with suppress(OSError):  # unless it holds other lessons
                    source.parent.rmdir()
        for link in [self.links[each] for each in self._keys.pop(old, [])]:
            if link.lesson == lesson:
                self.link(link._replace(student=new))
            else:
                self._keys.setdefault(old, []).append(link[:3])
        has_marks = self.db.scalar(select(func.count()).select_from(SUBMISSIONS).filter_by(student_id=old))
        if not (has_marks or old in self._keys or self.course.folder("submitted", ".", old).exists()):
            self.db.execute(STUDENTS.delete().filter_by(id=old))
            self.students.pop(old, None)
        self.db.commit()
        self.moved[old] = new
        return True

    def report_moves(self, summary: Summary) -> None:
        for old, new in self.moved.items():
            summary.add("Now identified, and moved with their marks:", f"{old} -> {self.label(new)}")

    def recall(self, topic: str, default: Any) -> Any:
        memo = self.db.scalar(select(MEMOS.c.memo).filter_by(topic=topic))
        return default if memo is None else json.loads(memo)

    def remember(self, topic: str, value: Any) -> None:
        if self.recall(topic, None) != value:
            self.db.execute(MEMOS.delete().filter_by(topic=topic))
            self.db.execute(MEMOS.insert(), {"topic": topic, "memo": json.dumps(value)})
            self.db.commit()

    def _index(self) -> None:
        self._linked, self._ids, self._folded_ids, self._emails = Index(), Index(), Index(), Index()
        self._names, self._moodle_names, self._moodle_emails, self._systems = Index(), Index(), Index(), Index()
        self._usernames = Index()
        self._keys: dict[str, list[tuple[str, ...]]] = {}
        for student, details in self.students.items():
            self._goes_by(student, student, details.lms_user_id, details.email)
            for spelling in spellings(details.first_name or "", details.last_name or "") or _as_a_name(student):
                self._names.add(spelling, student)
        for link in self.links.values():
            self._keys.setdefault(link.student, []).append(link[:3])
            self._systems.add(link.student, link.system)
            self._linked.add(_scoped(link.lesson, link.system, link.key), link.student)
            self._goes_by(link.student, link.email, link.key if link.system == System.ROSTER else None)
            if link.system == System.BLACKBOARD:
                self._usernames.add(folded(link.key), link.student)
            if link.system == System.MOODLE:
                self._moodle_names.add(link.name.casefold(), link.student)
                if link.email:
                    self._moodle_emails.add(link.student, folded(link.email))

    def _goes_by(self, student: str, *keys: str | None) -> None:
        for key in filter(None, keys):
            self._ids.add(key, student)
            self._folded_ids.add(folded(key), student)
            self._emails.add(folded(key) if "@" in key else None, student)

    def _by_link(self, person: Person, lesson: str) -> set[str]:
        """Moodle's links may rest on a name alone, so they yield to an address, or to a name that was hidden."""
        students = self._linked.find(_scoped(lesson, person.system, person.key))
        if person.system is System.MOODLE and (link := self.links.get((lesson, person.system, person.key))):
            is_anothers = self._by_email(person, lesson) - students or self._has_other_email(link.student, person)
            if (person.email and not link.email and is_anothers) or (person.name and not link.name):
                return set()
        return students

    def _by_username(self, person: Person, lesson: str) -> set[str]:
        return self._usernames.find(folded(person.key)) if person.system is System.BLACKBOARD else set()

    def _by_email(self, person: Person, lesson: str) -> set[str]:
        return self._emails.find(folded(person.email))

    def _by_exact_id(self, person: Person, lesson: str) -> set[str]:
        return self._plausible(person, ((key, self._ids.find(key)) for key in _lasting_ids(person)))

    def _by_id(self, person: Person, lesson: str) -> set[str]:
        return self._plausible(person, ((key, self._folded_ids.find(folded(key))) for key in _lasting_ids(person)))

    def _plausible(self, person: Person, matches: Iterable[tuple[str, set[str]]]) -> set[str]:
        """One person's Canvas id may be another's student number, so a number needs a name that fits."""
        return {
            student
            for key, students in matches
            for student in students
            if not folded(key).isdigit() or overlap(person.name, self.name(student))
            if not (person.system in (System.CANVAS, System.BLACKBOARD) and self._is_known_to(student, person))
        }

    def _by_name(self, person: Person, lesson: str) -> set[str]:
        """Among students whom this system has not named by another key. Moodle's keys last for one lesson only."""
        names = spellings(person.first, person.last) or (
            _as_a_name(person.key) if person.system is System.PLAIN else ()
        )
        students = {student for student in self._names.find(*names) if not self._is_known_to(student, person)}
        if person.ids:  # and none of them is the roster's
            students = {student for student in students if System.ROSTER not in self._systems.find(student)}
        if person.system is System.MOODLE:
            students |= self._moodle_names.find(person.name.casefold())
            students = {student for student in students if not self._is_another(student, person, lesson)}
        return students

    def _is_known_to(self, student: str, person: Person) -> bool:
        return person.system in self._systems.find(student)

    def _has_other_email(self, student: str, person: Person) -> bool:
        emails = self._moodle_emails.find(student)
        return bool(person.email and emails and folded(person.email) not in emails)

    def _is_another(self, student: str, person: Person, lesson: str) -> bool:
        keys = [key for key in self._keys.get(student, []) if key[:2] == (lesson, person.system)]
        return self._has_other_email(student, person) or any(key[2] != person.key for key in keys)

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
        old = self._enrolled.get(student)
        first, last, email, lms_id = old or Details()
        if person.name and not first and (person.first or not last):
            first, last = person.first[:128] or None, person.last[:128] or None
        canvas_id = person.key if person.system is System.CANVAS and person.key.isdigit() else None
        new = Details(first, last, email or person.email or None, lms_id or canvas_id)
        if old is None:
            self.db.execute(STUDENTS.insert(), {"id": student, **new._asdict()})
        elif new != old:
            self.db.execute(STUDENTS.update().filter_by(id=student).values(new._asdict()))
        self.students[student] = self._enrolled[student] = new


def _scoped(lesson: str, system: str, key: str) -> str:
    return f"{lesson if system == System.MOODLE else ''}/{system}/{key}"


def _lasting_ids(person: Person) -> tuple[str, ...]:
    return person.ids if person.system is System.MOODLE else (person.key, *person.ids)


def _as_a_name(key: str) -> set[str]:
    """A folder called ada_lovelace may be Ada Lovelace's."""
    return {squashed(key)} if len(words(key)) > 1 and not re.search(r"\d", key) else set()
