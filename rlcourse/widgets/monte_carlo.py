"""Widgets for lesson 03."""

import functools
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rlcourse import drawing, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Axis,
    Band,
    Dots,
    Exact,
    Line,
    Picture,
    Term,
    Yours,
    beside,
    chart,
    number,
    stacked,
)
from rlcourse.experiments import sample_episodes
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.widgets import controls, updates
from rlcourse.widgets.controls import Rewind
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.rewind import rewind_view, values_chart
from rlcourse.widgets.student import Student
from rlcourse.worlds import Episode, Step, World

SLOPE = worlds.icy_slope()
SUMMIT = 3
VALUES = (-6, 11)  # the scale of values on the slope
VISITS = {"first visit": False, "every visit": True}

POINTS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
MOST_DRAWN = 3000  # more dots would only slow the picture
STUDENTS_POINTS = (10, 30, 100, 300, 1000)
SPREAD = 4 * np.sqrt(np.pi / 4 * (1 - np.pi / 4))  # of the estimate from one point

CLIMBS = ("ABABC", "AABCBC", "ABCBABC")
BATCHES = (1, 2, 5, 10, 20, 50, 100)


def pi_from_points(estimate_pi: Function | None = None) -> Frame:
    """Random points in a square, and the estimate of π that they give inside its error band."""
    student = Student("estimate_pi", estimate_pi, random=True)
    counts = np.union1d(np.geomspace(1, POINTS[-1], 240).astype(int), POINTS)
    angles = np.linspace(0, np.pi / 2, 40)

    def draw(n: int, seed: int) -> Drawn:
        x, y = np.random.default_rng(seed).random((2, POINTS[-1]))[:, :n]
        inside = x**2 + y**2 <= 1
        estimates = 4 * inside.cumsum() / np.arange(1, n + 1)
        rng = np.random.default_rng([seed, 1])
        result = student.compare(lambda estimate: [estimate(size, rng) for size in STUDENTS_POINTS])
        shown, radius = np.arange(n) < MOST_DRAWN, float(np.clip(9 * n**-0.24, 1.3, 5))
        square = chart(
            Dots(y[inside & shown], x[inside & shown], label="inside", colour=BLUE, radius=radius),
            Dots(y[~inside & shown], x[~inside & shown], label="outside", colour=ORANGE, radius=radius),
            Line(np.sin(angles), np.cos(angles), colour=drawing.INK, width=1.6),
            x=Axis("x" if shown.all() else f"x (the first {MOST_DRAWN:,} points)", 0, 1),
            y=Axis("y", 0, 1),
            title=f"{inside.sum():,} of {n:,} inside",
            width=320,
            height=344,
        )
        so_far = counts[counts <= n]
        curve = chart(
            Band(
                np.full(len(counts), np.pi),
                counts,
                spread=2 * SPREAD / np.sqrt(counts),
                label="± 2 standard errors",
                colour=GREY,
            ),
            Exact([np.pi, np.pi], [1, POINTS[-1]], label="π"),
            Line(estimates[so_far - 1], so_far, label="estimate"),
            None if result.yours is None else Yours(result.yours, STUDENTS_POINTS, joined=False),
            x=Axis("points so far, n", 1, POINTS[-1], log=True),
            y=Axis("estimate", 2, 4.2),
            title=f"Estimate {estimates[-1]:.3f}, out by {abs(estimates[-1] - np.pi):.3f}",
            width=520,
            height=344,
        )
        return beside(square, curve), result.verdict

    return Frame(draw, n=controls.stops("points", 100, POINTS), seed=controls.seed())


def returns_credited(discounted_returns: Function | None = None) -> Frame:
    """The returns of one climb, built from its end, and the states that they are credited to."""
    student = Student("discounted_returns", discounted_returns)

    def draw(climb: str, gamma: float, every: bool, rewind: Rewind) -> Drawn:
        states = np.array([SLOPE.labels.index(name) for name in climb])
        rewards = [-1.0] * (len(climb) - 1) + [10.0]
        result = student.compare(lambda returns: returns(list(rewards), gamma), "t =", first=0)
        returns = result.expected
        t = len(climb) - 1 - rewind.over(len(climb) - 1)
        counted = np.array([every or name not in climb[:i] for i, name in enumerate(climb)])
        credits = [np.flatnonzero(counted & (states == state)) for state in range(SUMMIT)]
        means = [returns[times].mean() for times in credits]
        written_out = [f"G_{{{i}}} = {number(G)}" for i, G in enumerate(returns)]
        lines = [
            f"{name} is credited with {', '.join(written_out[i] for i in times)}: mean {number(mean)}"
            for name, times, mean in zip(SLOPE.labels, credits, means, strict=False)
        ]
        now, later = (Term(f"G_{{{i}}}", [*returns, 0.0][i], BLUE) for i in (t, t + 1))
        reward = Term(f"R_{{{t + 1}}}", rewards[t], ORANGE)
        written = drawing.formula(now, "=", reward, "+", Term("γ", gamma), "·", later, width=440)
        yours = None if result.yours is None else Yours([result.yours[times].mean() for times in credits])
        estimates = Line(means, label="mean", dots=True)
        values = values_chart(SLOPE, _exact(gamma), VALUES, estimates, yours, width=340, height=210)
        below = beside(stacked(written, drawing.caption(*lines, width=500), gap=28), values)
        return stacked(_unrolled(climb, rewards, returns, t), below), result.verdict

    return Frame(
        draw,
        climb=controls.choice("climb", CLIMBS),
        gamma=controls.slider("γ", 1.0, 0, 1),
        every=controls.choice("count", VISITS),
        rewind=Rewind("steps back"),
    )


