"""Let a student's agent loose in any Gymnasium env, with the reference standing by."""

from typing import Any, NamedTuple

import gymnasium
import numpy as np

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import guard
from rlcourse.exercises.catalogue import EXERCISES
from rlcourse.exercises.checking import PUBLIC_SEED
from rlcourse.validation import Floats

SECONDS_PER_EPISODE = 0.02  # of CPU, many times what an episode of Taxi takes


class Trial(NamedTuple):
    Q: Floats
    returns: Floats  # each episode's sum of rewards
    agent: str  # whose function it was, in words


def try_out(name: str, answer: Function, env: Any, n_episodes: int, seed: int = 0, **parameters: float) -> Trial:
    """Train the `answer` to the exercise `name`. The reference takes its place unless it passes its check."""

    def train(function: Function, agent: str) -> Trial:
        recorder = gymnasium.wrappers.RecordEpisodeStatistics(env, buffer_length=n_episodes)
        recorder.reset(seed=seed)
        recorder.action_space.seed(seed + 1)
        settings = [parameters[each] for each in ("alpha", "gamma", "epsilon")]
        Q = function(recorder, n_episodes, *settings, np.random.default_rng(seed + 2))
        shape = int(env.observation_space.n), int(env.action_space.n)
        return Trial(results.as_array(Q, shape), np.array(recorder.return_queue), agent)

    exercise, excuse = EXERCISES[name], f"until your {name} passes its check"
    if exercise.judge(exercise.observe(answer, PUBLIC_SEED), PUBLIC_SEED) is None:
        seconds = guard.SECONDS + SECONDS_PER_EPISODE * n_episodes
        for run in (guard.attempt, guard.guarded):  # as in the check, either set of earlier functions will do
            outcome = run(name, answer, lambda: train(answer, f"your {name}"), seconds)
            if outcome.problem != "error":
                break
        if outcome.problem is None:
            return outcome.value
        excuse = f"because your {name} failed in this env. {outcome.detail}"
    return train(getattr(reference, name), f"the reference, {excuse}")
