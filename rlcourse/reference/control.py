"""Lesson 07. More targets for Q, and more ways to explore.

Under a fixed policy the pairs (S, A) form a chain of their own, so whatever estimates V also estimates Q.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rlcourse.reference.action_values import Env, best_value, epsilon_greedy
from rlcourse.reference.agents import act_on_q, run_episode
from rlcourse.reference.monte_carlo import average_returns, first_visit_mc
from rlcourse.reference.td import td_error
from rlcourse.reference.traces import FADED, td_lambda
from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step


def pair_step(step: Step, next_action: int, width: int) -> Step:
    """The step from (S, A) to (S', A'). A pair is numbered by its place in Q, flattened, whose rows are this wide."""
    state, action, reward, next_state, terminated = step
    return Step(state * width + action, action, reward, next_state * width + next_action, terminated)


def on_pairs(steps: Episode, width: int) -> list[Step]:
    """A finished episode as a walk over pairs. No action follows the last step, and none is needed."""
    return [pair_step(each, steps[t + 1].action if t + 1 < len(steps) else 0, width) for t, each in enumerate(steps)]


# Monte Carlo control


def first_visit_q(episodes: Sequence[Episode], n_states: int, n_actions: int, gamma: float) -> Floats:
    """The mean return after each episode's first try of a pair."""
    walks = [on_pairs(steps, n_actions) for steps in episodes]
    return first_visit_mc(walks, n_states * n_actions, gamma).reshape(n_states, n_actions)


class Recorder(NamedTuple):
    Q: Floats
    epsilon: float
    steps: list[Step]


def _write_down(agent: Recorder, step: Step, rng: Generator) -> None:
    agent.steps.append(step)


def mc_control(env: Env, n_episodes: int, gamma: float, epsilon: float, rng: Generator) -> Floats:
    """Play an episode ε-greedily, then average its returns into Q. One that was cut off has none."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    agent, counts = Recorder(Q, epsilon, [Step(0, 0, 0.0, 0, False)]), np.zeros(Q.size)  # this Step types the list
    for _ in range(n_episodes):
        agent.steps.clear()
        run_episode(env, agent, act_on_q, _write_down, rng)
        if agent.steps[-1].terminated:
            average_returns((on_pairs(agent.steps, Q.shape[1]),), Q.ravel(), counts, gamma, False)
    return Q


# Expected SARSA


def expected_value(q_values: Floats, epsilon: float) -> float:
    """Σ π(a) Q(a) for the ε-greedy policy: the max with chance 1 − ε, and otherwise the mean."""
    return (1 - epsilon) * best_value(q_values) + epsilon * sum(q_values) / len(q_values)


def expected_sarsa_update(Q: Floats, step: Step, alpha: float, gamma: float, epsilon: float) -> None:
    """Q(S, A) ← Q(S, A) + α (R + γ Σ π(a | S') Q(S', a) − Q(S, A)), in place."""
    future = 0.0 if step.terminated else expected_value(Q[step.next_state], epsilon)
    Q[step.state, step.action] += alpha * (step.reward + gamma * future - Q[step.state, step.action])


class Learner(NamedTuple):
    Q: Floats
    alpha: float
    gamma: float
    epsilon: float


def _learn_expected(agent: Learner, step: Step, rng: Generator) -> None:
    expected_sarsa_update(agent.Q, step, agent.alpha, agent.gamma, agent.epsilon)


def expected_sarsa(env: Env, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Generator) -> Floats:
    """Act ε-greedily, and learn about that same policy without sampling its next action."""
    agent = Learner(np.zeros((env.observation_space.n, env.action_space.n)), alpha, gamma, epsilon)
    for _ in range(n_episodes):
        run_episode(env, agent, act_on_q, _learn_expected, rng)
    return agent.Q


# Double Q-learning


def double_q_update(Q1: Floats, Q2: Floats, step: Step, alpha: float, gamma: float, heads: bool) -> None:
    """On heads Q1 learns, and on tails Q2, in place. The learner picks the next action and the other values it."""
    Q, other = (Q1, Q2) if heads else (Q2, Q1)
    future = 0.0 if step.terminated else other[step.next_state, Q[step.next_state].argmax()]
    Q[step.state, step.action] += alpha * (step.reward + gamma * future - Q[step.state, step.action])


class Gambler(NamedTuple):
    Q1: Floats
    Q2: Floats
    total: Floats  # room for the sum of two rows
    alpha: float
    gamma: float
    epsilon: float


def _act_on_both(agent: Gambler, state: int, rng: Generator) -> int:
    total = agent.total[:2] if state == 0 else agent.total
    for action in range(len(total)):
        total[action] = agent.Q1[state, action] + agent.Q2[state, action]
    return epsilon_greedy(total, agent.epsilon, rng)


def _learn_by_coin(agent: Gambler, step: Step, rng: Generator) -> None:
    double_q_update(agent.Q1, agent.Q2, step, agent.alpha, agent.gamma, rng.random() < 0.5)


def gambler(
    env: Env, n_episodes: int, alpha: float, gamma: float, epsilon: float, double: bool, rng: Generator
) -> Floats:
    """Double Q-learning for `worlds.casino`, whose state 0 offers two actions. With one table it is Q-learning."""
    Q1 = np.zeros((env.observation_space.n, env.action_space.n))
    agent = Gambler(Q1, Q1.copy() if double else Q1, np.zeros(Q1.shape[1]), alpha, gamma, epsilon)
    for _ in range(n_episodes):
        run_episode(env, agent, _act_on_both, _learn_by_coin, rng)
    return (agent.Q1 + agent.Q2) / 2


# SARSA(λ)


def sarsa_lambda_replay(episodes: Sequence[Episode], Q: Floats, alpha: float, gamma: float, lam: float) -> Floats:
    """TD(λ) on the pairs of finished episodes."""
    walks = [on_pairs(steps, Q.shape[1]) for steps in episodes]
    return td_lambda(walks, Q.flatten(), alpha, gamma, lam).reshape(Q.shape)


class Tracer(NamedTuple):
    Q: Floats
    flat: Floats  # the same entries, by pair
    traces: Floats
    alpha: float
    gamma: float
    lam: float
    epsilon: float


def _learn_with_traces(agent: Tracer, step: Step, rng: Generator) -> int:
    next_action = act_on_q(agent, step.next_state, rng)
    move = pair_step(step, next_action, agent.Q.shape[1])
    change, decay = agent.alpha * td_error(agent.flat, move, agent.gamma), agent.gamma * agent.lam
    agent.traces[move.state] += 1
    for pair, trace in enumerate(agent.traces):
        if trace > FADED:
            agent.flat[pair] += change * trace
            agent.traces[pair] *= decay
    return next_action


def sarsa_lambda(
    env: Env, n_episodes: int, alpha: float, gamma: float, lam: float, epsilon: float, rng: Generator
) -> Floats:
    """SARSA in which every pair shares in each error, by its accumulating trace."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        agent = Tracer(Q, Q.ravel(), np.zeros(Q.size), alpha, gamma, lam, epsilon)
        run_episode(env, agent, act_on_q, _learn_with_traces, rng)
    return Q


