import numpy as np

from rlcourse import reference
from tests.bank import right, wrong
from tests.bank.ordinary_mc import firsts, visits


def first_visits(episodes, policy, behaviour, gamma):
    return [visit for episode in episodes for visit in firsts(visits(episode, policy, behaviour, gamma))]


def sums(triples, n_states):
    total, weight = np.zeros(n_states), np.zeros(n_states)
    for s, rho, G in triples:
        total[s] += rho * G
        weight[s] += rho
    return total, weight


def divided(total, weight):
    return np.divide(total, weight, out=np.zeros(len(total)), where=weight > 0)


@right
def two_sums(episodes, n_states, policy, behaviour, gamma):
    return divided(*sums(first_visits(episodes, policy, behaviour, gamma), n_states))


@right
def the_box(episodes, n_states, policy, behaviour, gamma):
    V, C = [0] * n_states, [0] * n_states
    for s, rho, G in first_visits(episodes, policy, behaviour, gamma):
        C[s] += rho
        if C[s] > 0:
            V[s] += rho / C[s] * (G - V[s])
    return V


@right
def backwards_with_an_early_exit(episodes, n_states, policy, behaviour, gamma):
    V, C = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        G, W = 0, 1
        for t, (s, a, r, *_) in reversed(list(enumerate(episode))):
            G, W = r + gamma * G, W * policy[s, a] / behaviour[s, a]
            if W == 0:
                break
            if all(step.state != s for step in episode[:t]):
                C[s] += W
                V[s] += W / C[s] * (G - V[s])
    return V


@right
def numpy_average(episodes, n_states, policy, behaviour, gamma):
    first, V = first_visits(episodes, policy, behaviour, gamma), []
    for state in range(n_states):
        weights = [rho for s, rho, _ in first if s == state]
        V.append(np.average([G for s, _, G in first if s == state], weights=weights) if sum(weights) else 0)
    return V


@right
def where_after_dividing(episodes, n_states, policy, behaviour, gamma):
    total, weight = sums(first_visits(episodes, policy, behaviour, gamma), n_states)
    return np.where(weight > 0, total / weight, 0)


@right
def floor_of_a_tiny_number(episodes, n_states, policy, behaviour, gamma):
    total, weight = sums(first_visits(episodes, policy, behaviour, gamma), n_states)
    return total / np.maximum(weight, 1e-12)


@wrong("total-weight-padded")
def floor_of_one(episodes, n_states, policy, behaviour, gamma):
    total, weight = sums(first_visits(episodes, policy, behaviour, gamma), n_states)
    return total / np.maximum(weight, 1)


@wrong("divides-by-count")
def still_ordinary(episodes, n_states, policy, behaviour, gamma):
    return reference.ordinary_mc(episodes, n_states, policy, behaviour, gamma)


@wrong("no-weight-yet")
def zero_over_zero(episodes, n_states, policy, behaviour, gamma):
    total, weight = sums(first_visits(episodes, policy, behaviour, gamma), n_states)
    return total / weight


@wrong("no-weight-yet")
def box_without_its_guard(episodes, n_states, policy, behaviour, gamma):
    V, C = np.zeros(n_states), np.zeros(n_states)
    for s, rho, G in first_visits(episodes, policy, behaviour, gamma):
        C[s] += rho
        V[s] += rho / C[s] * (G - V[s])
    return V


@wrong("weight-added-late")
def weight_added_afterwards(episodes, n_states, policy, behaviour, gamma):
    V, C = np.zeros(n_states), np.zeros(n_states)
    for s, rho, G in first_visits(episodes, policy, behaviour, gamma):
        if C[s] > 0:
            V[s] += rho / C[s] * (G - V[s])
        C[s] += rho
    return V


@wrong("weight-misplaced")
def ratio_in_the_target_too(episodes, n_states, policy, behaviour, gamma):
    return divided(
        *sums([(s, rho, rho * G) for s, rho, G in first_visits(episodes, policy, behaviour, gamma)], n_states)
    )


@wrong("weight-misplaced")
def step_of_one_over_the_weight(episodes, n_states, policy, behaviour, gamma):
    V, C = np.zeros(n_states), np.zeros(n_states)
    for s, rho, G in first_visits(episodes, policy, behaviour, gamma):
        C[s] += rho
        if C[s] > 0:
            V[s] += (G - V[s]) / C[s]
    return V


@wrong("every-visit")
def every_visit(episodes, n_states, policy, behaviour, gamma):
    return divided(*sums([visit for e in episodes for visit in visits(e, policy, behaviour, gamma)], n_states))


@wrong("total-weight-shared")
def one_weight_for_all_states(episodes, n_states, policy, behaviour, gamma):
    total, weight = sums(first_visits(episodes, policy, behaviour, gamma), n_states)
    return total / (weight.sum() or 1)


@wrong("own-ratio-dropped")
def ratio_multiplied_after_the_update(episodes, n_states, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        G, W = 0, 1
        for t, (s, a, r, *_) in reversed(list(enumerate(episode))):
            G = r + gamma * G
            if all(step.state != s for step in episode[:t]):
                triples.append((s, W, G))
            W *= policy[s, a] / behaviour[s, a]
    return divided(*sums(triples, n_states))


@wrong("weight-misplaced")
def returns_not_weighted(episodes, n_states, policy, behaviour, gamma):
    total, weight = np.zeros(n_states), np.zeros(n_states)
    for s, rho, G in first_visits(episodes, policy, behaviour, gamma):
        total[s] += G
        weight[s] += rho
    return divided(total, weight)


@wrong("episode-discarded")
def break_going_forwards(episodes, n_states, policy, behaviour, gamma):
    triples = []
    for episode in episodes:
        seen = set()
        for s, rho, G in visits(episode, policy, behaviour, gamma):
            if rho == 0:
                break
            if s not in seen:
                seen.add(s)
                triples.append((s, rho, G))
    return divided(*sums(triples, n_states))
