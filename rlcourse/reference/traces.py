"""Lesson 05. Targets between TD's and Monte Carlo's.

G(t:t+n) = R(t+1) + γ R(t+2) + ... + γ^(n−1) R(t+n) + γ^n V(S(t+n))      the n-step return
G(t, λ)  = (1 − λ) Σ λ^(n−1) G(t:t+n)                                    the λ-return

A window stops at the last step of its episode, and bootstraps there only if the episode was cut off.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rlcourse.reference.td import td_error
from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step

FADED = 1e-12  # a trace this small no longer moves a value


def value_after(V: Floats, step: Step) -> float:
    """V(S'), where nothing follows a terminal step."""
    return 0.0 if step.terminated else V[step.next_state]


def n_step_return(episode: Episode, t: int, n: int, V: Floats, gamma: float) -> float:
    """Up to n rewards from step t on, then the estimate of the rest."""
    window = episode[t : t + n]
    rewards = sum(gamma**k * step.reward for k, step in enumerate(window))
    return rewards + gamma ** len(window) * value_after(V, window[-1])


def n_step_td(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float, n: int) -> Floats:
    """V(S) ← V(S) + α (G(t:t+n) − V(S)) for each step in turn.

    G(t:t+n) is the whole return with its tail swapped for an estimate, so a large n costs no more than a small one.
    """
    for episode in episodes:
        T = len(episode)
        returns, discounts = np.zeros(T + 1), np.ones(T + 1)
        for t in range(T - 1, -1, -1):
            returns[t] = episode[t].reward + gamma * returns[t + 1]
            discounts[T - t] = gamma * discounts[T - t - 1]
        for t, step in enumerate(episode):
            end = min(t + n, T)
            G = returns[t] + discounts[end - t] * (value_after(V, episode[end - 1]) - returns[end])
            V[step.state] += alpha * (G - V[step.state])
    return V


def lambda_return(episode: Episode, t: int, lam: float, V: Floats, gamma: float) -> float:
    """The n-step returns, weighted by (1 − λ) λ^(n−1). The longest takes the weight that is left."""
    N = len(episode) - t
    shorter = sum((1 - lam) * lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N))
    return shorter + lam ** (N - 1) * n_step_return(episode, t, N, V, gamma)


def lambda_returns(episode: Episode, lam: float, V: Floats, gamma: float) -> Floats:
    """Every step's λ-return in one pass: G(t) = R + γ ((1 − λ) V(S') + λ G(t+1))."""
    returns = np.zeros(len(episode))
    for t in range(len(episode) - 1, -1, -1):
        estimate = value_after(V, episode[t])
        later = returns[t + 1] if t + 1 < len(episode) else estimate
        returns[t] = episode[t].reward + gamma * ((1 - lam) * estimate + lam * later)
    return returns


def offline_lambda_return(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float, lam: float) -> Floats:
    """When an episode is over, work out its λ-returns, then move each state towards its own, in time order."""
    for episode in episodes:
        returns = lambda_returns(episode, lam, V, gamma)
        for t, step in enumerate(episode):
            V[step.state] += alpha * (returns[t] - V[step.state])
    return V


def enlist(state: int, eligible: NDArray[np.int64], count: int, traces: Floats) -> int:
    """Add `state` to the first `count` of `eligible`, drop those whose traces have faded, and return the new count."""
    if traces[state] > FADED:
        return count
    kept = 0
    for other in eligible[:count]:
        eligible[kept] = other
        kept += traces[other] > FADED
    eligible[kept] = state
    return kept + 1


def td_lambda(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float, lam: float) -> Floats:
    """Every state shares in each TD error by its trace, which accumulates and decays by γλ.

    Only the states visited lately have a trace, so a step costs no more in a large world than in a small one.
    """
    for episode in episodes:
        traces, eligible, count = np.zeros(len(V)), np.empty(len(V), np.int64), 0
        for step in episode:
            delta = td_error(V, step, gamma)
            count = enlist(step.state, eligible, count, traces)
            traces[step.state] += 1
            for state in eligible[:count]:
                V[state] += alpha * delta * traces[state]
                traces[state] *= gamma * lam
    return V


def true_online_td_lambda(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float, lam: float) -> Floats:
    """TD(λ) with Dutch traces, corrected for how far V(S) has drifted since the last step bootstrapped from it."""
    for episode in episodes:
        traces, v_old = np.zeros(len(V)), 0.0
        for step in episode:
            delta = td_error(V, step, gamma)
            drift = V[step.state] - v_old
            v_old = value_after(V, step)
            traces[step.state] = (1 - alpha) * traces[step.state] + 1
            for state in range(len(V)):
                V[state] += alpha * (delta + drift) * traces[state]
                traces[state] *= gamma * lam
            V[step.state] -= alpha * drift
    return V
