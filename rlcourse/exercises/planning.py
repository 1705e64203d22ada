"""The exercises of 00_planning."""

from dataclasses import replace
from typing import Any

import numpy as np

from rlcourse import reference, results, worlds
from rlcourse.exercises import planning_cases as cases
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Traits
from rlcourse.exercises.drawn_models import MODEL_TRAITS
from rlcourse.exercises.known import backups
from rlcourse.exercises.known.evaluation import EVALUATE_POLICY
from rlcourse.exercises.known.policies import GREEDY_POLICY
from rlcourse.exercises.known.policy_iteration import POLICY_ITERATION
from rlcourse.exercises.known.sweeps import BLOWS_UP, Sweeps
from rlcourse.exercises.known.value_iteration import OPTIMISATION, VALUE_ITERATION
from rlcourse.exercises.mistakes import Mistake, only
from rlcourse.exercises.planners import Greedy, OnModel, Optimal, Sweeping
from rlcourse.validation import Floats
from rlcourse.worlds.planning_grids import intended_route

TOLERANCE = 2e-4  # a last change of 1e-6 leaves up to 1e-6 γ / (1 − γ), which is 2e-5 here


def two_sweeps(sweeping: Sweeps = OPTIMISATION) -> Any:
    """The function that gives V(A) and V(B) after one sweep, and after two."""
    one, two = replace(sweeping, count=lambda T: 1), replace(sweeping, count=lambda T: 2)
    return lambda T, R, gamma: [one(T, R, gamma)[:2], two(T, R, gamma)[:2]]


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """With one step left, B does best to stop. With two, it does best to go."""
    T, R = np.zeros((2, 3, 2, 3))
    stay, back = pick((0.2, 0.4, 0.6)), pick((0.7, 0.8, 0.9))
    T[:2, 0, 2], T[0, 1, :2], T[1, 1, [0, 2]] = 1, (stay, 1 - stay), (back, 1 - back)
    R[:2, 0, 2] = pick((2, 3, 4)), pick((1, 2, 3))
    R[0, 1, :2] = pick(range(20, 31)), pick(range(11, 16))
    R[1, 1, [0, 2]] = pick((0, 1)), pick((-1, -2, -3))
    return {"T": T.round(1), "R": R, "gamma": 0.5}


def trace_statement(T: Floats, R: Floats, gamma: float) -> str:
    states, actions = ("A", "B", "end"), ("stop", "go")
    rows = [
        f"| {states[s]} | {actions[a]} | {states[landing]} | {T[s, a, landing]:g} | ${R[s, a, landing]:g}$ |"
        for s, a, landing in np.argwhere(T)
    ]
    heading = ["| state | action | next state | probability | reward |", "|:-:|:-:|:-:|:-:|:-:|"]
    return "\n".join([f"Use $\\gamma = {gamma}$. The state *end* is terminal.", "", *heading, *rows])


SLIPS_ON_PAPER = {
    *("average-not-max", "no-discount", "misplaced-discount", "reward-not-weighted", "future-not-weighted"),
    *("probabilities-ignored", "value-of-own-state", "best-outcome"),
}
TRACE_MISTAKES = [
    Mistake(
        "sweep-in-place",
        "uses a new value within the sweep that produced it",
        "All of V₂ is computed from V₁, and all of V₁ from zeros.",
        two_sweeps(replace(OPTIMISATION, in_place_from=0)),
    ),
    Mistake(
        "action-not-chosen-again",
        "keeps the first sweep's best actions in the second",
        "With more steps left, another action may be better. Compare them afresh in every sweep.",
        two_sweeps(replace(OPTIMISATION, merge=lambda Q: Q[range(3), [1, 0, 0]])),
    ),
    *(
        mistake.with_versions(*(two_sweeps(version) for version in mistake.versions if isinstance(version, Sweeps)))
        for mistake in only(VALUE_ITERATION, SLIPS_ON_PAPER)
    ),
]

WANTED_ROUTE = [21, 14, 7, 0, 1, 2, 9]  # of worlds.ledge(): up, along the top, and down into the near exit
LIMITS = {"gamma": (0, 1), "slip": (0, 0.5), "living_reward": (-2, 1)}


