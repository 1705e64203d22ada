"""Before a release: try the instructor's own exercises, and grade the notebook's model answers with them."""

import contextlib
import re
import tempfile

from nbformat import NotebookNode
from nbgrader.utils import is_grade

from autograder import CourseError
from autograder.course import Course
from autograder.grading.lesson import Lesson
from autograder.grading.marking import mark_model_answers
from autograder.own import GUIDE, audit, own_exercises
from autograder.sandbox.processes import Sandbox
from rlcourse.exercises import EXERCISES, own

CALL = re.compile(r"""^(hidden_)?check\(\s*["'](\w+)["']""", re.M)


def rehearse(course: Course, name: str, master: NotebookNode, released: NotebookNode) -> None:
    source, files = course.notebook("source", name), course.lesson_files(name)
    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):  # the file must need no other
        added = own_exercises(name, files)
        for exercise in added.values():
            audit(name, exercise, course.hidden_seed(name))
    unused = set(added)
    for number, (cell, given) in enumerate(zip(master.cells, released.cells, strict=True), start=1):
        calls = CALL.findall(cell.source) if cell.cell_type == "code" else []
        where = f"Cell {number} of {source}"
        for hidden, exercise in calls:
            unused.discard(exercise)
            if (hidden or added) and exercise not in added and exercise not in EXERCISES:
                raise CourseError(
                    f"{where} checks {exercise!r}, which is no exercise. Correct the name, or list it in "
                    f"the EXERCISES of {source.parent / own.FILE}. {GUIDE}"
                )
            if exercise in added and is_grade(cell) and ("hidden_", exercise) not in calls:
                raise CourseError(f"{where} grades {exercise} on the visible cases alone. Add hidden_check. {GUIDE}")
            if hidden and "hidden_check" in given.source:
                raise CourseError(
                    f"{where} shows hidden_check to students, who lack it. Put it and its import between "
                    "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
                )
    if unused:
        raise CourseError(f'No cell of {source} calls check("{min(unused)}", ...). Add a test cell. {GUIDE}')
    if added:
        _grade_model_answers(course, Lesson(course, name), set(added))


def _grade_model_answers(course: Course, lesson: Lesson, added: set[str]) -> None:
    with Sandbox(confined=False) as sandbox:  # the code is the instructor's, and any system may release
        sandbox.prepare(lesson.name, lesson.seed, "", course.root)
        marks = mark_model_answers(lesson, sandbox)
    for name, slot in lesson.graded.items():
        if added.isdisjoint(exercise for _, exercise in CALL.findall(slot.cell.source)):
            continue
        if marks[name].message or marks[name].doubt:
            raise CourseError(
                f"The model answer in {lesson.source} fails {name}. Make it agree with {own.FILE}, in an "
                "autograded answer cell with a solution region.\n\n" + (marks[name].message or marks[name].doubt)
            )
