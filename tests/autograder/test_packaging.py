"""The wheel works away from the checkout, with the lessons inside."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml
from hatchling.builders.wheel import WheelBuilder

from autograder.catalog import shipped_lessons

ROOT = Path(__file__).parents[2]


def test_a_course_can_be_made_from_the_wheel_alone(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        assert "rlcourse/lab/settings/labconfig/page_config.json" in archive.namelist()
    code = "from autograder import catalog, cli; print(catalog.NOTEBOOKS); cli.main()"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output(
        [sys.executable, "-c", code, "init", "course"], cwd=tmp_path, env=environment, text=True
    )
    assert str(tmp_path / "site/autograder/notebooks") in said
    made = sorted(tmp_path.glob("course/source/*/*.ipynb"))
    assert [path.read_bytes() for path in made] == [path.read_bytes() for path in shipped_lessons()]


def test_conda_is_asked_for_the_same_versions_as_pip():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    pinned = {entry.replace("-base", "") for entry in conda if ">=" in entry}
    assert pinned and pinned <= {*wanted["dependencies"], f"python{wanted['requires-python']}"}
