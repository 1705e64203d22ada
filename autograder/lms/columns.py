"""Which column of a grade sheet is a lesson's, and how a figure is written there."""

import re
from typing import NamedTuple

from autograder import CourseError
from autograder.lms import System
from autograder.lms.names import squashed, words
from autograder.lms.sheet import BLACKBOARD_COLUMN, CANVAS_COLUMN, HEADINGS, Sheet
from autograder.lms.table import number

NOT_POINTS = ("percentage", "letter", "completeincomplete")  # Blackboard's other ways to show a column


class NoColumn(CourseError):
    pass


class Column(NamedTuple):
    at: int
    heading: str
    maximum: float | None
    decimal_mark: str
    display: str  # Blackboard's, unless it is known to be points

    def figure(self, total: float, out_of: float) -> str:
        scaled = total * self.maximum / out_of if self.maximum and out_of else total
        return f"{round(scaled, 2) + 0:.10g}".replace(".", self.decimal_mark)


def find_column(sheet: Sheet, lesson: str, chosen: str | None = None) -> Column:
    at = _moodles(sheet) if sheet.system is System.MOODLE and not chosen else _titled(sheet, lesson, chosen)
    heading, stated, display = sheet.header[at], "", ""
    if sheet.system is System.MOODLE:
        stated = next(filter(None, (row[sheet.maximum_column] for row, _ in sheet.people())), "")
    elif sheet.points_row:
        stated = sheet.points_row[at]
    elif match := BLACKBOARD_COLUMN.fullmatch(heading):
        if squashed(match["kind"]) in NOT_POINTS:
            raise CourseError(f"{heading!r} does not take points. Set its primary display to Score; download it again.")
        display = "" if squashed(match["kind"]) in ("", "score") else match["kind"].strip()
        stated = re.sub(r"(?<=\d)[.,](?=\d\d0\b)", "", match["maximum"])  # 1,000: it writes no trailing zeros
    if stated and number(stated) is None:
        raise CourseError(f"The maximum of {heading!r} is {stated!r}, not a number. Download the sheet again.")
    return Column(at, heading, number(stated), _decimal_mark(sheet, stated, at), display)


def _moodles(sheet: Sheet) -> int:
    if sheet.column("scale") is not None:
        raise CourseError(f"{sheet.path} grades on a scale. Set the grade type to Point, and download it again.")
    if (named := sheet.column("grade")) is not None:
        return named
    if sheet.maximum_column is None:
        raise NoColumn(f"{sheet.path} has no clear column for grades. Give its heading with --column.")
    return sheet.maximum_column - 1


def _titled(sheet: Sheet, lesson: str, chosen: str | None) -> int:
    """The column with the lesson's name as its title, or else in its title. "Quiz 4" is not lesson 4."""
    titles = _titles(sheet)
    name = _phrase(chosen or lesson)
    tiers = [
        [at for at in titles if _phrase(sheet.header[at]) == name],
        [at for at, title in titles.items() if _phrase(title) == name],
        [at for at in titles if name in _phrase(sheet.header[at] if chosen else titles[at])],
        [at for at, title in titles.items() if not chosen and f" lesson {name.split()[0]} " in _phrase(title)],
    ]
    found = next(filter(None, tiers), [])
    if len(found) == 1:
        return found[0]
    choices = "\n".join(f"  {sheet.header[at]}" for at in found or titles)
    if found:
        raise CourseError(
            f"Several columns of {sheet.path} could be {chosen or lesson}. Give one with --column:\n{choices}"
        )
    advice = f"Give one with --column:\n{choices}" if titles else "Make the assignment, and download the sheet again."
    raise NoColumn(f"No column of {sheet.path} is called {chosen or lesson}. {advice}")


def _titles(sheet: Sheet) -> dict[int, str]:
    """Of the columns that take marks: not the ids, and not the totals that the LMS works out."""
    titles = {}
    for at, heading in enumerate(sheet.header):
        if sheet.system is System.CANVAS:
            is_read_only = sheet.points_row and sheet.points_row[at].startswith("(")
            if (match := CANVAS_COLUMN.fullmatch(heading)) and not is_read_only:
                titles[at] = match["title"]
        elif sheet.system is System.BLACKBOARD:
            if (match := BLACKBOARD_COLUMN.fullmatch(heading)) and not match["up_to"].strip():
                titles[at] = match["title"]
        elif heading and sheet.headings[at] not in HEADINGS:
            titles[at] = heading
    return titles


def _phrase(text: str) -> str:
    return " " + "".join(f"{word.lstrip('0') or '0'} " for word in words(text) or ["?"])


def _decimal_mark(sheet: Sheet, maximum: str, at: int) -> str:
    """As in the maximum, the column or any other figure. Semicolons alone suggest a comma."""
    for cells in ([maximum], (row[at] for row in sheet.body), (cell for row in sheet.body for cell in row)):
        for cell in cells:
            if match := re.fullmatch(r"[\d.,]*\d([.,])(?:\d\d?|\d{4,5}|\d\d0)", cell):
                return match[1]
    return "," if sheet.separator == ";" else "."
