import numpy as np

from tests.bank import right, wrong


@right
def three_loops(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a, s2 in np.ndindex(T.shape):
        Q[s, a] += T[s, a, s2] * (R[s, a, s2] + gamma * V[s2])
    return Q


@right
def einsum(T, R, V, gamma):
    return np.einsum("sat,sat->sa", T, R) + gamma * T @ V


@right
def nested_lists(T, R, V, gamma):
    states, actions = range(len(T)), range(len(T[0]))
    return [[sum(T[s][a][t] * (R[s][a][t] + gamma * V[t]) for t in states) for a in actions] for s in states]


@right
def single_precision(T, R, V, gamma):
    return (T * (R + gamma * V)).astype(np.float32).sum(-1)


@right
def dict_of_pairs(T, R, V, gamma):
    return {(s, a): T[s, a] @ (R[s, a] + gamma * V) for s, a in np.ndindex(T.shape[:2])}


@right
def works_in_place_on_the_rewards(T, R, V, gamma):
    R += gamma * V
    R *= T
    return R.sum(2)


@right
def weighted_average_where_not_terminal(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a in zip(*np.nonzero(T.sum(2)), strict=True):
        Q[s, a] = np.average(R[s, a] + gamma * V, weights=T[s, a])
    return Q


@wrong("no-discount")
def no_discount(T, R, V, gamma):
    return (T * (R + V)).sum(2)


@wrong("misplaced-discount")
def discounts_the_reward_too(T, R, V, gamma):
    return gamma * (T * (R + V)).sum(2)


@wrong("value-of-own-state")
def value_of_this_state(T, R, V, gamma):
    return (T * (R + gamma * V[:, None, None])).sum(2)


@wrong("outcomes-overwritten")
def assigns_in_place_of_adding(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a, s2 in np.ndindex(T.shape):
        Q[s, a] = T[s, a, s2] * (R[s, a, s2] + gamma * V[s2])
    return Q


@wrong("outcomes-overwritten")
def assigns_and_skips_the_impossible(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a, s2 in zip(*np.nonzero(T), strict=True):
        Q[s, a] = T[s, a, s2] * (R[s, a, s2] + gamma * V[s2])
    return Q


@wrong("future-not-weighted")
def no_brackets(T, R, V, gamma):
    return (T * R + gamma * V).sum(2)


@wrong("reward-not-weighted")
def reward_outside_the_weights(T, R, V, gamma):
    return R.sum(2) + gamma * T @ V


@wrong("averaged-twice")
def mean_in_place_of_sum(T, R, V, gamma):
    return np.mean(T * (R + gamma * V), axis=2)


@wrong("wrong-axis")
def sums_the_wrong_axis(T, R, V, gamma):
    return (T * (R + gamma * V)).sum(0).T


@wrong("wrong-axis")
def sums_the_actions(T, R, V, gamma):
    return (T * (R + gamma * V)).sum(1)


@wrong("total-not-reset")
def total_reset_once_a_state(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s in range(len(T)):
        total = 0
        for a in range(T.shape[1]):
            total += T[s, a] @ (R[s, a] + gamma * V)
            Q[s, a] = total
    return Q


@wrong("integer-array")
def integer_table(T, R, V, gamma):
    Q = np.full(T.shape[:2], 0)
    for s, a, s2 in np.ndindex(T.shape):
        Q[s, a] += T[s, a, s2] * (R[s, a, s2] + gamma * V[s2])
    return Q


@wrong("shared-rows")
def shared_rows(T, R, V, gamma):
    Q = [[0.0] * T.shape[1]] * len(T)
    for s, a in np.ndindex(T.shape[:2]):
        Q[s][a] = T[s, a] @ (R[s, a] + gamma * V)
    return Q


@wrong("returns-inside-loop")
def returns_inside_the_loop(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s in range(len(T)):
        Q[s] = (T[s] * (R[s] + gamma * V)).sum(1)
        return Q


@wrong("one-outcome-only")
def likeliest_outcome_only(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a in np.ndindex(Q.shape):
        s2 = T[s, a].argmax()
        Q[s, a] = R[s, a, s2] + gamma * V[s2]
    return Q


@wrong("fixed-discount")
def discount_of_the_example(T, R, V, gamma):
    return (T * (R + 0.8 * V)).sum(2)


@wrong("actions-merged")
def takes_the_maximum(T, R, V, gamma):
    return (T * (R + gamma * V)).sum(2).max(1)


@wrong("states-skipped")
def last_state_taken_for_terminal(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s in range(len(T) - 1):
        Q[s] = (T[s] * (R[s] + gamma * V)).sum(1)
    return Q


@wrong("discount-by-position")
def discount_to_the_power_of_the_state(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a, s2 in np.ndindex(T.shape):
        Q[s, a] += T[s, a, s2] * (R[s, a, s2] + gamma**s2 * V[s2])
    return Q


@wrong("row-for-number")
def reward_with_two_indices(T, R, V, gamma):
    Q = np.zeros(T.shape[:2])
    for s, a in np.ndindex(Q.shape):
        Q[s, a] = R[s, a] + gamma * np.dot(T[s, a], V)
    return Q


@wrong("weighted-twice")
def probability_on_the_reward_twice(T, R, V, gamma):
    expected_reward = T * R
    return np.sum(T * (expected_reward + gamma * V), axis=-1)


@wrong("not-a-number")
def normalises_a_terminal_row(T, R, V, gamma):
    return (T * (R + gamma * V)).sum(2) / T.sum(2)


@wrong("best-next-state")
def best_next_value(T, R, V, gamma):
    return np.sum(T * (R + gamma * np.max(V)), axis=2)


@wrong("wrong-shape")
def appends_to_one_flat_list(T, R, V, gamma):
    Q = []
    for s in range(len(T)):
        for a in range(len(T[s])):
            Q.append(sum(T[s][a] * (R[s][a] + gamma * V)))
    return np.array(Q)
