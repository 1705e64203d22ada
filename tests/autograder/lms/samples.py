"""Downloads and sheets as each system writes them."""

import io
import zipfile

from autograder.files import files_under
from tests.autograder.hand_ins import PRACTICE

NOTEBOOK = f"{PRACTICE}.ipynb"
MOODLE_HEADER = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"'
)


def zipped(files, date=(2030, 3, 2, 9, 0, 0)):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, date)
            archive.writestr(entry, bytes(data), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def saved(course, content, name="download.zip"):
    """Beside the course. `content` is text, bytes, or the files of a zip."""
    path = course.root.parent / name
    content = zipped(content) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def moodle(name, participant, file=NOTEBOOK):
    return f"{name}_{participant}_assignsubmission_file/{file}"


def worksheet(*rows):
    """Each row is a participant id, a name, an address and optionally a time."""
    lines = [
        f'"Participant {key}","{name}",{email},"Submitted for grading",,100.00,Yes,"{when[0] if when else "-"}",-,'
        for key, name, email, *when in rows
    ]
    return "\ufeff" + "".join(f"{line}\n" for line in (MOODLE_HEADER, *lines))


def blackboard(username, name, time, work=None, zone="EST"):
    head = f"TD_lab 4_{username}_attempt_2030-03-01-{time}"
    receipt = (
        f"Name: {name} ({username})\nAssignment: TD_lab 4\n"
        f"Date Submitted: Friday, March 1, 2030 {time.replace('-', ':')} o'clock {zone}\nCurrent Grade: Needs Grading\n"
    )
    return {f"{head}.txt": receipt.encode()} | ({f"{head}_{NOTEBOOK}": work} if work else {})


def submitted(course, lesson=PRACTICE):
    """Every student's files."""
    folders = {student: course.folder("submitted", lesson, student) for student in course.students(lesson)}
    return {
        student: {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_under(folder, [])}
        for student, folder in folders.items()
    }


def snapshot(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}
