"""What holds for every widget in `widgets.__all__`."""

import inspect
import re
from xml.etree import ElementTree

import ipywidgets
import pytest

from autograder.catalog import NOTEBOOKS
from rlcourse import widgets
from rlcourse.widgets.controls import ARROW_KEYS, Arrows, Clicks, Rewind
from rlcourse.widgets.screen import Note
from tests.model_answers import solved_up_to

TALLEST = 480  # with the controls and a note, this fills a 1280×720 screen

every_widget = pytest.mark.parametrize("name", widgets.__all__)
every_argument = pytest.mark.parametrize(
    ("name", "exercise"),
    [(name, exercise) for name in widgets.__all__ for exercise in inspect.signature(getattr(widgets, name)).parameters],
)


def shown(frame):
    """The picture, having checked that it is sound."""
    if frame.error:
        raise frame.error
    assert frame.screen.tone != "error", frame.screen.note
    assert not re.search(r'="[^"]*\b(nan|inf)\b', frame.screen.svg), "a coordinate is not a number"
    return frame.screen.svg


def settings(control):
    """A slider's two ends and its middle, or all of a few options."""
    if isinstance(control, Rewind):
        return settings(control.slider)
    if isinstance(control, ipywidgets.Checkbox):
        return [("value", False), ("value", True)]
    if isinstance(control, ipywidgets.SelectionSlider):
        return [("index", index) for index in (0, len(control.options) // 2, len(control.options) - 1)]
    if hasattr(control, "options"):
        return [("index", index) for index in range(len(control.options))]
    middle = control.min + (control.max - control.min) / 2 // control.step * control.step
    return [("value", type(control.value)(value)) for value in (control.min, middle, control.max)]


def put(control, setting):
    setattr(control.slider if isinstance(control, Rewind) else control, *setting)


def pictures(frame, control):
    """Work one control, and give the picture before and after each move."""
    yield shown(frame)
    if isinstance(control, Arrows):
        for key in ARROW_KEYS:
            frame._receive(frame.screen, {"key": key}, [])
            yield shown(frame)
    elif isinstance(control, Clicks):
        targets = re.findall(r'data-click="(\d+)"', shown(frame))
        for target in [*targets[:: len(targets) // 5 + 1], targets[-1]]:
            frame._receive(frame.screen, {"click": int(target)}, [])
            yield shown(frame)
    else:
        for setting in settings(control):
            put(control, setting)
            yield shown(frame)


def enable(frame, control):
    """Find a choice under which a greyed-out control applies."""
    for other in frame.controls.values():
        for setting in [] if isinstance(other, Arrows | Clicks) else settings(other):
            if getattr(control, "disabled", False) and other is not control:
                put(other, setting)
    assert not getattr(control, "disabled", False)


@every_widget
def test_each_control_changes_the_picture_and_reset_restores_it(name):
    frame = getattr(widgets, name)()
    first = shown(frame)
    for key, control in frame.controls.items():
        enable(frame, control)
        assert len(set(pictures(frame, control))) > 1, f"{key} changes nothing"
        frame.reset()
        assert shown(frame) == first


@every_widget
@pytest.mark.parametrize("end", [0, -1])
def test_all_controls_at_one_end_together(name, end):
    frame = getattr(widgets, name)()
    for control in frame.controls.values():
        if not isinstance(control, Arrows | Clicks):
            put(control, settings(control)[end])
        ElementTree.fromstring(shown(frame))


@every_widget
def test_it_fits_a_projector_and_exports_its_picture(name):
    frame = getattr(widgets, name)()
    assert frame.picture.width <= 900 and frame.picture.height <= TALLEST
    bundle = frame._repr_mimebundle_()
    assert bundle["image/svg+xml"] == shown(frame)
    assert "application/vnd.jupyter.widget-view+json" in bundle


def notes(name, exercise, source):
    """The notes shown for an answer: at first, and as each button and switch is worked, since one may reveal it."""
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    frame = getattr(widgets, name)(**{exercise: namespace[exercise]})
    seen = {(frame.screen.tone, frame.screen.note)}
    for control in frame.controls.values():
        if isinstance(control, Arrows):
            control.press(1)
        elif isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButtons):
            put(control, settings(control)[-1])
        assert frame.error is None
        seen.add((frame.screen.tone, frame.screen.note))
    return [Note(text, tone) for tone, text in seen if exercise in text]


@every_argument
def test_an_unattempted_function_is_met_calmly(name, exercise):
    found = notes(name, exercise, f"def {exercise}(*arguments): raise NotImplementedError()")
    assert {note.tone for note in found} == {"plain"}


@every_argument
def test_a_students_error_shows_inside(name, exercise):
    found = notes(name, exercise, solved_up_to(exercise).replace("### BEGIN SOLUTION", "1 / int('0')"))
    assert any(note.tone == "error" and "ZeroDivisionError" in note.text for note in found)


@every_argument
def test_the_model_answer_is_never_said_to_differ(name, exercise):
    found = notes(name, exercise, solved_up_to(exercise))
    assert all(note.tone in ("agrees", "plain") and f"our {exercise}" in note.text for note in found), found


@every_widget
def test_it_is_in_the_gallery(name):
    docs = NOTEBOOKS.parent / "docs"
    assert f"images/{name}.png" in (docs / "gallery.md").read_text("utf-8")
    assert (docs / "images" / f"{name}.png").is_file()
