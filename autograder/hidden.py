"""The hidden half of a test cell: the same check on cases that only the course can draw."""

import hmac
import os
from pathlib import Path
from typing import Any

from rlcourse import CheckFailed
from rlcourse.exercises import LESSONS, own
from rlcourse.exercises.checking import find_exercise

# A course's nbgrader_config.py sets this variable to the path of its secret, for nbgrader's kernels.
SECRET_FILE_VARIABLE = "RLCOURSE_SECRET_FILE"

# `rlcourse grade` sets this, since its processes cannot read the secret.
known_seed: int | None = None


def hidden_seed(secret: bytes, lesson: str) -> int:
    """A seed that tells nothing of the secret, nor of another lesson's seed."""
    return int.from_bytes(hmac.digest(secret.strip(), lesson.encode(), "sha256")[:7])


def _seed_for(lesson: str) -> int:
    if known_seed is not None:
        return known_seed
    secret_file = os.environ.get(SECRET_FILE_VARIABLE)
    return hidden_seed(Path(secret_file).read_bytes() if secret_file else b"outside any course", lesson)


def hidden_check(name: str, answer: Any, student_id: str | None = None) -> None:
    """Like `check`, but silent on success, and a failure does not show its case."""
    exercise = find_exercise(name)
    shipped_in = (lesson for lesson, exercises in LESSONS.items() if exercise in exercises)
    seed = _seed_for(next(shipped_in, own.folder.name))
    if failure := exercise.judge(exercise.observe(answer, seed, student_id), seed):
        raise CheckFailed(failure.without_case())
