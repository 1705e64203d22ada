import numpy as np
import pytest

from rlcourse import Step, reference, widgets, worlds
from rlcourse.drawing import formula
from rlcourse.widgets import updates
from rlcourse.widgets.controls import Rewind
from rlcourse.widgets.rewind import rewind_view
from rlcourse.widgets.student import Student

EPISODE = [Step(0, 0, 1.0, 1, False), Step(1, 0, 4.0, 2, True)]
V = np.array([2.0, 6.0, 99.0])
Q = np.array([[2.0, 0, 0, 0], [1, 6, 0, 0], [99, 99, 99, 99]])


@pytest.mark.parametrize(
    ("rule", "t", "table", "expected"),
    [
        (updates.td, 0, V, "R (= 1) + γ (= 0.5) · V(B) (= 6) − V(A) (= 2)"),
        (updates.td, 1, V, "V(end) (= 0)"),
        (updates.monte_carlo, 0, V, "G (= 3) − V(A) (= 2)"),
        (updates.td_lambda, 0, V, "δ (= 2) · z(A) (= 1.5)"),
        (updates.q_learning, 0, Q, "max Q(B, ·) (= 6) − Q(A, ↑) (= 2)"),
        (updates.q_learning, 1, Q, "max Q(end, ·) (= 0)"),
    ],
)
def test_a_rule_fills_in_its_numbers(rule, t, table, expected):
    update = updates.Update(EPISODE, t, table, table, np.array([1.5, 0, 0]), ["A", "B", "end"])
    assert expected in formula(*rule(0.25, 0.5)(update)[-1]).description
    assert "α (= 0.25)" in formula(*rule(0.25, 0.5)(None)[-1]).description


def test_replay_keeps_traces_within_an_episode():
    tables = updates.replay(lambda steps, V: reference.td_lambda([steps], V, 0.5, 1, 0.9), [EPISODE] * 2, V)
    assert len(tables) == 5
    assert np.allclose(tables[-1], reference.td_lambda([EPISODE] * 2, V.copy(), 0.5, 1, 0.9))


def test_the_corridor_after_three_episodes():
    frame = widgets.td_steps()
    frame.controls["rewind"].move(9)
    assert "Episode 3, step 3 of 3. States in a row: B = 2, C = 8, D = 14." in frame.picture.description


def test_a_button_jumps_to_the_first_update_that_differs():
    def td0(episodes, V, alpha, gamma):
        for step in episodes[0]:
            V[step.state] += alpha * (step.reward + gamma * V[step.next_state])
        return V

    rewind = widgets.td_steps(td0).controls["rewind"]
    rewind.jump.click()
    assert rewind.value == 6  # the first update of a value that is not 0


def test_action_values_on_a_grid():
    world, fall = worlds.cliff(), Step(36, 1, -100.0, 36, False)

    def tables(update):
        Q = np.zeros((48, 4))
        update(Q, fall, 0.5, 1.0)
        return [np.zeros((48, 4)), Q]

    result = Student("q_learning_update", None).compare(tables)
    rule = updates.q_learning(0.5, 1)
    view = rewind_view(world, [[fall]], result, Rewind(start=1), rule, exact=world.optimal_values(1), scale=(-20, 0))
    assert "Q(3, 0, →) (= −50)" in view.description
