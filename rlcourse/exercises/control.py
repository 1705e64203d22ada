"""The exercises of 07_control."""

import copy
import math
from typing import Any

import numpy as np

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import control_cases as cases
from rlcourse.exercises import monte_carlo
from rlcourse.exercises.action_values import ACTIONS, STATES, Updating
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding, Fault, table_fault
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.known import double_q, expected_sarsa, pairs, softmax
from rlcourse.reference.control import double_q_update
from rlcourse.validation import Floats
from rlcourse.worlds import Step


class UpdatingTwo(Coding):
    """The result is the two tables that were handed in."""

    def call(self, answer: Function, case: Case) -> Any:
        answer(*case.values())
        return [case["Q1"], case["Q2"]]

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        return table_fault("Q1", got[0], expected[0]) or table_fault("Q2", got[1], expected[1])

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        if variant is not double_q.own_coin:
            return super().matches(variant, case, outcome)
        sides = (self.expected(copy.deepcopy(case) | {"heads": heads}) for heads in (True, False))
        return any(self.same(outcome.value, tables) for tables in sides)


def learn_by_coins(episode: list[Step], coins: list[bool], Q1: Floats, Q2: Floats, alpha: float, gamma: float) -> Any:
    for step, heads in zip(episode, coins, strict=True):
        double_q_update(Q1, Q2, step, alpha, gamma, heads)
    return [Q1[0, 0], Q2[1, 0], Q2[0, 1], Q1[1, 1]]


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """The tables disagree in both states, until the second step changes Q2's mind about B."""
    episode = [
        Step(0, 0, pick(range(1, 6)), 1, False),
        Step(1, 0, pick(range(-19, -14)), 0, False),
        Step(0, 1, pick(range(-5, 0)), 1, False),
        Step(1, 1, pick(range(1, 10)), 2, True),
    ]
    Q1 = np.array([[pick((-12, -16)), pick((26, 30))], [pick((-4, -8)), pick((20, 24))], [20, 12]], dtype=float)
    Q2 = np.array([[pick((14, 18)), pick((-6, -10))], [pick((6, 8)), pick((4, 5))], [10, 30]], dtype=float)
    settings = {"alpha": pick((0.2, 0.4)), "gamma": 0.5}
    return {"episode": episode, "coins": [True, False, False, True], "Q1": Q1, "Q2": Q2, **settings}


def trace_statement(episode: list[Step], coins: list[bool], Q1: Floats, Q2: Floats, alpha: float, gamma: float) -> str:
    rows = zip(STATES, np.hstack([Q1, Q2]), strict=True)
    steps = [
        f"| {STATES[state]} | {ACTIONS[action]} | ${reward:+}$ | {STATES[to]} | {ends} | {double_q.COIN[heads]} |"
        for (state, action, reward, to, ends), heads in zip(episode, coins, strict=True)
    ]
    return "\n".join(
        [
            f"Use $\\alpha = {alpha}$ and $\\gamma = {gamma}$, and start from these tables.\n",
            "| | $Q_1$ left | $Q_1$ right | $Q_2$ left | $Q_2$ right |\n|:-:|:-:|:-:|:-:|:-:|",
            *(f"| {name} | {' | '.join(f'${value:g}$' for value in row)} |" for name, row in rows),
            "\n| state | action | reward | next state | terminated | coin |\n|:-:|:-:|:-:|:-:|:-:|:-:|",
            *steps,
        ]
    )


POOR, GOOD, POOR_PULLS = 2, 3, 6  # the lesson's two arms, with α = 0.5


def start_objection(answer: Any) -> Objection | None:
    """Each pull halves the poor arm's excess over 2, and it is pulled again for as long as its estimate is above 3."""
    start = float(results.read(answer, ()))
    if not math.isfinite(start):
        raise results.Misshapen(f"expected a finite number, got {start}")
    if start <= GOOD:
        why = "The start must be above what even the good arm pays, or a pull of it is no disappointment."
        return Objection(f"{start:g} is not an optimistic start", why, "not-optimistic")
    pulls = math.ceil(math.log2((start - POOR) / (GOOD - POOR)))
    if pulls == POOR_PULLS:
        return None
    finding = f"from {start:g}, the poor arm is pulled {'fewer' if pulls < POOR_PULLS else 'more'} than six times"
    if start == POOR + (GOOD - POOR) * 2 ** (POOR_PULLS - 1):
        why = "Five pulls take its estimate to exactly 3. The good arm's never gets there, except by rounding."
        return Objection(finding, why, "on-the-boundary")
    why = "Where is the good arm's estimate heading? And what does each pull do to the gap between the other's and 2?"
    return Objection(finding, why)


EXERCISES = (
    Coding(
        reference.first_visit_q,
        "Monte Carlo control",
        cases.first_visit_cases,
        pairs.FIRST_VISIT_Q,
        cases.PAIR_TRAITS,
        "Q",
        monte_carlo.TOLERANCE,
    ),
    Updating(
        reference.expected_sarsa_update,
        "Expected SARSA",
        cases.expected_cases,
        expected_sarsa.EXPECTED_SARSA_UPDATE,
        cases.EXPECTED_TRAITS,
        "Q",
    ),
    UpdatingTwo(
        reference.double_q_update,
        "Double Q-learning",
        cases.double_cases,
        double_q.DOUBLE_Q_UPDATE,
        cases.DOUBLE_TRAITS,
    ),
    HandTrace(
        "double_q_trace",
        "Double Q-learning",
        learn_by_coins,
        trace_numbers,
        trace_statement,
        ["Q1(A, left)", "Q2(B, left)", "Q2(A, right)", "Q1(B, right)"],
        double_q.DOUBLE_Q_TRACE,
    ),
    Coding(
        reference.sarsa_lambda_replay,
        "SARSA(λ)",
        cases.replay_cases,
        pairs.SARSA_LAMBDA_REPLAY,
        cases.PAIR_TRAITS,
        "Q",
        monte_carlo.TOLERANCE,
    ),
    Puzzle("optimistic_start", "Optimistic starts", start_objection, "one number"),
    Coding(
        reference.softmax,
        "Softmax",
        cases.softmax_cases,
        softmax.SOFTMAX,
        cases.SOFTMAX_TRAITS,
        "chances",
        advice={
            "not-a-number": "The result holds NaN or infinity. Can an exponential overflow, or their sum be 0?",
            "wrong-shape": "Return the chance of every action, in one row. It is the agent that draws by them.",
        },
    ),
)
