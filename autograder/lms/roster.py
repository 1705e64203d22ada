"""Read a class list into the gradebook."""

import re
from pathlib import Path

from autograder import CourseError
from autograder.course import Course
from autograder.lms import System
from autograder.lms.directory import Directory
from autograder.lms.names import Person
from autograder.lms.sheet import Sheet
from autograder.summary import Summary

CANVAS_TEST_STUDENT = ("Test", "Student")


def read_roster(path: Path) -> list[Person]:
    sheet = Sheet(path)
    people: dict[str, tuple[int, Person]] = {}
    for row, person in sheet.people():
        is_a_remark = len(sheet.headings) > 1 and sum(map(bool, row)) == 1 and re.search(r"[\s:]", person.key)
        if (is_a_remark and person.ids) or (person.first, person.last) == CANVAS_TEST_STUDENT:
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.key, re.I):
            raise CourseError(
                f"Line {row.line} of {path} has the id {person.key}, which a spreadsheet has rounded. "
                "Download the list again, and do not save it from a spreadsheet."
            )
        if sheet.system is System.MOODLE:  # its participant ids are one assignment's
            person = person._replace(key=next(iter(person.ids), person.email or person.name))
        if sheet.system in (System.MOODLE, System.PLAIN):
            person = person._replace(system=System.ROSTER)
        if not person.key:
            raise CourseError(f"Line {row.line} of {path} hides who it is. Use the course's list of participants.")
        line, same = people.setdefault(person.key.casefold(), (row.line, person))
        if line != row.line and (same.name != person.name or not (person.ids or person.email)):
            raise CourseError(f"Lines {line} and {row.line} of {path} are both {person.key!r}. Give each its own id.")
    if not people:
        raise CourseError(f"{path} lists nobody under its header. Add a row for each student.")
    return [person for _, person in people.values()]


def enrol(course: Course, people: list[Person]) -> Summary:
    summary = Summary()
    with course.gradebook() as gradebook:
        directory = Directory(course, gradebook, summary)
        known = set(directory.students)
        new = set(directory.enrol(people, "").values()) - known
    summary.lines.append(f"Students on the roster: {len(people)}, of whom {len(new)} are new to the course.")
    return summary
