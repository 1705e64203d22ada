"""Lesson 03. The target is the return: G(t) = R(t+1) + γ G(t+1), and nothing follows the end."""

from collections.abc import Sequence

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds import Episode


def estimate_pi(n_points: int, rng: np.random.Generator) -> float:
    """The quarter disc covers π/4 of the unit square, so about that share of random points lands in it."""
    x, y = rng.random((2, n_points))
    return 4 * float(np.mean(x**2 + y**2 <= 1))


def discounted_returns(rewards: Sequence[float], gamma: float) -> Floats:
    """The return from each time step."""
    returns = np.zeros(len(rewards))
    G = 0.0
    for t in range(len(rewards) - 1, -1, -1):
        G = rewards[t] + gamma * G
        returns[t] = G
    return returns


def average_returns(episodes: Sequence[Episode], V: Floats, counts: Floats, gamma: float, every: bool) -> Floats:
    """N(S) ← N(S) + 1 and V(S) ← V(S) + (G − V(S)) / N(S), for `every` visit or only an episode's first."""
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        seen = np.zeros(len(V), dtype=np.bool_)
        for t, step in enumerate(episode):
            if every or not seen[step.state]:
                seen[step.state] = True
                counts[step.state] += 1
                V[step.state] += (returns[t] - V[step.state]) / counts[step.state]
    return V


def first_visit_mc(episodes: Sequence[Episode], n_states: int, gamma: float) -> Floats:
    """The mean return after each episode's first visit to a state."""
    return average_returns(episodes, np.zeros(n_states), np.zeros(n_states), gamma, every=False)


def every_visit_mc(episodes: Sequence[Episode], n_states: int, gamma: float) -> Floats:
    """The mean return after every visit to a state."""
    return average_returns(episodes, np.zeros(n_states), np.zeros(n_states), gamma, every=True)


def constant_alpha_mc(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float) -> Floats:
    """V(S) ← V(S) + α (G − V(S)) for every visit, in time order."""
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        for t, step in enumerate(episode):
            V[step.state] += alpha * (returns[t] - V[step.state])
    return V
