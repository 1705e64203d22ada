"""The closing project's worlds and judge. benchmarks/project.py has its margins over many seeds."""

import gc
import random
from functools import partial

import numpy as np
import pytest

from autograder.grading.lesson import _steps
from rlcourse import worlds
from rlcourse.exercises import PUBLIC_SEED, foraging, project
from rlcourse.exercises.project import FORAGER, scoreboard
from rlcourse.exercises.recording import Recorder
from tests.exercises.judging import verdict
from tests.exercises.mutants import defined
from tests.lessons import foragers
from tests.model_answers import model_answer


@pytest.fixture
def forest(monkeypatch):
    """Whatever the seed, the check uses only this forest and its mirror."""
    pair = foraging.forests(PUBLIC_SEED)[:2]
    monkeypatch.setattr(project, "forests", lambda seed: pair)
    return pair[0][0]


def test_the_model_answer_passes_in_the_forests_of_its_seed_alone(seeds):
    for seed in seeds[1:]:
        observation = FORAGER.observe(defined(model_answer("forager"), "forager"), seed)
        scores = [trial.score for trial in FORAGER.trials(observation[0], seed)]
        assert len(scores) == 4 and all(0.85 < score < 1 for score in scores)
        assert FORAGER.judge(observation, seed) is None
        assert FORAGER.judge(observation, PUBLIC_SEED)  # the judge scores the policies anew


def test_a_forest_and_its_mirror(forest):
    assert forest.features.shape == (2000, 4, 10)
    best = forest.action_values(forest.optimal_values(0.8), 0.8).argmax(axis=1)
    assert [forest.score(np.full((2000, 4), 0.25)), forest.score(best)] == pytest.approx([0, 1])
    assert forest.mirrored().values(0.8, best) == pytest.approx(-forest.values(0.8, best))


def changing(change):
    """A good forager whose table of probabilities is changed before it is returned."""
    return lambda *arguments: change(foragers.fitted(*arguments))


@pytest.mark.parametrize(
    "agent",
    [
        partial(foragers.linear, on_policy=True),
        foragers.through_the_reference,
        foragers.monte_carlo,
        changing(lambda policy: dict(enumerate(policy.argmax(axis=1)))),
        changing(lambda policy: policy.astype(bool)),
    ],
)
def test_any_method_that_learns_passes(agent, forest):
    assert verdict(FORAGER, agent, PUBLIC_SEED) is None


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
        (changing(lambda policy: 0.7 * policy + 0.3 / 4), "still-exploring"),
        (partial(foragers.monte_carlo, pick=np.argmin), "prefers-the-worst"),
        (foragers.fixed_rule, "budget-unused"),
        (walks_then_follows_a_rule, "ignores-rewards"),
        (overspends, "step-budget"),
        (lambda env, *_: env.step(0), "never-resets"),
        (lambda env, *_: [env.reset(), *map(env.step, [0] * 21)], "truncated-ignored"),
        (lambda env, *_: env.unwrapped.outcomes, "not-in-gymnasium"),
        (lambda env, features, *_: features.sum(axis=2), "values-not-policy"),
        (lambda env, features, *_: features.sum(axis=2).argmax(axis=0), "wrong-axis"),
        (lambda env, features, *_: features[0, 0], "weights-not-policy"),
        (lambda *_: np.full((2000, 4), np.nan), "values-not-policy"),
        (lambda *_: [4] * 2000, "wrong-shape"),
        (lambda *_: [[0], [[1, 2], [3]], "up"], "wrong-shape"),
        (lambda *_: print(), "missing-return"),
    ],
)
def test_a_poor_forager_fails_with_a_reason(agent, mistake, forest):
    assert verdict(FORAGER, agent, PUBLIC_SEED).mistake == mistake


def test_hidden_forests_allow_for_bad_luck(forest):
    middling = changing(lambda policy: 0.75 * policy + 0.25 / 4)
    assert "the pass mark is 0.8" in verdict(FORAGER, middling, PUBLIC_SEED).case
    assert verdict(FORAGER, middling, PUBLIC_SEED + 1) is None


@pytest.mark.parametrize(("name", "hidden"), [("forager", [False, True]), ("group_features", [True])])
def test_grading_needs_the_visible_check_too_as_nbgrader_does(name, hidden):
    visible = f'check("{name}", {name})'
    steps = _steps(f"test_{name}", f"{visible}\nhidden_{visible}", visible, {name: name})
    assert [step.hidden_cases for step in steps] == hidden


def test_global_generators_repeat_for_the_agent_and_carry_on_for_everyone_else(forest):
    def draws(*_):
        return random.random(), np.random.random()

    (inside, _), outside = foraging.explore(draws, forest, 1), draws()
    assert foraging.explore(draws, forest, 1)[0] == inside
    assert not set(draws()) & set(outside)


def test_an_endless_forager_is_stopped(forest, monkeypatch):
    def endless(env, *_):
        while True:
            env.reset()

    monkeypatch.setattr(project, "SECONDS", 0.1)
    assert verdict(FORAGER, endless, PUBLIC_SEED).mistake == "endless-loop"


def test_a_forager_may_rely_on_its_own_earlier_functions(forest):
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


def test_nothing_that_the_agent_is_given_leads_to_the_forest(forest):
    (env, features, *_), _ = foraging.explore(lambda *arguments: arguments, forest, 0)
    assert env.reset()[1] == env.step(0)[4] == {}
    assert not np.shares_memory(features, forest.features)
    held = [getattr(env, name) for name in dir(env) if not name.startswith("__")]
    held += gc.get_referents(*held)
    assert not [each for each in held if isinstance(each, worlds.World | Recorder | np.ndarray)]
    assert not any(each for each in held if isinstance(each, list))  # Gymnasium's list of render modes is empty
