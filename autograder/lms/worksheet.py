"""Moodle's grading worksheet has what its download lacks: addresses and times."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from autograder import CourseError
from autograder.grading.lateness import read_time
from autograder.lms import System
from autograder.lms.names import Person, is_within
from autograder.lms.sheet import A_TIME, Sheet
from autograder.lms.table import Row


def participants(sheet: Sheet, collected: Mapping[str, str], lesson: str) -> dict[str, tuple[Row, Person]]:
    """Rows by participant id, but none whose id was collected under another name: that id may be a group's."""
    if sheet.system is not System.MOODLE:
        raise CourseError(f"{sheet.path} is not a Moodle worksheet. In the assignment, use Download grading worksheet.")
    rows = {
        person.key: (row, person)
        for row, person in sheet.people()
        if is_within(person.name, collected.get(person.key, ""))
    }
    if collected and not collected.keys() & rows.keys():
        raise CourseError(
            f"{sheet.path} has none of the participants who handed in {lesson}. "
            "Each assignment has its own worksheet: download this one's."
        )
    return rows


def time_in(sheet: Sheet, row: Row) -> datetime | None:
    """On the clock of whoever downloaded the sheet, and in their language."""
    text = row[sheet.time_column]
    if not A_TIME.search(text):
        return None
    with suppress(ValueError, OverflowError):
        return read_time(text)[0]
    return _translator().get_date_data(text).date_obj if re.search(r"[^\W\dAPM]", text) else None


@cache
def _translator() -> Any:
    from dateparser.date import DateDataParser  # slow to load, and English does not need it

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
