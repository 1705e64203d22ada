"""Run a student's function, for checks and widgets alike.

The guard stops an endless loop, notices a call of the reference, and keeps prints and warnings off the page.
It runs in the student's own process, so it is no defence against deliberate tampering.
"""

import contextlib
import dis
import functools
import inspect
import io
import linecache
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from rlcourse import reference

SECONDS = 2.0  # of CPU, so that a busy machine stops nobody
LINES_BETWEEN_CLOCK_READS = 200
READS_BEFORE_DOZING = 2
BACKWARD_JUMPS = frozenset(code for name, code in dis.opmap.items() if "BACKWARD" in name)
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, for which Python 3.11 reports no lines
LIBRARIES = sys.stdlib_module_names | {"gymnasium", "IPython", "ipykernel", "numba", "numpy", "rlcourse", "scipy"}


class Outcome(NamedTuple):
    """A value, or a problem: "not-attempted", "endless-loop", "calls-reference", "error" or a `Halt`'s."""

    value: Any = None
    problem: str | None = None
    detail: str = ""


class Halt(BaseException):
    """Ends the student's function with `Halt(problem, detail)`. `except Exception` does not catch it."""


def attempt(name: str, answer: Any, work: Callable[[], Any], seconds: float = SECONDS) -> Outcome:
    """Run `work`, which calls the `answer` to exercise `name`. The reference stands in for earlier exercises."""
    with stand_ins(name, answer):
        return guarded(name, answer, work, seconds, may_doze=True)


def attempts(
    name: str, answer: Any, run: Callable[[], list[Outcome]], passes: Callable[[list[Outcome]], bool]
) -> list[list[Outcome]]:
    """`run` with the reference standing in for earlier exercises. If it did, and that fails, again without it."""
    if not callable(answer) and not is_unattempted(answer):
        return [[Outcome(None, "error", f"{name} is {type(answer).__name__}, not a function.")]]
    with stand_ins(name, answer) as stood_in:
        first = run()
    return [first, run()] if stood_in and not passes(first) else [first]


def guarded(
    name: str, answer: Any, work: Callable[[], Any], seconds: float | None = None, may_doze: bool = False
) -> Outcome:
    """`attempt`, with the student's own earlier functions.

    Watching doubles the time of a run. With `may_doze`, a call of the reference is noticed only early in it.
    """
    if is_unattempted(answer):
        return Outcome(problem="not-attempted")
    watch = _Watch(frozenset(earlier(name)), SECONDS if seconds is None else seconds, may_doze)
    try:
        with contextlib.redirect_stdout(_Discard()), contextlib.redirect_stderr(_Discard()), no_warnings(), watch:
            outcome = Outcome(work())
    except KeyboardInterrupt:
        raise
    except Halt as halt:
        outcome = Outcome(None, halt.args[0], "\n".join(filter(None, [halt.args[1], _students_line(halt)])))
    except BaseException as error:
        summary = f"{type(error).__name__}: {error}"[:500].rstrip(": ")
        outcome = Outcome(None, "error", "\n".join(filter(None, [summary, _students_line(error)])))
    if watch.borrowed:
        return Outcome(None, "calls-reference", f"It calls reference.{watch.borrowed}.")
    return outcome


def is_unattempted(answer: Any) -> bool:
    """Whether `answer` is still a stub: None, "", or a function that holds only `raise NotImplementedError`."""
    if not inspect.isfunction(answer):
        return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())
    code = answer.__code__
    if inspect.unwrap(answer) is not answer or set(code.co_names) - {"NotImplementedError"}:
        return False
    steps = list(dis.get_instructions(code))
    does_something = any(word in step.opname for step in steps for word in ("FAST", "DEREF", "JUMP"))
    constants = {repr(step.argval) for step in steps if "CONST" in step.opname or "SMALL_INT" in step.opname}
    return not does_something and (bool(code.co_names) or constants <= {"None"})


@functools.cache
def earlier(name: str) -> dict[str, Callable[..., Any]]:
    """The bare reference functions that are taught before `name`; all of them if it is not one."""
    functions = {}
    for other, function in vars(reference).items():
        if other == name:
            break
        if hasattr(function, "__wrapped__"):
            functions[other] = function.__wrapped__
    return functions


