"""What every exercise offers: observe an answer in the student's process, and judge it anywhere."""

from abc import ABC, abstractmethod
from typing import Any

from rlcourse.exercises.verdicts import Failure

Observation = Any  # JSON data

PUBLIC_SEED = 0  # of the visible checks


class Exercise(ABC):
    name: str
    section: str  # the lesson's heading that teaches it
    public_cases_count = False  # in grading too, for an exercise whose hidden check is more lenient

    @property
    def variable(self) -> str:
        """The notebook's name for the answer."""
        return self.name

    @abstractmethod
    def observe(self, answer: Any, seed: int, student_id: Any = None) -> Observation:
        """Try the answer on the cases of `seed`, and keep plain data."""

    @abstractmethod
    def judge(self, observation: Observation, seed: int) -> Failure | None:
        """None if the observed answer is right. Runs none of the student's code."""

    def not_attempted(self, advice: str) -> Failure:
        return Failure(f"{self.name} is not attempted yet.", "", advice, "not-attempted")

    def wrong(self, case: str, explanation: str, mistake: str | None = None) -> Failure:
        return Failure(f"{self.name} is not right yet.", case, explanation, mistake)

    def see(self, section: str = "") -> str:
        return f'See "{section or self.section}" above.'
