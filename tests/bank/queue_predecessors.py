import numpy as np

from tests.bank import right, wrong


def error(Q, step, gamma):
    s, a, r, s2, done = step
    return r + (0 if done else gamma * Q[s2].max()) - Q[s, a]


def errors_into(state, Q, model, gamma):
    return [(pair, error(Q, step, gamma)) for pair, step in model.items() if step.next_state == state]


@right
def plain(priority, Q, model, state, gamma, theta):
    for pair, delta in errors_into(state, Q, model, gamma):
        if abs(delta) > theta:
            priority[pair] = max(priority[pair], abs(delta))


@right
def whole_table(priority, Q, model, state, gamma, theta):
    P = np.zeros_like(Q)
    for pair, delta in errors_into(state, Q, model, gamma):
        P[pair] = np.abs(delta)
    np.maximum(priority, P * (theta < P), out=priority)


@right
def one_comparison(priority, Q, model, state, gamma, theta):
    value = max(Q[state])
    for s, a, r, s2, done in model.values():
        P = abs(Q[s][a] - r - gamma * value * (1 - done))
        if s2 == state and max(theta, priority[s][a]) < P:
            priority[s][a] = P
    return priority


@right
def scans_every_pair(priority, Q, model, state, gamma, theta):
    for pair in np.ndindex(Q.shape):
        if pair not in model or model[pair].next_state != state:
            continue
        P = abs(error(Q, model[pair], gamma))
        if theta < P and priority[pair] <= P:
            priority[pair] = P


@right
def columns(priority, Q, model, state, gamma, theta):
    s, a, r, s2, done = map(np.array, zip(*model.values(), strict=True))
    P = np.abs(r + gamma * np.where(done, 0, Q[s2].max(axis=1)) - Q[s, a])
    joins = (s2 == state) & (theta < P)
    np.maximum.at(priority, (s[joins], a[joins]), P[joins])


@wrong("error-keeps-sign")
def signed(priority, Q, model, state, gamma, theta):
    for pair, delta in errors_into(state, Q, model, gamma):
        if delta > theta:
            priority[pair] = max(priority[pair], delta)


@wrong("priority-overwritten")
def overwrites(priority, Q, model, state, gamma, theta):
    for pair, delta in errors_into(state, Q, model, gamma):
        if abs(delta) > theta:
            priority[pair] = abs(delta)


@wrong("priority-overwritten")
def adds_up(priority, Q, model, state, gamma, theta):
    for pair, delta in errors_into(state, Q, model, gamma):
        if abs(delta) > theta:
            priority[pair] += abs(delta)


@wrong("threshold")
def no_threshold(priority, Q, model, state, gamma, theta):
    plain(priority, Q, model, state, gamma, 0)


@wrong("threshold")
def at_least_theta(priority, Q, model, state, gamma, theta):
    for pair, delta in errors_into(state, Q, model, gamma):
        if abs(delta) >= theta:
            priority[pair] = max(priority[pair], abs(delta))


@wrong("not-predecessors")
def successors(priority, Q, model, state, gamma, theta):
    for pair, step in model.items():
        if step.state == state and abs(error(Q, step, gamma)) > theta:
            priority[pair] = max(priority[pair], abs(error(Q, step, gamma)))


@wrong("bootstraps-after-end")
def never_terminal(priority, Q, model, state, gamma, theta):
    plain(priority, Q, {pair: step._replace(terminated=False) for pair, step in model.items()}, state, gamma, theta)


@wrong("predecessors-missed")
def first_predecessor_only(priority, Q, model, state, gamma, theta):
    for pair, delta in errors_into(state, Q, model, gamma):
        if abs(delta) > theta:
            priority[pair] = max(priority[pair], abs(delta))
        return


@wrong("priority-not-the-error")
def target_alone(priority, Q, model, state, gamma, theta):
    for s, a, r, s2, done in model.values():
        P = abs(r + gamma * Q[s2].max() * (not done))
        if s2 == state and theta < P:
            priority[s, a] = max(priority[s, a], P)


@wrong("nothing-queued")
def rebinds_the_table(priority, Q, model, state, gamma, theta):
    priority = priority.copy()
    plain(priority, Q, model, state, gamma, theta)
    return priority


@wrong("keys-for-steps")
def loops_over_the_keys(priority, Q, model, state, gamma, theta):
    for step in model:
        if step.next_state == state:
            priority[step[:2]] = abs(error(Q, step, gamma))
