"""The widgets of 08_dyna."""

import copy
import functools
from typing import Any

import numpy as np

from rlcourse import drawing, reference, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import BLUE, ORANGE, Axis, Exact, Line, Mark, Picture, beside, caption, stacked
from rlcourse.experiments import sample_episodes, single_run
from rlcourse.reference.action_values import epsilon_greedy, q_learning_update
from rlcourse.reference.dyna import Model, Pair, draw_pairs, dyna_q_update
from rlcourse.validation import Floats
from rlcourse.widgets import controls
from rlcourse.widgets.action_values import greedy_route
from rlcourse.widgets.controls import Rewind, slider
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.screen import Note
from rlcourse.widgets.student import Comparison, Student
from rlcourse.worlds import GridWorld, Step

GAMMA, EPSILON = 0.95, 0.1
MAZE = worlds.dyna_maze()
SHAPE = MAZE.n_states, MAZE.n_actions


@functools.cache
def _first_episode(seed: int) -> list[Step]:
    """While every value is 0, any agent walks at random, and no replay changes anything."""
    return sample_episodes(MAZE, 1, seed)[0]


def _remembered(steps: list[Step]) -> Model:
    return {(step.state, step.action): step for step in steps}


def _values(world: GridWorld, Q: Floats, title: str, **options: Any) -> Picture:
    return drawing.grid(world, Q.max(axis=1), arrows=Q, scale=(0, 1), title=title, **options)


_small = functools.partial(_values, width=300, height=205)


@functools.cache
def _exact() -> Picture:
    return _small(MAZE, MAZE.action_values(MAZE.optimal_values(GAMMA), GAMMA).round(9), "Exact")


def _panels(tables: Comparison, now: int, title: str, rival: Picture, lines: list[str], **marks: Any) -> Picture:
    """The method and a caption; beside them its rival, and the exact values or else the student's differing ones."""
    large = _values(MAZE, tables.expected[now], title, width=530, height=365, **marks)
    third = _exact() if tables.differing is None else _small(MAZE, tables.differing[now], "Yours")
    return beside(stacked(large, caption(*lines, width=540), gap=4), stacked(rival, third, gap=4))


STEPS = 60


def _play(n_planning: int, alpha: float, seed: int) -> tuple[list[tuple[Step, list[Pair]]], Floats]:
    """Dyna-Q's real steps and replayed pairs from the moment that it finds the goal, and Q before and after each."""
    *walk, step = _first_episode(seed)
    model, env = _remembered(walk), copy.copy(MAZE)
    acting, planning = np.random.default_rng(seed).spawn(2)  # so the walk is the same for every n, until news arrives
    played, tables = [], np.zeros((STEPS + 1, *SHAPE))
    for t in range(1, STEPS + 1):
        played.append((step, draw_pairs(list({**model, step[:2]: step}), n_planning, planning)))
        Q = tables[t]
        Q[:] = tables[t - 1]
        dyna_q_update(Q, model, *played[-1], alpha, GAMMA)
        state = env.reset()[0] if step.terminated else step.next_state
        action = epsilon_greedy(Q[state], EPSILON, acting)
        next_state, reward, terminated, _, _ = env.step(action)
        step = Step(state, action, reward, next_state, terminated)
    return played, tables


