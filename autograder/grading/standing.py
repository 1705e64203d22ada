"""Where each student stands now: grading's results, with the marks, extensions and rules set since."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from nbgrader.api import Student
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from autograder.course import Course
from autograder.grading.handin import Unreadable, digest_of, read_folder
from autograder.grading.records import Entry, Ledger, Record


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_A_PERSON = "needs a person"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class Standing:
    student: str
    status: Status
    reasons: list[str] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)  # None while one awaits a person
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0
    record: Record | None = None

    @property
    def so_far(self) -> float:
        return sum(score or 0.0 for score in self.scores.values()) - self.penalty

    @property
    def total(self) -> float | None:
        """None unless every score is settled."""
        return self.so_far if self.scores and None not in self.scores.values() else None


def standings(course: Course, ledger: Ledger) -> Iterator[Standing]:
    """Every student of the course, in order. Timestamps and late penalties are brought up to date."""
    handed_in = set(course.students(ledger.lesson))
    known = {student for (student,) in ledger.db.query(Student.id)}
    late = AssignLatePenalties(config=course.config)
    late.init_plugin()
    for student in sorted(handed_in | known | set(course.students())):
        entry = ledger.entry(student)
        record = ledger.record(student, entry)
        if student in handed_in and (_has_changed(course, ledger.lesson, student, record) if record else not entry):
            yield Standing(student, Status.NEEDS_A_PERSON, ["This hand-in is new: run rlcourse grade."])
        elif record and record.unreadable:
            yield Standing(student, Status.UNREADABLE, [record.unreadable], record=record)
        elif entry is None:
            yield Standing(student, Status.MISSING)
        else:
            standing = _standing(student, entry, record, list(ledger.points))
            _apply_lateness(course, ledger, late, entry, standing)
            standing.status = Status.NEEDS_A_PERSON if standing.reasons else Status.GRADED
            yield standing


def _has_changed(course: Course, lesson: str, student: str, record: Record) -> bool:
    try:
        files = read_folder(course.folder("submitted", lesson, student), course.layout.ignore)
    except Unreadable:
        return not record.unreadable
    return digest_of(files) != record.hand_in


def _standing(student: str, entry: Entry, record: Record | None, names: list[str]) -> Standing:
    standing = Standing(student, Status.GRADED, record=record)
    standing.comments = {name: row.manual_comment for name, row in entry.comments.items() if row.manual_comment}
    for name in names:
        grade = entry.grades.get(name)
        if grade is None or grade.needs_manual_grade:
            doubt = record.marks[name].doubt if record and name in record.marks else ""
            standing.reasons.append(f"{name}: {doubt or 'awaits its mark'}.")
            standing.scores[name] = None
        else:
            standing.scores[name] = grade.score
    if entry.notebook.flagged:
        standing.reasons += (record and record.flags) or ["Flagged in formgrader."]
    return standing


def _apply_lateness(
    course: Course, ledger: Ledger, late: AssignLatePenalties, entry: Entry, standing: Standing
) -> None:
    stamp = course.folder("submitted", ledger.lesson, standing.student) / "timestamp.txt"
    if stamp.is_file() and (text := stamp.read_text(encoding="utf-8-sig", errors="replace").strip()):
        try:
            entry.submission.timestamp = parse_utc(text)
        except (ValueError, OverflowError):
            standing.reasons.append(f"timestamp.txt holds {text[:40]!r}, which is not a time.")
    record, notebook = standing.record, entry.notebook
    standing.penalty = notebook.late_submission_penalty or 0.0
    if record and notebook.late_submission_penalty == record.penalty:  # else a person has set it
        penalty = None
        if (
            entry.submission.timestamp
            and entry.submission.assignment.duedate
            and (seconds := entry.submission.total_seconds_late)
        ):
            score = sum(score or 0.0 for score in standing.scores.values())
            penalty = late.plugin_inst.late_submission_penalty(standing.student, score, seconds)
            penalty = None if penalty is None else min(max(penalty, 0.0), score)
        standing.penalty = penalty or 0.0
        if penalty != record.penalty:
            notebook.late_submission_penalty = record.penalty = penalty
            ledger.store(standing.student, record)
    ledger.db.commit()
