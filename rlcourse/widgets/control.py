"""The widgets of 07_control."""

import functools
import inspect

import numpy as np

from rlcourse import drawing, reference, results, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import BLUE, GREY, INK, ORANGE, Axis, Bars, Dots, Exact, Line, Picture, Yours, beside, svg
from rlcourse.experiments import learned_table, learning_curves, sample_episodes
from rlcourse.reference.action_values import epsilon_greedy, sarsa_update
from rlcourse.reference.control import expected_value
from rlcourse.validation import Floats
from rlcourse.widgets import controls
from rlcourse.widgets.controls import only_when, slider, stops
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.screen import Note
from rlcourse.widgets.student import Student
from rlcourse.worlds import Step, World
from rlcourse.worlds.bandits import ARMS
from rlcourse.worlds.windy import WIND

HALF = 420  # the width of one of two panels

X_ROW, Y_ROW = (0.0, 4, 1, 2), (2.0, 8, -4, 3)  # the worked example
RIGHT_FROM_X = Step(0, 1, -1.0, 1, False)
REPEATS = 60


def next_action_noise(expected_sarsa_update: Function | None = None) -> Frame:
    """One step, learned from again and again, while the next state's row holds still."""
    student = Student("expected_sarsa_update", expected_sarsa_update)

    def history(update: Function) -> list[float]:
        Q = np.array([X_ROW, Y_ROW])
        entries = [Q[0, 1]]
        for _ in range(REPEATS):
            update(Q)
            entries.append(Q[0, 1])
        return entries

    def draw(alpha: float, epsilon: float, seed: int) -> Drawn:
        rng, updates = np.random.default_rng(seed), np.arange(REPEATS + 1)
        sampled = history(lambda Q: sarsa_update(Q, RIGHT_FROM_X, epsilon_greedy(Q[1], epsilon, rng), alpha, 1.0))
        averaged = student.compare(
            lambda update: history(lambda Q: update(Q, RIGHT_FROM_X, alpha, 1.0, epsilon)), first=0
        )
        exact = RIGHT_FROM_X.reward + expected_value(np.array(Y_ROW), epsilon)
        picture = drawing.chart(
            Line(sampled, updates, label="SARSA", colour=ORANGE, width=1.6),
            Line(averaged.expected, updates, label="Expected SARSA", width=3.2),
            Exact([exact] * 2, [0, REPEATS], label=f"exact: {drawing.number(exact)}"),
            *averaged.overlay(updates),
            x=Axis("updates", 0, REPEATS),
            y=Axis("Q(X, right)", -6, 8),
        )
        return picture, averaged.verdict

    return Frame(
        draw, alpha=slider("α", 0.5, 0.05, 1, 0.05), epsilon=slider("ε", 0.2, 0, 1, 0.05), seed=controls.seed()
    )


EVENINGS, GAMBLERS, CASINO_ALPHA, CASINO_EPSILON = 300, 200, 0.1, 0.1


def _value_of_going_in(update: Function, world: World, steps: list[Step], coins: list[bool], double: bool) -> Floats:
    """After each evening. The machines start a hair apart, so that no way of breaking ties matters."""
    Q1 = np.zeros((world.n_states, world.n_actions))
    Q1[1] = -1e-3 * np.arange(world.n_actions)
    Q2, values = Q1.copy() if double else Q1, []
    for step, heads in zip(steps, coins, strict=True):
        update(Q1, Q2, step, CASINO_ALPHA, 1.0, heads)
        values.append((Q1[0, 0] + Q2[0, 0]) / 2)
    return np.array(values[1::2])


