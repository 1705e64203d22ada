"""Known mistakes in the greedy policy."""

from typing import Any

import numpy as np

from rlcourse.call_graph import Function
from rlcourse.exercises.known import backups, updates
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.reference.planning import greedy_policy
from rlcourse.validation import Floats


def certain(actions: Any, n_actions: int) -> Floats:
    """The policy that always takes these actions."""
    return np.eye(n_actions)[actions]


def first_best(Q: Floats) -> Floats:
    return certain(Q.argmax(axis=1), Q.shape[1])


def last_best(Q: Floats) -> Floats:
    return first_best(Q[:, ::-1])[:, ::-1]


def any_ties(*distortions: Function) -> list[Function]:
    """Each `distortion(Q, greedy)`, for each usual way of breaking ties."""
    return [
        lambda Q, distortion=distortion, greedy=greedy: distortion(Q, greedy)
        for distortion in distortions
        for greedy in (first_best, last_best, greedy_policy)
    ]


def _is_best(Q: Floats) -> Any:
    return greedy_policy(Q) > 0


def _records(Q: Floats) -> Any:
    """1 wherever an action beats all those before it."""
    return 1.0 * (np.diff(np.maximum.accumulate(Q, axis=1), axis=1, prepend=-np.inf) > 0)


def _breaks_record(Q: Floats) -> Any:
    """Whether each state's best value beats those of all the states before it."""
    return _records(Q.max(axis=1)[None])[0] > 0


def _overwriting(Q: Floats) -> Floats:
    for row in Q:
        for action in range(len(row)):
            row[action] = row[action] == row.max()
    return Q


def _softmax(Q: Floats) -> Floats:
    weights = np.exp(Q - Q.max(axis=1, keepdims=True))
    return (weights / weights.sum(axis=1, keepdims=True)).astype(float)


NOT_A_TABLE = Mistake(
    "actions-not-table",
    "returns the number of an action for each state",
    "A policy is a table of probabilities, [state, action]. An action that is always taken gets 1, and the others 0.",
)
WORST = Mistake("worst-action", "picks the worst action", "Greedy means the highest value. Costs are already negative.")
FROM_ZERO = Mistake(
    "max-from-zero",
    "starts its search for the best action from 0",
    "When every action is bad, the best of them is still below 0.",
)
TIES_UNSHARED = Mistake(
    "ties-not-shared",
    "gives probability 1 to each of several tied actions",
    "A row must add up to 1. Pick one of the best actions, or share the probability between them.",
)
OLD_NOT_CLEARED = Mistake(
    "old-choice-not-cleared",
    "marks the best action without taking the probability away from the others",
    "A row must add up to 1, so every action that is not chosen needs a 0.",
)

