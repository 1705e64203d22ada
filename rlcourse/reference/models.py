"""Lesson 02. Estimate T and R by counting, then plan as if they were true."""

from collections.abc import Sequence

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds import Step


def estimate_model(transitions: Sequence[Step], n_states: int, n_actions: int) -> tuple[Floats, Floats]:
    """Each transition's share of its state and action, and its mean reward. What was never seen stays 0."""
    counts = np.zeros((n_states, n_actions, n_states))
    totals = np.zeros((n_states, n_actions, n_states))
    for step in transitions:
        counts[step.state, step.action, step.next_state] += 1
        totals[step.state, step.action, step.next_state] += step.reward
    T = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
    R = totals / np.maximum(counts, 1)
    return T, R
