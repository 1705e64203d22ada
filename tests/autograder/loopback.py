"""A real Dask scheduler and its workers, as processes on loopback."""

import contextlib
import subprocess
import sys
from types import SimpleNamespace

from distributed import Client

PATIENCE = 600  # seconds, for what must not fail on a busy machine
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def dask_cluster(folder):
    """A scheduler without workers. `add_workers(names)` gives their processes by name, once they have joined."""
    with contextlib.ExitStack() as cleanup:
        log = cleanup.enter_context(open(folder / "dask.log", "w"))

        def start(*arguments):
            process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *LOOPBACK], cwd=folder, stderr=log)
            cleanup.callback(process.wait)
            cleanup.callback(process.kill)
            return process

        def add_workers(names):
            options = ["--nthreads", "1", "--no-nanny", "--local-directory", "."]
            workers = {name: start("worker", address, "--name", name, *options) for name in names}
            client.wait_for_workers(len(workers), timeout=PATIENCE)
            return workers

        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        client = Client(scheduler_file=folder / "scheduler.json", timeout=PATIENCE, set_as_default=False)
        address = cleanup.enter_context(client).scheduler.address
        yield SimpleNamespace(address=address, client=client, add_workers=add_workers)
