"""The judge of `collect_episodes`: what was returned must be what happened, and the actions must look uniform.

Each case makes at most 17 tests of chance, so a right answer fails a check less than once in ten million.
"""

import contextlib
from collections.abc import Hashable, Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import chance, showing
from rlcourse.exercises.coding import Case, Coding, Fault
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.recording import CUT_OFF, Recorder, Recording
from rlcourse.worlds import Step

DEPENDENT = "actions-not-independent"
MOST_KEPT = 64  # episodes, and steps of each: more than any case has


class Collecting(Coding):
    """A case's `env` is a World. A mistaken variant is put through the very episodes that the answer met."""

    def call(self, answer: Function, case: Case) -> Any:
        env = Recorder(case["env"], case["n_episodes"], seed=int(case["rng"].integers(2**32)))
        return [_compact(answer(env, case["n_episodes"], case["rng"])), env.data()]

    def expected(self, case: Case) -> None:
        return None

    def fault(self, case: Case, got: Any, expected: None) -> Fault | None:
        if not isinstance(got, list):
            return Fault("result", "far too large", "wrong-shape")
        returned, recording = got[0], Recording.read(got[1])
        return (
            recording.fault(case["n_episodes"])
            or _report_fault(returned, recording)
            or _action_fault(recording, case["env"].n_actions)
        )

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        if not isinstance(outcome.value, list):
            return False
        replay = _Replay(Recording.read(outcome.value[1]), case["env"].n_actions)
        try:
            theirs = variant(replay, case["n_episodes"], replay)
        except LookupError:
            return False
        return not replay.now and not replay.later and results.plain(_compact(theirs)) == outcome.value[0]

    def describe(self, case: Case) -> showing.Rows:
        world = case["env"]
        env = f"{world.n_states} states, {world.n_actions} actions, and a time limit of {world.max_steps} steps"
        return [("env", env), ("with", f"n_episodes = {case['n_episodes']}")]


def _compact(returned: Any) -> Any:
    """The first few of everything; as arrays where it is all numbers, since those become plain far sooner."""
    if not isinstance(returned, list | tuple | Iterator):
        return returned
    episodes = [each[:MOST_KEPT] if isinstance(each, list) else each for each in islice(returned, MOST_KEPT)]
    with contextlib.suppress(TypeError, ValueError):
        tables = [np.array(episode) for episode in episodes]
        if all(table.dtype.kind in "fi" for table in tables):
            return tables
    return episodes


def _length(items: list[Any]) -> str:
    return f"length {len(items)}" + " or more" * (len(items) == MOST_KEPT)


class _Replay:
    """Both the env and the `rng` of a variant: it deals out the recorded actions and their outcomes."""

    def __init__(self, recording: Recording, n_actions: int) -> None:
        self.action_space = SimpleNamespace(n=n_actions)
        self.later = [episode[::-1] for episode in recording.episodes[::-1]]
        played = zip(recording.episodes, recording.endings, strict=True)
        self.cuts = {id(episode[-1]) for episode, ending in played if ending == CUT_OFF}
        self.now: list[Step] = []

    def reset(self) -> tuple[int, dict[str, Any]]:
        if self.later and not self.now:
            self.now = self.later.pop()
        return self.now[-1].state if self.now else 0, {}

    def integers(self, n: int) -> int:
        return self.now[-1].action

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        step = self.now.pop()
        return step.next_state, step.reward, step.terminated, id(step) in self.cuts, {}


def _report_fault(returned: Any, recording: Recording) -> Fault | None:
    """The first place at which the returned episodes depart from those that were played."""
    if returned is None:
        return Fault("result", "expected a list of episodes, got None", "missing-return")
    if returned == [[list(step) for step in episode] for episode in recording.episodes]:
        return None
    if not isinstance(returned, list) or len(returned) != len(recording.episodes):
        got = f"one of {_length(returned)}" if isinstance(returned, list) else "something else"
        return Fault("result", f"expected a list of length {len(recording.episodes)}, got {got}", "wrong-shape")
    i, theirs, episode = next(
        (i, theirs, episode)
        for i, (theirs, episode) in enumerate(zip(returned, recording.episodes, strict=True))
        if theirs != [list(step) for step in episode]
    )
    played = f"played {showing.episode_text(episode, actions=True)}"
    if not isinstance(theirs, list) or not all(isinstance(step, list) and len(step) == 5 for step in theirs):
        return Fault(f"episode {i}", f"{played}\nbut what was returned for it is not a list of Steps", "wrong-shape")
    if len(theirs) != len(episode):
        return Fault(f"episode {i}", f"{played}\nbut the list returned for it has {_length(theirs)}")
    name, t, right, wrong = next(
        (name, t, right, wrong)
        for t, step in enumerate(episode)
        for name, right, wrong in zip(Step._fields, step, theirs[t], strict=True)
        if right != wrong
    )
    wrong = bool(wrong) if name == "terminated" and wrong in (0, 1) else wrong
    got = "more than a number" if isinstance(wrong, list | dict) else showing.value_text(wrong)
    others_agree = all([*a[:1], *a[2:]] == [*b[:1], *b[2:]] for a, b in zip(episode, theirs, strict=True))
    text = f"{played}\nstep {t}, {name}: expected {showing.value_text(right)}, got {got}"
    return Fault(f"episode {i}", text, "other-action-recorded" if others_agree else None)


def _action_fault(recording: Recording, n_actions: int) -> Fault | None:
    """Each action must be uniform, and so must its offset from an earlier one that it might copy or avoid."""
    actions = [step.action for step in recording.steps]
    uniform = np.full(n_actions, 1 / n_actions)
    shares = chance.oddity(actions, uniform)
    if shares and len(set(actions)) == 1:
        return Fault("actions", f"all {len(actions):,} were action {actions[0]}", "one-action-only")
    places = [(i, t, step) for i, episode in enumerate(recording.episodes) for t, step in enumerate(episode)]
    links = {
        "action-drawn-once": ("the one before it in its episode", [i for i, _, _ in places]),
        "reseeds": ("the one at the same step of the episode before", [t for _, t, _ in places]),
        "action-fixed-by-state": ("the last one in that state", [step.state for _, _, step in places]),
    }
    dependence = None
    for problem, (earlier, keys) in links.items():
        offsets = _offsets(actions, keys, n_actions)
        if odd := chance.oddity(offsets, uniform):
            relation = f"{odd.option} more than" if odd.option else "the same as"
            if len(set(offsets)) == 1:
                return Fault("actions", f"each was {relation} {earlier}", problem if not odd.option else DEPENDENT)
            dependence = dependence or Fault("actions", f"one was {relation} {earlier} {odd}", DEPENDENT)
    if shares and (missing := set(range(n_actions)) - set(actions)):
        return Fault("actions", f"action {max(missing)} was never taken in {len(actions):,} steps", "action-left-out")
    return Fault("actions", f"action {shares.option} was taken {shares}", "not-uniform") if shares else dependence


def _offsets(actions: list[int], keys: list[Any], n_actions: int) -> list[int]:
    """How far each action is, going round, from the latest one that had the same key."""
    latest: dict[Hashable, int] = {}
    offsets = []
    for action, key in zip(actions, keys, strict=True):
        if key in latest:
            offsets.append((action - latest[key]) % n_actions)
        latest[key] = action
    return offsets
