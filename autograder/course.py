"""An instructor's folder: an ordinary nbgrader course with a secret."""

import glob
import os
import re
import secrets
import sysconfig
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import PyFileConfigLoader

from autograder import CourseError
from autograder.catalog import find_lesson, shipped_lessons
from autograder.files import files_under, write_atomically
from autograder.hidden import hidden_seed
from autograder.preprocessors import SECRET_FILE
from autograder.templating import render

CONFIG_FILE = "nbgrader_config.py"


class Course:
    def __init__(self, inside: Path) -> None:
        """The course that holds the folder `inside`."""
        inside = inside.resolve()
        roots = [folder for folder in (inside, *inside.parents) if (folder / CONFIG_FILE).is_file()]
        if not roots:
            raise CourseError(f"{inside} is not in a course. Go to one, or make one: rlcourse init DIR")
        self.root = roots[0]
        try:
            self.config = PyFileConfigLoader(str(self.root / CONFIG_FILE)).load_config()
        except Exception as error:
            raise CourseError(
                f"{self.root / CONFIG_FILE} fails with {type(error).__name__}: {error}. Correct it."
            ) from error
        if "preprocessors" not in self.config.GenerateAssignment:
            raise CourseError(
                f"{self.root / CONFIG_FILE} lacks rlcourse's settings. Add, after `c = get_config()`:\n"
                "from autograder.preprocessors import configure\nconfigure(c, __file__)"
            )
        self.layout = CourseDirectory(config=self.config)

    def folder(self, step: str, lesson: str, student: str = ".") -> Path:
        """Where nbgrader keeps a step: source, release, submitted, autograded or feedback."""
        return Path(self.layout.format_path(getattr(self.layout, f"{step}_directory"), student, lesson))

    def notebook(self, step: str, lesson: str, student: str = ".") -> Path:
        return self.folder(step, lesson, student) / f"{lesson}.ipynb"

    def attempts(self, lesson: str, student: str) -> Path:
        """Where `collect` keeps the attempts that are not graded."""
        return self.root / "attempts" / student / lesson

    def lessons(self, names: Sequence[str] = ()) -> list[str]:
        """The lessons with these names or numbers; all of them if none is given."""
        folders = sorted(self.folder("source", ".").glob("*"))
        known = [folder.name for folder in folders if self.notebook("source", folder.name).is_file()]
        return list(dict.fromkeys(find_lesson(name, known) for name in names)) or known

    def students(self, lesson: str = ".") -> list[str]:
        """Who has a folder for this lesson under submitted/; by default, who has any folder there."""
        before, _, after = str(self.folder("submitted", lesson, "\0")).partition("\0")
        folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        names = [folder.removeprefix(before).removesuffix(after) for folder in folders if os.path.isdir(folder)]
        return sorted(set(names) - set(self.lessons()) - {"__MACOSX"})

    def lesson_files(self, lesson: str) -> dict[str, bytes]:
        """What the instructor put beside a source notebook, such as data."""
        folder = self.folder("source", lesson)
        paths = files_under(folder, [*self.layout.ignore, "*.ipynb"])
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def hidden_seed(self, lesson: str) -> int:
        path = self.root / SECRET_FILE
        if not path.is_file() or not path.read_bytes().strip():
            raise CourseError(f"{path} is missing or empty. Restore it, or let `rlcourse init` make another.")
        return hidden_seed(path.read_bytes(), lesson)

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """The gradebook, which one rlcourse command uses at a time."""
        if (file := self.root / "gradebook.db").exists() and not os.access(file, os.W_OK):
            raise CourseError(f"You may not write to {file}. Change its owner or permissions.")
        lock = FileLock(self.root / ".rlcourse.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another rlcourse command in this course to finish.", flush=True)
            lock.acquire()
        try:
            with Gradebook(self.layout.db_url, self.layout.course_id) as gradebook:
                yield gradebook
        except DatabaseError as error:
            advice = "Close any program that has it open or, if it is damaged, restore it from a backup."
            raise CourseError(f"The gradebook in {self.root} fails: {error.orig}. {advice}") from error
        finally:
            lock.release()


def init_course(root: Path) -> list[str]:
    """Make a course, or add what it lacks. Overwrites nothing. Returns the lessons that it added."""
    if not (root / CONFIG_FILE).exists():
        for outer in root.resolve().parents:
            if (outer / CONFIG_FILE).exists() and (outer / SECRET_FILE).exists():
                raise CourseError(
                    f"{root} would lie inside the course {outer}. To add to that, run there: rlcourse init ."
                )
        root.mkdir(parents=True, exist_ok=True)
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", root.resolve().name))
        course_id = re.sub(r"[^A-Za-z0-9_-]", "-", unaccented)
        write_atomically(root / CONFIG_FILE, render(CONFIG_FILE, course_id=course_id))
    course = Course(root)
    secret = root / SECRET_FILE
    secret.touch(mode=0o600)
    if not secret.read_bytes().strip():
        secret.write_text(secrets.token_hex(32) + "\n")
    added = [path for path in shipped_lessons() if not course.notebook("source", path.stem).exists()]
    for path in added:
        write_atomically(course.notebook("source", path.stem), path.read_bytes())
    course.folder("submitted", ".").mkdir(exist_ok=True)
    with course.gradebook():
        return [path.stem for path in added]


# A new gradebook runs `alembic`, which is not on PATH unless the environment has been activated.
os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
