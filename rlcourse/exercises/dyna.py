"""The exercises of 08_dyna. The replayed pairs are arguments, so every answer is judged exactly."""

import inspect
import itertools
from typing import Any

import numpy as np

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import action_values, showing
from rlcourse.exercises import dyna_cases as cases
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle, name_slip
from rlcourse.exercises.coding import Case, Coding, Fault, Traits, table_fault
from rlcourse.exercises.known.dyna_q import BY_HAND, DYNA_Q
from rlcourse.exercises.known.dyna_q_plus import DYNA_Q_PLUS
from rlcourse.exercises.known.priorities import QUEUE
from rlcourse.exercises.known.prioritised_sweep import SWEEP
from rlcourse.exercises.known.time_since_tried import CLOCK
from rlcourse.exercises.traits import EPISODE_TRAITS, STEP_TRAITS
from rlcourse.reference.dyna import Model, Pair, dyna_q_update
from rlcourse.validation import Floats
from rlcourse.worlds import Step


class WithModel(Coding):
    """The result is the tables that were handed in, which `result` names, and the model."""

    def call(self, answer: Function, case: Case) -> Any:
        answer(*case.values())
        return [case["model"], *(case[name] for name in self.result.split())]

    def expected(self, case: Case) -> Any:
        return results.plain(self.call(inspect.unwrap(self.function), case))

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        if got == expected:
            return None
        tables = map(table_fault, self.result.split(), got[1:], map(np.array, expected[1:]))
        return _model_fault(got[0], expected[0]) or next(filter(None, tables), None)

    def same(self, got: Any, theirs: Any) -> bool:
        return got == theirs or (all(map(super().same, got[1:], theirs[1:])) and not _model_fault(got[0], theirs[0]))

    def describe(self, case: Case) -> showing.Rows:
        model = showing.case_rows({"transitions": list(case["model"].values()), "n_actions": 0})[0][1]
        pairs = [("pairs", str(case["pairs"]))] if "pairs" in case else []
        *rows, settings = showing.case_rows({name: case[name] for name in case if name not in ("model", "pairs")})
        return [("model", model if case["model"] else "empty"), *rows, *pairs, settings]


def _model_fault(got: Any, expected: Any) -> Fault | None:
    """Dyna-Q+'s guess for an untried pair may be written into the model: it is as good as no entry."""
    theirs, right = (
        {str(key): step for key, step in model.get("entries", []) if not _is_guess(key, step)}
        for model in (got, expected)
    )
    for key in theirs | right:
        if (found := theirs.get(key)) != (wanted := right.get(key)):
            label, text = f"model[{key.strip('[]')}]", f"expected {_entry_text(wanted)}, got {_entry_text(found)}"
            if found is not None and not (isinstance(found, list) and len(found) == len(Step._fields)):
                return Fault(label, f"{text}, which is not a Step", "model-layout")
            forgets = wanted and found == [*wanted[:-1], False]
            return Fault(label, text, "model-forgets-termination" if forgets else "model-wrong")
    return None


def _entry_text(entry: Any) -> str:
    if not isinstance(entry, list):
        return "no entry" if entry is None else showing.value_text(entry)
    return f"{'Step' * (len(entry) == len(Step._fields))}({', '.join(map(showing.value_text, entry))})"


def _is_guess(key: Any, step: Any) -> bool:
    return isinstance(key, list) and step == [*key, 0, *key[:1], False]


def learn_and_plan(episode: list[Step], replays: list[list[Pair]], Q: Floats, alpha: float, gamma: float) -> Floats:
    model: Model = {}
    for step, pairs in zip(episode, replays, strict=True):
        dyna_q_update(Q, model, step, pairs, alpha, gamma)
    return Q


ASKED: tuple[Pair, ...] = ((0, 0), (0, 1), (1, 1))


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """The way from A to B closes after the first episode, which ends in a state whose row is not 0."""
    episode = [
        Step(0, 1, pick(range(1, 6)), 1, False),
        Step(1, 1, pick(range(25, 45, 5)), 2, True),
        Step(0, 1, pick(range(-9, -4)), 0, False),
    ]
    Q = [[pick((12, 14, 16)), pick((-2, -4, -6))], [pick((2, 4)), pick((6, 8, 10))], [pick((20, 30)), 12]]
    replays = [[], [(1, 1), (0, 0), (0, 1)], [(0, 1)]]
    return {"episode": episode, "replays": replays, "Q": np.array(Q, float), "alpha": pick((0.2, 0.4)), "gamma": 0.5}


def _named(pair: Pair) -> str:
    return f"({action_values.STATES[pair[0]]}, {action_values.ACTIONS[pair[1]]})"


