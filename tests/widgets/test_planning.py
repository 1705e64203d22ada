import itertools

import numpy as np
import pytest

from rlcourse import widgets
from tests.widgets.moving import moved


def q_from_v(T, R, V, gamma):
    return np.einsum("san,san->sa", T, R) + gamma * T @ V


def evaluate_policy(T, R, policy, gamma):
    moves = np.einsum("sa,san->sn", policy, T)
    return np.linalg.solve(np.eye(len(T)) - gamma * moves, np.einsum("sa,san,san->s", policy, T, R))


def greedy_policy(Q):
    return np.eye(4)[3 - Q[:, ::-1].argmax(axis=1)]


@pytest.mark.parametrize(
    ("widget", "right"),
    [("evaluation_sweeps", evaluate_policy), ("policy_rounds", greedy_policy), ("value_sweeps", q_from_v)],
)
def test_the_students_function_gets_a_verdict(widget, right):
    answers = {"agrees": right, "differs": lambda *tables: right(*tables) / 2, "error": lambda *tables: [1, 2]}
    for tone, answer in answers.items():
        assert moved(getattr(widgets, widget)(answer)).screen.tone == tone


def test_the_backup_shown_is_that_of_the_last_live_cell_clicked():
    frame = moved(widgets.evaluation_sweeps(), rewind=1)
    assert "V(s) (= −1.75)" in frame.picture.description
    for state in (5, 0):
        frame.controls["clicks"].click(state)
        assert "V(s) (= −2)" in frame.picture.description


def test_policy_iteration_alternates_and_ends_when_optimal():
    frame = widgets.policy_rounds()
    stories = [moved(frame, rewind=step).picture.description for step in range(9)]
    assert ["turns greedy" in story for story in stories] == [False, True] * 4 + [False]
    assert ["so it is optimal" in story for story in stories] == [False] * 8 + [True]
    for living_reward in (-0.3, -0.01):
        assert "so it is optimal" in moved(frame, living_reward=living_reward).picture.description


def test_only_an_undiscounted_wage_diverges():
    frame = moved(widgets.value_sweeps(q_from_v), rewind=60)
    for gamma, slip, living_reward in itertools.product((0, 0.99, 1), (0, 0.5), (-2, 0, 0.05, 1)):
        moved(frame, gamma=gamma, slip=slip, living_reward=living_reward)
        assert ("diverge" in frame.picture.description) == (gamma == 1 and living_reward > 0)
