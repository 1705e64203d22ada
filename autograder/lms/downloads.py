"""Tell from a download's file names which system made it, and sort its files into each person's attempts."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from autograder import CourseError
from autograder.files import decoded
from autograder.grading.handin import STAMP_FILE
from autograder.lms import System
from autograder.lms.archive import DAMAGE, File, Refuse, is_work
from autograder.lms.names import Person, first_and_last, squashed

PATTERNS = {
    System.MOODLE: re.compile(r"(?:(?P<name>.*)_)?(?P<key>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"),
    # The word before the time is "attempt", in the instructor's language.
    System.BLACKBOARD: re.compile(r"(?P<head>.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"),
    System.CANVAS: re.compile(
        r"(?:(?P<name>.*?)_)??(?P<late>LATE_|(?<=_)late_)?(?P<key>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d*)"
        r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
    ),
}
RECEIPT_NAME = re.compile(r"[^:：]*[:：](?P<name>.*)\((?P<username>.+)\)")
RECEIPT_TIME = re.compile(r"\s(\d\d?):(\d\d):(\d\d)\b.*\s(?P<zone>[A-Z]{3,5})$")
Named = list[tuple[File, re.Match[str]]]


@dataclass
class Attempt:
    files: list[File]
    order: float
    clock: datetime | None = None
    zone: str = ""
    stamp: str = ""  # a plain folder's own timestamp.txt
    late: bool | None = False
    attachment: str = ""  # the name that Canvas gave its notebook


Attempts = dict[Person, list[Attempt]]  # the latest first


def _system_of(files: list[File], lesson: str) -> System:
    """The one that named most of the notebooks."""
    work = [file for file in files if is_work(file.name)] or files
    votes = Counter(found[0] if (found := _match(file, lesson)) else System.PLAIN for file in work)
    return max(System, key=lambda system: votes[system]) if votes else System.PLAIN


def sort_out(files: list[File], lesson: str, lessons: Collection[str], refuse: Refuse) -> tuple[System, Attempts]:
    system = _system_of(files, lesson)
    if system is System.PLAIN:
        return system, dict(_plain(files, lesson, lessons, refuse))
    named: Named = []
    for file in files:
        found = _match(file, lesson)
        if found and found[0] is system:
            named.append(found[1:])
        else:
            refuse(file.name, f"{system} does not name a hand-in so")
    if system is System.CANVAS:
        return system, dict(_canvas(named, lesson, refuse))
    return system, dict(_moodle(named) if system is System.MOODLE else _blackboard(named, refuse))


def _match(file: File, lesson: str) -> tuple[System, File, re.Match[str]] | None:
    """The file comes back with its place in the hand-in."""
    for depth, part in enumerate(file.parts, start=1):
        for system, pattern in PATTERNS.items():
            if not (match := pattern.fullmatch(part)):
                continue
            below = file.parts[depth:]
            if system is System.CANVAS and (below or f"{match['attachment']}_{match['file']}".startswith(lesson)):
                continue  # as in hand-ins_2030_11_05/ or ada_123_10_dyna.ipynb
            own = match["file"] or match.groupdict().get("entry")
            return system, file._replace(parts=((own, *below) if own else below) or ("receipt.txt",)), match
    return None


def _grouped(named: Named, key: Callable[[re.Match[str]], str]) -> Iterable[tuple[str, Named]]:
    groups = defaultdict(list)
    for file, match in named:
        groups[key(match)].append((file, match))
    return groups.items()


def _canvas(named: Named, lesson: str, refuse: Refuse) -> Iterator[tuple[Person, list[Attempt]]]:
    for key, own in _grouped(named, lambda match: match["key"]):
        if len({squashed(match["name"] or "") for _, match in own}) > 1:
            for file, _ in own:
                refuse(file.name, f"files under different names have the Canvas id {key}")
            continue
        attempts: list[Attempt] = []
        copies: Counter[tuple[str, ...]] = Counter()
        for file, match in sorted(own, key=lambda each: -int(each[1]["attachment"] or 0)):
            # Canvas calls a file that it has seen before helpers-1.py, which could not be imported.
            name = re.sub(r"-\d+(?=\.\w+$)", "", file.parts[0])
            is_original = name.endswith(".py") or name.startswith(f"{lesson}.")
            parts = (name, *file.parts[1:]) if is_original else file.parts
            if copies[parts] == len(attempts):
                attempts.append(Attempt([], int(match["attachment"] or 0), late=bool(match["late"])))
            attempt = attempts[copies[parts]]
            attempt.files.append(file._replace(parts=parts))
            if match["attachment"] and not is_work(attempt.attachment):
                attempt.attachment = match.string
            copies[parts] += 1
        yield Person(System.CANVAS, key, last=own[0][1]["name"] or ""), attempts


def _moodle(named: Named) -> Iterator[tuple[Person, list[Attempt]]]:
    groups = dict(_grouped(named, lambda match: match["key"]))
    names = {key: (own[0][1]["name"] or "").replace("_", " ") for key, own in groups.items()}
    is_blind = set(names.values()) == {"Participant"} or (len(names) > 3 and len(set(names.values())) == 1)
    for key, own in groups.items():
        files = [file for file, _ in own]
        person = Person(System.MOODLE, key, *first_and_last("" if is_blind else names[key]))
        yield person, [Attempt(files, max(file.date for file in files), late=None)]


def _blackboard(named: Named, refuse: Refuse) -> Iterator[tuple[Person, list[Attempt]]]:
    """Both the title and the username in TITLE_USERNAME may hold underscores. The receipts tell where one ends."""
    groups = dict(_grouped(named, lambda match: match["head"]))
    titles, names, zones = set(), {}, {}
    for file, match in named:
        if not match["file"]:
            head, lines = match["head"], [line.strip() for line in _text(file).splitlines() if line.strip()][:6]
            for who in filter(None, map(RECEIPT_NAME.fullmatch, lines)):
                if head not in names and head.casefold().endswith(f"_{who['username'].casefold()}"):
                    titles.add(head[: -len(who["username"])])
                    names[head] = who["name"]
            for when in filter(None, map(RECEIPT_TIME.search, lines)):
                hour, *rest = match["time"].split("-")[3:]
                if (int(when[1]) % 12, when[2], when[3]) == (int(hour) % 12, *rest):
                    zones[head, match["time"]] = when["zone"]
    if len(titles) > 1:
        raise CourseError(f"This holds several assignments: {', '.join(sorted(titles))}. Collect each by itself.")
    if not titles and len(groups) == 1 and (head := min(groups)).count("_") > 1:
        raise CourseError(f"No receipt tells which part of {head} is the username. Keep Blackboard's .txt files.")
    title = titles.pop() if titles else os.path.commonprefix(list(groups)).rpartition("_")[0] + "_"
    for head, own in groups.items():
        attempts = []
        for time, sent in sorted(_grouped(own, lambda match: match["time"]), key=lambda each: each[0], reverse=True):
            try:
                clock = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                clock = None
            if clock is None or not head.startswith(title):
                for file, _ in sent:
                    refuse(file.name, "its name does not give this assignment, a username and a time")
                continue
            files = [file for file, match in sent if match["file"]] or [sent[0][0]]
            attempts.append(Attempt(files, 0, clock, zones.get((head, time), "")))
        if attempts:
            # An attempt that is only a comment does not withdraw the work before it.
            attempts.sort(key=lambda attempt: attempt.files[0].name.endswith(f"{attempt.clock:%H-%M-%S}.txt"))
            yield Person(System.BLACKBOARD, head.removeprefix(title), *first_and_last(names.get(head, ""))), attempts


def _plain(
    files: list[File], lesson: str, lessons: Collection[str], refuse: Refuse
) -> Iterator[tuple[Person, list[Attempt]]]:
    """STUDENT/..., STUDENT/LESSON/..., STUDENT.ipynb or STUDENT.zip, with or without the lesson's name."""
    owned, stamps = defaultdict(list), {}
    for file in _unwrapped(files, lesson, lessons, refuse):
        owner, *parts = file.parts
        if not parts:
            owner, parts = _owner(owner, lesson) if is_work(owner) else "", [owner]
        elif len(parts) > 1 and parts[0] in lessons and parts.pop(0) != lesson:
            refuse(file.name, "it is in another lesson's folder")
            continue
        if owner == "rlcourse":  # the package, from a lesson's own zip
            continue
        if not owner or owner in lessons:
            refuse(file.name, "its name does not say whose it is. Put it in a folder named after the student")
        elif parts == [STAMP_FILE]:
            stamps[owner] = _text(file)
        else:
            owned[owner].append(file._replace(parts=tuple(parts)))
    for owner, own in owned.items():
        yield Person(System.PLAIN, owner), [Attempt(own, max(file.date for file in own), stamp=stamps.get(owner, ""))]


