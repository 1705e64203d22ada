from collections import Counter

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong
from tests.bank.ordinary_mc import firsts


def columns(episode, policy, behaviour, gamma):
    """The pairs, the ratios to the end and the returns."""
    returns = reference.discounted_returns([step.reward for step in episode], gamma)
    return [step[:2] for step in episode], list(reference.importance_ratios(episode, policy, behaviour)), returns


def visits(episode, policy, behaviour, gamma, last=1):
    pairs, ratios, returns = columns(episode, policy, behaviour, gamma)
    return list(zip(pairs, [*ratios[1:], last], returns, strict=False))


def means(triples, shape):
    total, count = np.zeros(shape), np.zeros(shape)
    for pair, rho, G in triples:
        total[pair] += rho * G
        count[pair] += 1
    return total / np.maximum(count, 1)


@right
def shifted_ratios(episodes, policy, behaviour, gamma):
    return means([visit for e in episodes for visit in firsts(visits(e, policy, behaviour, gamma))], policy.shape)


@right
def one_pass_backwards(episodes, policy, behaviour, gamma):
    Q, N = np.zeros_like(policy), np.zeros_like(policy)
    for episode in episodes:
        G, W = 0, 1
        for t, (s, a, r, *_) in reversed(list(enumerate(episode))):
            G = r + gamma * G
            if (s, a) not in [step[:2] for step in episode[:t]]:
                N[s, a] += 1
                Q[s, a] += (W * G - Q[s, a]) / N[s, a]
            W *= policy[s, a] / behaviour[s, a]
    return Q


@right
def counters_and_nested_lists(episodes, policy, behaviour, gamma):
    total, count = Counter(), Counter()
    for episode in episodes:
        pairs, _, returns = columns(episode, policy, behaviour, gamma)
        for pair in set(pairs):
            t = pairs.index(pair)
            total[pair] += returns[t] * np.prod([policy[p] / behaviour[p] for p in pairs[t + 1 :]])
            count[pair] += 1
    return [[total[s, a] / (count[s, a] or 1) for a in range(len(policy[0]))] for s in range(len(policy))]


@right
def ratios_of_the_tail(episodes, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        pairs, _, returns = columns(episode, policy, behaviour, gamma)
        later = np.append(reference.importance_ratios(episode[1:], policy, behaviour), 1)
        triples += firsts(list(zip(pairs, later, returns, strict=False)))
    return means(triples, policy.shape)


@right
def layers_and_nanmean(episodes, policy, behaviour, gamma):
    layers = np.full((len(episodes), *policy.shape), np.nan)
    for layer, episode in zip(layers, episodes, strict=False):
        for pair, rho, G in reversed(visits(episode, policy, behaviour, gamma)):
            layer[pair] = rho * G
    return np.nan_to_num(np.nanmean(layers, axis=0))


@wrong("first-action-in-ratio")
def first_ratio_kept(episodes, policy, behaviour, gamma):
    logs = [list(zip(*columns(e, policy, behaviour, gamma), strict=False)) for e in episodes]
    return means([visit for log in logs for visit in firsts(log)], policy.shape)


@wrong("divides-by-ratio")
def first_ratio_divided_out(episodes, policy, behaviour, gamma):
    logs = [list(zip(*columns(e, policy, behaviour, gamma), strict=False)) for e in episodes]
    return means([(p, rho / (policy[p] / behaviour[p]), G) for log in logs for p, rho, G in firsts(log)], policy.shape)


@wrong("nothing-after-last-step")
def padded_with_zero(episodes, policy, behaviour, gamma):
    return means([visit for e in episodes for visit in firsts(visits(e, policy, behaviour, gamma, 0))], policy.shape)


@wrong("last-step-skipped")
def last_step_dropped(episodes, policy, behaviour, gamma):
    return means([visit for e in episodes for visit in firsts(visits(e, policy, behaviour, gamma)[:-1])], policy.shape)


@wrong("nothing-after-last-step")
def index_past_the_end(episodes, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        pairs, ratios, returns = columns(episode, policy, behaviour, gamma)
        triples += firsts([(pair, ratios[t + 1], returns[t]) for t, pair in enumerate(pairs)])
    return means(triples, policy.shape)


@wrong("nothing-after-last-step")
def rolled_round(episodes, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        pairs, ratios, returns = columns(episode, policy, behaviour, gamma)
        triples += firsts(list(zip(pairs, np.roll(ratios, -1), returns, strict=False)))
    return means(triples, policy.shape)


@wrong("first-visit-by-state")
def first_visit_to_the_state(episodes, policy, behaviour, gamma):
    logs = [{visit[0][0]: visit for visit in reversed(visits(e, policy, behaviour, gamma))} for e in episodes]
    return means([visit for log in logs for visit in log.values()], policy.shape)


@wrong("every-visit")
def every_visit(episodes, policy, behaviour, gamma):
    return means([visit for e in episodes for visit in visits(e, policy, behaviour, gamma)], policy.shape)


@wrong("count-by-state")
def counts_for_each_state(episodes, policy, behaviour, gamma):
    total, count = np.zeros(policy.shape), np.zeros((len(policy), 1))
    for episode in episodes:
        for (s, a), rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            total[s, a] += rho * G
            count[s] += 1
    return total / np.maximum(count, 1)


@wrong("divides-by-ratios")
def weighted_instead(episodes, policy, behaviour, gamma):
    Q, C = np.zeros(policy.shape), np.zeros(policy.shape)
    for episode in episodes:
        for pair, rho, G in firsts(visits(episode, policy, behaviour, gamma)):
            C[pair] += rho
            if rho:
                Q[pair] += rho / C[pair] * (G - Q[pair])
    return Q


@wrong("single-ratio")
def only_the_next_ratio(episodes, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        pairs, _, returns = columns(episode, policy, behaviour, gamma)
        triples += firsts(list(zip(pairs, [policy[p] / behaviour[p] for p in pairs[1:]] + [1], returns, strict=False)))
    return means(triples, policy.shape)


@wrong("past-ratios")
def shifted_the_other_way(episodes, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        pairs, ratios, returns = columns(episode, policy, behaviour, gamma)
        triples += firsts(list(zip(pairs, [1, *ratios[:-1]], returns, strict=False)))
    return means(triples, policy.shape)
