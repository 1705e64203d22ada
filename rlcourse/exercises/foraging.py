"""The closing project's forests, and an agent's visit to one.

Forests come in pairs that differ only in the sign of every reward, and an agent gets the same luck in both. So one
that ignores rewards loses in one what it gains in the other.
"""

import contextlib
import functools
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from rlcourse.call_graph import Function
from rlcourse.exercises.guard import Halt
from rlcourse.exercises.recording import Recorder
from rlcourse.validation import Floats
from rlcourse.worlds import Forest

N_PAIRS, N_STEPS = 2, 3000


@functools.lru_cache(maxsize=2)
def forests(seed: int) -> list[tuple[Forest, int]]:
    """Each with the seed of the agent's luck in it."""
    seeds = np.random.default_rng(seed).integers(2**53, size=(N_PAIRS, 2)).tolist()
    pairs = [(Forest(forest_seed), luck) for forest_seed, luck in seeds]
    return [(each, luck) for forest, luck in pairs for each in (forest, forest.mirrored())]


def sealed(forest: Forest, luck: int, visited: list[int]) -> gymnasium.Env[Any, Any]:
    """An env with no attribute that leads to the forest. It adds to `visited` the state of each step."""
    recorder = Recorder(forest, N_STEPS, luck)
    state = 0

    class ForestEnv(gymnasium.Env[Any, Any]):
        observation_space, action_space = recorder.observation_space, recorder.action_space

        def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
            nonlocal state
            state, info = recorder.reset(seed=seed)
            return state, info

        def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
            nonlocal state
            if len(visited) >= N_STEPS:
                raise Halt("step-budget", f"It called env.step more than {N_STEPS:,} times, and was stopped.")
            outcome = recorder.step(action)
            visited.append(state)
            state = outcome[0]
            return outcome

    return ForestEnv()


@contextlib.contextmanager
def _global_generators(luck: int) -> Iterator[None]:
    """Seeded meanwhile, so that an agent which draws from them scores in grading what it scored for its author."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(luck)
    np.random.seed(luck % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def explore(agent: Function, forest: Forest, luck: int) -> tuple[Any, list[int]]:
    """What the agent returns, and where it took each step."""
    visited: list[int] = []
    env, rng = sealed(forest, luck, visited), np.random.default_rng([luck, 2])
    with _global_generators(luck):
        return agent(env, forest.features.copy(), N_STEPS, forest.gamma, rng), visited


class Trial(NamedTuple):
    """What came of one forest."""

    forest: Forest
    policy: Floats
    visited: list[int]  # where each step was taken

    @property
    def score(self) -> float:
        return self.forest.score(self.policy)
