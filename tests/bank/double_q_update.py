import random

import numpy as np

from tests.bank import right, wrong


@right
def names_the_roles(Q1, Q2, step, alpha, gamma, heads):
    learner, judge = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    learner[s, a] += alpha * (r + (0 if done else gamma * judge[s2, learner[s2].argmax()]) - learner[s, a])


@right
def written_twice(Q1, Q2, step, alpha, gamma, heads):
    s, a, r, s2, done = step
    if heads is True:
        Q1[s][a] = (1 - alpha) * Q1[s][a] + alpha * (r + gamma * Q2[s2][np.argmax(Q1[s2])] * (1 - done))
    else:
        Q2[s][a] = (1 - alpha) * Q2[s][a] + alpha * (r + gamma * Q1[s2][np.argmax(Q2[s2])] * (1 - done))
    return Q1, Q2


@right
def recursive_with_random_ties(Q1, Q2, step, alpha, gamma, heads):
    if not heads:
        return recursive_with_random_ties(Q2, Q1, step, alpha, gamma, True)
    s, a, r, s2, done = step
    pick = random.choice(np.flatnonzero(Q1[s2] == Q1[s2].max()))
    Q1[s, a] += alpha * (r + gamma * Q2[s2, pick] * (not done) - Q1[s, a])


@right
def last_of_the_best(Q1, Q2, step, alpha, gamma, heads):
    tables = [Q2, Q1]
    s, a, r, s2, done = step
    pick = np.argsort(tables[heads][s2])[-1]
    tables[heads][s, a] += alpha * (r + gamma * tables[1 - heads][s2, pick] * (not done) - tables[heads][s, a])


@right
def ties_go_to_the_other_table(Q1, Q2, step, alpha, gamma, heads):
    if not heads:
        Q1, Q2 = Q2, Q1
    s, a, r, s2, done = step
    _, value = max(zip(Q1[s2], Q2[s2], strict=True))
    Q1[s, a] += alpha * (r + gamma * value * (not done) - Q1[s, a])
    return Q1[s, a]


@wrong("other-tables-max")
def max_of_the_other(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2].max() * (not done) - A[s, a])


@wrong("one-table-does-both")
def two_q_learners(Q1, Q2, step, alpha, gamma, heads):
    A = Q1 if heads else Q2
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * A[s2, A[s2].argmax()] * (not done) - A[s, a])


@wrong("roles-swapped")
def other_picks_and_own_values(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * A[s2, B[s2].argmax()] * (not done) - A[s, a])


@wrong("coin-misread")
def tails_for_heads(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q2, Q1) if heads else (Q1, Q2)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] * (not done) - A[s, a])


@wrong("own-coin")
def tosses_again(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if np.random.random() < 0.5 else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] * (not done) - A[s, a])


@wrong("old-value-from-other-table")
def tails_subtracts_q1(Q1, Q2, step, alpha, gamma, heads):
    s, a, r, s2, done = step
    if heads:
        Q1[s, a] += alpha * (r + gamma * Q2[s2, Q1[s2].argmax()] * (not done) - Q1[s, a])
    else:
        Q2[s, a] += alpha * (r + gamma * Q1[s2, Q2[s2].argmax()] * (not done) - Q1[s, a])


@wrong("other-tables-max")
def picks_once_for_both_sides(Q1, Q2, step, alpha, gamma, heads):
    s, a, r, s2, done = step
    pick = Q1[s2].argmax()
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    A[s, a] += alpha * (r + gamma * B[s2, pick] * (not done) - A[s, a])


@wrong("picks-in-wrong-state")
def argmax_of_this_state(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2, A[s].argmax()] * (not done) - A[s, a])


@wrong("tables-merged")
def argmax_of_the_sum(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2, (A + B)[s2].argmax()] * (not done) - A[s, a])


@wrong("bootstraps-after-end")
def always_bootstraps(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, _ = step
    A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] - A[s, a])


@wrong("both-tables-updated")
def terminal_step_teaches_both(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    if done:
        Q1[s, a] += alpha * (r - Q1[s, a])
        Q2[s, a] += alpha * (r - Q2[s, a])
    else:
        A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] - A[s, a])


@wrong("table-unchanged")
def updates_a_copy(Q1, Q2, step, alpha, gamma, heads):
    Q1, Q2 = Q1.copy(), Q2.copy()
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] * (not done) - A[s, a])
    return Q1, Q2


@wrong("ties-added-up")
def picks_by_a_mask(Q1, Q2, step, alpha, gamma, heads):
    A, B = (Q1, Q2) if heads else (Q2, Q1)
    s, a, r, s2, done = step
    A[s, a] += alpha * (r + gamma * B[s2][A[s2] == A[s2].max()].sum() * (not done) - A[s, a])
