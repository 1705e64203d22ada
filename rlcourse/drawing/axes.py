"""Axes: from data to pixels, and where the ticks go."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.drawing import svg

FAR = 1e4  # pixels: browsers draw coordinates that are much larger wrongly, or not at all


@dataclass(frozen=True)
class Axis:
    """A label and limits. A limit left out fits the data; give both in a widget, to hold the scale still."""

    label: str = ""
    low: float | None = None
    high: float | None = None
    log: bool = False
    ticks: Mapping[Any, str] | None = None


class Scale:
    """An axis laid between two pixel positions."""

    def __init__(self, axis: Axis, data: NDArray, start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        data = data[np.isfinite(data) & (np.abs(data) < 1e100) & ((data > 0) | (not axis.log))]
        low, high = (data.min(), data.max()) if data.size else (1.0, 1.0)
        self.low = float(low if axis.low is None else axis.low)
        self.high = float(high if axis.high is None else axis.high)
        if axis.log and self.low <= 0:
            raise ValueError(f"The log axis {axis.label!r} must start above 0, not at {self.low:g}.")
        if self.high <= self.low:
            self.high = self.low + max(abs(self.low), 1.0)

    def __call__(self, values: ArrayLike) -> NDArray:
        """Pixel positions. NaN stays NaN; infinity lands far outside."""
        values, low, high = np.asarray(values, dtype=float), self.low, self.high
        with np.errstate(all="ignore"):
            if self.axis.log:
                values, low, high = np.log(np.maximum(values, 0)), math.log(low), math.log(high)
            return np.clip(self.start + (values - low) / (high - low) * (self.end - self.start), -FAR, FAR)

    def ticks(self, spacing: float) -> Mapping[float, str]:
        """Round values and their labels, at least `spacing` pixels apart."""
        if self.axis.ticks is not None:
            return self.axis.ticks
        most = max(abs(self.end - self.start) / spacing, 2)
        if self.axis.log:
            first, last = math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9)
            powers = range(first, last + 1, max(math.ceil((last - first) / most), 1))
            if len(powers) > 1:
                return {10.0**power: _power_of_ten(power) for power in powers}
        least = (self.high - self.low) / most
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least * (1 - 1e-9))
        multiples = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return {k * step: f"{k * step:.8g}".replace("-", "−") for k in multiples}


def _power_of_ten(power: int) -> str:
    return f"{10.0**power:g}" if -3 <= power <= 4 else f"10^{{{svg.number(power)}}}"
