"""What a chart can hold. Each layer draws itself, and its sample for the legend."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.drawing import svg
from rlcourse.drawing.axes import Scale
from rlcourse.drawing.colours import BLUE, INK

DASHES = "7 5"


@dataclass
class Layer:
    """Values y at positions x, which are 1, 2, 3... unless given. One with a label is in the legend."""

    y: ArrayLike
    x: ArrayLike | None = None
    _: KW_ONLY
    label: str = ""
    colour: str = BLUE

    def __post_init__(self) -> None:
        self.ys = np.atleast_1d(np.asarray(self.y, dtype=float))
        self.xs = np.arange(1.0, len(self.ys) + 1) if self.x is None else np.atleast_1d(self.x).astype(float)
        if self.ys.ndim != 1 or self.xs.shape != self.ys.shape:
            raise ValueError(f"x and y must be flat and equally long, not {self.xs.shape} and {self.ys.shape}.")

    def extent(self) -> tuple[NDArray, NDArray]:
        """The values that the x axis and the y axis should reach."""
        return self.xs, self.ys

    def pixels(self, x: Scale, y: Scale) -> tuple[NDArray, NDArray]:
        known = ~np.isnan(self.xs) & ~np.isnan(self.ys)
        return x(self.xs[known]), y(self.ys[known])

    def draw(self, x: Scale, y: Scale) -> str:
        return self.shape(*self.pixels(x, y))

    def shape(self, xs: NDArray, ys: NDArray) -> str:
        raise NotImplementedError

    def sample(self) -> str:
        """The legend's sample: 22 px wide, centred on y = 0."""
        return self.shape(np.array([11.0]), np.zeros(1))


@dataclass(kw_only=True)
class Line(Layer):
    width: float = 2.4
    dashed: bool = False
    opacity: float = 1.0
    dots: bool = False

    def shape(self, xs: NDArray, ys: NDArray) -> str:
        stroke = svg.element(
            "polyline",
            points=_course(xs, ys),
            fill="none",
            stroke=self.colour,
            stroke_width=self.width,
            stroke_linejoin="round",
            stroke_dasharray=DASHES if self.dashed else None,
            opacity=self.opacity,
        )
        return stroke + (_dots(xs, ys, 4.5, self.colour, self.opacity) if self.dots or len(xs) == 1 else "")

    def sample(self) -> str:
        dashes = "8 5" if self.dashed else None
        stroke = svg.line((0, 0), (22, 0), self.colour, stroke_width=self.width, stroke_dasharray=dashes)
        return stroke + (svg.circle(11, 0, 4.5, fill=self.colour) if self.dots else "")


@dataclass(kw_only=True)
class Exact(Line):
    """The exact answer, which looks the same in every chart."""

    label: str = "exact"
    colour: str = INK
    width: float = 1.6
    dashed: bool = True
    opacity: float = 0.8


