from collections import defaultdict

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong
from tests.bank.first_visit_mc import returns, visits


@right
def in_place(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * (G - V[s])
    return V


@right
def float32_copy(episodes, V, alpha, gamma):
    V = np.array(V, np.float32)
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] = (1 - alpha) * V[s] + alpha * G
    return V


@right
def dict_table(episodes, V, alpha, gamma):
    V = defaultdict(float, enumerate(V))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * (G - V[s])
    return list(V.values())


@right
def closed_form(episodes, V, alpha, gamma):
    pairs = [p for e in episodes for p in visits(e, gamma)]
    out = []
    for s, v in enumerate(V):
        G = np.array([G for x, G in pairs if x == s])
        out.append((1 - alpha) ** len(G) * v + alpha * G[::-1] @ (1 - alpha) ** np.arange(len(G)))
    return out


@right
def recursive(episodes, V, alpha, gamma):
    if not episodes:
        return V
    V = list(V)
    for t, step in enumerate(episodes[0]):
        G = sum(gamma**k * later.reward for k, later in enumerate(episodes[0][t:]))
        V[step.state] -= alpha * (V[step.state] - G)
    return recursive(episodes[1:], V, alpha, gamma)


@wrong("backwards-in-time")
def one_backward_loop(episodes, V, alpha, gamma):
    for episode in episodes:
        G = 0
        for step in reversed(episode):
            G = step.reward + gamma * G
            V[step.state] += alpha * (G - V[step.state])
    return V


@wrong("last-visit")
def fancy_index(episodes, V, alpha, gamma):
    for episode in episodes:
        states = [step.state for step in episode]
        V[states] += alpha * (np.array(returns(episode, gamma)) - V[states])
    return V


@wrong("stale-values")
def errors_from_a_frozen_table(episodes, V, alpha, gamma):
    for episode in episodes:
        old = V.copy()
        for s, G in visits(episode, gamma):
            V[s] += alpha * (G - old[s])
    return V


@wrong("stale-values")
def reads_the_original(episodes, V, alpha, gamma):
    new = V.copy()
    for episode in episodes:
        for s, G in visits(episode, gamma):
            new[s] = V[s] + alpha * (G - V[s])
    return new


@wrong("bootstraps")
def return_starts_from_terminal_entry(episodes, V, alpha, gamma):
    for episode in episodes:
        G = V[episode[-1].next_state]
        targets = [G := step.reward + gamma * G for step in episode[::-1]][::-1]
        for step, G in zip(episode, targets, strict=False):
            V[step.state] += alpha * (G - V[step.state])
    return V


@wrong("end-state-overwritten")
def zeroes_the_terminal(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * (G - V[s])
        V[episode[-1].next_state] = 0
    return V


@wrong("first-visits-only")
def first_visits_only(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in dict(visits(episode, gamma)[::-1]).items():
            V[s] += alpha * (G - V[s])
    return V


@wrong("initial-values-ignored")
def starts_from_zero(episodes, V, alpha, gamma):
    V = np.zeros(len(V))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * (G - V[s])
    return V


@wrong("old-value-not-removed")
def no_old_estimate(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * G
    return V


@wrong("step-replaces-estimate")
def equals_for_plus_equals(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] = alpha * (G - V[s])
    return V


@wrong("error-sign")
def error_reversed(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * (V[s] - G)
    return V


@wrong("alpha-weights-old")
def weights_swapped(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] = alpha * V[s] + (1 - alpha) * G
    return V


@wrong("misplaced-brackets")
def no_brackets(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] = V[s] + alpha * G - V[s]
    return V


@wrong("reward-not-return")
def reward_as_target(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in [(x.state, x.reward) for x in episode]:
            V[s] += alpha * (G - V[s])
    return V


@wrong("alpha-gamma-swapped")
def alpha_as_discount(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, alpha):
            V[s] += alpha * (G - V[s])
    return V


@wrong("credited-to-next-state")
def credits_next_state(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in zip([x.next_state for x in episode], returns(episode, gamma), strict=False):
            V[s] += alpha * (G - V[s])
    return V


@wrong("step-size-decays")
def still_divides_by_count(episodes, V, alpha, gamma):
    N = np.zeros(len(V))
    for episode in episodes:
        for s, G in visits(episode, gamma):
            N[s] += 1
            V[s] += alpha * (G - V[s]) / N[s]
    return V


@wrong("table-unchanged")
def returns_the_untouched_table(episodes, V, alpha, gamma):
    new = V.copy()
    for episode in episodes:
        for s, G in visits(episode, gamma):
            new[s] += alpha * (G - new[s])
    return V


@wrong("one-episode-only")
def copies_the_table_in_every_episode(episodes, V, alpha, gamma):
    for episode in episodes:
        new = V.copy()
        for s, G in visits(episode, gamma):
            new[s] += alpha * (G - new[s])
    return new


@wrong("start-state-only")
def update_outside_the_inner_loop(episodes, V, alpha, gamma):
    for episode in episodes:
        G = 0
        for step in reversed(episode):
            G = step.reward + gamma * G
        V[step.state] += alpha * (G - V[step.state])
    return V


@wrong("one-update-per-state")
def moves_towards_the_batch_mean(episodes, V, alpha, gamma):
    target = reference.every_visit_mc(episodes, len(V), gamma)
    for s in {step.state for episode in episodes for step in episode}:
        V[s] += alpha * (target[s] - V[s])
    return V


@wrong("first-reward-discounted")
def discounts_the_target(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in visits(episode, gamma):
            V[s] += alpha * (gamma * G - V[s])
    return V


@wrong("end-state-overwritten")
def also_updates_the_terminal(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, G in [*visits(episode, gamma), (episode[-1].next_state, 0)]:
            V[s] += alpha * (G - V[s])
    return V


@wrong("position-by-value")
def returns_kept_by_state(episodes, V, alpha, gamma):
    for episode in episodes:
        G, by_state = 0, {}
        for step in reversed(episode):
            by_state[step.state] = G = step.reward + gamma * G
        for step in episode:
            V[step.state] += alpha * (by_state[step.state] - V[step.state])
    return V


EQUIVALENT = {"for step, G in zip(episode, returns, strict=False):": "There is one return for each step."}
