"""A Dask worker's side of grading: the same `Grader` and `Sandbox`, kept from one hand-in to the next.

The scheduler imports this too, to read the tasks, so nbgrader is imported late.
"""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from autograder import CourseError, skip_unused_grammar
from autograder.grading.code import code_digest
from autograder.sandbox.confinement import obstacle
from autograder.sandbox.processes import Sandbox

if TYPE_CHECKING:
    from autograder.grading.grader import Grader, Result

CODE = code_digest()  # as it was when this process loaded it
IDLE_SECONDS = 30.0  # then a worker forgets the lesson, however its run ended
REINSTALL = "Install there the same copy of rlcourse as here, and restart it."
OTHER_VERSION = f"It has another version of rlcourse, or none. {REINSTALL}"


class Order(NamedTuple):
    """What every task of a run says."""

    code: str  # the digest of the sender's rlcourse
    digest: str  # of the lesson and the limits
    seconds: float


@dataclass
class _Bench:
    grader: "Grader"
    busy: int = 0
    used: bool = True  # since the last look


_benches: dict[Order, _Bench] = {}
_lock = threading.Lock()


def is_installed() -> bool:
    return True


def objection(code: str) -> str | None:
    """Why this worker must not grade, and what to do about it."""
    if not code == CODE == code_digest():
        return OTHER_VERSION
    if reason := obstacle():
        return f"It cannot confine student code: {reason}. Stop it, or run it on Linux 5.13 or later with libseccomp."
    return None


def grade(order: Order, files: Mapping[str, bytes], packed_lesson: bytes | None) -> "Result | None":
    """None asks for the lesson."""
    with _lock:
        if order not in _benches:
            if packed_lesson is None:
                return None
            _benches[order] = _Bench(_grader(order, packed_lesson))
            threading.Thread(target=_clear_when_idle, args=[order], daemon=True).start()
        bench = _benches[order]
        bench.busy += 1
    try:
        return bench.grader(files)
    finally:
        with _lock:
            bench.busy, bench.used = bench.busy - 1, True


def _grader(order: Order, packed_lesson: bytes) -> "Grader":
    from distributed import get_worker

    if reason := objection(order.code):  # it may have joined since the others were asked
        raise CourseError(f"The worker {get_worker().address} is unfit. {reason}")
    sandbox = Sandbox(seconds=order.seconds)
    try:
        skip_unused_grammar()
        from autograder.grading.grader import Grader
        from autograder.grading.lesson import Lesson

        lesson = Lesson.unpacked(packed_lesson)
        sandbox.prepare(lesson.name, lesson.seed, lesson.imports())
        return Grader(lesson, sandbox, order.digest)
    except BaseException:
        sandbox.close()
        raise


def _clear_when_idle(order: Order) -> None:
    while True:
        time.sleep(IDLE_SECONDS)
        with _lock:
            bench = _benches[order]
            if not (bench.busy or bench.used):
                return _benches.pop(order).grader.sandbox.close()
            bench.used = False
