"""Small worlds to learn in. Each is a Gymnasium environment that also knows its exact values."""

from rlcourse.worlds.bridge import from_gymnasium
from rlcourse.worlds.chains import corridor, random_walk
from rlcourse.worlds.exact import Diverges
from rlcourse.worlds.grids import GridWorld, cliff, four_by_three, gridworld
from rlcourse.worlds.hallway import hallway
from rlcourse.worlds.step import Episode, Step
from rlcourse.worlds.world import World

__all__ = [
    "Diverges",
    "Episode",
    "GridWorld",
    "Step",
    "World",
    "cliff",
    "corridor",
    "four_by_three",
    "from_gymnasium",
    "gridworld",
    "hallway",
    "random_walk",
]
