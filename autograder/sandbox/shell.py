"""The student's side: run cells as IPython would, and observe answers. It judges nothing."""

import ast
import contextlib
import io
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from rlcourse.exercises.checking import find_exercise

MAX_OUTPUT = 10_000  # characters a cell
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# A line that fails in one of these ways may have worked on the student's machine, so its cell goes on.
ERRORS_OF_PLACE = (ImportError, OSError, EOFError, MemoryError, UsageError)
IGNORED_MAGICS = ["pip", "conda", "mamba", "micromamba", "uv", "matplotlib", "timeit", "debug", "pdb", "sx"]

Reply = dict[str, Any]


class Shell:
    def __init__(self) -> None:
        config = Config(HistoryManager={"enabled": False})
        self.ipython = InteractiveShell.instance(config=config)
        self.ipython.system = self.ipython.getoutput = _ignore  # type: ignore[method-assign]
        for name in IGNORED_MAGICS:
            self.ipython.register_magic_function(_ignore, "line_cell", name)

    def run(self, source: str, forgiving: bool, stopped: list[int], announce: Callable[[int], None]) -> Reply:
        """Run a cell statement by statement, and announce each, so that a hang or crash can be placed.

        `stopped` lists the statements that hung or crashed before. Past the first, only definitions run.
        """
        reply: Reply = {"error": "", "value": None}
        with _capturing(reply):
            python = self.ipython.transform_cell(source)
            filename = self.ipython.compile.cache(python, raw_code=source)
            for index, statement in enumerate(ast.parse(python, "this cell").body):
                if index in stopped or (stopped and index > min(stopped) and not isinstance(statement, DEFINITIONS)):
                    continue
                announce(index)
                try:
                    value = self._execute(statement, filename)
                except ERRORS_OF_PLACE as error:
                    if not forgiving:
                        raise
                    reply["error"] = reply["error"] or _summary(error)
                else:
                    reply["value"] = _as_credit(value)
        return reply

    def _execute(self, statement: ast.stmt, filename: str) -> Any:
        if isinstance(statement, ast.Expr):
            code = self.ipython.compile(ast.Expression(statement.value), filename, "eval")
        else:
            code = self.ipython.compile(ast.Module([statement], []), filename, "exec")
        return eval(code, self.ipython.user_ns)

    def observe(self, exercise: str, arguments: list[str], seed: int) -> Reply:
        """`arguments` are the expressions that the test cell passes to `check`, after the name."""
        reply: Reply = {"error": "", "observation": None}
        with _capturing(reply):
            answer, *student_id = (eval(argument, self.ipython.user_ns) for argument in arguments)
            name = exercise.partition("@")[0]  # an instructor's own comes as its `own.key`
            reply["observation"] = find_exercise(name).observe(answer, seed, *student_id)
        return reply


class _Head(io.StringIO):
    """Keeps the start of what is written to it."""

    def write(self, text: str) -> int:
        room = MAX_OUTPUT - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n[output cut]\n")
        return len(text)

    def close(self) -> None:
        pass


@contextlib.contextmanager
def _capturing(reply: Reply) -> Iterator[None]:
    output = _Head()
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            yield
    except BaseException as error:
        reply["error"] = _summary(error)
    reply["output"] = output.getvalue()


def _as_credit(value: Any) -> bool | float | None:
    """What a cell's last value may say about its score."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return float(value) if isinstance(value, numbers.Real) else None


def _summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:MAX_OUTPUT].rstrip(": ")


def _ignore(*arguments: Any, **options: Any) -> None:
    """Shell commands, installs, timings and plotting back ends leave nothing behind that an answer needs."""
