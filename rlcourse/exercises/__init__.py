"""Checks that name the mistake. An exercise is cases, observe and judge; `check` runs all three."""

from rlcourse.exercises.catalogue import EXERCISES, LESSONS
from rlcourse.exercises.checking import PUBLIC_SEED, check, hand_trace, progress
from rlcourse.exercises.coding import Coding
from rlcourse.exercises.exercise import Exercise
from rlcourse.exercises.guard import is_unattempted
from rlcourse.exercises.mistakes import Edit, Mistake, Raises
from rlcourse.exercises.verdicts import CheckFailed, Failure

__all__ = [
    "EXERCISES",
    "LESSONS",
    "PUBLIC_SEED",
    "CheckFailed",
    "Coding",
    "Edit",
    "Exercise",
    "Failure",
    "Mistake",
    "Raises",
    "check",
    "hand_trace",
    "is_unattempted",
    "progress",
]
