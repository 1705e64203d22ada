import numpy as np

from tests.bank import right, wrong


@right
def formula(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** (n - i) for i in range(1, n + 1)]


@right
def vectorised(n, alpha):
    w = (1.0 - alpha) ** np.arange(n, -1, -1)
    w[1:] *= alpha
    return w


@right
def shrinks_each_step(n, alpha):
    w = [1]
    for _ in range(n):
        w = [v * (1 - alpha) for v in w] + [alpha]
    return w


@right
def remainder(n, alpha):
    w = [alpha * (1 - alpha) ** k for k in range(n)]
    return (1 - sum(w), *reversed(w))


@right
def single_precision_differences(n, alpha):
    return np.diff(np.float32(1 - alpha) ** np.arange(n, -1, -1, dtype=np.float32), prepend=0)


@wrong("oldest-heaviest")
def newest_first(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** i for i in range(n)]


@wrong("oldest-heaviest")
def all_reversed(n, alpha):
    return [alpha * (1 - alpha) ** i for i in range(n)] + [(1 - alpha) ** n]


@wrong("initial-last")
def initial_last(n, alpha):
    return np.append(alpha * (1 - alpha) ** np.arange(n)[::-1], (1 - alpha) ** n)


@wrong("initial-left-out")
def no_initial(n, alpha):
    return [alpha * (1 - alpha) ** (n - i) for i in range(1, n + 1)]


@wrong("initial-treated-as-sample")
def initial_like_a_sample(n, alpha):
    return alpha * (1 - alpha) ** (n - np.arange(n + 1))


@wrong("exponent-off-by-one")
def shrunk_once_too_often(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** (n - i) for i in range(n)]


@wrong("alpha-factor-missing")
def no_alpha(n, alpha):
    return [(1 - alpha) ** (n - i) for i in range(n + 1)]


@wrong("alpha-weights-old")
def swapped(n, alpha):
    return [alpha**n] + [(1 - alpha) * alpha ** (n - i) for i in range(1, n + 1)]


@wrong("exponent-off-by-one")
def initial_one_short(n, alpha):
    return [(1 - alpha) ** (n - 1)] + [alpha * (1 - alpha) ** (n - i) for i in range(1, n + 1)]


@wrong("sample-skipped")
def misses_the_newest(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** (n - i) for i in range(1, n)]


@wrong("sample-skipped")
def newest_left_at_zero(n, alpha):
    w = np.zeros(n + 1)
    w[0] = (1 - alpha) ** n
    for i in range(1, n):
        w[i] = alpha * (1 - alpha) ** (n - i)
    return w


@wrong("weights-rescaled")
def normalised(n, alpha):
    w = np.array([alpha * (1 - alpha) ** (n - i) for i in range(n + 1)])
    return w / w.sum()


@wrong("power-misplaced")
def power_of_the_product(n, alpha):
    return [(1 - alpha) ** n] + [(alpha * (1 - alpha)) ** (n - i) for i in range(1, n + 1)]


@wrong("power-misplaced")
def exponent_without_brackets(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** n - i for i in range(1, n + 1)]


@wrong("caret-for-power")
def caret(n, alpha):
    return [(1 - alpha) ^ n] + [alpha * (1 - alpha) ^ (n - i) for i in range(1, n + 1)]


@wrong("list-added-to-array")
def list_plus_array(n, alpha):
    return [(1 - alpha) ** n] + alpha * (1 - alpha) ** np.arange(n - 1, -1, -1)


@wrong("oldest-heaviest")
def exponent_is_i(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** i for i in range(1, n + 1)]


@wrong("divides-by-zero")
def divides_by_decay(n, alpha):
    w = [(1 - alpha) ** n, alpha * (1 - alpha) ** (n - 1)]
    for _ in range(n - 1):
        w.append(w[-1] / (1 - alpha))
    return w


@wrong("samples-from-zero")
def overwrites_initial(n, alpha):
    w = np.zeros(n + 1)
    w[0] = (1 - alpha) ** n
    for i in range(n):
        w[i] = alpha * (1 - alpha) ** (n - i)
    return w


@wrong("samples-from-zero")
def one_sample_too_many(n, alpha):
    return [(1 - alpha) ** n] + [alpha * (1 - alpha) ** (n - i) for i in range(n + 1)]


@wrong("wrong-shape")
def nested_list(n, alpha):
    return [(1 - alpha) ** n, [alpha * (1 - alpha) ** (n - i) for i in range(1, n + 1)]]


@wrong("exponent-off-by-one")
def shrinks_after_appending(n, alpha):
    w = np.ones(1)
    for _ in range(n):
        w = np.append(w, alpha) * (1 - alpha)
    return w


@wrong("shrinks-by-alpha")
def powers_of_alpha(n, alpha):
    return [(1 - alpha) ** n] + [alpha ** (n - i + 1) for i in range(1, n + 1)]


@wrong("oldest-heaviest")
def exponent_backwards(n, alpha):
    return np.r_[(1 - alpha) ** n, alpha * (1 - alpha) ** (np.arange(1, n + 1) - n)]


@wrong("shrinks-by-alpha")
def powers_of_alpha_throughout(n, alpha):
    return [alpha**n] + [alpha ** (n - i + 1) for i in range(1, n + 1)]
