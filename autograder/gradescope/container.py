"""What the zip's two scripts run inside Gradescope's container."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from autograder import CourseError
from autograder.files import write_atomically
from autograder.gradescope.results import results
from autograder.grading.grader import Grader
from autograder.grading.handin import Unreadable, read_folder
from autograder.grading.lesson import Lesson
from autograder.grading.records import Record
from autograder.sandbox.processes import Sandbox

NOBODY = 65534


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
