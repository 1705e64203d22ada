"""The numbers that 10_features states, its hand trace and puzzle, and the project's judge."""

import gc
from functools import partial

import numpy as np
import pytest

from rlcourse import Step, reference, sample_episodes, worlds
from rlcourse.exercises import EXERCISES, PUBLIC_SEED, project
from rlcourse.exercises.mistakes import Edit, edited
from rlcourse.exercises.project import FORAGER, scoreboard
from rlcourse.exercises.recording import Recorder
from rlcourse.reference.features import approximate_q_update, semi_gradient_td
from rlcourse.worlds.featured import move_features
from rlcourse.worlds.planning_grids import intended_route
from tests.exercises.judging import verdict
from tests.exercises.mutants import defined
from tests.lessons import foragers
from tests.model_answers import model_answer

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


# The project. benchmarks/project.py has its margins over many seeds.


@pytest.fixture
def one_pair(monkeypatch):
    """A third of the work."""
    pair = project.forests(PUBLIC_SEED)[:2]
    monkeypatch.setattr(project, "forests", lambda seed: pair)
    return pair[0][0]


def test_the_model_answer_passes_in_secret_forests(seeds):
    for seed in seeds[1:]:
        trials = FORAGER.trials(FORAGER.observe(defined(model_answer("forager"), "forager"), seed)[0], seed)
        assert len(trials) == 6 and all(0.85 < trial.score < 1 for trial in trials)
        assert not np.array_equal(trials[0].forest.features, project.forests(PUBLIC_SEED)[0][0].features)


def test_a_forest_and_its_mirror(one_pair):
    forest, mirror = one_pair, one_pair.mirrored()
    assert forest.features.shape == (2000, 4, 10)
    best = forest.action_values(forest.optimal_values(0.8), 0.8).argmax(axis=1)
    assert [forest.score(np.full((2000, 4), 0.25)), forest.score(best)] == pytest.approx([0, 1])
    assert mirror.values(0.8, best) == pytest.approx(-forest.values(0.8, best))


def overspends(env, features, n_steps, gamma, rng):
    list(foragers.walk(env, n_steps + 1, lambda state: 0))


def walks_then_follows_a_rule(env, *rest):
    list(foragers.walk(env, rest[1], lambda state: 0))
    return foragers.fixed_rule(env, *rest)


@pytest.mark.parametrize(
    ("agent", "mistake"),
    [
        (foragers.tabular, "no-generalisation"),
        (partial(foragers.linear, bootstraps=False), "short-sighted"),
        (partial(foragers.linear, alpha=1), "same-everywhere"),
        (lambda *_: np.full((2000, 4), np.nan), "wrong-shape"),
        (foragers.fixed_rule, "budget-unused"),
        (walks_then_follows_a_rule, "ignores-rewards"),
        (overspends, "step-budget"),
        (lambda env, *_: env.step(0), "never-resets"),
        (lambda env, *_: env.unwrapped.outcomes, "not-in-gymnasium"),
        (lambda env, features, *_: features[:, :, 2], "wrong-shape"),
        (lambda *_: [4] * 2000, "wrong-shape"),
        (lambda *_: print(), "missing-return"),
    ],
)
def test_a_poor_forager_fails_with_a_reason(agent, mistake, one_pair):
    assert verdict(FORAGER, agent, PUBLIC_SEED).mistake == mistake


def test_grading_allows_for_bad_luck(one_pair):
    middling = partial(foragers.linear, alpha=0.0015)
    assert "the pass mark is 0.8" in verdict(FORAGER, middling, PUBLIC_SEED).case
    assert verdict(FORAGER, middling, PUBLIC_SEED + 1) is None


def test_an_endless_forager_is_stopped(one_pair, monkeypatch):
    def endless(env, *_):
        while True:
            env.reset()

    monkeypatch.setattr(project, "VISIBLE", project.Terms(0.8, 0.1))
    assert verdict(FORAGER, endless, PUBLIC_SEED).mistake == "endless-loop"


def test_a_forager_may_rely_on_its_own_earlier_functions(one_pair):
    source = """
def approximate_q_update(method, *arguments):  # nothing like the reference
    return method(*arguments)

def forager(env, features, *rest):
    return approximate_q_update(foragers.fitted, env, features, *rest)
"""
    namespace = {"foragers": foragers, "__name__": "__main__"}
    exec(source, namespace)
    assert verdict(FORAGER, namespace["forager"], PUBLIC_SEED) is None
    assert "**0.9" in scoreboard(namespace["forager"])._repr_markdown_()


def test_no_attribute_of_the_env_leads_to_the_forest(one_pair):
    env = project.sealed(one_pair, 0, [])
    held = [getattr(env, name) for name in dir(env) if not name.startswith("__")]
    held += gc.get_referents(*held)
    assert not [each for each in held if isinstance(each, worlds.World | Recorder | np.ndarray | list)]
