"""Widgets for lesson 09."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlcourse import reference, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import (
    BLUE,
    ORANGE,
    Axis,
    Band,
    Bars,
    Exact,
    Line,
    Picture,
    Yours,
    beside,
    caption,
    chart,
    number,
    stacked,
)
from rlcourse.experiments import learning_curves, sample_episodes
from rlcourse.reference.off_policy import importance_ratios
from rlcourse.reference.td import td0
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.widgets import controls, updates
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.rewind import values_chart
from rlcourse.widgets.screen import Note
from rlcourse.widgets.student import Student
from rlcourse.widgets.td import EPISODES, HALF, RUNS, WALK
from rlcourse.worlds import Episode, Step, World

GAMES = 500
DRAWN_RUNS = 10
PLAYED = (1, 3, 10, 30)  # the student's function sees this many episodes of the first run


def reweighted_returns(importance_ratios: Function | None = None) -> Frame:
    """A game of a few choices, where right pays 1: the returns that b logs, and the same reweighted for π."""
    student = Student("importance_ratios", importance_ratios)

    def draw(n: int, target: float, followed: float, seed: int) -> Drawn:
        actions = 1 * (np.random.default_rng(seed).random((n, GAMES)) < followed).transpose()
        steps = [[Step(t, action, float(action), t + 1, t == n - 1) for action in (0, 1)] for t in range(n)]
        policy, behaviour = _right(target, n + 1), _right(followed, n + 1)
        games = [[steps[t][action] for t, action in enumerate(game)] for game in actions.tolist()]

        def whole_ratios(ratios: Function) -> Floats:
            tables = policy.copy(), behaviour.copy()
            return np.array([as_array(ratios(list(game), *tables), (n,))[0] for game in games])

        result = student.compare(whole_ratios, "game")
        returns, possible = actions.sum(axis=1), np.arange(n + 1)
        exact = [math.comb(n, k) * target**k * (1 - target) ** (n - k) for k in range(n + 1)]

        def shares(title: str, weights: Floats, yours: Floats | None, colour: str) -> Picture:
            bars, rings = (None if w is None else np.bincount(returns, w, n + 1) / GAMES for w in (weights, yours))
            return chart(
                Bars(np.asarray(bars), possible, label=f"estimate {number(np.mean(weights * returns))}", colour=colour),
                Exact(exact, possible, label=f"exact for π: {number(n * target)}", dots=True),
                None if rings is None else Yours(rings, possible, joined=False),
                x=Axis("return", -0.6, n + 0.6, ticks={k: str(k) for k in range(0, n + 1, n // 11 + 1)}),
                y=Axis(f"share of {GAMES} games", 0, 1),
                title=title,
                width=420,
                height=320,
            )

        ratios = result.expected
        charts = beside(
            shares("As b played them", np.ones(GAMES), None, ORANGE),
            shares("Each counted ρ times", ratios, result.yours, BLUE),
        )
        heaviest = np.sort(ratios)[-5:].sum() / ratios.sum() if ratios.any() else None
        summary = (
            "Every ratio is 0: b never played a game that π might have played."
            if heaviest is None
            else f"The blue bars add up to {number(ratios.mean())}. The largest ratio is {number(ratios.max())}, "
            f"and the top five games carry {heaviest:.0%} of the weight."
        )
        return stacked(charts, caption(summary), gap=4), result.verdict

    return Frame(
        draw,
        n=controls.slider("choices", 3, 1, 20, 1),
        target=controls.slider("π(right)", 0.8, 0, 1, 0.05, colour=BLUE),
        followed=controls.slider("b(right)", 0.5, 0.05, 0.95, 0.05, colour=ORANGE),
        seed=controls.seed(),
    )


def blackjack_estimates(ordinary_mc: Function | None = None, weighted_mc: Function | None = None) -> Frame:
    """Both estimates of one Blackjack state: Sutton & Barto's Example 5.4."""
    game = worlds.blackjack()
    game = game.starting_in(game.state(13, 2, usable_ace=True))
    axes = Axis("hands", 1, 10_000, log=True), Axis("estimate", -3, 3)
    return _both_estimates(ordinary_mc, weighted_mc, game, game.stick_on(20), "b agrees with π", *axes)


