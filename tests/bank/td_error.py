import numpy as np

from tests.bank import right, wrong


@right
def branches(V, step, gamma):
    if step.terminated:
        return step.reward - V[step.state]
    return step.reward + gamma * V[step.next_state] - V[step.state]


@right
def mask(V, step, gamma):
    s, _, r, s2, done = step
    return r + gamma * (1 - done) * V[s2] - V[s]


@right
def single_precision(V, step, gamma):
    return np.float32(step[2] + gamma * V[step[3]] * (not step[4]) - V[step[0]])


@right
def where(V, step, gamma):
    return np.where(step.terminated, step.reward, step.reward + gamma * V[step.next_state]) - V[step.state]


@right
def features(V, step, gamma):
    x = np.zeros(len(V))
    x[step.state] -= 1
    x[step.next_state] += 0 if step.terminated else gamma
    return float(step.reward + x @ V)


@right
def compares_with_true(V, step, gamma):
    future = 0 if step.terminated is True else V.tolist()[step.next_state]
    return step.reward + gamma * future - V[step.state]


@wrong("bootstraps-after-end")
def always_bootstraps(V, step, gamma):
    return step.reward + gamma * V[step.next_state] - V[step.state]


@wrong("old-value-not-removed")
def target_only(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * V[step.next_state])


@wrong("error-sign")
def backwards(V, step, gamma):
    return V[step.state] - (step.reward + gamma * V[step.next_state] * (not step.terminated))


@wrong("no-discount")
def no_gamma(V, step, gamma):
    return step.reward + V[step.next_state] * (not step.terminated) - V[step.state]


@wrong("old-value-not-removed")
def terminal_returns_reward(V, step, gamma):
    if step.terminated:
        return step.reward
    return step.reward + gamma * V[step.next_state] - V[step.state]


@wrong("last-step-skipped")
def terminal_returns_zero(V, step, gamma):
    return 0 if step.terminated else step.reward + gamma * V[step.next_state] - V[step.state]


@wrong("final-reward-lost")
def terminal_target_zero(V, step, gamma):
    return (step.reward + gamma * V[step.next_state]) * (1 - step.terminated) - V[step.state]


@wrong("terminated-inverted")
def flag_inverted(V, step, gamma):
    return step.reward + gamma * V[step.next_state] * step.terminated - V[step.state]


@wrong("discount-misplaced")
def discounts_reward(V, step, gamma):
    return gamma * (step.reward + (0 if step.terminated else V[step.next_state])) - V[step.state]


@wrong("discount-misplaced")
def discounts_difference(V, step, gamma):
    future = 0 if step.terminated else V[step.next_state]
    return step.reward + gamma * (future - V[step.state])


@wrong("error-without-sign")
def absolute(V, step, gamma):
    return abs(step.reward + gamma * V[step.next_state] * (not step.terminated) - V[step.state])


@wrong("states-swapped")
def states_swapped(V, step, gamma):
    s2, _, r, s, done = step
    return r + gamma * V[s2] * (not done) - V[s]


@wrong("next-state-assumed")
def next_is_state_plus_one(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * V[step.state + 1]) - V[step.state]


@wrong("state-used-as-value")
def state_numbers_as_values(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * step.next_state) - step.state


@wrong("whole-table-used")
def whole_table(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * V[step.next_state]) - V


@wrong("end-state-overwritten")
def zeroes_the_table(V, step, gamma):
    if step.terminated:
        V[step.next_state] = 0
    return step.reward + gamma * V[step.next_state] - V[step.state]


@wrong("if-else-takes-too-much")
def conditional_precedence(V, step, gamma):
    return step.reward + 0 if step.terminated else gamma * V[step.next_state] - V[step.state]


@wrong("tilde-for-not")
def tilde(V, step, gamma):
    return step.reward + gamma * V[step.next_state] * ~step.terminated - V[step.state]


@wrong("states-fixed")
def fixed_indices(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * V[1]) - V[0]


@wrong("not-a-function")
def calls_the_table(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * V(step.next_state)) - V(step.state)


@wrong("step-fields")
def indexes_by_name(V, step, gamma):
    return step["reward"] + gamma * V[step["next_state"]] * (not step["terminated"]) - V[step["state"]]


@wrong("best-value-as-future")
def best_value_as_future(V, step, gamma):
    return step.reward + (0 if step.terminated else gamma * max(V)) - V[step.state]


@wrong("old-value-not-removed")
def mask_covers_the_estimate(V, step, gamma):
    return step.reward + (1 - step.terminated) * (gamma * V[step.next_state] - V[step.state])


@wrong("end-value-as-target")
def terminal_uses_table_not_reward(V, step, gamma):
    target = V[step.next_state] if step.terminated else step.reward + gamma * V[step.next_state]
    return target - V[step.state]


@wrong("gamma-fixed")
def gamma_of_the_example(V, step, gamma):
    return step.reward + 0.9 * V[step.next_state] * (not step.terminated) - V[step.state]