def route_objection(answer: Any) -> Objection | None:
    """Each move of the route must be the one best action of its cell."""
    gamma, slip, living_reward = settings = results.read(answer, (3,))
    for (name, (low, high)), value in zip(LIMITS.items(), settings, strict=True):
        if not low <= value <= high:
            return Objection(f"{name} = {value:g}", f"Keep {name} between {low} and {high}.", "out-of-range")
    world = worlds.ledge(slip, living_reward)
    try:
        route = intended_route(world, world.action_values(world.optimal_values(gamma), gamma))
    except worlds.Diverges as error:
        return Objection(str(error), "An agent that is paid to live for ever takes no exit.", "reaches-no-exit")
    states = [WANTED_ROUTE[0], *(step.next_state for step in route)]
    if states == WANTED_ROUTE:
        return None
    finding = "Its route, by (row, column): " + " → ".join(world.labels[state] for state in states)
    if not route or not route[-1].terminated:
        text = "There the agent has no single best move, or prefers to go nowhere. Is either exit worth the trip?"
        return Objection(finding, text, "reaches-no-exit")
    if world.cells[states[-1]] == "X":
        return Objection(finding, "Living costs so much that the agent prefers the drop.", "jumps-off")
    if world.cells[states[-1]] == "G":
        return Objection(finding, "The agent makes for the far exit. What makes extra steps matter more?", "far-exit")
    return Objection(finding, "The agent takes the short way. What would make the ledge not worth it?", "short-way")


GREEDY_TRAITS: Traits = {
    "a tie for the best action": lambda case: (reference.greedy_policy(case["Q"]) % 1).any(),
    "a row whose values are all negative": lambda case: (case["Q"].max(axis=1) < 0).any(),
    "a row of zeros": lambda case: not case["Q"].any(axis=1).all(),
    "more than two actions": lambda case: case["Q"].shape[1] > 2,
    "more states than actions": lambda case: len(case["Q"]) > case["Q"].shape[1],
    "more actions than states": lambda case: len(case["Q"]) < case["Q"].shape[1],
}

SWEEP_ADVICE = {
    "values-blow-up": f"That is far beyond any possible return. {BLOWS_UP.why}",
    "wrong-shape": "Return V alone: one number for each state, terminal ones included.",
    "endless-loop": "The sweeps never stop. Print the largest change after each of the first few: it should shrink "
    "towards 0, and the loop should end once it is below the threshold.",
    "not-a-number": "The result holds NaN or infinity. If the values blew up: a new value replaces the old one, and "
    "every sum starts again from 0. And a terminal state is worth 0: an infinity left there spreads as NaN.",
}
POLICY_ADVICE = {
    "not-probabilities": "Each row of a policy holds probabilities: none below 0, and adding up to 1. When "
    "you choose an action, do the others in its row go to 0?",
    "wrong-shape": "A policy is one table of probabilities, with a row for each state and a column for each action.",
}
ROUND_ADVICE = {
    **POLICY_ADVICE,
    "endless-loop": "The rounds never stop. Does the improved policy replace the old one, and is it evaluated afresh? "
    "Does the test start anew each round, and allow for the small error that evaluation leaves?",
}

EXERCISES = (
    OnModel(reference.q_from_v, backups.SECTION, cases.lookahead_cases, backups.Q_FROM_V, MODEL_TRAITS, "Q"),
    Sweeping(
        reference.evaluate_policy,
        "Evaluating a policy",
        cases.evaluation_cases,
        EVALUATE_POLICY,
        {"a policy that splits its probability": lambda case: (case["policy"] % 1).any(), **MODEL_TRAITS},
        "V",
        TOLERANCE,
        SWEEP_ADVICE,
    ),
    Greedy(
        reference.greedy_policy,
        "Improving a policy",
        cases.greedy_cases,
        GREEDY_POLICY,
        GREEDY_TRAITS,
        advice=POLICY_ADVICE,
    ),
    Optimal(
        reference.policy_iteration,
        "Policy iteration",
        cases.improvement_cases,
        POLICY_ITERATION,
        MODEL_TRAITS,
        tolerance=TOLERANCE,
        advice=ROUND_ADVICE,
    ),
    HandTrace(
        "planning_trace",
        "Value iteration",
        two_sweeps(),
        trace_numbers,
        trace_statement,
        ["V1(A)", "V1(B)", "V2(A)", "V2(B)"],
        TRACE_MISTAKES,
    ),
    Sweeping(
        reference.value_iteration,
        "Value iteration",
        cases.optimisation_cases,
        VALUE_ITERATION,
        MODEL_TRAITS,
        "V",
        TOLERANCE,
        SWEEP_ADVICE,
    ),
    Puzzle("route_settings", "What the agent wants", route_objection, "three numbers, [gamma, slip, living_reward]"),
)
