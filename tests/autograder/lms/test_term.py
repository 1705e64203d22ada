"""From each system's download, through grading, to its filled sheet."""

import io
import json
import shutil
import zipfile

import nbformat
import pytest

from autograder import CourseError
from autograder.course import Course
from autograder.export import export
from autograder.lms.collect import collect
from tests.autograder.courses import new_course, rlcourse, with_setting
from tests.autograder.hand_ins import PRACTICE, RIGHT, WRONG_TD0, HandIn, exported, grade, hand_in
from tests.autograder.lms.samples import NOTEBOOK, blackboard, moodle, saved, worksheet, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 90 (6),90_practice (7),Current Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,5.00,22.00,(read only)\r
"Lovelace, Ada",11,007,ada,"A",4.50,{},=1+1\r
\r
"Li, Bo",12,0012,bo,A,,{},\r
"Cut, Cy",13,11,cy,A,,,\r
"Waits, Di",14,,di,A,,,\r
"Excused, Ed",15,,ed,A,,EX,\r
"Absent, Flo",16,,flo,A,,,\r
"""
MOODLE = """\
\ufeffID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;\
Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in31;Zoë Müller;a@x.de;Zur Bewertung abgegeben;{};100,00;Ja;Freitag, 1. März 2030, 17:30;-;"Gut;
weiter so"
Teilnehmer/in32;Zoë Müller;b@x.de;Zur Bewertung abgegeben;{};100,00;Ja;Freitag, 1. März 2030, 09:00;-;
Teilnehmer/in33;Flo Fehlt;f@x.de;Keine Abgabe;;100,00;Ja;-;-;
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 1,100 Score] |1"\t"Lab [Total Pts: 1,100 Score] |2"
"Lovelace"\t"Ada"\t"a_l"\t""\t"{}"
"Li"\t"Bo"\t"007"\t""\t"{}"
"""
ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
BY_THE_DAY = """\
from nbgrader.plugins import BasePlugin
class ByTheDay(BasePlugin):
    def late_submission_penalty(self, student, score, seconds):
        return 1 + seconds // 86400
