import random

import gymnasium
import numpy as np

from rlcourse import Step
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
def with_break(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@right
def one_weighted_draw(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        return rng.choice(len(row), p=chances(row, epsilon))

    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = choose(Q[s])
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@right
def standard_library_and_lists(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        best = [a for a, q in enumerate(row) if q == max(row)]
        return random.choice(best if random.random() > epsilon else range(len(row)))

    Q = zeros(env).tolist()
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = choose(Q[s])
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * max(Q[s2])
            Q[s][a] += alpha * (target - Q[s][a])
            s = s2
    return Q


@right
def global_numpy_shuffle(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        order = np.random.permutation(len(row))
        return order[0 if np.random.rand() < epsilon else row[order].argmax()]

    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = choose(Q[s])
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@right
def seeds_each_reset(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset(seed=int(rng.integers(2**31)))
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@right
def through_steps(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            step = Step(s, a, r, s2, term)
            target = step.reward + (0 if step.terminated else gamma * Q[s2, pick(Q[s2], 0, rng)])
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("cut-is-not-the-end")
def done_stops_bootstrap(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if done else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("bootstraps-after-end")
def always_bootstraps(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("truncated-ignored")
def ignores_truncation(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("state-not-advanced")
def state_never_advances(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
    return Q


@wrong("table-made-each-episode")
def table_reset_each_episode(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        Q[:] = 0
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("episode-count")
def returns_in_loop(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
        return Q


@wrong("episode-count")
def one_episode_short(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(1, n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong("epsilon-inverted")
def coin_inverted(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], 1 - epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong("epsilon-decays")
def decays_epsilon(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
        epsilon *= 0.99
    return Q


@wrong("no-discount")
def no_gamma(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong("flags-swapped")
def flags_swapped(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, trunc, term, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("reseeds")
def same_seed_every_episode(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset(seed=0)
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("sarsa-target")
def sampled_next_action(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2, pick(Q[s2], epsilon, rng)]
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("argmax-not-max")
def argmax_for_max(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * np.argmax(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong("wrong-entry-updated")
def advances_before_update(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            s = s2
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
    return Q


@wrong("never-explores")
def never_explores(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], 0, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong("action-not-advanced")
def one_action_an_episode(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        a = pick(Q[s], epsilon, rng)
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("reset-returns-a-pair")
def reset_not_unpacked(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@right
def draws_from_the_env(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, env.np_random)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@right
def masked_action_space(env, n_episodes, alpha, gamma, epsilon, rng):
    def choose(row):
        return env.action_space.sample(((row == row.max()) | (rng.random() < epsilon)).astype(np.int8))

    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = choose(Q[s])
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@right
def seeded_by_episode_number(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for episode in range(n_episodes):
        s, rng = env.reset(seed=episode)[0], np.random.default_rng(episode)
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@right
def wrapped_seeded_once_and_closed(env, n_episodes, alpha, gamma, epsilon, rng):
    env, rng = gymnasium.Wrapper(env), np.random.default_rng(42)
    env.reset(seed=42)
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    env.close()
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
        Q[s, a] = row(s)[a] + alpha * (r + (0 if term else gamma * max(row(s2))) - row(s)[a])
        s, a = s2, a2
        if term or trunc:
            played, s = played + 1, env.reset()[0]
            a = pick(row(s), epsilon, rng)
    return Q


@wrong("always-explores")
def always_random(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = env.action_space.sample()
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("step-returns-five")
def old_gym_step(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, _ = env.step(a)
            done = term
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("reseeds")
def new_generator_each_episode(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done, rng = False, np.random.default_rng(0)
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("episode-count")
def done_never_cleared(env, n_episodes, alpha, gamma, epsilon, rng):
    Q, done = zeros(env), False
    for _ in range(n_episodes):
        s, _ = env.reset()
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong("first-state-ignored")
def state_from_reset_dropped(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        env.reset()
        s = 0
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q


@wrong(None)
def steps_twice(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(Q[s], epsilon, rng)
            s2 = env.step(a)[0]
            _, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong("updates-delayed")
def learns_after_the_episode(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        (s, _), steps, over = env.reset(), [], False
        while not over:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            steps.append((s, a, r, s2, term))
            s, over = s2, term or trunc
        for s, a, r, s2, term in steps:
            Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not term) - Q[s, a])
    return Q


@wrong("rows-shared")
def rows_shared(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = [[0.0] * env.action_space.n] * env.observation_space.n
    for _ in range(n_episodes):
        s = env.reset()[0]
        while True:
            a = pick(np.array(Q[s]), epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (not term))
            if term or trunc:
                break
            s = s2
    return Q


@wrong(None)
def chooses_from_whole_table(env, n_episodes, alpha, gamma, epsilon, rng):
    Q = zeros(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q.max(axis=0), epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            target = r if term else r + gamma * Q[s2].max()
            Q[s, a] += alpha * (target - Q[s, a])
            s = s2
    return Q
