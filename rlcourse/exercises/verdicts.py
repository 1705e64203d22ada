"""What a failed check says."""

from dataclasses import dataclass, replace
from textwrap import fill, indent

WIDTH = 96


@dataclass(frozen=True)
class Failure:
    headline: str
    case: str = ""  # the smallest failing case, and what went wrong in it
    explanation: str = ""
    mistake: str | None = None  # a short name, if the cause is known

    def __str__(self) -> str:
        explanation = fill(self.explanation, WIDTH, break_on_hyphens=False)
        return "\n\n".join(filter(None, [self.headline, indent(self.case, "  "), explanation]))

    def without_case(self) -> "Failure":
        return replace(self, case="")


class CheckFailed(AssertionError):
    """`.mistake` is the short name of the cause, or None."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure
        self.mistake = failure.mistake

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through our code."""
        return [str(self.failure)]
