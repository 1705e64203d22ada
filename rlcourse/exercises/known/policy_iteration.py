"""Known mistakes in policy iteration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rlcourse.call_graph import Function
from rlcourse.exercises import stuck
from rlcourse.exercises.drawn_models import live, policy_values
from rlcourse.exercises.known import backups, sweeps
from rlcourse.exercises.known.policies import FROM_ZERO, NOT_A_TABLE, TIES_UNSHARED, WORST, first_best
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.reference.planning import greedy_policy, q_from_v
from rlcourse.validation import Floats

MAX_ROUNDS = 20
LEAST_GAIN = 1e-5  # the statement's


@dataclass(frozen=True, eq=False)
class Rounds:
    """Policy iteration as students write it, with a setting for each thing that can go wrong. Infinity if it cycles."""

    start: Function  # the first policy, from a table of zeros
    evaluate: Function = policy_values
    backup: Function = q_from_v
    improve: Function = lambda Q, policy: first_best(Q)
    stops: Callable[[Any, Floats], Any] = lambda kept, T: kept.all()  # `kept`: which states kept their action
    rounds: int = MAX_ROUNDS
    finish: Function = lambda policy, old, V, Q: policy

    def __call__(self, T: Floats, R: Floats, gamma: float) -> Any:
        policy = self.start(np.zeros(T.shape[:2]))
        for _ in range(self.rounds):
            V = self.evaluate(T, R, policy, gamma)
            Q = self.backup(T, R, V, gamma)
            policy, old = self.improve(Q, policy), policy
            if self.stops(self.kept(policy, old), T):
                return self.finish(policy, old, V, Q)
        return self.finish(policy, old, V, Q) if self.rounds < MAX_ROUNDS else np.full(policy.shape, np.inf)

    def kept(self, policy: Floats, old: Floats) -> Any:
        return (policy == old).all(axis=1)


class ArgmaxRounds(Rounds):
    """It compares actions, not rows, so the uniform policy counts as action 0."""

    def kept(self, policy: Floats, old: Floats) -> Any:
        return policy.argmax(axis=1) == old.argmax(axis=1)


@dataclass(frozen=True, eq=False)
class ByGain:
    """The lesson's box, which stops when `is_done(Q, V, T)`. Infinity if it never does."""

    start: Function
    is_done: Function = lambda Q, V, T: gains(Q, V).max() < LEAST_GAIN
    improves_first: bool = False

    def __call__(self, T: Floats, R: Floats, gamma: float) -> Any:
        policy = self.start(np.zeros(T.shape[:2]))
        for _ in range(MAX_ROUNDS):
            V = policy_values(T, R, policy, gamma)
            Q = q_from_v(T, R, V, gamma)
            if self.is_done(Q, V, T):
                return greedy_policy(Q) if self.improves_first else policy
            policy = greedy_policy(Q)
        return np.full(policy.shape, np.inf)


def gains(Q: Floats, V: Floats) -> Floats:
    return Q.max(axis=1) - V


def one_has_no_gain(Q: Floats, V: Floats, T: Floats) -> Any:
    return gains(Q, V).min() < LEAST_GAIN


def done_when(*tests: Function, improves_first: tuple[bool, ...] = (False, True)) -> list[ByGain]:
    starts = greedy_policy, first_best
    return [ByGain(start, test, order) for test in tests for start in starts for order in improves_first]


def any_start(**settings: Any) -> list[Rounds]:
    """From the uniform policy and from action 0."""
    return [Rounds(greedy_policy, **settings), Rounds(first_best, **settings)]


def stopping(*rules: Function) -> list[Rounds]:
    styles = [*any_start(), Rounds(greedy_policy, improve=lambda Q, _: greedy_policy(Q)), ArgmaxRounds(greedy_policy)]
    return [replace(style, stops=rule) for rule in rules for style in styles]


