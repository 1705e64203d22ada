import re

import numpy as np
import pytest

from rlcourse import reference, widgets
from rlcourse.widgets import dyna
from tests.exercises.mutants import defined
from tests.model_answers import model_answer


def counts(frame):
    return list(map(int, re.findall(r"\d+", re.search(r"(?:goal|a value): ([^.]*)", frame.picture.description)[1])))


@pytest.mark.parametrize("seed", range(5))
def test_the_news_comes_to_meet_the_agent(seed):
    played, tables = dyna._play(50, 1, seed)
    heard = next(t for t, (step, _) in enumerate(played) if t and tables[t][step.state].any())
    assert played[heard][0].state % 9 < 6
    assert any(step.terminated for step, _ in played[heard : heard + 20])


def test_more_replays_spread_the_news_further_than_q_learning():
    frame = widgets.dyna_steps()
    frame.controls["rewind"].value = 60
    many, plain = counts(frame)
    frame.controls["n_planning"].value = 5
    few, fewest = counts(frame)
    frame.controls["n_planning"].value = 0
    assert many > 10 * few and many > plain and few > fewest and counts(frame)[0] == counts(frame)[1]


def test_a_wrong_update_is_drawn_as_yours():
    frame = widgets.dyna_steps(lambda Q, model, step, pairs, *rates: reference.q_learning_update(Q, step, *rates))
    frame.controls["yours"].value = True
    assert frame.screen.tone == "differs" and "Yours" in frame.picture.description


@pytest.mark.parametrize("seed", range(3))
def test_every_update_of_the_sweep_counts_and_few_random_ones_do(seed):
    frame = widgets.sweeping_steps()
    frame.controls["seed"].value = seed
    frame.controls["rewind"].value = 30
    assert counts(frame)[0] == 30
    frame.controls["rewind"].value = dyna.UPDATES
    useful, lucky, _ = counts(frame)
    assert "nothing in the queue" in frame.picture.description and lucky < 12
    assert f"runs empty at update {useful}." in frame.picture.description
    assert useful == len({step[:2] for step in dyna._first_episode(seed)})


def test_each_higher_threshold_ends_the_sweep_sooner():
    frame, updates = widgets.sweeping_steps(), []
    frame.controls["rewind"].value = dyna.UPDATES
    for theta in frame.controls["theta"].options:
        frame.controls["theta"].value = theta
        updates.append(counts(frame)[0])
    assert (np.diff(updates) < 0).all()


def test_a_sweep_that_breaks_ties_another_way_agrees():
    source = model_answer("prioritised_sweep")
    last_of_the_best = source.replace("priority.argmax()", "np.flatnonzero(priority == priority.max())[-1]")
    assert last_of_the_best != source
    assert widgets.sweeping_steps(defined(last_of_the_best, "prioritised_sweep")).screen.tone == "agrees"


def test_the_changing_maze_marks_the_true_shortest_routes():
    for gap, moves in dyna.SHORTEST.items():
        maze = dyna.worlds.gap_maze(gap)
        assert np.isclose(maze.optimal_values(0.5) @ maze.start, 0.5 ** (moves - 1), rtol=1e-9, atol=0)
