"""Whatever touches solutions, hidden cases or grades, and the command line. Students never hold it."""

import gc
import sys


class CourseError(Exception):
    """Something that the user can put right. The command line shows it without a traceback."""


def skip_unused_grammar() -> None:
    """Call it before nbgrader loads: jsonschema would spend a second on a grammar that no notebook's format uses."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def collect_garbage_seldom() -> None:
    """Call it once the libraries are loaded: collections would walk them, and each step of every recorded run."""
    gc.freeze()
    gc.set_threshold(50_000)
