"""The catalogue against itself: every known mistake fails, under its own name, whatever the seed."""

import inspect
from collections import Counter

import pytest

from rlcourse.exercises import guard
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, edited, only, without
from tests.exercises.judging import CODING, verdict


@pytest.fixture
def open_reference(monkeypatch):
    monkeypatch.setattr(guard._Watch, "__enter__", lambda self: None)
    monkeypatch.setattr(guard._Watch, "__exit__", lambda self, *_: None)


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_the_reference_passes(exercise, open_reference, seeds):
    for seed in seeds:
        assert verdict(exercise, inspect.unwrap(exercise.function), seed) is None


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_calling_the_reference_earns_nothing(exercise):
    assert verdict(exercise, lambda *arguments: exercise.function(*arguments), 0).mistake == "calls-reference"


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_every_known_mistake_gets_its_own_name(exercise, open_reference, seeds):
    misnamed = Counter()
    for mistake in exercise.mistakes:
        assert mistake.versions, mistake.name
        for i, version in enumerate(mistake.versions):
            if not isinstance(version, Raises):
                variant = edited(exercise.function, version) if isinstance(version, Edit) else version
                for failure in (verdict(exercise, variant, seed) for seed in seeds[1:]):
                    if failure is None or failure.mistake != mistake.name:
                        misnamed[f"{mistake.name}[{i}] -> {failure.mistake if failure else 'passes'}"] += 1
    assert not misnamed, dict(misnamed)


def test_mistakes_are_picked_only_by_names_that_exist():
    first, second = (Mistake(name, "does", "why") for name in ("first", "second"))
    assert only([first, second], ["second"]) == without([first, second], ["first"]) == [second]
    with pytest.raises(LookupError, match="named third"):
        without([first, second], ["first", "third"])
