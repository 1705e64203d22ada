"""The zip that the instructor uploads."""

import json
import re
import stat
import sys
import zipfile
from importlib.metadata import requires, version

from autograder.course import Course
from autograder.files import write_atomically, zipped
from autograder.gradescope.results import FAULT, listed, tests_and_written
from autograder.grading.code import code_files
from autograder.grading.lesson import Lesson, points_of
from autograder.templating import render

SCRIPTS = ("setup.sh", "run_autograder")


def build(course: Course, name: str) -> str:
    """Write the zip. Returns what to do with it."""
    lesson = Lesson(course, name)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    files = {
        **{script: render(f"gradescope/{script}", python=python) for script in SCRIPTS},
        "requirements.txt": _pinned_requirements().encode() + lesson.files.get("requirements.txt", b""),
        "lesson.json": lesson.packed(),
        "ignore.json": json.dumps(course.layout.ignore).encode(),
        "unfinished.json": json.dumps(FAULT).encode(),
        **{f"packages/{path}": content for path, content in code_files().items()},
    }
    out = course.root / "gradescope" / f"{name}.zip"
    write_atomically(out, zipped((_with_mode(path), content) for path, content in files.items()))
    tests, by_hand = tests_and_written(lesson)
    lines = [
        f"Wrote {out}. It holds the model answers: do not give it to students.",
        f"In Gradescope, make a programming assignment with {points_of(tests):g} autograder points,",
        "and upload the zip under Configure Autograder.",
    ]
    if by_hand:
        lines.append(f"Enable manual grading, with a question for each of: {listed(by_hand)}.")
    return "\n".join(lines)


def _with_mode(path: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(path)
    entry.create_system = 3  # Unix, or the mode is ignored
    entry.external_attr = (stat.S_IFREG | (0o755 if path in SCRIPTS else 0o644)) << 16
    return entry


def _pinned_requirements() -> str:
    """The versions that are installed here, so that Gradescope draws the same cases."""
    lines = [line for line in requires("rlcourse") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in lines]
    return "".join(
        f"{line}\n" if ";" in line else f"{name}=={version(name)}\n" for name, line in zip(names, lines, strict=True)
    )
