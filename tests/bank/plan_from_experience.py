import itertools

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


def estimate_model(transitions, n_states, n_actions):
    N, total = np.zeros((2, n_states, n_actions, n_states))
    for step in transitions:
        N[step.state, step.action, step.next_state] += 1
        total[step.state, step.action, step.next_state] += step.reward
    return N / N.sum(2, keepdims=True).clip(1), total / N.clip(1)


def optimal_q(steps, n_states, n_actions, gamma):
    T, R = estimate_model(list(steps), n_states, n_actions)
    return reference.q_from_v(T, R, reference.value_iteration(T, R, gamma), gamma)


@right
def plain(episodes, n_states, n_actions, gamma):
    return reference.greedy_policy(optimal_q(sum(episodes, []), n_states, n_actions, gamma))


@right
def one_hot_integers(episodes, n_states, n_actions, gamma):
    Q = optimal_q(itertools.chain(*episodes), n_states, n_actions, gamma)
    return np.eye(n_actions, dtype=int)[Q.argmax(1)]


@right
def extends_the_first_episode(episodes, n_states, n_actions, gamma):
    steps = episodes[0]
    for episode in episodes[1:]:
        steps += episode
    return reference.greedy_policy(optimal_q(steps, n_states, n_actions, gamma)).tolist()


@right
def sweeps_the_steps_without_a_model(episodes, n_states, n_actions, gamma):
    s, a, r, t, done = map(np.array, zip(*sum(episodes, []), strict=False))
    Q, pair = np.zeros((n_states, n_actions)), s * n_actions + a
    tries = np.bincount(pair, minlength=Q.size).clip(1)
    for _ in range(500):
        target = r + gamma * Q.max(1)[t] * ~done
        Q = (np.bincount(pair, target, Q.size) / tries).reshape(Q.shape)
    best = np.isclose(Q, Q.max(1, keepdims=True))
    return (best / best.sum(1, keepdims=True)).astype(np.float32)


@right
def random_mixture_of_the_best(episodes, n_states, n_actions, gamma):
    policy = plain(episodes, n_states, n_actions, gamma) * np.random.rand(n_states, n_actions)
    return policy / policy.sum(1, keepdims=True)


@wrong("model-for-each-episode")
def votes_of_each_episode(episodes, n_states, n_actions, gamma):
    return np.mean([plain([e], n_states, n_actions, gamma) for e in episodes], axis=0)


@wrong("t-not-probabilities")
def averages_the_models(episodes, n_states, n_actions, gamma):
    T, R = np.mean([estimate_model(e, n_states, n_actions) for e in episodes], axis=0)
    return reference.greedy_policy(reference.q_from_v(T, R, reference.value_iteration(T, R, gamma), gamma))


@wrong("one-episode-only")
def first_episode(episodes, n_states, n_actions, gamma):
    steps = episodes[0]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("one-episode-only")
def last_episode(episodes, n_states, n_actions, gamma):
    steps = episodes[-1]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("episodes-not-flattened")
def not_flattened(episodes, n_states, n_actions, gamma):
    steps = episodes
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("cut-episodes-dropped")
def finished_only(episodes, n_states, n_actions, gamma):
    steps = [step for e in episodes if e[-1].terminated for step in e]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("last-step-skipped")
def without_last_steps(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode[:-1]]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("repeats-counted-once")
def set_of_steps(episodes, n_states, n_actions, gamma):
    steps = list({step for episode in episodes for step in episode})
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("gamma-ignored")
def fixed_gamma(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, 0.9)
    return reference.greedy_policy(reference.q_from_v(T, R, V, 0.9))


@wrong("no-discount")
def undiscounted_q(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, 1))


@wrong("actions-not-table")
def returns_actions(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.q_from_v(T, R, V, gamma).argmax(axis=1)


@wrong("values-not-policy")
def returns_q(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.q_from_v(T, R, V, gamma)


@wrong("greedy-on-v")
def greedy_on_v(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(V)


@wrong("no-reward")
def best_next_value(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(T @ V)


@wrong("t-not-probabilities")
def tables_swapped(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    R, T = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("untried-actions-barred")
def bans_untried(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(np.where(T.any(2), reference.q_from_v(T, R, V, gamma), -1e9))


@wrong("too-few-sweeps")
def one_backup(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = (T * R).sum(2).max(1)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("worse-actions-kept")
def softmax_policy(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    weights = np.exp(reference.q_from_v(T, R, V, gamma))
    return weights / weights.sum(axis=1, keepdims=True)


@wrong("average-not-max")
def evaluates_the_random_policy(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.evaluate_policy(T, R, np.full((n_states, n_actions), 1 / n_actions), gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("sizes-swapped")
def sizes_swapped(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_actions, n_states)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("argument-missing")
def gamma_left_out(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("cut-is-not-the-end")
def last_state_of_each_episode_is_terminal(episodes, n_states, n_actions, gamma):
    steps = [step for episode in episodes for step in episode]
    T, R = estimate_model(steps, n_states, n_actions)
    for episode in episodes:
        T[episode[-1].next_state] = 0
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("steps-made-into-array")
def concatenates_into_floats(episodes, n_states, n_actions, gamma):
    steps = np.concatenate(episodes)
    T, R = estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return reference.greedy_policy(reference.q_from_v(T, R, V, gamma))


@wrong("one-episode-only")
def last_episode_with_first_of_ties(episodes, n_states, n_actions, gamma):
    steps = []
    for episode in episodes:
        steps = list(episode)
    T, R = reference.estimate_model(steps, n_states, n_actions)
    V = reference.value_iteration(T, R, gamma)
    return np.eye(n_actions)[(T * (R + gamma * V)).sum(2).argmax(1)]
