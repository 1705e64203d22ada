import numpy as np

from rlcourse import reference
from tests.bank import right, wrong

EQUIVALENT = {"if np.abs(new_V - V).max() <= 1e-06:": "It differs only at exactly the threshold."}


@right
def linear_solve(T, R, policy, gamma):
    P = np.einsum("sa,sat->st", policy, T)
    return np.linalg.solve(np.eye(len(T)) - gamma * P, np.einsum("sa,sat,sat->s", policy, T, R))


@right
def whole_sweeps(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@right
def in_place_backwards_in_a_list(T, R, policy, gamma):
    V, delta = [0] * len(T), 1
    while delta >= 1e-6:
        delta = 0
        for s in reversed(range(len(T))):
            old, q = V[s], (T[s] * (R[s] + gamma * np.array(V))).sum(1)
            V[s] = np.dot(policy[s], q)
            delta = max(delta, abs(V[s] - old))
    return V


@right
def dict_and_plain_loops(T, R, policy, gamma):
    V = dict.fromkeys(range(len(T)), 0.0)
    while True:
        old = dict(V)
        for s in V:
            q = [sum(T[s, a, t] * (R[s, a, t] + gamma * old[t]) for t in V) for a in range(T.shape[1])]
            V[s] = np.dot(policy[s], q)
        if all(abs(V[s] - old[s]) < 1e-6 for s in V):
            return V


@right
def recursive(T, R, policy, gamma, V=None):
    V = np.zeros(len(T)) if V is None else V
    new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
    return new if np.abs(new - V).max() < 1e-6 else recursive(T, R, policy, gamma, new)


@right
def single_precision(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1).astype(np.float32)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@right
def allclose_and_the_older_table(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.allclose(new, V, rtol=0, atol=1e-6):
            return V
        V = new


@wrong("no-absolute-value")
def signed_change(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if (new - V).max() < 1e-6:
            return new
        V = new


@wrong("no-absolute-value")
def abs_outside_the_max(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if abs(max(new - V)) < 1e-6:
            return new
        V = new


@wrong("some-states-tested")
def any_state_settled(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if (np.abs(new - V) < 1e-6).any():
            return new
        V = new


@wrong("one-sweep-only")
def test_turned_round(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.abs(new - V).max() > 1e-6:
            return new
        V = new


@wrong("threshold-too-loose")
def loose_threshold(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.abs(new - V).max() < 0.01:
            return new
        V = new


@wrong("fixed-number-of-sweeps")
def hundred_sweeps(T, R, policy, gamma):
    V = np.zeros(len(T))
    for _ in range(100):
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.abs(new - V).max() < 1e-6:
            break
        V = new
    return new


@wrong("one-sweep-only")
def second_name_for_the_table(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        old = V
        for s, q in enumerate(reference.q_from_v(T, R, V, gamma)):
            V[s] = np.dot(policy[s], q)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("stops-too-soon")
def one_buffer_for_every_sweep(T, R, policy, gamma):
    V, new = np.zeros(len(T)), np.zeros(len(T))
    while True:
        for s, q in enumerate(reference.q_from_v(T, R, V, gamma)):
            new[s] = np.dot(policy[s], q)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("some-states-tested")
def change_of_the_last_state(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        for s in range(len(T)):
            q = reference.q_from_v(T, R, V, gamma)[s]
            delta = abs(np.dot(policy[s], q) - V[s])
            V[s] = np.dot(policy[s], q)
        if delta < 1e-6:
            return V


@wrong("change-not-reset")
def change_never_reset(T, R, policy, gamma):
    V, delta = np.zeros(len(T)), 0
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        delta, V = max(delta, np.abs(new - V).max()), new
        if delta < 1e-6:
            return V


@wrong("integer-array")
def integer_table(T, R, policy, gamma):
    V = np.array([0] * len(T))
    while True:
        old = V.copy()
        V[:] = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("values-stay-zero")
def loop_never_entered(T, R, policy, gamma):
    V, delta = np.zeros(len(T)), 0
    while delta > 1e-6:
        new = (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        delta, V = np.abs(new - V).max(), new
    return V


@wrong("max-not-average")
def best_action(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).max(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("policy-ignored")
def plain_mean(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma).mean(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("actions-averaged-twice")
def mean_after_weighting(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).mean(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("likeliest-action-only")
def likeliest_action(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = reference.q_from_v(T, R, V, gamma)[np.arange(len(T)), policy.argmax(1)]
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("misplaced-discount")
def discounts_twice(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = gamma * (policy * reference.q_from_v(T, R, V, gamma)).sum(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("max-not-average")
def largest_weighted_value(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy * reference.q_from_v(T, R, V, gamma)).max(1)
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("misplaced-discount")
def discounts_the_reward_too(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = (policy[:, :, None] * T * gamma * (R + V)).sum((1, 2))
        if np.abs(new - V).max() < 1e-6:
            return new
        V = new


@wrong("values-blow-up")
def adds_to_the_old_value(T, R, policy, gamma):
    V = np.zeros(len(T))
    for _ in range(200):
        old = V.copy()
        V += np.sum(policy * reference.q_from_v(T, R, old, gamma), axis=1)
        if max(abs(V - old)) < 1e-6:
            break
    return V


@wrong("one-sweep-only")
def lookahead_outside_the_loop(T, R, policy, gamma):
    V, change = np.zeros(len(T)), np.inf
    Q = reference.q_from_v(T, R, V, gamma)
    while change >= 1e-6:
        new = np.einsum("sa,sa->s", policy, Q)
        change, V = np.linalg.norm(new - V, np.inf), new
    return V


@wrong("stops-too-soon")
def change_measured_after_the_store(T, R, policy, gamma):
    V = [0.0] * len(T)
    while True:
        delta = 0
        for s in range(len(T)):
            v = policy[s] @ reference.q_from_v(T, R, V, gamma)[s]
            V[s] = v
            delta = max(delta, abs(v - V[s]))
        if delta < 1e-6:
            return V


@wrong("policy-of-wrong-state")
def matrix_product_with_the_policy(T, R, policy, gamma):
    V = np.zeros(len(T))
    while True:
        new = ((T * (R + gamma * V)).sum(2) @ policy.T).sum(1)
        if not np.abs(new - V).max() >= 1e-6:
            return new
        V = new


@wrong(None)
def samples_an_action(T, R, policy, gamma):
    V = np.zeros(len(T))
    actions = [np.random.default_rng(s).choice(len(row), p=row) for s, row in enumerate(policy)]
    while True:
        old, V = V, reference.q_from_v(T, R, V, gamma)[range(len(T)), actions]
        if np.abs(V - old).max() < 1e-6:
            return V


@wrong("future-subtracted")
def solves_without_the_minus(T, R, policy, gamma):
    P = (policy[:, :, None] * T).sum(1)
    return np.linalg.inv(np.eye(len(T)) + gamma * P) @ (policy * (T * R).sum(2)).sum(1)
