"""Downloads become hand-ins, and nothing is lost on the way."""

import stat
import unicodedata
import zipfile

import pytest

from autograder import CourseError
from autograder.due import due
from autograder.lms import archive
from autograder.lms.collect import collect
from autograder.lms.roster import enrol, read_roster
from tests.autograder.hand_ins import PRACTICE, hand_in
from tests.autograder.lms.samples import NOTEBOOK, blackboard, moodle, saved, snapshot, submitted, worksheet, zipped

NEXT = "04_td"


def run(course, content, lesson=PRACTICE, **options):
    return str(collect(course, lesson, saved(course, content), **options))


def notebooks(course, lesson=PRACTICE):
    return {student: files[NOTEBOOK] for student, files in submitted(course, lesson).items()}


def earlier(course, student):
    return {path.read_bytes() for path in course.attempts(PRACTICE, student).rglob("*.ipynb")}


def test_canvas_names_and_a_second_run(course):
    download = {
        f"lovelaceada_11_901_{PRACTICE}-1.ipynb": b"ada",
        "lovelaceada_11_902_helpers-2.py": b"help",
        "lovelaceada_11_903_data-1.csv": b"1",
        "lovelaceada_11_904_timestamp.txt": b"1999-01-01",
        "van_der_berg_jo_LATE_12_905_2_3_final.ipynb": b"jo",
        f"LATE_anon_x7Kq2_906_{NOTEBOOK}": b"hidden",
        "lee_13_text.html": b"see my mail",
        f"núñezinés_14_907_{NOTEBOOK}": b"first",
        f"núñezinés_14_950_{PRACTICE}-1.ipynb": b"second",
        f"__MACOSX/._lee_13_908_{NOTEBOOK}": b"",
        "stray.ipynb": b"?",
    }
    said = run(course, download)
    assert submitted(course) == {
        "11": {NOTEBOOK: b"ada", "helpers.py": b"help", "data-1.csv": b"1", "timestamp (2).txt": b"1999-01-01"},
        "12": {"2_3_final.ipynb": b"jo"},
        "anon_x7Kq2": {NOTEBOOK: b"hidden"},
        "13": {"text.html": b"see my mail"},
        "14": {NOTEBOOK: b"second"},
    }
    assert earlier(course, "14") == {b"first"}
    assert "stray.ipynb" in said and "MACOSX" not in said
    assert "Late, says Canvas:\n  12 (van_der_berg_jo)\n  anon_x7Kq2\n" in said
    before = snapshot(course.root)
    assert "5 unchanged" in run(course, download)
    assert snapshot(course.root) == before

    run(course, {f"hoppergrace_LATE_15_906_{NOTEBOOK}": b"hidden"})
    assert "anon_x7Kq2" not in course.students() and submitted(course)["15"] == {NOTEBOOK: b"hidden"}


def test_blackboard_takes_the_latest_attempt_with_its_time(course):
    run(
        course,
        blackboard("s_1", "Ada Lovelace", "09-00-00", b"early")
        | blackboard("s_1", "Ada Lovelace", "21-30-00", b"later")
        | blackboard("s_1", "Ada Lovelace", "22-00-00")
        | blackboard("s_02", "Bo Li", "09-00-00", b"bo", zone="CST"),
    )
    assert submitted(course) == {
        "s_1": {NOTEBOOK: b"later", "timestamp.txt": b"2030-03-02 02:30:00 UTC\n"},
        "s_02": {NOTEBOOK: b"bo", "timestamp.txt": b"2030-03-01 09:00:00\n"},  # three zones are called CST
    }
    assert earlier(course, "s_1") == {b"early"}
    run(course, blackboard("s_02", "Bo Li", "09-00-00", b"bo", zone="CST"), zone="America/Chicago")
    assert submitted(course)["s_02"]["timestamp.txt"] == b"2030-03-01 15:00:00 UTC\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([f"class/ada/{NOTEBOOK}", f"class/bo/{PRACTICE}/{NOTEBOOK}"], {"ada": [NOTEBOOK], "bo": [NOTEBOOK]}),
        ([f"ada/{NOTEBOOK}", f"ada/.ipynb_checkpoints/{NOTEBOOK}", "ada/h.py"], {"ada": [NOTEBOOK, "h.py"]}),
        (
            ["in/007.ipynb", f"in/ada_1_{NOTEBOOK}", f"in/{PRACTICE}-bo (1).ipynb", f"in/{NOTEBOOK}"],
            {"007": ["007.ipynb"], "ada_1": [f"ada_1_{NOTEBOOK}"], "bo": [f"{PRACTICE}-bo (1).ipynb"]},
        ),
        (
            ["Al/x.ipynb", "al/x.ipynb", "al/X.ipynb", "al/x.ipynb/y"],
            {"Al": ["x.ipynb"], "al-2": ["X.ipynb", "x (2).ipynb", "x (3).ipynb/y"]},
        ),
    ],
)
def test_plain_folders(course, files, expected):
    path = saved(course, dict.fromkeys(files, b"{}"))
    collect(course, PRACTICE, path)
    assert {student: sorted(own) for student, own in submitted(course).items()} == expected


