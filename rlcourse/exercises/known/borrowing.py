"""Mistakes of earlier exercises, for those of 07_control in which they can be made again."""

from collections.abc import Sequence

from rlcourse.exercises.known import q_updates
from rlcourse.exercises.mistakes import Mistake


def borrowed(mistakes: Sequence[Mistake], *unfit: str) -> list[Mistake]:
    """Another exercise's mistakes, less their pointers to its headings, and less the `unfit` names and edits."""
    kept = [
        mistake.shown_by(*(v for v in mistake.versions if not (callable(v) or any(text in repr(v) for text in unfit))))
        for mistake in mistakes
    ]
    return [mistake for mistake in kept if mistake.versions and mistake.name not in unfit]


ONE_STEP = {mistake.name: mistake for mistake in q_updates.Q_LEARNING_UPDATE}
TAKES_THE_MAX = Mistake(
    "q-learning-target",
    "bootstraps from the best next action alone",
    "That is Q-learning's target, which values the greedy policy. This one values the policy that is followed.",
)
