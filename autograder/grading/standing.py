"""Where each student stands now: grading's results, with the marks, extensions and rules set since."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from nbgrader.api import Student
from nbgrader.plugins import LateSubmissionPlugin

from autograder.course import Course
from autograder.grading.handin import Unreadable, digest_of, read_folder
from autograder.grading.lateness import late_policy, lateness
from autograder.grading.lesson import Lesson
from autograder.grading.marking import AWAITS_MARK
from autograder.grading.records import Entry, Ledger, Record

BATCH = 100  # students whose rows are read, and committed, together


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
    is_late: bool = False
    is_penalty_open: bool = False

    @property
    def so_far(self) -> float:
        return sum(score or 0.0 for score in self.scores.values()) - self.penalty

    @property
    def total(self) -> float | None:
        """None unless every score is settled, and the penalty too."""
        is_settled = self.scores and None not in self.scores.values() and not self.is_penalty_open
        return self.so_far if is_settled else None


def standings(course: Course, lesson: Lesson, ledger: Ledger) -> Iterator[Standing]:
    """Every student of the course, in order. Timestamps and late penalties are brought up to date."""
    handed_in = set(course.students(ledger.lesson))
    known = {student for (student,) in ledger.db.query(Student.id)}
    policy = late_policy(course)

    def standing_of(student: str, entry: Entry | None) -> Standing:
        record = ledger.record(student, entry)
        if student in handed_in and (_has_changed(course, ledger.lesson, student, record) if record else not entry):
            return Standing(student, Status.NEEDS_A_PERSON, ["This hand-in is new: run rlcourse grade."])
        if record and record.unreadable:
            return Standing(student, Status.UNREADABLE, [record.unreadable], record=record)
        if student in handed_in and record and record.rubric and record.rubric != lesson.rubric:
            return Standing(student, Status.NEEDS_A_PERSON, ["The tests or points have changed: run rlcourse grade."])
        if entry is None:
            return Standing(student, Status.MISSING)
        standing = _standing(student, entry, record, list(ledger.points))
        _apply_lateness(course, ledger, policy, entry, standing)
        standing.status = Status.NEEDS_A_PERSON if standing.reasons else Status.GRADED
        return standing

    students = sorted(handed_in | known | set(course.students()))
    for batch in (students[start : start + BATCH] for start in range(0, len(students), BATCH)):
        entries = ledger.entries(batch)
        found = [standing_of(student, entries.get(student)) for student in batch]
        ledger.db.commit()
        yield from found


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
            standing.reasons.append(f"{name}: {doubt or AWAITS_MARK}.")
            standing.scores[name] = None
        else:
            standing.scores[name] = grade.score
    if entry.notebook.flagged:
        standing.reasons += (record and record.flags) or ["Flagged in formgrader."]
    return standing


def _apply_lateness(
    course: Course, ledger: Ledger, policy: LateSubmissionPlugin, entry: Entry, standing: Standing
) -> None:
    """If the policy's answer depends on what is not known of the time, there is no total."""
    delay = lateness(course.folder("submitted", ledger.lesson, standing.student), entry.submission)
    standing.is_late = delay.least > 0
    if delay.fault:
        standing.reasons.append(delay.fault)
    record, notebook = standing.record, entry.notebook
    standing.penalty = notebook.late_submission_penalty or 0.0
    if record and notebook.late_submission_penalty == record.penalty:  # else a person has set it
        score = sum(score or 0.0 for score in standing.scores.values())

        def penalty_at(seconds: float) -> float | None:
            penalty = policy.late_submission_penalty(standing.student, score, seconds) if seconds else None
            return None if penalty is None else min(max(penalty, 0.0), score)

        penalty = penalty_at(delay.least)
        if delay.most != delay.least and (penalty or 0.0) != (penalty_at(delay.most) or 0.0):
            penalty, standing.is_penalty_open = None, True
            standing.reasons += [delay.doubt] if delay.doubt else []
        standing.penalty = penalty or 0.0
        if penalty != record.penalty:
            notebook.late_submission_penalty = record.penalty = penalty
            ledger.store(standing.student, record)
