"""The windy grid: Sutton & Barto's Example 6.5."""

from rlcourse.worlds.grids import MOVES, GridWorld
from rlcourse.worlds.world import MAX_STEPS

WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)


class WindyGrid(GridWorld):
    """A grid with a wind that blows upwards.

    States   7 rows of 10 cells, numbered row by row
    Actions  up, right, down, left; a move ends `WIND[column]` cells further up, for the column that it left
    Rewards  -1 a move
    Start    in the middle of the left edge
    End      at the goal, seven cells to the right
    """

    def __init__(self, max_steps: int = MAX_STEPS) -> None:
        rows = ["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3
        super().__init__(rows, living_reward=-1, exits={"G": 0}, max_steps=max_steps)

    def _neighbour(self, state: int, direction: int) -> int:
        height, width = self.shape
        (row, column), (down, across) = divmod(state, width), MOVES[direction]
        return min(max(row + down - WIND[column], 0), height - 1) * width + min(max(column + across, 0), width - 1)


windy_grid = WindyGrid