# Exploring


def softmax(q_values: Floats, temperature: float) -> Floats:
    """Chances in proportion to exp(Q / τ). Taking the max away changes none of them, and prevents overflow."""
    weights = np.exp((q_values - best_value(q_values)) / temperature)
    return weights / weights.sum()


class Explorer(NamedTuple):
    Q: Floats
    counts: Floats
    scores: Floats  # room for one row
    alpha: float
    epsilon: float
    softness: float
    bonus: float


def _explore(agent: Explorer, state: int, rng: Generator) -> int:
    for action, count in enumerate(agent.counts[state]):
        agent.scores[action] = agent.Q[state, action] + agent.bonus / math.sqrt(count + 1)
        if agent.softness > 0:  # with this Gumbel noise, each action scores highest with exactly its softmax chance
            agent.scores[action] -= agent.softness * math.log(-math.log(rng.random()))
    return epsilon_greedy(agent.scores, agent.epsilon, rng)


def _learn_from_pull(agent: Explorer, step: Step, rng: Generator) -> None:
    agent.counts[step.state, step.action] += 1
    agent.Q[step.state, step.action] += agent.alpha * (step.reward - agent.Q[step.state, step.action])


def bandit_agent(
    env: Env,
    n_episodes: int,
    alpha: float,
    epsilon: float,
    optimism: float,
    softness: float,
    bonus: float,
    rng: Generator,
) -> Floats:
    """A moving average of each arm's rewards, from `optimism`. An arm's score is Q + bonus / √(N + 1).

    With chance ε it pulls any arm. Otherwise it chooses by softmax at the temperature `softness`, or greedily at 0.
    """
    counts = np.zeros((env.observation_space.n, env.action_space.n))
    agent = Explorer(
        np.full(counts.shape, optimism), counts, np.zeros(counts.shape[1]), alpha, epsilon, softness, bonus
    )
    for _ in range(n_episodes):
        run_episode(env, agent, _explore, _learn_from_pull, rng)
    return agent.Q