def test_an_unpacked_download_is_the_same_as_its_zip(course, tmp_path):
    files = {moodle("Ada Lovelace", 5): b"ada", f"Bo Li_6_assignsubmission_file_{NOTEBOOK}": b"bo"}
    zipfile.ZipFile(saved(course, files)).extractall(tmp_path / "unpacked" / "RL-lab-77")
    (tmp_path / "unpacked" / "link.ipynb").symlink_to(course.root / "secret.txt")
    assert "link.ipynb: it is a link" in str(collect(course, PRACTICE, tmp_path / "unpacked"))
    assert notebooks(course) == {"ada-lovelace": b"ada", "bo-li": b"bo"}
    assert "2 unchanged" in run(course, files)


@pytest.mark.parametrize(
    "download",
    [
        lambda n, work: {f"ada_1_{n}_{NOTEBOOK}": work},
        lambda n, work: zipped({moodle("Ada", 1): work}, date=(2030, 3, n, 0, 0, 0)),
        lambda n, work: blackboard("ada", "Ada", f"0{n}-00-00", work),
    ],
)
def test_an_older_download_never_displaces_a_newer(course, download):
    run(course, download(2, b"second"))
    assert "1 older" in run(course, download(1, b"first"))
    assert "1 replaced" in run(course, download(3, b"third"))
    assert "1 older" in run(course, download(2, b"second"))
    ((student, work),) = notebooks(course).items()
    assert (work, earlier(course, student)) == (b"third", {b"first", b"second"})
    run(course, download(1, b"first"), replace=[student])
    assert notebooks(course) == {student: b"first"} and b"third" in earlier(course, student)


def test_what_a_person_placed_or_repaired_stays(course):
    hand_in(course, "1", b"by hand")
    download = {f"ada_1_8_{NOTEBOOK}": b"ada", f"bo_2_9_{NOTEBOOK}": b"cut off"}
    assert "1 placed by hand" in run(course, download)
    hand_in(course, "2", b"repaired")
    run(course, download)
    assert notebooks(course) == {"1": b"by hand", "2": b"repaired"} and earlier(course, "1") == {b"ada"}
    run(course, download, replace=["1"])
    assert notebooks(course)["1"] == b"ada" and b"by hand" in earlier(course, "1")


def test_moodle_students_keep_their_identity_though_their_ids_change(course):
    run(course, {moodle("Zoë Müller", 1): b"zoe", moodle("Wei Li", 2): b"wei"})
    nfd = unicodedata.normalize("NFD", moodle("Zoë Müller", 2)).encode()
    unmarked = zipped({"?" * len(nfd): b"zoe", moodle("Li Wei", 1): b"li"}).replace(b"?" * len(nfd), nfd)
    run(course, unmarked, NEXT)
    assert notebooks(course, NEXT) == {"zoe-muller": b"zoe", "li-wei": b"li"}
    dos = moodle("Zoë Müller", 2).encode("cp437")
    assert "1 unchanged" in run(course, zipped({"?" * len(dos): b"zoe"}).replace(b"?" * len(dos), dos), NEXT)
    assert course.students() == ["li-wei", "wei-li", "zoe-muller"]


