import math

import numpy as np

from rlcourse import Step, reference
from tests.bank import right, wrong

learn = reference.q_learning_update


def learn_and_remember(Q, model, step, alpha, gamma):
    learn(Q, step, alpha, gamma)
    model[step.state, step.action] = step


def recall(model, s, a):
    return model.get((s, a), Step(s, a, 0, s, False))


def raised(step, bonus):
    return step._replace(reward=step.reward + bonus)


@right
def with_the_reference(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for s, a in pairs:
        learn(Q, raised(recall(model, s, a), kappa * math.sqrt(tau[s, a])), alpha, gamma)


@right
def written_out(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for s, a in pairs:
        r, s2, done = model[s, a][2:] if (s, a) in model else (0, s, False)
        Q[s][a] += alpha * (r + kappa * tau[s][a] ** 0.5 + gamma * max(Q[s2]) * (not done) - Q[s][a])
    return Q


@right
def bonus_afterwards(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    bonus = kappa * np.sqrt(tau)
    for pair in pairs:
        learn(Q, recall(model, *pair), alpha, gamma)
        Q[pair] += alpha * bonus[pair]


@right
def imagined_model(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    dream = {pair: raised(recall(model, *pair), kappa * np.sqrt(tau[pair])) for pair in np.ndindex(Q.shape)}
    for pair in pairs:
        learn(Q, dream[pair], alpha, gamma)
    return Q, model


@right
def bonus_of_the_real_pair_is_zero(Q, model, step, pairs, tau, alpha, gamma, kappa):
    model[step[:2]] = step
    for pair in [step[:2], *pairs]:
        learn(Q, raised(recall(model, *pair), kappa * np.sqrt(tau[pair])), alpha, gamma)


@wrong("bonus-formula")
def no_root(Q, model, step, pairs, tau, alpha, gamma, kappa):
    with_the_reference(Q, model, step, pairs, tau**2, alpha, gamma, kappa)


@wrong("bonus-formula")
def root_of_both(Q, model, step, pairs, tau, alpha, gamma, kappa):
    with_the_reference(Q, model, step, pairs, tau, alpha, gamma, kappa**0.5)


@wrong("untried-skipped")
def skips_untried(Q, model, step, pairs, tau, alpha, gamma, kappa):
    tried = [pair for pair in pairs if pair in model or pair == step[:2]]
    with_the_reference(Q, model, step, tried, tau, alpha, gamma, kappa)


@wrong("bonus-remembered")
def stores_the_bonus(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for pair in pairs:
        model[pair] = raised(recall(model, *pair), kappa * np.sqrt(tau[pair]))
        learn(Q, model[pair], alpha, gamma)


@wrong("bonus-for-some")
def untried_get_no_bonus(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for pair in pairs:
        learn(Q, raised(recall(model, *pair), kappa * np.sqrt(tau[pair]) * (pair in model)), alpha, gamma)


@wrong("no-bonus")
def age_of_the_real_pair(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for pair in pairs:
        learn(Q, raised(recall(model, *pair), kappa * np.sqrt(tau[step[:2]])), alpha, gamma)


@wrong("bonus-misplaced")
def bonus_outside_alpha(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for pair in pairs:
        learn(Q, recall(model, *pair), alpha, gamma)
        Q[pair] += kappa * np.sqrt(tau[pair])


@wrong("untried-imagined-wrongly")
def untried_stay_in_the_real_state(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for s, a in pairs:
        old = model.get((s, a), Step(s, a, 0, step.state, False))
        learn(Q, raised(old, kappa * np.sqrt(tau[s, a])), alpha, gamma)


@wrong("tau-changed")
def keeps_the_clock_itself(Q, model, step, pairs, tau, alpha, gamma, kappa):
    tau += 1
    tau[step[:2]] = 0
    with_the_reference(Q, model, step, pairs, tau, alpha, gamma, kappa)


@right
def files_the_imagined_step(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for s, a in pairs:
        old = model.setdefault((s, a), Step(s, a, 0, s, False))
        learn(Q, raised(old, kappa * np.sqrt(tau[s, a])), alpha, gamma)


@right
def starts_with_exercise_1(Q, model, step, pairs, tau, alpha, gamma, kappa):
    reference.dyna_q_update(Q, model, step, [], alpha, gamma)
    for s, a in pairs:
        learn(Q, raised(recall(model, s, a), kappa * np.sqrt(tau[s, a])), alpha, gamma)


@wrong("replayed-twice")
def gives_exercise_1_the_pairs(Q, model, step, pairs, tau, alpha, gamma, kappa):
    reference.dyna_q_update(Q, model, step, pairs, alpha, gamma)
    for s, a in pairs:
        learn(Q, raised(recall(model, s, a), kappa * np.sqrt(tau[s, a])), alpha, gamma)


@wrong("tau-changed")
def roots_tau_in_place(Q, model, step, pairs, tau, alpha, gamma, kappa):
    np.sqrt(tau, out=tau)
    with_the_reference(Q, model, step, pairs, tau**2, alpha, gamma, kappa)


@wrong("step-is-frozen")
def assigns_to_the_step(Q, model, step, pairs, tau, alpha, gamma, kappa):
    learn_and_remember(Q, model, step, alpha, gamma)
    for pair in pairs:
        old = recall(model, *pair)
        old.reward += kappa * np.sqrt(tau[pair])
        learn(Q, old, alpha, gamma)