def casino_bias(double_q_update: Function | None = None) -> Frame:
    """Q-learning and Double Q-learning at a casino where every machine loses."""
    student, casino = Student("double_q_update", double_q_update), functools.lru_cache(maxsize=16)(worlds.casino)

    def draw(machines: int, noise: float, seed: int) -> Drawn:
        world = casino(machines, noise)
        policy = world.policy_table()
        policy[0] = np.arange(machines) == 0
        steps = [step for episode in sample_episodes(world, EVENINGS, seed, policy) for step in episode]
        coins = (np.random.default_rng(seed).random(len(steps)) < 0.5).tolist()
        doubled = student.compare(lambda update: _value_of_going_in(update, world, steps, coins, True), "evening")
        single = _value_of_going_in(inspect.unwrap(reference.double_q_update), world, steps, coins, False)
        beliefs = drawing.chart(
            Line(single, label="Q-learning", colour=ORANGE, width=1.6),
            Line(doubled.expected, label="Double Q"),
            Exact([-0.1] * 2, [0, EVENINGS]),
            *doubled.overlay(),
            x=Axis("evening", 0, EVENINGS),
            y=Axis("estimate of going in", -1, 1.5),
            title="One agent that always goes in, and plays at random",
            width=HALF,
            height=370,
        )

        def percent_in(double: bool) -> Floats:
            settings = {"alpha": CASINO_ALPHA, "gamma": 1.0, "epsilon": CASINO_EPSILON, "double": double}
            return 100 * (learning_curves(reference.gambler, world, GAMBLERS, EVENINGS, seed, **settings) != 0).mean(0)

        habits = drawing.chart(
            Line(percent_in(False), label="Q-learning", colour=ORANGE, width=1.6),
            Line(percent_in(True), label="Double Q"),
            Exact([100 * CASINO_EPSILON / 2] * 2, [0, EVENINGS], label="ideal"),
            x=Axis("evening", 0, EVENINGS),
            y=Axis("% who go in", 0, 100),
            title=f"{GAMBLERS} agents that choose ε-greedily",
            width=HALF,
            height=370,
        )
        return beside(beliefs, habits), doubled.verdict

    return Frame(
        draw,
        machines=slider("machines", 10, 2, 16, 1),
        noise=slider("noise", 1, 0, 2, 0.25),
        seed=controls.seed(1),
    )


def _wind(width: float) -> Picture:
    """Each column's wind, to go above a grid of this width."""
    cell = width / len(WIND)
    body = "".join(svg.text((column + 0.5) * cell, 10, "↑" * wind, size=18) for column, wind in enumerate(WIND) if wind)
    return Picture(body + svg.text(2, 10, "wind", "start"), width, 22, f"The wind in each column is {WIND}.")


def windy_trips(sarsa_lambda_replay: Function | None = None) -> Frame:
    """SARSA(λ) is led along the shortest route through the wind, and learns what each move on it is worth."""
    student, world = Student("sarsa_lambda_replay", sarsa_lambda_replay), worlds.windy_grid()
    exact = world.action_values(world.optimal_values(1), 1)
    (route,) = sample_episodes(world, 1, policy=np.eye(world.n_actions)[exact.argmax(axis=1)])
    pairs = [step.state for step in route], [step.action for step in route]

    def draw(lam: float, alpha: float, trips: int) -> Drawn:
        def along_the_route(replay: Function) -> Floats:
            Q = replay([list(route) for _ in range(trips)], np.zeros(exact.shape), alpha, 1.0, lam)
            return results.as_array(Q, exact.shape)[pairs]

        learned, Q = student.compare(along_the_route, "move"), np.zeros(exact.shape)
        Q[pairs] = learned.expected
        title = f"Q after {trips} trip{'s' * (trips > 1)}"
        grid = drawing.grid(world, Q=Q, arrows=0 * Q, path=route, scale=len(route), width=HALF, height=330)
        chart = drawing.chart(
            Line(learned.expected, label="learned", dots=True),
            Exact(exact[pairs]),
            *learned.overlay(),
            x=Axis("move along the route", 0, len(route) + 1),
            y=Axis("Q of that move", -16, 0),
            width=HALF,
            height=370,
        )
        return beside(drawing.stacked(_wind(grid.width), grid, gap=0).titled(title), chart), learned.verdict

    return Frame(
        draw,
        lam=slider("λ", 0, 0, 1, 0.05),
        alpha=slider("α", 1, 0.05, 1, 0.05),
        trips=slider("trips", 1, 1, 40, 1),
    )


