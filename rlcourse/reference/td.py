"""Lesson 04. The target is one reward plus the estimate of the rest: R + γ V(S')."""

from collections.abc import Sequence

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds import Diverges, Episode, Step

THRESHOLD = 1e-6
MAX_PASSES = 100_000


def td_error(V: Floats, step: Step, gamma: float) -> float:
    """δ = R + γ V(S') − V(S), where nothing follows a terminal step."""
    future = 0.0 if step.terminated else V[step.next_state]
    return step.reward + gamma * future - V[step.state]


def td0(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float) -> Floats:
    """V(S) ← V(S) + α δ after every step."""
    for episode in episodes:
        for step in episode:
            V[step.state] += alpha * td_error(V, step, gamma)
    return V


def batch_td(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float) -> Floats:
    """Add up α δ over all the steps, change V by the total, and repeat until it settles."""
    for _ in range(MAX_PASSES):
        change = np.zeros(len(V))
        for episode in episodes:
            for step in episode:
                change[step.state] += alpha * td_error(V, step, gamma)
        V += change
        largest = np.abs(change).max()
        if largest < THRESHOLD:
            return V
        if not largest < 1e100:
            break
    raise Diverges("Batch TD does not settle. Keep alpha below 1 / (the most visits to any one state).")
