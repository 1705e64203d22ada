"""The env that an answer is given, the record that it keeps, and the known mistakes in driving it.

An exercise's `call` makes a `Recorder`, lets the answer act in it, and keeps `recorder.data()`. Its `fault` reads
that with `Recording.read`. It adds `ENV_ADVICE` to its advice, and `ENV_MISTAKES` to its mistakes.
"""

import random
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from rlcourse.exercises.coding import Fault
from rlcourse.exercises.guard import Halt
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.worlds import Step, World

TERMINATED, CUT_OFF, ABANDONED = "terminated", "cut off", "abandoned"


class Recorder(gymnasium.Env[Any, Any]):
    """A seeded `world` that keeps its dynamics to itself and notes every step. Misuse raises `guard.Halt`.

    The step budget is twice what `n_episodes` and one more can need. A reset that no step follows is no episode.
    The world draws from a stream of its own, which no generator that an answer seeds can echo.
    """

    def __init__(self, world: World, n_episodes: int, seed: int) -> None:
        self.n_states, self.n_actions, self.max_steps = world.n_states, world.n_actions, world.max_steps
        self.observation_space = gymnasium.spaces.Discrete(world.n_states)
        self.action_space = gymnasium.spaces.Discrete(world.n_actions, seed=np.random.default_rng([seed, 1]))
        self._outcomes, self._first = world.outcomes.tolist(), world.first.tolist()
        self._starts = world.starts.tolist()
        self._random = random.Random(f"world {seed}")
        self._budget = 2 * (n_episodes + 1) * world.max_steps
        self._steps: list[tuple[int, int, float, int, bool]] = []
        self._episodes: list[list[Any]] = []  # the length and the ending of each
        self._seeds: list[str] = []
        self._state: int | None = None
        self._length = 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            seed = int(seed)
            super().reset(seed=seed)
            self._random.seed(f"world {seed}")
            self._seeds.append(str(seed))
        self._state, self._length = self._draw(self._starts)[1], 0
        return self._state, _Info()

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        state = self._state
        if state is None:
            after = f"after the episode was {self._episodes[-1][1]}" if self._episodes else "before any env.reset"
            raise Halt("no-episode", f"It called env.step {after}.")
        if len(self._steps) >= self._budget:
            raise Halt("step-budget", f"It was still stepping after {self._budget:,} steps, and was stopped.")
        action = int(action) if isinstance(action, int | np.integer) else _whole(action)
        if not 0 <= action < self.n_actions:
            raise Halt("bad-action", f"It gave env.step an action out of range: {action}, of {self.n_actions} actions.")
        pair = state * self.n_actions + action
        _, next_state, reward, terminated = self._draw(self._outcomes[self._first[pair] : self._first[pair + 1]])
        if self._length == 0:
            self._episodes.append([])
        self._length += 1
        truncated = not terminated and self._length >= self.max_steps
        self._steps.append((state, action, reward, next_state, terminated))
        self._episodes[-1] = [self._length, TERMINATED if terminated else CUT_OFF if truncated else ABANDONED]
        self._state = None if terminated or truncated else next_state
        return next_state, reward, terminated, truncated, {}

    def _draw(self, outcomes: list[Any]) -> Any:
        """Several times quicker than `worlds.outcomes.draw`. Unlike it, this spends a draw on a certainty too."""
        remaining = self._random.random()
        for outcome in outcomes:
            remaining -= outcome[0]
            if remaining < 0:
                break
        return outcome

    def data(self) -> list[Any]:
        """The record, in a form that `results.plain` converts quickly. It holds up to 30,000 steps."""
        lengths, endings = [length for length, _ in self._episodes], [ending for _, ending in self._episodes]
        return [np.array(self._steps, dtype=float), np.array(lengths), endings, self._seeds]


