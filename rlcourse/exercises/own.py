"""An instructor's own exercises: a file beside the notebook, whose `EXERCISES` is a list of `Coding`."""

import functools
import hashlib
import linecache
import sys
from pathlib import Path
from typing import Any

from rlcourse.exercises.coding import Coding

FILE = "own-exercises.py"
MODULE = "rlcourse.reference.own"  # so that the guard and `Edit` take the file's functions for the reference

sys.modules[Path(FILE).stem] = None  # type: ignore[assignment]  # imported, they would pass for a student's

folder = Path.cwd()  # the notebook's, even if its code moves elsewhere later
by_key: dict[str, Coding] = {}  # of every file that has been loaded


def key(name: str, source: bytes) -> str:
    """Tells apart the namesakes of two lessons, or of two versions of one file."""
    return f"{name}@{hashlib.sha256(source).hexdigest()[:16]}"


def beside_the_notebook() -> dict[str, Coding]:
    path = folder / FILE
    return load(path.read_bytes()) if path.is_file() else {}


@functools.cache
def load(source: bytes) -> dict[str, Coding]:
    """The exercises of a file with this content, by name."""
    filename, text = f"<{key(FILE, source)}>", source.decode("utf-8-sig").replace("\r\n", "\n")
    linecache.cache[filename] = (len(text), None, f"{text}\n".splitlines(keepends=True), filename)  # for `Edit`
    namespace: dict[str, Any] = {"__name__": MODULE}
    exec(compile(text, filename, "exec"), namespace)
    listed = namespace.get("EXERCISES")
    if not isinstance(listed, list | tuple) or not all(isinstance(each, Coding) for each in listed):
        raise ValueError("The file must set EXERCISES = [Coding(function, section, draw_cases, mistakes), ...].")
    exercises = {exercise.name: exercise for exercise in listed}
    if len(exercises) < len(listed):
        raise ValueError("Two of its EXERCISES have functions of the same name.")
    by_key.update({key(name, source): exercise for name, exercise in exercises.items()})
    return exercises
