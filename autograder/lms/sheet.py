"""A class list or a grade sheet: whose it is, where its header is, and who each row is."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from autograder import CourseError
from autograder.lms import System
from autograder.lms.names import Person, first_and_last, squashed
from autograder.lms.table import SEPARATORS, Row, number, read_text, split

MAX_TITLE_ROWS = 50
# Headings without case, accents and spaces. Of several ids, the first here names a student's folder.
IDS = (
    "id", "username", "login", "loginid", "sisloginid", "netid", "userid", "studentid", "studentnumber", "studentno",
    "sisuserid", "idnumber", "idnummer", "matrikelnummer", "lmsuserid", "integrationid",
)  # fmt: skip
NAMES = ("fullname", "name", "studentname", "student")
FIRST_NAMES = ("firstname", "givenname", "forename", "first", "vorname", "prenom", "nombre")
LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos")
EMAILS = ("email", "emailaddress", "mail", "emailadresse", "courriel")
HEADINGS = {*IDS, *NAMES, *FIRST_NAMES, *LAST_NAMES, *EMAILS, "identifier"}

PARTICIPANT = re.compile(r"\D+(\d+)")
CANVAS_COLUMN = re.compile(r"(?P<title>.*)[(（]\d+[)）]", re.S)
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*)\[[^\[\]]*[:：](?P<up_to>[^\d\]]*)(?P<maximum>\d[\d.,]*)(?P<kind>[^\]]*)\]\s*(?P<id>\|\d+)?", re.S
)
A_TIME = re.compile(r"\d{4}.*\d:\d\d|\d:\d\d.*\d{4}")


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        text, self.encoding = read_text(path)
        tops = {separator: list(islice(split(text, separator), MAX_TITLE_ROWS)) for separator in SEPARATORS}
        guesses = [(_likeness(rows, at), separator, at) for separator, rows in tops.items() for at in range(len(rows))]
        (known, _), self.separator, at = max(guesses, key=lambda guess: guess[0], default=((0, 0), "", 0))
        if not known:
            raise CourseError(
                f"{path} has no header that says who each row is. Use the file as your LMS gave it, "
                "or head a column id, username, email or name."
            )
        self.rows = list(split(text, self.separator))
        self.header = self.rows[at]
        self.headings = [squashed(heading) for heading in self.header]
        self.body = [row for row in self.rows[at + 1 :] if any(row) and row.cells != self.header.cells]
        for row in self.body:
            if "\n" in row.text.strip() and row.text.count('"') % 2:
                raise CourseError(f"Line {row.line} of {path} opens a quote that is never closed. Close it.")
            if any(islice(row, len(self.headings), None)):
                raise CourseError(
                    f"Line {row.line} of {path} has more cells than its header. "
                    f"Put quotes around any cell that holds {self.separator!r}."
                )
        self.points_row = self._points_row()
        self.system = self._system()

    def __bytes__(self) -> bytes:
        return "".join(row.text for row in self.rows).encode(self.encoding)

    def column(self, *headings: str) -> int | None:
        return next((self.headings.index(heading) for heading in headings if heading in self.headings), None)

    def people(self) -> Iterator[tuple[Row, Person]]:
        """Rows that are nobody's, such as Canvas's Points Possible, are left out."""
        ids = [self.headings.index(heading) for heading in IDS if heading in self.headings]
        name, first, last, email = (self.column(*each) for each in (NAMES, FIRST_NAMES, LAST_NAMES, EMAILS))
        if (
            self.system is System.BLACKBOARD and "username" not in self.headings
        ):  # translated headings, in the usual order
            last, first, ids = 0, 1, [2, 3]
        elif self.system is System.MOODLE:
            identifier = self.column("identifier") or 0
            ids = [column for column in ids if column != identifier]
            if self.column("identifier") is None:
                name = None if self.maximum_column == 3 else 1  # when marking is blind, the status comes second
                email = self._first_column(range(2, 9), re.compile(r"^\S+@\S+$"))
        elif name is not None and (first is None) != (last is None):  # Name beside Surname, or beside Vorname
            first, last = (name, last) if first is None else (first, name)
        elif self.column("student") == name and None not in (name, first, last):  # as in grades.csv
            ids.insert(0, self.headings.index("student"))
        for row in self.body:
            names = first_and_last(row[name]) if first is None and last is None else (row[first], row[last])
            keys = [key for column in ids if (key := _unwrapped(row[column]))]
            if self.system is System.MOODLE:
                participant = PARTICIPANT.fullmatch(row[identifier])
                key = participant[1] if participant else ""
            elif self.system is System.PLAIN:
                key = next(iter(keys), row[email] or " ".join(names).strip())
            else:
                own = self.column("id" if self.system is System.CANVAS else "username")
                key = _unwrapped(row[ids[0] if own is None else own])
            if any(map(str.isalnum, key)):
                yield row, Person(self.system, key, *names, row[email], tuple(keys))

    @cached_property
    def maximum_column(self) -> int | None:
        """Moodle's, which follows its Grade in every language."""
        named = self.column("maximumgrade", "maximummark")
        return _maximum_column([row for row in self.body if PARTICIPANT.fullmatch(row[0])]) if named is None else named

    @cached_property
    def time_column(self) -> int | None:
        """Moodle's time of submission: the first time after the maximum, in every language."""
        named = self.column("lastmodifiedsubmission")
        if named is not None or self.maximum_column is None or self.column("identifier") is not None:
            return named
        return self._first_column(range(self.maximum_column, len(self.headings)), A_TIME)

    def _first_column(self, columns: Iterable[int], holding: re.Pattern[str]) -> int | None:
        return next((column for column in columns if any(holding.search(row[column]) for row in self.body)), None)

    def _points_row(self) -> Row | None:
        """Canvas's maxima: by their label wherever sorting has put them, or else as figures on top with no id."""
        key = self.column("id")
        assignments = [at for at, heading in enumerate(self.header) if CANVAS_COLUMN.fullmatch(heading)]
        rows = [row for row in self.body if key is not None and not row[key]]
        labelled = [row for row in rows if "pointspossible" in map(squashed, row)]
        figured = [row for row in rows if row in self.body[:2] and any(number(row[at]) for at in assignments)]
        return next(iter(labelled + figured), None)

    def _system(self) -> System:
        if any(map(BLACKBOARD_COLUMN.fullmatch, self.header)) or {"username", "lastaccess"} <= {*self.headings}:
            return System.BLACKBOARD
        has_assignments = "student" in self.headings and any(map(CANVAS_COLUMN.fullmatch, self.header))
        if "id" in self.headings and (self.points_row or "sisloginid" in self.headings or has_assignments):
            return System.CANVAS
        if self.column("identifier") is not None or (self.body and _is_moodles(self.body[0]) and self.maximum_column):
            return System.MOODLE
        return System.PLAIN