PULLS, PLAYERS, BLOCK, BANDIT_ALPHA = 500, 50, 20, 0.1
GREEDY = {"alpha": BANDIT_ALPHA, "epsilon": 0.0, "optimism": 0.0, "softness": 0.0, "bonus": 0.0}
METHODS = {"ε-greedy": "epsilon", "optimistic start": "optimism", "count bonus": "bonus", "softmax": "softness"}


def bandit_race() -> Frame:
    """Four ways to explore ten arms: what each earns, and what it ends up believing."""
    world, middles = worlds.bandit(), np.arange(BLOCK / 2, PULLS, BLOCK)

    @functools.lru_cache(maxsize=64)
    def earnings(seed: int, **setting: float) -> Floats:
        rewards = learning_curves(reference.bandit_agent, world, PLAYERS, PULLS, seed, **GREEDY | setting)
        return rewards.reshape(PLAYERS, -1, BLOCK).mean(axis=(0, 2))

    def draw(method: str, seed: int, **knobs: float) -> Drawn:
        setting = {METHODS[method]: knobs[METHODS[method]]}
        rewards = earnings(seed, **setting)
        curves = drawing.chart(
            Line(earnings(seed), middles, label="greedy", colour=GREY, width=1.6),
            Line(rewards, middles, label=method, dots=True),
            Exact([max(ARMS)] * 2, [0, PULLS], label="best arm"),
            x=Axis("pull", 0, PULLS),
            y=Axis("reward per pull", 0, 2.2),
            title=f"{PLAYERS} agents earn {rewards.mean():.2f} a pull, on average",
            width=500,
        )
        Q, _ = learned_table(reference.bandit_agent, world, PULLS, seed, **GREEDY | setting)
        beliefs = drawing.chart(
            Bars(Q, label="estimate"),
            Dots(ARMS, label="exact mean", colour=INK, radius=4),
            x=Axis("arm", 0.4, len(ARMS) + 0.6, ticks={arm: str(arm) for arm in range(1, len(ARMS) + 1)}),
            y=Axis("value", -1.5, 3),
            title="The first agent, at the end",
            width=340,
        )
        return beside(curves, beliefs), Note("Greedy starts from 0, and never explores on purpose.")

    method = controls.choice("explore by", list(METHODS))
    knobs = {
        "epsilon": slider("ε", 0.1, 0, 1, 0.05),
        "optimism": slider("start", 3, 0, 10, 0.5),
        "bonus": slider("c", 2, 0, 10, 0.5),
        "softness": stops("τ", 0.3, [0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 3.0]),
    }
    for name, knob in knobs.items():
        only_when(knob, method, lambda chosen, name=name: METHODS[chosen] == name)  # type: ignore[misc]
    return Frame(draw, method=method, **knobs, seed=controls.seed())


def softmax_chances(softmax: Function | None = None) -> Frame:
    """The chances that softmax gives to four actions, beside those of ε-greedy."""
    student = Student("softmax", softmax)

    def draw(temperature: float, runner_up: float, shift: float) -> Drawn:
        q_values, places = np.array([8.0, runner_up, 2.0, -4.0]) + shift, np.arange(1, 5)
        chances = student.compare(lambda function: function(q_values.copy(), temperature), "action")
        picture = drawing.chart(
            Bars([0.85, 0.05, 0.05, 0.05], places - 0.19, label="ε-greedy, ε = 0.2", colour=GREY, width=0.34),
            Bars(chances.expected, places + 0.19, label="softmax", colour=BLUE, width=0.34),
            None if chances.yours is None else Yours(chances.yours, places + 0.19, joined=False),
            x=Axis(
                "the action's value",
                0.4,
                4.6,
                ticks=dict(zip(places.tolist(), map(drawing.number, q_values), strict=True)),
            ),
            y=Axis("chance of taking it", 0, 1),
            height=300,
        )
        return picture, chances.verdict

    return Frame(
        draw,
        temperature=stops("τ", 2.0, [0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 100.0]),
        runner_up=slider("runner-up", 3, 2, 7.9, 0.1),
        shift=stops("add to all", 0, [-1000, -100, -10, 0, 10, 100, 1000]),
    )
