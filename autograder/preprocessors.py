"""What an rlcourse course adds to nbgrader's own release, autograde and feedback."""

import ast
import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions, NbGraderPreprocessor
from nbgrader.utils import is_grade
from traitlets.config import Config

from autograder.hidden import SECRET_FILE_VARIABLE

DEMO_TAG = "demo"
SECRET_FILE = "secret.txt"
HIDDEN_TEST_FAILED = "A hidden test failed."

Processed = tuple[NotebookNode, Any]


class ClearAnswers(ClearSolutions):
    """An answer that is a value becomes `name = None`: a raise there would stop "Run All"."""

    code_stub: Any

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        name = self._assigned_name(cell)
        if name is None:
            return super()._replace_solution_region(cell, language)
        usual_stub = self.code_stub
        self.code_stub = {language: 'student_id = ""' if name == "student_id" else f"{name} = None"}
        try:
            return super()._replace_solution_region(cell, language)
        finally:
            self.code_stub = usual_stub

    def _assigned_name(self, cell: NotebookNode) -> str | None:
        """The variable that the last statement of the cell's one, unindented solution region assigns."""
        if cell.cell_type != "code" or cell.source.count(self.begin_solution_delimeter) != 1:
            return None
        region = cell.source.partition(self.begin_solution_delimeter)[2]
        try:
            statements = ast.parse(region.partition(self.end_solution_delimeter)[0]).body
        except SyntaxError:  # indented, so part of a function
            return None
        match statements:
            case [*_, ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name))]:
                return name
        return None


class DropUnusedImages(NbGraderPreprocessor):
    """An image that was pasted into a model answer or a mark scheme stays in its cell when the text is cleared."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Processed:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{unquote(name)}" not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


class NeverSkipTests(NbGraderPreprocessor):
    """A skipped test cell raises nothing, so a student who tagged one as a demo would earn its points."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Processed:
        if is_grade(cell) and DEMO_TAG in cell.metadata.get("tags", []):
            cell.metadata.tags = [tag for tag in cell.metadata.tags if tag != DEMO_TAG]
        return cell, resources


class HideTestOutput(NbGraderPreprocessor):
    """Tracebacks quote the hidden tests, and prints show their arguments. Only a check's message stays."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Processed:
        if cell.cell_type == "code" and ClearHiddenTests(parent=self).begin_test_delimeter in cell.source:
            messages = [
                output.evalue if output.ename == "CheckFailed" else HIDDEN_TEST_FAILED
                for output in cell.outputs
                if output.output_type == "error"
            ]
            cell.outputs = [new_output("error", ename="", evalue="", traceback=[text]) for text in messages]
        return cell, resources


RELEASE_STEPS = [
    *(ClearAnswers if step is ClearSolutions else step for step in GenerateAssignment.preprocessors.default()),
    DropUnusedImages,
]


def configure(c: Config, config_file: str) -> None:
    """The settings of every course. Its nbgrader_config.py calls this, and may then change any of them."""
    root = Path(config_file).resolve().parent
    os.environ[SECRET_FILE_VARIABLE] = str(root / SECRET_FILE)
    c.CourseDirectory.root = str(root)
    # A copy of our packages that is handed back in must not shadow the grader's.
    c.CourseDirectory.ignore = [
        *(".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", "__MACOSX"),
        *(".venv", "rlcourse", "autograder"),
    ]
    c.Execute.skip_cells_with_tag = DEMO_TAG
    c.GenerateAssignment.preprocessors = list(RELEASE_STEPS)
    c.Autograde.sanitize_preprocessors = [*Autograde.sanitize_preprocessors.default(), NeverSkipTests]
    c.GenerateFeedback.preprocessors = [
        *(HideTestOutput, ClearHiddenTests, ClearMarkScheme),
        *GenerateFeedback.preprocessors.default(),
    ]
