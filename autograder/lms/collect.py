"""A download becomes submitted/STUDENT/LESSON/, one student at a time."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from pathlib import Path
from zoneinfo import available_timezones

from autograder import CourseError
from autograder.course import Course
from autograder.grading.handin import Unreadable, is_notebook, likeliest_lesson, read_cells
from autograder.grading.lateness import Receipt
from autograder.lms import System
from autograder.lms.archive import Unpacked, opened
from autograder.lms.directory import Directory
from autograder.lms.downloads import PATTERNS, Attempt, Attempts, sort_out
from autograder.lms.names import Person
from autograder.lms.placing import Outcome, fingerprint, keep, place
from autograder.lms.sheet import Sheet
from autograder.lms.worksheet import participants, time_in
from autograder.summary import Summary
from autograder.times import offsets_of

SAMPLE, ENOUGH = 8, 3  # hand-ins that are read to see whether this is another lesson's download
UNPLACED = "Not placed. To grade one of these, copy it to submitted/STUDENT/{lesson}/:"
HEADINGS = {
    Outcome.REPLACED: "Replaced by a later attempt. The earlier one is in attempts/:",
    Outcome.OLDER: "Older than what was collected before, so put in attempts/. To use one: --replace STUDENT",
    Outcome.BY_HAND: "Placed or edited by hand, so the download's are in attempts/. To use one: --replace STUDENT",
}
NAMESAKES = "These share a name. To follow each across lessons, give Moodle's worksheet to collect or export (--sheet):"
NEWCOMERS = "New to the course. If one is here under another name, your LMS's sheet will join the two (export --sheet):"
UNTIMED = "The worksheet has no clear time for these. Use it as Moodle gave it, or put the time in timestamp.txt:"


def collect(
    course: Course,
    lesson: str,
    path: Path,
    sheet: Path | None = None,
    zone: str | None = None,
    replace: Collection[str] = (),
) -> Summary:
    _check_arguments(course, path, zone)
    summary, outcomes = Summary(), Counter[Outcome]()

    def refuse(name: str, why: str) -> None:
        summary.add(UNPLACED.format(lesson=lesson), f"{name}: {why}.")

    with opened(path, refuse) as files, course.gradebook() as gradebook:
        system, attempts = sort_out(files, lesson, course.lessons(), refuse)
        if not attempts:
            summary.lines.append(f"Give the zip from your LMS, or a folder of STUDENT/{lesson}.ipynb or STUDENT.ipynb.")
            raise CourseError(f"No hand-in was found in {path}.\n{summary}")
        _check_contents(course, lesson, path, system, attempts)
        if sheet:
            attempts = _with_worksheet(system, attempts, Sheet(sheet), lesson, summary)
        directory = Directory(course, gradebook, summary)
        if zone:
            directory.remember("time zone", zone)
        zone = directory.recall("time zone", "")
        known = set(directory.students)
        students = directory.enrol(list(attempts), lesson)
        if unknown := set(replace) - set(students.values()):
            raise CourseError(f"{min(unknown)} has no hand-in in {path}. Give --replace a folder's name in submitted/.")
        if system is System.CANVAS:
            _unmask(directory, lesson, attempts, students)
        for person in filter(attempts.get, attempts):
            student, label = students[person], directory.label(students[person])
            for attempt in attempts[person]:
                work = Unpacked(attempt.files, course.layout.ignore, refuse)
                receipt = _receipt(system, attempt, fingerprint(work), zone)
                if attempt is not attempts[person][0]:
                    keep(course.attempts(lesson, student), work, receipt)
                    continue
                outcome = place(course, lesson, student, work, receipt, force=student in replace)
                outcomes[outcome] += 1
                if outcome in HEADINGS:
                    summary.add(HEADINGS[outcome], label)
                if outcome is not Outcome.OLDER:
                    _note(summary, label, work, attempts[person])
                    link = directory.links[lesson, system, person.key]
                    if attempt.order >= _attachment_id(link.file):
                        directory.link(link._replace(file=attempt.attachment or link.file))
        directory.db.commit()
    if system is System.MOODLE and not sheet:
        names = Counter(details.name.casefold() for details in directory.students.values())
        for person, student in students.items():
            if person.name and names[person.name.casefold()] > 1:
                summary.add(NAMESAKES, f"{student}: {person.name}, participant {person.key}")
    if (known & directory.students.keys()) - set(students.values()):  # else no newcomer can be one of them
        for student in sorted(set(students.values()) - known):
            summary.add(NEWCOMERS, directory.label(student))
    counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome if outcomes[outcome])
    summary.lines += [f"{lesson}, from {system}: {counts}.", f"Next: rlcourse grade {lesson}"]
    return summary


def _check_arguments(course: Course, path: Path, zone: str | None) -> None:
    submitted = course.folder("submitted", ".").resolve()
    if submitted.is_relative_to(path.resolve()) or path.resolve().is_relative_to(submitted):
        raise CourseError(f"{path} overlaps submitted/. Collect from a folder of its own; submitted/ needs only grade.")
    if zone and not (zone == "UTC" or ("/" in zone and zone in available_timezones())):
        raise CourseError(f"No time zone is called {zone!r}. Name a place, such as Europe/Berlin or America/Chicago.")


def _check_contents(course: Course, lesson: str, path: Path, system: System, attempts: Attempts) -> None:
    """Two slips that would displace a whole class's work."""

    def lesson_of(name: str, content: bytes) -> str | None:
        with suppress(Unreadable):
            return likeliest_lesson(read_cells(name, content))
        return None

    found = []
    for latest, *_ in islice(attempts.values(), SAMPLE):
        work = Unpacked(latest.files, course.layout.ignore, lambda *_: None)
        notebooks = [name for name in work if is_notebook(name)]
        owners = {match[0] for name in notebooks for each in PATTERNS.values() if (match := each.match(name))}
        if system is System.PLAIN and len(owners) >= ENOUGH:
            raise CourseError(f"{latest.files[0].name} in {path} is a whole class's download. Collect that zip itself.")
        found += [lesson_of(name, work[name]) for name in notebooks[:1]]
    own = lesson_of(lesson, course.notebook("source", lesson).read_bytes())
    if len(found) >= ENOUGH and len(set(found)) == 1 and found[0] not in (None, own):
        raise CourseError(f"The notebooks in {path} are {found[0]}, not {lesson}. Use: rlcourse collect {found[0]}")


