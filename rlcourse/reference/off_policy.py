"""Lesson 09. Follow b and learn about π: each action counts ρ = π(A|S) / b(A|S) times."""

from collections.abc import Sequence

import numpy as np

from rlcourse.reference.monte_carlo import discounted_returns
from rlcourse.reference.td import td_error
from rlcourse.validation import Floats
from rlcourse.worlds import Episode


def action_ratio(state: int, action: int, policy: Floats, behaviour: Floats) -> float:
    """ρ(t) = π(A|S) / b(A|S)."""
    return policy[state, action] / behaviour[state, action]


def importance_ratios(episode: Episode, policy: Floats, behaviour: Floats) -> Floats:
    """ρ(t:T−1) for each t: the product of the ratios of step t and of all later steps."""
    ratios = np.zeros(len(episode))
    product = 1.0
    for k in range(len(episode) - 1, -1, -1):
        product *= action_ratio(episode[k].state, episode[k].action, policy, behaviour)
        ratios[k] = product
    return ratios


def ordinary_average(
    episodes: Sequence[Episode], V: Floats, counts: Floats, policy: Floats, behaviour: Floats, gamma: float
) -> Floats:
    """N(S) ← N(S) + 1 and V(S) ← V(S) + (ρG − V(S)) / N(S), for an episode's first visit to S."""
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        ratios = importance_ratios(episode, policy, behaviour)
        seen = np.zeros(len(V), dtype=np.bool_)
        for t, step in enumerate(episode):
            state, rho = step.state, ratios[t]
            if not seen[state]:
                seen[state] = True
                counts[state] += 1
                V[state] += (rho * returns[t] - V[state]) / counts[state]
    return V


def ordinary_mc(episodes: Sequence[Episode], n_states: int, policy: Floats, behaviour: Floats, gamma: float) -> Floats:
    """Ordinary importance sampling: the mean of ρ(t:T−1) G(t) over the first visits to a state."""
    return ordinary_average(episodes, np.zeros(n_states), np.zeros(n_states), policy, behaviour, gamma)


def weighted_average(
    episodes: Sequence[Episode], V: Floats, counts: Floats, policy: Floats, behaviour: Floats, gamma: float
) -> Floats:
    """C(S) ← C(S) + ρ and V(S) ← V(S) + ρ / C(S) (G − V(S)), for an episode's first visit to S."""
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        ratios = importance_ratios(episode, policy, behaviour)
        seen = np.zeros(len(V), dtype=np.bool_)
        for t, step in enumerate(episode):
            state, rho = step.state, ratios[t]
            if not seen[state]:
                seen[state] = True
                counts[state] += rho
                if rho > 0:
                    V[state] += rho / counts[state] * (returns[t] - V[state])
    return V


def weighted_mc(episodes: Sequence[Episode], n_states: int, policy: Floats, behaviour: Floats, gamma: float) -> Floats:
    """Weighted importance sampling: the mean of G(t) over the first visits to a state, with weights ρ(t:T−1)."""
    return weighted_average(episodes, np.zeros(n_states), np.zeros(n_states), policy, behaviour, gamma)


def ordinary_q_mc(episodes: Sequence[Episode], policy: Floats, behaviour: Floats, gamma: float) -> Floats:
    """The mean of ρ(t+1:T−1) G(t) over the first visits to a pair: its own action is given, and needs no ratio."""
    Q, counts = np.zeros(policy.shape), np.zeros(policy.shape)
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma)
        ratios = importance_ratios(episode, policy, behaviour)
        seen = np.zeros(Q.shape, dtype=np.bool_)
        for t, step in enumerate(episode):
            pair = step.state, step.action
            rho = ratios[t + 1] if t + 1 < len(episode) else 1.0
            if not seen[pair]:
                seen[pair] = True
                counts[pair] += 1
                Q[pair] += (rho * returns[t] - Q[pair]) / counts[pair]
    return Q


def off_policy_td(
    episodes: Sequence[Episode], V: Floats, policy: Floats, behaviour: Floats, alpha: float, gamma: float
) -> Floats:
    """V(S) ← V(S) + α ρ δ after every step."""
    for episode in episodes:
        for step in episode:
            rho = action_ratio(step.state, step.action, policy, behaviour)
            V[step.state] += alpha * rho * td_error(V, step, gamma)
    return V
