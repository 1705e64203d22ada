from rlcourse.drawing import caption
from rlcourse.widgets import controls
from rlcourse.widgets.frame import Frame
from rlcourse.widgets.screen import Note


def test_an_error_shows_inside_and_then_clears():
    frame = Frame(lambda n: caption(f"{6 // n}"), n=controls.slider("n", 2, 0, 3, 1))
    frame.controls["n"].value = 0
    assert "ZeroDivisionError" in frame.screen.note
    frame.controls["n"].value = 3
    assert (frame.picture.description, frame.screen.note, frame.error) == ("2", "", None)


def test_the_most_urgent_note_shows():
    frame = Frame(lambda: (caption(""), Note("fine", "agrees"), Note("wrong", "differs"), Note("also")))
    assert frame.screen.note == "wrong"


def test_a_rewind_stays_within_a_range_that_shrinks_and_draws_once():
    positions = []

    def draw(last, rewind):
        positions.append(rewind.over(last))
        return caption("")

    frame = Frame(draw, last=controls.slider("last", 9, 1, 9, 1), rewind=controls.Rewind(start=7))
    frame.controls["last"].value = 4
    frame.controls["rewind"].move(1)
    frame.controls["rewind"].move(-1)
    frame.reset()
    assert positions == [7, 4, 3, 7]
    assert frame.controls["rewind"].slider.value == 7


def test_a_click_remembers_the_tool_in_hand():
    clicks = controls.Clicks("wall", "exit")
    clicks.click(3)
    clicks.children[0].value = "exit"
    clicks.click(5)
    assert clicks.value == ((3, "wall"), (5, "exit"))
