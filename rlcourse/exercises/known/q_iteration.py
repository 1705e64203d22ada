"""Known mistakes in Q-iteration: those of any sweep, and those in taking the max."""

from dataclasses import replace
from typing import Any

import numpy as np

from rlcourse.call_graph import Function
from rlcourse.exercises.drawn_models import live
from rlcourse.exercises.known import q_updates, sweeps, updates
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.reference.planning import q_from_v
from rlcourse.validation import Floats


class QSweeps(sweeps.Sweeps):
    """The table is Q, and `merge` gives what each next state is worth."""

    def __call__(self, T: Floats, R: Floats, *rest: Any) -> Any:
        Q = np.zeros(T.shape[:2])
        for sweep in range(sweeps.MAX_SWEEPS):
            old = Q.copy()
            for pair in np.ndindex(Q.shape) if sweep >= self.in_place_from else [slice(None)]:
                Q[pair] = self.backup(T, R, self.merge(Q), *rest)[pair]
            if sweep + 1 == self.count(T) or np.max(self.change(Q, old, T)) < self.threshold:
                return self.finish(old if self.returns_old else Q, Q, T)
            if not np.abs(Q).max() < 1e9:
                break
        return np.full(Q.shape, np.inf)


RIGHT = QSweeps(lambda Q: Q.max(axis=1))
MERGES: dict[str, list[Function]] = {
    "max-from-zero": [lambda Q: Q.max(axis=1, initial=0)],
    "average-not-max": [lambda Q: Q.mean(axis=1), lambda Q: Q.sum(axis=1)],
    "worst-action": [lambda Q: Q.min(axis=1)],
    "same-action-again": [lambda Q: Q.T],
    "max-over-wrong-entries": [
        lambda Q: np.full(len(Q), Q.max()),
        lambda Q: Q.max(axis=0)[:, None],
        lambda Q: Q[:, :-1].max(axis=1),
    ],
}
BY_ENTRY = {  # where value iteration has one state, Q has a row, or one entry of it
    "some-states-tested": [
        *RIGHT.styles(change=lambda new, old, T: abs(new - old)[-1, -1]),
        *RIGHT.styles(change=lambda new, old, T: abs(new - old)[live(T)][-1, -1]),
    ]
}
WORDING = {mistake.name: mistake for mistake in q_updates.MAXIMUM}


def _holds_for_q(mistake: Mistake) -> bool:
    """Whether a mistake of value iteration lies in the backup or the stopping rule, and not in what is done to V."""
    return all(
        isinstance(version, Raises)
        or (isinstance(version, QSweeps) and (version.merge, version.finish) == (RIGHT.merge, RIGHT.finish))
        for version in mistake.versions
    )


Q_ITERATION = [
    Mistake(
        "no-reward",
        "never lets a reward into the table, so that it stays 0",
        "Is the reward a part of each target? And does the loop run, store its new values, and return those?",
        lambda T, *_: np.zeros(T.shape[:2]),
    ),
    Mistake(
        "max-outside-sum",
        "averages over the next states first, and takes the max afterwards",
        "That commits the agent to its next action before it knows where it has landed. Each next state has a best "
        "action of its own.",
        QSweeps(lambda Q: Q, lambda T, R, Q, gamma: (T * R).sum(axis=2) + gamma * (T @ Q).max(axis=2)),
    ),
    *(WORDING[name].shown_by(*RIGHT.merging(*merges)) for name, merges in MERGES.items()),
    WORDING["argmax-not-max"].shown_by(*RIGHT.styles(merge=lambda Q: Q.argmax(axis=1))),
    Mistake(
        "returns-v",
        "keeps only the best action's value in each state",
        "That is V. Q has an entry for every action, good or bad, and the max is over the actions of the next state.",
        replace(RIGHT, finish=lambda Q, *_: Q.max(axis=1)),
        replace(RIGHT, finish=lambda Q, *_: Q.max(axis=1, keepdims=True) + 0 * Q),
    ),
    Mistake(
        "only-improves",
        "changes an entry only when that raises it",
        "The max is over the next state's actions. The entry itself takes its new value, higher or lower.",
        replace(RIGHT, backup=lambda *arguments: q_from_v(*arguments).clip(0)),
    ),
    *(
        mistake.shown_by(*mistake.versions, *BY_ENTRY.get(mistake.name, ()))
        for mistake in sweeps.loop_mistakes(RIGHT)
        if _holds_for_q(mistake)
    ),
    updates.ROUNDS.shown_by(
        *(replace(RIGHT, finish=lambda Q, *_, digits=digits: Q.round(digits)) for digits in (1, 2, 3))
    ),
    updates.INTEGER_ARRAY.shown_by(*RIGHT.styles(backup=lambda *arguments: np.trunc(q_from_v(*arguments)))),
]
