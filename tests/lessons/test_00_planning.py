"""The numbers that the lesson states, and the checks that are particular to it."""

import functools

import numpy as np
import pytest

from rlcourse import CheckFailed, check, reference, worlds
from rlcourse.exercises import EXERCISES, guard
from rlcourse.worlds.planning_grids import intended_route

POND = worlds.pond()
ALWAYS_FISH = [[0, 1]] * 3


def lookahead(V, world=POND, gamma=0.8):
    return reference.q_from_v(world.T, world.R, V, gamma)


def best_q(world, gamma):
    return world.action_values(world.optimal_values(gamma), gamma)


def mistake_of(*arguments):
    with pytest.raises(CheckFailed) as failed:
        check(*arguments)
    return failed.value.mistake


def test_the_worked_return_and_lookahead():
    assert reference.discounted_returns([6, 2, 5], 0.8)[0] == pytest.approx(10.8)
    assert lookahead([10, 5, 0]).tolist() == [[8, 10], [8, 5], [0, 0]]


def test_evaluating_always_fish():
    V = np.zeros(3)
    for full in (4, 7.6, 9.04, 9.616):
        V = lookahead(V)[:, 1]
        assert V.tolist() == pytest.approx([full, 5, 0])
    assert POND.values(0.8, ALWAYS_FISH) == pytest.approx([10, 5, 0])


def test_one_improvement_solves_the_pond():
    policy = reference.greedy_policy(lookahead([10, 5, 0]))
    assert policy[:2].tolist() == [[0, 1], [1, 0]]
    assert POND.values(0.8, policy).round(2).tolist() == [14.29, 11.43, 0]
    assert best_q(POND, 0.8)[:2].round(2).ravel().tolist() == [11.43, 14.29, 11.43, 5]


def test_the_pond_with_few_weeks_left():
    Q = np.zeros((3, 2))
    for row in ([0, 4, 0, 5], [3.2, 7.6, 3.2, 5], [6.08, 9.04, 6.08, 5]):
        Q = lookahead(Q.max(axis=1))
        assert Q[:2].ravel() == pytest.approx(row)


def test_the_robot_needs_four_improvements_and_goes_round_the_wall():
    room = worlds.four_by_three()
    assert room.n_actions ** room.live.sum() == 262_144
    policy, optimal = room.policy_table(), []
    for _ in range(4):
        policy = reference.greedy_policy(room.action_values(room.values(1, policy), 1))
        optimal.append(np.allclose(room.values(1, policy), room.optimal_values(1)))
    assert optimal == [False, False, False, True]
    up, left = 0, 3
    assert policy[10].argmax() == left
    assert best_q(worlds.four_by_three(living_reward=-0.1), 1)[10].argmax() == up


def test_the_start_of_the_ledge_hears_good_news_in_sweep_four():
    world = worlds.ledge()
    V, heard = np.zeros(world.n_states), []
    for _ in range(4):
        V = lookahead(V, world, 0.95).max(axis=1)
        heard.append(world.start @ V > 0)
    assert heard == [False, False, False, True]


def test_the_routes_on_the_ledge():
    def route(slip):
        world = worlds.ledge(slip)
        return [step.action for step in intended_route(world, best_q(world, 0.95))]

    assert route(slip=0.2) == [0] * 3 + [1] * 6 + [2] * 2
    assert route(slip=0) == [1] * 6 + [0]


def test_the_colleagues_two_policies():
    plain, paid = worlds.ledge(), worlds.ledge(living_reward=1)
    assert round(plain.start @ plain.optimal_values(0.95), 2) == 4.65
    assert paid.start @ paid.optimal_values(0.95) == pytest.approx(20)
    loitering = reference.policy_iteration(paid.T, paid.R, 0.95)
    assert plain.start @ plain.values(0.95, loitering) == pytest.approx(0)


@pytest.mark.parametrize(
    ("settings", "mistake"),
    [
        ([0.95, 0.2, 0], "far-exit"),
        ([0.5, 0, 0], "short-way"),
        ([0.95, 0.2, 1], "reaches-no-exit"),
        ([1, 0.2, 1], "reaches-no-exit"),
        ([0, 0, 0], "reaches-no-exit"),
        ([0.7, 0.9, 0], "out-of-range"),
        ([np.nan, 0.2, 0], "out-of-range"),
        ([0.7, 0.2], "wrong-shape"),
    ],
)
def test_other_routes_are_told_apart(settings, mistake):
    assert mistake_of("route_settings", settings) == mistake


@pytest.mark.parametrize("settings", [(0.7, 0.2, 0), (0.9, 0.3, -0.75), (0.4, 0.1, 0.25)])
def test_any_settings_that_give_the_route_are_right(settings):
    check("route_settings", settings)


def test_every_hand_trace_changes_its_mind_and_rewards_two_tables():
    trace = EXERCISES["planning_trace"]
    for student in map(str, range(100)):
        T, R, gamma = trace.arguments(student).values()
        first = reference.q_from_v(T, R, np.zeros(3), gamma)
        second = reference.q_from_v(T, R, first.max(axis=1), gamma)
        assert (first[1].argmax(), second[1].argmax()) == (0, 1)
        check("planning_trace", np.r_[first[:2].max(axis=1), second[:2].max(axis=1)].round(2), student)
        in_place = trace.solve(student, trace.mistakes[0].versions[0])
        assert mistake_of("planning_trace", in_place.round(2), student) == "sweep-in-place"


def endless_sweeps(flaw):
    def value_iteration(T, R, gamma):
        V, largest = np.zeros(len(T)), 0
        start = V
        while True:
            new = (T * (R + gamma * V)).sum(axis=2).max(axis=1) + V * (flaw == "values-blow-up")
            change = abs(new - (start if flaw == "settling-not-noticed" else V)).max()
            largest = max(largest, change) if flaw == "change-not-reset" else change
            if largest < 1e-6:
                return new
            V = V if flaw == "values-not-carried" else new

    return value_iteration


def endless_rounds(flaw):
    def policy_iteration(T, R, gamma):
        policy, stable, rng = np.full(T.shape[:2], 1 / T.shape[1]), True, np.random.default_rng(0)
        while True:
            Q = reference.q_from_v(T, R, reference.evaluate_policy(T, R, policy, gamma), gamma)
            noise = 1e-9 * rng.random(Q.shape) * T.any(axis=2)
            policy, old = reference.greedy_policy(Q + noise), policy
            stable = (policy == old).all() and (stable or flaw == "ties-keep-it-running")
            if stable:
                return policy

    return policy_iteration


@pytest.mark.parametrize(
    ("write", "flaw"),
    [
        (endless_sweeps, "values-blow-up"),
        (endless_sweeps, "change-not-reset"),
        (endless_sweeps, "settling-not-noticed"),
        (endless_sweeps, "values-not-carried"),
        (endless_rounds, "optimum-not-noticed"),
        (endless_rounds, "ties-keep-it-running"),
    ],
)
def test_an_endless_loop_is_explained(write, flaw, monkeypatch):
    monkeypatch.setattr(guard, "guarded", functools.partial(guard.guarded, seconds=0.2))
    answer = write(flaw)
    assert mistake_of(answer.__name__, answer) == flaw
