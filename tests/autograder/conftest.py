import shutil

import pytest

from autograder.course import Course
from autograder.release import release
from tests.autograder.courses import new_course
from tests.autograder.guide import add_exercise
from tests.autograder.hand_ins import PRACTICE, RIGHT, HandIn


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


@pytest.fixture
def right(course):
    return HandIn.of(course).answering(**RIGHT)


@pytest.fixture(scope="session")
def released_example(tmp_path_factory):
    """A course whose practice lesson has the exercise of docs/exercises.md. It is shared: change `example` instead."""
    course = new_course(tmp_path_factory.mktemp("example"))
    add_exercise(course)
    release(course, PRACTICE)
    return course


@pytest.fixture
def example(released_example, tmp_path):
    return Course(shutil.copytree(released_example.root, tmp_path / "example"))
