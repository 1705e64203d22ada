"""Open a lesson in JupyterLab."""

import argparse
from pathlib import Path

from rlcourse.lab import serve


def main() -> None:
    parser = argparse.ArgumentParser("python -m rlcourse.lab", description=__doc__)
    parser.add_argument("notebook", type=Path, help="the lesson's .ipynb file")
    parser.add_argument("--port", type=int, help="default: 8888, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    given = parser.parse_args()
    if not given.notebook.is_file():
        here = ", ".join(sorted(path.name for path in Path().glob("*.ipynb"))) or "none"
        parser.error(f"there is no {given.notebook}. Notebooks in this folder: {here}.")
    if given.port is not None and not 1 <= given.port <= 65535:
        parser.error("--port must be from 1 to 65535.")
    serve(given.notebook, given.port, not given.no_browser)


if __name__ == "__main__":
    main()
