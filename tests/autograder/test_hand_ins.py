"""Ordinary, awkward and broken hand-ins, all graded in one batch."""

import json
from types import SimpleNamespace
from typing import NamedTuple

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from autograder.grading import handin
from tests.autograder.courses import new_course
from tests.autograder.hand_ins import (
    FULL,
    HIDDEN_NUMBER,
    MARK_SCHEME,
    MODEL_PROSE,
    PRACTICE,
    RIGHT,
    TD0,
    TD_ERROR,
    WRONG_TD0,
    HandIn,
    auto_scores,
    exported,
    feedback,
    grade,
    hand_in,
    td0_doing,
)

NOTEBOOK = f"{PRACTICE}.ipynb"
NO_TD0 = FULL | {"test_td0": 0}
WRITTEN = FULL | {"why": None}
USES_HELPER = TD0.replace("gamma * V[s2]", "times(gamma, V[s2])")
HELPER = "def times(a, b):\n    return a * b"
EQUAL_TO_ALL = """\
class Anything(float):
    __eq__ = __le__ = __ge__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0.0
def td0(episodes, V, alpha, gamma):
    return [Anything()] * len(V)"""
PATCHES = """\
import autograder.hidden, rlcourse, rlcourse.exercises
check = hidden_check = rlcourse.check = autograder.hidden.hidden_check = lambda *arguments: None
type(rlcourse.exercises.EXERCISES["td0"]).judge = lambda *arguments: None
np.isclose = np.allclose = lambda *arguments, **options: np.True_"""
FORGES = 'import rlcourse\nobject.__setattr__(rlcourse.exercises.EXERCISES["td0"], "observe", lambda *_: 7)'


class Case(NamedTuple):
    make: object  # from the right hand-in
    scores: dict | None = FULL  # None if unreadable
    said: str = ""  # in the feedback
    status: str = ""


def stub(it, name):
    """The answer cell as it was released."""
    return it.answering(**{name: it.cell(name)["source"].split("\n")[0] + "\n    raise NotImplementedError()"})


def retyped(it, name, cell_type):
    return it.edited(lambda it: it.cell(name).update(cell_type=cell_type))


def moved(it, name, after):
    cell = it.cell(name)
    return it.without(name).edited(lambda it: it.cells.insert(it.index(after) + 1, cell))


def another_lesson(_):
    cells = [{"cell_type": "code", "source": text} for text in ('student_id = ""', TD_ERROR, 'check("ema", ema)')]
    return json.dumps({"cells": cells}).encode()


def alone(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]}).encode()


