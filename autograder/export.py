"""grades.csv: a row for each student, and for each lesson a status, a total and every score."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from nbgrader.api import Student

from autograder import CourseError
from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.feedback import publish
from autograder.grading.lesson import Lesson
from autograder.grading.records import Ledger
from autograder.grading.standing import Standing

Row = dict[str, str | float | None]


def export(course: Course, names: Sequence[str], out: Path) -> dict[str, list[str]]:
    """Write the sheet for these lessons, or for all with hand-ins. Returns, by lesson, who has no total."""
    rows: dict[str, Row] = {}
    blanks: dict[str, list[str]] = {}
    with course.gradebook() as gradebook:
        graded = {assignment.name for assignment in gradebook.assignments if assignment.num_submissions}
        lessons = [name for name in course.lessons(names) if names or name in graded or course.students(name)]
        if not lessons:
            raise CourseError("There is nothing to export: no lesson has a hand-in.")
        people = gradebook.db.query(Student.id, Student.last_name, Student.first_name, Student.email)
        details = {
            student: {"last name": last, "first name": first, "email": email} for student, last, first, email in people
        }
        for name in lessons:
            lesson, ledger = Lesson(course, name), Ledger(gradebook, name)
            order = [cell for cell in dict.fromkeys([*lesson.graded, *ledger.points]) if cell in ledger.points]
            blanks[name] = []
            for standing in publish(course, lesson, ledger):
                row = rows.setdefault(
                    standing.student, {"student": standing.student, **details.get(standing.student, {})}
                )
                columns = _columns(standing, order, sum(ledger.points.values()))
                row.update({f"{name} {column}": value for column, value in columns.items()})
                if standing.total is None:
                    blanks[name].append(standing.student)
    header = ["student", "last name", "first name", "email", *(column for row in rows.values() for column in row)]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(header)), quoting=csv.QUOTE_ALL)
    writer.writerow({column: _cell(column) for column in writer.fieldnames})
    writer.writerows({column: _cell(value) for column, value in rows[student].items()} for student in sorted(rows))
    write_atomically(out, text.getvalue().encode("utf-8-sig", errors="replace"))
    return blanks


def _columns(standing: Standing, order: list[str], out_of: float) -> Row:
    return {
        "status": standing.status,
        "total": standing.total,
        "out of": out_of,
        **{name: standing.scores.get(name) for name in order},
        "late penalty": standing.penalty or None,
        "notes": " ".join(standing.reasons),
    }


def _cell(value: str | float | None) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{round(value, 6):.10g}"
