"""Slot machines. A world lists its outcomes, so their noise is a bell curve cut into equally likely values."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from rlcourse import validation
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import World

N_PAYOUTS = 32
MACHINE_MEAN = -0.1
ARMS = (0.6, -0.4, 2.0, 0.8, 1.2, -1.0, 0.3, -0.5, 1.0, 0.5)


def _machine(mean: float, noise: float, end: int) -> list[Outcome]:
    """Payouts with exactly this mean and standard deviation."""
    if validation.number("noise", noise) < 0:
        raise ValueError(f"noise is a standard deviation, so it must be at least 0, not {noise}.")
    bell = np.array([NormalDist().inv_cdf((k + 0.5) / N_PAYOUTS) for k in range(N_PAYOUTS)])
    payouts = mean + noise * bell / bell.std()
    return [(1 / N_PAYOUTS, end, payout, True) for payout in payouts.tolist()]


def bandit(means: Sequence[float] = ARMS, noise: float = 1.0) -> World:
    """One choice, and no future.

    States   the machine (0) and the end (1)
    Actions  one arm for each of `means`
    Rewards  the arm's mean, plus noise with the standard deviation `noise`
    Start    at the machine
    End      after one pull
    """
    arms = [_machine(mean, noise, 1) for mean in validation.table("means", means, "arm")]
    return World([arms, []], labels=["machine", "end"])


def casino(n_machines: int = 10, noise: float = 1.0) -> World:
    """Sutton & Barto's Example 6.7.

    States   the door (0), the hall (1) and the end (2)
    Actions  at the door 0 goes in and 1 goes home, as do the spare ones; in the hall each plays one machine
    Rewards  -0.1 from every machine, plus noise with the standard deviation `noise`; otherwise 0
    Start    at the door
    End      on going home, or after one play
    """
    n_machines = validation.whole("n_machines", n_machines, least=2)
    door = [[(1.0, 1, 0.0, False)]] + [[(1.0, 2, 0.0, True)]] * (n_machines - 1)
    return World([door, [_machine(MACHINE_MEAN, noise, 2)] * n_machines, []], labels=["door", "hall", "end"])
