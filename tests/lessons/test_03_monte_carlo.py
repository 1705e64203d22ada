"""The numbers that the lesson states, and the checks that are its own."""

import random
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import binom

from rlcourse import CheckFailed, Step, check, hand_trace, learning_curves, reference, sample_episodes, worlds

SLOPE = worlds.icy_slope()


def climb(ledges):
    path = [*map("ABC".index, ledges), 3]
    return [Step(state, 0, 10 if to == 3 else -1, to, to == 3) for state, to in pairwise(path)]


def mistake(*arguments):
    with pytest.raises(CheckFailed) as failed:
        check(*arguments)
    return failed.value.mistake


def test_the_error_of_an_estimate_of_pi():
    sigma = 4 * binom.std(1, np.pi / 4)
    assert (round(sigma, 2), round(sigma / np.sqrt(100), 2)) == (1.64, 0.16)
    hits = np.arange(10_001)
    in_band = np.abs(4 * hits / 10_000 - np.pi) <= 2 * sigma / 100
    assert binom.pmf(hits, 10_000, np.pi / 4)[in_band].sum() == pytest.approx(0.95, abs=0.01)


def test_worked_returns():
    rewards = [step.reward for step in climb("ABABC")]
    assert reference.discounted_returns(rewards, 1).tolist() == [6, 7, 8, 9, 10]
    assert reference.discounted_returns(rewards, 0.5).tolist() == [-1.25, -0.5, 1, 4, 10]
    assert reference.discounted_returns(rewards, 0.715).min() > 0
    assert (reference.discounted_returns(rewards, 0.705) < 0).tolist() == [True, False, False, False, False]


def test_worked_estimates():
    climbs = [climb("ABABC"), climb("ABC")]
    assert reference.first_visit_mc(climbs, 4, 1).tolist() == [7, 8, 10, 0]
    assert reference.every_visit_mc(climbs[:1], 4, 1)[0] == 7
    assert reference.every_visit_mc(climbs, 4, 1)[0].round(2) == 7.33
    assert reference.constant_alpha_mc(climbs[:1], [0] * 4, 0.5, 1)[0] == 5.5
    assert reference.ema([8, 6], 0.5, 0)[-1] == 5


def test_exact_values_of_the_slope():
    assert SLOPE.values(1) == pytest.approx([4.625, 6.125, 8.375, 0])
    assert worlds.icy_slope(slip=1 / 2).values(1)[0] == pytest.approx(-1)


def test_a_smaller_discount_steadies_the_lower_ledges():
    climbs = sample_episodes(SLOPE, 300)
    spread = {gamma: np.std([reference.first_visit_mc([c], 4, gamma) for c in climbs], axis=0) for gamma in (0.5, 1)}
    assert (spread[0.5][:2] < spread[1][:2] * 0.7).all()


def test_every_visit_is_biased_after_one_episode():
    lengths = np.arange(1, 41)
    episodes = [[Step(0, 0, 1, 0, False)] * (length - 1) + [Step(0, 0, 1, 1, True)] for length in lengths]
    for average, mean in ((reference.first_visit_mc, 2), (reference.every_visit_mc, 1.5)):
        assert 0.5**lengths @ [average([episode], 2, 1)[0] for episode in episodes] == pytest.approx(mean)


def test_blackjack():
    game = worlds.blackjack()
    policy = game.stick_on(20)
    V = game.values(1, policy)
    assert game.live.sum() == 200
    assert round(game.start @ V, 2) == -0.35
    surface = game.surface(V)
    assert surface[:8].max() < 0 < surface[8:].min()
    assert surface[8:].argmin(axis=1).tolist() == [0, 0]
    moves = np.einsum("sa,sat->st", policy, game.T)
    visits = np.linalg.inv(np.eye(game.n_states) - moves)
    assert visits.diagonal() == pytest.approx(1)  # no state comes round again
    soft, hard = (game.surface(game.start @ visits, ace).sum() for ace in (True, False))
    assert round(soft / (soft + hard), 1) == 0.1


def test_learning_curves():
    def curve(algorithm, **settings):
        return learning_curves(algorithm, SLOPE, 500, 1000, gamma=1, **settings).mean(axis=0)

    first, every = curve(reference.first_visit_mc), curve(reference.every_visit_mc)
    assert (round(first[9]), round(first[-1], 1)) == (1, 0.1)
    assert every[0] < first[0]
    assert first[-1] < every[-1] < 1.5 * first[-1]
    floors = [curve(reference.constant_alpha_mc, alpha=alpha)[500:].mean() for alpha in (0.1, 0.01)]
    assert np.round(floors, 1).tolist() == [1.0, 0.4]


def test_a_camera_that_stops_after_five_steps():
    climbs = sample_episodes(SLOPE, 1000)
    assert min(sum(step.reward for step in c) for c in climbs if len(c) <= 5) == 6
    sums = [sum(step.reward for step in c[:5]) for c in climbs]
    assert np.mean(sums) + 4 * np.std(sums) / np.sqrt(len(sums)) < 4.625


def test_any_rewards_that_meet_the_demands_are_right():
    check("disputed_rewards", [9, -13, 6, 0])
    check("disputed_rewards", np.array([6.5, -8, 8.5, -5]))


@pytest.mark.parametrize(
    ("rewards", "name"),
    [
        ([4, -10, 6, 0], "returns-not-rewards"),
        ([14, -16, 6, 0], "no-discount"),
        ([1, 2, 3, 4], None),
        ([1, 2, 3], "wrong-shape"),
        ([np.nan, 0, 0, 0], "wrong-shape"),
    ],
)
def test_other_rewards_are_not(rewards, name):
    assert mistake("disputed_rewards", rewards) == name


def test_the_hand_trace_tells_first_visits_from_every_visit():
    for student_id in map(str, range(20)):
        episodes = hand_trace("mc_trace", student_id).episodes
        check("mc_trace", reference.first_visit_mc(episodes, 4, 0.5)[:3].round(2), student_id)
        every = reference.every_visit_mc(episodes, 4, 0.5)[:3].round(2)
        assert mistake("mc_trace", every, student_id) == "every-visit"


def test_points_may_come_from_any_generator():
    def estimate_pi(n_points, rng):
        return 4 * sum(abs(complex(own.uniform(-1, 1), own.uniform(-1, 1))) < 1 for _ in range(n_points)) / n_points

    own = random.Random(0)
    check("estimate_pi", estimate_pi)


@pytest.mark.parametrize(
    "imitation",
    [
        lambda n, rng: np.pi,
        lambda n, rng: np.pi + rng.normal(0, 0.1),
        lambda n, rng: np.pi + rng.normal(0, 1.64 / np.sqrt(n)),
        lambda n, rng: 4 * int(n * np.pi / 4 + rng.random()) / n,  # possible and unbiased, but too steady
    ],
)
def test_knowing_pi_is_not_estimating_it(imitation):
    with pytest.raises(CheckFailed):
        check("estimate_pi", imitation)
