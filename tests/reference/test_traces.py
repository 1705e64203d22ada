"""The algorithms against their definitions, and against the textbook's figures."""

import numpy as np
import pytest

from rlcourse import learning_curves, reference, sample_episodes, worlds
from rlcourse.exercises import drawn
from rlcourse.reference import traces

WALK = worlds.random_walk(19, left_reward=-1)
ALPHA, GAMMA = 0.3, 0.9


@pytest.fixture(params=range(3))
def experience(request):
    """Episodes that end and that are cut off, with revisits and self-loops, and a table to start from."""
    rng = np.random.default_rng(request.param)
    paths = "; ".join(f"{drawn.wander(rng, 4, n)} {end}" for n, end in [(9, "end"), (7, "cut"), (1, "cut"), (4, "end")])
    return drawn.episodes(rng, paths), drawn.values(rng, 4)


@pytest.mark.parametrize("gamma", [0, GAMMA, 1])
@pytest.mark.parametrize("n", [1, 3, 9, 50])
def test_n_step_td_moves_towards_each_n_step_return(experience, n, gamma):
    episodes, V = experience
    learned = reference.n_step_td(episodes, V, ALPHA, gamma, n)
    for episode in episodes:
        for t, step in enumerate(episode):
            V[step.state] += ALPHA * (traces.n_step_return(episode, t, n, V, gamma) - V[step.state])
    assert learned == pytest.approx(V)


@pytest.mark.parametrize("lam", [0, 0.6, 1])
def test_the_recursion_gives_the_weighted_sum(experience, lam):
    episodes, V = experience
    for episode in episodes:
        expected = [traces.lambda_return(episode, t, lam, V, GAMMA) for t in range(len(episode))]
        assert traces.lambda_returns(episode, lam, V, GAMMA) == pytest.approx(expected)


def test_the_extremes_are_td_and_monte_carlo(experience):
    arguments = *experience, ALPHA, GAMMA
    td0 = pytest.approx(reference.td0(*arguments))
    assert reference.n_step_td(*arguments, 1) == td0
    assert reference.td_lambda(*arguments, 0) == td0
    assert reference.true_online_td_lambda(*arguments, 0) == td0
    finished = [episode for episode in experience[0] if episode[-1].terminated], *arguments[1:]
    monte_carlo = pytest.approx(reference.constant_alpha_mc(*finished))
    assert reference.n_step_td(*finished, 100) == monte_carlo
    assert reference.offline_lambda_return(*finished, 1) == monte_carlo
    assert reference.true_online_td_lambda(*finished, 1) == monte_carlo


def test_traces_tend_to_the_forward_view_as_alpha_shrinks(experience):
    episodes, V = experience
    backward = reference.td_lambda(episodes, V, 1e-7, GAMMA, 0.7)
    forward = reference.offline_lambda_return(episodes, V, 1e-7, GAMMA, 0.7)
    assert (backward - V) / 1e-7 == pytest.approx((forward - V) / 1e-7, rel=1e-4)


def test_true_online_is_the_online_lambda_return_algorithm(experience):
    """Sutton & Barto, section 12.4: an estimate enters a return as it stood when the agent reached that state."""
    episodes, V = experience
    lam = 0.7
    learned = reference.true_online_td_lambda(episodes, V, ALPHA, GAMMA, lam)
    for episode in episodes:
        tables = [V]
        for h in range(1, len(episode) + 1):
            V = tables[0].copy()
            for t, step in enumerate(episode[:h]):
                returns = [traces.n_step_return(episode, t, n, tables[t + n - 1], GAMMA) for n in range(1, h - t + 1)]
                weights = [(1 - lam) * lam**k for k in range(h - t - 1)] + [lam ** (h - t - 1)]
                V[step.state] += ALPHA * (np.dot(weights, returns) - V[step.state])
            tables.append(V)
    assert learned == pytest.approx(V)


def test_the_nineteen_state_walk():
    """Sutton & Barto, Example 7.1."""
    assert WALK.values(1)[:19] == pytest.approx(np.arange(-9, 10) / 10)
    lengths = [len(episode) for episode in sample_episodes(WALK, 200)]
    assert np.mean(lengths) == pytest.approx(100, abs=4 * np.std(lengths) / np.sqrt(200))


@pytest.mark.parametrize(
    ("figure", "algorithm", "setting", "expected"),
    [
        ("7.2", reference.n_step_td, {"n": 1, "alpha": 0.8}, 0.345),
        ("7.2", reference.n_step_td, {"n": 4, "alpha": 0.4}, 0.265),
        ("7.2", reference.n_step_td, {"n": 16, "alpha": 0.15}, 0.311),
        ("12.3", reference.offline_lambda_return, {"lam": 0.8, "alpha": 0.4}, 0.263),
        ("12.6", reference.td_lambda, {"lam": 0.8, "alpha": 0.3}, 0.263),
        ("12.6", reference.td_lambda, {"lam": 0.95, "alpha": 0.1}, 0.335),
        ("12.8", reference.true_online_td_lambda, {"lam": 0.8, "alpha": 0.4}, 0.255),
        ("12.8", reference.true_online_td_lambda, {"lam": 0.95, "alpha": 0.2}, 0.316),
    ],
)
def test_points_of_the_textbooks_figures(figure, algorithm, setting, expected):
    """Sutton & Barto's experiments; the expected errors are from an independent recomputation."""
    errors = learning_curves(algorithm, WALK, runs=1000, n_episodes=10, gamma=1, **setting).mean(axis=1)
    assert errors.mean() == pytest.approx(expected, abs=4 * errors.std() / np.sqrt(len(errors)))
