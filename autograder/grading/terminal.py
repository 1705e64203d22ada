"""What `rlcourse grade` prints."""

import sys
from collections.abc import Iterator

from rich.console import Console
from rich.progress import Progress

from autograder.grading.batch import Summary
from autograder.grading.standing import Status

MAX_NAMES = 12


def progress_bar(students: list[str]) -> Iterator[str]:
    """It keeps to the real stderr and redirects nothing, since judges swap the standard streams as they work."""
    console = Console(file=sys.stderr)
    with Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False, redirect_stderr=False
    ) as progress:
        yield from progress.track(students, description="Grading")


def listed(students: list[str]) -> str:
    more = f" and {len(students) - MAX_NAMES} more" if len(students) > MAX_NAMES else ""
    return ", ".join(students[:MAX_NAMES]) + more


def describe(lesson: str, summary: Summary) -> str:
    repaired: dict[str, list[str]] = {}
    for student, repairs in summary.repairs.items():
        for repair in repairs:
            repaired.setdefault(repair, []).append(student)
    sections = {
        "Automatic points that moved": [
            f"{student}: {_points(old)} -> {_points(new)}" for student, (old, new) in sorted(summary.moved.items())
        ],
        "Repairs": [f"{listed(sorted(students))}: {repair}" for repair, students in repaired.items()],
        "For you": [f"{listed(students)}: {reason}" for reason, students in summary.attention.items()],
    }
    lines = []
    for heading, entries in sections.items():
        if entries:
            lines += [heading, *(f"  {_printable(entry)}" for entry in entries), ""]
    statuses = ", ".join(f"{status} ({summary.statuses[status]})" for status in Status if summary.statuses[status])
    lines.append(f"{lesson}: {summary.graded} run, {summary.unchanged} unchanged. Statuses: {statuses}.")
    lines.append("Feedback is in feedback/. To mark answers, run `jupyter lab` here and choose Nbgrader > Formgrader.")
    lines.append(f"Then: rlcourse report {lesson}, and rlcourse export")
    return "\n".join(lines)


def _points(points: float | None) -> str:
    return "no score" if points is None else f"{points:g}"


def _printable(text: str) -> str:
    """A student's file name or code must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
