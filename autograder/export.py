"""The grades, as grades.csv or written into the instructor's own sheet, and the feedback packed for upload."""

import csv
import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations
from pathlib import Path

from autograder import CourseError
from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.feedback import publish
from autograder.grading.lesson import Lesson
from autograder.grading.records import Ledger
from autograder.grading.standing import Standing
from autograder.lms import System
from autograder.lms.columns import NoColumn, find_column
from autograder.lms.directory import Directory
from autograder.lms.fill import Filler
from autograder.lms.names import Details
from autograder.lms.sheet import Sheet
from autograder.lms.upload import check_destination, pack_feedback
from autograder.summary import Summary, listed

Row = dict[str, str | float | None]
OWN_START = '"student","last name","first name","email",'.encode("utf-8-sig")


def export(
    course: Course,
    names: Sequence[str],
    out: Path,
    sheet: Path | None = None,
    column: str | None = None,
    feedback: Path | None = None,
) -> Summary:
    """Export these lessons, or all that have hand-ins."""
    if any(_is_same(*pair) for pair in combinations(filter(None, (out, sheet, feedback)), 2)):
        raise CourseError("--sheet, --out and --feedback must be different files, so that your sheet stays as it is.")
    if column and not sheet:
        raise CourseError("--column names a column of your own sheet. Add --sheet FILE.")
    if feedback:
        check_destination(feedback)
    own = Sheet(sheet) if sheet else None
    with course.gradebook() as gradebook:
        graded = {assignment.name for assignment in gradebook.assignments if assignment.num_submissions}
        lessons = [name for name in course.lessons(names) if names or name in graded or course.students(name)]
        if not lessons:
            raise CourseError("There is nothing to export: no lesson has a hand-in. Run rlcourse collect, then grade.")
        if len(lessons) > 1 and (column or feedback or (own and own.system is System.MOODLE)):
            raise CourseError(f"This takes one lesson at a time. Name it, as in: rlcourse export {lessons[-1]} ...")
        run = _Export(Directory(course, gradebook, Summary()), {name: Ledger(gradebook, name) for name in lessons})
        run.check_overwriting(out, is_filled_sheet=bool(own))
        content = run.filled(own, column, skip_absent=not names) if own else run.grades()
        write_atomically(out, content)
        if own:
            run.directory.remember(_topic(out), True)
        run.summary.lines.append(f"Wrote {out}" + (". Upload it where the sheet came from." if own else ""))
        if feedback:
            pack_feedback(run.directory, lessons[0], run.with_feedback, feedback)
    return run.summary


class _Export:
    def __init__(self, directory: Directory, ledgers: dict[str, Ledger]) -> None:
        self.course, self.directory, self.ledgers = directory.course, directory, ledgers
        self.summary = directory.summary
        self.with_feedback: list[str] = []

    def check_overwriting(self, out: Path, is_filled_sheet: bool) -> None:
        """An earlier export may be replaced, but not a sheet that a person may have typed marks in."""
        if out.is_dir():
            raise CourseError(f"{out} is a folder. Give --out a file's name.")
        if out.suffix.lower() in (".xlsx", ".ods"):
            raise CourseError(f"The export is not a workbook. Give --out a name such as {out.stem}.csv.")
        if out.exists() and not (out.read_bytes().startswith(OWN_START) or self.directory.recall(_topic(out), False)):
            holds_marks = False
            with suppress(CourseError):
                holds_marks = Sheet(out).system is not System.PLAIN or is_filled_sheet
            if holds_marks:
                raise CourseError(
                    f"{out} may hold marks of yours. To fill it in, give it as --sheet, and give --out a new name."
                )
            if out.suffix.lower() != ".csv" and out.stat().st_size:
                raise CourseError(f"{out} exists, and is not an earlier export. Give --out a new name.")

    def grades(self) -> bytes:
        """A row for each student, and for each lesson a status, a total and every score."""
        rows: dict[str, Row] = {}
        for name, ledger in self.ledgers.items():
            lesson, blanks = Lesson(self.course, name), []
            order = [cell for cell in dict.fromkeys([*lesson.graded, *ledger.points]) if cell in ledger.points]
            for standing in self._published(lesson):
                first, last, email, _ = self.directory.students.get(standing.student, Details())
                details: Row = {"student": standing.student, "last name": last, "first name": first, "email": email}
                columns = _columns(standing, order, sum(ledger.points.values()))
                rows.setdefault(standing.student, details).update({f"{name} {key}": columns[key] for key in columns})
                if standing.total is None:
                    blanks.append(standing.student)
            state = "every student has a total" if rows else "no hand-in yet. Run rlcourse collect, then grade."
            if blanks:
                state = f"no total yet for {listed(blanks)}. The status and notes columns say why."
            self.summary.lines.append(f"{name}: {state}")
        return _as_csv([rows[student] for student in sorted(rows)])

    def filled(self, sheet: Sheet, heading: str | None, skip_absent: bool) -> bytes:
        columns = {}
        for name in self.ledgers:
            try:
                columns[name] = find_column(sheet, name, heading)
            except NoColumn:
                if not skip_absent or (not columns and name == list(self.ledgers)[-1]):
                    raise
                self.summary.lines.append(f"{name}: no column has its name. Export it alone, with --column.")
        if len({column.at for column in columns.values()}) < len(columns):
            raise CourseError(f"Two lessons fit one column of {sheet.path}. Export each alone, with --column.")
        for name, column in columns.items():
            filler = Filler(sheet, column, self.directory, name)
            filler.fill(self._published(Lesson(self.course, name)), sum(self.ledgers[name].points.values()))
        return bytes(sheet)

    def _published(self, lesson: Lesson) -> Iterator[Standing]:
        for standing in publish(self.course, lesson, self.ledgers[lesson.name]):
            if standing.record:
                self.with_feedback.append(standing.student)
            yield standing


def _is_same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _topic(out: Path) -> str:
    return f"wrote {hashlib.sha256(out.read_bytes()).hexdigest()}"


def _as_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    header = dict.fromkeys(chain(["student", "last name", "first name", "email"], *rows))
    writer = csv.DictWriter(text, list(header), quoting=csv.QUOTE_ALL)
    writer.writerow({column: _cell(column) for column in writer.fieldnames})
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _columns(standing: Standing, order: list[str], out_of: float) -> Row:
    return {
        "status": standing.status,
        "total": standing.total,
        "out of": out_of,
        **{name: standing.scores.get(name) for name in order},
        "late penalty": standing.penalty or None,
        "notes": " ".join(["Handed in late."] * standing.is_late + standing.reasons),
    }


def _cell(value: str | float | None) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{round(value, 6):.10g}"
