"""results.json: what Gradescope shows a student."""

from typing import Any

from autograder.grading.lesson import Kind, Lesson, Slot, points_of
from autograder.grading.marking import NOT_ATTEMPTED, Mark
from autograder.grading.records import Record

Json = dict[str, Any]


def results(lesson: Lesson, record: Record) -> Json:
    """A mark's doubt is left out, since it may tell of a hidden test."""
    if record.unreadable:
        advice = f"Save {lesson.name}.ipynb in JupyterLab, and submit that file."
        return _not_graded("unreadable", f"Your hand-in could not be read. {record.unreadable} {advice}")
    if not record.grader:
        return FAULT
    tests, by_hand = tests_and_written(lesson)
    marks = {slot: record.marks[name] for name, slot in lesson.graded.items()}
    unsettled = [slot for slot in tests if marks[slot].doubt]
    score = sum(marks[slot].score or 0.0 for slot in tests)
    lines = [f"{score:g} of {points_of(tests):g} automatic points."]
    if unsettled:
        lines.append(f"NOT FINAL: the autograder could not settle {listed(unsettled)}. Tell your instructor.")
    if by_hand:
        lines.append(f"Your instructor will mark: {listed(by_hand)}.")
    if notes := record.flags + record.repairs:
        lines += ["", "How your notebook was read:", *(f"- {note}" for note in notes)]
    entries = [_test(slot, marks[slot]) for slot in tests] + [_written(slot, marks[slot]) for slot in by_hand]
    return _results("needs a person" if unsettled or record.flags else "graded", score, "\n".join(lines), entries)


def _test(slot: Slot, mark: Mark) -> Json:
    if mark.doubt:
        output = f"This has no final score. Ask your instructor to look at it.\n\n{mark.message}".strip()
        return {"name": f"{slot.title}: needs your instructor", "status": "failed", "output": output}
    return {
        "name": slot.title + (f": {mark.mistake.replace('-', ' ')}" if mark.mistake else ""),
        "score": mark.score,
        "max_score": slot.points,
        "status": "passed" if mark.score == slot.points and not mark.message else "failed",
        "output": mark.message,
    }


def _written(slot: Slot, mark: Mark) -> Json:
    """It has no score. It shows the student and the marker what was found."""
    is_blank = mark.mistake == NOT_ATTEMPTED
    return {
        "name": f"{slot.title}: " + ("not attempted" if is_blank else "to be marked by your instructor"),
        "status": "failed" if is_blank else "passed",
        "output": mark.answer or ("Its cell holds no answer." if slot.kind is Kind.ANSWER else ""),
    }


def _not_graded(status: str, why: str) -> Json:
    """Gradescope's format demands a score, so the text must say that this 0 is none."""
    entry = {"name": "Not graded", "status": "failed", "output": why}
    return _results(status, 0.0, f"NOT GRADED: the 0 shown here is not a mark for your work.\n{why}", [entry])


def _results(status: str, score: float, output: str, tests: list[Json]) -> Json:
    formats = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    shown = {"visibility": "visible", "stdout_visibility": "hidden"}
    return {"score": score, "output": output, **formats, **shown, "extra_data": {"status": status}, "tests": tests}


def tests_and_written(lesson: Lesson) -> tuple[list[Slot], list[Slot]]:
    """The tests, and what a person marks."""
    slots = lesson.graded.values()
    return [slot for slot in slots if slot.kind is Kind.TEST], [slot for slot in slots if slot.kind is not Kind.TEST]


def listed(slots: list[Slot]) -> str:
    return ", ".join(f"{slot.title} (out of {slot.points:g})" for slot in slots)


FAULT = _not_graded(
    "fault",
    "The autograder failed or was stopped before it could grade your hand-in. "
    "Submit it again, and tell your instructor if this message comes back.",
)
