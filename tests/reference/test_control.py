import numpy as np
import pytest

from rlcourse import Step, learning_curves, reference, sample_episodes, worlds
from rlcourse.experiments import learned_table


def test_first_visit_q_estimates_the_policys_action_values():
    world = worlds.gridworld("X.G", living_reward=-0.1)
    exact = world.action_values(world.values(0.9), 0.9)
    runs = np.array([reference.first_visit_q(sample_episodes(world, 60, seed), 3, 4, 0.9) for seed in range(30)])
    assert (np.abs(runs.mean(axis=0) - exact) <= 4 * runs.std(axis=0) / np.sqrt(30) + 1e-9).all()


def test_mc_control_is_the_same_compiled_or_not_and_skips_cut_episodes():
    world = worlds.gridworld("S..G", max_steps=8)
    compiled, plain = (
        learned_table(function, world, 30, gamma=0.9, epsilon=0.3)
        for function in (reference.mc_control, reference.mc_control.__wrapped__)
    )
    assert compiled.any() and np.array_equal(compiled, plain)
    endless = worlds.gridworld("S..G", living_reward=-1, max_steps=2)
    assert not learned_table(reference.mc_control, endless, 5, gamma=1, epsilon=1).any()


def test_expected_sarsa_learns_the_exact_values_of_its_own_policy():
    world = worlds.four_by_three(slip=0)
    Q = learned_table(reference.expected_sarsa, world, 3000, alpha=1, gamma=0.9, epsilon=0.8)
    policy = 0.2 * reference.greedy_policy(Q) + 0.2
    assert pytest.approx(world.action_values(world.values(0.9, policy), 0.9), abs=1e-6) == Q


def test_double_q_with_one_table_is_q_learning():
    shared, single = np.array([[[1.0, 2], [5, -3]]] * 2)
    reference.double_q_update(shared, shared, Step(0, 0, 1, 1, False), 0.5, 0.9, False)
    reference.q_learning_update(single, Step(0, 0, 1, 1, False), 0.5, 0.9)
    assert shared[0, 0] == 3.25 and np.array_equal(shared, single)


def test_sarsa_lambda_learns_as_a_replay_of_its_own_episodes_does():
    class Recorded(worlds.GridWorld):
        def reset(self):
            self.episodes.append([])
            return super().reset()

        def step(self, action):
            state, outcome = self._state, super().step(action)
            self.episodes[-1].append(Step(state, action, outcome[1], outcome[0], outcome[2]))
            return outcome

    world = Recorded("S..\n..G", slip=0.2, living_reward=-1)
    world.episodes, world.np_random = [], np.random.default_rng(0)
    Q = reference.sarsa_lambda(world, 10, 0.2, 0.9, 0.7, 0.3, 0)
    assert reference.sarsa_lambda_replay(world.episodes, 0 * Q, 0.2, 0.9, 0.7) == pytest.approx(Q)


def test_the_exact_windy_grid():
    """Sutton & Barto, Example 6.5: the shortest path, and ε-greedy on q* at ε = 0.1."""
    world = worlds.windy_grid()
    Q = world.action_values(world.optimal_values(1), 1).round(9)
    assert Q.max(axis=1) @ world.start == -15
    assert world.values(1, 0.9 * reference.greedy_policy(Q) + 0.025) @ world.start == pytest.approx(-17.053, abs=5e-4)


def test_the_sampled_maximisation_bias():
    """Sutton & Barto, Example 6.7, recomputed: the share of "left" at its peak, and in episode 300."""
    single, double = (
        (
            learning_curves(reference.gambler, worlds.casino(), 4000, 300, alpha=0.1, gamma=1, epsilon=0.1, double=two)
            != 0
        ).mean(axis=0)
        for two in (False, True)
    )
    for share, known in ((single[21], 0.948), (single[-1], 0.122), (double[-1], 0.068)):
        assert abs(share - known) < 4 * np.sqrt(known * (1 - known) / 4000)
    assert 15 <= single.argmax() <= 27


def test_a_machine_has_exactly_its_mean_and_noise():
    payouts = worlds.bandit([3], noise=2).outcomes["reward"]
    assert (payouts.mean(), payouts.std()) == pytest.approx((3, 2))


def test_the_bandit_agent_draws_by_softmax():
    settings = {"alpha": 1, "epsilon": 0, "optimism": 0, "softness": 2, "bonus": 0}
    pulls = learning_curves(reference.bandit_agent, worlds.bandit([1, 3, 2], noise=0), 1, 20_000, **settings)
    shares, due = np.bincount(pulls[0].astype(int))[1:] / 20_000, reference.softmax([1, 2, 3], 2)
    assert (np.abs(shares - due) < 4 * np.sqrt(due * (1 - due) / 20_000)).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: worlds.casino(noise=-1), "noise is a standard deviation"),
        (lambda: reference.softmax([1, 2], 0), "temperature must be above 0"),
        (lambda: reference.double_q_update([[0.0]], [[0.0, 0]], (0, 0, 1, 0, True), 1, 1, True), "Q2 must have shape"),
        (lambda: reference.double_q_update([[0.0]], [[0.0]], (0, 0, 1, 0, True), 1, 1, 0.3), "heads must be True or"),
        (lambda: reference.double_q_update([[0.0]], [[0.0]], (0, 1, 1, 0, True), 1, 1, True), "action 1 is out of"),
        (lambda: reference.sarsa_lambda_replay([[(0, 0, 1, 0, False)]], [[0]], 1, 1, 1), "was cut off"),
        (lambda: learning_curves(reference.first_visit_q, worlds.cliff(), n_actions=4, gamma=1), "needs an algorithm"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()
