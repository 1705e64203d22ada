from collections import defaultdict
from itertools import zip_longest

import numpy as np

from tests.bank import right, wrong


def error(Q, episode, t, gamma):
    s, a, r, s2, done = episode[t]
    return r + (0 if done else gamma * Q[s2, episode[t + 1].action]) - Q[s, a]


@right
def as_in_the_box(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step.state, step.action] += 1
            Q += alpha * error(Q, episode, t, gamma) * z
            z *= gamma * lam
    return Q


@right
def dictionary_of_traces(episodes, Q, alpha, gamma, lam):
    Q = Q.tolist()
    for episode in episodes:
        z = defaultdict(float)
        for (s, a, r, s2, _), following in zip_longest(episode, episode[1:]):
            delta = r - Q[s][a] + (gamma * Q[s2][following.action] if following else 0)
            z[s, a] += 1
            for i, j in z:
                Q[i][j] += alpha * delta * z[i, j]
                z[i, j] *= gamma * lam
    return Q


@right
def no_traces(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        for t in range(len(episode)):
            delta = error(Q, episode, t, gamma)
            for k in range(t + 1):
                Q[episode[k][:2]] += alpha * delta * (gamma * lam) ** (t - k)
    return Q


@right
def one_stream_decayed_first(episodes, Q, alpha, gamma, lam):
    steps, z = sum(episodes, []), np.zeros(Q.shape)
    for t, step in enumerate(steps):
        z = gamma * lam * z
        z[step.state][step.action] += 1
        Q = Q + alpha * error(Q, steps, t, gamma) * z
        if step.terminated:
            z.fill(0)
    return Q


@right
def consumes_the_episodes(episodes, Q, alpha, gamma, lam):
    Q = Q.astype(np.float32)
    for episode in episodes:
        z = 0 * Q
        while episode:
            s, a, r, _, _ = episode.pop(0)
            z[s, a] += alpha
            Q += z * (r + (gamma * Q[episode[0][:2]] if episode else 0) - Q[s, a])
            z *= gamma * lam
    return Q


@wrong("traces-not-cleared")
def one_trace_for_all_episodes(episodes, Q, alpha, gamma, lam):
    z = np.zeros_like(Q)
    for episode in episodes:
        for t, step in enumerate(episode):
            z[step[:2]] += 1
            Q += alpha * error(Q, episode, t, gamma) * z
            z *= gamma * lam
    return Q


@wrong("replacing-traces")
def sets_the_trace(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step[:2]] = 1
            Q += alpha * error(Q, episode, t, gamma) * z
            z *= gamma * lam
    return Q


@wrong("decay-without-gamma")
def fades_by_lambda(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step[:2]] += 1
            Q += alpha * error(Q, episode, t, gamma) * z
            z *= lam
    return Q


@wrong("traces-by-state")
def marks_the_whole_row(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step.state] += 1
            Q += alpha * error(Q, episode, t, gamma) * z
            z *= gamma * lam
    return Q


@wrong("only-current-state")
def updates_one_entry(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step[:2]] += 1
            Q[step[:2]] += alpha * error(Q, episode, t, gamma) * z[step[:2]]
            z *= gamma * lam
    return Q


@wrong("last-step-skipped")
def zips_with_the_next_step(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for (s, a, r, s2, done), following in zip(episode, episode[1:], strict=False):
            z[s, a] += 1
            Q += alpha * (r + gamma * Q[s2, following.action] * (not done) - Q[s, a]) * z
            z *= gamma * lam
    return Q


@wrong("q-learning-target")
def greedy_target(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for s, a, r, s2, done in episode:
            z[s, a] += 1
            Q += alpha * (r + gamma * Q[s2].max() * (not done) - Q[s, a]) * z
            z *= gamma * lam
    return Q


@wrong("same-action-again")
def next_action_is_this_one(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for s, a, r, s2, done in episode:
            z[s, a] += 1
            Q += alpha * (r + gamma * Q[s2, a] * (not done) - Q[s, a]) * z
            z *= gamma * lam
    return Q


@wrong("no-step-after-the-last")
def looks_past_the_end(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, (s, a, r, s2, done) in enumerate(episode):
            a2 = episode[t + 1].action
            z[s, a] += 1
            Q += alpha * (r + gamma * Q[s2, a2] * (not done) - Q[s, a]) * z
            z *= gamma * lam
    return Q


@wrong("decay-before-update")
def fades_too_soon(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step[:2]] += 1
            z *= gamma * lam
            Q += alpha * error(Q, episode, t, gamma) * z
    return Q


@wrong("step-found-by-value")
def finds_the_step_by_index(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for step in episode:
            z[step[:2]] += 1
            Q += alpha * error(Q, episode, episode.index(step), gamma) * z
            z *= gamma * lam
    return Q


@wrong("error-recomputed")
def error_inside_the_loop_over_pairs(episodes, Q, alpha, gamma, lam):
    for episode in episodes:
        z = np.zeros_like(Q)
        for t, step in enumerate(episode):
            z[step[:2]] += 1
            for pair in np.ndindex(Q.shape):
                Q[pair] += alpha * error(Q, episode, t, gamma) * z[pair]
            z *= gamma * lam
    return Q
