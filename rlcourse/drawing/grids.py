"""A gridworld, with values as colours and greedy actions as arrows."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.drawing import svg
from rlcourse.drawing.colours import BLUE, GREEN, INK, LIT, ORANGE, PAPER, shade
from rlcourse.drawing.heatmaps import KEY_HEIGHT, colour_key, colour_range, wash
from rlcourse.drawing.picture import TITLE_HEIGHT, WIDTH, Picture
from rlcourse.drawing.tables import by_state
from rlcourse.worlds import Episode, GridWorld, Step
from rlcourse.worlds.grids import CLIFF, MOVES, START, WALL

LARGEST_CELL = 96
ROOM_FOR_V, ROOM_FOR_Q = 38, 84  # the smallest cells in which numbers can be read
DIRECTIONS = [(across, down) for down, across in MOVES]


class Board(NamedTuple):
    """Where the cells of a world lie."""

    world: GridWorld
    rows: int
    columns: int
    size: float

    @classmethod
    def fitting(cls, world: GridWorld, width: float, height: float) -> "Board":
        rows, columns = world.shape
        return cls(world, rows, columns, min((width - 4) / columns, (height - 4) / rows, LARGEST_CELL))

    def box(self, state: int) -> tuple[float, float, float, float]:
        row, column = divmod(state, self.columns)
        return 2 + column * self.size, 2 + row * self.size, self.size, self.size

    def centre(self, state: int) -> svg.Point:
        x, y, _, _ = self.box(state)
        return x + self.size / 2, y + self.size / 2

    def landing(self, step: Step) -> int:
        """The cell that a step entered. After a fall that is the cliff, not the start that it leads to."""
        row, column = divmod(step.state, self.columns)
        row, column = row + MOVES[step.action][0], column + MOVES[step.action][1]
        on_map = 0 <= row < self.rows and 0 <= column < self.columns
        fell = on_map and self.world.rows[row][column] == CLIFF and self.world.start[step.next_state] > 0
        return row * self.columns + column if fell else step.next_state


def grid(
    world: GridWorld,
    V: ArrayLike | None = None,
    *,
    Q: ArrayLike | None = None,
    arrows: ArrayLike | None = None,
    agent: int | None = None,
    path: Episode = (),
    step: Step | None = None,
    traces: ArrayLike | None = None,
    chosen: int | None = None,
    scale: float | tuple[float, float] | None = None,
    title: str = "",
    width: float = WIDTH,
    height: float = 340,
) -> Picture:
    """The world in the largest square cells that fit the size. Numbers appear when there is room.

    V colours whole cells and Q quarters of them. Arrows mark the largest entries in each row of `arrows`
    (action values or a policy; Q by default), unless all are equal. `step` is lit, `traces` glow, and the
    `chosen` cell is outlined. A click reports the cell's state.
    """
    values, action_values = by_state("V", V, world), by_state("Q", Q, world, len(MOVES))
    preferences = action_values if arrows is None else by_state("arrows", arrows, world, len(MOVES))
    glows = by_state("traces", traces, world)
    table = action_values if values is None else values
    low, high = colour_range(scale, np.zeros(0) if table is None else table[world.live])
    key_height = 0 if table is None else KEY_HEIGHT
    board = Board.fitting(world, width, height - key_height - TITLE_HEIGHT * bool(title))
    size, full, live = board.size, max(-low, high), np.flatnonzero(world.live).tolist()

    under, over = "", ""
    if values is not None:
        under = "".join(wash(*board.box(state), values[state], full) for state in live)
        if size >= ROOM_FOR_V:
            font = min(size / 3.2, 16) if preferences is None else min(size / 3.9, 16)
            over = "".join(svg.text(*board.centre(state), svg.brief(values[state]), size=font) for state in live)
    elif action_values is not None:
        under = "".join(_quarters(board.centre(state), size, action_values[state], full) for state in live)
        if size >= ROOM_FOR_Q:
            over = "".join(_quarter_numbers(board.centre(state), size, action_values[state]) for state in live)
    if preferences is not None:
        over += _greedy(board, preferences, at_rim=values is not None and bool(over), short=bool(over))
    if glows is not None:
        under += "".join(_glow(board, state, glows[state]) for state in np.flatnonzero(glows > 0).tolist())

    # In a group, so that one glow more does not shift what follows, which the screen would then replace.
    body = svg.element("g", under) + _terrain(board) + _path(board, path)
    if agent is not None:
        body += svg.circle(*board.centre(agent), size * (0.13 if over else 0.24), fill=LIT, stroke=INK, stroke_width=2)
    body += over
    if chosen is not None:
        body += svg.rect(*board.box(chosen), fill="none", stroke=INK, stroke_width=3)
    if step is not None:
        body += _lit(board, step)
    body += _targets(board)

    width, height = board.columns * size + 4, board.rows * size + 4 + key_height
    if table is not None:
        width = max(width, 220)
        body += colour_key(low, high, width / 2, height - KEY_HEIGHT / 2 + 2)
    description = f"A {board.rows} by {board.columns} gridworld"
    description += "" if table is None else f", coloured by value from {svg.brief(low)} to {svg.brief(high)}"
    description += "." if agent is None else f", with the agent at {world.labels[agent]}."
    return Picture(body, width, height, description).titled(title)


def compass(q_values: ArrayLike, *, scale: float, title: str = "", size: float = 170) -> Picture:
    """One cell, enlarged so that its action values (up, right, down, left) can be read."""
    values, centre = np.asarray(q_values, dtype=float), (size / 2, size / 2)
    if values.shape != (len(MOVES),):
        raise ValueError(f"A cell has four action values, not an array of shape {values.shape}.")
    body = _quarters(centre, size - 4, values, scale) + _quarter_numbers(centre, size - 4, values)
    body += svg.element("path", d=f"M2,2L{size - 2},{size - 2}M2,{size - 2}L{size - 2},2", stroke=INK, opacity=0.25)
    body += svg.rect(2, 2, size - 4, size - 4, fill="none", stroke=INK, stroke_width=3)
    named = zip(("up", "right", "down", "left"), map(svg.brief, values), strict=True)
    return Picture(body, size, size, f"Action values: {', '.join(map(' '.join, named))}.").titled(title)


@functools.lru_cache(maxsize=8)
def _targets(board: Board) -> str:
    return "".join(svg.clickable(*board.box(state), state) for state in range(board.rows * board.columns))


@functools.lru_cache(maxsize=8)
def _terrain(board: Board) -> str:
    """Walls, cliffs, exits, the start and the lines between cells."""
    size, body = board.size, ""
    for state, cell in enumerate(board.world.cells):
        x, y, _, _ = box = board.box(state)
        if cell == WALL:
            body += svg.rect(*box, fill_opacity=0.55, shape_rendering="crispEdges")
        elif cell == CLIFF:
            teeth = svg.pairs(x + size * np.linspace(0, 1, 7), y + size * np.resize([1, 0.55], 7))
            body += svg.rect(*box, opacity=0.12) + svg.element("polygon", points=teeth, opacity=0.5)
        elif cell == START:
            body += svg.text(x + 0.14 * size, y + 0.16 * size, "S", size=min(0.28 * size, 14), font_weight=600)
        elif cell in board.world.exits:
            reward = board.world.exits[cell]
            inset = x + 0.09 * size, y + 0.09 * size, 0.82 * size, 0.82 * size
            body += svg.rect(*inset, rx=0.12 * size, fill=BLUE if reward > 0 else ORANGE if reward else GREEN)
            label = svg.signed(reward) if reward else cell
            font = min(0.42 * size, 1.2 * size / len(label), 22)
            body += svg.text(*board.centre(state), label, size=font, fill="#fff", font_weight=600)
    width, height = board.columns * size, board.rows * size
    rules = "".join(f"M2,{2 + row * size:.1f}h{width:.1f}" for row in range(1, board.rows))
    rules += "".join(f"M{2 + column * size:.1f},2v{height:.1f}" for column in range(1, board.columns))
    body += svg.element("path", d=rules, stroke=INK, opacity=0.22)
    return body + svg.rect(2, 2, width, height, fill="none", stroke=INK, stroke_opacity=0.6, stroke_width=1.5)


def _quarters(centre: svg.Point, size: float, values: NDArray, full: float) -> str:
    body, half = "", size / 2
    for (dx, dy), value in zip(DIRECTIONS, values.tolist(), strict=True):
        if value != 0:
            colour, opacity = shade(value, full)
            sides = f"{(dx - dy) * half:.1f},{(dy + dx) * half:.1f} {dy * size:.1f},{-dx * size:.1f}"
            outline = f"M{centre[0]:.1f},{centre[1]:.1f}l{sides}z"
            body += f'<path d="{outline}" fill="{colour}" fill-opacity="{opacity:.3f}"/>'
    return body


def _quarter_numbers(centre: svg.Point, size: float, values: NDArray) -> str:
    low, high = float(values.min()), float(values.max())
    return "".join(
        svg.text(
            centre[0] + 0.31 * size * dx,
            centre[1] + 0.36 * size * dy,
            svg.brief(value),
            size=min(size / 7.5, 17),
            font_weight=700 if value == high > low else None,
        )
        for (dx, dy), value in zip(DIRECTIONS, values.tolist(), strict=True)
    )


def _greedy(board: Board, preferences: NDArray, at_rim: bool, short: bool) -> str:
    """Arrows from the middle of each cell; only their heads if there are numbers to keep clear of."""
    best = np.isclose(preferences, preferences.max(axis=1, keepdims=True), rtol=1e-9, atol=0)
    best &= (board.world.live & ~best.all(axis=1))[:, None]
    shapes = _arrow_shapes(board.size, at_rim, short)
    arrows = "".join(
        "M{:.1f},{:.1f}".format(*board.centre(state)) + shapes[action] for state, action in np.argwhere(best).tolist()
    )
    return svg.element("path", d=arrows, opacity=0.85)


@functools.lru_cache(maxsize=8)
def _arrow_shapes(size: float, at_rim: bool, short: bool) -> list[str]:
    """A path for each action, relative to the middle of a cell."""
    neck, tip, barb = size * np.array(
        (0.35, 0.47, 0.09) if at_rim else (0.05, 0.13, 0.05) if short else (0.17, 0.36, 0.11)
    )
    stem = 0 if short else 0.025 * size
    outline = np.array([(0, stem), (neck, stem), (neck, barb), (tip, 0), (neck, -barb), (neck, -stem), (0, -stem)])
    turned = [outline @ np.array([[dx, dy], [-dy, dx]]) for dx, dy in DIRECTIONS]
    strides = [np.diff(points, axis=0, prepend=0).T for points in turned]
    return [f"m{svg.pairs(across, down, '%.2f,%.2f ')}z" for across, down in strides]


def _glow(board: Board, state: int, trace: float) -> str:
    strength = min(trace, 1) ** 0.5
    return svg.circle(*board.centre(state), board.size * (0.2 + 0.26 * strength), fill=LIT, fill_opacity=0.7 * strength)


def _path(board: Board, steps: Sequence[Step]) -> str:
    """Each different move once, so that a long episode costs no more than the world is large."""
    moves = {(step.state, board.landing(step)) for step in steps}
    route = "".join("M{:.1f},{:.1f}L{:.1f},{:.1f}".format(*board.centre(a), *board.centre(b)) for a, b in sorted(moves))
    width = max(board.size / 8, 2)
    return svg.element("path", d=route, stroke=LIT, stroke_width=width, stroke_linecap="round", opacity=0.85)


def _lit(board: Board, step: Step) -> str:
    """An arrow across the border to where the step led, or against the border that stopped it."""
    here, there = np.array(board.centre(step.state)), np.array(board.centre(board.landing(step)))
    if (here == there).all():
        there = here + 0.62 * board.size * np.array(DIRECTIONS[step.action])
    start, end = here + 0.28 * (there - here), here + 0.8 * (there - here)
    outline = svg.rect(*board.box(step.state), fill="none", stroke=LIT, stroke_width=4)
    return outline + svg.arrow(tuple(start), tuple(end), LIT, max(board.size / 10, 3), stroke=PAPER, stroke_width=1)
