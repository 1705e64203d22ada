"""The commands that serve pages, on a free loopback port and away from the user's Jupyter settings."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

FOLDERS = "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"


@contextmanager
def serving(home, *arguments):
    """Run `rlcourse *arguments` in the folder `home`, and give its address. JupyterLab's token is "test"."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"JUPYTER_TOKEN": "test"} | {name: str(home / name) for name in FOLDERS}
    command = [sys.executable, "-m", "autograder", *arguments, "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, env=environment, cwd=home, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(server, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_for(server, port):
    for _ in range(1800):
        assert server.poll() is None, "the server stopped"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("the server never listened")


def run_all(page, address):
    page.goto(address)
    page.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]")
    page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()  # a kernel has started, and answered
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator("[data-command='runmenu:run-all']").click()
