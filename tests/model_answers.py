"""The lessons' own answers, as source."""

import functools
import json

from autograder.catalog import NOTEBOOKS
from rlcourse.exercises import LESSONS


@functools.cache
def _code_beside(name):
    """The code cells, by id, of the lesson that holds an exercise."""
    (lesson,) = (lesson for lesson, exercises in LESSONS.items() if name in [each.name for each in exercises])
    cells = json.loads((NOTEBOOKS / f"{lesson}.ipynb").read_bytes())["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"}


def model_answer(name):
    return _code_beside(name)[name]


def solved_up_to(name):
    """The lesson's first cell, and its functions up to this exercise's."""
    code = _code_beside(name)
    functions = [source for source in code.values() if source.startswith("def ") and "BEGIN SOLUTION" in source]
    return "\n".join([code["setup"], *functions[: functions.index(code[name]) + 1]])
