"""Run a rebuilt notebook and give each graded cell its mark. The student's process observes; this one judges."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from autograder.grading.handin import read_cells
from autograder.grading.kernel import Kernel, OutOfTime
from autograder.grading.lesson import Kind, Lesson, Slot, Step
from autograder.grading.rebuild import Part, Work, rebuild
from autograder.preprocessors import HIDDEN_TEST_FAILED
from autograder.sandbox.processes import Sandbox
from autograder.sandbox.session import Stopped
from rlcourse.exercises import EXERCISES, PUBLIC_SEED

NOT_ATTEMPTED = "not-attempted"
AWAITS_MARK = "awaits its mark"

_judging = threading.Lock()  # so that expected values are computed once


@dataclass
class Mark:
    score: float | None  # None until a person gives one
    message: str = ""  # for the student
    mistake: str | None = None
    doubt: str = ""  # for the instructor: why a person should look
    answer: str = ""  # what the student wrote
    undefined: bool = False  # it failed for want of a name


def mark_work(lesson: Lesson, work: Work, files: Mapping[str, bytes], sandbox: Sandbox) -> dict[str, Mark]:
    """The marks by grade_id. Outputs and errors are left in `work.parts`."""
    tested: dict[Slot, Mark] = {}
    with Kernel(sandbox, {**files, **lesson.files}) as kernel:
        try:
            was_cut = _run_notebook(lesson, work, kernel, tested)
        except OutOfTime:
            was_cut = True
    marks = {}
    for name, slot in lesson.graded.items():
        answer = lesson.answer_to(slot)
        if slot.kind is not Kind.TEST:
            mark = _manual_mark(slot, work)
        elif slot not in tested:
            mark = Mark(None, doubt="the notebook ran out of time before this test")
        elif (mark := tested[slot]).undefined:
            if errors := [part.error for part in work.parts_for(answer) if part.error]:
                mark.message += f"\n\nThe answer's cell failed with {errors[0]}"
            if was_cut:
                mark.doubt = "it needs a name that a stopped cell may have defined"
        mark.answer = work.answer(answer)
        marks[name] = mark
    return marks


def mark_model_answers(lesson: Lesson, sandbox: Sandbox) -> dict[str, Mark]:
    return mark_work(lesson, rebuild(lesson, read_cells(lesson.name, lesson.model), ""), {}, sandbox)


def _run_notebook(lesson: Lesson, work: Work, kernel: Kernel, tested: dict[Slot, Mark]) -> bool:
    """Fills in `tested`, and says whether any cell had to be stopped."""
    was_cut = False
    code = [part for part in work.parts if part.is_code and part.runs]
    for part in code:
        if part.slot and part.slot.kind is Kind.TEST:
            tested[part.slot] = _test(lesson, part.slot, kernel)
        else:
            was_cut |= _run_cell(part, work, kernel)

    # A notebook need not have been run from top to bottom: what was missing may be defined further down.
    if again := [slot for slot, mark in tested.items() if mark.undefined or mark.mistake == NOT_ATTEMPTED]:
        for part in code:
            if part.error.startswith("NameError"):
                was_cut |= _run_cell(part, work, kernel)
        for slot in again:
            mark = _test(lesson, slot, kernel)
            if not mark.undefined and mark.mistake != NOT_ATTEMPTED:
                tested[slot] = mark
                work.repairs.append(f"{slot.name} ran again at the end, since what it needs is defined later.")
    return was_cut


def _run_cell(part: Part, work: Work, kernel: Kernel) -> bool:
    reply, reason = kernel.run_cell(part.source)
    part.output, part.error = reply.get("output", ""), reply.get("error", "")
    if reason:
        part.error = f"a statement that {reason}, and was left out"
        first_line = part.source.strip().partition("\n")[0][:60]
        work.repairs.append(f"The cell that starts with `{first_line}` has {part.error}.")
    return bool(reason)


def _test(lesson: Lesson, slot: Slot, kernel: Kernel) -> Mark:
    assert slot.points is not None
    value = None
    try:
        for step in slot.steps:
            failed, value = _take(step, lesson.seed, kernel)
            if failed and failed.score is not None and step.public_twin:
                return _take(step.public_twin, lesson.seed, kernel)[0] or failed  # its case may be shown
            if failed:
                return failed
    except Stopped as stop:
        return Mark(0.0, f"Your code {stop.reason}, and was stopped.", "stopped")
    return _credit(value, slot.points)


def _take(step: Step, hidden_seed: int, kernel: Kernel) -> tuple[Mark | None, Any]:
    """The mark if this step fails the test, and the step's value."""
    seed = hidden_seed if step.hidden_cases else PUBLIC_SEED
    reply = kernel.observe(step.exercise, step.arguments, seed) if step.exercise else kernel.run_test(step.source)
    if reply["error"]:
        return _raised(step, reply["error"]), None
    if step.exercise:
        return _judge(step, reply.get("observation"), seed), None
    return None, reply.get("value")


def _judge(step: Step, observation: Any, seed: int) -> Mark | None:
    try:
        with _judging:
            failure = EXERCISES[str(step.exercise)].judge(observation, seed)
    except Exception as error:
        return Mark(None, doubt=f"the check could not judge it ({error!r:.200})")
    if failure is None:
        return None
    if failure.mistake == NOT_ATTEMPTED:
        return Mark(0.0, "Not attempted.", NOT_ATTEMPTED)
    failure = replace(failure, explanation=failure.explanation.replace('" above.', '" in the lesson.'))
    shown = f"{failure.without_case()}\n\nThis showed on a hidden case." if step.hidden else str(failure)
    return Mark(0.0, shown, failure.mistake, undefined="NameError" in failure.case)


def _raised(step: Step, error: str) -> Mark:
    if error.startswith("NotImplementedError"):
        return Mark(0.0, "Not attempted.", NOT_ATTEMPTED)
    message = HIDDEN_TEST_FAILED if step.hidden else error if step.exercise else f"{step.source}\n\n{error}"
    return Mark(0.0, message, undefined=error.startswith("NameError"))


def _credit(value: Any, points: float) -> Mark:
    """As in nbgrader, a number at the end of a test cell is partial credit."""
    if value is True or not isinstance(value, int | float):
        return Mark(points)
    if value is False or not 0 <= value <= points:
        return Mark(None, doubt=f"the test cell ended in {value!r:.30}, which is no score from 0 to {points:g}")
    return Mark(float(value), "" if value == points else "Partial credit.")


def _manual_mark(slot: Slot, work: Work) -> Mark:
    """An untouched answer cell earns 0, unless the answer may have been typed somewhere else."""
    if slot.kind is not Kind.ANSWER or work.parts_for(slot):
        return Mark(None, doubt=AWAITS_MARK)
    place = next(index for index, part in enumerate(work.parts) if part.slot is slot)
    if work.extras(code=False) or any(not part.slot for part in work.parts[max(place - 1, 0) : place + 2]):
        return Mark(None, doubt="its cell is untouched, but the answer may be in another")
    return Mark(0.0, "Not attempted.", NOT_ATTEMPTED)