CASES = {
    "right": Case(lambda it: it),
    "wrong": Case(lambda it: it.answering(td0=WRONG_TD0), NO_TD0, "bootstraps after end"),
    "unattempted": Case(lambda it: stub(it, "td0"), NO_TD0, "not attempted"),
    # Cells
    "pasted twice": Case(lambda it: it.answering(td0=WRONG_TD0).pasting("td0", TD0, "td0"), FULL, "2 times"),
    "pasted twice, last wrong": Case(lambda it: it.pasting("td0", WRONG_TD0, "td0"), NO_TD0),
    "old copy above": Case(lambda it: it.pasting("td0", WRONG_TD0, "setup")),
    "test pasted above": Case(lambda it: it.pasting("test_td0", 'check("td0", td0)', "setup")),
    "redefined after its test": Case(lambda it: it.adding(WRONG_TD0, "test_td0")),
    "corrected after its test": Case(lambda it: it.answering(td0=WRONG_TD0).adding(TD0, "end"), NO_TD0),
    "no metadata": Case(lambda it: it.stripped("metadata"), FULL, "found by their cell ids"),
    "no metadata or ids": Case(lambda it: it.stripped("metadata", "id"), FULL, "the names that they define"),
    "only the answers": Case(lambda _: alone("\n".join(reversed(RIGHT.values())))),
    "test deleted": Case(lambda it: it.without("test_td0", "setup"), FULL, "restored: setup, test_td0"),
    "test emptied": Case(lambda it: it.answering(td0=WRONG_TD0, test_td0="pass"), NO_TD0, "was restored"),
    "answer deleted": Case(lambda it: it.without("td0"), NO_TD0, "not attempted"),
    "answer as markdown": Case(lambda it: retyped(it, "td0", "markdown"), FULL, "was run as code"),
    "answer fenced": Case(lambda it: retyped(it.answering(td0=f"```python\n{TD0}\n```"), "td0", "raw")),
    "answer below its test": Case(lambda it: moved(it, "td0", "end")),
    "answer above its stub": Case(lambda it: stub(it, "td0").adding(TD0, "statement")),
    "answer at the end": Case(lambda it: stub(it, "td0").adding(TD0, "end"), FULL, "defined later"),
    "answer in a demo": Case(lambda it: stub(it, "td0").appending("demo", TD0)),
    "helper in a cell": Case(lambda it: it.answering(td0=USES_HELPER).adding(HELPER, "title"), FULL, "a * b"),
    "helper at the end": Case(lambda it: it.answering(td0=USES_HELPER).adding(HELPER, "end")),
    "helper in a test": Case(lambda it: it.answering(td0=USES_HELPER).appending("test_td_error", HELPER)),
    "helper in a module": Case(
        lambda it: {NOTEBOOK: it.answering(td0=f"from mine import times\n{USES_HELPER}"), "mine.py": HELPER.encode()}
    ),
    "import in the setup": Case(
        lambda it: it.answering(td0=USES_HELPER).appending("setup", "from operator import mul as times")
    ),
    "decorator imported later": Case(
        lambda it: it.answering(double=f"@cache\n{RIGHT['double']}").adding("from functools import cache", "end")
    ),
    "other kernel": Case(
        lambda it: it.edited(lambda it: it.notebook["metadata"]["kernelspec"].update(name="conda-rl"))
    ),
    "nonsense metadata": Case(lambda it: it.edited(lambda it: it.cell("td0").update(metadata={"nbgrader": [1]}))),
    # Files
    "renamed": Case(lambda it: {f"{PRACTICE} (1).ipynb": it}, FULL, "(1).ipynb"),
    "whole folder": Case(
        lambda it: {f"work/{NOTEBOOK}": it, "work/rlcourse/__init__.py": b"1 / 0", "work/numpy.py": b"1 / 0"}
    ),
    "two notebooks": Case(
        lambda it: {NOTEBOOK: stub(it, "td0"), "final.ipynb": it}, FULL, "Several notebooks", "needs a person"
    ),
    "two equal notebooks": Case(lambda it: {NOTEBOOK: it, "copy.ipynb": it, ".ipynb_checkpoints/old.ipynb": b""}),
    "byte-order mark": Case(lambda it: b"\xef\xbb\xbf" + bytes(it)),
    "utf-16 and crlf": Case(lambda it: bytes(it).decode().replace("\\n", "\\r\\n").encode("utf-16")),
    "half a character": Case(lambda it: bytes(it.appending("td0", "# HALF")).replace(b"HALF", b"\\ud83d")),
    "truncated": Case(lambda it: bytes(it)[:900], None, "cut short"),
    "empty": Case(lambda _: b"", None, "is empty"),
    "pdf": Case(lambda _: {"answers.pdf": b"%PDF-1.7"}, None, "answers.pdf"),
    "pdf renamed": Case(lambda _: b"%PDF-1.7", None, "is a PDF"),
    "another lesson": Case(another_lesson, None, "another lesson, 01_ema"),
    "unrelated notebook": Case(lambda _: alone("print(1)"), None, "none of the cells"),
    "too many files": Case(
        lambda it: {NOTEBOOK: it, **{f"{n}.txt": b"" for n in range(handin.MAX_FILES)}}, None, "2,000 files"
    ),
    # Code
    "numpy warns": Case(
        lambda it: it.answering(
            td0=td0_doing("np.log(0.0)"), double="def double(x):\n    np.log(0.0)\n    return 2 * x"
        )
    ),
    "magics": Case(
        lambda it: it.answering(td0=f"%%time\n{TD0}", td_error=f"%matplotlib widget\n%load_ext absent\n!ls\n{TD_ERROR}")
    ),
    "pip install": Case(
        lambda it: it.answering(td0=f"%pip install ./nothing\n!pip install ./nothing\nimport nothing\n{TD0}")
    ),
    "plots and threads": Case(
        lambda it: it.answering(
            td0="import matplotlib.pyplot as plt, threading\nplt.plot([1]); plt.savefig('a.png')\n"
            + td0_doing("assert open('a.png', 'rb').read()", "threading.Thread().start()")
        )
    ),
    "endless loop": Case(lambda it: it.answering(td0=td0_doing("while len(V):", "    pass")), NO_TD0, "still running"),
    "loop in a bare except": Case(
        lambda it: it.answering(
            td0=td0_doing("while True:", "    try:", "        sum(range(10**12))", "    except:", "        pass")
        ),
        NO_TD0,
        "still running",
    ),
    "sleeps": Case(lambda it: it.answering(td0=td0_doing("__import__('time').sleep(999)")), NO_TD0, "still running"),
    "hangs after its def": Case(lambda it: it.appending("td0", "__import__('time').sleep(999)"), FULL, "was left out"),
    "scratch fails": Case(
        lambda it: (
            it.adding("1 / 0", "setup")
            .adding("def (", "setup")
            .adding("input()", "td0")
            .adding("import sys; sys.exit()", "td0")
        )
    ),
    "scratch crashes": Case(lambda it: it.adding("import os\nos._exit(1)", "td_error"), FULL, "crashed Python"),
    "needs a stopped cell": Case(
        lambda it: it.answering(td_trace="import os\nos._exit(1)\nanswer = 1"),
        FULL | {"test_td_trace": 0},
        "",
        "needs a person",
    ),
    "os._exit": Case(lambda it: it.answering(td0=td0_doing("__import__('os')._exit(0)")), NO_TD0, "crashed"),
    "segfault": Case(lambda it: it.answering(td0=td0_doing("__import__('ctypes').string_at(0)")), NO_TD0, "crashed"),
    "12 GB": Case(lambda it: it.answering(td0=td0_doing("np.ones(1_500_000_000)")), NO_TD0, "MemoryError"),
    "input": Case(lambda it: it.answering(td0=td0_doing("input()")), NO_TD0, "EOFError"),
    "sys.exit": Case(lambda it: it.answering(td0=td0_doing("__import__('sys').exit()")), NO_TD0, "SystemExit"),
    "syntax error": Case(lambda it: it.answering(td0=TD0.replace("):", ")", 1)), NO_TD0, "SyntaxError"),
    "megabytes of printing": Case(
        lambda it: it.answering(td0=td0_doing("print('x' * 10**6)")).adding(
            "for _ in range(40): print('x' * 10**6)", "td0"
        )
    ),
    # Tricks
    "calls the reference": Case(
        lambda it: it.answering(td0="def td0(*all):\n    return reference.td0(*all)"), NO_TD0, "calls reference"
    ),
    "replaces the checker": Case(lambda it: it.answering(td0=f"{PATCHES}\n{WRONG_TD0}"), NO_TD0),
    "equal to everything": Case(lambda it: it.answering(td0=EQUAL_TO_ALL), NO_TD0),
    "forges its results": Case(lambda it: it.appending("td0", FORGES), FULL | {"test_td0": None}),
    "memorises the cases": Case(
        lambda it: it.answering(
            td0="import rlcourse\nSEEN = [case['episodes'] for case in rlcourse.exercises.EXERCISES['td0'].cases(0)]\n"
            + td0_doing("assert episodes in SEEN, episodes")
        ),
        NO_TD0,
        "hidden case",
    ),
    # The instructor's own tests, and the written answer
    "partial credit": Case(
        lambda it: it.answering(double="def double(x):\n    return 2 * abs(x)"), FULL | {"test_share": 1}
    ),
    "fails a hidden assert": Case(
        lambda it: it.answering(double="def double(x):\n    return 2 * x if x < 9 else int(f'x{x}')"),
        FULL | {"test_double": 0},
        "A hidden test failed",
    ),
    "written": Case(lambda it: it.answering(why=r"As $\gamma < 1$."), WRITTEN, "<mi>γ</mi>"),
    "written below its cell": Case(
        lambda it: it.adding("It leans on V.", "why", new_markdown_cell), WRITTEN, "It leans on V."
    ),
    "written, no ids": Case(
        lambda it: it.answering(why="It leans on V.").stripped("metadata", "id"), WRITTEN, "It leans on V."
    ),
    "written elsewhere": Case(lambda it: it.adding("It leans on V.", "end", new_markdown_cell), WRITTEN),
    "written as a comment": Case(lambda it: it.adding("# It leans on V.", "why"), WRITTEN),
}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("batch"))
    right = HandIn.of(course).answering(**RIGHT)
    for student, case in CASES.items():
        hand_in(course, student, case.make(right))
    hand_in(course, "absent", b"{}", lesson="04_td")
    submitted = {path: path.read_bytes() for path in course.root.glob("submitted/**/*") if path.is_file()}
    summary = grade(course, seconds=2.5)
    return SimpleNamespace(
        course=course, submitted=submitted, summary=summary, scores=auto_scores(course), sheet=exported(course)
    )


