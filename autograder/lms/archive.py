"""The files of a zip or a folder, listed before any is read. No name in them is ever trusted as a path."""

import io
import os
import re
import stat
import time
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from autograder import CourseError
from autograder.files import decoded
from autograder.grading.handin import MAX_BYTES, MAX_FILES, STAMP_FILE, is_notebook
from autograder.lms.names import file_name

MAX_ENTRIES, MAX_TOTAL = 500_000, 50 << 30
MAX_RATIO, ANY_RATIO_BELOW = 100, 500 << 20
MAX_NESTING, MAX_DEPTH = 3, 16
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flags of a zip's entry
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__")

Refuse = Callable[[str, str], None]  # told of each file that cannot be placed, and why


class File(NamedTuple):
    name: str  # as the download has it
    parts: tuple[str, ...]  # its place in the download; later, in a hand-in
    size: int
    date: float
    read: Callable[[], bytes]


@contextmanager
def opened(path: Path, refuse: Refuse) -> Iterator[list[File]]:
    """A folder, a zip, or one notebook."""
    if path.is_dir():
        yield _checked(path, list(islice(_in_folder(path, (), refuse), MAX_ENTRIES + 1)), MAX_TOTAL)
    elif not path.is_file():
        raise CourseError(f"There is no {path}. Give the zip that you downloaded, or a folder of hand-ins.")
    elif is_notebook(path.name) and not is_zip(path.name):
        yield [_on_disk(path, (path.name,))]
    else:
        with ExitStack() as stack:
            try:
                archive = stack.enter_context(zipfile.ZipFile(path))
                _check_count(path, len(archive.infolist()))
                files = list(_in_zip(archive, "", refuse))
            except DAMAGE:
                raise CourseError(f"{path} is not a whole zip file. Download it again, or give a folder.") from None
            yield _checked(path, files, min(MAX_TOTAL, max(ANY_RATIO_BELOW, MAX_RATIO * path.stat().st_size)))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_work(name: str) -> bool:
    return is_notebook(name) or is_zip(name)


class Unpacked(dict[str, bytes]):
    """One hand-in's files, its own zips opened, under names that are distinct on any file system."""

    def __init__(self, files: list[File], ignore: Collection[str], refuse: Refuse) -> None:
        self._ignore, self._refuse = ignore, refuse
        self._room = MAX_BYTES
        self._paths = {STAMP_FILE: STAMP_FILE}  # by their folded forms. A student's own timestamp is renamed
        self._add(files, nesting=0)

    def _add(self, files: list[File], nesting: int) -> None:
        """Notebooks first, so that they have room and keep their names."""
        environments = {file.parts[:-1] for file in files if file.parts[-1] == "pyvenv.cfg"}
        crowded = 0
        for file in sorted(files, key=lambda file: (not is_work(file.name), is_zip(file.name), file.parts, file.name)):
            if any(fnmatch(part, pattern) for part in file.parts for pattern in self._ignore) or any(
                file.parts[:depth] in environments for depth in range(1, len(file.parts))
            ):
                continue
            if len(self) >= MAX_FILES:
                crowded += 1
            elif file.size > self._room:
                self._refuse(file.name, f"it takes the hand-in past {MAX_BYTES >> 20} MB")
            else:
                self._take(file, nesting)
        if crowded:
            self._refuse(f"{crowded:,} files beside {files[0].name}", f"a hand-in may have {MAX_FILES:,}")

    def _take(self, file: File, nesting: int) -> None:
        try:
            self._room -= file.size
            content = file.read()
        except DAMAGE as error:
            return self._refuse(file.name, f"it cannot be read ({error})")
        if is_zip(file.name):
            try:
                if nesting == MAX_NESTING:
                    raise ValueError(f"it lies within {MAX_NESTING} others")
                with zipfile.ZipFile(io.BytesIO(content)) as archive:
                    inside = list(_in_zip(archive, f"{file.name}/", self._refuse))
                    if any(is_work(each.name) or each.name.endswith(".py") for each in inside):  # else it is data
                        return self._add(
                            [each._replace(parts=file.parts[:-1] + each.parts) for each in inside], nesting + 1
                        )
            except DAMAGE as error:
                self._refuse(file.name, f"this zip was kept, but cannot be opened ({error})")
        self[self._free_path(file.parts)] = content

    def _free_path(self, parts: tuple[str, ...]) -> str:
        path = ""
        for depth, part in enumerate(map(file_name, parts), start=1):
            is_folder, count, name = depth < len(parts), 1, part
            while (used := self._paths.get((path + name).casefold())) and not (is_folder and used.endswith("/")):
                count += 1
                name = f"{Path(part).stem} ({count}){Path(part).suffix}"
            path = self._paths.setdefault((path + name).casefold(), path + name + "/" * is_folder)
        return path


