"""The numbers that the lesson states, and the checks of its hand trace and its puzzle."""

import math

import numpy as np
import pytest

from rlcourse import CheckFailed, Step, check, learning_curves, reference, worlds
from rlcourse.exercises import EXERCISES
from rlcourse.exercises.mistakes import edited
from rlcourse.widgets.off_policy import _endings, _right, _sums

GAME = worlds.blackjack()
STATE = GAME.state(13, 2, usable_ace=True)
HAND, STICK_ON_20, COIN = GAME.starting_in(STATE), GAME.stick_on(20), GAME.policy_table()


def mistake(*arguments):
    with pytest.raises(CheckFailed) as failed:
        check(*arguments)
    return failed.value.mistake


def test_the_middle_of_the_walk():
    assert worlds.random_walk().values(1, _right(0.7, 6))[2] == pytest.approx(0.93, abs=0.005)


def test_the_shop():
    log = [[Step(0, offer, spent, 1, True)] for offer, spent in [(0, 0), (0, 4), (1, 8), (1, 12)]]
    assert reference.first_visit_mc(log, 2, 1)[0] == 6
    assert reference.ordinary_mc(log, 2, _right(0.75, 2), _right(0.5, 2), 1)[0] == 8


def test_the_game_of_choices():
    episode = [Step(t, action, action, t + 1, t == 2) for t, action in enumerate((1, 0, 1))]
    policies = _right(0.8, 4), _right(0.5, 4)
    assert reference.importance_ratios(episode, *policies) == pytest.approx([1.024, 0.64, 1.6])
    assert reference.ordinary_q_mc([episode], *policies, 1)[[0, 2], 1] == pytest.approx([0.64 * 2, 1])
    assert sum(math.comb(20, k) for k in range(16, 21)) / 2**20 == pytest.approx(0.006, abs=0.0005)


def test_the_four_hands():
    def hand(reward, *moves):
        states = [GAME.state(total, 2, ace) for total, ace, _ in moves] + [200]
        return [
            Step(states[t], hits, reward * (to == 200), to, to == 200)
            for t, ((*_, hits), to) in enumerate(zip(moves, states[1:], strict=True))
        ]

    log = [
        hand(1, (13, True, 1), (20, True, 0)),
        hand(1, (13, True, 0)),
        hand(-1, (13, True, 1), (13, False, 1), (18, False, 1)),
        hand(-1, (13, True, 1), (17, True, 0)),
    ]
    assert [reference.importance_ratios(each, STICK_ON_20, COIN)[0] for each in log] == [4, 0, 8, 0]
    assert reference.ordinary_mc(log, 201, STICK_ON_20, COIN, 1)[STATE] == pytest.approx(-1)
    assert reference.weighted_mc(log, 201, STICK_ON_20, COIN, 1)[STATE] == pytest.approx(-1 / 3)
    assert reference.ordinary_q_mc(log, STICK_ON_20, COIN, 1)[STATE, 0] == 1


def test_blackjack_exactly():
    """Sutton & Barto, Example 5.4. Their -0.27726 is a sample mean."""
    lengths, rewards, chances = _endings(HAND, STICK_ON_20)
    value = chances @ rewards
    assert value == pytest.approx(-0.277204, abs=5e-7)
    assert chances @ 0.5**lengths == pytest.approx(1 / 7, abs=0.002)
    assert chances @ (2**lengths * rewards**2) - value**2 == pytest.approx(10.2, abs=0.05)
    assert math.sqrt((chances @ rewards**2 - value**2) / 100) == pytest.approx(0.1, abs=0.01)


def test_blackjack_errors():
    """Sutton & Barto, Figure 5.3: the weighted estimate is far better at first, and both approach 0."""
    task = {"policy": STICK_ON_20, "behaviour": COIN, "scored": [STATE], "gamma": 1}
    ordinary, weighted = (
        learning_curves(estimate, HAND, 400, 1000, **task) ** 2
        for estimate in (reference.ordinary_mc, reference.weighted_mc)
    )
    for n in 10, 100, 1000:
        errors = ordinary[:, n - 1]
        assert errors.mean() == pytest.approx(10.156 / n, abs=4 * errors.std() / 20)
    assert weighted[:, :3].mean() < ordinary[:, :3].mean() / 5
    assert weighted[:, -1].mean() == pytest.approx(0.01, abs=4 * weighted[:, -1].std() / 20)


