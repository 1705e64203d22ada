"""What students are given, by `release` and by `lab`, and what stays with the instructor."""

import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbgrader.converters import GenerateAssignment

from autograder import CourseError, hidden, workspace
from autograder.course import Course, init_course
from autograder.release import release
from tests.autograder.courses import run_nbgrader
from tests.autograder.hand_ins import HIDDEN_NUMBER, MARK_SCHEME, MODEL_PROSE, PRACTICE, HandIn


def test_stubs_raise_only_inside_functions_and_nbgrader_writes_the_same(course):
    ours = HandIn.of(course)
    assert ours.cell("student_id")["source"] == 'student_id = ""'
    assert ours.cell("td_trace")["source"] == "answer = None"
    assert ours.cell("double")["source"] == "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert ours.cell("why")["source"] == "YOUR ANSWER HERE"
    run_nbgrader(course, PRACTICE, GenerateAssignment)
    assert HandIn.of(course).cells == ours.cells


def test_the_zip_holds_nothing_private_and_runs_without_the_grader(course, tmp_path):
    (course.folder("source", PRACTICE) / "data.csv").write_text("1,2")
    with zipfile.ZipFile(release(course, PRACTICE)) as archive:
        archive.extractall(tmp_path / "student")
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    secret = (course.root / "secret.txt").read_text().strip()
    private = [
        secret,
        str(course.hidden_seed(PRACTICE)),
        "autograder",
        "BEGIN SOLUTION",
        "BEGIN HIDDEN",
        f"double({HIDDEN_NUMBER})",
    ]
    assert [text for text in [*private, MODEL_PROSE, MARK_SCHEME, "return 2 * x"] if text in everything] == []
    folder = tmp_path / "student" / PRACTICE
    given = {f"{PRACTICE}.ipynb", "data.csv"}
    assert {path.name for path in folder.iterdir()} == {
        *given,
        "README.md",
        "environment.yml",
        "requirements.txt",
        "rlcourse",
    }
    assert {path.name for path in course.folder("release", PRACTICE).iterdir()} == given
    assert "nbgrader" not in (folder / "requirements.txt").read_text()
    code = (
        "import sys; sys.modules.update(autograder=None, nbgrader=None); from rlcourse import widgets; print(widgets)"
    )
    assert str(folder) in subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)
    assert (folder / "rlcourse/lab/settings/jupyter_server_config.json").is_file()
    typo = subprocess.run([sys.executable, "-m", "rlcourse.lab", "4"], cwd=folder, text=True, capture_output=True)
    assert f"there is no 4. Notebooks in this folder: {PRACTICE}.ipynb" in typo.stderr


def test_an_image_pasted_into_a_model_answer_is_not_released(course):
    source = nbformat.read(course.notebook("source", PRACTICE), 4)
    question, answer = source.cells[-3:-1]
    question.source += "\n![](attachment:the%20chain.png)"
    question.attachments = {"the chain.png": {"image/png": "ASKD"}}
    answer.source = answer.source.replace(MODEL_PROSE, "![](attachment:image.png)")
    answer.attachments = {"image.png": {"image/png": "SOLVED00"}}
    nbformat.write(source, course.notebook("source", PRACTICE))
    release(course, PRACTICE)
    given = course.notebook("release", PRACTICE).read_text()
    assert "ASKD" in given and "SOLVED00" not in given


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### END SOLUTION", "", "no end solution"),
        ("### BEGIN HIDDEN TESTS", "### begin hidden tests", "broken region"),
        ('"grade_id": "double"', '"grade_id": "td0"', "Duplicate grade id"),
        ('"cells"', "cells", "not a valid lesson"),
    ],
)
def test_a_failed_release_leaves_the_last_one(course, old, new, message):
    source = course.notebook("source", PRACTICE)
    source.write_text(source.read_text().replace(old, new))
    paths = [
        course.notebook("release", PRACTICE),
        course.root / "handouts" / f"{PRACTICE}.zip",
        course.root / "gradebook.db",
    ]
    before = [path.read_bytes() for path in paths]
    with pytest.raises(CourseError, match=message):
        release(course, PRACTICE)
    assert [path.read_bytes() for path in paths] == before


def test_init_again_adds_what_is_missing_and_keeps_the_rest(course):
    seed = course.hidden_seed("04_td")
    course.notebook("source", "04_td").write_text("my own")
    course.notebook("source", "01_ema").unlink()
    assert init_course(course.root) == ["01_ema"]
    assert course.notebook("source", "04_td").read_text() == "my own"
    assert course.hidden_seed("04_td") == seed != course.hidden_seed("01_ema")

    (course.root / "secret.txt").unlink()
    init_course(course.root)
    assert course.hidden_seed("04_td") != seed
    assert (course.root / "secret.txt").stat().st_mode & 0o077 == 0


def test_nbgraders_kernels_draw_the_courses_hidden_cases(course, monkeypatch):
    seed = Course(course.root).hidden_seed("04_td")
    assert hidden._seed_for("04_td") == seed
    monkeypatch.delenv(hidden.SECRET_FILE_VARIABLE)
    assert hidden._seed_for("04_td") != seed


def test_lab_adds_missing_lessons_without_solutions_and_overwrites_nothing(course, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "NOTEBOOKS", course.folder("source", PRACTICE))
    notebook = tmp_path / "work" / f"{PRACTICE}.ipynb"
    assert workspace.add_missing_lessons(notebook.parent) == [notebook.name]
    assert nbformat.read(notebook, 4).cells == HandIn.of(course).cells
    notebook.write_text("my work")
    assert workspace.add_missing_lessons(notebook.parent) == []
    assert notebook.read_text() == "my work"
