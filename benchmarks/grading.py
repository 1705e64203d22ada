"""`rlcourse grade` against `nbgrader autograde` and `generate_feedback`, on the same folder.

Both skip the demo cells, and both times include start-up and feedback. nbgrader grades one hand-in at a time,
so by default it gets a sample of the class, and its time is scaled up, counting its start-up once.
Every hand-in differs: each answer is right (75%), has a slip (15%) or is left blank (10%).
With --cluster, it compares instead `rlcourse grade` with and without a Dask cluster on this machine.
"""

import argparse
import contextlib
import copy
import io
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from autograder.catalog import find_lesson, shipped_lessons
from autograder.course import Course, init_course
from autograder.editions import notebook_bytes
from autograder.files import write_atomically
from autograder.release import release
from rlcourse.exercises import EXERCISES, LESSONS, PUBLIC_SEED
from rlcourse.exercises.project import FORAGER

SLIPS = [("gamma * ", ""), ("alpha * ", "(1 - alpha) * "), (" - ", " + "), (" + ", " - "), ("+=", "=")]
Scores = dict[str, dict[str, float | None]]


def slips_of(source: NotebookNode) -> dict[str, list[str]]:
    """Wrong versions of each model function. Those that never finish are left out: they only time a limit."""
    namespace: dict = {}
    slips: dict[str, list[str]] = {}
    for cell in source.cells:
        if cell.cell_type != "code" or not (cell.id == "setup" or is_solution(cell)):
            continue
        head, begin, body = cell.source.partition("BEGIN SOLUTION")
        for old, new in SLIPS if f"def {cell.id}(" in head else []:
            if old not in body:
                continue
            exec(variant := head + begin + body.replace(old, new, 1), namespace)
            exercise = EXERCISES[cell.id]
            observation = exercise.observe(namespace[cell.id], PUBLIC_SEED)
            if "endless-loop" not in str(observation) and exercise.judge(observation, PUBLIC_SEED):
                slips.setdefault(cell.id, []).append(variant)
        with contextlib.redirect_stdout(io.StringIO()):
            exec(cell.source, namespace)
    return slips


def make_class(root: Path, lesson: str, size: int, blank: str = "") -> Course:
    init_course(root)
    course = Course(root)
    release(course, lesson)
    source, released = (nbformat.read(course.notebook(step, lesson), 4) for step in ("source", "release"))
    slips, rng = slips_of(source), random.Random(0)
    for number in range(size):
        notebook = copy.deepcopy(released)
        for model, cell in zip(source.cells, notebook.cells, strict=True):
            if cell.id == "student_id":
                cell.source = f'student_id = "s{number}"'
            elif is_solution(cell) and cell.id != blank and (luck := rng.random()) > 0.1:
                text = rng.choice(slips.get(cell.id, [model.source])) if luck < 0.25 else model.source
                cell.source = re.sub(r".*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", "", text) + f"\n# {number}"
        write_atomically(course.notebook("submitted", lesson, f"s{number:05}"), notebook_bytes(notebook))
    return course


def run(course: Course, *command: str) -> tuple[float, float]:
    """The seconds that a command takes, and the most memory that its main process holds, in MB."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([sys.executable, "-m", *command], cwd=course.root, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode())
    return time.perf_counter() - start, peak / 2**20


def scores(course: Course, lesson: str) -> Scores:
    with course.gradebook() as gradebook:
        notebooks = gradebook.notebook_submissions(lesson, lesson)
        return {each.student.id: {grade.name: grade.auto_score for grade in each.grades} for each in notebooks}


def compare(root: Path, lesson: str, size: int, sample: int, blank: str = "") -> None:
    course = make_class(root, lesson, size, blank)
    ours, _ = run(course, "autograder", "grade", lesson)
    our_scores = scores(course, lesson)
    sampled = course.students(lesson)[:sample]
    with course.gradebook() as gradebook:
        for student in our_scores:
            gradebook.remove_submission(lesson, student)
    for student in our_scores.keys() - sampled:
        course.notebook("submitted", lesson, student).unlink()
        course.notebook("autograded", lesson, student).unlink()
    start_up = 2 * run(course, "nbgrader", "db", "assignment", "list")[0]
    theirs = sum(run(course, "nbgrader", step, lesson, "--force")[0] for step in ("autograde", "generate_feedback"))
    theirs = start_up + (theirs - start_up) * size / len(sampled)
    if scores(course, lesson) != {student: our_scores[student] for student in sampled}:
        sys.exit(f"The two graders disagree on {lesson}.")
    label = f"{lesson}, with `{blank}` blank" if blank else lesson
    print(f"| {label} | {ours:.1f} | {theirs:.0f} | {theirs / ours:.1f}× |", flush=True)


def compare_with_cluster(root: Path, size: int, workers: int) -> None:
    """The cluster's own start is not timed; its workers' loading of rlcourse is."""
    sys.path.append(str(Path(__file__).resolve().parents[1]))
    from tests.autograder.loopback import dask_cluster  # Dask is an extra

    here = make_class(root / "here", "04_td", size)
    there = Course(shutil.copytree(here.root, root / "there"))
    print(f"{size:,} hand-ins of 04_td on {os.cpu_count()} cores\n")
    print("| Where | Seconds | Hand-ins a second | Grader's memory (MB) |\n|:--|--:|--:|--:|")

    def measure(where: str, course: Course, *options: str) -> None:
        seconds, memory = run(course, "autograder", "grade", "04_td", *options)
        print(f"| {where} | {seconds:.1f} | {size / seconds:.1f} | {memory:.0f} |", flush=True)

    measure("Without Dask", here)
    with dask_cluster(root) as dask:
        dask.add_workers(map(str, range(workers)))
        measure(f"{workers} Dask workers on loopback", there, "--scheduler", dask.address)
    if scores(here, "04_td") != scores(there, "04_td"):
        sys.exit("The cluster's scores differ.")


def main() -> None:
    shipped = [path.stem for path in shipped_lessons()]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lessons", nargs="*", default=shipped)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=20, help="how many of them nbgrader grades")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1, 100, 1000], help="classes of 04_td")
    parser.add_argument("--cluster", type=int, nargs="?", const=5000, metavar="HAND_INS", help="default: 5000")
    parser.add_argument("--workers", type=int, default=2, help="worker processes in that cluster")
    options = parser.parse_args()
    if options.cluster:
        with tempfile.TemporaryDirectory() as folder:
            return compare_with_cluster(Path(folder), options.cluster, options.workers)
    sample = min(options.sample, options.students)

    print(f"{options.students} hand-ins on {os.cpu_count()} cores; nbgrader timed on {sample} of them\n")
    print("| Lesson | rlcourse (s) | nbgrader (s) | Speed-up |\n|:--|--:|--:|--:|")
    for lesson in (find_lesson(name, shipped) for name in options.lessons):
        for blank in ["", FORAGER.name] if FORAGER in LESSONS[lesson] else [""]:  # the project takes most of its time
            with tempfile.TemporaryDirectory() as folder:
                compare(Path(folder), lesson, options.students, sample, blank)

    print("\n| Hand-ins of 04_td | Seconds | Again, unchanged (s) | Grader's memory (MB) |\n|--:|--:|--:|--:|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            course = make_class(Path(folder), "04_td", size)
            (seconds, memory), (again, _) = (run(course, "autograder", "grade", "04_td") for _ in range(2))
            print(f"| {size:,} | {seconds:.1f} | {again:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
