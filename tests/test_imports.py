"""The direction and the weight of imports."""

import ast
import subprocess
import sys
from pathlib import Path

import rlcourse

PACKAGE = Path(rlcourse.__file__).parent
LAYERS = [
    "validation",
    "call_graph",
    "results",
    "worlds",
    "reference",
    "experiments",
    "drawing",
    "notebook",
    "exercises",
    "widgets",
    "lab",
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_each_part_imports_only_earlier_parts():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        layer = LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        for package, *rest in imported(path):
            assert package not in ("autograder", "nbgrader"), path
            assert package != "rlcourse" or rest[0] in LAYERS[: layer + 1], (path, rest)


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, rlcourse; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "scipy", "matplotlib", "nbgrader", "IPython", "ipywidgets"} & set(loaded)
