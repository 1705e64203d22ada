import itertools
import time

import numpy as np
import pytest

from rlcourse import widgets
from rlcourse.widgets.student import Student


def ema(samples, alpha, initial):
    return [initial := initial + alpha * (sample - initial) for sample in samples]


def compare(answer):
    return Student("ema", answer).compare(lambda ema: ema([4.0, 4.0, 8.0], 0.5, 0.0), "sample")


@pytest.mark.parametrize("style", [list, np.float32, lambda values: dict(enumerate(values))])
def test_a_right_answer_agrees_in_any_style(style):
    result = compare(lambda *arguments: style(ema(*arguments)))
    assert result.yours.tolist() == [2, 3, 5.5]
    assert (result.parts_at, result.verdict.tone) == (None, "agrees")


def test_the_first_difference_is_found_and_marked():
    result = compare(lambda *arguments: [int(estimate) for estimate in ema(*arguments)])
    assert result.parts_at == 2
    assert "sample 3: 5 instead of 5.5" in result.verdict.text
    assert result.overlay()[-1].x == 3


def test_a_missing_return_is_explained():
    result = compare(lambda *arguments: print(arguments))
    assert result.yours is None and "got None" in result.verdict.text


def test_an_error_shows_the_students_line():
    def broken(samples, alpha, initial):
        return samples[99]

    assert "return samples[99]" in compare(broken).verdict.text


def test_a_looping_answer_is_stopped_and_not_called_again(monkeypatch):
    monkeypatch.setattr(time, "thread_time", itertools.count().__next__)  # a second passes at every look
    calls = []

    def looping(samples, alpha, initial):
        calls.append(alpha)
        while True:
            pass

    frame = widgets.two_emas(looping)
    frame.controls["first"].value = 0.7
    assert calls == [0.5]
    assert "stopped" in frame.screen.note and "0.7" in frame.screen.svg


@pytest.mark.parametrize(("seconds_a_run", "runs"), [(1e-5, 100), (0.12, 4), (1.0, 1)])
def test_a_slow_answer_gets_fewer_runs_and_is_told(monkeypatch, seconds_a_run, runs):
    clock = [0.0]
    monkeypatch.setattr(time, "thread_time", lambda: clock[0])

    def work(function, n):
        clock[0] += n * seconds_a_run
        return np.ones((n, 3))

    result = Student("ema", ema).compare_runs(work, np.ones((100, 3)))
    assert len(result.yours) == runs and result.verdict.tone == "agrees"
    assert (f"{runs} of the 100 runs" in result.verdict.text) == (runs < 100)


def test_a_random_answer_is_drawn_but_not_judged():
    result = Student("ema", lambda samples, *_: samples, random=True).compare(lambda ema: ema([4.0], 0.5, 0.0))
    assert (result.yours.tolist(), result.parts_at, result.verdict.tone) == ([4], None, "plain")
