import time

import numpy as np
import pytest

from rlcourse import widgets
from rlcourse.widgets import td


@pytest.mark.parametrize(
    ("accuracy", "summary"), [(0, "bias −0.167,  standard deviation 0.00"), (1, "bias 0,  standard deviation 0.17")]
)
def test_the_td_target_from_d_is_unbiased_only_when_v_is_exact(accuracy, summary):
    frame = widgets.target_histograms()
    frame.controls["accuracy"].value = accuracy
    assert summary in frame.picture.description.partition("TD target")[2]


def test_the_returns_from_d_average_its_exact_value():
    exact = td.WALK.values(1)
    returns = [td._visits(3, seed, exact)[2] for seed in range(31)]
    assert np.mean(returns) == pytest.approx(2 / 3, abs=0.006)  # three standard errors


def test_a_students_td0_can_go_through_every_run(monkeypatch):
    def td0(episodes, V, alpha, gamma):
        for state, _, reward, next_state, terminated in episodes[0]:
            V[state] += alpha * (reward + gamma * V[next_state] * (not terminated) - V[state])
        return V

    monkeypatch.setattr(time, "thread_time", lambda: 0.0)
    frame = widgets.mc_against_td(td0)
    assert frame.screen.tone == "agrees" and "yours, on run" not in frame.picture.description
    frame.controls["yours"].value = True
    assert frame.screen.tone == "agrees" and "yours, on runs 1 to 100" in frame.picture.description
