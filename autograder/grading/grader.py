"""The work on one hand-in, from its files to its result. It touches neither the course nor the gradebook."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from autograder import CourseError
from autograder.grading.autograded import autograded_notebook
from autograder.grading.handin import Unreadable, digest_of, is_notebook
from autograder.grading.lesson import Kind, Lesson
from autograder.grading.marking import Mark, mark_model_answers, mark_work
from autograder.grading.rebuild import choose_work
from autograder.grading.records import Record
from autograder.sandbox.processes import Sandbox


class Result(NamedTuple):
    record: Record
    notebook: bytes | None = None  # for formgrader


def fault(lesson: Lesson, files: Mapping[str, bytes], cause: str) -> Result:
    """No score, and no digest of the grader, so that the next run tries again."""
    doubt = f"grading failed, through no fault of the student's ({cause})"
    return Result(Record(digest_of(files), "", {name: Mark(None, doubt=doubt) for name in lesson.graded}))


class Grader:
    """It first grades the lesson's own answers: a test that gives them nothing is at fault itself."""

    def __init__(self, lesson: Lesson, sandbox: Sandbox, digest: str) -> None:
        self.lesson, self.sandbox, self.digest = lesson, sandbox, digest
        try:
            marks = mark_model_answers(lesson, sandbox)
        except (RuntimeError, OSError) as error:
            raise CourseError(f"Student code cannot be run here: {error}.") from error
        self.broken = [
            name
            for name, slot in lesson.graded.items()
            if slot.kind is Kind.TEST and not marks[name].score and slot.points
        ]

    def __call__(self, files: Mapping[str, bytes]) -> Result:
        record = Record(digest_of(files), self.digest)
        try:
            return self._grade(files, record)
        except Unreadable as cause:
            return Result(replace(record, unreadable=str(cause)))
        except Exception as error:
            return fault(self.lesson, files, f"{error!r:.200}")

    def _grade(self, files: Mapping[str, bytes], record: Record) -> Result:
        work = choose_work(self.lesson, files)
        beside = work.file.rpartition("/")[0] + "/"
        others = {name.removeprefix(beside): content for name, content in files.items() if not is_notebook(name)}
        record.marks = mark_work(self.lesson, work, others, self.sandbox)
        for name in self.broken:
            if not record.marks[name].score:
                record.marks[name].doubt = "the lesson's own answer fails this test too"
        if any("attachment:" in part.source for part in work.parts if part.by_student and not part.is_code):
            work.flags.append(f"An answer has an attached image: open {work.file} to see it.")
        answers = [slot for slot in self.lesson.slots if slot.kind is Kind.ANSWER]
        shown = {part for slot in answers for part in work.parts_for(slot)}
        record.answers = {str(slot.name): work.answer(slot) for slot in answers}
        record.other_code = [part.source for part in work.extras(code=True) if part not in shown]
        record.repairs, record.flags = work.repairs, work.flags
        return Result(record, autograded_notebook(self.lesson, work, record.marks))
