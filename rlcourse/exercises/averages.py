"""The exercises of 01_ema."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.exercises import drawn
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding, Traits
from rlcourse.exercises.known import averages as known
from rlcourse.exercises.known.running_mean import RUNNING_MEAN
from rlcourse.exercises.known.weights import WEIGHTS
from rlcourse.exercises.showing import value_text

SERIES = [
    (1, "positive"),
    (2, "positive"),
    (3, "whole"),
    (3, "negative"),
    (4, "sparse"),
    (5, "mixed"),
    (6, "whole"),
    (8, "large"),
    (40, "mixed"),
]
TRAITS: Traits = {
    "more than one sample": lambda case: len(case["samples"]) > 1,
    "more than two samples": lambda case: len(case["samples"]) > 2,
    "only whole numbers as samples": lambda case: all(isinstance(x, int) for x in case["samples"]),
    "a sample that is not a whole number": lambda case: any(x % 1 for x in case["samples"]),
    "a negative sample": lambda case: min(case["samples"]) < 0,
    "a sample of 0": lambda case: 0 in case["samples"],
    "a repeated sample": lambda case: len(set(case["samples"])) < len(case["samples"]),
    "an initial estimate other than 0": lambda case: case.get("initial", 0) != 0,
    "an initial estimate of 0": lambda case: case.get("initial") == 0,
    "alpha = 0 or 1": lambda case: case.get("alpha") in (0, 1),
}


def series_cases(rng: Generator) -> list[Case]:
    cases = [{"samples": drawn.numbers(rng, n, kind)} for n, kind in SERIES]
    first, second = drawn.numbers(rng, 2)
    cases.insert(6, {"samples": [first, first, second, first, -3 * first - second]})
    return cases


def _initial(rng: Generator, i: int) -> float:
    """Fractional, an int or 0, in turn."""
    return (drawn.numbers(rng, 1, "negative")[0], -drawn.numbers(rng, 1, "whole")[0], 0)[i % 3]


def ema_cases(rng: Generator) -> list[Case]:
    cases = [
        {**case, "alpha": drawn.one_of(rng, drawn.ALPHAS), "initial": _initial(rng, i)}
        for i, case in enumerate(series_cases(rng))
    ]
    cases[5:5] = [{"samples": drawn.numbers(rng, 4), "alpha": alpha, "initial": 1.5} for alpha in (0.9, 1.0, 0.0)]
    return cases


def weight_cases(rng: Generator) -> list[Case]:
    cases = [{"n": n, "alpha": drawn.one_of(rng, drawn.ALPHAS)} for n in (1, 2, 3, 4)]
    cases += [{"n": 4, "alpha": alpha} for alpha in (1.0, 0.0)]
    return cases + [
        {"n": int(rng.integers(n, 2 * n)), "alpha": int(rng.integers(lo, lo + 40)) / 100}
        for n, lo in ((5, 55), (20, 2))
    ]


@dataclass(frozen=True)
class Schedule:
    """Step sizes that print as their formula."""

    scale: float
    offset: int
    power: float

    def __call__(self, n: int) -> float:
        if np.any(np.mod(n, 1)):
            raise ValueError(f"the schedule was asked for sample number {n}")
        return self.scale / (n + self.offset) ** self.power

    def __repr__(self) -> str:
        below = f"(n + {self.offset})" if self.offset else "n"
        return f"lambda n: {self.scale:g} / {below}" + (f"**{self.power:g}" if self.power != 1 else "")


def schedule_cases(rng: Generator) -> list[Case]:
    def schedule(i: int) -> Schedule:
        scale = drawn.one_of(rng, (0.6, 0.7, 0.8, 0.9))
        return Schedule(*((scale, 0, 1), (scale, 1, 1), (2, 2, 1), (1, 0, 1), (scale, 1, 0.7))[i % 5])

    return [{**case, "schedule": schedule(i), "initial": _initial(rng, i)} for i, case in enumerate(series_cases(rng))]


def trace_numbers(pick: Pick) -> dict[str, Any]:
    samples = [pick(range(11, 20)), pick(range(21, 30)), pick(range(2, 10))]
    return {"samples": samples, "alpha": pick((0.1, 0.2, 0.3, 0.4)), "initial": pick(range(30, 60, 5))}


def trace_statement(samples: list[int], alpha: float, initial: int) -> str:
    return f"Start from $V_0 = {initial}$, with $\\alpha = {alpha}$. The samples are {value_text(samples)}."


JUMP_SAMPLES, JUMP_SHARE, NOISE_SHARE = 20, 0.9, 0.25


def thermostat_objection(answer: Any) -> Objection | None:
    alpha = float(results.read(answer, ()))
    if not 0 < alpha <= 1:
        return Objection(f"alpha = {alpha:g}", "A step size lies above 0, and is at most 1.", "not-a-step-size")
    covered, noise = 1 - (1 - alpha) ** JUMP_SAMPLES, (alpha / (2 - alpha)) ** 0.5
    if covered < JUMP_SHARE - 1e-9:
        finding = f"alpha = {alpha:g} covers {covered:.2%} of a jump in {JUMP_SAMPLES} readings"
        return Objection(finding, "That is too slow: the old level keeps too much of the weight.", "too-slow")
    if noise > NOISE_SHARE + 1e-9:
        finding = f"alpha = {alpha:g} leaves {noise:.2%} of the noise's standard deviation"
        return Objection(finding, "That is too jumpy: the newest reading has too much of the weight.", "too-noisy")
    return None


ADVICE = {
    "missing-return": "Your function returned None. Does every path through it end in a `return`? And `append` changes "
    "its list but gives None, so do not keep or return what it gives."
}

EXERCISES = (
    Coding(
        reference.running_mean,
        "The mean, one sample at a time",
        series_cases,
        RUNNING_MEAN,
        TRAITS,
        "means",
        advice=ADVICE,
    ),
    Coding(reference.ema, "A constant step size", ema_cases, known.EMA, TRAITS, "estimates", advice=ADVICE),
    HandTrace(
        "ema_trace",
        "A constant step size",
        reference.ema,
        trace_numbers,
        trace_statement,
        ["V1", "V2", "V3"],
        known.EMA,
    ),
    Coding(
        reference.ema_weights,
        "Where the weight goes",
        weight_cases,
        WEIGHTS,
        {"n above 1": lambda case: case["n"] > 1, "alpha = 0 or 1": TRAITS["alpha = 0 or 1"]},
        "weights",
        advice=ADVICE,
    ),
    Puzzle("thermostat_alpha", "Tracking against smoothing", thermostat_objection, "one number"),
    Coding(
        reference.scheduled_ema,
        "Step-size schedules",
        schedule_cases,
        known.SCHEDULED,
        TRAITS,
        "estimates",
        advice=ADVICE,
    ),
)
