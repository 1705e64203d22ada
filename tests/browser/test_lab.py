"""A student's first hour, in real JupyterLab."""

import re

import nbformat
import pytest
from jupyterlab._version import version_info
from playwright.sync_api import expect

from autograder.files import write_atomically
from tests.browser.servers import run_all, serving

TD0 = """def td0(episodes, V, alpha, gamma):
    for episode in episodes:
        for s in episode:
            V[s.state] += alpha * (s.reward + {future} - V[s.state])
    return V"""
WRONG = TD0.format(future="gamma * V[s.next_state]")
RIGHT = TD0.format(future="gamma * V[s.next_state] * (not s.terminated)")

KEYS_AND_CLICKS = """from rlcourse import drawing, worlds
from rlcourse.widgets import controls
from rlcourse.widgets.frame import Frame

def draw(actions, clicks):
    return drawing.grid(worlds.four_by_three(), title=f"did {list(actions)} at {[c.state for c in clicks]}")

Frame(draw, actions=controls.Arrows(), clicks=controls.Clicks())"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address of a running `rlcourse lab`, with {} for a notebook's name."""
    home = tmp_path_factory.mktemp("lab")
    (home / "work").mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(KEYS_AND_CLICKS)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, home / "work" / "keys.ipynb")
    if version_info < (4, 5):  # it keeps off-screen cells out of the page, where no locator finds them
        settings = home / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
        write_atomically(settings, b'{"windowingMode": "none"}')
    with serving(home, "lab", "work") as address:
        yield address + "/lab/tree/{}.ipynb?token=test&reset"


def cell(page, source):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".jp-InputArea-editor", has_text=source))


def run(page, source, new_source=None):
    editor = cell(page, source).locator(".cm-content")
    editor.click()
    if new_source:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(new_source)
    page.keyboard.press("ControlOrMeta+Enter")


def output(page, source):
    return cell(page, source).locator(".jp-OutputArea")


def test_a_student_works_through_td0(lab, page):
    run_all(page, lab.format("04_td"))
    expect(output(page, 'progress("04_td")')).to_contain_text("not attempted")
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_text_contents()
    assert errors and all("attempted" in error for error in errors), errors

    check = 'check("td0", td0)'
    run(page, "def td0(", WRONG)
    run(page, check)
    expect(output(page, check)).to_contain_text("Nothing follows a terminal step")
    run(page, "def td0(", RIGHT)
    run(page, check)
    expect(output(page, check)).to_contain_text("✓ td0 is right.")

    run(page, "widgets.td_steps(")
    widget = output(page, "widgets.td_steps(")
    expect(widget.get_by_role("status")).to_contain_text("agrees with the reference")

    def expect_picture(pattern):
        expect(widget.locator(".rl-picture > svg")).to_have_accessible_name(re.compile(pattern))

    widget.get_by_role("button", name="Next update").click()
    expect_picture("Episode 1, step 1")
    widget.get_by_role("button", name="Play or pause").click()
    expect_picture("Episode ([2-9]|10), ")
    widget.get_by_role("button", name="Reset").click()
    expect_picture("Before the first update")

    drag_to_the_end(page, widget.get_by_role("slider", name="update"))
    expect_picture("Episode 10, step 3")
    drag_to_the_end(page, widget.get_by_role("slider", name="α"))
    expect_picture("B = 16, C = 16, D = 16")
    widget.get_by_role("slider", name="α").press("ArrowLeft")
    expect_picture(r"α \(= 0.95\)")
    expect(widget.get_by_role("slider", name="α")).to_be_focused()


def drag_to_the_end(page, handle):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(1270, box["y"] + box["height"] / 2, steps=20)
    page.mouse.up()


def test_a_picture_reports_clicks_and_keys(lab, page):
    run_all(page, lab.format("keys"))
    picture = page.locator(".rl-picture")
    picture.locator("[data-click='6']").click()
    expect(picture).to_contain_text("did [] at [6]")
    for key in "ArrowUp", "ArrowDown", "Shift+ArrowDown", "Enter":
        page.keyboard.press(key)
    page.get_by_role("button", name="Move left").click()
    expect(picture).to_contain_text("did [0, 2, 3] at [6, 10]")
