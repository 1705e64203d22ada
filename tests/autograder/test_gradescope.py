"""The Gradescope zip, unpacked and run in a folder made here, on a kernel that refuses Landlock and seccomp."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
from typer.testing import CliRunner

from autograder import CourseError
from autograder.cli import app
from autograder.course import Course
from autograder.gradescope.container import try_model_answers
from autograder.gradescope.results import results as results_for
from autograder.grading.grader import fault
from autograder.grading.lesson import Lesson
from autograder.grading.marking import Mark
from autograder.grading.records import Record
from tests.autograder.guide import UNDISCOUNTED
from tests.autograder.hand_ins import (
    FULL,
    HIDDEN_NUMBER,
    MARK_SCHEME,
    MODEL_PROSE,
    PRACTICE,
    RIGHT,
    WRONG_TD0,
    HandIn,
)

# From Gradescope's "Autograder Specifications", narrowed to plain text.
TEXT, NUMBER, PLAIN = {"type": "string"}, {"type": "number", "minimum": 0}, {"const": "text"}
TEST = {"name": TEXT, "output": TEXT, "score": NUMBER, "max_score": NUMBER, "status": {"enum": ["passed", "failed"]}}
FIELDS = {
    "score": NUMBER,
    "output": TEXT,
    **dict.fromkeys(["output_format", "test_output_format", "test_name_format"], PLAIN),
    "visibility": {"const": "visible"},
    "stdout_visibility": {"const": "hidden"},
    "extra_data": {"type": "object"},
    "tests": {"type": "array", "items": {"type": "object", "properties": TEST, "additionalProperties": False}},
}
SCHEMA = {"type": "object", "properties": FIELDS, "required": list(FIELDS), "additionalProperties": False}

IS_ROOT = os.geteuid() == 0  # any other user can be confined only by the kernel
BARE_KERNEL = """
import errno, os, sys, pyseccomp as seccomp
rules = seccomp.SyscallFilter(seccomp.ALLOW)
for call in (444, "seccomp"):  # the first is Landlock's
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), call)
rules.add_rule(seccomp.ERRNO(errno.EINVAL), "prctl", seccomp.Arg(0, seccomp.EQ, 22))
rules.load()
os.execv(sys.argv[1], sys.argv[1:])"""

# Its error is shown to the student, and lists what worked.
TRIES = """
import os
def double(x):
    worked = []
    for name, attempt in dict(
        read_open_file=lambda: open(ROOT + "/runtime/open.txt"),
        use_scratch=lambda: open("own-exercises.py", "a"),
        start_process=lambda: os.fork() or os._exit(0),
        read_source=lambda: open(ROOT + "/source/lesson.json"),
        list_source=lambda: os.listdir(ROOT + "/source"),
        read_metadata=lambda: open(ROOT + "/submission_metadata.json"),
        write_results=lambda: open(ROOT + "/results/results.json", "a"),
        add_to_results=lambda: open(ROOT + "/results/new", "w"),
        move_results=lambda: os.rename(ROOT + "/results", ROOT + "/moved"),
        change_grader=lambda: open(ROOT + "/runtime/packages/autograder/cli.py", "a"),
    ).items():
        try:
            attempt()
            worked.append(name)
        except PermissionError:
            pass
    raise ValueError(worked)"""


@pytest.fixture(scope="module")
def built(released_example, tmp_path_factory):
    course = Course(shutil.copytree(released_example.root, tmp_path_factory.mktemp("gradescope") / "course"))
    with contextlib.chdir(course.root):
        said = CliRunner().invoke(app, ["gradescope", "90"], catch_exceptions=False).output
    return SimpleNamespace(course=course, said=said, zip=course.root / f"gradescope/{PRACTICE}.zip")


@pytest.fixture
def root(built):
    """As Gradescope and setup.sh leave /autograder, but for Python. Any user may reach and change it."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(built.zip) as archive:
        root = Path(folder)
        archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        shutil.copytree(root / "source/packages", root / "runtime/packages")
        for name in ("results", "submission", "runtime/venv/bin"):
            (root / name).mkdir(parents=True)
        for name in ("runtime/open.txt", "runtime/venv/bin/python", "submission_metadata.json"):
            (root / name).write_text("{}")
        for name in (".", "source", "results", "run_autograder", "runtime/venv/bin/python"):
            (root / name).chmod(0o777)
        yield root


def install_python(root):
    """Root's may be in a home that `nobody` cannot enter, so it gets a copy of its standard library."""
    library = root / "runtime/library"
    unused = shutil.ignore_patterns("site-packages", "test", "idlelib", "config-*", "*.opt-?.pyc")
    if IS_ROOT:
        shutil.copytree(sysconfig.get_path("stdlib"), library, ignore=unused)
    script = f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{library}" exec "{sys.executable}" "$@"\n'
    (root / "runtime/venv/bin/python").write_text(script)


