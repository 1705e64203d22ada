"""The exercises of 02_model_based."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import guard, showing
from rlcourse.exercises import model_cases as cases
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding, Fault, Traits, table_fault
from rlcourse.exercises.collecting import Collecting
from rlcourse.exercises.drawn_models import live, policy_values
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.known import backups, goal_plans, model_plans, models
from rlcourse.exercises.known.collecting import COLLECT_EPISODES, COLLECTING_ADVICE
from rlcourse.exercises.mistakes import Edit
from rlcourse.exercises.planners import Optimal
from rlcourse.exercises.planning import POLICY_ADVICE, TOLERANCE
from rlcourse.exercises.traits import EPISODE_TRAITS, STEP_TRAITS, steps_of
from rlcourse.reference.models import estimate_model
from rlcourse.reference.planning import q_from_v, value_iteration
from rlcourse.validation import Floats
from rlcourse.worlds import Diverges, Step


class Counting(Coding):
    """It returns the pair T, R."""

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        if not _is_pair(got):
            found = "None" if got is None else "something else"
            return Fault("result", f"expected the pair T, R, got {found}", "wrong-shape" if got else "missing-return")
        return table_fault("T", got[0], expected[0]) or table_fault("R", got[1], expected[1])

    def same(self, got: Any, theirs: Any) -> bool:
        if not (_is_pair(got) and _is_pair(theirs)):
            return super().same(got, theirs)
        return all(Coding.same(self, *tables) for tables in zip(got, theirs, strict=True))


def _is_pair(got: Any) -> bool:
    return isinstance(got, list) and len(got) == 2


@dataclass(frozen=True, eq=False, kw_only=True)
class OnEstimate(Optimal):
    """It returns a policy, which is judged in the model that its arguments imply."""

    implied: Callable[[Case], Case]  # T, R and gamma

    def model(self, case: Case) -> Case:
        return case if "R" in case else self.implied(case)

    def call(self, answer: Function, case: Case) -> Any:
        before = np.copy(case.get("T", 0))
        policy = answer(*case.values())
        if not np.array_equal(case.get("T", 0), before):
            raise guard.Halt("model-overwritten", goal_plans.T_CHANGED)
        return policy

    def expected(self, case: Case) -> Floats:
        T, R, gamma = self.model(case).values()
        return policy_values(T, R, Coding.expected(self, case), gamma)

    def values(self, case: Case, got: Any) -> Floats | Fault:
        return super().values(self.model(case), got)

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        return super().fault(self.model(case), got, expected)

    def ran_away(self, case: Case, outcome: Outcome) -> bool:
        return False

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        """A variant may raise an error in some cases, as the answer did."""
        try:
            if outcome.problem:
                variant(*case.values())
            return super().matches(variant, case, outcome)
        except (Diverges, IndexError, ValueError) as error:
            return outcome.detail.startswith(type(error).__name__)

    def describe(self, case: Case) -> showing.Rows:
        if "T" not in case:
            return showing.case_rows(case)
        T = case["T"]

        def landings(row: Floats) -> str:
            return ", ".join(f"{row[s]:g} to state {s}" for s in np.flatnonzero(row)) or "all 0"

        rows = [(f"T[{s}, {a}]", landings(T[s, a])) for s in np.flatnonzero(live(T)) for a in range(T.shape[1])]
        rows += [(f"T[{s}]", "all 0") for s in np.flatnonzero(~live(T))]
        return rows + showing.case_rows({name: value for name, value in case.items() if name != "T"})


def _repeats(case: Case, key: Callable[[Step], Any]) -> bool:
    return len({key(step) for step in steps_of(case)}) < len(steps_of(case))


COUNTING_TRAITS: Traits = {
    "a transition that is seen more than once": lambda case: _repeats(case, lambda s: (s[:2], s.next_state)),
    "an action with more than one outcome": lambda case: (estimate_model(*case.values())[0] % 1).any(),
    "more than one action": lambda case: case["n_actions"] > 1,
    "more actions than states": lambda case: case["n_actions"] > case["n_states"],
    **STEP_TRAITS,
}
GOAL_TRAITS: Traits = {
    "a negative living reward": lambda case: case["living_reward"] < 0,
    "a positive living reward": lambda case: case["living_reward"] > 0,
    "state 0 as its goal": lambda case: case["goal"] == 0,
    "an action that was never tried": lambda case: not case["T"][live(case["T"])].any(axis=2).all(),
    "an action with more than one outcome": lambda case: (case["T"] % 1).any(),
}

A, B, END = range(3)
LEFT, RIGHT = range(2)


def traced(episodes: list[list[Step]], gamma: float) -> list[float]:
    T, R = estimate_model(sum(episodes, []), 3, 2)
    V = value_iteration(T, R, gamma)
    return [T[A, LEFT, B], R[A, LEFT, B], V[B], q_from_v(T, R, V, gamma)[A, LEFT]]


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """Left from A reaches B three times in five. B's better action has the smaller total of rewards."""
    mean, better, best = pick(range(2, 10)), pick((LEFT, RIGHT)), pick(range(10, 26, 2))
    low, high = best - pick(range(5, 9)), best + pick(range(1, 4))
    first, second, third = (Step(A, LEFT, mean + gap, B, False) for gap in pick(((-1, 4, -3), (3, -5, 2), (-2, -1, 3))))
    episodes = [
        [first, Step(B, 1 - better, low, END, True)],
        [Step(A, LEFT, pick(range(-9, -5)), END, True)],
        [Step(A, RIGHT, pick(range(1, 5)), B, False), Step(B, better, best, END, True)],
        [second, Step(B, 1 - better, high, END, True)],
        [Step(A, LEFT, pick(range(-4, 0)), END, True)],
        [third],
    ]
    return {"episodes": episodes, "gamma": 0.5}


