"""The cases of the coding exercises in 00_planning.

None has as many actions as states, so that mixed-up axes show. Where γ = 1, every policy ends. Where there
are sweeps, values stay below 16: beyond that, rounding in a float32 table can exceed the stopping threshold.
"""

import numpy as np
from numpy.random import Generator

from rlcourse.exercises import drawn
from rlcourse.exercises.coding import Case
from rlcourse.exercises.drawn_models import live, model, shares

QUICK_GAMMAS = (0.55, 0.6, 0.65)  # few sweeps
TWO_STEPS = "1 2, 2; 2, 2; end"
ONE_LOOP = "0 1, 1, 0 1; end"
END_FIRST = "end; 0 2, 1 2; 1, 0 1 2"
NO_END = "0 1, 1, 0 1; 0, 0 1, 1"
ALWAYS_ENDS = "0 1 3, 2 3; 0 3, 3; 1 2 3, 0 3; end"
TANGLE = "1 2, 0 4, 3; 0 1 4, 2, 4 5; end; 0 5, 1 3, 2 4; 3, 0 1 5, 2; 0 2, 4, 1 3 5"


def model_case(rng: Generator, layout: str, rewards: str = "mixed", gamma: float | None = None) -> Case:
    T, R = model(rng, layout, rewards)
    return {"T": T, "R": R, "gamma": drawn.one_of(rng, QUICK_GAMMAS) if gamma is None else gamma}


def halved(case: Case) -> Case:
    return {**case, "R": case["R"] / 2}


def with_argument(case: Case, **argument: np.ndarray) -> Case:
    return {"T": case["T"], "R": case["R"], **argument, "gamma": case["gamma"]}


def lookahead_cases(rng: Generator) -> list[Case]:
    def case(layout: str, rewards: str, values: str, gamma: float | None = None) -> Case:
        drawn_case = model_case(rng, layout, rewards, drawn.one_of(rng, drawn.GAMMAS) if gamma is None else gamma)
        return with_argument(drawn_case, V=drawn.values(rng, len(drawn_case["T"]), values) * live(drawn_case["T"]))

    return [
        case(TWO_STEPS, "whole", "whole"),
        case(ONE_LOOP, "negative", "positive"),
        case(END_FIRST, "mixed", "negative"),
        case(NO_END, "sparse", "mixed"),
        case("1, 2; 2, 0; 0, 1", "negative", "negative"),
        case(END_FIRST, "mixed", "mixed", gamma=0.0),
        case(ALWAYS_ENDS, "mixed", "sparse", gamma=1.0),
        case(TANGLE, "large", "large"),
    ]


def optimisation_cases(rng: Generator) -> list[Case]:
    first = model_case(rng, "1 2, 1; 2, 2; end", "whole", drawn.one_of(rng, (0.2, 0.25)))  # few mistakes diverge here
    first["R"] = np.ceil(first["R"] / 2)
    first["R"][0] += 6 * (first["T"][0] > 0)  # the first sweep's change is then unlike any final value
    mirrored = model_case(rng, "0, 0, 0; 1, 1, 1", "positive")
    mirrored["R"][0, :, 0] = drawn.one_of(rng, (1.25, 1.75, 2.25))
    mirrored["R"][1, :, 1] = -mirrored["R"][0, :, 0]  # the two changes cancel
    slow = model_case(rng, "3, 3; 1, 1; 3, 3; end", "positive", gamma=0.95)
    slow["R"][1, :, 1] = rng.permutation([0.35, drawn.one_of(rng, (0.65, 0.7, 0.75))])  # neither first nor last
    sparse = model_case(rng, NO_END, "sparse")
    sparse["R"][0, 1, 1] = drawn.one_of(rng, (1.25, 1.75, 2.25))  # so that the first sweep changes something
    return [
        first,
        halved(model_case(rng, ONE_LOOP, "positive")),
        halved(model_case(rng, "0 1, 0, 0 1; end", "negative")),
        halved(model_case(rng, END_FIRST, "positive")),
        sparse,
        mirrored,
        model_case(rng, END_FIRST, gamma=0.0),
        slow,
        halved(model_case(rng, "1, 1 2; 0 2, 0; 3, 0 3; end", "negative")),
        halved(model_case(rng, ALWAYS_ENDS, gamma=1.0)),
        _one_best_each(rng),
        model_case(rng, TANGLE),
    ]


def _one_best_each(rng: Generator) -> Case:
    """Each action is the best in one state, whose only way to a reward is by a step that pays nothing."""
    case = model_case(rng, "3, 4, 4; 4, 3, 4; 4, 4, 3; 4, 4, 4; end", "negative")
    case["R"][:3, :, 3], case["R"][3, :, 4] = 0, drawn.numbers(rng, 3, "positive")
    return case


