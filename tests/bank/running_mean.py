import numpy as np

from tests.bank import right, wrong


@right
def incremental(samples):
    V, out = 0, []
    for n, x in enumerate(samples, 1):
        V += (x - V) / n
        out.append(V)
    return out


@right
def cumulative_sum(samples):
    return np.cumsum(samples) / np.arange(1, len(samples) + 1)


@right
def slices(samples):
    return tuple(sum(samples[: i + 1]) / (i + 1) for i in range(len(samples)))


@right
def single_precision(samples):
    x = np.array(samples, dtype=np.float32)
    for i in range(1, len(x)):
        x[i] = x[i - 1] + (x[i] - x[i - 1]) / (i + 1)
    return x


@right
def overwrites_the_samples(samples):
    for i in range(1, len(samples)):
        samples[i] = (i * samples[i - 1] + samples[i]) / (i + 1)
    return samples


@right
def recursive(samples):
    def means(xs):
        return means(xs[:-1]) + [np.mean(xs)] if xs else []

    return means(samples)


@right
def pops_the_samples(samples):
    out = []
    while samples:
        out.insert(0, sum(samples) / len(samples))
        samples.pop()
    return out


@wrong("count-too-low")
def counts_from_zero(samples):
    V, out = 0, []
    for n, x in enumerate(samples):
        V += (x - V) / n
        out.append(V)
    return out


@wrong("count-too-low")
def numpy_counts_from_zero(samples):
    return np.cumsum(samples) / np.arange(len(samples))


@wrong("count-too-high")
def counts_from_two(samples):
    V, n, out = 0, 1, []
    for x in samples:
        n += 1
        V += (x - V) / n
        out.append(V)
    return out


@wrong("integer-array")
def integer_array(samples):
    out, total = np.zeros_like(samples), 0
    for i, x in enumerate(samples):
        total += x
        out[i] = total / (i + 1)
    return out


@wrong("integer-array")
def integer_array_feeds_back(samples):
    V = np.array(samples)
    for i in range(1, len(V)):
        V[i] = V[i - 1] + (samples[i] - V[i - 1]) / (i + 1)
    return V


@wrong("floor-division")
def floor_division(samples):
    return [sum(samples[:n]) // n for n in range(1, len(samples) + 1)]


@wrong("divides-by-length")
def divides_by_the_length(samples):
    return np.cumsum(samples) / len(samples)


@wrong("divides-by-length")
def step_is_one_over_length(samples):
    V, out = 0, []
    for x in samples:
        V += (x - V) / len(samples)
        out.append(V)
    return out


@wrong("last-estimate-only")
def only_the_last(samples):
    V = 0
    for n, x in enumerate(samples, 1):
        V += (x - V) / n
    return V


@wrong("includes-initial")
def keeps_the_zero(samples):
    V = [0]
    for n, x in enumerate(samples, 1):
        V.append(V[-1] + (x - V[-1]) / n)
    return V


@wrong("recorded-before-update")
def appends_before_update(samples):
    V, out = 0, []
    for n, x in enumerate(samples, 1):
        out.append(V)
        V += (x - V) / n
    return out


@wrong("old-value-not-removed")
def no_error_term(samples):
    V, out = 0, []
    for n, x in enumerate(samples, 1):
        V += x / n
        out.append(V)
    return out


@wrong("halfway-each-time")
def halves_each_time(samples):
    out = [samples[0]]
    for x in samples[1:]:
        out.append((out[-1] + x) / 2)
    return out


@wrong("count-never-grows")
def never_counts(samples):
    V, n, out = 0, 1, []
    for x in samples:
        V = V + 1 / n * (x - V)
        out.append(V)
    return out


@wrong("error-sign")
def error_backwards(samples):
    V, out = 0, []
    for n, x in enumerate(samples, 1):
        V += (V - x) / n
        out.append(V)
    return out


@wrong("returns-inside-loop")
def return_in_loop(samples):
    V, out = 0, []
    for n, x in enumerate(samples, 1):
        V += (x - V) / n
        out.append(V)
        return out


@wrong("count-too-low")
def count_lags_after_first(samples):
    out = [samples[0]]
    for i in range(1, len(samples)):
        out.append(out[-1] + (samples[i] - out[-1]) / i)
    return out


@wrong("position-by-value")
def position_by_index(samples):
    return [np.mean(samples[: samples.index(x) + 1]) for x in samples]


@wrong("recorded-before-update")
def slice_stops_short(samples):
    return [np.mean(samples[:i]) for i in range(len(samples))]


@wrong("index-out-of-range")
def assigns_into_empty_list(samples):
    out = []
    for i in range(len(samples)):
        out[i] = sum(samples[: i + 1]) / (i + 1)
    return out


@wrong("count-too-low")
def divisor_without_brackets(samples):
    return [sum(samples[: i + 1]) / i + 1 for i in range(len(samples))]


@wrong("old-estimate-lost")
def mean_reset_in_loop(samples):
    out = []
    for n, x in enumerate(samples, 1):
        V = 0
        V += (x - V) / n
        out.append(V)
    return out


@wrong("last-estimate-only")
def append_outside_loop(samples):
    total, out = 0, []
    for x in samples:
        total += x
    out.append(total / len(samples))
    return out


@wrong("last-two-only")
def last_two_only(samples):
    return [np.mean(samples[max(i - 1, 0) : i + 1]) for i in range(len(samples))]


@wrong("count-too-low")
def plus_one_outside_division(samples):
    total, out = 0, []
    for i, x in enumerate(samples):
        total += x
        out.append(total / i + 1 if i else x)
    return out


EQUIVALENT = {
    "mean, means = (1.0, [])": "The first step size is 1, which wipes out the starting value.",
    "mean, means = (-1.0, [])": "The same.",
}
