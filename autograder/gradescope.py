"""A lesson as a Gradescope autograder: the zip, and the program that it runs there for each hand-in.

Gradescope unpacks the zip in ROOT/source and runs setup.sh once, which makes ROOT/runtime. For each hand-in it
fills ROOT/submission, runs ROOT/run_autograder as root, and reads ROOT/results/results.json.
"""

import contextlib
import io
import json
import os
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

from autograder import CourseError
from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.code import code_files
from autograder.grading.grader import Grader
from autograder.grading.handin import Unreadable, read_folder
from autograder.grading.lesson import Kind, Lesson, Slot
from autograder.grading.marking import NOT_ATTEMPTED, Mark
from autograder.grading.records import Record
from autograder.sandbox.processes import Sandbox
from autograder.templating import render

NOBODY = 65534
SCRIPTS = ("setup.sh", "run_autograder")
FAULT = (
    "The autograder failed or was stopped before it could grade your hand-in. "
    "Submit it again, and tell your instructor if this message comes back."
)

Json = dict[str, Any]


def build(course: Course, name: str) -> str:
    """Write the zip. Returns what to do with it."""
    lesson = Lesson(course, name)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    files = {
        **{script: render(f"gradescope/{script}", python=python) for script in SCRIPTS},
        "requirements.txt": _pinned_requirements().encode() + lesson.files.get("requirements.txt", b""),
        "lesson.json": lesson.packed(),
        "ignore.json": json.dumps(course.layout.ignore).encode(),
        "unfinished.json": json.dumps(_not_graded("fault", FAULT)).encode(),
        **{f"packages/{path}": content for path, content in code_files().items()},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if path in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    out = course.root / "gradescope" / f"{name}.zip"
    write_atomically(out, buffer.getvalue())
    tests, by_hand = _split(lesson)
    lines = [
        f"Wrote {out}. It holds the model answers: do not give it to students.",
        f"In Gradescope, make a programming assignment with {_points(tests):g} autograder points,",
        "and upload the zip under Configure Autograder.",
    ]
    if by_hand:
        lines.append(f"Enable manual grading, with a question for each of: {_listed(by_hand)}.")
    return "\n".join(lines)


def _pinned_requirements() -> str:
    """The versions that are installed here, so that Gradescope draws the same cases."""
    lines = [line for line in requires("rlcourse") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in lines]
    return "".join(
        f"{line}\n" if ";" in line else f"{name}=={version(name)}\n" for name, line in zip(names, lines, strict=True)
    )


def results(lesson: Lesson, record: Record) -> Json:
    """What the student is shown. A mark's doubt is left out, since it may tell of a hidden test."""
    if record.unreadable:
        advice = f"Save {lesson.name}.ipynb in JupyterLab, and submit that file."
        return _not_graded("unreadable", f"Your hand-in could not be read. {record.unreadable} {advice}")
    if not record.grader:
        return _not_graded("fault", FAULT)
    tests, by_hand = _split(lesson)
    marks = {slot: record.marks[name] for name, slot in lesson.graded.items()}
    unsettled = [slot for slot in tests if marks[slot].doubt]
    score = sum(marks[slot].score or 0.0 for slot in tests)
    lines = [f"{score:g} of {_points(tests):g} automatic points."]
    if unsettled:
        lines.append(f"NOT FINAL: the autograder could not settle {_listed(unsettled)}. Tell your instructor.")
    if by_hand:
        lines.append(f"Your instructor will mark: {_listed(by_hand)}.")
    if notes := record.flags + record.repairs:
        lines += ["", "How your notebook was read:", *(f"- {note}" for note in notes)]
    entries = [_test(slot, marks[slot]) for slot in tests] + [_written(slot, marks[slot]) for slot in by_hand]
    return _results("needs a person" if unsettled or record.flags else "graded", score, "\n".join(lines), entries)


def _test(slot: Slot, mark: Mark) -> Json:
    if mark.doubt:
        output = f"This has no final score. Ask your instructor to look at it.\n\n{mark.message}".strip()
        return {"name": f"{_title(slot)}: needs your instructor", "status": "failed", "output": output}
    return {
        "name": _title(slot) + (f": {mark.mistake.replace('-', ' ')}" if mark.mistake else ""),
        "score": mark.score,
        "max_score": slot.points,
        "status": "passed" if mark.score == slot.points and not mark.message else "failed",
        "output": mark.message,
    }


def _written(slot: Slot, mark: Mark) -> Json:
    """It has no score. It shows the student and the marker what was found."""
    is_blank = mark.mistake == NOT_ATTEMPTED
    return {
        "name": f"{_title(slot)}: " + ("not attempted" if is_blank else "to be marked by your instructor"),
        "status": "failed" if is_blank else "passed",
        "output": mark.answer or ("Its cell holds no answer." if slot.kind is Kind.ANSWER else ""),
    }


def _not_graded(status: str, why: str) -> Json:
    """Gradescope's format demands a score, so the text must say that this 0 is none."""
    entry = {"name": "Not graded", "status": "failed", "output": why}
    return _results(status, 0.0, f"NOT GRADED: the 0 shown here is not a mark for your work.\n{why}", [entry])


def _results(status: str, score: float, output: str, tests: list[Json]) -> Json:
    formats = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    shown = {"visibility": "visible", "stdout_visibility": "hidden"}
    return {"score": score, "output": output, **formats, **shown, "extra_data": {"status": status}, "tests": tests}


def _split(lesson: Lesson) -> tuple[list[Slot], list[Slot]]:
    """The tests, and what a person marks."""
    slots = lesson.graded.values()
    return [slot for slot in slots if slot.kind is Kind.TEST], [slot for slot in slots if slot.kind is not Kind.TEST]


def _title(slot: Slot) -> str:
    return str(slot.name).removeprefix("test_")


def _points(slots: list[Slot]) -> float:
    return sum(slot.points or 0.0 for slot in slots)


def _listed(slots: list[Slot]) -> str:
    return ", ".join(f"{_title(slot)} (out of {slot.points:g})" for slot in slots)


@contextlib.contextmanager
def _grader(root: Path) -> Iterator[Grader]:
    """Student code runs as nobody, to whom all of `root` but Python and the packages is closed."""
    lesson = Lesson.unpacked((root / "source/lesson.json").read_bytes())
    root.chmod(0o755)
    for path in root.iterdir():
        if path.name != "runtime" and not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o700)
    with Sandbox(user=NOBODY if os.geteuid() == 0 else None) as sandbox:
        sandbox.prepare(lesson.name, lesson.seed, lesson.imports(), root / "source")
        yield Grader(lesson, sandbox, digest="gradescope")


def try_model_answers(root: Path) -> None:
    """The last step of setup.sh: an autograder that fails the lesson's own answers must not be built."""
    with _grader(root) as grader:
        if grader.broken:
            raise CourseError(
                f"The lesson's own answers fail {', '.join(grader.broken)}. Mend the source notebook, or list the "
                "packages that it needs in a requirements.txt beside it. Then run `rlcourse gradescope` again."
            )
    print("The lesson's own answers pass every test.")


def grade_submission(root: Path) -> None:
    """What this prints is shown to staff only."""
    with _grader(root) as grader:
        try:
            files = read_folder(root / "submission", json.loads((root / "source/ignore.json").read_bytes()))
        except Unreadable as cause:
            record = Record("", grader.digest, unreadable=str(cause))
        else:
            record = grader(files).record
    write_atomically(root / "results/results.json", json.dumps(results(grader.lesson, record)).encode())
    for name, mark in record.marks.items():
        if mark.doubt:
            print(f"{name}: {mark.doubt}.")
