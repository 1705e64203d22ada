import numpy as np
import pytest

from rlcourse import Step
from rlcourse.exercises import EXERCISES, batches, stuck

ONE = [Step(0, 0, 6.0, 1, True)]
TWO = [*ONE, Step(0, 0, 4.0, 1, True)]


@pytest.mark.parametrize(
    ("steps", "table", "finding"),
    [
        (ONE, [6, 3], stuck.SETTLED),
        (ONE, [-2, 3], batches.UNMOVED),
        (ONE, [9, 3], batches.SWINGING),
        (ONE, [1e9, 3], stuck.GROWING),
        (ONE, [np.nan, 3], stuck.GROWING),
        (ONE, [9, 0], ""),
        (TWO, [5, 3], stuck.SETTLED),
        (TWO, [12, 3], batches.OVERSHOOTING),
        (TWO, [7, 3], ""),
        ([Step(0, 0, 6.0, 1, False)], [9, 3], ""),
    ],
)
def test_endless_passes_are_told_apart_by_their_table(steps, table, finding):
    case = {"episodes": [steps], "V": np.array([-2.0, 3.0])}
    change = np.array([0.5, 0.0])
    assert EXERCISES["batch_td"].symptom(case, [np.array(table), change, 0.4]) == finding
