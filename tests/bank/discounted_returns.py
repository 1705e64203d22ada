from collections import deque
from itertools import accumulate

import numpy as np

from tests.bank import right, wrong


@right
def inserts_at_the_front(rewards, gamma):
    G, out = 0, []
    for r in reversed(rewards):
        G = r + gamma * G
        out.insert(0, G)
    return out


@right
def double_sum(rewards, gamma):
    return [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]


@right
def recursive(rewards, gamma):
    if len(rewards) == 1:
        return [rewards[0]]
    rest = recursive(rewards[1:], gamma)
    return [rewards[0] + gamma * rest[0], *rest]


@right
def triangular_matrix(rewards, gamma):
    t = np.arange(len(rewards))
    return np.triu(gamma ** abs(t - t[:, None])) @ rewards


@right
def padded_float32(rewards, gamma):
    G = np.zeros(len(rewards) + 1, np.float32)
    for t in reversed(range(len(rewards))):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G[:-1]


@right
def overwrites_rewards(rewards, gamma):
    for t in range(len(rewards) - 2, -1, -1):
        rewards[t] += gamma * rewards[t + 1]
    return rewards


@right
def accumulated_tuple(rewards, gamma):
    return tuple(accumulate(rewards[::-1], lambda G, r: r + gamma * G))[::-1]


@right
def deque_from_the_left(rewards, gamma):
    out, G = deque(), 0
    for r in rewards[::-1]:
        out.appendleft(G := r + gamma * G)
    return out


@wrong("returns-reversed")
def left_backwards(rewards, gamma):
    return list(accumulate(rewards[::-1], lambda G, r: r + gamma * G))


@wrong("sums-the-past")
def runs_forwards(rewards, gamma):
    return list(accumulate(rewards, lambda G, r: r + gamma * G))


@wrong("sums-the-past")
def forwards_then_reversed(rewards, gamma):
    return list(accumulate(rewards, lambda G, r: r + gamma * G))[::-1]


@wrong("integer-array")
def zeros_like_integers(rewards, gamma):
    out, G = np.zeros_like(rewards), 0
    for t in reversed(range(len(rewards))):
        out[t] = G = rewards[t] + gamma * G
    return out


@wrong("integer-array")
def integer_array_in_place(rewards, gamma):
    G = np.array(rewards)
    for t in range(len(G) - 2, -1, -1):
        G[t] = G[t] + gamma * G[t + 1]
    return G


@wrong("no-discount")
def no_gamma(rewards, gamma):
    return np.cumsum(rewards[::-1])[::-1]


@wrong("discount-by-time")
def discounts_from_the_start(rewards, gamma):
    return [sum(gamma**k * rewards[k] for k in range(t, len(rewards))) for t in range(len(rewards))]


@wrong("first-reward-discounted")
def discounts_first_reward(rewards, gamma):
    G = 0
    return [G := gamma * (r + G) for r in rewards[::-1]][::-1]


@wrong("discount-not-compounded")
def gamma_on_the_reward(rewards, gamma):
    G = 0
    return [G := G + gamma * r for r in rewards[::-1]][::-1]


@wrong("future-counted-twice")
def plus_equals(rewards, gamma):
    G, out = 0, []
    for r in rewards[::-1]:
        G += r + gamma * G
        out.append(G)
    return out[::-1]


@wrong("looks-one-step-ahead")
def next_reward_for_next_return(rewards, gamma):
    return [r + gamma * after for r, after in zip(rewards, [*rewards[1:], 0], strict=False)]


@wrong("starts-one-step-late")
def takes_t_plus_one_literally(rewards, gamma):
    G = np.zeros(len(rewards))
    for t in range(len(rewards) - 2, -1, -1):
        G[t] = rewards[t + 1] + gamma * G[t + 1]
    return G


@wrong("first-step-skipped")
def stops_before_zero(rewards, gamma):
    out, G = np.zeros(len(rewards)), 0
    for t in range(len(rewards) - 1, 0, -1):
        out[t] = G = rewards[t] + gamma * G
    return out


@wrong("extra-return")
def keeps_the_final_zero(rewards, gamma):
    out = [0]
    for r in rewards[::-1]:
        out = [r + gamma * out[0], *out]
    return out


@wrong("first-return-only")
def only_the_first_return(rewards, gamma):
    return sum(gamma**k * r for k, r in enumerate(rewards))


@wrong("divides-by-discount")
def divides_the_discount_out(rewards, gamma):
    weights = gamma ** np.arange(len(rewards))
    return np.cumsum((weights * rewards)[::-1])[::-1] / weights


@wrong("last-reward-dropped")
def last_reward_left_out(rewards, gamma):
    G = [0] * len(rewards)
    for t in reversed(range(len(rewards) - 1)):
        G[t] = rewards[t] + gamma * G[t + 1]
    return G


@wrong("missing-return")
def returns_reverse(rewards, gamma):
    return list(accumulate(rewards[::-1], lambda G, r: r + gamma * G)).reverse()


@wrong("discount-from-the-end")
def power_grows_going_backwards(rewards, gamma):
    G, out = 0, []
    for k, r in enumerate(reversed(rewards)):
        G += gamma**k * r
        out.append(G)
    return out[::-1]


@wrong("last-reward-dropped")
def inner_loop_stops_short(rewards, gamma):
    T = len(rewards)
    return [rewards[t] + sum(gamma ** (k - t) * rewards[k] for k in range(t + 1, T - 1)) for t in range(T)]


@wrong("discount-not-reset")
def discount_not_reset(rewards, gamma):
    out, discount = [], 1
    for t in range(len(rewards)):
        G = 0
        for r in rewards[t:]:
            G += discount * r
            discount *= gamma
        out.append(G)
    return out


@wrong("discount-squared")
def gamma_squares_itself(rewards, gamma):
    out = []
    for t in range(len(rewards)):
        G, weight = rewards[t], gamma
        for r in rewards[t + 1 :]:
            G += weight * r
            weight *= weight
        out.append(G)
    return out


@wrong("wrong-position")
def reads_the_wrong_end_of_its_list(rewards, gamma):
    out = [rewards[-1]]
    for r in rewards[-2::-1]:
        out.insert(0, r + gamma * out[-1])
    return out


@wrong("starts-one-step-late")
def appends_before_updating(rewards, gamma):
    G, out = 0, []
    for r in rewards[::-1]:
        out.append(G)
        G = r + gamma * G
    return out[::-1]


@wrong("reward-not-return")
def scales_but_never_sums(rewards, gamma):
    return [gamma**t * r for t, r in enumerate(rewards)]
