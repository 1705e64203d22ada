"""Rosters, sheets and times, as people save and type them."""

import csv
import io
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from autograder import CourseError
from autograder.cli import app
from autograder.lms.roster import read_roster
from autograder.lms.table import split
from autograder.times import read_time
from tests.autograder.lms.samples import saved, worksheet, zipped

ROSTER = "id,first_name,last_name,email\n007,Zoë,Müller,z@x.de\n"


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (ROSTER.encode("cp1252"), "007"),
        (ROSTER.replace(",", "\t").encode("utf-16"), "007"),
        ('Class list, spring\r\n;;\r\nE-Mail ; NAME;Student ID\r\nz@x.de;"Müller, Zoë";="007"\r\n;;Total: 1', "007"),
        ("First name,Last name,Email address\nZoë,Müller,z@x.de\nZoë,Müller,z@x.de", "z@x.de"),
        (worksheet((5, "Zoë Müller", "z@x.de")), "z@x.de"),
        ("Nachname;Vorname;Matrikelnummer;E-Mail\nMüller;Zoë;007;z@x.de", "007"),
    ],
)
def test_rosters(tmp_path, content, key):
    (tmp_path / "roster").write_bytes(content.encode() if isinstance(content, str) else content)
    (person,) = read_roster(tmp_path / "roster")
    assert (person.key, person.first, person.last, person.email) == (key, "Zoë", "Müller", "z@x.de")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"xl/workbook.xml": b""}), "is a workbook"),
        (b"ada,Ada\nbo,Bo", "no header"),
        (b"", "no header"),
        (b"id,name\n", "lists nobody"),
        (b"id,name\n1,Lovelace, Ada", "Line 2 .* more cells"),
        (b'id,name\n1,"Ada\n2,Bo\n', "Line 2 .* never closed"),
        (b"id,name\n1,Ada\n1,Bo", "Lines 2 and 3"),
        (b"name\nAnn Lee\nAnn Lee", "Give each its own id"),
        (b"id,name\n1.23E+11,Ada", "has rounded"),
    ],
)
def test_a_bad_roster_gets_a_message_and_makes_no_course(tmp_path, content, message):
    (tmp_path / "roster").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        arguments = ["init", str(tmp_path / "course"), "--roster", str(tmp_path / "roster")]
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert not (tmp_path / "course").exists()


def test_init_adds_a_roster_to_a_course_once(course):
    roster = saved(course, 'Student,ID,SIS Login ID\nPoints Possible,,\n"Li, Bo",12,bo\n"Student, Test",99,x\n', "r")
    for new in (1, 0):
        said = CliRunner().invoke(app, ["init", str(course.root), "--roster", str(roster)]).output
        assert f": 1, of whom {new} " in said
    with course.gradebook() as gradebook:
        assert [(each.id, each.first_name, each.lms_user_id) for each in gradebook.students] == [("12", "Bo", "12")]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('a,;" \n\r'), min_size=2, max_size=4), st.integers(0, 5), st.sampled_from(["7", "7,5"]))
def test_putting_a_figure_changes_that_cell_alone(cells, column, figure):
    csv.writer(text := io.StringIO()).writerows([cells, ["next", "row"]])
    row, other = split(text.getvalue(), ",")
    assert row.text + other.text == text.getvalue()
    row.put(column, figure, ",")
    cells += [""] * (column + 1 - len(cells))
    cells[column] = figure
    assert list(csv.reader(io.StringIO(row.text + other.text, newline=""))) == [cells, ["next", "row"]]


@pytest.mark.parametrize(
    "text",
    [
        "2030-03-01 16:58:00.000000 UTC",
        "2030-03-01 17:58:00 +0100",
        "2030-03-01T11:58-05:00",
        "2030-03-01 17:58 UTC+1",
        "2030-03-01 17:58:00 CET",
        "2030-03-01 17:58:00 Europe/Berlin",
        "Fri Mar  1 11:58:00 AM EST 2030",
        '"1 March 2030, 4:58 PM GMT"',
    ],
)
def test_times(text):
    clock, (offset,) = read_time(text)
    assert clock - offset == datetime(2030, 3, 1, 16, 58)


@pytest.mark.parametrize("text", ["01/03/2030 16:58", "16:58", "1 March 16:58", "2030-03-01 16:58 XYZ", "noon"])
def test_an_unclear_time_is_not_guessed(text):
    with pytest.raises(ValueError):
        read_time(text)
