"""Say why a student's sweeps never finished, from the variables that they held when the guard stopped them."""

import contextlib
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlcourse import results
from rlcourse.exercises.guard import Halt
from rlcourse.validation import Floats

GROWING = "By then its values had grown far beyond any possible return"
WHOLE_NUMBERS = "Its values were held in an array of integers"
SETTLED = "By then it held the right values"
FIRST_CHANGE_KEPT = f"{SETTLED}, and still the size of its first sweep's change"
FIRST_SWEEP = "Its values had not got beyond the first sweep"
OPTIMAL = "By then it held an optimal policy"
NOT_ADOPTED = "By then it had found a better policy, but still held the old one"
UNDISCOUNTED = "Its Q held the rewards plus the whole of the next values"
TIES = "In this world several actions tie for best"

LONGEST_HORIZON = 50  # no case has a value of more than this many rewards


@contextlib.contextmanager
def reporting(symptom: Callable[[list[Any]], str]) -> Iterator[None]:
    """If the guard stops the block, add to its report what `symptom` finds in the student's variables."""
    try:
        yield
    except Halt as halt:
        if finding := symptom(variables(halt)):
            halt.args = halt.args[0], f"{halt.args[1]}\n{finding}."
        raise


def variables(error: BaseException) -> list[Any]:
    """The local variables of the student's frames."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    theirs = [frame for frame in frames if not str(frame.f_globals.get("__name__")).startswith("rlcourse.")]
    return [value for frame in theirs for value in frame.f_locals.values()]


def is_growing(held: list[Any], R: Floats) -> bool:
    return any(not np.abs(table).max() <= LONGEST_HORIZON * np.abs(R).max() for table in tables(held, R.shape[:1]))


def symptom(held: list[Any], R: Floats, sweep: Callable[[Floats], Floats]) -> str:
    """One of the findings above, or "". `sweep` is the right one."""
    values, first = list(tables(held, R.shape[:1])), sweep(np.zeros(len(R)))
    if is_growing(held, R):
        return GROWING
    if any(results.agree(sweep(table), table).all() for table in values):
        is_kept = any(isinstance(value, float) and results.agree(value, np.abs(first).max()) for value in held)
        return FIRST_CHANGE_KEPT if is_kept else SETTLED
    if values and all(((table == 0) | results.agree(table, first)).all() for table in values):
        return FIRST_SWEEP
    arrays = [value for value in held if isinstance(value, np.ndarray) and value.shape == first.shape]
    return WHOLE_NUMBERS if arrays and all(array.dtype.kind == "i" for array in arrays) else ""


def tables(held: list[Any], shape: tuple[int, ...]) -> Iterator[Floats]:
    """Whatever can be read as a table of this shape."""
    for value in held:
        if isinstance(value, np.ndarray | list | dict):
            with contextlib.suppress(results.Misshapen):
                yield results.as_array(value, shape)
