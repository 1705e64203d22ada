"""The numbers that the lesson states, and the checks of its hand trace and its puzzle."""

import numpy as np
import pytest

from rlcourse import CheckFailed, Step, check, learning_curves, reference, sample_episodes, worlds
from rlcourse.exercises import EXERCISES
from rlcourse.exercises.mistakes import edited
from rlcourse.experiments import learned_table


def near(runs, stated, rounding):
    """Within four standard errors, and the rounding of the stated figure."""
    return abs(runs.mean() - stated) < 4 * runs.std() / np.sqrt(len(runs)) + rounding


def test_monte_carlo_control_finds_the_rule_of_thumb():
    game = worlds.blackjack()
    best = game.action_values(game.optimal_values(1), 1)
    assert (12 + game.surface(best.argmax(axis=1)).sum(axis=0)).tolist() == [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]
    Q = learned_table(reference.mc_control, game, 1_000_000, gamma=1, epsilon=0.2)
    assert (game.values(1, reference.greedy_policy(Q)) - game.optimal_values(1)) @ game.start > -0.005
    assert (game.surface(Q.argmax(axis=1)) <= game.surface(best.argmax(axis=1))).all(), "it errs only by sticking"
    exploring = game.action_values(game.values(1, 0.8 * reference.greedy_policy(Q) + 0.1), 1)
    assert (12 + game.surface(exploring.argmax(axis=1)).sum(axis=0)).tolist() == [17, *[12] * 5, 17, 17, 16, 16]
    assert game.values(1, game.stick_on(20)) @ game.start == pytest.approx(-0.35, abs=0.005)


def test_the_worked_returns():
    episode = [Step(0, 0, -1, 0, False), Step(0, 1, 2, 1, False), Step(1, 0, -3, 0, False), Step(0, 1, 6, 2, True)]
    assert reference.first_visit_q([episode], 3, 2, 1).tolist() == [[4, 5], [3, 0], [0, 0]]


@pytest.mark.parametrize(("epsilon", "target"), [(0.2, 5.85), (0, 7)])
def test_the_worked_expectation(epsilon, target):
    Q = np.array([[0.0, 4, 1, 2], [2, 8, -4, 3]])
    reference.expected_sarsa_update(Q, Step(0, 1, -1, 1, False), 1, 1, epsilon)
    assert Q[0, 1] == pytest.approx(target)


def test_on_the_cliff_expected_sarsa_is_best_and_bears_the_largest_step():
    expected, sarsa, q_learning = (
        np.array(
            [
                learning_curves(f, worlds.cliff(), 100, 100, alpha=a, gamma=1, epsilon=0.1).mean()
                for a in (0.1, 0.4, 0.7, 1)
            ]
        )
        for f in (reference.expected_sarsa, reference.sarsa, reference.q_learning)
    )
    assert (expected > np.maximum(sarsa, q_learning)).all() and (np.diff(expected) > 0).all() and sarsa[3] < sarsa[2]


def test_the_best_of_ten_payouts():
    payouts = worlds.casino().outcomes["reward"][-32:]
    assert payouts @ np.diff(np.linspace(0, 1, 33) ** 10) == pytest.approx(1.4, abs=0.05)


@pytest.mark.parametrize(("heads", "entries"), [(True, (-0.5, 3)), (False, (1, 1))])
def test_the_worked_double_update(heads, entries):
    Q1, Q2 = [[1, 0, 0], [6, 2, -1]], [[3, 0, 0], [-2, 0, 4]]
    reference.double_q_update(Q1, Q2, Step(0, 0, 0, 1, False), 0.5, 1, heads)
    assert (Q1[0][0], Q2[0][0]) == entries


@pytest.mark.parametrize(("lam", "entries"), [(0.5, [-0.875, -0.75, -0.5]), (0, [-0.5] * 3)])
def test_the_worked_traces(lam, entries):
    episode = [Step(state, 0, -1, state + 1, state == 2) for state in range(3)]
    assert reference.sarsa_lambda_replay([episode], np.zeros((4, 1)), 0.5, 1, lam)[:3, 0].tolist() == entries


@pytest.mark.parametrize(("lam", "trips", "value"), [(0, 14, -14), (0, 15, -15), (1, 1, -15)])
def test_the_trips_that_the_first_move_needs(lam, trips, value):
    world = worlds.windy_grid()
    exact = world.action_values(world.optimal_values(1), 1)
    route = sample_episodes(world, 1, policy=np.eye(4)[exact.argmax(axis=1)])
    assert reference.sarsa_lambda_replay(route * trips, 0 * exact, 1, 1, lam)[route[0][0][:2]] == value


def test_the_sampled_windy_grid():
    """Sutton & Barto, Example 6.5: at 8,000 steps SARSA still takes about 22."""
    settings = {"alpha": 0.5, "gamma": 1, "epsilon": 0.1}
    one_step, traced = (
        -learning_curves(reference.sarsa_lambda, worlds.windy_grid(), 100, 170, lam=lam, **settings) for lam in (0, 0.8)
    )
    assert near(one_step[:, :50].sum(axis=1), 4800, 50) and near(traced[:, :50].sum(axis=1), 2800, 50)
    assert near(one_step.sum(axis=1), 8000, 500) and near(one_step[:, -10:].mean(axis=1), 22, 0.5)
    assert not np.abs(learned_table(reference.sarsa_lambda, worlds.windy_grid(), 3, lam=1, **settings)).max() < 1e6


def test_the_worked_softmax():
    assert reference.softmax([8, 3, 2, -4], 2).round(3).tolist() == [0.882, 0.072, 0.044, 0.002]


@pytest.mark.parametrize(
    ("setting", "earned"),
    [({}, 1.2), ({"epsilon": 0.1}, 1.4), ({"optimism": 3}, 1.7), ({"softness": 0.3}, 1.8), ({"bonus": 2}, 1.9)],
)
def test_the_race_on_the_bandit(setting, earned):
    settings = {"alpha": 0.1, "epsilon": 0, "optimism": 0, "softness": 0, "bonus": 0, **setting}
    assert near(
        learning_curves(reference.bandit_agent, worlds.bandit(), 400, 500, **settings).mean(axis=1), earned, 0.05
    )


@pytest.mark.parametrize("start", [2, 3, 18, 34, 34.5, 50, 66, 66.5, 1000])
def test_the_puzzle_agrees_with_a_greedy_agent(start):
    settings = {"alpha": 0.5, "epsilon": 0, "optimism": start, "softness": 0, "bonus": 0}
    rewards = learning_curves(reference.bandit_agent, worlds.bandit([2, 3], noise=0), 5, 45, **settings)
    if ((rewards == 2).sum(axis=1) == 6).all():
        check("optimistic_start", start)
    else:
        with pytest.raises(CheckFailed):
            check("optimistic_start", start)


def test_the_puzzle_explains_the_start_that_only_rounding_makes_right():
    with pytest.raises(CheckFailed) as failed:
        check("optimistic_start", 34)
    assert failed.value.mistake == "on-the-boundary"


@pytest.mark.parametrize(
    "name",
    ["other-tables-max", "one-table-does-both", "roles-swapped", "bootstraps-after-end", "no-discount", "stale-values"],
)
def test_the_hand_trace_names_a_slip_for_every_student(name):
    trace = EXERCISES["double_q_trace"]
    (slip,) = (mistake.versions[0] for mistake in trace.mistakes if mistake.name == name)
    for student_id in map(str, range(20)):
        with pytest.raises(CheckFailed) as failed:
            check(trace.name, trace.solve(student_id, edited(trace.function, slip)).round(2), student_id)
        assert failed.value.mistake == name