def mc_convergence(first_visit_mc: Function | None = None, every_visit_mc: Function | None = None) -> Frame:
    """The estimates for the icy slope as episodes accumulate, beside the exact values."""
    students = Student("first_visit_mc", first_visit_mc), Student("every_visit_mc", every_visit_mc)

    def draw(every: bool, gamma: float, seed: int) -> Drawn:
        episodes = _episodes(BATCHES[-1], seed)

        def estimates(average: Function) -> list[Floats]:
            tables = (average([list(episode) for episode in episodes[:n]], SLOPE.n_states, gamma) for n in BATCHES)
            return [as_array(table, (SLOPE.n_states,))[:SUMMIT] for table in tables]

        result = students[every].compare(estimates, "point")
        curves = zip(result.expected.T, SLOPE.labels, (BLUE, ORANGE, GREEN), strict=False)
        return chart(
            *(Exact([value, value], [1, BATCHES[-1]]) for value in _exact(gamma)[:SUMMIT]),
            *(Line(curve, BATCHES, label=f"V({name})", colour=colour, dots=True) for curve, name, colour in curves),
            *result.overlay(BATCHES),
            x=Axis("episodes", 1, BATCHES[-1], log=True, ticks={n: str(n) for n in BATCHES}),
            y=Axis("value", -3, VALUES[1]),
        ), result.verdict

    return Frame(
        draw, every=controls.choice("count", VISITS), gamma=controls.slider("γ", 1.0, 0, 1), seed=controls.seed()
    )


def mc_steps(constant_alpha_mc: Function | None = None) -> Frame:
    """Constant-α Monte Carlo on the icy slope, one update at a time."""
    student = Student("constant_alpha_mc", constant_alpha_mc)

    def draw(rewind: Rewind, alpha: float, gamma: float, seed: int) -> Drawn:
        episodes = _episodes(6, seed)
        tables = student.compare(lambda learn: _replay(learn, episodes, alpha, gamma), first=0)
        rule = updates.monte_carlo(alpha, gamma)
        view = rewind_view(SLOPE, episodes, tables, rewind, rule, exact=_exact(gamma), scale=VALUES)
        return stacked(view, drawing.caption(_rest_of(episodes, rewind.value)), gap=0), tables.verdict

    return Frame(
        draw,
        rewind=Rewind(start=1),
        alpha=controls.slider("α", 0.5, 0, 1),
        gamma=controls.slider("γ", 1.0, 0, 1),
        seed=controls.seed(5),  # begins with the lesson's worked example
    )


def _unrolled(climb: str, rewards: list[float], returns: Floats, t: int) -> Picture:
    """A climb laid out in time, with each step's return in its circle, and step t lit."""
    steps = [Step(i, 0, reward, i + 1, i + 1 == len(climb)) for i, reward in enumerate(rewards)]
    dynamics = [[[(1.0, step.next_state, step.reward, step.terminated)]] for step in steps]
    world = World([*dynamics, []], labels=[*climb, "end"])
    return drawing.chain(world, [*returns, 0], step=steps[t], scale=VALUES, title="The return from each step")


def _rest_of(episodes: Sequence[Episode], update: int) -> str:
    """The steps that make up the return of this update, counting from 1."""
    if not update:
        return ""
    rest = [episode[t:] for episode in episodes for t in range(len(episode))][update - 1]
    ledges = " ".join(SLOPE.labels[step.state] for step in rest)
    return f"From here the climb goes {ledges}, and then reaches the summit."


def _replay(learn: Function, episodes: Sequence[Episode], alpha: float, gamma: float) -> list[Floats]:
    """V at first and after every update.

    A return needs the whole episode, so the updates that are still to come are sent to a spare state instead.
    """
    tables = [np.zeros(SLOPE.n_states)]
    for episode in episodes:
        start, spare = tables[-1], SLOPE.n_states
        for t in range(len(episode)):
            path = [step.state for step in episode[: t + 1]] + [spare] * (len(episode) - t - 1) + [SUMMIT]
            steps = [
                Step(s, step.action, step.reward, to, step.terminated)
                for step, (s, to) in zip(episode, pairwise(path), strict=True)
            ]
            tables.append(as_array(learn([steps], np.append(start, 0.0), alpha, gamma), (spare + 1,))[:spare])
    return tables


@functools.lru_cache(maxsize=64)
def _episodes(n_episodes: int, seed: int) -> Sequence[Episode]:
    return sample_episodes(SLOPE, n_episodes, seed)


@functools.lru_cache(maxsize=128)
def _exact(gamma: float) -> Floats:
    return SLOPE.values(gamma)