def trace_statement(replays: list[list[Pair]], **numbers: Any) -> str:
    lists = [f"- after step {t}: {', then '.join(map(_named, pairs)) or 'none'}" for t, pairs in enumerate(replays)]
    opening = "\nA new episode begins with step 2. The model starts empty, and the pairs to replay are\n"
    return "\n".join([action_values.trace_statement(**numbers), opening, *lists])


VALUE, GAMMA, KAPPA = 0.5, 0.95, 0.001  # of the lesson's puzzle


def patience_objection(answer: Any) -> Objection | None:
    tau, cost = float(results.read(answer, ())), (1 - GAMMA) * VALUE
    if abs(tau - (cost / KAPPA) ** 2) <= 0.5:
        return None
    finding = f"at τ = {tau:g}, the agent prefers the {'route' if tau < (cost / KAPPA) ** 2 else 'wall'}"
    slips = {
        "root-not-undone": (cost / KAPPA, "That is √τ, or τ for a bonus with no square root."),
        "root-taken-twice": ((cost / KAPPA) ** 0.5, "To undo a square root, square both sides."),
        "kappa-under-root": (cost**2 / KAPPA, "κ stands outside the square root."),
        "no-bootstrap": ((VALUE / KAPPA) ** 2, "A bump does not end the episode: the route is still there afterwards."),
        "no-discount": (0, "A bump delays the route by one step, and the discount charges for that."),
        "cost-of-delay": ((GAMMA * VALUE / KAPPA) ** 2, "The bonus makes up what the delay takes, not what it leaves."),
        "value-left-out": (((1 - GAMMA) / KAPPA) ** 2, "A delay costs a share of the state's value, which is not 1."),
    }
    hint = "Write down the target of a replayed bump, and set it equal to the route's value."
    return name_slip(tau, 0.5, slips, finding, hint)


def _tried(case: Case) -> set[Pair]:
    return {*case["model"], case["step"][:2]}


UPDATE_TRAITS: Traits = {
    "a pair to replay": lambda case: case["pairs"],
    "more than one pair to replay": lambda case: len(case["pairs"]) > 1,
    "a pair to replay that was never tried": lambda case: set(case["pairs"]) - _tried(case),
    "a replay of an earlier step": lambda case: set(case["pairs"]) & _tried(case) - {case["step"][:2]},
    "a real step whose pair is in the model already": lambda case: case["step"][:2] in case["model"],
    **STEP_TRAITS,
}
QUEUE_TRAITS: Traits = {
    "a terminal step in the model": lambda case: any(step.terminated for step in case["model"].values()),
    "a step from a state to itself": lambda case: any(s.state == s.next_state for s in case["model"].values()),
    "a step that leads to where another begins": lambda case: any(
        one.next_state == other.state for one, other in itertools.product(case["model"].values(), repeat=2)
    ),
    "a pair that is in the queue already": lambda case: case["priority"].any(),
    "more than one pair in the queue": lambda case: np.count_nonzero(case["priority"]) > 1,
    "room for more than one update": lambda case: case.get("n_planning", 0) > 1,
}
ADVICE = {
    **{mistake.name: mistake.why for mistake in DYNA_Q if mistake.name.startswith("model-")},
    "model-wrong": "The model holds the latest real step of every pair tried, and only a real step changes it.",
}

EXERCISES = (
    WithModel(reference.dyna_q_update, "Dyna-Q", cases.update_cases, DYNA_Q, UPDATE_TRAITS, "Q", advice=ADVICE),
    HandTrace(
        "dyna_trace",
        "Dyna-Q",
        learn_and_plan,
        trace_numbers,
        trace_statement,
        [f"Q{_named(pair)}" for pair in ASKED],
        BY_HAND,
        asked=lambda Q: [Q[pair] for pair in ASKED],
    ),
    Coding(reference.time_since_tried, "Dyna-Q+", cases.clock_cases, CLOCK, EPISODE_TRAITS, "tau"),
    WithModel(
        reference.dyna_q_plus_update,
        "Dyna-Q+",
        lambda rng: cases.update_cases(rng, plus=True),
        DYNA_Q_PLUS,
        UPDATE_TRAITS,
        "Q tau",
        advice=ADVICE,
    ),
    Puzzle("break_even_tau", "Dyna-Q+", patience_objection, "one number"),
    WithModel(
        reference.queue_predecessors, "Prioritised sweeping", cases.queue_cases, QUEUE, QUEUE_TRAITS, "priority Q"
    ),
    WithModel(
        reference.prioritised_sweep,
        "Prioritised sweeping",
        cases.sweep_cases,
        SWEEP,
        QUEUE_TRAITS,
        "Q priority",
        advice=ADVICE,
    ),
)
