import dataclasses

import pytest

from tests.bank import MODULES
from tests.exercises.judging import CODING, verdict
from tests.exercises.mutants import defined, mutants
from tests.model_answers import model_answer


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_the_model_answer_passes_on_its_own(exercise, seeds):
    for seed in seeds:
        assert verdict(exercise, defined(model_answer(exercise.name), exercise.name), seed) is None


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.name)
def test_only_equivalent_mutants_pass(exercise, seeds, short_patience):
    unexplained = dataclasses.replace(exercise, mistakes=())  # naming takes most of the time
    equivalent = getattr(MODULES.get(exercise.name), "EQUIVALENT", {})
    all_mutants = list(mutants(model_answer(exercise.name)))
    assert equivalent.keys() <= {line for line, _ in all_mutants}
    survivors = {
        line
        for line, source in all_mutants
        for seed in seeds[1:]
        if line not in equivalent and verdict(unexplained, defined(source, exercise.name), seed) is None
    }
    assert not survivors
