"""The exercises of 08_dyna. The replayed pairs are arguments, so every answer is judged exactly."""

import copy
import inspect
import itertools
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import action_values, drawn, showing
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding, Fault, Traits, table_fault
from rlcourse.exercises.known import dyna as known
from rlcourse.exercises.traits import EPISODE_TRAITS, STEP_TRAITS
from rlcourse.reference.dyna import Model, Pair, dyna_q_update, prioritised_sweep
from rlcourse.validation import Floats
from rlcourse.worlds import Step

MARGIN = 1e-3  # between the two highest priorities, and between θ and any error


class Planning(Coding):
    """The result is the tables that were handed in, which `result` names, and the model."""

    def call(self, answer: Function, case: Case) -> Any:
        answer(*case.values())
        return [case["model"], *(case[name] for name in self.result.split())]

    def expected(self, case: Case) -> Any:
        return self.call(inspect.unwrap(self.function), case)

    def fault(self, case: Case, got: Any, expected: Any) -> Fault | None:
        tables = map(table_fault, self.result.split(), got[1:], expected[1:])
        return _model_fault(got[0], results.plain(expected[0])) or next(filter(None, tables), None)

    def same(self, got: Any, theirs: Any) -> bool:
        return all(map(super().same, got[1:], theirs[1:])) and not _model_fault(got[0], theirs[0])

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
            label, text = f"model{key if key[0] == '[' else [key]}", "expected {}, got {}"
            text = text.format(*(showing.value_text(step or "no entry") for step in (wanted, found)))
            if found is not None and not (isinstance(found, list) and len(found) == len(Step._fields)):
                return Fault(label, f"{text}, which is not a Step", "model-layout")
            forgets = wanted and found == [*wanted[:-1], False]
            return Fault(label, text, "model-forgets-termination" if forgets else "model-wrong")
    return None


def _is_guess(key: Any, step: Any) -> bool:
    return isinstance(key, list) and step == [*key, 0, *key[:1], False]


def _steps(rng: Generator, moves: str, kind: str) -> list[Step]:
    """From digits for state, action and next state: "012 103!" is two steps, of which the second terminates."""
    rewards = drawn.numbers(rng, len(moves.split()), kind)
    return [Step(int(m[0]), int(m[1]), r, int(m[2]), "!" in m) for m, r in zip(moves.split(), rewards, strict=True)]


def _tables(rng: Generator, shape: tuple[int, int], steps: list[Step], kind: str) -> Case:
    Q = drawn.values(rng, shape[0] * shape[1], kind).reshape(shape)
    return {"Q": Q, "model": {step[:2]: step for step in steps}}


def _rates(rng: Generator) -> Case:
    return {"alpha": drawn.one_of(rng, drawn.ALPHAS[1:]), "gamma": drawn.one_of(rng, drawn.GAMMAS)}


def update_cases(rng: Generator, plus: bool = False) -> list[Case]:
    def case(shape: tuple[int, int], moves: str, replays: str, kind: str = "mixed", **fixed: float) -> Case:
        """The last of the moves is the real step, and the others are in the model."""
        *remembered, step = _steps(rng, moves, kind)
        given = _tables(rng, shape, remembered, kind) | {"step": step}
        given["pairs"] = [(int(pair[0]), int(pair[1])) for pair in replays.split()]
        if not plus:
            return given | _rates(rng) | fixed
        tau = rng.choice(np.arange(2.0, 45), shape, replace=False)
        tau[step[:2]] = 0
        return given | {"tau": tau} | _rates(rng) | {"kappa": drawn.one_of(rng, (0.35, 0.45, 0.72))} | fixed

    def from_06(single: Case) -> Case:
        """One update's own cases tell the mistakes in its formula apart."""
        given = case(single["Q"].shape, "000", "")
        return given | single | {"pairs": [single["step"][:2]]} | ({"tau": 0 * single["Q"]} if plus else {})

    return [
        case((2, 2), "011", "", "whole"),
        case((3, 2), "001 112!", "00", "whole"),
        case((3, 2), "112! 001", "11", "positive"),
        case((2, 2), "011! 010", "01", "negative"),
        case((2, 2), "001", "11", "positive"),
        case((3, 2), "012", "01 20 20", "negative"),
        case((3, 2), "001 102 210!", "10 00 10 10", "negative"),
        case((3, 3), "011 122 200! 120", "20 02 12 01 11 12", "large"),
        case((4, 3), "013 321 100! 212 022 301", "21 10 32 01 11 02 32 30 21", "mixed"),
        case((3, 2), "011 102 210", "01 10 21 11 01", "positive", gamma=1.0, alpha=1.0),
        *map(from_06, action_values.cases.update_cases(rng)),
    ]


