"""What a notebook calls: `check`, `hand_trace` and `progress`."""

import difflib
from typing import Any

from rlcourse.exercises import own
from rlcourse.exercises.by_hand import Given, HandTrace
from rlcourse.exercises.catalogue import EXERCISES, LESSONS
from rlcourse.exercises.exercise import PUBLIC_SEED, Exercise
from rlcourse.exercises.verdicts import CheckFailed, Failure

_latest: dict[str, Failure | None] = {}  # the verdicts of this kernel


def check(name: str, answer: Any, student_id: Any = None) -> None:
    """Show a tick if `answer` solves the exercise, or raise `CheckFailed`. A hand trace needs `student_id`."""
    exercise = find_exercise(name)
    _latest[name] = failure = exercise.judge(exercise.observe(answer, PUBLIC_SEED, student_id), PUBLIC_SEED)
    if failure:
        raise CheckFailed(failure)
    print(f"✓ {name} is right.")


def find_exercise(name: str) -> Exercise:
    """One of the package's, or else of the instructor's file beside the notebook."""
    if isinstance(name, str) and name in EXERCISES:
        return EXERCISES[name]
    advice = f" If your instructor added it, keep {own.FILE} beside this notebook."
    return _find(name, {**own.beside_the_notebook(), **EXERCISES}, advice)


def hand_trace(name: str, student_id: Any) -> Given:
    """The numbers of this student's hand trace."""
    traces = {other: each for other, each in EXERCISES.items() if isinstance(each, HandTrace)}
    return _find(name, traces).given(student_id)


def progress(lesson: str) -> Given:
    """A table of how each of the lesson's exercises fared when it was last checked."""
    added = own.beside_the_notebook().values()
    exercises = [*(LESSONS.get(lesson, ()) if added else _find(lesson, LESSONS)), *added]
    rows = [f"| `{exercise.name}` | {_status(exercise)} |" for exercise in exercises]
    right = sum(_latest.get(exercise.name, True) is None for exercise in exercises)
    total = f"**{right} of {len(exercises)} right.** The written question is marked by a person."
    return Given("\n".join(["| Exercise | Last check |", "|:--|:--|", *rows, "", total]))


def _status(exercise: Exercise) -> str:
    if exercise.name not in _latest:
        return "not checked"
    failure = _latest[exercise.name]
    if failure is None:
        return "✓ right"
    if failure.mistake == "not-attempted":
        return "not attempted"
    return "✗ not right yet" + (f": {failure.mistake.replace('-', ' ')}" if failure.mistake else "")


def _find(name: str, known: dict[str, Any], advice: str = "") -> Any:
    if not isinstance(name, str):
        raise ValueError(f'The name comes first, in quotes, as in check("td0", td0), not {name!r}.')
    if name not in known:
        close = difflib.get_close_matches(name, known) or known
        raise ValueError(f"{name!r} is not known.{advice} Try {', '.join(close)}.")
    return known[name]