@contextlib.contextmanager
def stand_ins(name: str, answer: Any) -> Iterator[set[str]]:
    """Put the reference in place of the student's earlier functions. Gives the names of those that get called."""
    called: set[str] = set()

    def noting(other: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def stand_in(*args: Any, **kwargs: Any) -> Any:
            called.add(other)
            return function(*args, **kwargs)

        return stand_in

    namespace = getattr(inspect.unwrap(answer), "__globals__", {}) if callable(answer) else {}
    ours = str(namespace.get("__name__")).startswith("rlcourse.")
    swaps = {
        other: noting(other, function)
        for other, function in earlier(name).items()
        if not ours and callable(namespace.get(other)) and namespace[other] is not answer
    }
    own = {other: namespace[other] for other in swaps}
    namespace.update(swaps)
    try:
        yield called
    finally:
        namespace.update(own)


class _Kinds(dict[Any, str]):
    """Whose code a module holds, by its name."""

    def __missing__(self, module: Any) -> str:
        is_lesson = str(module).startswith("rlcourse.reference.") and module != reference.checked.__module__
        is_library = str(module).partition(".")[0] in LIBRARIES
        self[module] = "reference" if is_lesson else "library" if is_library else "student"
        return self[module]


_KINDS = _Kinds()


@functools.lru_cache(maxsize=1024)
def _has_loop(operations: bytes) -> bool:
    return not BACKWARD_JUMPS.isdisjoint(operations[::2])


class _Watch:
    """Follows the student's lines through `sys.settrace`. The tracers are closures, which are quicker than methods."""

    def __init__(self, allowed: frozenset[str], seconds: float, may_doze: bool) -> None:
        self.seconds, self.borrowed, self.active, self.deadline = seconds, "", False, 0.0
        self.alarm = contextlib.ExitStack()
        can_wake = hasattr(signal, "SIGPROF") and threading.current_thread() is threading.main_thread()
        countdown, reads = LINES_BETWEEN_CLOCK_READS, 0

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            kind = _KINDS[frame.f_globals.get("__name__")]
            if kind == "library":
                return None
            if kind == "student":
                on_line(frame, event, arg)
                return self.follow(frame)
            name, caller = frame.f_code.co_name, frame.f_back
            if name not in allowed and caller and _KINDS[caller.f_globals.get("__name__")] != "reference":
                self.borrowed = name
            on_line(frame, event, arg)  # given bad arguments, the reference can loop too
            return None

        def on_line(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal countdown, reads
            countdown -= 1
            if countdown <= 0 and self.active:
                if time.thread_time() > self.deadline:
                    raise _OutOfTime(self, frame)
                countdown, reads = LINES_BETWEEN_CLOCK_READS, reads + 1
                if reads == READS_BEFORE_DOZING and may_doze and can_wake:
                    self.doze()
            return on_line

        self.on_call, self.on_line = on_call, on_line

    def __enter__(self) -> None:
        self.previous = sys.gettrace()
        self.deadline = time.thread_time() + self.seconds
        self.active = True
        sys.settrace(self.on_call)

    def __exit__(self, *_: object) -> None:
        self.active = False
        sys.settrace(self.previous)
        self.alarm.close()

    def doze(self) -> None:
        """Stop tracing until the time is about up."""
        self.alarm.callback(signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, self.wake))
        self.alarm.callback(signal.setitimer, signal.ITIMER_PROF, *signal.setitimer(signal.ITIMER_PROF, self.seconds))
        sys.settrace(None)

    def wake(self, _signal: int, frame: FrameType | None) -> None:
        if self.active:
            for running, _ in traceback.walk_stack(frame):
                if _KINDS[running.f_globals.get("__name__")] == "student":
                    running.f_trace = self.follow(running)
            sys.settrace(self.on_call)

    def follow(self, frame: FrameType) -> Any:
        """The tracer for a frame of the student's. One that cannot loop needs none."""
        if not _has_loop(operations := frame.f_code.co_code):
            return None
        frame.f_trace_opcodes = JUMP_TO_ITSELF in operations
        return self.on_line


class _OutOfTime(Halt):
    """Python drops a tracer that raises. If a bare `except` swallows this, its disposal sets the tracer again."""

    def __init__(self, watch: _Watch, frame: FrameType) -> None:
        super().__init__("endless-loop", f"It was still running after {watch.seconds:g} s, and was stopped.")
        self.watch, self.frame = watch, frame

    def __del__(self) -> None:
        if self.watch.active:
            self.frame.f_trace = self.watch.on_line
            sys.settrace(self.watch.on_call)


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def _students_line(error: BaseException) -> str:
    """The innermost line of the traceback that the student wrote."""
    places = [
        (frame.f_code, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _KINDS[frame.f_globals.get("__name__")] == "student"
    ]
    if not places:
        return ""
    code, line = places[-1]
    text = linecache.getline(code.co_filename, line or 0).strip()[:200]
    return f"in {code.co_name}, line {line}" + (f":  {text}" if text else "")
