import pytest

from tests.autograder.courses import new_course
from tests.autograder.hand_ins import RIGHT, HandIn


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


@pytest.fixture
def right(course):
    return HandIn.of(course).answering(**RIGHT)
