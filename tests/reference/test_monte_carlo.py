"""Monte Carlo's functions against their definitions, and Blackjack against outside figures."""

import gymnasium
import numpy as np
import pytest

from rlcourse import Step, learning_curves, reference, sample_episodes, worlds

SLOPE = worlds.icy_slope()


@pytest.fixture(scope="module")
def game():
    return worlds.blackjack()


def test_pi_is_estimated_within_four_standard_errors():
    assert reference.estimate_pi(1_000_000, 0) == pytest.approx(np.pi, abs=4 * 1.65 / 1000)
    with pytest.raises(ValueError, match="n_points"):
        reference.estimate_pi(0, 0)


@pytest.mark.parametrize("gamma", [0, 0.6, 1])
def test_averages_are_those_of_the_definition(gamma):
    episodes = sample_episodes(SLOPE, 20)
    first, every = [[], [], []], [[], [], []]
    for episode in episodes:
        states = [step.state for step in episode]
        for t, state in enumerate(states):
            G = sum(gamma**k * step.reward for k, step in enumerate(episode[t:]))
            every[state].append(G)
            first[state] += [G] * (states.index(state) == t)
    assert reference.first_visit_mc(episodes, 4, gamma) == pytest.approx([*map(np.mean, first), 0])
    assert reference.every_visit_mc(episodes, 4, gamma) == pytest.approx([*map(np.mean, every), 0])
    averages = [reference.ema(returns, 0.3, 2)[-1] for returns in every]
    assert reference.constant_alpha_mc(episodes, [2] * 4, 0.3, gamma) == pytest.approx([*averages, 2])


@pytest.mark.parametrize("average", [reference.first_visit_mc, reference.every_visit_mc])
def test_the_compiled_curve_is_the_error_of_the_average(average):
    errors = (average(sample_episodes(SLOPE, 30), 4, 0.9) - SLOPE.values(0.9))[:3]
    assert learning_curves(average, SLOPE, 1, 30, gamma=0.9)[0, -1] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_an_episode_that_was_cut_off_is_refused():
    with pytest.raises(ValueError, match="cut off"):
        reference.first_visit_mc([[Step(0, 0, 1, 1, False)]], 2, 1)


def test_the_value_of_a_soft_thirteen(game):
    """Sutton & Barto, Example 5.4. Their -0.27726 is a sample mean."""
    V = game.values(1, game.stick_on(20))
    assert V[game.state(13, 2, usable_ace=True)] == pytest.approx(-0.277204, abs=5e-7)
    assert game.surface(V, usable_ace=True)[1, 1] == V[game.state(13, 2, usable_ace=True)]


def test_blackjack_agrees_with_gymnasiums_dealt_game(game):
    env = gymnasium.make("Blackjack-v1", sab=False, natural=False).unwrapped
    env.reset(seed=0)
    rewards = []
    for _ in range(5000):
        (total, _, _), ended = env.reset()[0], False
        while not ended:
            (total, _, _), reward, ended, _, _ = env.step(int(total < 17))
        rewards.append(reward)
    exact = game.start @ game.values(1, game.stick_on(17))
    assert np.mean(rewards) == pytest.approx(exact, abs=4 * np.std(rewards) / np.sqrt(len(rewards)))


def test_a_hand_outside_the_table_is_refused(game):
    with pytest.raises(ValueError, match="12 to 21"):
        game.state(11, 2)
