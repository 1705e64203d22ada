"""The exercises of 05_td_lambda."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.exercises import drawn, td
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding, Traits
from rlcourse.exercises.known.lambda_return import LAMBDA_RETURN
from rlcourse.exercises.known.n_step_return import N_STEP_RETURN
from rlcourse.exercises.known.n_step_td import N_STEP_TD
from rlcourse.exercises.known.traces import TD_LAMBDA
from rlcourse.exercises.known.true_online import TRUE_ONLINE
from rlcourse.exercises.monte_carlo import NAMES
from rlcourse.exercises.traits import EPISODE_TRAITS, episodes_of
from rlcourse.worlds import Step

TOLERANCE = 1e-4  # room for float32 over a long episode


def return_case(
    rng: Generator, path: str, t: int, rewards: str = "mixed", values: str = "mixed", **fixed: float
) -> Case:
    """The arguments `(episode, t, n, V, gamma)` if `n` is fixed, and otherwise those with `lam` in its place."""
    case = td.learning_case(rng, path, rewards, values, **{"lam": drawn.one_of(rng, drawn.LAMBDAS), **fixed})
    reach = "n" if "n" in fixed else "lam"
    return {"episode": case["episodes"][0], "t": t, reach: case[reach], "V": case["V"], "gamma": case["gamma"]}


def with_equal_steps(case: Case) -> Case:
    """A move that is made again becomes an equal Step, as in a real world. So `index` and `==` cannot tell the time."""
    for episode in episodes_of(case):
        first: dict[tuple[int, int, bool], Step] = {}
        episode[:] = [Step(*first.setdefault((s.state, s.next_state, s.terminated), s)) for s in episode]
    return case


def n_step_return_cases(rng: Generator) -> list[Case]:
    return [
        return_case(rng, "0 1 end", 0, "whole", "whole", n=1),
        return_case(rng, "1 0 cut", 0, "whole", "whole", n=1),
        return_case(rng, "0 2 1 cut", 0, "whole", "whole", n=2),
        return_case(rng, "0 1 2 end", 0, "positive", "negative", n=1),
        return_case(rng, "0 1 2 end", 0, "negative", "positive", n=2),
        return_case(rng, "2 0 1 end", 1, n=2),
        return_case(rng, "1 0 2 cut", 0, n=3),
        return_case(rng, "0 2 1 3 cut", 2, n=4),
        return_case(rng, "1 2 0 3 4 end", 1, n=2),
        return_case(rng, "3 0 0 2 1 0 end", 2, "sparse", n=7),
        return_case(rng, "2 1 4 0 3 1 2 cut", 1, "whole", n=3),
        return_case(rng, "0 3 1 3 2 4 cut", 2, n=3),
        with_equal_steps(return_case(rng, "0 1 0 1 2 0 1 cut", 2, n=4)),
        return_case(rng, "1 0 2 1 3 end", 0, n=3, gamma=1.0),
        return_case(rng, "0 1 2 0 cut", 1, n=2, gamma=0.0),
        return_case(rng, f"{drawn.wander(rng, 6, 16)} end", 3, n=11, gamma=0.95),
        return_case(rng, f"{drawn.wander(rng, 6, 16)} cut", 2, n=100, gamma=0.95),
    ]


def lambda_return_cases(rng: Generator) -> list[Case]:
    return [
        return_case(rng, "0 1 end", 0, "whole", "whole"),
        return_case(rng, "1 0 cut", 0, "whole", "whole"),
        return_case(rng, "0 1 2 end", 0, "whole", "whole"),
        return_case(rng, "0 2 1 cut", 0, "negative", "positive"),
        return_case(rng, "2 0 1 end", 1, "positive", "negative"),
        return_case(rng, "1 2 0 3 end", 0),
        return_case(rng, "0 3 1 2 0 cut", 1),
        return_case(rng, "3 0 0 2 4 1 0 end", 2, "sparse", lam=0.72),
        with_equal_steps(return_case(rng, "0 1 0 1 2 0 1 cut", 2, lam=0.72)),
        return_case(rng, "1 0 2 1 3 end", 0, gamma=1.0),
        return_case(rng, "0 1 2 0 cut", 1, gamma=0.0),
        return_case(rng, "2 0 1 3 end", 0, lam=0.0),
        return_case(rng, "2 0 1 3 end", 0, lam=1.0),
        return_case(rng, "0 2 1 3 1 cut", 1, lam=1.0),
        return_case(rng, f"{drawn.wander(rng, 6, 24)} end", 3, lam=0.9, gamma=0.95),
    ]


def long_paths(rng: Generator) -> str:
    return drawn.wanders(rng, 6, (7, "cut"), (22, "end"), (6, "end"))


def n_step_td_cases(rng: Generator) -> list[Case]:
    case = td.learning_case
    return [
        case(rng, "0 1 end", "whole", "whole", n=1),
        case(rng, "1 0 cut", "whole", "whole", n=1),
        case(rng, "0 1 2 end", "whole", "whole", n=2),
        case(rng, "1 0 2 cut", "negative", "positive", n=3),
        case(rng, "0 1 0 2 end", "positive", "negative", n=1),
        case(rng, "0 0 1 0 2 cut", n=2),
        case(rng, "0 2 end; 1 0 2 end", "whole", n=4),
        case(rng, "2 0 1 2 3 1 0 end", "sparse", n=3),
        case(rng, "2 1 cut; 0 2 1 3 end; 1 3 2 0 1 cut", n=2),
        with_equal_steps(case(rng, "0 1 0 1 2 0 1 cut", n=3)),
        case(rng, "1 0 2 1 0 end", gamma=1.0, n=2),
        case(rng, "0 1 0 2 cut", gamma=0.0, n=2),
        case(rng, "0 1 2 0 3 end", alpha=1.0, n=3),
        case(rng, "0 1 2 end", alpha=0.0, n=2),
        case(rng, long_paths(rng), gamma=0.95, n=9),
    ]


def trace_cases(rng: Generator) -> list[Case]:
    def case(paths: str, rewards: str = "mixed", values: str = "mixed", **fixed: float) -> Case:
        return td.learning_case(rng, paths, rewards, values, **{"lam": drawn.one_of(rng, drawn.LAMBDAS), **fixed})

    return [
        case("0 1 end", "whole", "whole"),
        case("1 0 cut", "whole", "whole"),
        case("0 1 2 end", "positive", "zero"),
        case("0 0 1 end", "negative", "positive"),
        case("0 2 end; 1 2 end", "whole"),
        case("0 2 cut; 1 2 end", "positive", "negative"),
        case("2 1 2 1 0 cut", lam=0.72),
        case("1 1 1 0 2 1 3 end", "sparse", lam=0.72),
        case("2 1 cut; 0 2 1 3 end; 1 3 2 0 1 cut"),
        with_equal_steps(case("0 1 0 1 2 0 1 cut", lam=0.72)),
        case("1 0 2 1 0 end", gamma=1.0),
        case("0 1 0 2 cut", gamma=0.0),
        case("0 1 0 2 end", lam=0.0),
        case("0 1 0 1 2 end", lam=1.0),
        case("2 0 1 end", gamma=1.0, lam=1.0),
        case("0 1 2 0 3 end", alpha=1.0),
        case("0 1 2 end", alpha=0.0),
        case(long_paths(rng), alpha=0.1, gamma=0.95, lam=0.9),
    ]


def _steps_left(case: Case) -> int:
    return min(map(len, episodes_of(case))) - case.get("t", 0)


RETURN_TRAITS: Traits = {
    "t above 0": lambda case: case.get("t", 0) > 0,
    "two steps that are equal": lambda case: any(len(set(episode)) < len(episode) for episode in episodes_of(case)),
    **EPISODE_TRAITS,
}
WINDOW_TRAITS: Traits = {
    "n above 1": lambda case: case["n"] > 1,
    "fewer than n steps left": lambda case: _steps_left(case) < case["n"],
    "exactly n steps left": lambda case: _steps_left(case) == case["n"],
    "more than n steps left": lambda case: _steps_left(case) > case["n"],
    **RETURN_TRAITS,
}
LAMBDA_TRAITS: Traits = {
    "lam = 0": lambda case: case["lam"] == 0,
    "lam = 1": lambda case: case["lam"] == 1,
    "lam above 0": lambda case: case["lam"] > 0,
    "lam below 1": lambda case: case["lam"] < 1,
    **RETURN_TRAITS,
}


def trace_numbers(pick: Pick) -> dict[str, Any]:
    return {**td.trace_numbers(pick), "lam": pick((0.6, 0.8))}


def trace_statement(lam: float, **others: Any) -> str:
    return f"Run TD($\\lambda$) with $\\lambda = {lam}$. {td.trace_statement(**others)}"


WALK = "ABCDE"
MAX_WALK_LETTERS = 9


def overshoot_objection(answer: Any) -> Objection | None:
    """The answer spells the states of one episode of the five-state walk, which leaves by the right."""
    if isinstance(answer, list) and all(isinstance(letter, str) for letter in answer):
        answer = "".join(answer)
    letters = [letter for letter in answer.upper() if letter.isalnum()] if isinstance(answer, str) else []
    if not 1 <= len(letters) <= MAX_WALK_LETTERS or not set(letters) <= set(WALK):
        raise results.Misshapen(f"expected 1 to {MAX_WALK_LETTERS} letters, each one of {', '.join(WALK)}")
    states, shown = [WALK.index(letter) for letter in letters], " → ".join(letters)
    if (letters[0], letters[-1]) != ("C", "E") or any(abs(a - b) != 1 for a, b in pairwise(states)):
        text = "The walk starts in C, moves to a neighbour at every step, and is in E just before it leaves."
        return Objection(f"{shown} is not such a walk", text, "not-an-episode")
    end = len(WALK)
    episode = [Step(a, int(b > a), float(b == end), b, b == end) for a, b in pairwise([*states, end])]
    V = reference.td_lambda([episode], np.zeros(end + 1), alpha=0.5, gamma=1, lam=0.8)
    if V.max() <= 1:
        finding = f"{shown}\nthe largest estimate is V({WALK[V.argmax()]}) = {V.max():.3f}"
        text = (
            "Only the last error is not 0. How large must a trace be at that moment, and which visits add most to it?"
        )
        return Objection(finding, text, "no-overshoot")
    return None


EXERCISES = (
    Coding(
        reference.n_step_return,
        "The n-step return",
        n_step_return_cases,
        N_STEP_RETURN,
        WINDOW_TRAITS,
        "return",
        TOLERANCE,
    ),
    Coding(reference.n_step_td, "n-step TD", n_step_td_cases, N_STEP_TD, WINDOW_TRAITS, "V", TOLERANCE),
    Coding(
        reference.lambda_return,
        "The λ-return",
        lambda_return_cases,
        LAMBDA_RETURN,
        LAMBDA_TRAITS,
        "λ-return",
        TOLERANCE,
    ),
    Coding(reference.td_lambda, "Eligibility traces", trace_cases, TD_LAMBDA, LAMBDA_TRAITS, "V", TOLERANCE),
    HandTrace(
        "td_lambda_trace",
        "Eligibility traces",
        reference.td_lambda,
        trace_numbers,
        trace_statement,
        [f"V({name})" for name in NAMES],
        TD_LAMBDA,
        asked=lambda V: V[:3],
    ),
    Puzzle("overshooting_walk", "When the two views agree", overshoot_objection, 'a string of states, such as "CBCDE"'),
    Coding(
        reference.true_online_td_lambda, "True online TD(λ)", trace_cases, TRUE_ONLINE, LAMBDA_TRAITS, "V", TOLERANCE
    ),
)
