"""Kinds of coding exercise for planning: sweeps that may never end, and policies, of which several are right."""

import functools
from typing import Any

import numpy as np

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import showing, stuck
from rlcourse.exercises.coding import Case, Coding, Fault, table_fault
from rlcourse.exercises.drawn_models import live, model_rows, policy_values
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.mistakes import Raises, Version
from rlcourse.reference.planning import greedy_policy, q_from_v
from rlcourse.validation import Floats

SUM_TOLERANCE = 1e-5
BLOWN_UP = 1e8


class OnModel(Coding):
    """Its first arguments are T and R."""

    def describe(self, case: Case) -> showing.Rows:
        return model_rows(case)


class Looping(OnModel):
    """A mistake may give a wrong result in one world, and run for ever in the next.

    If the answer has to be stopped, what it held at that moment is added to the report.
    """

    def call(self, answer: Function, case: Case) -> Any:
        with stuck.reporting(functools.partial(self.symptom, case)):
            return super().call(answer, case)

    def symptom(self, case: Case, held: list[Any]) -> str:
        """One of the findings in `stuck`, or ""."""
        raise NotImplementedError

    def ran_away(self, case: Case, outcome: Outcome) -> bool:
        """Whether the answer did what a variant reports by returning infinity."""
        raise NotImplementedError

    def alike(self, case: Case, got: Any, theirs: Floats) -> bool:
        return self.same(got, theirs)

    def matches(self, variant: Function, case: Case, outcome: Outcome) -> bool:
        theirs = np.asarray(self.variant_outcome(variant, case).value, dtype=float)
        if np.isinf(theirs).all():
            return self.ran_away(case, outcome)
        return outcome.problem is None and self.alike(case, outcome.value, theirs)

    def _explains(
        self, version: Version, cases: list[Case], outcomes: list[Outcome], faults: list[Fault | None]
    ) -> bool:
        """Many mistakes run away, so it takes a finished, wrong result as well to tell them apart."""
        has_evidence = isinstance(version, Raises) or any(
            fault and not outcome.problem and not self.ran_away(case, outcome)
            for case, outcome, fault in zip(cases, outcomes, faults, strict=False)
        )
        return has_evidence and super()._explains(version, cases[: len(outcomes)], outcomes, faults)


class Sweeping(Looping):
    """It returns V."""

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        fault = super().fault(case, got, expected)
        values = [V * live(case["T"]) for V in stuck.tables([got], case["T"].shape[:1])]
        if fault and not fault.problem and stuck.is_growing(values, case["R"]):
            return fault._replace(problem="values-blow-up")
        return fault

    def symptom(self, case: Case, held: list[Any]) -> str:
        def sweep(V: Floats) -> Floats:
            Q = q_from_v(case["T"], case["R"], V, case["gamma"])
            return (case["policy"] * Q).sum(axis=1) if "policy" in case else Q.max(axis=1)

        return stuck.symptom(held, case["R"], sweep)

    def ran_away(self, case: Case, outcome: Outcome) -> bool:
        if outcome.problem:
            return outcome.problem == "endless-loop"
        try:
            return not np.abs(results.read(outcome.value, case["T"].shape[:1])[live(case["T"])]).max() < BLOWN_UP
        except results.Misshapen:
            return False


def policy_fault(got: Any, states: Any, n_actions: int) -> Fault | None:
    """Why `got` is not a table whose rows are probabilities, for the states in the mask `states`."""
    try:
        policy = results.read(got, (len(states), n_actions))
    except results.Misshapen as error:
        return Fault("policy", str(error), "missing-return" if got is None else "wrong-shape")
    for state in np.flatnonzero(states):
        row = policy[state]
        if not (row.min() >= 0 and abs(row.sum() - 1) <= SUM_TOLERANCE):
            text = f"expected probabilities that add up to 1, got {showing.value_text(row.tolist())}"
            return Fault(f"policy[{state}]", text, "not-probabilities")
    return None


