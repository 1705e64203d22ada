"""The lessons that ship with the package, and the names that people call them by."""

from collections.abc import Collection
from pathlib import Path

from autograder import CourseError

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
NOTEBOOKS = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"


def shipped_lessons() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def find_lesson(name: str, lessons: Collection[str]) -> str:
    """The lesson meant by a stem (`04_td`), a file name or a number (`4`)."""
    stem = Path(name).name.removesuffix(".ipynb")
    matches = [lesson for lesson in lessons if lesson == stem] or [
        lesson for lesson in lessons if stem.isdigit() and lesson.split("_")[0] == stem.zfill(2)
    ]
    if len(matches) != 1:
        problem = "More than one lesson is" if matches else "No lesson is"
        raise CourseError(f"{problem} called {name!r}. Choose from: {', '.join(matches or lessons)}.")
    return matches[0]
