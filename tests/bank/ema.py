from collections import deque
from itertools import accumulate

import numpy as np

from tests.bank import right, wrong


@right
def error_form(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V += alpha * (x - V)
        out.append(V)
    return out


@right
def accumulated(samples, alpha, initial):
    return list(accumulate(samples, lambda v, x: (1 - alpha) * v + alpha * x, initial=initial))[1:]


@right
def convolution(samples, alpha, initial):
    n = len(samples)
    decay = (1 - alpha) ** np.arange(n + 1)
    return alpha * np.convolve(samples, decay)[:n] + initial * decay[1:]


@right
def single_precision(samples, alpha, initial):
    V = np.full(len(samples) + 1, initial, dtype=np.float32)
    for i, x in enumerate(samples):
        V[i + 1] = V[i] + alpha * (x - V[i])
    return V[1:]


@right
def overwrites_the_samples(samples, alpha, initial):
    for i, x in enumerate(samples):
        samples[i] = initial = initial + alpha * (x - initial)
    return samples


@right
def recursive(samples, alpha, initial):
    def rest(xs, v):
        return [v := v + alpha * (xs[0] - v), *rest(xs[1:], v)] if len(xs) else []

    return rest(samples, initial)


@right
def deque_of_estimates(samples, alpha, initial):
    out = deque([initial])
    for x in samples:
        out.append((1 - alpha) * out[-1] + alpha * x)
    out.popleft()
    return out


@wrong("alpha-weights-old")
def alpha_on_the_old(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V = alpha * V + (1 - alpha) * x
        out.append(V)
    return out


@wrong("old-value-not-removed")
def no_decay(samples, alpha, initial):
    return initial + alpha * np.cumsum(samples)


@wrong("old-value-twice")
def adds_the_mixture(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V += (1 - alpha) * V + alpha * x
        out.append(V)
    return out


@wrong("initial-ignored")
def starts_at_zero(samples, alpha, initial):
    V, out = 0, []
    for x in samples:
        V += alpha * (x - V)
        out.append(V)
    return out


@wrong("initial-ignored")
def starts_at_first_sample(samples, alpha, initial):
    out = [samples[0]]
    for x in samples[1:]:
        out.append(out[-1] + alpha * (x - out[-1]))
    return out


@wrong("includes-initial")
def keeps_initial(samples, alpha, initial):
    V = [initial]
    for x in samples:
        V.append(V[-1] + alpha * (x - V[-1]))
    return V


@wrong("sample-skipped")
def initial_replaces_first(samples, alpha, initial):
    V = np.zeros(len(samples))
    V[0] = initial
    for i in range(1, len(samples)):
        V[i] = V[i - 1] + alpha * (samples[i] - V[i - 1])
    return V


@wrong("recorded-before-update")
def appends_before_update(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        out.append(V)
        V += alpha * (x - V)
    return out


@wrong("estimate-not-carried")
def always_from_initial(samples, alpha, initial):
    return [initial + alpha * (x - initial) for x in samples]


@wrong("previous-sample")
def blends_previous_sample(samples, alpha, initial):
    before = [initial, *samples]
    return [(1 - alpha) * before[i] + alpha * x for i, x in enumerate(samples)]


@wrong("error-sign")
def error_backwards(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V = V + alpha * (V - x)
        out.append(V)
    return out


@wrong("old-estimate-lost")
def missing_brackets(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V = V + alpha * x - V
        out.append(V)
    return out


@wrong("step-replaces-estimate")
def assigns_the_step(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V = alpha * (x - V)
        out.append(V)
    return out


@wrong("integer-array")
def integer_array(samples, alpha, initial):
    out, V = np.zeros_like(samples), initial
    for i, x in enumerate(samples):
        V += alpha * (x - V)
        out[i] = V
    return out


@wrong("integer-array")
def full_of_initial(samples, alpha, initial):
    V = np.full(len(samples) + 1, initial)
    for i, x in enumerate(samples):
        V[i + 1] = V[i] + alpha * (x - V[i])
    return V[1:]


@wrong("last-estimate-only")
def only_the_last(samples, alpha, initial):
    for x in samples:
        initial += alpha * (x - initial)
    return initial


@wrong("step-size-decays")
def still_divides_by_n(samples, alpha, initial):
    V, out = initial, []
    for n, x in enumerate(samples, 1):
        V += alpha * (x - V) / n
        out.append(V)
    return out


@wrong("error-from-initial")
def error_against_initial(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V += alpha * (x - initial)
        out.append(V)
    return out


@wrong("old-estimate-lost")
def reads_unfilled_entry(samples, alpha, initial):
    V = np.zeros(len(samples))
    for i, x in enumerate(samples):
        V[i] = V[i] + alpha * (x - V[i])
    return V


@wrong("position-for-sample")
def loops_over_positions(samples, alpha, initial):
    V, out = initial, []
    for x in range(len(samples)):
        V += alpha * (x - V)
        out.append(V)
    return out


@wrong("records-the-step")
def records_the_step(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        step = alpha * (x - V)
        V += step
        out.append(step)
    return out


@wrong("recorded-before-update")
def drops_last_not_first(samples, alpha, initial):
    V = [initial]
    for x in samples:
        V += [(1 - alpha) * V[-1] + alpha * x]
    return V[:-1]


@wrong("missing-return")
def assigns_what_append_returns(samples, alpha, initial):
    V, out = initial, []
    for x in samples:
        V += alpha * (x - V)
        out = out.append(V)
    return out


@wrong("estimate-too-old")
def index_lags_in_padded_list(samples, alpha, initial):
    V = [initial]
    for i, x in enumerate(samples):
        V.append(V[i - 1] + alpha * (x - V[i - 1]))
    return V[1:]
