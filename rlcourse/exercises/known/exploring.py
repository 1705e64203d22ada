"""Known mistakes in choosing an action ε-greedily."""

import math
from typing import Any

import numpy as np

from rlcourse.exercises.acting import Policy, Reseeding, best
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.validation import Floats

SECTION = "Exploring"


def place(rows: Floats) -> Any:
    """The number of each action, in the shape of `rows`."""
    return np.indices(rows.shape)[1]


def first_best(rows: Floats) -> Any:
    return place(rows) == rows.argmax(axis=1)[:, None]


def last_best(rows: Floats) -> Any:
    return first_best(rows[:, ::-1])[:, ::-1]


def n_best(rows: Floats) -> Any:
    return best(rows).sum(axis=1, keepdims=True)


def is_negative(rows: Floats) -> Any:
    return rows.max(axis=1, keepdims=True) < 0


def softmax(rows: Floats, *_: Any) -> Any:
    return np.exp(rows - rows.max(axis=1, keepdims=True))


def _later_tie_by_coin(rows: Floats) -> Any:
    """Each new tie takes over with chance 1/2."""
    return best(rows) * 2.0 ** np.maximum(best(rows).cumsum(axis=1), 2)


def _first_best_once_shuffled(rows: Floats) -> Any:
    """The ways in which the other best actions can all come later."""
    return np.vectorize(math.comb)(rows.shape[1] - 1 - place(rows), n_best(rows) - 1)


def _mistake(name: str, does: str, why: str, *versions: Policy | Raises) -> Mistake:
    return Mistake(name, does, why, *versions, section=SECTION)


# These are also looked for inside a whole agent.
COMMON = [
    _mistake(
        "ties-not-broken",
        "settles a tie in favour of the same action every time",
        "`argmax` returns the first of the best. A new table is all ties, so the agent would keep heading one way. "
        "Draw uniformly from all the actions that share the highest value.",
        Policy(first_best),
        Policy(last_best),
        Policy(lambda rows: first_best(rows) | (n_best(rows) == rows.shape[1])),
    ),
    _mistake(
        "never-explores",
        "never explores",
        "With chance ε the action must be drawn at random, and that draw must be the one that is used.",
        Policy(rate=lambda epsilon, rows: 0),
        Policy(first_best, rate=lambda epsilon, rows: 0),
    ),
    _mistake(
        "always-explores",
        "acts at random whatever ε is",
        "Only the share ε of the choices is random. The rest take an action with the highest value.",
        Policy(rate=lambda epsilon, rows: 1),
        Policy(rate=lambda epsilon, rows: 1.0 * (epsilon > 0)),
    ),
    _mistake(
        "epsilon-inverted",
        "takes ε for the chance of being greedy",
        "It is the chance of exploring: ε = 0 is always greedy, and ε = 1 always random.",
        Policy(rate=lambda epsilon, rows: 1 - epsilon),
        Policy(first_best, rate=lambda epsilon, rows: 1 - epsilon),
    ),
    _mistake(
        "explores-non-greedy-only",
        "leaves the greedy action out when it explores",
        "That looks thrifty, but it is another policy: at ε = 1 it would never take the best action. "
        "Exploring draws from all the actions alike.",
        Policy(explore=lambda rows, _: ~best(rows) | (n_best(rows) == rows.shape[1])),
        Policy(explore=lambda rows, _: n_best(rows) - best(rows)),
    ),
    _mistake(
        "action-never-explored",
        "leaves some of the actions out of its random draw",
        "Every action must have its chance, however many there are. `rng.integers` already excludes its upper limit.",
        Policy(explore=lambda rows, _: place(rows) < rows.shape[1] - 1),
        Policy(explore=lambda rows, _: place(rows) > 0),
        Policy(explore=lambda rows, _: place(rows) < 2),
    ),
    _mistake(
        "worst-action",
        "prefers the lowest value",
        "Greedy means the highest value. Costs are already negative, so −1 is better than −5.",
        Policy(lambda rows: best(-rows)),
        Policy(lambda rows: first_best(-rows)),
    ),
    _mistake(
        "reseeds",
        "repeats the same random draws again and again",
        "A generator that is made afresh from one seed always gives the same numbers. Use `rng` as it comes.",
        Reseeding(),
    ),
]


def _shares_of_one_draw(rows: Floats, epsilon: Floats) -> Any:
    """The draw that fell below ε is scaled up to an action."""
    return (epsilon * rows.shape[1] - place(rows)).clip(0, 1)


_normal_below = np.vectorize(lambda x: (1 + math.erf(x / math.sqrt(2))) / 2)

EPSILON_IGNORED = _mistake(
    "epsilon-ignored",
    "explores at a rate that does not depend on ε",
    "Use the `epsilon` that you are given, and check the order of the arguments wherever you pass it on.",
    Policy(rate=lambda epsilon, rows: 0.1),
)

