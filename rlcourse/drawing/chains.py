"""A world whose states lie in a row, such as the corridor or a random walk."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.drawing import svg
from rlcourse.drawing.colours import INK, LIT, PAPER, shade
from rlcourse.drawing.heatmaps import colour_range
from rlcourse.drawing.picture import WIDTH, Picture
from rlcourse.drawing.tables import by_state
from rlcourse.worlds import Step, World

PITCH = 112  # between states, when there is room
MIDDLE = 56  # the height of the row

Link = tuple[int, int]  # two places in the row; -1 and n are the ends


def chain(
    world: World,
    V: ArrayLike | None = None,
    *,
    step: Step | None = None,
    traces: ArrayLike | None = None,
    chosen: int | None = None,
    scale: float | tuple[float, float] | None = None,
    title: str = "",
    width: float | None = None,
) -> Picture:
    """The live states from left to right, joined by their moves and rewards, with V inside them.

    `step` is lit, `traces` glow, and the `chosen` state is ringed. A click reports the state's number.
    """
    states = np.flatnonzero(world.live).tolist()
    values, glows = by_state("V", V, world), by_state("traces", traces, world)
    low, high = colour_range(scale, np.zeros(0) if values is None else values[states])
    links = _links(world, states)
    places = sorted({place for link in links for place in link} | set(range(len(states))))
    width = min(PITCH * len(places), WIDTH) if width is None else width
    pitch = width / len(places)
    radius = min(28, pitch * (0.31 if pitch > 60 else 0.4))
    xs = {place: (index + 0.5) * pitch for index, place in enumerate(places)}
    reach = {place: radius if 0 <= place < len(states) else 0.6 * radius for place in places}
    lit = None if step is None else _link_of(step, states, links)

    body = ""
    for place, state in enumerate(states):
        if glows is not None and glows[state] > 0:
            halo = radius * (1.1 + 0.45 * min(glows[state], 1))
            body += svg.circle(xs[place], MIDDLE, halo, fill=LIT, opacity=0.75 * min(glows[state], 1) ** 0.5)
    for place in places:
        if 0 <= place < len(states):
            ring = LIT if lit and lit[0] == place else INK if states[place] == chosen else None
            body += _state(world, states[place], xs[place], radius, values, max(-low, high), ring)
        else:
            side = reach[place]
            box = xs[place] - side, MIDDLE - side, 2 * side, 2 * side
            body += svg.rect(*box, rx=3, fill_opacity=0.25, stroke=INK, stroke_opacity=0.6)
    for link, reward in links.items():
        body += _move(link, reward, xs, reach, link[::-1] in links, link == lit)

    listed = [world.labels[s] + ("" if values is None else f" = {svg.brief(values[s])}") for s in states]
    return Picture(body, width, MIDDLE + radius + 26, f"States in a row: {', '.join(listed)}.").titled(title)


def _links(world: World, states: list[int]) -> dict[Link, float]:
    """The reward of each possible move. The first state's exit is to its left, any other to the right."""
    links = {}
    for place, state in enumerate(states):
        for action in range(world.n_actions):
            pair = state * world.n_actions + action
            for _, next_state, reward, ends in world.outcomes[world.first[pair] : world.first[pair + 1]].tolist():
                exits_left = place == 0 and (len(states) > 1 or action + 1 < world.n_actions)
                landing = (-1 if exits_left else len(states)) if ends else states.index(next_state)
                if abs(landing - place) > 1:
                    move = f"{world.labels[state]} to {world.labels[next_state]}"
                    raise ValueError(f"This world is not a chain: the move from {move} skips a state.")
                links[place, landing] = reward
    return links


def _link_of(step: Step, states: list[int], links: dict[Link, float]) -> Link:
    place = states.index(step.state)
    if not step.terminated:
        return place, states.index(step.next_state)
    left = place, -1
    return left if links.get(left) == step.reward else (place, len(states))


def _state(world: World, state: int, x: float, radius: float, V: NDArray | None, full: float, ring: str | None) -> str:
    body = svg.circle(x, MIDDLE, radius, fill=PAPER)
    colour, opacity = shade(0 if V is None else V[state], full)
    stroke = ring or INK
    body += svg.circle(
        x, MIDDLE, radius, fill=colour, fill_opacity=opacity, stroke=stroke, stroke_width=4 if ring else 1.4
    )
    if V is None:
        body += svg.text(x, MIDDLE, world.labels[state], size=min(20, radius), font_weight=600)
    else:
        body += svg.text(x, MIDDLE, svg.brief(V[state]), size=min(17, 0.74 * radius))
        body += svg.text(x, MIDDLE - radius - 14, world.labels[state], size=min(16, radius), font_weight=600)
    if V is None and world.start[state] == 1:
        body += svg.text(x, MIDDLE - radius - 14, "start", opacity=0.8)
    return body + svg.clickable(x - radius, MIDDLE - radius, 2 * radius, 2 * radius, state)


def _move(link: Link, reward: float, xs: dict[int, float], reach: dict[int, float], both_ways: bool, lit: bool) -> str:
    """An arrow, and its reward unless that is 0 and space is short."""
    source, target = link
    colour, width, opacity = (LIT, 4.5, 1) if lit else (INK, 1.4, 0.65)
    if source == target:
        return svg.text(xs[source], MIDDLE + reach[source] + 12, "↺", size=18, fill=colour, opacity=opacity)
    way = target - source
    start, end = xs[source] + way * (reach[source] + 2), xs[target] - way * (reach[target] + 2)
    roomy = abs(end - start) > 20
    y: float = MIDDLE - 7 * way * both_ways
    if lit and not roomy:
        start, end, y = xs[source], xs[target], MIDDLE + max(reach.values()) + 13
    body = svg.arrow((start, y), (end, y), colour, width, opacity=opacity) if roomy or lit or reward else ""
    if not roomy and not lit and not reward:
        body = svg.line((start - 2 * way, MIDDLE), (end + 2 * way, MIDDLE), opacity=0.4)
    if reward or (roomy and (way > 0 or not both_ways)):
        x, y = ((start + end) / 2, MIDDLE - 17 - 4 * both_ways) if roomy else (xs[target], MIDDLE - 24)
        body += svg.text(x, y, svg.signed(reward), font_weight=600 if reward else None, opacity=1 if reward else 0.65)
    return body
