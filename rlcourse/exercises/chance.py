"""Could these draws have come from these probabilities? A yes is all but certain when they did.

The test is a likelihood ratio. Against the stated chances it sets rivals whose odds are e^θ times theirs, for each
θ of a fixed grid. If the stated chances are right, each rival's ratio is a martingale with mean 1, and so is their
average. By Ville's inequality that average ever reaches 1 / FALSE_ALARM with chance at most FALSE_ALARM.

This is Chernoff's bound in a form that still holds when each draw's chances depend on the past, when the past
decides which draws are included, and when it decides how many there are. Nothing about a draw itself, or about
what followed it, may decide whether it is included.

A check that makes fewer than 1,000 tests fails a right answer less than once in a million. A test notices a count
that is about seven standard deviations out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

FALSE_ALARM = 1e-9  # for one test
TILTS = np.outer([-1, 1], 2.0 ** np.arange(-4, 3.5, 0.5)).ravel()  # the grid of θ


class Oddity(NamedTuple):
    """An option that was chosen too often or too seldom."""

    option: int
    observed: int
    expected: float
    draws: int

    def __str__(self) -> str:
        return f"{self.observed:,} times in {self.draws:,}, where about {self.expected:,.0f} are expected"


def implausible(happened: ArrayLike, chances: ArrayLike) -> bool:
    """One test: whether an event `happened` too often or too seldom, given one chance for all draws or one each."""
    happened = np.asarray(happened, dtype=bool)
    chances = np.broadcast_to(np.asarray(chances, dtype=float), happened.shape)
    if (chances[happened] <= 0).any() or (chances[~happened] >= 1).any():
        return True
    levels, draws = np.unique(chances, return_counts=True)
    log_ratios = TILTS * happened.sum() - np.log1p(np.outer(np.expm1(TILTS), levels)) @ draws
    return bool(np.logaddexp.reduce(log_ratios) >= np.log(len(TILTS) / FALSE_ALARM))


def oddity(choices: ArrayLike, chances: ArrayLike) -> Oddity | None:
    """One test for each option: of those with an implausible count, the one that is furthest from its due.

    `choices` holds the option of each draw. `chances` is indexed [option], or [draw, option] if they vary.
    """
    choices, chances = np.asarray(choices), np.asarray(chances, dtype=float)
    chances = np.broadcast_to(chances, (len(choices), chances.shape[-1]))
    odd = [
        Oddity(option, int((choices == option).sum()), float(column.sum()), len(choices))
        for option, column in enumerate(chances.T)
        if implausible(choices == option, column)
    ]
    return max(odd, key=lambda each: abs(each.observed - each.expected), default=None)
