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
    slides = text_of(shown := lecture_notebook(source).cells)

    secrets = [line for line in (text_of(exercises) + taught).splitlines() if line.strip() not in unfolded]
    secrets = [line.strip() for line in secrets if len(line.strip()) > 15]
    assert len(secrets) > 50 and not [line for line in secrets if line in slides]
    assert not re.search(
        r"SOLUTION|Further reading|Exercise \d|<details|\bcheck\(|hand_trace\(|[Yy]our (function|`)", slides
    )

    for formula in re.findall(r"(?s)\$\$.*?\$\$", unfolded):
        assert formula in slides
    questions = text_of(cell for cell in shown if "question" in cell.metadata.get("tags", []))
    assert questions.count("Predict first") == taught.count("Predict first") > 0
    terms = re.findall(r"(?<=\w )\*\*[\w -]+\*\*", re.sub(r".*(`|your function).*", "", unfolded))
    assert terms and [term for term in terms if term not in slides] == []
    for marker in "with figure(", "drawing.", "widgets.":
        assert slides.count(marker) == taught.count(marker)
    assert all(set(given.split(", ")) <= {"None", ""} for given in re.findall(r"widgets\.\w+\((.*)\)", slides))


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


def test_sentences_about_coding_are_left_out_unless_the_cell_is_tagged(tmp_path):
    prose = "**Predict first.** Your function runs here. Which wins? Call `td0(V)`. The next exercise needs it."
    assert slides_of(tmp_path, new_markdown_cell(prose)).endswith("**Predict first.** Which wins?")
    assert slides_of(tmp_path, new_markdown_cell(prose, metadata={"tags": ["lecture"]})).endswith(prose)


def layout_of(tmp_path, *cells):
    """Each slide's kind, and its blocks under the heading."""
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Title"), *cells]), tmp_path / "lesson.ipynb")
    slides = [cell for cell in lecture_notebook(tmp_path / "lesson.ipynb").cells if cell.cell_type == "markdown"]
    return [(slide.metadata.tags[-1], *slide.source.split("\n\n")[1:]) for slide in slides[1:]]


def test_a_picture_has_its_question_and_then_each_remark_on_it(tmp_path):
    before = new_markdown_cell("Two agents race.\n\n**Predict first.** Which wins?")
    picture = new_code_cell("draw()", metadata={"tags": ["demo"]})
    after = new_markdown_cell("The first.\n\nIt follows that\n$$x = 1$$")
    assert layout_of(tmp_path, before, picture, after) == [
        ("question", "Two agents race.", "**Predict first.** Which wins?"),
        ("picture", "**Predict first.** Which wins?"),
        ("again", "The first."),
        ("text", "It follows that", "$$x = 1$$"),
    ]


def test_long_text_turns_the_page_before_an_introduction_and_after_a_bold_question(tmp_path):
    long, table = "Words. " * 60 + "So:", "|a|\n" * 5 + "|b|"
    blocks = [long, table, long, table, "**What is it?**", "It is b."]
    assert layout_of(tmp_path, new_markdown_cell("\n\n".join(blocks))) == [
        ("text", long, table),
        ("text", long, table, "**What is it?**"),
        ("text", "It is b."),
    ]


def test_pasted_images_of_the_same_name_stay_apart(tmp_path):
    images = [{"image/png": data} for data in ("AAAA", "BBBB")]
    cells = [new_markdown_cell("![](attachment:image.png)", attachments={"image.png": image}) for image in images]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    slides = lecture_notebook(tmp_path / "lesson.ipynb").cells[1:]
    assert [slide.attachments[re.search(r"attachment:(.*)\)", slide.source)[1]] for slide in slides] == images


def test_the_lesson_comes_from_the_course_if_there_is_one(course, tmp_path):
    assert lesson_source("4", course.root / "source") == course.notebook("source", "04_td")
    assert lesson_source("4", tmp_path) == shipped_lessons()[4]
    with pytest.raises(CourseError, match="No lesson is called '44'"):
        lesson_source("44", tmp_path)


def test_a_broken_lesson_is_named(tmp_path):
    (tmp_path / "broken.ipynb").write_text("{")
    with pytest.raises(CourseError, match="broken.ipynb is not a valid lesson"):
        lecture_notebook(tmp_path / "broken.ipynb")
