"""A lesson as the grader sees it: a slot for each cell, and each test cell as a list of steps."""

import ast
import base64
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_grade, is_solution, is_task

from autograder import CourseError
from autograder.course import Course
from autograder.editions import Editions, make_editions
from autograder.grading.code import code_digest
from autograder.own import own_exercises
from autograder.preprocessors import DEMO_TAG
from rlcourse.exercises import EXERCISES, Exercise, own

# A name that a line defines or assigns at the top level. Text is searched, since it may not parse.
DEFINED_NAME = re.compile(r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]{0,200})?=(?!=))", re.M)


class Kind(Enum):
    ANSWER = auto()  # the student's code or prose
    TEST = auto()
    DEMO = auto()  # never run
    GIVEN = auto()  # the lesson's other code
    PROSE = auto()


class Step(NamedTuple):
    """A statement of a test cell. For a call of `check`, the exercise and the other arguments."""

    source: str
    hidden: bool
    exercise: str | None = None  # its key in EXERCISES
    arguments: tuple[str, ...] = ()
    hidden_cases: bool = False
    public_twin: "Step | None" = None  # the same check on the public cases: it runs only if this one fails


@dataclass(frozen=True, eq=False)
class Slot:
    cell: NotebookNode  # with its hidden tests
    released: str  # its source as students got it
    kind: Kind
    name: str | None  # the grade_id
    points: float | None
    variable: str | None  # what an answer cell defines
    steps: tuple[Step, ...]

    @property
    def title(self) -> str:
        """What people are shown for a graded cell."""
        return str(self.name).removeprefix("test_")

    @property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"

    @property
    def exercises(self) -> list[Exercise]:
        """Those that a test cell checks."""
        return [EXERCISES[step.exercise] for step in self.steps if step.exercise]


class Lesson:
    def __init__(self, course: Course, name: str) -> None:
        source = course.notebook("source", name)
        editions = make_editions(source, course.config)
        self._fill(source, source.read_bytes(), editions, course.lesson_files(name), course.hidden_seed(name))

    def _fill(self, source: Path, model: bytes, editions: Editions, files: dict[str, bytes], seed: int) -> None:
        self.name, self.source, self.files, self.seed = source.stem, source, files, seed
        self.model = model  # the content of `source`, with its answers
        self.master, self._released = editions
        keys = {each: own.key(each, self.files[own.FILE]) for each in own_exercises(self.name, self.files)}
        keys |= {each: each for each in EXERCISES}
        self.slots = [_slot(*pair, keys) for pair in zip(self.master.cells, self._released.cells, strict=True)]
        self.graded = {slot.name: slot for slot in self.slots if slot.name and slot.points is not None}

    def packed(self) -> bytes:
        """All that grading needs of the course, as JSON. It holds this lesson's seed, and not the course's secret."""
        fields = {
            "name": self.name,
            "model": base64.b64encode(self.model).decode(),
            "editions": [self.master, self._released],
            "files": {name: base64.b64encode(content).decode() for name, content in self.files.items()},
            "seed": self.seed,
        }
        return json.dumps(fields).encode()

    @classmethod
    def unpacked(cls, packed: bytes) -> "Lesson":
        """The same lesson, where there is no course folder."""
        fields, lesson = json.loads(packed), cls.__new__(cls)
        editions = Editions(*map(from_dict, fields["editions"]))
        files = {name: base64.b64decode(text) for name, text in fields["files"].items()}
        source = Path(f"{fields['name']}.ipynb")
        lesson._fill(source, base64.b64decode(fields["model"]), editions, files, fields["seed"])
        return lesson

    @property
    def setup(self) -> Slot | None:
        """The first code cell, if it is the lesson's own."""
        first = next((slot for slot in self.slots if slot.is_code), None)
        return first if first and first.kind is Kind.GIVEN else None

    def imports(self) -> str:
        found = statements(self.setup.released if self.setup else "")
        return "\n".join(ast.unparse(each) for each in found if isinstance(each, ast.Import | ast.ImportFrom))

    def answer_to(self, graded: Slot) -> Slot | None:
        """The answer cell that a graded cell is about."""
        if graded.kind is not Kind.TEST:
            return graded if graded.kind is Kind.ANSWER else None
        before = self.slots[: self.slots.index(graded)]
        answers = [slot for slot in before if slot.kind is Kind.ANSWER and slot.is_code]
        checked = {step.exercise.partition("@")[0] for step in graded.steps if step.exercise}
        named = [slot for slot in answers if slot.name in checked]
        return (named or answers or [None])[-1]  # type: ignore[list-item]

    @cached_property
    def rubric(self) -> str:
        """Changes whenever a test or its points do, and not with the prose."""
        tests = [(name, slot.points, slot.is_code and slot.cell.source) for name, slot in self.graded.items()]
        return hashlib.sha256(json.dumps(tests).encode()).hexdigest()

    def digest(self, *settings: object) -> str:
        """Changes whenever the lesson, its files, the checks or the grader do."""
        cells = [(slot.cell.source, slot.kind.name, slot.name, slot.points) for slot in self.slots]
        digest = hashlib.sha256(json.dumps([cells, self.seed, list(self.files), settings, code_digest()]).encode())
        for content in self.files.values():
            digest.update(content)
        return digest.hexdigest()


