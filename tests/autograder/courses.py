"""Courses for tests, and our commands and nbgrader's on them."""

import functools
import shutil
import tempfile
from pathlib import Path

import nbformat
from nbgrader.converters import Autograde
from typer.testing import CliRunner

from autograder.cli import app
from autograder.course import Course, init_course
from autograder.release import release
from tests.autograder.hand_ins import PRACTICE, practice_lesson


@functools.cache
def _template():
    """A new gradebook is slow to make, so each test gets a copy of one."""
    folder = tempfile.TemporaryDirectory()
    init_course(Path(folder.name, "course"))
    course = Course(Path(folder.name, "course"))
    course.folder("source", PRACTICE).mkdir(parents=True)
    nbformat.write(practice_lesson(), course.notebook("source", PRACTICE))
    release(course, PRACTICE)
    return folder


def new_course(parent):
    """Every shipped lesson, and the practice lesson, which is released."""
    return Course(shutil.copytree(Path(_template().name, "course"), parent / "course"))


def rlcourse(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def run_nbgrader(course, lesson, command=Autograde, student="*"):
    course = Course(course.root)
    course.layout.assignment_id, course.layout.student_id = lesson, student
    command(coursedir=course.layout, config=course.config, force=True).start()


def with_setting(course, text):
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write(f"{text}\n")
    return Course(course.root)
