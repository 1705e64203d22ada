"""Many runs of one algorithm. Each loop takes the algorithm first, and runs compiled or as it stands."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from rlcourse.experiments.simulator import Simulator, sample_episode
from rlcourse.validation import Floats
from rlcourse.worlds.outcomes import Records

Algorithm = Callable[..., Any]
Parameters = tuple[Any, ...]


class Prediction(NamedTuple):
    """The task of estimating `truth` from episodes of `policy`."""

    env: Simulator
    policy: Records
    steps: Records  # room for one episode
    initial: Floats
    truth: Floats
    scored: Any  # the states that count towards the error


def control(
    algorithm: Algorithm, env: Any, runs: int, n_episodes: int, parameters: Parameters, rng: Generator
) -> Floats:
    """The last run's table. The env records the returns."""
    for _ in range(runs):
        table = algorithm(env, n_episodes, *(parameters + (rng,)))
    return table


def prediction(algorithm: Algorithm, task: Prediction, parameters: Parameters, errors: Floats) -> None:
    """For `algorithm(episodes, V, ...)`, which is given one episode at a time."""
    for run in range(len(errors)):
        V = np.copy(task.initial)
        for k in range(errors.shape[1]):
            episode = task.steps[: sample_episode(task.env, task.policy, task.steps)]
            V = algorithm((episode,), V, *parameters)
            errors[run, k] = rms_error(V, task)


def averaging(algorithm: Algorithm, task: Prediction, parameters: Parameters, errors: Floats) -> None:
    """For `algorithm(episodes, V, counts, ...)`, which keeps sample averages up to date."""
    for run in range(len(errors)):
        V, counts = np.copy(task.initial), np.zeros(len(task.initial))
        for k in range(errors.shape[1]):
            episode = task.steps[: sample_episode(task.env, task.policy, task.steps)]
            V = algorithm((episode,), V, counts, *parameters)
            errors[run, k] = rms_error(V, task)


def rms_error(V: Floats, task: Prediction) -> float:
    total = 0.0
    for state in task.scored:
        error = V[state] - task.truth[state]
        total += error * error
    return math.sqrt(total / len(task.scored))