def trace_statement(episodes: list[list[Step]], gamma: float) -> str:
    states, actions = ("A", "B", "end"), ("left", "right")
    rows = []
    for number, episode in enumerate(episodes, start=1):
        cells = [f"{states[s]}, {actions[a]}, ${r}$, {states[landing]}" for s, a, r, landing, _ in episode]
        cells.append("" if episode[-1].terminated else "*cut off*")
        rows.append(f"| {number} | {cells[0]} | {cells[1]} |")
    opening = f"Each step reads *state, action, reward, next state*. Use $\\gamma = {gamma}$."
    return "\n".join([opening, "", "| episode | first step | second step |", "|:-:|:--|:--|", *rows])


TRACE_MISTAKES = [
    models.WRONG_TOTAL,
    models.SUM_OF_REWARDS,
    models.LATEST_REWARD,
    models.REWARD_OVER_TRIES,
    models.REWARD_BY_PAIR.shown_by(*models.r_is(f"{models.MEAN_BY_PAIR} * (T > 0)")),
    model_plans.RANDOM_VALUES.also(
        Edit(
            "V = value_iteration(T, R, gamma)",
            "V = [0, np.mean([s.reward for s in sum(episodes, []) if s.state == B]), 0] * np.ones(3)",
        )
    ),
    model_plans.NO_FUTURE.shown_by(Edit("gamma)[A, LEFT]", "0)[A, LEFT]")),
    model_plans.CUT_DROPPED.shown_by(Edit("sum(episodes, [])", "sum(episodes[:-1], [])")),
    backups.NO_DISCOUNT.shown_by(Edit("gamma)[A, LEFT]", "1)[A, LEFT]")),
]

MAX_MISLEADING_EPISODES = 5
POSSIBLE = (
    Step(0, 0, 7, 2, True),
    Step(0, 1, 0, 1, False),
    Step(0, 1, 0, 2, True),
    Step(1, 0, 10, 2, True),
    Step(1, 1, 2, 2, True),
)


def misleading_objection(answer: Any) -> Objection | None:
    if not isinstance(answer, list) or not all(isinstance(episode, list) and episode for episode in answer):
        raise results.Misshapen("expected a list of episodes, none of them empty")
    if any(not isinstance(step, list) for episode in answer for step in episode):
        raise results.Misshapen("expected a list of episodes, got a list of steps")
    tables = [results.read(episode, (len(episode), 5)).tolist() for episode in answer]
    if len(tables) > MAX_MISLEADING_EPISODES:
        return Objection(f"{len(tables)} episodes", "Five are enough. Which can you do without?", "too-many-episodes")
    episodes = []
    for i, table in enumerate(tables):
        if impossible := [row for row in table if tuple(row) not in POSSIBLE]:
            text = "Each step must match a row of the table, and be terminated exactly when it reaches state 2."
            return Objection(f"episode {i} holds {showing.value_text(impossible[0])}", text, "impossible-step")
        episode = [POSSIBLE[POSSIBLE.index(tuple(row))] for row in table]
        is_joined = all(step.next_state == following.state for step, following in pairwise(episode))
        if not (episode[0].state == 0 and is_joined and episode[-1].terminated):
            text = "An episode starts in state 0, each step starts where the one before arrived, and the last ends it."
            return Objection(f"episode {i} is not one whole episode", text, "not-an-episode")
        episodes.append(episode)
    steps = sum(episodes, [])
    if hidden := [step for step in POSSIBLE if step not in steps]:
        text = "Each of the five transitions must appear at least once."
        return Objection(f"{hidden[0]} never happens", text, "transition-hidden")
    T, R = estimate_model(steps, 3, 2)
    safe, risky = q_from_v(T, R, value_iteration(T, R, 1), 1)[0]
    if risky <= safe:
        finding = f"in the estimated model, action 0 is worth {safe:g} and action 1 is worth {risky:.3g}"
        return Objection(finding, "Which estimate would have to be larger, and what data makes it so?", "not-fooled")
    return None


PLAN_ADVICE = {**POLICY_ADVICE, "model-overwritten": "Leave the caller's T unchanged: work on a copy."}

EXERCISES = (
    Collecting(
        reference.collect_episodes,
        "Steps and episodes",
        cases.collecting_cases,
        COLLECT_EPISODES,
        advice=COLLECTING_ADVICE,
    ),
    Counting(
        reference.estimate_model, "Count and divide", cases.counting_cases, models.ESTIMATE_MODEL, COUNTING_TRAITS
    ),
    HandTrace(
        "model_trace",
        "Count and divide",
        traced,
        trace_numbers,
        trace_statement,
        ["p(B | A, left)", "r(A, left, B)", "V(B)", "Q(A, left)"],
        TRACE_MISTAKES,
    ),
    OnEstimate(
        reference.plan_from_experience,
        "Planning on the estimate",
        cases.experience_cases,
        model_plans.PLAN_FROM_EXPERIENCE,
        EPISODE_TRAITS,
        tolerance=TOLERANCE,
        advice=PLAN_ADVICE,
        implied=cases.estimated_model,
    ),
    Puzzle("misleading_episodes", "Is the plan any good?", misleading_objection, "a list of lists of Steps"),
    OnEstimate(
        reference.plan_for_goal,
        "What a model buys",
        cases.goal_cases,
        goal_plans.PLAN_FOR_GOAL,
        GOAL_TRAITS,
        tolerance=TOLERANCE,
        advice=PLAN_ADVICE,
        implied=cases.new_task,
    ),
)
