"""Lesson 00. With a known model, the target is an exact expectation: Σ T[s, a, s'] (R[s, a, s'] + γ V[s'])."""

import numpy as np

from rlcourse.reference import divergence
from rlcourse.reference.divergence import Sweep
from rlcourse.validation import Floats
from rlcourse.worlds import Diverges

THRESHOLD = 1e-8
MAX_SWEEPS = 500_000
LEAST_GAIN = 1e-7  # above what evaluation leaves unsettled, so that ties cannot keep policy iteration going


def q_from_v(T: Floats, R: Floats, V: Floats, gamma: float) -> Floats:
    """Q[s, a]: take the action, then collect V."""
    return (T * (R + gamma * V)).sum(axis=2)


def settle(sweep: Sweep, V: Floats) -> Floats:
    """Repeat a sweep until no value changes by THRESHOLD. It serves a table of Q as well."""
    for count in range(MAX_SWEEPS):
        V, old = sweep(V), V
        if np.abs(V - old).max() < THRESHOLD:
            return V
        divergence.watch(sweep, old, count)
    raise Diverges(f"The values have not settled after {MAX_SWEEPS:,} sweeps. Use a smaller gamma.")


def evaluate_policy(T: Floats, R: Floats, policy: Floats, gamma: float) -> Floats:
    """V(s) ← Σ π(a|s) Q(s, a), with the average over actions taken once, ahead of the sweeps."""
    moves = np.einsum("sa,san->sn", policy, T)
    rewards = np.einsum("sa,san,san->s", policy, T, R)
    return settle(lambda V: rewards + gamma * (moves @ V), np.zeros(len(T)))


def greedy_policy(Q: Floats) -> Floats:
    """The best actions of each state share its probability equally."""
    is_best = np.equal(Q, np.max(Q, axis=1, keepdims=True))
    return is_best / is_best.sum(axis=1, keepdims=True)


def policy_iteration(T: Floats, R: Floats, gamma: float) -> Floats:
    """Evaluate, and turn greedy wherever that gains something, until it gains nothing."""
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        gains = Q.max(axis=1) - (policy * Q).sum(axis=1) > LEAST_GAIN
        if not gains.any():
            return policy
        policy[gains] = greedy_policy(Q)[gains]


def value_iteration(T: Floats, R: Floats, gamma: float) -> Floats:
    """V(s) ← max Q(s, a)."""
    return settle(lambda V: q_from_v(T, R, V, gamma).max(axis=1), np.zeros(len(T)))
