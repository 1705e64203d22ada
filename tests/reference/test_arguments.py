import numpy as np
import pytest

from rlcourse import Step, reference

STEP = Step(0, 0, 1, 1, True)
T = [[[0, 1]], [[0, 0]]]


def test_lists_tuples_and_integers_are_as_good_as_float_arrays():
    assert reference.td0([[(0, 0, 1, 1, True)]], [0, 4], 0.25, 1).tolist() == [0.25, 4]
    assert reference.td0([[STEP]], np.array([0, 4]), 0.25, 1).tolist() == [0.25, 4]
    assert reference.ema([1], 0.25, 0).tolist() == [0.25]
    assert reference.value_iteration(T, T, 1).tolist() == [1, 0]


@pytest.mark.parametrize("Q", [[[0, 0], [0, 0]], np.zeros((2, 2)), np.zeros((2, 2), np.float32)])
def test_an_update_in_place_reaches_the_callers_table(Q):
    reference.q_learning_update(Q, STEP, 0.25, 1)
    assert Q[0][0] == 0.25


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: reference.ema([1], 1.5, 0), r"alpha must lie in \[0, 1\], not 1.5"),
        (lambda: reference.ema([1], float("nan"), 0), "alpha must be a finite number"),
        (lambda: reference.ema([[1, 2]], 0.5, 0), r"samples must be indexed \[time\], but has shape \(1, 2\)"),
        (lambda: reference.scheduled_ema([1], lambda n: 2, 0), r"schedule\(1\) must lie in"),
        (lambda: reference.td0([[STEP]], [0], 0.5, 1), r"episodes\[0\]\[0\]: next state 1 is out of range"),
        (lambda: reference.td0([[STEP._replace(state=-1)]], [0, 0], 0.5, 1), "state -1 is out of range"),
        (lambda: reference.td0([STEP], [0, 0], 0.5, 1), "An episode is a list of Steps"),
        (lambda: reference.td_error([0, 0], (0, 1), 1), "step must be a Step"),
        (lambda: reference.value_iteration([[[0.5, 0]], [[0, 0]]], T, 1), r"T\[0, 0\] sums to 0.5"),
        (lambda: reference.value_iteration(T, [[[0]]], 1), r"R must have shape \(2, 1, 2\)"),
        (lambda: reference.first_visit_mc([[STEP._replace(terminated=False)]], 2, 1), "was cut off"),
        (lambda: reference.q_learning_update(np.zeros((2, 1), int), STEP, 0.5, 1), "must be a float array"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
