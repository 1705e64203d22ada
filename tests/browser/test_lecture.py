"""A lecture from a course's own copy of a lesson, on a projector that has no network."""

import re

import nbformat
from playwright.sync_api import expect

from tests.autograder.courses import new_course
from tests.browser.servers import serving
from tests.browser.test_lab import drag_to_the_end

LOADED_FONTS = "[...document.fonts].filter(font => font.status == 'loaded').map(font => font.family).join()"
OVERFLOWING = """() => [...document.querySelectorAll('.slide')].flatMap((slide, number) =>
    slide.scrollHeight > slide.clientHeight || slide.scrollWidth > slide.clientWidth ? [number + 1] : [])"""


def test_a_lecturer_shows_td(page, tmp_path):
    course = new_course(tmp_path)
    lesson = nbformat.read(source := course.notebook("source", "04_td"), 4)
    lesson.cells[0].source = "# Week five"
    nbformat.write(lesson, source)

    with serving(course.root, "lecture", "4", "--theme", "dark") as address:
        outside, errors = [], []
        page.route(lambda url: not url.startswith(address + "/"), lambda r: (outside.append(r.request.url), r.abort()))
        page.on("pageerror", lambda error: errors.append(error))
        html = page.goto(address).text()
        expect(page.locator(".rl-picture").get_by_role("img")).to_have_count(3)

        for secret in "SOLUTION", "Exercise", "def td0", "td_steps", "learning_curves", "What you should see":
            assert secret not in html
        assert "ExecutionError" not in html
        assert not page.request.get(f"{address}/voila/files/04_td.ipynb").ok
        assert page.locator(".rl-note").all_text_contents() == [""] * 3
        expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")

        expect(page.locator(".slide.again").first.get_by_role("img")).to_be_visible()
        expect(page.get_by_role("heading", name="Week five").first).to_be_in_viewport()
        slides = page.locator(".slide")
        kinds = slides.evaluate_all("slides => slides.map(slide => slide.className)")
        first, answer = kinds.index("slide widget"), page.get_by_text("Just take the step")
        expect(answer).to_be_hidden()
        for _ in range(first + sum(slides.nth(number).locator(".pause").count() for number in range(first))):
            page.keyboard.press("PageDown")
        expect(answer).to_be_visible()
        widget = slides.nth(first)
        expect(widget.get_by_role("img")).to_be_in_viewport(ratio=1)
        assert widget.get_by_role("img").bounding_box()["width"] > 1100

        drag_to_the_end(page, widget.get_by_role("slider", name="update"))
        expect(widget.get_by_role("img")).to_have_accessible_name(re.compile("Episode 10, step 3"))
        widget.get_by_role("slider", name="update").press("ArrowLeft")
        expect(widget.get_by_role("img")).to_have_accessible_name(re.compile("Episode 10, step 2"))
        page.keyboard.press("PageUp")
        expect(slides.nth(first - 1).get_by_text("In which episode does")).to_be_in_viewport()

        expect(slides.nth(first - 1).locator("mjx-container").first).to_be_visible()
        page.wait_for_function(f"/Font Awesome/.test({LOADED_FONTS}) && /MJX/.test({LOADED_FONTS})")
        page.wait_for_function(f"({OVERFLOWING})().length == 0")
        assert (outside, errors) == ([], [])

        kernel = f"{address}/api/kernels/" + re.search(r'"kernelId": "([\w-]+)"', html)[1]
        assert page.request.get(kernel).ok
        page.unroute_all()
        page.goto("about:blank")
        for _ in range(600):
            if stopped := page.request.get(kernel).status == 404:
                break
            page.wait_for_timeout(100)
        assert stopped, "every reload would leave a kernel behind"
