import numpy as np

from tests.bank import right, wrong

EQUIVALENT = {
    f"z, v_old = (np.zeros(len(V)), {start})": "on an episode's first step the two corrections cancel"
    for start in (-1.0, 1.0)
}


def error(V, s, gamma):
    return s.reward + gamma * V[s.next_state] * (not s.terminated) - V[s.state]


def redo(e, start, alpha, gamma, lam):
    V, seen = start, []
    for h in range(1, len(e) + 1):
        seen.append(0 if e[h - 1].terminated else V[e[h - 1].next_state])
        G, targets = seen[-1], []
        for k in reversed(range(h)):
            G = e[k].reward + gamma * ((1 - lam) * seen[k] + lam * G)
            targets.insert(0, G)
        V = start.copy()
        for s, G in zip(e[:h], targets, strict=True):
            V[s.state] += alpha * (G - V[s.state])
    return V


@right
def online_lambda_return(episodes, V, alpha, gamma, lam):
    for e in episodes:
        V = redo(e, V, alpha, gamma, lam)
    return V


@right
def as_in_the_box(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@right
def one_hot_features(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            x = np.eye(len(V))[s.state]
            v, nxt = V @ x, V[s.next_state] * (not s.terminated)
            delta = s.reward + gamma * nxt - v
            z = gamma * lam * z + (1 - alpha * gamma * lam * z @ x) * x
            V = V + alpha * (delta + v - old) * z - alpha * (v - old) * x
            old = nxt
    return V


@right
def keeps_old_between_episodes(episodes, V, alpha, gamma, lam):
    old = 0
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@right
def float32_to_list(episodes, V, alpha, gamma, lam):
    V = np.float32(V)
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V.tolist()


@wrong("accumulating-traces")
def accumulates(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("replacing-traces")
def replaces(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("dutch-trace-wrong")
def plus_equals_dutch(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] += (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("dutch-trace-wrong")
def shrinks_all_traces(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z *= 1 - alpha
            z[s.state] += 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("corrections-have-no-effect")
def dutch_only(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z = np.zeros(len(V))
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * delta * z
            z *= gamma * lam
    return V


@wrong("correction-missing")
def no_second_line(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            x = np.eye(len(V))[s.state]
            v, nxt = V @ x, V[s.next_state] * (not s.terminated)
            delta = s.reward + gamma * nxt - v
            z = gamma * lam * z + (1 - alpha * gamma * lam * z @ x) * x
            V = V + alpha * (delta + v - old) * z
            old = nxt
    return V


@wrong("correction-wrong")
def second_line_for_all(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("correction-wrong")
def second_line_added(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] += alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("old-value-wrong")
def old_is_v(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            x = np.eye(len(V))[s.state]
            v, nxt = V @ x, V[s.next_state] * (not s.terminated)
            delta = s.reward + gamma * nxt - v
            z = gamma * lam * z + (1 - alpha * gamma * lam * z @ x) * x
            V = V + alpha * (delta + v - old) * z - alpha * (v - old) * x
            old = v
    return V


@wrong("old-value-wrong")
def old_never_set(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
    return V


@wrong("corrections-have-no-effect")
def old_read_again(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = V[s.next_state]
    return V


@wrong("value-read-too-late")
def v_read_again(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (V[s.state] - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("traces-not-cleared")
def never_resets(episodes, V, alpha, gamma, lam):
    z, old = np.zeros(len(V)), 0
    for e in episodes:
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("bootstraps-after-end")
def ignores_terminated(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            x = np.eye(len(V))[s.state]
            v, nxt = V @ x, V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z = gamma * lam * z + (1 - alpha * gamma * lam * z @ x) * x
            V = V + alpha * (delta + v - old) * z - alpha * (v - old) * x
            old = nxt
    return V


@wrong("decay-without-gamma")
def fades_by_lam(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= lam
            old = nxt
    return V


@wrong("plain-td-lambda")
def plain_td_lambda(episodes, V, alpha, gamma, lam):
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


@wrong("old-value-wrong")
def old_reset_every_step(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v, old = V[s.state], 0
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("update-undone")
def second_line_overwrites(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] = v - alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("dutch-trace-wrong")
def dutch_trace_from_the_value(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * V[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("values-mixed-up")
def delta_uses_old(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - old
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
            old = nxt
    return V


@wrong("decay-before-update")
def features_fade_last(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            x = np.eye(len(V))[s.state]
            v, nxt = V @ x, V[s.next_state] * (not s.terminated)
            delta = s.reward + gamma * nxt - v
            z = gamma * lam * (z + (1 - alpha * z @ x) * x)
            V = V + alpha * (delta + v - old) * z - alpha * (v - old) * x
            old = nxt
    return V


@wrong("old-value-wrong")
def old_set_after_the_episode(episodes, V, alpha, gamma, lam):
    for e in episodes:
        z, old = np.zeros(len(V)), 0
        for s in e:
            v = V[s.state]
            nxt = 0 if s.terminated else V[s.next_state]
            delta = s.reward + gamma * nxt - v
            z[s.state] = (1 - alpha) * z[s.state] + 1
            V += alpha * (delta + v - old) * z
            V[s.state] -= alpha * (v - old)
            z *= gamma * lam
        old = nxt
    return V
