"""Moodle's grading worksheet has what its download lacks: addresses and times."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any

from autograder import CourseError
from autograder.lms import System
from autograder.lms.names import Person, is_within
from autograder.lms.sheet import A_TIME, Sheet
from autograder.lms.table import Row

SWAPPABLE = re.compile(r"\b\d\d?[./-]\d\d?[./-]\d{4}")  # a day and a month, in either order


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
            "Each assignment has its own worksheet: download this one's. Group submissions cannot be filled in."
        )
    return rows


@cache  # a class's times repeat, since they are to the minute
def time_in(text: str) -> datetime | None:
    """On the clock of whoever downloaded the sheet, and in their language."""
    return _translator().get_date_data(text).date_obj if A_TIME.search(text) and not SWAPPABLE.search(text) else None


@cache
def _translator() -> Any:
    from dateparser.date import DateDataParser  # slow to load

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