def dyna_steps(dyna_q_update: Function | None = None) -> Frame:
    """Dyna-Q after its first sight of the goal, beside Q-learning on the same real steps."""
    student = Student("dyna_q_update", dyna_q_update)

    @functools.lru_cache(maxsize=1)
    def learned(n_planning: int, alpha: float, seed: int, yours: bool) -> Any:
        played, tables = _play(n_planning, alpha, seed)

        def again(update: Function) -> Floats:
            Q, model, history = np.zeros(SHAPE), _remembered(_first_episode(seed)[:-1]), np.zeros_like(tables)
            for t, (step, pairs) in enumerate(played, start=1):
                update(Q, model, step, list(pairs), alpha, GAMMA)
                history[t] = Q
            return history

        plain = again(lambda Q, _model, step, _pairs, *rates: q_learning_update(Q, step, *rates))
        glow = Note("The agent takes the amber arrow for real. A cell glows when a replay changes one of its values.")
        comparison = student.compare(again, "step", first=0) if yours else Comparison(tables, None, None, glow)
        return [step for step, _ in played], comparison, plain

    def draw(rewind: Rewind, n_planning: int, alpha: float, seed: int, yours: bool = False) -> Drawn:
        steps, tables, plain = learned(n_planning, alpha, seed, yours)
        now = rewind.over(STEPS, tables.parts_at)
        changed = tables.expected[now] != tables.expected[max(now - 1, 0)]
        if now:
            changed[steps[now - 1][:2]] = False
        known, rival = (np.count_nonzero(Q[now].any(axis=1)) for Q in (tables.expected, plain))
        lines = [
            f"Real steps: {now}. Replays: {now * n_planning:,}.",
            f"Cells that have heard of the goal: {known} with Dyna-Q, {rival} with Q-learning.",
        ]
        episode = 1 + sum(step.terminated for step in steps[: max(now - 1, 0)])
        title = f"Dyna-Q, episode {episode}" if now else f"Dyna-Q, after {len(_first_episode(seed)) - 1:,} blind steps"
        small = _small(MAZE, plain[now], "Q-learning, same steps")
        marks = {"step": steps[now - 1] if now else None, "traces": 0.6 * changed.any(axis=1)}
        return _panels(tables, now, title, small, lines, **marks), tables.verdict

    return Frame(
        draw,
        rewind=Rewind("step", start=8, per_second=4),
        n_planning=controls.stops("replays n", 50, [0, 5, 10, 20, 50]),
        alpha=slider("α", 1, 0.1, 1, 0.1),
        seed=controls.seed(4),  # a middling one: with some, five replays a step never meet the news
        **student.offer(),
    )


CHANGES = {"blocking": ("right", "left"), "shortcut": ("left", "both")}
SHORTEST = {"right": 10, "left": 16, "both": 10}
BEFORE, EPISODES, LONGEST = 50, 150, 1000
TICKS: dict[float, str] = {n: f"{n:,}" for n in (10, 16, 30, 100, 300, LONGEST)}


def changing_maze() -> Frame:
    """Dyna-Q against Dyna-Q+, in a maze whose wall changes after 50 episodes."""
    mazes = {gap: worlds.gap_maze(gap, LONGEST) for gap in SHORTEST}

    @functools.lru_cache(maxsize=8)
    def run(function: Function, gaps: tuple[str, str], episodes: int, seed: int, **bonus: float) -> Any:
        settings = {"n_planning": 10, "alpha": 1, "gamma": GAMMA, "epsilon": EPSILON, **bonus}
        return single_run(function, mazes[gaps[0]], episodes, seed, (BEFORE, mazes[gaps[1]]), **settings)

    def draw(gaps: tuple[str, str], kappa: float, episodes: int, seed: int) -> Drawn:
        runs = {
            "Dyna-Q": (ORANGE, run(reference.dyna_q, gaps, episodes, seed)),
            "Dyna-Q+": (BLUE, run(reference.dyna_q_plus, gaps, episodes, seed, kappa=kappa)),
        }
        chart = drawing.chart(
            *(Line(lengths, label=name, colour=colour, width=1.8) for name, (colour, (_, lengths)) in runs.items()),
            Exact(np.repeat([SHORTEST[gap] for gap in gaps], 2), [0, BEFORE, BEFORE, EPISODES], label="shortest route"),
            Mark(x=BEFORE, label="the wall changes"),
            x=Axis("episode", 0, EPISODES),
            y=Axis("steps in the episode", 8, 1.6 * LONGEST, log=True, ticks=TICKS),
            width=540,
            height=410,
        )
        maze = mazes[gaps[episodes > BEFORE]]
        routes = [
            _small(maze, Q, f"{name}: greedy route", path=greedy_route(maze, Q)) for name, (_, (Q, _)) in runs.items()
        ]
        note = Note(f"One run each, with n = 10, α = 1 and ε = {EPSILON}. Episodes are cut at {LONGEST:,} steps.")
        return beside(chart, stacked(*routes, gap=4)), note

    return Frame(
        draw,
        gaps=controls.choice("maze", CHANGES),
        kappa=controls.stops("κ", 0.001, [0, 0.0003, 0.0006, 0.001, 0.0015, 0.002, 0.003]),
        episodes=slider("episodes", EPISODES, 1, EPISODES, 1),
        seed=controls.seed(),
    )


