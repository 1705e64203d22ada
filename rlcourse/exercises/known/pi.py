"""Known mistakes in estimating π. Each is known by the distribution of its estimates."""

import math

import numpy as np

from rlcourse import results
from rlcourse.exercises.darts import BySize, Darts, Symptom
from rlcourse.exercises.known import updates
from rlcourse.exercises.known.returns import CARET
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.validation import Floats


def shares(*chances: float) -> list[Darts]:
    return [Darts(share) for share in chances]


def in_ball(dimensions: int) -> float:
    """The chance that so many uniform numbers have squares that add up to less than 1."""
    return math.exp(dimensions / 2 * math.log(math.pi / 4) - math.lgamma(dimensions / 2 + 1))


def one_coordinate_shared(n: int) -> Symptom:
    """Estimates that could be right one by one, and are on average, but whose spread stays near 0.9."""

    def shows_in(got: Floats) -> bool:
        possible = results.agree(got[:, None], Darts().possible(n)).any(axis=1).all()
        standard_error = np.sqrt((0.8 + 1.9 / n) / len(got))
        return bool(possible and abs(got.mean() - np.pi) < 5 * standard_error and got.std() > 0.25)

    return Symptom(lambda n, rng: 4 * rng.binomial(n, np.sqrt(1 - rng.random() ** 2)) / n, shows_in)


