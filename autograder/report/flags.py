"""Signs of copying, for a person to look at. They never touch a score.

Short right answers look alike, so sameness alone is no sign: it must be sameness that this class makes unlikely.
Answers are grouped by hashing, and each is compared with a few others at most, so the cost is linear in the class.
"""

import ast
import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from autograder.grading.lesson import statements
from autograder.report import text
from autograder.report.given import Given
from autograder.report.text import Tokens
from rlcourse.exercises.by_hand import normal_id

UNLIKELY = 1e-3  # the chance that any classmate would share a student's answers, below which they are flagged
LEAST_RUNS = 12  # an answer with fewer runs of code that the lesson lacks counts for nothing
LARGEST_GROUP = 12  # more students with one answer are not compared on account of it
ENOUGH_PHRASES = 6  # a sentence of eight words
RARE_AMONG = 2  # different answers that hold a phrase: the shared one, and a copy with changes

Group = tuple[str, ...]
Versions = dict[Tokens, dict[str, str]]  # an exercise's answers: by code, each student's source


class Sign(StrEnum):
    SAME_ID = "The same hand-trace id"
    SAME_CODE = "The same unusual code"
    SAME_COMMENTS = "The same code and comments"
    REFERENCE = "Code from the reference"


class Flag(NamedTuple):
    sign: Sign
    students: Group
    shared: dict[str, str]  # the text, by answer cell


class Flags:
    """Give it each hand-in with `add`, then ask what it `found`."""

    def __init__(self, given: Given) -> None:
        self._given = given
        self._ids: dict[str, list[str]] = defaultdict(list)
        self._answers: dict[str, Versions] = defaultdict(dict)
        self._pasted: dict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)

    def add(self, student: str, answers: Mapping[str, str], other_code: Iterable[str] = ()) -> None:
        if typed := _typed_id(answers.get("student_id", "")):
            self._ids[typed].append(student)
        functions = {name: source for name, source in answers.items() if source and name in self._given.functions}
        if pasted := self._given.pasted({**functions, "other cells": "\n\n".join(other_code)}):
            self._pasted[tuple(pasted.items())].append(student)
        for name, source in functions.items():
            if name not in pasted:  # that explains any sameness
                self._answers[name].setdefault(text.read(source).tokens, {})[student] = source

    def found(self) -> list[Flag]:
        shared_ids = {f"student_id = {typed!r}": tuple(who) for typed, who in self._ids.items() if who[1:]}
        ids = [Flag(Sign.SAME_ID, who, {"student_id": line}) for line, who in shared_ids.items()]
        classmates = {flag.students: flag for flag in [*self._same_comments(), *self._same_code()]}
        pasted = [Flag(Sign.REFERENCE, tuple(who), dict(cells)) for cells, who in self._pasted.items()]
        return [*ids, *sorted(classmates.values(), key=lambda flag: -len(flag.shared)), *pasted]

    def _same_code(self) -> Iterator[Flag]:
        """Students who agree, token for token, in more exercises than chance allows."""
        held: dict[str, dict[_Shared, None]] = defaultdict(dict)  # by student, in the lesson's order
        pairs: set[tuple[str, str]] = set()
        for name, versions in self._answers.items():
            sizes = Counter(map(len, versions.values()))
            answered = sum(map(len, versions.values()))
            # Good-Turing: how many more students would write an answer that has been seen once.
            unseen = min(1.0, 2 * max(1, sizes[2]) / (sizes[1] + 1))
            for tokens, sources in versions.items():
                if len(sources) > 1 and len(text.runs(tokens) - self._given.runs) >= LEAST_RUNS:
                    shared = _Shared(name, next(iter(sources.values())), (len(sources) - 2 + unseen) / answered)
                    for student in sources:
                        held[student][shared] = None
                    pairs.update(combinations(sources, 2) if len(sources) <= LARGEST_GROUP else ())
        size = len({student for each in self._answers.values() for sources in each.values() for student in sources})
        groups: dict[tuple[_Shared, ...], set[str]] = defaultdict(set)
        for one, other in sorted(pairs):
            both = tuple(shared for shared in held[one] if shared in held[other])
            if both[1:] and size * math.prod(shared.chance for shared in both) < UNLIKELY:
                groups[both] |= {one, other}
        for both, who in groups.items():
            yield Flag(Sign.SAME_CODE, tuple(sorted(who)), {shared.name: shared.source for shared in both})

    def _same_comments(self) -> Iterator[Flag]:
        """Students with the same code who also share words that hardly anyone else wrote."""
        phrases: Counter[Group] = Counter()
        shared: dict[Group, dict[str, str]] = defaultdict(dict)
        for name, versions in self._answers.items():
            writers = {tokens: _writers(sources) for tokens, sources in versions.items()}
            counts = Counter(p for comments in writers.values() for p in set().union(*map(text.phrases, comments)))
            for tokens, comments in writers.items():
                names = {token.lower() for token in tokens}
                for comment, who in comments.items():
                    unusual = text.phrases(comment) - self._given.phrases if who[1:] else ()
                    if rare := sum(counts[each] <= RARE_AMONG and _is_prose(each, names) for each in unusual):
                        group = tuple(sorted(who))
                        phrases[group] += rare
                        shared[group][name] = versions[tokens][who[0]]
        return (Flag(Sign.SAME_COMMENTS, who, shared[who]) for who in phrases if phrases[who] >= ENOUGH_PHRASES)


class _Shared(NamedTuple):
    name: str
    source: str
    chance: float  # that a given classmate would write it too


def _writers(sources: dict[str, str]) -> dict[str, list[str]]:
    """The students, by comment."""
    writers = defaultdict(list)
    for student, source in sources.items():
        for comment in dict.fromkeys(text.read(source).comments):
            writers[comment].append(student)
    return writers


def _is_prose(phrase: Tokens, names: set[str]) -> bool:
    """A formula in a comment is what anyone would write."""
    return sum(word.isalpha() and len(word) > 1 and word not in names for word in phrase) >= 2


def _typed_id(source: str) -> str:
    for statement in reversed(statements(source)):
        match statement:
            case ast.Assign([ast.Name("student_id")], value) | ast.AnnAssign(ast.Name("student_id"), value=value):
                match value:
                    case ast.Constant(typed) | ast.Call(ast.Name("str"), [ast.Constant(typed)]):
                        with contextlib.suppress(ValueError):  # a number too long for `str`
                            return "" if typed is ... else normal_id(typed)
                return ""
    return ""
