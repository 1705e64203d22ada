"""Read an instructor's own exercises, and try them before any student does."""

import contextlib
import inspect
import json
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

from autograder import CourseError
from rlcourse import results
from rlcourse.exercises import EXERCISES, PUBLIC_SEED, Coding, Edit, Mistake, Raises, guard, own
from rlcourse.exercises.mistakes import edited

GUIDE = "docs/exercises.md has an example."
OTHER_SEEDS = (1, 2, 3)
SECONDS = 10.0  # of CPU, for each part of the trial


def own_exercises(lesson: str, files: Mapping[str, bytes]) -> dict[str, Coding]:
    """The exercises that a lesson's files add, by name."""
    if own.FILE not in files:
        return {}
    with _blaming(lesson, "It cannot be loaded"):
        exercises = own.load(files[own.FILE])
        if taken := sorted(exercises.keys() & EXERCISES.keys()):
            raise _Flaw(f"rlcourse has an exercise called {taken[0]} already. Give your function another name.")
    return exercises


def audit(lesson: str, exercise: Coding, hidden_seed: int) -> None:
    """Refuse an exercise that would fail a right answer, pass a known mistake or give it another's name."""
    seeds = (PUBLIC_SEED, hidden_seed, *OTHER_SEEDS)
    with _blaming(lesson, f"In the cases of {exercise.name}"), _time_limit():
        drawn = {_cases(exercise, seed) for seed in seeds}
        if len(drawn) == 1:
            raise _Flaw("Every seed gives the same ones, so none would be hidden. Draw some numbers from `rng`.")
    with _blaming(lesson, f"In the function {exercise.name}"), _time_limit():
        for seed in seeds:
            _try_function(exercise, seed)
    with _blaming(lesson, f"In the mistakes of {exercise.name}"):
        if not isinstance(exercise.mistakes, list | tuple) or any(
            not isinstance(each, Mistake) for each in exercise.mistakes
        ):
            raise _Flaw("They must be a list of Mistake(name, does, why, version).")
    for mistake in exercise.mistakes:
        with _blaming(lesson, f"In the mistake {mistake.name!r} of {exercise.name}"), _time_limit():
            _try_mistake(exercise, mistake, seeds)
    with _blaming(lesson, f"A failing case of {exercise.name} cannot be shown"), _time_limit():
        for case in exercise.cases(PUBLIC_SEED):
            exercise.describe(case)
        exercise.judge(exercise.observe(lambda *arguments: "wrong", PUBLIC_SEED), PUBLIC_SEED)


def _cases(exercise: Coding, seed: int) -> str:
    """The cases as text, if they are well formed. The student's process and the grader's each draw their own."""
    first, second = (exercise.draw_cases(np.random.default_rng(seed)) for _ in range(2))
    if not isinstance(first, list) or not first:
        raise _Flaw("draw_cases(rng) must return a list of at least one case.")
    parameters = list(inspect.signature(exercise.function).parameters)
    for number, case in enumerate(first, start=1):
        if not isinstance(case, dict) or list(case) != parameters:
            raise _Flaw(f"Case {number} must be a dict with the keys {', '.join(parameters)}, in that order.")
    text, again = (json.dumps([results.plain(case) for case in cases]) for cases in (first, second))
    if text != again:
        raise _Flaw("One seed gives different cases each time. Draw only from the `rng` that is passed in.")
    return text


def _try_function(exercise: Coding, seed: int) -> None:
    for number, case in enumerate(exercise.cases(seed), start=1):
        first, second = (exercise.call(exercise.function, deepcopy(case)) for _ in range(2))
        try:
            table = np.asarray(first, dtype=float)
        except (TypeError, ValueError):
            table = np.array(np.nan)
        if not np.isfinite(table).all():
            raise _Flaw(f"It must return a finite number or a table of them, but case {number} gives {first!r:.80}.")
        if exercise.fault(case, results.plain(second), table):
            raise _Flaw("Its result differs from call to call. Pass whatever is random as an argument.")


def _try_mistake(exercise: Coding, mistake: Mistake, seeds: tuple[int, ...]) -> None:
    if not mistake.versions or not all(isinstance(text, str) for text in (mistake.name, mistake.does, mistake.why)):
        raise _Flaw("It needs three texts (name, does, why), then an Edit, a function or a Raises.")
    for version in mistake.versions:
        if isinstance(version, Raises):
            continue
        variant = edited(exercise.function, version) if isinstance(version, Edit) else version
        for seed in seeds:
            outcomes = [
                guard.Outcome(results.plain(exercise.call(variant, deepcopy(case)))) for case in exercise.cases(seed)
            ]
            failure = exercise.judge([outcomes], seed)
            if failure is None:
                raise _Flaw("On some seeds it passes every case. Add a case in which it always shows.")
            if failure.mistake != mistake.name:
                raise _Flaw(f"It is taken for {failure.mistake!r}. Add a case that tells them apart, or merge them.")


class _Flaw(Exception):
    """Its message says what is wrong, and what to do."""


@contextlib.contextmanager
def _blaming(lesson: str, where: str) -> Iterator[None]:
    """Turns whatever goes wrong into a message with the instructor's line."""
    try:
        with guard.no_warnings():
            yield
    except (Exception, SystemExit) as error:
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno or 0)] if isinstance(error, SyntaxError) else []
        lines = [f", line {line}" for filename, line in places if filename.startswith(f"<{own.FILE}")]
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        cause = text if isinstance(error, _Flaw) else f"{type(error).__name__}: {text.rstrip('.')}."
        if isinstance(error, ImportError | OSError):
            cause += " The file must stand alone: it may import only rlcourse and what students install with it."
        raise CourseError(f"{lesson}/{own.FILE}{''.join(lines[-1:])}. {where}: {cause} {GUIDE}") from error


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """The guard follows only a student's lines, so a loop in this file would hang every check."""
    deadline, previous = time.thread_time() + SECONDS, sys.gettrace()

    def watch(frame: FrameType, event: str, arg: Any) -> Any:
        if not frame.f_code.co_filename.startswith("<"):
            return None
        if time.thread_time() > deadline:
            raise _Flaw(f"It is still running after {SECONDS:g} s. End every loop, and keep the cases small.")
        return watch

    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)
