import numpy as np

from tests.bank import right, wrong


def error(V, s, gamma):
    return s.reward + gamma * V[s.next_state] * (not s.terminated) - V[s.state]


@right
def as_in_the_box(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@right
def dict_of_traces(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] = z.get(s.state, 0) + 1
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
    return V


@right
def remembers_the_path(episodes, V, alpha, gamma, lam):
    for e in episodes:
        for t, s in enumerate(e):
            delta = error(V, s, gamma)
            for k in range(t + 1):
                V[e[k].state] += alpha * delta * (gamma * lam) ** (t - k)
    return V


@right
def fades_first_in_float32(episodes, V, alpha, gamma, lam):
    V = V.astype(np.float32)
    for e in episodes:
        z = np.zeros(len(V), np.float32)
        for s in e:
            delta = error(V, s, gamma)
            z *= gamma * lam
            z[s.state] += 1
            V += alpha * delta * z
    return V


@right
def dict_of_values(episodes, V, alpha, gamma, lam):
    V = dict(enumerate(V))
    for e in episodes:
        z = {}
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] = z.get(s.state, 0) + 1
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
    return V


@right
def drops_tiny_traces(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] = z.get(s.state, 0) + 1
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
            z = {x: y for x, y in z.items() if y > 1e-10}
    return V


@wrong("replacing-traces")
def replacing(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] = 1
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
    return V


@wrong("traces-not-cleared")
def never_resets(episodes, V, alpha, gamma, lam):
    z = np.zeros(len(V))
    for e in episodes:
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("traces-not-cleared")
def resets_on_terminated(episodes, V, alpha, gamma, lam):
    z = np.zeros(len(V))
    for e in episodes:
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z *= 0 if s.terminated else gamma * lam
    return V


@wrong("only-current-state")
def resets_every_step(episodes, V, alpha, gamma, lam):
    for e in episodes:
        for s in e:
            z = np.zeros(len(V))
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("decay-without-gamma")
def fades_by_lam(episodes, V, alpha, gamma, lam):
    for e in episodes:
        for t, s in enumerate(e):
            delta = error(V, s, gamma)
            for k in range(t + 1):
                V[e[k].state] += alpha * delta * lam ** (t - k)
    return V


@wrong("decay-without-lambda")
def fades_by_gamma(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z *= gamma
    return V


@wrong("decay-before-update")
def fades_before_update(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            z *= gamma * lam
            V += alpha * delta * z
    return V


@wrong("mark-after-update")
def bumps_after_update(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            V += alpha * delta * z
            z *= gamma * lam
            z[s.state] += 1
    return V


@wrong("only-current-state")
def updates_only_this_state(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V[s.state] += alpha * delta * z[s.state]
            z *= gamma * lam
    return V


@wrong("some-traces-decay")
def fades_only_this_state(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z[s.state] *= gamma * lam
    return V


@wrong("error-recomputed")
def error_inside_state_loop(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            z[s.state] = z.get(s.state, 0) + 1
            for x in z:
                V[x] += alpha * error(V, s, gamma) * z[x]
                z[x] *= gamma * lam
    return V


@wrong("wrong-state-marked")
def bumps_next_state(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.next_state] += 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("bootstraps-after-end")
def ignores_terminated(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            delta = s.reward + gamma * V[s.next_state] - V[s.state]
            z[s.state] = z.get(s.state, 0) + 1
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
    return V


@wrong("cut-is-not-the-end")
def last_step_is_terminal(episodes, V, alpha, gamma, lam):
    for e in episodes:
        for t, s in enumerate(e):
            delta = s.reward + (gamma * V[s.next_state] if t < len(e) - 1 else 0) - V[s.state]
            for k in range(t + 1):
                V[e[k].state] += alpha * delta * (gamma * lam) ** (t - k)
    return V


@wrong("integer-array")
def integer_traces(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.array([0] * len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            for x in range(len(V)):
                z[x] = gamma * lam * z[x]
    return V


@wrong("traces-never-decay")
def fades_after_episode(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
        z *= gamma * lam
    return V


@wrong("traces-unused")
def same_trace_for_all(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z[s.state]
            z *= gamma * lam
    return V


@wrong("shares-by-time")
def oldest_gets_most(episodes, V, alpha, gamma, lam):
    for e in episodes:
        for t, s in enumerate(e):
            delta = error(V, s, gamma)
            for k in range(t + 1):
                V[e[k].state] += alpha * delta * (gamma * lam) ** k
    return V


@wrong("stale-values")
def saves_updates_up(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        held = V.copy()
        for s in e:
            delta = error(held, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("replacing-traces")
def caps_traces_at_one(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] = min(z[s.state] + 1, 1)
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("old-value-not-removed")
def shares_the_target(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = s.reward + gamma * V[s.next_state] * (not s.terminated)
            z[s.state] += 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("first-visits-marked")
def marks_only_first_visits(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            delta = error(V, s, gamma)
            z.setdefault(s.state, 1)
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
    return V


@wrong("mark-after-update")
def path_without_the_present(episodes, V, alpha, gamma, lam):
    for e in episodes:
        for t, s in enumerate(e):
            delta = error(V, s, gamma)
            for k in range(t):
                V[e[k].state] += alpha * delta * (gamma * lam) ** (t - k)
    return V


@wrong("values-for-traces")
def fades_the_values(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            V += alpha * delta * z
            V *= gamma * lam
    return V


@wrong("trace-not-in-dict")
def dict_without_a_default(episodes, V, alpha, gamma, lam):
    V = list(V)
    for e in episodes:
        z = {}
        for s in e:
            delta = error(V, s, gamma)
            z[s.state] += 1
            for x in z:
                V[x] += alpha * delta * z[x]
                z[x] *= gamma * lam
    return V
