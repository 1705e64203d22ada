"""The size of the bank of answers, and the CPU time of checking each lesson's model answers."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from rlcourse.exercises import LESSONS
from rlcourse.exercises.coding import ADVICE
from tests.bank import MODULES, RIGHT, WRONG
from tests.exercises.judging import CODING
from tests.exercises.mutants import defined, mutants
from tests.model_answers import model_answer


def cpu(work, *arguments):
    started = time.process_time()
    result = work(*arguments)
    return time.process_time() - started, result


def counts(exercises):
    names = [exercise.name for exercise in exercises if exercise in CODING]
    labels = [mistake for name, _, mistake in WRONG if name in names]
    all_mutants = [(name, line) for name in names for line, _ in mutants(model_answer(name))]
    return [
        len(exercises),
        len(names),
        sum(len({mistake.name for mistake in each.mistakes}) for each in exercises if each in CODING),
        sum(name in names for name, _ in RIGHT),
        len(labels),
        sum(label is not None for label in labels),
        sum(label in ADVICE for label in labels),
        len(all_mutants),
        sum(line in getattr(MODULES[name], "EQUIVALENT", {}) for name, line in all_mutants),
    ]


def times(exercises):
    """Observing the whole lesson, and the slowest check of a model answer and of a right one from the bank."""
    observing, slowest = 0.0, {}
    for exercise in (each for each in exercises if each in CODING):
        model = defined(model_answer(exercise.name), exercise.name)
        for seed, answer in enumerate([model, *(answer for name, answer in RIGHT if name == exercise.name)], start=1):
            taken, observation = cpu(exercise.observe, answer, seed)
            observing += taken * (answer is model)
            taken += cpu(exercise.judge, observation, seed)[0]
            slowest[answer is model] = max(slowest.get(answer is model, 0), taken)
    return observing, slowest[True], slowest[False]


def main():
    heads = (
        "exercises, coding, known mistakes, right answers, wrong answers, named, of those generic, mutants, equivalent"
    )
    print("| lesson |", heads.replace(",", " |"), "|\n|---" + "|--:" * 9 + "|")
    rows = {lesson: counts(exercises) for lesson, exercises in LESSONS.items()}
    for lesson, row in (rows | {"all": [sum(column) for column in zip(*rows.values(), strict=True)]}).items():
        print(f"| {lesson} |", " | ".join(map(str, row)), "|")
    print("\n| lesson | observing it all | slowest check, model | slowest check, bank |\n|---|--:|--:|--:|")
    for lesson, exercises in LESSONS.items():
        print(f"| {lesson} |", " | ".join(f"{seconds:.2f} s" for seconds in times(exercises)), "|")


if __name__ == "__main__":
    main()
