"""Lesson 08. Remember what each action did, and learn from those memories as if they were happening again.

    model[s, a]      the latest Step that began with action a in state s; a pair never tried has no entry
    tau[s, a]        how many real steps ago the pair was last tried
    priority[s, a]   how urgently the pair waits for an update; 0 if it is not in the queue

The updates are told which pairs to replay, and only the whole agents draw them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rlcourse.reference.action_values import Env, best_value, q_learning_update
from rlcourse.reference.agents import act_on_q, run_episode
from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step

Pair = tuple[int, int]  # a state and an action
Model = dict[Pair, Step]


def dyna_q_update(Q: Floats, model: Model, step: Step, pairs: Sequence[Pair], alpha: float, gamma: float) -> None:
    """Learn from the real step, remember it, and replay those of the pairs that have been tried. All in place."""
    q_learning_update(Q, step, alpha, gamma)
    model[step.state, step.action] = step
    for pair in pairs:
        if pair in model:
            q_learning_update(Q, model[pair], alpha, gamma)


def tick(tau: Floats, step: Step) -> None:
    """Every pair grows one step older, except the one that was just tried."""
    tau += 1
    tau[step.state, step.action] = 0


def time_since_tried(episodes: Sequence[Episode], n_states: int, n_actions: int) -> Floats:
    """τ after these episodes. A pair that was never tried has waited since the beginning."""
    tau = np.zeros((n_states, n_actions))
    for episode in episodes:
        for step in episode:
            tick(tau, step)
    return tau


def dyna_q_plus_update(
    Q: Floats, model: Model, step: Step, pairs: Sequence[Pair], tau: Floats, alpha: float, gamma: float, kappa: float
) -> None:
    """As Dyna-Q, but a replay pays κ√τ extra, and a pair never tried is imagined to stay put for no reward."""
    q_learning_update(Q, step, alpha, gamma)
    model[step.state, step.action] = step
    for pair in pairs:
        state, action, reward, next_state, terminated = model.get(pair, Step(pair[0], pair[1], 0.0, pair[0], False))
        bonus = kappa * np.sqrt(tau[pair])
        q_learning_update(Q, Step(state, action, reward + bonus, next_state, terminated), alpha, gamma)


def enqueue(priority: Floats, Q: Floats, step: Step, gamma: float, theta: float) -> None:
    """Queue the step's pair by the size of its TD error, if that is above θ. A higher priority is kept."""
    state, action, reward, next_state, terminated = step
    ahead = 0.0 if terminated else best_value(Q[next_state])
    size = abs(reward + gamma * ahead - Q[state, action])
    if size > theta:
        priority[state, action] = max(priority[state, action], size)


def queue_predecessors(priority: Floats, Q: Floats, model: Model, state: int, gamma: float, theta: float) -> None:
    """Offer the queue every remembered step that leads to `state`."""
    for step in model.values():
        if step.next_state == state:
            enqueue(priority, Q, step, gamma, theta)


def prioritised_sweep(
    Q: Floats, model: Model, priority: Floats, n_planning: int, alpha: float, gamma: float, theta: float
) -> int:
    """Replay the most urgent pair and queue its predecessors, at most `n_planning` times. Returns how many."""
    updates = 0
    while updates < n_planning and priority.max() > 0:
        pair = divmod(int(priority.argmax()), priority.shape[1])
        priority[pair] = 0
        q_learning_update(Q, model[pair], alpha, gamma)
        queue_predecessors(priority, Q, model, pair[0], gamma, theta)
        updates += 1
    return updates


class Planner(NamedTuple):
    """The tables and settings of the three whole agents. Each uses those that it needs."""

    Q: Floats
    tau: Floats
    priority: Floats
    model: Model
    plannable: list[Pair]  # what Dyna draws its replays from
    updates: list[int]  # how many sweeping has made in each episode
    n_planning: int
    alpha: float
    gamma: float
    epsilon: float
    kappa: float
    theta: float


def _planner(
    env: Env, n_planning: int, alpha: float, gamma: float, epsilon: float, kappa: float, theta: float
) -> Planner:
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model, plannable, updates = {(0, 0): Step(0, 0, 0.0, 0, False)}, [(0, 0)], [0]  # samples, for the compiler
    model.clear()
    plannable.clear()
    updates.clear()
    return Planner(Q, Q.copy(), Q.copy(), model, plannable, updates, n_planning, alpha, gamma, epsilon, kappa, theta)


def draw_pairs(plannable: Sequence[Pair], n_planning: int, rng: Generator) -> list[Pair]:
    return [plannable[int(rng.random() * len(plannable))] for _ in range(n_planning)]


def _learn_dyna_q(agent: Planner, step: Step, rng: Generator) -> None:
    if (step.state, step.action) not in agent.model:
        agent.plannable.append((step.state, step.action))
    pairs = draw_pairs(agent.plannable, agent.n_planning, rng)
    dyna_q_update(agent.Q, agent.model, step, pairs, agent.alpha, agent.gamma)


def dyna_q(
    env: Env, n_episodes: int, n_planning: int, alpha: float, gamma: float, epsilon: float, rng: Generator
) -> Floats:
    """Q-learning, with `n_planning` replays after every step, drawn uniformly from the pairs tried."""
    agent = _planner(env, n_planning, alpha, gamma, epsilon, 0.0, 0.0)
    for _ in range(n_episodes):
        run_episode(env, agent, act_on_q, _learn_dyna_q, rng)
    return agent.Q


def _learn_dyna_q_plus(agent: Planner, step: Step, rng: Generator) -> None:
    if (step.state, step.action) not in agent.model and (step.state, 0) not in agent.plannable:
        for action in range(agent.Q.shape[1]):
            agent.plannable.append((step.state, action))
    tick(agent.tau, step)
    pairs = draw_pairs(agent.plannable, agent.n_planning, rng)
    dyna_q_plus_update(agent.Q, agent.model, step, pairs, agent.tau, agent.alpha, agent.gamma, agent.kappa)


def dyna_q_plus(
    env: Env, n_episodes: int, n_planning: int, alpha: float, gamma: float, epsilon: float, kappa: float, rng: Generator
) -> Floats:
    """Dyna-Q with a bonus for the long untried. It draws its replays from all the actions of the states visited."""
    agent = _planner(env, n_planning, alpha, gamma, epsilon, kappa, 0.0)
    for _ in range(n_episodes):
        run_episode(env, agent, act_on_q, _learn_dyna_q_plus, rng)
    return agent.Q


def _learn_by_sweeping(agent: Planner, step: Step, rng: Generator) -> None:
    agent.model[step.state, step.action] = step
    enqueue(agent.priority, agent.Q, step, agent.gamma, agent.theta)
    agent.updates[-1] += prioritised_sweep(
        agent.Q, agent.model, agent.priority, agent.n_planning, agent.alpha, agent.gamma, agent.theta
    )


def prioritised_sweeping(
    env: Env, n_episodes: int, n_planning: int, alpha: float, gamma: float, epsilon: float, theta: float, rng: Generator
) -> tuple[Floats, list[int]]:
    """Q, and the number of updates in each episode. A real step is only queued: every update comes from the queue."""
    agent = _planner(env, n_planning, alpha, gamma, epsilon, 0.0, theta)
    for _ in range(n_episodes):
        agent.updates.append(0)
        run_episode(env, agent, act_on_q, _learn_by_sweeping, rng)
    return agent.Q, agent.updates
