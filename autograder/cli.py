"""The `rlcourse` command. Each command imports what it needs, since nbgrader takes seconds to load."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder import CourseError, collect_garbage_seldom, skip_unused_grammar
from autograder.sandbox.processes import SECONDS_A_STEP, Sandbox

if TYPE_CHECKING:
    from autograder.course import Course

app = typer.Typer(
    help="A Jupyter course on tabular reinforcement learning. Start with `lab` to learn, or `init` to teach.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Lesson = Annotated[str, typer.Argument(help="A name (04_td) or a number (4).")]
Lessons = Annotated[
    list[str] | None, typer.Argument(help="Names (04_td) or numbers (4). Default: all.", show_default=False)
]


class Theme(StrEnum):
    light = "light"
    dark = "dark"


def _course_and(lesson: str) -> tuple["Course", str]:
    """The course around the working folder, and the lesson's full name in it."""
    from autograder.course import Course

    course = Course(Path.cwd())
    return course, course.lessons([lesson])[0]


@app.command(rich_help_panel="Learners")
def lab(
    folder: Annotated[Path, typer.Argument(help="Where your work is kept.")] = Path("workspace"),
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8888, or the next.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open the lessons in JupyterLab. Adds those that are missing and never overwrites your work."""
    from autograder.workspace import add_missing_lessons, serve_lab

    if added := add_missing_lessons(folder):
        print(f"Added to {folder}: {', '.join(added)}")
    serve_lab(folder, port, browser)


@app.command(rich_help_panel="Lecturers")
def lecture(
    lesson: Lesson,
    theme: Annotated[Theme, typer.Option(help="The slides' colours.")] = Theme.light,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8866, or the next.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Show a lesson as slides with live widgets, and no code, exercises or answers."""
    from autograder.lecture import lesson_source, serve_lecture

    serve_lecture(lesson_source(lesson, Path.cwd()), theme.value, port, browser)


@app.command(rich_help_panel="Instructors")
def init(
    folder: Annotated[Path, typer.Argument(help="The course's folder.")],
    roster: Annotated[
        Path | None, typer.Option(help="A class list: your LMS's grade sheet, or a CSV of ids, names or emails.")
    ] = None,
) -> None:
    """Make an nbgrader course that holds every lesson. Run again, it adds only what is missing. Then run `release`."""
    from autograder.course import Course, init_course
    from autograder.lms.roster import enrol, read_roster

    people = read_roster(roster) if roster else []
    added = init_course(folder)
    print(f"Added to {folder}: {', '.join(added)}" if added else f"{folder} has every lesson already.")
    if roster:
        print(enrol(Course(folder), people))
    print("Next, in that folder: rlcourse release")


@app.command(rich_help_panel="Instructors")
def release(lessons: Lessons = None) -> None:
    """Write the students' version of lessons, and for each a zip that is all a student needs. Hand that out."""
    from autograder.course import Course
    from autograder.release import release

    course = Course(Path.cwd())
    for lesson in course.lessons(lessons or []):
        print(f"{lesson}: give students {release(course, lesson)}")


@app.command(rich_help_panel="Instructors")
def due(
    lesson: Lesson,
    time: Annotated[
        str | None, typer.Argument(help='With its zone, in quotes: "2030-03-01 17:00 Europe/Berlin".')
    ] = None,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Give this student until then.")] = None,
) -> None:
    """Set a due date or an extension, or without a time list them. `grade` and `export` then apply them."""
    from autograder.due import due

    course, name = _course_and(lesson)
    print(due(course, name, time, student))


@app.command(rich_help_panel="Instructors")
def collect(
    lesson: Lesson,
    path: Annotated[
        Path, typer.Argument(help="A Canvas, Moodle or Blackboard download, zipped or not, or a folder of hand-ins.")
    ],
    sheet: Annotated[
        Path | None, typer.Option(help="Moodle's grading worksheet: it gives the times, and tells namesakes apart.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Of Moodle's or Blackboard's times, as in Europe/Berlin. It is remembered.")
    ] = None,
    replace: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Take their work from PATH, even over newer work or your own edits."),
    ] = None,
) -> None:
    """Put each student's latest attempt in submitted/, and earlier ones in attempts/. Then run `grade`."""
    from autograder.lms.collect import collect

    course, name = _course_and(lesson)
    print(collect(course, name, path, sheet, timezone, replace or []))


