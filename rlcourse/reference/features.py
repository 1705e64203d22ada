"""Lesson 10. A value is a weighted sum of features, so one update teaches every state that shares them."""

import math
from collections.abc import Sequence

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step


def group_features(n_states: int, group_size: int) -> Floats:
    """State aggregation: features[s, i] is 1 if state s is in group i, and otherwise 0."""
    features = np.zeros((n_states, math.ceil(n_states / group_size)))
    for state in range(n_states):
        features[state, state // group_size] = 1
    return features


def semi_gradient_td(episodes: Sequence[Episode], w: Floats, features: Floats, alpha: float, gamma: float) -> Floats:
    """w ← w + α (R + γ w·x(S') − w·x(S)) x(S) after every step."""
    for episode in episodes:
        for step in episode:
            x = features[step.state]
            future = 0.0 if step.terminated else features[step.next_state].dot(w)
            w += alpha * (step.reward + gamma * future - x.dot(w)) * x
    return w


def approximate_q_update(w: Floats, features: Floats, step: Step, alpha: float, gamma: float) -> Floats:
    """w ← w + α (R + γ max w·x(S', ·) − w·x(S, A)) x(S, A)."""
    x = features[step.state, step.action]
    future = 0.0 if step.terminated else features[step.next_state].dot(w).max()
    w += alpha * (step.reward + gamma * future - x.dot(w)) * x
    return w
