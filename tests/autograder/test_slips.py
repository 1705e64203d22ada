"""Due dates, and an instructor's ordinary slips."""

import pytest

from autograder import CourseError
from autograder.course import init_course
from autograder.due import due
from autograder.export import export
from autograder.lms.collect import collect
from tests.autograder.courses import with_setting
from tests.autograder.hand_ins import PRACTICE, exported, grade, hand_in

POLICY = """\
from nbgrader.plugins import BasePlugin

class PointAnHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""


def test_an_extension_may_precede_the_hand_in_and_keeps_its_date(course, right):
    (course.root / "hourly.py").write_text(POLICY)
    course = with_setting(course, 'c.AssignLatePenalties.plugin_class = "hourly.PointAnHour"')
    course.folder("submitted", ".", "ada").mkdir(parents=True)
    assert "due at 2030-03-01 16:00:00 UTC" in str(due(course, PRACTICE, "2030-03-01 17:00 +0100"))
    due(course, PRACTICE, "2030-03-01 20:00 Europe/Berlin", "ada")
    assert exported(course)["ada"]["status"] == "missing"
    assert "ada: 2030-03-01 19:00:00 UTC" in str(due(course, PRACTICE, "2030-03-01 17:00 UTC"))

    hand_in(course, "ada", right)
    (course.folder("submitted", PRACTICE, "ada") / "timestamp.txt").write_text("2030-03-01 21:00 UTC")
    grade(course)
    assert exported(course)["ada"]["late penalty"] == "2"
    due(course, PRACTICE, "2030-03-01 17:00 UTC", "ada")
    assert exported(course)["ada"]["late penalty"] == "4"


def test_slips_are_refused_with_what_to_do(course):
    secret = (course.root / "secret.txt").read_bytes()
    with pytest.raises(CourseError, match="Set the class's"):
        due(course, PRACTICE, "2030-03-01 17:00 UTC", "ada")
    for time in ("2030-03-01 17:00", "2030-03-01 UTC", "01/03/2030 17:00 UTC", "soon"):
        with pytest.raises(CourseError, match="the date, the time and the zone"):
            due(course, PRACTICE, time)
    for name in ("gradebook.db", "secret.txt", "grades.xlsx"):
        with pytest.raises(CourseError, match="Give --out a"):
            export(course, [PRACTICE], course.root / name)
    assert (course.root / "secret.txt").read_bytes() == secret
    with pytest.raises(CourseError, match="No hand-in was found"):
        collect(course, PRACTICE, course.root / "handouts" / f"{PRACTICE}.zip")
    with pytest.raises(CourseError, match="inside the course"):
        init_course(course.root / "course")
    with pytest.raises(CourseError, match="Correct the late policy"):
        exported(with_setting(course, 'c.LateSubmissionPlugin.penalty_method = "half"'))
    (course.root / "gradebook.db").write_text("not a database" * 100)
    with pytest.raises(CourseError, match="restore it"):
        exported(course)