def _check_count(path: Path, count: int) -> None:
    if count > MAX_ENTRIES:
        raise CourseError(f"{path} has more than {MAX_ENTRIES:,} files. Download the class in parts.")


def _checked(path: Path, files: list[File], limit: int) -> list[File]:
    """Files too large for any hand-in are never read, so one student's cannot stop the class's."""
    _check_count(path, len(files))
    if (total := sum(file.size for file in files if file.size <= MAX_BYTES)) > limit:
        raise CourseError(
            f"{path} unpacks to {total >> 20:,} MB, past its limit of {limit >> 20:,} MB. Download the class in parts."
        )
    return files


def _is_litter(name: str) -> bool:
    """Moodle's ". Ada_7_assignsubmission_file" is not hidden: a dot stands for the name that some people lack."""
    return name in LITTER or (name.startswith(".") and not name.startswith(". "))


def _on_disk(path: Path, parts: tuple[str, ...]) -> File:
    status = path.stat()
    return File("/".join(parts), parts, status.st_size, status.st_mtime, path.read_bytes)


def _in_folder(folder: Path, above: tuple[str, ...], refuse: Refuse) -> Iterator[File]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        parts = (*above, entry.name.encode(errors="replace").decode())
        if _is_litter(entry.name):
            continue
        if len(parts) > MAX_DEPTH:
            refuse("/".join(parts), f"it lies more than {MAX_DEPTH} folders deep")
        elif entry.is_dir(follow_symlinks=False):
            yield from _in_folder(Path(entry), parts, refuse)
        elif entry.is_file(follow_symlinks=False):
            yield _on_disk(Path(entry), parts)
        else:
            refuse("/".join(parts), "it is a link, not a file")


def _in_zip(archive: zipfile.ZipFile, prefix: str, refuse: Refuse) -> Iterator[File]:
    # Where a zip does not say that its names are UTF-8, zipfile reads them as cp437. macOS's are UTF-8 all the same.
    unmarked = [entry for entry in archive.infolist() if not (entry.flag_bits & UTF8_NAME or entry.filename.isascii())]
    if unmarked:
        names, _ = decoded("\n".join(entry.filename for entry in unmarked).encode("cp437"), ("utf-8", "cp437"))
        for entry, name in zip(unmarked, names.split("\n"), strict=True):
            entry.filename = name
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if name.endswith("/") or not parts:
            continue
        if ".." in parts or re.match(r"/|[A-Za-z]:", name):
            refuse(prefix + name, "its name leads outside the download")
        elif any(map(_is_litter, parts)):
            continue
        elif stat.S_ISLNK(entry.external_attr >> 16):
            refuse(prefix + name, "it is a link, not a file")
        elif len(parts) > MAX_DEPTH or len(name.encode()) > 600:
            refuse(prefix + name[:200], f"its name is too long, or it lies more than {MAX_DEPTH} folders deep")
        else:
            date = time.mktime((*entry.date_time, 0, 0, -1))
            yield File(prefix + name, parts, entry.file_size, date, partial(_read, archive, entry))


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """No more than it says that it holds. Only deflate can be stopped there."""
    if entry.flag_bits & ENCRYPTED:
        raise ValueError("it needs a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is unusual: unpack the zip yourself")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)
