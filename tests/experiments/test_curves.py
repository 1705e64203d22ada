import functools
import inspect

import numpy as np
import pytest

from rlcourse import learning_curves, reference, sample_episodes, worlds

SETTINGS = {"alpha": 0.3, "gamma": 0.9, "lam": 0.7, "epsilon": 0.2, "n": 3}
SETTINGS |= {"double": True, "optimism": 1, "softness": 0.5, "bonus": 1}
SETTINGS |= {"n_planning": 3, "kappa": 0.01, "theta": 0.001}
NO_CURVES = (
    "batch_td",
    "time_since_tried",
    "plan_from_experience",
    "first_visit_q",
    "sarsa_lambda_replay",
    "ordinary_q_mc",
    "semi_gradient_td",
)


def takes(function):
    return list(inspect.signature(function).parameters)


ALGORITHMS = [
    function
    for name, function in vars(reference).items()
    if hasattr(function, "__wrapped__")
    and name not in NO_CURVES
    and (takes(function)[0] == "episodes" or (takes(function)[0] == "env" and "alpha" in takes(function)))
]


def as_a_student_wrote_it(function):
    return functools.wraps(function)(lambda *arguments: function.__wrapped__(*arguments))


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda function: function.__name__)
def test_compiled_and_uncompiled_results_are_identical(algorithm):
    settings = {name: SETTINGS[name] for name in takes(algorithm) if name in SETTINGS}
    for world in worlds.four_by_three(), worlds.random_walk(5):
        compiled = learning_curves(algorithm, world, runs=3, n_episodes=8, seed=4, **settings)
        plain = learning_curves(as_a_student_wrote_it(algorithm), world, runs=3, n_episodes=8, seed=4, **settings)
        assert compiled.shape == (3, 8)
        assert len(np.unique(compiled)) > 1
        np.testing.assert_array_equal(compiled, plain)


def test_the_first_run_sees_the_sampled_episodes():
    walk = worlds.random_walk()
    V = reference.td0(sample_episodes(walk, 20, seed=3), [0.5] * 5 + [0], 0.1, 1)
    errors = learning_curves(reference.td0, walk, runs=2, n_episodes=20, seed=3, initial=0.5, alpha=0.1, gamma=1)
    assert errors[0, -1] == pytest.approx(np.sqrt(np.mean((V - walk.values(1))[:5] ** 2)))


def test_a_policy_is_followed_and_evaluated():
    right = [[0, 1]] * 6
    errors = learning_curves(reference.td0, worlds.random_walk(), 1, 3, policy=right, alpha=1, gamma=1)
    assert errors[0] == pytest.approx(np.sqrt([4 / 5, 3 / 5, 2 / 5]))


def test_episodes_are_cut_at_the_time_limit():
    walk = worlds.random_walk(19, max_steps=4)
    assert [(len(episode), episode[-1].terminated) for episode in sample_episodes(walk, 3)] == [(4, False)] * 3
    with pytest.raises(ValueError, match="cut off at 4 steps"):
        learning_curves(reference.constant_alpha_mc, walk, alpha=0.1, gamma=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"alpha": 2, "gamma": 1}, r"alpha must lie in \[0, 1\]"),
        ({"alpha": 0.1}, "missing a required argument: 'gamma'"),
        ({"alpha": 0.1, "gamma": 1, "lam": 1}, "parameters are alpha, gamma"),
        ({"alpha": 0.1, "gamma": 1, "runs": 0}, "runs must be a whole number of at least 1"),
        ({"alpha": 0.1, "gamma": 1, "runs": 10**9}, "the limit is"),
        ({"alpha": 0.1, "gamma": 1, "policy": [[1, 0]]}, "policy must have shape"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        learning_curves(reference.td0, worlds.random_walk(), **arguments)
