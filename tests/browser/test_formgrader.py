"""An instructor marks a written answer in formgrader, and the mark reaches the feedback and the export."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.autograder.courses import new_course
from tests.autograder.hand_ins import PRACTICE, RIGHT, WRONG_TD0, HandIn, exported, grade, hand_in

SCRIPT = "<script>document.title = 'changed'</script>"


@contextmanager
def formgrader(course, scratch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", f"--port={port}", "--allow-root"]
    environment = {**os.environ, "JUPYTER_TOKEN": "test", "JUPYTER_RUNTIME_DIR": str(scratch)}
    with subprocess.Popen(command, cwd=course.root, env=environment) as server:
        try:
            while not list(scratch.glob("jpserver-*.json")):
                assert server.poll() is None
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_a_mark_in_formgrader_reaches_the_feedback_and_the_export(page, tmp_path):
    course = new_course(tmp_path)
    answers = RIGHT | {"td0": WRONG_TD0, "why": rf"It leans on $V(S')$, and $\gamma<1$. {SCRIPT}"}
    hand_in(course, "ada", HandIn.of(course).answering(**answers).adding(f'print("{SCRIPT}")', "td0"))
    grade(course)
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook(PRACTICE, PRACTICE, "ada").id

    with formgrader(course, tmp_path / "runtime") as url:
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())  # MathJax
        page.goto(f"{url}/api/status?token=test")  # logs in
        page.goto(f"{url}/formgrader/submissions/{submission}/")
        expect(page.locator("input#test_td_error")).to_have_attribute("placeholder", "1")
        expect(page.locator(".rendered_html", has_text="It leans on")).to_contain_text(SCRIPT)
        expect(page.locator(".output_text", has_text="td0 is not right yet")).to_be_visible()
        assert page.title() == PRACTICE
        page.wait_for_function("formgrader.grades.loaded && formgrader.comments.loaded")
        for field, text in (("input#why", "1.5"), ("#why-comment", r"Good, but why is $V \neq v_\pi$?")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

    row = exported(course)["ada"]
    assert (row["status"], row["why"], row["total"]) == ("graded", "1.5", "7.5")

    requests = []
    page.unroute_all()
    page.on("request", lambda request: requests.append(request.url))
    page.goto((course.folder("feedback", PRACTICE, "ada") / f"{PRACTICE}.html").as_uri())
    expect(page.locator("h1")).to_contain_text("7.5 / 11")
    written = page.locator("section", has_text="It leans on")
    expect(written).to_contain_text("1.5 / 2")
    expect(written).to_contain_text(SCRIPT)
    expect(written.locator(".comment math")).to_be_visible()
    assert requests == [page.url] and page.title() != "changed"
