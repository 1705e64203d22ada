"""A lesson as slides: what a lecturer would write on the board, and every picture and widget."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder import CourseError

LINES, LINE_LENGTH = 15, 90  # what a slide holds under its heading
LEFT_OUT = {"Further reading"}

SECRET = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
FOLD = re.compile(r"<details\b[^>]*>\s*(?:<summary>(.*?)</summary>)?((?!<details\b).)*?(</details>|\Z)", re.S)
HIDDEN = re.compile(r"<!--.*?(-->|\Z)|^(```|~~~).*?(^\2|\Z)", re.S | re.M)
BLOCK = re.compile(r"^#+ .*|\$\$(?s:.*?)\$\$.*|(?:^(?!#+ |\$\$).*\S.*\n?)+", re.M)
LINK = re.compile(r"(?<!!)\[([^\[\]$]*)\]\([^()\s]*\)")
TO_THE_READER = re.compile(r"\b[Yy]our (own )?(function|`)")
ASKS = re.compile(r"\?\*\*|\?$")  # in bold, or at its end
PUNCTUATED = re.compile(r"\$[^$]+\$([?.,:;])?")
QUESTIONS = ("**Predict first", "**Think first")
EXHIBITS = ("$$", "|", ">", "![", "- ")


def lecture_notebook(source: Path) -> NotebookNode:
    """Each slide begins with a Markdown cell tagged `slide`. No exercise, answer or fold is kept."""
    try:
        lesson = nbformat.reads(source.read_text(encoding="utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises all kinds
        raise CourseError(f"{source} is not a valid lesson: {error}") from error
    answers = [cell.source for cell in lesson.cells if cell.metadata.get("nbgrader", {}).get("solution")]
    functions = re.findall(r"^def (\w+)\(", "\n".join(answers), re.M)
    stand_ins = ["from rlcourse import reference", *(f"{f} = getattr(reference, {f!r}, None)" for f in functions)]

    deck = _Deck([new_code_cell("\n".join(stand_ins))])
    for cell in lesson.cells:
        tags, grading = cell.metadata.get("tags", []), cell.metadata.get("nbgrader", {})
        if grading.get("grade_id") == "setup":
            deck.cells.append(new_code_cell(cell.source))
        elif grading or "exercise" in tags or SECRET.search(cell.source):
            deck.end_subsection()
        elif cell.cell_type == "markdown":
            deck.attachments |= cell.get("attachments", {})
            for block in _blocks(cell.source):
                deck.add_text(block, whole="lecture" in tags)
        elif cell.cell_type == "code" and "demo" in tags:
            deck.add_demo(_without_answers(cell.source, functions))
    deck.settle()
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=deck.cells, metadata={"kernelspec": kernel, "title": source.stem})


def _blocks(markdown: str) -> Iterator[str]:
    """Headings, formulas and paragraphs. Of a fold, only a "Think first" question that needs no code is left."""

    def question(fold: re.Match[str]) -> str:
        summary = re.sub(r"</?b>", "**", fold[1] or "").strip()
        if not summary.startswith(QUESTIONS) or re.search("<code>|`", summary):
            return ""
        summary = re.sub(
            r":\*\* ([a-z](?=\w| [a-z]))?", lambda start: f".** {(start[1] or '').upper()}", summary, count=1
        )
        return f"\n\n{summary}\n\n"

    markdown, folds = HIDDEN.sub("", markdown), 1
    while folds:  # innermost first
        markdown, folds = FOLD.subn(question, markdown)
    for block in BLOCK.findall(LINK.sub(r"\1", markdown)):
        if not block.startswith(("#", *EXHIBITS)):
            sentences = re.split(r"(?<=[.?!]) ", block)
            block = " ".join(sentence for sentence in sentences if not TO_THE_READER.search(sentence))
            block = PUNCTUATED.sub(lambda formula: f"<nobr>{formula[0]}</nobr>" if formula[1] else formula[0], block)
        if block.strip() and not re.search(r"!\[[^\]]*\]\((?!attachment:)|<img\b", block):  # nothing is fetched
            yield block.strip()


def _without_answers(source: str, functions: list[str]) -> str:
    """A widget that is given no function shows the reference, with no verdict."""

    def emptied(call: re.Match[str]) -> str:
        return call[1] + re.sub(r"\b\w+\b(?!\s*=)", lambda word: "None" if word[0] in functions else word[0], call[2])

    return re.sub(r"(\bwidgets\.\w+\()([^()]*)", emptied, source)


def _lines(block: str) -> float:
    """About how many lines of a slide a block takes."""
    if block.startswith("$$"):
        return 3 + 2 * block.count(r"\\")
    if block.startswith("!["):
        return LINES - 4
    return 0.6 + sum(math.ceil(len(re.sub(r"&\w+;|\\\w+", "x", line)) / LINE_LENGTH) for line in block.splitlines())


class _Deck:
    """Lays blocks out on slides. A paragraph is kept if it opens a section, asks a question or introduces something."""

    def __init__(self, cells: list[NotebookNode]) -> None:
        self.cells = cells
        self.attachments: dict[str, object] = {}
        self.title: NotebookNode | None = None
        self.section = self.heading = ""
        self.paragraph = ""  # waits to see what follows it
        self.keep_paragraph = self.at_opening = False
        self.room = 0.0  # lines left on the last slide

    def add_text(self, block: str, whole: bool) -> None:
        if block.startswith(EXHIBITS) and self.heading not in LEFT_OUT:
            self._write(self.paragraph, block)
            self.paragraph = ""
        self.settle()
        at_opening, self.at_opening = self.at_opening, False
        if re.match(r"#+ ", block):
            self._add_heading(block)
        elif block.startswith((*EXHIBITS, "**You need")) or self.heading in LEFT_OUT:
            pass
        elif block.startswith("**By the end") and self.title:
            self.title.source += f"\n\n{block}"
        elif block.startswith(QUESTIONS):
            self._start(f"## {self.heading}\n\n{block}", "question")
        else:
            self.paragraph = block
            self.keep_paragraph = whole or at_opening or bool(ASKS.search(block))

    def settle(self) -> None:
        """The waiting paragraph introduces nothing."""
        if self.paragraph and self.keep_paragraph:
            self._write(self.paragraph)
        self.paragraph = ""

    def end_subsection(self) -> None:
        """An exercise stood here, under a heading of its own."""
        self.settle()
        if self.heading != self.section:
            self.heading, self.room = self.section, 0

    def add_demo(self, source: str) -> None:
        """A widget needs the whole slide, so its introduction goes before it."""
        introduction, self.paragraph = self.paragraph, ""
        is_widget = "widgets." in source
        if is_widget and introduction:
            self._write(introduction)
        self._start(f"## {self.heading}\n\n{'' if is_widget else introduction}", "widget" if is_widget else "picture")
        self.cells.append(new_code_cell(source))

    def _add_heading(self, block: str) -> None:
        self.heading, self.room, self.at_opening = block.lstrip("# "), 0, True
        if not block.startswith("###"):
            self.section = self.heading
        if self.title is None:
            self._start(block, "title")
            self.title = self.cells[-1]

    def _write(self, *blocks: str) -> None:
        needed = sum(_lines(block) for block in blocks if block)
        if needed > self.room:
            self._start(f"## {self.heading}", "text")
            self.room = LINES
        self.room -= needed
        slide = self.cells[-1]
        slide.source = "\n\n".join(filter(None, [slide.source, *blocks]))
        if shown := {name: data for name, data in self.attachments.items() if f"attachment:{name}" in slide.source}:
            slide.attachments = shown

    def _start(self, markdown: str, kind: str) -> None:
        self.cells.append(new_markdown_cell(markdown.strip(), metadata={"tags": ["slide", kind]}))
        self.room = 0
