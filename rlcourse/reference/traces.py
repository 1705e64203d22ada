"""Lesson 05. Targets between TD's and Monte Carlo's."""

from collections.abc import Sequence

import numpy as np

from rlcourse.reference.td import td_error
from rlcourse.validation import Floats
from rlcourse.worlds import Episode


def td_lambda(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float, lam: float) -> Floats:
    """Every state shares in each TD error by its trace, which accumulates and decays by γλ."""
    for episode in episodes:
        traces = np.zeros(len(V))
        for step in episode:
            delta = td_error(V, step, gamma)
            traces[step.state] += 1
            for state in range(len(V)):
                V[state] += alpha * delta * traces[state]
                traces[state] *= gamma * lam
    return V
