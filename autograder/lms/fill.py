"""Write a lesson's totals into the instructor's own sheet."""

from collections.abc import Iterable

from autograder.grading.standing import Standing, Status
from autograder.lms import System
from autograder.lms.columns import Column
from autograder.lms.directory import Directory
from autograder.lms.names import squashed
from autograder.lms.sheet import Sheet
from autograder.lms.table import Row, number
from autograder.lms.worksheet import participants
from autograder.summary import listed

PLACEHOLDERS = ("", "needsgrading", "needsmarking", "inprogress", "readytograde")  # and any without a letter, as "-"


def rows_by_student(sheet: Sheet, directory: Directory, lesson: str) -> dict[str, list[Row]]:
    """A Moodle worksheet may show who a namesake is, so this comes before the grades are read."""
    rows = list(sheet.people())
    if sheet.system is System.MOODLE:
        collected = {link.key: link.name for link in directory.links_of(lesson) if link.system == System.MOODLE}
        rows = list(participants(sheet, collected, lesson).values())
        directory.enrol([person for _, person in rows if person.name], lesson, only=collected)
    elif sheet.system is System.PLAIN:
        rows = [(row, person._replace(system=System.ROSTER)) for row, person in rows]
    people = {person.key: person for _, person in rows}
    distinct = list(people.values())
    students = directory.matcher(distinct, lesson).recognise(distinct)
    found: dict[str, list[Row]] = {}
    for row, person in rows:
        if student := students.get(people[person.key]):
            found.setdefault(student, []).append(row)
    return found


class Filler:
    """Only an empty cell is filled, or one that still holds a figure of ours."""

    def __init__(self, sheet: Sheet, column: Column, directory: Directory, lesson: str) -> None:
        self.sheet, self.column, self.directory, self.lesson = sheet, column, directory, lesson
        self.summary = directory.summary
        self.rows = rows_by_student(sheet, directory, lesson)
        self._topic = f"figures of {lesson} in {column.heading.casefold()}"[:250]
        self._written: dict[str, list[float]] = directory.recall(self._topic, {})

    def fill(self, standings: Iterable[Standing], out_of: float) -> None:
        filled, answered = 0, set[int]()
        for standing in standings:
            if standing.status is not Status.MISSING:
                filled += self._fill(standing, out_of)
                answered.update(row.line for row in self.rows.get(standing.student, []))
        self.directory.remember(self._topic, self._written)
        maximum = self.column.maximum
        scale = f", scaled from {out_of:g} to {maximum:g}" if maximum and maximum != out_of else ""
        self.summary.lines.append(f'{self.lesson}: {filled} in the column "{self.column.heading}"{scale}.')
        if self.column.display:
            self.summary.lines.append(f'Those are points. Check that "{self.column.display}" takes points.')
        absent = [person.name or person.key for row, person in self.sheet.people() if row.line not in answered]
        if absent:
            self.summary.lines.append(f"{self.lesson}: no hand-in, so left as they were: {listed(absent)}.")

    def _fill(self, standing: Standing, out_of: float) -> bool:
        def note(heading: str, detail: str) -> bool:
            self.summary.add(f"{self.lesson}: {heading}:", f"{self.directory.label(standing.student)}: {detail}")
            return False

        figure = "" if standing.total is None else self.column.figure(standing.total, out_of)
        reasons, rows = " ".join(standing.reasons), self.rows.get(standing.student, [])
        if len(rows) > 1:
            lines = ", ".join(str(row.line) for row in rows)
            return note("on several rows. Keep one and export again", f"lines {lines}")
        if not rows:
            heading = "no row is clearly theirs. Enter these by hand, or download the sheet and the hand-ins again"
            return note(heading, figure or reasons)
        cell, value = rows[0][self.column.at], number(figure)
        written = self._written.get(standing.student, [])
        is_ours = number(cell) in written
        if is_ours:  # The sheet has caught up this far. If an earlier figure comes back, a person typed it.
            written = self._written[standing.student] = written[written.index(number(cell) or 0.0) :]
        elif squashed(cell) not in PLACEHOLDERS:
            if figure and number(cell) == value:
                return True
            heading = "the sheet has a mark already, which stays. To replace it, empty the cell and export again"
            return note(heading, f"{cell} in the sheet, {figure or 'no total'} here")
        if number(cell) != value:
            rows[0].put(self.column.at, figure, self.sheet.separator)
            if is_ours:
                note("an earlier export's figure is out of date", f"{cell} -> {figure or 'blank'}")
        if value is None:
            return note("left blank. Settle these and export again", reasons)
        self._written[standing.student] = [each for each in written if each != value] + [value]
        if reasons:
            note("filled in, but look at these before you upload", reasons)
        if rows[0][self.sheet.column("gradecanbechanged")].casefold() == "no":
            note("locked, so Moodle will skip them. Unlock the grade", figure)
        if self.column.maximum and value > self.column.maximum and self.sheet.system is System.MOODLE:
            note("above the maximum, so Moodle will skip them. Lower the figure", figure)
        return True
