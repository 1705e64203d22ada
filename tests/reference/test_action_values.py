import gymnasium
import numpy as np
import pytest

from rlcourse import from_gymnasium, learning_curves, reference, worlds
from rlcourse.experiments import learned_table


def optimal(world, gamma):
    return world.action_values(world.optimal_values(gamma), gamma)


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_q_iteration_finds_the_optimal_action_values(gamma):
    world = worlds.four_by_three()
    assert reference.q_iteration(world.T, world.R, gamma) == pytest.approx(optimal(world, gamma), abs=1e-6)


@pytest.mark.parametrize(("name", "value"), [("FrozenLake-v1", 0.068891), ("CliffWalking-v1", -7.458134)])
def test_q_iteration_on_gymnasium(name, value):
    """The optimal start values at γ = 0.9, by two outside solvers."""
    world = from_gymnasium(gymnasium.make(name))
    assert reference.q_iteration(world.T, world.R, 0.9).max(axis=1) @ world.start == pytest.approx(value, abs=1e-6)


def test_q_iteration_says_when_values_diverge():
    with pytest.raises(worlds.Diverges):
        reference.q_iteration([[[1.0]]], [[[1.0]]], 1)


def test_epsilon_greedy_shares_out_exploring_and_ties():
    rng, n, row = np.random.default_rng(0), 20_000, np.array([-1.0, -3, -1, -1])
    shares = np.bincount([reference.epsilon_greedy.__wrapped__(row, 0.4, rng) for _ in range(n)]) / n
    due = np.array([0.3, 0.1, 0.3, 0.3])
    assert (np.abs(shares - due) < 4 * np.sqrt(due * (1 - due) / n)).all()


def test_from_random_behaviour_q_learning_finds_the_optimum_and_sarsa_the_random_policy():
    world = worlds.four_by_three(slip=0)
    Q = learned_table(reference.q_learning, world, 2000, alpha=0.5, gamma=0.9, epsilon=1)
    assert pytest.approx(optimal(world, 0.9), abs=1e-6) == Q
    runs = [learned_table(reference.sarsa, world, 5000, seed, alpha=0.01, gamma=0.9, epsilon=1) for seed in range(30)]
    starts = np.array(runs)[:, 8].mean(axis=1)
    assert abs(starts.mean() - world.values(0.9)[8]) < 4 * starts.std() / np.sqrt(len(starts))


@pytest.mark.parametrize("algorithm", [reference.q_learning, reference.sarsa])
def test_the_learned_table_is_the_same_compiled_or_not(algorithm):
    tables = [
        learned_table(function, worlds.four_by_three(), 20, 3, alpha=0.5, gamma=0.9, epsilon=0.2)
        for function in (algorithm, algorithm.__wrapped__)
    ]
    assert tables[0].any() and np.array_equal(*tables)


def test_the_exact_cliff():
    """Sutton & Barto, Example 6.6."""
    world = worlds.cliff()
    Q = reference.q_iteration(world.T, world.R, 1)
    assert Q.max(axis=1) @ world.start == -13
    assert world.values(1, 0.9 * reference.greedy_policy(Q) + 0.025) @ world.start == pytest.approx(-50.80, abs=0.005)


@pytest.mark.parametrize(
    ("algorithm", "mean", "spread"), [(reference.q_learning, -49.8, 7.2), (reference.sarsa, -27.2, 6.9)]
)
def test_the_sampled_cliff(algorithm, mean, spread):
    """Sutton & Barto, Example 6.6, recomputed: episodes 401 to 500, with the standard deviation of one run."""
    returns = learning_curves(algorithm, worlds.cliff(), 100, 500, alpha=0.5, gamma=1, epsilon=0.1)
    assert abs(returns[:, 400:].mean() - mean) < 4 * spread / np.sqrt(100)
