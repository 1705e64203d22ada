"""The cases of the coding exercises in 08_dyna."""

import copy

import numpy as np
from numpy.random import Generator

from rlcourse.exercises import action_value_cases, drawn
from rlcourse.exercises.coding import Case
from rlcourse.reference.dyna import prioritised_sweep
from rlcourse.worlds import Step

MARGIN = 1e-3  # between the two highest priorities, and between θ and any error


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
        case((4, 1), "102 001 300 203", "20 10 30 00 20"),  # one action, so each replay is felt by the step before it
        case((3, 3), "011 122 200! 120", "20 02 12 01 11 12", "large"),
        case((4, 3), "013 321 100! 212 022 301", "21 10 32 01 11 02 32 30 21", "mixed"),
        case((3, 2), "011 102 210", "01 10 21 11 01", "positive", gamma=1.0, alpha=1.0),
        *map(from_06, action_value_cases.update_cases(rng)),
    ]


def clock_cases(rng: Generator) -> list[Case]:
    def case(moves: str, n_states: int, n_actions: int) -> Case:
        episodes = [_steps(rng, episode, "mixed") for episode in moves.split(";")]
        return {"episodes": episodes, "n_states": n_states, "n_actions": n_actions}

    walks = drawn.wanders(rng, 4, (7, "end"), (4, "cut"), (6, "end"))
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
    thresholds = case["theta"] - MARGIN, case["theta"] + MARGIN
    runs: list[Case] = [{**copy.deepcopy(case), "n_planning": 1, "theta": theta} for theta in thresholds]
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
        *map(from_06, action_value_cases.update_cases(rng)),
    ]
