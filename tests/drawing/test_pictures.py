from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse import Step, drawing, worlds
from rlcourse.drawing import AMBER, Axis, Band, Bars, Dots, Line, Mark, Yours, chart
from rlcourse.drawing.axes import Scale
from rlcourse.drawing.backups import DIAGRAMS
from rlcourse.drawing.grids import Board

UNIT = {"x": Axis("x"), "y": Axis("y", 0, 1)}


def elements(picture, tag):
    return list(ElementTree.fromstring(picture.svg).iterfind(f".//{{*}}{tag}"))


def words(picture):
    return ["".join(text.itertext()) for text in elements(picture, "text")]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.floats(), min_size=6, max_size=6), st.booleans())
def test_any_numbers_give_finite_coordinates(values, log):
    layers = Line(values), Dots(values), Bars(values), Band(values, spread=1), Yours(values), Mark(y=values[0])
    with np.errstate(all="ignore"):
        picture = drawing.stacked(
            chart(*layers, x=Axis("x"), y=Axis("y", log=log)),
            drawing.chain(worlds.random_walk(5), values),
            drawing.grid(worlds.gridworld(["S..", "..G"]), Q=np.tile(values, (4, 1)).T),
            drawing.heatmap([values]),
        )
    attributes = [value for node in elements(picture, "*") for value in node.attrib.values()]
    assert not [value for value in attributes if "nan" in value or "inf" in value]


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ([0.5, 1e9], ["diverges"]),
        ([0.5, np.inf, np.nan], ["diverges"]),
        ([0.5, -2], ["off the scale"]),
        ([2, 0.5], []),
    ],
)
def test_a_line_that_leaves_for_good_says_so(values, said):
    assert [w for w in words(chart(Line(values), **UNIT)) if w in ("diverges", "off the scale")] == said


def test_ticks_are_round_and_a_log_axis_spaces_powers_evenly():
    assert list(Scale(Axis("", -1, 1), np.zeros(0), 0, 200).ticks(50).values()) == ["−1", "−0.5", "0", "0.5", "1"]
    log = Scale(Axis("", 1, 1000, log=True), np.zeros(0), 0, 300)
    assert log(list(log.ticks(50))) == pytest.approx([0, 100, 200, 300])


def test_a_histogram_keeps_its_tails():
    assert drawing.histogram([-5, 0.1, 0.6, 9], [0, 0.5, 1]).ys.tolist() == [0.5, 0.25, 0.25]


def test_text_stays_text():
    label = '<script>"&'
    picture = chart(Line([0], label=label), title=label, **UNIT)
    assert words(picture).count(label) == 2 and not elements(picture, "script")


@pytest.mark.parametrize(("value", "text"), [(-0.001, "0"), (-1.5, "−1.5"), (16.0, "16"), (3e7, "3e7"), (np.inf, "∞")])
def test_numbers(value, text):
    assert drawing.number(value) == text


@pytest.mark.parametrize(("step", "angle"), [(Step(0, 0, 0, 5, True), 180), (Step(4, 1, 1, 5, True), 0)])
def test_a_chain_lights_the_exit_that_was_taken(step, angle):
    picture = drawing.chain(worlds.random_walk(5), step=step)
    (lit,) = [arrow for arrow in elements(picture, "polygon") if arrow.get("fill") == AMBER]
    assert f"rotate({angle}.0)" in lit.get("transform")


def test_a_grid_shows_its_values_and_every_cell_can_be_clicked():
    world = worlds.four_by_three()
    picture = drawing.grid(world, world.optimal_values(1))
    assert "0.81 0.87 0.92 0.76 0.66 0.71 0.66 0.61 0.39" in " ".join(words(picture))
    assert [int(box.get("data-click")) for box in elements(picture, "rect") if box.get("data-click")] == [*range(12)]


def test_arrows_mark_every_best_action_unless_all_tie():
    picture = drawing.grid(worlds.gridworld("S..G"), arrows=[[0, 1, 0, 0], [2, 2, 0, 0], [3, 3, 3, 3], [1, 0, 0, 0]])
    assert elements(picture, "path")[-1].get("d").count("z") == 3


def test_a_fall_is_drawn_into_the_cliff_not_back_to_the_start():
    assert Board.fitting(worlds.cliff(), 600, 200).landing(Step(26, 2, -100, 36, False)) == 38


def test_every_backup_diagram_is_titled():
    assert {diagram.title for diagram in DIAGRAMS.values()} <= set(words(drawing.backup_diagrams(*DIAGRAMS)))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: drawing.backup_diagrams("tdd"), "tdd"),
        (lambda: drawing.chain(worlds.corridor(), [1, 2]), r"V must have shape \(4,\)"),
        (lambda: drawing.chain(worlds.cliff()), "not a chain"),
        (lambda: drawing.heatmap([1, 2]), "rows and columns"),
        (lambda: Line([1, 2], [1]), "equally long"),
        (lambda: chart(x=Axis("n", 0, 9, log=True), y=Axis()), "above 0"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
