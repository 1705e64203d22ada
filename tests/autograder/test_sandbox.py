"""What student code can and cannot do. It is aimed only at files, a server and a process made here."""

import os
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder import CourseError
from autograder.grading.kernel import Kernel
from autograder.sandbox import processes
from autograder.sandbox.processes import Sandbox
from autograder.sandbox.session import Stopped
from tests.autograder.hand_ins import FULL, auto_scores, feedback, grade, hand_in, td0_doing

PRIVATE = ["course/secret.txt", "course/source/lesson.ipynb", "course/submitted/other/a.ipynb", "home/notes.txt"]


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """A sandbox for an instructor who has a course, a home, and the grader among their own packages."""
    root = tmp_path_factory.mktemp("box")
    packages = Path(sysconfig.get_path("purelib", "posix_user", {"userbase": root / "home/.local"}))
    library, lesson = packages / "library.py", packages / "autograder/notebooks/lesson.ipynb"
    for path in [*(root / name for name in PRIVATE), library, lesson]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("private")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(root / "home"))
        patch.setenv("INSTRUCTORS_VARIABLE", "private")
        with Sandbox(seconds=1.0) as sandbox:
            sandbox.prepare("none", 1, "", root / "course")
            yield SimpleNamespace(sandbox=sandbox, root=root, library=library, lesson=lesson)


def run(box, code):
    with Kernel(box.sandbox, {"data/given.txt": b"given"}) as kernel:
        return kernel.run_test(f"import os, socket, subprocess, threading, time\n{code}")


def is_refused(box, code):
    return run(box, code)["error"].startswith("PermissionError")


def test_it_can_use_its_scratch_folder_and_libraries(box):
    code = f"""
import decimal, tempfile, numpy.linalg
open('new.txt', 'w').write(open('data/given.txt').read()); os.rename('new.txt', 'b.txt')
tempfile.mkdtemp(); open({str(box.library)!r}).read(); print(open('b.txt').read())"""
    assert run(box, code) == {"error": "", "output": "given\n", "value": None}


@pytest.mark.parametrize("name", PRIVATE)
def test_it_cannot_read_the_course_or_the_home(box, name):
    assert is_refused(box, f"open({str(box.root / name)!r})")


def test_it_cannot_read_installed_lessons(box):
    assert is_refused(box, f"open({str(box.lesson)!r})")


def test_it_cannot_read_a_hand_in_that_runs_beside_it(box):
    with Kernel(box.sandbox, {"mine.py": b""}) as other:
        folder = other.run_test("import os; print(os.getcwd(), end='')")["output"]
        assert is_refused(box, f"open({folder!r} + '/mine.py')")


def test_it_sees_no_variable_of_the_instructor(box):
    reply = run(box, "print(os.environ)")
    assert "NBGRADER_EXECUTION" in reply["output"] and "INSTRUCTORS_VARIABLE" not in reply["output"]


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.chmod(path, 0)",
        "os.utime(path, (0, 0))",
        "os.link(path, 'link')",
    ],
)
def test_it_cannot_change_even_a_file_that_it_may_read(box, attempt):
    before = box.library.stat()
    assert is_refused(box, f"path = {str(box.library)!r}\n{attempt}")
    assert box.library.stat() == before


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_it_cannot_connect(box, kind):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        assert is_refused(box, f"socket.socket(type={int(kind)}).connect({server.getsockname()})")


def test_it_cannot_start_or_signal_a_process(box):
    assert is_refused(box, "os.fork()")
    assert is_refused(box, f"subprocess.run([{sys.executable!r}, '-c', ''])")
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as ours:
        assert is_refused(box, f"os.kill({ours.pid}, 15)")
        ours.communicate(b"\n")
    assert ours.returncode == 0


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (
            "threading.stack_size(1 << 16)\nfor _ in range(80):\n"
            "  try: threading.Thread(target=time.sleep, args=[9]).start()\n  except RuntimeError: pass",
            "threads",
        ),
        ("for n in range(10):\n  with open(str(n), 'wb') as file: file.truncate(30 << 20)", "too much to disk"),
    ],
)
def test_it_is_stopped_at_a_limit(box, code, reason):
    with pytest.raises(Stopped, match=reason):
        run(box, f"{code}\ntime.sleep(9)")


def test_a_pickled_reply_counts_as_a_crash(box):
    with pytest.raises(Stopped, match="crashed"):
        run(
            box,
            "for fd in range(3, 9):\n  try: os.write(fd, b'\\x80\\x04K\\x01.\\n')\n  except OSError: pass",
        )


def test_grading_refuses_a_machine_that_cannot_confine(monkeypatch):
    monkeypatch.setattr(processes, "obstacle", lambda: "it does not run Linux")
    with pytest.raises(CourseError, match="does not run Linux.*--unconfined"):
        Sandbox()


def test_a_hand_in_that_reads_the_source_gets_nothing_for_it(course, right):
    source = course.notebook("source", "90_practice")
    hand_in(course, "ada", right.answering(td0=td0_doing(f"open({str(source)!r})")))
    grade(course)
    assert auto_scores(course) == {"ada": FULL | {"test_td0": 0}}
    assert "PermissionError" in feedback(course, "ada")


def test_unconfined_grading_spawns_survives_a_hang_and_leaves_no_process(course, right, tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "obstacle", lambda: "it does not run Linux")
    monkeypatch.delattr(os, "fork")
    starts = f"""import subprocess, sys
child = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(60)'])
print(child.pid, file=open({str(tmp_path / "pids")!r}, 'a'), flush=True)"""
    hand_in(course, "ada", right.adding(starts, "setup").answering(td0=td0_doing("__import__('time').sleep(60)")))
    grade(course, confined=False, seconds=2.0)
    assert auto_scores(course) == {"ada": FULL | {"test_td0": 0}}
    pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
    running = [each for each in psutil.process_iter(["status"]) if each.pid in pids and each.info["status"] != "zombie"]
    assert len(pids) == 2 and running == []
