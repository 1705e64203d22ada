"""What a student can write without a classmate: the lesson's own text, and the open reference."""

import inspect

from autograder.grading.handin import read_cells
from autograder.grading.lesson import Lesson
from autograder.report import text
from autograder.report.text import Tokens
from rlcourse.call_graph import uses
from rlcourse.exercises import Coding, own

ENOUGH_RUNS = 50  # of the reference's code, for a flag
SHORTEST_COMMENT = 25  # characters; a longer one of the reference's is enough alone


class Given:
    """The model answers count as the lesson's text, since its statements lead honest students to them."""

    def __init__(self, lesson: Lesson) -> None:
        cells = [cell.source for cell in read_cells(lesson.name, lesson.model)] + [s.released for s in lesson.slots]
        self.functions = {slot.name for slot in lesson.slots if slot.variable and "def " in slot.released}
        self.runs = set().union(*(text.runs(text.read(cell).tokens) for cell in cells))
        self.phrases = set().union(*map(text.phrases, cells))
        self._weights: dict[str, int] = {}  # of each signature, body and comment of the reference

        lesson_text = " ".join(" ".join(cells).split())
        exercises = [exercise for slot in lesson.slots for exercise in slot.exercises]
        functions = {f for each in exercises if isinstance(each, Coding) for f in uses(inspect.unwrap(each.function))}
        for tokens, comments in (text.read(inspect.getsource(function)) for function in functions):
            end = next((end for end in range(1, len(tokens)) if _is_signature(tokens[:end])), 0)
            for piece in (tokens[:end], tokens[end:]):
                if unusual := len(text.runs(piece) - self.runs):
                    self._weights[text.spaced(piece)] = unusual
            for comment in comments:
                if len(comment) >= SHORTEST_COMMENT and comment not in lesson_text:
                    self._weights[comment] = ENOUGH_RUNS
        if own.FILE in lesson.files:
            self._weights[text.spaced(text.read(own.FILE).tokens)] = ENOUGH_RUNS  # as in `%run`

    def pasted(self, sources: dict[str, str]) -> dict[str, str]:
        """Those of one student's cells that hold whole pieces of the reference, if these add up to enough."""
        pieces = {}
        for name, source in sources.items():
            tokens, comments = text.read(source)
            whole = "\n".join([text.spaced(tokens), *comments])
            pieces[name] = {piece for piece in self._weights if piece in whole}
        if sum(self._weights[piece] for piece in set().union(*pieces.values())) < ENOUGH_RUNS:
            return {}
        return {name: source for name, source in sources.items() if pieces[name]}


def _is_signature(tokens: Tokens) -> bool:
    return tokens[-1] == ":" and tokens.count("(") == tokens.count(")")