RARER = [
    EPSILON_IGNORED,
    _mistake(
        "max-from-zero",
        "starts its search for the best value from 0",
        "When every value is negative, the best of them is still below 0.",
        Policy(lambda rows: np.where(is_negative(rows), place(rows) == 0, best(rows))),
        Policy(lambda rows: np.where(is_negative(rows), place(rows) == 0, first_best(rows))),
        Policy(lambda rows: best(rows) & ~is_negative(rows)),
        Policy(lambda rows: best(rows) | is_negative(rows)),
    ),
    _mistake(
        "position-among-ties",
        "returns a position in the list of best actions",
        "That position still has to be looked up in the list, to get the action itself.",
        Policy(lambda rows: place(rows) < n_best(rows)),
    ),
    _mistake(
        "position-in-shuffle",
        "returns a position in a shuffled copy of the values",
        "Shuffling the values loses track of whose they are. Shuffle the actions, and look up their values.",
        Policy(_first_best_once_shuffled),
    ),
    _mistake(
        "argmax-not-max",
        "looks for the values that equal the number of the best action",
        "`argmax` says which action is best, and `max` says what it is worth.",
        Policy(lambda rows: rows == rows.argmax(axis=1)[:, None]),
    ),
    _mistake(
        "tie-opens-all-actions",
        "draws from all the actions whenever there is a tie",
        "Only the actions that share the highest value are in the draw.",
        Policy(lambda rows: best(rows) | (n_best(rows) > 1)),
    ),
    _mistake(
        "ties-uneven",
        "favours some of the tied actions",
        "Each must be equally likely. A coin toss at every new tie favours the later ones.",
        Policy(_later_tie_by_coin),
        Policy(lambda rows: best(rows) & (best(rows).cumsum(axis=1) <= 2)),
        Policy(lambda rows: best(rows) & ~(last_best(rows) & (n_best(rows) > 1))),
    ),
    _mistake(
        "beaten-actions-kept",
        "keeps every action that was the best so far",
        "When a higher value turns up, the earlier candidates are out of the running.",
        Policy(lambda rows: rows == np.maximum.accumulate(rows, axis=1)),
        Policy(lambda rows: rows >= rows[:, :1]),
    ),
    _mistake(
        "values-distorted",
        "alters the values before it compares them, by rounding, noise or dropping their signs",
        "Compare them as they are: a small lead is still a lead, and a large cost is not a gain.",
        *(Policy(lambda rows, f=f: best(f(rows))) for f in (np.trunc, np.abs, lambda rows: rows.round(1))),  # type: ignore[misc]
    ),
    _mistake(
        "actions-not-compared",
        "does not compare all the actions",
        "Check the range of your search for the best value.",
        Policy(lambda rows: best(np.where(place(rows) < rows.shape[1] - 1, rows, -np.inf))),
        Policy(lambda rows: best(np.where(place(rows) > 0, rows, -np.inf))),
    ),
    _mistake(
        "explores-by-value",
        "lets the size of the values set the chances",
        "That is softmax, another way to explore. ε-greedy asks only which actions are best.",
        Policy(explore=softmax),
        Policy(softmax),
    ),
    _mistake(
        "explores-among-best",
        "draws from the best actions when it should explore, and takes the first of them otherwise",
        "Exploring draws from all the actions, and it is the greedy choice that must share out the ties.",
        Policy(first_best, lambda rows, _: best(rows)),
    ),
    _mistake(
        "coin-not-uniform",
        "compares ε with the wrong kind of random number",
        "Only a draw that is uniform between 0 and 1 falls below ε with chance ε. "
        "A normal draw or a whole number does not.",
        Policy(rate=lambda epsilon, rows: _normal_below(epsilon)),
        *(Policy(rate=lambda epsilon, rows, sides=sides: (epsilon > 0) / sides) for sides in (2, 100)),  # type: ignore[misc]
    ),
    _mistake(
        "draw-rounded",
        "rounds a fraction to the nearest action",
        "The first and the last action then get half the chance of the others. Draw a whole number directly.",
        Policy(explore=lambda rows, _: 1.0 * (place(rows) > 0) + (place(rows) < rows.shape[1] - 1)),
    ),
    _mistake(
        "draw-reused",
        "uses one random number both to decide on exploring and to pick the action",
        "Once it is known to be below ε, that number is no longer uniform between 0 and 1. Draw again.",
        Policy(explore=_shares_of_one_draw),
    ),
    _mistake(
        "exploration-rate-wrong",
        "explores with some other chance than ε",
        "ε is the chance of exploring at all. The uniform draw that follows shares it out, so do not scale it first.",
        Policy(rate=lambda epsilon, rows: epsilon / rows.shape[1]),
        Policy(rate=lambda epsilon, rows: epsilon / 2),
        Policy(rate=lambda epsilon, rows: epsilon * (1 - 1 / rows.shape[1])),
        Policy(rate=lambda epsilon, rows: epsilon**2),
    ),
    _mistake(
        "chances-do-not-add-up",
        "gives the actions chances that do not add up to 1",
        "All the actions share ε equally, and on top of that the best ones share 1 − ε.",
        Raises(r"(?i)^ValueError: probabilities do not sum to 1"),
    ),
    _mistake(
        "ties-crowd-out-exploring",
        "explores less when several actions tie for best",
        "The tied actions share 1 − ε between them. If each gets all of it, rescaling takes the excess from exploring.",
        Policy(rate=lambda epsilon, rows: epsilon / (epsilon + (1 - epsilon) * n_best(rows))),
    ),
    _mistake(
        "tuple-of-indices",
        "draws from the tuple that `np.where` returns",
        "That tuple holds one array for each axis. The actions are in the array, inside it.",
        Raises(r"^ValueError: a must be (1-dimensional|a sequence or an integer)"),
    ),
]
