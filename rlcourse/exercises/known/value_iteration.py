"""Known mistakes in value iteration."""

from dataclasses import replace

import numpy as np

from rlcourse.exercises.known.policies import first_best
from rlcourse.exercises.known.sweeps import MAX_SWEEPS, Sweeps, loop_mistakes
from rlcourse.exercises.mistakes import Mistake
from rlcourse.reference.planning import greedy_policy, q_from_v

OPTIMISATION = Sweeps(lambda Q: Q.max(axis=1))

VALUE_ITERATION = [
    Mistake(
        "max-from-zero",
        "starts its search for the best action from a number that can beat them all",
        "The best action may be worth less than 0, and less than the old value. Compare only this sweep's actions.",
        *OPTIMISATION.merging(lambda Q: Q.max(axis=1, initial=0), lambda Q: Q.max(axis=1, initial=-1)),
        *(
            replace(OPTIMISATION, backup=lambda T, R, V, gamma: np.c_[q_from_v(T, R, V, gamma), V], in_place_from=k)
            for k in (0, MAX_SWEEPS)
        ),
    ),
    Mistake(
        "average-not-max",
        "averages or adds up the actions",
        "The world's outcomes are averaged, but the action is the agent's choice, and it takes the best.",
        *OPTIMISATION.merging(lambda Q: Q.mean(axis=1), lambda Q: Q.sum(axis=1)),
    ),
    Mistake(
        "worst-action",
        "takes the worst action, or the one that is furthest from 0",
        "The agent wants the highest value, and costs are already negative.",
        *OPTIMISATION.merging(lambda Q: Q.min(axis=1), lambda Q: abs(Q).max(axis=1)),
    ),
    Mistake(
        "actions-skipped",
        "does not compare all the actions",
        "Check the range of the loop over actions, and that the comparison is inside it.",
        *OPTIMISATION.merging(
            lambda Q: Q[:, -1],
            lambda Q: Q[:, 0],
            lambda Q: Q[:, :-1].max(axis=1),
            lambda Q: Q[:, 1:].max(axis=1),
            lambda Q: Q[:, :2].max(axis=1),
        ),
    ),
    Mistake(
        "argmax-not-max",
        "gives the number of the best action in place of its value",
        "`argmax` says which action is best, and `max` says what it is worth.",
        *OPTIMISATION.styles(merge=lambda Q: Q.argmax(axis=1)),
        replace(OPTIMISATION, finish=lambda V, Q, T: Q.argmax(axis=1)),
    ),
    Mistake(
        "returns-policy",
        "returns the greedy policy in place of its values",
        "The statement asks for V. Extracting a policy is a step of its own, which comes afterwards.",
        replace(OPTIMISATION, finish=lambda V, Q, T: first_best(Q)),
        replace(OPTIMISATION, finish=lambda V, Q, T: greedy_policy(Q)),
    ),
    Mistake(
        "best-not-per-state",
        "lets one state's best action count for other states",
        "Each state has a maximum of its own, over its own row of Q.",
        *OPTIMISATION.merging(lambda Q: np.maximum.accumulate(Q.max(axis=1)), lambda Q: np.full(len(Q), Q.max())),
        replace(OPTIMISATION, merge=lambda Q: np.full(len(Q), Q.max()), finish=lambda V, Q, T: V[0]),
    ),
    Mistake(
        "max-inside-sum",
        "chooses the best action separately for each next state",
        "The agent must choose before it knows the outcome. Average over outcomes first, then take the maximum.",
        replace(OPTIMISATION, backup=lambda T, R, V, gamma: (T * (R + gamma * V)).max(axis=1).sum(axis=1)[:, None]),
    ),
    Mistake(
        "max-of-partial-sums",
        "compares actions before their sums are complete",
        "An action's value is known only once all its outcomes are in. Check how far the comparison is indented.",
        replace(OPTIMISATION, backup=lambda T, R, V, gamma: (T * (R + gamma * V)).cumsum(axis=2).max(axis=2)),
    ),
    *loop_mistakes(OPTIMISATION),
]
