from collections import defaultdict

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


def visits(episode, policy, behaviour, gamma):
    """Each step's state, ratio to the end and return."""
    returns = reference.discounted_returns([step.reward for step in episode], gamma)
    return list(
        zip(
            [step.state for step in episode],
            reference.importance_ratios(episode, policy, behaviour),
            returns,
            strict=False,
        )
    )


def firsts(triples):
    return {s: (s, rho, G) for s, rho, G in reversed(triples)}.values()


def means(samples, n_states):
    lists = defaultdict(list)
    for s, sample in samples:
        lists[s].append(sample)
    return [np.mean(lists[s]) if lists[s] else 0 for s in range(n_states)]


@right
def lists_of_samples(episodes, n_states, policy, behaviour, gamma):
    return means(
        [(s, rho * G) for e in episodes for s, rho, G in firsts(visits(e, policy, behaviour, gamma))], n_states
    )


@right
def one_pass_backwards(episodes, n_states, policy, behaviour, gamma):
    V, N = [0] * n_states, [0] * n_states
    for episode in episodes:
        G, rho = 0, 1
        for t in reversed(range(len(episode))):
            s, a, r, *_ = episode[t]
            G, rho = r + gamma * G, rho * policy[s, a] / behaviour[s, a]
            if s not in [step.state for step in episode[:t]]:
                N[s] += 1
                V[s] += (rho * G - V[s]) / N[s]
    return V


@right
def unique_and_nan_to_num(episodes, n_states, policy, behaviour, gamma):
    total, count = np.zeros((2, n_states))
    for episode in episodes:
        states, rho, G = map(np.array, zip(*visits(episode, policy, behaviour, gamma), strict=False))
        seen, first = np.unique(states, return_index=True)
        total[seen] += (rho * G)[first]
        count[seen] += 1
    return np.nan_to_num(total / count)


@right
def state_by_state(episodes, n_states, policy, behaviour, gamma):
    def sample(episode, state):
        rest = episode[[step.state for step in episode].index(state) :]
        rho = np.prod([policy[s, a] / behaviour[s, a] for s, a, *_ in rest])
        return rho * sum(gamma**k * step.reward for k, step in enumerate(rest))

    return [
        np.mean([sample(e, s) for e in episodes if any(step.state == s for step in e)] or [0]) for s in range(n_states)
    ]


@right
def tiny_number_below(episodes, n_states, policy, behaviour, gamma):
    total, count = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        for s, rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            total[s] += rho * G
            count[s] += 1
    return total / (count + 1e-12)


@wrong("every-visit")
def every_visit(episodes, n_states, policy, behaviour, gamma):
    return means([(s, rho * G) for e in episodes for s, rho, G in visits(e, policy, behaviour, gamma)], n_states)


@wrong("last-visit")
def seen_while_going_backwards(episodes, n_states, policy, behaviour, gamma):
    last = [visit for e in episodes for visit in firsts(visits(e, policy, behaviour, gamma)[::-1])]
    return means([(s, rho * G) for s, rho, G in last], n_states)


@wrong("zero-ratios-not-counted")
def skips_zero_ratios(episodes, n_states, policy, behaviour, gamma):
    first = [visit for e in episodes for visit in firsts(visits(e, policy, behaviour, gamma))]
    return means([(s, rho * G) for s, rho, G in first if rho > 0], n_states)


@wrong("zero-ratios-not-counted")
def breaks_at_a_zero_ratio(episodes, n_states, policy, behaviour, gamma):
    samples = []
    for episode in episodes:
        G, rho = 0, 1
        for t, (s, a, r, *_) in reversed(list(enumerate(episode))):
            G, rho = r + gamma * G, rho * policy[s, a] / behaviour[s, a]
            if s not in [step.state for step in episode[:t]]:
                samples.append((s, rho * G))
            if rho == 0:
                break
    return means(samples, n_states)


@wrong("past-ratios")
def ratio_of_the_whole_episode(episodes, n_states, policy, behaviour, gamma):
    logs = [visits(e, policy, behaviour, gamma) for e in episodes]
    return means([(s, log[0][1] * G) for log in logs for s, _, G in firsts(log)], n_states)


@wrong("wrong-count")
def divides_by_the_episodes(episodes, n_states, policy, behaviour, gamma):
    V = np.zeros(n_states)
    for episode in episodes:
        for s, rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            V[s] += rho * G / len(episodes)
    return V


@wrong("seen-not-cleared")
def seen_is_never_emptied(episodes, n_states, policy, behaviour, gamma):
    log = [visit for e in episodes for visit in visits(e, policy, behaviour, gamma)]
    return means([(s, rho * G) for s, rho, G in firsts(log)], n_states)


@wrong("policies-swapped")
def policies_swapped_in_the_call(episodes, n_states, policy, behaviour, gamma):
    return lists_of_samples(episodes, n_states, behaviour, policy, gamma)


@wrong("ratio-misplaced")
def ratio_outside_the_error(episodes, n_states, policy, behaviour, gamma):
    V, N = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        for s, rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            N[s] += 1
            V[s] += rho * (G - V[s]) / N[s]
    return V


@wrong("count-and-sum-disagree")
def counts_every_visit(episodes, n_states, policy, behaviour, gamma):
    total, count = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        for step in episode:
            count[step.state] += 1
        for s, rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            total[s] += rho * G
    return total / np.maximum(count, 1)


@wrong("later-ratios-dropped")
def ratio_updated_on_first_visits_only(episodes, n_states, policy, behaviour, gamma):
    samples = []
    for episode in episodes:
        G, rho = 0, 1
        for t, (s, a, r, *_) in reversed(list(enumerate(episode))):
            G = r + gamma * G
            if s not in [step.state for step in episode[:t]]:
                rho *= policy[s, a] / behaviour[s, a]
                samples.append((s, rho * G))
    return means(samples, n_states)


@wrong("ratio-carried-over")
def ratio_is_never_reset(episodes, n_states, policy, behaviour, gamma):
    samples, rho = [], 1
    for episode in episodes:
        G = 0
        for t, (s, a, r, *_) in reversed(list(enumerate(episode))):
            G, rho = r + gamma * G, rho * policy[s, a] / behaviour[s, a]
            if s not in [step.state for step in episode[:t]]:
                samples.append((s, rho * G))
    return means(samples, n_states)


@wrong("unvisited-not-zero")
def zero_over_zero(episodes, n_states, policy, behaviour, gamma):
    total, count = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        for s, rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            total[s] += rho * G
            count[s] += 1
    return total / count


@wrong("ratio-for-each-reward")
def per_decision(episodes, n_states, policy, behaviour, gamma):
    samples = []
    for episode in episodes:
        G, first = 0, {}
        for s, a, r, *_ in reversed(episode):
            first[s] = G = policy[s, a] / behaviour[s, a] * (r + gamma * G)
        samples += first.items()
    return means(samples, n_states)
