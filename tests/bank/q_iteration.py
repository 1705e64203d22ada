import numpy as np

from tests.bank import right, wrong

EQUIVALENT = {"if np.abs(new_Q - Q).max() <= 1e-06:": "no change is exactly the threshold"}


@right
def vectorised(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@right
def in_place_loops(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t])) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@right
def returns_the_sweep_before(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return Q
        Q = new


@right
def einsum_tighter(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = np.einsum("sat,sat->sa", T, R) + gamma * T @ Q.max(1)
        if np.abs(new - Q).max() < 1e-10:
            return new
        Q = new


@right
def lists_backwards(T, R, gamma):
    n, m, _ = T.shape
    Q = [[0.0] * m for _ in range(n)]
    while True:
        delta = 0
        for s in reversed(range(n)):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t])) for t in range(n))
                delta = max(delta, abs(q - Q[s][a]))
                Q[s][a] = q
        if delta < 1e-6:
            return Q


@right
def single_precision(T, R, gamma):
    Q = np.zeros(T.shape[:2], np.float32)
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2).astype(np.float32)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@right
def through_state_values(T, R, gamma):
    V = np.zeros(len(T))
    for _ in range(100_000):
        Q = np.sum(T * (R + gamma * V[None, None, :]), axis=-1)
        V, old = Q.max(axis=1), V
        if np.allclose(V, old, rtol=0, atol=1e-7):
            break
    return Q


@wrong("no-discount")
def no_gamma(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@wrong("misplaced-discount")
def discounts_reward(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * gamma * (R + Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@wrong("average-not-max")
def mean_of_next_row(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.mean(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@wrong("max-outside-sum")
def max_outside(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * R).sum(2) + gamma * (T @ Q).max(2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@wrong("same-action-again")
def same_action_next(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * Q[t, a]) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("value-of-own-state")
def own_row(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    for _ in range(1000):
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[s])) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q
    return Q


@wrong("no-absolute-value")
def no_abs(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t])) for t in range(n))
                delta = max(delta, q - Q[s, a])
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("no-absolute-value")
def abs_of_max(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if abs((new - Q).max()) < 1e-6:
            return new
        Q = new


@wrong("some-states-tested")
def last_delta_only(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t])) for t in range(n))
                delta = abs(q - Q[s, a])
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("one-sweep-only")
def aliased(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = Q
        new[:] = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@wrong("returns-v")
def returns_state_values(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new.max(axis=1)
        Q = new


@wrong("reward-not-weighted")
def reward_unweighted(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(R[s, a, t] + T[s, a, t] * gamma * max(Q[t]) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("threshold-too-loose")
def loose_tolerance(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-3:
            return new
        Q = new


@wrong("fixed-number-of-sweeps")
def hundred_sweeps(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    for _ in range(100):
        Q = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
    return Q


@wrong("max-over-wrong-entries")
def max_of_whole_table(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    for _ in range(1000):
        new = (T * (R + gamma * Q.max())).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new
    return Q


@wrong("argmax-not-max")
def argmax_for_max(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    for _ in range(200):
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * np.argmax(Q[t])) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            break
    return Q


@wrong("max-from-zero")
def max_starts_at_zero(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(0, *Q[t])) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("integer-array")
def integer_table(T, R, gamma):
    n, m, _ = T.shape
    Q = np.full((n, m), 0)
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t])) for t in range(n))
                delta = max(delta, abs(int(q) - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("some-states-tested")
def any_entry_settled(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).sum(axis=2)
        if (np.abs(new - Q) < 1e-6).any():
            return new
        Q = new


@wrong("values-blow-up")
def adds_to_old_entry(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while np.abs(Q).max() < 1e12:
        delta = 0
        for s in range(n):
            for a in range(m):
                q = Q[s, a] + sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t])) for t in range(n))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            break
    return Q


@wrong("outcomes-overwritten")
def assigns_inside_sum(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                for t in range(n):
                    q = T[s, a, t] * (R[s, a, t] + gamma * max(Q[t]))
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("one-outcome-only")
def likeliest_next_state(T, R, gamma):
    n, m, _ = T.shape
    Q = np.zeros((n, m))
    while True:
        delta = 0
        for s in range(n):
            for a in range(m):
                t = T[s, a].argmax()
                q = R[s, a, t] + gamma * Q[t].max()
                delta = max(delta, abs(q - Q[s, a]))
                Q[s, a] = q
        if delta < 1e-6:
            return Q


@wrong("axes-mixed")
def max_down_the_columns(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=0))).sum(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new


@wrong("averaged-twice")
def mean_over_next_states(T, R, gamma):
    Q = np.zeros(T.shape[:2])
    while True:
        new = (T * (R + gamma * Q.max(axis=1))).mean(axis=2)
        if np.abs(new - Q).max() < 1e-6:
            return new
        Q = new
