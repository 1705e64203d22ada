"""Widgets for lesson 04."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from rlcourse import reference, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import (
    BLUE,
    ORANGE,
    Axis,
    Band,
    Line,
    Mark,
    Picture,
    Yours,
    beside,
    caption,
    chart,
    histogram,
    number,
    stacked,
)
from rlcourse.experiments import learning_curves, sample_episodes
from rlcourse.reference.monte_carlo import constant_alpha_mc
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.widgets import controls, updates
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.rewind import rewind_view, values_chart
from rlcourse.widgets.student import Comparison, Student
from rlcourse.worlds import Episode, Step

WALK = worlds.random_walk(5)
HALF = 0.5 * WALK.live  # the textbook's initial estimate
STEPPED = {"corridor": (worlds.corridor(), np.zeros(4), (0, 16)), "random walk": (WALK, HALF, (0, 1))}
RUNS, EPISODES = 100, 100
VISITS = 2000
SIXTHS = "0", "1/6", "2/6", "3/6", "4/6", "5/6", "1"


def td_steps(td0: Function | None = None) -> Frame:
    """TD(0), one update at a time."""
    student = Student("td0", td0)

    @cache
    def learn(name: str, alpha: float, seed: int) -> tuple[list[list[Step]], Comparison]:
        world, V, _ = STEPPED[name]
        episodes = sample_episodes(world, 10, seed)

        def tables(td0: Function) -> Floats:
            return updates.replay(lambda steps, V: td0([steps], V, alpha, 1.0), episodes, V)

        return episodes, student.compare(tables, first=0)

    def draw(name: str, alpha: float, seed: int, rewind: controls.Rewind) -> Drawn:
        world, _, scale = STEPPED[name]
        episodes, tables = learn(name, alpha, seed)
        view = rewind_view(world, episodes, tables, rewind, updates.td(alpha, 1), exact=world.values(1), scale=scale)
        return view, tables.verdict

    name = controls.choice("world", list(STEPPED))
    return Frame(
        draw,
        name=name,
        alpha=controls.slider("α", 0.5, 0, 1, 0.05),
        seed=controls.only_when(controls.seed(), name, lambda name: name != "corridor"),
        rewind=controls.Rewind(),
    )


def mc_against_td(td0: Function | None = None) -> Frame:
    """TD(0) and constant-α Monte Carlo on the same random walks: Sutton & Barto's Example 6.2."""
    student = Student("td0", td0)
    exact = WALK.values(1)
    first_run = cache(lambda seed: sample_episodes(WALK, EPISODES, seed))

    def tables(td0: Function, episodes: Sequence[Episode], alpha: float) -> Floats:
        return updates.after_each(lambda steps, V: td0([steps], V, alpha, 1.0), episodes, HALF)

    @lru_cache(maxsize=1)
    def your_errors(alpha: float, seed: int) -> Comparison:
        every_run = _runs(seed)

        def work(td0: Function, runs: int) -> Floats:
            learned = np.array([tables(td0, episodes, alpha) for episodes in every_run[:runs]])
            return np.sqrt(np.mean((learned - exact)[..., WALK.live] ** 2, axis=2))

        return student.compare_runs(work, _errors(reference.td0, alpha, seed))

    def draw(td_alpha: float, mc_alpha: float, seed: int, yours: bool = False) -> Drawn:
        values = student.compare(lambda td0: tables(td0, first_run(seed), td_alpha), "episode")
        curves = your_errors(td_alpha, seed) if yours else None
        mc = constant_alpha_mc(first_run(seed), HALF.copy(), mc_alpha, 1.0)
        one_run = values_chart(
            WALK,
            exact,
            (0, 1),
            Line(mc[WALK.live], colour=ORANGE, dots=True),
            Line(values.expected[-1, WALK.live], dots=True),
            None if values.yours is None else Yours(values.yours[-1, WALK.live]),
            title=f"One run, after {EPISODES} episodes",
            width=330,
            height=350,
        )
        all_runs = chart(
            *mean_and_spread(_errors(reference.td0, td_alpha, seed), "TD(0)", BLUE),
            *mean_and_spread(_errors(reference.constant_alpha_mc, mc_alpha, seed), "Monte Carlo", ORANGE),
            *_same_runs(curves),
            x=Axis("episode", 0, EPISODES),
            y=Axis("RMS error over the states", 0, 0.3),
            title=f"Mean of {RUNS} runs, ± one standard deviation",
            width=510,
            height=350,
        )
        return beside(one_run, all_runs), curves.verdict if curves and values.parts_at is None else values.verdict

    return Frame(
        draw,
        td_alpha=controls.slider("TD α", 0.1, 0, 0.5, colour=BLUE),
        mc_alpha=controls.slider("MC α", 0.03, 0, 0.2, 0.005, colour=ORANGE),
        seed=controls.seed(),
        **student.offer("my td0 on every run"),
    )


