import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder import CourseError
from autograder.catalog import shipped_lessons
from autograder.lecture import lesson_source
from autograder.slides import lecture_notebook


def text_of(cells):
    return "\n\n".join(cell.source for cell in cells)


@pytest.mark.parametrize("source", shipped_lessons(), ids=lambda path: path.stem)
def test_a_lecture_holds_what_is_taught_and_no_exercise_or_answer(source):
    cells = nbformat.read(source, 4).cells
    exercises = [
        cell
        for cell in cells
        if "exercise" in cell.metadata.get("tags", [])
        or cell.metadata.get("nbgrader", {}).get("grade_id", "setup") != "setup"
    ]
    taught = text_of(cell for cell in cells if cell not in exercises)
    unfolded = re.sub(r"(?s)</summary>.*?</details>", "", taught)
    slides = text_of(lecture_notebook(source).cells)

    secrets = [line for line in (text_of(exercises) + taught).splitlines() if line.strip() not in unfolded]
    secrets = [line.strip() for line in secrets if len(line.strip()) > 15]
    assert len(secrets) > 50 and not [line for line in secrets if line in slides]
    assert not re.search(
        r"SOLUTION|Further reading|Exercise \d|<details|\bcheck\(|hand_trace\(|[Yy]our (function|`)", slides
    )

    for formula in re.findall(r"(?s)\$\$.*?\$\$", unfolded):
        assert formula in slides
    assert slides.count("Predict first") == taught.count("Predict first") > 0
    for marker in "with figure(", "drawing.", "widgets.":
        assert slides.count(marker) == taught.count(marker)
    assert all(set(given.split(", ")) == {"None"} for given in re.findall(r"widgets\.\w+\((.*)\)", slides))


def slides_of(tmp_path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), tmp_path / "lesson.ipynb")
    return text_of(lecture_notebook(tmp_path / "lesson.ipynb").cells)


@pytest.mark.parametrize(
    "hidden",
    [
        "<details open><summary>Answer</summary>\n\n<details>\n\n$$1$$\n\n</details>\n\n$$secret$$\n\n</details>",
        "<details>\n\n$$secret$$",
        "<!--\n\n$$secret$$\n\n-->",
        "```python\n# secret\n```",
        "=== BEGIN SOLUTION ===\n\n$$secret$$\n\n=== END SOLUTION ===",
        "![a picture from elsewhere](secret.png)",
    ],
)
def test_what_an_instructor_hides_stays_hidden(tmp_path, hidden):
    slides = slides_of(tmp_path, new_markdown_cell(hidden), new_markdown_cell("$$shown$$"), new_code_cell("secret"))
    assert "shown" in slides and "secret" not in slides


def test_prose_is_shown_if_it_opens_asks_introduces_or_is_tagged(tmp_path):
    prose = new_markdown_cell(
        "# Title\n## Part\nAn opening.\n\nAn aside.\n\nWhy?\n\nAnother.\n\n"
        "It follows that\n$$\nx\n\n= 1\n$$\n\nA remark."
    )
    slides = slides_of(tmp_path, prose, new_markdown_cell("Quiz on Friday.", metadata={"tags": ["lecture"]}))
    assert slides.endswith(
        "# Title\n\n## Part\n\nAn opening.\n\nWhy?\n\nIt follows that\n\n$$\nx\n\n= 1\n$$\n\nQuiz on Friday."
    )


def test_the_lesson_comes_from_the_course_if_there_is_one(course, tmp_path):
    assert lesson_source("4", course.root / "source") == course.notebook("source", "04_td")
    assert lesson_source("4", tmp_path) == shipped_lessons()[4]
    with pytest.raises(CourseError, match="No lesson is called '44'"):
        lesson_source("44", tmp_path)


def test_a_broken_lesson_is_named(tmp_path):
    (tmp_path / "broken.ipynb").write_text("{")
    with pytest.raises(CourseError, match="broken.ipynb is not a valid lesson"):
        lecture_notebook(tmp_path / "broken.ipynb")