def infinite_variance(ordinary_mc: Function | None = None, weighted_mc: Function | None = None) -> Frame:
    """Both estimates on a loop, where the ordinary one never calms down: Sutton & Barto's Example 5.5."""
    axes = Axis("episodes", 1, 10**7, True, {10**k: f"10^{{{k}}}" for k in range(8)}), Axis("estimate", 0, 3)
    return _both_estimates(ordinary_mc, weighted_mc, worlds.one_state_loop(), _right(0, 2), "b(left)", *axes)


def _both_estimates(
    ordinary: Function | None, weighted: Function | None, world: World, policy: Floats, label: str, x: Axis, y: Axis
) -> Frame:
    """For one first state, two actions, a reward at the end alone, and a `policy` that leaves nothing to chance."""
    students = Student("ordinary_mc", ordinary), Student("weighted_mc", weighted)
    start = int(world.start.argmax())
    exact = world.values(1, policy)[start]
    counts = np.union1d(np.geomspace(1, x.high or 1, 80).round().astype(int), PLAYED)
    endings = _endings(world, policy)

    def draw(agrees: float, seed: int) -> Drawn:
        behaviour = np.where(policy == 1, agrees, 1 - agrees)
        episodes = sample_episodes(world, PLAYED[-1], seed, behaviour)
        totals, weights, largest = _sums(endings, agrees, counts, seed)
        _begin_with(episodes, policy, behaviour, counts, totals[0], weights[0])
        estimates = totals / counts, np.divide(totals, weights, out=np.zeros_like(totals), where=weights > 0)

        def first_run(estimate: Function) -> list[float]:
            logs = ([list(episode) for episode in episodes[:n]] for n in PLAYED)
            tables = (estimate(log, world.n_states, policy.copy(), behaviour.copy(), 1.0) for log in logs)
            return [as_array(table, (world.n_states,))[start] for table in tables]

        results = [student.compare(first_run, "ring") for student in students]
        charts = (
            chart(
                *(Line(run, counts, colour=colour, width=1.2, opacity=0.45) for run in runs[1:]),
                Line(runs[0], counts, label=f"one of {DRAWN_RUNS} runs", colour=colour),
                Exact([exact, exact], counts[[0, -1]], label=f"exact: {number(exact, 3)}"),
                None if result.yours is None else Yours(result.yours, PLAYED, joined=False),
                x=x,
                y=y,
                title=title,
                width=420,
                height=330,
            )
            for title, runs, colour, result in zip(
                ("Ordinary", "Weighted"), estimates, (ORANGE, BLUE), results, strict=True
            )
        )
        share = endings[2] @ agrees ** endings[0]
        summary = f"{share:.1%} of {x.label} have a ratio above 0. Ratios in these runs reach {largest:,.0f}."
        verdicts = [result.verdict for result in results if result.verdict.text]
        tone = max(verdicts, key=lambda note: note.urgency, default=Note("")).tone
        return stacked(beside(*charts), caption(summary), gap=4), Note("\n".join(note.text for note in verdicts), tone)

    return Frame(draw, agrees=controls.slider(label, 0.5, 0.1, 1, 0.05), seed=controls.seed())


def _endings(world: World, policy: Floats) -> Floats:
    """Three rows: each length and last reward that an episode of `policy` can have, and its chance."""
    outcomes, ends = world.outcomes, world.outcomes["terminated"]
    pairs = np.repeat(np.arange(policy.size), np.diff(world.first))
    rewards, kinds = np.unique(outcomes["reward"], return_inverse=True)
    rows: list[tuple[int, float, float]] = []
    present, length = world.start, 0
    while present.sum() > 1e-12:
        flow, length = (present[:, None] * policy).ravel()[pairs] * outcomes["probability"], length + 1
        rows += [(length, *row) for row in zip(rewards, np.bincount(kinds, flow * ends), strict=True) if row[1]]
        present = np.bincount(outcomes["next_state"], flow * ~ends, world.n_states).astype(float)
    return np.transpose(rows)


def _sums(endings: Floats, agrees: float, counts: NDArray[np.int_], seed: int) -> tuple[Floats, Floats, float]:
    """Σ ρG and Σ ρ after `counts` episodes, [run, count], and the largest ρ.

    Millions of episodes need not be played: it is enough to draw how many there are of each length and reward.
    """
    lengths, rewards, chances = endings
    ratios, under_b = agrees**-lengths, chances * agrees**lengths
    strays = max(1 - under_b.sum(), 0)
    blocks = np.tile(np.diff(counts, prepend=0), (DRAWN_RUNS, 1))
    drawn = np.random.default_rng(seed).multinomial(blocks, [strays, *under_b])[..., 1:]
    longest = np.flatnonzero(drawn.any(axis=(0, 1)))[-1]
    drawn, ratios, rewards = drawn[..., : longest + 1], ratios[: longest + 1], rewards[: longest + 1]
    return (drawn @ (ratios * rewards)).cumsum(axis=1), (drawn @ ratios).cumsum(axis=1), ratios[-1]


