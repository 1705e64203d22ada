import numpy as np

from rlcourse import reference
from tests.bank import right, wrong

EQUIVALENT = {"if (Q.max(axis=1) - V).max() <= 1e-05:": "It differs only at exactly the threshold."}

q_from_v, evaluate_policy, greedy_policy = reference.q_from_v, reference.evaluate_policy, reference.greedy_policy


@right
def as_in_the_box(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@right
def random_start_and_lists(T, R, gamma):
    policy = np.random.dirichlet(np.ones(T.shape[1]), len(T))
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy.tolist()
        policy = greedy_policy(Q)


@right
def until_unchanged(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if np.array_equal(greedy_policy(Q), policy):
            return policy
        policy = greedy_policy(Q)


@right
def terminal_rows_left_empty(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy * T.any(axis=2)
        policy = greedy_policy(Q)


@right
def shares_near_ties_in_single_precision(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        best = np.float32(Q.max(1, keepdims=True) - 1e-7 <= Q)
        policy = best / best.sum(1, keepdims=True)


@right
def one_switch_at_a_time(T, R, gamma):
    actions = np.zeros(len(T), int)
    while True:
        policy = np.eye(T.shape[1], dtype=int)[actions]
        V = evaluate_policy(T, R, policy, gamma)
        gain = q_from_v(T, R, V, gamma) - V[:, None]
        if gain.max() <= 1e-5:
            return policy
        s, a = np.unravel_index(gain.argmax(), gain.shape)
        actions[s] = a


@right
def recursive(T, R, gamma, policy=None):
    policy = np.ones(T.shape[:2]) / T.shape[1] if policy is None else policy
    V = evaluate_policy(T, R, policy, gamma)
    Q = q_from_v(T, R, V, gamma)
    return recursive(T, R, gamma, greedy_policy(Q)) if any(Q.max(1) > V + 1e-5) else policy


@wrong("first-policy-returned")
def test_turned_round(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() > 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("some-states-tested")
def any_state_settled(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q.max(1) - V <= 1e-5).any():
            return policy
        policy = greedy_policy(Q)


@wrong("first-policy-returned")
def gain_with_the_wrong_sign(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (V - Q.max(1)).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("gain-not-per-state")
def compares_the_two_maxima(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if Q.max() - V.max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("optimum-not-noticed")
def every_action_must_match(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if np.abs(Q - V[:, None]).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("threshold-too-loose")
def loose_threshold(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 0.1:
            return policy
        policy = greedy_policy(Q)


@wrong("values-not-policy")
def returns_values(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return V
        policy = greedy_policy(Q)


@wrong("actions-not-table")
def returns_action_numbers(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy.argmax(1)
        policy = greedy_policy(Q)


@wrong("values-not-policy")
def returns_action_values(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return Q
        policy = greedy_policy(Q)


@wrong("wrong-shape")
def returns_both(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy, V
        policy = greedy_policy(Q)


@wrong("not-probabilities")
def old_choice_not_cleared(T, R, gamma):
    policy = np.eye(T.shape[1])[[0] * len(T)]
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        policy[np.arange(len(T)), Q.argmax(1)] = 1


@wrong("start-not-a-policy")
def starts_from_zeros(T, R, gamma):
    policy = np.zeros(T.shape[:2])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("improvement-not-used")
def new_policy_never_used(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        new_policy = greedy_policy(Q)  # noqa: F841


@wrong("wrong-arguments")
def arguments_swapped(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, gamma, policy)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("fixed-discount")
def fixed_discount(T, R, gamma):
    policy = np.full(T.shape[:2], 1 / T.shape[1])
    while True:
        V = evaluate_policy(T, R, policy, 0.8)
        Q = q_from_v(T, R, V, 0.8)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("axes-mixed")
def four_actions_assumed(T, R, gamma):
    policy = np.full((len(T), 4), 0.25)
    while True:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        if (Q - V[:, None]).max() <= 1e-5:
            return policy
        policy = greedy_policy(Q)


@wrong("stops-too-soon")
def improves_once(T, R, gamma):
    V = evaluate_policy(T, R, np.full(T.shape[:2], 1 / T.shape[1]), gamma)
    return greedy_policy(q_from_v(T, R, V, gamma))


@wrong("stops-too-soon")
def evaluates_outside_the_loop(T, R, gamma):
    policy = np.eye(T.shape[1])[[0] * len(T)]
    V = evaluate_policy(T, R, policy, gamma)
    while True:
        new = greedy_policy(q_from_v(T, R, V, gamma))
        if (new == policy).all():
            return policy
        policy = new


@wrong("some-states-tested")
def last_state_decides(T, R, gamma):
    policy, stable = np.full(T.shape[:2], 1 / T.shape[1]), False
    while not stable:
        V = evaluate_policy(T, R, policy, gamma)
        Q = q_from_v(T, R, V, gamma)
        for s in range(len(T)):
            stable = Q[s].max() <= V[s] + 1e-5
        policy = greedy_policy(Q)
    return policy


@wrong("wrong-arguments")
def greedy_for_the_state_values(T, R, gamma):
    policy = np.ones(T.shape[:2]) / T.shape[1]
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        new = reference.greedy_policy(V)
        if np.allclose(new, policy):
            return new
        policy = new


@wrong("stops-too-soon")
def compares_with_itself_after_the_store(T, R, gamma):
    policy = np.ones(T.shape[:2]) / T.shape[1]
    while True:
        new = reference.greedy_policy(reference.q_from_v(T, R, reference.evaluate_policy(T, R, policy, gamma), gamma))
        policy = new
        if np.array_equal(new, policy):
            return policy


@wrong("first-policy-returned")
def sums_every_difference(T, R, gamma):
    policy = np.ones(T.shape[:2]) / T.shape[1]
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        Q = reference.q_from_v(T, R, V, gamma)
        if np.sum(Q - V[:, None]) < 1e-5:
            return policy
        policy = reference.greedy_policy(Q)


@wrong("not-probabilities")
def start_shared_among_the_states(T, R, gamma):
    policy = np.ones(T.shape[:2]) / len(T)
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        Q = reference.q_from_v(T, R, V, gamma)
        if np.all(Q.max(1) < V + 1e-5):
            return policy
        policy = reference.greedy_policy(Q)


@wrong("stops-too-soon")
def goes_on_only_if_all_gain(T, R, gamma):
    policy = np.eye(T.shape[1])[np.zeros(len(T), int)]
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        Q = reference.q_from_v(T, R, V, gamma)
        policy = reference.greedy_policy(Q)
        if not all(Q.max(1) > V + 1e-5):
            return policy


@wrong("axes-mixed")
def subtracts_without_a_new_axis(T, R, gamma):
    policy = np.ones(T.shape[:2]) / T.shape[1]
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        Q = reference.q_from_v(T, R, V, gamma)
        if np.max(Q - V) <= 1e-5:
            return policy
        policy = reference.greedy_policy(Q)


@wrong("ties-keep-it-running")
def redraws_ties_until_unchanged(T, R, gamma):
    actions, rng = [0] * len(T), np.random.default_rng(0)
    while True:
        policy = np.eye(T.shape[1])[actions]
        Q = q_from_v(T, R, evaluate_policy(T, R, policy, gamma), gamma)
        old, actions = actions, [rng.choice(np.flatnonzero(q == q.max())) for q in Q]
        if old == actions:
            return policy


@right
def own_evaluation_with_a_warm_start(T, R, gamma):
    policy, V = np.full(T.shape[:2], 1 / T.shape[1]), np.zeros(len(T))
    while True:
        Q = (T * (R + gamma * V)).sum(2)
        old, V = V, (policy * Q).sum(1)
        if np.abs(V - old).max() < 1e-6:
            if (Q.max(1) - V).max() <= 1e-5:
                return policy
            policy = np.eye(T.shape[1])[Q.argmax(1)]


@wrong("no-discount")
def gain_measured_without_discount(T, R, gamma):
    policy = np.ones(T.shape[:2]) / T.shape[1]
    while True:
        V = reference.evaluate_policy(T, R, policy, gamma)
        Q = reference.q_from_v(T, R, V, 1)
        if np.all(Q.max(axis=1) - V <= 1e-5):
            return policy
        policy = reference.greedy_policy(Q)