class _Info(dict[str, Any]):
    """The second item of `reset`, which speaks up if the whole pair is used as an index or a key."""

    def __hash__(self, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        raise TypeError("the pair that env.reset returns is not a state")

    __array__ = __hash__


def _whole(action: Any) -> int:
    value = action.item() if isinstance(action, np.ndarray | np.generic) and action.ndim == 0 else action
    if not (isinstance(value, Real) and float(value).is_integer()):
        raise Halt("bad-action", f"It gave env.step an action that is not one whole number: {action!r:.80}.")
    return int(float(value))


class Recording(NamedTuple):
    """What happened in a `Recorder`."""

    episodes: list[list[Step]]
    endings: list[str]  # TERMINATED, CUT_OFF, or ABANDONED if the answer reset or returned in mid-episode
    seeds: list[str]  # those given to `reset`

    @classmethod
    def read(cls, data: Any) -> "Recording":
        """From `Recorder.data()`, once it is plain."""
        rows, lengths, endings, seeds = data
        steps = (Step(int(s), int(a), r, int(n), bool(end)) for s, a, r, n, end in rows)
        return cls([list(islice(steps, length)) for length in lengths], endings, seeds)

    @property
    def steps(self) -> list[Step]:
        return [step for episode in self.episodes for step in episode]

    def fault(self, n_episodes: int) -> Fault | None:
        """Unless `n_episodes` were played, each to its end, without replaying the world's luck."""
        if ABANDONED in self.endings:
            i = self.endings.index(ABANDONED)
            return Fault(f"episode {i}", f"left unfinished after step {len(self.episodes[i]) - 1}", "episode-abandoned")
        if len(self.episodes) != n_episodes:
            return Fault("episodes", f"expected {n_episodes}, but {len(self.episodes)} were played", "episode-count")
        if len(self.seeds) >= n_episodes > 3 and len(set(self.seeds)) == 1:
            return Fault("env.reset", f"was given the seed {self.seeds[0]} every time", "reseeds")
        return None


ENV_ADVICE = {
    "no-episode": "Each episode starts with `env.reset()`, and is over once it is terminated or truncated.",
    "step-budget": "That is far more than `n_episodes` episodes can take. Does your count of episodes go up?",
    "bad-action": "An action is one whole number, from 0 to `env.action_space.n - 1`.",
    "episode-abandoned": "Play each episode until the env says that it is terminated or truncated.",
    "episode-count": "Play exactly `n_episodes` episodes. Check your loop's range, and how far `return` is indented.",
    "reseeds": "A seed fixes the draws that follow it, so using one again repeats the same luck. "
    "The env and `rng` come seeded.",
}

RESET_PAIR = Mistake(
    "reset-returns-a-pair",
    "takes all that `env.reset()` returns for the state",
    "That was the old Gym. In Gymnasium, `reset` returns two things: the state, and a dictionary that you can ignore.",
    Raises(r"^TypeError: [^\n]*the pair that env\.reset returns"),
    Raises(r"^TypeError: [^\n]*(not 'tuple'|not tuple)\n.*\b(s|state|obs|observation)\b"),
)
FOUR_VALUES = Mistake(
    "step-returns-five",
    "expects another number of values from `env.step` than it gives",
    "The old Gym gave four. Gymnasium gives five: next state, reward, terminated, truncated, and a dictionary.",
    Raises(r"^ValueError: (too many|not enough) values to unpack.*\.step\("),
)
TIME_LIMIT_IGNORED = Mistake(
    "truncated-ignored",
    "keeps stepping after the time limit",
    "An episode is over when it is terminated, and also when it is truncated. Either one must end your loop.",
    Raises(f"^It called env.step after the episode was {CUT_OFF}"),
)
ENV_MISTAKES = [
    RESET_PAIR,
    FOUR_VALUES,
    TIME_LIMIT_IGNORED,
    Mistake(
        "terminated-ignored",
        "keeps stepping after the episode has terminated",
        "Nothing follows a terminal step. Either flag, terminated or truncated, must end your loop.",
        Raises(f"^It called env.step after the episode was {TERMINATED}"),
    ),
    Mistake(
        "steps-after-the-end",
        "keeps stepping when an episode is over",
        "Either flag, terminated or truncated, ends an episode, and the next one needs its own `env.reset()`.",
        Raises("^It called env.step after"),
    ),
    Mistake(
        "never-resets",
        "takes a step before any episode has begun",
        "`env.reset()` begins an episode, and tells you its first state.",
        Raises("^It called env.step before"),
    ),
    Mistake(
        "action-out-of-range",
        "picks an action that this env does not have",
        "Actions are numbered from 0, and their number differs from one env to the next: ask `env.action_space.n`.",
        Raises("^It gave env.step an action out of range"),
    ),
    Mistake(
        "space-is-not-a-number",
        "uses a space where the number of its items is needed",
        "`env.action_space` and `env.observation_space` are objects. Each has its size as `.n`.",
        Raises(r"^(TypeError|ValueError): [^\n]*Discrete"),
    ),
    Mistake(
        "not-in-gymnasium",
        "asks the env for something that a Gymnasium env does not offer",
        "An agent has `reset`, `step`, `observation_space` and `action_space`. The model is hidden from it.",
        Raises("^AttributeError: 'Recorder' object"),
    ),
    Mistake(
        "generator-method",
        "calls a method that `rng` does not have",
        "`rng` is a numpy `Generator`. It draws whole numbers with `integers`, and fractions with `random`.",
        Raises(r"^AttributeError: '[\w.]*Generator' object"),
    ),
]
