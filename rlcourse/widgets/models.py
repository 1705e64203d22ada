"""The widgets of 02_model_based."""

import functools
from collections.abc import Callable

import numpy as np

from rlcourse import results, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import (
    BLUE,
    GREEN,
    ORANGE,
    Axis,
    Bars,
    Dots,
    Exact,
    Line,
    Yours,
    beside,
    caption,
    chart,
    grid,
    stacked,
)
from rlcourse.exercises.drawn_models import live
from rlcourse.exercises.recording import Recorder
from rlcourse.reference import models, planning
from rlcourse.validation import Floats
from rlcourse.widgets import controls
from rlcourse.widgets.controls import Click, Clicks
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.screen import Note
from rlcourse.widgets.student import Student
from rlcourse.worlds import GridWorld, Step, World

GAMMA = 0.9
EPISODES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100)
ACTIONS = ("up", "right", "down", "left")
LENGTHS = range(2, 21)
ROOMS = "...#...", "...#...", ".......", "...#...", "...#..."


@functools.lru_cache(maxsize=64)
def _experience(world: World, n_episodes: int, seed: int) -> list[Step]:
    """The steps of random episodes. More episodes with the same seed add to them."""
    episodes = models.collect_episodes(Recorder(world, n_episodes, seed), n_episodes, np.random.default_rng(seed))
    return [step for episode in episodes for step in episode]


def _clicked(clicks: tuple[Click, ...], world: World, otherwise: int) -> int:
    return next((click.state for click in reversed(clicks) if world.live[click.state]), otherwise)


def _planned(student: Student, plan: Callable[[Function], object], T: Floats, R: Floats) -> tuple[Floats, Floats, Note]:
    """The model's optimal values, the student's policy if it is one or else the reference's, and the verdict."""
    V = planning.value_iteration(T, R, GAMMA)
    Q = planning.q_from_v(T, R, V, GAMMA)
    known = live(T)[:, None]
    policies = []

    def worth(function: Function) -> Floats:
        """What its choices are worth in the model, which is the same however it breaks ties."""
        policy = np.where(known, results.as_array(plan(function), Q.shape), 1 / Q.shape[1])
        if (policy >= 0).all() and np.allclose(totals := policy.sum(axis=1, keepdims=True), 1):
            policies.append(policy / totals)
        return np.asarray((policy * Q).sum(axis=1))

    verdict = student.compare(worth, "state", first=0).verdict
    return V, policies[-1], verdict


def counted_model(estimate_model: Function | None = None) -> Frame:
    """How often each cell of the 4×3 world has tried an action, and one cell's estimated and true probabilities."""
    student = Student("estimate_model", estimate_model)
    world = worlds.four_by_three()
    T, width = world.T, world.shape[1]
    offsets = np.array([-width, 1, width, -1, 0])  # from a state to each of its possible next states

    def draw(episodes: int, action: int, seed: int, clicks: tuple[Click, ...]) -> Drawn:
        steps, state = _experience(world, episodes, seed), _clicked(clicks, world, 8)

        def tables(estimate: Function) -> Floats:
            T_hat, R_hat = estimate(list(steps), world.n_states, world.n_actions)
            return np.stack([results.as_array(table, T.shape) for table in (T_hat, R_hat)], axis=1)

        def outcomes(table: Floats) -> Floats:
            return np.asarray(table[state, action, (state + offsets) % world.n_states])

        comparison = student.compare(tables, "state", first=0)
        estimate = comparison.expected[:, 0]
        pairs = [step.state * world.n_actions + step.action for step in steps]
        tries = np.bincount(pairs, minlength=T[..., 0].size).reshape(T.shape[:2])
        counts = grid(
            world, tries[:, action], chosen=state, scale=(0, 100), title=f"Tries of “{ACTIONS[action]}”", width=380
        )
        chances = chart(
            Bars(outcomes(estimate), label="estimated", width=0.6),
            *(Exact([p, p], [x - 0.44, x + 0.44], width=2.2) for x, p in enumerate(outcomes(T), start=1) if p),
            None if comparison.yours is None else Yours(outcomes(comparison.yours[:, 0]), joined=False),
            x=Axis("where the agent went", 0.4, 5.6, ticks=dict(enumerate([*ACTIONS, "stayed"], start=1))),
            y=Axis("probability", 0, 1),
            title=f"“{ACTIONS[action].capitalize()}” from the outlined cell: N(s, a) = {tries[state, action]}",
            width=450,
        )
        untried, error = (tries[world.live] == 0), np.abs(estimate - T).max(axis=2)[world.live].mean()
        summary = (
            f"{len(steps):,} steps. Never tried: {untried.sum()} of the {untried.size} pairs of state and action. "
            f"A pair's largest error is {error:.2f} on average."
        )
        return stacked(beside(counts, chances, gap=28), caption(summary)), comparison.verdict

    return Frame(
        draw,
        episodes=controls.stops("episodes", 3, EPISODES, colour=BLUE),
        action=controls.choice("action", {name: action for action, name in enumerate(ACTIONS)}),
        seed=controls.seed(),
        clicks=Clicks(),
    )


_hallway = functools.lru_cache(maxsize=512)(worlds.hallway)


@functools.cache
def _random_moves(length: int, back_to_start: bool) -> Floats:
    """The chances of going from cell to cell of a hallway under random actions."""
    return np.asarray(_hallway(length, back_to_start).T.mean(axis=1)[:-1, :-1])


