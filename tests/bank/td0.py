import numpy as np

from rlcourse import reference
from tests.bank import right, wrong


@right
def in_place(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * (r + (0 if done else gamma * V[s2]) - V[s])
    return V


@right
def mixture_on_a_list(episodes, V, alpha, gamma):
    V = list(V)
    for step in sum(episodes, []):
        target = step.reward if step.terminated else step.reward + gamma * V[step.next_state]
        V[step.state] = (1 - alpha) * V[step.state] + alpha * target
    return V


@right
def dictionary(episodes, V, alpha, gamma):
    table = dict(enumerate(V))
    for episode in episodes:
        for s, _, r, s2, done in episode:
            table[s] += alpha * (r + gamma * table[s2] * (not done) - table[s])
    return table


@right
def single_precision(episodes, V, alpha, gamma):
    V = V.astype(np.float32)
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * (r + gamma * V[s2] * (1 - done) - V[s])
    return V


@right
def one_hot(episodes, V, alpha, gamma):
    eye = np.eye(len(V))
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V = V + alpha * (r + gamma * V[s2] * (not done) - V[s]) * eye[s]
    return V


@right
def consumes_the_episodes(episodes, V, alpha, gamma):
    while episodes:
        episode = episodes.pop(0)
        while episode:
            s, _, r, s2, done = episode.pop(0)
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@right
def through_td_error(episodes, V, alpha, gamma):
    for step in (step for episode in episodes for step in episode):
        V[step.state] += alpha * reference.td_error(V, step, gamma)
    return V


@wrong("bootstraps-after-end")
def always_bootstraps(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, _ in episode:
            V[s] += alpha * (r + gamma * V[s2] - V[s])
    return V


@wrong("cut-is-not-the-end")
def last_step_is_terminal(episodes, V, alpha, gamma):
    for episode in episodes:
        for t, step in enumerate(episode):
            future = V[step.next_state] if t < len(episode) - 1 else 0
            V[step.state] += alpha * (step.reward + gamma * future - V[step.state])
    return V


@wrong("last-step-skipped")
def breaks_before_terminal(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            if done:
                break
            V[s] += alpha * (r + gamma * V[s2] - V[s])
    return V


@wrong("last-step-skipped")
def skips_last_step(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode[:-1]:
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("end-state-overwritten")
def zeroes_terminal_state(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            if done:
                V[s2] = 0
            V[s] += alpha * (r + gamma * V[s2] - V[s])
    return V


@wrong("backwards-in-time")
def backwards(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in reversed(episode):
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("stale-values")
def reads_the_original(episodes, V, alpha, gamma):
    new = V.copy()
    for episode in episodes:
        for s, _, r, s2, done in episode:
            new[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return new


@wrong("one-episode-only")
def returns_in_outer_loop(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        return V


@wrong("initial-values-ignored")
def starts_from_zero(episodes, V, alpha, gamma):
    V = np.zeros(len(V))
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("forms-mixed")
def error_as_target(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            delta = r + gamma * V[s2] * (not done) - V[s]
            V[s] = (1 - alpha) * V[s] + alpha * delta
    return V


@wrong("old-value-not-removed")
def adds_the_target(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * (r if done else r + gamma * V[s2])
    return V


@wrong("step-replaces-estimate")
def assigns_the_step(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] = alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("wrong-entry-updated")
def updates_next_state(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s2] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("wrong-entry-updated")
def updates_whole_table(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("no-discount")
def no_gamma(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * ((r if done else r + V[s2]) - V[s])
    return V


@wrong("alpha-ignored")
def terminal_sets_reward(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] = r if done else V[s] + alpha * (r + gamma * V[s2] - V[s])
    return V


@wrong("first-visits-only")
def first_visits_only(episodes, V, alpha, gamma):
    for episode in episodes:
        seen = set()
        for s, _, r, s2, done in episode:
            if s not in seen:
                V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
            seen.add(s)
    return V


@wrong("one-step-only")
def update_outside_inner_loop(episodes, V, alpha, gamma):
    for episode in episodes:
        for step in episode:
            target = step.reward if step.terminated else step.reward + gamma * V[step.next_state]
        V[step.state] += alpha * (target - V[step.state])
    return V


@wrong("missing-return")
def no_return(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])


@wrong("episode-taken-for-step")
def one_loop_only(episodes, V, alpha, gamma):
    for step in episodes:
        V[step.state] += alpha * (step.reward + gamma * V[step.next_state] * (not step.terminated) - V[step.state])
    return V


@wrong("stale-values")
def offline_sum_per_episode(episodes, V, alpha, gamma):
    for episode in episodes:
        deltas = [(s, r + gamma * V[s2] * (not done) - V[s]) for s, _, r, s2, done in episode]
        for s, delta in deltas:
            V[s] += alpha * delta
    return V


@wrong("last-step-skipped")
def update_inside_else(episodes, V, alpha, gamma):
    for episode in episodes:
        for step in episode:
            if step.terminated:
                target = step.reward
            else:
                target = step.reward + gamma * V[step.next_state]
                V[step.state] += alpha * (target - V[step.state])
    return V


@wrong("time-as-state")
def indexes_by_time(episodes, V, alpha, gamma):
    for episode in episodes:
        for t, step in enumerate(episode):
            V[t] += alpha * (step.reward + (0 if step.terminated else gamma * V[t + 1]) - V[t])
    return V


@wrong("forms-mixed")
def subtracts_estimate_twice(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            delta = r + gamma * V[s2] * (not done) - V[s]
            V[s] += alpha * (delta - V[s])
    return V


@wrong("one-episode-only")
def copy_inside_episode_loop(episodes, V, alpha, gamma):
    for episode in episodes:
        new = V.copy()
        for s, _, r, s2, done in episode:
            new[s] += alpha * (r + gamma * new[s2] * (not done) - new[s])
    return new


@wrong("flag-of-the-episode")
def flag_of_the_episode(episodes, V, alpha, gamma):
    for episode in episodes:
        done = episode[-1].terminated
        for s, _, r, s2, _ in episode:
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V


@wrong("error-sign")
def target_subtracted(episodes, V, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        V[s] = (1 - alpha) * V[s] - alpha * (r + gamma * V[s2] * (not done))
    return V


@wrong("bootstraps-from-same-state")
def bootstraps_from_itself(episodes, V, alpha, gamma):
    for s, _, r, _, done in sum(episodes, []):
        V[s] += alpha * (r + gamma * V[s] * (not done) - V[s])
    return V
