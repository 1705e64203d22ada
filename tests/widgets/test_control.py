import re

import numpy as np
import pytest

from rlcourse import Step, reference, widgets
from rlcourse.widgets import control


def test_a_target_that_takes_the_max_differs_until_epsilon_is_0():
    def expected_sarsa_update(Q, step, alpha, gamma, epsilon):
        reference.q_learning_update(Q, step, alpha, gamma)

    frame = widgets.next_action_noise(expected_sarsa_update)
    assert "exact: 5.85" in frame.picture.description and "at update 1:" in frame.screen.note
    frame.controls["epsilon"].value = 0
    assert "exact: 7" in frame.picture.description and frame.screen.tone == "agrees"


def test_any_way_of_breaking_ties_agrees_at_the_casino():
    def double_q_update(Q1, Q2, step, alpha, gamma, heads):
        Q, other = (Q1, Q2) if heads else (Q2, Q1)
        row = Q[step.next_state]
        future = 0 if step.terminated else other[step.next_state, np.flatnonzero(row == row.max())[-1]]
        Q[step[:2]] += alpha * (step.reward + gamma * future - Q[step[:2]])

    assert widgets.casino_bias(double_q_update).screen.tone == "agrees"


def going_in(machines, noise, double):
    """The estimate over the last 100 of 300 evenings of random play, in each of 12 runs."""
    rng, runs = np.random.default_rng(0), []
    for _ in range(12):
        plays = zip(rng.integers(machines, size=300), rng.normal(-0.1, noise, 300), strict=True)
        steps = [step for arm, pay in plays for step in (Step(0, 0, 0, 1, False), Step(1, arm, pay, 2, True))]
        update, (Q1, Q2) = reference.double_q_update.__wrapped__, np.zeros((2, 3, machines))
        runs.append(np.mean(control._play(update, Q1, Q2 if double else Q1, steps, rng.random(600) < 0.5)[200:]))
    return np.array(runs)


def test_the_bias_grows_with_machines_and_noise_and_a_second_table_removes_it():
    assert -0.1 < going_in(2, 1, False).mean() < going_in(10, 1, False).mean() < going_in(10, 2, False).mean()
    double = going_in(10, 1, True)
    assert abs(double.mean() + 0.1) < 4 * double.std() / np.sqrt(12)
    for two in (False, True):
        assert going_in(2, 0, two) == pytest.approx(-0.1, abs=0.005)


def test_each_knob_of_the_race_changes_the_earnings_of_its_own_method_alone():
    frame = widgets.bandit_race()

    def earnings():
        return {name: re.search(rf"{name} (\d\.\d\d)", frame.screen.svg)[1] for name in control.METHODS}

    for method, knob in control.METHODS.items():
        before = earnings()
        frame.controls[knob].value = 1.0
        assert [name for name, earned in earnings().items() if earned != before[name]] == [method]


def test_a_softmax_that_overflows_differs_once_the_values_are_large():
    frame = widgets.softmax_chances(lambda q, t: np.exp(q / t) / np.exp(q / t).sum())
    frame.controls["temperature"].value = 1.0
    assert frame.screen.tone == "agrees"
    frame.controls["shift"].value = 1000
    assert frame.error is None and frame.screen.tone == "differs"
