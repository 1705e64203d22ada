"""Lesson 06. Learn Q[state, action], so that acting needs no model."""

from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.reference.planning import q_from_v, settle
from rlcourse.validation import Floats
from rlcourse.worlds import Step

Env = Any  # a gymnasium.Env with Discrete spaces, already seeded


def q_iteration(T: Floats, R: Floats, gamma: float) -> Floats:
    """Q(s, a) ← Σ T[s, a, s'] (R[s, a, s'] + γ max Q(s', ·))."""
    return settle(lambda Q: q_from_v(T, R, Q.max(axis=1), gamma), np.zeros(T.shape[:2]))


def best_value(q_values: Floats) -> float:
    """The max, as a loop: compiled, it is many times quicker than numpy's."""
    best = q_values[0]
    for action in range(1, len(q_values)):
        best = max(best, q_values[action])
    return best


def epsilon_greedy(q_values: Floats, epsilon: float, rng: Generator) -> int:
    """With chance ε any action; otherwise a best one, with ties broken uniformly."""
    if rng.random() < epsilon:
        return int(rng.random() * len(q_values))
    best = best_value(q_values)
    ties = 0
    for value in q_values:
        ties += value == best
    wanted = int(rng.random() * ties) if ties > 1 else 0  # which of the best actions to take
    action = seen = 0
    for value in q_values[:-1]:
        seen += value == best
        action += seen <= wanted
    return int(action)


def q_learning_update(Q: Floats, step: Step, alpha: float, gamma: float) -> None:
    """Q(S, A) ← Q(S, A) + α (R + γ max Q(S', ·) − Q(S, A)), in place."""
    future = 0.0 if step.terminated else best_value(Q[step.next_state])
    Q[step.state, step.action] += alpha * (step.reward + gamma * future - Q[step.state, step.action])


def q_learning(env: Env, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Generator) -> Floats:
    """Act ε-greedily, and learn about the greedy policy."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = epsilon_greedy(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            q_learning_update(Q, Step(state, action, reward, next_state, terminated), alpha, gamma)
            state = next_state
    return Q


def sarsa_update(Q: Floats, step: Step, next_action: int, alpha: float, gamma: float) -> None:
    """Q(S, A) ← Q(S, A) + α (R + γ Q(S', A') − Q(S, A)), in place."""
    future = 0.0 if step.terminated else Q[step.next_state, next_action]
    Q[step.state, step.action] += alpha * (step.reward + gamma * future - Q[step.state, step.action])


def sarsa(env: Env, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Generator) -> Floats:
    """Act ε-greedily, and learn about that same policy."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        state, _info = env.reset()
        action = epsilon_greedy(Q[state], epsilon, rng)
        terminated = truncated = False
        while not (terminated or truncated):
            next_state, reward, terminated, truncated, _info = env.step(action)
            next_action = epsilon_greedy(Q[next_state], epsilon, rng)
            sarsa_update(Q, Step(state, action, reward, next_state, terminated), next_action, alpha, gamma)
            state, action = next_state, next_action
    return Q
