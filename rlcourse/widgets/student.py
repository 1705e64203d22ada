"""Running the student's function beside the reference, and saying whether they agree."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.drawing import AMBER, Mark, Yours, number
from rlcourse.exercises import guard
from rlcourse.validation import Floats
from rlcourse.widgets import controls
from rlcourse.widgets.screen import Note

SECONDS_FOR_RUNS = 0.5  # too long for a drag, so a widget makes them only on request
MEANWHILE = "The picture shows the reference."


class Comparison(NamedTuple):
    expected: Floats
    yours: Floats | None  # None unless the student's function gave a result
    parts_at: int | None  # the first index in time at which the two differ
    verdict: Note

    @property
    def differing(self) -> Floats | None:
        """The student's result, if it parts from the reference's."""
        return None if self.parts_at is None else self.yours

    def overlay(self, x: ArrayLike | None = None) -> list[Yours | Mark]:
        """For a chart over time, from `compare`: each of the student's curves, and where they first differ."""
        if self.yours is None:
            return []
        curves = [Yours(curve, x) for curve in self.yours.reshape(len(self.yours), -1).T]
        if self.parts_at is None:
            return [*curves]
        return [*curves, Mark(x=curves[0].xs[self.parts_at], label="first difference", colour=AMBER, dashed=False)]


class Student:
    """The student's answer to the exercise `name`, or None if the widget was given none.

    With `random=True` the answer draws its own random numbers, so it is drawn but not judged.
    """

    def __init__(self, name: str, answer: Function | None, random: bool = False) -> None:
        self.name, self.answer, self.random = name, answer, random
        self._runs: int | None = None
        self._given_up = Note("") if answer is None else None  # why the answer is not to be called

    def compare(self, work: Callable[[Function], ArrayLike], unit: str = "update", first: int = 1) -> Comparison:
        """Call `work(function)` with each function. Its result's first axis counts `unit`s from `first`."""
        expected = np.asarray(work(getattr(reference, self.name).__wrapped__), dtype=float)
        yours = self._attempt(work, expected.shape)
        if isinstance(yours, Note):
            return Comparison(expected, None, None, yours)
        return Comparison(expected, yours, *self._judge(expected, yours, unit, first))

    def compare_runs(
        self, work: Callable[[Function, int], ArrayLike], expected: Floats, unit: str = "episode"
    ) -> Comparison:
        """`work(function, n)` gives the first n rows of `expected`, [run, time]. A slow function gets fewer."""
        if self._runs is None:
            self._attempt_runs(work, expected[:1])
        yours = self._attempt_runs(work, expected[: self._runs or 1])
        if isinstance(yours, Note):
            return Comparison(expected, None, None, yours)
        parts_at, verdict = self._judge(expected[: len(yours)].swapaxes(0, 1), yours.swapaxes(0, 1), unit, 1)
        if len(yours) < len(expected):
            fewer = f" To keep up with the sliders, it ran {len(yours)} of the {len(expected)} runs."
            verdict = Note(verdict.text + fewer, verdict.tone)
        return Comparison(expected, yours, parts_at, verdict)

    def offer(self, label: str = "") -> dict[str, Any]:
        """For a frame: the switch `yours`, which asks for runs that are too slow for a slider."""
        return {} if self.answer is None else {"yours": controls.switch(label or f"run my {self.name}")}

    def _attempt_runs(self, work: Callable[[Function, int], ArrayLike], expected: Floats) -> Floats | Note:
        """Also settle how many runs there is time for. That changes only if it is far out, so curves hold still."""
        started = time.thread_time()
        yours = self._attempt(lambda function: work(function, len(expected)), expected.shape)
        affordable = max(int(len(expected) * SECONDS_FOR_RUNS / max(time.thread_time() - started, 1e-6)), 1)
        if not isinstance(yours, Note) and (self._runs is None or not 0.5 <= affordable / self._runs <= 2):
            self._runs = affordable
        return yours

    def _attempt(self, work: Callable[[Function], ArrayLike], shape: tuple[int, ...]) -> Floats | Note:
        if self._given_up is not None:
            return self._given_up

        def observe() -> Floats | Note:
            try:
                return results.as_array(work(self.answer), shape)  # type: ignore[arg-type]
            except results.Misshapen as problem:
                return Note(f"Your {self.name} cannot be drawn. {problem}\n{MEANWHILE}", "error")

        outcome = guard.attempt(self.name, self.answer, observe)
        if outcome.problem is None:
            return outcome.value
        if outcome.problem == "not-attempted":
            return Note(f"This is the reference. Write {self.name}, then run this cell again to see yours on top.")
        note = Note(f"Your {self.name} cannot be drawn. {outcome.detail}\n{MEANWHILE}", "error")
        if outcome.problem == "endless-loop":
            self._given_up = note  # or every move of a slider would wait for it again
        return note

    def _judge(self, expected: Floats, yours: Floats, unit: str, first: int) -> tuple[int | None, Note]:
        if self.random:
            return None, Note(
                f"Your {self.name} is drawn too. Its random draws are its own, so expect it to be close, not equal."
            )
        # Once the reference has diverged, rounding decides what comes out.
        differences = np.argwhere(~results.agree(yours, expected) & (np.abs(expected) < 1e12))
        if not len(differences):
            return None, Note(f"✓ Your {self.name} agrees with the reference here.", "agrees")
        place = tuple(differences[0])
        decimals = next((d for d in range(3, 9) if number(yours[place], d) != number(expected[place], d)), 9)
        got, wanted = number(yours[place], decimals), number(expected[place], decimals)
        where = f"{unit} {place[0] + first}: {got} instead of {wanted}"
        return int(place[0]), Note(f"✗ Your {self.name} first differs from the reference at {where}.", "differs")
