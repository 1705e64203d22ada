"""A coding exercise: call the answer on cases, compare it with the reference, and name the mistake.

`Coding` serves a function that returns a number or a table. Another kind of exercise overrides `call` (what to
keep from one call) and `fault` (whether that is right), and `matches` if its mistakes are not plain variants.
"""

import copy
import functools
import inspect
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import guard, showing
from rlcourse.exercises.exercise import Exercise, Observation
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.known.python import EVERYWHERE
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, Version, edited
from rlcourse.exercises.verdicts import Failure

Case = dict[str, Any]  # the arguments, by name and in order
Traits = Mapping[str, Callable[[Case], Any]]  # each key completes "Every failing case has ..."

TELLING_SHARE = 0.75  # a trait is worth a mention if this share of the cases that have it fail

ADVICE = {
    "missing-return": "Your function returned None. Does every path through it end in a `return`?",
    "wrong-shape": "The result does not have the shape that the statement asks for.",
    "not-a-number": "The result holds NaN or infinity. Look for a division by zero, or the mean of nothing.",
    "endless-loop": "Your function does not finish. Check that the condition which ends each loop can come true.",
    "calls-reference": "The reference is there to read, but an answer may only call it for earlier exercises.",
    "error": "Your function raised an error on this case.",
}


class Fault(NamedTuple):
    """What is wrong in one case. `problem` is a key of the exercise's advice, if one applies."""

    label: str
    text: str
    problem: str | None = None


@dataclass(frozen=True, eq=False)
class Coding(Exercise):
    function: Function  # the reference
    section: str
    draw_cases: Callable[[Generator], list[Case]]  # small to large; the seed varies numbers, never kinds
    mistakes: Sequence[Mistake] = ()
    traits: Traits = field(default_factory=dict)
    result: str = "result"  # what the statement calls it
    tolerance: float = results.ABSOLUTE_TOLERANCE
    advice: Mapping[str, str] = field(default_factory=dict)  # adds to ADVICE, or words it for this exercise

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.function.__name__

    def cases(self, seed: int) -> list[Case]:
        return _cases(self, seed)

    # Observing

    def call(self, answer: Function, case: Case) -> Any:
        """What to keep from calling `answer` on its own copy of a case."""
        return answer(*case.values())

    @guard.no_warnings()
    def observe(self, answer: Any, seed: int, student_id: Any = None) -> Observation:
        run = functools.partial(self._outcomes, answer, seed)
        return guard.attempts(self.name, answer, run, lambda outcomes: self._passes(outcomes, seed))

    def _outcomes(self, answer: Function, seed: int) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for case in self.cases(seed):
            work = functools.partial(self._keep, answer, _fresh(case))
            outcomes.append(guard.guarded(self.name, answer, work, may_doze=bool(outcomes)))
            if outcomes[-1].problem in ("not-attempted", "endless-loop", "calls-reference"):
                break
        return outcomes

    def _keep(self, answer: Function, case: Case) -> Any:
        return results.plain(self.call(answer, case))

    # Judging

    def expected(self, case: Case) -> Any:
        """What `fault` needs from the reference. It is computed once for each case."""
        return np.asarray(self.call(inspect.unwrap(self.function), case), dtype=float)

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        """What is wrong with the plain data `got`, if anything."""
        return table_fault(self.result, got, expected, self.tolerance)

    def variant_outcome(self, variant: Function, case: Case) -> Outcome:
        """A mistaken variant's plain result, or its kind of error. It is worked out once for a whole class."""
        return _variant_outcome(self, variant, Identical(case))

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        """Whether a mistaken `variant` of the reference behaves as the answer did on this case."""
        theirs = self.variant_outcome(variant, case)
        if theirs.problem:
            return outcome.problem == "error" and outcome.detail.startswith(theirs.detail)
        return outcome.problem is None and self.same(outcome.value, theirs.value)

    def same(self, got: Any, theirs: Any) -> bool:
        """Whether the answer's plain data equals a variant's."""
        try:
            table = np.array(theirs, dtype=float)
            return bool(results.agree(results.read(got, table.shape), table, self.tolerance).all())
        except (TypeError, ValueError):
            return False

    @guard.no_warnings()  # wrong answers and mistaken variants overflow and divide by zero
    def judge(self, observation: Observation, seed: int) -> Failure | None:
        attempts = [[Outcome(*outcome) for outcome in outcomes] for outcomes in observation]
        if any(self._passes(outcomes, seed) for outcomes in attempts):
            return None
        return self._explain(attempts[0], seed)

    def _passes(self, outcomes: list[Outcome], seed: int) -> bool:
        return len(outcomes) == len(self.cases(seed)) and not any(self._faults(outcomes, seed))

    def _faults(self, outcomes: list[Outcome], seed: int) -> Iterator[Fault | None]:
        return (
            Fault("error" if outcome.problem == "error" else "stopped", outcome.detail, outcome.problem)
            if outcome.problem
            else self.fault(case, outcome.value, expected)
            for case, expected, outcome in zip(self.cases(seed), _expected(self, seed), outcomes, strict=False)
        )

    # Explaining

    def describe(self, case: Case) -> showing.Rows:
        return showing.case_rows(case)

    def _explain(self, outcomes: list[Outcome], seed: int) -> Failure:
        advice = {**ADVICE, **self.advice}
        if outcomes[-1].problem == "not-attempted":
            return self.not_attempted("Write it in the cell above, run that cell, then run this one again.")
        if outcomes[-1].problem == "calls-reference":
            return self.wrong("", f"{outcomes[-1].detail} {advice['calls-reference']}", "calls-reference")
        cases, faults = self.cases(seed), list(self._faults(outcomes, seed))
        case, fault = next((case, fault) for case, fault in zip(cases, faults, strict=False) if fault)
        shown = showing.layout([*self.describe(case), (fault.label, fault.text)])
        for mistake in [*self.mistakes, *EVERYWHERE]:
            for version in mistake.versions:
                if self._explains(version, cases, outcomes, faults):
                    opening = (
                        "It looks as if your function"
                        if isinstance(version, Raises)
                        else "Your results match a version that"
                    )
                    see = "" if mistake in EVERYWHERE else f" {self.see(mistake.section)}"
                    return self.wrong(shown, f"{opening} {mistake.does}. {mistake.why}{see}", mistake.name)
        pattern = self._in_common(cases, faults)
        if fault.problem:
            name = None if fault.problem == "error" else fault.problem
            return self.wrong(shown, f"{advice[fault.problem]} {pattern}".strip(), name)
        count = f"{sum(map(bool, faults))} of {len(faults)} cases fail, and this is the smallest."
        return self.wrong(shown, " ".join(filter(None, [count, pattern, "Work it by hand.", self.see()])))

    def _explains(
        self, version: Version, cases: list[Case], outcomes: list[Outcome], faults: list[Fault | None]
    ) -> bool:
        """A mistake is named only if it accounts for every case."""
        if isinstance(version, Raises):
            return all(fault.problem and version.pattern.search(fault.text) for fault in faults if fault)
        if all(outcome.problem for outcome in outcomes) or len(outcomes) < len(cases):
            return False  # too little to go on
        variant = edited(self.function, version) if isinstance(version, Edit) else version
        return all(self.matches(variant, case, outcome) for case, outcome in zip(cases, outcomes, strict=True))

    def _in_common(self, cases: list[Case], faults: list[Fault | None]) -> str:
        """The rarest trait that every failing case has, if most cases with it fail and some others pass."""
        failing = {i for i, fault in enumerate(faults) if fault}
        holders = {text: {i for i, case in enumerate(cases) if has(case)} for text, has in self.traits.items()}
        telling = [
            text
            for text, held in holders.items()
            if failing <= held and TELLING_SHARE * len(held) <= len(failing) and len(held) < len(faults) == len(cases)
        ]
        if not telling:
            return ""
        return f"Every failing case has {min(telling, key=lambda text: len(holders[text]))}; the cases without pass."


