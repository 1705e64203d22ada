"""The exercises of 06_q_learning."""

from typing import Any

import numpy as np

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import action_value_cases as cases
from rlcourse.exercises import planning, stuck
from rlcourse.exercises.acting import ACTING_ADVICE, Choosing, best
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle, name_slip
from rlcourse.exercises.coding import Case, Coding, Traits
from rlcourse.exercises.drawn_models import MODEL_TRAITS
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.known import control, exploring, q_updates
from rlcourse.exercises.known.q_iteration import Q_ITERATION
from rlcourse.exercises.mistakes import Mistake, only, without
from rlcourse.exercises.planners import Sweeping
from rlcourse.exercises.recording import ENV_ADVICE, ENV_MISTAKES
from rlcourse.exercises.replaying import Control
from rlcourse.exercises.traits import STEP_TRAITS
from rlcourse.reference.action_values import q_learning_update, sarsa_update
from rlcourse.reference.planning import q_from_v
from rlcourse.validation import Floats
from rlcourse.worlds import Step


class SweepingQ(Sweeping):
    def symptom(self, case: Case, held: list[Any]) -> str:
        """Flattened, Q is a table with one entry for each pair."""
        T, R, gamma = case.values()

        def sweep(flat: Floats) -> Floats:
            return q_from_v(T, R, flat.reshape(T.shape[:2]).max(axis=1), gamma).ravel()

        flattened = [value.ravel() if isinstance(value, np.ndarray) else value for value in held]
        return stuck.symptom(flattened, R.reshape(-1, len(R)), sweep)

    def ran_away(self, case: Case, outcome: Outcome) -> bool:
        """With γ = 1 values may grow only steadily, so a cap on the sweeps leaves them large, and not huge."""
        if outcome.problem:
            return super().ran_away(case, outcome)
        return stuck.is_growing([Q.max(axis=1) for Q in stuck.tables([outcome.value], case["T"].shape[:2])], case["R"])


class Updating(Coding):
    """The result is the table that was handed in."""

    def call(self, answer: Function, case: Case) -> Any:
        answer(*case.values())
        return case["Q"]


STATES, ACTIONS = "ABZ", ("left", "right")
ASKED = ((0, 1), (1, 0), (1, 1))


def learn_from(episode: list[Step], Q: Floats, alpha: float, gamma: float) -> Floats:
    for step in episode:
        q_learning_update(Q, step, alpha, gamma)
    return Q


def _learn_as_sarsa(episode: list[Step], Q: Floats, alpha: float, gamma: float) -> Floats:
    for step, following in zip(episode, [*episode[1:], episode[0]], strict=True):
        sarsa_update(Q, step, following.action, alpha, gamma)
    return Q


def _learn_from_old_table(episode: list[Step], Q: Floats, alpha: float, gamma: float) -> Floats:
    old = Q.max(axis=1)
    for state, action, reward, next_state, terminated in episode:
        Q[state, action] += alpha * (reward + gamma * old[next_state] * (not terminated) - Q[state, action])
    return Q


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """B's second-best action is taken first, and the episode ends in a state whose row is not 0."""
    episode = [
        Step(0, 1, pick(range(1, 6)), 1, False),
        Step(1, 0, pick(range(-5, 0)), 0, False),
        Step(0, 1, pick(range(-9, -5)), 1, False),
        Step(1, 1, pick(range(-19, -10)), 2, True),
    ]
    Q = [[pick((-12, -14, -16)), pick((-6, -8, -10))], [pick((2, 4)), pick((6, 8, 10))], [pick((20, 30)), 12]]
    return {"episode": episode, "Q": np.array(Q, dtype=float), "alpha": pick((0.2, 0.4)), "gamma": 0.5}


def trace_statement(episode: list[Step], Q: Floats, alpha: float, gamma: float) -> str:
    table = [f"| {name} | ${left:g}$ | ${right:g}$ |" for name, (left, right) in zip(STATES, Q, strict=True)]
    steps = [
        f"| {t} | {STATES[state]} | {ACTIONS[action]} | ${reward:+}$ | {STATES[next_state]} | {terminated} |"
        for t, (state, action, reward, next_state, terminated) in enumerate(episode)
    ]
    return "\n".join(
        [
            f"Use $\\alpha = {alpha}$ and $\\gamma = {gamma}$, and start from this table.\n",
            "| $Q$ | left | right |\n|:-:|:-:|:-:|",
            *table,
            "\n| step | state | action | reward | next state | terminated |\n|:-:|:-:|:-:|:-:|:-:|:-:|",
            *steps,
        ]
    )


ONLY_IN_CODE = (
    "bad-index",
    "end-guessed-from-state",
    "fields-out-of-order",
    "indices-swapped",
    "rounds-result",
    "state-used-as-value",
    "tilde-on-a-bool",
)
TRACE_MISTAKES = [
    *without(q_updates.Q_LEARNING_UPDATE, ONLY_IN_CODE),
    control.SARSA_TARGET.shown_by(_learn_as_sarsa),
    Mistake(
        "stale-values",
        "takes each max from the table as it was at the start",
        "Each update is made at once, and the next step already sees it.",
        _learn_from_old_table,
    ),
]

