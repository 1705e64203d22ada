"""The grading code as data: its files, to send elsewhere, and a digest, to tell two copies apart."""

import hashlib
from pathlib import Path

import rlcourse
from autograder.catalog import PACKAGE
from autograder.files import files_under


def code_files(*ignore: str) -> dict[str, bytes]:
    """Both packages, without the lessons."""
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for package in (Path(rlcourse.__file__).parent, PACKAGE)
        for path in files_under(package, ["__pycache__", "notebooks", *ignore])
    }


def code_digest() -> str:
    """Changes whenever the checks or the grader do."""
    return hashlib.sha256(b"".join(code_files("widgets", "drawing").values())).hexdigest()
