"""The example of docs/exercises.md."""

import re
from pathlib import Path

import nbformat

from rlcourse.exercises import own
from tests.autograder.hand_ins import PRACTICE, nbgrader_cell

GUIDE = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
FILE, ANSWER, TEST = re.findall(r"```python\n(.*?)```", GUIDE, re.S)
MODEL = re.sub(r".*SOLUTION\n", "", ANSWER)
UNDISCOUNTED = MODEL.replace("gamma ** ", "1 ** ")


def add_exercise(course, file=FILE, answer=ANSWER, test=TEST):
    path = course.notebook("source", PRACTICE)
    notebook = nbformat.read(path, 4)
    notebook.cells += [
        nbgrader_cell("summed_errors", answer, solution=True),
        nbgrader_cell("test_summed_errors", test, points=5, tags=["raises-exception"]),
    ]
    nbformat.write(notebook, path)
    (path.parent / own.FILE).write_text(file)