PATH, LEDGE = 1, np.array([10, 2, 2, -94])  # what the lesson's fork pays
TWO_DECIMALS = 0.005 + 1e-9


def _break_even(exploring_value: float) -> float:
    """The ε at which the ledge is worth as much as the path, if an exploring step there is worth this."""
    return (LEDGE.max() - PATH) / (LEDGE.max() - exploring_value)


def break_even_objection(answer: Any) -> Objection | None:
    epsilon, right = float(results.read(answer, ())), _break_even(LEDGE.mean())
    if abs(epsilon - right) <= TWO_DECIMALS:
        return None
    finding = f"at ε = {epsilon:g}, SARSA prefers the {'ledge' if epsilon < right else 'path'}"
    if not 0 <= epsilon <= 1:
        return Objection(f"ε = {epsilon:g}", "ε is a probability, between 0 and 1.", "out-of-range")
    slips = {
        "explores-non-greedy-only": (
            _break_even(LEDGE[1:].mean()),
            "Exploring draws from all four actions, the best too.",
        ),
        "epsilon-inverted": (1 - right, "ε is the chance of exploring, not of being greedy."),
        "explores-worst-only": (_break_even(LEDGE.min()), "Exploring is not always a fall: each action is as likely."),
        "chances-do-not-add-up": (_break_even(LEDGE[1:].sum() / 4), "The best action also gets its share of ε."),
    }
    hint = "How likely is each action on the ledge, and what is the ledge then worth on average?"
    return name_slip(epsilon, TWO_DECIMALS, slips, finding, hint)


CHOICE_TRAITS: Traits = {
    "a tie for the best action": lambda case: best(case["q_values"][None]).sum() > 1,
    "only negative values": lambda case: case["q_values"].max() < 0,
    "more than two actions": lambda case: len(case["q_values"]) > 2,
    "epsilon = 0": lambda case: case["epsilon"] == 0,
    "epsilon above 0": lambda case: case["epsilon"] > 0,
    "epsilon strictly between 0 and 1": lambda case: 0 < case["epsilon"] < 1,
}
UPDATE_TRAITS: Traits = {
    "only negative values in the next state's row": lambda case: case["Q"][case["step"].next_state].max() < 0,
    "an action other than 0": lambda case: case["step"].action > 0,
    **STEP_TRAITS,
}
CONTROL_TRAITS: Traits = {
    "episodes that are cut off": lambda case: not case["world"].outcomes["terminated"].any(),
    "episodes that terminate": lambda case: case["world"].outcomes["terminated"].any(),
    "more than one episode": lambda case: case["n_episodes"] > 1,
    "negative rewards": lambda case: (case["world"].outcomes["reward"] < 0).any(),
    "epsilon = 0": lambda case: case["epsilon"] == 0,
    "epsilon above 0": lambda case: case["epsilon"] > 0,
    "gamma above 0": lambda case: case["gamma"] > 0,
}
CONTROL_ADVICE = {
    **ENV_ADVICE,
    "wrong-shape": "Return the table alone, with a row for each of the env's states and a column for each action.",
    "episode-count": "Play exactly `n_episodes` episodes. Check your loop's range, how far `return` is indented, "
    "and that the flag which ends an episode is cleared for the next.",
    "rows-shared": "Every state has the same row. `[[0] * n] * m` repeats one list, and `Q[:, a]` is a whole column.",
    "table-not-zero": "Every entry starts at 0, and only the pair that was just tried is updated.",
}
GENERATOR_METHOD = only(ENV_MISTAKES, ["generator-method"])

EXERCISES = (
    SweepingQ(
        reference.q_iteration,
        "Q-iteration",
        cases.iteration_cases,
        Q_ITERATION,
        MODEL_TRAITS,
        "Q",
        planning.TOLERANCE,
        planning.SWEEP_ADVICE,
    ),
    Updating(
        reference.q_learning_update,
        "The Q-learning update",
        cases.update_cases,
        q_updates.Q_LEARNING_UPDATE,
        UPDATE_TRAITS,
        "Q",
    ),
    HandTrace(
        "q_trace",
        "The Q-learning update",
        learn_from,
        trace_numbers,
        trace_statement,
        [f"Q({STATES[state]}, {ACTIONS[action]})" for state, action in ASKED],
        TRACE_MISTAKES,
        asked=lambda Q: [Q[pair] for pair in ASKED],
    ),
    Choosing(
        reference.epsilon_greedy,
        exploring.SECTION,
        cases.choice_cases,
        [*exploring.COMMON, *exploring.RARER, *GENERATOR_METHOD],
        CHOICE_TRAITS,
        advice=ACTING_ADVICE,
    ),
    Control(
        reference.q_learning,
        "The whole agent",
        cases.control_cases,
        control.Q_LEARNING,
        CONTROL_TRAITS,
        "Q",
        1e-4,
        CONTROL_ADVICE,
    ),
    Control(reference.sarsa, "SARSA", cases.control_cases, control.SARSA, CONTROL_TRAITS, "Q", 1e-4, CONTROL_ADVICE),
    Puzzle("break_even_epsilon", "The cliff", break_even_objection, "one number"),
)
