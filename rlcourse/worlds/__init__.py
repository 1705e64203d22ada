"""Small worlds to learn in. Each is a Gymnasium environment that also knows its exact values."""

from rlcourse.worlds.bandits import bandit, casino
from rlcourse.worlds.blackjack import Blackjack, blackjack
from rlcourse.worlds.bridge import from_gymnasium
from rlcourse.worlds.chains import corridor, random_walk
from rlcourse.worlds.exact import Diverges
from rlcourse.worlds.featured import field, line_features, long_walk
from rlcourse.worlds.forest import Forest, forest
from rlcourse.worlds.grids import GridWorld, cliff, four_by_three, gridworld
from rlcourse.worlds.hallway import hallway
from rlcourse.worlds.loop import one_state_loop
from rlcourse.worlds.mazes import dyna_maze, gap_maze
from rlcourse.worlds.planning_grids import ledge, two_corners
from rlcourse.worlds.pond import pond
from rlcourse.worlds.slope import icy_slope
from rlcourse.worlds.step import Episode, Step
from rlcourse.worlds.windy import windy_grid
from rlcourse.worlds.world import World

__all__ = [
    "Blackjack",
    "Diverges",
    "Episode",
    "Forest",
    "GridWorld",
    "Step",
    "World",
    "bandit",
    "blackjack",
    "casino",
    "cliff",
    "corridor",
    "dyna_maze",
    "field",
    "forest",
    "four_by_three",
    "from_gymnasium",
    "gap_maze",
    "gridworld",
    "icy_slope",
    "hallway",
    "ledge",
    "line_features",
    "long_walk",
    "one_state_loop",
    "pond",
    "random_walk",
    "two_corners",
    "windy_grid",
]
