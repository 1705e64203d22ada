"""Judging random choices of action by their chances, never by the order of the draws.

A case makes one test of `chance` for each action, and one for the greedy actions together. No exercise makes as
many as 1,000 tests, so a right answer fails less than once in a million.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.call_graph import Function
from rlcourse.exercises import chance, showing
from rlcourse.exercises.coding import Case, Coding, Fault
from rlcourse.exercises.guard import Outcome
from rlcourse.validation import Floats

Rule = Callable[[Floats], Any]  # weights [draw, action], from action values [draw, action]

# A mistaken policy is named only if it fits this well.
MOST_LEAD = 9.0  # of the right policy over it, in log likelihood
MOST_DEVIATIONS = 4.2  # standard ones, in its count of non-greedy actions, early on and at the end
FEWEST_TO_COUNT = 40


@dataclass(frozen=True, eq=False)
class Choices:
    """Actions, each with the action values and the ε that it was chosen by."""

    actions: Any
    rows: Floats
    epsilons: Floats  # [draw, 1]
    opening: Any  # whether it was the first of its episode

    def taken(self, table: Any) -> Any:
        """From each row, the entry of the action that was chosen."""
        return table[np.arange(len(table)), self.actions]

    @functools.cached_property
    def right_chances(self) -> Floats:
        return EPSILON_GREEDY.chances(self.rows, self.epsilons)

    @functools.cached_property
    def worse(self) -> Any:
        return ~best(self.rows)

    def strays(self, chances: Floats) -> tuple[Any, Floats]:
        """For each choice, whether it was not greedy, and the chance of that."""
        return self.taken(self.worse), np.minimum((chances * self.worse).sum(axis=1), 1)

    def objection(self, chances: Floats) -> str:
        """What is implausible about these choices, if anything."""
        strayed, due = self.strays(chances)
        if chance.implausible(strayed, due):
            return f"a non-greedy action was chosen {chance.Oddity(0, strayed.sum(), due.sum(), len(due))}"
        odd = chance.oddity(self.actions, chances)
        return f"action {odd.option} was chosen {odd}" if odd else ""

    @functools.cached_property
    def complaint(self) -> str:
        """The objection to them as ε-greedy choices."""
        return self.objection(self.right_chances)


def best(rows: Floats) -> Any:
    return rows == rows.max(axis=1, keepdims=True)


def _shares(weights: Any) -> Floats:
    return weights / weights.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Policy:
    """ε-greedy, or a distortion of it. It can be called in the place of `epsilon_greedy`.

    Where a rule leaves no action to choose from, the chances are NaN and a call is an error.
    """

    exploit: Rule = best
    explore: Callable[[Floats, Floats], Any] = lambda rows, epsilon: np.ones_like(rows)
    rate: Callable[[Floats, Floats], Any] = lambda epsilon, rows: epsilon

    def chances(self, rows: Floats, epsilons: Floats) -> Floats:
        rate = self.rate(epsilons, rows)
        exploring = np.where(rate > 0, rate * _shares(self.explore(rows, epsilons)), 0)
        return exploring + np.where(rate < 1, (1 - rate) * _shares(self.exploit(rows)), 0)

    def __call__(self, q_values: Floats, epsilon: float, rng: Generator) -> int:
        draw = rng.random()
        return next(action for action, total in enumerate(_totals(self, epsilon, *q_values.tolist())) if total > draw)

    def explains(self, choices: Choices) -> bool:
        """Stricter than `objection`, since a doubt here costs only the mistake's name."""
        chances = choices.right_chances if self is EPSILON_GREEDY else self.chances(choices.rows, choices.epsilons)
        lead = np.log(choices.taken(choices.right_chances) / choices.taken(chances)).sum()
        if not lead < MOST_LEAD or len(choices.actions) < FEWEST_TO_COUNT:
            return lead < MOST_LEAD
        strayed, due = choices.strays(chances)
        is_near = np.abs((strayed - due).cumsum()) <= 2 + MOST_DEVIATIONS * np.sqrt((due * (1 - due)).cumsum())
        if not (is_near[len(due) // 8] and is_near[-1]):
            return False
        return not (choices.complaint if np.array_equal(chances, choices.right_chances) else choices.objection(chances))


class Reseeding(Policy):
    """Seeds a new generator at every call or episode, so that the same start always leads to the same action."""

    def __call__(self, q_values: Floats, epsilon: float, rng: Generator) -> int:
        return super().__call__(q_values, epsilon, np.random.default_rng(2))

    def explains(self, choices: Choices) -> bool:
        greedy, actions = best(choices.rows)[choices.opening], choices.actions[choices.opening]
        repeats = len(np.unique(np.c_[greedy, actions], axis=0)) == len(np.unique(greedy, axis=0))
        return repeats and bool(choices.taken(choices.right_chances).all())


@functools.lru_cache(maxsize=64)
def _totals(policy: Policy, epsilon: float, *q_values: float) -> list[float]:
    return policy.chances(np.array([q_values]), np.array([[epsilon]])).cumsum().tolist()


EPSILON_GREEDY = Policy()

ACTING_ADVICE = {
    "value-for-action": "An action is a position in `q_values`, not the value that is stored there.",
    "not-an-action": "Return one action, as an int: not a float, and not a list or an array of actions.",
    "action-out-of-range": "Actions run from 0 to `len(q_values) - 1`, however many there are. Check whether the "
    "upper limit of your draw is included.",
}


class Choosing(Coding):
    """A case is called many times. Its arguments are `q_values`, `epsilon` and `rng`, and `calls` says how often."""

    def call(self, answer: Function, case: Case) -> Any:
        return [answer(case["q_values"].copy(), case["epsilon"], case["rng"]) for _ in range(case["calls"])]

    def expected(self, case: Case) -> None:
        """There is no one right result."""

    def fault(self, case: Case, got: Any, expected: None) -> Fault | None:
        if fault := _not_actions(case, got):
            return fault
        choices = _choices(case, got)
        if not choices.complaint:
            return None
        due = choices.right_chances[0]
        seen = np.bincount(got, minlength=len(due)) / len(got)
        shares = f"expected about {showing.value_text(due.round(2))}, got {showing.value_text(seen.round(2))}"
        return Fault("action shares", shares)

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        assert isinstance(variant, Policy)
        if outcome.problem:
            return bool(np.isnan(variant.chances(case["q_values"][None], np.array([[case["epsilon"]]]))).any())
        return not _not_actions(case, outcome.value) and variant.explains(_choices(case, outcome.value))


def _choices(case: Case, actions: list[int]) -> Choices:
    n = len(actions)
    return Choices(
        np.array(actions), np.tile(case["q_values"], (n, 1)), np.full((n, 1), case["epsilon"]), np.ones(n, bool)
    )


def _not_actions(case: Case, got: Any) -> Fault | None:
    q_values = case["q_values"].tolist()
    for action in got if isinstance(got, list) else [got]:
        if action is None:
            problem = "missing-return"
        elif isinstance(action, float) and np.isclose(action, q_values).any():
            problem = "value-for-action"
        elif not isinstance(action, int):
            problem = "not-an-action"
        elif not 0 <= action < len(q_values):
            problem = "value-for-action" if action in map(int, q_values) else "action-out-of-range"
        else:
            continue
        return Fault("action", f"expected an int from 0 to {len(q_values) - 1}, got {action!r:.60}", problem)
    return None