def test_the_loop():
    """Sutton & Barto, Example 5.5."""
    endings = lengths, _, chances = _endings(worlds.one_state_loop(), _right(0, 2))
    under_b = chances * 0.5**lengths
    assert under_b[:3] == pytest.approx([0.05, 0.0225, 0.010125])
    assert (under_b * 4**lengths)[:40] == pytest.approx(0.2 * 1.8 ** np.arange(40))
    assert chances[20:].sum() == pytest.approx(1 / 8, abs=0.005)
    assert under_b[20:].sum() == pytest.approx(1e-8, rel=0.1)

    def estimates(left):
        sums = [_sums(endings, left, np.array([10**7]), seed)[:2] for seed in range(100)]
        totals, weights = np.concatenate(sums, axis=1)
        assert totals == pytest.approx(weights)
        return totals / 10**7

    assert 0.85 < np.median(estimates(0.5)) < 0.9
    assert np.abs(estimates(0.95) - 1).max() < 0.01


def test_the_td_example():
    for action, to, change in (1, 2, 0.028), (0, 0, -0.012):
        log = [[Step(1, action, 0, to, False)]]
        V = reference.off_policy_td(log, [0.3, 0.5, 0.7], _right(0.7, 3), _right(0.5, 3), 0.1, 1)
        assert V[1] == pytest.approx(0.5 + change)


def test_td_ends_far_ahead_on_the_long_walk():
    task = {"policy": _right(0.8, 20), "behaviour": _right(0.5, 20), "gamma": 1}
    ordinary, weighted, td = (
        np.median(learning_curves(method, worlds.random_walk(19, -1), 60, 200, **task, **more), axis=0)
        for method, more in [
            (reference.ordinary_mc, {}),
            (reference.weighted_mc, {}),
            (reference.off_policy_td, {"alpha": 0.1}),
        ]
    )
    assert ordinary[-1] > weighted[-1] > 3 * td[-1]


def test_the_critical_chance_is_where_the_terms_of_the_mean_square_stop_shrinking():
    def term(laps, b):
        episode = [Step(0, 0, 0, 0, False)] * laps + [Step(0, 0, 1, 1, True)]
        sample = reference.ordinary_mc([episode], 2, _right(0.2, 2), _right(1 - b, 2), 1)[0]
        return (0.75 * b) ** laps * 0.25 * b * sample**2

    assert term(6, 0.48) == pytest.approx(term(5, 0.48)) and term(6, 0.49) < term(5, 0.49)
    check("critical_chance", 0.48)
    assert [mistake("critical_chance", b) for b in (0.6, 0.69, 0.47)] == [
        "ratio-not-squared",
        "chance-under-b-dropped",
        None,
    ]


def test_a_slip_in_the_hand_trace_is_never_misnamed():
    trace, named = EXERCISES["importance_trace"], set()
    for student in "ada", "bo", "cy", "di":
        check(trace.name, trace.solve(student).round(2), student)
        for known in trace.mistakes:
            with np.errstate(all="ignore"):
                working = trace.solve(student, edited(trace.function, known.versions[0])).round(2)
            if np.isfinite(working).all():
                name = mistake(trace.name, working, student)
                assert name in (known.name, None)
                named.add(name)
    assert named >= {"first-action-in-ratio", "zero-ratios-not-counted", "own-ratio-dropped", "single-ratio"}


def test_the_hand_trace_as_worked_on_paper():
    """These numbers have the ratios 2, 0.5 and 0, and the returns 4, 13 and 21."""
    check("importance_trace", [4.83, 5.8, 2.5], "ann")
    for working, name in [
        ([5.8, 4.83, 2.5], "estimates-swapped"),
        ([4.83, 5.8, 1.67], "count-by-state"),
        ([7.25, 5.8, 2.5], "zero-ratios-not-counted"),
        ([4.83, 5.8, 5], "zero-ratios-not-counted"),
    ]:
        assert mistake("importance_trace", working, "ann") == name
