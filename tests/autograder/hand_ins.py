"""A small lesson with every kind of nbgrader cell, and ways to answer and damage a lesson."""

import copy
import csv
import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.export import export
from autograder.grading import batch
from autograder.sandbox.processes import Sandbox
from rlcourse.exercises import EXERCISES

PRACTICE = "90_practice"

TD_ERROR = """\
def td_error(V, step, gamma):
    return step.reward + gamma * V[step.next_state] * (not step.terminated) - V[step.state]"""
TD0 = """\
def td0(episodes, V, alpha, gamma):
    for episode in episodes:
        for s, _, r, s2, end in episode:
            V[s] += alpha * (r + (0 if end else gamma * V[s2]) - V[s])
    return V"""
WRONG_TD0 = TD0.replace("(0 if end else gamma * V[s2])", "gamma * V[s2]")
RIGHT = {
    "td_error": TD_ERROR,
    "td0": TD0,
    "student_id": 'student_id = "s1"',
    "td_trace": f"answer = {EXERCISES['td_trace'].solve('s1').round(2).tolist()}",
    "double": "def double(x):\n    return 2 * x",
}
FULL = {"test_td_error": 1, "test_td0": 3, "test_td_trace": 2, "test_double": 1, "test_share": 2, "why": 0}
HIDDEN_NUMBER, MODEL_PROSE, MARK_SCHEME = "7919", "Because it bootstraps", "One point for bias"


def td0_doing(*lines):
    """A td0 that is right if these lines let it be."""
    return TD0.replace(":\n", ":\n" + "".join(f"    {line}\n" for line in lines), 1)


def nbgrader_cell(name, source, new_cell=new_code_cell, points=None, solution=False, tags=()):
    graded = {} if points is None else {"points": points}
    roles = {"grade": points is not None, "solution": solution, "locked": not solution, "task": False}
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **roles, **graded}, "tags": list(tags)}
    return new_cell(source, id=name, metadata=metadata)


def practice_lesson():
    def answer(name, source=None):
        head, body = (source or RIGHT[name]).split("\n", 1) if "def " in RIGHT[name] else ("", source or RIGHT[name])
        margin = "    " if head else ""
        region = f"{margin}### BEGIN SOLUTION\n{body}\n{margin}### END SOLUTION"
        return nbgrader_cell(name, f"{head}\n{region}".lstrip(), solution=True)

    def test(name, visible, hidden=""):
        region = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
        return nbgrader_cell(f"test_{name}", visible + region, points=FULL[f"test_{name}"], tags=["raises-exception"])

    def checks(name, arguments):
        call = f'check("{name}", {arguments})'
        return test(name, call, f"from autograder.hidden import hidden_check\n\nhidden_{call}")

    scheme = f"=== BEGIN MARK SCHEME ===\n{MARK_SCHEME}.\n=== END MARK SCHEME ==="
    written = f"=== BEGIN SOLUTION ===\n{MODEL_PROSE}.\n{scheme}\n=== END SOLUTION ==="
    cells = [
        new_markdown_cell("# Practice", id="title"),
        nbgrader_cell("setup", "import numpy as np\n\nfrom rlcourse import Step, check, reference"),
        answer("td_error"),
        checks("td_error", "td_error"),
        new_code_cell("print('a demo')", id="demo", metadata={"tags": ["demo"]}),
        new_markdown_cell("Now TD(0).", id="statement"),
        answer("td0"),
        checks("td0", "td0"),
        answer("student_id"),
        answer("td_trace"),
        checks("td_trace", "answer, student_id"),
        answer("double"),
        test("double", "assert double(2) == 4", f"assert double({HIDDEN_NUMBER}) == 15838"),
        test("share", "sum(double(x) == 2 * x for x in (-2, -1, 1, 2)) / 2"),
        new_markdown_cell(r"Why is $R + \gamma V(S')$ biased?", id="question"),
        nbgrader_cell("why", written, new_markdown_cell, points=2, solution=True),
        new_markdown_cell("The end.", id="end"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


class HandIn:
    """A released notebook to edit. Each edit returns a new one."""

    def __init__(self, notebook):
        self.notebook = copy.deepcopy(notebook)
        self.cells = self.notebook["cells"]

    @classmethod
    def of(cls, course, lesson=PRACTICE):
        return cls(json.loads(json.dumps(nbformat.read(course.notebook("release", lesson), 4))))

    def index(self, name):
        return next(number for number, cell in enumerate(self.cells) if cell.get("id") == name)

    def cell(self, name):
        return self.cells[self.index(name)]

    def edited(self, change):
        other = HandIn(self.notebook)
        change(other)
        return other

    def answering(self, **sources):
        return self.edited(lambda it: [it.cell(name).update(source=text) for name, text in sources.items()])

    def adding(self, source, after, new_cell=new_code_cell):
        return self.edited(lambda it: it.cells.insert(it.index(after) + 1, new_cell(source)))

    def appending(self, name, source):
        return self.answering(**{name: f"{self.cell(name)['source']}\n{source}"})

    def pasting(self, name, source, after):
        return self.edited(
            lambda it: it.cells.insert(it.index(after) + 1, {**it.cell(name), "id": "copy", "source": source})
        )

    def without(self, *names):
        return self.edited(lambda it: [it.cells.remove(it.cell(name)) for name in names])

    def stripped(self, *keys):
        return self.edited(lambda it: [cell.pop(key) for cell in it.cells for key in keys])

    def __bytes__(self):
        return json.dumps(self.notebook, ensure_ascii=False).encode()


def hand_in(course, student, content, lesson=PRACTICE):
    """`content` is a notebook, or files by name."""
    folder = course.folder("submitted", lesson, student)
    for name, data in (content if isinstance(content, dict) else {f"{lesson}.ipynb": content}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(data))


def grade(course, lesson=PRACTICE, confined=True, seconds=10.0, **options):
    with Sandbox(confined, seconds) as sandbox:
        return batch.grade(course, lesson, sandbox, **options)


def auto_scores(course, lesson=PRACTICE):
    """Read through nbgrader's own interface."""
    with course.gradebook() as gradebook:
        return {
            notebook.student.id: {grade.name: grade.auto_score for grade in notebook.grades}
            for notebook in gradebook.notebook_submissions(lesson, lesson)
        }


def exported(course, lesson=PRACTICE):
    export(course, [lesson], course.root / "grades.csv")
    return read_sheet(course, lesson)


def read_sheet(course, lesson):
    with open(course.root / "grades.csv", encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    return {row["student"]: {key.removeprefix(f"{lesson} "): text for key, text in row.items()} for row in rows}


def feedback(course, student, lesson=PRACTICE):
    return (course.folder("feedback", lesson, student) / f"{lesson}.html").read_text(encoding="utf-8")
