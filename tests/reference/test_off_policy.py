"""Importance sampling against exact expectations, and its arguments."""

import itertools

import numpy as np
import pytest

from rlcourse import Step, learning_curves, reference, sample_episodes, worlds

POLICY = np.array([[0.25, 0.75], [1.0, 0.0], [0.0, 0.0]])
BEHAVIOUR = np.array([[0.6, 0.4], [0.3, 0.7], [0.0, 0.0]])
REWARDS = [[1.0, -2.0], [5.0, 3.0]]
TWO_STEPS = worlds.World([[[(1.0, s + 1, reward, s == 1)] for reward in REWARDS[s]] for s in (0, 1)] + [[]])


def episode(*actions):
    return [Step(s, a, REWARDS[s][a], s + 1, s == 1) for s, a in enumerate(actions)]


def expectation(estimate):
    """Over every episode of the behaviour."""
    return sum(
        BEHAVIOUR[0, first] * BEHAVIOUR[1, second] * estimate([episode(first, second)])
        for first, second in itertools.product((0, 1), repeat=2)
    )


def test_the_ordinary_estimates_are_unbiased_and_the_weighted_one_is_not():
    V = TWO_STEPS.values(0.9, POLICY)
    assert expectation(lambda log: reference.ordinary_mc(log, 3, POLICY, BEHAVIOUR, 0.9)) == pytest.approx(V)
    assert abs(expectation(lambda log: reference.weighted_mc(log, 3, POLICY, BEHAVIOUR, 0.9))[0] - V[0]) > 1
    Q = expectation(lambda log: reference.ordinary_q_mc(log, POLICY, BEHAVIOUR, 0.9))
    assert Q[:2] / BEHAVIOUR[:2] == pytest.approx(TWO_STEPS.action_values(V, 0.9)[:2])  # unvisited pairs gave 0


def test_the_expected_td_update_is_zero_at_the_target_policys_values():
    V = TWO_STEPS.values(0.9, POLICY)
    assert expectation(lambda log: reference.off_policy_td(log, V, POLICY, BEHAVIOUR, 0.3, 0.9)) == pytest.approx(V)


def test_on_policy_they_are_the_plain_methods():
    walk = worlds.random_walk()
    log, uniform = sample_episodes(walk, 20), walk.policy_table()
    for estimate in reference.ordinary_mc, reference.weighted_mc:
        assert estimate(log, 6, uniform, uniform, 0.9) == pytest.approx(reference.first_visit_mc(log, 6, 0.9))
    learned = reference.off_policy_td(log, [0] * 6, uniform, uniform, 0.1, 0.9)
    assert learned == pytest.approx(reference.td0(log, [0] * 6, 0.1, 0.9))


def test_curves_follow_the_behaviour_and_score_the_chosen_states_against_the_target():
    walk = worlds.random_walk().starting_in(3)
    policy, behaviour = [[0.3, 0.7]] * 6, [[0.6, 0.4]] * 6
    log = sample_episodes(walk, 20, 3, behaviour)
    assert {episode[0].state for episode in log} == {3}
    task = {"policy": policy, "behaviour": behaviour, "scored": [1], "gamma": 1}
    for method, more, V in [
        (reference.weighted_mc, {}, reference.weighted_mc(log, 6, policy, behaviour, 1)),
        (reference.off_policy_td, {"alpha": 0.1}, reference.off_policy_td(log, [0] * 6, policy, behaviour, 0.1, 1)),
        (reference.td0, {"alpha": 0.1}, reference.td0(log, [0] * 6, 0.1, 1)),
    ]:
        errors = learning_curves(method, walk, 2, 20, 3, **task, **more)
        assert errors[0, -1] == pytest.approx(abs(V - walk.values(1, policy))[1])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"behaviour": [[1, 0], [1, 0], [0, 0]]}, "never takes action 1 in state 0"),
        ({"behaviour": [[0.5, 0.5], [1, 0], [0, 0]]}, "takes action 1 in state 1, which behaviour never does"),
        ({"behaviour": [[0.5, 0.4]] * 3}, r"behaviour\[0\] sums to 0.9"),
        ({"behaviour": [[0.2, 0.4, 0.4]] * 3}, "behaviour must have shape"),
        ({"n_states": 4}, "policy must have shape"),
        ({"episodes": [[Step(0, 2, 1, 2, True)]]}, "action 2 is out of range"),
        ({"episodes": [episode(0)]}, "was cut off"),
    ],
)
def test_bad_arguments_are_named(changes, message):
    arguments = {"episodes": [episode(0, 1)], "n_states": 3, "policy": POLICY, "behaviour": BEHAVIOUR, "gamma": 1}
    with pytest.raises(ValueError, match=message):
        reference.ordinary_mc(**arguments | changes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"behaviour": [[1, 0]] * 6}, "does not cover"),
        ({"behaviour": [[1, 1]] * 6}, r"behaviour\[0\] sums to 2"),
        ({"scored": [6]}, "scored state 6 is out of range"),
        ({"scored": []}, "at least one state"),
    ],
)
def test_bad_curves_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        learning_curves(reference.ordinary_mc, worlds.random_walk(), gamma=1, **options)
