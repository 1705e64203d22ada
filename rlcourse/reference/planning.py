"""Lesson 00. With a known model, the target is an exact expectation: Σ T[s, a, s'] (R[s, a, s'] + γ V[s'])."""

from collections.abc import Callable

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds import Diverges

THRESHOLD = 1e-8
MAX_SWEEPS = 100_000


def q_from_v(T: Floats, R: Floats, V: Floats, gamma: float) -> Floats:
    """Q[s, a]: take the action, then collect V."""
    return (T * (R + gamma * V)).sum(axis=2)


def settle(sweep: Callable[[Floats], Floats], V: Floats) -> Floats:
    """Repeat a sweep until no value changes by THRESHOLD."""
    for _ in range(MAX_SWEEPS):
        V, old = sweep(V), V
        if np.abs(V - old).max() < THRESHOLD:
            return V
    raise Diverges(f"The values have not settled after {MAX_SWEEPS:,} sweeps. With gamma = 1 they can diverge.")


def evaluate_policy(T: Floats, R: Floats, policy: Floats, gamma: float) -> Floats:
    """V(s) ← Σ π(a|s) Q(s, a)."""
    return settle(lambda V: (policy * q_from_v(T, R, V, gamma)).sum(axis=1), np.zeros(len(T)))


def value_iteration(T: Floats, R: Floats, gamma: float) -> Floats:
    """V(s) ← max Q(s, a)."""
    return settle(lambda V: q_from_v(T, R, V, gamma).max(axis=1), np.zeros(len(T)))
