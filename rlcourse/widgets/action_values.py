"""The widgets of 06_q_learning."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlcourse import drawing, reference, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import BLUE, ORANGE, WIDTH, Axis, Band, Line, Mark, Picture, Yours, beside, caption, stacked
from rlcourse.experiments import learned_table, learning_curves, sample_episodes
from rlcourse.validation import Floats
from rlcourse.widgets import controls, updates
from rlcourse.widgets.controls import Arrows, Click, Clicks, Rewind, slider
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.rewind import rewind_view
from rlcourse.widgets.screen import Note
from rlcourse.widgets.student import Student
from rlcourse.worlds import GridWorld, Step
from rlcourse.worlds.grids import FLOOR, START, WALL
from rlcourse.worlds.planning_grids import intended_route

PRIZE = 10.0  # the largest reward of an exit, and the end of the colour scale


def _optimal(world: GridWorld, gamma: float) -> Floats:
    return world.action_values(world.optimal_values(gamma), gamma).round(9)


def greedy_route(world: GridWorld, Q: Floats) -> list[Step]:
    """One of the greedy routes, as far as anything has been learned, and short of the exit's label."""
    route = intended_route(world, Q + 1e-7 * np.abs(Q) * np.arange(world.n_actions))
    return [step for step in route if not step.terminated]


@functools.lru_cache(maxsize=32)
def _yard(living_reward: float = 0.0) -> GridWorld:
    return GridWorld(worlds.four_by_three().rows, 0, living_reward, {"G": PRIZE, "X": -PRIZE}, max_steps=60)


def _tables(update: Function, world: GridWorld, steps: Sequence[Step], alpha: float, gamma: float) -> Floats:
    """Q at first and after every step."""
    Q, tables = np.zeros((world.n_states, world.n_actions)), np.zeros((len(steps) + 1, world.n_states, world.n_actions))
    for t, step in enumerate(steps, start=1):
        update(Q, step, alpha, gamma)
        tables[t] = Q
    return tables


def _drive(world: GridWorld, actions: Sequence[int]) -> tuple[list[Step], int]:
    """The steps that these actions make in a world without slip, and where the agent then stands."""
    steps, state = [], (start := world.cells.index(START))
    for action in actions:
        _, next_state, reward, terminated = world.outcomes[world.first[state * world.n_actions + action]].item()
        steps.append(Step(state, action, reward, next_state, terminated))
        state = start if terminated else next_state
    return steps, state


def drive_agent(q_learning_update: Function | None = None) -> Frame:
    """You choose the actions, and Q-learning learns from them. A slider learns the same moves again."""
    student = Student("q_learning_update", q_learning_update)

    def draw(moves: tuple[int, ...], alpha: float, gamma: float, living_reward: float) -> Drawn:
        world = _yard(living_reward)
        steps, state = _drive(world, moves)
        tables = student.compare(lambda update: _tables(update, world, steps, alpha, gamma), "move", first=0)
        Q, update = tables.expected[-1], None
        if steps:
            update = updates.Update(steps, len(steps) - 1, tables.expected[-2], Q, None, world.labels)
        title = f"Episode {1 + sum(step.terminated for step in steps)}, after {len(steps)} moves in all"
        large = drawing.grid(
            world,
            Q=Q,
            agent=state,
            chosen=steps[-1].state if steps else None,
            scale=PRIZE,
            title=title if steps else "Click here, then press the arrow keys",
            width=420,
            height=330,
        )
        if tables.differing is None:
            name, other = "Exact", _optimal(world, gamma)
        else:
            name, other = "Yours", tables.differing[-1]
        (line,) = updates.q_learning(alpha, gamma)(update)
        grids = beside(large, drawing.grid(world, Q=other, scale=PRIZE, title=name, width=420, height=330))
        verdict = tables.verdict
        if not steps and verdict.tone == "agrees":  # it has not been called yet
            verdict = Note("Make a move, and your q_learning_update runs beside the reference.")
        return stacked(grids, drawing.formula(*line, width=grids.width)), verdict

    return Frame(
        draw,
        moves=Arrows(),
        alpha=slider("α", 0.5, 0, 1, 0.05),
        gamma=slider("γ", 0.9, 0, 0.95, 0.05),
        living_reward=slider("living reward", 0, -2, 0, 0.1),
    )