def test_namesakes_are_kept_apart_and_then_followed_by_their_addresses(course):
    first = saved(course, worksheet((1, "Ann Lee", "a@x.edu"), (2, "Ann Lee", "b@x.edu")), "first.csv")
    run(course, {moodle("Ann Lee", 1): b"a", moodle("Ann Lee", 2): b"b"}, sheet=first)
    later = {moodle("Ann Lee", 7): b"b", moodle("Ann Lee", 8): b"a"}
    assert "These share a name" in run(course, later, NEXT)
    assert len(course.students()) == 4
    with pytest.raises(CourseError, match="Each assignment has its own worksheet"):
        run(course, later, NEXT, sheet=first)
    run(course, later, NEXT, sheet=saved(course, worksheet((7, "Ann Lee", "B@x.edu"), (8, "Ann Lee", "a@x.edu")), "w"))
    assert notebooks(course, NEXT) == notebooks(course) == {"ann-lee": b"a", "ann-lee-2": b"b"}
    with course.gradebook() as gradebook:
        assert len(gradebook.students) == 2


def test_a_roster_names_the_folders_but_a_number_alone_does_not(course):
    roster = "id,first name,last name\n007,Ada,Lovelace\n42,Bo,Li\n8,Ann,Lee\n9,Ann,Lee\n"
    assert "4 are new" in str(enrol(course, read_roster(saved(course, roster, "class.csv"))))
    run(course, {f"{name}_5_{NOTEBOOK}": name.encode() for name in ("lovelaceada_42", "libo_77", "leeann_78")})
    assert notebooks(course) == {"007": b"lovelaceada_42", "42": b"libo_77", "78": b"leeann_78"}


def test_a_canvas_sheet_settles_what_names_alone_could_not(course):
    def enrolled(text):
        return str(enrol(course, read_roster(saved(course, text, "class.csv"))))

    enrolled("id,name\n007,Bob Ross\n008,Ann Lee\n")
    run(course, {f"leeann_52_2_{NOTEBOOK}": b"another Ann"})
    assert "(export --sheet):\n  51 (rossrobert)" in run(course, {f"rossrobert_51_1_{NOTEBOOK}": b"bob"}, NEXT)
    run(course, {f"rossrobert_51_3_{NOTEBOOK}": b"bob", f"leeann_53_4_{NOTEBOOK}": b"ann"})
    assert notebooks(course) == {"008": b"another Ann", "51": b"bob", "53": b"ann"}
    sheet = 'Student,ID,SIS User ID,SIS Login ID\n"Ross, Robert",51,7,r\n"Lee, Ann",52,9,a\n"Lee, Ann",53,8,b\n'
    assert "51 -> 007" in enrolled(sheet)
    assert notebooks(course) == {"007": b"bob", "008": b"ann", "52": b"another Ann"}
    assert notebooks(course, NEXT) == {"007": b"bob"}
    with course.gradebook() as gradebook:
        assert {each.id: each.lms_user_id for each in gradebook.students} == {"007": "51", "008": "53", "52": "52"}
    assert "->" not in enrolled(sheet)


@pytest.mark.parametrize("is_graded", [False, True])
def test_an_extension_is_no_work_and_does_not_keep_one_student_two(course, is_graded):
    enrol(course, read_roster(saved(course, "id,name\n007,Bob Ross\n", "class.csv")))
    due(course, PRACTICE, "2030-03-01 17:00 UTC")
    due(course, PRACTICE, "2030-03-02 17:00 UTC", "007")
    run(course, {f"rossrobert_51_3_{NOTEBOOK}": b"bob"})
    if is_graded:
        with course.gradebook() as gradebook:
            gradebook.add_submission(PRACTICE, "51")
    enrol(course, read_roster(saved(course, 'Student,ID,SIS User ID,SIS Login ID\n"Ross, Robert",51,7,r\n', "c.csv")))
    assert notebooks(course) == {"007": b"bob"}
    with course.gradebook() as gradebook:
        (submission,) = gradebook.assignment_submissions(PRACTICE)
        assert (submission.student_id, submission.duedate.day, len(submission.notebooks)) == ("007", 2, is_graded)


