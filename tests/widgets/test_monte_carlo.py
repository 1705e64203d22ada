import numpy as np
import pytest

from rlcourse import widgets
from tests.widgets.moving import moved


def discounted_returns(rewards, gamma):
    return [np.polyval(rewards[t:][::-1], gamma) for t in range(len(rewards))]


def visits(episode, gamma):
    returns = discounted_returns([step.reward for step in episode], gamma)
    return [(step.state, G) for step, G in zip(episode, returns, strict=True)]


def first_visit_mc(episodes, n_states, gamma):
    firsts = [dict(visits(episode, gamma)[::-1]) for episode in episodes]
    return {state: np.mean([first[state] for first in firsts]) for state in range(3)}


def constant_alpha_mc(episodes, V, alpha, gamma, order=1):
    for episode in episodes:
        for state, G in visits(episode, gamma)[::order]:
            V[state] += alpha * (G - V[state])
    return V


@pytest.mark.parametrize(
    ("widget", "right"),
    [
        (widgets.returns_credited, discounted_returns),
        (widgets.mc_convergence, first_visit_mc),
        (widgets.mc_steps, constant_alpha_mc),
    ],
)
def test_the_students_function_gets_a_verdict(widget, right):
    answers = {"agrees": right, "differs": lambda *given: right(*given[:-1], 0.5), "error": lambda *given: [1, 2]}
    for tone, answer in answers.items():
        assert moved(widget(answer)).screen.tone == tone


def test_the_students_estimates_of_pi_are_drawn():
    frame = moved(widgets.pi_from_points(lambda n, rng: 3.0), n=10_000)
    assert "yours" in frame.picture.description
    assert "of 10,000 inside" in frame.picture.description
    assert "of 1 inside" in moved(frame, n=1).picture.description


def test_returns_are_built_from_the_end():
    frame = moved(widgets.returns_credited(), gamma=0.5, rewind=1)
    assert "G_3 (= 4) = R_4 (= −1) + γ (= 0.5) · G_4 (= 10)" in frame.picture.description
    assert "G_0 (= −1.25) = R_1" in moved(frame, rewind=4).picture.description
    assert "A is credited with G_0 = 6, G_2 = 8: mean 7" in moved(frame, gamma=1, every=True).picture.description


def test_the_steps_are_those_of_the_worked_example():
    frame = moved(widgets.mc_steps(), rewind=3)
    assert "V(A) (= 5.5) ← V(A) (= 3)" in frame.picture.description


def test_updating_backwards_shows_at_the_first_revisit():
    frame = widgets.mc_steps(lambda *given: constant_alpha_mc(*given, order=-1))
    assert "at update 3: 5 instead of 5.5" in frame.screen.note
