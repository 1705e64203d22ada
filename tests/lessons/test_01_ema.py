"""The numbers that the lesson states."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse import CheckFailed, check, reference


def test_worked_examples():
    assert reference.running_mean([10, 10, 10, 18])[-1] == 12
    assert reference.running_mean([4, 8, 3]).tolist() == [4, 6, 5]
    assert reference.ema([18, 4, 14], 0.25, 10).tolist() == [12, 10, 11]
    assert reference.ema_weights(3, 0.2).round(12).tolist() == [0.512, 0.128, 0.16, 0.2]


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.floats(-100, 100), min_size=1, max_size=20), st.floats(0, 1), st.floats(-100, 100))
def test_the_weights_make_the_ema(samples, alpha, initial):
    weights = reference.ema_weights(len(samples), alpha)
    assert weights.sum() == pytest.approx(1)
    assert weights @ [initial, *samples] == pytest.approx(reference.ema(samples, alpha, initial)[-1], abs=1e-9)
    assert reference.scheduled_ema(samples, lambda n: 1 / n, initial) == pytest.approx(
        reference.running_mean(samples), abs=1e-9
    )


def test_the_initial_estimates_weight():
    assert round(reference.ema_weights(10, 0.1)[0], 2) == 0.35
    assert next(n for n in range(1, 50) if reference.ema_weights(n, 0.1)[0] < 0.1) == 22
    assert round(3 * reference.ema_weights(50, 0.1)[-10:].sum(), 1) == 2.0


@pytest.mark.parametrize(("alpha", "samples", "noise"), [(0.5, 4, 0.58), (0.1, 22, 0.23)])
def test_tracking_against_smoothing(alpha, samples, noise):
    assert np.argmax(reference.ema([1] * 50, alpha, 0) >= 0.9) + 1 == samples
    assert round(np.linalg.norm(reference.ema_weights(500, alpha)[1:]), 2) == noise


def test_schedules_that_freeze():
    assert round(reference.scheduled_ema([0] * 60, lambda n: 0.5**n, 1)[-1], 3) == 0.289
    assert round(reference.scheduled_ema([1] + [0] * 5000, lambda n: 1 / n**2, 0)[-1], 3) == 0.5


def test_the_thermostats_room():
    for alpha in 0.1088, 0.1176, 2 / 17, 1 - 0.1 ** (1 / 20):
        check("thermostat_alpha", alpha)
    for alpha, name in (0.1087, "too-slow"), (0.1177, "too-noisy"), (2, "not-a-step-size"), ("a", "wrong-shape"):
        with pytest.raises(CheckFailed) as failed:
            check("thermostat_alpha", alpha)
        assert failed.value.mistake == name
