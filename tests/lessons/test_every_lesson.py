"""Each lesson follows the conventions, and runs twice in a real kernel: solved, and as released."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import is_grade, is_locked, is_solution

from autograder.catalog import shipped_lessons
from autograder.grading.lesson import Kind, Lesson
from autograder.release import release
from rlcourse.exercises import EXERCISES, LESSONS
from tests.autograder.courses import new_course, run_nbgrader
from tests.autograder.hand_ins import HandIn, auto_scores, grade, hand_in

NOTEBOOKS = {path.stem: path for path in shipped_lessons()}
every_lesson = pytest.mark.parametrize("lesson", NOTEBOOKS)
ANSWERS = {"student_id", *(exercise.variable for exercise in EXERCISES.values())}

TEST_CELL = """\
check("{name}", {arguments})
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("{name}", {arguments})
### END HIDDEN TESTS"""

# Added to the hand-in, round each demo. IPython's own names start with an underscore.
REMEMBER = "_before = dict(globals())"
COMPARE = """\
_left = [k for k, v in list(globals().items()) if k[0] != "_" and (k not in _before or _before[k] is not v)]
assert not _left, f"The demo above leaves {_left} behind." """


def is_demo(cell):
    return "demo" in cell["metadata"].get("tags", [])


def test_every_lesson_has_a_notebook_and_exercises():
    assert sorted(LESSONS) == sorted(NOTEBOOKS)


@every_lesson
def test_conventions(lesson):
    notebook = nbformat.read(NOTEBOOKS[lesson], 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert notebook.metadata.kernelspec.name == "python3" and "widgets" not in notebook.metadata
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.id for cell in code if cell.outputs or cell.execution_count] == []
    assert code[0].id == "setup" and is_locked(code[0])
    assert [cell.id for cell in code if is_demo(cell) == ("nbgrader" in cell.metadata)] == [], "demo or nbgrader's"
    named = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells if "nbgrader" in cell.metadata}
    assert [name for name, cell in named.items() if cell.id != name] == []

    order = list(named)
    tests = [cell.id for cell in code if is_grade(cell)]
    assert sorted(tests) == sorted(f"test_{exercise.name}" for exercise in LESSONS[lesson])
    for exercise in LESSONS[lesson]:
        name, test = exercise.name, named[f"test_{exercise.name}"]
        arguments = "answer, student_id" if exercise.variable == "answer" else exercise.variable
        assert test.source == TEST_CELL.format(name=name, arguments=arguments)
        assert "raises-exception" in test.metadata.tags
        assert is_solution(named[name]) and "BEGIN SOLUTION" in named[name].source
        assert order.index(name) < order.index(test.id)

    written = [cell for cell in named.values() if cell.cell_type == "markdown" and is_solution(cell)]
    assert written
    for cell in written:
        regions = re.findall(r"(?:BEGIN|END) (?:SOLUTION|MARK SCHEME)", cell.source)
        assert regions == ["BEGIN SOLUTION", "BEGIN MARK SCHEME", "END MARK SCHEME", "END SOLUTION"]


@every_lesson
def test_solved_earns_full_marks_and_released_earns_none(lesson, tmp_path):
    course = new_course(tmp_path)
    release(course, lesson)
    released = HandIn.of(course, lesson)
    source = nbformat.read(NOTEBOOKS[lesson], 4)
    solved = released.answering(**{cell.id: cell.source for cell in source.cells if is_solution(cell)})
    graded = Lesson(course, lesson).graded
    expected = {
        "solved": {name: slot.points if slot.kind is Kind.TEST else None for name, slot in graded.items()},
        "released": dict.fromkeys(graded, 0),
    }
    hand_in(course, "solved", solved, lesson)
    hand_in(course, "released", released, lesson)
    assert grade(course, lesson).repairs == {}
    assert auto_scores(course, lesson) == expected

    # nbgrader's kernel also runs the demos here, so that one run shows both its scores and their errors.
    with course.gradebook() as gradebook:
        for student in expected:
            gradebook.remove_submission(lesson, student)
    for cell in filter(is_demo, list(solved.cells)):
        solved = solved.adding(COMPARE, after=cell["id"])
        solved.cells.insert(solved.index(cell["id"]), new_code_cell(REMEMBER))
    hand_in(course, "solved", solved, lesson)
    uses_an_answer = re.compile("|".join(rf"(?<![.\w]){name}\b" for name in ANSWERS))
    for cell in filter(is_demo, list(released.cells)):
        if not uses_an_answer.search("".join(cell["source"])):  # it would only do the same again
            released.cells.remove(cell)
    hand_in(course, "released", released, lesson)
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write('c.Execute.skip_cells_with_tag = "never"\nc.Execute.timeout = 600\n')
    run_nbgrader(course, lesson)

    for student in expected:
        cells = nbformat.read(course.notebook("autograded", lesson, student), 4).cells
        assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
        complaints = [
            (cell.id, output.get("evalue", output.get("text")))
            for cell in cells
            for output in cell.get("outputs", [])
            if output.output_type == "error" or output.get("name") == "stderr"
        ]
        unattempted = [name for name, text in complaints if "is not attempted" in text]
        assert [complaint for complaint in complaints if complaint[0] not in unattempted] == []
        tests = [name for name, slot in graded.items() if slot.kind is Kind.TEST]
        assert unattempted == (tests if student == "released" else [])
    assert auto_scores(course, lesson) == expected
