"""The widgets of 00_planning."""

import functools
from typing import NamedTuple

import numpy as np

from rlcourse import reference, results, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import BLUE, ORANGE, Term, beside, caption, formula, grid, stacked
from rlcourse.reference import planning
from rlcourse.validation import Floats
from rlcourse.widgets.controls import Click, Clicks, Rewind, slider
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.screen import Note
from rlcourse.widgets.student import Student
from rlcourse.worlds import GridWorld
from rlcourse.worlds.planning_grids import intended_route

HALF_WIDTH = 420
ROUTE_GLOW = 0.45  # a line would run through the numbers
EVALUATION_SWEEPS, VALUE_SWEEPS = 120, 60


def _after(sweeps: int) -> str:
    return f"after {sweeps} sweep{'s' * (sweeps != 1)}"


def evaluation_sweeps(evaluate_policy: Function | None = None) -> Frame:
    """Iterative policy evaluation of random moves on the 4×4 grid, with the backup of a chosen cell."""
    world = worlds.two_corners()
    T, R, policy = world.T, world.R, world.policy_table()
    tables = [np.zeros(world.n_states)]
    for _ in range(EVALUATION_SWEEPS + 1):
        tables.append((policy * planning.q_from_v(T, R, tables[-1], 1)).sum(axis=1))
    comparison = Student("evaluate_policy", evaluate_policy).compare(
        lambda evaluate: evaluate(T.copy(), R.copy(), policy.copy(), 1.0), "state", first=0
    )
    board = functools.partial(grid, world, scale=(-22, 0), width=270, height=295)
    limits = [board(world.values(1), title="Exact values")]
    if comparison.yours is not None:
        limits.append(board(comparison.yours, title="Your result"))

    def draw(rewind: Rewind, clicks: tuple[Click, ...]) -> Drawn:
        sweep = rewind.over(EVALUATION_SWEEPS)
        state = next((click.state for click in reversed(clicks) if world.live[click.state]), 1)
        up, right, down, left = (
            Term(f"V({name})", tables[sweep][landing], ORANGE)
            for name, landing in zip(("up", "right", "down", "left"), T[state].argmax(axis=1), strict=True)
        )
        new = Term("V(s)", tables[sweep + 1][state], BLUE)
        picture = stacked(
            beside(board(tables[sweep], chosen=state, title=f"V {_after(sweep)}"), *limits),
            caption("The next sweep's backup of the outlined cell. A move off the grid stays put.", width=560),
            formula(new, "←", Term("r", -1), "+", "¼", "(", up, "+", right, "+", down, "+", left, ")", width=600),
            gap=6,
            centred=True,
        )
        return picture, comparison.verdict

    return Frame(draw, rewind=Rewind("sweep", per_second=3), clicks=Clicks())


class Round(NamedTuple):
    policy: Floats
    V: Floats
    Q: Floats


@functools.lru_cache(maxsize=64)
def _rounds(living_reward: float) -> tuple[GridWorld, list[Round]]:
    """Policy iteration in the 4×3 world, from random moves. The last round is optimal."""
    world = worlds.four_by_three(living_reward=living_reward)
    policy, rounds = world.policy_table(), []
    while True:
        V = world.values(1, policy)
        rounds.append(Round(policy, V, Q := world.action_values(V, 1)))
        if (Q.max(axis=1) - V).max() < planning.LEAST_GAIN:
            return world, rounds
        policy = reference.greedy_policy(Q)


def _stage(rounds: list[Round], step: int) -> tuple[str, str]:
    """A title and a caption. Even steps evaluate, and odd ones improve."""
    number, improves = divmod(step, 2)
    if step == 0:
        return "Random moves, evaluated", "The first policy takes all four actions equally often."
    if improves:
        changed = (rounds[number + 1].policy != rounds[number].policy).any(axis=1).sum()
        cells = f"{changed} cell{'s' * int(changed != 1)}"
        return (
            f"Improvement {number + 1}",
            f"The policy turns greedy, which changes {cells}. The values are still the old ones.",
        )
    done = " No action beats them, so it is optimal." * (number == len(rounds) - 1)
    return f"Policy {number}, evaluated", f"These are the values of the new policy.{done}"


