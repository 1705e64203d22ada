"""Lesson 01. estimate ← estimate + α (sample − estimate), for several choices of α.

Each average returns one estimate after each sample.
"""

from collections.abc import Callable, Sequence

import numpy as np

from rlcourse.validation import Floats

Schedule = Callable[[int], float]  # the step size for sample n = 1, 2, ...


def running_mean(samples: Sequence[float]) -> Floats:
    """The mean of the samples so far: α = 1/n."""
    means = np.zeros(len(samples))
    mean = 0.0
    for n, sample in enumerate(samples, start=1):
        mean += (sample - mean) / n
        means[n - 1] = mean
    return means


def ema(samples: Sequence[float], alpha: float, initial: float) -> Floats:
    """The exponential moving average: α is constant."""
    return scheduled_ema(samples, lambda n: alpha, initial)


def ema_weights(n: int, alpha: float) -> Floats:
    """After n samples the initial estimate weighs (1 − α)^n, and sample i weighs α (1 − α)^(n − i)."""
    weights = np.zeros(n + 1)
    weights[0] = (1 - alpha) ** n
    for i in range(1, n + 1):
        weights[i] = alpha * (1 - alpha) ** (n - i)
    return weights


def scheduled_ema(samples: Sequence[float], schedule: Schedule, initial: float) -> Floats:
    """A moving average whose step size for sample n is schedule(n)."""
    estimates = np.zeros(len(samples))
    estimate = initial
    for n, sample in enumerate(samples, start=1):
        alpha = schedule(n)
        estimate += alpha * (sample - estimate)
        estimates[n - 1] = estimate
    return estimates
