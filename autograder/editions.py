"""A source notebook's two editions without model answers: the grader's and the student's."""

import copy
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import SaveCells
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from autograder import CourseError
from autograder.preprocessors import RELEASE_STEPS


class Editions(NamedTuple):
    master: NotebookNode  # with hidden tests, as nbgrader keeps it in the gradebook
    released: NotebookNode


def make_editions(source: Path, config: Config | None = None) -> Editions:
    """Run the steps of `nbgrader generate_assignment` in memory, so that a failure changes nothing."""
    config = config or Config()
    resources = {"metadata": {"path": str(source.parent)}}
    try:
        master = notebook = nbformat.reads(source.read_text(encoding="utf-8-sig"), as_version=4)
        for step in config.GenerateAssignment.get("preprocessors", RELEASE_STEPS):
            step = import_item(step) if isinstance(step, str) else step
            if issubclass(step, SaveCells):
                master = copy.deepcopy(notebook)
            else:
                notebook, resources = step(config=config)(notebook, resources)
    except Exception as error:  # nbgrader's steps raise all kinds
        cause = error.__context__ or error
        raise CourseError(f"{source} is not a valid lesson: {cause}") from error
    return Editions(master, notebook)


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.v4.writes(notebook) + "\n").encode(errors="replace")