@functools.cache
def chances_of_prize(back_to_start: bool, steps: int) -> list[float]:
    """For each of `LENGTHS`, the exact chance that random actions end the hallway's episode within `steps`."""
    return [1 - np.linalg.matrix_power(_random_moves(n, back_to_start), steps)[0].sum() for n in LENGTHS]


def starved_model(plan_from_experience: Function | None = None) -> Frame:
    """One random episode in a corridor, the plan that it allows, and the exact chance that it finds the prize."""
    student = Student("plan_from_experience", plan_from_experience)

    def draw(cells: int, limit: int, back_to_start: bool, seed: int) -> Drawn:
        world = _hallway(cells, back_to_start, limit)
        steps, sizes = _experience(world, 1, seed), (world.n_states, world.n_actions)
        V, policy, verdict = _planned(
            student, lambda plan: plan([list(steps)], *sizes, GAMMA), *models.estimate_model(steps, *sizes)
        )
        if steps[-1].terminated:
            title = f"The plan, after finding the prize on step {len(steps):,}"
        else:
            furthest = 1 + max(step.next_state for step in steps)
            title = f"The plan, after no prize in {limit:,} steps: the agent got as far as cell {furthest}"
        arrows = policy @ np.eye(4)[[3, 1]]  # a hallway's two actions among a gridworld's four
        strip = grid(GridWorld(["S" + "." * (cells - 1) + "G"]), arrows=arrows, title=title, height=72)
        ticks = {float(n): str(n) for n in LENGTHS[::2]}
        values = chart(
            Bars(V[:-1], label="estimated", colour=GREEN),
            Exact(GAMMA ** np.arange(cells)[::-1]),
            x=Axis("cell", 0.4, LENGTHS[-1] + 0.6, ticks=ticks),
            y=Axis("optimal value", 0, 1),
            title=f"The model's values, with γ = {GAMMA}",
            width=400,
            height=280,
        )
        found = chances_of_prize(back_to_start, limit)[LENGTHS.index(cells)]
        odds = chart(
            Line(chances_of_prize(False, limit), LENGTHS, label="one cell back", colour=BLUE),
            Line(chances_of_prize(True, limit), LENGTHS, label="to the start", colour=ORANGE, dashed=True),
            Dots([found], [cells], radius=7, colour=ORANGE if back_to_start else BLUE),
            x=Axis("cells in the corridor", LENGTHS[0], LENGTHS[-1], ticks=ticks),
            y=Axis("chance", 0, 1),
            title=f"Exact chance of finding the prize in time: {found:.1%}",
            width=440,
            height=280,
        )
        wait = np.linalg.solve(np.eye(cells) - _random_moves(cells, back_to_start), np.ones(cells))[0]
        summary = caption(f"With no time limit, finding the prize takes {wait:,.0f} steps on average.")
        return stacked(strip, beside(values, odds), summary), verdict

    return Frame(
        draw,
        cells=controls.slider("cells", 5, LENGTHS[0], LENGTHS[-1], 1),
        limit=controls.stops("time limit", 100, (10, 20, 50, 100, 200, 500, 1000)),
        back_to_start=controls.choice("left goes", {"one cell back": False, "to the start": True}),
        seed=controls.seed(),
    )


@functools.cache
def _task(goal: int) -> tuple[GridWorld, Floats]:
    """The two rooms with an exit at `goal`, and their optimal values."""
    cells = np.array([list(row) for row in ROOMS])
    cells.flat[goal] = "G"
    world = GridWorld(["".join(row) for row in cells], slip=0.2)
    return world, planning.value_iteration(world.T, world.R, GAMMA)


def new_goal(plan_for_goal: Function | None = None) -> Frame:
    """A model learned in two rooms without any reward, and its plan for whichever cell is clicked."""
    student = Student("plan_for_goal", plan_for_goal)
    rooms = GridWorld(ROOMS, slip=0.2, max_steps=25)

    @functools.lru_cache(maxsize=64)
    def learned(episodes: int, seed: int) -> Floats:
        return models.estimate_model(_experience(rooms, episodes, seed), rooms.n_states, rooms.n_actions)[0]

    def draw(episodes: int, seed: int, clicks: tuple[Click, ...]) -> Drawn:
        T, goal = learned(episodes, seed), _clicked(clicks, rooms, 6)
        _, policy, verdict = _planned(
            student, lambda plan: plan(T.copy(), goal, 0.0, GAMMA), *models.goal_model(T, goal, 0.0)
        )
        world, best = _task(goal)
        V = world.values(GAMMA, policy)
        board = functools.partial(grid, world, scale=(0, 1), width=420, height=360)
        boards = beside(
            board(V, arrows=policy, title="The model's plan, and its true values"),
            board(best, arrows=world.action_values(best, GAMMA).round(6), title="Exact optimal policy and values"),
        )
        earned = f"From {episodes * rooms.max_steps:,} steps, the plan earns {V.sum() / best.sum():.1%} of the optimum."
        summary = f"{earned} In a cell with no arrow it moves at random."
        return stacked(boards, caption(summary)), verdict

    return Frame(
        draw, episodes=controls.stops("episodes", 20, EPISODES, colour=BLUE), seed=controls.seed(), clicks=Clicks()
    )