def table_fault(label: str, got: Any, expected: Any, tolerance: float = results.ABSOLUTE_TOLERANCE) -> Fault | None:
    """The first entry in which the plain data `got` differs from the array `expected`."""
    if got is None:
        return Fault(label, f"expected {showing.value_text(expected.tolist())}, got None", "missing-return")
    try:
        table = results.read(got, expected.shape)
    except results.Misshapen as error:
        return Fault(label, str(error), "wrong-shape")
    differs = ~results.agree(table, expected, tolerance)
    if not differs.any():
        return None
    place = tuple(np.argwhere(differs)[0].tolist())
    text = f"expected {showing.number(expected[place])}, got {showing.number(table[place])}"
    return Fault(f"{label}{list(place) or ''}", text, None if np.isfinite(table[place]) else "not-a-number")


def _fresh(case: Case) -> Case:
    return {name: _copy(value) for name, value in case.items()}


def _copy(value: Any) -> Any:
    """A deep copy that does not spend its time on Steps, which cannot change."""
    if isinstance(value, list):
        return [_copy(item) for item in value]
    return value if isinstance(value, tuple | int | float) else copy.deepcopy(value)


class Identical:
    """A case, or other data that cannot be hashed, as the key of a cache."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identical) and other.value is self.value


@functools.lru_cache(maxsize=20_000)
def _variant_outcome(exercise: Coding, variant: Function, key: Identical) -> Outcome:
    try:
        return Outcome(exercise._keep(variant, _fresh(key.value)))
    except Exception as error:
        return Outcome(None, "error", type(error).__name__)


@functools.lru_cache(maxsize=256)
def _cases(exercise: Coding, seed: int) -> list[Case]:
    return exercise.draw_cases(np.random.default_rng([seed, zlib.crc32(exercise.name.encode())]))


@functools.lru_cache(maxsize=256)
def _expected(exercise: Coding, seed: int) -> list[Any]:
    return [exercise.expected(_fresh(case)) for case in exercise.cases(seed)]