def _owner(name: str, lesson: str) -> str:
    stem = re.sub(r"(?i)(?: ?\(\d+\)|-Copy\d+)?\.(?:ipynb.*|zip)$", "", name)
    stem = re.sub(rf"(?i)(?:^|[ _.+-]+){re.escape(lesson)}(?:-\d$|$|[ _.+-]+)", " ", stem).strip()
    return "" if re.fullmatch(r"(?i)untitled\d*", stem) else stem


def _unwrapped(files: list[File], lesson: str, lessons: Collection[str], refuse: Refuse) -> list[File]:
    """Without the folders that hold the whole class. One that holds a single student's work is that student's."""
    while True:
        work = [file.parts for file in files if is_work(file.name)]
        if len({parts[0] for parts in work}) != 1 or any(len(parts) == 1 for parts in work):
            return files
        loose = [parts[1] for parts in work if len(parts) == 2]
        nameless = sum(not _owner(name, lesson) for name in loose) + sum(parts[1] in lessons for parts in work)
        is_a_students = len(loose) == len(work) == 1 or 2 * nameless >= len(work)
        if is_a_students and work[0][0] not in lessons:
            return files
        for file in files:
            if file.parts[0] != work[0][0]:
                refuse(file.name, "it is not in a student's folder")
        files = [file._replace(parts=file.parts[1:]) for file in files if file.parts[0] == work[0][0]]


def _text(file: File) -> str:
    """Of a receipt or a timestamp.txt."""
    try:
        return decoded(file.read())[0].strip() if file.size < 1 << 20 else ""
    except DAMAGE:
        return ""
