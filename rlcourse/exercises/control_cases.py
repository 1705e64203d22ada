"""The cases of the coding exercises of 07_control, and what failing ones may have in common."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse.exercises import drawn, monte_carlo
from rlcourse.exercises.acting import best
from rlcourse.exercises.action_value_cases import update_cases
from rlcourse.exercises.action_values import UPDATE_TRAITS
from rlcourse.exercises.coding import Case, Traits
from rlcourse.exercises.drawn import ranked
from rlcourse.exercises.traits import EPISODE_TRAITS, STEP_TRAITS
from rlcourse.worlds import Step


def unpaired(walks: list[list[Step]], width: int, end: int | None = None) -> list[list[Step]]:
    """Walks over numbered pairs, as episodes with `width` actions. With `end`, they all finish in that state."""
    return [
        [
            Step(*divmod(pair, width), reward, end if terminated and end else to // width, terminated)
            for pair, _, reward, to, terminated in walk
        ]
        for walk in walks
    ]


def first_visit_cases(rng: Generator) -> list[Case]:
    """Those of first-visit Monte Carlo, whose states become pairs, and two that mix states and actions more."""
    given = monte_carlo.experience(rng)
    given.insert(4, (drawn.episodes(rng, "1 2 0 3 1 4 end"), 5, drawn.one_of(rng, drawn.GAMMAS)))
    (cost,) = drawn.numbers(rng, 1, "negative")
    same_rewards = [step._replace(reward=cost) for step in drawn.episodes(rng, "3 1 3 2 0 4 end")[0]]
    given.insert(11, ([same_rewards], 5, drawn.one_of(rng, drawn.GAMMAS)))
    cases = []
    for walks, n_pairs, gamma in given:
        width = 2 if n_pairs < 7 else 3
        end = math.ceil(n_pairs / width)
        cases.append({"episodes": unpaired(walks, width, end), "n_states": end + 1, "n_actions": width, "gamma": gamma})
    return cases


def expected_cases(rng: Generator) -> list[Case]:
    """Those of the Q-learning update, and some with ties, a lopsided table or an extreme ε."""

    def case(ranks: str, kind: str, **fixed: float) -> Case:
        Q = np.array([drawn.values(rng, len(ranks)), ranked(rng, ranks, kind)])
        Q[0, 0] = 11
        step = Step(0, len(ranks) - 1, drawn.numbers(rng, 1)[0], 1, False)
        return {"Q": Q, "step": step, "alpha": drawn.one_of(rng, drawn.ALPHAS), "gamma": 0.9, **fixed}

    more = [case("11", "whole"), case("021", "positive", epsilon=0.0), case("102", "negative", epsilon=1.0)]
    more += [case("2022", "negative"), case("13030", "positive"), case("130452", "large")]
    return [
        {**each, "epsilon": each.get("epsilon", drawn.one_of(rng, drawn.LAMBDAS))}
        for each in [*update_cases(rng), *more]
    ]


def double_cases(rng: Generator) -> list[Case]:
    """Each on heads, and on tails with the tables exchanged. `learner` and `other` rank each row's actions."""

    def both(learner: str, other: str, move: tuple[int, int, int], ends: bool, kind: str, **fixed: float) -> list[Case]:
        Q, second = (np.array([ranked(rng, row, kind) for row in rows.split()]) for rows in (learner, other))
        second += 20 if kind == "whole" else -0.125  # no entry is in both tables
        step = Step(move[0], move[1], drawn.numbers(rng, 1, kind)[0], move[2], ends)
        settings = {"alpha": drawn.one_of(rng, drawn.ALPHAS), "gamma": drawn.one_of(rng, drawn.GAMMAS), **fixed}
        sides = (Q, second, True), (second, Q, False)
        return [{"Q1": Q1, "Q2": Q2, "step": step, **settings, "heads": heads} for Q1, Q2, heads in sides]

    return [
        *both("10 01", "01 10", (0, 0, 1), False, "whole"),
        *both("10 01", "10 01", (0, 1, 1), True, "whole"),
        *both("01 10", "10 01", (1, 1, 0), False, "negative"),
        *both("10 01", "01 01", (1, 0, 0), True, "negative"),
        *both("10 01", "01 10", (1, 1, 1), False, "positive", alpha=1.0),
        *both("01 10", "10 01", (0, 0, 0), False, "mixed"),
        *both("021 210 102", "102 021 120", (2, 1, 0), False, "negative", gamma=1.0),
        *both("012 201 120", "120 012 201", (0, 2, 1), False, "mixed", gamma=0.0),
        *both("10 01 10", "01 10 01", (0, 1, 2), False, "mixed", alpha=0.0),
        *both("012 202", "120 020", (0, 1, 1), False, "positive"),  # a tie, with one value whichever is picked
        *both("0123 3021 1032", "3210 0312 2310", (1, 3, 2), False, "whole"),
        *both("0123 3021 1302 2310", "3210 3102 0213 1023", (3, 2, 1), False, "mixed"),
        *both("30214 01234 43210", "12403 20143 01342", (2, 3, 1), False, "large", alpha=0.8),
    ]


