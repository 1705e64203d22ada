"""Known mistakes in the loop that policy evaluation and value iteration share.

A wrong stopping rule gives other numbers when the sweeps are in place, which the reference's are not. So the
versions here are settings of one loop, `Sweeps`, which can do both.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rlcourse.call_graph import Function
from rlcourse.exercises import stuck
from rlcourse.exercises.drawn_models import live
from rlcourse.exercises.known import backups, updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, edited
from rlcourse.reference.planning import q_from_v
from rlcourse.validation import Floats

THRESHOLD = 1e-6  # the statements'
MAX_SWEEPS = 600  # twice what any case needs
UNSTABLE = ("probabilities-ignored", "future-not-weighted", "total-not-reset")  # may diverge in one style only


@dataclass(frozen=True, eq=False)
class Sweeps:
    """Called as `evaluate_policy` or `value_iteration` is. Values that do not settle come back as infinity."""

    merge: Function  # V from Q, and from the policy if there is one
    backup: Function = q_from_v
    change: Callable[[Floats, Floats, Floats], Any] = lambda new, old, T: np.abs(new - old).max()
    threshold: float = THRESHOLD
    count: Callable[[Floats], int | None] = lambda T: None  # a fixed number of sweeps
    in_place_from: int = MAX_SWEEPS  # the first sweep that is in place
    returns_old: bool = False
    finish: Function = lambda V, Q, T: V

    def __call__(self, T: Floats, R: Floats, *rest: Any) -> Any:
        *policy, gamma = rest
        V = np.zeros(len(T))
        for sweep in range(MAX_SWEEPS):
            old = V.copy()
            for states in range(len(T)) if sweep >= self.in_place_from else [slice(None)]:
                Q = self.backup(T, R, V, gamma)
                V[states] = self.merge(Q, *policy)[states]
            if sweep + 1 == self.count(T) or self.change(V, old, T) < self.threshold:
                return self.finish(old if self.returns_old else V, Q, T)
            if not np.abs(V).max() < 1e9:
                break
        return np.full(len(T), np.inf)

    def styles(self, **settings: Any) -> list["Sweeps"]:
        """With two tables, returning either, and with one."""
        styles: list[dict[str, Any]] = [{}, {"returns_old": True}, {"in_place_from": 0}]
        return [replace(self, **settings, **style) for style in styles]

    def merging(self, *merges: Function) -> list["Sweeps"]:
        return [replace(self, merge=merge) for merge in merges]

    def backing_up(self, mistake: Mistake) -> Mistake:
        """A mistake of `q_from_v`, as it shows after the sweeps."""
        edits = [edit for edit in mistake.versions if isinstance(edit, Edit)]
        styles = (MAX_SWEEPS, 0) if mistake.name in UNSTABLE else (MAX_SWEEPS,)
        versions = [replace(self, backup=_edited_backup(edit), in_place_from=k) for edit in edits for k in styles]
        return mistake.with_versions(*versions)


def _edited_backup(edit: Edit) -> Function:
    """Compiled on first use, to keep the import quick."""
    return lambda *arguments: edited(q_from_v, edit)(*arguments)


def _paying_again_at_the_end(T: Floats, R: Floats, V: Floats, gamma: float) -> Floats:
    """A terminal state is worth the best reward for entering it."""
    return np.where(live(T)[:, None], q_from_v(T, R, V, gamma), R.max(axis=(0, 1))[:, None])


def _shrinking_discount(right: Sweeps, first_power: int) -> Function:
    def solve(*arguments: Any) -> Any:
        powers = itertools.count(first_power)
        return replace(right, backup=lambda T, R, V, gamma: q_from_v(T, R, V, gamma ** next(powers)))(*arguments)

    return solve


def _leaving_mid_sweep(right: Sweeps) -> Function:
    def solve(T: Floats, R: Floats, *rest: Any) -> Floats:
        *policy, gamma = rest
        V = np.zeros(len(T))
        for state in list(range(len(T))) * MAX_SWEEPS:
            old, V[state] = V[state], right.merge(q_from_v(T, R, V, gamma), *policy)[state]
            if abs(V[state] - old) < THRESHOLD:
                break
        return V

    return solve


def loop_mistakes(right: Sweeps) -> list[Mistake]:
    """What can go wrong round any sweep."""

    def measuring(*changes: Function) -> list[Sweeps]:
        return [version for change in changes for version in right.styles(change=change)]

    return [
        Mistake(
            "values-stay-zero",
            "never lets a reward into the values, so that they all stay 0",
            "Is the reward a part of each target? And does the loop run, store its new values, and return those?",
            lambda T, *_: np.zeros(len(T)),
        ),
        Mistake(
            "stops-too-soon",
            "stops after a sweep or two",
            "If the old and the new table are two names for one array, the change reads 0: make a copy. Check too "
            "which way your test points, that it comes before the old value is lost, and how far the `return` is "
            "indented.",
            replace(right, count=lambda T: 1, in_place_from=0),
            replace(right, count=lambda T: 2),
            replace(right, count=lambda T: 2, in_place_from=1),
            replace(right, count=lambda T: 2, in_place_from=0),
        ),
        Mistake(
            "one-sweep-only",
            "counts only the first reward",
            "Either it stops after one sweep, or its targets never see the next state's latest value. Check your "
            "test and its threshold, that each sweep looks ahead afresh, and that the old table is a copy and not a "
            "second name for the new one.",
            replace(right, count=lambda T: 1),
        ),
        *(right.backing_up(mistake) for mistake in backups.BACKUP_MISTAKES if mistake is not backups.NO_FUTURE),
        Mistake(
            "no-absolute-value",
            "tests the change without taking its size",
            "Values can rise or fall, and changes of opposite sign must not cancel. Take the size of each change "
            "first, and then the largest.",
            *measuring(
                lambda new, old, T: (new - old).max(),
                lambda new, old, T: (old - new).max(),
                lambda new, old, T: abs((new - old).max()),
                lambda new, old, T: abs((old - new).max()),
                lambda new, old, T: (new - old).sum(),
                lambda new, old, T: abs((new - old).sum()),
            ),
        ),
        Mistake(
            "some-states-tested",
            "stops as soon as one state has settled",
            "The largest change over all the states decides. Is it cleared or overwritten inside the loop over states?",
            *measuring(
                lambda new, old, T: abs(new - old)[-1],
                lambda new, old, T: abs(new - old)[live(T)][-1],
                lambda new, old, T: abs(new - old)[0],
                lambda new, old, T: abs(new - old).min(),
            ),
        ),
        Mistake(
            "stops-mid-sweep",
            "returns at the first state whose value does not change",
            "The others may still be moving. Finish the sweep, and then test its largest change.",
            _leaving_mid_sweep(right),
        ),
        Mistake(
            "change-of-the-largest",
            "tests the change of the largest value, not the largest change",
            "The best state may settle long before the others. Subtract state by state first.",
            replace(right, change=lambda new, old, T: abs(new.max() - old.max())),
        ),
        Mistake(
            "discount-by-sweep",
            "raises γ to the power of the sweep's number",
            "Every backup looks one step ahead. The discounts of the later steps are in V already.",
            *(_shrinking_discount(right, first_power) for first_power in (0, 1)),
        ),
        Mistake(
            "threshold-too-loose",
            "stops while the values are still moving",
            "Use the statement's threshold, on the change itself: many small changes add up. Note that `np.allclose` "
            "allows a relative error as well.",
            *(version for loose in (1e-1, 1e-2, 1e-3, 1e-4) for version in right.styles(threshold=loose)),
            *measuring(
                lambda new, old, T: (abs(new - old) - 1e-5 * abs(old)).max(),
                lambda new, old, T: ((new - old) ** 2).sum(),
            ),
        ),
        Mistake(
            "fixed-number-of-sweeps",
            "makes a fixed number of sweeps",
            "How many are needed depends on the world and on γ. Stop by the size of the change.",
            *(
                replace(right, count=count, in_place_from=style)
                for count in (len, lambda T: 10, lambda T: 20, lambda T: 50, lambda T: 100)
                for style in (0, MAX_SWEEPS)
            ),
        ),
        updates.INTEGER_ARRAY.shown_by(
            *right.styles(merge=lambda *tables: np.trunc(right.merge(*tables))), Raises(stuck.WHOLE_NUMBERS)
        ),
        updates.ROUNDS.shown_by(
            *(replace(right, finish=lambda V, Q, T, digits=digits: V.round(digits)) for digits in (1, 2, 3))
        ),
        Mistake(
            "returns-q",
            "returns a value for each state and action",
            "The statement asks for V, one number for each state.",
            replace(right, finish=lambda V, Q, T: Q),
        ),
        Mistake(
            "terminal-not-zero",
            "gives a terminal state a value other than 0",
            "Nothing follows it, so it is worth 0. If you skip such a state or its actions, what is left in its entry?",
            replace(right, finish=lambda V, Q, T: np.where(live(T), V, -np.inf)),
            replace(right, backup=_paying_again_at_the_end),
            replace(right, backup=lambda T, R, V, gamma: q_from_v(T, R, V, gamma) + ~T.any(axis=2)),
        ),
        *ENDLESS,
        backups.WRONG_ARGUMENTS,
        backups.AXES_MIXED,
        backups.ROW_FOR_NUMBER,
    ]


BLOWS_UP = Mistake(
    "values-blow-up",
    "never finishes, because its values grow without limit",
    "A new value replaces the old one, every sum starts again from 0, and every next state's value is weighted by "
    "its probability and by γ. Which of those is missing?",
    Raises(stuck.GROWING),
)
ENDLESS = [
    BLOWS_UP,
    Mistake(
        "change-not-reset",
        "never clears its largest change between sweeps",
        "Then it remembers the first sweep's for ever. Each sweep must measure its own.",
        Raises(stuck.FIRST_CHANGE_KEPT),
    ),
    Mistake(
        "settling-not-noticed",
        "finds the right values, but never notices that they have settled",
        "Compare each sweep with the one just before it, start the largest change from 0 each time, and check that "
        "the test can lead out of the loop.",
        Raises(stuck.SETTLED),
    ),
    Mistake(
        "values-not-carried",
        "repeats its first sweep for ever",
        "Each sweep must start from the values that the one before it produced.",
        Raises(stuck.FIRST_SWEEP),
    ),
]
