"""Worlds whose states lie in a row. The last state is the end."""

from string import ascii_uppercase

from rlcourse import validation
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import MAX_STEPS, World


def corridor() -> World:
    """Three cells and no choice.

    States   B, C, D (0 to 2) and the end (3)
    Actions  0 moves right
    Rewards  16 for leaving D, otherwise 0
    Start    B
    End      on leaving D
    """
    dynamics = [[[(1.0, 1, 0.0, False)]], [[(1.0, 2, 0.0, False)]], [[(1.0, 3, 16.0, True)]], []]
    return World(dynamics, labels=["B", "C", "D", "end"])


def random_walk(n: int = 5, left_reward: float = 0.0, max_steps: int = MAX_STEPS) -> World:
    """Sutton & Barto's Example 6.2; `random_walk(19, left_reward=-1)` is their Example 7.1.

    States   0 to n - 1 from the left, lettered from A, and the end (n)
    Actions  0 moves left, 1 right; the uniform policy makes it a random walk
    Rewards  1 for stepping off the right, `left_reward` for stepping off the left, otherwise 0
    Start    the middle
    End      on stepping off either side
    """
    n = validation.whole("n", n, least=1)
    left_reward = validation.number("left_reward", left_reward)

    def move_to(place: int) -> list[Outcome]:
        if 0 <= place < n:
            return [(1.0, place, 0.0, False)]
        return [(1.0, n, left_reward if place < 0 else 1.0, True)]

    dynamics = [[move_to(state - 1), move_to(state + 1)] for state in range(n)]
    names = ascii_uppercase[:n] if n <= len(ascii_uppercase) else map(str, range(n))
    return World([*dynamics, []], start=n // 2, labels=[*names, "end"], max_steps=max_steps)