def replay_cases(rng: Generator) -> list[Case]:
    """The paths are over numbered pairs. An episode may end in a state that is live at other times."""

    def case(paths: str, shape: tuple[int, int], rewards: str = "mixed", values: str = "mixed", **fixed: float) -> Case:
        walks = drawn.episodes(rng, ";".join(f"{path} end" for path in paths.split(";")), rewards)
        Q = drawn.values(rng, shape[0] * shape[1], values).reshape(shape)
        pools = {"alpha": drawn.ALPHAS, "gamma": drawn.GAMMAS, "lam": drawn.LAMBDAS}
        settings = {name: drawn.one_of(rng, pool) for name, pool in pools.items()}
        return {"episodes": unpaired(walks, shape[1]), "Q": Q, **settings, **fixed}

    repeated = case("0 2 0 3 0", (2, 2))  # the same step twice, with another action after it
    repeated["episodes"][0][2] = repeated["episodes"][0][0]
    return [
        case("1 2", (2, 2), "whole", "whole"),
        case("0 3 4", (3, 2), "positive", "zero"),
        case("1 2 4", (3, 2), "whole", "whole"),
        case("0 1 2", (2, 2), "negative", "positive"),
        case("3 3 0", (2, 2), "positive", "negative"),
        case("0 2; 3 0", (2, 2)),
        repeated,
        case("2 1 3 0 4", (3, 2), lam=0.0),
        case("1 2 1 5 0", (3, 2), lam=1.0, gamma=1.0),
        case("5 1 3 2", (2, 3), gamma=0.0),
        case("5 1 3 2", (2, 3), alpha=0.0),
        case("4 0 5 2 4 1 3", (2, 3), "sparse", alpha=1.0),
        case("0 4 2 4 8 6; 7 1 5 3 0; 2 2 6 4", (3, 3), "large", "large", lam=0.8),
        case("; ".join(drawn.wander(rng, 12, n) for n in (9, 30, 6)), (4, 3), lam=0.9, gamma=0.95, alpha=0.1),
    ]


def softmax_cases(rng: Generator) -> list[Case]:
    """The large values and their temperatures are exact in float32 too."""

    def case(ranks: str, kind: str, temperature: float, shift: Any = 0) -> Case:
        return {"q_values": ranked(rng, ranks, kind) + shift, "temperature": temperature}

    close = np.array([0.5, 0, 0.75, 0.25])
    return [
        case("01", "whole", drawn.one_of(rng, (4.0, 5.0, 8.0))),
        case("11", "positive", 1.0),
        case("021", "negative", drawn.one_of(rng, (1.5, 2.5, 3.0))),
        case("000", "zero", 0.5),
        case("0000", "mixed", drawn.one_of(rng, (0.3, 0.4, 0.7)), close),
        case("13032", "mixed", 2.0),
        case("2031", "large", 100.0),
        case("0", "mixed", 3.0),
        case("0000", "whole", 0.25, 5000 + close),
        case("0000", "whole", 0.5, -9000 - close),
        case("00000", "whole", 2.0, [-8000, *(3000 + 4 * close)]),
        case("102", "positive", 2**-10),
        case("0000", "zero", 2**-9, close / 256),
    ]


PAIR_TRAITS: Traits = {
    "two different actions in one state": lambda case: any(
        len({step[:2] for step in episode}) > len({step.state for step in episode}) for episode in case["episodes"]
    ),
    "a pair that is tried twice in one episode": lambda case: any(
        len({step[:2] for step in episode}) < len(episode) for episode in case["episodes"]
    ),
    **EPISODE_TRAITS,
}
EXPECTED_TRAITS: Traits = {
    "a tie for the best next action": lambda case: best(case["Q"])[case["step"].next_state].sum() > 1,
    "a table that is not square": lambda case: len(set(case["Q"].shape)) > 1,
    "epsilon above 0": lambda case: case["epsilon"] > 0,
    **UPDATE_TRAITS,
}
DOUBLE_TRAITS: Traits = {
    "heads = True": lambda case: case["heads"],
    "heads = False": lambda case: not case["heads"],
    **STEP_TRAITS,
}
SOFTMAX_TRAITS: Traits = {
    "values that are huge beside the temperature": lambda case: abs(case["q_values"]).max() > 700 * case["temperature"],
    "values that differ": lambda case: np.ptp(case["q_values"]) > 0,
    "a negative value": lambda case: case["q_values"].min() < 0,
}