def clock_cases(rng: Generator) -> list[Case]:
    def case(moves: str, n_states: int, n_actions: int) -> Case:
        episodes = [_steps(rng, episode, "mixed") for episode in moves.split(";")]
        return {"episodes": episodes, "n_states": n_states, "n_actions": n_actions}

    walks = "; ".join(f"{drawn.wander(rng, 4, n)} {end}" for n, end in ((7, "end"), (4, "cut"), (6, "end")))
    return [
        case("001!", 3, 2),
        case("011 102!", 3, 2),
        case("001 110 001 102!", 3, 2),
        case("011 111 102!; 002!", 3, 2),
        case("021 110; 000 011!; 121", 2, 3),
        {"episodes": drawn.episodes(rng, walks, n_actions=3), "n_states": 5, "n_actions": 3},
    ]


def queue_cases(rng: Generator) -> list[Case]:
    def case(n_states: int, moves: str, state: int, errors: list[float], waiting: list[float], **fixed: float) -> Case:
        """Each move's reward is set to give it about this TD error, and it is already waiting with this priority."""
        given = _tables(rng, (n_states, 3), _steps(rng, moves, "zero"), "negative" if state % 2 else "positive")
        Q, priority, gamma = given["Q"], np.zeros((n_states, 3)), fixed.get("gamma", _rates(rng)["gamma"])
        for (pair, step), error, old in zip(given["model"].items(), errors, waiting, strict=True):
            reward = error + Q[pair] - gamma * Q[step.next_state].max() * (not step.terminated)
            given["model"][pair], priority[pair] = step._replace(reward=round(float(reward), 4)), old
        return {"priority": priority, **given, "state": state, "gamma": gamma, "theta": 0.5, **fixed}

    a, b, c = drawn.numbers(rng, 3, "positive")
    return [
        case(2, "001", 1, [a], [0]),
        case(2, "110", 0, [-b], [0]),
        case(2, "021 110", 1, [0.25, c], [0, 0]),
        case(3, "012! 102", 2, [c, a], [0, 0]),
        case(3, "001 021 221", 1, [a, -b - 3, 0.25], [a + 2, 2, 3]),
        case(2, "011 121", 1, [0.5, -0.5], [0, 0], gamma=0.5),  # exactly θ, in numbers that floats hold exactly
        case(4, "012 122 201 222 310 302! 003", 2, [-a, b, c, c, a, -0.25, b], [0, 0.75, 1, 0, 0, 0, 12], theta=0.4),
        case(3, "000 110! 220 021", 0, [0.125, -b, a, c], [0, 0, 0, 0], theta=0.0),
        case(3, "001 112", 0, [a, b], [0, 1]),
    ]


def _has_near_tie(case: Case) -> bool:
    """Whether rounding could change the order of the sweep, or what joins its queue."""
    runs = [copy.deepcopy(case) | {"n_planning": 1, "theta": case["theta"] + shift} for shift in (-MARGIN, MARGIN)]
    for _ in range(case["n_planning"]):
        second, first = np.sort(runs[0]["priority"], axis=None)[-2:]
        for run in runs:
            prioritised_sweep(**run)
        if (second and first - second < MARGIN) or (runs[0]["priority"] != runs[1]["priority"]).any():
            return True
    return False


