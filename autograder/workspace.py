"""A learner's folder of lessons, and JupyterLab in it."""

import os
import secrets
import warnings
from pathlib import Path

from autograder.catalog import NOTEBOOKS, PACKAGE
from autograder.files import write_atomically

START_PAGE = "start.ipynb"


def add_missing_lessons(folder: Path) -> list[str]:
    """Add each notebook that the folder lacks, without its solutions. Returns their names."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [path for path in sorted(NOTEBOOKS.glob("*.ipynb")) if not os.path.lexists(folder / path.name)]
    for source in missing:
        from autograder.editions import make_editions, notebook_bytes  # slow, and seldom needed

        write_atomically(folder / source.name, notebook_bytes(make_editions(source).released))
    return [path.name for path in missing]


def serve_lab(folder: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab on loopback, without nbgrader's menus and without requests to the outside."""
    settings = [str(PACKAGE / "jupyter"), os.environ.get("JUPYTER_CONFIG_PATH", "")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    token = os.environ["JUPYTER_TOKEN"] = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    page = f"lab/tree/{START_PAGE}" if (folder / START_PAGE).exists() else "lab"
    arguments = [
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        "--ServerApp.kernel_websocket_connection_class=autograder.connection.PromptConnection",
        "--ServerApp.log_level=WARN",
        "--LabApp.log_level=WARN",
        f"--LabApp.default_url=/{page}",
        f"--LabApp.open_browser={browser}",
    ]
    if port is not None:
        arguments += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]

    from jupyterlab.labapp import LabApp

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Jupyter's, about itself
        server = LabApp.initialize_server(arguments)
    print(f"JupyterLab is at {server.connection_url}{page}?token={token}\nStop it with Ctrl-C.", flush=True)
    server.start()
