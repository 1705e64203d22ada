"""Delimited text, kept as it was typed, so that one cell can change and no other byte does."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder import CourseError
from autograder.files import decoded

MAX_BYTES = 50 << 20
SEPARATORS = ",;\t|"

csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds whole essays


@dataclass(slots=True)
class Row:
    line: int
    text: str  # as it was typed
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def put(self, column: int, figure: str, separator: str) -> None:
        """csv.writer would quote the other cells its own way. A cell is one piece more than the separators in it."""
        text = self.text.rstrip("\r\n")
        missing = [""] * (column + 1 - len(self.cells))
        widths = [cell.count(separator) + 1 for cell in next(_reader([text], separator)) + missing]
        pieces, start = text.split(separator) + missing, sum(widths[:column])
        is_quoted = separator in figure or pieces[start].lstrip().startswith('"')
        pieces[start : start + widths[column]] = [f'"{figure}"' if is_quoted else figure]
        self.text = separator.join(pieces) + self.text[len(text) :]
        self.cells += missing
        self.cells[column] = figure


def read_text(path: Path) -> tuple[str, str]:
    """A sheet's text and its encoding."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Check its name.")
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is larger than {MAX_BYTES >> 20} MB. Export fewer columns.")
    try:
        return decoded(path.read_bytes())
    except ValueError:
        raise CourseError(
            f"{path} is a workbook or another file that is not text. Use the CSV that your LMS gives, or save as CSV."
        ) from None


def split(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader, start = _reader(lines, separator), 0
    for cells in reader:
        yield Row(start + 1, "".join(lines[start : reader.line_num]), [cell.strip() for cell in cells])
        start = reader.line_num


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def number(text: str) -> float | None:
    """With either decimal mark. If both appear, the last is the decimal one."""
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", text))
    if not re.fullmatch(r"-?[\d.,]*\d(?:[Ee][+-]\d\d)?", text):
        return None
    whole, mark, fraction = text.replace(",", ".").rpartition(".")
    return float(whole.replace(".", "") + mark + fraction)
