"""The direction and the weight of imports."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = {
    "rlcourse": "validation call_graph results worlds reference experiments drawing notebook exercises widgets lab",
    "autograder": "catalog files templating summary times hidden preprocessors editions course own sandbox grading "
    "rehearsal release workspace lms due export report gradescope deck slides lecture cli __main__",
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("package", LAYERS)
def test_each_part_imports_only_earlier_parts(package):
    folder, layers = ROOT / package, LAYERS[package].split()
    for path in set(folder.rglob("*.py")) - {folder / "__init__.py"}:
        later = layers[layers.index(path.relative_to(folder).parts[0].removesuffix(".py")) + 1 :]
        assert [name for name in imported(path) if name[0] == package and name[1] in later] == [], path


def test_a_students_package_needs_no_grader():
    packages = {name[0] for path in ROOT.glob("rlcourse/**/*.py") for name in imported(path)}
    assert "numpy" in packages and not {"autograder", "nbgrader"} & packages


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, rlcourse; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "scipy", "matplotlib", "nbgrader", "IPython", "ipywidgets"} & set(loaded)
