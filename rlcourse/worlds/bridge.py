"""Turn a Gymnasium environment that publishes its transition table into a world."""

from typing import Any

import gymnasium
import numpy as np

from rlcourse.worlds.world import MAX_STEPS, World


def from_gymnasium(env: gymnasium.Env[Any, Any]) -> World:
    """The env's states keep their numbers, and terminating transitions lead to an added end state.

    The env needs Discrete spaces and a table `P[state][action]`, as FrozenLake, Taxi and CliffWalking have.
    The world keeps its time limit, and starts by its `initial_state_distrib` or else where it resets to.
    """
    if not isinstance(env, gymnasium.Env):
        raise ValueError(f"from_gymnasium takes an environment, such as gymnasium.make(...), not {env!r}.")
    inner: Any = env.unwrapped
    spaces = inner.observation_space, inner.action_space
    if not all(isinstance(space, gymnasium.spaces.Discrete) and space.start == 0 for space in spaces):
        raise ValueError(f"{inner} needs Discrete spaces that start at 0, not {spaces[0]} and {spaces[1]}.")
    if not hasattr(inner, "P"):
        raise ValueError(f"{inner} has no transition table P.")
    end, n_actions = (int(space.n) for space in spaces)
    dynamics = [
        [
            [(p, end if done else landing, reward, done) for p, landing, reward, done in inner.P[state][action]]
            for action in range(n_actions)
        ]
        for state in range(end)
    ]
    has_distribution = hasattr(inner, "initial_state_distrib")
    start = np.append(inner.initial_state_distrib, 0) if has_distribution else inner.reset(seed=0)[0]
    limit = env.spec.max_episode_steps if env.spec else None
    return World([*dynamics, []], start, [*map(str, range(end)), "end"], limit or MAX_STEPS)
