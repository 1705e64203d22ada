"""Feedback pages in one zip, named so that the system that the work came from gives each to its student."""

import re
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from autograder import CourseError
from autograder.files import write_atomically, zipped
from autograder.grading.handin import is_notebook
from autograder.lms import System
from autograder.lms.archive import is_zip
from autograder.lms.directory import Directory
from autograder.lms.names import Link, file_name

COMMENT = b"rlcourse feedback"  # by which a later export knows that it may overwrite the zip
NEXT_STEPS = {
    System.CANVAS: "On the assignment's page in Canvas, use Re-Upload Submissions.",
    System.MOODLE: "In Moodle, use Upload multiple feedback files in a zip.",
}


def check_destination(out: Path) -> None:
    """Above all, the download itself must not be overwritten."""
    if out.exists() and not (out.is_file() and out.read_bytes().endswith(COMMENT)):
        raise CourseError(f"{out} exists, and is not feedback from an earlier export. Give --feedback a new name.")


def pack_feedback(directory: Directory, lesson: str, students: Collection[str], out: Path) -> None:
    course, summary = directory.course, directory.summary
    links = {
        link.student: link
        for link in sorted(directory.links_of(lesson), key=lambda link: not link.key.startswith("anon_"))
        if link.file or link.system == System.MOODLE
    }
    pages = []
    for student in students:
        page = (course.folder("feedback", lesson, student) / f"{lesson}.html").read_bytes()
        if student in links:
            pages.append(_addressed(links[student], page))
        elif links:
            heading = f"{lesson}: the LMS has no file of theirs to answer. Send their pages from feedback/ yourself:"
            summary.add(heading, directory.label(student))
        else:
            pages.append((f"{student}_{lesson}.html", page))
    write_atomically(out, zipped(pages, COMMENT))
    step = next((NEXT_STEPS[System(link.system)] for link in links.values()), "Give each student their page.")
    summary.lines.append(f"Wrote {out}, with feedback for {len(pages)}. {step}")


def _addressed(link: Link, page: bytes) -> tuple[str, bytes]:
    """Moodle finds the id after the first underscore. Canvas shows the file under the name of the student's own."""
    if link.system == System.MOODLE:
        name = file_name(link.name or "Participant").replace("_", " ").lstrip("~")
        return f"{name}_{link.key}_assignsubmission_file_{link.lesson}-feedback.html", page
    if is_zip(link.file):
        return link.file, zipped([(f"{link.lesson}-feedback.html", page)])
    return link.file, _as_notebook(page) if is_notebook(link.file) else page


def _as_notebook(page: bytes) -> bytes:
    """Without the page's style sheet, which would restyle Jupyter itself."""
    body = re.sub(r"(?s).*?<main>(.*)</main>.*", r"\1", page.decode(), count=1)
    cell = new_code_cell(id="feedback", outputs=[new_output("display_data", {"text/html": body})])
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=[cell], metadata={"kernelspec": kernel})).encode()
