"""Sutton & Barto's mazes for Dyna. Reaching the goal pays 1, and nothing else pays or costs anything."""

from rlcourse.worlds.grids import GridWorld
from rlcourse.worlds.world import MAX_STEPS

GAPS = {"left": ".########", "right": "########.", "both": ".#######."}


def dyna_maze(max_steps: int = MAX_STEPS) -> GridWorld:
    """Example 8.1. The shortest route takes 14 moves."""
    map = """
        .......#G
        ..#....#.
        S.#....#.
        ..#......
        .....#...
        .........
    """
    return GridWorld(map, max_steps=max_steps)


def gap_maze(gap: str, max_steps: int = MAX_STEPS) -> GridWorld:
    """A long wall that is open on the "left" (16 moves to the goal), on the "right" (10) or at "both" ends.

    Example 8.2, the blocking maze, changes from right to left; Example 8.3, the shortcut maze, from left to both.
    """
    if gap not in GAPS:
        raise ValueError(f"gap must be one of {', '.join(GAPS)}, not {gap!r}.")
    return GridWorld(["........G", ".........", ".........", GAPS[gap], ".........", "...S....."], max_steps=max_steps)
