"""The grader's end of one student's process: ask it things, watch its limits, and end it."""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import psutil

STALLED_AFTER = 600.0  # seconds on the clock for one step: then the machine is at fault
MAX_MEMORY = 2 << 30
MAX_TASKS = 64  # threads and processes
MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES = 256 << 20, 10_000
MAX_REPLY_BYTES = 32 << 20
TICK = 0.1

CRASHED = "crashed Python"


class Stopped(Exception):
    """A student's process is gone. `reason` completes "It ...", and `at` is the statement it had reached."""

    def __init__(self, reason: str, at: int | None) -> None:
        super().__init__(reason)
        self.reason, self.at = reason, at


class Session:
    """One student's process. A thread watches it, and kills it when it passes a limit."""

    def __init__(
        self, pid: int, requests: IO[bytes], replies: IO[bytes], scratch: Path, seconds: float, confined: bool
    ) -> None:
        self._confined = confined  # then it can start no process
        self._process = psutil.Process(pid)
        self._requests, self._replies, self._scratch, self._seconds = requests, replies, scratch, seconds
        self.spent = 0.0  # seconds, computing or asleep
        self._cpu = sum(self._process.cpu_times()[:2])
        self._step: tuple[float, float] | None = None  # `spent` and the clock, when this request began
        self._reason = CRASHED
        self._stalled = False
        self._ended = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """The reply to a request. It comes from the student's process, so trust nothing in it."""
        at = None
        self._step = (self.spent, time.monotonic())
        try:
            self._requests.write(json_line(request))
            self._requests.flush()
            while "at" in (reply := json.loads(self._replies.readline(MAX_REPLY_BYTES))):
                at = int(reply["at"])
            return dict(reply)
        except (OSError, ValueError, TypeError, RecursionError, OverflowError):
            self.kill()
            if self._stalled:
                raise RuntimeError("The machine was too busy to run this hand-in") from None
            raise Stopped(self._reason, at) from None
        finally:
            self._step = None

    def kill(self) -> None:
        """End the process and whatever it started."""
        if self._ended.is_set():
            return
        self._ended.set()
        for process in [*self._descendants(), self._process]:
            with contextlib.suppress(psutil.Error):
                process.kill()
        if not self._confined and sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # orphans are descendants no longer

    def _descendants(self) -> list[psutil.Process]:
        try:
            return [] if self._confined else self._process.children(recursive=True)
        except psutil.Error:
            return []

    def _watch(self) -> None:
        with contextlib.suppress(psutil.Error):
            while not self._ended.wait(TICK):
                if reason := self._broken_limit():
                    self._reason = reason
                    break
        self.kill()

    def _broken_limit(self) -> str | None:
        cpu, step, status = sum(self._process.cpu_times()[:2]), self._step, self._process.status()
        is_asleep = step is not None and status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        self.spent += max(cpu - self._cpu, TICK * is_asleep)
        self._cpu = cpu
        if status == psutil.STATUS_ZOMBIE:
            return CRASHED
        if step and self.spent - step[0] > self._seconds:
            return f"was still running after {self._seconds:g} s"
        if step and time.monotonic() - step[1] > STALLED_AFTER + self._seconds:
            self._stalled = True
            return "stalled"
        if self._process.memory_info().rss > MAX_MEMORY + (512 << 20):
            return f"used more than {MAX_MEMORY >> 30} GB of memory"
        if self._process.num_threads() + len(self._descendants()) > MAX_TASKS:
            return f"started more than {MAX_TASKS} threads or processes"
        return "wrote too much to disk" if _is_overfull(self._scratch) else None


def _is_overfull(folder: Path) -> bool:
    size = count = 0
    try:
        for parent, folders, files in os.walk(folder):
            count += len(folders) + len(files)
            if count > MAX_SCRATCH_FILES:
                return True
            with contextlib.suppress(OSError):
                size += sum(os.lstat(os.path.join(parent, name)).st_size for name in files)
    except RecursionError:
        return True
    return size > MAX_SCRATCH_BYTES


def json_line(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"