def q_steps(q_learning_update: Function | None = None) -> Frame:
    """Q-learning from purely random behaviour, one update at a time."""
    student, world = Student("q_learning_update", q_learning_update), _yard()
    sampled = functools.cache(lambda seed: sample_episodes(world, 30, seed))
    exact = functools.cache(lambda gamma: _optimal(world, gamma))

    @functools.lru_cache(maxsize=1)
    def learned(alpha: float, gamma: float, seed: int) -> Any:
        steps = [step for episode in sampled(seed) for step in episode]
        return student.compare(lambda update: _tables(update, world, steps, alpha, gamma), first=0)

    def draw(rewind: Rewind, alpha: float, gamma: float, seed: int) -> Drawn:
        tables, rule = learned(alpha, gamma, seed), updates.q_learning(alpha, gamma)
        if tables.parts_at is None:
            tables = tables._replace(yours=None)  # leaves more room for the exact values
        view = rewind_view(world, sampled(seed), tables, rewind, rule, exact=exact(gamma), scale=(-PRIZE, PRIZE))
        return view, tables.verdict

    return Frame(
        draw,
        rewind=Rewind(start=len(sampled(0)[0]), per_second=4),
        alpha=slider("α", 0.8, 0, 1, 0.05),
        gamma=slider("γ", 0.9, 0, 0.95, 0.05),
        seed=controls.seed(),
    )


GARDEN = ("...#...G", "...#....", "S.......", "...#.X..", "g..#....")
GARDEN_EXITS = {"G": PRIZE, "g": 2.0, "X": -PRIZE}
GARDEN_GAMMA = 0.9
TOOLS = {"wall": WALL, "exit +10": "G", "exit +2": "g", "exit −10": "X", "start": START}


@functools.lru_cache(maxsize=8)
def _garden(clicks: tuple[Click, ...], living_reward: float) -> tuple[GridWorld, Floats]:
    """The edited world and its exact Q. A second click clears a cell, and the start can only be moved."""
    cells, width = list("".join(GARDEN)), len(GARDEN[0])
    for state, tool in clicks:
        letter = TOOLS[str(tool)]
        if letter == START:
            cells[cells.index(START)] = FLOOR
        if cells[state] != START:
            cells[state] = FLOOR if cells[state] == letter else letter
    rows = ["".join(cells[first : first + width]) for first in range(0, len(cells), width)]
    world = GridWorld(rows, 0, living_reward, GARDEN_EXITS, max_steps=50)
    return world, _optimal(world, GARDEN_GAMMA)


def _reachable(world: GridWorld) -> set[str]:
    """The letters of the cells that the agent can get to."""
    states = [world.cells.index(START)]
    for state in states:
        outcomes = world.outcomes[world.first[state * world.n_actions] : world.first[(state + 1) * world.n_actions]]
        states += set(outcomes["next_state"].tolist()) - set(states)
    return {world.cells[state] for state in states}


def _garden_note(world: GridWorld, clicks: tuple[Click, ...]) -> Note:
    reachable = _reachable(world)
    if clicks and clicks[-1].tool != "start" and world.cells[clicks[-1].state] == START:
        return Note("The agent needs its start. Move it first, with the start tool.", "differs")
    if not reachable & GARDEN_EXITS.keys():
        return Note(f"No exit can be reached, so every episode is cut off after {world.max_steps} steps.", "differs")
    if "G" not in reachable:
        return Note(
            "No +10 exit can be reached from the start, so the agent makes the best of what is left.", "differs"
        )
    return Note("Click a cell to change it, and again to clear it. Learning starts afresh after every change.")


