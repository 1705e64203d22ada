import numpy as np

from tests.bank import right, wrong


@right
def error_form(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@right
def blend_form(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += gamma * max(Q[step.next_state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@right
def masked_and_returned(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = (1 - step.terminated) * np.amax(Q[step.next_state, :])
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])
    return Q


@right
def through_argmax(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state, np.argmax(Q[step.next_state])]
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@right
def single_precision(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else np.float32(Q[step.next_state].max())
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@right
def returns_the_entry(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += gamma * max(Q[step.next_state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target
    return Q[step.state, step.action]


@right
def whole_table_written(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    new = Q.copy()
    new[s, a] += alpha * (step.reward + gamma * future - Q[s, a])
    Q[:] = new


@wrong("bootstraps-after-end")
def always_bootstraps(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("last-step-skipped")
def skips_terminal(Q, step, alpha, gamma):
    if step.terminated:
        return
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("alpha-ignored-at-end")
def terminal_assigns(Q, step, alpha, gamma):
    s, a = step.state, step.action
    if step.terminated:
        Q[s, a] = step.reward
        return
    future = Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("terminated-inverted")
def flag_inverted(Q, step, alpha, gamma):
    target = step.reward
    if step.terminated:
        target += gamma * max(Q[step.next_state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@wrong("no-discount")
def no_gamma(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += max(Q[step.next_state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@wrong("argmax-not-max")
def argmax_for_max(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].argmax()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("bootstraps-from-same-state")
def own_row(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += gamma * max(Q[step.state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@wrong("same-action-again")
def same_action_next(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state, a]
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("average-not-max")
def mean_of_row(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].mean()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("max-over-wrong-entries")
def whole_table_max(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q.max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("max-from-zero")
def floor_at_zero(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += gamma * max(0, *Q[step.next_state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@wrong("old-value-not-removed")
def forgets_old(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future)


@wrong("step-replaces-estimate")
def assigns_error(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] = alpha * (step.reward + gamma * future - Q[s, a])


@wrong("alpha-weights-old")
def weights_swapped(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += gamma * max(Q[step.next_state])
    old = Q[step.state][step.action]
    Q[step.state][step.action] = alpha * old + (1 - alpha) * target


@wrong("discount-misplaced")
def gamma_over_error(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * (future - Q[s, a]))


@wrong("table-unchanged")
def on_a_copy(Q, step, alpha, gamma):
    Q = Q.copy()
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])
    return Q


@wrong("wrong-entry-updated")
def whole_row(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("updated-in-two-stages")
def shrinks_first(Q, step, alpha, gamma):
    Q[step.state, step.action] *= 1 - alpha
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[step.state, step.action] += alpha * (step.reward + gamma * future)


@wrong("final-reward-lost")
def mask_over_target(Q, step, alpha, gamma):
    target = step.reward
    target = (target + gamma * max(Q[step.next_state])) * (not step.terminated)
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@wrong("error-sign")
def target_with_minus(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (Q[s, a] - step.reward - gamma * future)


@wrong("misplaced-brackets")
def reward_outside_alpha(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += step.reward + alpha * (gamma * future - Q[s, a])


@wrong("misplaced-brackets")
def old_outside_alpha(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = 0 if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future) - Q[s, a]


@wrong("bootstraps-after-end")
def terminal_keeps_own_value(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = Q[s, a] if step.terminated else Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])


@wrong("max-by-size")
def largest_in_size(Q, step, alpha, gamma):
    target = step.reward
    if not step.terminated:
        target += gamma * max(Q[step.next_state], key=abs)
    old = Q[step.state][step.action]
    Q[step.state][step.action] = (1 - alpha) * old + alpha * target


@wrong("bad-index")
def unpacks_in_other_order(Q, step, alpha, gamma):
    s, a, s2, r, done = step
    Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not done) - Q[s, a])


@wrong("tilde-on-a-bool")
def tilde_on_a_bool(Q, step, alpha, gamma):
    s, a = step.state, step.action
    future = ~step.terminated * Q[step.next_state].max()
    Q[s, a] += alpha * (step.reward + gamma * future - Q[s, a])
