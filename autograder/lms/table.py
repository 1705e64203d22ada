"""Delimited text, kept as it was typed, so that one cell can change and no other byte does."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chardet

from autograder import CourseError

MAX_BYTES = 50 << 20
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and a real .xls


@dataclass(slots=True)
class Row:
    line: int
    fields: list[str]  # with their quotes and padding
    end: str

    def __getitem__(self, column: int | None) -> str:
        text = self.fields[column].strip() if column is not None and column < len(self.fields) else ""
        return text[1:-1].replace('""', '"').strip() if len(text) > 1 and text[0] == text[-1] == '"' else text

    def __iter__(self) -> Iterator[str]:
        return (self[column] for column in range(len(self.fields)))

    def put(self, column: int, figure: str, separator: str) -> None:
        self.fields += [""] * (column + 1 - len(self.fields))
        is_quoted = separator in figure or self.fields[column].strip().startswith('"')
        self.fields[column] = f'"{figure}"' if is_quoted else figure


def read_text(path: Path) -> tuple[str, str]:
    """A sheet's text and its encoding."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Check its name.")
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is larger than {MAX_BYTES >> 20} MB. Export fewer columns.")
    content = path.read_bytes()
    if content.startswith(WORKBOOKS):
        raise CourseError(
            f"{path} is a workbook or a zip, not text. Use the CSV file that your LMS gives, or save as CSV."
        )
    encoding = chardet.detect(content, max_bytes=MAX_BYTES)["encoding"] or "utf-8"
    try:
        return content.decode(encoding), encoding
    except UnicodeError:
        raise CourseError(f"{path} is not text in one encoding. Save it as CSV in UTF-8.") from None


def split(text: str, separator: str) -> Iterator[Row]:
    """Rows as the csv module reads them, which cannot write them back as they were."""
    field = re.compile(rf'((?: *+"[^"]*+(?:""[^"]*+)*+")?[^{separator}\r\n]*+)([{separator}]|\r*\n|\r|\Z)')
    line, fields = 1, []
    for match in field.finditer(text):
        fields.append(match[1])
        if match[2] != separator:
            yield Row(line, fields, match[2])
            line, fields = line + 1 + "".join(fields).count("\n"), []


def join(rows: list[Row], separator: str) -> str:
    return "".join(separator.join(row.fields) + row.end for row in rows)


def number(text: str) -> float | None:
    """With either decimal mark. If both appear, the last is the decimal one."""
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", text))
    if not re.fullmatch(r"-?[\d.,]*\d(?:[Ee][+-]\d\d)?", text):
        return None
    whole, mark, fraction = text.replace(",", ".").rpartition(".")
    return float(whole.replace(".", "") + mark + fraction)
