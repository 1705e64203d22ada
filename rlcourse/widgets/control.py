"""The widgets of 07_control."""

import functools
import inspect

import numpy as np

from rlcourse import drawing, reference, results, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import BLUE, GREEN, GREY, INK, ORANGE, PINK, Axis, Bars, Dots, Exact, Line, Picture, Yours, svg
from rlcourse.experiments import learned_table, learning_curves, sample_episodes
from rlcourse.reference.action_values import epsilon_greedy, sarsa_update
from rlcourse.reference.control import expected_value
from rlcourse.validation import Floats
from rlcourse.widgets import controls
from rlcourse.widgets.controls import slider, stops
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.student import Student
from rlcourse.worlds import Step
from rlcourse.worlds.bandits import ARMS, MACHINE_MEAN
from rlcourse.worlds.windy import WIND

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


EVENINGS, CASINO_ALPHA = 300, 0.1


def _play(update: Function, Q1: Floats, Q2: Floats, steps: list[Step], coins: list[bool]) -> list[float]:
    """The estimate of going in, after each evening. With one table for both, this is Q-learning."""
    values = []
    for step, heads in zip(steps, coins, strict=True):
        update(Q1, Q2, step, CASINO_ALPHA, 1.0, heads)
        values.append((Q1[0, 0] + Q2[0, 0]) / 2)
    return values[1::2]


def _numbered(label: str, count: int) -> Axis:
    return Axis(label, 0.4, count + 0.6, ticks={n: str(n) for n in range(1, count + 1)})


def casino_bias(double_q_update: Function | None = None) -> Frame:
    """Q-learning and Double Q-learning go into the casino every evening, and play a machine at random."""
    student, casino = Student("double_q_update", double_q_update), functools.lru_cache(maxsize=16)(worlds.casino)

    def draw(machines: int, noise: float, seed: int) -> Drawn:
        world = casino(machines, noise)
        policy = world.policy_table()
        policy[0] = np.arange(machines) == 0
        steps = [step for episode in sample_episodes(world, EVENINGS, seed, policy) for step in episode]
        coins = (np.random.default_rng(seed).random(len(steps)) < 0.5).tolist()
        Q = np.zeros((world.n_states, machines))
        Q[1] = -1e-3 * np.arange(machines)  # a hair apart, so that no way of breaking ties matters
        doubled = student.compare(lambda update: _play(update, Q.copy(), Q.copy(), steps, coins), "evening")
        single = _play(inspect.unwrap(reference.double_q_update), Q, Q, steps, coins)
        going_in = drawing.chart(
            Line(single, label="Q-learning", colour=ORANGE),
            Line(doubled.expected, label="Double Q"),
            Exact([MACHINE_MEAN] * 2, [0, EVENINGS]),
            *doubled.overlay(),
            x=Axis("evening", 0, EVENINGS),
            y=Axis("estimate", -1, 1),
            title="Is it worth going in?",
            width=500,
        )
        estimates = drawing.chart(
            Bars(Q[1], colour=GREY),
            Bars([Q[1].max()], [Q[1].argmax() + 1], label="the max", colour=ORANGE, opacity=1),
            Exact([MACHINE_MEAN] * 2, [0.4, machines + 0.6]),
            x=_numbered("machine", machines),
            y=Axis("estimate", -1, 1),
            title="Q-learning's machines, at the end",
            width=340,
        )
        return drawing.beside(going_in, estimates), doubled.verdict

    return Frame(
        draw,
        machines=slider("machines", 10, 2, 12, 1),
        noise=slider("noise", 1, 0, 1.5, 0.25),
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

        learned, shades = student.compare(along_the_route, "move"), np.zeros(world.n_states)
        shades[pairs[0]] = learned.expected
        title = f"Q of each move, after {trips} trip{'s' * (trips > 1)}"
        grid = drawing.grid(world, shades, path=route, scale=(-len(route), 0), width=380, height=330)
        chart = drawing.chart(
            Line(learned.expected, label="learned", dots=True),
            Exact(exact[pairs]),
            *learned.overlay(),
            x=Axis("move along the route", 0, len(route) + 1),
            y=Axis("Q of that move", -16, 0),
            width=460,
        )
        return drawing.beside(drawing.stacked(_wind(grid.width), grid, gap=0).titled(title), chart), learned.verdict

    return Frame(
        draw,
        lam=slider("λ", 0, 0, 1, 0.05),
        alpha=slider("α", 1, 0.05, 1, 0.05),
        trips=slider("trips", 1, 1, 20, 1),
    )


PULLS, PLAYERS, BLOCK = 500, 100, 20
GREEDY = {"alpha": 0.1, "epsilon": 0.0, "optimism": 0.0, "softness": 0.0, "bonus": 0.0}
METHODS = {"ε-greedy": "epsilon", "optimistic": "optimism", "count bonus": "bonus", "softmax": "softness"}
COLOURS = {"epsilon": ORANGE, "optimism": GREEN, "bonus": BLUE, "softness": PINK}


def bandit_race() -> Frame:
    """Four ways to explore ten arms: what each earns, and what one agent ends up believing."""
    world, middles = worlds.bandit(), np.arange(BLOCK / 2, PULLS, BLOCK)

    @functools.lru_cache(maxsize=128)
    def earnings(name: str, colour: str, **setting: float) -> Line:
        rewards = learning_curves(reference.bandit_agent, world, PLAYERS, PULLS, seed=0, **GREEDY | setting)
        blocks = rewards.reshape(PLAYERS, -1, BLOCK).mean(axis=(0, 2))
        return Line(blocks, middles, label=f"{name} {rewards.mean():.2f}", colour=colour)

    def draw(shown: str, seed: int, **knobs: float) -> Drawn:
        curves = drawing.chart(
            earnings("greedy", GREY),
            *(earnings(name, COLOURS[knob], **{knob: knobs[knob]}) for name, knob in METHODS.items()),
            Exact([max(ARMS)] * 2, [0, PULLS], label="best arm"),
            x=Axis("pull", 0, PULLS),
            y=Axis("reward per pull", 0, 2.2),
            title=f"What {PLAYERS} agents of each kind earn, on average",
            width=520,
        )
        Q, _ = learned_table(reference.bandit_agent, world, PULLS, seed, **GREEDY | {shown: knobs[shown]})
        beliefs = drawing.chart(
            Bars(Q, label="estimate", colour=COLOURS[shown]),
            Dots(ARMS, label="exact mean", colour=INK, radius=4),
            x=_numbered("arm", len(ARMS)),
            y=Axis("value", -1.5, 3),
            title="One agent, at the end",
            width=320,
        )
        return drawing.beside(curves, beliefs)

    return Frame(
        draw,
        epsilon=slider("ε", 0.1, 0, 1, 0.05, COLOURS["epsilon"]),
        optimism=slider("start", 3, 0, 10, 0.5, COLOURS["optimism"]),
        bonus=slider("c", 2, 0, 10, 0.5, COLOURS["bonus"]),
        softness=stops("τ", 0.3, [0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 3.0], COLOURS["softness"]),
        shown=controls.choice("one agent", METHODS, "count bonus"),
        seed=controls.seed(),
    )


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
