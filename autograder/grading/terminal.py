"""What `rlcourse grade` prints."""

import sys
from collections import defaultdict
from collections.abc import Iterator

from rich.console import Console
from rich.progress import Progress

from autograder.grading.batch import Run
from autograder.grading.standing import Status
from autograder.summary import Summary, listed


def progress_bar(students: list[str]) -> Iterator[str]:
    """It keeps to the real stderr and redirects nothing, since judges swap the standard streams as they work."""
    console = Console(file=sys.stderr)
    with Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False, redirect_stderr=False
    ) as progress:
        yield from progress.track(students, description="Grading")


def describe(lesson: str, run: Run) -> Summary:
    summary = Summary()
    moved, repaired = defaultdict(list), defaultdict(list)
    for student, (old, new) in sorted(run.moved.items()):
        moved[f"{_points(old)} -> {_points(new)}"].append(student)
    for student, repairs in run.repairs.items():
        for repair in repairs:
            repaired[repair].append(student)
    for move, students in moved.items():  # all of them, since no file keeps the old scores
        summary.add("Automatic points that moved", f"{', '.join(students)}: {move}")
    for repair, students in repaired.items():
        summary.add("Repairs", f"{listed(sorted(students))}: {repair}")
    for reason, students in run.attention.items():
        summary.add("For you", f"{listed(students)}: {reason}")
    statuses = ", ".join(f"{status} ({run.statuses[status]})" for status in Status if run.statuses[status])
    summary.lines += [
        f"{lesson}: {run.graded} run, {run.unchanged} unchanged. Statuses: {statuses}.",
        "Feedback is in feedback/. To mark answers, run `jupyter lab` here and choose Nbgrader > Formgrader.",
        f"Then: rlcourse report {lesson}, and rlcourse export",
    ]
    return summary


def _points(points: float | None) -> str:
    return "no score" if points is None else f"{points:g}"