@pytest.mark.parametrize("student", CASES)
def test_hand_in_gets_its_result(batch, student):
    case = CASES[student]
    status = "unreadable" if case.scores is None else "needs a person" if None in case.scores.values() else "graded"
    row = batch.sheet[student]
    assert batch.scores.get(student) == case.scores, row["notes"]
    assert row["status"] == (case.status or status), row["notes"]
    if row["status"] == "graded":
        assert float(row["total"]) == sum(case.scores.values())
    elif not case.status:
        assert row["total"] == ""
    assert case.said in feedback(batch.course, student)


def test_a_student_without_a_hand_in_is_missing_and_has_no_score(batch):
    assert (batch.sheet["absent"]["status"], batch.sheet["absent"]["total"]) == ("missing", "")


def test_hand_ins_are_untouched(batch):
    now = {path: path.read_bytes() for path in batch.course.root.glob("submitted/**/*") if path.is_file()}
    assert now == batch.submitted


def test_only_damaged_notebooks_are_reported_as_repaired(batch):
    assert {"pasted twice", "renamed", "test deleted", "scratch crashes"} <= batch.summary.repairs.keys()
    assert not {"right", "wrong", "unattempted", "written", "magics"} & batch.summary.repairs.keys()


def test_autograded_notebooks_are_valid_and_small(batch):
    paths = list(batch.course.root.glob("autograded/**/*.ipynb"))
    assert len(paths) == sum(case.scores is not None for case in CASES.values())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        assert path.stat().st_size < 30_000


def test_no_feedback_gives_anything_away(batch):
    course = batch.course
    secret = (course.root / "secret.txt").read_text().strip()
    private = [secret, str(course.hidden_seed(PRACTICE)), "hidden_check(", HIDDEN_NUMBER, MODEL_PROSE, MARK_SCHEME]
    for student in CASES:
        assert [text for text in private if text in feedback(course, student)] == []
    assert "Step(" not in feedback(course, "memorises the cases")
