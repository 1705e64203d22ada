"""SVG elements as strings. Keyword `stroke_width=2` becomes the attribute `stroke-width="2"`."""

import functools
import math
import re
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcourse.drawing.colours import INK, PAPER

Point = tuple[float, float]
Attribute = str | float | None

FONT_SIZE = 14
SCRIPT = re.compile(r"([_^])\{([^}]*)\}")
HALO: dict[str, Any] = {
    "stroke": PAPER,
    "stroke_width": 4,
    "stroke_linejoin": "round",
    "paint_order": "stroke",
}


def element(tag: str, content: str = "", /, **attributes: Attribute) -> str:
    """One element round `content`, which is SVG already. Attributes that are None are left out."""
    return f"<{tag}{''.join(map(_attribute, attributes, attributes.values()))}>{content}</{tag}>"


@functools.lru_cache(maxsize=4096)  # a redraw repeats most of them
def _attribute(name: str, value: Attribute) -> str:
    if value is None:
        return ""
    return f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else format(value, ".5g")}"'


def text(x: float, y: float, words: str, anchor: str = "middle", size: float = FONT_SIZE, **style: Attribute) -> str:
    """Text centred on the height y. `a_{t}` and `a^{n}` give a subscript and a superscript."""
    content = SCRIPT.sub(_script, escape(words))
    return element("text", content, x=x, y=y + 0.35 * size, text_anchor=anchor, font_size=size, **style)


def _script(match: re.Match[str]) -> str:
    """Shift the script, then shift back on a zero-width space: Firefox has no baseline-shift."""
    shift = 0.25 if match[1] == "_" else -0.4
    script = f'<tspan dy="{shift / 0.75:.2f}em" font-size="75%">{match[2]}</tspan>'
    return f'{script}<tspan dy="{-shift}em">&#8203;</tspan>'


def plain(words: str) -> str:
    """The text as it is read aloud, without the braces of its scripts."""
    return SCRIPT.sub(r"\1\2", words)


def text_width(words: str, size: float = FONT_SIZE) -> float:
    """An estimate: only the browser knows the font."""
    letters = SCRIPT.sub(r"\2", words)
    return size * sum(
        0.3 if letter in " .,:;'′()[]/·ijltfr" else 0.75 if letter.isupper() or letter in "mw←→" else 0.57
        for letter in letters
    )


def number(value: float, decimals: int = 2) -> str:
    """A short number with a true minus sign and no trailing zeros."""
    if math.isnan(value):
        return "NaN"
    if abs(value) >= 1e5:
        written = f"{value:.0e}".replace("e+0", "e").replace("e+", "e").replace("inf", "∞")
    else:
        written = f"{round(float(value), decimals) + 0.0:.10g}"
    return written.replace("-", "−")


def signed(value: float) -> str:
    """A reward: +1, 0, −100."""
    return "+" * bool(value > 0) + number(value)


def brief(value: float) -> str:
    """A number of about three digits, to fit in a cell."""
    return number(value, 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0)


def rect(x: float, y: float, width: float, height: float, **style: Attribute) -> str:
    return element("rect", x=x, y=y, width=width, height=height, **style)


def circle(x: float, y: float, radius: float, **style: Attribute) -> str:
    return element("circle", cx=x, cy=y, r=radius, **style)


def line(start: Point, end: Point, stroke: str = INK, **style: Attribute) -> str:
    return element("line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=stroke, **style)


def pairs(xs: ArrayLike, ys: ArrayLike, template: str = "%.1f,%.1f ") -> str:
    """Fill in the template for every point, in one formatting call."""
    points = np.column_stack([np.asarray(xs), np.asarray(ys)])
    return template * len(points) % tuple(points.ravel().tolist())


def arrow(start: Point, end: Point, colour: str = INK, width: float = 1.5, **style: Attribute) -> str:
    """A straight arrow whose tip is at `end`."""
    length = math.dist(start, end)
    angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    head = min(4 + 2 * width, 0.7 * length)
    neck, half, barb = length - head, width / 2, 0.55 * head
    outline = pairs([0, neck, neck, length, neck, neck, 0], [half, half, barb, 0, -barb, -half, -half])
    place = f"translate({start[0]:.1f} {start[1]:.1f}) rotate({angle:.1f})"
    return element("polygon", points=outline, fill=colour, transform=place, **style)


def moved(content: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{content}</g>'


def clipped(content: str, x: float, y: float, width: float, height: float) -> str:
    """Hide what lies outside a box. An inner <svg> does it without an id, which pictures would share."""
    size = f"width:{width:.1f}px;height:{height:.1f}px;max-width:none"
    box = f"{x:.1f} {y:.1f} {width:.1f} {height:.1f}"
    return element("svg", content, x=x, y=y, width=width, height=height, viewBox=box, style=size, aria_hidden="true")


def clickable(x: float, y: float, width: float, height: float, target: int) -> str:
    """An invisible box. A widget's screen reports its target when it is clicked."""
    return rect(x, y, width, height, fill="transparent", data_click=str(target))
