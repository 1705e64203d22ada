"""The example of docs/exercises.md, from release to grades, and what `release` says of flaws in it."""

import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from autograder import CourseError, hidden
from autograder.grading.lesson import Lesson
from autograder.release import release
from autograder.report.given import Given
from rlcourse import CheckFailed, check, progress
from rlcourse.exercises import own
from tests.autograder.hand_ins import (
    PRACTICE,
    RIGHT,
    HandIn,
    auto_scores,
    feedback,
    grade,
    hand_in,
    nbgrader_cell,
)

GUIDE = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
FILE, ANSWER, TEST = re.findall(r"```python\n(.*?)```", GUIDE, re.S)
MODEL = re.sub(r".*SOLUTION\n", "", ANSWER)
UNDISCOUNTED = MODEL.replace("gamma ** ", "1 ** ")


def add_exercise(course, file=FILE, answer=ANSWER, test=TEST):
    path = course.notebook("source", PRACTICE)
    notebook = nbformat.read(path, 4)
    notebook.cells += [
        nbgrader_cell("summed_errors", answer, solution=True),
        nbgrader_cell("test_summed_errors", test, points=5, tags=["raises-exception"]),
    ]
    nbformat.write(notebook, path)
    (path.parent / own.FILE).write_text(file)


def function(source):
    namespace = {}
    exec(f"import numpy as np\n{RIGHT['td_error']}\n{source}", namespace)
    return namespace["summed_errors"]


def test_the_guides_example_from_release_to_grades(course, tmp_path, monkeypatch):
    add_exercise(course)
    with zipfile.ZipFile(release(course, PRACTICE)) as archive:
        archive.extractall(tmp_path / "student")
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "np.dot(errors" not in everything and str(course.hidden_seed(PRACTICE)) not in everything
    assert (course.folder("release", PRACTICE) / own.FILE).read_text() == FILE

    monkeypatch.setattr(own, "folder", tmp_path / "student" / PRACTICE)
    check("summed_errors", function(MODEL))
    assert "| `summed_errors` | ✓ right |" in repr(progress("04_td"))
    for checker in (check, hidden.hidden_check):
        with pytest.raises(CheckFailed, match="gives every error the same weight"):
            checker("summed_errors", function(UNDISCOUNTED))
    assert hidden._seed_for(own.folder.name) == course.hidden_seed(PRACTICE)
    with pytest.raises(CheckFailed, match="It calls reference.summed_errors"):
        check("summed_errors", own.beside_the_notebook()["summed_errors"].function)

    blank = HandIn.of(course).answering(**RIGHT)
    wrong, lenient = blank.answering(summed_errors=UNDISCOUNTED), FILE.replace("+= gamma**t * ", "+= ")
    imported = "import importlib\nsummed_errors = importlib.import_module('own-exercises').summed_errors"
    hand_in(course, "right", blank.answering(summed_errors=f"import os\nos.chdir('..')\n{MODEL}"))
    hand_in(course, "wrong", {f"{PRACTICE}.ipynb": wrong, own.FILE: lenient.encode()})
    hand_in(course, "imports", blank.answering(summed_errors=imported))

    def points():
        return {student: scores["test_summed_errors"] for student, scores in auto_scores(course).items()}

    grade(course)
    assert points() == {"right": 5, "wrong": 0, "imports": 0}
    assert "errors not discounted" in feedback(course, "wrong")

    lesson = Lesson(course, PRACTICE)
    given, before = Given(lesson), lesson.digest()
    assert given.pasted({"a": FILE}) and given.pasted({"a": f"%run {own.FILE}"}) and not given.pasted({"a": MODEL})
    (course.folder("source", PRACTICE) / own.FILE).write_text(lenient)
    assert Lesson(course, PRACTICE).digest() != before


FLAWS = {
    "line 5. It cannot be loaded: SyntaxError": ("errors(episode, V, gamma):", "errors(episode, V, gamma)"),
    "line 1. It cannot be loaded: ModuleNotFoundError.*stand alone": ("from rlcourse import", "from mine import"),
    "must set EXERCISES": ("EXERCISES =", "exercises ="),
    "called td0 already": ("summed_errors", "td0"),
    "keys episode, V, gamma, in that order": ('"V": V', '"values": V'),
    "Draw only from the `rng`": (
        "    def case(",
        "    import numpy\n    rng = numpy.random.default_rng()\n    def case(",
    ),
    "none would be hidden": ("    def case(", "    import numpy\n    rng = numpy.random.default_rng(0)\n    def case("),
    "case 1 gives None": ("return total", "return None"),
    "line 9. In the function summed_errors: ZeroDivisionError": ("gamma**t * ref", "1 / t * ref"),
    "still running": ("    return total", "    while True:\n        total += 1"),
    "'gamma.t' does not occur": ('Edit("gamma**t * ", "")', 'Edit("gamma^t", "1")'),
    "'bootstraps-after-end'.*passes every case": (", True)", ", False)"),
    "taken for 'errors-not-discounted'": (
        "lambda episode, V, gamma:",
        'Edit("gamma**t", "1"), lambda episode, V, gamma:',
    ),
    "needs three texts": ('        "gives every error the same weight",\n', ""),
}


def test_a_flaw_in_the_file_is_named_and_the_last_release_stays(course, monkeypatch):
    monkeypatch.setattr("autograder.own.SECONDS", 0.3)
    add_exercise(course)
    for message, (old, new) in FLAWS.items():
        assert old in FILE
        (course.folder("source", PRACTICE) / own.FILE).write_text(FILE.replace(old, new))
        with pytest.raises(CourseError, match=f"own-exercises.py.*{message}"):
            release(course, PRACTICE)
    assert not (course.folder("release", PRACTICE) / own.FILE).exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"test": TEST.replace('"summed_errors"', '"sumed"')}, "checks 'sumed', which is no exercise"),
        ({"test": "assert True"}, 'No cell .* calls check."summed_errors"'),
        ({"test": TEST.partition("###")[0]}, "on the visible cases alone"),
        ({"test": re.sub("###.*", "", TEST)}, "shows hidden_check to students"),
        ({"file": FILE + ANSWER}, "holds 'BEGIN SOLUTION', and students would get that file whole"),
        ({"answer": ANSWER.replace("gamma ** ", "1 ** ")}, "(?s)model answer .* fails test_summed_errors.*same weight"),
    ],
)
def test_a_notebook_that_does_not_fit_the_file_is_refused(course, change, message):
    add_exercise(course, **change)
    with pytest.raises(CourseError, match=message):
        release(course, PRACTICE)


def test_a_student_without_the_file_is_told_to_keep_it(tmp_path, monkeypatch):
    monkeypatch.setattr(own, "folder", tmp_path)
    with pytest.raises(ValueError, match="keep own-exercises.py beside this notebook"):
        check("summed_errors", None)


def test_lessons_are_picked_by_deleting_the_others(course):
    for lesson in set(course.lessons()) - {"04_td"}:
        shutil.rmtree(course.folder("source", lesson))
    assert course.lessons() == ["04_td"]
