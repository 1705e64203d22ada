"""Grading again: only what changed is run, and nothing that a person did is lost."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest

from autograder import CourseError
from autograder.grading import batch, grader, terminal
from autograder.grading.standing import Status
from autograder.release import release
from tests.autograder.courses import with_setting
from tests.autograder.hand_ins import (
    FULL,
    PRACTICE,
    RIGHT,
    WRONG_TD0,
    HandIn,
    auto_scores,
    exported,
    feedback,
    grade,
    hand_in,
    nbgrader_cell,
    td0_doing,
)


def mark(course, student, name, score, comment=None):
    """What formgrader does."""
    with course.gradebook() as gradebook:
        row = gradebook.find_grade(name, PRACTICE, PRACTICE, student)
        row.manual_score, row.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(name, PRACTICE, PRACTICE, student).manual_comment = comment
        gradebook.db.commit()


@contextmanager
def editing_source(course):
    notebook = nbformat.read(course.notebook("source", PRACTICE), 4)
    yield notebook.cells
    nbformat.write(notebook, course.notebook("source", PRACTICE))


def test_hand_ins_are_regraded_by_content_and_marks_survive(course, right):
    written = right.answering(why="It leans on a guess.")
    students = ["same", "code changed", "text changed", "now unreadable"]
    for student in students:
        hand_in(course, student, written)
    assert grade(course).statuses == {Status.NEEDS_A_PERSON: 4}
    for student in students:
        mark(course, student, "why", 1.5, "Say *which* guess.")

    hand_in(course, "same", written)
    hand_in(course, "code changed", written.answering(td0=td0_doing("__import__('os')._exit(0)")))
    os.utime(course.notebook("submitted", PRACTICE, "code changed"), (0, 0))
    hand_in(course, "text changed", written.answering(why="No idea."))
    hand_in(course, "now unreadable", b"{")
    assert exported(course)["code changed"]["total"] == ""
    summary = grade(course)

    assert (summary.graded, summary.unchanged) == (3, 1)
    assert summary.moved == {"code changed": (9, 6), "now unreadable": (9, None)}
    sheet = exported(course)
    assert [(sheet[student]["status"], sheet[student]["total"]) for student in students] == [
        ("graded", "10.5"),
        ("graded", "7.5"),
        ("needs a person", ""),
        ("unreadable", ""),
    ]
    assert "before the answer" in sheet["text changed"]["notes"]
    assert "Say <em>which</em> guess." in feedback(course, "code changed")

    hand_in(course, "now unreadable", written)
    assert grade(course, force=True).graded == 4
    sheet = exported(course)
    assert (sheet["now unreadable"]["total"], sheet["text changed"]["status"]) == ("10.5", "needs a person")
    with course.gradebook() as gradebook:
        assert gradebook.find_grade("why", PRACTICE, PRACTICE, "text changed").manual_score == 1.5


def test_a_changed_lesson_is_regraded_and_a_faulty_test_is_nobodys_zero(course, right):
    hand_in(course, "ada", right)
    grade(course)
    with editing_source(course) as cells:
        next(cell for cell in cells if cell.id == "test_td0").metadata.nbgrader.points = 5
        cells.append(nbgrader_cell("test_typo", "assert doubel(1) == 2", points=1))
        cells.append(nbgrader_cell("test_negative", "double(-1)", points=1))
    stale = exported(course)["ada"]
    assert stale["test_td0"] == "" and "points have changed" in stale["notes"]
    assert grade(course).moved == {"ada": (9, 11)}
    row = exported(course)["ada"]
    assert (row["status"], row["test_td0"], row["test_typo"], row["test_negative"]) == ("needs a person", "5", "", "")
    assert "own answer fails" in row["notes"]

    with editing_source(course) as cells:
        del cells[-1]
    with pytest.raises(CourseError, match="no longer has test_negative"):
        grade(course)


def test_a_corrected_locked_cell_holds_for_work_that_has_the_old_one(course):
    with editing_source(course) as cells:
        cells.append(nbgrader_cell("numbers", "start, twice = 3, 7\nlimit = 1"))
        cells.append(nbgrader_cell("test_twice", "assert double(start) == twice < limit", points=1))
    release(course, PRACTICE)
    work = HandIn.of(course).answering(**RIGHT).answering(double="def double(x):\n    return TWO * x")
    hand_in(course, "ada", work.appending("setup", "TWO = 2"))
    with editing_source(course) as cells:
        cells[-2].source = "start, twice = 3, 6\nlimit = 10"
    grade(course)
    assert auto_scores(course) == {"ada": FULL | {"test_twice": 1}}


def test_a_test_that_ends_in_numpys_false_earns_nothing_by_itself(course, right):
    with editing_source(course) as cells:
        cells.append(nbgrader_cell("test_all", "(double(np.arange(3)) == [0, 2, 4]).all()", points=1))
    hand_in(course, "right", right)
    hand_in(course, "wrong", right.answering(double="def double(x):\n    return x"))
    grade(course)
    assert {student: row["test_all"] for student, row in exported(course).items()} == {"right": "1", "wrong": ""}


def test_every_score_that_moved_is_listed_with_those_that_moved_alike():
    many = [f"s{n:03}" for n in range(150)]
    run = batch.Run(moved={"zoe\x1b": (9, None), **dict.fromkeys(reversed(many), (9, 11)), "ada": (6, 11)})
    assert str(terminal.describe(PRACTICE, run)).splitlines()[:5] == [
        "Automatic points that moved",
        "  ada: 6 -> 11",
        f"  {', '.join(many)}: 9 -> 11",
        "  zoe?: 9 -> no score",
        "",
    ]


def test_a_fault_of_the_grader_gives_no_score_and_is_tried_again(course, right, monkeypatch):
    hand_in(course, "ada", right)
    with monkeypatch.context() as patch:
        patch.setattr(grader, "autograded_notebook", lambda *_: 1 / 0)
        assert grade(course).faults == 1
    row = exported(course)["ada"]
    assert (row["status"], row["total"], row["test_td0"]) == ("needs a person", "", "")
    grade(course)
    assert exported(course)["ada"]["total"] == "9"


def test_due_dates_extensions_and_the_late_policy(course, right):
    course = with_setting(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    stamps = {"early": "2030-01-01 12:00:00 +0100", "late": "2030-01-01 12:00:01 UTC", "garbled": "noon-ish"}
    for student, stamp in stamps.items():
        hand_in(
            course, student, {f"{PRACTICE}.ipynb": right.answering(why="A guess."), "timestamp.txt": stamp.encode()}
        )
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(PRACTICE, duedate="2030-01-01 12:00:00 UTC")
    grade(course)
    for student in stamps:
        mark(course, student, "why", 2)
    sheet = exported(course)
    assert (sheet["early"]["total"], sheet["late"]["total"], sheet["late"]["late penalty"]) == ("11", "0", "11")
    assert sheet["garbled"]["status"] == "needs a person" and "noon-ish" in sheet["garbled"]["notes"]
    assert "Handed in late" in feedback(course, "late")

    with course.gradebook() as gradebook:
        assert gradebook.find_submission(PRACTICE, "late").late_submission_penalty == 11
        gradebook.grant_extension(PRACTICE, "late", days=1)
        gradebook.find_submission_notebook(PRACTICE, PRACTICE, "early").late_submission_penalty = 4
        gradebook.db.commit()
    sheet = exported(course)
    assert (sheet["late"]["total"], sheet["early"]["total"]) == ("11", "7")


def test_a_killed_run_resumes_and_two_runs_at_once_grade_each_hand_in_once(course, right):
    expected = {f"s{n:02}": FULL | {"test_td0": 3 * (n % 2)} for n in range(12)}
    for student, scores in expected.items():
        work = right if scores == FULL else right.answering(td0=WRONG_TD0)
        hand_in(course, student, work.adding("import time; time.sleep(0.1)", "end"))

    def start():
        command = [sys.executable, "-m", "autograder", "grade", "90", "--jobs", "1"]
        return subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True)

    with start() as killed:
        while killed.poll() is None and not course.notebook("autograded", PRACTICE, "s02").exists():
            time.sleep(0.01)
        killed.kill()
    saved = auto_scores(course)
    assert 0 < len(saved) < 12 and saved.items() <= expected.items()

    with start() as other:
        here = grade(course)
        there = other.communicate()[0]
    assert f"{12 - len(saved) - here.graded} run" in there
    assert auto_scores(course) == expected
