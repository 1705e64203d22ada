"""Code as tokens, so that layout does not matter and text that fails to parse can still be compared."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

TOKEN = re.compile(r'''(#[^\n]*|""".*?"""|\'\'\'.*?\'\'\')|(\w+|\S)''', re.S)
WORD = re.compile(r"\w+")
RUN, PHRASE = 4, 3  # tokens of code, and words of a comment

Tokens = tuple[str, ...]


class Code(NamedTuple):
    tokens: Tokens  # with the names, and without the comments
    comments: tuple[str, ...]  # docstrings too


@functools.lru_cache(maxsize=64)
def read(source: str) -> Code:
    found = TOKEN.findall(source)
    return Code(
        tuple(token for _, token in found if token),
        tuple(" ".join(comment.strip("#\"'").split()) for comment, _ in found if comment),
    )


def runs(tokens: Sequence[str], length: int = RUN) -> set[Tokens]:
    return set(zip(*(tokens[start:] for start in range(length)), strict=False))


def phrases(text: str) -> set[Tokens]:
    return runs(WORD.findall(text.lower()), PHRASE)


def spaced(tokens: Sequence[str]) -> str:
    """A form in which `in` finds whole tokens."""
    return f" {' '.join(tokens)} "
