from collections import defaultdict

import numpy as np

from tests.bank import right, wrong

EQUIVALENT = {"if rng.random() <= epsilon:": "a draw all but never equals ε"}


def zeros(env):
    return np.zeros((env.observation_space.n, env.action_space.n))


def pick(row, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(row)))
    return int(rng.choice(np.flatnonzero(row == np.max(row))))


def chances(row, epsilon):
    best = row == row.max()
    return epsilon / len(row) + (1 - epsilon) * best / best.sum()


@right
def with_done(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@right
def explores_by_action_space(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        return env.action_space.sample() if rng.random() < epsilon else pick(row, 0, rng)

    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        a = choose(Q[s])
        while True:
            s2, r, term, trunc, _ = env.step(a)
            if term:
                Q[s, a] += alpha * (r - Q[s, a])
                break
            a2 = choose(Q[s2])
            Q[s, a] += alpha * (r + gamma * Q[s2, a2] - Q[s, a])
            if trunc:
                break
            s, a = s2, a2
    return Q


@right
def single_precision(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env).astype(np.float32)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@right
def default_dict(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2][a2]
            Q[s][a] += alpha * (target - Q[s][a])
            s, a = s2, a2
    return Q


@right
def updates_a_step_late(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        (s, _), last, term, trunc = env.reset(), None, False, False
        while True:
            a = pick(Q[s], epsilon, rng)
            if last:
                pair, r = last
                Q[pair] += alpha * (r + gamma * Q[s, a] * (not term) - Q[pair])
            if term or trunc:
                break
            s2, r, term, trunc, _ = env.step(a)
            last, s = ((s, a), r), s2
    return Q


@wrong("cut-is-not-the-end")
def done_stops_bootstrap(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if done else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("bootstraps-after-end")
def always_bootstraps(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("state-not-advanced")
def state_never_advances(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            a = a2
    return Q


@wrong("ties-not-broken")
def first_of_ties(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        return rng.integers(len(row)) if rng.random() < epsilon else row.argmax()

    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s])
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = choose(Q[s2])
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("last-step-skipped")
def skips_last_step(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            if term or trunc:
                break
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("flags-swapped")
def flags_swapped(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, trunc, term, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("next-action-drawn-again")
def draws_again(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("q-learning-target")
def max_target(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        a = pick(Q[s], epsilon, rng)
        while True:
            s2, r, term, trunc, _ = env.step(a)
            if term:
                Q[s, a] += alpha * (r - Q[s, a])
                break
            a2 = pick(Q[s2], epsilon, rng)
            Q[s, a] += alpha * (r + gamma * Q[s2].max() - Q[s, a])
            if trunc:
                break
            s, a = s2, a2
    return Q


@wrong("expected-sarsa")
def expected_target(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2] @ chances(Q[s2], epsilon)
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("action-not-advanced")
def action_never_advances(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        a = pick(Q[s], epsilon, rng)
        while True:
            s2, r, term, trunc, _ = env.step(a)
            if term:
                Q[s, a] += alpha * (r - Q[s, a])
                break
            a2 = pick(Q[s2], epsilon, rng)
            Q[s, a] += alpha * (r + gamma * Q[s2, a2] - Q[s, a])
            if trunc:
                break
            s = s2
    return Q


@wrong("chosen-in-wrong-state")
def next_action_from_old_state(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("same-action-again")
def old_action_in_target(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@right
def ties_by_faint_noise(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        noise = rng.random(len(row))
        return np.argmax(noise if rng.binomial(1, epsilon) else row + 1e-8 * noise)

    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = choose(Q[s])
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = choose(Q[s2])
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@right
def flat_loop_over_pairs(env, n_episodes, alpha, gamma, epsilon, rng):
    def row(s):
        return np.array([Q.get((s, a), 0.0) for a in range(env.action_space.n)])

    Q, played, s = {}, 0, env.reset()[0]
    a = pick(row(s), epsilon, rng)
    while played < n_episodes:
        s2, r, term, trunc, _ = env.step(a)
        a2 = pick(row(s2), epsilon, rng)
        Q[s, a] = row(s)[a] + alpha * (r + (0 if term else gamma * row(s2)[a2]) - row(s)[a])
        s, a = s2, a2
        if term or trunc:
            played, s = played + 1, env.reset()[0]
            a = pick(row(s), epsilon, rng)
    return Q


@wrong("steps-after-the-end")
def both_flags_needed(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term and trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s, a])
            s, a = s2, a2
    return Q


@wrong("next-action-updated")
def advances_before_update(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            s, a = s2, a2
            Q[s, a] += alpha * (target - Q[s, a])
    return Q


@wrong("next-action-random")
def random_next_action(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        a = pick(Q[s], epsilon, rng)
        while True:
            s2, r, term, trunc, _ = env.step(a)
            if term:
                Q[s, a] += alpha * (r - Q[s, a])
                break
            a2 = env.action_space.sample()
            Q[s, a] += alpha * (r + gamma * Q[s2, a2] - Q[s, a])
            if trunc:
                break
            s, a = s2, a2
    return Q


@wrong("wrong-old-value")
def old_value_of_next_pair(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(Q[s2], epsilon, rng)
            target = r if term else r + gamma * Q[s2, a2]
            Q[s, a] += alpha * (target - Q[s2, a2])
            s, a = s2, a2
    return Q
