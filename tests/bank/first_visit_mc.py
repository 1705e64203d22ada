from collections import defaultdict

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


def returns(episode, gamma):
    return reference.discounted_returns([step.reward for step in episode], gamma)


def visits(episode, gamma):
    return list(zip([step.state for step in episode], returns(episode, gamma), strict=False))


def means(pairs, n_states):
    seen = defaultdict(list)
    for s, G in pairs:
        seen[s].append(G)
    return [np.mean(seen[s]) if seen[s] else 0 for s in range(n_states)]


def firsts(pairs):
    return dict(pairs[::-1]).items()


@right
def running_mean(episodes, n_states, gamma):
    V, N = np.zeros(n_states, np.float32), np.zeros(n_states, int)
    for episode in episodes:
        seen = set()
        for s, G in visits(episode, gamma):
            if s not in seen:
                seen.add(s)
                N[s] += 1
                V[s] += (G - V[s]) / N[s]
    return V


@right
def backwards_with_a_look_back(episodes, n_states, gamma):
    total, N = [0] * n_states, [0] * n_states
    for episode in episodes:
        G = 0
        while episode:
            step = episode.pop()
            G = step.reward + gamma * G
            if all(other.state != step.state for other in episode):
                total[step.state] += G
                N[step.state] += 1
    return [t / n if n else 0 for t, n in zip(total, N, strict=False)]


