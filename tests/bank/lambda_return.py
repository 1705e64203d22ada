import numpy as np

from tests.bank import right, wrong


def n_step_return(episode, t, n, V, gamma):
    total, d = 0, 1
    for s in episode[t : t + n]:
        total, d = total + d * s.reward, d * gamma
    return total + d * V[s.next_state] * (not s.terminated)


@right
def formula(episode, t, lam, V, gamma):
    N = len(episode) - t
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N)) + lam ** (
        N - 1
    ) * n_step_return(episode, t, N, V, gamma)


@right
def recursive(episode, t, lam, V, gamma):
    s = episode[t]
    if t == len(episode) - 1:
        return s.reward + gamma * V[s.next_state] * (not s.terminated)
    return s.reward + gamma * ((1 - lam) * V[s.next_state] + lam * recursive(episode, t + 1, lam, V, gamma))


@right
def td_errors(episode, t, lam, V, gamma):
    return V[episode[t].state] + sum(
        (gamma * lam) ** k * (s.reward + gamma * V[s.next_state] * (not s.terminated) - V[s.state])
        for k, s in enumerate(episode[t:])
    )


@right
def float32_weights(episode, t, lam, V, gamma):
    w = np.float32((1 - lam) * lam ** np.arange(len(episode) - t))
    w[-1] = 1 - w[:-1].sum()
    return w @ np.float32([n_step_return(episode, t, n + 1, V, gamma) for n in range(len(w))])


@right
def moving_average_from_the_longest(episode, t, lam, V, gamma):
    mean = n_step_return(episode, t, len(episode), V, gamma)
    for n in range(len(episode), 0, -1):
        mean += (1 - lam) * (n_step_return(episode, t, n, V, gamma) - mean)
    return mean


@wrong("leftover-weight-missing")
def no_tail(episode, t, lam, V, gamma):
    return (1 - lam) * sum(
        lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, len(episode) - t + 1)
    )


@wrong("leftover-weight-missing")
def omits_longest(episode, t, lam, V, gamma):
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, len(episode) - t))


@wrong("weights-rescaled")
def normalises(episode, t, lam, V, gamma):
    ns = np.arange(1, len(episode) - t + 1)
    return np.average([n_step_return(episode, t, n, V, gamma) for n in ns], weights=lam ** (ns - 1))


@wrong("longest-counted-twice")
def longest_twice(episode, t, lam, V, gamma):
    N = len(episode) - t
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N + 1)) + lam ** (
        N - 1
    ) * n_step_return(episode, t, N, V, gamma)


@wrong("leftover-weight-wrong")
def tail_power_too_high(episode, t, lam, V, gamma):
    N = len(episode) - t
    return (1 - lam) * sum(
        lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N)
    ) + lam**N * n_step_return(episode, t, N, V, gamma)


@wrong("weight-power")
def powers_too_high(episode, t, lam, V, gamma):
    N = len(episode) - t
    return (1 - lam) * sum(lam**n * n_step_return(episode, t, n, V, gamma) for n in range(1, N)) + lam ** (
        N - 1
    ) * n_step_return(episode, t, N, V, gamma)


@wrong("weights-not-normalised")
def no_one_minus_lam(episode, t, lam, V, gamma):
    N = len(episode) - t
    return sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N)) + lam ** (
        N - 1
    ) * n_step_return(episode, t, N, V, gamma)


@wrong("return-left-out")
def stops_one_early(episode, t, lam, V, gamma):
    N = len(episode) - t
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N - 1)) + lam ** (
        N - 1
    ) * n_step_return(episode, t, N, V, gamma)


@wrong("leftover-weight-wrong")
def tail_by_whole_length(episode, t, lam, V, gamma):
    T = len(episode)
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, T - t)) + lam ** (
        T - 1
    ) * n_step_return(episode, t, T, V, gamma)