POLICY_ITERATION = [
    NOT_A_TABLE.shown_by(
        *any_start(finish=lambda policy, *_: policy.argmax(axis=1)),
    ),
    Mistake(
        "values-not-policy",
        "returns values, not a policy",
        "The statement asks for the table of probabilities.",
        Rounds(greedy_policy, finish=lambda policy, old, V, Q: V),
        Rounds(greedy_policy, finish=lambda policy, old, V, Q: Q),
    ),
    Mistake(
        "first-policy-returned",
        "returns the policy that it started from",
        "The improved policy must take the old one's place. Check too which way your stopping test points.",
        *any_start(rounds=1, finish=lambda policy, old, V, Q: old),
    ),
    Mistake(
        "stops-too-soon",
        "improves the policy only once or twice",
        "A better policy has new values, which can reveal further gains: evaluate it, and go on until no state "
        "gains. Is your test the right way round, does it cover every state, and is the old policy a copy?",
        *any_start(rounds=1),
        *any_start(rounds=2),
        *done_when(one_has_no_gain, improves_first=(True,)),
    ),
    Mistake(
        "some-states-tested",
        "stops as soon as one state has nothing to gain",
        "It is done only when no state can gain. A flag that is set afresh for each state remembers only the last.",
        *stopping(lambda kept, T: kept[-1], lambda kept, T: kept[live(T)][-1]),
        ByGain(greedy_policy, one_has_no_gain),
        *done_when(
            lambda Q, V, T: gains(Q, V)[-1] < LEAST_GAIN,
            lambda Q, V, T: gains(Q, V)[live(T)][-1] < LEAST_GAIN,
        ),
    ),
    Mistake(
        "gain-not-per-state",
        "compares the largest Q of the whole table with the largest V",
        "Those may belong to different states. Each state's actions must be compared with its own value.",
        ByGain(greedy_policy, lambda Q, V, T: Q.max() - V.max() < LEAST_GAIN),
    ),
    Mistake(
        "threshold-too-loose",
        "stops while there is still a little to gain",
        "Use the statement's tiny amount. A small gain may be collected many times over.",
        *done_when(
            lambda Q, V, T: gains(Q, V).max() < 0.1, lambda Q, V, T: gains(Q, V).max() < 0.01, improves_first=(False,)
        ),
    ),
    Mistake(
        "start-not-a-policy",
        "starts from a table that is not a policy",
        "Every row must add up to 1 from the start. A table of zeros is worth 0, which beats any action that costs.",
        ByGain(np.zeros_like),
        Raises(r"^ValueError: policy\[\d+\] sums to 0,"),
    ),
    Mistake(
        "not-probabilities",
        "evaluates a table whose rows do not add up to 1",
        "Check the policy that you start from. And when you choose an action, do the others in its row go to 0?",
        Raises(r"^ValueError: policy\[\d+\] sums to "),
    ),
    Mistake(
        "improvement-not-used",
        "works out a better policy, but goes on evaluating the old one",
        "The improved policy must take the old one's place, and be evaluated in the next round.",
        Raises(stuck.NOT_ADOPTED),
    ),
    Mistake(
        "fixed-number-of-rounds",
        "makes a fixed number of rounds",
        "How many are needed depends on the world. Stop when no state can gain.",
        *any_start(rounds=3),
        *any_start(rounds=5),
    ),
    Mistake(
        "no-future",
        "picks the action with the best immediate reward",
        "Improvement looks at Q, which adds the discounted value of where each action leads.",
        Rounds(greedy_policy, backup=lambda T, R, V, gamma: q_from_v(T, R, V, 0)),
        Rounds(greedy_policy, backup=lambda T, R, V, gamma: R.sum(axis=2)),
    ),
    Mistake(
        "uniform-read-as-action",
        "takes the uniform policy for one that always picks action 0",
        "The argmax of equal probabilities is 0, so a real change can look like none. Compare values, or whole rows.",
        ArgmaxRounds(greedy_policy),
        ArgmaxRounds(greedy_policy, finish=lambda policy, old, V, Q: old),
    ),
    Mistake(
        "optimum-not-noticed",
        "finds an optimal policy, but never notices that it is done",
        "Does your test start anew in each round? Does the new policy replace the old one and get evaluated? "
        "Values found by sweeps are never exact, so a gain must be more than tiny to count.",
        Raises(stuck.OPTIMAL),
    ),
    backups.NO_DISCOUNT.shown_by(
        *any_start(backup=lambda T, R, V, gamma: q_from_v(T, R, V, 1)), Raises(stuck.UNDISCOUNTED)
    ),
    backups.FIXED_DISCOUNT.shown_by(
        *(lambda T, R, _, gamma=gamma: ByGain(greedy_policy)(T, R, gamma) for gamma in backups.USUAL_GAMMAS)
    ),
    backups.NO_REWARD.shown_by(*any_start(backup=lambda T, R, V, gamma: T @ V)),
    backups.REWARD_UNWEIGHTED.shown_by(*any_start(backup=lambda T, R, V, gamma: R.sum(axis=2) + gamma * T @ V)),
    WORST.shown_by(Rounds(greedy_policy, improve=lambda Q, _: first_best(-Q))),
    FROM_ZERO.shown_by(*any_start(improve=lambda Q, _: first_best(np.maximum(Q, 0)))),
    TIES_UNSHARED.shown_by(Rounds(greedy_policy, finish=lambda policy, old, V, Q: greedy_policy(Q) > 0)),
    Mistake(
        "ties-keep-it-running",
        "goes on switching between equally good actions",
        "A changed policy need not be a better one. Stop when no action gains anything, or break ties the same way "
        "each time.",
        Raises(stuck.TIES),
    ),
    sweeps.BLOWS_UP,
    backups.AXES_MIXED.also(Raises(r"^ValueError: policy must have shape")),
    backups.WRONG_ARGUMENTS,
    backups.ROW_FOR_NUMBER,
]
