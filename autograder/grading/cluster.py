"""Grade on a Dask cluster. Hand-ins and the lesson travel in the tasks, so the machines share no disk.

Dask and nbgrader are imported late: one is an extra, and the other is slow to load.
"""

import asyncio
import contextlib
import gc
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from autograder import CourseError
from autograder.grading import worker
from autograder.sandbox.processes import SECONDS_A_STEP

if TYPE_CHECKING:
    from autograder.grading.grader import Result
    from autograder.grading.lesson import Lesson

SECONDS_TO_CONNECT = 5.0
SECONDS_FOR_A_FIRST_WORKER = 5.0
SECONDS_WITHOUT_WORKERS = 60.0  # in the middle of a run, when they may be restarting
SECONDS_BETWEEN_LOOKS = 2.0
MAX_IN_FLIGHT = 256  # by default
RESUME = "What was graded is saved, and the same command resumes."


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise CourseError('--scheduler needs Dask. In a clone of rlcourse, run: pip install ".[dask]"') from None
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # their tracebacks would bury our messages
    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = str(error)
    gc.collect()  # a half-made client that lasts until Python exits holds the exit up
    raise CourseError(
        f"No Dask scheduler answers at {address!r} ({cause}). "
        "Start one with `dask scheduler`, and give the address that it prints, such as tcp://host:8786."
    )


class Cluster:
    """A connection to a scheduler whose workers are fit to grade."""

    confined = True

    def __init__(self, address: str, seconds: float = SECONDS_A_STEP) -> None:
        self.address, self.seconds, self._client = address, seconds, _connect(address)
        try:
            self.room = min(2 * self._vetted_threads(), MAX_IN_FLIGHT)  # one running and one on its way, for each
        except BaseException:
            self._client.close()
            raise

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def _vetted_threads(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=SECONDS_FOR_A_FIRST_WORKER)
        except TimeoutError:
            raise CourseError(f"The scheduler has no workers. {self._how_to_add_workers()}") from None
        try:
            self._client.run_on_scheduler(worker.is_installed)
        except ImportError:
            raise CourseError(f"The scheduler lacks this version of rlcourse. {worker.REINSTALL}") from None
        unfit: dict[str, list[str]] = {}
        for address, reply in self._client.run(worker.objection, worker.CODE, on_error="return").items():
            if reply and not isinstance(reply, OSError):  # a worker that has just been lost is no obstacle
                unfit.setdefault(reply if isinstance(reply, str) else worker.OTHER_VERSION, []).append(address)
        if unfit:
            lines = [f"{', '.join(sorted(addresses))}: {reason}" for reason, addresses in unfit.items()]
            raise CourseError("\n  ".join(["Nothing was graded, since some workers are unfit.", *lines]))
        return max(sum(self._client.nthreads().values()), 1)

    def _how_to_add_workers(self) -> str:
        return f"On each machine, with this same copy of rlcourse, run: dask worker {self.address} --nworkers auto"

    def grader(self, lesson: "Lesson", digest: str) -> Callable[[Mapping[str, bytes]], "Result"]:
        """Like a `Grader`: it waits for one hand-in's result, and many threads may call it at once."""
        from distributed import KilledWorker

        from autograder.grading.grader import fault

        order, packed = worker.Order(worker.CODE, digest, self.seconds), lesson.packed()

        def grade(files: Mapping[str, bytes]) -> "Result":
            try:
                # The lesson goes along only after a worker has said that it lacks it.
                return self._run(order, files, None) or self._run(order, files, packed)
            except KilledWorker:  # Dask has tried it on several
                return fault(lesson, files, "each worker that took it was lost")

        return grade

    def _run(self, *arguments: object) -> Any:
        with self._explaining_losses():
            future = self._client.submit(worker.grade, *arguments, pure=False)
            staffed = time.monotonic()
            while time.monotonic() - staffed < SECONDS_WITHOUT_WORKERS:
                with contextlib.suppress(TimeoutError):
                    return future.result(timeout=SECONDS_BETWEEN_LOOKS)
                if self._client.nthreads():
                    staffed = time.monotonic()
        raise CourseError(f"The cluster has lost all its workers. {RESUME} {self._how_to_add_workers()}")

    @contextlib.contextmanager
    def _explaining_losses(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise
        except CourseError as error:
            raise CourseError(f"{error} {RESUME}") from error
        except (Exception, asyncio.CancelledError) as error:  # Dask has many ways to say that its scheduler has gone
            raise CourseError(
                f"The cluster failed ({error!r:.200}). See that the scheduler at {self.address} is running. {RESUME}"
            ) from error
