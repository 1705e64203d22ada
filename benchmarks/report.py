"""The report for a generated class of 04_td, and how its cost grows. Run it from the repository's root.

The first class is graded. A larger one repeats its hand-ins and marks, with fresh right answers and ids for the
flags to compare. `--keep FOLDER` leaves the first course there, with its report.
"""

import argparse
import copy
import itertools
import random
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from autograder.course import Course, init_course
from autograder.grading.lesson import Lesson
from autograder.grading.records import Ledger
from autograder.release import release
from autograder.report.page import report
from benchmarks.flags import Answers, Maker, as_answer, pasted_reference
from rlcourse.exercises import EXERCISES
from tests import bank
from tests.autograder.hand_ins import HandIn, grade, hand_in
from tests.model_answers import model_answer

LESSON = "04_td"
# The chances of a wrong answer and of a blank one. Within an exercise, the bank's first mistakes are the likeliest.
ODDS = {"td_error": (0.15, 0.01), "td0": (0.3, 0.03), "batch_td": (0.35, 0.2)}
WRITTEN = "TD takes B to be a Markov state, so all eight visits inform A. That fails if A changes what B pays."


def honest_answers(maker: Maker, student: str) -> Answers:
    rng, (answers,) = maker.rng, maker.varied(1)
    for name, (wrong, blank) in ODDS.items():
        mistaken = [function for each, function, mistake in bank.WRONG if each == name and mistake != "never-stops"]
        (function,) = rng.choices(mistaken, [rank**-1.5 for rank in range(1, len(mistaken) + 1)])
        if (luck := rng.random()) < blank:
            del answers[name]
        elif luck < blank + wrong:
            answers[name] = maker.vary(as_answer(name, function))
    trace = EXERCISES["td_trace"]
    slip = next(function for each, function, _ in bank.WRONG if each == "td0")
    numbers = trace.solve(student, slip if rng.random() < 0.15 else None) + (rng.random() < 0.1)
    answers |= {"student_id": f'student_id = "{student}"', "td_trace": f"answer = {numbers.round(2).tolist()}"}
    episode = rng.choices([model_answer("revealing_episode"), "revealing_episode = [Step(0, 0, 4, 1, True)]"], [5, 1])
    optional = {"revealing_episode": re.sub(r"#.*\n?", "", episode[0]), "td_written": WRITTEN}
    return answers | {name: text for name, text in optional.items() if rng.random() < 0.85}


def make_class(course: Course, maker: Maker, size: int) -> None:
    """The first eight students are three pairs and two who paste the reference. The next eight are awkward."""
    students = [f"s{number:03}" for number in range(size)]
    answers = [honest_answers(maker, student) for student in students]
    for writer in (0, 2, 4):
        answers[writer + 1] |= {name: answers[writer][name] for name in ODDS if name in answers[writer]}
    answers[1] |= {name: answers[0][name] for name in ("student_id", "td_trace")}
    for paster in (6, 7):
        answers[paster]["batch_td"] = pasted_reference("batch_td")
    blank = HandIn.of(course, LESSON).adding("from collections import defaultdict", after="setup")
    awkward = [
        lambda work: b"%PDF-1.7",
        lambda work: bytes(work)[:5000],
        lambda work: {f"{LESSON} (1).ipynb": work},
        lambda work: {f"{LESSON}.ipynb": work, "draft.ipynb": work.answering(td0="")},
        lambda work: work.stripped("metadata", "id"),
        lambda work: work.without("test_td0"),
        lambda work: work.pasting("td0", work.cell("td0")["source"], after="td0"),
        lambda work: work.appending("td0", "    print('done'"),
    ]
    for number, (student, given) in enumerate(zip(students, answers, strict=True)):
        work = blank.answering(**given)
        hand_in(course, student, awkward[number - 8](work) if 8 <= number < 16 else work, LESSON)
    with course.gradebook() as gradebook:
        for absent in range(size, size + 4):
            gradebook.add_student(f"s{absent:03}")


def enlarge(course: Course, maker: Maker, size: int) -> None:
    present = course.students(LESSON)
    with course.gradebook() as gradebook:
        ledger = Ledger(gradebook, LESSON)
        for number, model in zip(range(len(present), size), itertools.cycle(present)):
            student, record = f"t{number}", copy.deepcopy(ledger.record(model, ledger.entry(model)))
            shutil.copytree(course.folder("submitted", LESSON, model), course.folder("submitted", LESSON, student))
            record.answers |= maker.varied(1)[0] | {"student_id": f'student_id = "{student}"'}
            ledger.save(student, record, None, {}, flag=bool(record.flags))


def measure(course: Course, out: Path) -> None:
    start = time.process_time()
    report(course, LESSON, out)
    seconds, students = time.process_time() - start, len(course.students(LESSON))
    print(f"| {students:,} | {seconds:.1f} | {out.stat().st_size / 1000:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[200, 1000, 2000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        init_course(Path(folder))
        course = Course(Path(folder))
        release(course, LESSON)
        maker, out = Maker(Lesson(course, LESSON), random.Random(0)), course.root / "reports" / f"{LESSON}.html"
        make_class(course, maker, options.sizes[0])
        grade(course, LESSON)
        print("| Students | CPU (s) | Page (kB) |\n|--:|--:|--:|")
        measure(course, out)
        if options.keep:
            shutil.copytree(course.root, options.keep)
        for size in options.sizes[1:]:
            enlarge(course, maker, size)
            measure(course, out)


if __name__ == "__main__":
    main()
