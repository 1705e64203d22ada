import heapq

import numpy as np

from rlcourse import reference
from tests.bank import right, wrong
from tests.bank.queue_predecessors import overwrites, signed
from tests.bank.queue_predecessors import plain as queue

learn = reference.q_learning_update


def top(priority):
    return np.unravel_index(priority.argmax(), priority.shape)


def sweep(Q, model, priority, n_planning, alpha, gamma, theta, pick=top, queue=queue):
    for _ in range(n_planning):
        if not priority.any():
            break
        s, a = pick(priority)
        priority[s, a] = 0
        learn(Q, model[s, a], alpha, gamma)
        queue(priority, Q, model, s, gamma, theta)


@right
def plain(Q, model, priority, n_planning, alpha, gamma, theta):
    sweep(Q, model, priority, n_planning, alpha, gamma, theta)


@right
def over_the_model(Q, model, priority, n_planning, alpha, gamma, theta):
    while n_planning and priority.sum() > 0:
        s, a, r, s2, done = model[max(model, key=priority.__getitem__)]
        Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * Q[s2].max() * (not done))
        priority[s, a] = 0
        queue(priority, Q, model, s, gamma, theta)
        n_planning -= 1
    return Q, priority


@right
def random_ties(Q, model, priority, n_planning, alpha, gamma, theta):
    rng = np.random.default_rng(0)
    sweep(Q, model, priority, n_planning, alpha, gamma, theta, lambda P: rng.choice(np.argwhere(P.max() == P)))


@right
def with_a_heap(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        heap = [(-priority[pair], pair) for pair in model if priority[pair]]
        heapq.heapify(heap)
        if heap:
            _, pair = heapq.heappop(heap)
            priority[pair] = 0
            learn(Q, model[pair], alpha, gamma)
            queue(priority, Q, model, pair[0], gamma, theta)


@right
def recursive_until_theta(Q, model, priority, n_planning, alpha, gamma, theta):
    s, a = divmod(int(np.argsort(priority, axis=None)[-1]), Q.shape[1])
    if n_planning > 0 and priority[s, a] > theta:
        priority[s, a] = 0
        learn(Q, model[s, a], alpha, gamma)
        queue(priority, Q, model, s, gamma, theta)
        recursive_until_theta(Q, model, priority, n_planning - 1, alpha, gamma, theta)


@wrong("not-taken-off")
def never_dequeues(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        if priority.any():
            s, a = top(priority)
            learn(Q, model[s, a], alpha, gamma)
            queue(priority, Q, model, s, gamma, theta)


@wrong("sweep-out-of-order")
def dequeues_last(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        if priority.any():
            s, a = top(priority)
            learn(Q, model[s, a], alpha, gamma)
            queue(priority, Q, model, s, gamma, theta)
            priority[s, a] = 0


@wrong("wrong-state-spread")
def queues_for_the_next_state(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        if priority.any():
            step = model[top(priority)]
            priority[step[:2]] = 0
            learn(Q, step, alpha, gamma)
            queue(priority, Q, model, step.next_state, gamma, theta)


@wrong("sweep-out-of-order")
def queues_before_the_update(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        if priority.any():
            s, a = top(priority)
            priority[s, a] = 0
            queue(priority, Q, model, s, gamma, theta)
            learn(Q, model[s, a], alpha, gamma)


@wrong("empty-queue")
def ignores_the_empty_queue(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        s, a = top(priority)
        priority[s, a] = 0
        learn(Q, model[s, a], alpha, gamma)
        queue(priority, Q, model, s, gamma, theta)


@wrong("not-most-urgent")
def sorts_once(Q, model, priority, n_planning, alpha, gamma, theta):
    for s, a in sorted((p for p in model if priority[p]), key=lambda p: -priority[p])[:n_planning]:
        priority[s, a] = 0
        learn(Q, model[s, a], alpha, gamma)
        queue(priority, Q, model, s, gamma, theta)


@wrong("number-of-updates")
def until_empty(Q, model, priority, n_planning, alpha, gamma, theta):
    sweep(Q, model, priority, 10**9, alpha, gamma, theta)


@wrong("nothing-queued")
def queues_nothing(Q, model, priority, n_planning, alpha, gamma, theta):
    sweep(Q, model, priority, n_planning, alpha, gamma, theta, queue=lambda *_: None)


@wrong("error-keeps-sign")
def inherits_signed_priorities(Q, model, priority, n_planning, alpha, gamma, theta):
    sweep(Q, model, priority, n_planning, alpha, gamma, theta, queue=signed)


@wrong("priority-overwritten")
def inherits_overwriting(Q, model, priority, n_planning, alpha, gamma, theta):
    sweep(Q, model, priority, n_planning, alpha, gamma, theta, queue=overwrites)


@wrong("argmax-not-a-pair")
def flat_argmax_as_a_key(Q, model, priority, n_planning, alpha, gamma, theta):
    for _ in range(n_planning):
        learn(Q, model[priority.argmax()], alpha, gamma)


@wrong("argmax-not-a-pair")
def where_as_a_key(Q, model, priority, n_planning, alpha, gamma, theta):
    sweep(Q, model, priority, n_planning, alpha, gamma, theta, lambda P: np.where(P.max() == P))
