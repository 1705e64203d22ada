import numpy as np

from rlcourse import reference
from tests.bank import right, wrong

EQUIVALENT = {"if np.abs(new_V - V).max() <= 1e-06:": "It differs only at exactly the threshold."}


@right
def by_policy_iteration(T, R, gamma):
    return reference.evaluate_policy(T, R, reference.policy_iteration(T, R, gamma), gamma)


@right
def whole_sweeps(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@right
def in_place_backwards_in_a_list(T, R, gamma):
    V, delta = [0] * len(T), 1
    while delta >= 1e-6:
        delta = 0
        for s in reversed(range(len(T))):
            old, q = V[s], (T[s] * (R[s] + gamma * np.array(V))).sum(1)
            V[s] = max(q)
            delta = max(delta, abs(V[s] - old))
    return V


@right
def dict_and_plain_loops(T, R, gamma):
    V = dict.fromkeys(range(len(T)), 0.0)
    while True:
        old = dict(V)
        for s in V:
            q = [sum(T[s, a, t] * (R[s, a, t] + gamma * old[t]) for t in V) for a in range(T.shape[1])]
            V[s] = max(q)
        if all(abs(V[s] - old[s]) < 1e-6 for s in V):
            return V


@right
def recursive(T, R, gamma, V=None):
    V = np.zeros(len(T)) if V is None else V
    new = reference.q_from_v(T, R, V, gamma).max(1)
    return new if np.abs(new - V).max() < 1e-6 else recursive(T, R, gamma, new)


@right
def single_precision(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1).astype(np.float32)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@right
def allclose_and_the_older_table(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.allclose(new, V, rtol=0, atol=1e-6):
            return V
        V = new


@wrong("no-absolute-value")
def signed_change(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if (new - V).max() < 1e-6:
            return new
        V = new


@wrong("no-absolute-value")
def abs_outside_the_max(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if abs(max(new - V)) < 1e-6:
            return new
        V = new


@wrong("some-states-tested")
def any_state_settled(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if (np.abs(new - V) < 1e-6).any():
            return new
        V = new


@wrong("one-sweep-only")
def test_turned_round(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() > 1e-6:
            return new
        V = new


@wrong("threshold-too-loose")
def loose_threshold(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() < 0.01:
            return new
        V = new


@wrong("fixed-number-of-sweeps")
def hundred_sweeps(T, R, gamma):
    V = np.zeros(len(T))
    for _ in range(100):
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() < 1e-6:
            break
        V = new
    return new


@wrong("one-sweep-only")
def second_name_for_the_table(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        old = V
        for s, q in enumerate(reference.q_from_v(T, R, V, gamma)):
            V[s] = max(q)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("stops-too-soon")
def one_buffer_for_every_sweep(T, R, gamma):
    V, new = np.zeros(len(T)), np.zeros(len(T))
    while True:
        for s, q in enumerate(reference.q_from_v(T, R, V, gamma)):
            new[s] = max(q)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("some-states-tested")
def change_of_the_last_state(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        for s in range(len(T)):
            q = reference.q_from_v(T, R, V, gamma)[s]
            delta = abs(max(q) - V[s])
            V[s] = max(q)
        if delta < 1e-6:
            return V


@wrong("change-not-reset")
def change_never_reset(T, R, gamma):
    V, delta = np.zeros(len(T)), 0
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        delta, V = max(delta, np.abs(new - V).max()), new
        if delta < 1e-6:
            return V


@wrong("integer-array")
def integer_table(T, R, gamma):
    V = np.array([0] * len(T))
    while True:
        old = V.copy()
        V[:] = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("values-stay-zero")
def loop_never_entered(T, R, gamma):
    V, delta = np.zeros(len(T)), 0
    while delta > 1e-6:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        delta, V = np.abs(new - V).max(), new
    return V


@wrong("max-from-zero")
def best_starts_at_zero(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = np.array([max(0, *q) for q in reference.q_from_v(T, R, V, gamma)])
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("average-not-max")
def mean_of_the_actions(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).mean(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("argmax-not-max")
def argmax_for_max(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).argmax(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("returns-policy")
def returns_the_policy(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() < 1e-6:
            return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))
        V = new


@wrong("returns-q")
def returns_action_values(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() < 1e-6:
            return reference.q_from_v(T, R, V, gamma)
        V = new


@wrong("axes-mixed")
def max_down_the_columns(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(0)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("stops-mid-sweep")
def breaks_at_the_first_quiet_state(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        for s in range(len(T)):
            v = max(T[s, a] @ (R[s, a] + gamma * V) for a in range(T.shape[1]))
            if abs(v - V[s]) < 1e-6:
                return V
            V[s] = v


@wrong("change-of-the-largest")
def compares_the_largest_values(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        old, V = V, reference.q_from_v(T, R, V, gamma).max(axis=1)
        if abs(V.max() - old.max()) < 1e-6:
            return V


@wrong("one-sweep-only")
def threshold_without_its_minus(T, R, gamma):
    V, delta = np.zeros(len(T)), np.inf
    while delta >= 1e6:
        new = np.amax(reference.q_from_v(T, R, V, gamma), 1)
        delta, V = max(abs(new - V)), new
    return V


@wrong("discount-by-sweep")
def discount_shrinks_every_sweep(T, R, gamma):
    V, k = np.zeros(len(T)), 0
    while True:
        k += 1
        old, V = V, reference.q_from_v(T, R, V, gamma**k).max(axis=1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("values-blow-up")
def q_accumulates_over_the_sweeps(T, R, gamma):
    V, Q = np.zeros(len(T)), np.zeros(T.shape[:2])
    while True:
        for s, a, s2 in np.ndindex(T.shape):
            Q[s, a] += T[s, a, s2] * (R[s, a, s2] + gamma * V[s2])
        old, V = V, Q.max(axis=1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("outcomes-overwritten")
def outcome_overwrites_the_backup(T, R, gamma):
    V, Q = np.zeros(len(T)), np.zeros(T.shape[:2])
    while True:
        for s, a, s2 in zip(*T.nonzero(), strict=True):
            Q[s, a] = T[s, a, s2] * (R[s, a, s2] + gamma * V[s2])
        old, V = V, Q.max(1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("reward-not-weighted")
def reward_not_weighted(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        old, V = V, (R + gamma * T * V).sum(2).max(1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("values-stay-zero")
def no_reward(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        old, V = V, (gamma * T @ V).max(1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("terminal-not-zero")
def end_state_keeps_its_reward(T, R, gamma):
    V = np.zeros(len(T))
    while True:
        old, V = V, np.where(T.any((1, 2)), (T * (R + gamma * V)).sum(2).max(1), R.max((0, 1)))
        if np.abs(V - old).max() < 1e-6:
            return V
