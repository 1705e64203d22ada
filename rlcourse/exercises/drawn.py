"""Numbers and episodes for cases. They are short to print, and seldom let two mistakes look alike."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.validation import Floats
from rlcourse.worlds import Step

ALPHAS = (0.1, 0.2, 0.25, 0.3, 0.4)
GAMMAS = (0.55, 0.65, 0.85, 0.95)  # none is α or 1 − α
LAMBDAS = (0.15, 0.35, 0.45, 0.72)
POOLS: dict[str, list[Any]] = {
    "mixed": [k / 4 for k in range(-23, 24) if k % 4],
    "positive": [k / 4 for k in range(5, 40) if k % 4],
    "negative": [-k / 4 for k in range(5, 40) if k % 4],
    "whole": list(range(2, 13)),  # ints, which make integer arrays
    "large": [k * 12.5 for k in range(-23, 24) if k % 2],
    "zero": [0.0],
}


def one_of(rng: Generator, options: Sequence[Any]) -> Any:
    return options[int(rng.integers(len(options)))]


def numbers(rng: Generator, n: int, kind: str = "mixed") -> list[Any]:
    """From one of `POOLS`, all different where it has enough. "sparse" makes every other one 0."""
    if kind == "sparse":
        return [number if i % 2 else 0.0 for i, number in enumerate(numbers(rng, n))]
    pool = POOLS[kind]
    return [pool[i] for i in rng.choice(len(pool), n, replace=n > len(pool))]


def values(rng: Generator, n: int, kind: str = "mixed") -> Floats:
    return np.array(numbers(rng, n, kind), dtype=float)


def ranked(rng: Generator, ranks: str, kind: str = "mixed") -> Floats:
    """Action values in the order of digits such as "021": a higher digit is a better action."""
    return np.sort(values(rng, len(ranks), kind))[list(map(int, ranks))]


def episodes(rng: Generator, paths: str, kind: str = "mixed", n_actions: int = 2) -> list[list[Step]]:
    """Episodes along `paths`, such as "0 1 0 2 end; 1 0 cut", with drawn actions and rewards of one `kind`."""
    drawn = []
    for path in paths.split(";"):
        *states, ending = path.split()
        moves = list(pairwise(map(int, states)))
        rewards, actions = numbers(rng, len(moves), kind), rng.integers(n_actions, size=len(moves)).tolist()
        drawn.append(
            [
                Step(state, actions[t], rewards[t], next_state, ending == "end" and t == len(moves) - 1)
                for t, (state, next_state) in enumerate(moves)
            ]
        )
    return drawn


def wander(rng: Generator, n_states: int, n_steps: int) -> str:
    """A path of random states, to which the caller adds the ending."""
    return " ".join(map(str, rng.integers(n_states, size=n_steps + 1)))


def wanders(rng: Generator, n_states: int, *walks: tuple[int, str]) -> str:
    """Random paths for `episodes`, each from its number of steps and its ending."""
    return "; ".join(f"{wander(rng, n_states, n_steps)} {ending}" for n_steps, ending in walks)


def count_states(episodes: list[list[Step]]) -> int:
    """How many rows a table needs for these episodes."""
    return 1 + max(max(step.state, step.next_state) for episode in episodes for step in episode)
