"""A table of numbers as colours."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.drawing import svg
from rlcourse.drawing.colours import INK, shade
from rlcourse.drawing.picture import TITLE_HEIGHT, Picture

KEY_HEIGHT = 30


def heatmap(
    table: ArrayLike,
    *,
    x: str = "",
    y: str = "",
    columns: Sequence[object] | None = None,
    rows: Sequence[object] | None = None,
    scale: float | tuple[float, float] | None = None,
    chosen: tuple[int, int] | None = None,
    title: str = "",
    width: float = 420,
    height: float = 360,
) -> Picture:
    """Row 0 is at the top. Cells show their numbers if there is room; NaN is a grey cell with no data."""
    table = np.asarray(table, dtype=float)
    if table.ndim != 2 or not table.size:
        raise ValueError(f"A heat map needs a table with rows and columns, not one of shape {table.shape}.")
    n_rows, n_columns = table.shape
    low, high = colour_range(scale, table)
    height -= TITLE_HEIGHT * bool(title)
    left, bottom = 62, height - 44 - KEY_HEIGHT
    across, down = (width - left - 2) / n_columns, (bottom - 2) / n_rows

    body = svg.rect(left, 2, across * n_columns, down * n_rows, fill="none", stroke=INK, opacity=0.3)
    for (row, column), value in np.ndenumerate(table):
        box = left + column * across, 2 + row * down, across, down
        if value != 0:
            body += wash(*box, value, max(-low, high))
            if across >= 33 and down >= 16 and not math.isnan(value):
                body += svg.text(box[0] + across / 2, box[1] + down / 2, svg.brief(value), size=min(across / 3, 14))
    if chosen is not None:
        corner = left + chosen[1] * across, 2 + chosen[0] * down
        body += svg.rect(*corner, across, down, fill="none", stroke=INK, stroke_width=2.5)

    for column, name in list(enumerate(range(n_columns) if columns is None else columns))[:: math.ceil(24 / across)]:
        body += svg.text(left + (column + 0.5) * across, bottom + 13, str(name), size=13, opacity=0.8)
    for row, name in list(enumerate(range(n_rows) if rows is None else rows))[:: math.ceil(15 / down)]:
        body += svg.text(left - 7, 2 + (row + 0.5) * down, str(name), "end", 13, opacity=0.8)
    body += svg.text((left + width) / 2, bottom + 33, x)
    body += svg.text(0, 0, y, transform=f"translate(10 {bottom / 2:.0f}) rotate(-90)")
    body += colour_key(low, high, (left + width) / 2, height - KEY_HEIGHT / 2)
    description = f"Heat map of {n_rows} rows ({y}) by {n_columns} columns ({x})."
    return Picture(body, width, height, description).titled(title)


def colour_range(scale: float | tuple[float, float] | None, values: NDArray) -> tuple[float, float]:
    """The ends of the colour key: as given, or ±scale, or from zero out to the finite values."""
    if scale is None:
        finite = values[np.isfinite(values)]
        scale = float(finite.min(initial=0)), float(finite.max(initial=0))
    low, high = scale if isinstance(scale, tuple) else (-scale, scale)
    return (low, high) if low < high else (0.0, 1.0)


def wash(x: float, y: float, width: float, height: float, value: float, full: float) -> str:
    """A box in the colour of a value. A plain `opacity` would give each box a layer of its own, which is slower."""
    colour, opacity = shade(value, full)
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} fill="{colour}" fill-opacity="{opacity:.3f}" shape-rendering="crispEdges"/>'


@functools.lru_cache(maxsize=8)
def colour_key(low: float, high: float, x: float, y: float) -> str:
    """The colours from low to high, centred on (x, y)."""
    values = np.linspace(low, high, 11)
    return (
        "".join(wash(x - 66 + 12 * i, y - 5, 12, 10, value, max(-low, high)) for i, value in enumerate(values))
        + svg.rect(x - 66, y - 5, 132, 10, fill="none", stroke=INK, opacity=0.3)
        + svg.text(x - 72, y, svg.brief(low), "end", 13, opacity=0.8)
        + svg.text(x + 72, y, svg.brief(high), "start", 13, opacity=0.8)
    )
