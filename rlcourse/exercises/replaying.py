"""Judging an agent that acts and learns: replay what it did through the reference.

The reference is given the recorded steps for an env, and the recorded actions for its `epsilon_greedy`. It must end
with the answer's table, and the actions must be plausible for the values that it held when each was chosen
(`acting` bounds the chance of a false failure). A known mistake is replayed in the same way.
"""

import functools
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import showing
from rlcourse.exercises.acting import EPSILON_GREEDY, Choices, Policy, best
from rlcourse.exercises.coding import Case, Coding, Fault, Identical, table_fault
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.recording import CUT_OFF, Recorder, Recording
from rlcourse.validation import Floats

SETTINGS = ("n_episodes", "alpha", "gamma", "epsilon")
MOST_REPLAYS = 256  # of one recording; the reference needs at most 8
NEAR_TIE = 1e-3  # rounding, or a tolerance for ties, may decide a smaller gap either way
MOST_EPISODES_SHOWN = 3
RUNS_KEPT = 32  # the cases of one answer's two attempts
RNG = np.random.default_rng(0)  # handed to the learner; a draw from any other generator never reaches the env


def choosing_by(learner: Function, choose: Function) -> Function:
    """`learner`, with `choose` in the place of its `epsilon_greedy`."""
    return FunctionType(learner.__code__, {**learner.__globals__, "epsilon_greedy": choose})


@dataclass(frozen=True)
class Acting:
    """A `learner` that follows a mistaken `policy`. Whatever the policy, its replay is the learner's own."""

    learner: Function
    policy: Policy

    def __call__(self, *arguments: Any) -> Any:
        return choosing_by(self.learner, self.policy)(*arguments)


class Replay:
    """One run of `learner` through a recording. It stands for the env and for `epsilon_greedy`.

    An action that never reached the env, such as SARSA's at a cut, is taken from `guesses`.
    """

    def __init__(self, learner: Function, case: Case, recording: Recording, guesses: tuple[int, ...]) -> None:
        self.observation_space = SimpleNamespace(n=case["world"].n_states)
        self.action_space = SimpleNamespace(n=case["world"].n_actions)
        self.steps, self.t = recording.steps, 0
        ends = list(itertools.accumulate(map(len, recording.episodes)))
        self.starts, self.endings = [0, *ends[:-1]], dict(zip(ends, recording.endings, strict=True))
        self.guesses, self.n_guessed = iter(guesses), 0
        self.ending: str | None = None
        self.is_faithful = True  # whether the learner took the recorded actions
        self.chosen: dict[int, list[float]] = {}  # by step: ε, then the action values
        with np.errstate(all="ignore"):
            self.Q = choosing_by(learner, self.choose)(self, *map(case.get, SETTINGS), RNG)

    def reset(self) -> tuple[int, None]:
        self.ending = None
        return self.steps[self.t].state, None

    def step(self, action: int) -> tuple[int, float, bool, bool, None]:
        _, taken, reward, next_state, terminated = self.steps[self.t]
        self.t += 1
        self.is_faithful &= action == taken
        self.ending = self.endings.get(self.t)
        return next_state, reward, terminated, self.ending == CUT_OFF, None

    def choose(self, q_values: Floats, epsilon: float, rng: Generator) -> int:
        if rng is RNG and self.ending != CUT_OFF:
            self.chosen[self.t] = [epsilon, *q_values.tolist()]
            return self.steps[self.t % len(self.steps)].action
        row = q_values.tolist()
        allowed = [action for action, value in enumerate(row) if epsilon > 0 or value == max(row)] or [0]
        if len(allowed) == 1 or not (epsilon or self.ending):  # in mid-episode, only the value is used
            return allowed[0]
        self.n_guessed += 1
        return allowed[next(self.guesses, 0) % len(allowed)]

    @functools.cached_property
    def choices(self) -> Choices:
        """Those whose greedy actions are beyond doubt, whatever the arithmetic and the order of the lines."""
        times = np.array([t for t in self.chosen if t < len(self.steps)], dtype=int)
        table = np.array([self.chosen[t] for t in times.tolist()]).reshape(-1, 1 + self.action_space.n)
        states, actions = np.array([step[:2] for step in self.steps])[times].T
        rows = table[:, 1:]
        top, greedy = rows.max(axis=1, keepdims=True), best(rows)
        close = top - rows < NEAR_TIE * (1 + np.abs(top))
        clear = (close == greedy).all(axis=1) & ((close.sum(axis=1) == 1) | (top[:, 0] == 0))
        # On staying in a state, the next action may be chosen before or after the update.
        unchanged = clear[:-1] & (greedy[1:] == greedy[:-1]).all(axis=1)
        clear[1:] &= (states[1:] != states[:-1]) | unchanged
        return Choices(actions[clear], rows[clear], table[clear, :1], np.isin(times, self.starts)[clear])


