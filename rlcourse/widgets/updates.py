"""Single updates: how to record them, and their formulas with the numbers filled in."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rlcourse import reference
from rlcourse.drawing import AMBER, BLUE, ORANGE, Brace, Term
from rlcourse.drawing.formulas import Part
from rlcourse.reference.td import td_error
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step

ACTIONS = "↑→↓←"


def replay(learn: Callable[[Episode, Floats], Any], episodes: Sequence[Episode], table: Floats) -> Floats:
    """The table at first and after every step, from `learn(steps, table) -> table`.

    Each episode is learned again from its start, a step longer each time, so `learn` may keep traces.
    """
    tables = [table]
    for episode in episodes:
        start = tables[-1]
        tables += [as_array(learn(list(episode[: t + 1]), start.copy()), table.shape) for t in range(len(episode))]
    return np.array(tables)


def after_each(learn: Callable[[Episode, Floats], Any], episodes: Sequence[Episode], table: Floats) -> Floats:
    """The table after every whole episode, from `learn(steps, table) -> table`."""
    tables = [table]
    for episode in episodes:
        tables.append(as_array(learn(list(episode), tables[-1].copy()), table.shape))
    return np.array(tables[1:])


class Update(NamedTuple):
    """Step t of an episode, the table before and after it, and the names of the states."""

    episode: Episode
    t: int
    before: Floats
    after: Floats
    traces: Floats | None
    labels: Sequence[str]

    @property
    def step(self) -> Step:
        return self.episode[self.t]

    def symbol(self, table: str, state: int, action: str = "") -> str:
        """V(C), or Q(2, 1, →)."""
        return f"{table}({self.labels[state].strip('()')}{', ' * bool(action)}{action})"


# A rule gives the lines of an update's formula; for None, the formula before any number is known.
Rule = Callable[[Update | None], list[list[Part]]]


def monte_carlo(alpha: float, gamma: float) -> Rule:
    def rule(update: Update | None) -> list[list[Part]]:
        G = None
        if update:
            G = reference.discounted_returns([step.reward for step in update.episode[update.t :]], gamma)[0]
        return [_towards(*_entry(update), alpha, Brace("return", [Term("G", G, ORANGE)]))]

    return rule


def td(alpha: float, gamma: float) -> Rule:
    return lambda update: [_towards(*_entry(update), alpha, _td_target(update, gamma))]


def td_lambda(alpha: float, gamma: float) -> Rule:
    """Every state moves by its trace; the second line shows the state just left."""

    def rule(update: Update | None) -> list[list[Part]]:
        new, old = _entry(update)
        delta = Term("δ", td_error(update.before, update.step, gamma) if update else None, ORANGE)
        trace = Term("z(S)", None, AMBER)
        if update and update.traces is not None:
            trace = Term(update.symbol("z", update.step.state), update.traces[update.step.state], AMBER)
        return [
            [delta, "=", _td_target(update, gamma), "−", old],
            [new, "←", old, "+", Term("α", alpha), "·", delta, "·", trace],
        ]

    return rule


def q_learning(alpha: float, gamma: float) -> Rule:
    def rule(update: Update | None) -> list[list[Part]]:
        if update is None:
            entry = Term("Q(S, A)", None, BLUE)
            return [_towards(entry, entry, alpha, _target(None, gamma, Term("max Q(S′, ·)", None)))]
        state, action, _, next_state, _ = update.step
        symbol = update.symbol("Q", state, ACTIONS[action] if update.before.shape[1] == 4 else str(action))
        new, old = (Term(symbol, table[state, action], BLUE) for table in (update.after, update.before))
        best = Term("max " + update.symbol("Q", next_state, "·"), update.before[next_state].max())
        return [_towards(new, old, alpha, _target(update.step, gamma, best))]

    return rule


def _towards(new: Term, old: Term, alpha: float, target: Part) -> list[Part]:
    """estimate ← estimate + α (target − estimate)"""
    return [new, "←", old, "+", Term("α", alpha), "[", target, "−", old, "]"]


def _entry(update: Update | None) -> tuple[Term, Term]:
    """V(S), new and old."""
    if update is None:
        return Term("V(S)", None, BLUE), Term("V(S)", None, BLUE)
    state = update.step.state
    symbol = update.symbol("V", state)
    return Term(symbol, update.after[state], BLUE), Term(symbol, update.before[state], BLUE)


def _td_target(update: Update | None, gamma: float) -> Brace:
    if update is None:
        return _target(None, gamma, Term("V(S′)", None))
    next_state = update.step.next_state
    return _target(update.step, gamma, Term(update.symbol("V", next_state), update.before[next_state]))


def _target(step: Step | None, gamma: float, future: Term) -> Brace:
    ended = step is not None and step.terminated
    future = Term(future.symbol, 0.0 if ended else future.value, ORANGE)
    parts: list[Part] = [Term("R", step.reward if step else None, ORANGE), "+", Term("γ", gamma), "·", future]
    return Brace("target: nothing follows the end" if ended else "target", parts)
