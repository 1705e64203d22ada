"""Judging an estimate of π by its distribution: 4 / n times a binomial count, however the points were drawn.

The judge makes at most 12 tests of `chance` on each of four cases, so a right answer fails less than once in
20 million checks.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import chance, drawn, showing
from rlcourse.exercises.coding import Case, Coding, Fault, table_fault
from rlcourse.exercises.guard import Outcome
from rlcourse.validation import Floats

QUANTILES = (1e-6, 1e-3, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1 - 1e-3, 1 - 1e-6)
POINTS, FEWEST_CALLS, MOST_CALLS = 2000, 27, 150  # for one case; enough to tell a share of 1 − π/4 from π/16
HOPELESS = 8  # impossible estimates in a row


@dataclass(frozen=True)
class Darts:
    """A way to estimate π: throw `points(n)` points, each inside with chance `share`, and report `estimate(hits, n)`.

    The defaults are the right way. It can be called like an answer, and it knows its own distribution.
    """

    share: float = np.pi / 4
    points: Callable[[int], int] = lambda n: n
    estimate: Callable[[Floats, int], Floats] = lambda hits, n: 4 * hits / n
    rival: float | None = None  # a share that is too close to rule out; on many points, the nearer one is named

    def __call__(self, n_points: int, rng: Generator) -> float:
        return self.possible(n_points)[rng.binomial(self.points(n_points), self.share)]

    def possible(self, n: int) -> Floats:
        """The estimate for each number of hits."""
        with np.errstate(all="ignore"):
            return self.estimate(np.arange(self.points(n) + 1.0), n)

    def objection(self, n: int, estimates: Floats) -> str | None:
        """Why these estimates cannot have been made in this way."""
        possible = self.possible(n)
        fits = results.agree(estimates[:, None], possible)
        if not fits.any(axis=1).all():
            odd = showing.number(estimates[np.argmin(fits.any(axis=1))])
            return f"got {odd}, but it can only be " + ("0 or 4" if n == 1 else f"a multiple of 4/{n} from 0 to 4")
        calls, throws = len(estimates), len(estimates) * self.points(n)
        fewest, most = fits.argmax(axis=1), self.points(n) - fits[:, ::-1].argmax(axis=1)  # the hits behind each
        if (fewest == most).all() and chance.implausible(np.arange(throws) < most.sum(), self.share):
            return f"the mean of {calls} calls is {estimates.mean():.3f}, too far from π to be luck"
        up_to = _binomial(self.points(n), self.share).cumsum()
        for hits in set(np.searchsorted(up_to, QUANTILES).tolist()):
            alike = np.flatnonzero(results.agree(possible, possible[hits]))[-1]
            if alike < self.points(n) and chance.implausible(most <= alike, min(up_to[alike], 1)):
                usual = 4 * np.sqrt(self.share * (1 - self.share) / n)
                return (
                    f"{calls} calls have mean {estimates.mean():.3f} and standard deviation {estimates.std():.3f}, "
                    f"where about {np.pi:.3f} and {usual:.3f} are expected"
                )
        return None

    def fits(self, n: int, estimates: Floats) -> bool:
        seen = estimates.mean() / 4
        if self.rival and n > 100 and abs(seen - self.rival) < abs(seen - self.share):
            return False
        with np.errstate(all="ignore"):
            return self.objection(n, estimates) is None


@dataclass(frozen=True)
class BySize:
    """A mistake that shows in a way which depends on the number of points."""

    darts: Callable[[int], "Darts | Symptom"]

    def __call__(self, n_points: int, rng: Generator) -> float:
        return self.darts(n_points)(n_points, rng)

    def fits(self, n: int, estimates: Floats) -> bool:
        return self.darts(n).fits(n, estimates)


@dataclass(frozen=True)
class Symptom:
    """A mistake that has no one distribution: an `example` of it, and a test that its estimates pass."""

    example: Function
    shows_in: Callable[[Floats], Any]

    def __call__(self, n_points: int, rng: Generator) -> float:
        return self.example(n_points, rng)

    def fits(self, n: int, estimates: Floats) -> bool:
        return bool(self.shows_in(estimates))


class EstimatePi(Coding):
    """Calls the answer many times on each case. The versions of its mistakes are the three classes above."""

    def call(self, answer: Function, case: Case) -> list[Any]:
        """It gives up early on impossible estimates, whose author may be drawing any number of points."""
        n, estimates = case["n_points"], []
        for calls in range(1, min(max(POINTS // n, FEWEST_CALLS), MOST_CALLS) + 1):
            estimate = results.plain(answer(n, case["rng"]))
            estimates.append(estimate[0] if isinstance(estimate, list) and len(estimate) == 1 else estimate)
            if calls == HOPELESS and not any(_is_possible(n, each) for each in estimates):
                break
        return estimates

    def expected(self, case: Case) -> Darts:
        return Darts()

    def fault(self, case: Case, got: Any, expected: Darts) -> Fault | None:
        for estimate in got:
            if not isinstance(estimate, int | float) or not np.isfinite(estimate):
                return table_fault(self.result, estimate, np.array(np.pi))
        objection = expected.objection(case["n_points"], np.array(got, dtype=float))
        return Fault(self.result, objection) if objection else None

    def matches(self, variant: Any, case: Case, outcome: Outcome) -> bool:
        n = case["n_points"]
        if outcome.problem:
            divides_by_zero = isinstance(variant, Darts) and not np.isfinite(variant.possible(n)).all()
            return divides_by_zero and outcome.detail.startswith("ZeroDivisionError")
        numbers = all(isinstance(estimate, int | float) for estimate in outcome.value)
        return numbers and variant.fits(n, np.array(outcome.value, dtype=float))


def pi_cases(rng: Generator) -> list[Case]:
    """The sizes are prime, so that no other number of points gives the same estimates."""
    sizes = 1, 3, drawn.one_of(rng, (11, 13, 17)), drawn.one_of(rng, (991, 997, 1009, 1013))
    return [{"n_points": n, "rng": own} for n, own in zip(sizes, rng.spawn(len(sizes)), strict=True)]


def _is_possible(n: int, estimate: Any) -> bool:
    return isinstance(estimate, int | float) and bool(results.agree(estimate, Darts().possible(n)).any())


@functools.cache
def _binomial(n: int, share: float) -> Floats:
    """The chance of each number of hits."""
    return functools.reduce(np.convolve, [np.array([1 - share, share])] * n, np.ones(1))