class Greedy(Coding):
    """Any way of sharing a row among its best actions is right."""

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        if fault := policy_fault(got, np.ones(len(expected), dtype=bool), expected.shape[1]):
            return fault
        policy = results.read(got, expected.shape)
        for state in np.flatnonzero((policy * (expected == 0)).sum(axis=1) > SUM_TOLERANCE):
            best = " or ".join(map(str, np.flatnonzero(expected[state])))
            return Fault(f"policy[{state}]", f"expected only action {best}, got {showing.value_text(policy[state])}")
        return None


def _holds_undiscounted_lookahead(held: list[Any], T: Floats, R: Floats, gamma: float) -> bool:
    return any(
        results.agree(Q, q_from_v(T, R, V, 1)).all() and not results.agree(Q, q_from_v(T, R, V, gamma)).all()
        for V in stuck.tables(held, T.shape[:1])
        for Q in stuck.tables(held, T.shape[:2])
    )


class Optimal(Looping):
    """It returns a policy, which is judged by its values. The rows of terminal states may hold anything."""

    def expected(self, case: Case) -> Floats:
        return policy_values(case["T"], case["R"], super().expected(case), case["gamma"])

    def values(self, case: Case, got: Any) -> Floats | Fault:
        T = case["T"]
        if fault := policy_fault(got, live(T), T.shape[1]):
            return fault
        policy = np.where(live(T)[:, None], results.read(got, T.shape[:2]), 1)
        return policy_values(T, case["R"], policy / policy.sum(axis=1, keepdims=True), case["gamma"])

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        V = self.values(case, got)
        if isinstance(V, Fault):
            return V
        if not table_fault("V", V.tolist(), expected, self.tolerance):
            return None
        policy = results.read(got, case["T"].shape[:2])
        losses = expected - (policy * q_from_v(case["T"], case["R"], expected, case["gamma"])).sum(axis=1)
        state = np.nanargmax(losses)
        yours, best = showing.number(V[state]), showing.number(expected[state])
        worth = f"From there your policy is worth {yours}, and an optimal one {best}."
        return Fault(f"policy[{state}]", f"got {showing.value_text(policy[state])}\n{worth}")

    def alike(self, case: Case, got: Any, theirs: Floats) -> bool:
        """Two policies that differ only in how they break ties are alike."""
        ours, others = self.values(case, got), self.values(case, theirs.tolist())
        if isinstance(ours, Fault) or isinstance(others, Fault):
            return self.same(got, theirs)
        return bool(results.agree(ours, others, self.tolerance).all())

    def ran_away(self, case: Case, outcome: Outcome) -> bool:
        return outcome.problem == "endless-loop" or self.same(outcome.value, np.full(case["T"].shape[:2], np.inf))

    def symptom(self, case: Case, held: list[Any]) -> str:
        T, R, gamma = case.values()
        if stuck.is_growing(held, R):
            return stuck.GROWING
        if _holds_undiscounted_lookahead(held, T, R, gamma):
            return stuck.UNDISCOUNTED
        if (greedy_policy(q_from_v(T, R, np.zeros(len(T)), 0))[live(T)] < 1).all():
            return stuck.TIES
        values = [self.values(case, table.tolist()) for table in stuck.tables(held, T.shape[:2])]
        valid = [V for V in values if not isinstance(V, Fault)]
        is_optimal = valid and all(results.agree(q_from_v(T, R, V, gamma).max(axis=1), V).all() for V in valid)
        if is_optimal:
            return stuck.OPTIMAL
        improved = [policy_values(T, R, greedy_policy(q_from_v(T, R, V, gamma)), gamma) for V in valid]
        is_waiting = any(
            not results.agree(better, V).all() and any(results.agree(better, other).all() for other in valid)
            for V, better in zip(valid, improved, strict=True)
        )
        return stuck.NOT_ADOPTED if is_waiting else ""
