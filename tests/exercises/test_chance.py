"""The tests of chance keep their promise, and have teeth."""

import math

import numpy as np
import pytest

from rlcourse.exercises import chance


@pytest.mark.parametrize(("n", "p"), [(30, 0.5), (400, 0.25), (400, 0.01)])
def test_the_exact_chance_of_a_false_alarm_is_within_the_bound(n, p):
    refused = [k for k in range(n + 1) if chance.implausible(np.arange(n) < k, p)]
    assert sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in refused) <= chance.FALSE_ALARM
    assert all(k in refused for k in range(n + 1) if abs(k - n * p) > 8 * math.sqrt(n * p * (1 - p)) + 8)


def test_one_impossible_draw_is_enough():
    assert chance.implausible([False, True], [0.5, 0.0])
    assert chance.implausible([False], 1.0)
    assert not chance.implausible([], 0.5)


def test_chances_may_vary_from_draw_to_draw():
    rng = np.random.default_rng(0)
    chances = rng.dirichlet([1, 2, 6], size=500)
    choices = [rng.choice(3, p=row) for row in chances]
    assert chance.oddity(choices, chances) is None
    odd = chance.oddity(choices, [1 / 3] * 3)
    assert (odd.option, odd.observed, odd.draws) == (2, choices.count(2), 500)