def policy_rounds(greedy_policy: Function | None = None) -> Frame:
    """Policy iteration in Russell & Norvig's 4×3 world, one evaluation or improvement at a time."""
    student = Student("greedy_policy", greedy_policy)

    def draw(rewind: Rewind, living_reward: float) -> Drawn:
        world, rounds = _rounds(living_reward)

        def chosen_values(greedy: Function) -> list[Floats]:
            """What its choices are worth, which is the same however it breaks ties."""
            return [(results.as_array(greedy(Q.copy()), Q.shape) * Q).sum(axis=1) for _, _, Q in rounds]

        step = rewind.over(2 * len(rounds) - 2)
        title, story = _stage(rounds, step)
        board = functools.partial(grid, world, scale=1, width=HALF_WIDTH, height=340)
        picture = stacked(
            beside(
                board(rounds[step // 2].V, arrows=rounds[(step + 1) // 2].policy, title=title),
                board(rounds[-1].V, arrows=rounds[-1].policy, title="Exact optimal values and policy"),
            ),
            caption(story),
        )
        return picture, student.compare(chosen_values, "improvement").verdict

    return Frame(draw, rewind=Rewind("step", per_second=0.8), living_reward=slider("living reward", -0.04, -0.3, -0.01))


class Plan(NamedTuple):
    world: GridWorld
    T: Floats
    R: Floats
    tables: list[Floats]  # V after 0, 1, 2 ... sweeps
    exact: Floats | None  # None if the values diverge


_ledge = functools.lru_cache(maxsize=1)(worlds.ledge)


@functools.lru_cache(maxsize=8)
def _plan(gamma: float, slip: float, living_reward: float) -> Plan:
    world = _ledge(slip, living_reward)
    tables = [np.zeros(world.n_states)]
    for _ in range(VALUE_SWEEPS):
        tables.append(world.action_values(tables[-1], gamma).max(axis=1))
    try:
        exact = world.optimal_values(gamma)
    except worlds.Diverges:
        exact = None
    return Plan(world, world.T, world.R, tables, exact)


def value_sweeps(q_from_v: Function | None = None) -> Frame:
    """Value iteration on the ledge, with sliders for the discount, the slip and the living reward."""
    student = Student("q_from_v", q_from_v)

    def draw(rewind: Rewind, gamma: float, slip: float, living_reward: float) -> Drawn:
        world, T, R, tables, exact = _plan(gamma, slip, living_reward)
        sweep = rewind.over(VALUE_SWEEPS)
        before = tables[max(sweep - 1, 0)]
        comparison = student.compare(lambda backup: backup(T.copy(), R.copy(), before.copy(), gamma), "state", first=0)
        Q = comparison.expected if comparison.yours is None else comparison.yours
        Q = Q if sweep else np.zeros(Q.shape)
        board = functools.partial(grid, world, scale=10, width=HALF_WIDTH, height=370)
        title = f"V {_after(sweep)}" + " (your q_from_v)" * (comparison.yours is not None and sweep > 0)
        estimate = board(Q.max(axis=1), arrows=Q, title=title)
        if exact is None:
            warning = Note("With γ = 1, an agent that is paid to stay alive can collect without limit.", "differs")
            return beside(estimate, board(title="The values diverge")), warning, comparison.verdict
        best = world.action_values(exact, gamma)
        on_route = np.isin(np.arange(world.n_states), [step.state for step in intended_route(world, best)])
        limit = board(exact, arrows=best, traces=ROUTE_GLOW * on_route, title="Exact optimal values and route")
        return beside(estimate, limit), comparison.verdict

    return Frame(
        draw,
        rewind=Rewind("sweep", start=2, per_second=2),
        gamma=slider("γ", 0.95, 0, 1),
        slip=slider("slip", 0.2, 0, 0.5),
        living_reward=slider("living reward", 0, -2, 1, 0.05),
    )
