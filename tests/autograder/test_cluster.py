"""A real Dask scheduler and two workers, started here on loopback."""

import socket
import sys
from collections import Counter

import pytest
from distributed import KilledWorker
from typer.testing import CliRunner

from autograder import CourseError
from autograder.cli import app
from autograder.grading import batch, cluster, worker
from autograder.grading.cluster import Cluster
from autograder.grading.records import Ledger
from tests.autograder.guide import MODEL, UNDISCOUNTED
from tests.autograder.hand_ins import FULL, PRACTICE, RIGHT, WRONG_TD0, HandIn, auto_scores, exported, feedback, hand_in
from tests.autograder.hand_ins import td0_doing as doing
from tests.autograder.loopback import PATIENCE, dask_cluster

# Run on each worker. The first to be given the hand-in with this file dies as it starts on it.
SUDDEN_DEATH = """
import os, signal
def choose_work(lesson, files, choose=grader.choose_work):
    if "fatal.txt" in files and not os.path.exists("died"):
        os.mkdir("died")
        os.kill(os.getpid(), signal.SIGKILL)
    return choose(lesson, files)
grader.choose_work = choose_work"""


@pytest.fixture
def dask(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("no-course")) as running:
        yield running


def test_a_class_on_a_cluster_that_loses_its_workers_one_by_one(dask, example, monkeypatch):
    """One story, since each process takes seconds to start."""
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", PATIENCE)
    with monkeypatch.context() as patch, pytest.raises(CourseError, match="no workers.*dask worker tcp://127"):
        patch.setattr(cluster, "SECONDS_FOR_A_FIRST_WORKER", 0.1)
        Cluster(dask.address)
    workers = dask.add_workers(["first", "second"])
    address = {name: at for at, name in dask.client.run(lambda dask_worker: dask_worker.name).items()}

    def run_on(names, statement):
        imports = "import autograder; autograder.skip_unused_grammar(); from autograder.grading import grader, worker"
        dask.client.run(exec, f"{imports}\n{statement}", {}, workers=[address[name] for name in names])

    with monkeypatch.context() as patch, pytest.raises(CourseError, match="another version of rlcourse.*Install"):
        patch.setattr(worker, "CODE", "other")
        Cluster(dask.address)
    run_on(["first"], "worker.real, worker.obstacle = worker.obstacle, lambda: 'it does not run Linux'")
    with pytest.raises(CourseError, match=f"\n  {address['first']}: It cannot confine student code: it does not run"):
        Cluster(dask.address)
    run_on(["first"], "worker.obstacle = worker.real")

    right, full = HandIn.of(example).answering(**RIGHT, summed_errors=MODEL), FULL | {"test_summed_errors": 5}
    port = int(dask.address.rpartition(":")[2])
    kinds = {
        "right": (right, full),
        "wrong": (right.answering(td0=WRONG_TD0), full | {"test_td0": 0}),
        "own": (right.answering(summed_errors=UNDISCOUNTED), full | {"test_summed_errors": 0}),
        "connects": (
            right.answering(td0=doing("import socket", f"socket.socket().connect(('127.0.0.1', {port}))")),
            full | {"test_td0": 0},
        ),
    }
    students = {f"{number} {kind}": both for number in range(3) for kind, both in kinds.items()}
    for student, (notebook, _) in students.items():
        hand_in(example, student, notebook)
    hand_in(example, "unreadable", b"{")
    hand_in(example, "1 right", {"fatal.txt": b""})
    run_on(workers, SUDDEN_DEATH)

    saved, save = Counter(), Ledger.save

    def counting(ledger, student, *arguments, **options):
        saved[student] += 1
        save(ledger, student, *arguments, **options)

    def watching(names):
        for number, name in enumerate(names):
            assert number - saved.total() <= 2 * 4  # no more are read ahead
            yield name

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "save", counting)
        patch.setattr("autograder.grading.terminal.progress_bar", watching)
        patch.chdir(example.root)
        run = CliRunner().invoke(app, ["grade", "90", "--scheduler", dask.address], catch_exceptions=False)
    assert run.exit_code == 0
    (survivor,) = dask.client.run(lambda dask_worker: dask_worker.name).values()
    assert saved == Counter([*students, "unreadable"])
    assert auto_scores(example) == {student: scores for student, (_, scores) in students.items()}
    assert "PermissionError" in feedback(example, "0 connects") and "errors not discounted" in feedback(
        example, "2 own"
    )

    def giving_up(*_):
        raise KilledWorker("task", None, 3)

    hand_in(example, "new", right)
    with Cluster(dask.address) as place:
        with monkeypatch.context() as patch:
            patch.setattr(place, "_run", giving_up)
            summary = batch.grade(example, PRACTICE, place)
        assert (summary.faults, summary.unchanged) == (1, 13)
        row = exported(example)["new"]
        assert (row["status"], row["total"], row["test_td0"]) == ("needs a person", "", "")

        with monkeypatch.context() as patch, pytest.raises(CourseError, match="worker tcp.* is unfit.*resumes"):
            patch.setattr(worker, "CODE", "other")  # to the run, it is a worker that joined after the check
            batch.grade(example, PRACTICE, place)

        workers[survivor].kill()
        monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.5)
        monkeypatch.setattr(cluster, "SECONDS_BETWEEN_LOOKS", 0.1)
        with pytest.raises(CourseError, match="lost all its workers.*resumes"):
            batch.grade(example, PRACTICE, place)
    assert set(auto_scores(example)["new"].values()) == {None}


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
