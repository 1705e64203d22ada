"""Known mistakes in iterative policy evaluation."""

from dataclasses import replace

import numpy as np

from rlcourse.call_graph import Function
from rlcourse.exercises.known.sweeps import MAX_SWEEPS, THRESHOLD, Sweeps, loop_mistakes
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.validation import Floats

EVALUATION = Sweeps(lambda Q, policy: (policy * Q).sum(axis=1))


def _solving(matrix: Function) -> Function:
    """Evaluation by a linear solve, with `matrix(γ P)` in the place of I − γ P."""

    def evaluate(T: Floats, R: Floats, policy: Floats, gamma: float) -> Floats:
        moves = gamma * np.einsum("sa,san->sn", policy, T)
        return np.linalg.solve(matrix(moves), np.einsum("sa,san,san->s", policy, T, R))

    return evaluate


def _weighting(rewards: Function, futures: Function) -> Function:
    """Evaluation in which the two halves of the target have their own weights, each a function of the policy."""

    def evaluate(T: Floats, R: Floats, policy: Floats, gamma: float) -> Floats:
        def backup(T: Floats, R: Floats, V: Floats, gamma: float) -> Floats:
            return (T * (rewards(policy) * R + futures(policy) * gamma * V)).sum(axis=2)

        return Sweeps(lambda Q: Q.sum(axis=1), backup)(T, R, gamma)

    return evaluate


def _wiping(T: Floats, R: Floats, policy: Floats, gamma: float) -> Floats:
    """Evaluation that uses V[state] itself as the running total."""
    V = np.zeros(len(T))
    for _ in range(MAX_SWEEPS):
        old = V.copy()
        for state in range(len(T)):
            V[state] = 0
            for action, landing in np.argwhere(T[state]):
                chance = policy[state, action] * T[state, action, landing]
                V[state] += chance * (R[state, action, landing] + gamma * V[landing])
        if np.abs(V - old).max() < THRESHOLD:
            break
    return V


def _last_term(T: Floats, R: Floats, V: Floats, gamma: float) -> Floats:
    return T[:, :, -1] * (R[:, :, -1] + gamma * V[-1])


EVALUATE_POLICY = [
    Mistake(
        "value-wiped-before-use",
        "clears a state's value and adds up the new one in its place",
        "A step can lead back to the same state, and then needs the old value. Keep the running total apart from V.",
        _wiping,
    ),
    Mistake(
        "total-carried-between-states",
        "carries its running total over from one state to the next",
        "Each state has a sum of its own, which starts from 0.",
        *(
            replace(EVALUATION, merge=lambda Q, policy: (policy * Q).sum(axis=1).cumsum(), in_place_from=k)
            for k in (0, MAX_SWEEPS)
        ),
    ),
    Mistake(
        "policy-ignored",
        "treats all actions alike",
        "Each action counts as much as the policy's probability of taking it in that state.",
        *EVALUATION.merging(lambda Q, policy: Q.mean(axis=1), lambda Q, policy: Q.sum(axis=1)),
    ),
    Mistake(
        "max-not-average",
        "takes the largest term in place of the sum over actions",
        "Evaluation chooses nothing. It averages over what the policy does, good or bad.",
        *EVALUATION.merging(lambda Q, policy: Q.max(axis=1), lambda Q, policy: (policy * Q).max(axis=1)),
    ),
    Mistake(
        "likeliest-action-only",
        "follows only the policy's likeliest action",
        "A policy may split its probability, and every action that it can take has a share in the value.",
        *EVALUATION.merging(
            lambda Q, policy: Q[range(len(Q)), policy.argmax(axis=1)],
            lambda Q, policy: (policy * Q)[range(len(Q)), policy.argmax(axis=1)],
        ),
    ),
    Mistake(
        "actions-overwritten",
        "keeps only one action's term in each state",
        "Every action adds its share. Is the total cleared, or replaced, inside the loop over actions?",
        *EVALUATION.merging(lambda Q, policy: (policy * Q)[:, -1], lambda Q, policy: (policy * Q)[:, 0]),
        Sweeps(lambda Q, policy: (policy * Q)[:, -1], _last_term),
    ),
    Mistake(
        "actions-averaged-twice",
        "weights the actions twice over",
        "A row of the policy adds up to 1, so the sum weighted by it is already the average.",
        *EVALUATION.merging(lambda Q, policy: (policy * Q).mean(axis=1), lambda Q, policy: (policy**2 * Q).sum(axis=1)),
    ),
    Mistake(
        "policy-weights-part",
        "weights only a part of the target by the policy",
        "An action's probability multiplies all that follows from it, reward and future alike.",
        _weighting(lambda policy: policy[:, :, None], lambda policy: 1),
        _weighting(lambda policy: 1, lambda policy: policy[:, :, None]),
    ),
    Mistake(
        "policy-of-wrong-state",
        "reads the policy's row for the wrong state",
        "The action is chosen in the state whose value is being computed.",
        _weighting(np.transpose, np.transpose),
        *EVALUATION.merging(lambda Q, policy: Q @ policy[0], lambda Q, policy: Q @ policy.sum(axis=0)),
    ),
    Mistake(
        "wrong-linear-system",
        "solves other equations than Bellman's",
        "Write V = r + γ P V, where P[s, s'] leads from s to s', and bring both terms in V to one side.",
        _solving(lambda moves: np.eye(len(moves)) - moves.T),
    ),
    Mistake(
        "policy-is-a-table",
        "uses the policy's entry for a state as an action",
        "`policy[s]` is a row of probabilities, one for each action.",
        Raises(r"^(IndexError: arrays used as indices|TypeError: only .* arrays can be converted).*policy"),
    ),
    *loop_mistakes(EVALUATION),
]
