"""A real Dask scheduler and two workers, started here on loopback."""

import contextlib
import json
import socket
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import pytest
from distributed import Client, KilledWorker
from typer.testing import CliRunner

from autograder import CourseError
from autograder.cli import app
from autograder.grading import batch, cluster, worker
from autograder.grading.cluster import Cluster
from autograder.grading.records import Ledger
from autograder.release import release
from tests.autograder.hand_ins import FULL, PRACTICE, RIGHT, WRONG_TD0, HandIn, auto_scores, exported, feedback, hand_in
from tests.autograder.hand_ins import td0_doing as doing
from tests.autograder.test_own_exercises import MODEL, UNDISCOUNTED, add_exercise


@pytest.fixture
def dask(tmp_path):
    """A scheduler, and a way to start workers. Their folder holds no course."""
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    with contextlib.ExitStack() as cleanup:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            process = subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], cwd=folder)
            cleanup.callback(process.wait)
            cleanup.callback(process.kill)
            return process

        def add_worker(name):
            return start("worker", address, "--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", ".")

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        client = cleanup.enter_context(
            Client(scheduler_file=folder / "scheduler.json", timeout=120, set_as_default=False)
        )
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        yield SimpleNamespace(address=address, client=client, scheduler=scheduler, add_worker=add_worker)


def test_a_class_on_a_cluster_that_loses_its_workers_one_by_one(dask, course, monkeypatch):
    """One story, since each process takes seconds to start."""
    with monkeypatch.context() as patch, pytest.raises(CourseError, match="no workers.*dask worker tcp://127"):
        patch.setattr(cluster, "SECONDS_FOR_A_FIRST_WORKER", 0.1)
        Cluster(dask.address)
    workers = {name: dask.add_worker(name) for name in ("first", "second")}
    dask.client.wait_for_workers(2, timeout=120)
    address = {name: at for at, name in dask.client.run(lambda dask_worker: dask_worker.name).items()}

    def on_first(statement):
        dask.client.run(exec, f"from autograder.grading import worker\n{statement}", workers=[address["first"]])

    with monkeypatch.context() as patch, pytest.raises(CourseError, match="another version of rlcourse.*Install"):
        patch.setattr(worker, "CODE", "other")
        Cluster(dask.address)
    on_first("worker.real, worker.obstacle = worker.obstacle, lambda: 'it does not run Linux'")
    with pytest.raises(CourseError, match=f"\n  {address['first']}: It cannot confine student code: it does not run"):
        Cluster(dask.address)
    on_first("worker.obstacle = worker.real")

    add_exercise(course)
    monkeypatch.setattr("autograder.release.rehearse", lambda *_: None)  # slow, and tested elsewhere
    release(course, PRACTICE)
    right, full = HandIn.of(course).answering(**RIGHT, summed_errors=MODEL), FULL | {"test_summed_errors": 5}
    port = int(dask.address.rpartition(":")[2])
    kinds = {
        "right": (right.adding("import time; time.sleep(0.2)", "setup"), full),
        "wrong": (right.answering(td0=WRONG_TD0), full | {"test_td0": 0}),
        "own": (right.answering(summed_errors=UNDISCOUNTED), full | {"test_summed_errors": 0}),
        "connects": (
            right.answering(td0=doing("import socket", f"socket.socket().connect(('127.0.0.1', {port}))")),
            full | {"test_td0": 0},
        ),
    }
    students = {f"{number} {kind}": both for number in range(3) for kind, both in kinds.items()}
    for student, (notebook, _) in students.items():
        hand_in(course, student, notebook)
    hand_in(course, "unreadable", b"{")

    saved, save, was_killed = Counter(), Ledger.save, []

    def counting(ledger, student, *arguments, **options):
        saved[student] += 1
        save(ledger, student, *arguments, **options)

    def killing_midway(names):
        for number, name in enumerate(names):
            assert number - saved.total() <= 2 * 4  # no more are read ahead
            if saved and not was_killed and (busy := [at for at, keys in dask.client.processing().items() if keys]):
                was_killed.append(next(name for name in workers if address[name] == busy[0]))
                workers.pop(was_killed[0]).kill()
            yield name

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "save", counting)
        patch.setattr("autograder.grading.terminal.progress_bar", killing_midway)
        patch.chdir(course.root)
        run = CliRunner().invoke(app, ["grade", "90", "--scheduler", dask.address], catch_exceptions=False)
    assert run.exit_code == 0 and was_killed
    assert saved == Counter([*students, "unreadable"])
    assert auto_scores(course) == {student: scores for student, (_, scores) in students.items()}
    assert "PermissionError" in feedback(course, "0 connects") and "errors not discounted" in feedback(course, "2 own")

    def giving_up(*_):
        raise KilledWorker("task", None, 3)

    hand_in(course, "new", right)
    with Cluster(dask.address) as place:
        with monkeypatch.context() as patch:
            patch.setattr(place, "_run", giving_up)
            summary = batch.grade(course, PRACTICE, place)
        assert (summary.faults, summary.unchanged) == (1, 13)
        row = exported(course)["new"]
        assert (row["status"], row["total"], row["test_td0"]) == ("needs a person", "", "")

        with monkeypatch.context() as patch, pytest.raises(CourseError, match="worker tcp.* is unfit.*resumes"):
            patch.setattr(worker, "CODE", "other")  # to the run, it is a worker that joined after the check
            batch.grade(course, PRACTICE, place)

        workers.popitem()[1].kill()
        monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.5)
        monkeypatch.setattr(cluster, "SECONDS_BETWEEN_LOOKS", 0.1)
        with pytest.raises(CourseError, match="lost all its workers.*resumes"):
            batch.grade(course, PRACTICE, place)
    assert set(auto_scores(course)["new"].values()) == {None}


def test_an_address_where_nothing_listens_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours, pytest.raises(CourseError, match="No Dask scheduler answers.*`dask scheduler`"):
        ours.bind(("127.0.0.1", 0))
        Cluster(f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_cluster_is_never_unconfined_and_says_how_to_get_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    for options, message in ((["--unconfined"], "Drop --unconfined"), ([], r'pip install "\.\[dask\]"')):
        with pytest.raises(CourseError, match=message):
            CliRunner().invoke(app, ["grade", "4", "--scheduler", "", *options], catch_exceptions=False)