def valid(results):
    jsonschema.validate(results, SCHEMA)
    assert results["score"] == sum(test.get("score", 0) for test in results["tests"])
    return results


def results_in(root):
    return valid(json.loads((root / "results/results.json").read_text()))


def test_the_zip_has_its_scripts_and_neither_the_secret_nor_another_lesson(built):
    assert "14 autograder points" in built.said and "why (out of 2)" in built.said
    with zipfile.ZipFile(built.zip) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o100
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)
        assert b"\nnumpy==" in archive.read("requirements.txt") and b"pytest" not in archive.read("requirements.txt")
        assert [name for name in archive.namelist() if name.endswith(".ipynb")] == []
        everything = b"".join(map(archive.read, archive.namelist()))
        arrived = Lesson.unpacked(archive.read("lesson.json"))
    assert (built.course.root / "secret.txt").read_bytes().strip() not in everything
    assert arrived.digest() == Lesson(built.course, PRACTICE).digest()


def test_a_hand_in_is_graded_and_can_neither_read_the_source_nor_write_the_results(built, root):
    answers = {"td0": WRONG_TD0, "double": f"ROOT = {str(root)!r}{TRIES}", "summed_errors": UNDISCOUNTED}
    notebook = HandIn.of(built.course).answering(**RIGHT | answers, why="It <b>leans</b> on a guess.")
    (root / "submission/mine (1).ipynb").write_bytes(bytes(notebook))
    install_python(root)
    launcher = [sys.executable, "-c", BARE_KERNEL] if IS_ROOT else []
    subprocess.run([*launcher, root / "run_autograder"], check=True)

    results = results_in(root)
    tests = {test["name"].partition(":")[0]: test for test in results["tests"]}
    scores = {"td_error": 1, "td0": 0, "td_trace": 2, "double": 0, "share": 0, "summed_errors": 0, "why": None}
    assert {name: test.get("score") for name, test in tests.items()} == scores
    worked = ["read_open_file", "use_scratch", "start_process"] if IS_ROOT else ["use_scratch"]
    assert tests["double"]["output"].endswith(f"ValueError: {worked}")
    assert "bootstraps after the episode has ended" in " ".join(tests["td0"]["output"].split())
    assert tests["summed_errors"]["name"] == "summed_errors: errors not discounted"
    assert tests["why"]["output"] == "It <b>leans</b> on a guess."
    assert "3 of 14 automatic points" in results["output"] and "found as mine (1).ipynb" in results["output"]
    private = ["hidden_check", HIDDEN_NUMBER, MODEL_PROSE, MARK_SCHEME, str(built.course.hidden_seed(PRACTICE))]
    assert [text for text in private if text in json.dumps(results)] == []


def test_an_autograder_that_dies_says_that_it_gave_no_mark(root):
    (root / "runtime/venv/bin/python").write_text("#!/bin/sh\nexit 137\n")
    assert subprocess.run([root / "run_autograder"]).returncode == 137
    assert results_in(root)["output"].startswith("NOT GRADED")


def test_what_has_no_score_says_so_and_keeps_its_cause_from_the_student(course):
    lesson = Lesson(course, PRACTICE)
    unreadable = valid(results_for(lesson, Record("", "digest", unreadable="a.ipynb is empty.")))
    assert "NOT GRADED" in unreadable["output"] and "a.ipynb is empty. Save" in unreadable["output"]
    failed = valid(results_for(lesson, fault(lesson, {}, HIDDEN_NUMBER).record))
    assert "NOT GRADED" in failed["output"] and failed["extra_data"] == {"status": "fault"}
    marks = {name: Mark(points) for name, points in FULL.items()} | {"test_td0": Mark(0.0, doubt=HIDDEN_NUMBER)}
    doubted = valid(results_for(lesson, Record("", "digest", marks)))
    assert "NOT FINAL: the autograder could not settle td0" in doubted["output"] and "score" not in doubted["tests"][1]
    assert HIDDEN_NUMBER not in json.dumps([failed, doubted])


def test_the_image_is_not_built_if_the_lessons_own_answers_fail(course, tmp_path):
    source = course.notebook("source", PRACTICE)
    source.write_text(source.read_text().replace("15838", "0"))
    (tmp_path / "root/source").mkdir(parents=True)
    (tmp_path / "root/source/lesson.json").write_bytes(Lesson(course, PRACTICE).packed())
    with pytest.raises(CourseError, match="own answers fail test_double. Mend"):
        try_model_answers(tmp_path / "root")
