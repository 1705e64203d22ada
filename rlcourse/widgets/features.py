"""The widgets of 10_features."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from rlcourse import drawing, reference, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import (
    BLUE,
    GREEN,
    ORANGE,
    Axis,
    Exact,
    Line,
    Mark,
    Yours,
    beside,
    caption,
    chart,
    number,
    stacked,
)
from rlcourse.experiments import sample_episodes
from rlcourse.reference.features import semi_gradient_td as learn_weights
from rlcourse.reference.td import td0
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.widgets import controls, updates
from rlcourse.widgets.action_values import greedy_route
from rlcourse.widgets.controls import slider
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.student import Comparison, Student
from rlcourse.worlds import Episode, GridWorld, Step
from rlcourse.worlds.featured import FIELDS, PRIZE, move_features

N_STATES, EPISODES = 100, 80


def _weights(learn: Function, episodes: Sequence[Episode], w: Floats, *rest: object) -> Floats:
    """At first, and after each episode. `rest` is the features, α and γ."""
    return np.vstack([w, updates.after_each(lambda steps, w: learn([steps], w, *rest), episodes, w)])


def shared_values(semi_gradient_td: Function | None = None) -> Frame:
    """Semi-gradient TD on the long walk, beside a table that learns from the same episodes."""
    student, walk = Student("semi_gradient_td", semi_gradient_td), worlds.long_walk(N_STATES)
    exact, states = walk.values(1)[:N_STATES], np.arange(N_STATES)
    sampled = cache(lambda seed: sample_episodes(walk, EPISODES, seed))

    def errors(values: Floats) -> Floats:
        return np.sqrt(np.mean((values - exact) ** 2, axis=-1))

    @lru_cache(maxsize=1)
    def table(alpha: float, seed: int) -> Floats:
        return errors(_weights(td0, sampled(seed), np.zeros(N_STATES), alpha, 1.0))

    @lru_cache(maxsize=1)
    def learned(kind: str, size: int, alpha: float, seed: int) -> tuple[Floats, Comparison]:
        features = worlds.line_features(N_STATES) if kind == "line" else reference.group_features(N_STATES, size)
        fit = features @ np.linalg.solve(features.T @ features, features.T @ exact)

        def values(learn: Function) -> Floats:
            w = np.zeros(features.shape[1])
            with_end = np.vstack([features, np.zeros_like(w)])  # an answer may look up the end, and then drop it
            return _weights(learn, sampled(seed), w, with_end, alpha, 1.0) @ features.T

        return fit, student.compare(values, "episode", first=0)

    def draw(kind: str, size: int, alpha: float, episodes: int, seed: int) -> Drawn:
        fit, values = learned(kind, size, alpha, seed)
        now = chart(
            Line(fit, states, label="best fit", colour=GREEN, width=1.4),
            Line(values.expected[episodes], states, label="learned"),
            Exact(exact, states),
            None if values.yours is None else Yours(values.yours[episodes], states),
            x=Axis("state", 0, N_STATES),
            y=Axis("value", -1.2, 1.2),
            width=460,
            height=350,
        )
        times = np.arange(EPISODES + 1)
        over_time = chart(
            Line(table(alpha, seed), times, label="table", colour=ORANGE),
            Line(errors(values.expected), times, label=kind),
            Line([errors(fit)] * 2, [0, EPISODES], label="best fit", colour=GREEN, width=1.4),
            Mark(x=episodes),
            x=Axis("episode", 0, EPISODES),
            y=Axis("RMS error over the states", 0, 0.6),
            width=380,
            height=350,
        )
        return beside(now, over_time), values.verdict

    kind, size = controls.choice("features", ["groups", "line"]), [1, 2, 5, 10, 20, 25, 50, 100]
    return Frame(
        draw,
        kind=kind,
        size=controls.only_when(controls.stops("group size", 10, size), kind, lambda kind: kind == "groups"),
        alpha=slider("α", 0.1, 0, 0.5),
        episodes=slider("episodes", 30, 0, EPISODES, 1),
        seed=controls.seed(),
    )


FIELD_GAMMA, FIELD_EPISODES = 0.9, 60


def new_field(approximate_q_update: Function | None = None) -> Frame:
    """Three weights are learned from random moves in a small field, and then used in one that was never seen."""
    student = Student("approximate_q_update", approximate_q_update)
    fields = {name: worlds.field(name) for name in FIELDS}
    features = {name: move_features(field) for name, field in fields.items()}
    sampled = cache(lambda seed: sample_episodes(fields["small"], FIELD_EPISODES, seed))

    @lru_cache(maxsize=1)
    def learned(alpha: float, seed: int) -> Comparison:
        def weights(update: Function) -> Floats:
            def learn(episodes: Sequence[Episode], w: Floats, seen: Floats) -> Floats:
                for step in episodes[0]:
                    w = as_array(update(w, seen, step, alpha, FIELD_GAMMA), w.shape)
                return w

            return _weights(learn, sampled(seed), np.zeros(3), features["small"].copy())

        return student.compare(weights, "episode", first=0)

    def panel(field: GridWorld, Q: Floats, title: str, width: float) -> drawing.Picture:
        route = greedy_route(field, Q)
        return drawing.grid(
            field, Q.max(axis=1), arrows=Q, path=route, scale=PRIZE, title=title, width=width, height=330
        )

    @cache
    def exact(name: str) -> drawing.Picture:
        Q = fields[name].action_values(fields[name].optimal_values(FIELD_GAMMA), FIELD_GAMMA)
        return panel(fields[name], Q.round(9), "Exact", 300)

    def draw(name: str, alpha: float, episodes: int, seed: int) -> Drawn:
        weights = learned(alpha, seed)
        yours = weights.differing
        w = (weights.expected if yours is None else yours)[episodes]
        grids = beside(
            panel(fields["small"], features["small"] @ w, "Learned here", 150),
            panel(fields[name], features[name] @ w, "Never seen", 300),
            exact(name),
        )
        terms = [f"{'−' if weight < 0 else '+'} {number(abs(weight), 1)}" for weight in w[1:]]
        formula = f"q̂ = {number(w[0], 1)} {terms[0]} × closeness {terms[1]} × pit"
        return stacked(grids, caption(formula if yours is None else f"Your weights:  {formula}")), weights.verdict

    return Frame(
        draw,
        name=controls.choice("new field", ["pits", "wall"]),
        alpha=slider("α", 0.2, 0, 0.5, 0.05),
        episodes=slider("episodes", FIELD_EPISODES, 0, FIELD_EPISODES, 1),
        seed=controls.seed(),
    )


A_TO_B, B_TO_END = Step(0, 0, 0.0, 1, False), Step(1, 0, 0.0, 2, True)
ONE_WEIGHT, UPDATES = np.array([[1.0], [2.0], [0.0]]), 200


def runaway_weight(semi_gradient_td: Function | None = None) -> Frame:
    """Two states share one weight, and every reward is 0. A is updated k times for each update of B."""
    student = Student("semi_gradient_td", semi_gradient_td)

    def draw(k: int, gamma: float, alpha: float) -> Drawn:
        steps = [[B_TO_END if t % (k + 1) == k else A_TO_B] for t in range(UPDATES)]
        result = student.compare(lambda td: _weights(td, steps, np.ones(1), ONE_WEIGHT.copy(), alpha, gamma), first=0)
        table = _weights(learn_weights, steps, ONE_WEIGHT[:, 0].copy(), np.eye(3), alpha, gamma)
        times = np.arange(UPDATES + 1)
        picture = chart(
            Line(table[:, 0], times, label="a table", colour=ORANGE),
            Line(result.expected[:, 0], times, label="one shared weight", colour=BLUE),
            Exact([0, 0], [0, UPDATES]),
            *result.overlay(times),
            x=Axis("update", 0, UPDATES),
            y=Axis("estimate of A", -0.25, 5),
            height=320,
        )
        at_a, at_b = 1 + alpha * (2 * gamma - 1), 1 - 4 * alpha
        sums = f"One round multiplies w by  {at_a:.3f}^{{{k}}} × {at_b:.2f} = {at_a**k * at_b:.3f}"
        return stacked(picture, caption(sums)), result.verdict

    return Frame(
        draw,
        k=slider("k", 1, 1, 20, 1),
        gamma=slider("γ", 0.9, 0, 1, 0.05),
        alpha=slider("α", 0.1, 0, 0.2),
    )