ESTIMATE_PI = [
    Mistake(
        "all-inside",
        "counts every point as inside",
        "Points must be able to land in the corner of the square that the disc leaves out, and then fail your test.",
        *shares(1),
    ),
    Mistake(
        "none-inside",
        "never counts a point",
        "Does the count grow when a point is inside, and are the points drawn from the square that holds the disc?",
        *shares(0),
    ),
    Mistake(
        "n-points-ignored",
        "is close to π even when it is given a single point",
        "One point is inside or it is not. Draw exactly `n_points` points, and work from them alone.",
        Symptom(lambda n, rng: np.pi + rng.normal(0, 0.05), lambda got: np.median(abs(got - np.pi)) < 0.25),
    ),
    Mistake(
        "fixed-number-of-points",
        "has a fixed number where `n_points` belongs",
        "The loop and the division must both use the number that you are given.",
        Darts(points=lambda n: 100),
        Darts(points=lambda n: 1000),
        Darts(estimate=lambda hits, n: 4 * hits / 100),
        Darts(estimate=lambda hits, n: 4 * hits / 1000),
    ),
    Mistake(
        "wrong-axis",
        "adds up the squares of different points",
        "Each point has a distance of its own, from its own two coordinates. Check the `axis` of your sum or norm.",
        BySize(lambda n: Darts(min(in_ball(n), 1), lambda n: 2, lambda hits, n: 2 * hits)),
        BySize(lambda n: Darts(min(in_ball(n), 1), lambda n: 2)),
        BySize(lambda n: Darts(in_ball(2 * n), lambda n: 1, lambda hits, n: 4 * hits)),
        BySize(lambda n: Darts(in_ball(2 * n), lambda n: 1)),
    ),
    Mistake(
        "length-of-where",
        "always finds exactly one point inside",
        "`np.where` and `np.nonzero` give a tuple of arrays, so its `len` is not the number of points that they found.",
        Darts(1, lambda n: 1),
    ),
    Mistake(
        "same-every-time",
        "gives the same result on every call",
        "Each call needs fresh random points, and its result must depend on them. Is a seed set inside the function?",
        Symptom(lambda n, rng: Darts()(n, np.random.default_rng(0)), lambda got: (got == got[0]).all()),
    ),
    Mistake(
        "share-not-scaled",
        "does not scale the share of points inside correctly",
        "That share estimates the area of the quarter disc. How does this area compare with π?",
        Darts(estimate=lambda hits, n: hits / n),
        Darts(estimate=lambda hits, n: hits / n / 4),
        Darts(estimate=lambda hits, n: 2 * hits / n),
        Darts(estimate=lambda hits, n: 16 * hits / n),
        Darts(estimate=lambda hits, n: np.pi * hits / n),
    ),
    Mistake(
        "count-not-share",
        "does not divide by the number of points",
        "It is the share of points inside that estimates an area, not their number.",
        Darts(estimate=lambda hits, n: 4 * hits),
        Darts(estimate=lambda hits, n: hits),
    ),
    Mistake(
        "wrong-ratio",
        "takes another ratio than the points inside to all the points",
        "The disc is being compared with the whole square, of which it is a part.",
        Darts(estimate=lambda hits, n: 4 * hits / (n - hits)),
        Darts(estimate=lambda hits, n: hits / (n - hits)),
        Darts(estimate=lambda hits, n: 4 * n / hits),
    ),
    Mistake(
        "off-by-one",
        "is out by one in the points that it draws, counts or divides by",
        "Check where your counts start and where your loop stops.",
        Darts(points=lambda n: n - 1),
        Darts(points=lambda n: n + 1),
        Darts(points=lambda n: n + 1, estimate=lambda hits, n: 4 * hits / (n + 1)),
        Darts(estimate=lambda hits, n: 4 * (hits + 1) / n),
        Darts(estimate=lambda hits, n: 4 * hits / (n + 1)),
        Darts(estimate=lambda hits, n: 4 * hits / (n - 1)),
    ),
    Mistake(
        "one-point-reused",
        "lets a single point decide the whole estimate",
        "Every one of the points must be drawn afresh, and tested on its own.",
        Darts(points=lambda n: 1, estimate=lambda hits, n: 4 * hits),
    ),
    Mistake(
        "one-point-counted",
        "counts at most one point",
        "The count has to build up over all the points. Check your indentation, and where the count is set.",
        Darts(points=lambda n: 1),
        Darts(estimate=lambda hits, n: 4 * np.minimum(hits, 1) / n),
    ),
    Mistake(
        "floor-division",
        "rounds its result down to a whole number",
        "Both `//` and `int` drop the fraction.",
        Darts(estimate=lambda hits, n: 4 * hits // n),
        Darts(estimate=lambda hits, n: 4 * (hits // n)),
    ),
    updates.ROUNDS.shown_by(
        Darts(estimate=lambda hits, n: np.round(4 * hits / n, 2)),
        Darts(estimate=lambda hits, n: np.round(4 * hits / n, 3)),
    ),
    Mistake(
        "counts-outside",
        "counts the points outside the disc",
        "A point is inside when it is no further than 1 from the centre.",
        Darts(1 - np.pi / 4, rival=np.pi / 16),
    ),
    Mistake(
        "not-a-circle",
        "tests against another shape than a circle",
        "Distance comes from the squares of both coordinates, each squared before they are added.",
        *shares(1 / 2, 2 / 3, 1 / 3, 1 / 8, 7 / 8),  # x + y, x² + y, x² + 2y, 2x + 2y; and x + y from -1 to 1
    ),
    Mistake(
        "one-draw-for-both",
        "uses the same number for both coordinates",
        "Those points all lie on the diagonal. To cover the square, x and y must be drawn and used separately.",
        *shares(np.sqrt(1 / 2)),
    ),
    Mistake(
        "coordinate-drawn-twice",
        "multiplies two different draws in place of squaring one",
        "Every call of `rng.random()` gives a new number. Draw a coordinate once, and keep it.",
        *shares(7 / 4 - np.pi**2 / 12),
    ),
    Mistake(
        "whole-coordinates",
        "draws whole numbers as coordinates",
        "Those points land only on the corners. A coordinate can be any fraction.",
        *shares(3 / 4, 1 / 4),
    ),
    Mistake(
        "square-and-disc-mismatched",
        "finds far too few points inside",
        "The share is π/4 only if the points are uniform, not bell-shaped, and the disc just fits the square.",
        *shares(np.pi / 8, np.pi / 16),  # normal draws give 0.393, as does a squared radius of 1/2
    ),
    Mistake(
        "points-not-independent",
        "is near π on average, but varies far too much for so many points",
        "Its points have something in common. Is one coordinate drawn only once, and then used for them all?",
        BySize(one_coordinate_shared),
    ),
    CARET,
    Mistake(
        "generator-misused",
        "asks `rng` for something that it does not have",
        "It is a numpy `Generator`, whose methods include `random` and `uniform`.",
        Raises(r"^(AttributeError|TypeError): '[\w.]*Generator' object"),
    ),
    Mistake(
        "if-on-an-array",
        "puts a whole array of points into one `if`",
        "An `if` decides one thing. Test the points one at a time, or count the true entries of the array.",
        Raises("^ValueError: The truth value of an array"),
    ),
]
