import numpy as np

from tests.bank import right, wrong


@right
def in_place(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    target = r if done else r + gamma * np.max(features[s2] @ w)
    w += alpha * (target - features[s, a] @ w) * features[s, a]
    return w


@right
def loops_on_lists(w, features, step, alpha, gamma):
    def q(x):
        return sum(wi * xi for wi, xi in zip(w, x, strict=True))

    best = 0 if step.terminated else max(q(x) for x in features[step.next_state])
    x = features[step.state][step.action]
    delta = step.reward + gamma * best - q(x)
    return [wi + alpha * delta * xi for wi, xi in zip(w, x, strict=True)]


@right
def whole_table(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    Q = np.einsum("saf,f->sa", features, w)
    return w + alpha * (r + gamma * Q[s2].max() * (1 - done) - Q[s, a]) * features[s, a]


@right
def through_the_best_action(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    best = features[s2, np.argmax((features[s2] * w).sum(axis=1))]
    return w - alpha * (w @ (features[s, a] - gamma * best * (not done)) - r) * features[s, a]


@right
def single_precision(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    w, features = w.astype(np.float32), features.astype(np.float32)
    return w + alpha * (r + gamma * max(features[s2].dot(w)) * (not done) - features[s, a].dot(w)) * features[s, a]


@wrong("bootstraps-after-end")
def always_bootstraps(w, features, step, alpha, gamma):
    s, a, r, s2, _ = step
    return w + alpha * (r + gamma * max(features[s2] @ w) - features[s, a] @ w) * features[s, a]


@wrong("max-from-zero")
def best_starts_at_zero(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    best = 0
    for x in features[s2]:
        best = max(best, x @ w)
    return w + alpha * (r + gamma * best * (not done) - features[s, a] @ w) * features[s, a]


@wrong("argmax-not-max")
def argmax(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    return w + alpha * (r + gamma * np.argmax(features[s2] @ w) * (not done) - features[s, a] @ w) * features[s, a]


@wrong("same-action-again")
def same_action_again(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    return w + alpha * (r + gamma * features[s2, a] @ w * (not done) - features[s, a] @ w) * features[s, a]


@wrong("max-over-features")
def max_of_features(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    best = features[s2].max(axis=0) @ w
    return w + alpha * (r + gamma * best * (not done) - features[s, a] @ w) * features[s, a]


@wrong("max-over-features")
def max_of_products(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    return w + alpha * (r + gamma * np.max(features[s2] * w) * (not done) - features[s, a] @ w) * features[s, a]


@wrong("features-left-out")
def no_gradient(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    return w + alpha * (r + gamma * max(features[s2] @ w) * (not done) - features[s, a] @ w)


@wrong("error-changes-midway")
def error_inside_weight_loop(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    for i in range(len(w)):
        w[i] += alpha * (r + gamma * max(features[s2] @ w) * (not done) - features[s, a] @ w) * features[s, a, i]
    return w


@wrong("bootstraps-from-same-state")
def max_at_the_same_state(w, features, step, alpha, gamma):
    s, a, r, _, done = step
    return w + alpha * (r + gamma * max(features[s] @ w) * (not done) - features[s, a] @ w) * features[s, a]


@wrong("missing-return")
def no_return(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    w += alpha * (r + gamma * max(features[s2] @ w) * (not done) - features[s, a] @ w) * features[s, a]


@wrong("weights-taken-for-values")
def mixture_form(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    return (1 - alpha) * w + alpha * (r + gamma * max(features[s2] @ w) * (not done)) * features[s, a]


@wrong("product-reversed")
def weights_on_the_left(w, features, step, alpha, gamma):
    s, a, r, s2, done = step
    return w + alpha * (r + gamma * max(w @ features[s2]) * (not done) - w @ features[s, a]) * features[s, a]
