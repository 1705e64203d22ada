"""Grade a class: every hand-in that has changed, on all cores or on a cluster."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from autograder import CourseError
from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.cluster import Cluster
from autograder.grading.feedback import publish
from autograder.grading.grader import Grader, Result
from autograder.grading.handin import Unreadable, copy_receipts, digest_of, read_cells, read_folder
from autograder.grading.lesson import Lesson
from autograder.grading.marking import Mark
from autograder.grading.rebuild import rebuild
from autograder.grading.records import Entry, Ledger, Record
from autograder.grading.registering import register
from autograder.grading.standing import Status
from autograder.sandbox.processes import Sandbox

Grade = Callable[[dict[str, bytes]], Result]


@dataclass
class Run:
    """What one `grade` did and found."""

    graded: int = 0
    unchanged: int = 0
    faults: int = 0
    statuses: Counter[Status] = field(default_factory=Counter)
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)  # automatic points
    repairs: dict[str, list[str]] = field(default_factory=dict)
    attention: dict[str, list[str]] = field(default_factory=dict)  # the students, by reason


def grade(
    course: Course,
    name: str,
    place: Sandbox | Cluster,
    jobs: int | None = None,
    force: bool = False,
    track: Callable[[list[str]], Iterable[str]] = iter,
) -> Run:
    """Grade what has changed, then bring all feedback up to date. `track` may show progress."""
    lesson = Lesson(course, name)
    digest = lesson.digest(place.seconds, place.confined)
    make_grader: Callable[[], Grade]
    if isinstance(place, Cluster):
        make_grader, jobs = functools.partial(place.grader, lesson, digest), jobs or place.room
    else:
        place.prepare(name, lesson.seed, lesson.imports(), course.root)
        # One spare, since a student's process stands idle while its answer is judged.
        make_grader, jobs = functools.partial(Grader, lesson, place, digest), jobs or _cores() + 1
    students = course.students(name)
    run = Run()
    with course.gradebook() as gradebook:
        register(course, gradebook, name, lesson.master)
        ledger = Ledger(gradebook, name)
        if not students:
            raise CourseError(f"There is no hand-in. Each goes in {course.folder('submitted', name, 'STUDENT')}.")

        def changed() -> Iterator[tuple[str, dict[str, bytes]]]:
            for student in track(students):
                try:
                    files = read_folder(course.folder("submitted", name, student), course.layout.ignore)
                except Unreadable as cause:
                    _save(course, lesson, ledger, student, Result(Record("", digest, unreadable=str(cause))), run)
                    continue
                record = None if force else ledger.record(student, ledger.entry(student))
                is_current = record and (record.hand_in, record.grader) == (digest_of(files), digest)
                if (
                    record
                    and is_current
                    and (record.unreadable or course.notebook("autograded", name, student).exists())
                ):
                    run.unchanged += 1
                else:
                    yield student, files

        for student, result in _in_parallel(changed(), make_grader, jobs):
            _save(course, lesson, ledger, student, result, run)
        for standing in publish(course, lesson, ledger):
            run.statuses[standing.status] += 1
            for reason in standing.reasons or ["No hand-in."] * (standing.status is Status.MISSING):
                run.attention.setdefault(reason, []).append(standing.student)
    return run


def _in_parallel(
    hand_ins: Iterable[tuple[str, dict[str, bytes]]], make_grader: Callable[[], Grade], jobs: int
) -> Iterator[tuple[str, Result]]:
    """Results as they come. Only a few hand-ins are in memory at a time."""
    running: dict[Future[Result], str] = {}

    def finish(down_to: int) -> Iterator[tuple[str, Result]]:
        while len(running) > down_to:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    pool, grader = ThreadPoolExecutor(jobs), None
    try:
        for student, files in hand_ins:
            grader = grader or make_grader()
            running[pool.submit(grader, files)] = student
            yield from finish(down_to=2 * jobs)
        yield from finish(down_to=0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _save(course: Course, lesson: Lesson, ledger: Ledger, student: str, result: Result, run: Run) -> None:
    """The notebook first and the gradebook last: a run that is killed between them grades this student again."""
    record, entry = result.record, ledger.entry(student)
    record.rubric = lesson.rubric
    last = ledger.record(student, entry)
    path = course.notebook("autograded", lesson.name, student)
    before = (last.earlier or last.marks) if last else _as_nbgrader_left_it(course, lesson, student, entry)
    if last:
        record.penalty = last.penalty
    elif entry:
        record.penalty = entry.notebook.late_submission_penalty
    if entry and (old := _points(grade.auto_score for grade in entry.grades.values())) != (
        new := _points(mark.score for mark in record.marks.values())
    ):
        run.moved[student] = (old, new)
    if result.notebook:
        write_atomically(path, result.notebook)
        copy_receipts(course.folder("submitted", lesson.name, student), path.parent)
    else:
        path.unlink(missing_ok=True)
        record.earlier, before = before, {}
    was_flagged = last is not None and (last.hand_in, last.flags) == (record.hand_in, record.flags)
    ledger.save(student, record, entry, before, flag=bool(record.flags) and not was_flagged)
    run.graded += 1
    run.faults += not record.grader
    if record.repairs:
        run.repairs[student] = record.repairs


def _as_nbgrader_left_it(course: Course, lesson: Lesson, student: str, entry: Entry | None) -> dict[str, Mark]:
    """The answers that a person saw, if nbgrader's own autograde came before."""
    path = course.notebook("autograded", lesson.name, student)
    if entry is None or not path.exists():
        return {}
    try:
        work = rebuild(lesson, read_cells(path.name, path.read_bytes()), path.name)
    except Unreadable:
        return {}
    return {
        name: Mark(entry.grades[name].auto_score, answer=work.answer(lesson.answer_to(slot)))
        for name, slot in lesson.graded.items()
        if name in entry.grades
    }


def _points(scores: Iterable[float | None]) -> float | None:
    given = [score for score in scores if score is not None]
    return sum(given) if given else None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
