"""The numbers that 10_features states, and its hand trace and puzzle."""

import numpy as np
import pytest

from rlcourse import Step, reference, sample_episodes, worlds
from rlcourse.exercises import EXERCISES
from rlcourse.exercises.mistakes import Edit, edited
from rlcourse.reference.features import approximate_q_update, semi_gradient_td
from rlcourse.worlds.featured import move_features
from rlcourse.worlds.planning_grids import intended_route
from tests.exercises.judging import verdict

WALK = worlds.long_walk()
EXACT = WALK.values(1)[:100]
MOVES, REWARDS = WALK.T[:100, 0, :100], (WALK.T * WALK.R).sum(axis=2)[:100, 0]
VISITS = np.linalg.solve(np.eye(100) - MOVES.T, WALK.start[:100])  # in an episode


def error(features, w):
    return np.sqrt(np.mean((features @ w - EXACT) ** 2))


def test_the_walk():
    assert EXACT[[0, 99]] == pytest.approx([-0.84, 0.84], abs=0.005)
    assert round(30 * VISITS.sum(), -2) == 500


@pytest.mark.parametrize(
    ("features", "stated"),
    [
        (reference.group_features(100, 25), 0.12),
        (reference.group_features(100, 10), 0.05),
        (worlds.line_features(100), 0.01),
    ],
)
def test_best_fits(features, stated):
    assert error(features, np.linalg.lstsq(features, EXACT, rcond=None)[0]) == pytest.approx(stated, abs=0.005)


def test_td_settles_short_of_the_best_fit():
    """The TD fixed point, from Sutton & Barto's equation 9.12."""
    X = reference.group_features(100, 25)
    w = np.linalg.solve(X.T * VISITS @ (X - MOVES @ X), X.T * VISITS @ REWARDS)
    assert error(X, w) == pytest.approx(0.19, abs=0.005)


def test_features_win_the_sprint_and_the_table_the_marathon():
    runs = [sample_episodes(WALK, 1000, seed) for seed in range(3)]

    def after(n, features, alpha=0.1):
        learned = [semi_gradient_td(run[:n], np.zeros(features.shape[1]), features, alpha, 1) for run in runs]
        return np.mean([error(features, w) for w in learned])

    table, ten, four = (reference.group_features(100, size) for size in (1, 10, 25))
    assert after(10, four) < after(10, ten) and after(30, ten) < 0.6 * after(30, table)
    assert after(1000, table) < after(1000, ten) < after(1000, four)
    assert after(100, worlds.line_features(100), 0.03) < after(100, worlds.line_features(100))


def test_worked_examples():
    features = np.array([[1, -1], [1, 0.5], [1, 1]])
    w = reference.semi_gradient_td([[Step(1, 0, 0, 2, False)]], [0.2, 0.4], features, 0.5, 1)
    assert features @ [0.2, 0.4] == pytest.approx([-0.2, 0.4, 0.6])
    assert [*w, *features @ w] == pytest.approx([0.3, 0.45, -0.15, 0.525, 0.75])

    moves = np.array([[[1, 1 / 5, 0]] * 4, [[1, 1 / 4, 1], [1, 1 / 4, 0], [1, 1 / 6, 0], [1, 1 / 6, 0]]])
    assert moves[1] @ [1, 12, -10] == pytest.approx([-6, 4, 3, 3])
    w = reference.approximate_q_update([1, 12, -10], moves, Step(0, 0, 0, 1, False), 0.5, 0.9)
    assert w == pytest.approx([1.1, 12.02, -10])


def test_fifty_features_overshoot_fourfold():
    x = np.resize([1.0, -1.0], (1, 50))
    assert x @ reference.semi_gradient_td([[Step(0, 0, 1, 0, True)]], np.zeros(50), x, 0.1, 1) == pytest.approx(5)


def test_the_weights_cross_the_pits_and_stop_at_the_wall():
    small, pits, wall = map(worlds.field, ("small", "pits", "wall"))
    seen, unseen, walled = map(move_features, (small, pits, wall))
    lean = 1e-6 * np.arange(4)  # breaks ties
    for seed in range(31):  # the widget's
        w = np.zeros(3)
        for step in (step for episode in sample_episodes(small, 60, seed) for step in episode):
            approximate_q_update(w, seen, step, 0.2, 0.9)
        route = intended_route(pits, unseen @ w + lean)
        assert (len(route), route[-1].reward) == (sum(pits.shape) - 2, 10)
        assert not intended_route(wall, walled @ w + lean)[-1].terminated


def one_round(k, x=(1, 2), alpha=0.1, gamma=0.9):
    episodes = [[Step(0, 0, 0, 1, False)]] * k + [[Step(1, 0, 0, 2, True)]]
    return reference.semi_gradient_td(episodes, [1], [[x[0]], [x[1]], [0]], alpha, gamma)[0]


def test_the_runaway_weight():
    assert [one_round(0), one_round(1)] == pytest.approx([0.6, 1.08 * 0.6])
    assert one_round(6) < 1 < one_round(7)
    assert all(one_round(7, alpha=alpha) > 1 for alpha in (0.05, 0.01, 0.001))
    assert one_round(1000, gamma=0.5) == pytest.approx(0.6)


def test_the_tipping_point():
    assert [round(one_round(k, (2, 3), 0.05, 0.8), 2) for k in (15, 16)] == [0.99, 1.03]
    puzzle = EXERCISES["tipping_point"]
    assert [k for k in range(40) if verdict(puzzle, k, 0) is None] == [16]
    named = {k: verdict(puzzle, k, 0).mistake for k in (7, 9, 12, 15, 17, 15.2, float("nan"), "sixteen")}
    assert list(named.values()) == [
        *("no-discount", "features-left-out", "changes-added-up", "rounded-down", None),
        *("out-of-range", "out-of-range", "wrong-shape"),
    ]


@pytest.mark.parametrize("name", ["bootstraps-after-end", "features-left-out", "no-discount", "stale-values"])
def test_the_hand_trace_shows_the_usual_slips(name):
    trace = EXERCISES["linear_trace"]
    (edit,) = [m.versions[0] for m in trace.mistakes if m.name == name and isinstance(m.versions[0], Edit)]
    for student in map(str, range(10)):
        answer = trace.solve(student, edited(trace.function, edit)).round(2)
        assert trace.judge(trace.observe(answer, 0, student), 0).mistake == name
