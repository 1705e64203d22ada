"""Start processes for student code, each with a scratch folder and a clean environment."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

from autograder import CourseError
from autograder.catalog import NOTEBOOKS
from autograder.sandbox.confinement import obstacle
from autograder.sandbox.session import MAX_MEMORY, Session, json_line

SECONDS_A_STEP = 10.0  # computing or asleep; time spent waiting for a core is free
STEPS_A_HAND_IN = 12  # a whole hand-in gets this many times as long

# All that a student's process learns of the instructor's environment: where Python finds its libraries.
PASSED_VARIABLES = ["HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONPATH"]
ENVIRONMENT = {
    "PATH": os.defpath,
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "agg",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"),
}


class Sandbox:
    """A source of fresh processes for one lesson: forked and confined, or else spawned and unconfined.

    Root may name an unprivileged `user` to run them as. Then file modes confine them where the kernel cannot.
    """

    def __init__(self, confined: bool = True, seconds: float = SECONDS_A_STEP, user: int | None = None) -> None:
        if confined and user is None and (reason := obstacle()):
            raise CourseError(
                f"This machine cannot confine student code: {reason}. Grade on Linux 5.13 or later with "
                "libseccomp; a virtual machine will do. Or pass --unconfined, and accept that hand-ins "
                "can then read and change your files and use the network."
            )
        self.confined, self.seconds, self._user = confined, seconds, user
        self._root = Path(tempfile.mkdtemp(prefix="rlcourse-"))
        if user is not None:
            self._root.chmod(0o711)
        self._lock = threading.Lock()
        self._sessions: set[Session] = set()
        self._closed = False
        if confined:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._server = self._python("fork", stdin=theirs.fileno(), stdout=subprocess.DEVNULL)

    def prepare(self, lesson: str, seed: int, imports: str, *private: Path) -> None:
        """Say which lesson is to be graded, and which folders to hide. Call it once, before the first session."""
        self._lesson = {"lesson": lesson, "seed": seed}
        if self.confined:
            hidden = [str(path) for path in (*private, NOTEBOOKS, Path.home(), self._root)]
            setup = {**self._lesson, "imports": imports, "private": hidden, "user": self._user}
            self._control.sendall(json_line(setup))

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        for session in list(self._sessions):
            session.kill()
        if self.confined:
            self._server.kill()
            self._server.wait()
            self._control.close()
        shutil.rmtree(self._root, ignore_errors=True)

    @contextlib.contextmanager
    def session(self, files: Mapping[str, bytes]) -> Iterator[Session]:
        """A new process, in a scratch folder that holds `files`."""
        if self._closed:
            raise RuntimeError("Grading was interrupted")
        with contextlib.ExitStack() as cleanup:
            scratch = Path(tempfile.mkdtemp(dir=self._root))
            cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
            for name, content in files.items():
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(content)
            requests, replies = self._fork(cleanup) if self.confined else self._spawn(cleanup)
            cpu = round(self.seconds * STEPS_A_HAND_IN) + 60
            requests.write(json_line({**self._lesson, "scratch": str(scratch), "memory": MAX_MEMORY, "cpu": cpu}))
            requests.flush()
            if not (greeting := replies.readline()):
                raise RuntimeError("The process for student code did not start")
            is_alone = self.confined and self._user is None  # else it may be able to start processes
            session = Session(json.loads(greeting)["pid"], requests, replies, scratch, self.seconds, is_alone)
            self._sessions.add(session)
            cleanup.callback(self._sessions.discard, session)
            cleanup.callback(session.kill)
            yield session

    def _fork(self, cleanup: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        ours, theirs = socket.socketpair()
        with ours, theirs, self._lock:
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
            self._control.recv(1)
            requests, replies = ours.makefile("wb"), ours.makefile("rb")
        cleanup.callback(_close, requests, replies)
        return requests, replies

    def _spawn(self, cleanup: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        process = self._python("spawn", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        cleanup.callback(process.wait)
        cleanup.callback(_close, process.stdin, process.stdout)
        return process.stdin, process.stdout

    def _python(self, mode: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
        passed = {name: os.environ[name] for name in PASSED_VARIABLES if name in os.environ}
        return subprocess.Popen(
            [sys.executable, "-P", "-B", "-m", "autograder.sandbox.server", mode],
            stdin=stdin,
            stdout=stdout,
            cwd=self._root,
            env={**ENVIRONMENT, **passed, "IPYTHONDIR": str(self._root)},
            start_new_session=True,
        )


def _close(*streams: IO[bytes]) -> None:
    for stream in streams:
        with contextlib.suppress(OSError):
            stream.close()
