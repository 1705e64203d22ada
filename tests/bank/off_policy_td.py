from itertools import chain

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


@right
def in_place(episodes, V, policy, behaviour, alpha, gamma):
    for s, a, r, s2, done in chain(*episodes):
        V[s] += alpha * policy[s, a] / behaviour[s, a] * (r + (0 if done else gamma * V[s2]) - V[s])
    return V


@right
def table_of_step_sizes(episodes, V, policy, behaviour, alpha, gamma):
    V, sizes = V.copy(), alpha * policy / behaviour
    for step in chain(*episodes):
        V[step.state] += sizes[step.state, step.action] * reference.td_error(V, step, gamma)
    return V


@right
def mixture_on_a_list(episodes, V, policy, behaviour, alpha, gamma):
    V = list(V)
    for s, a, r, s2, done in chain(*episodes):
        size = alpha * policy[s][a] / behaviour[s][a]
        V[s] = (1 - size) * V[s] + size * (r + gamma * V[s2] * (not done))
    return V


@right
def ratios_of_one_step_episodes(episodes, V, policy, behaviour, alpha, gamma):
    for step in chain(*episodes):
        (rho,) = reference.importance_ratios([step], policy, behaviour)
        V = V + alpha * rho * reference.td_error(V, step, gamma) * np.eye(len(V))[step.state]
    return V


@right
def share_of_a_full_td0_step(episodes, V, policy, behaviour, alpha, gamma):
    for step in chain(*episodes):
        V += policy[step[:2]] / behaviour[step[:2]] * (reference.td0([[step]], V, alpha, gamma) - V)
    return V


@wrong("no-ratio")
def no_ratio(episodes, V, policy, behaviour, alpha, gamma):
    return reference.td0(episodes, V, alpha, gamma)


@wrong("ratio-on-target")
def ratio_on_the_target(episodes, V, policy, behaviour, alpha, gamma):
    for s, a, r, s2, done in chain(*episodes):
        V[s] += alpha * (policy[s, a] / behaviour[s, a] * (r + gamma * V[s2] * (not done)) - V[s])
    return V


@wrong("ratio-on-part-of-error")
def ratio_on_the_reward(episodes, V, policy, behaviour, alpha, gamma):
    for s, a, r, s2, done in chain(*episodes):
        V[s] += alpha * (policy[s, a] / behaviour[s, a] * r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("ratio-of-other-steps")
def ratios_to_the_end(episodes, V, policy, behaviour, alpha, gamma):
    for episode in episodes:
        for step, rho in zip(episode, reference.importance_ratios(episode, policy, behaviour), strict=False):
            V[step.state] += alpha * rho * reference.td_error(V, step, gamma)
    return V


@wrong("ratio-of-other-steps")
def running_product(episodes, V, policy, behaviour, alpha, gamma):
    for episode in episodes:
        rho = 1
        for step in episode:
            rho *= policy[step[:2]] / behaviour[step[:2]]
            V[step.state] += alpha * rho * reference.td_error(V, step, gamma)
    return V


@wrong("ratio-upside-down")
def upside_down(episodes, V, policy, behaviour, alpha, gamma):
    return in_place(episodes, V, behaviour, policy, alpha, gamma)


@wrong("bootstraps-after-end")
def always_bootstraps(episodes, V, policy, behaviour, alpha, gamma):
    for s, a, r, s2, _ in chain(*episodes):
        V[s] += alpha * policy[s, a] / behaviour[s, a] * (r + gamma * V[s2] - V[s])
    return V


@wrong("cut-is-not-the-end")
def last_step_as_terminal(episodes, V, policy, behaviour, alpha, gamma):
    ended = [[*episode[:-1], episode[-1]._replace(terminated=True)] for episode in episodes]
    return in_place(ended, V, policy, behaviour, alpha, gamma)


@wrong("stops-at-zero-ratio")
def breaks_at_a_zero_ratio(episodes, V, policy, behaviour, alpha, gamma):
    for episode in episodes:
        for step in episode:
            rho = policy[step[:2]] / behaviour[step[:2]]
            if rho == 0:
                break
            V[step.state] += alpha * rho * reference.td_error(V, step, gamma)
    return V


@wrong("step-size-capped")
def caps_the_step_size(episodes, V, policy, behaviour, alpha, gamma):
    for step in chain(*episodes):
        V[step.state] += min(1, alpha * policy[step[:2]] / behaviour[step[:2]]) * reference.td_error(V, step, gamma)
    return V


@wrong("ratio-on-part-of-error")
def mixture_with_plain_alpha(episodes, V, policy, behaviour, alpha, gamma):
    for s, a, r, s2, done in chain(*episodes):
        V[s] = (1 - alpha * policy[s, a] / behaviour[s, a]) * V[s] + alpha * (r + gamma * V[s2] * (not done))
    return V


@wrong("step-replaces-estimate")
def assigns_the_change(episodes, V, policy, behaviour, alpha, gamma):
    for step in chain(*episodes):
        V[step.state] = alpha * policy[step[:2]] / behaviour[step[:2]] * reference.td_error(V, step, gamma)
    return V


@wrong("step-size-capped")
def td0_step_by_step(episodes, V, policy, behaviour, alpha, gamma):
    for step in chain(*episodes):
        if policy[step[:2]] > 0:
            V = reference.td0([[step]], V, alpha * policy[step[:2]] / behaviour[step[:2]], gamma)
    return V