@right
def unique_indices(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        states, first = np.unique([step.state for step in episode], return_index=True)
        total[states] += np.array(returns(episode, gamma))[first]
        N[states] += 1
    return total / np.maximum(N, 1)


@right
def dict_overwritten_backwards(episodes, n_states, gamma):
    return means([p for e in episodes for p in firsts(visits(e, gamma))], n_states)


@right
def state_by_state(episodes, n_states, gamma):
    def value(s):
        found = [next(G for x, G in visits(e, gamma) if x == s) for e in episodes if s in [x for x, *_ in e]]
        return sum(found) / len(found) if found else 0

    return tuple(map(value, range(n_states)))


@right
def nan_to_num(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes[::-1]:
        for s, G in firsts(visits(episode, gamma)):
            total[s] += G
            N[s] += 1
    return np.nan_to_num(total / N)


@wrong("every-visit")
def every_visit(episodes, n_states, gamma):
    return means([p for e in episodes for p in visits(e, gamma)], n_states)


@wrong("last-visit")
def last_visit(episodes, n_states, gamma):
    return means([p for e in episodes for p in dict(visits(e, gamma)).items()], n_states)


@wrong("seen-not-cleared")
def seen_never_cleared(episodes, n_states, gamma):
    return means(firsts([p for e in episodes for p in visits(e, gamma)]), n_states)


@wrong("return-carried-over")
def return_carried_over(episodes, n_states, gamma):
    G, pairs = 0, []
    for episode in episodes:
        first = {}
        for step in reversed(episode):
            first[step.state] = G = step.reward + gamma * G
        pairs += first.items()
    return means(pairs, n_states)


@wrong("one-episode-only")
def only_last_episode(episodes, n_states, gamma):
    for episode in episodes:
        V = means(firsts(visits(episode, gamma)), n_states)
    return V


@wrong("one-episode-only")
def only_first_episode(episodes, n_states, gamma):
    for episode in episodes:
        return means(firsts(visits(episode, gamma)), n_states)


@wrong("wrong-count")
def divides_by_episodes(episodes, n_states, gamma):
    return np.mean([means(firsts(visits(e, gamma)), n_states) for e in episodes], axis=0)


@wrong("sum-not-mean")
def never_divides(episodes, n_states, gamma):
    return np.sum([means(firsts(visits(e, gamma)), n_states) for e in episodes], axis=0)


@wrong("unvisited-not-zero")
def nan_for_unvisited(episodes, n_states, gamma):
    pairs = [p for e in episodes for p in firsts(visits(e, gamma))]
    return [np.mean([G for x, G in pairs if x == s]) for s in range(n_states)]


@wrong("unvisited-not-zero")
def zero_division(episodes, n_states, gamma):
    pairs = [p for e in episodes for p in firsts(visits(e, gamma))]
    found = [[float(G) for x, G in pairs if x == s] for s in range(n_states)]
    return [sum(f) / len(f) for f in found]


@wrong("count-and-sum-disagree")
def counts_every_visit(episodes, n_states, gamma):
    total, N = np.zeros((2, n_states))
    for episode in episodes:
        seen = []
        for s, G in visits(episode, gamma):
            if s not in seen:
                total[s] += G
                seen.append(s)
            N[s] += 1
    return total / np.maximum(N, 1)


@wrong("credited-to-next-state")
def credits_next_state(episodes, n_states, gamma):
    pairs = [list(zip([x.next_state for x in e], returns(e, gamma), strict=False)) for e in episodes]
    return means([p for e in pairs for p in firsts(e)], n_states)


@wrong("reward-not-return")
def averages_rewards(episodes, n_states, gamma):
    return means([p for e in episodes for p in firsts([(x.state, x.reward) for x in e])], n_states)


@wrong("one-return-for-all")
def whole_return_for_all(episodes, n_states, gamma):
    return means([(s, returns(e, gamma)[0]) for e in episodes for s in {x.state for x in e}], n_states)


@wrong("no-discount")
def no_gamma(episodes, n_states, gamma):
    return means([p for e in episodes for p in firsts(visits(e, 1))], n_states)


@wrong("one-list-for-all")
def shared_list(episodes, n_states, gamma):
    found = [[]] * n_states
    for episode in episodes:
        for s, G in firsts(visits(episode, gamma)):
            found[s].append(G)
    return [np.mean(f) if f else 0 for f in found]


@wrong("count-too-high")
def count_starts_at_one(episodes, n_states, gamma):
    total, N = np.zeros(n_states), np.ones(n_states)
    for episode in episodes:
        for s, G in firsts(visits(episode, gamma)):
            total[s] += G
            N[s] += 1
    return total / N


@wrong("stops-at-revisit")
def breaks_at_a_repeat(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        seen = set()
        for s, G in visits(episode, gamma):
            if s in seen:
                break
            seen.add(s)
            pairs.append((s, G))
    return means(pairs, n_states)


@wrong("first-visit-by-step")
def compares_steps_not_states(episodes, n_states, gamma):
    return means(
        [(x.state, returns(e, gamma)[t]) for e in episodes for t, x in enumerate(e) if x not in e[:t]], n_states
    )


@wrong("integer-array")
def integer_totals(episodes, n_states, gamma):
    total, N = np.array([0] * n_states), np.zeros(n_states)
    for episode in episodes:
        for s, G in firsts(visits(episode, gamma)):
            total[s] += G
            N[s] += 1
    return total / np.maximum(N, 1)


@wrong("revisit-rewards-dropped")
def return_grows_only_at_first_visits(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        G, states = 0, [step.state for step in episode]
        for t in reversed(range(len(episode))):
            if states[t] not in states[:t]:
                G = episode[t].reward + gamma * G
                pairs.append((states[t], G))
    return means(pairs, n_states)


@wrong("start-state-only")
def marks_next_state_as_seen(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        seen = set()
        for step, G in zip(episode, returns(episode, gamma), strict=False):
            if step.state not in seen:
                pairs.append((step.state, G))
            seen.add(step.next_state)
    return means(pairs, n_states)


@wrong("position-among-first-visits")
def index_into_distinct_states(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        pairs += zip(dict.fromkeys(step.state for step in episode), returns(episode, gamma), strict=False)
    return means(pairs, n_states)


@wrong("every-visit")
def state_sought_among_steps(episodes, n_states, gamma):
    return means(
        [(x.state, returns(e, gamma)[t]) for e in episodes for t, x in enumerate(e) if x.state not in e[:t]], n_states
    )


@wrong("nothing-recorded")
def slice_includes_this_step(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        states = [step.state for step in episode]
        pairs += [(s, G) for t, (s, G) in enumerate(visits(episode, gamma)) if s not in states[: t + 1]]
    return means(pairs, n_states)


@wrong("zero-is-false")
def index_zero_is_falsy(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        first = {}
        for t, step in enumerate(episode):
            if not first.get(step.state):
                first[step.state] = t
        pairs += [(s, returns(episode, gamma)[t]) for s, t in first.items()]
    return means(pairs, n_states)


@wrong("first-reward-discounted")
def discounts_first_reward(episodes, n_states, gamma):
    return means([(s, gamma * G) for e in episodes for s, G in firsts(visits(e, gamma))], n_states)


@wrong("sums-the-past")
def accumulates_forwards(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        G, first = 0, {}
        for step in episode:
            G = gamma * G + step.reward
            first.setdefault(step.state, G)
        pairs += first.items()
    return means(pairs, n_states)


@wrong("start-state-only")
def start_state_only(episodes, n_states, gamma):
    return means([visits(e, gamma)[0] for e in episodes], n_states)


@wrong("integer-array")
def episode_cast_to_integers(episodes, n_states, gamma):
    pairs = []
    for episode in episodes:
        table = np.array(episode, dtype=int)
        pairs += firsts(list(zip(table[:, 0], reference.discounted_returns(table[:, 2], gamma), strict=False)))
    return means(pairs, n_states)


EQUIVALENT = {"for step, G in zip(episode, returns, strict=False):": "There is one return for each step."}