class Run:
    """What an answer did in one case. It is tried against a hundred mistakes, so each replay is made only once."""

    def __init__(self, case: Case, got: list[Any], tolerance: float) -> None:
        self.case, self.got, self.tolerance = case, got, tolerance
        self.recording = Recording.read(got[0])
        self.flaw = self.recording.fault(case["n_episodes"]) or _unreadable(case, got[1])
        self._replays: dict[Any, Replay] = {}

    @functools.cached_property
    def Q(self) -> Floats:
        return _table(self.case, self.got[1])

    def replay(self, learner: Function, guesses: tuple[int, ...] = ()) -> Replay:
        if (learner, guesses) not in self._replays:
            self._replays[learner, guesses] = Replay(learner, self.case, self.recording, guesses)
        return self._replays[learner, guesses]

    def alternatives(self, learner: Function) -> Iterator[Replay]:
        """One replay for each way of guessing."""
        for guesses in itertools.product(range(self.case["world"].n_actions), repeat=self.replay(learner).n_guessed):
            yield self.replay(learner, guesses if any(guesses) else ())

    def choices(self, learner: Function) -> Iterator[Choices]:
        """Those of each alternative that ends with the answer's table."""
        for replay in self.alternatives(learner):
            if replay.is_faithful and results.agree(self.Q, replay.Q, self.tolerance).all():
                yield replay.choices


@functools.lru_cache(maxsize=RUNS_KEPT)
def _run(case: Identical, got: Identical, tolerance: float) -> Run:
    return Run(case.value, got.value, tolerance)


class Control(Coding):
    """A function `(env, n_episodes, alpha, gamma, epsilon, rng) -> Q`. No step of a case reaches its last state."""

    def call(self, answer: Function, case: Case) -> Any:
        env = Recorder(case["world"], case["n_episodes"], case["seed"])
        Q = answer(env, *map(case.get, SETTINGS), np.random.default_rng(case["seed"]))
        return [env.data(), Q]

    def expected(self, case: Case) -> None:
        """It depends on what the answer did."""

    def describe(self, case: Case) -> showing.Rows:
        size = f"{case['world'].n_states} states and {case['world'].n_actions} actions"
        return [("env", size), *showing.case_rows({name: case[name] for name in SETTINGS})]

    def fault(self, case: Case, got: Any, expected: None) -> Fault | None:
        if not isinstance(got, list):
            return Fault("Q", "is far too large", "wrong-shape")
        run, learner = self._run(case, got), inspect.unwrap(self.function)
        if run.flaw:
            return run.flaw
        objection = None
        for choices in run.choices(learner):
            if not (objection := choices.complaint):
                return None
        if objection:
            return Fault("actions", f"{objection}\n(the table is right for the steps that were taken)")
        nearest = min(run.alternatives(learner), key=lambda each: np.abs(each.Q - run.Q).sum())
        fault = table_fault("Q", got[1], nearest.Q, self.tolerance)
        assert fault is not None
        return Fault("your run", f"{_story(run.recording)}\n{fault.label}: {fault.text}", fault.problem)

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        if outcome.problem or not isinstance(outcome.value, list):
            return False
        run = self._run(case, outcome.value)
        if run.flaw:
            return False
        acting = variant if isinstance(variant, Acting) else Acting(variant, EPSILON_GREEDY)
        if case["world"].n_actions ** run.replay(acting.learner).n_guessed > MOST_REPLAYS:
            # Too many unseen draws to try. The short cases decide; here the table need only be wrong.
            fault = self.fault(case, outcome.value, None)
            return fault is not None and fault.label == "your run"
        return any(map(acting.policy.explains, run.choices(acting.learner)))

    def _run(self, case: Case, got: list[Any]) -> Run:
        return _run(Identical(case), Identical(got), self.tolerance)


def _table(case: Case, got: Any) -> Floats:
    return results.read(got, (case["world"].n_states, case["world"].n_actions))


def _unreadable(case: Case, got: Any) -> Fault | None:
    """Unless `got` is a table of the right shape that began at 0."""
    if got is None:
        return Fault("Q", "expected a table, got None", "missing-return")
    try:
        Q = _table(case, got)
    except results.Misshapen as error:
        return Fault("Q", str(error), "wrong-shape")
    if Q[-1].any():
        text = f"no step reached this state, yet its row is {showing.value_text(Q[-1])}"
        return Fault(f"Q[{len(Q) - 1}]", text, "rows-shared" if (Q[-1] == Q).all() else "table-not-zero")
    return None


def _story(recording: Recording) -> str:
    if len(recording.episodes) > MOST_EPISODES_SHOWN:
        return f"{len(recording.steps)} steps in all"
    return "\n".join(showing.episode_text(episode, actions=True) for episode in recording.episodes)
