"""The checks against answers that were written without sight of the catalogue of mistakes."""

import pytest

from rlcourse.exercises import EXERCISES
from tests.bank import RIGHT, WRONG
from tests.exercises.judging import CODING, verdict


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_the_bank_covers_the_exercise(exercise):
    assert sum(name == exercise.name for name, _ in RIGHT) >= 3
    assert sum(name == exercise.name for name, *_ in WRONG) >= 3


@pytest.mark.parametrize(("name", "answer"), RIGHT, ids=[f"{name}-{answer.__name__}" for name, answer in RIGHT])
def test_a_right_answer_passes(name, answer, seeds):
    for seed in seeds:
        failure = verdict(EXERCISES[name], answer, seed)
        assert failure is None, f"seed {seed}: {failure}"


@pytest.mark.parametrize(
    ("name", "answer", "mistake"), WRONG, ids=[f"{name}-{answer.__name__}" for name, answer, _ in WRONG]
)
def test_a_wrong_answer_fails_under_its_name(name, answer, mistake, seeds, short_patience):
    for seed in seeds[1:]:
        failure = verdict(EXERCISES[name], answer, seed)
        assert failure, f"seed {seed}: it passes"
        assert failure.mistake == mistake, f"seed {seed}: {failure}"