def edit_world(q_learning: Function | None = None) -> Frame:
    """Build a world by clicking, and see what Q-learning makes of it."""
    student = Student("q_learning", q_learning, random=True)

    def draw(
        clicks: tuple[Click, ...], epsilon: float, episodes: int, living_reward: float, seed: int, yours: bool = False
    ) -> Drawn:
        world, exact = _garden(clicks, living_reward)

        def learn(function: Function, _runs: int = 1) -> Floats:
            return learned_table(function, world, episodes, seed, alpha=0.5, gamma=GARDEN_GAMMA, epsilon=epsilon)[None]

        def panel(title: str, Q: Floats) -> Picture:
            start = drawing.number(Q[world.cells.index(START)].max(), 2)
            route, title = greedy_route(world, Q), f"{title}: the start is worth {start}"
            return drawing.grid(world, Q=Q, path=route, scale=PRIZE, title=title, width=420, height=330)

        name, Q, notes = "Learned", learn(reference.q_learning), [_garden_note(world, clicks)]
        if yours:
            theirs = student.compare_runs(learn, Q)
            notes.insert(0, theirs.verdict)
            if theirs.yours is not None:
                name, Q = "Yours", theirs.yours
        return beside(panel(name, Q[0]), panel("Exact", exact)), *notes

    return Frame(
        draw,
        clicks=Clicks(*TOOLS),
        epsilon=slider("ε", 0.1, 0, 1, 0.05),
        episodes=controls.stops("episodes", 400, [1, 3, 10, 25, 50, 100, 200, 400]),
        living_reward=slider("living reward", 0, -1, 0, 0.1),
        seed=controls.seed(),
        **student.offer(),
    )


CLIFF_RUNS, CLIFF_EPISODES, BLOCK = 10, 300, 20


def cliff_race(sarsa: Function | None = None) -> Frame:
    """SARSA beside Q-learning on the cliff: what each earns while it learns, and the route that it ends up with."""
    student, world = Student("sarsa", sarsa, random=True), worlds.cliff(max_steps=100)
    greedy = reference.greedy_policy(_optimal(world, 1))
    middles = np.arange(BLOCK / 2, CLIFF_EPISODES, BLOCK)

    def draw(alpha: float, epsilon: float, gamma: float, seed: int, yours: bool = False) -> Drawn:
        settings: dict[str, Any] = {"alpha": alpha, "gamma": gamma, "epsilon": epsilon}

        def earnings(function: Function, runs: int) -> Floats:
            returns = learning_curves(function, world, runs, CLIFF_EPISODES, seed, **settings)
            return returns.reshape(runs, -1, BLOCK).mean(axis=2)

        layers: list[Any] = []
        routes, notes = (
            [],
            [Note(f"Bands: one standard deviation over {CLIFF_RUNS} runs. Episodes are cut at 100 steps.")],
        )
        for name, function, colour in (("Q-learning", reference.q_learning, ORANGE), ("SARSA", reference.sarsa, BLUE)):
            runs, Q = earnings(function, CLIFF_RUNS), learned_table(function, world, CLIFF_EPISODES, seed, **settings)
            layers.append(Band(runs.mean(axis=0), middles, spread=runs.std(axis=0), colour=colour))
            layers.append(Line(runs.mean(axis=0), middles, label=name, colour=colour, dots=function is reference.sarsa))
            title = f"{name}: greedy route, first run"
            routes.append(drawing.grid(world, arrows=Q, path=greedy_route(world, Q), title=title, width=370))
        if yours:
            theirs = student.compare_runs(earnings, runs[:1])
            layers.append(None if theirs.yours is None else Yours(theirs.yours[0], middles, label="yours, one run"))
            notes.insert(0, theirs.verdict)
        edge = world.values(1, (1 - epsilon) * greedy + epsilon / world.n_actions)[world.cells.index(START)]
        layers.append(
            Line([edge] * 2, [0, CLIFF_EPISODES], label="exact: edge route", colour=ORANGE, dashed=True, width=1.6)
        )
        chart = drawing.chart(
            *layers,
            Mark(y=-13, label="exact: best possible"),
            x=Axis("episode", 0, CLIFF_EPISODES),
            y=Axis(f"reward per episode, mean of {BLOCK}", -160, 0),
            width=WIDTH - 390,
            height=360,
        )
        return beside(
            chart,
            stacked(*routes, caption(f"The edge route, taken ε-greedily, earns {drawing.number(edge, 1)}.", width=370)),
        ), *notes

    return Frame(
        draw,
        alpha=slider("α", 0.5, 0.05, 1, 0.05),
        epsilon=slider("ε", 0.1, 0, 0.25, 0.01),
        gamma=slider("γ", 1, 0.5, 1, 0.01),
        seed=controls.seed(),
        **student.offer(),
    )
