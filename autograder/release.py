"""A lesson as students get it: nbgrader's release folder, and a zip that needs nothing else."""

import io
import re
import shutil
import zipfile
from importlib.metadata import requires
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

import rlcourse
from autograder import CourseError
from autograder.course import Course
from autograder.editions import make_editions, notebook_bytes
from autograder.files import files_under, write_atomically
from autograder.grading.rehearsal import rehearse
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
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{lesson}/{name}", content)
    return buffer.getvalue()


def register(course: Course, gradebook: Gradebook, lesson: str, master: NotebookNode) -> None:
    """Bring the gradebook's copy of a lesson's cells and points up to date."""
    cells = {
        cell.metadata.nbgrader.grade_id: cell
        for cell in master.cells
        if is_grade(cell) or is_solution(cell) or is_locked(cell) or is_task(cell)
    }
    try:
        known = gradebook.find_notebook(lesson, lesson)
    except MissingEntry:
        gradebook.update_or_create_assignment(lesson)
    else:
        checksums = {cell.name: cell.checksum for cell in known.source_cells}
        points = {cell.name: cell.max_score for cell in known.grade_cells + known.task_cells}
        if checksums == {name: cell.metadata.nbgrader.get("checksum") for name, cell in cells.items()} and all(
            cells[name].metadata.nbgrader.get("points") == points[name] for name in points
        ):
            return
        if known.num_submissions and (gone := checksums.keys() - cells.keys()):
            raise CourseError(
                f"{lesson} has been graded, and its source no longer has {', '.join(sorted(gone))}. "
                "Removing a cell would lose its marks: put it back, and give it 0 points instead."
            )
        for name in cells.keys() - checksums.keys():
            _add_cell(gradebook, lesson, name, cells[name])
    names = {"notebook": lesson, "assignment": lesson, "db_url": course.layout.db_url}
    try:
        SaveCells(config=course.config).preprocess(master, {"nbgrader": names})
    except RuntimeError as error:
        raise CourseError(f"{error}.") from error
    gradebook.db.expire_all()


def _add_cell(gradebook: Gradebook, lesson: str, name: str, cell: NotebookNode) -> None:
    """nbgrader refuses a new cell once there are grades, unless the gradebook knows it already."""
    graded = {"max_score": cell.metadata.nbgrader.get("points"), "cell_type": cell.cell_type}
    if is_grade(cell):
        gradebook.update_or_create_grade_cell(name, lesson, lesson, **graded)
    if is_task(cell):
        gradebook.update_or_create_task_cell(name, lesson, lesson, **graded)
    if is_solution(cell):
        gradebook.update_or_create_solution_cell(name, lesson, lesson)
    gradebook.update_or_create_source_cell(name, lesson, lesson, cell_type=cell.cell_type)
