"""A world as a tuple of arrays, which plain Python and numba step alike.

It offers what an algorithm needs of a Gymnasium environment, and draws exactly as its `World` does.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from rlcourse.validation import Floats
from rlcourse.worlds import World
from rlcourse.worlds.outcomes import Records, draw

STEP = np.dtype(
    [("state", "i8"), ("action", "i8"), ("reward", "f8"), ("next_state", "i8"), ("terminated", "?")], align=True
)
PROGRESS = np.dtype(
    [("total", "f8"), *((name, "i8") for name in ("state", "steps", "limit", "episodes", "cuts", "changes_after"))]
)
FIT_THE_CACHE = 16_384  # outcomes: 512 KB


class Space(NamedTuple):
    n: int


class Simulator(NamedTuple):
    outcomes: Records
    first: Any
    starts: Records
    max_steps: int
    observation_space: Space
    action_space: Space
    rng: Generator
    progress: Records  # one record: where the episode stands, and how many have ended or been cut
    returns: Floats  # each ended episode's sum of rewards, as far as there is room
    ends: Any  # and how many steps had been taken in all when it ended


def simulator(world: World, rng: Generator, n_returns: int = 0) -> Simulator:
    spaces = Space(world.n_states), Space(world.n_actions)
    records: Any = np.zeros(1, PROGRESS), np.zeros(n_returns), np.zeros(n_returns, np.int64)
    return Simulator(world.outcomes, world.first, world.starts, world.max_steps, *spaces, rng, *records)


def changing(env: Simulator, episodes: int, later: World) -> Simulator:
    """`env`, which moves as `later` does after that many episodes. The later half of `first` waits until then."""
    env.progress["changes_after"] = episodes
    first = np.concatenate([env.first, later.first + len(env.outcomes)])
    return env._replace(outcomes=np.concatenate([env.outcomes, later.outcomes], dtype=env.outcomes.dtype), first=first)


def as_dicts(records: Records) -> Any:
    """The same records, in a form that uncompiled code reads several times faster."""
    return [dict(zip(records.dtype.names or (), record, strict=True)) for record in records.tolist()]


def prefetch(records: Records, index: int) -> None:
    """When compiled, tell the processor that this record will soon be read."""


def reset(env: Simulator) -> tuple[int, None]:
    now = env.progress[0]
    if now["changes_after"] and now["changes_after"] == now["episodes"]:
        half = len(env.first) // 2
        for pair in range(half):
            env.first[pair] = env.first[half + pair]
    now["state"] = env.starts[draw(env.starts, 0, len(env.starts), env.rng)]["next_state"]
    now["limit"] = now["steps"] + env.max_steps
    now["total"] = 0.0
    return now["state"], None


def step(env: Simulator, action: int) -> tuple[int, float, bool, bool, None]:
    now = env.progress[0]
    pair = now["state"] * env.action_space.n + action
    outcome = env.outcomes[draw(env.outcomes, env.first[pair], env.first[pair + 1], env.rng)]
    now["state"] = outcome["next_state"]
    if len(env.outcomes) > FIT_THE_CACHE:  # fetch the next outcomes while the agent learns and chooses
        row = outcome["next_state"] * env.action_space.n
        for pair in range(row, row + env.action_space.n):
            prefetch(env.outcomes, env.first[pair])
    now["steps"] += 1
    now["total"] += outcome["reward"]
    truncated = not outcome["terminated"] and now["steps"] >= now["limit"]
    if truncated:
        now["cuts"] += 1
    if (outcome["terminated"] or truncated) and now["episodes"] < len(env.returns):
        env.returns[now["episodes"]] = now["total"]
        env.ends[now["episodes"]] = now["steps"]
        now["episodes"] += 1
    return outcome["next_state"], outcome["reward"], outcome["terminated"], truncated, None


def policy_records(policy: Floats) -> Records:
    """An [s, a] table of probabilities, in the form that `draw` takes."""
    return np.ascontiguousarray(policy).ravel().view([("probability", "f8")])


def sample_episode(env: Simulator, policy: Records, steps: Records) -> int:
    """Follow `policy` for one episode, write it into `steps`, and return its length."""
    state, _ = reset(env)
    length = 0
    while True:
        row = state * env.action_space.n
        action = draw(policy, row, row + env.action_space.n, env.rng) - row
        next_state, reward, terminated, truncated, _ = step(env, action)
        record = steps[length]
        record["state"], record["action"], record["reward"] = state, action, reward
        record["next_state"], record["terminated"] = next_state, terminated
        state, length = next_state, length + 1
        if terminated or truncated:
            return length