def _likeness(rows: list[Row], at: int) -> tuple[int, int]:
    """How much a row looks like the header: by the headings that we know, then by its width."""
    header, below = rows[at], next((row for row in rows[at + 1 :] if any(row)), None)
    known = sum(squashed(cell) in HEADINGS or bool(BLACKBOARD_COLUMN.fullmatch(cell)) for cell in header)
    width = sum(map(bool, header))
    return known + bool(width > 4 and below and _is_moodles(below) and not _is_moodles(header)), width


def _is_moodles(row: Row) -> bool:
    """Participant 7, in any language, and a maximum."""
    is_participant = re.fullmatch(r"(?:\D{6,}|[^\x00-\x7f]+ ?)\d+", row[0])
    return bool(is_participant) and len(row.cells) > 5 and _maximum_column([row]) is not None


def _maximum_column(rows: list[Row]) -> int | None:
    """The one that has the same number all the way down, between a grade and a word."""

    def fits(row: Row, column: int) -> bool:
        before, after = row[column - 1], row[column + 1]
        is_between = (not before or number(before) is not None) and after[:1].isalpha() and "@" not in after
        return is_between and bool(number(row[column])) and number(row[column]) == number(rows[0][column])

    columns = range(3, len(rows[0].cells)) if rows else ()
    found = [column for column in columns if all(fits(row, column) for row in rows)]
    return found[0] if len(found) == 1 else None


def _unwrapped(key: str) -> str:
    """People keep leading zeros in a spreadsheet by typing '007 or ="007". Programs turn 12 into 12.0."""
    key = re.sub(r"^(\d+)\.0$", r"\1", key)
    return key[2:-1] if key.startswith('="') else key.removeprefix("'")
