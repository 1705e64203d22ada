"""Exercises whose answer is a value, not a function: hand traces and puzzles."""

import hashlib
import itertools
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import guard
from rlcourse.exercises.exercise import Exercise, Observation
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, edited
from rlcourse.exercises.verdicts import Failure
from rlcourse.validation import Floats

Pick = Callable[[Sequence[Any]], Any]  # one of the options, fixed by the student's id

ID_ADVICE = "Type your id into the `student_id` cell, and run it."
VALUE_ADVICE = "Replace None in the cell above, run that cell, then run this one again."


def normal_id(student_id: Any) -> str:
    """The id as it is hashed and compared: trimmed and case-folded."""
    return "" if student_id is None else unicodedata.normalize("NFKC", str(student_id)).strip().casefold()[:200]


class Given(SimpleNamespace):
    """A student's own numbers, as attributes. It displays as the statement."""

    def __init__(self, statement: str, **numbers: Any) -> None:
        super().__init__(_statement=statement, **numbers)

    def _repr_markdown_(self) -> str:
        return self._statement

    def __repr__(self) -> str:
        return self._statement


@dataclass(frozen=True, eq=False)
class HandTrace(Exercise):
    """A few updates worked by hand, on numbers that come from a hash of the exercise's name and the id."""

    name: str
    section: str
    function: Function  # the reference that gives the answer from the drawn arguments
    draw: Callable[[Pick], dict[str, Any]]  # its arguments, by name and in order
    statement: Callable[..., str]  # Markdown, from those arguments
    labels: Sequence[str]  # what each number of the answer is
    mistakes: Sequence[Mistake] = ()
    asked: Callable[[Any], Any] = lambda result: result  # the part of the function's result to hand in
    decimals: int = 2

    @property
    def variable(self) -> str:
        return "answer"

    def arguments(self, student_id: Any) -> dict[str, Any]:
        draws = itertools.count()

        def pick(options: Sequence[Any]) -> Any:
            digest = hashlib.sha256(f"{self.name}:{normal_id(student_id)}:{next(draws)}".encode()).digest()
            return options[int.from_bytes(digest) % len(options)]

        return self.draw(pick)

    def given(self, student_id: Any) -> Given:
        if not normal_id(student_id):
            return Given(f"*Your numbers will appear here.* {ID_ADVICE} Then run this cell again.")
        arguments = self.arguments(student_id)
        return Given(self.statement(**arguments), **arguments)

    def solve(self, student_id: Any, function: Function | None = None) -> Floats:
        result = (function or self.function)(*self.arguments(student_id).values())
        return np.asarray(self.asked(result), dtype=float).ravel()

    def observe(self, answer: Any, seed: int, student_id: Any = None) -> Observation:
        return {"answer": None if guard.is_unattempted(answer) else results.plain(answer), "id": normal_id(student_id)}

    @guard.no_warnings()
    def judge(self, observation: Observation, seed: int) -> Failure | None:
        answer, student_id = observation["answer"], observation["id"]
        if answer is None:
            return self.not_attempted(VALUE_ADVICE if student_id else f"{ID_ADVICE} Your numbers then appear.")
        if not student_id:
            return self.wrong("", f"Your numbers depend on your id, and it is blank. {ID_ADVICE}", "blank-id")
        try:
            got = results.read(answer if isinstance(answer, list | dict) else [answer], (len(self.labels),))
        except results.Misshapen as error:
            return self.wrong(str(error), f"Give [{', '.join(self.labels)}] as numbers.", "wrong-shape")
        close = self._close(got, self.solve(student_id))
        if close.all():
            return None
        first = int(np.argmin(close))
        shown = f"{self.labels[first]} is not {got[first]:g}"
        matching = [mistake for mistake in self.mistakes if self._explains(mistake, got, student_id)]
        if len(matching) == 1:
            (mistake,) = matching
            text = f"Your numbers match working that {mistake.does}. {mistake.why} {self.see(mistake.section)}"
            return self.wrong(shown, text, mistake.name)
        text = f"Write out each update in turn, and round only at the end, to {self.decimals} decimals."
        return self.wrong(shown, f"{text} {self.see()}")

    def _close(self, got: Floats, exact: Floats) -> Any:
        """Either way of rounding a half is right."""
        return np.abs(got - exact) <= 0.5 * 10**-self.decimals + 1e-9

    def _explains(self, mistake: Mistake, got: Floats, student_id: str) -> bool:
        for version in mistake.versions:
            if not isinstance(version, Raises):
                theirs = self.solve(
                    student_id, edited(self.function, version) if isinstance(version, Edit) else version
                )
                if theirs.shape == got.shape and self._close(got, theirs).all():
                    return True
        return False


class Objection(NamedTuple):
    """Why an answer to a puzzle is not right."""

    finding: str
    explanation: str
    mistake: str | None = None


Slips = Mapping[str, tuple[float, str]]  # by a mistake's name: the number that it leads to, and why that is wrong


def name_slip(got: float, within: float, slips: Slips, finding: str, hint: str) -> Objection:
    """The objection to a wrong number: the first slip that leads to it, or else the `hint`."""
    for name, (value, why) in slips.items():
        if abs(got - value) <= within:
            return Objection(finding, why, name)
    return Objection(finding, hint)


@dataclass(frozen=True, eq=False)
class Puzzle(Exercise):
    """An inverse or find-the-bug problem: any value with the stated property is right."""

    name: str
    section: str
    objection: Callable[[Any], Objection | None]  # given the plain answer; may raise results.Misshapen
    form: str  # completes "The answer must be ..."

    def observe(self, answer: Any, seed: int, student_id: Any = None) -> Observation:
        return None if guard.is_unattempted(answer) else results.plain(answer)

    @guard.no_warnings()
    def judge(self, observation: Observation, seed: int) -> Failure | None:
        if observation is None:
            return self.not_attempted(VALUE_ADVICE)
        try:
            objection = self.objection(observation)
        except results.Misshapen as error:
            return self.wrong(str(error), f"The answer must be {self.form}.", "wrong-shape")
        if objection is None:
            return None
        return self.wrong(objection.finding, f"{objection.explanation} {self.see()}", objection.mistake)
