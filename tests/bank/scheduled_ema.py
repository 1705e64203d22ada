import numpy as np

from tests.bank import right, wrong


@right
def error_form(samples, schedule, initial):
    V, out = initial, []
    for n, x in enumerate(samples, 1):
        V += schedule(n) * (x - V)
        out.append(V)
    return out


@right
def calls_twice(samples, schedule, initial):
    V = [initial]
    for i in range(len(samples)):
        V.append((1 - schedule(i + 1)) * V[i] + schedule(i + 1) * samples[i])
    return np.array(V[1:])


@right
def from_the_weights(samples, schedule, initial):
    a = np.array([schedule(n + 1) for n in range(len(samples))])
    return [
        initial * np.prod(1 - a[:n]) + sum(a[i] * samples[i] * np.prod(1 - a[i + 1 : n]) for i in range(n))
        for n in range(1, len(a) + 1)
    ]


@right
def single_precision(samples, schedule, initial):
    V, out = np.float32(initial), np.zeros(len(samples), np.float32)
    for n in np.arange(1, len(samples) + 1):
        out[n - 1] = V = V + np.float32(schedule(n) * (samples[n - 1] - V))
    return out


@right
def overwrites_the_samples(samples, schedule, initial):
    for i, x in enumerate(samples):
        samples[i] = initial = initial + schedule(i + 1) * (x - initial)
    return samples


@right
def recursive(samples, schedule, initial):
    def value(n):
        return initial if n == 0 else (1 - schedule(n)) * value(n - 1) + schedule(n) * samples[n - 1]

    return tuple(value(n + 1) for n in range(len(samples)))


@wrong("schedule-from-zero")
def counts_from_zero(samples, schedule, initial):
    V, out = initial, []
    for n, x in enumerate(samples):
        V += schedule(n) * (x - V)
        out.append(V)
    return out


@wrong("schedule-from-two")
def counts_from_two(samples, schedule, initial):
    V = [initial]
    for x in samples:
        V.append(V[-1] + schedule(len(V) + 1) * (x - V[-1]))
    return V[1:]


@wrong("schedule-asked-once")
def never_counts(samples, schedule, initial):
    V, n, out = initial, 1, []
    for x in samples:
        V += schedule(n) * (x - V)
        out.append(V)
    return out


@wrong("schedule-asked-once")
def schedule_of_the_length(samples, schedule, initial):
    V, alpha, out = initial, schedule(len(samples)), []
    for x in samples:
        V += alpha * (x - V)
        out.append(V)
    return out


@wrong("schedule-given-sample")
def schedule_of_the_sample(samples, schedule, initial):
    V, out = initial, []
    for x in samples:
        V += schedule(x) * (x - V)
        out.append(V)
    return out


@wrong("schedule-not-called")
def schedule_not_called(samples, schedule, initial):
    V, out = initial, []
    for x in samples:
        V += schedule * (x - V)
        out.append(V)
    return out


@wrong("schedule-not-called")
def schedule_indexed(samples, schedule, initial):
    V, out = initial, []
    for n, x in enumerate(samples, 1):
        V += schedule[n] * (x - V)
        out.append(V)
    return out


@wrong("schedule-ignored")
def one_over_n(samples, schedule, initial):
    return np.cumsum(samples) / np.arange(1, len(samples) + 1)


@wrong("initial-ignored")
def starts_at_zero(samples, schedule, initial):
    V, out = 0.0, []
    for n, x in enumerate(samples, 1):
        V += schedule(n) * (x - V)
        out.append(V)
    return out


@wrong("alpha-weights-old")
def swapped(samples, schedule, initial):
    V, out = initial, []
    for n, x in enumerate(samples, 1):
        V = schedule(n) * V + (1 - schedule(n)) * x
        out.append(V)
    return out


@wrong("includes-initial")
def keeps_initial(samples, schedule, initial):
    V = [initial]
    for n, x in enumerate(samples, 1):
        V.append(V[-1] + schedule(n) * (x - V[-1]))
    return V


@wrong("sample-skipped")
def skips_first_sample(samples, schedule, initial):
    V = [initial]
    for n in range(1, len(samples)):
        V.append(V[-1] + schedule(n) * (samples[n] - V[-1]))
    return V


@wrong("sample-skipped")
def misses_last_sample(samples, schedule, initial):
    V, out = initial, []
    for n in range(1, len(samples)):
        V += schedule(n) * (samples[n - 1] - V)
        out.append(V)
    return out


@wrong("index-out-of-range")
def indexes_from_one(samples, schedule, initial):
    V, out = initial, []
    for n in range(1, len(samples) + 1):
        V += schedule(n) * (samples[n] - V)
        out.append(V)
    return out


@wrong("estimate-not-carried")
def always_from_initial(samples, schedule, initial):
    return [initial + schedule(n) * (x - initial) for n, x in enumerate(samples, 1)]


@wrong("step-size-decays")
def also_divides_by_n(samples, schedule, initial):
    V, out = initial, []
    for n, x in enumerate(samples, 1):
        V += schedule(n) / n * (x - V)
        out.append(V)
    return out


@wrong("integer-array")
def integer_array(samples, schedule, initial):
    out, V = np.empty_like(samples), initial
    for i, x in enumerate(samples):
        out[i] = V = V + schedule(i + 1) * (x - V)
    return out


@wrong("schedule-from-zero")
def two_different_steps(samples, schedule, initial):
    V, out = initial, []
    for i, x in enumerate(samples):
        V = (1 - schedule(i)) * V + schedule(i + 1) * x
        out.append(V)
    return out


@wrong("not-a-function")
def missing_times(samples, schedule, initial):
    V, out = initial, []
    for n, x in enumerate(samples, 1):
        V += schedule(n)(x - V)
        out.append(V)
    return out


@wrong("latest-step-for-all")
def reruns_ema_with_latest_step(samples, schedule, initial):
    out = []
    for n in range(1, len(samples) + 1):
        V = initial
        for x in samples[:n]:
            V += schedule(n) * (x - V)
        out.append(V)
    return out


@wrong("undefined-name")
def leftover_alpha(samples, schedule, initial):
    V, out = initial, []
    for x in samples:
        V += alpha * (x - V)  # noqa: F821
        out.append(V)
    return out


@wrong("sample-skipped")
def first_entry_is_initial(samples, schedule, initial):
    V = np.full(len(samples), float(initial))
    for i in range(1, len(samples)):
        V[i] = V[i - 1] + schedule(i + 1) * (samples[i] - V[i - 1])
    return V


@wrong("schedule-given-sample")
def enumerate_unpacked_backwards(samples, schedule, initial):
    V, out = initial, []
    for x, n in enumerate(samples, 1):
        V += schedule(n) * (x - V)
        out.append(V)
    return out
