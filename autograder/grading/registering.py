"""The gradebook's own copy of a lesson, against which nbgrader keeps every mark."""

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from autograder import CourseError
from autograder.course import Course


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
