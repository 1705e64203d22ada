"""What a lecture shows of a lesson: its teaching, with every picture and widget, and no exercise or answer."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from autograder import CourseError
from autograder.deck import EXHIBITS, QUESTIONS, Deck

LEFT_OUT = {"Further reading"}

SECRET = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
FOLD = re.compile(r"<details\b[^>]*>\s*(?:<summary>(.*?)</summary>)?((?!<details\b).)*?(</details>|\Z)", re.S)
HIDDEN = re.compile(r"<!--.*?(-->|\Z)|^(```|~~~).*?(^\2|\Z)", re.S | re.M)
BLOCK = re.compile(r"^#+ .*|\$\$(?s:.*?)\$\$.*|(?:^(?!#+ |\$\$).*\S.*\n?)+", re.M)
LINK = re.compile(r"(?<!!)\[([^\[\]$]*)\]\([^()\s]*\)")
SENTENCE_END = re.compile(r"(?<=[.?!]) |(?<=[.?!]\*\*) ")
ABOUT_CODING = re.compile(
    r"\b[Yy]our (own )?(function|`)"
    r"|\b([Tt]he (next|last)|[Tt]his) exercise|\b[Ee]xercise \d"
    r"|`[\w.]+[(_][^`]*`"  # a call, or a function's name
)
PUNCTUATED = re.compile(r"\$[^$]+\$([?.,:;])?")


def lecture_notebook(source: Path) -> NotebookNode:
    try:
        lesson = nbformat.reads(source.read_text(encoding="utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises all kinds
        raise CourseError(f"{source} is not a valid lesson: {error}") from error
    answers = [cell.source for cell in lesson.cells if cell.metadata.get("nbgrader", {}).get("solution")]
    functions = re.findall(r"^def (\w+)\(", "\n".join(answers), re.M)
    stand_ins = ["from rlcourse import reference", *(f"{f} = getattr(reference, {f!r}, None)" for f in functions)]

    setup, deck = [new_code_cell("\n".join(stand_ins))], Deck()
    images: dict[str, object] = {}
    for number, cell in enumerate(lesson.cells):
        tags, grading = cell.metadata.get("tags", []), cell.metadata.get("nbgrader", {})
        if grading.get("grade_id") == "setup":
            setup.append(new_code_cell(cell.source))
            deck.flush()
        elif grading or "exercise" in tags or SECRET.search(cell.source):
            deck.end_subsection()
        elif cell.cell_type == "markdown":
            images |= {f"{number}-{name}": data for name, data in cell.get("attachments", {}).items()}
            markdown = cell.source.replace("(attachment:", f"(attachment:{number}-")  # pasted images share names
            for block in _blocks(markdown, whole="lecture" in tags):
                if re.match(r"#+ ", block):
                    deck.add_heading(block)
                elif deck.heading not in LEFT_OUT and not block.startswith("**You need"):
                    deck.add_text(block)
        elif cell.cell_type == "code" and "demo" in tags:
            add = deck.add_widget if "widgets." in cell.source else deck.add_picture
            add(_without_answers(cell.source, functions))
    deck.flush()
    for slide in deck.cells:
        if shown := {name: data for name, data in images.items() if f"(attachment:{name}" in slide.source}:
            slide.attachments = shown
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=setup + deck.cells, metadata={"kernelspec": kernel, "title": source.stem})


def _blocks(markdown: str, whole: bool) -> Iterator[str]:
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
            block = block if whole else _without_coding(block)
            block = PUNCTUATED.sub(lambda formula: f"<nobr>{formula[0]}</nobr>" if formula[1] else formula[0], block)
        if block.strip() and not re.search(r"!\[[^\]]*\]\((?!attachment:)|<img\b", block):  # nothing is fetched
            yield block.strip()


def _without_coding(paragraph: str) -> str:
    """Some sentences mean something only to a reader who is working in the notebook."""
    return " ".join(sentence for sentence in SENTENCE_END.split(paragraph) if not ABOUT_CODING.search(sentence))


def _without_answers(source: str, functions: list[str]) -> str:
    """A widget that is given no function shows the reference, with no verdict."""

    def emptied(call: re.Match[str]) -> str:
        return call[1] + re.sub(r"\b\w+\b(?!\s*=)", lambda word: "None" if word[0] in functions else word[0], call[2])

    return re.sub(r"(\bwidgets\.\w+\()([^()]*)", emptied, source)
