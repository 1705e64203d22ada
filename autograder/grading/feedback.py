"""One self-contained page for each student."""

from collections.abc import Iterator

from autograder.course import Course
from autograder.files import write_atomically
from autograder.grading.handin import copy_receipts
from autograder.grading.lesson import Kind, Lesson, Slot, points_of
from autograder.grading.prose import to_html
from autograder.grading.records import Ledger
from autograder.grading.standing import Standing, standings
from autograder.templating import render


def publish(course: Course, lesson: Lesson, ledger: Ledger) -> Iterator[Standing]:
    """Every student's standing. Each one's page is written on the way, so that it shows the latest marks."""
    for standing in standings(course, lesson, ledger):
        if standing.record:
            folder = course.folder("feedback", lesson.name, standing.student)
            write_atomically(folder / f"{lesson.name}.html", feedback_page(lesson, standing))
            copy_receipts(course.folder("submitted", lesson.name, standing.student), folder)
        yield standing


def feedback_page(lesson: Lesson, standing: Standing) -> bytes:
    assert standing.record
    comments = dict(standing.comments)
    items = []
    for name, slot in lesson.graded.items():
        if name in standing.scores and name in standing.record.marks:
            answer = lesson.answer_to(slot)
            items.append(
                {
                    "title": slot.title,
                    "score": standing.scores[name],
                    "points": slot.points,
                    "mark": standing.record.marks[name],
                    "question": _question(lesson, slot),
                    "is_code": bool(answer and answer.is_code),
                    "comment": comments.pop(str((answer or slot).name), ""),
                }
            )
    return render(
        "feedback.html",
        lesson=lesson.name,
        standing=standing,
        record=standing.record,
        points=points_of(lesson.graded.values()),
        items=items,
        other_comments=comments,
        markdown=to_html,
    )


def _question(lesson: Lesson, slot: Slot) -> str:
    """What a person marked it against: a task's own text, or the prose just above a written answer."""
    if slot.is_code:
        return ""
    asked = slot if slot.kind is Kind.PROSE else lesson.slots[max(lesson.slots.index(slot) - 1, 0)]
    return asked.released.partition("<details")[0] if asked.kind is Kind.PROSE else ""
