import numpy as np

from tests.bank import right, wrong


def n_step_return(episode, t, n, V, gamma):
    G, d = 0, 1
    for s in episode[t : t + n]:
        G, d = G + d * s.reward, d * gamma
    return G + d * V[s.next_state] * (not s.terminated)


@right
def in_place(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])
    return V


@right
def on_a_list(episodes, V, alpha, gamma, n):
    V = list(V)
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] = (1 - alpha) * V[s.state] + alpha * n_step_return(e, t, n, V, gamma)
    return V


@right
def on_a_dict(episodes, V, alpha, gamma, n):
    V = dict(enumerate(V))
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])
    return V


@right
def live_in_float32(episodes, V, alpha, gamma, n):
    V = V.astype(np.float32)
    for e in episodes:
        for now in range(len(e) + n - 1):
            tau = now - n + 1
            if tau >= 0:
                V[e[tau].state] += alpha * (n_step_return(e[: now + 1], tau, n, V, gamma) - V[e[tau].state])
    return V


@right
def pops_the_steps(episodes, V, alpha, gamma, n):
    for e in episodes:
        while e:
            G = n_step_return(e, 0, n, V, gamma)
            s = e.pop(0).state
            V[s] += alpha * (G - V[s])
    return V


@wrong("short-window-dropped")
def skips_the_tail(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e) - n + 1):
            V[e[t].state] += alpha * (n_step_return(e, t, n, V, gamma) - V[e[t].state])
    return V


@wrong("short-window-dropped")
def skips_last_n(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e[:-n]):
            V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])
    return V


@wrong("last-step-skipped")
def skips_last_step(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e) - 1):
            V[e[t].state] += alpha * (n_step_return(e, t, n, V, gamma) - V[e[t].state])
    return V


@wrong("stale-values")
def targets_first(episodes, V, alpha, gamma, n):
    for e in episodes:
        for s, G in zip(e, [n_step_return(e, t, n, V, gamma) for t in range(len(e))], strict=True):
            V[s.state] += alpha * (G - V[s.state])
    return V


@wrong("stale-values")
def targets_from_the_original(episodes, V, alpha, gamma, n):
    new = V.copy()
    for e in episodes:
        for t, s in enumerate(e):
            new[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - new[s.state])
    return new


@wrong("backwards-in-time")
def goes_backwards(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in reversed(range(len(e))):
            V[e[t].state] += alpha * (n_step_return(e, t, n, V, gamma) - V[e[t].state])
    return V


@wrong("windows-do-not-overlap")
def strides_by_n(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(0, len(e), n):
            V[e[t].state] += alpha * (n_step_return(e, t, n, V, gamma) - V[e[t].state])
    return V


@wrong("one-episode-only")
def returns_in_the_loop(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])
        return V


@wrong("initial-values-ignored")
def starts_from_zero(episodes, V, alpha, gamma, n):
    V = np.zeros(len(V))
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])
    return V


@wrong("old-value-not-removed")
def adds_the_target(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * n_step_return(e, t, n, V, gamma)
    return V


@wrong("wrong-entry-updated")
def indexes_by_time(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e)):
            V[t] += alpha * (n_step_return(e, t, n, V, gamma) - V[t])
    return V


@wrong("empty-window")
def swaps_t_and_n(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * (n_step_return(e, n, t, V, gamma) - V[s.state])
    return V


@wrong("step-found-by-value")
def finds_t_with_index(episodes, V, alpha, gamma, n):
    for e in episodes:
        for s in e:
            V[s.state] += alpha * (n_step_return(e, e.index(s), n, V, gamma) - V[s.state])
    return V


@wrong("first-visits-only")
def first_visits_only(episodes, V, alpha, gamma, n):
    for e in episodes:
        seen = set()
        for t, s in enumerate(e):
            if s.state not in seen:
                V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])
            seen.add(s.state)
    return V


@wrong("cut-is-not-the-end")
def inline_as_in_the_book(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e):
            G = sum(gamma**k * x.reward for k, x in enumerate(e[t : t + n]))
            if t + n < len(e):
                G += gamma**n * V[e[t + n].state]
            V[s.state] += alpha * (G - V[s.state])
    return V


@wrong("missing-return")
def forgets_to_return(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t, s in enumerate(e):
            V[s.state] += alpha * (n_step_return(e, t, n, V, gamma) - V[s.state])


@wrong("episodes-joined")
def joins_the_episodes(episodes, V, alpha, gamma, n):
    for e in [sum(episodes, [])]:
        for t in range(len(e)):
            s = e[t].state
            G = n_step_return(e, t, n, V, gamma)
            V[s] = V[s] + alpha * (G - V[s])
    return V


@wrong("n-overwritten")
def shrinks_n_for_good(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e)):
            s, n = e[t].state, min(n, len(e) - t)
            G = n_step_return(e, t, n, V, gamma)
            V[s] = V[s] + alpha * (G - V[s])
    return V


@wrong("whole-window-updated")
def updates_the_whole_window(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e)):
            G = n_step_return(e, t, n, V, gamma)
            for x in e[t : t + n]:
                V[x.state] += alpha * (G - V[x.state])
    return V


@wrong("wrong-estimate-subtracted")
def subtracts_the_next_estimate(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e)):
            s = e[t].state
            G = n_step_return(e, t, n, V, gamma)
            V[s] = V[s] + alpha * (G - V[e[t].next_state])
    return V


@wrong("arguments-swapped")
def passes_t_plus_n(episodes, V, alpha, gamma, n):
    for e in episodes:
        for t in range(len(e)):
            s = e[t].state
            G = n_step_return(e, t, t + n, V, gamma)
            V[s] = V[s] + alpha * (G - V[s])
    return V


@wrong("one-episode-only")
def copies_afresh_each_episode(episodes, V, alpha, gamma, n):
    for e in episodes:
        new = V.copy()
        for t in range(len(e)):
            s = e[t].state
            G = n_step_return(e, t, n, new, gamma)
            new[s] = new[s] + alpha * (G - new[s])
    return new
