"""A world's dynamics, stored sparsely, and how to sample them.

All outcomes lie in one record array, ordered by state and action. Those of `(state, action)` are
`outcomes[first[pair] : first[pair + 1]]`, where `pair = state * n_actions + action`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlcourse import validation

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated
Dynamics = Sequence[Sequence[Sequence[Outcome]]]  # [state][action]; a terminal state has no actions
Records = NDArray[Any]

RECORD = np.dtype([("probability", "f8"), ("next_state", "i8"), ("reward", "f8"), ("terminated", "?")], align=True)


def pack(dynamics: Dynamics) -> tuple[Records, NDArray[np.int64]]:
    """The checked `outcomes` and `first` arrays of a world."""
    n_actions = max(map(len, dynamics), default=0)
    if n_actions == 0:
        raise ValueError("A world needs at least one state that has an action.")
    outcomes: list[Outcome] = []
    first = [0]
    for state, actions in enumerate(dynamics):
        if len(actions) not in (0, n_actions):
            raise ValueError(f"State {state} has {len(actions)} actions, but others have {n_actions}.")
        for action in range(n_actions):
            if actions:
                outcomes += _possible(actions[action], dynamics, f"action {action} in state {state}")
            first.append(len(outcomes))
    return np.array(outcomes, dtype=RECORD), np.array(first)


def _possible(outcomes: Sequence[Outcome], dynamics: Dynamics, where: str) -> list[Outcome]:
    """The outcomes of one state and action that can happen, checked."""
    total = sum(outcome[0] for outcome in outcomes)
    if not abs(total - 1) <= validation.SUM_TOLERANCE or min(outcome[0] for outcome in outcomes) < 0:
        raise ValueError(f"The probabilities of {where} must be at least 0 and sum to 1, not {total:.6g}.")
    possible = []
    for probability, next_state, reward, terminated in outcomes:
        next_state = validation.index(f"After {where}, state", next_state, len(dynamics))
        if bool(terminated) == bool(dynamics[next_state]):
            raise ValueError(
                f"After {where}, terminated is {terminated} on reaching state {next_state}. "
                "It must be true exactly when that state has no actions."
            )
        if probability > 0:
            reward = validation.number(f"The reward of {where}", reward)
            possible.append((probability, next_state, reward, bool(terminated)))
    return possible


def draw(choices: Records, begin: int, end: int, rng: np.random.Generator) -> int:
    """An index in [begin, end), drawn by the probabilities of those records. A certainty costs no draw."""
    if end - begin > 1:
        remaining = rng.random() - choices[begin]["probability"]
        while remaining >= 0 and begin < end - 1:
            begin += 1
            remaining -= choices[begin]["probability"]
    return begin
