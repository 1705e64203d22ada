from collections import Counter, defaultdict

import numpy as np

from tests.bank import right, wrong


@right
def vectorised(transitions, n_states, n_actions):
    s, a, r, t, _ = map(np.array, zip(*transitions, strict=False))
    N, total = np.zeros((2, n_states, n_actions, n_states))
    np.add.at(N, (s, a, t), 1)
    np.add.at(total, (s, a, t), r)
    return np.nan_to_num(N / N.sum(2, keepdims=True)), np.nan_to_num(total / N)


@right
def dictionaries_in_float32(transitions, n_states, n_actions):
    seen, tries = defaultdict(list), Counter((x.state, x.action) for x in transitions)
    for x in transitions:
        seen[x.state, x.action, x.next_state].append(x.reward)
    T, R = np.zeros((2, n_states, n_actions, n_states), np.float32)
    for key, rewards in seen.items():
        T[key], R[key] = len(rewards) / tries[key[:2]], np.mean(rewards)
    return T, R


@right
def running_means_and_pops(transitions, n_states, n_actions):
    T, R, N = np.zeros((3, n_states, n_actions, n_states))
    while transitions:
        s, a, r, t, _ = transitions.pop()
        N[s, a, t] += 1
        T[s, a] += (np.eye(n_states)[t] - T[s, a]) / N[s, a].sum()
        R[s, a, t] += (r - R[s, a, t]) / N[s, a, t]
    return [T, R]


@right
def nested_lists(transitions, n_states, n_actions):
    return tuple(table.tolist() for table in vectorised(transitions, n_states, n_actions))


@right
def one_stacked_array(transitions, n_states, n_actions):
    return np.stack(vectorised(transitions, n_states, n_actions))


@right
def tiny_epsilon(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    return N / (N.sum(2, keepdims=True) + 1e-8), total / (N + 1e-8)


@wrong("repeats-counted-once")
def fancy_indexing_counts_once(transitions, n_states, n_actions):
    s, a, r, t, _ = map(np.array, zip(*transitions, strict=False))
    N, total = np.zeros((2, n_states, n_actions, n_states))
    N[s, a, t] += 1
    total[s, a, t] += r
    return N / N.sum(2, keepdims=True).clip(1), total / N.clip(1)


@wrong("running-mean-wrong")
def halves_old_and_new(transitions, n_states, n_actions):
    N, R = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        R[s, a, t] = (R[s, a, t] + r) / 2 if N[s, a, t] else r
        N[s, a, t] += 1
    return N / N.sum(2, keepdims=True).clip(1), R


@wrong("tables-swapped")
def swapped(transitions, n_states, n_actions):
    return vectorised(transitions, n_states, n_actions)[::-1]


@wrong("zero-over-zero")
def nan_rows(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / tries, total / np.maximum(N, 1)


@wrong("zero-over-zero")
def nan_rewards(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / N


@wrong("reward-over-wrong-count")
def rewards_over_tries(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(tries, 1)


@wrong("one-reward-kept")
def last_reward(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] = r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total


@wrong("one-reward-kept")
def last_reward_divided(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] = r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("rewards-summed")
def reward_sums(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total


@wrong("counts-not-normalised")
def raw_counts(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    return N, total / np.maximum(N, 1)


@wrong("wrong-denominator")
def over_state_visits(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=(1, 2), keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("wrong-denominator")
def over_actions(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=1, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("wrong-denominator")
def over_all_steps(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    return N / len(transitions), total / np.maximum(N, 1)


@wrong("counts-start-at-one")
def plus_one(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / (tries + 1), total / (N + 1)


@wrong("last-step-skipped")
def skips_terminated(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, done in transitions:
        if done:
            continue
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("stops-at-first-ending")
def stops_at_first_end(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, done in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
        if done:
            break
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("integer-array")
def integer_tables(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states), dtype=int)
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("untried-rows-filled")
def uniform_when_untried(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return np.where(tries, N / tries.clip(1), 1 / n_states), total / np.maximum(N, 1)


@wrong("tables-shared")
def one_array_twice(transitions, n_states, n_actions):
    N = total = np.zeros((n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("totals-do-not-line-up")
def no_keepdims(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("untried-rows-filled")
def tiny_pseudo_counts(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    N += 1e-9
    tries = N.sum(axis=2, keepdims=True)
    return N / tries, total / np.maximum(N, 1)


@wrong("axes-out-of-order")
def next_state_before_action(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return (N / tries.clip(1)).swapaxes(1, 2), (total / N.clip(1)).swapaxes(1, 2)


@wrong("latest-successor-only")
def latest_successor(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a] = total[s, a] = 0
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@right
def tables_by_triple(transitions, n_states, n_actions):
    T, R = vectorised(transitions, n_states, n_actions)
    seen = {(s, a, t) for s, a, _, t, _ in transitions}
    return {key: T[key] for key in seen}, {key: R[key] for key in seen}


@wrong("softmax-of-counts")
def softmax_of_counts(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return (tries > 0) * np.exp(N) / np.exp(N).sum(2, keepdims=True), total / np.maximum(N, 1)


@wrong("bad-index")
def reward_before_next_state_misread(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, t, r, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("rewards-weighted-twice")
def reward_times_probability(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total * N / np.maximum(tries, 1)


@wrong("counts-not-normalised")
def never_divides(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    return N, total


@wrong("sizes-from-the-data")
def sizes_from_the_data(transitions, n_states, n_actions):
    n_states = 1 + max(max(x.state, x.next_state) for x in transitions)
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)


@wrong("ending-wipes-its-start")
def wipes_terminal_pairs(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for s, a, r, t, _ in transitions:
        N[s, a, t] += 1
        total[s, a, t] += r
    for x in transitions:
        if x.terminated:
            N[x.state] = 0
    tries = N.sum(axis=2, keepdims=True)
    return N / np.maximum(tries, 1), total / np.maximum(N, 1)