@app.command(rich_help_panel="Instructors")
def grade(
    lesson: Lesson,
    force: Annotated[bool, typer.Option("--force", help="Also grade what has not changed.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Hand-ins at a time. Default: cores + 1, or two a worker's thread.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds for one cell or check.")] = SECONDS_A_STEP,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let student code reach your files and the network.")
    ] = False,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Grade on a Dask cluster. Start `dask scheduler`, run `dask worker ADDRESS` on each machine, "
            "and give that address, such as tcp://host:8786.",
        ),
    ] = None,
) -> None:
    """Grade the hand-ins in submitted/ that have changed, and write feedback. Then mark in formgrader, and `export`."""
    if scheduler is not None:
        if unconfined:
            raise CourseError("A cluster always confines student code, to protect its scheduler. Drop --unconfined.")
        from autograder.grading.cluster import Cluster

    place = Sandbox(not unconfined, timeout) if scheduler is None else Cluster(scheduler, timeout)
    with place:  # first, so that a sandbox starts while nbgrader loads
        from autograder.grading import batch, terminal

        collect_garbage_seldom()
        course, name = _course_and(lesson)
        run = batch.grade(course, name, place, jobs, force, terminal.progress_bar)
    print(terminal.describe(name, run))
    raise typer.Exit(1 if run.faults else 0)


@app.command(rich_help_panel="Instructors")
def report(
    lesson: Lesson,
    out: Annotated[Path | None, typer.Option(help="Default: reports/LESSON.html in the course.")] = None,
) -> None:
    """After `grade`, write a page that says what to reteach and what needs you. Open it in a browser."""
    from autograder.report.page import report

    course, name = _course_and(lesson)
    print(report(course, name, out))


@app.command(rich_help_panel="Instructors")
def export(
    lessons: Lessons = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Your Canvas, Moodle or Blackboard grade sheet. A filled copy goes to --out.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Default: grades.csv in the course.")] = None,
    column: Annotated[
        str | None, typer.Option(help="The heading of the sheet's column, if it lacks the lesson's name.")
    ] = None,
    feedback: Annotated[Path | None, typer.Option(help="Also pack one lesson's feedback in this zip.")] = None,
) -> None:
    """After `grade` and your marking, write the grades and refresh the feedback. Then upload them to your LMS."""
    from autograder.course import Course
    from autograder.export import export

    if sheet and not out:
        raise CourseError("Say where the filled copy of the sheet goes, as in: --out upload.csv")
    course = Course(Path.cwd())
    print(export(course, lessons or [], out or course.root / "grades.csv", sheet, column, feedback))


@app.command(rich_help_panel="Instructors")
def gradescope(lesson: Lesson) -> None:
    """Write gradescope/LESSON.zip. Upload it under Configure Autograder in a Gradescope programming assignment."""
    from autograder.gradescope.archive import build

    course, name = _course_and(lesson)
    print(build(course, name))


@app.command(hidden=True)
def in_gradescope(root: Path, setup: bool = False) -> None:
    """For the scripts in the zip that `rlcourse gradescope` writes."""
    from autograder.gradescope.container import grade_submission, try_model_answers

    (try_model_answers if setup else grade_submission)(root)


def main() -> None:
    skip_unused_grammar()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # names come in any script
    try:
        app()
    except CourseError as error:
        sys.exit(f"rlcourse: {error}")
    except OSError as error:
        advice = f"Cannot use {error.filename}: {error.strerror}. Put that right, or name another path."
        sys.exit(f"rlcourse: {advice if error.filename else error}")
