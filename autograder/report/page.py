"""Write the report: one file, with no script and no outside request."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape
from nbgrader.api import Student

from autograder import CourseError
from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.lesson import Lesson, points_of
from autograder.grading.records import Ledger
from autograder.grading.standing import standings
from autograder.report.flags import Flags
from autograder.report.given import Given
from autograder.report.tally import Tally
from autograder.templating import render

MAX_BARS = 26


class Bar(NamedTuple):
    low: int
    students: int


def report(course: Course, name: str, out: Path | None = None) -> str:
    """Write the page, by default as reports/LESSON.html. Returns what to tell the lecturer."""
    out = out or course.root / "reports" / f"{name}.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"The report is a web page. Give --out a name that ends in .html, not {out.name!r}.")
    if not course.students(name):
        raise CourseError(f"{name} has no hand-in yet. Run `rlcourse collect`, then: rlcourse grade {name}")
    lesson = Lesson(course, name)
    tally, flags = Tally(lesson), Flags(Given(lesson))
    ungraded = CourseError(f"No hand-in of {name} has been graded yet. First run: rlcourse grade {name}")
    with course.gradebook() as gradebook:
        if not any(assignment.name == name for assignment in gradebook.assignments):
            raise ungraded
        people = gradebook.db.query(Student.id, Student.first_name, Student.last_name)
        names = {student: " ".join(filter(None, parts)) for student, *parts in people}
        is_graded = False
        for standing in standings(course, lesson, Ledger(gradebook, name)):
            tally.add(standing)
            is_graded |= bool(standing.record or standing.scores)
            if standing.record:
                flags.add(standing.student, standing.record.answers, standing.record.other_code)
    if not is_graded:
        raise ungraded
    write_atomically(out, _page(lesson, tally, flags, names))
    reteach = "".join(f"Reteach: {topic.title} ({len(topic.students)})\n" for topic in tally.topics())
    return f"{reteach}Wrote {out}. Open it in a browser."


def _page(lesson: Lesson, tally: Tally, flags: Flags, names: dict[str, str]) -> bytes:
    """`names` are the students' own, by id, where the gradebook has them."""

    def listed(students: list[str]) -> str:
        return ", ".join(sorted(f"{names[each]} ({each})" if names.get(each) else each for each in students))

    points = points_of(lesson.graded.values())
    top = math.floor(max([points, *tally.scores]))
    width = math.ceil((top + 1) / MAX_BARS)
    counts = Counter(max(0, int(score // width)) for score in tally.scores)
    heading = re.search(r"^# +(.+)", "\n".join(slot.released for slot in lesson.slots if not slot.is_code), re.M)
    return render(
        "report.html",
        lesson=lesson.name,
        title=heading[1] if heading else lesson.name,
        tally=tally,
        topics=tally.topics(),
        flags=flags.found(),
        points=points,
        bars=[Bar(index * width, counts[index]) for index in range(top // width + 1)],
        width=width,
        quartiles=np.percentile(tally.scores, [25, 50, 75], method="averaged_inverted_cdf").tolist()
        if tally.scores
        else None,
        listed=listed,
        prose=_with_code,
        commonest=lambda students: sorted(students, key=lambda note: (-len(students[note]), note)),
    )


def _with_code(text: str) -> Markup:
    """A check's message is plain text but for its `code`."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))  # a Markup would escape the tags too
