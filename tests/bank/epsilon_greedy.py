import random

import numpy as np

from tests.bank import right, wrong

EQUIVALENT = {"if rng.random() <= epsilon:": "a draw all but never equals ε"}


@right
def one_weighted_draw(q_values, epsilon, rng):
    best = q_values == q_values.max()
    p = epsilon / len(best) + (1 - epsilon) * best / best.sum()
    return rng.choice(len(p), p=p)


@right
def inverse_cdf(q_values, epsilon, rng):
    best = q_values == q_values.max()
    p = epsilon / len(best) + (1 - epsilon) * best / best.sum()
    return min(np.searchsorted(p.cumsum(), rng.uniform()), len(p) - 1)


@right
def shuffled(q_values, epsilon, rng):
    order = rng.permutation(len(q_values))
    return order[0] if rng.binomial(1, epsilon) else max(order, key=lambda a: q_values[a])


@right
def standard_library(q_values, epsilon, rng):
    best = [a for a, q in enumerate(q_values) if q == max(q_values)]
    return random.choice(best) if random.random() >= epsilon else random.randrange(len(q_values))


@right
def global_numpy(q_values, epsilon, rng):
    if np.random.rand() < epsilon:
        return int(np.random.randint(len(q_values)))
    return int(np.random.choice(np.flatnonzero(q_values == q_values.max())))


@right
def random_keys(q_values, epsilon, rng):
    keys = rng.random(len(q_values))
    if rng.random() > epsilon:
        keys[q_values < q_values.max()] = -1
    return keys.argmax()


@right
def reservoir(q_values, epsilon, rng):
    best, seen = 0, 0
    for a, q in enumerate(q_values):
        if q > q_values[best]:
            best, seen = a, 1
        elif q == q_values[best]:
            seen += 1
            best = a if rng.random() < 1 / seen else best
    return int(rng.random() * len(q_values)) if rng.random() < epsilon else best


@right
def coin_reused_rescaled(q_values, epsilon, rng):
    u = rng.random()
    if u < epsilon:
        return int(u / epsilon * len(q_values))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("ties-not-broken")
def first_of_ties(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(np.argmax(q_values))


@wrong("epsilon-inverted")
def coin_inverted(q_values, epsilon, rng):
    if rng.random() > epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("explores-non-greedy-only")
def explores_others_only(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.choice([a for a in range(len(q_values)) if a != q_values.argmax()]))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("action-never-explored")
def misses_last_action(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(0, len(q_values) - 1))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("action-out-of-range")
def four_actions(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(4))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("value-for-action")
def returns_value(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return q_values.max()


@wrong("value-for-action")
def explores_among_values(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.choice(q_values))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("coin-not-uniform")
def normal_coin(q_values, epsilon, rng):
    if rng.normal() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("always-explores")
def integer_coin(q_values, epsilon, rng):
    if rng.integers(0, 1) < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("reseeds")
def reseeds(q_values, epsilon, rng):
    rng = np.random.default_rng(0)
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("values-distorted")
def noise_breaks_ties(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(np.argmax(q_values + 0.01 * rng.random(len(q_values))))


@wrong("position-among-ties")
def place_among_ties(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.integers((q_values == q_values.max()).sum()))


@wrong("tie-opens-all-actions")
def any_tie_means_random(q_values, epsilon, rng):
    if rng.random() < epsilon or (q_values == q_values.max()).sum() > 1:
        return int(rng.integers(len(q_values)))
    return int(q_values.argmax())


@wrong("ties-not-broken")
def only_full_ties(q_values, epsilon, rng):
    if rng.random() < epsilon or np.all(q_values == q_values[0]):
        return int(rng.integers(len(q_values)))
    return int(q_values.argmax())


@wrong("exploration-rate-wrong")
def epsilon_over_n(q_values, epsilon, rng):
    if rng.random() < epsilon / len(q_values):
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("max-from-zero")
def best_starts_at_zero(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values >= max(0, *q_values)) if q_values.max() >= 0 else [0]))


@wrong("missing-return")
def two_coins(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    if rng.random() < 1 - epsilon:
        return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("draw-reused")
def coin_reused(q_values, epsilon, rng):
    u = rng.random()
    if u < epsilon:
        return int(u * len(q_values))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@right
def ties_within_a_tolerance(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(np.isclose(q_values, q_values.max()))))


@right
def ties_by_faint_noise(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return np.argmax(q_values + rng.normal(0, 1e-6, len(q_values)))


@right
def tie_drawn_before_coin(q_values, epsilon, rng):
    greedy = np.lexsort((rng.gumbel(size=len(q_values)), q_values))[-1]
    return rng.choice([greedy, rng.choice(len(q_values))], p=[1 - epsilon, epsilon])


@right
def others_at_a_smaller_rate(q_values, epsilon, rng):
    n, greedy = len(q_values), rng.choice(np.argwhere(q_values == max(q_values)).ravel())
    return (greedy + rng.integers(1, n)) % n if rng.random() < epsilon * (n - 1) / n else greedy


@right
def masks_its_argument(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    q_values -= q_values.max()
    return rng.permuted(np.where(q_values == 0)[0])[0]


@wrong("argmax-not-max")
def compares_with_argmax(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.argmax())))


@wrong("ties-not-broken")
def first_of_where(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(np.where(q_values == max(q_values))[0][0])


@wrong("draw-rounded")
def rounds_a_uniform(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return round(rng.uniform(0, len(q_values) - 1))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("coin-not-uniform")
def percent_coin(q_values, epsilon, rng):
    if rng.integers(100) < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.choice(np.flatnonzero(q_values == q_values.max())))


@wrong("position-in-shuffle")
def place_in_shuffled_values(q_values, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(rng.permutation(q_values).argmax())


@wrong("ties-crowd-out-exploring")
def greedy_share_to_each_tie(q_values, epsilon, rng):
    p = np.full(len(q_values), epsilon / len(q_values))
    p[q_values == q_values.max()] += 1 - epsilon
    return rng.choice(len(p), p=p / p.sum())
