"""A chart: layers on two axes, under a legend."""

from collections.abc import Sequence

import numpy as np

from rlcourse.drawing import svg
from rlcourse.drawing.axes import Axis, Scale
from rlcourse.drawing.colours import INK
from rlcourse.drawing.layers import Layer, Line, Mark, Yours
from rlcourse.drawing.picture import TITLE_HEIGHT, WIDTH, Picture

LEFT, RIGHT, BOTTOM = 62, 20, 46  # margins round the plot
LEGEND_ROW = 22
OVERHANG = 8  # lets a dot on the edge of the plot show whole


def chart(
    *layers: Layer | Mark | None,
    x: Axis,
    y: Axis,
    title: str = "",
    width: float = WIDTH,
    height: float = 340,
) -> Picture:
    """Draw the layers in order, skipping any None. The size includes the title and the legend."""
    shown = [layer for layer in layers if layer is not None]
    series = [layer for layer in shown if isinstance(layer, Layer)]
    height -= TITLE_HEIGHT * bool(title)
    legend, top = _legend(series, width)
    extents = [(np.empty(0), np.empty(0)), *(layer.extent() for layer in shown)]
    across = Scale(x, np.concatenate([xs for xs, _ in extents]), LEFT, width - RIGHT)
    up = Scale(y, np.concatenate([ys for _, ys in extents]), height - BOTTOM, top)

    plot = "".join(layer.draw(across, up) for layer in shown)
    box = across.end - LEFT + 2 * OVERHANG, up.start - top + 2 * OVERHANG
    body = _axes(across, up) + svg.clipped(plot, LEFT - OVERHANG, top - OVERHANG, *box) + legend
    body += _departures([layer for layer in series if isinstance(layer, Line | Yours)], across, up)

    names = ", ".join(dict.fromkeys(layer.label for layer in shown if layer.label))
    description = f"Chart of {y.label} against {x.label}" + (f", showing {names}." if names else ".")
    return Picture(body, width, height, svg.plain(description)).titled(title)


def _legend(series: Sequence[Layer], width: float) -> tuple[str, float]:
    """One entry for each label, in as many rows as it takes; and the height at which the plot starts."""
    body, x, y = "", float(LEFT), 10.0
    for label, layer in {layer.label: layer for layer in series if layer.label}.items():
        length = 28 + svg.text_width(label)
        if x + length > width and x > LEFT:
            x, y = LEFT, y + LEGEND_ROW
        body += svg.moved(layer.sample() + svg.text(28, 0, label, "start"), x, y)
        x += length + 16
    return body, y + LEGEND_ROW if body else 10


def _axes(across: Scale, up: Scale) -> str:
    left, right, bottom, top = across.start, across.end, up.start, up.end
    rules, labels = "", ""
    for value, label in up.ticks(34).items():
        y = float(up(value))
        rules += svg.line((left, y), (right, y), opacity=0.35 if value == 0 else 0.12)
        labels += svg.text(left - 9, y, label, "end", 13)
    for value, label in across.ticks(64).items():
        x = float(across(value))
        rules += svg.line((x, bottom), (x, bottom + 5), opacity=0.5)
        labels += svg.text(x, bottom + 15, label, size=13)
    upright = f"translate(10 {(top + bottom) / 2:.0f}) rotate(-90)"
    return (
        rules
        + svg.line((left, bottom), (right, bottom), opacity=0.5)
        + svg.element("g", labels, opacity=0.8)
        + svg.text((left + right) / 2, bottom + 35, across.axis.label)
        + svg.text(0, 0, up.axis.label, transform=upright)
    )


def _departures(lines: Sequence[Layer], across: Scale, up: Scale) -> str:
    """An arrow wherever a line leaves the chart for good, so that divergence never looks like a gap."""
    body, said = "", set()
    for line in lines:
        ys = up(line.ys)
        inside = (ys >= up.end - OVERHANG) & (ys <= up.start + OVERHANG)
        if not inside.size or inside[-1]:
            continue
        first = np.flatnonzero(inside)[-1] + 1 if inside.any() else 0
        x = float(np.clip(across(line.xs[first]), across.start, across.end))
        edge, inward = (up.start, -1) if ys[first] > up.start else (up.end, 1)
        body += svg.arrow((x, edge + 20 * inward), (x, edge), line.colour, 3)
        if edge not in said:
            said.add(edge)
            tame = abs(line.ys[-1]) < 1e3 * max(abs(up.low), abs(up.high))
            side, anchor = (10, "start") if x + 100 < across.end else (-10, "end")
            words = "off the scale" if tame else "diverges"
            body += svg.text(x + side, edge + 12 * inward, words, anchor, fill=INK, **svg.HALO)
    return body
