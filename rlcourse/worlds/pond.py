"""A world that is small enough to solve on paper."""

from rlcourse.worlds.outcomes import Dynamics
from rlcourse.worlds.world import World


def pond() -> World:
    """Fish now, or let the stock recover?

    States   full (0), low (1) and empty (2)
    Actions  0 rests, which refills the pond. 1 fishes: a full pond stays full or runs low, with equal
             chances, and a low one is emptied
    Rewards  6 for a catch that leaves the pond full, 2 for one that leaves it low, 5 for the last fish
    Start    full
    End      when the pond is empty
    """
    rest = [(1.0, 0, 0.0, False)]
    dynamics: Dynamics = [
        [rest, [(0.5, 0, 6.0, False), (0.5, 1, 2.0, False)]],
        [rest, [(1.0, 2, 5.0, True)]],
        [],
    ]
    return World(dynamics, labels=["full", "low", "empty"])
