import gc
import random

import numpy as np
import pytest

from autograder import skip_unused_grammar

skip_unused_grammar()


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=1, help="how many secret seeds to try the checks on")


@pytest.fixture
def seeds(request):
    """The public seed, and some like those that a course's secret gives."""
    random.seed(0)  # for answers that draw from a global generator
    np.random.seed(0)
    rng = random.Random(request.node.name)
    return [0, *(rng.getrandbits(63) for _ in range(request.config.getoption("--seeds")))]


@pytest.fixture
def short_patience(monkeypatch):
    """For answers that are known to be wrong, some of which loop for ever."""
    monkeypatch.setattr("rlcourse.exercises.guard.SECONDS", 0.25)
    gc.freeze()  # a full collection of this process takes as long as that
    yield
    gc.unfreeze()