def _begin_with(
    episodes: Sequence[Episode],
    policy: Floats,
    behaviour: Floats,
    counts: NDArray[np.int_],
    totals: Floats,
    weights: Floats,
) -> None:
    """Make a run's sums start with these played episodes."""
    ratios = np.array([importance_ratios(episode, policy, behaviour)[0] for episode in episodes])
    played = counts[counts <= len(episodes)] - 1
    for sums, samples in (totals, ratios * [episode[-1].reward for episode in episodes]), (weights, ratios):
        sums += samples.sum() - sums[len(played) - 1]
        sums[: len(played)] = samples.cumsum()[played]


def corrected_td(off_policy_td: Function | None = None) -> Frame:
    """TD(0) with and without the ratio, on the same random walks."""
    student = Student("off_policy_td", off_policy_td)

    def draw(target: float, followed: float, alpha: float, seed: int) -> Drawn:
        policy, behaviour = _right(target, WALK.n_states), _right(followed, WALK.n_states)
        episodes = _walks(followed, seed)

        def tables(learn: Function) -> Floats:
            given = policy.copy(), behaviour.copy(), alpha, 1.0
            return updates.after_each(lambda steps, V: learn([steps], V, *given), episodes, HALF)

        result = student.compare(tables, "episode")
        one_run = values_chart(
            WALK,
            _walk_values(target),
            (0, 1.1),
            Exact(_walk_values(followed)[WALK.live], label="exact for b", colour=ORANGE),
            Line(td0(episodes, HALF.copy(), alpha, 1.0)[WALK.live], colour=ORANGE, dots=True),
            Line(result.expected[-1, WALK.live], dots=True),
            None if result.yours is None else Yours(result.yours[-1, WALK.live]),
            exact_label="exact for π",
            title=f"One run, after {EPISODES} episodes",
            width=400,
            height=330,
        )
        settings: Any = {"policy": policy, "behaviour": behaviour, "initial": 0.5, "alpha": alpha, "gamma": 1.0}
        plain, corrected = (
            learning_curves(learn, WALK, RUNS, EPISODES, seed, **settings)
            for learn in (reference.td0, reference.off_policy_td)
        )
        all_runs = chart(
            *_middle_half(plain, "plain TD(0)", ORANGE),
            *_middle_half(corrected, "with the ratio", BLUE),
            x=Axis("episode", 0, EPISODES),
            y=Axis("RMS distance from π's values", 0, 1),
            title=f"Median and middle half of {RUNS} runs",
            width=440,
            height=330,
        )
        largest, blown = alpha * (policy / behaviour).max(), np.count_nonzero(~(corrected[:, -1] <= 1))
        summary = f"The step size αρ reaches {number(largest)}. Runs that end more than 1 away: {blown} of {RUNS}."
        return stacked(beside(one_run, all_runs), caption(summary), gap=4), result.verdict

    return Frame(
        draw,
        target=controls.slider("π(right)", 0.7, 0, 1, 0.05, colour=BLUE),
        followed=controls.slider("b(right)", 0.5, 0.05, 0.95, 0.05, colour=ORANGE),
        alpha=controls.slider("α", 0.1, 0, 0.5),
        seed=controls.seed(),
    )


def _middle_half(runs: Floats, label: str, colour: str) -> tuple[Band, Line]:
    """One run that blows up would carry a mean off with it."""
    low, median, high = np.sort(runs, axis=0)[len(runs) * np.arange(1, 4) // 4]
    return Band((low + high) / 2, spread=(high - low) / 2, colour=colour), Line(median, label=label, colour=colour)


def _right(chance: float, n_states: int) -> Floats:
    """The policy that goes right with this chance, and otherwise left."""
    return np.tile([1.0 - chance, chance], (n_states, 1))


@lru_cache(maxsize=32)
def _walks(right: float, seed: int) -> Sequence[Episode]:
    return sample_episodes(WALK, EPISODES, seed, _right(right, WALK.n_states))


@cache
def _walk_values(right: float) -> Floats:
    return WALK.values(1, _right(right, WALK.n_states))
