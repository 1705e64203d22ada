import itertools
import re

import numpy as np
import pytest

from rlcourse import reference, widgets
from rlcourse.widgets.models import chances_of_prize


def estimate_model(transitions, n_states, n_actions):
    T, R = {}, {}
    for key in {(step.state, step.action, step.next_state) for step in transitions}:
        tries = [step for step in transitions if step[:2] == key[:2]]
        rewards = [step.reward for step in tries if step.next_state == key[2]]
        T[key], R[key] = len(rewards) / len(tries), np.mean(rewards)
    return T, R


def first_best(T, R, gamma):
    Q = reference.q_from_v(T, R, reference.value_iteration(T, R, gamma), gamma)
    return np.eye(Q.shape[1])[Q.argmax(axis=1)]


def plan_from_experience(episodes, n_states, n_actions, gamma):
    return first_best(*reference.estimate_model(sum(episodes, []), n_states, n_actions), gamma)


def plan_for_goal(T, goal, living_reward, gamma):
    T[goal] = 0
    return first_best(T, np.full(T.shape, living_reward) + (np.arange(len(T)) == goal), gamma)


def moved(frame, **values):
    for name, value in values.items():
        frame.controls[name].value = value
    assert frame.error is None
    return frame


def number_after(words, frame):
    return float(re.search(f"{words} ([\\d.]*\\d)", frame.picture.description)[1])


@pytest.mark.parametrize(
    ("widget", "right"),
    [("counted_model", estimate_model), ("starved_model", plan_from_experience), ("new_goal", plan_for_goal)],
)
def test_the_students_function_gets_a_verdict(widget, right):
    def reversed_result(*arguments):
        result = right(*arguments)
        return result[::-1] if isinstance(result, tuple) else result[:, ::-1]

    for tone, answer in {"agrees": right, "differs": reversed_result, "error": lambda *_: [1, 2]}.items():
        assert moved(getattr(widgets, widget)(answer)).screen.tone == tone


def test_the_estimate_closes_in_and_a_click_picks_a_live_cell():
    frame = widgets.counted_model()
    errors = [number_after("error is", moved(frame, episodes=n)) for n in (1, 10, 100)]
    assert errors[0] > errors[1] > errors[2]
    assert number_after("Never tried:", frame) == 0
    at_start = number_after("=", frame)
    for state in (2, 5):
        frame.controls["clicks"].click(state)
        assert 0 < number_after("=", frame) < at_start / 2


def test_the_chance_of_the_prize_is_exact():
    assert chances_of_prize(False, 10)[8:10] == pytest.approx([2**-10, 0])
    assert chances_of_prize(True, 3)[0] == pytest.approx(3 / 8)


def test_a_long_corridor_starves_the_model():
    frame = widgets.starved_model(plan_from_experience)
    assert "after finding the prize" in frame.picture.description
    for cells, limit, back_to_start in itertools.product((2, 20), (10, 1000), (False, True)):
        assert moved(frame, cells=cells, limit=limit, back_to_start=back_to_start).screen.tone == "agrees"
    assert "takes 2,097,150 steps" in frame.picture.description
    assert "no prize in 1,000 steps" in frame.picture.description


def test_one_model_serves_every_goal():
    frame = moved(widgets.new_goal(), episodes=100)
    for goal in (0, 17, 34):
        frame.controls["clicks"].click(goal)
        assert number_after("earns", frame) >= 90
    assert number_after("earns", moved(frame, episodes=1)) < 60
