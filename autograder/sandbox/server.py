"""The program of a student's process. With `fork` it is a fork server; with `spawn` it serves one hand-in.

The fork server imports everything once. It never holds the secret or a hand-in, since its children would
inherit them: it is handed a socket, forks, and the child alone reads from it.
"""

import contextlib
import functools
import io
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from autograder import collect_garbage_seldom, hidden
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.session import json_line
from autograder.sandbox.shell import Shell
from rlcourse.exercises import LESSONS, PUBLIC_SEED, own

MAX_FILE_BYTES = 32 << 20
MAX_OPEN_FILES = 128


def serve(shell: Shell, requests: BinaryIO, replies: BinaryIO, confinement: Confinement | None) -> None:
    """Answer requests, a line of JSON each, until there are no more."""

    def send(**reply: Any) -> None:
        replies.write(json_line(reply))
        replies.flush()

    start = json.loads(requests.readline())
    scratch = start["scratch"]
    os.chdir(scratch)
    os.environ.update(HOME=scratch, USERPROFILE=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)  # last, so that a student's modules shadow nothing
    hidden.known_seed, own.folder = start["seed"], Path(scratch)
    _limit(start["memory"], start["cpu"])
    if confinement:
        confinement.apply(Path(scratch))
    sys.stdin = io.StringIO()
    with open(os.devnull, "r+b") as nowhere:
        for descriptor in (0, 1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    send(pid=os.getpid())
    actions = {"run": functools.partial(shell.run, announce=lambda at: send(at=at)), "observe": shell.observe}
    for line in requests:
        request = json.loads(line)
        send(**actions[request.pop("do")](**request))  # type: ignore[operator]


def _limit(memory: int, cpu: int) -> None:
    """Hard limits, beside those that the grading process watches. They hold even if it is killed."""
    if sys.platform == "win32":
        return
    import resource

    limits = {"CPU": cpu, "CORE": 0, "FSIZE": MAX_FILE_BYTES, "NOFILE": MAX_OPEN_FILES}
    if sys.platform == "linux":
        limits["AS"] = psutil.Process().memory_info().vms + memory
    for name, value in limits.items():
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))


def fork_server(shell: Shell) -> None:
    control = socket.socket(fileno=0)
    line = control.makefile("rb", buffering=0).readline()  # a buffer would swallow the first socket
    if not line:
        return
    setup = json.loads(line)
    _warm_up(shell, setup["imports"], setup["lesson"], setup["seed"])
    confinement = Confinement([Path(path) for path in setup["private"]], setup["user"])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    collect_garbage_seldom()
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        (channel,) = descriptors
        if os.fork() == 0:
            try:
                serve(shell, open(channel, "rb"), open(channel, "wb"), confinement)  # noqa: SIM115
            except BaseException:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(0)
        os.close(channel)
        control.send(b".")
    shutil.rmtree(Path.cwd(), ignore_errors=True)  # the scratch folders, in case grading was killed


def _warm_up(shell: Shell, imports: str, lesson: str, seed: int) -> None:
    """Do once what every child would do: import the lesson's libraries, and draw its cases."""
    shell.run(imports, forgiving=True, stopped=[], announce=lambda at: None)
    for exercise in LESSONS.get(lesson, ()):
        for each_seed in (PUBLIC_SEED, seed):
            exercise.judge(exercise.observe(lambda *arguments: 1 / 0, each_seed), each_seed)


if __name__ == "__main__":
    if sys.argv[1] == "fork":
        fork_server(Shell())
    else:
        serve(Shell(), open(os.dup(0), "rb"), open(os.dup(1), "wb"), confinement=None)  # noqa: SIM115
    os._exit(0)