def sweep_cases(rng: Generator) -> list[Case]:
    def case(shape: tuple[int, int], moves: str, queued: str, n_planning: int, kind: str, theta: float = 0.1) -> Case:
        """The `queued` pairs are given from the most urgent down."""
        while True:
            given, priority = _tables(rng, shape, _steps(rng, moves, kind), kind), np.zeros(shape)
            for pair, size in zip(queued.split(), sorted(drawn.numbers(rng, 9, "positive"))[::-2], strict=False):
                priority[int(pair[0]), int(pair[1])] = size + theta
            given |= {"priority": priority, "n_planning": n_planning, **_rates(rng), "theta": theta}
            if not _has_near_tie(given):
                return given

    def from_queue(given: Case) -> Case:
        """The one update has no error, so the priorities are those that the queue's own case was built to give."""
        state, model, priority = given["state"], given["model"], given["priority"]
        model[state, 0], priority[state, 0] = Step(state, 0, float(given["Q"][state, 0]), 1 - state % 2, True), 50
        rest = {"n_planning": 1, "alpha": 0.25, "gamma": given["gamma"], "theta": given["theta"] or 0.1}
        return {"Q": given["Q"], "model": model, "priority": priority, **rest}

    def from_06(single: Case) -> Case:
        """θ has more digits than any error here, so they never tie."""
        Q, step, alpha, gamma = single.values()
        priority = np.zeros(Q.shape)
        priority[step[:2]] = 0.75
        rest = {"n_planning": 1, "alpha": alpha, "gamma": gamma, "theta": 0.0123457}
        return {"Q": Q, "model": {step[:2]: step}, "priority": priority, **rest}

    return [
        case((2, 2), "011!", "01", 1, "whole"),
        case((3, 2), "001 112!", "11", 1, "positive"),
        case((3, 2), "002 112 012", "01 11 00", 2, "negative"),
        case((3, 2), "002 112", "11", 3, "positive"),
        case((2, 2), "001 110", "11", 0, "mixed"),
        case((4, 2), "011 102 213!", "21", 3, "large"),
        case((2, 3), "021 111 100", "11", 3, "large"),
        case((4, 3), "011 020 102 121 213! 220 201", "21 02 12", 8, "large", theta=1.5),
        *map(from_queue, queue_cases(rng)),
        *map(from_06, action_values.cases.update_cases(rng)),
    ]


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
    slips = [
        ("root-not-undone", "That is √τ, or τ for a bonus with no square root.", cost / KAPPA),
        ("root-taken-twice", "To undo a square root, square both sides.", (cost / KAPPA) ** 0.5),
        ("kappa-under-root", "κ stands outside the square root.", cost**2 / KAPPA),
        ("no-bootstrap", "A bump does not end the episode: the route is still there afterwards.", (VALUE / KAPPA) ** 2),
        ("no-discount", "A bump delays the route by one step, and the discount charges for that.", 0),
        ("cost-of-delay", "The bonus makes up what the delay takes, not what it leaves.", (GAMMA * VALUE / KAPPA) ** 2),
        ("value-left-out", "A delay costs a share of the state's value, which is not 1.", ((1 - GAMMA) / KAPPA) ** 2),
    ]
    for name, why, value in slips:
        if abs(tau - value) <= 0.5:
            return Objection(finding, why, name)
    return Objection(finding, "Write down the target of a replayed bump, and set it equal to the route's value.")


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
    **{mistake.name: mistake.why for mistake in known.DYNA_Q if mistake.name.startswith("model-")},
    "model-wrong": "The model holds the latest real step of every pair tried, and only a real step changes it.",
}

EXERCISES = (
    Planning(reference.dyna_q_update, "Dyna-Q", update_cases, known.DYNA_Q, UPDATE_TRAITS, "Q", advice=ADVICE),
    HandTrace(
        "dyna_trace",
        "Dyna-Q",
        learn_and_plan,
        trace_numbers,
        trace_statement,
        [f"Q{_named(pair)}" for pair in ASKED],
        known.BY_HAND,
        asked=lambda Q: [Q[pair] for pair in ASKED],
    ),
    Coding(reference.time_since_tried, "Dyna-Q+", clock_cases, known.CLOCK, EPISODE_TRAITS, "tau"),
    Planning(
        reference.dyna_q_plus_update,
        "Dyna-Q+",
        lambda rng: update_cases(rng, plus=True),
        known.DYNA_Q_PLUS,
        UPDATE_TRAITS,
        "Q",
        advice=ADVICE,
    ),
    Puzzle("break_even_tau", "Dyna-Q+", patience_objection, "one number"),
    Planning(
        reference.queue_predecessors, "Prioritised sweeping", queue_cases, known.QUEUE, QUEUE_TRAITS, "priority Q"
    ),
    Planning(
        reference.prioritised_sweep,
        "Prioritised sweeping",
        sweep_cases,
        known.SWEEP,
        QUEUE_TRAITS,
        "Q priority",
        advice=ADVICE,
    ),
)
