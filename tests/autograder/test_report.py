"""The lecturer's page, and the flags on it."""

import inspect
import re
from html.parser import HTMLParser

import pytest

from autograder import CourseError
from autograder.grading.lesson import Lesson
from autograder.report.flags import Flags, Sign
from autograder.report.given import Given
from autograder.report.page import report
from rlcourse.reference import td
from tests.autograder.hand_ins import PRACTICE, TD0, TD_ERROR, WRONG_TD0, auto_scores, grade, hand_in
from tests.bank import RIGHT

MARKUP = "<img src=//example.invalid/x onerror=alert(1)><script>alert(2)</script>"
SENTENCE = "\n    # I kept getting the last entry wrong until I drew it on paper"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.pieces = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.pieces.append(data)


def test_a_class_from_hand_ins_to_the_page(course, right):
    with pytest.raises(CourseError, match="no hand-in yet.*rlcourse collect"):
        report(course, PRACTICE)
    wrong = right.answering(td0=f"{WRONG_TD0}\n# {MARKUP}", student_id='student_id = "s2"')
    hand_in(course, "ann", right.answering(why="It bootstraps."))
    hand_in(course, "bo", wrong.answering(student_id="student_id = ' S1 '"))
    hand_in(course, "<b>cy", {f"{MARKUP.replace('/', '')}.ipynb": wrong})
    hand_in(course, "di", {"`a<b`.ipynb": b"%PDF"})
    with pytest.raises(CourseError, match=f"First run: rlcourse grade {PRACTICE}"):
        report(course, PRACTICE)
    with pytest.raises(CourseError, match="ends in .html"):
        report(course, PRACTICE, course.root / "gradebook.db")
    grade(course)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_student("bo", first_name="Bo", last_name="Li")
        gradebook.update_or_create_student("ed")
    scores, path = auto_scores(course), course.root / "reports" / f"{PRACTICE}.html"

    assert report(course, PRACTICE).startswith("Reteach: Bootstraps after end (2)")
    page = Page(path)
    for expected in (
        "What to reteach 67% 2 of 3 Bootstraps after end Their answer bootstraps after the episode has ended.",
        "Who <b>cy, Bo Li (bo)",
        "td0 3 33% bootstraps after end (2)",
        "median 6 of 11 so far · 1 to mark · 1 to look at · 1 missing",
        "why 2 left blank <b>cy, Bo Li (bo)",
        "1 why: awaits its mark. ann",
        "Unreadable: a<b .ipynb is a PDF, not a notebook. di",
        "1 No hand-in. ed",
        "2 The same hand-trace id Bo Li (bo), ann student_id = 's1'",
        "The notebook was found as <img",
        MARKUP,
    ):
        assert expected in page.text
    assert not page.tags & {"script", "img", "link"} and all(address[0] == "#" for address in page.addresses)
    assert auto_scores(course) == scores

    with course.gradebook() as gradebook:
        forgiven = gradebook.find_grade("test_td0", PRACTICE, PRACTICE, "bo")
        forgiven.manual_score = 3
        gradebook.db.commit()
    assert "Bootstraps" not in report(course, PRACTICE)  # one student is no topic for a lecture
    assert "td0 3 67% bootstraps after end (1)" in Page(path).text


@pytest.fixture(scope="module")
def given(released_example):
    return Given(Lesson(released_example, "04_td"))


def flagged(given, hand_ins):
    flags = Flags(given)
    for student, answers in enumerate(hand_ins):
        flags.add(str(student), answers)
    return [(flag.sign, *flag.students) for flag in flags.found()]


def styles(number):
    """One of the bank's right answers to each function."""
    pools = {name: [f for each, f in RIGHT if each == name] for name in ("td_error", "td0", "batch_td")}
    return {name: inspect.getsource(pool[number % len(pool)]) for name, pool in pools.items()}


def varied(size):
    return [{name: f"{source}pass_{n} = 0" for name, source in styles(n).items()} for n in range(size)]


@pytest.mark.parametrize("size", [2, 10, 200])
def test_what_many_would_write_alike_is_not_flagged(given, size):
    short = {"td_error": f"{TD_ERROR}  # compute the error", "td0": TD0, "student_id": 'student_id = ""'}
    bare = re.sub(r'""".*"""|: [\w\[\]]+| -> \w+', "", inspect.getsource(td.td0))
    assert flagged(given, [short] * size) == []
    assert flagged(given, [{"td0": bare}] * size) == []
    assert flagged(given, [styles(n) for n in range(size)] if size != 10 else [short] * 5 + varied(5)) == []


def test_copies_are_flagged(given):
    honest = varied(30)
    respaced = {name: source.replace(" = ", "=") + "  # mine" for name, source in honest[3].items()}
    assert flagged(given, [*honest, respaced]) == [(Sign.SAME_CODE, "3", "30")]
    assert flagged(given, [{"td0": TD0 + SENTENCE}] * 2 + honest) == [(Sign.SAME_COMMENTS, "0", "1")]
    assert flagged(given, [{"td0": inspect.getsource(td.td0)}]) == [(Sign.REFERENCE, "0")]


def test_an_id_is_compared_as_the_hand_trace_reads_it(given):
    typed = ["student_id = 7", "student_id = 'x'\nstudent_id: str = ' 7'", "student_id = input()", "student_id = ("]
    typed += ["student_id = ...", f"student_id = 0x{'f' * 5000}"]
    assert flagged(given, [{"student_id": source} for source in typed + typed[2:]]) == [(Sign.SAME_ID, "0", "1")]
