"""Agents for the closing project, good and bad. `benchmarks/project.py` scores them on many seeds."""

import numpy as np

from rlcourse import Step, reference

GUESSES = np.random.default_rng(0)


def walk(env, n_steps, choose):
    """(state, action, reward, next state) for each step."""
    truncated = True
    for _ in range(n_steps):
        if truncated:
            state, _ = env.reset()
        action = choose(state)
        next_state, reward, _, truncated, _ = env.step(action)
        yield state, action, reward, next_state
        state = next_state


def random_walk(env, n_steps, rng):
    return map(np.array, zip(*walk(env, n_steps, lambda state: int(rng.random() * 4)), strict=True))


def linear(env, features, n_steps, gamma, rng, alpha=0.01, epsilon=0.1, on_policy=False, bootstraps=True):
    w, chosen = np.zeros(features.shape[2]), {}

    def choose(state):
        if state in chosen:
            return chosen.pop(state)
        return int(rng.random() * 4) if rng.random() < epsilon else features[state].dot(w).argmax()

    for state, action, reward, next_state in walk(env, n_steps, choose):
        ahead = features[next_state].dot(w)
        if on_policy:
            chosen = {next_state: choose(next_state)}
        future = ahead[chosen[next_state] if on_policy else ahead.argmax()] * bootstraps
        x = features[state, action]
        w += alpha * (reward + gamma * future - x.dot(w)) * x
    return (features @ w).argmax(axis=1)


def through_the_reference(env, features, n_steps, gamma, rng):
    """With a reset before every step."""
    w = np.zeros(features.shape[2])
    for _ in range(n_steps // 3):
        state, action = env.reset()[0], env.action_space.sample()
        next_state, reward, terminated, *_ = env.step(action)
        w = reference.approximate_q_update(
            w, features, Step(state, action, reward, next_state, terminated), 0.02, gamma
        )
    return reference.greedy_policy(features @ w)


def fitted(env, features, n_steps, gamma, rng):
    states, actions, rewards, next_states = random_walk(env, n_steps, rng)
    fit, ahead, w = np.linalg.pinv(features[states, actions]), features[next_states], np.zeros(features.shape[2])
    for _ in range(10):
        w = fit @ (rewards + gamma * (ahead @ w).max(axis=1))
    return np.eye(4, dtype=np.float32)[(features @ w).argmax(axis=1)]


def monte_carlo(env, features, n_steps, gamma, rng, pick=np.argmax):
    """One improvement on acting at random, from returns that the time limit cuts short."""
    states, actions, rewards, _ = random_walk(env, n_steps, rng)
    delays = np.subtract.outer(np.arange(20), np.arange(20))
    returns = rewards.reshape(-1, 20) @ np.tril(gamma ** np.abs(delays))
    w = np.linalg.lstsq(features[states, actions], returns.ravel(), rcond=None)[0]
    return pick(features @ w, axis=1).tolist()


def tabular(env, features, n_steps, gamma, rng, alpha=1.0, epsilon=1.0, initial=0.0):
    Q = np.full(features.shape[:2], float(initial)).tolist()

    def choose(state):
        options = range(4) if rng.random() < epsilon else [a for a in range(4) if Q[state][a] == max(Q[state])]
        return options[int(rng.random() * len(options))]

    for state, action, reward, next_state in walk(env, n_steps, choose):
        Q[state][action] += alpha * (reward + gamma * max(Q[next_state]) - Q[state][action])
    return np.argmax(Q, axis=1)


def replayed_table(env, features, n_steps, gamma, rng):
    """All that Q-learning can wring from the steps."""
    states, actions, rewards, next_states = random_walk(env, n_steps, rng)
    Q = np.zeros(features.shape[:2])
    for _ in range(25):
        Q[states, actions] = rewards + gamma * Q[next_states].max(axis=1)
    return Q.argmax(axis=1)


def fixed_rule(env, features, n_steps, gamma, rng):
    return features.sum(axis=2).argmax(axis=1)


def guess(env, features, n_steps, gamma, rng):
    """From a generator of its own, so that it does not guess alike in a forest and its mirror."""
    return (features @ GUESSES.standard_normal(features.shape[2])).argmax(axis=1)
