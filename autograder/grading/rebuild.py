"""Rebuild the lesson from its source, in the student's order, with all that the student typed."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from autograder.grading.handin import Cell, Unreadable, is_notebook, likeliest_lesson, read_cells
from autograder.grading.lesson import Kind, Lesson, Slot, defined_names, statements
from autograder.sandbox.shell import DEFINITIONS
from rlcourse.exercises import LESSONS

FENCE = re.compile(r"^```\w*[ \t]*$", re.M)
COMMENT = re.compile(r"^[ \t]*#.*", re.M)


@dataclass(eq=False)
class Part:
    """A cell of the rebuilt notebook: a slot of the lesson, or an extra of the student's."""

    slot: Slot | None
    source: str
    is_code: bool
    by_student: bool
    runs: bool = True
    output: str = ""
    error: str = ""


@dataclass
class Work:
    """A hand-in that is ready to run."""

    parts: list[Part]
    repairs: list[str]
    flags: list[str] = field(default_factory=list)  # what a person should look at
    file: str = ""

    def parts_for(self, slot: Slot | None) -> list[Part]:
        """The student's cells that answer a slot: its own, and any other that defines its variable."""
        return [
            part
            for part in self.parts
            if slot and part.by_student
            if part.slot is slot or (part.is_code and slot.variable in defined_names(part.source))
        ]

    def answer(self, slot: Slot | None) -> str:
        return "\n\n".join(part.source.strip("\n") for part in self.parts_for(slot))

    def extras(self, code: bool) -> list[Part]:
        return [part for part in self.parts if not part.slot and part.is_code == code]


def choose_work(lesson: Lesson, files: Mapping[str, bytes]) -> Work:
    """Of the notebooks that are this lesson: the one with most answers, then the one with the right name."""
    expected = f"{lesson.name}.ipynb"
    found, problems = [], []
    for name in filter(is_notebook, files):
        try:
            work = rebuild(lesson, read_cells(name, files[name]), name)
        except Unreadable as problem:
            problems.append(str(problem))
        else:
            found.append(work)
    if not found:
        held = ", ".join(list(files)[:5]) or "nothing"
        raise Unreadable(" ".join(problems[:5]) or f"There is no notebook. The hand-in holds {held}.")

    def answers(work: Work) -> list[str]:
        return [work.answer(slot) for slot in lesson.slots if slot.kind is Kind.ANSWER]

    best = max(found, key=lambda work: (sum(map(bool, answers(work))), work.file == expected, work.file))
    if best.file != expected:
        best.repairs.insert(0, f"The notebook was found as {best.file}.")
    if rivals := [work.file for work in found if answers(work) != answers(best)]:
        best.flags.append(f"Several notebooks: graded {best.file}, and not {', '.join(rivals[:5])}.")
    best.flags += [f"Graded {best.file}, but {problem}" for problem in problems[:5]]
    return best


def rebuild(lesson: Lesson, cells: list[Cell], file: str) -> Work:
    checked = likeliest_lesson(cells)
    own = {step.exercise for slot in lesson.slots for step in slot.steps}
    if checked and checked != lesson.name and not own & {exercise.name for exercise in LESSONS[checked]}:
        raise Unreadable(f"{file} is the notebook of another lesson, {checked}.")
    repairs: list[str] = []
    places = _match(lesson, cells, repairs)
    if not any(slot.kind in (Kind.ANSWER, Kind.TEST) for slot in places):
        raise Unreadable(f"{file} has none of the cells or functions of {lesson.name}.")
    written = _gather_written(lesson, cells, places, repairs)
    taken = {index for indices in written.values() for index in indices}
    given = {slot.released.strip() for slot in lesson.slots} | {""}
    slot_at = {index: slot for slot, index in places.items()}
    extras = [
        index
        for index, cell in enumerate(cells)
        if index not in slot_at and index not in taken and cell.source.strip() not in given
    ]
    answers = [index for slot, index in places.items() if slot.kind is Kind.ANSWER]
    words = {word for index in extras + answers for word in re.findall(r"\w+", cells[index].source)}
    words |= {slot.variable for slot in lesson.slots if slot.variable}

    def filled(slot: Slot) -> list[Part]:
        cell = cells[places[slot]] if slot in places else None
        if slot in written:
            texts = [cells[index].source for index in written[slot]]
            return [_answer_part(slot, "\n\n".join(text for text in texts if _is_attempt(slot, text)))]
        if slot.kind is Kind.ANSWER:
            if cell and not cell.is_code:
                repairs.append(f"The answer cell {slot.name} was no longer code, and was run as code.")
            return [
                _answer_part(
                    slot, FENCE.sub("", cell.source) if cell and not cell.is_code else cell.source if cell else ""
                )
            ]
        ours = Part(slot, slot.cell.source, slot.is_code, by_student=False, runs=slot.kind is not Kind.DEMO)
        if not cell or cell.source.strip() in (slot.released.strip(), slot.cell.source.strip()):
            return [ours]
        typed = _typed_into(slot, cell.source, words)
        if slot.name or typed:
            kept = ", and what was typed into it was kept" if typed else ""
            repairs.append(f"The lesson's cell {slot.name or slot.cell.get('id', '')} was restored{kept}.")
        theirs = [Part(None, typed, slot.is_code, by_student=True)] if typed else []
        return [*theirs, ours] if slot.kind is Kind.TEST else [ours, *theirs]

    # A missing cell goes just before the next one that is present; the first cell always runs first.
    parts = filled(lesson.setup) if lesson.setup else []
    missing_before: dict[Slot | None, list[Slot]] = {}
    following = None
    for slot in reversed([slot for slot in lesson.slots if slot is not lesson.setup]):
        following = slot if slot in places else following
        missing_before.setdefault(following, []).insert(0, slot)
    for index, cell in enumerate(cells):
        if index in slot_at:
            parts += [part for slot in missing_before.get(slot_at[index], []) for part in filled(slot)]
        elif index in extras:
            parts.append(Part(None, cell.source, cell.is_code, by_student=True))
    parts += [part for slot in missing_before.get(None, []) for part in filled(slot)]

    work = Work(parts, repairs, file=file)
    for part in parts:
        if part.slot and part.slot.variable and not part.by_student and work.parts_for(part.slot):
            part.runs = False  # the stub would undo the answer
            repairs.append(f"The answer to {part.slot.name} was found outside its cell.")
    if lost := [slot.name for slot in lesson.slots if slot.name and slot not in places and not written.get(slot)]:
        repairs.append(f"Missing cells were restored: {', '.join(lost)}.")
    return work


