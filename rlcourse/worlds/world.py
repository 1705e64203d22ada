"""A finite Markov decision process that is also a Gymnasium environment."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from rlcourse import validation
from rlcourse.validation import Floats
from rlcourse.worlds import exact
from rlcourse.worlds.outcomes import RECORD, Dynamics, Records, draw, pack

MAX_STEPS = 10_000
MAX_DENSE_ENTRIES = 100_000_000  # 800 MB


class World(gymnasium.Env[Any, Any]):
    """States and actions are numbered from 0, and every action is available in every live state.

    dynamics   [state][action] lists of (probability, next state, reward, terminated); [] for a terminal state
    start      the first state, or a distribution over states
    labels     a name for each state
    max_steps  an episode that lasts this long is cut off
    """

    def __init__(
        self,
        dynamics: Dynamics,
        start: int | ArrayLike = 0,
        labels: Sequence[str] | None = None,
        max_steps: int = MAX_STEPS,
    ) -> None:
        self.outcomes, self.first = pack(dynamics)
        self.n_states = len(dynamics)
        self.n_actions = (len(self.first) - 1) // self.n_states
        self.live = np.array([len(actions) > 0 for actions in dynamics])
        self.start = self._start_distribution(start)
        self.labels = tuple(map(str, range(self.n_states) if labels is None else labels))
        if len(self.labels) != self.n_states:
            raise ValueError(f"There are {len(self.labels)} labels for {self.n_states} states.")
        self.max_steps = validation.whole("max_steps", max_steps, least=1)
        self.observation_space = gymnasium.spaces.Discrete(self.n_states)
        self.action_space = gymnasium.spaces.Discrete(self.n_actions)
        self.starts = _as_outcomes(self.start)
        self._state: int | None = None
        self._steps = 0

    def _start_distribution(self, start: Any) -> Floats:
        if np.ndim(start) == 0:
            start = np.arange(self.n_states) == validation.index("start state", start, self.n_states)
        start = validation.shaped("start", validation.table("start", start, "state"), (self.n_states,))
        if start[~self.live].any():
            raise ValueError("An episode cannot start in a terminal state.")
        return validation.distributions("start", start)

    def starting_in(self, start: int | ArrayLike) -> Self:
        """The same world with another first state, or distribution over states."""
        world = copy.deepcopy(self)
        world.start = self._start_distribution(start)
        world.starts = _as_outcomes(world.start)
        return world

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state = int(self.starts[draw(self.starts, 0, len(self.starts), self.np_random)]["next_state"])
        self._steps = 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("No episode is under way: call reset() before step().")
        pair = self._state * self.n_actions + validation.index("action", action, self.n_actions)
        chosen = draw(self.outcomes, self.first[pair], self.first[pair + 1], self.np_random)
        _, next_state, reward, terminated = self.outcomes[chosen].item()
        self._steps += 1
        truncated = not terminated and self._steps >= self.max_steps
        self._state = None if terminated or truncated else next_state
        return next_state, reward, terminated, truncated, {}

    def policy_table(self, policy: ArrayLike | None = None, name: str = "policy") -> Floats:
        """`policy` as a checked [s, a] table of probabilities. None is the uniform policy."""
        if policy is None:
            return np.full((self.n_states, self.n_actions), 1 / self.n_actions)
        return validation.policy_table(policy, self.live, self.n_actions, name)

    def values(self, gamma: float, policy: ArrayLike | None = None) -> Floats:
        """The exact value of each state under `policy`, with no time limit."""
        return exact.values(self._model, self.policy_table(policy), validation.fraction("gamma", gamma))

    def optimal_values(self, gamma: float) -> Floats:
        """The exact value of each state under an optimal policy, with no time limit."""
        return self.values(gamma, exact.optimal_policy(self._model, validation.fraction("gamma", gamma)))

    def action_values(self, V: ArrayLike, gamma: float) -> Floats:
        """Q[s, a]: the expected reward of one step, plus the discounted V of where it leads."""
        V = validation.shaped("V", validation.table("V", V, "state"), (self.n_states,))
        return exact.action_values(self._model, V, validation.fraction("gamma", gamma))

    @cached_property
    def _model(self) -> exact.Model:
        pairs = np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))
        return exact.Model(self.outcomes, pairs, self.n_states, self.n_actions)

    @property
    def T(self) -> Floats:
        """T[s, a, s'], the probability of each next state. A terminal state's rows are 0."""
        return self._dense(self.outcomes["probability"])

    @property
    def R(self) -> Floats:
        """R[s, a, s'], the mean reward of each transition, and 0 for an impossible one."""
        T, total = self.T, self._dense(self.outcomes["probability"] * self.outcomes["reward"])
        return np.divide(total, T, out=total, where=T > 0)

    def _dense(self, amounts: Floats) -> Floats:
        entries = self.n_states**2 * self.n_actions
        if entries > MAX_DENSE_ENTRIES:
            raise ValueError(
                f"A dense T or R of this world has {entries:,} entries; the limit is {MAX_DENSE_ENTRIES:,}. "
                "Its values() and optimal_values() need neither."
            )
        cells = self._model.pairs * self.n_states + self.outcomes["next_state"]
        totals: Any = np.bincount(cells, amounts, entries)
        return totals.reshape(self.n_states, self.n_actions, self.n_states)


def _as_outcomes(start: Floats) -> Records:
    return np.array([(p, s, 0, False) for s, p in enumerate(start) if p > 0], dtype=RECORD)
