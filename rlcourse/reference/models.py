"""Lesson 02. Estimate T and R by counting, then plan as if they were true."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.reference.planning import greedy_policy, q_from_v, value_iteration
from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step


def collect_episodes(env: Any, n_episodes: int, rng: Generator) -> list[list[Step]]:
    """Act uniformly at random in a Gymnasium env, and write down every step."""
    episodes = []
    for _ in range(n_episodes):
        episode = []
        state, _info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = int(rng.integers(env.action_space.n))
            next_state, reward, terminated, truncated, _info = env.step(action)
            episode.append(Step(state, action, reward, next_state, terminated))
            state = next_state
        episodes.append(episode)
    return episodes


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


def plan(T: Floats, R: Floats, gamma: float) -> Floats:
    """An optimal policy of this model."""
    V = value_iteration(T, R, gamma)
    return greedy_policy(q_from_v(T, R, V, gamma))


def plan_from_experience(episodes: Sequence[Episode], n_states: int, n_actions: int, gamma: float) -> Floats:
    """An optimal policy of the estimated model, in which an untried action is worth 0."""
    transitions = [step for episode in episodes for step in episode]
    T, R = estimate_model(transitions, n_states, n_actions)
    return plan(T, R, gamma)


def goal_model(T: Floats, goal: int, living_reward: float) -> tuple[Floats, Floats]:
    """The same moves for a new task: every step pays `living_reward`, and entering `goal` pays 1 more and ends it."""
    T = T.copy()
    T[goal] = 0
    R = np.full(T.shape, living_reward)
    R[:, :, goal] += 1
    return T, R


def plan_for_goal(T: Floats, goal: int, living_reward: float, gamma: float) -> Floats:
    """An optimal policy for reaching `goal`, with no new experience."""
    T, R = goal_model(T, goal, living_reward)
    return plan(T, R, gamma)
