"""Due dates and extensions, kept where nbgrader keeps them."""

from datetime import datetime, timedelta
from difflib import get_close_matches

from nbgrader.api import Assignment, Gradebook

from autograder import CourseError
from autograder.course import CONFIG_FILE, Course
from autograder.grading.lateness import late_policy
from autograder.grading.records import submission_of
from autograder.lms.directory import Directory
from autograder.summary import Summary
from autograder.times import read_time

EXAMPLE = '"2030-03-01 17:00 Europe/Berlin"'
A_WEEK = timedelta(weeks=1).total_seconds()


def due(course: Course, lesson: str, time: str | None = None, student: str | None = None) -> Summary:
    """Set the class's due date or one student's, if a time is given, and list them all."""
    moment, policy, summary = _in_utc(time) if time else None, late_policy(course), Summary()
    with course.gradebook() as gradebook:
        directory = Directory(course, gradebook, summary)
        assignment = gradebook.update_or_create_assignment(lesson)
        if moment and not student:
            _move(assignment, moment)
        if assignment.duedate is None:
            raise CourseError(f"{lesson} has no due date. Set the class's, as in: rlcourse due {lesson} {EXAMPLE}")
        if moment and student:
            _check_known(directory, student)
            _extend(gradebook, assignment, student, moment)
        gradebook.db.commit()
        for submission in sorted(assignment.submissions, key=lambda each: each.student_id):
            if submission.extension:
                summary.add("Extensions:", f"{directory.label(submission.student_id)}: {submission.duedate} UTC")
        summary.lines.append(f"{lesson} is due at {assignment.duedate} UTC.")
    if policy.late_submission_penalty(student or "", 1.0, A_WEEK):
        summary.lines.append("The next rlcourse grade or export applies the late policy.")
    else:
        summary.lines.append(f"Late work costs nothing. To change that, set a policy in {CONFIG_FILE}.")
    return summary


def _in_utc(time: str) -> datetime:
    try:
        clock, (offset,) = read_time(time)
        if ":" in time:
            return clock - offset
    except (ValueError, OverflowError):
        pass
    raise CourseError(f"{time!r} is not one clear moment. Give the date, the time and the zone, as in {EXAMPLE}.")


def _move(assignment: Assignment, moment: datetime) -> None:
    """An extension is kept as a delay, but was promised as a date."""
    for submission in assignment.submissions:
        if submission.extension and assignment.duedate:
            submission.extension = max(submission.duedate - moment, timedelta()) or None
    assignment.duedate = moment


def _check_known(directory: Directory, student: str) -> None:
    if student not in directory.students:
        near = get_close_matches(student, [directory.label(each) for each in directory.students], cutoff=0.5)
        raise CourseError(
            f"No student has the id {student!r}. Give an id from the roster or a folder's name in submitted/"
            + (f", such as {near[0]}." if near else ".")
        )


def _extend(gradebook: Gradebook, assignment: Assignment, student: str, moment: datetime) -> None:
    """The student need not have handed in yet."""
    if moment < assignment.duedate:
        raise CourseError(f"That is before the class's due date, {assignment.duedate} UTC. Give that or a later time.")
    gradebook.update_or_create_student(student)
    submission_of(gradebook.db, assignment.id, student).extension = moment - assignment.duedate or None