def evaluation_cases(rng: Generator) -> list[Case]:
    cases = []
    for number, case in enumerate(optimisation_cases(rng)):
        n_states, n_actions, _ = case["T"].shape
        policy = np.array([shares(rng, n_actions) for _ in range(n_states)])
        if number in (2, 8):
            policy = np.eye(n_actions)[rng.integers(n_actions, size=n_states)]
        cases.append(with_argument(case, policy=policy))
    return cases


def greedy_cases(rng: Generator) -> list[Case]:
    def case(ranks: str, kind: str) -> Case:
        """Rows such as "021 110": a higher digit is a better action."""
        return {"Q": np.array([drawn.ranked(rng, row, kind) for row in ranks.split()])}

    zeros = case("012 210 120 012", "positive")
    zeros["Q"] -= zeros["Q"].max(axis=1, keepdims=True)
    zeros["Q"][2] = 0
    close = np.array([[0, 0.01, 0], [0.01, 0, 0], [0, 0, 0.01], [0, 0.01, -1]]) + drawn.one_of(rng, (2.2, 3.3, 4.4))
    return [
        case("021 201", "whole"),
        case("01 10 01", "negative"),
        case("110 011", "positive"),
        case("0312 3021 1203", "mixed"),
        case("101 000 021 012", "negative"),
        zeros,
        {"Q": close},
        case("04123 12340 43210 30303 01432 21043", "large"),
    ]


def improvement_cases(rng: Generator) -> list[Case]:
    return [
        _patience(rng, pays=True, right_action=0),
        _patience(rng, pays=False, right_action=1),
        _patience(rng, pays=True, right_action=1, regret=0.1),
        _patience(rng, pays=True, right_action=0, gamma=1.0),
        halved(model_case(rng, "0 1, 0, 0 1; end", "negative")),
        model_case(rng, NO_END),
        _gamble(rng),
        _slight_lead(rng),
        _ladder(rng, [0, 1, 2, 3]),
        model_case(rng, END_FIRST, gamma=0.0),
        halved(model_case(rng, ALWAYS_ENDS, gamma=1.0)),
        model_case(rng, TANGLE),
        _ladder(rng, [2, 1, 4, 3, 0]),
        _ladder(rng, [6, 5, 4, 3, 2, 1, 7, 0]),
        _ties(rng),
    ]


def _patience(rng: Generator, pays: bool, right_action: int, regret: float = 14, gamma: float | None = None) -> Case:
    """State 0 can end at once, or wait a step for more. Discounted, that is just better, or just worse.

    After the wait, the action that is not `right_action` pays less by `regret`.
    """
    case = model_case(rng, "2, 1; 2, 2; end", "zero", gamma)
    later = 2 * drawn.one_of(rng, range(2, 7))
    case["R"][0, 0, 2] = round(case["gamma"] * later + (-0.2 if pays else 0.2), 2)
    case["R"][1, :, 2] = later - regret
    case["R"][1, right_action, 2] = later
    return case


def _gamble(rng: Generator) -> Case:
    """A long shot at a large prize is worse than a small sure one, and a costly exit better than a costlier."""
    case = model_case(rng, "2 3, 3; 3, 3; end; end", "zero")
    prize = drawn.one_of(rng, range(2, 7))
    case["T"][0, 0, 2:] = 0.2, 0.8
    case["R"][0, 0, 2], case["R"][0, 1, 3], case["R"][1, :, 3] = 3 * prize, prize, (-prize - 2, -prize)
    return case


def _slight_lead(rng: Generator) -> Case:
    """All that can be gained is small, though far above the statement's tiny amount."""
    case = model_case(rng, "1, 1, 1; end", "zero")
    case["R"][0, :, 1] = drawn.one_of(rng, range(2, 7)) + np.array([0, 0.005, 0])
    return case


def _ladder(rng: Generator, states: list[int]) -> Case:
    """Quit (0), fall (1) or climb (2). Each round learns to climb one more rung, counted from the top."""
    *rungs, end = states
    T, R = np.zeros((2, len(states), 3, len(states)))
    T[rungs, :2, end] = T[rungs, 2, states[1:]] = 1
    R[rungs, 0, end], R[rungs, 1, end] = drawn.one_of(rng, (1.25, 1.5, 1.75)), -30
    R[rungs[-1], 2, end] = drawn.one_of(rng, range(12, 16))
    return {"T": T, "R": R, "gamma": 0.9}


def _ties(rng: Generator) -> Case:
    """So many equal actions that random choices never repeat: 4 to the power of 14 policies are optimal."""
    case = model_case(rng, "14, 14, 14, 14, 14; " * 14 + "end", "zero")
    case["R"][:14, 1:, 14] = drawn.values(rng, 14, "positive")[:, None]
    return case