def test_a_moodle_worksheet_parts_a_newcomer_from_the_rosters_namesake(course):
    enrol(course, read_roster(saved(course, "id,name,email\n008,Ann Lee,a@x.edu\n", "class.csv")))
    download = {moodle("Ann Lee", 2): b"another Ann", moodle(". Sukarno", 3): b"one name"}
    assert "New to the course" not in run(course, download) and "008" in notebooks(course)
    sheet = worksheet(
        (1, "Ann Lee", "a@x.edu"), (2, "Ann Lee", "b@x.edu"), (3, ". Sukarno", "s@x.edu", "1/3/2030 9:00")
    )
    assert "Sukarno: '1/3/2030 9:00'" in run(course, download, sheet=saved(course, sheet, "sheet.csv"))
    assert notebooks(course) == {"ann-lee": b"another Ann", "sukarno": b"one name"}


def test_a_students_own_zip_and_names_that_lead_elsewhere(course, tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = stat.S_IFLNK << 16
    outside = ["../../../../out.py", f"{tmp_path}/out.py", "..\\..\\out.py", "C:/out.py"]
    inner = {"work.zip": zipped({f"td/{NOTEBOOK}": b"ada"}), "env/pyvenv.cfg": b"", "env/x.py": b"", link: b"/"}
    data, deep = zipped({"a.csv": b"1"}), {NOTEBOOK: b"deep"}
    for _ in range(4):
        deep = {"in.zip": zipped(deep)}
    said = run(
        course,
        {
            "ada_1_1_all.zip": zipped(inner | dict.fromkeys(outside, b"x") | {"data.zip": data}),
            "bo_2_2_cut.zip": data[:40],
            "cy_3_3_in.zip": deep["in.zip"],
            f"../di_4_4_{NOTEBOOK}": b"x",
        },
    )
    work = submitted(course)
    assert work["1"] == {f"td/{NOTEBOOK}": b"ada", "data.zip": data}
    assert (list(work["2"]), list(work["3"]), len(work)) == (["cut.zip"], ["in.zip"], 3)
    assert said.count("leads outside") == 5 and said.count("cannot be opened") == 2 and "it is a link" in said
    assert not list(tmp_path.rglob("out.py"))


def test_limits(course, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 1 << 20)
    monkeypatch.setattr(archive, "ANY_RATIO_BELOW", 2 << 20)
    bomb = zipped({NOTEBOOK: b"ada", "zeros.py": bytes(3 << 20)})
    said = run(course, {"ada_1_1_a.zip": bomb, f"bo_2_2_{NOTEBOOK}": bytes(3 << 20)})
    assert submitted(course) == {"1": {NOTEBOOK: b"ada"}, "2": {}} and said.count("past 1 MB") == 2
    with pytest.raises(CourseError, match="past its limit"):
        run(course, {f"s_{n}_{n}_{NOTEBOOK}": bytes(1 << 20) for n in range(3, 6)})
    monkeypatch.setattr(archive, "MAX_ENTRIES", 2)
    with pytest.raises(CourseError, match="more than 2 files"):
        run(course, {f"s_{n}_{n}_{NOTEBOOK}": b"{}" for n in range(3, 6)})
    assert course.students() == ["1", "2"]


def test_slips_are_refused_before_anything_is_placed(course, right):
    whole_class = {f"s_{n}_{n}_{NOTEBOOK}": right for n in range(1, 4)}
    for content, options, message in [
        (whole_class, {"lesson": course.lessons()[0]}, "are 04_td, not"),
        ({"submissions.zip": zipped(whole_class)}, {}, "Collect that zip itself"),
        (zipped(whole_class)[:-30], {}, "Download it again"),
        ({f"Lab_4_s_1_attempt_2030-03-01-09-00-00_{NOTEBOOK}": right}, {}, "No receipt tells"),
        ({"notes.txt": b""}, {}, "notes.txt"),
        (whole_class, {"zone": "CEST"}, "such as Europe/Berlin"),
    ]:
        with pytest.raises(CourseError, match=message):
            run(course, content, **options)
    with pytest.raises(CourseError, match="overlaps submitted/"):
        collect(course, PRACTICE, course.root)
    assert course.students() == []