@lru_cache(maxsize=16)
def _errors(learn: Function, alpha: float, seed: int) -> Floats:
    return learning_curves(learn, WALK, RUNS, EPISODES, seed, initial=0.5, alpha=alpha, gamma=1.0)


@lru_cache(maxsize=1)
def _runs(seed: int) -> list[list[Episode]]:
    """The episodes of each run of `_errors`. Sampling them takes longer than a student's function does."""
    seen: list[Episode] = []

    def record(episodes: Sequence[Episode], V: Floats) -> Floats:
        seen.extend(episodes)
        return V

    learning_curves(record, WALK, RUNS, EPISODES, seed)
    return [seen[first : first + EPISODES] for first in range(0, len(seen), EPISODES)]


def mean_and_spread(runs: Floats, label: str, colour: str) -> tuple[Band, Line]:
    mean = runs.mean(axis=0)
    return Band(mean, spread=runs.std(axis=0), colour=colour), Line(mean, label=label, colour=colour)


def _same_runs(curves: Comparison | None) -> list[Line | Yours]:
    """The student's mean over the reference's for the same runs, which may be only the first few."""
    if curves is None or curves.yours is None:
        return []
    runs = len(curves.yours)
    label = "yours, on run 1" if runs == 1 else f"yours, on runs 1 to {runs}"
    return [Line(curves.expected[:runs].mean(axis=0), opacity=0.5), Yours(curves.yours.mean(axis=0), label=label)]


def target_histograms(td_error: Function | None = None) -> Frame:
    """The Monte Carlo and TD targets for one state of the random walk, at each of many visits."""
    student = Student("td_error", td_error)
    exact = WALK.values(1)

    def draw(state: int, accuracy: float, seed: int) -> Drawn:
        V = HALF + accuracy * (exact - HALF)
        steps, actions, returns = _visits(state, seed, exact)

        def errors(td_error: Function) -> Floats:
            return np.array([as_array(td_error(V.copy(), step, 1.0), ()) for step in steps])[actions]

        result = student.compare(errors, "visit")
        yours = None if result.yours is None else V[state] + result.yours
        td_bias = WALK.action_values(V, 1)[state].mean() - exact[state]
        estimates = ",  ".join(f"V({WALK.labels[s]}) = {V[s]:.2f}" for s in np.flatnonzero(WALK.live))
        charts = beside(
            _targets("Monte Carlo target:  G", returns, None, exact[state], 0.0, ORANGE),
            _targets("TD target:  R + γ V(S′)", V[state] + result.expected, yours, exact[state], td_bias, BLUE),
        )
        return stacked(charts, caption(f"The estimates that TD leans on:  {estimates}"), gap=4), result.verdict

    return Frame(
        draw,
        state=controls.choice("state", {WALK.labels[s]: s for s in range(5)}, first="D"),
        accuracy=controls.slider("V: all 0.5 → exact", 0, 0, 1, 0.05, colour=BLUE),
        seed=controls.seed(),
    )


def _visits(state: int, seed: int, exact: Floats) -> tuple[list[Step], NDArray[np.int64], Floats]:
    """The step that each action makes from `state`; and each visit's action and return.

    No walk need be played out: a return is 0 or 1, so its action's exact value is the chance of a 1.
    """
    outcomes = WALK.outcomes[WALK.first[2 * state] : WALK.first[2 * state + 2]].tolist()
    steps = [Step(state, action, reward, to, ended) for action, (_, to, reward, ended) in enumerate(outcomes)]
    rng = np.random.default_rng([seed, state])
    actions = rng.integers(2, size=VISITS)
    return steps, actions, 1.0 * (rng.random(VISITS) < WALK.action_values(exact, 1)[state, actions])


def _targets(title: str, targets: Floats, yours: Floats | None, truth: float, bias: float, colour: str) -> Picture:
    """`bias` is exact, so that an unbiased target shows 0 whatever the sample."""
    centres = np.linspace(0, 1, 25)
    found, counts = np.unique([] if yours is None else yours, return_counts=True)
    low = bool(targets.mean() < truth)
    summary = f"bias {number(bias, 3)},  standard deviation {targets.std():.2f}"
    return chart(
        histogram(targets, centres, label=summary, colour=colour),
        Mark(x=truth, label="true value", left=not low),
        Mark(x=targets.mean(), label="mean", colour=colour, dashed=False, row=1, left=low),
        None if yours is None else Yours(counts / len(yours), found, joined=False, label=""),
        x=Axis("target", -0.05, 1.05, ticks={k / 6: name for k, name in enumerate(SIXTHS)}),
        y=Axis(f"share of {len(targets):,} visits", 0, 1),
        title=title,
        width=420,
        height=330,
    )
