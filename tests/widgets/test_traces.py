import re

import pytest

from rlcourse import reference, widgets
from tests.widgets.moving import moved


def lambda_return(episode, t, lam, V, gamma):
    G = V[episode[-1].next_state]
    for _, _, reward, next_state, terminated in reversed(episode[t:]):
        G = reward + gamma * ((1 - lam) * V[next_state] + lam * G) * (not terminated)
    return G


def td_lambda(episodes, V, alpha, gamma, lam, kept=1):
    for episode in episodes:
        z = 0 * V
        for step in episode:
            z *= gamma * lam
            z[step.state] = kept * z[step.state] + 1
            V = V + alpha * reference.td_error(V, step, gamma) * z
    return V


def replacing(*arguments):
    return td_lambda(*arguments, kept=0)


@pytest.mark.parametrize(
    ("widget", "answer", "tone"),
    [
        ("lambda_weights", lambda_return, "agrees"),
        ("lambda_weights", lambda episode, t, lam, *rest: lambda_return(episode, t, 1 - lam, *rest), "differs"),
        ("glowing_traces", td_lambda, "agrees"),
        ("glowing_traces", replacing, "differs"),
        ("choosing_n", lambda *arguments: reference.td0(*arguments[:-1]), "differs"),
        ("choosing_n", lambda *arguments: [1, 2], "error"),
        ("choosing_lambda", td_lambda, "differs"),
    ],
)
def test_the_students_function_gets_a_verdict(widget, answer, tone):
    assert moved(getattr(widgets, widget)(answer)).screen.tone == tone


def test_the_longest_return_takes_what_is_left():
    assert "= 0.39" in moved(widgets.lambda_weights(), lam=0.9, left=10).picture.description


@pytest.mark.parametrize(("lam", "cells"), [(0.9, 14), (0, 1)])
def test_nothing_moves_until_the_goal_and_then_the_whole_path_does(monkeypatch, lam, cells):
    shown, view = [], widgets.traces.rewind_view

    def recorded(world, episodes, tables, rewind, rule, **options):
        shown[:] = *tables.expected[rewind.value : rewind.value + 2], options["traces"][rewind.value]
        return view(world, episodes, tables, rewind, rule, **options)

    monkeypatch.setattr(widgets.traces, "rewind_view", recorded)
    moved(widgets.glowing_traces(), lam=lam, alpha=0.25)
    before, after, traces = shown
    assert not before.any()
    assert (after > 0).sum() == cells
    assert after == pytest.approx(0.25 * traces)


def test_four_steps_beat_one_and_sixty_four():
    frame = widgets.choosing_n()
    lowest = [float(re.search(r"Lowest error: (0\.\d+)", moved(frame, n=n).picture.description)[1]) for n in (1, 4, 64)]
    assert min(lowest) == lowest[1]


def test_only_accumulating_traces_diverge():
    frame = moved(widgets.choosing_lambda(), lam=0.95)
    for name, student in frame.controls["student"].options:
        assert ("diverges" in moved(frame, student=student).picture.svg) == (name == "TD(λ)")