def _match(lesson: Lesson, cells: list[Cell], repairs: list[str]) -> dict[Slot, int]:
    """The index of each slot's cell: by grade_id, then cell id, then text, then the name that it defines."""
    rules: dict[str, Callable[[Slot, Cell], bool]] = {
        "": lambda slot, cell: slot.name is not None and slot.name == cell.grade_id,
        "their cell ids": lambda slot, cell: cell.id is not None and slot.cell.get("id") == cell.id,
        "their text": lambda slot, cell: slot.kind is not Kind.ANSWER and slot.released.strip() == cell.source.strip(),
        "the names that they define": lambda slot, cell: (
            slot.variable is not None
            and slot.variable in defined_names(cell.source)
            and (cell.is_code or f"def {slot.variable}(" in cell.source)
        ),
    }
    places: dict[Slot, int] = {}
    free = dict(enumerate(cells))
    for how, matches in rules.items():
        found = []
        for slot in lesson.slots:
            if slot in places or not (indices := [i for i, cell in free.items() if matches(slot, cell)]):
                continue
            places[slot] = min(indices, key=lambda i: (cells[i].id != slot.cell.get("id"), not cells[i].is_code))
            del free[places[slot]]
            if not how and len(indices) > 1:
                repairs.append(f"The cell {slot.name} appears {len(indices)} times; all were kept, in order.")
            if how and slot.name:
                found.append(slot.name)
        if found:
            repairs.append(f"Cells without nbgrader's metadata were found by {how}: {', '.join(found)}.")
    return places


def _gather_written(
    lesson: Lesson, cells: list[Cell], places: dict[Slot, int], repairs: list[str]
) -> dict[Slot, list[int]]:
    """For each written answer: its cell, copies of it, and new prose between the question and what follows."""
    written: dict[Slot, list[int]] = {}
    used = set(places.values())
    for number, slot in enumerate(lesson.slots):
        if slot.kind is not Kind.ANSWER or slot.is_code:
            continue
        own = places.get(slot)
        beside = []
        if number and lesson.slots[number - 1] in places:
            for index in range(places[lesson.slots[number - 1]] + 1, len(cells)):
                if index in used and index != own:
                    break
                if not cells[index].is_code:
                    beside.append(index)
        copies = [index for index, cell in enumerate(cells) if cell.grade_id == slot.name]
        written[slot] = sorted({*beside, *copies} - used | ({own} if own is not None else set()))
        used.update(written[slot])
        if any(index != own and _is_attempt(slot, cells[index].source) for index in written[slot]):
            repairs.append(f"Text beside the question was taken as the answer to {slot.name}.")
    return written


def _is_attempt(slot: Slot, source: str) -> bool:
    """Whether an answer cell differs from its stub in more than spacing or, where code is tested, comments."""
    texts = (source, slot.released)
    theirs, stub = (COMMENT.sub("", text) for text in texts) if slot.points is None else texts
    return theirs.split() not in ([], stub.split())


def _answer_part(slot: Slot, source: str) -> Part:
    attempted = _is_attempt(slot, source)
    return Part(slot, source if attempted else slot.released, slot.is_code, by_student=attempted)


def _typed_into(slot: Slot, source: str, words: set[str]) -> str:
    """What a student added to one of the lesson's cells. From a test or demo, only what an answer may use."""
    if not slot.is_code:
        ours = set(slot.released.splitlines())
        return "\n".join(line for line in source.splitlines() if line not in ours).strip()

    original = statements(slot.cell.source)
    locked = {name for statement in original for name in _bound(statement)} if slot.name else set()

    def matters(statement: ast.stmt) -> bool:
        if slot.kind is Kind.GIVEN and locked & _bound(statement):
            return False  # it may be the lesson's own line, from before a correction
        if slot.kind is Kind.DEMO and isinstance(statement, ast.With):
            return False  # a demo's block forgets its names
        return slot.kind is Kind.GIVEN or any(
            isinstance(node, DEFINITIONS)
            or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in words)
            for node in ast.walk(statement)
        )

    given = {ast.dump(statement) for statement in original}
    try:
        return "\n".join(
            ast.unparse(each) for each in statements(source) if ast.dump(each) not in given and matters(each)
        )
    except RecursionError:
        return ""


def _bound(statement: ast.stmt) -> set[str]:
    """The names that a definition or an assignment gives a new value."""
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target):
            return {node.id for node in getattr(target, "elts", [target]) if isinstance(node, ast.Name)}
    return set()
