"""A known mistake is the reference seen through a small distortion."""

import functools
import inspect
import re
from collections.abc import Collection, Sequence

from rlcourse.call_graph import Function, uses


class Edit:
    """The reference with its text changed: `Edit(old, new)`, or `Edit(old, new, old2, new2, ...)`.

    Each `old` must occur in the function or in a reference helper that it calls, and is replaced everywhere.
    `old` lies within one line. `new` may hold more lines, which are indented like that one.
    """

    def __init__(self, *texts: str) -> None:
        self.replacements = tuple(zip(texts[::2], texts[1::2], strict=True))

    def __add__(self, other: "Edit") -> "Edit":
        return Edit(*(text for pair in self.replacements + other.replacements for text in pair))

    def __repr__(self) -> str:
        return f"Edit{self.replacements}"


def each(old: str, *news: str) -> list[Edit]:
    """One edit for each replacement."""
    return [Edit(old, new) for new in news]


class Raises:
    """A mistake that shows as an error: `pattern` is searched for in the error's text and the student's line."""

    def __init__(self, pattern: str) -> None:
        self.pattern = re.compile(pattern, re.DOTALL)


Version = Edit | Raises | Function


class Mistake:
    """`does` completes "Your results match a version that ...", and `why` says what is wrong with that.

    Each of `versions` is one way in which the mistake shows: an `Edit`, a function with the exercise's
    arguments, or `Raises`. The texts explain; they never give the line to type.
    """

    def __init__(self, name: str, does: str, why: str, *versions: Version, section: str = "") -> None:
        self.name, self.does, self.why, self.versions, self.section = name, does, why, versions, section

    def with_versions(self, *versions: Version) -> "Mistake":
        """The same mistake and section, with other ways of showing."""
        return Mistake(self.name, self.does, self.why, *versions, section=self.section)

    def also(self, *versions: Version) -> "Mistake":
        """The same mistake, with more ways of showing."""
        return self.with_versions(*self.versions, *versions)

    def after(self, first: Edit) -> "Mistake":
        """The same mistake, with its edits made to the text that `first` gives."""
        return self.with_versions(*(first + each if isinstance(each, Edit) else each for each in self.versions))

    def shown_by(self, *versions: Version) -> "Mistake":
        """The same mistake, as it shows in another exercise."""
        return Mistake(self.name, self.does, self.why, *versions)


def only(mistakes: Sequence[Mistake], names: Collection[str]) -> list[Mistake]:
    """Those with these names. A name that none of them has is an error, so that a renaming cannot go unnoticed."""
    if unknown := set(names) - {mistake.name for mistake in mistakes}:
        raise LookupError(f"None of these mistakes is named {', '.join(sorted(unknown))}.")
    return [mistake for mistake in mistakes if mistake.name in names]


def without(mistakes: Sequence[Mistake], names: Collection[str]) -> list[Mistake]:
    """All that `only` leaves out."""
    unwanted = only(mistakes, names)
    return [mistake for mistake in mistakes if mistake not in unwanted]


@functools.cache
def edited(function: Function, edit: Edit) -> Function:
    """`function` compiled again after `edit`."""
    functions = uses(inspect.unwrap(function))
    source = "\n".join(map(_source, functions))
    for old, new in edit.replacements:
        if old not in source:
            raise LookupError(f"{old!r} does not occur in {function.__name__} or its helpers.")
        source = "\n".join(_replace(line, old, new) for line in source.split("\n"))
    namespace = {name: value for each in functions for name, value in each.__globals__.items()}
    namespace["__name__"] = __name__
    exec(compile(source, f"<{function.__name__}, edited>", "exec"), namespace)
    return namespace[function.__name__]


def through(form: Function, *versions: Version) -> list[Version]:
    """The versions, with each edit made to `form`: another way of writing the exercise's function."""

    def variant(edit: Edit) -> Function:
        return lambda *arguments: edited(form, edit)(*arguments)

    return [variant(version) if isinstance(version, Edit) else version for version in versions]


def _replace(line: str, old: str, new: str) -> str:
    margin = line[: len(line) - len(line.lstrip())]
    return line.replace(old, new.replace("\n", "\n" + margin))


@functools.cache
def _source(function: Function) -> str:
    """Without its docstring, whose formula is not for editing."""
    return re.sub(r'\n *""".*?"""', "", inspect.getsource(function), count=1, flags=re.DOTALL)
