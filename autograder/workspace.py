"""A learner's folder of lessons, and JupyterLab in it."""

import os
from pathlib import Path

from autograder.catalog import NOTEBOOKS
from autograder.files import write_atomically
from rlcourse import lab

START_PAGE = "start.ipynb"


def add_missing_lessons(folder: Path) -> list[str]:
    """Add each notebook that the folder lacks, without its solutions. Returns their names."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [path for path in sorted(NOTEBOOKS.glob("*.ipynb")) if not os.path.lexists(folder / path.name)]
    for source in missing:
        from autograder.editions import make_editions, notebook_bytes  # slow, and seldom needed

        write_atomically(folder / source.name, notebook_bytes(make_editions(source).released))
    return [path.name for path in missing]


def serve_lab(folder: Path, port: int | None, browser: bool) -> None:
    lab.serve(folder / START_PAGE, port, browser)
