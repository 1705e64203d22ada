from collections import defaultdict

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong
from tests.bank.first_visit_mc import means, returns, visits


@right
def lists_of_returns(episodes, n_states, gamma):
    return means([p for e in episodes for p in visits(e, gamma)], n_states)


@right
def running_mean_backwards(episodes, n_states, gamma):
    V, N = [0] * n_states, defaultdict(int)
    for episode in episodes:
        G = 0
        episode.reverse()
        for s, _, r, _, _ in episode:
            G = r + gamma * G
            N[s] += 1
            V[s] += (G - V[s]) / N[s]
    return V


@right
def bincount(episodes, n_states, gamma):
    states = [step.state for e in episodes for step in e]
    G = np.concatenate([returns(e, gamma) for e in episodes])
    return np.bincount(states, G, n_states) / np.bincount(states, minlength=n_states).clip(1)


@right
def add_at_in_float32(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states), np.float32)
    for episode in episodes:
        states = [step.state for step in episode]
        np.add.at(total, states, returns(episode, gamma))
        np.add.at(N, states, 1)
    return np.divide(total, N, out=np.zeros_like(total), where=N > 0)


@right
def forward_traces(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        trace = np.zeros(n_states)
        for step in episode:
            trace *= gamma
            trace[step.state] += 1
            N[step.state] += 1
            total += step.reward * trace
    return total / (N + 1e-12)


@right
def one_stream_cut_at_terminals(episodes, n_states, gamma):
    G, pairs = 0, []
    for step in sum(episodes, [])[::-1]:
        G = step.reward + gamma * G * (not step.terminated)
        pairs.append((step.state, G))
    return means(pairs, n_states)


@right
def dict_of_visited_states(episodes, n_states, gamma):
    pairs = [p for e in episodes for p in visits(e, gamma)]
    return {s: np.mean([G for x, G in pairs if x == s]) for s, _ in pairs}


@wrong("first-visits-only")
def still_first_visit(episodes, n_states, gamma):
    return reference.first_visit_mc(episodes, n_states, gamma)


@wrong("mean-of-episode-means")
def mean_of_episode_means(episodes, n_states, gamma):
    pairs = [(s, means(visits(e, gamma), n_states)[s]) for e in episodes for s in {x.state for x in e}]
    return means(pairs, n_states)


@wrong("last-visit")
def fancy_index_drops_repeats(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        states = [step.state for step in episode]
        total[states] += returns(episode, gamma)
        N[states] += 1
    return total / np.maximum(N, 1)


@wrong("count-and-sum-disagree")
def counts_once_an_episode(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            total[s] += G
        N[[step.state for step in episode]] += 1
    return total / np.maximum(N, 1)


@wrong("position-by-value")
def index_finds_the_first(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        states = [step.state for step in episode]
        pairs += [(s, returns(episode, gamma)[states.index(s)]) for s in states]
    return means(pairs, n_states)


@wrong("position-by-value")
def index_of_the_step(episodes, n_states, gamma):
    return means([(x.state, returns(e, gamma)[e.index(x)]) for e in episodes for x in e], n_states)


@wrong("return-carried-over")
def episodes_joined(episodes, n_states, gamma):
    return means(visits(sum(episodes, []), gamma), n_states)


@wrong("returns-reversed")
def returns_not_turned_round(episodes, n_states, gamma):
    return means([(x.state, G) for e in episodes for x, G in zip(e, returns(e, gamma)[::-1], strict=False)], n_states)


@wrong("sums-the-past")
def accumulates_forwards(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        G = 0
        for step in episode:
            G = step.reward + gamma * G
            pairs.append((step.state, G))
    return means(pairs, n_states)


@wrong("last-step-skipped")
def skips_the_last_step(episodes, n_states, gamma):
    return means([p for e in episodes for p in visits(e, gamma)[:-1]], n_states)


@wrong("wrong-count")
def one_count_for_all_states(episodes, n_states, gamma):
    V, n = np.zeros(n_states), 0
    for episode in episodes:
        for s, G in visits(episode, gamma):
            n += 1
            V[s] += (G - V[s]) / n
    return V


@wrong("counts-reset")
def counts_restart(episodes, n_states, gamma):
    V = np.zeros(n_states)
    for episode in episodes:
        N = np.zeros(n_states)
        for s, G in visits(episode, gamma):
            N[s] += 1
            V[s] += (G - V[s]) / N[s]
    return V


@wrong("latest-return-only")
def total_overwritten(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            total[s] = G
            N[s] += 1
    return total / np.maximum(N, 1)


@wrong("divides-too-often")
def divides_after_each_episode(episodes, n_states, gamma):
    V, N = np.zeros((2, n_states))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += G
            N[s] += 1
        V /= np.maximum(N, 1)
    return V


@wrong("unvisited-left-out")
def visited_states_only(episodes, n_states, gamma):
    pairs = [p for e in episodes for p in visits(e, gamma)]
    return [np.mean([G for x, G in pairs if x == s]) for s in sorted(dict(pairs))]


@wrong("one-array-for-both")
def total_and_count_are_one_array(episodes, n_states, gamma):
    total = N = np.zeros(n_states)
    for episode in episodes:
        for s, G in visits(episode, gamma):
            total[s] += G
            N[s] += 1
    return [t / n if n else 0 for t, n in zip(total, N, strict=False)]


@wrong("lists-not-cleared")
def rewards_list_never_cleared(episodes, n_states, gamma):
    rewards, pairs = [], []
    for episode in episodes:
        rewards += [step.reward for step in episode]
        pairs += zip([step.state for step in episode], reference.discounted_returns(rewards, gamma), strict=False)
    return means(pairs, n_states)


@wrong("last-reward-dropped")
def terminal_counted_as_a_step(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        G = 0
        for step in reversed(episode):
            G = 0 if step.terminated else step.reward + gamma * G
            pairs.append((step.state, G))
    return means(pairs, n_states)


@wrong("reward-not-return")
def return_cleared_at_every_step(episodes, n_states, gamma):
    pairs = []
    for step in sum(episodes, [])[::-1]:
        G = 0
        G = gamma * G + step.reward
        pairs.append((step.state, G))
    return means(pairs, n_states)


@wrong("count-too-low")
def count_after_the_update(episodes, n_states, gamma):
    V, N = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += (G - V[s]) / N[s]
            N[s] += 1
    return V


@wrong("constant-step-size")
def fixed_step_size(episodes, n_states, gamma):
    V = np.zeros(n_states)
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += 0.1 * (G - V[s])
    return V


@wrong("ratio-upside-down")
def divides_the_wrong_way(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            total[s] += G
            N[s] += 1
    return [n / t if t else 0 for t, n in zip(total, N, strict=False)]


@wrong("no-discount")
def no_gamma(episodes, n_states, gamma):
    return means([p for e in episodes for p in visits(e, 1)], n_states)


@wrong("count-too-high")
def count_starts_at_one(episodes, n_states, gamma):
    states, G = zip(*[p for e in episodes for p in visits(e, gamma)], strict=False)
    return np.bincount(states, G, n_states) / (1 + np.bincount(states, minlength=n_states))


@wrong("first-reward-discounted")
def discounts_first_reward(episodes, n_states, gamma):
    return means([(s, gamma * G) for e in episodes for s, G in visits(e, gamma)], n_states)


@wrong("integer-array")
def rewards_cast_to_integers(episodes, n_states, gamma):
    tables = [np.array(episode, dtype=int).T for episode in episodes]
    return means(
        [p for s, _, r, *_ in tables for p in zip(s, reference.discounted_returns(r, gamma), strict=False)], n_states
    )


EQUIVALENT = {"for step, G in zip(episode, returns, strict=False):": "There is one return for each step."}