UPDATES = 200


def sweeping_steps(prioritised_sweep: Function | None = None) -> Frame:
    """What one episode teaches, replayed in order of priority and replayed at random."""
    student = Student("prioritised_sweep", prioritised_sweep)

    @functools.lru_cache(maxsize=1)
    def at_random(seed: int) -> Floats:
        episode, Q, tables = _first_episode(seed), np.zeros(SHAPE), np.zeros((UPDATES + 1, *SHAPE))
        model = _remembered(episode)
        for t, pair in enumerate([episode[-1][:2], *draw_pairs(list(model), UPDATES - 1, np.random.default_rng(seed))]):
            q_learning_update(Q, model[pair], 1, GAMMA)
            tables[t + 1] = Q
        return tables

    @functools.lru_cache(maxsize=1)
    def swept(theta: float, seed: int) -> tuple[Comparison, Floats]:
        """Rewards too small to see leave no ties in the queue, so every right answer sweeps in the same order."""
        episode, dust = _first_episode(seed), 1e-5 * np.random.default_rng(0).random(SHAPE)
        steps = [step._replace(reward=step.reward + float(dust[pair])) for pair, step in _remembered(episode).items()]
        queues = []

        def sweep(function: Function) -> Floats:
            model, Q, priority, tables = _remembered(steps), np.zeros(SHAPE), np.zeros(SHAPE), [np.zeros(SHAPE)]
            priority[episode[-1][:2]] = 1
            queues.append(priority.copy())
            for _ in range(UPDATES):
                function(Q, model, priority, 1, 1.0, GAMMA, theta)
                tables.append(Q.copy())
                queues.append(priority.copy())
            return np.array(tables)

        return student.compare(sweep, first=0), np.array(queues[: UPDATES + 1])  # the reference runs first

    def draw(rewind: Rewind, theta: float, seed: int) -> Drawn:
        (tables, queues), uniform = swept(theta, seed), at_random(seed)
        now = rewind.over(UPDATES, tables.parts_at)
        useful, lucky = (np.count_nonzero(Q[now]) for Q in (tables.expected, uniform))
        changed = tables.expected[now] != tables.expected[max(now - 1, 0)]
        step = next((step for step in _first_episode(seed) if changed[step[:2]]), None)
        title = f"Prioritised sweeping: {np.count_nonzero(queues[now]) or 'nothing'} in the queue"
        lines = [
            f"Updates that changed a value: {useful} by priority, {lucky} of {now} at random.",
            f"With this θ, the queue runs empty at update {np.count_nonzero(queues.any(axis=(1, 2)))}.",
        ]
        rival, glow = _small(MAZE, uniform[now], "Replays at random"), 0.6 * queues[now].max(axis=1)
        return _panels(tables, now, title, rival, lines, step=step, traces=glow), tables.verdict

    return Frame(
        draw,
        rewind=Rewind(start=1, per_second=4),
        theta=controls.stops("θ", 0.01, [0.01, 0.5, 0.6, 0.7, 0.8, 0.9]),  # few cells are worth under 0.5
        seed=controls.seed(),
    )
