"""The example of docs/exercises.md, from release to grades, and what `release` says of flaws in it."""

import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from typer.testing import CliRunner

from autograder import CourseError, hidden
from autograder.cli import app
from autograder.grading.lesson import Lesson
from autograder.release import release
from autograder.report.given import Given
from autograder.report.page import report
from rlcourse import CheckFailed, check
from rlcourse.exercises import own
from tests.autograder.guide import ANSWER, FILE, MODEL, TEST, UNDISCOUNTED, add_exercise
from tests.autograder.hand_ins import PRACTICE, RIGHT, HandIn, auto_scores, feedback, grade, hand_in

# Run in the unpacked zip, where the grader's packages cannot be imported.
VISIBLE_CHECK = f"""
import os, sys
sys.modules.update(autograder=None, nbgrader=None)
import numpy as np, rlcourse
assert rlcourse.__file__.startswith(os.getcwd())
{RIGHT["td_error"]}
{MODEL}
rlcourse.check("summed_errors", summed_errors)
print(rlcourse.progress("04_td"))
{UNDISCOUNTED}
rlcourse.check("summed_errors", summed_errors)"""


def function(source):
    namespace = {}
    exec(f"import numpy as np\n{RIGHT['td_error']}\n{source}", namespace)
    return namespace["summed_errors"]


def test_the_visible_check_travels_in_the_zip(released_example, tmp_path):
    with zipfile.ZipFile(released_example.root / "handouts" / f"{PRACTICE}.zip") as archive:
        archive.extractall(tmp_path)
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "np.dot(errors" not in everything and str(released_example.hidden_seed(PRACTICE)) not in everything
    ran = subprocess.run([sys.executable, "-Xutf8", "-c", VISIBLE_CHECK], cwd=tmp_path / PRACTICE, capture_output=True)
    assert "| `summed_errors` | ✓ right |" in ran.stdout.decode()
    assert b"gives every error the same weight" in ran.stderr


def test_the_hidden_check_works_in_nbgraders_kernel(example, monkeypatch):
    monkeypatch.setattr(own, "folder", example.folder("release", PRACTICE))
    hidden.hidden_check("summed_errors", function(MODEL))
    with pytest.raises(CheckFailed, match="gives every error the same weight"):
        hidden.hidden_check("summed_errors", function(UNDISCOUNTED))
    assert hidden._seed_for(own.folder.name) == example.hidden_seed(PRACTICE)
    with pytest.raises(CheckFailed, match="It calls reference.summed_errors"):
        hidden.hidden_check("summed_errors", own.beside_the_notebook()["summed_errors"].function)


def test_the_example_is_graded_with_the_instructors_file_and_reported(example):
    blank = HandIn.of(example).answering(**RIGHT)
    wrong, lenient = blank.answering(summed_errors=UNDISCOUNTED), FILE.replace("+= gamma**t * ", "+= ")
    imported = "import importlib\nsummed_errors = importlib.import_module('own-exercises').summed_errors"
    hand_in(example, "right", blank.answering(summed_errors=f"import os\nos.chdir('..')\n{MODEL}"))
    hand_in(example, "wrong", {f"{PRACTICE}.ipynb": wrong, own.FILE: lenient.encode()})
    hand_in(example, "imports", blank.answering(summed_errors=imported))

    def points():
        return {student: scores["test_summed_errors"] for student, scores in auto_scores(example).items()}

    grade(example)
    assert points() == {"right": 5, "wrong": 0, "imports": 0}
    assert "errors not discounted" in feedback(example, "wrong")

    report(example, PRACTICE, example.root / "report.html")
    assert "gives every error the same weight" in (example.root / "report.html").read_text(encoding="utf-8")

    lesson = Lesson(example, PRACTICE)
    given, before = Given(lesson), lesson.digest()
    assert given.pasted({"a": FILE}) and given.pasted({"a": f"%run {own.FILE}"}) and not given.pasted({"a": MODEL})
    (example.folder("source", PRACTICE) / own.FILE).write_text(lenient)
    assert Lesson(example, PRACTICE).digest() != before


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
    add_exercise(course)
    for message, (old, new) in FLAWS.items():
        assert old in FILE
        (course.folder("source", PRACTICE) / own.FILE).write_text(FILE.replace(old, new))
        monkeypatch.setattr("autograder.own.SECONDS", 0.1 if message == "still running" else 10)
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


def test_lessons_points_prose_and_packages_are_the_instructors(course, monkeypatch):
    for lesson in set(course.lessons()) - {"04_td"}:
        shutil.rmtree(course.folder("source", lesson))
    source = course.notebook("source", "04_td")
    notebook = nbformat.read(source, 4)
    notebook.cells[0].source += "\n\nDue on Friday."
    next(cell for cell in notebook.cells if cell.id == "test_td0").metadata.nbgrader.points = 7.5
    nbformat.write(notebook, source)
    (source.parent / "requirements.txt").write_text("pandas\n")

    monkeypatch.chdir(course.root)
    assert len(CliRunner().invoke(app, ["release"], catch_exceptions=False).output.splitlines()) == 1
    with zipfile.ZipFile(course.root / "handouts/04_td.zip") as archive, course.gradebook() as gradebook:
        assert b"Due on Friday." in archive.read("04_td/04_td.ipynb")
        assert re.search(rb"(?ms)^numpy.*^pandas$", archive.read("04_td/requirements.txt"))
        assert gradebook.find_grade_cell("test_td0", "04_td", "04_td").max_score == 7.5
