"""Gridworlds, written as ASCII maps."""

from collections.abc import Mapping, Sequence

import numpy as np

from rlcourse import validation
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import MAX_STEPS, World

FLOOR, WALL, START, CLIFF = ".#SC"
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left
EXITS = {"G": 1.0, "X": -1.0}
CLIFF_REWARD = -100.0
MAX_CELLS = 250_000


class GridWorld(World):
    """A map of `.` floor, `#` wall, `S` start, `C` cliff and the letters of `exits`. Spaces are ignored.

    States   row * width + column, from the top left. Walls, cliffs and exits count as terminal states
    Actions  0 up, 1 right, 2 down, 3 left. With chance `slip` the move goes sideways, half to each side.
             A move into a wall or off the map stays put
    Rewards  `living_reward` for every move, plus an exit's reward on entering it. Stepping on a cliff
             pays -100 instead, and leads back to the start
    Start    an `S`, or any floor cell if there is none
    End      on entering an exit
    """

    def __init__(
        self,
        map: str | Sequence[str],
        slip: float = 0.0,
        living_reward: float = 0.0,
        exits: Mapping[str, float] = EXITS,
        max_steps: int = MAX_STEPS,
    ) -> None:
        self.exits = {letter: validation.number(f"exits[{letter!r}]", pay) for letter, pay in exits.items()}
        self.rows = _read_map(map, self.exits)
        self.shape = len(self.rows), len(self.rows[0])
        self.slip = validation.fraction("slip", slip)
        self.living_reward = validation.number("living_reward", living_reward)
        self.cells = "".join(self.rows)
        first_cell = START if START in self.cells else FLOOR
        self._start_states = [state for state, cell in enumerate(self.cells) if cell == first_cell]
        dynamics = [
            [self._outcomes(state, action) for action in range(len(MOVES))] if cell in (FLOOR, START) else []
            for state, cell in enumerate(self.cells)
        ]
        start = np.bincount(self._start_states, minlength=len(dynamics)) / len(self._start_states)
        labels = [str(divmod(state, self.shape[1])) for state in range(len(dynamics))]
        super().__init__(dynamics, start, labels, max_steps)

    def _outcomes(self, state: int, action: int) -> list[Outcome]:
        chances = {action: 1 - self.slip, (action + 1) % 4: self.slip / 2, (action - 1) % 4: self.slip / 2}
        outcomes: list[Outcome] = []
        for direction, chance in chances.items():
            if chance == 0:
                continue
            landing = self._neighbour(state, direction)
            cell = self.cells[landing]
            if cell == CLIFF:
                share = chance / len(self._start_states)
                outcomes += [(share, start, CLIFF_REWARD, False) for start in self._start_states]
            else:
                outcomes.append((chance, landing, self.living_reward + self.exits.get(cell, 0), cell in self.exits))
        return outcomes

    def _neighbour(self, state: int, direction: int) -> int:
        height, width = self.shape
        row, column = state // width + MOVES[direction][0], state % width + MOVES[direction][1]
        is_open = 0 <= row < height and 0 <= column < width and self.rows[row][column] != WALL
        return row * width + column if is_open else state


gridworld = GridWorld


def _read_map(map: str | Sequence[str], exits: Mapping[str, float]) -> tuple[str, ...]:
    lines = map.splitlines() if isinstance(map, str) else map
    rows = tuple(row for line in lines if (row := "".join("".join(line).split())))
    fixed = {FLOOR, WALL, START, CLIFF}
    if bad := [letter for letter in exits if len(letter) != 1 or letter in fixed]:
        raise ValueError(f"An exit is marked by one character other than . # S C, not by {bad[0]!r}.")
    if (size := sum(len(row) for row in rows)) > MAX_CELLS:
        raise ValueError(f"The map has {size:,} cells; the limit is {MAX_CELLS:,}.")
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(f"The map is ragged: row {number} has {len(row)} cells, row 0 has {len(rows[0])}.")
        if unknown := sorted(set(row) - fixed - set(exits)):
            raise ValueError(
                f"Row {number} of the map holds {unknown[0]!r}, which is not . # S C or an exit in {list(exits)}."
            )
    cells = set("".join(rows))
    if START not in cells and (CLIFF in cells or FLOOR not in cells):
        raise ValueError("The map needs a start: mark one cell S.")
    return rows


def cliff(max_steps: int = MAX_STEPS) -> GridWorld:
    """Sutton & Barto's Example 6.6: every move costs 1, and the shortest path runs along the edge."""
    map = """
        ............
        ............
        ............
        SCCCCCCCCCCG
    """
    return GridWorld(map, living_reward=-1, exits={"G": 0}, max_steps=max_steps)


def four_by_three(slip: float = 0.2, living_reward: float = -0.04) -> GridWorld:
    """Russell & Norvig's 4×3 world: a wall, an exit that pays 1 and, just below it, one that costs 1."""
    map = """
        ...G
        .#.X
        S...
    """
    return GridWorld(map, slip, living_reward)
