import numpy as np

from tests.bank import right, wrong


@right
def in_place(episodes, w, features, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, done in episode:
            target = r if done else r + gamma * (w @ features[s2])
            w += alpha * (target - w @ features[s]) * features[s]
    return w


@right
def plain_lists(episodes, w, features, alpha, gamma):
    w = list(w)

    def value(s):
        return sum(wi * xi for wi, xi in zip(w, features[s], strict=True))

    for step in sum(episodes, []):
        delta = step.reward + gamma * value(step.next_state) * (not step.terminated) - value(step.state)
        for i in range(len(w)):
            w[i] += alpha * delta * features[step.state][i]
    return w


@right
def whole_table(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        V = features @ w
        w = w + alpha * (r + gamma * V[s2] * (1 - done) - V[s]) * features[s]
    return w


@right
def matrix_form(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        x, x2 = features[s], np.zeros(len(w)) if done else features[s2]
        w = (np.eye(len(w)) - alpha * np.outer(x, x - gamma * x2)) @ w + alpha * r * x
    return w


@right
def single_precision(episodes, w, features, alpha, gamma):
    w, features = w.astype(np.float32), features.astype(np.float32)
    for s, _, r, s2, done in sum(episodes, []):
        w -= alpha * (np.dot(w, features[s]) - r - gamma * np.dot(w, features[s2]) * (not done)) * features[s]
    return w


@wrong("bootstraps-after-end")
def always_bootstraps(episodes, w, features, alpha, gamma):
    for s, _, r, s2, _ in sum(episodes, []):
        w += alpha * (r + gamma * w @ features[s2] - w @ features[s]) * features[s]
    return w


@wrong("features-left-out")
def no_gradient(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        w += alpha * (r + gamma * w @ features[s2] * (not done) - w @ features[s])
    return w


@wrong("full-gradient")
def full_gradient(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        slope = features[s] - gamma * features[s2] * (not done)
        w += alpha * (r - w @ slope) * slope
    return w


@wrong("error-changes-midway")
def error_inside_weight_loop(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        for i in range(len(w)):
            w[i] += alpha * (r + gamma * w @ features[s2] * (not done) - w @ features[s]) * features[s, i]
    return w


@wrong("error-changes-midway")
def only_estimate_inside_weight_loop(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        target = r + gamma * w @ features[s2] * (not done)
        for i in range(len(w)):
            w[i] += alpha * (target - w @ features[s]) * features[s, i]
    return w


@wrong("products-not-summed")
def star_for_dot(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        w += alpha * (r + gamma * w * features[s2] * (not done) - w * features[s]) * features[s]
    return w


@wrong("next-features-used")
def next_features(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        w += alpha * (r + gamma * w @ features[s2] * (not done) - w @ features[s]) * features[s2]
    return w


@wrong("stale-values")
def values_computed_once(episodes, w, features, alpha, gamma):
    V = features @ w
    for s, _, r, s2, done in sum(episodes, []):
        w += alpha * (r + gamma * V[s2] * (not done) - V[s]) * features[s]
    return w


@wrong("cut-is-not-the-end")
def last_step_is_terminal(episodes, w, features, alpha, gamma):
    for episode in episodes:
        for t, (s, _, r, s2, _) in enumerate(episode, 1):
            w += alpha * (r + gamma * w @ features[s2] * (t < len(episode)) - w @ features[s]) * features[s]
    return w


@wrong("returns-values")
def returns_values(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        w += alpha * (r + gamma * w @ features[s2] * (not done) - w @ features[s]) * features[s]
    return features @ w


@wrong("step-rescaled")
def normalised_step(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        x = features[s]
        w += alpha / (x @ x) * (r + gamma * w @ features[s2] * (not done) - w @ x) * x
    return w


@wrong("features-changed")
def scales_the_row_in_place(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        x = features[s]
        x *= alpha * (r + gamma * w @ features[s2] * (not done) - w @ x)
        w += x
    return w


@wrong("one-weight-updated")
def weights_as_a_table(episodes, w, features, alpha, gamma):
    for s, _, r, s2, done in sum(episodes, []):
        w[s] += alpha * (r + gamma * w @ features[s2] * (not done) - w @ features[s])
    return w
