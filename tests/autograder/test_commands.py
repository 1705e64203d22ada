"""A class goes through init, release, grade and export, and nbgrader agrees."""

import re

import nbformat
import pytest
from nbgrader.converters import GenerateFeedback

from autograder import CourseError
from autograder.course import Course
from rlcourse.exercises import EXERCISES
from tests.autograder.courses import rlcourse, run_nbgrader
from tests.autograder.hand_ins import (
    FULL,
    HIDDEN_NUMBER,
    MARK_SCHEME,
    MODEL_PROSE,
    PRACTICE,
    RIGHT,
    TD0,
    TD_ERROR,
    WRONG_TD0,
    HandIn,
    auto_scores,
    exported,
    feedback,
    grade,
    hand_in,
    read_sheet,
    td0_doing,
)

LESSON = "04_td"
THROUGH_TD_ERROR = """\
def td0(episodes, V, alpha, gamma):
    for step in (step for episode in episodes for step in episode):
        V[step.state] += alpha * td_error(V, step, gamma)
    return V"""
AS_A_MAPPING = """\
def td0(episodes, V, alpha, gamma):
    table = dict(enumerate(V))
    for step in sum(map(list, episodes), []):
        target = step.reward if step.terminated else step.reward + gamma * table[step.next_state]
        table[step.state] = (1 - alpha) * table[step.state] + alpha * target
    return table"""
TRACE = {name: RIGHT[name] for name in ("student_id", "td_trace")}

# Each student's answers, and the exercises that they get right.
CLASS = {
    "loops": ({"td_error": TD_ERROR, "td0": TD0, **TRACE}, "td_error td0 td_trace"),
    "mapping": ({"td0": AS_A_MAPPING}, "td0"),
    "one mistake": ({"td_error": TD_ERROR.replace("gamma * ", ""), "td0": THROUGH_TD_ERROR}, "td0"),
    "bootstraps": ({"td_error": TD_ERROR, "td0": WRONG_TD0}, "td_error"),
    "no return": ({"td0": TD0.replace("return V", ""), **TRACE}, "td_trace"),
    "raises": ({"td0": td0_doing("V[99] = 0")}, ""),
    "prints and warns": ({"td0": td0_doing("print(V, np.log(0.0))")}, "td0"),
    "borrows": ({"td0": "def td0(*all):\n    return reference.td0(*all)"}, ""),
    "copies a trace": ({**TRACE, "student_id": "student_id = 'somebody else'"}, ""),
}


def test_a_class_gets_the_expected_scores_and_the_same_from_nbgrader(tmp_path, monkeypatch):
    rlcourse("init", str(tmp_path / "RL 101"))
    monkeypatch.chdir(tmp_path / "RL 101")
    rlcourse("release", "4")
    course = Course(tmp_path / "RL 101")
    released = HandIn.of(course, LESSON)
    source = nbformat.read(course.notebook("source", LESSON), 4)
    roles = {cell.id: cell.metadata.get("nbgrader", {}) for cell in source.cells}
    model = {cell.id: cell.source for cell in source.cells if roles[cell.id].get("solution")}
    (written,) = (name for name in model if roles[name]["grade"])
    students = {**CLASS, "everything": (model, " ".join(EXERCISES))}
    expected = {}
    for student, (answers, right) in students.items():
        hand_in(course, student, released.answering(**answers), LESSON)
        expected[student] = {
            name: role["points"] * (name.removeprefix("test_") in right.split())
            for name, role in roles.items()
            if role.get("grade")
        } | {written: None if written in answers else 0}

    assert "10 run, 0 unchanged. Statuses: graded (9), needs a person (1)" in rlcourse("grade", "04_td")
    assert auto_scores(course, LESSON) == expected
    assert "no total yet for everything" in rlcourse("export")
    ours = read_sheet(course, LESSON)
    assert ours["everything"]["total"] == ours["everything"][written] == ""
    assert all(float(ours[student]["total"]) == sum(expected[student].values()) for student in CLASS)

    with course.gradebook() as gradebook:
        for student in students:
            gradebook.remove_submission(LESSON, student)
    run_nbgrader(course, LESSON)
    assert auto_scores(course, LESSON) == expected
    assert exported(course, LESSON) == ours


def test_nbgrader_scores_an_instructors_tests_alike_and_its_feedback_hides_them(course, right):
    wrong = right.answering(
        td0=WRONG_TD0, double="def double(x):\n    print(x)\n    return min(2 * abs(x), 9)", why="So."
    )
    wrong.cell("test_td0")["metadata"]["tags"].append("demo")
    hand_in(course, "ada", {f"{PRACTICE}.ipynb": wrong, "rlcourse/__init__.py": b"1 / 0"})
    private = ["hidden_check", HIDDEN_NUMBER, MODEL_PROSE, MARK_SCHEME, str(course.hidden_seed(PRACTICE))]
    for grader in (lambda: run_nbgrader(course, PRACTICE), lambda: grade(course)):
        grader()
        assert auto_scores(course) == {"ada": FULL | {"test_td0": 0, "test_double": 0, "test_share": 1, "why": None}}
        run_nbgrader(course, PRACTICE, GenerateFeedback)
        page = feedback(course, "ada")
        assert "td0 is not right yet" in page and "A hidden test failed" in page
        assert [text for text in private if text in page] == []


def test_no_cell_of_the_export_is_a_formula(course):
    with course.gradebook() as gradebook:
        gradebook.add_student("=1+1", last_name='O"Neil, Jr', first_name="@Zoë")
    row = exported(course)["'=1+1"]
    assert (row["last name"], row["first name"], row["status"], row["total"]) == ('O"Neil, Jr', "'@Zoë", "missing", "")


@pytest.mark.parametrize(
    ("folder", "arguments", "message"),
    [
        ("..", ["release"], "is not in a course"),
        ("source", ["release", "77"], "No lesson is called '77'. Choose from: "),
        (".", ["grade", "90"], "There is no hand-in"),
        (".", ["export"], "no lesson has a hand-in"),
        (".", ["export", "4"], "04_td has not been released"),
    ],
)
def test_a_slip_gets_a_plain_message(course, monkeypatch, folder, arguments, message):
    monkeypatch.chdir(course.root / folder)
    with pytest.raises(CourseError, match=re.escape(message)):
        rlcourse(*arguments)
