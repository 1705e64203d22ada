"""A lesson as students get it: nbgrader's release folder, and a zip that needs nothing else."""

import re
import shutil
from importlib.metadata import requires
from pathlib import Path

import rlcourse
from autograder import CourseError
from autograder.course import Course
from autograder.editions import make_editions, notebook_bytes
from autograder.files import files_under, write_atomically, zipped
from autograder.grading.registering import register
from autograder.rehearsal import rehearse
from autograder.templating import render

STUDENT_DEPENDENCIES = {
    *("anywidget", "gymnasium", "ipywidgets", "jupyterlab"),
    *("matplotlib", "numba", "numpy", "scipy"),
}
# What remains of a region whose opening line is missing or mistyped.
STRAY_DELIMITER = re.compile(r"^\W*(BEGIN|END)\s+(SOLUTION|HIDDEN\s+TEST|MARK\s+SCHEME)S?\W*$", re.I | re.M)
PRIVATE_REGION = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def release(course: Course, lesson: str) -> Path:
    """Write release/LESSON and the zip, whose path it returns. All that can be refused comes first."""
    source = course.notebook("source", lesson)
    master, released = make_editions(source, course.config)
    for number, cell in enumerate(released.cells, start=1):
        if stray := STRAY_DELIMITER.search(cell.source):
            raise CourseError(f"Cell {number} of {source} has a broken region at {stray[0].strip()!r}.")
    files = course.lesson_files(lesson)
    for name, content in files.items():
        if private := PRIVATE_REGION.search(content):
            raise CourseError(
                f"{source.parent / name} holds {private[0].decode()!r}, and students would get that file whole. "
                "Move it out of the lesson's folder, or take the region out of it."
            )
    rehearse(course, lesson, master, released)
    files[source.name] = notebook_bytes(released)
    archive = _handout(lesson, files)
    with course.gradebook() as gradebook:
        register(course, gradebook, lesson, master)
        folder = course.folder("release", lesson)
        for name, content in files.items():
            write_atomically(folder / name, content)
        for path in list(files_under(folder, ignore=[])):
            if path.relative_to(folder).as_posix() not in files:
                path.unlink()
        shutil.rmtree(folder / ".ipynb_checkpoints", ignore_errors=True)
        handout = course.root / "handouts" / f"{lesson}.zip"
        write_atomically(handout, archive)
    return handout


def _handout(lesson: str, lesson_files: dict[str, bytes]) -> bytes:
    package = Path(rlcourse.__file__).parent
    requirements = [line for line in requires("rlcourse") or [] if re.split(r"[^\w-]", line)[0] in STUDENT_DEPENDENCIES]
    files = {
        "README.md": render("handout_readme.md", lesson=lesson),
        "environment.yml": render("handout_environment.yml"),
        **lesson_files,
        "requirements.txt": "\n".join([*requirements, ""]).encode() + lesson_files.get("requirements.txt", b""),
    }
    for path in files_under(package, ignore=["__pycache__"]):
        files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    return zipped((f"{lesson}/{name}", content) for name, content in files.items())
