import numpy as np

from tests.bank import right, wrong


@right
def sliced(episode, t, n, V, gamma):
    w = episode[t : t + n]
    G = sum(gamma**k * s.reward for k, s in enumerate(w))
    return G if w[-1].terminated else G + gamma ** len(w) * V[w[-1].next_state]


@right
def recursive(episode, t, n, V, gamma):
    s = episode[t]
    if s.terminated:
        return s.reward
    if n == 1 or t == len(episode) - 1:
        return s.reward + gamma * V[s.next_state]
    return s.reward + gamma * recursive(episode, t + 1, n - 1, V, gamma)


@right
def dot_in_float32(episode, t, n, V, gamma):
    w = episode[t : t + n]
    x = np.array([s.reward for s in w] + [V[w[-1].next_state] * (1 - w[-1].terminated)], dtype=np.float32)
    return x @ (gamma ** np.arange(len(x))).astype(np.float32)


@right
def backwards(episode, t, n, V, gamma):
    G = V[episode[min(t + n, len(episode)) - 1].next_state]
    for s in reversed(episode[t : t + n]):
        G = s.reward + (0 if s.terminated else gamma * G)
    return float(G)


@right
def sum_of_td_errors(episode, t, n, V, gamma):
    return V[episode[t].state] + sum(
        gamma**k * (s.reward + gamma * V[s.next_state] * (not s.terminated) - V[s.state])
        for k, s in enumerate(episode[t : t + n])
    )


@right
def loop_that_breaks(episode, t, n, V, gamma):
    G, d = 0, 1
    for k in range(n):
        if t + k >= len(episode):
            break
        s = episode[t + k]
        G += d * s.reward
        d *= gamma
        if s.terminated:
            return np.array(G)
    return np.array(G + d * V[s.next_state])


@wrong("power-does-not-shrink")
def power_n_when_cut_off(episode, t, n, V, gamma):
    w = episode[t : t + n]
    G = sum(gamma**k * s.reward for k, s in enumerate(w))
    return G if w[-1].terminated else G + gamma**n * V[w[-1].next_state]


@wrong("bootstraps-after-end")
def always_bootstraps(episode, t, n, V, gamma):
    w = episode[t : t + n]
    return np.polyval([V[w[-1].next_state]] + [s.reward for s in w[::-1]], gamma)


@wrong("no-bootstrap")
def never_bootstraps(episode, t, n, V, gamma):
    return sum(gamma**k * s.reward for k, s in enumerate(episode[t : t + n]))


@wrong("cut-is-not-the-end")
def as_in_the_book(episode, t, n, V, gamma):
    T = len(episode)
    G = sum(gamma ** (i - t) * episode[i].reward for i in range(t, min(t + n, T)))
    if t + n < T:
        G += gamma**n * V[episode[t + n].state]
    return G


@wrong("cut-is-not-the-end")
def bootstraps_only_full_windows(episode, t, n, V, gamma):
    w = episode[t : t + n]
    G = sum(gamma**k * s.reward for k, s in enumerate(w))
    if len(w) == n and not w[-1].terminated:
        G += gamma**n * V[w[-1].next_state]
    return G


@wrong("discount-from-episode-start")
def discounts_from_the_start(episode, t, n, V, gamma):
    end = min(t + n, len(episode))
    G = sum(gamma**i * episode[i].reward for i in range(t, end))
    s = episode[end - 1]
    return G if s.terminated else G + gamma ** (end - t) * V[s.next_state]


@wrong("bootstrap-discount")
def one_gamma_on_the_estimate(episode, t, n, V, gamma):
    G = 0
    for k, s in enumerate(episode[t : t + n]):
        G += gamma**k * s.reward
    return G if s.terminated else G + gamma * V[s.next_state]


@wrong("bootstrap-discount")
def reuses_loop_index(episode, t, n, V, gamma):
    G = 0
    for k, s in enumerate(episode[t : t + n]):
        G += gamma**k * s.reward
    return G if s.terminated else G + gamma**k * V[s.next_state]


@wrong("bootstrap-discount")
def estimate_undiscounted(episode, t, n, V, gamma):
    G = 0
    for k, s in enumerate(episode[t : t + n]):
        G += gamma**k * s.reward
    return G if s.terminated else G + V[s.next_state]


