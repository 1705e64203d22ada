"""A formula with its numbers filled in, each under its symbol."""

from collections.abc import Sequence
from typing import NamedTuple

from rlcourse.drawing import svg
from rlcourse.drawing.picture import Picture

SIZE = 20
SERIF = "'STIX Two Text','Times New Roman','Liberation Serif',serif"


class Term(NamedTuple):
    """A symbol and its value, on a wash of colour if it is to be matched with something in the picture."""

    symbol: str
    value: float | None
    colour: str | None = None


class Brace(NamedTuple):
    """Parts of a formula that have a name together."""

    label: str
    parts: Sequence["Part"]


Part = str | Term | Brace


def formula(*parts: Part, width: float = 520) -> Picture:
    """A row of symbols over a row of numbers; a string is an operator, shown in both. It shrinks to fit."""
    body, length, depth = _lay_out(parts, 0)
    shrink = min(width / length, 1)
    body = svg.element("g", body, transform=f"translate({(width - shrink * length) / 2:.1f} 0) scale({shrink:.3f})")
    return Picture(body, width, 70 + 30 * depth, svg.plain(" ".join(map(_spoken, parts))) + ".")


def _lay_out(parts: Sequence[Part], x: float) -> tuple[str, float, int]:
    """The parts from x onwards, where they end, and how deeply their braces nest."""
    body, depth = "", 0
    for part in parts:
        if isinstance(part, Brace):
            inner, end, below = _lay_out(part.parts, x)
            y = 70 + 30 * below
            bracket = f"M{x + 2:.1f},{y}v5H{end - 2:.1f}v-5"
            body += inner + svg.element("path", d=bracket, fill="none", stroke="currentColor", opacity=0.5)
            body += svg.text((x + end) / 2, y + 17, part.label)
            x, depth = end, max(depth, below + 1)
        elif isinstance(part, Term):
            value = "?" if part.value is None else svg.number(part.value, 3)
            length = max(svg.text_width(part.symbol, SIZE), svg.text_width(value, SIZE - 2)) + 10
            if part.colour:
                length = max(length, 58)  # room for most values, so that the formula holds still
                body += svg.rect(x, 1, length, 64, rx=7, fill=part.colour, opacity=0.2)
            body += svg.text(x + length / 2, 17, part.symbol, size=SIZE, font_family=SERIF, font_style="italic")
            body += svg.text(x + length / 2, 49, value, size=SIZE - 2, font_weight=600)
            x += length
        else:
            length = svg.text_width(part, SIZE) + 9
            body += "".join(svg.text(x + length / 2, y, part, size=SIZE, font_family=SERIF) for y in (17, 48))
            x += length
    return body, x, depth


def _spoken(part: Part) -> str:
    if isinstance(part, Brace):
        return " ".join(map(_spoken, part.parts))
    if isinstance(part, Term):
        return part.symbol if part.value is None else f"{part.symbol} (= {svg.number(part.value, 3)})"
    return part