@dataclass(kw_only=True)
class Yours(Layer):
    """The student's result: a thin line with rings, through which the reference shows when they agree."""

    label: str = "yours"
    colour: str = INK
    joined: bool = True

    def shape(self, xs: NDArray, ys: NDArray) -> str:
        thread = svg.element("polyline", points=_course(xs, ys), stroke_width=0.8) if self.joined else ""
        _, spaced = np.unique(xs // 22, return_index=True) if len(xs) > 30 else (xs, np.arange(len(xs)))
        radius = 4 if len(xs) > 30 else 7
        rings = "".join(svg.circle(xs[i], ys[i], radius) for i in spaced)
        return svg.element("g", thread + rings, fill="none", stroke=self.colour, stroke_width=1.4)


@dataclass(kw_only=True)
class Dots(Layer):
    radius: float = 2.5
    opacity: float = 1.0

    def shape(self, xs: NDArray, ys: NDArray) -> str:
        return _dots(xs, ys, self.radius, self.colour, self.opacity)


@dataclass(kw_only=True)
class Band(Layer):
    """The region within `spread` of y."""

    spread: ArrayLike

    def extent(self) -> tuple[NDArray, NDArray]:
        """The outline: out along the lower edge and back along the upper."""
        with np.errstate(all="ignore"):
            low, high = self.ys - np.asarray(self.spread), self.ys + np.asarray(self.spread)
        known = ~np.isnan(low) & ~np.isnan(high)
        return np.r_[self.xs[known], self.xs[known][::-1]], np.r_[low[known], high[known][::-1]]

    def draw(self, x: Scale, y: Scale) -> str:
        xs, ys = self.extent()
        return svg.element("polygon", points=svg.pairs(x(xs), y(ys)), fill=self.colour, opacity=0.18)

    def sample(self) -> str:
        return svg.rect(0, -6, 22, 12, fill=self.colour, opacity=0.25)


@dataclass(kw_only=True)
class Bars(Layer):
    """Bars from zero, `width` wide in the units of x."""

    width: float = 0.8
    opacity: float = 0.9

    def extent(self) -> tuple[NDArray, NDArray]:
        return np.r_[self.xs - self.width / 2, self.xs + self.width / 2], np.r_[self.ys, 0]

    def draw(self, x: Scale, y: Scale) -> str:
        sides = x(self.xs - self.width / 2).tolist(), x(self.xs + self.width / 2).tolist()
        base = float(y(0))
        outline = "".join(
            f"M{left:.1f},{base:.1f}V{top:.1f}H{right:.1f}V{base:.1f}z"
            for left, right, top in zip(*sides, y(np.nan_to_num(self.ys)).tolist(), strict=True)
        )
        return svg.element("path", d=outline, fill=self.colour, opacity=self.opacity)

    def sample(self) -> str:
        return svg.rect(5, -6, 13, 13, rx=2, fill=self.colour, opacity=self.opacity)


def histogram(samples: ArrayLike, centres: ArrayLike, *, label: str = "", colour: str = BLUE) -> Bars:
    """The share of the samples nearest to each of the evenly spaced centres. The outer bars take the tails."""
    samples, centres = np.ravel(samples), np.asarray(centres, dtype=float)
    nearest = np.digitize(samples[~np.isnan(samples)], (centres[1:] + centres[:-1]) / 2)
    shares = np.bincount(nearest, minlength=len(centres)) / max(len(samples), 1)
    return Bars(shares, centres, width=0.9 * (centres[1] - centres[0]), label=label, colour=colour)


@dataclass(kw_only=True)
class Mark:
    """A labelled rule right across the chart, upright at `x` or level at `y`."""

    x: float | None = None
    y: float | None = None
    label: str = ""
    colour: str = INK
    dashed: bool = True
    row: int = 0  # moves an upright rule's label down, clear of another's
    left: bool = False  # puts an upright rule's label on its left, as if there were no room on its right

    def extent(self) -> tuple[NDArray, NDArray]:
        return np.array([self.x], dtype=float), np.array([self.y], dtype=float)

    def draw(self, x: Scale, y: Scale) -> str:
        if self.x is not None:
            at = float(x(self.x))
            ends = (at, y.start), (at, y.end)
            fits = not self.left and at + svg.text_width(self.label) + 8 < x.end
            place = at + (9 if fits else -9), y.end + 10 + 18 * self.row, "start" if fits else "end"
        else:
            at = float(y(np.array(self.y, dtype=float)))
            ends = (x.start, at), (x.end, at)
            place = x.end - 4, at + (12 if at < y.end + 20 else -11), "end"
        if np.isnan(at):
            return ""
        rule = svg.line(*ends, self.colour, stroke_width=1.6, stroke_dasharray=DASHES if self.dashed else None)
        return rule + svg.text(place[0], place[1], self.label, place[2], **svg.HALO)


def _course(xs: NDArray, ys: NDArray) -> str:
    """A line's points, without those that stay on the pixel of the one before."""
    moves = np.ones(len(xs), dtype=bool)
    moves[1:-1] = (np.diff(xs[:-1].round()) != 0) | (np.diff(ys[:-1].round()) != 0)
    return svg.pairs(xs[moves], ys[moves])


def _dots(xs: NDArray, ys: NDArray, radius: float, colour: str, opacity: float) -> str:
    """One path of round caps, which a browser draws far sooner than as many circles."""
    path = svg.pairs(xs, ys, "M%.1f,%.1fh0")
    return svg.element("path", d=path, stroke=colour, stroke_width=2 * radius, stroke_linecap="round", opacity=opacity)
