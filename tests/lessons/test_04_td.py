"""The numbers that the lesson states."""

import numpy as np
import pytest

from rlcourse import CheckFailed, Step, check, learning_curves, reference, sample_episodes, worlds


def test_worked_td_errors():
    assert reference.td_error([5, 10], Step(0, 0, 2, 1, False), 0.9) == 6
    assert reference.td_error([5, 10], Step(0, 0, 2, 1, True), 0.9) == -3
    errors = [reference.td_error([9, 10, 2], Step(0, 0, 1, landing, False), 1) for landing in (1, 2)]
    assert errors == [2, -6]
    assert np.dot(errors, [0.75, 0.25]) == 0


def test_values_spread_backwards_in_the_corridor():
    episodes = sample_episodes(worlds.corridor(), 4)
    tables = [reference.td0(episodes[:k], [0] * 4, 0.5, 1)[:3].tolist() for k in (1, 2, 3, 4)]
    assert tables == [[0, 0, 8], [0, 4, 12], [2, 8, 14], [5, 11, 15]]
    assert [reference.td0(episodes[:k], [0] * 4, 1, 1)[0] for k in (2, 3)] == [0, 16]


def test_td_beats_monte_carlo_on_the_random_walk():
    """Sutton & Barto, Example 6.2."""

    def final_errors(algorithm, alphas):
        walk = worlds.random_walk()
        return [
            learning_curves(algorithm, walk, 1000, 100, initial=0.5, alpha=a, gamma=1)[:, -1].mean() for a in alphas
        ]

    td = final_errors(reference.td0, [0.05, 0.1, 0.15])
    mc = final_errors(reference.constant_alpha_mc, [0.01, 0.02, 0.04])
    assert td == sorted(td)
    assert max(mc) == mc[-1]
    assert (round(min(td), 2), round(min(mc), 2)) == (0.04, 0.08)
    assert min(final_errors(reference.td0, [0.01, 0.5])) > min(mc)


def test_bias_and_variance_of_the_targets_from_d():
    exact = worlds.random_walk().values(1)
    assert round(np.sqrt(exact[3] * (1 - exact[3])), 2) == 0.47
    assert round(0.5 - exact[3], 2) == -0.17
    assert exact[[2, 4]].mean() == pytest.approx(exact[3])
    assert round(exact[[2, 4]].std(), 2) == 0.17


def test_you_are_the_predictor():
    """Sutton & Barto, Example 6.4."""
    episodes = [[Step(0, 0, 0, 1, False), Step(1, 0, 0, 2, True)], *[[Step(1, 0, r, 2, True)] for r in [1] * 6 + [0]]]
    assert reference.batch_td(episodes, [0, 0, 0], 0.1, 1) == pytest.approx([0.75, 0.75, 0], abs=1e-4)
    assert reference.every_visit_mc(episodes, 3, 1) == pytest.approx([0, 0.75, 0])


def test_batch_td_is_planning_on_the_estimated_model():
    episodes = sample_episodes(worlds.random_walk(), 8)
    T, R = reference.estimate_model([step._replace(action=0) for step in sum(episodes, [])], 6, 1)
    planned = reference.evaluate_policy(T, R, np.ones((6, 1)), 1)
    assert reference.batch_td(episodes, np.zeros(6), 0.02, 1) == pytest.approx(planned, abs=1e-4)
    with pytest.raises(worlds.Diverges, match="Keep alpha below"):
        reference.batch_td(episodes, np.zeros(6), 1, 1)


def test_any_episode_that_reveals_the_bug_is_right():
    check("revealing_episode", [Step(0, 0, 1, 0, False), Step(0, 0, 1, 1, True)])
    check("revealing_episode", [(2, 0, -0.5, 1, False), (1, 0, 0, 2, False)])


@pytest.mark.parametrize(
    ("episode", "name"),
    [
        ([Step(0, 0, 0, 1, False), Step(1, 0, 16, 2, True)], "bug-not-revealed"),
        ([Step(0, 0, 1, 1, False), Step(0, 0, 1, 1, True)], "not-an-episode"),
        ([Step(0, 0, 1, 0, True), Step(0, 0, 1, 1, True)], "not-an-episode"),
        ([Step(0, 0, 1, 9, True)], "wrong-shape"),
        ([Step(0, 0, 1, 0, False)] * 4, "wrong-shape"),
    ],
)
def test_other_episodes_are_not(episode, name):
    with pytest.raises(CheckFailed) as failed:
        check("revealing_episode", episode)
    assert failed.value.mistake == name
