"""The closing project's worlds: too large for a table, and each with features that mean something else."""

import copy
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validation
from rlcourse.validation import Floats
from rlcourse.worlds.world import World

N_CLEARINGS, N_PATHS, EPISODE_LENGTH = 2000, 4, 20
GAMMA = 0.8
N_SIGNS, N_LEADING, N_PAYING = 8, 3, 3  # the other signs mean nothing
N_SOILS = N_LEADING + 1
REACH = 8  # a path ends at most this many clearings of one soil further round a ring, which keeps solving quick


class Forest(World):
    """Clearings joined by paths, drawn from `seed`. `features[s, a]` describes a path by ten numbers.

    Features  1; the clearing's soil, from -1 to 1; and eight signs on the path, each -1 or 1
    States    2,000 clearings
    Actions   four paths. Each leads to one of two clearings, whose soil is set by three of its signs
    Rewards   linear in the features. The signs that lead to better soil cost something now, and three others pay.
              Which signs do what, and which way round, depends on the seed
    Start     any clearing
    End       none: an episode is cut off after 20 steps
    """

    gamma = GAMMA

    def __init__(self, seed: int = 0) -> None:
        rng = np.random.default_rng(validation.whole("seed", seed))
        signs = rng.choice([-1.0, 1.0], (N_CLEARINGS, N_PATHS, N_SIGNS))
        place, grade = np.divmod(np.arange(N_CLEARINGS)[:, None, None], N_SOILS)
        soil = np.broadcast_to(2 * grade / N_LEADING - 1, (N_CLEARINGS, N_PATHS, 1))

        costs, pays = rng.uniform(0.8, 1.2, N_LEADING), rng.uniform(0.3, 0.7, N_PAYING)
        rewards = 7.5 * soil[..., 0] - signs[..., :N_LEADING] @ costs + signs[..., -N_PAYING:] @ pays
        next_grade = (signs[..., :N_LEADING] > 0).sum(axis=2, keepdims=True)
        next_place = place + rng.integers(1, REACH + 1, (N_CLEARINGS, N_PATHS, 2))
        next_states = (next_place * N_SOILS + next_grade) % N_CLEARINGS

        disguised = rng.permutation(signs * rng.choice([-1, 1], N_SIGNS), axis=2)
        self.features: Floats = np.concatenate([np.ones_like(soil), soil * rng.choice([-1, 1]), disguised], axis=2)
        dynamics = [
            [[(0.5, end, reward, False) for end in ends] for ends, reward in zip(*paths, strict=True)]
            for paths in zip(next_states.tolist(), rewards.tolist(), strict=True)
        ]
        super().__init__(dynamics, np.full(N_CLEARINGS, 1 / N_CLEARINGS), max_steps=EPISODE_LENGTH)

    def policy_table(self, policy: ArrayLike | None = None, name: str = "policy") -> Floats:
        """Here a policy may also be one action for each state."""
        if np.shape(policy) != (self.n_states,):  # type: ignore[arg-type]
            return super().policy_table(policy, name)
        actions = validation.table(name, policy, "state")
        for action in np.unique(actions).tolist():
            validation.index("action", action, self.n_actions)
        return np.eye(self.n_actions)[actions.astype(int)]

    def score(self, policy: ArrayLike) -> float:
        """The policy's exact value at the start, on a scale from 0 for acting at random to 1 for the optimum."""
        random, best = self._yardstick
        return float((self.values(self.gamma, policy) @ self.start - random) / (best - random))

    def mirrored(self) -> "Forest":
        """The same forest with every reward negated. No policy does better than chance in both."""
        mirror = copy.copy(self)
        for cached in ("_model", "_yardstick"):
            vars(mirror).pop(cached, None)
        mirror.outcomes = self.outcomes.copy()
        mirror.outcomes["reward"] *= -1
        return mirror

    @cached_property
    def _yardstick(self) -> tuple[float, float]:
        return float(self.values(self.gamma) @ self.start), float(self.optimal_values(self.gamma) @ self.start)


forest = Forest