@wrong("bootstraps-from-wrong-state")
def bootstraps_from_state(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[t : t + n]:
        G, d = G + d * s.reward, d * gamma
    return G + d * V[s.state] * (not s.terminated)


@wrong("window-too-long")
def one_step_too_many(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[t : t + n + 1]:
        G, d = G + d * s.reward, d * gamma
    return G + d * V[s.next_state] * (not s.terminated)


@wrong("reward-discount")
def discounts_first_reward(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[t : t + n]:
        d *= gamma
        G += d * s.reward
    return G + d * V[s.next_state] * (not s.terminated)


@wrong("no-discount")
def rewards_undiscounted(episode, t, n, V, gamma):
    w = episode[t : t + n]
    return sum(s.reward for s in w) + (0 if w[-1].terminated else gamma ** len(w) * V[w[-1].next_state])


@wrong("flag-of-wrong-step")
def flag_of_the_whole_episode(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[t : t + n]:
        G, d = G + d * s.reward, d * gamma
    return G if episode[-1].terminated else G + d * V[s.next_state]


@wrong("runs-past-the-end")
def indexes_past_the_end(episode, t, n, V, gamma):
    G = sum(gamma**k * episode[t + k].reward for k in range(n))
    s = episode[t + n - 1]
    return G if s.terminated else G + gamma**n * V[s.next_state]


@wrong("discounts-reversed")
def horner_forwards(episode, t, n, V, gamma):
    w = episode[t : t + n]
    G = 0 if w[-1].terminated else V[w[-1].next_state]
    for s in w:
        G = s.reward + gamma * G
    return G


@wrong("t-ignored")
def ignores_t(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[:n]:
        G, d = G + d * s.reward, d * gamma
    return G + d * V[s.next_state] * (not s.terminated)


@wrong("last-reward-dropped")
def drops_terminal_reward(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[t : t + n]:
        if s.terminated:
            return G
        G, d = G + d * s.reward, d * gamma
    return G + d * V[s.next_state]


@wrong("missing-return")
def returns_nothing_at_the_end(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t) * V[last.next_state]
        return G


@wrong("steps-left-miscounted")
def clips_n_to_the_length(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** min(n, T) * V[last.next_state]
    return G


@wrong("discount-misplaced")
def discounts_the_whole_sum(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G = gamma ** (h - t) * (G + V[last.next_state])
    return G


@wrong("bootstraps-from-wrong-state")
def bootstraps_from_the_best_state(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t) * V.max()
    return G


@wrong("reward-counted-twice")
def counts_the_last_reward_twice(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t - 1) * (last.reward + gamma * V[last.next_state])
    return G


@wrong("window-ends-at-n")
def range_stops_at_n(episode, t, n, V, gamma):
    T = len(episode)
    h = min(n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t) * V[last.next_state]
    return G


@wrong("window-starts-late")
def window_starts_late(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i + 1].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t) * V[last.next_state]
    return G


@wrong("short-window-dropped")
def gives_up_on_short_windows(episode, t, n, V, gamma):
    T = len(episode)
    if t + n > T:
        return 0
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (i - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t) * V[last.next_state]
    return G


@wrong("step-found-by-value")
def finds_the_power_with_index(episode, t, n, V, gamma):
    T = len(episode)
    h = min(t + n, T)
    G = 0
    for i in range(t, h):
        G += gamma ** (episode.index(episode[i]) - t) * episode[i].reward
    last = episode[h - 1]
    if not last.terminated:
        G += gamma ** (h - t) * V[last.next_state]
    return G


@wrong("reward-discount")
def gamma_squares_itself(episode, t, n, V, gamma):
    g, d = 0, 1
    for s in episode[t : t + n]:
        g += d * s.reward
        d = gamma
        gamma *= gamma
    return g if s.terminated else g + d * V[s.next_state]


@wrong("bootstraps-after-end")
def formula_as_printed(episode, t, n, V, gamma):
    G = 0
    for k in range(n):
        G += gamma**k * episode[t + k].reward
    return G + gamma**n * V[episode[t + n - 1].next_state]
