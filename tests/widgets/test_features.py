import re

import pytest

from rlcourse import widgets
from tests.bank import RIGHT


def without_features(episodes, w, features, alpha, gamma):
    for state, _, reward, next_state, terminated in episodes[0]:
        w = w + alpha * (reward + gamma * features[next_state] @ w * (not terminated) - features[state] @ w)
    return w


def never_learns(w, features, step, alpha, gamma):
    return w


@pytest.mark.parametrize(
    ("widget", "exercise"),
    [
        (widgets.shared_values, "semi_gradient_td"),
        (widgets.runaway_weight, "semi_gradient_td"),
        (widgets.new_field, "approximate_q_update"),
    ],
)
def test_every_right_style_agrees(widget, exercise):
    assert {widget(answer).screen.tone for name, answer in RIGHT if name == exercise} == {"agrees"}


def test_a_wrong_update_is_said_to_differ():
    assert widgets.shared_values(without_features).screen.tone == "differs"
    assert "at update 2" in widgets.runaway_weight(without_features).screen.note  # A's feature is 1


def test_the_field_shows_the_students_weights_when_they_differ():
    assert "Your weights" not in widgets.new_field().screen.svg
    assert re.search(r"Your weights:\s+q̂ = 0(\.0)? ", widgets.new_field(never_learns).screen.svg)


def test_the_runaway_weight_leaves_the_chart():
    frame = widgets.runaway_weight()
    assert "= 0.648" in frame.screen.svg and not re.search("diverges|off the scale", frame.screen.svg)
    frame.controls["k"].value = 15
    assert re.search("diverges|off the scale", frame.screen.svg)