c.AssignLatePenalties.plugin_class = ByTheDay"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """One course, graded once, with students from all three systems. Right work earns 9 of 11, and wrong work 6."""
    course = new_course(tmp_path_factory.mktemp("term"))
    right = HandIn.of(course).answering(**RIGHT)
    wrong = right.answering(td0=WRONG_TD0)
    downloads = [
        {
            f"lovelaceada_11_1_{PRACTICE}-1.ipynb": right,
            "libo_LATE_12_2_work.zip": zipped({f"{PRACTICE}/{NOTEBOOK}": wrong}),
            f"cutcy_13_3_{NOTEBOOK}": bytes(right)[:99],
            f"waitsdi_14_4_{NOTEBOOK}": right.answering(why="It guesses."),
            f"excuseded_15_5_{NOTEBOOK}": right,
        },
        {moodle("Zoë Müller", 31): right, moodle("Zoë Müller", 32): wrong},
        blackboard("a_l", "Augusta King", "16-00-00", right, "CST") | blackboard("007", "Bo", "09-00-00", wrong),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course.root)
        for download in downloads:
            rlcourse("collect", "90", saved(course, download))
    grade(course)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded.root, tmp_path / "course"))


def fill(course, sheet, encoding="utf-8", **options):
    """The filled sheet, and what was said."""
    out = course.root / "upload.csv"
    said = export(course, ["90"], out, saved(course, sheet.encode(encoding), "sheet.csv"), **options)
    return out.read_bytes().decode(encoding), str(said)


def packed(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def set_due_date(course, when):
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(PRACTICE, duedate=when)


def test_canvas(course, monkeypatch):
    monkeypatch.chdir(course.root)
    sheet = saved(course, CANVAS.format("", ""), "sheet.csv")
    said = rlcourse("export", "--sheet", sheet, "--out", "up.csv", "--feedback", "feedback.zip")
    assert (course.root / "up.csv").read_bytes() == CANVAS.format(18, 12).encode()
    for line in ("13 (cutcy): 90_practice.ipynb is cut short", "14 (waitsdi): why: awaits", "EX in the sheet, 18 here"):
        assert line in said
    assert "a_l (Augusta King): 18" in said.partition("no row is clearly theirs")[2]
    files = packed("feedback.zip")
    notebook = nbformat.reads(files[f"lovelaceada_11_1_{PRACTICE}-1.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    assert "9 / 11" in json.dumps(notebook) and "<style" not in json.dumps(notebook)
    assert b"6 / 11" in packed(io.BytesIO(files["libo_LATE_12_2_work.zip"]))[f"{PRACTICE}-feedback.html"]


def test_moodle_in_german(course):
    text, _ = fill(course, MOODLE.format("", ""), feedback=course.root / "feedback.zip")
    assert text == MOODLE.format("81,82", "54,55")
    page = packed(course.root / "feedback.zip")[f"Zoë Müller_32_assignsubmission_file_{PRACTICE}-feedback.html"]
    assert b"6 / 11" in page
    assert exported(course)["zoe-muller-2"]["email"] == "b@x.de"


def test_blackboard_as_utf_16_with_tabs(course):
    sheet = BLACKBOARD.format("Needs Grading", "")
    with pytest.raises(CourseError, match=r"Give one with --column:\n  Lab \[Total Pts: 1,100 Score\] \|2$"):
        fill(course, sheet, "utf-16")
    assert fill(course, sheet, "utf-16", column="lab")[0] == BLACKBOARD.format(900, 600)
    assert fill(course, sheet.replace("007", "7"), "utf-16", column="lab")[0].endswith('"7"\t""\t"600"\n')


def test_a_sheet_of_ones_own_as_a_spreadsheet_saves_it(course):
    sheet = "Marks for RL;;\r;;\r USERNAME ;Name;Lesson 90\rA_L;King, Augusta;{}\r'007;Bo Müller{}\r;;"
    assert fill(course, sheet.format("", ""), "cp1252")[0] == sheet.format(9, ";6")


def test_a_sorted_canvas_sheet_keeps_its_maximum_and_a_student_number_is_no_canvas_id(course):
    sheet = "ID,Student,SIS User ID,90_practice (7)\n,Else,11,\n12.0,Li,,{}\n,Points Possible,,110"
    assert fill(course, sheet.format(""))[0] == sheet.format(60)


def test_a_persons_mark_stays_and_our_own_figure_is_brought_up_to_date(course):
    text, said = fill(course, CANVAS.format("", "0.00"))
    assert text == CANVAS.format(18, "0.00") and "12 (libo): 0.00 in the sheet, 12 here" in said
    with course.gradebook() as gradebook:
        gradebook.find_grade("why", PRACTICE, PRACTICE, "11").manual_score = 0.25
        gradebook.db.commit()
    for _ in range(2):
        assert fill(course, CANVAS.format("18.00", "1"))[0] == CANVAS.format(18.5, 1)
    assert fill(course, CANVAS.format("18.50", "1"))[0] == CANVAS.format("18.50", 1)
    assert fill(course, CANVAS.format("18.00", "1"))[0] == CANVAS.format("18.00", 1)  # so a person put it back
    hand_in(course, "11", b"not graded yet")
    text, said = fill(course, CANVAS.format("18.50", "1"))
    assert text == CANVAS.format("", 1) and "18.50 -> blank" in said


def test_nothing_of_the_instructors_is_overwritten(course):
    sheet = saved(course, CANVAS.format("", 5), "sheet.csv")
    typed, download = saved(course, CANVAS.format(3, 5), "typed.csv"), saved(course, {"a": b""})
    for arguments, message in [
        ({"out": sheet, "sheet": sheet}, "must be different files"),
        ({"out": sheet}, "may hold marks of yours"),
        ({"out": typed, "sheet": sheet}, "may hold marks of yours"),
        ({"out": course.root / "grades.csv", "feedback": download}, "Give --feedback a new name"),
    ]:
        with pytest.raises(CourseError, match=message):
            export(course, ["90"], **arguments)
    assert (sheet.read_bytes(), typed.read_bytes()) == (CANVAS.format("", 5).encode(), CANVAS.format(3, 5).encode())


def test_a_doubt_about_the_column_or_the_row_fills_nothing(course):
    blank = CANVAS.format("", "")
    with pytest.raises(CourseError, match=r"Several columns.*\n  90 Practice \(6\)\n  90_practice \(7\)"):
        fill(course, blank.replace("Quiz 90", "90 Practice"))
    with pytest.raises(CourseError, match="Each assignment has its own worksheet"):
        fill(course, worksheet((31, "Somebody Else", "s@x.de"), (41, "Zoë Müller", "a@x.de")))
    twice = '"Lovelace, Ada",11,007,ada,B,,,\r\n'
    text, said = fill(course, blank + twice)
    assert text == CANVAS.format("", 12) + twice and "11 (lovelaceada): lines 4, 11" in said


def test_marks_follow_a_namesake_whom_the_worksheet_identifies(course):
    with course.gradebook() as gradebook:
        gradebook.add_student("0042", email="B@x.de")
        gradebook.find_grade("why", PRACTICE, PRACTICE, "zoe-muller-2").manual_score = 2
        gradebook.db.commit()
    assert fill(course, MOODLE.format("", ""))[0] == MOODLE.format("81,82", "72,73")
    sheet = exported(course)
    assert sheet["0042"]["total"] == "8" and "zoe-muller-2" not in sheet


def test_lateness_costs_only_what_the_policy_can_settle(course):
    def totals(course, *students):
        sheet = exported(course)
        return [sheet[student]["total"] for student in students]

    set_due_date(course, "2030-03-01 16:00:00 UTC")
    assert totals(course, "12", "zoe-muller", "a_l") == ["6", "9", "9"]
    assert exported(course)["12"]["notes"] == "Handed in late."
    course = with_setting(course, ZERO)
    assert totals(course, "11", "12", "007", "zoe-muller", "a_l") == ["9", "0", "6", "", ""]

    files = {
        moodle("Zoë Müller", 31 + n): course.notebook("submitted", PRACTICE, student).read_bytes()
        for n, student in enumerate(["zoe-muller", "zoe-muller-2"])
    }
    sheet = saved(course, MOODLE.format("", ""), "sheet.csv")
    collect(course, PRACTICE, saved(course, files), sheet, "Europe/Berlin")
    assert totals(course, "zoe-muller", "zoe-muller-2") == ["0", "6"]

    course = with_setting(course, BY_THE_DAY)
    assert totals(course, "12") == [""] and "not how late" in exported(course)["12"]["notes"]
    hand_in(course, "12", {"timestamp.txt": b"2030-03-02 16:30:00 +0100"})
    assert totals(course, "12") == ["5"]
