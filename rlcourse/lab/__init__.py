"""JupyterLab as the course runs it, for `rlcourse lab` and in a lesson's zip."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote

SETTINGS = Path(__file__).resolve().parent / "settings"


def serve(notebook: Path, port: int | None, browser: bool) -> None:
    """Run JupyterLab on loopback in the notebook's folder, with no instructor's menus and no outside requests."""
    settings = [str(SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH", "")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    token = os.environ["JUPYTER_TOKEN"] = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    folder, page = notebook.parent.resolve(), f"lab/tree/{quote(notebook.name)}"
    arguments = [
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        "--ServerApp.kernel_websocket_connection_class=rlcourse.lab.connection.PromptConnection",
        "--MappingKernelManager.transport_encryption=auto",
        "--ServerApp.log_level=WARN",
        "--LabApp.log_level=WARN",
        f"--LabApp.workspaces_dir={folder / '.ipynb_checkpoints'}",  # or it reopens the tabs of another folder
        f"--LabApp.default_url=/{page}",
        f"--LabApp.open_browser={browser}",
    ]
    if port is not None:
        arguments += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]

    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(arguments)
    # Said of every notebook that has not yet been run here. The status bar shows the same, more calmly.
    server.log.addFilter(lambda record: record.msg != "Notebook %s is not trusted")
    print(f"JupyterLab is at {server.connection_url}{page}?token={token}")
    print("Save your work, then stop it with Ctrl-C twice.", flush=True)
    server.start()
