from collections import defaultdict

import numpy as np

from tests.bank import right, wrong


@right
def as_in_the_box(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for episode in episodes:
            for s, _, r, s2, done in episode:
                change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if np.abs(change).max() < 1e-6:
            return V


@right
def vectorised(episodes, V, alpha, gamma):
    s, _, r, s2, done = map(np.array, zip(*sum(episodes, []), strict=True))
    while True:
        change = alpha * np.bincount(s, r + gamma * V[s2] * ~done - V[s], len(V))
        V = V + change
        if all(abs(change) < 1e-6):
            return V


@right
def lists_and_defaultdict(episodes, V, alpha, gamma):
    V, biggest = list(V), 1
    while biggest >= 1e-6:
        total = defaultdict(float)
        for s, _, r, s2, done in sum(episodes, []):
            total[s] += r + (0 if done else gamma * V[s2]) - V[s]
        for s in total:
            V[s] += alpha * total[s]
        biggest = max(abs(alpha * d) for d in total.values())
    return V


@right
def frozen_copy(episodes, V, alpha, gamma):
    for _ in range(100_000):
        old = V.copy()
        for s, _, r, s2, done in reversed(sum(episodes, [])):
            V[s] += alpha * (r + gamma * old[s2] * (not done) - old[s])
        if np.allclose(V, old, rtol=0, atol=1e-6):
            break
    return V


@right
def single_precision_change(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V), np.float32)
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        if np.linalg.norm(change, np.inf) < 1e-6:
            return V
        V = V + change


@right
def single_precision_table(episodes, V, alpha, gamma):
    V = V.astype(np.float32)
    while True:
        change = np.zeros_like(V)
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@right
def solves_the_equations(episodes, V, alpha, gamma):
    A, b = np.zeros((len(V), len(V))), np.zeros(len(V))
    for s, _, r, s2, done in sum(episodes, []):
        A[s, s] += 1
        A[s, s2] -= gamma * (not done)
        b[s] += r
    never_left = ~A.any(axis=1)
    return np.linalg.solve(A + np.diag(never_left), np.where(never_left, V, b))


@right
def averages_each_state(episodes, V, alpha, gamma):
    steps = sum(episodes, [])
    visits = np.maximum(np.bincount([step.state for step in steps], minlength=len(V)), 1)
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in steps:
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s]) / visits[s]
        V += change
        if abs(change).max() < 1e-6:
            return V


@right
def smaller_steps_to_the_same_values(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += alpha * change
        if abs(change).max() < 1e-6:
            return V


@wrong("online-not-batch")
def online_passes(episodes, V, alpha, gamma):
    while True:
        old = V.copy()
        for s, _, r, s2, done in sum(episodes, []):
            V[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        if abs(V - old).max() < 1e-6:
            return V


@wrong("online-not-batch")
def applies_after_each_episode(episodes, V, alpha, gamma):
    while True:
        old = V.copy()
        for episode in episodes:
            change = np.zeros(len(V))
            for s, _, r, s2, done in episode:
                change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
            V += change
        if abs(V - old).max() < 1e-6:
            return V


@wrong("stops-too-soon")
def one_pass(episodes, V, alpha, gamma):
    change = np.zeros(len(V))
    for s, _, r, s2, done in sum(episodes, []):
        change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
    return V + change


@wrong("no-absolute-value")
def no_abs(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if change.max() < 1e-6:
            return V


@wrong("no-absolute-value")
def abs_of_max(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(max(change)) < 1e-6:
            return V


@wrong("stops-too-soon")
def any_is_tiny(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if np.any(np.abs(change) < 1e-6):
            return V


@wrong("change-not-reset")
def total_never_reset(episodes, V, alpha, gamma):
    change = np.zeros(len(V))
    while True:
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("changes-overwritten")
def overwrites_change(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] = alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("one-episode-only")
def reset_each_episode(episodes, V, alpha, gamma):
    while True:
        for episode in episodes:
            change = np.zeros(len(V))
            for s, _, r, s2, done in episode:
                change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("stops-too-soon")
def old_is_an_alias(episodes, V, alpha, gamma):
    while True:
        old, change = V, np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(V - old).max() < 1e-6:
            return V


@wrong("bootstraps-after-end")
def always_bootstraps(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, _ in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("cut-is-not-the-end")
def cut_is_terminal(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for episode in episodes:
            for t, (s, _, r, s2, _) in enumerate(episode, 1):
                change[s] += alpha * (r + gamma * V[s2] * (t < len(episode)) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("initial-values-ignored")
def starts_from_zero(episodes, V, alpha, gamma):
    V = np.zeros_like(V)
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("alpha-ignored")
def no_alpha(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += r + gamma * V[s2] * (not done) - V[s]
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("changes-overwritten")
def fancy_index_drops_repeats(episodes, V, alpha, gamma):
    s, _, r, s2, done = map(np.array, zip(*sum(episodes, []), strict=True))
    while True:
        change = np.zeros(len(V))
        change[s] += alpha * (r + gamma * V[s2] * ~done - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return V


@wrong("table-unchanged")
def loop_never_entered(episodes, V, alpha, gamma):
    change = np.zeros(len(V))
    while abs(change).max() >= 1e-6:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
    return V


@wrong("returns-the-change")
def returns_the_change(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).max() < 1e-6:
            return change


@wrong("fixed-number-of-passes")
def hundred_passes(episodes, V, alpha, gamma):
    for _ in range(100):
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
    return V


@wrong("never-stops")
def tests_single_errors(episodes, V, alpha, gamma):
    while True:
        change, biggest = np.zeros(len(V)), 0
        for s, _, r, s2, done in sum(episodes, []):
            step = alpha * (r + gamma * V[s2] * (not done) - V[s])
            change[s] += step
            biggest = max(biggest, abs(step))
        V += change
        if biggest < 1e-6:
            return V


@wrong("array-as-condition")
def array_in_a_condition(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change) < 1e-6:
            return V


@wrong("stops-too-soon")
def test_inverted(episodes, V, alpha, gamma):
    while True:
        change = [0.0] * len(V)
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if max(map(abs, change)) >= 1e-6:
            return V


@wrong("stops-too-soon")
def all_before_comparing(episodes, V, alpha, gamma):
    while True:
        change = np.zeros(len(V))
        for s, _, r, s2, done in sum(episodes, []):
            change[s] += alpha * (r + gamma * V[s2] * (not done) - V[s])
        V += change
        if abs(change).all() < 1e-6:
            return V


EQUIVALENT = {"if np.abs(change).max() <= 1e-06:": "At worst it stops one pass sooner, on a change of exactly 1e-6."}
