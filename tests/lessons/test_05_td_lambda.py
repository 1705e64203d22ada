"""The numbers that the lesson states."""

import numpy as np
import pytest

from rlcourse import CheckFailed, Step, check, learning_curves, reference, sample_episodes, worlds

WALK = worlds.random_walk(19, left_reward=-1)
ALPHAS = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
ABC = [Step(0, 0, 1, 1, False), Step(1, 0, 4, 2, False), Step(2, 0, 8, 3, True)]
V = [2, 10, 16, 24]
XYX = [Step(0, 0, 0, 1, False), Step(1, 0, 8, 0, False), Step(0, 0, 5, 2, True)]


def error(algorithm, alpha, **setting):
    return learning_curves(algorithm, WALK, 100, 10, alpha=alpha, gamma=1, **setting).mean()


def best(algorithm, **setting):
    """The least error, and the step size that gives it."""
    return min((error(algorithm, alpha, **setting), alpha) for alpha in ALPHAS)


def test_news_travels_n_cells_along_the_corridor():
    episodes = sample_episodes(worlds.corridor(), 1)
    tables = [reference.n_step_td(episodes, [0] * 4, 0.5, 1, n)[:3].tolist() for n in (1, 2, 3)]
    assert tables == [[0, 0, 8], [0, 8, 8], [8, 8, 8]]


def test_worked_returns():
    assert [reference.n_step_return(ABC, 0, n, V, 0.5) for n in (1, 2, 3, 4)] == [6, 7, 5, 5]
    assert reference.n_step_return([*ABC[:2], ABC[2]._replace(terminated=False)], 0, 10, V, 0.5) == 8
    assert [reference.lambda_return(ABC, 0, lam, V, 0.5) for lam in (0, 0.9, 1)] == pytest.approx([6, 5.28, 5])


def test_the_returns_are_sums_of_td_errors():
    errors = np.array([reference.td_error(V, step, 0.5) for step in ABC])
    assert errors.tolist() == [4, 2, -8]
    assert (V[0] + np.cumsum(errors * 0.5 ** np.arange(3))).tolist() == [6, 7, 5]
    assert errors @ 0.45 ** np.arange(3) == pytest.approx(3.28)


def test_how_far_lambda_looks():
    n = np.arange(1, 1000)
    assert [n @ ((1 - lam) * lam ** (n - 1)) for lam in (0.8, 0.9)] == pytest.approx([5, 10])
    only_the_end_pays = [Step(0, 0, 0, 0, False)] * 9 + [Step(0, 0, 1, 0, True)]
    assert round(reference.lambda_return(only_the_end_pays, 0, 0.9, [0], 1), 2) == 0.39


def test_worked_traces():
    tables = [reference.td_lambda([XYX[:k]], [0] * 3, 0.25, 1, 0.5)[:2].tolist() for k in (1, 2, 3)]
    assert tables == [[0, 0], [1, 2], [2.25, 2.5]]


def test_the_views_agree_while_v_is_held_still():
    returns = [reference.lambda_return(XYX, t, 0.5, [0] * 3, 1) for t in range(3)]
    assert returns == [5.25, 10.5, 5]
    assert [0.25 * (returns[0] + returns[2]), 0.25 * returns[1]] == [2.5625, 2.625]
    nearly_still = reference.td_lambda([XYX], [0] * 3, 1e-9, 1, 0.5)[:2] / 1e-9
    assert 0.25 * nearly_still == pytest.approx([2.5625, 2.625])


def test_four_steps_are_best_and_longer_returns_need_smaller_steps():
    """Sutton & Barto, Figure 7.2."""
    errors, alphas = zip(*(best(reference.n_step_td, n=2**k) for k in range(7)), strict=True)
    assert (np.argmin(errors), alphas[2]) == (2, 0.4)
    assert (round(errors[0], 2), round(errors[2], 2)) == (0.35, 0.27)
    assert list(alphas) == sorted(alphas, reverse=True)


@pytest.mark.parametrize(
    ("algorithm", "alpha", "blows_up"),
    [
        (reference.offline_lambda_return, 0.4, False),
        (reference.td_lambda, 0.3, True),
        (reference.true_online_td_lambda, 0.4, False),
    ],
)
def test_lambda_of_0_8_is_best(algorithm, alpha, blows_up):
    """Sutton & Barto, Figures 12.3, 12.6 and 12.8."""
    (least, at), lam = min((best(algorithm, lam=lam), lam) for lam in (0, 0.4, 0.8, 0.9, 0.95))
    assert (round(least, 2), at, lam) == (0.26, alpha, 0.8)
    assert (not error(algorithm, 0.8, lam=0.95) < 1) == blows_up


def test_from_the_true_values_a_smaller_lambda_is_better():
    episodes, exact = sample_episodes(WALK, 10), WALK.values(1)
    errors = [np.linalg.norm(reference.td_lambda(episodes, exact, 0.1, 1, lam) - exact) for lam in (0, 0.4, 0.8, 0.95)]
    assert errors == sorted(errors)


@pytest.mark.parametrize("walk", ["CDEDEDE", "c d c d e d e d e", list("CDEDEDEDE"), "C → D → E → D → E → D → E"])
def test_any_walk_that_overshoots_is_right(walk):
    check("overshooting_walk", walk)


@pytest.mark.parametrize(
    ("walk", "name", "text"),
    [
        ("CBCDE", "no-overshoot", "V(C) = 0.525"),
        ("CDCDCDCDE", "no-overshoot", "V(D) = 0.925"),
        ("CDEEE", "not-an-episode", "neighbour"),
        ("EDEDE", "not-an-episode", "starts in C"),
        ("CDEDEDEDEDE", "wrong-shape", "1 to 9 letters"),
        ([2, 3, 4], "wrong-shape", "letters"),
    ],
)
def test_other_walks_are_not(walk, name, text):
    with pytest.raises(CheckFailed) as failed:
        check("overshooting_walk", walk)
    assert failed.value.mistake == name
    assert text in str(failed.value)
