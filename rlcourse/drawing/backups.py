"""Backup diagrams, in the textbook's notation: a ring is a state, a dot an action, a square the end."""

import math
from typing import NamedTuple

from rlcourse.drawing import svg
from rlcourse.drawing.colours import BLUE, INK, ORANGE, PAPER
from rlcourse.drawing.picture import Picture, beside, stacked

TOP, LEVEL = 44, 36  # the root's height, and the drop to each next node
RADIUS = {"s": 9.0, "a": 5.0, "e": 9.0, ":": 12.0}


class Diagram(NamedTuple):
    """Nodes are s (state), a (action), e (end) and : (and so on). A capital stands for all of them."""

    title: str
    nodes: str
    summary: tuple[str, str]
    maximum: bool = False


DIAGRAMS = {
    "dp": Diagram("Dynamic programming", "sAS", ("every outcome,", "then estimates")),
    "mc": Diagram("Monte Carlo", "sasa:ae", ("one sample,", "right to the end")),
    "td": Diagram("TD(0)", "sas", ("one sample,", "then an estimate")),
    "n-step": Diagram("n-step TD", "sasa:as", ("n sampled steps,", "then an estimate")),
    "q-learning": Diagram("Q-learning", "asA", ("one sample, then", "the best action"), maximum=True),
    "sarsa": Diagram("SARSA", "asa", ("one sample, then", "the action taken")),
    "expected-sarsa": Diagram("Expected SARSA", "asA", ("one sample, then", "the policy's average")),
}


def backup_diagrams(*names: str) -> Picture:
    """Diagrams side by side: any of dp, mc, td, n-step, q-learning, sarsa and expected-sarsa."""
    if not names or not set(names) <= DIAGRAMS.keys():
        raise ValueError(f"Choose backup diagrams from {', '.join(DIAGRAMS)}; got {list(names)}.")
    return stacked(beside(*(_diagram(DIAGRAMS[name]) for name in names), gap=8), _key())


def _diagram(diagram: Diagram) -> Picture:
    width, edges, nodes = 190, "", ""
    xs, spread = [width / 2], 88.0
    for level, letter in enumerate(diagram.nodes):
        kind, y = letter.lower(), TOP + LEVEL * level
        if level:
            offsets = [-spread / 2, spread / 2] if letter.isupper() else [0.0]
            spread /= len(offsets)
            links = [(x, x + offset) for x in xs for offset in offsets]
            above = diagram.nodes[level - 1].lower()
            edges += "".join(_edge((x, y - LEVEL), above, (child, y), kind) for x, child in links)
            xs = [child for _, child in links]
        is_estimate = level == len(diagram.nodes) - 1 and kind != "e"
        colour = BLUE if level == 0 else ORANGE if is_estimate else INK
        nodes += "".join(_node(x, y, kind, colour) for x in xs)
    if diagram.maximum:
        arc = f"M{width / 2 - 19},{y - 20}q19,14 38,0"
        nodes += svg.element("path", d=arc, fill="none", stroke=INK) + svg.text(width / 2, y, "max", size=13)
    words = svg.text(width / 2, 12, diagram.title, size=15, font_weight=600) + "".join(
        svg.text(width / 2, y + 30 + 18 * row, line, opacity=0.8) for row, line in enumerate(diagram.summary)
    )
    return Picture(edges + nodes + words, width, y + 60, f"{diagram.title}: {' '.join(diagram.summary)}.")


def _edge(start: svg.Point, start_kind: str, end: svg.Point, end_kind: str) -> str:
    """A line from the rim of one node to the rim of the next."""
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    first, last = RADIUS[start_kind], RADIUS[end_kind]
    return svg.line(
        (start[0] + first * dx, start[1] + first * dy),
        (end[0] - last * dx, end[1] - last * dy),
        stroke_width=1.4,
    )


def _node(x: float, y: float, kind: str, colour: str = INK) -> str:
    if kind == "s":
        fill = PAPER if colour == INK else colour
        return svg.circle(x, y, RADIUS[kind], fill=fill, fill_opacity=0.3, stroke=colour, stroke_width=2)
    if kind == "a":
        return svg.circle(x, y, RADIUS[kind] + (colour != INK), fill=colour)
    if kind == "e":
        return svg.rect(x - 9, y - 9, 18, 18, fill_opacity=0.3, stroke=INK, stroke_width=1.5)
    return "".join(svg.circle(x, y + drop, 1.4) for drop in (-6, 0, 6))


def _key() -> Picture:
    body, x = "", 14.0
    for kind, label in {"s": "state", "a": "action", "e": "end"}.items():
        body += _node(x, 14, kind) + svg.text(x + 15, 14, label, "start")
        x += svg.text_width(label) + 46
    for colour, label in {BLUE: "updated", ORANGE: "estimate in the target"}.items():
        body += svg.rect(x - 7, 7, 14, 14, rx=3, fill=colour) + svg.text(x + 15, 14, label, "start")
        x += svg.text_width(label) + 46
    return Picture(body, x - 20, 28, "Rings are states, dots are actions and a square is the episode's end.")
