"""The notebook that formgrader shows: the rebuilt lesson, with outputs as plain text."""

import json
from collections.abc import Mapping
from typing import Any

from autograder.grading.lesson import Kind, Lesson
from autograder.grading.marking import Mark
from autograder.grading.prose import defuse
from autograder.grading.rebuild import Part, Work


def autograded_notebook(lesson: Lesson, work: Work, marks: Mapping[str, Mark]) -> bytes:
    cells = [_cell(part, marks) for part in work.parts]
    doubts = [f"{name}: {mark.doubt}." for name, mark in marks.items() if mark.doubt and mark.score is not None]
    if notes := work.flags + doubts + work.repairs:
        text = "**Notes from grading**\n\n" + "\n".join(f"- {defuse(note)}" for note in notes)
        cells.insert(0, {"cell_type": "markdown", "metadata": {}, "source": text})
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"rlcourse-added-{number}")
    notebook = {"cells": cells, "metadata": lesson.master.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()


def _cell(part: Part, marks: Mapping[str, Mark]) -> dict[str, Any]:
    cell = dict(part.slot.cell) if part.slot else {"metadata": {}, "cell_type": "markdown"}
    if not part.is_code:
        return cell | {"source": defuse(part.source) if part.by_student else part.source}
    output, error = part.output, part.error
    if part.slot and part.slot.kind is Kind.TEST:
        mark = marks[str(part.slot.name)]
        output, error = ("✓ Passed.\n", "") if mark.score == part.slot.points else ("", mark.message or mark.doubt)
    outputs: list[dict[str, Any]] = []
    if output:
        outputs.append({"output_type": "stream", "name": "stdout", "text": output})
    if error:
        outputs.append({"output_type": "error", "ename": "CheckFailed", "evalue": error, "traceback": [error]})
    return cell | {"cell_type": "code", "source": part.source, "execution_count": None, "outputs": outputs}
