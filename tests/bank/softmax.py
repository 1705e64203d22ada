import math

import numpy as np

from tests.bank import right, wrong


@right
def shifted(q_values, temperature):
    weights = np.exp((q_values - q_values.max()) / temperature)
    return weights / weights.sum()


@right
def plain_python(q_values, temperature):
    weights = [math.exp((value - max(q_values)) / temperature) for value in q_values]
    return [weight / sum(weights) for weight in weights]


@right
def log_sum_exp(q_values, temperature):
    scaled = q_values / temperature
    return np.exp(scaled - np.logaddexp.reduce(scaled))


@right
def pairwise_gaps(q_values, temperature):
    return 1 / np.exp((q_values[None, :] - q_values[:, None]) / temperature).sum(axis=1)


@right
def in_place_and_clipped(q_values, temperature):
    q_values /= temperature
    q_values -= q_values.max()
    weights = np.e ** np.clip(q_values, -50, 0)
    return tuple(weights / weights.sum())


@wrong("overflows")
def as_in_the_formula(q_values, temperature):
    weights = np.exp(q_values / temperature)
    return weights / weights.sum()


@wrong("overflows")
def formula_with_math(q_values, temperature):
    weights = [math.exp(value / temperature) for value in q_values]
    return [weight / sum(weights) for weight in weights]


@wrong("overflows")
def subtracts_the_mean(q_values, temperature):
    weights = np.exp((q_values - q_values.mean()) / temperature)
    return weights / weights.sum()


@wrong("misplaced-brackets")
def brackets_missing(q_values, temperature):
    weights = np.exp(q_values - q_values.max() / temperature)
    return weights / weights.sum()


@wrong("overflows")
def shifts_after_dividing(q_values, temperature):
    weights = np.exp(q_values / temperature - q_values.max())
    return weights / weights.sum()


@wrong("values-rescaled")
def clips_the_exponents(q_values, temperature):
    weights = np.exp(np.clip(q_values / temperature, -500, 500))
    return weights / weights.sum()


@wrong("temperature-ignored")
def divides_outside_the_exponential(q_values, temperature):
    weights = np.exp(q_values - q_values.max()) / temperature
    return weights / weights.sum()


@wrong("temperature-multiplies")
def inverse_temperature(q_values, temperature):
    weights = np.exp((q_values - q_values.max()) * temperature)
    return weights / weights.sum()


@wrong("not-normalised")
def weights_only(q_values, temperature):
    return np.exp((q_values - q_values.max()) / temperature)


@wrong("prefers-the-worst")
def gap_the_wrong_way(q_values, temperature):
    weights = np.exp((q_values.max() - q_values) / temperature)
    return weights / weights.sum()


@wrong("wrong-shape")
def draws_an_action(q_values, temperature):
    weights = np.exp((q_values - q_values.max()) / temperature)
    return np.random.default_rng(0).choice(len(weights), p=weights / weights.sum())


@wrong("not-normalised")
def sum_not_shifted(q_values, temperature):
    return np.exp((q_values - q_values.max()) / temperature) / np.exp(q_values / temperature).sum()
