"""Known models, T and R, for the cases of planning exercises: how to draw, solve and show them."""

import numpy as np
from numpy.random import Generator

from rlcourse.exercises import drawn, showing
from rlcourse.exercises.coding import Case, Traits
from rlcourse.validation import Floats

SHARES: dict[int, list[tuple[float, ...]]] = {
    1: [(1.0,)],
    2: [(0.2, 0.8), (0.3, 0.7), (0.4, 0.6)],
    3: [(0.1, 0.3, 0.6), (0.2, 0.3, 0.5)],
}
MAX_ACTIONS_SHOWN = 16


def shares(rng: Generator, n: int) -> Floats:
    """n different probabilities."""
    return rng.permutation(np.array(drawn.one_of(rng, SHARES[n]), dtype=float))


def model(rng: Generator, layout: str, rewards: str = "mixed") -> tuple[Floats, Floats]:
    """T and R from a layout such as "0 1, 1; end", with drawn probabilities and rewards of one kind.

    Semicolons separate the states and commas their actions. Each action lists the states where it can lead.
    """
    states = [state.split(",") for state in layout.split(";")]
    T = np.zeros((len(states), max(map(len, states)), len(states)))
    for state, actions in enumerate(states):
        for action, outcomes in enumerate(actions):
            if outcomes.strip() != "end":
                next_states = list(map(int, outcomes.split()))
                T[state, action, next_states] = shares(rng, len(next_states))
    R = np.zeros(T.shape)
    R[T > 0] = drawn.numbers(rng, int(np.count_nonzero(T)), rewards)
    return T, R


def live(T: Floats) -> np.ndarray:
    """Which states are not terminal."""
    return np.asarray(T.any(axis=(1, 2)))


def policy_values(T: Floats, R: Floats, policy: Floats, gamma: float) -> Floats:
    """Exactly, by a linear solve. With γ = 1 the policy must end."""
    moves, rewards = np.einsum("sa,san->sn", policy, T), np.einsum("sa,san,san->s", policy, T, R)
    return np.linalg.solve(np.eye(len(T)) - gamma * moves, rewards).astype(float)


def model_rows(case: Case) -> showing.Rows:
    """A row for each state and action, then the case's other arguments."""
    T, R = case["T"], case["R"]
    rows = []
    for state, action in np.argwhere(T.any(axis=2))[:MAX_ACTIONS_SHOWN]:
        outcomes = [
            f"{T[state, action, landing]:g} ─({R[state, action, landing] + 0.0:+g})→ {landing}"
            for landing in np.flatnonzero(T[state, action])
        ]
        rows.append((f"state {state}, action {action}", "   ".join(outcomes)))
    if (hidden := T.any(axis=2).sum() - len(rows)) > 0:
        rows.append(("", f"… {hidden} more"))
    rows += [(f"state {state}", "terminal") for state in np.flatnonzero(~live(T))]
    others = {name: value for name, value in case.items() if name not in ("T", "R")}
    return [("T and R", "probability ─(reward)→ next state"), *rows, *showing.case_rows(others)]


def _has_loop(case: Case) -> bool:
    return bool(np.linalg.matrix_power(case["T"].sum(axis=1), len(case["T"])).any())


MODEL_TRAITS: Traits = {
    "a terminal state": lambda case: not live(case["T"]).all(),
    "no terminal state": lambda case: live(case["T"]).all(),
    "a last state that is not terminal": lambda case: live(case["T"])[-1],
    "a terminal state that is not the last": lambda case: not live(case["T"])[:-1].all(),
    "an action with more than one outcome": lambda case: (case["T"] % 1).any(),
    "a state that can be visited twice": _has_loop,
    "more than two actions": lambda case: case["T"].shape[1] > 2,
    "a negative reward": lambda case: (case["R"] < 0).any(),
    "a reward of 0": lambda case: (case["R"][case["T"] > 0] == 0).any(),
    "gamma below 1": lambda case: case["gamma"] < 1,
    "gamma = 0": lambda case: case["gamma"] == 0,
    "gamma = 1": lambda case: case["gamma"] == 1,
}
