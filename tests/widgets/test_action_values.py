import itertools

import numpy as np
import pytest

from rlcourse import reference, widgets
from rlcourse.experiments import learned_table, sample_episodes
from rlcourse.widgets import action_values
from rlcourse.widgets.controls import Click

UP, RIGHT, DOWN, LEFT = range(4)
TO_THE_PRIZE = [UP, UP, RIGHT, RIGHT, RIGHT]
NEAR_EXIT, DOOR, START = 32, 19, 16  # cells of the world that can be edited


def update(Q, step, alpha, gamma):
    target = step.reward + gamma * Q[step.next_state].max() * (not step.terminated)
    Q[step[:2]] += alpha * (target - Q[step[:2]])


def undiscounted(Q, step, alpha, gamma):
    update(Q, step, alpha, 1)


def idle(env, n_episodes, alpha, gamma, epsilon, rng):
    """Walks left, and learns nothing."""
    for _ in range(n_episodes):
        env.reset()
        while not any(env.step(LEFT)[2:4]):
            pass
    return np.zeros((env.observation_space.n, env.action_space.n))


def driven(moves):
    world = action_values._yard()
    return action_values._tables(update, world, action_values._drive(world, moves)[0], 0.5, 0.9)[-1]


def clicked(frame, tool, *states):
    frame.controls["clicks"].children[0].value = tool
    for state in states:
        frame.controls["clicks"].click(state)
    assert frame.error is None
    return frame


def test_the_news_travels_back_one_cell_a_trip():
    assert [np.count_nonzero(driven(TO_THE_PRIZE * trips)) for trips in range(1, 6)] == [1, 2, 3, 4, 5]
    assert [driven(TO_THE_PRIZE * trips)[8].any() for trips in (4, 5)] == [False, True]
    assert (driven([RIGHT, RIGHT, UP, RIGHT] * 3) < 0).sum() == 1


@pytest.mark.parametrize(("answer", "tone"), [(update, "agrees"), (undiscounted, "differs"), (lambda: 0, "error")])
def test_the_students_update_gets_a_verdict(answer, tone):
    frame = widgets.drive_agent(answer)
    assert frame.screen.tone == "plain", "it has not been called yet"
    for action in TO_THE_PRIZE * 2:
        frame.controls["moves"].press(action)
    assert "Episode 3, after 10 moves" in frame.picture.description
    assert ("Yours" in frame.picture.description) == (tone == "differs")
    assert frame.screen.tone == widgets.q_steps(answer).screen.tone == tone


def test_random_behaviour_blames_only_the_two_moves_into_the_pit():
    world = action_values._yard()
    steps = sum(sample_episodes(world, 30), [])
    assert sum(step.reward for step in steps) < 0
    assert np.argwhere(action_values._tables(update, world, steps, 0.8, 0.9)[-1] < 0).tolist() == [[6, RIGHT], [11, UP]]


def test_which_exit_is_learned():
    def share_going_far(clicks, epsilon):
        world, _ = action_values._garden(clicks, 0)
        tables = [
            learned_table(reference.q_learning, world, 400, k, alpha=0.5, gamma=0.9, epsilon=epsilon) for k in range(30)
        ]
        return np.mean([len(action_values.greedy_route(world, Q)) >= 8 for Q in tables])

    assert action_values._garden((), 0)[1][START].max() == pytest.approx(10 * 0.9**8)
    assert action_values._garden((), -1)[1][START].argmax() == DOWN
    assert share_going_far((), 0.1) < 0.1
    assert share_going_far((), 1) > 0.75
    assert share_going_far((Click(NEAR_EXIT, "wall"),), 0.1) > 0.9


def test_an_edit_that_cuts_off_the_goal_is_explained():
    frame = widgets.edit_world()
    first = frame.picture.svg
    assert "No +10 exit" in clicked(frame, "wall", DOOR).screen.note
    assert "Exact: the start is worth 1.8" in frame.picture.description
    assert "No exit can be reached" in clicked(frame, "wall", NEAR_EXIT).screen.note
    assert "needs its start" in clicked(frame, "wall", START).screen.note
    clicked(frame, "wall", DOOR)
    assert clicked(frame, "exit +2", NEAR_EXIT).picture.svg == first


@pytest.mark.parametrize("tool", action_values.TOOLS)
def test_any_cell_takes_any_tool(tool):
    clicks = tuple(Click(state, tool) for state in range(40))
    frame = widgets.edit_world()
    frame.controls["clicks"].value = clicks
    assert frame.error is None and action_values._garden(clicks, 0)[0].cells.count("S") == 1


def test_the_cliff_at_every_corner():
    frame = widgets.cliff_race()
    assert "earns −50.8" in frame.picture.description
    sliders = [frame.controls[name] for name in ("alpha", "epsilon", "gamma")]
    for corner in itertools.product(*((slider.min, slider.max) for slider in sliders)):
        for slider, value in zip(sliders, corner, strict=True):
            slider.value = value
        assert frame.error is None


@pytest.mark.parametrize("widget", ["edit_world", "cliff_race"])
def test_the_students_agent_runs_on_request(widget):
    for answer, is_drawn in ((idle, True), (lambda env, n_episodes, alpha, gamma, epsilon, rng: 1 / 0, False)):
        frame = getattr(widgets, widget)(answer)
        assert "yours" not in frame.picture.description.lower()
        frame.controls["yours"].value = True
        assert ("yours" in frame.picture.description.lower()) == is_drawn
        assert (frame.screen.tone == "error") != is_drawn
