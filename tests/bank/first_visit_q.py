from collections import defaultdict

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


def returns_of(episode, gamma):
    return reference.discounted_returns([step.reward for step in episode], gamma)


@right
def seen_set(episodes, n_states, n_actions, gamma):
    Q, N = np.zeros((n_states, n_actions)), np.zeros((n_states, n_actions))
    for episode in episodes:
        seen = set()
        for (s, a, *_), G in zip(episode, returns_of(episode, gamma), strict=True):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s, a] += 1
                Q[s, a] += (G - Q[s, a]) / N[s, a]
    return Q


@right
def backwards_overwriting(episodes, n_states, n_actions, gamma):
    samples = defaultdict(list)
    for episode in episodes:
        G, first = 0, {}
        for step in reversed(episode):
            G = step.reward + gamma * G
            first[step.state, step.action] = G
        for pair, G in first.items():
            samples[pair].append(G)
    return [[np.mean(samples[s, a] or [0]) for a in range(n_actions)] for s in range(n_states)]


@right
def unique_flat_indices(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states * n_actions))
    for episode in episodes:
        pairs, first = np.unique([s.state * n_actions + s.action for s in episode], return_index=True)
        total[pairs] += np.array(returns_of(episode, gamma))[first]
        count[pairs] += 1
    return (total / np.maximum(count, 1)).reshape(n_states, n_actions)


@right
def pair_by_pair(episodes, n_states, n_actions, gamma):
    Q = np.zeros((n_states, n_actions))
    for pair in np.ndindex(Q.shape):
        samples = []
        for episode in episodes:
            pairs = [step[:2] for step in episode]
            if pair in pairs:
                samples.append(sum(gamma**k * step.reward for k, step in enumerate(episode[pairs.index(pair) :])))
        if samples:
            Q[pair] = sum(samples) / len(samples)
    return Q


@right
def divides_by_zero_and_cleans_up(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        G = 0
        while episode:
            s, a, r, _, _ = episode.pop()
            G = r + gamma * G
            if not any(step.state == s and step.action == a for step in episode):
                total[s, a] += G
                count[s, a] += 1
    return np.nan_to_num(total / count)


@wrong("every-visit")
def never_adds_to_seen(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        for (s, a, *_), G in zip(episode, returns_of(episode, gamma), strict=True):
            total[s, a] += G
            count[s, a] += 1
    return total / np.maximum(count, 1)


@wrong("first-visit-by-state")
def remembers_states(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        seen = set()
        for (s, a, *_), G in zip(episode, returns_of(episode, gamma), strict=True):
            if s not in seen:
                seen.add(s)
                total[s, a] += G
                count[s, a] += 1
    return total / np.maximum(count, 1)


@wrong("last-visit")
def seen_set_walked_backwards(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        seen, G = set(), 0
        for s, a, r, _, _ in reversed(episode):
            G = r + gamma * G
            if (s, a) not in seen:
                seen.add((s, a))
                total[s, a] += G
                count[s, a] += 1
    return total / np.maximum(count, 1)


@wrong("seen-not-cleared")
def one_seen_set(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    seen = set()
    for episode in episodes:
        for (s, a, *_), G in zip(episode, returns_of(episode, gamma), strict=True):
            if (s, a) not in seen:
                seen.add((s, a))
                total[s, a] += G
                count[s, a] += 1
    return total / np.maximum(count, 1)


def first_returns(episode, gamma):
    first = {}
    for step, G in zip(episode, returns_of(episode, gamma), strict=True):
        first.setdefault((step.state, step.action), G)
    return first.items()


@wrong("wrong-count")
def divides_by_episodes(episodes, n_states, n_actions, gamma):
    total = np.zeros((n_states, n_actions))
    for episode in episodes:
        for pair, G in first_returns(episode, gamma):
            total[pair] += G
    return total / len(episodes)


@wrong("unvisited-not-zero")
def zero_over_zero(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        for pair, G in first_returns(episode, gamma):
            total[pair] += G
            count[pair] += 1
    return total / count


@wrong("counts-by-state")
def counts_states(episodes, n_states, n_actions, gamma):
    Q, N = np.zeros((n_states, n_actions)), np.zeros(n_states)
    for episode in episodes:
        for (s, a), G in first_returns(episode, gamma):
            N[s] += 1
            Q[s, a] += (G - Q[s, a]) / N[s]
    return Q


@wrong("rows-shared")
def list_times_n(episodes, n_states, n_actions, gamma):
    Q, N = [[0.0] * n_actions] * n_states, np.zeros((n_states, n_actions))
    for episode in episodes:
        for (s, a), G in first_returns(episode, gamma):
            N[s, a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s, a]
    return Q


@wrong("return-carried-over")
def return_runs_on(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    G = 0
    for episode in episodes:
        first = {}
        for s, a, r, _, _ in reversed(episode):
            first[s, a] = G = r + gamma * G
        for pair, value in first.items():
            total[pair] += value
            count[pair] += 1
    return total / np.maximum(count, 1)


@wrong("one-return-for-all")
def credits_the_whole_return(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        for pair in {step[:2] for step in episode}:
            total[pair] += returns_of(episode, gamma)[0]
            count[pair] += 1
    return total / np.maximum(count, 1)


@wrong("first-visit-by-step")
def remembers_whole_steps(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        for t, G in enumerate(returns_of(episode, gamma)):
            if episode[t] not in episode[:t]:
                total[episode[t][:2]] += G
                count[episode[t][:2]] += 1
    return total / np.maximum(count, 1)


@wrong("first-visit-by-state")
def two_seen_sets(episodes, n_states, n_actions, gamma):
    total, count = np.zeros((2, n_states, n_actions))
    for episode in episodes:
        states, actions = set(), set()
        for (s, a, *_), G in zip(episode, returns_of(episode, gamma), strict=True):
            if s not in states or a not in actions:
                total[s, a] += G
                count[s, a] += 1
            states.add(s)
            actions.add(a)
    return total / np.maximum(count, 1)
