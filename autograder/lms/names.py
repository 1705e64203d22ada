"""People, and their names and ids, compared whatever their case, accents, punctuation and leading zeros."""

import re
import unicodedata
from typing import NamedTuple

from autograder.lms import System


class Person(NamedTuple):
    """Someone as one download or sheet has them."""

    system: System
    key: str  # that system's id for them
    first: str = ""
    last: str = ""
    email: str = ""
    ids: tuple[str, ...] = ()  # any others, such as a login or a student number

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()


class Link(NamedTuple):
    """That a system's key meant this student, in a lesson's download or, with no lesson, in a roster."""

    lesson: str
    system: str
    key: str
    student: str
    name: str = ""
    email: str = ""
    file: str = ""  # the name of Canvas's attachment, which its feedback must bear


class Details(NamedTuple):
    """A student as the gradebook has them."""

    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return f"{self.first_name or ''} {self.last_name or ''}".strip()


def first_and_last(name: str) -> tuple[str, str]:
    """Of "Ada Lovelace" or "Lovelace, Ada"."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def words(text: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f'’`]", "", unicodedata.normalize("NFKD", text).casefold())
    spaced = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in bare)
    return unicodedata.normalize("NFC", spaced).split()


def squashed(text: str) -> str:
    return "".join(words(text))


def spellings(first: str, last: str) -> set[str]:
    """Canvas writes Ada Lovelace as lovelaceada."""
    return {squashed(first + last), squashed(last + first)} - {""}


def is_within(one: str, other: str) -> bool:
    """One name is the other, give or take a prefix or a middle name. An empty name fits any."""
    return any(all(word in squashed(b) for word in words(a)) for a, b in ((one, other), (other, one)))


def overlap(one: str, other: str) -> bool:
    """The names have a part in common, as Bob Smith has with smithrobert."""
    parts = (word in squashed(b) for a, b in ((one, other), (other, one)) for word in words(a) if len(word) > 2)
    return is_within(one, other) or any(parts)


def folded(key: str) -> str:
    """An id or address, after what spreadsheets and file systems may do to one."""
    key = unicodedata.normalize("NFC", key).casefold()
    return digits[1] if (digits := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", key)) else key


def file_name(text: str) -> str:
    """Text as one part of a path on any system, and as one that is not hidden."""
    text = "".join(each if each.isprintable() else "_" for each in unicodedata.normalize("NFC", text))
    text = re.sub(r'[<>:"/\\|?*]', "_", text).strip(". ")
    while len(text.encode()) > 200:
        text = text[: len(text) // 3] + text[-len(text) // 3 :]
    return text or "_"