GREEDY_POLICY = [
    NOT_A_TABLE.shown_by(lambda Q: Q.argmax(axis=1), lambda Q: last_best(Q).argmax(axis=1)),
    WORST.shown_by(*any_ties(lambda Q, greedy: greedy(-Q))),
    FROM_ZERO.shown_by(
        lambda Q: first_best(np.maximum(Q, 0)),
        lambda Q: np.where(Q.max(axis=1, keepdims=True) >= 0, last_best(Q), np.eye(Q.shape[1])[0]),
        lambda Q: np.where(Q.max(axis=1, keepdims=True) > 0, first_best(Q), np.eye(Q.shape[1])[-1]),
        lambda Q: first_best(Q) * (Q.max(axis=1, keepdims=True) > 0),
        lambda Q: greedy_policy(Q) * (Q.max(axis=1, keepdims=True) >= 0),
        lambda Q: first_best(np.maximum(Q, -1)),
    ),
    TIES_UNSHARED.shown_by(_is_best),
    OLD_NOT_CLEARED.shown_by(
        _records,
        lambda Q: np.maximum(first_best(Q), 1 / Q.shape[1]),
        lambda Q: np.where(first_best(Q), 1, Q),
        np.ones_like,
    ),
    Mistake(
        "values-not-probabilities",
        "returns values where probabilities belong",
        "A policy says how often each action is taken, not what it is worth.",
        lambda Q: Q.max(axis=1),
        lambda Q: Q,
        lambda Q: Q * first_best(Q),
        lambda Q: Q * _is_best(Q),
        lambda Q: Q.argmax(axis=1)[:, None] * first_best(Q),
    ),
    Mistake(
        "values-overwritten",
        "writes probabilities into Q while it is still comparing the values there",
        "`policy = Q` makes a second name for the same table. The policy needs one of its own.",
        _overwriting,
    ),
    Mistake(
        "not-greedy",
        "spreads the probability over worse actions too",
        "A greedy policy gives them none at all, however close they come.",
        lambda Q: Q / Q.sum(axis=1, keepdims=True),
        _softmax,
        lambda Q: np.full(Q.shape, 1 / Q.shape[1]),
    ),
    Mistake(
        "wrong-axis",
        "compares values from different states",
        "Each state chooses among its own actions, which are one row of Q.",
        *any_ties(lambda Q, greedy: greedy(Q.T).T, lambda Q, greedy: greedy(Q.reshape(1, -1)).reshape(Q.shape)),
        lambda Q: _is_best(Q.T).T,
        lambda Q: _is_best(Q.T).T / _is_best(Q.T).T.sum(axis=1, keepdims=True),
        lambda Q: certain(Q.argmax(axis=0), Q.shape[1]),
        lambda Q: certain(Q.argmax(axis=0)[range(len(Q))], Q.shape[1]),
        lambda Q: certain([Q.argmax()] * len(Q), Q.shape[1]),
        lambda Q: Q.max() == Q,
    ),
    Mistake(
        "best-not-reset",
        "carries the best value so far over from one state to the next",
        "Each state has a search of its own, which starts afresh.",
        lambda Q: first_best(Q) * _breaks_record(Q)[:, None],
        lambda Q: first_best(Q) * _breaks_record(Q)[:, None] + np.outer(~_breaks_record(Q), np.eye(Q.shape[1])[0]),
        lambda Q: first_best(Q)[np.maximum.accumulate(np.arange(len(Q)) * _breaks_record(Q))],
    ),
    Mistake(
        "whole-columns-set",
        "marks each state's best action in every row",
        "A slice as the first index means every state, and `[row] * n` makes n names for one list. Each state's "
        "choice belongs in its own row alone.",
        lambda Q: np.tile(first_best(Q).max(axis=0), (len(Q), 1)),
    ),
    Mistake(
        "shared-wrongly",
        "divides by something other than the number of tied actions",
        "The probabilities of each state, taken by itself, must add up to 1.",
        lambda Q: _is_best(Q) / Q.shape[1],
        lambda Q: _is_best(Q) / np.minimum(_is_best(Q).sum(axis=1, keepdims=True), 2),
        lambda Q: _is_best(Q) / _is_best(Q).sum(),
        lambda Q: _is_best(Q) / _is_best(Q).sum(axis=0),
    ),
    Mistake(
        "size-not-value",
        "picks the value that is furthest from 0",
        "A large cost is not a good thing: −1 is better than −5.",
        *any_ties(lambda Q, greedy: greedy(abs(Q))),
    ),
    Mistake(
        "actions-skipped",
        "leaves some of the actions out of the comparison",
        "There can be any number of them. Check the range of the loop over actions.",
        *any_ties(lambda Q, greedy: greedy(Q[:, :2])),
        lambda Q: certain(Q[:, :-1].argmax(axis=1), Q.shape[1]),
        lambda Q: certain(Q[:, 1:].argmax(axis=1) + 1, Q.shape[1]),
    ),
    Mistake(
        "best-not-remembered",
        "compares each action with the first, or with its neighbour, not with the best so far",
        "When you find a better action, remember its value too.",
        lambda Q: last_best(1.0 * np.c_[np.ones(len(Q)), Q[:, 1:] > Q[:, :1]]),
        lambda Q: last_best(1.0 * np.c_[np.ones(len(Q)), Q[:, 1:] > Q[:, :-1]]),
    ),
    Mistake(
        "last-action-always",
        "takes the last action, whatever the values are",
        "When you find a better action, remember both it and its value. After the loop, use the action that you "
        "remembered, not the loop's own variable.",
        lambda Q: last_best(np.zeros(Q.shape)),
    ),
    Mistake(
        "states-skipped",
        "leaves some states without an action",
        "Every row needs probabilities that add up to 1, even if all its values are 0. Check the range of your loop, "
        "and the indentation.",
        *any_ties(
            lambda Q, greedy: greedy(Q) * (np.arange(len(Q)) < len(Q) - 1)[:, None],
            lambda Q, greedy: greedy(Q) * (np.arange(len(Q)) == len(Q) - 1)[:, None],
            lambda Q, greedy: greedy(Q) * Q.any(axis=1, keepdims=True),
        ),
    ),
    Mistake(
        "transposed",
        "returns a table indexed [action, state]",
        "A policy has one row for each state, like Q.",
        *any_ties(lambda Q, greedy: greedy(Q).T),
    ),
    Mistake(
        "max-not-argmax",
        "uses the best value as if it were the best action",
        "`max` says what the best action is worth, and `argmax` says which it is.",
        Raises(r"^IndexError: (only integers|arrays used as indices)"),
    ),
    updates.RETURNS_EARLY.shown_by(*any_ties(lambda Q, greedy: greedy(Q) * (np.arange(len(Q)) == 0)[:, None])),
    updates.INTEGER_ARRAY.shown_by(lambda Q: greedy_policy(Q).astype(int)),
    Mistake(
        "values-rounded",
        "rounds the values before it compares them",
        "A small lead is still a lead.",
        *any_ties(lambda Q, greedy: greedy(np.trunc(Q)), lambda Q, greedy: greedy(Q.round(1))),
    ),
    backups.AXES_MIXED,
    backups.ROW_FOR_NUMBER,
]
