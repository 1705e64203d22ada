"""Put an attempt in submitted/ or, if something there has a better claim, in attempts/. Nothing is ever deleted."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.handin import STAMP_FILE, Unreadable, digest_of, read_folder
from autograder.grading.lateness import RECEIPT_FILE, Receipt
from autograder.lms import System


class Outcome(StrEnum):
    NEW = "new"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    OLDER = "older than what was there"
    BY_HAND = "placed by hand before"


def fingerprint(files: Mapping[str, bytes]) -> str:
    return digest_of(dict(sorted(files.items())))[:16]


def place(course: Course, lesson: str, student: str, files: Mapping[str, bytes], new: Receipt, force: bool) -> Outcome:
    folder, attempts = course.folder("submitted", lesson, student), course.attempts(lesson, student)
    if not (folder.is_dir() and any(folder.iterdir())):
        _write(folder, files, new)
        return Outcome.NEW
    old = Receipt.read(folder)
    try:
        present = fingerprint(read_folder(folder, course.layout.ignore))
    except Unreadable:
        present = "unreadable"
    if new.digest == present or (old and new.digest == old.digest and not force):
        _update(folder, old, new)
        return Outcome.UNCHANGED
    if present == fingerprint({}) and old is None:  # only a timestamp, or nothing that counts
        force = True
    if not force and (old is None or old.digest != present):
        keep(attempts, files, new)
        return Outcome.BY_HAND
    if not force and old and _is_older(new, old, was_seen=(attempts / new.digest).exists()):
        keep(attempts, files, new)
        return Outcome.OLDER
    if old and new.system == System.PLAIN and not new.stamp and (old.stamp or old.late is not False):
        new = replace(new, late=None)
    _write(folder, files, new, retire_to=attempts / present)
    return Outcome.REPLACED


def keep(attempts: Path, files: Mapping[str, bytes], receipt: Receipt) -> None:
    if not (attempts / receipt.digest).exists():
        _write(attempts / receipt.digest, files, receipt)


def _is_older(new: Receipt, old: Receipt, was_seen: bool) -> bool:
    """Copying can change a file's date, so work that was once superseded stays so, whatever its date."""
    if new.system == old.system:
        if new.clock and old.clock and new.clock != old.clock:
            return new.clock < old.clock
        if new.order != old.order and (new.system == System.CANVAS or not was_seen):
            return new.order < old.order
    return was_seen


def _update(folder: Path, old: Receipt | None, new: Receipt) -> None:
    """The same work again may bring its time. A timestamp.txt that a person wrote stays."""
    if old:
        if _is_older(new, old, was_seen=False) or (new.system == System.PLAIN != old.system and not new.stamp):
            return
        if not new.stamp:
            new = replace(
                new, clock=old.clock, stamp=old.stamp, late=old.late if new.system == System.PLAIN else new.late
            )
    stamp = folder / STAMP_FILE
    if new.stamp and (not stamp.exists() or (old and stamp.read_bytes().strip() == old.stamp.encode())):
        write_atomically(stamp, f"{new.stamp}\n".encode())
    write_atomically(folder / RECEIPT_FILE, bytes(new))


def _write(folder: Path, files: Mapping[str, bytes], receipt: Receipt, retire_to: Path | None = None) -> None:
    """The whole folder appears at once."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    stamp = {STAMP_FILE: f"{receipt.stamp}\n".encode()} if receipt.stamp else {}
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder.parent) as scratch:
        draft = Path(scratch, "hand-in")
        for name, content in {**files, **stamp, RECEIPT_FILE: bytes(receipt)}.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if retire_to:
            while retire_to.exists():
                retire_to = retire_to.with_name(f"{retire_to.name}-again")
            retire_to.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, retire_to)
        elif folder.is_dir():
            folder.rmdir()
        draft.rename(folder)
