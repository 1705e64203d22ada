"""Exact values from sparse outcomes, by solving the Bellman equation v = r + γ P v."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlcourse.validation import Floats
from rlcourse.worlds.outcomes import Records

ALMOST_ONE = 1 - 1e-10  # stands in for γ = 1 while comparing policies that may never end
ROUNDING = 1e-13  # relative differences below this are noise
MOST_DENSE = 90  # states: up to here, building a sparse matrix takes longer than solving a dense one


class Diverges(ValueError):
    """Some value is infinite, or an iteration does not settle."""


class Model(NamedTuple):
    outcomes: Records
    pairs: NDArray[np.int64]  # state * n_actions + action, for each outcome
    n_states: int
    n_actions: int


def action_values(model: Model, V: Floats, gamma: float) -> Floats:
    outcomes = model.outcomes
    future = np.where(outcomes["terminated"], 0.0, V[outcomes["next_state"]])
    terms = outcomes["probability"] * (outcomes["reward"] + gamma * future)
    totals: Any = np.bincount(model.pairs, terms, model.n_states * model.n_actions)
    return totals.reshape(model.n_states, model.n_actions)


def values(model: Model, policy: Floats, gamma: float) -> Floats:
    n = model.n_states
    chances = policy.ravel()[model.pairs] * model.outcomes["probability"]
    states, next_states = model.pairs // model.n_actions, model.outcomes["next_state"]
    rewards = np.bincount(states, chances * model.outcomes["reward"], n)
    if gamma == 1:
        trapped = _trapped(states[chances > 0], next_states[chances > 0], n)
        if rewards[trapped].any():
            state = np.flatnonzero(trapped & (rewards != 0))[0]
            raise Diverges(f"With gamma = 1 the values diverge: from state {state}, rewards never stop.")
        chances = np.where(trapped[states], 0.0, chances)
    if n <= MOST_DENSE:
        P = np.bincount(states * n + next_states, chances, n * n).reshape(n, n)
        return np.linalg.solve(np.eye(n) - gamma * P, rewards) + 0.0
    from scipy import sparse  # slow to import

    P = sparse.csc_array((chances, (states, next_states)), shape=(n, n))
    return sparse.linalg.spsolve(sparse.eye_array(n, format="csc") - gamma * P, rewards) + 0.0


def _trapped(states: Any, next_states: Any, n: int) -> NDArray[np.bool_]:
    """Which states lie in a class that these moves never leave."""
    from scipy import sparse

    moves = sparse.csr_array((np.ones(len(states)), (states, next_states)), shape=(n, n))
    _, classes = sparse.csgraph.connected_components(moves, connection="strong")
    leaving = classes[states] != classes[next_states]
    return ~np.isin(classes, classes[states[leaving]])


def optimal_policy(model: Model, gamma: float) -> Floats:
    """Policy iteration from the uniform policy, until a policy comes round again."""
    gamma = min(gamma, ALMOST_ONE)
    choices = np.eye(model.n_actions)
    policy = np.full((model.n_states, model.n_actions), 1 / model.n_actions)
    seen = set()
    while (key := hash(policy.tobytes())) not in seen:
        seen.add(key)
        Q = action_values(model, values(model, policy, gamma), gamma)
        improves = Q.max(axis=1) - (policy * Q).sum(axis=1) > ROUNDING * np.abs(Q).max(axis=1)
        policy = np.where(improves[:, None], choices[Q.argmax(axis=1)], policy)
    return policy
