import numpy as np

from tests.bank import right, wrong


def chances(row, epsilon):
    best = row == row.max()
    return epsilon / len(row) + (1 - epsilon) * best / best.sum()


@right
def dot_product(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + (0 if done else gamma * chances(Q[s2], epsilon) @ Q[s2]) - Q[s, a])


@right
def mean_and_max(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    future = epsilon * Q[s2].mean() + (1 - epsilon) * Q[s2].max()
    Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * future * (not done))
    return Q


@right
def first_best_takes_all(Q, step, alpha, gamma, epsilon):
    target = step.reward
    if not step.terminated:
        policy = np.full(Q.shape[1], epsilon / Q.shape[1])
        policy[np.argmax(Q[step.next_state])] += 1 - epsilon
        target += gamma * np.average(Q[step.next_state], weights=policy)
    Q[step.state][step.action] += alpha * (target - Q[step.state][step.action])


@right
def plain_python_returning_the_error(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    row, error = list(Q[s2]), r - Q[s, a]
    for value in [] if done else row:
        share = (1 - epsilon) / row.count(value) if value == max(row) else 0
        error += gamma * (share + epsilon / len(row)) * value
    Q[s, a] += alpha * error
    return error


@right
def whole_policy(Q, step, alpha, gamma, epsilon):
    best = np.isclose(Q, Q.max(axis=1, keepdims=True))
    V = ((epsilon / Q.shape[1] + (1 - epsilon) * best / best.sum(axis=1, keepdims=True)) * Q).sum(axis=1)
    s, a, r, s2, done = step
    Q[s, a] -= alpha * (Q[s, a] - r - (1 - done) * gamma * V[s2])


@wrong("ties-overcounted")
def every_best_gets_the_rest(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    policy = epsilon / len(Q[s2]) + (1 - epsilon) * (Q[s2] == Q[s2].max())
    Q[s, a] += alpha * (r + gamma * (policy @ Q[s2]) * (not done) - Q[s, a])


@wrong("explores-non-greedy-only")
def explores_among_the_others(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    policy = np.full(len(Q[s2]), epsilon / (len(Q[s2]) - 1))
    policy[Q[s2].argmax()] = 1 - epsilon
    Q[s, a] += alpha * (r + gamma * (policy @ Q[s2]) * (not done) - Q[s, a])


@wrong("chances-do-not-add-up")
def assigns_the_greedy_chance(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    policy = np.full(len(Q[s2]), epsilon / len(Q[s2]))
    policy[Q[s2].argmax()] = 1 - epsilon
    Q[s, a] += alpha * (r + gamma * (policy @ Q[s2]) * (not done) - Q[s, a])


@wrong("epsilon-not-shared")
def epsilon_each(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + gamma * (epsilon * Q[s2].sum() + (1 - epsilon) * Q[s2].max()) * (not done) - Q[s, a])


@wrong("wrong-number-of-actions")
def four_actions(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + gamma * (epsilon / 4 * Q[s2].sum() + (1 - epsilon) * Q[s2].max()) * (not done) - Q[s, a])


@wrong("wrong-number-of-actions")
def length_of_the_table(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    future = epsilon / len(Q) * Q[s2].sum() + (1 - epsilon) * Q[s2].max()
    Q[s, a] += alpha * (r + gamma * future * (not done) - Q[s, a])


@wrong("greedy-elsewhere")
def chances_from_this_state(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + gamma * (chances(Q[s], epsilon) @ Q[s2]) * (not done) - Q[s, a])


@wrong("bootstraps-after-end")
def always_bootstraps(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, _ = step
    Q[s, a] += alpha * (r + gamma * chances(Q[s2], epsilon) @ Q[s2] - Q[s, a])


@wrong("epsilon-inverted")
def greedy_with_chance_epsilon(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + gamma * (epsilon * Q[s2].max() + (1 - epsilon) * Q[s2].mean()) * (not done) - Q[s, a])


@wrong("argmax-not-max")
def argmax_for_max(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + gamma * (epsilon * Q[s2].mean() + (1 - epsilon) * Q[s2].argmax()) * (not done) - Q[s, a])


@wrong("averaged-twice")
def mean_of_the_weighted_values(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    Q[s, a] += alpha * (r + gamma * np.mean(chances(Q[s2], epsilon) * Q[s2]) * (not done) - Q[s, a])


@wrong("discount-misplaced")
def brackets_missing(Q, step, alpha, gamma, epsilon):
    s, a, r, s2, done = step
    target = r if done else r + gamma * (1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean()
    Q[s, a] += alpha * (target - Q[s, a])
