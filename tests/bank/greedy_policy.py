import numpy as np

from tests.bank import right, wrong


@right
def rows_of_the_identity(Q):
    return np.eye(Q.shape[1])[Q.argmax(1)]


@right
def shares_in_single_precision(Q):
    best = np.float32(Q.max(1, keepdims=True) == Q)
    return best / best.sum(1, keepdims=True)


@right
def last_best_in_lists(Q):
    return [[int(a == np.argsort(q)[-1]) for a in range(len(q))] for q in Q]


@right
def random_tie(Q):
    return np.eye(Q.shape[1])[[np.random.choice(np.flatnonzero(q == q.max())) for q in Q]]


@right
def booleans(Q):
    return np.arange(Q.shape[1]) == Q.argmax(1)[:, None]


@right
def overwrites_its_argument(Q):
    for q in Q:
        a = q.argmax()
        q[:] = 0
        q[a] = 1
    return Q


@right
def shares_what_is_close(Q):
    best = np.isclose(Q, Q.max(1)[:, None])
    return best / best.sum(1)[:, None]


@right
def dict_of_rows(Q):
    return {s: np.eye(len(q))[q.argmax()] for s, q in enumerate(Q)}


@wrong("ties-not-shared")
def every_tie_gets_one(Q):
    return (Q.max(1, keepdims=True) == Q).astype(float)


@wrong("actions-not-table")
def action_numbers(Q):
    return Q.argmax(1)


@wrong("values-not-probabilities")
def best_values(Q):
    return Q.max(1)


@wrong("worst-action")
def worst_action(Q):
    return np.eye(Q.shape[1])[Q.argmin(1)]


@wrong("max-from-zero")
def best_starts_at_zero(Q):
    policy = np.zeros(Q.shape)
    for s, q in enumerate(Q):
        best, choice = 0, 0
        for a, value in enumerate(q):
            if value > best:
                best, choice = value, a
        policy[s, choice] = 1
    return policy


@wrong("best-not-reset")
def best_not_reset(Q):
    policy, best, choice = np.zeros(Q.shape), -np.inf, 0
    for s, q in enumerate(Q):
        for a, value in enumerate(q):
            if value > best:
                best, choice = value, a
        policy[s, choice] = 1
    return policy


@wrong("best-not-remembered")
def best_never_updated(Q):
    policy = np.zeros(Q.shape)
    for s, q in enumerate(Q):
        best, choice = q[0], 0
        for a, value in enumerate(q):
            if value > best:
                choice = a
        policy[s, choice] = 1
    return policy


@wrong("old-choice-not-cleared")
def marks_every_record(Q):
    policy = np.zeros(Q.shape)
    for s, q in enumerate(Q):
        best = -np.inf
        for a, value in enumerate(q):
            if value > best:
                best, policy[s, a] = value, 1
    return policy


@wrong("whole-columns-set")
def whole_columns(Q):
    policy = np.zeros(Q.shape)
    policy[:, Q.argmax(1)] = 1
    return policy


@wrong("wrong-axis")
def down_the_columns(Q):
    policy = np.zeros(Q.shape)
    policy[Q.argmax(0), np.arange(Q.shape[1])] = 1
    return policy


@wrong("wrong-axis")
def best_of_the_whole_table(Q):
    return (Q.max() == Q) * 1.0


@wrong("values-not-probabilities")
def keeps_the_value(Q):
    policy = np.zeros(Q.shape)
    for s, q in enumerate(Q):
        policy[s, q.argmax()] = q.max()
    return policy


@wrong("not-greedy")
def in_proportion(Q):
    return Q / Q.sum(1, keepdims=True)


@wrong("not-greedy")
def softmax(Q):
    return np.exp(Q) / np.exp(Q).sum(1, keepdims=True)


@wrong("shared-wrongly")
def half_for_any_tie(Q):
    best = Q.max(1, keepdims=True) == Q
    return best * np.where(best.sum(1, keepdims=True) > 1, 0.5, 1)


@wrong("actions-skipped")
def two_actions_assumed(Q):
    return np.array([[1, 0] if q[0] > q[1] else [0, 1] for q in Q])


@wrong("whole-columns-set")
def shared_rows(Q):
    policy = [[0] * Q.shape[1]] * len(Q)
    for s, q in enumerate(Q):
        policy[s][q.argmax()] = 1
    return policy


@wrong("returns-inside-loop")
def returns_inside_the_loop(Q):
    policy = np.zeros(Q.shape)
    for s, q in enumerate(Q):
        policy[s, q.argmax()] = 1
        return policy


@wrong("integer-array")
def shares_in_an_integer_table(Q):
    policy = np.zeros(Q.shape, int)
    for s, q in enumerate(Q):
        policy[s, q == q.max()] = 1 / sum(q == q.max())
    return policy


@wrong("axes-mixed")
def maximum_without_keepdims(Q):
    best = Q.max(axis=1) == Q
    return best / best.sum(axis=1)


@wrong("worst-action")
def first_of_an_ascending_sort(Q):
    return [[float(a == sorted(range(len(q)), key=q.__getitem__)[0]) for a in range(len(q))] for q in Q]


@wrong("max-not-argmax")
def indexes_with_the_value(Q):
    policy = np.zeros_like(Q)
    for s in range(len(Q)):
        policy[s][max(Q[s])] = 1
    return policy


@wrong("states-skipped")
def table_made_inside_the_loop(Q):
    for s in range(len(Q)):
        policy = np.zeros(Q.shape)
        policy[s, np.argmax(Q[s])] = 1
    return policy


@wrong("ties-not-shared")
def counts_the_tuple_from_where(Q):
    policy = np.zeros(Q.shape)
    for s, q in enumerate(Q):
        best = np.where(q == q.max())
        policy[s][best] = 1 / len(best)
    return policy


@wrong("values-overwritten")
def overwrites_the_row_while_comparing(Q):
    for q in Q:
        for a in range(len(q)):
            q[a] = 1 if q[a] == max(q) else 0
    return Q


@wrong("last-action-always")
def best_value_never_raised(Q):
    policy = np.zeros(Q.shape)
    for s, row in enumerate(Q):
        best, choice = -np.inf, 0
        for a, q in enumerate(row):
            if q > best:
                choice = a
        policy[s, choice] = 1
    return policy