def points_of(slots: Iterable[Slot]) -> float:
    return sum(slot.points or 0.0 for slot in slots)


def defined_names(source: str) -> list[str]:
    return [function or variable for function, variable in DEFINED_NAME.findall(source)]


def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements, with magics as calls. None if it does not parse."""
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError):
        return []


def _slot(cell: NotebookNode, released: NotebookNode, keys: Mapping[str, str]) -> Slot:
    name = cell.metadata.get("nbgrader", {}).get("grade_id")
    points = float(cell.metadata.nbgrader.points) if is_grade(cell) or is_task(cell) else None
    variable = None
    steps: tuple[Step, ...] = ()
    if is_solution(cell):
        kind = Kind.ANSWER
        if cell.cell_type == "code":
            names = [EXERCISES[keys[name]].variable] if name in keys else defined_names(released.source)
            variable = names[-1] if names else None
    elif cell.cell_type != "code":
        kind = Kind.PROSE
    elif is_grade(cell):
        kind, steps = Kind.TEST, _steps(name, cell.source, released.source, keys)
    else:
        kind = Kind.DEMO if DEMO_TAG in cell.metadata.get("tags", []) else Kind.GIVEN
    return Slot(cell, released.source, kind, name, points, variable, steps)


def _steps(name: str, source: str, released: str, keys: Mapping[str, str]) -> tuple[Step, ...]:
    try:
        tree = ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError as error:
        raise CourseError(f"The test cell {name} has a syntax error: {error}.") from error
    visible = {ast.dump(statement) for statement in statements(released)}
    steps: list[Step] = []
    for statement in tree.body:
        step = Step(ast.unparse(statement), hidden=ast.dump(statement) not in visible)
        match statement:
            case ast.Expr(
                ast.Call(ast.Name("check" | "hidden_check" as function), [ast.Constant(str(exercise)), *rest], keywords)
            ) if exercise in keys:
                by_name = sorted(keywords, key=lambda keyword: keyword.arg != "answer")
                arguments = tuple(map(ast.unparse, [*rest, *(keyword.value for keyword in by_name)]))
                step = step._replace(exercise=keys[exercise], arguments=arguments, hidden_cases=function != "check")
        twins = [each for each in steps if (each.exercise, each.arguments) == (step.exercise, step.arguments)]
        suffices = step.hidden_cases and not EXERCISES[str(step.exercise)].public_cases_count
        if suffices and twins and not twins[0].hidden_cases:
            steps.remove(twins[0])
            step = step._replace(public_twin=twins[0])
        steps.append(step)
    return tuple(steps)