def _with_worksheet(system: System, attempts: Attempts, sheet: Sheet, lesson: str, summary: Summary) -> Attempts:
    """Those who handed nothing in come too, so that a namesake among them is known."""
    if system is not System.MOODLE:
        raise CourseError(
            f"collect takes --sheet only with a Moodle download, and this is from {system}. Leave it out."
        )
    handed_in = {person.key: person for person in attempts}
    rows = participants(sheet, {key: person.name for key, person in handed_in.items()}, lesson)
    described: Attempts = {person: own for person, own in attempts.items() if person.key not in rows}
    for key, (row, person) in rows.items():
        if key in handed_in:
            clock = attempts[handed_in[key]][0].clock = time_in(row[sheet.time_column])
            if clock is None:
                summary.add(UNTIMED, f"{person.name or key}: {row[sheet.time_column]!r}")
            person = person if person.name else handed_in[key]
        described[person] = attempts[handed_in[key]] if key in handed_in else []
    return described


def _unmask(directory: Directory, lesson: str, attempts: Attempts, students: dict[Person, str]) -> None:
    """An attachment keeps its id when Canvas stops hiding whose it is."""
    masked = {_attachment_id(link.file): link for link in directory.links_of(lesson) if link.key.startswith("anon_")}
    for person, (latest, *_) in attempts.items():
        link = masked.get(_attachment_id(latest.attachment)) if latest.attachment else None
        if link and link.student != students[person]:
            directory.move([lesson], link.student, students[person])


def _attachment_id(name: str) -> int:
    return int(match["attachment"]) if (match := PATTERNS[System.CANVAS].fullmatch(name)) else 0


def _receipt(system: System, attempt: Attempt, digest: str, zone: str | None) -> Receipt:
    """The time is written in UTC if its zone is certain, and otherwise without one."""
    if attempt.clock is None:
        return Receipt(digest, system, attempt.order, stamp=attempt.stamp, late=attempt.late)
    stamp = str(attempt.clock)
    for name in filter(None, () if attempt.clock.tzinfo else (attempt.zone, zone)):
        with suppress(ValueError, OverflowError):
            (offset,) = offsets_of(name, attempt.clock)
            stamp = f"{attempt.clock - offset} UTC"
            break
    return Receipt(digest, system, attempt.order, str(attempt.clock), stamp)


def _note(summary: Summary, label: str, work: Unpacked, attempts: list[Attempt]) -> None:
    if len(attempts) > 1:
        summary.add("Several attempts. The latest is taken, and the others are in attempts/:", label)
    if attempts[0].late:
        summary.add("Late, says Canvas:", label)
    if not any(map(is_notebook, work)):
        summary.add("No notebook, so no score until you get one:", label)
