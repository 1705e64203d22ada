"""Worlds in which neighbouring states have similar values, and features that say so."""

import numpy as np

from rlcourse import validation
from rlcourse.validation import Floats
from rlcourse.worlds.grids import GridWorld
from rlcourse.worlds.outcomes import Outcome
from rlcourse.worlds.world import World


def long_walk(n: int = 100, jump: int = 20) -> World:
    """A smaller relative of Sutton & Barto's Example 9.1.

    States   0 to n - 1 from the left, and the end (n)
    Actions  0 jumps by 1 to `jump` states, left or right, each as likely
    Rewards  1 for jumping off the right, -1 for jumping off the left, otherwise 0
    Start    any state
    End      on jumping off either side
    """
    n, jump = validation.whole("n", n, least=1), validation.whole("jump", jump, least=1)

    def land(place: int) -> Outcome:
        if 0 <= place < n:
            return 0.5 / jump, place, 0.0, False
        return 0.5 / jump, n, -1.0 if place < 0 else 1.0, True

    dynamics = [[[land(state + move) for move in range(-jump, jump + 1) if move]] for state in range(n)]
    return World([*dynamics, []], start=[*[1 / n] * n, 0])


def line_features(n_states: int) -> Floats:
    """Two features for each state of a row: 1, and its position from -1 to 1."""
    return np.column_stack([np.ones(n_states), np.linspace(-1, 1, n_states)])


PRIZE = 10.0
FIELDS = {
    "small": ("...G", ".X..", "S..."),
    "pits": ("...X....G", "......X..", ".X.......", "....X..X.", "..X......", "......X..", "S..X....."),
    "wall": ("........G", ".........", "..#####..", "......#..", "......#..", "S.....#..", "........."),
}


def field(name: str) -> GridWorld:
    """One of `FIELDS`. The goal pays 10, a pit (`X`) costs 10, and nothing slips."""
    if name not in FIELDS:
        raise ValueError(f"The fields are {', '.join(FIELDS)}, not {name!r}.")
    return GridWorld(FIELDS[name], exits={"G": PRIZE, "X": -PRIZE}, max_steps=30)


def move_features(field: GridWorld) -> Floats:
    """For each move: 1; the closeness 1 / (1 + d) of the cell that it reaches; and whether that is a pit.

    d counts the rows and columns between that cell and the goal, whatever lies in between. Nothing may slip.
    """
    features, width = np.zeros((field.n_states, field.n_actions, 3)), field.shape[1]
    goal = np.array(divmod(field.cells.index("G"), width))
    for state, action in np.ndindex(features.shape[:2]):
        if field.live[state]:
            reached = field.outcomes[field.first[state * field.n_actions + action]]["next_state"]
            distance = np.abs(goal - divmod(reached, width)).sum()
            features[state, action] = 1, 1 / (1 + distance), field.cells[reached] == "X"
    return features