@wrong("cut-is-not-the-end")
def tail_is_monte_carlo(episode, t, lam, V, gamma):
    N = len(episode) - t
    full = sum(gamma**k * s.reward for k, s in enumerate(episode[t:]))
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, N)) + lam ** (
        N - 1
    ) * full


@wrong("lambda-swapped")
def recursion_swapped(episode, t, lam, V, gamma):
    g = 0 if episode[-1].terminated else V[episode[-1].next_state]
    for s in reversed(episode[t:]):
        g = s.reward + gamma * (not s.terminated) * (lam * V[s.next_state] + (1 - lam) * g)
    return g


@wrong("cut-is-not-the-end")
def recursion_from_zero(episode, t, lam, V, gamma):
    g = 0
    for s in reversed(episode[t:]):
        g = s.reward + gamma * (not s.terminated) * ((1 - lam) * V[s.next_state] + lam * g)
    return g


@wrong("errors-without-estimate")
def only_the_errors(episode, t, lam, V, gamma):
    return sum(
        (gamma * lam) ** k * (s.reward + gamma * V[s.next_state] * (not s.terminated) - V[s.state])
        for k, s in enumerate(episode[t:])
    )


@wrong("infinite-sum-cut-short")
def long_finite_sum(episode, t, lam, V, gamma):
    return (1 - lam) * sum(lam ** (n - 1) * n_step_return(episode, t, n, V, gamma) for n in range(1, 300))


@wrong("gamma-lambda-mixed")
def weights_fade_by_gamma_lam(episode, t, lam, V, gamma):
    total, w = 0, 1
    for n in range(1, len(episode) - t):
        total += (1 - lam) * w * n_step_return(episode, t, n, V, gamma)
        w *= gamma * lam
    return total + w * n_step_return(episode, t, len(episode), V, gamma)


@wrong("t-ignored")
def ignores_t(episode, t, lam, V, gamma):
    return formula(episode, 0, lam, V, gamma)


@wrong("divides-by-zero")
def divides_by_one_minus_lam(episode, t, lam, V, gamma):
    N = len(episode) - t
    total, weight = 0, 1 - lam
    for n in range(1, N):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
    return total + weight / (1 - lam) * n_step_return(episode, t, N, V, gamma)


@wrong("longest-from-the-loop")
def reuses_n_for_the_longest(episode, t, lam, V, gamma):
    N = len(episode) - t
    total, weight = 0, 1 - lam
    for n in range(1, N):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
    return total + lam ** (N - 1) * n_step_return(episode, t, n, V, gamma)


@wrong("empty-window")
def counts_from_zero(episode, t, lam, V, gamma):
    N = len(episode) - t
    total, weight = 0, 1 - lam
    for n in range(N - 1):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
    return total + lam ** (N - 1) * n_step_return(episode, t, N, V, gamma)


@wrong("longest-counted-twice")
def tail_inside_the_loop(episode, t, lam, V, gamma):
    N = len(episode) - t
    total, weight = 0, 1 - lam
    for n in range(1, N):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
        total += lam ** (N - 1) * n_step_return(episode, t, N, V, gamma)
    return total


@right
def counts_one_step_more(episode, t, lam, V, gamma):
    N = len(episode) - t + 1
    total, weight = 0, 1 - lam
    for n in range(1, N):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
    return total + lam ** (N - 1) * n_step_return(episode, t, N, V, gamma)


@wrong("averaged-twice")
def divides_by_the_count(episode, t, lam, V, gamma):
    N = len(episode) - t
    total, weight = 0, 1 - lam
    for n in range(1, N):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
    return (total + lam ** (N - 1) * n_step_return(episode, t, N, V, gamma)) / N


@wrong("bootstraps-after-end")
def bootstraps_after_the_end(episode, t, lam, V, gamma):
    episode = [s._replace(terminated=False) for s in episode]
    N = len(episode) - t
    total, weight = 0, 1 - lam
    for n in range(1, N):
        total += weight * n_step_return(episode, t, n, V, gamma)
        weight *= lam
    return total + lam ** (N - 1) * n_step_return(episode, t, N, V, gamma)
