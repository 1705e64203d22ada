import math
import random

import numpy as np

from tests.bank import right, wrong


@right
def loop(n_points, rng):
    inside = 0
    for _ in range(n_points):
        x, y = rng.random(), rng.random()
        if x * x + y * y <= 1:
            inside += 1
    return 4 * inside / n_points


@right
def norms_of_rows(n_points, rng):
    return 4 * np.mean(np.linalg.norm(rng.random((n_points, 2)), axis=1) < 1)


@right
def far_corner_in_float32(n_points, rng):
    x, y = rng.random((2, n_points), dtype=np.float32)
    return np.float32(4) * (np.hypot(1 - x, 1 - y) <= 1).mean(dtype=np.float32)


@right
def under_the_curve(n_points, rng):
    x, y = rng.uniform(0, 1, n_points), rng.uniform(size=n_points)
    return np.where(y < np.sqrt(1 - x**2), 4, 0).mean()


@right
def global_numpy_draws(n_points, rng):
    return 4 * np.count_nonzero(abs(np.random.rand(n_points) + 1j * np.random.rand(n_points)) < 1) / n_points


@right
def standard_library_draws(n_points, rng):
    return 4 * sum(math.hypot(random.random(), random.random()) < 1 for _ in range(n_points)) / n_points


@right
def running_mean_of_scores(n_points, rng):
    mean = 0
    for n, (x, y) in enumerate(rng.random((n_points, 2)).tolist(), 1):
        mean += (4 * (x * x + y * y < 1) - mean) / n
    return mean


@right
def whole_disc(n_points, rng):
    return 4 - 4 * np.mean((rng.uniform(-1, 1, (n_points, 2)) ** 2).sum(1) > 1)


@wrong("share-not-scaled")
def no_four(n_points, rng):
    return np.mean(rng.random(n_points) ** 2 + rng.random(n_points) ** 2 <= 1)


@wrong("counts-outside")
def counts_outside(n_points, rng):
    return 4 * np.mean(rng.random(n_points) ** 2 + rng.random(n_points) ** 2 > 1)


@wrong("not-a-circle")
def no_squares(n_points, rng):
    return 4 * np.mean(rng.random(n_points) + rng.random(n_points) <= 1)


@wrong("not-a-circle")
def doubles_for_squares(n_points, rng):
    x, y = rng.random(n_points), rng.random(n_points)
    return 4 * np.mean(x * 2 + y * 2 <= 1)


@wrong("one-draw-for-both")
def one_coordinate_twice(n_points, rng):
    x = y = rng.random(n_points)
    return 4 * np.mean(x**2 + y**2 <= 1)


@wrong("one-point-reused")
def point_drawn_once(n_points, rng):
    x, y = rng.random(), rng.random()
    return 4 * sum(x * x + y * y <= 1 for _ in range(n_points)) / n_points


@wrong("same-every-time")
def own_seed(n_points, rng):
    rng = np.random.default_rng(42)
    return 4 * np.mean((rng.random((n_points, 2)) ** 2).sum(1) <= 1)


@wrong("count-not-share")
def count_not_share(n_points, rng):
    return 4 * np.sum((rng.random((n_points, 2)) ** 2).sum(1) <= 1)


@wrong("floor-division")
def floor_division(n_points, rng):
    return 4 * np.sum((rng.random((n_points, 2)) ** 2).sum(1) <= 1) // n_points


@wrong("rounds-result")
def rounded(n_points, rng):
    return round(4 * np.mean((rng.random((n_points, 2)) ** 2).sum(1) <= 1), 2)


@wrong("off-by-one")
def one_point_short(n_points, rng):
    return 4 * sum(rng.random() ** 2 + rng.random() ** 2 <= 1 for _ in range(1, n_points)) / n_points


@wrong("n-points-ignored")
def always_a_thousand(n_points, rng):
    return 4 * np.mean((rng.random((1000, 2)) ** 2).sum(1) <= 1)


@wrong("one-point-counted")
def returns_in_the_loop(n_points, rng):
    inside = 0
    for _ in range(n_points):
        inside += rng.random() ** 2 + rng.random() ** 2 <= 1
        return 4 * inside / n_points


@wrong("wrong-axis")
def sums_the_wrong_axis(n_points, rng):
    return 4 * np.mean((rng.random((n_points, 2)) ** 2).sum(axis=0) <= 1)


@wrong("wrong-shape")
def scores_not_averaged(n_points, rng):
    return 4 * (rng.random(n_points) ** 2 + rng.random(n_points) ** 2 <= 1) / n_points


@wrong("all-inside")
def disc_round_the_centre(n_points, rng):
    return 4 * np.mean(((rng.random((n_points, 2)) - 0.5) ** 2).sum(1) <= 1)


@wrong("share-not-scaled")
def divides_by_four(n_points, rng):
    return np.mean((rng.random((n_points, 2)) ** 2).sum(1) <= 1) / 4


@wrong("square-and-disc-mismatched")
def normal_draws(n_points, rng):
    return 4 * np.mean((rng.normal(size=(n_points, 2)) ** 2).sum(1) <= 1)


@wrong("coordinate-drawn-twice")
def fresh_draw_in_each_factor(n_points, rng):
    return 4 * sum(rng.random() * rng.random() + rng.random() * rng.random() <= 1 for _ in range(n_points)) / n_points


@wrong("not-a-circle")
def root_of_x_only(n_points, rng):
    x, y = rng.random(n_points), rng.random(n_points)
    return 4 * np.mean(np.sqrt(x**2) + y**2 <= 1)


@wrong("not-a-circle")
def square_of_the_sum(n_points, rng):
    return 4 * np.mean(rng.random((n_points, 2)).sum(axis=1) ** 2 <= 1)


@wrong(None)
def mean_of_the_insiders(n_points, rng):
    d = rng.random(n_points) ** 2 + rng.random(n_points) ** 2
    return 4 * d[d <= 1].sum() / n_points


@wrong("length-of-where")
def length_of_where(n_points, rng):
    inside = np.where(rng.random(n_points) ** 2 + rng.random(n_points) ** 2 <= 1)
    return 4 * len(inside) / n_points


@wrong("share-not-scaled")
def four_twice(n_points, rng):
    scores = [4 if math.hypot(*rng.random(2)) <= 1 else 0 for _ in range(n_points)]
    return 4 * np.mean(scores)


@wrong("wrong-axis")
def norm_without_an_axis(n_points, rng):
    return 4 * np.mean(np.linalg.norm(rng.random((n_points, 2))) <= 1)


@wrong("floor-division")
def share_floored(n_points, rng):
    return 4 * (np.sum((rng.random((n_points, 2)) ** 2).sum(1) <= 1) // n_points)


@wrong("points-not-independent")
def one_y_for_all(n_points, rng):
    x, y = rng.random(n_points), rng.random()
    return 4 * np.mean(x**2 + y**2 <= 1)


EQUIVALENT = {"inside = x ** 2 + y ** 2 < 1": "A point almost never lands exactly on the circle."}
