"""Results in nbgrader's gradebook. What it has no column for goes in one more table of the same database."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from nbgrader.api import Comment, Grade, Gradebook, MissingEntry, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import Column, MetaData, String, Table, Text, select
from sqlalchemy.orm import scoped_session

from autograder import CourseError
from autograder.grading.marking import Mark

RECORDS = Table(
    "rlcourse_record",
    MetaData(),
    Column("lesson", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("record", Text, nullable=False),
)
CHANGED = "its mark was given before the answer or its test changed"


@dataclass
class Record:
    """What grading found in one hand-in."""

    hand_in: str  # a digest of its files
    grader: str  # a digest of the lesson and the checks; empty if grading failed, so that it is tried again
    marks: dict[str, Mark] = field(default_factory=dict)
    unreadable: str = ""  # the cause
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # of every answer cell, by grade_id
    other_code: list[str] = field(default_factory=list)
    earlier: dict[str, Mark] = field(default_factory=dict)  # if this one was not run: the last that was
    penalty: float | None = None  # the late penalty that was last computed
    rubric: str = ""  # the lesson's, when this was graded


class Entry(NamedTuple):
    """A student's rows for one lesson. Grades and comments are by grade_id."""

    submission: SubmittedAssignment
    notebook: SubmittedNotebook
    grades: dict[str, Grade]
    comments: dict[str, Comment]


class Ledger:
    """One lesson's part of the gradebook. Every query uses an index, so its cost does not grow with the class."""

    def __init__(self, gradebook: Gradebook, lesson: str) -> None:
        RECORDS.create(gradebook.engine, checkfirst=True)
        self.db, self.lesson = gradebook.db, lesson
        try:
            notebook = gradebook.find_notebook(lesson, lesson)
        except MissingEntry:
            raise CourseError(f"{lesson} has not been released or graded. First run: rlcourse grade {lesson}") from None
        self._notebook, self._assignment = notebook.id, notebook.assignment_id
        self._graded = {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells}
        self._commented = {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells}
        self.points = {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells}

    def entry(self, student: str) -> Entry | None:
        return self.entries([student]).get(student)

    def entries(self, students: Collection[str]) -> dict[str, Entry]:
        """Of those who have one, in four queries."""
        query = self.db.query(SubmittedAssignment).filter_by(assignment_id=self._assignment)
        submissions = {row.id: row for row in query.filter(SubmittedAssignment.student_id.in_(students))}
        if not submissions:
            return {}
        query = self.db.query(SubmittedNotebook).filter_by(notebook_id=self._notebook)
        notebooks = query.filter(SubmittedNotebook.assignment_id.in_(submissions))
        found = {row.id: Entry(submissions[row.assignment_id], row, {}, {}) for row in notebooks}
        for row in self.db.query(Grade).filter(Grade.cell_id.in_(self._graded), Grade.notebook_id.in_(found)):
            found[row.notebook_id].grades[self._graded[row.cell_id]] = row
        for row in self.db.query(Comment).filter(Comment.cell_id.in_(self._commented), Comment.notebook_id.in_(found)):
            found[row.notebook_id].comments[self._commented[row.cell_id]] = row
        return {entry.submission.student_id: entry for entry in found.values()}

    def record(self, student: str, entry: Entry | None) -> Record | None:
        """The last record, unless nbgrader has since scored the hand-in otherwise, or removed it."""
        text = self.db.scalar(select(RECORDS.c.record).filter_by(lesson=self.lesson, student=student))
        if text is None:
            return None
        fields = json.loads(text)
        for key in ("marks", "earlier"):
            fields[key] = {name: Mark(**mark) for name, mark in fields[key].items()}
        record = Record(**fields)
        if entry is None:
            return record if record.unreadable else None
        agrees = all(
            name in entry.grades and entry.grades[name].auto_score == mark.score for name, mark in record.marks.items()
        )
        return record if agrees else None

    def save(self, student: str, record: Record, entry: Entry | None, before: Mapping[str, Mark], flag: bool) -> None:
        """Write a result in one transaction. `before` is what any marks by a person were given to."""
        if self.db.query(Student.id).filter_by(id=student).first() is None:
            self.db.add(Student(id=student))
        if entry or not record.unreadable:
            entry = self._completed(student, entry)
            for name, grade in entry.grades.items():
                _score(grade, record.marks.setdefault(name, Mark(None)), before.get(name))
            for name, comment in entry.comments.items():
                comment.auto_comment = "No response." if record.answers.get(name) == "" else None
            entry.notebook.flagged = entry.notebook.flagged or flag
        self.store(student, record)
        self.db.commit()

    def store(self, student: str, record: Record) -> None:
        self.db.execute(RECORDS.delete().filter_by(lesson=self.lesson, student=student))
        self.db.execute(
            RECORDS.insert(), {"lesson": self.lesson, "student": student, "record": json.dumps(asdict(record))}
        )

    def _completed(self, student: str, entry: Entry | None) -> Entry:
        """The student's rows, with any that are missing added."""
        if entry is None:
            submission = submission_of(self.db, self._assignment, student)
            entry = Entry(submission, SubmittedNotebook(notebook_id=self._notebook, assignment=submission), {}, {})
            self.db.add(entry.notebook)
        for rows, cells, row_type in ((entry.grades, self._graded, Grade), (entry.comments, self._commented, Comment)):
            for cell_id, name in cells.items():
                if name not in rows:
                    rows[name] = row_type(cell_id=cell_id, notebook=entry.notebook)
                    self.db.add(rows[name])
        return entry


def submission_of(db: scoped_session, assignment_id: str, student: str) -> SubmittedAssignment:
    """The student's row, new if need be. An extension makes one before there is a hand-in."""
    keys = {"assignment_id": assignment_id, "student_id": student}
    db.add(submission := db.query(SubmittedAssignment).filter_by(**keys).first() or SubmittedAssignment(**keys))
    return submission


def _score(grade: Grade, mark: Mark, before: Mark | None) -> None:
    """A person's mark is never touched. If what it was given to has changed, it is put up for review."""
    if grade.manual_score is None and not grade.extra_credit:
        same_doubt = before and (before.answer, before.score, before.doubt) == (mark.answer, mark.score, mark.doubt)
        if not (same_doubt and mark.doubt and mark.score is not None):  # else a person may have resolved it
            grade.needs_manual_grade = mark.score is None or bool(mark.doubt)
    elif before and (before.answer, before.score) != (mark.answer, mark.score):
        grade.needs_manual_grade, mark.doubt = True, CHANGED
    elif before and before.doubt == CHANGED:
        mark.doubt = CHANGED
    grade.auto_score = mark.score
