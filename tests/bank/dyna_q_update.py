import numpy as np

from rlcourse import Step, reference
from tests.bank import right, wrong

learn = reference.q_learning_update


def replay(Q, model, pairs, alpha, gamma):
    for pair in pairs:
        if pair in model:
            learn(Q, model[pair], alpha, gamma)


@right
def with_the_reference(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step.state, step.action] = step
    replay(Q, model, pairs, alpha, gamma)


@right
def one_loop(Q, model, step, pairs, alpha, gamma):
    model[step[:2]] = step
    for s, a, r, s2, done in filter(None, map(model.get, [step[:2], *pairs])):
        Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]) * (1 - done))


@right
def returns_both(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model.update({(step.state, step.action): Step(*step)})
    for s, a in pairs:
        try:
            learn(Q, model[s, a], alpha, gamma)
        except KeyError:
            continue
    return Q, model


@right
def consumes_the_pairs(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model.pop(step[:2], None)
    model[step[:2]] = step
    while pairs:
        replay(Q, model, [pairs.pop(0)], alpha, gamma)
    return Q


@right
def writes_a_copy_back(Q, model, step, pairs, alpha, gamma):
    new = Q.astype(np.float32)
    model[np.int64(step.state), np.int64(step.action)] = step
    for s, a, r, s2, done in [step] + [model[pair] for pair in pairs if pair in model]:
        new[s, a] += alpha * (r + (0 if done else gamma * np.max(new[s2])) - new[s, a])
    Q[:] = new


@wrong("no-direct-learning")
def no_real_update(Q, model, step, pairs, alpha, gamma):
    model[step[:2]] = step
    replay(Q, model, pairs, alpha, gamma)


@wrong("steps-out-of-order")
def remembers_last(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    replay(Q, model, pairs, alpha, gamma)
    model[step[:2]] = step


@wrong("first-outcome-kept")
def keeps_the_first_outcome(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    if step[:2] not in model:
        model[step[:2]] = step
    replay(Q, model, pairs, alpha, gamma)


@wrong("real-step-in-replay")
def replays_the_real_step(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step[:2]] = step
    for pair in pairs:
        if pair in model:
            learn(Q, step, alpha, gamma)


@wrong("bootstraps-after-end")
def never_terminal(Q, model, step, pairs, alpha, gamma):
    model[step[:2]] = step
    for s, a, r, s2, _ in [step] + [model[pair] for pair in pairs if pair in model]:
        Q[s, a] += alpha * (r + gamma * Q[s2].max() - Q[s, a])


@wrong("real-step-in-replay")
def real_flag_in_replays(Q, model, step, pairs, alpha, gamma):
    model[step[:2]] = step
    for s, a, r, s2, _ in [step] + [model[pair] for pair in pairs if pair in model]:
        Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not step.terminated) - Q[s, a])


@wrong("stops-at-untried")
def breaks_at_an_untried_pair(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step[:2]] = step
    for pair in pairs:
        if pair not in model:
            break
        learn(Q, model[pair], alpha, gamma)


@wrong("plans-from-untried")
def looks_every_pair_up(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step[:2]] = step
    for pair in pairs:
        learn(Q, model[pair], alpha, gamma)


@wrong("pairs-not-followed")
def loops_over_the_model(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step[:2]] = step
    for pair, remembered in model.items():
        if pair in pairs:
            learn(Q, remembered, alpha, gamma)


@wrong("model-layout")
def files_under_the_state(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step.state] = step
    replay(Q, model, pairs, alpha, gamma)


@wrong("model-layout")
def keeps_the_outcome_alone(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    replay(Q, model, [pair for pair in pairs if pair != step[:2]], alpha, gamma)
    model[step[:2]] = step.reward, step.next_state


@wrong("result-of-update-kept")
def assigns_the_update(Q, model, step, pairs, alpha, gamma):
    Q = learn(Q, step, alpha, gamma)
    model[step[:2]] = step
    replay(Q, model, pairs, alpha, gamma)


@wrong("no-planning")
def looks_among_the_values(Q, model, step, pairs, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step[:2]] = step
    replay(Q, model, [pair for pair in pairs if pair in model.values()], alpha, gamma)
