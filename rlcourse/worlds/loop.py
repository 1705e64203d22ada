"""The world in which ordinary importance sampling has an infinite variance."""

from rlcourse.worlds.world import World

STAY = 0.9


def one_state_loop() -> World:
    """Sutton & Barto's Example 5.5.

    States   A (0) and the end (1)
    Actions  0, left, leads back to A nine times in ten, and otherwise to the end; 1, right, leads to the end
    Rewards  1 for reaching the end by going left, otherwise 0
    Start    A
    End      on leaving A
    """
    left, right = [(STAY, 0, 0.0, False), (1 - STAY, 1, 1.0, True)], [(1.0, 1, 0.0, True)]
    return World([[left, right], []], labels=["A", "end"])
