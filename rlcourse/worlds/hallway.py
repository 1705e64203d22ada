"""A world in which random actions seldom find the reward."""

from rlcourse import validation
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import MAX_STEPS, World


def hallway(length: int, back_to_start: bool = False, max_steps: int = MAX_STEPS) -> World:
    """A corridor with a wall at its left end and a prize beyond its right.

    States   0 to length - 1 from the left, and the end (length)
    Actions  0 moves one cell left, or with `back_to_start` all the way; 1 moves right
    Rewards  1 for stepping off the right, otherwise 0
    Start    the left end
    End      on stepping off the right
    """
    length = validation.whole("length", length, least=1)

    def move_to(place: int) -> list[Outcome]:
        return [(1.0, max(place, 0), float(place == length), place == length)]

    dynamics = [[move_to(0 if back_to_start else state - 1), move_to(state + 1)] for state in range(length)]
    return World([*dynamics, []], labels=[*map(str, range(length)), "end"], max_steps=max_steps)
