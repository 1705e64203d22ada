"""Driving the agent and editing its world, in the Q-learning lesson as a student gets it."""

import re

from playwright.sync_api import expect

from tests.browser.servers import run_all
from tests.browser.test_lab import lab, output  # noqa: F401

DOOR, NEAR_EXIT = 19, 32  # cells of the world that can be edited


def test_a_student_drives_the_agent_and_edits_the_world(lab, page):  # noqa: F811
    run_all(page, lab.format("06_q_learning"))
    expect(output(page, 'progress("06_q_learning")')).to_contain_text("not attempted")

    def expect_picture(text):
        expect(widget.locator(".rl-picture > svg")).to_have_accessible_name(re.compile(re.escape(text)))

    widget = output(page, "widgets.drive_agent(")
    widget.locator(".rl-picture").click()
    for key in "Up", "Up", "Right", "Right":
        page.keyboard.press(f"Arrow{key}")
    expect_picture("with the agent at (0, 2)")
    widget.get_by_role("button", name="Move right").click()
    expect_picture("Q(0, 2, →) (= 5) ← Q(0, 2, →) (= 0)")
    expect_picture("Episode 2, after 5 moves")
    widget.get_by_role("button", name="Reset").click()
    expect_picture("Click here, then press the arrow keys")

    widget = output(page, "widgets.edit_world(")
    expect_picture("Exact: the start is worth 4.3")
    widget.locator(f"[data-click='{DOOR}']").first.click()
    expect(widget.get_by_role("status")).to_contain_text("No +10 exit can be reached")
    expect_picture("Exact: the start is worth 1.8")
    widget.get_by_role("button", name="exit +10").click()
    expect(widget.get_by_role("button", name="exit +10")).to_have_attribute("aria-pressed", "true")
    widget.locator(f"[data-click='{NEAR_EXIT}']").first.click()
    expect_picture("Learned: the start is worth 9")
