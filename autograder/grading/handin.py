"""Read a student's folder, whatever state it is in. Nothing here runs their code or changes their files."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from autograder.files import files_under, write_atomically
from rlcourse.exercises import LESSONS

MAX_BYTES, MAX_FILES = 100 << 20, 2_000
MAX_CELLS, MAX_CHARACTERS = 2_000, 5_000_000
MAX_CODE_CELL = 200_000  # characters
STAMP_FILE = "timestamp.txt"
RECEIPTS = (STAMP_FILE, "submission_secret.txt")  # written by nbgrader's exchange, not by the student

CHECKED_NAME = re.compile(r"""^check\(["'](\w+)""", re.M)


class Unreadable(Exception):
    """A hand-in that gets no score. The message gives the cause."""


class Cell(NamedTuple):
    """All that is taken from a student's cell. Outputs and other metadata are dropped."""

    source: str
    is_code: bool = True
    grade_id: str | None = None
    id: str | None = None


def read_folder(folder: Path, ignore: Collection[str]) -> dict[str, bytes]:
    try:
        paths = list(islice(files_under(folder, [*ignore, *RECEIPTS]), MAX_FILES + 1))
        if len(paths) > MAX_FILES:
            raise Unreadable(f"The hand-in has more than {MAX_FILES:,} files.")
        if sum(path.stat().st_size for path in paths) > MAX_BYTES:
            raise Unreadable(f"The hand-in is larger than {MAX_BYTES >> 20} MB.")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise Unreadable(f"{Path(error.filename or folder).name} cannot be read: {error.strerror}.") from error


def copy_receipts(folder: Path, destination: Path) -> None:
    """nbgrader's own commands look for these beside the autograded notebook and the feedback."""
    for receipt in (folder / name for name in RECEIPTS):
        if receipt.is_file() and not receipt.is_symlink():
            write_atomically(destination / receipt.name, receipt.read_bytes())


def digest_of(files: Mapping[str, bytes]) -> str:
    parts = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def is_notebook(name: str) -> bool:
    """Browsers and mail programs add endings, as in `04_td.ipynb.json`."""
    return ".ipynb" in name.lower()


def read_cells(name: str, content: bytes) -> list[Cell]:
    if not content.strip():
        raise Unreadable(f"{name} is empty.")
    if content.startswith(b"%PDF"):
        raise Unreadable(f"{name} is a PDF, not a notebook.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{name} is cut short, damaged or not a notebook (invalid JSON: {error}).") from error
    raw = _field(notebook, "cells", list)
    if not raw:
        raise Unreadable(f"{name} holds no notebook cells.")
    if len(raw) > MAX_CELLS:
        raise Unreadable(f"{name} has more than {MAX_CELLS:,} cells.")
    cells = [_cell(each) for each in raw]
    if sum(len(cell.source) for cell in cells) > MAX_CHARACTERS:
        raise Unreadable(f"{name} has more than {MAX_CHARACTERS:,} characters in its cells.")
    if any(cell.is_code and len(cell.source) > MAX_CODE_CELL for cell in cells):
        raise Unreadable(f"{name} has a code cell of more than {MAX_CODE_CELL:,} characters.")
    return cells


def likeliest_lesson(cells: list[Cell]) -> str | None:
    """The shipped lesson whose exercises a notebook checks most, if it checks any."""
    checked = {name for cell in cells for name in CHECKED_NAME.findall(cell.source)}
    votes = Counter(lesson for lesson, exercises in LESSONS.items() for each in exercises if each.name in checked)
    return votes.most_common(1)[0][0] if votes else None


def _cell(raw: Any) -> Cell:
    lines = _field(raw, "source", str) or _field(raw, "source", list) or ""
    source = lines if isinstance(lines, str) else "".join(line for line in lines if isinstance(line, str))
    return Cell(
        source.encode(errors="replace").decode().replace("\r\n", "\n"),
        is_code=_field(raw, "cell_type", str) == "code",
        grade_id=_field(_field(_field(raw, "metadata", dict), "nbgrader", dict), "grade_id", str),
        id=_field(raw, "id", str),
    )


def _field(holder: Any, key: str, kind: type) -> Any:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else None
