"""Lays a lesson's text, pictures and widgets out on slides."""

import math
import re
from itertools import pairwise

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

LINES, LINE_LENGTH = 14.5, 90  # what a slide holds under its heading
CAPTION, SETTING = 7, 5.5  # lines of prose that can share a slide with a picture, and with a question

QUESTIONS = ("**Predict first", "**Think first")
EXHIBITS = ("$$", "|", ">", "![", "- ")


class Deck:
    """Each slide begins with a Markdown cell that is tagged `slide`, and with its kind."""

    def __init__(self) -> None:
        self.cells: list[NotebookNode] = []
        self.section = self.heading = ""
        self.waiting: list[str] = []  # blocks of text that have no slide yet
        self.last_block = ""
        self.after_picture = False

    def add_heading(self, block: str) -> None:
        self.flush()
        self.heading, self.last_block = block.lstrip("# "), ""
        if not block.startswith("###"):
            self.section = self.heading
        if not self.cells:
            self.cells.append(new_markdown_cell(block, metadata={"tags": ["slide", "title"]}))

    def add_text(self, block: str) -> None:
        self.last_block = block
        if block.startswith("**By the end") and self.cells:
            self.cells[0].source += f"\n\n{block}"
        elif block.startswith(QUESTIONS):
            self._start("question", *self._flush_but_short_end(SETTING), block)
        else:
            self.waiting.append(block)

    def add_picture(self, source: str) -> None:
        """Its caption is the paragraph before it, or else repeats the question or formula that it illustrates."""
        if self.waiting and _is_prose(self.waiting[-1]):
            caption = [self.waiting.pop()]
            caption[:0] = self._flush_but_short_end(CAPTION - _lines(*caption))
        else:
            caption = [self.last_block] if self.last_block.startswith(("$$", *QUESTIONS)) else []
            self.flush()
        self._start("picture", *caption)
        self.cells.append(new_code_cell(source))
        self.last_block, self.after_picture = "", True

    def add_widget(self, source: str) -> None:
        self.flush()
        self._start("widget")
        self.cells.append(new_code_cell(source))
        self.last_block = ""

    def end_subsection(self) -> None:
        """An exercise stood here, under a heading of its own."""
        self.flush()
        self.heading = self.section

    def flush(self) -> None:
        self._flush_but_short_end(0)

    def _flush_but_short_end(self, room: float) -> list[str]:
        """Give the waiting text its slides, except for a last slide of prose that fits in `room`, which is returned."""
        blocks, self.waiting = self.waiting, []
        remarks = self.after_picture
        while remarks and blocks and _is_prose(blocks[0]) and not (blocks[1:] and _introduces(*blocks[:2])):
            self._start("picture again", blocks.pop(0))  # the page repeats the picture under each remark on it
        self.after_picture = False
        pages = _pages(blocks)
        end = pages.pop() if pages and all(map(_is_prose, pages[-1])) and _lines(*pages[-1]) <= room else []
        for page in pages:
            self._start("text", *page)
        return end

    def _start(self, kind: str, *blocks: str) -> None:
        markdown = "\n\n".join([f"## {self.heading}", *blocks])
        self.cells.append(new_markdown_cell(markdown, metadata={"tags": ["slide", *kind.split()]}))


def _pages(blocks: list[str]) -> list[list[str]]:
    """The division into slides that fills them most evenly, and turns the page at the best places."""
    turns = [0, *(_turn_cost(*pair) for pair in pairwise(blocks))]
    best: list[tuple[float, list[list[str]]]] = [(0, [])]  # for the first 0, 1, 2… blocks
    for end in range(1, len(blocks) + 1):
        best.append(
            min(
                (cost + turns[start] + _page_cost(blocks[start:end]), [*pages, blocks[start:end]])
                for start, (cost, pages) in enumerate(best)
            )
        )
    return best[-1][1]


def _page_cost(page: list[str]) -> float:
    spare = LINES - _lines(*page)
    return spare**2 if spare >= 0 else 100 * spare**2


def _turn_cost(before: str, after: str) -> float:
    if _introduces(before, after):
        return 1000
    if _is_prose(before) and "?**" in before:  # the class is to answer before it reads on
        return -1000
    if after.startswith("**"):  # a worked example starts afresh
        return -10
    if not _is_prose(before):  # what follows an exhibit is usually about it
        return 40
    return 0 if _is_prose(after) else 15


def _introduces(before: str, after: str) -> bool:
    """Pseudocode has a title of its own, so it needs no introduction."""
    return _is_prose(before) and not _is_prose(after) and (before.endswith(":") or not after.startswith(">"))


def _is_prose(block: str) -> bool:
    return not block.startswith(EXHIBITS)


def _lines(*blocks: str) -> float:
    """About how many lines of a slide the blocks take."""

    def height(block: str) -> float:
        if block.startswith("$$"):
            return 2.6 + 2 * block.count(r"\\")
        if block.startswith("!["):
            return LINES - 4
        shown = re.sub(r"</?\w+>|[${}*]|\\text", "", block)
        lines = re.sub(r"&\w+;|\\\w+", "x", shown).splitlines()
        return 0.6 + 0.4 * block.count("\n- ") + sum(math.ceil(len(line) / LINE_LENGTH) for line in lines)

    return sum(map(height, blocks))
