"""The view under a Rewind control: one update, lit on the world and written out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlcourse import drawing
from rlcourse.drawing import WIDTH, Axis, Exact, Line, Picture, Yours, beside, stacked
from rlcourse.validation import Floats
from rlcourse.widgets.controls import Rewind
from rlcourse.widgets.student import Comparison
from rlcourse.widgets.updates import Rule, Update
from rlcourse.worlds import Episode, GridWorld, World

SHORT_CHAIN = 7  # states; a longer chain needs the whole width


def rewind_view(
    world: World,
    episodes: Sequence[Episode],
    tables: Comparison,
    rewind: Rewind,
    rule: Rule,
    *,
    exact: Floats,
    scale: tuple[float, float],
    traces: Floats | None = None,
) -> Picture:
    """`tables` holds V or Q at first and after every step, and `traces` the traces that each step used.

    The world is a chain with V, or a gridworld with V or Q.
    """
    places = [(number, t) for number, episode in enumerate(episodes) for t in range(len(episode))]
    now = rewind.over(len(places), tables.parts_at)
    table, yours = tables.expected[now], None if tables.yours is None else tables.yours[now]
    update, glow, title = None, None, f"Before the first update ({len(places)} to come)"
    if now:
        number, t = places[now - 1]
        glow = None if traces is None else traces[now - 1]
        update = Update(episodes[number], t, tables.expected[now - 1], table, glow, world.labels)
        title = f"Episode {number + 1}, step {t + 1} of {len(episodes[number])}"
    step = update.step if update else None

    def written(width: float) -> Picture:
        lines = rule(update)
        if width == WIDTH:
            return beside(*(drawing.formula(*line, width=width / len(lines)) for line in lines), gap=0)
        return stacked(*(drawing.formula(*line, width=width) for line in lines), gap=0)

    if isinstance(world, GridWorld):
        others = {"Exact": exact} | ({} if yours is None else {"Yours": yours})
        large = _grid(world, table, scale, title=title, width=560, height=300, step=step, traces=glow)
        room = WIDTH - large.width - 20
        in_a_row = room > large.width
        width, height = (room / len(others) - 10, 300) if in_a_row else (room, 290 / len(others))
        small = [_grid(world, each, scale, title=name, width=width, height=height) for name, each in others.items()]
        return stacked(beside(large, (beside if in_a_row else stacked)(*small)), written(WIDTH), centred=True)

    is_short = world.live.sum() <= SHORT_CHAIN
    row = drawing.chain(
        world, table, step=step, traces=glow, scale=scale, title=title, width=540 if is_short else WIDTH
    )
    lines = Line(table[world.live], label="V", dots=True), None if yours is None else Yours(yours[world.live])
    if is_short:
        return beside(
            stacked(row, written(540), gap=20), values_chart(world, exact, scale, *lines, width=300, height=280)
        )
    return stacked(row, written(WIDTH), values_chart(world, exact, scale, *lines, width=WIDTH, height=180), gap=0)


def values_chart(
    world: World,
    exact: Floats,
    scale: tuple[float, float],
    *estimates: Line | Yours | None,
    title: str = "",
    exact_label: str = "exact",
    width: float,
    height: float,
) -> Picture:
    """Estimates for the live states of a chain, beside the exact values."""
    names = np.array(world.labels)[world.live].tolist()
    states = Axis("state", 0.6, len(names) + 0.4, ticks=dict(enumerate(names, start=1)))
    layers = Exact(exact[world.live], label=exact_label), *estimates
    return drawing.chart(*layers, x=states, y=Axis("value", *scale), title=title, width=width, height=height)


def _grid(world: GridWorld, table: Floats, scale: tuple[float, float], **options: Any) -> Picture:
    V, Q = (table, None) if table.ndim == 1 else (None, table)
    return drawing.grid(world, V, Q=Q, scale=scale, **options)
