"""A small world whose episodes come back to the same states."""

from rlcourse import validation
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import World


def icy_slope(slip: float = 1 / 3) -> World:
    """Three ledges on the way to a summit.

    States   A, B, C (0 to 2) from the bottom, and the summit (3)
    Actions  0 climbs one ledge. With chance `slip` it slides down one instead, or stays on A
    Rewards  10 for the step that reaches the summit, and -1 for every other
    Start    A
    End      at the summit
    """
    slip = validation.fraction("slip", slip)

    def climb(state: int) -> list[Outcome]:
        arrives = state == 2
        return [(1 - slip, state + 1, 10.0 if arrives else -1.0, arrives), (slip, max(state - 1, 0), -1.0, False)]

    return World([[climb(0)], [climb(1)], [climb(2)], []], labels=["A", "B", "C", "summit"])
