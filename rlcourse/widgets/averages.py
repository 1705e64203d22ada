"""Widgets for lesson 01."""

import numpy as np

from rlcourse.call_graph import Function
from rlcourse.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    Axis,
    Bars,
    Dots,
    Exact,
    Line,
    Yours,
    beside,
    chart,
    number,
)
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.widgets import controls
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.student import Student

SCHEDULES = {
    "α = 0.1": (lambda n: 0.1, ORANGE),
    "α = 1/n^{0.7}": (lambda n: n**-0.7, GREEN),
    "α = 1/n": (lambda n: 1 / n, BLUE),
    "α = 1/2^{n}": (lambda n: 0.5**n, PINK),
}


def two_emas(ema: Function | None = None) -> Frame:
    """Two step sizes on one noisy series whose level jumps."""
    student = Student("ema", ema)
    times = np.arange(1, 121)
    level = np.where(times <= 60, 2.0, 8.0)

    def draw(first: float, second: float, noise: float, seed: int) -> Drawn:
        samples = level + noise * np.random.default_rng(seed).standard_normal(len(level))

        def estimates(ema: Function) -> Floats:
            return np.column_stack(
                [as_array(ema(samples.tolist(), alpha, 0.0), level.shape) for alpha in (first, second)]
            )

        result = student.compare(estimates, "sample")
        errors = np.sqrt(np.mean((result.expected.T - level) ** 2, axis=1))
        labels = [
            f"α_{{{i + 1}}} = {number(alpha)} (RMS error {errors[i]:.2f})" for i, alpha in enumerate((first, second))
        ]
        return chart(
            Dots(samples, label="samples", colour=GREY, opacity=0.7),
            Exact(level, label="true level"),
            Line(result.expected[:, 0], label=labels[0], colour=BLUE),
            Line(result.expected[:, 1], label=labels[1], colour=ORANGE),
            *result.overlay(),
            x=Axis("sample", 0, len(level)),
            y=Axis("value", -2, 12),
        ), result.verdict

    return Frame(
        draw,
        first=controls.slider("α₁", 0.5, 0, 1, colour=BLUE),
        second=controls.slider("α₂", 0.1, 0, 1, colour=ORANGE),
        noise=controls.slider("noise", 1.0, 0, 2, 0.1),
        seed=controls.seed(),
    )


def ema_weights(ema_weights: Function | None = None) -> Frame:
    """How much each of n samples, and the initial estimate, counts in the average."""
    student = Student("ema_weights", ema_weights)

    def draw(alpha: float, n: int) -> Drawn:
        result = student.compare(lambda weights: weights(n, alpha), "weight", first=0)
        weights, yours = result.expected, result.yours
        initial = chart(
            Bars(weights[0], colour=ORANGE, label="(1 − α)^{n}"),
            None if yours is None else Yours(yours[0], label=""),
            x=Axis("", 0.2, 1.8, ticks={1: "start"}),
            y=Axis("weight", 0, 1),
            title=f"Initial estimate: {weights[0]:.1%}",
            width=180,
        )
        samples = chart(
            Bars(weights[1:], label=f"α (1 − α)^{{n − i}}; the newest has {weights[-1]:.1%}"),
            Exact([weights[0]] * 2, [0.6, n + 0.4], label="the initial estimate's", colour=ORANGE),
            None if yours is None else Yours(yours[1:], joined=False),
            x=Axis("sample i (the newest is on the right)", ticks={i: str(i) for i in range(n, 0, -1 - n // 21)}),
            y=Axis("weight", 0, 1),
            title=f"The samples together: {weights[1:].sum():.1%}",
            width=660,
        )
        return beside(initial, samples), result.verdict

    return Frame(draw, alpha=controls.slider("α", 0.3, 0, 1, colour=BLUE), n=controls.slider("n", 6, 1, 30, 1))


def schedules(scheduled_ema: Function | None = None) -> Frame:
    """Four step-size schedules on the same samples, from an initial estimate far from their mean."""
    student = Student("scheduled_ema", scheduled_ema)
    mean, count = 10.0, 1000

    def draw(noise: float, seed: int) -> Drawn:
        samples = mean + noise * np.random.default_rng(seed).standard_normal(count)

        def estimates(average: Function) -> Floats:
            return np.column_stack(
                [
                    as_array(average(samples.tolist(), schedule, 0.0), samples.shape)
                    for schedule, _ in SCHEDULES.values()
                ]
            )

        result = student.compare(estimates, "sample")
        curves = zip(result.expected.T, SCHEDULES.items(), strict=True)
        return chart(
            *(Line(curve, label=label, colour=colour, width=2) for curve, (label, (_, colour)) in curves),
            Exact([mean, mean], [1, count], label="true mean"),
            *result.overlay(),
            x=Axis("samples so far, n", 1, count, log=True),
            y=Axis("estimate (starts at 0)", 0, 14),
        ), result.verdict

    return Frame(draw, noise=controls.slider("noise", 2.0, 0, 4, 0.1), seed=controls.seed())
