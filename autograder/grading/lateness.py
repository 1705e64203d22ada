"""How late a hand-in was. Downloads often leave that partly open, so the answer is a range."""

import json
import sys
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import SubmittedAssignment
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import TraitError

from autograder import CourseError
from autograder.course import CONFIG_FILE, Course
from autograder.files import decoded
from autograder.grading.handin import STAMP_FILE
from autograder.times import read_time

RECEIPT_FILE = ".collected.json"
A_YEAR = 365 * 86400.0
EVERY_OFFSET = (timedelta(hours=-12), timedelta(hours=14))


@dataclass(frozen=True)
class Receipt:
    """What `collect` knows of a hand-in. It lies hidden in the hand-in's folder."""

    digest: str
    system: str
    order: float  # larger for a later attempt: Canvas's attachment id, else the files' date
    clock: str = ""  # when it was handed in, as the download has it
    stamp: str = ""  # the same, as it was written to timestamp.txt
    late: bool | None = False  # for want of a time; None if nobody has said

    @classmethod
    def read(cls, folder: Path) -> "Receipt | None":
        try:
            return cls(**json.loads((folder / RECEIPT_FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def __bytes__(self) -> bytes:
        return json.dumps(asdict(self)).encode()


class Lateness(NamedTuple):
    least: float = 0.0  # seconds
    most: float = 0.0
    doubt: str = ""  # why those differ, and how to settle it
    fault: str = ""  # what needs a person whatever the policy


def late_policy(course: Course) -> LateSubmissionPlugin:
    """The course's plugin, whose module may lie in the course's folder."""
    sys.path.append(str(course.root))
    try:
        settings = AssignLatePenalties(config=course.config)
        return settings.plugin_class(parent=settings)
    except (TraitError, SyntaxError) as error:
        raise CourseError(f"Correct the late policy in {course.root / CONFIG_FILE}: {error}") from error
    finally:
        sys.path.remove(str(course.root))


def lateness(folder: Path, submission: SubmittedAssignment) -> Lateness:
    """It also brings the gradebook's timestamp up to date."""
    receipt, text = Receipt.read(folder), _stamp_in(folder)
    due = submission.assignment.duedate and submission.duedate
    if not text:
        if receipt is None:
            seconds = submission.total_seconds_late if due else 0.0
            return Lateness(seconds, seconds)
        submission.timestamp = None
        if receipt.late:
            doubt = f"Canvas says that it was late, but not how late. Put the time in {STAMP_FILE}."
            return Lateness(0.0 if submission.extension else 1.0, A_YEAR, doubt)
        if receipt.late is None and due:
            doubt = f"It may be late. Collect again with Moodle's worksheet (--sheet), or put the time in {STAMP_FILE}."
            return Lateness(0.0, A_YEAR, doubt)
        return Lateness()
    try:
        clock, offsets = read_time(text)
        submission.timestamp = clock - offsets[0] if len(offsets) == 1 else clock
        doubt = f"Its time zone decides how late it is. Put an offset, such as +0100, in {STAMP_FILE}."
        if not offsets and receipt and receipt.stamp == text and receipt.clock:
            offsets, doubt = list(EVERY_OFFSET), "Its time zone decides how late it is. Collect again with --timezone."
        seconds = [max((clock - each - due).total_seconds(), 0.0) if due else 0.0 for each in offsets or [timedelta()]]
    except (ValueError, OverflowError):
        fault = f"{STAMP_FILE} holds {text[:40]!r}, which is not a clear time. Write it like 2030-03-01 16:58 +0100."
        return Lateness(0.0, A_YEAR if due else 0.0, fault=fault)
    return Lateness(min(seconds), max(seconds), doubt)


def _stamp_in(folder: Path) -> str:
    path = folder / STAMP_FILE
    try:
        return decoded(path.read_bytes())[0].strip() if path.is_file() else ""
    except ValueError:
        return "no text"
