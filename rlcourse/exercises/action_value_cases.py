"""The cases of the coding exercises in 06_q_learning."""

import numpy as np
from numpy.random import Generator

from rlcourse.exercises import drawn
from rlcourse.exercises.coding import Case
from rlcourse.exercises.drawn import ranked
from rlcourse.exercises.planning_cases import model_case, optimisation_cases
from rlcourse.validation import Floats
from rlcourse.worlds import Step, World


def iteration_cases(rng: Generator) -> list[Case]:
    """Those of value iteration, and a fork whose two branches have different best actions."""
    fork = model_case(rng, "1 2, 3; 3, 3; 3, 3; end", "whole")
    fork["R"][1:3, :, 3] = np.sort(fork["R"][1:3, :, 3]) + [[0, 1], [20, 0]]
    mirrored = model_case(rng, "2, 0; 2, 1; end", "positive")
    mirrored["R"][:2, 0, 2] = -40
    mirrored["R"][1, 1, 1] = -mirrored["R"][0, 1, 0]  # the two changes cancel, even in place
    first, *others = optimisation_cases(rng)
    return [first, fork, *others, mirrored]


def update_cases(rng: Generator) -> list[Case]:
    def case(rows: str, move: tuple[int, int, int], ends: bool, rewards: str, values: str, **fixed: float) -> Case:
        ranks = [list(map(int, row)) for row in rows.split()]
        Q = np.take_along_axis(
            np.sort(drawn.values(rng, np.size(ranks), values).reshape(len(ranks), -1)), np.array(ranks), 1
        )
        step = Step(move[0], move[1], drawn.numbers(rng, 1, rewards)[0], move[2], ends)
        alpha, gamma = drawn.one_of(rng, drawn.ALPHAS), drawn.one_of(rng, drawn.GAMMAS)
        return {"Q": Q, "step": step, "alpha": alpha, "gamma": gamma, **fixed}

    return [
        case("01 01", (0, 0, 1), False, "whole", "whole"),
        case("10 01", (0, 1, 1), True, "whole", "whole"),
        case("10 01", (1, 1, 0), False, "positive", "negative"),
        case("01 10", (1, 0, 0), True, "negative", "negative"),
        case("10 01", (1, 1, 1), False, "negative", "positive"),
        case("10 01", (0, 1, 0), False, "mixed", "mixed"),
        case("021 210 102", (2, 0, 0), False, "zero", "positive"),
        case("021 210 102", (0, 2, 1), False, "mixed", "zero"),
        case("110 102 011", (1, 1, 2), False, "mixed", "mixed", gamma=1.0),
        case("012 201 120", (2, 1, 1), False, "mixed", "mixed", gamma=0.0),
        case("012 201 120", (1, 2, 0), False, "mixed", "negative", alpha=1.0),
        case("012 201 120", (0, 0, 2), False, "mixed", "mixed", alpha=0.0),
        case("0123 3021 1302 2310", (3, 2, 1), True, "zero", "mixed"),
        case("30214 01234 43210 12403 20143", (4, 3, 3), False, "large", "large", alpha=0.8),
    ]


def choice_cases(rng: Generator) -> list[Case]:
    """Each has about as many calls as it takes to tell its mistakes from chance.

    In the first ones, no value could be taken for an action.
    """

    def case(q_values: Floats, epsilon: float, calls: int) -> Case:
        return {"q_values": q_values, "epsilon": epsilon, "rng": rng.spawn(1)[0], "calls": calls}

    zeros = ranked(rng, "3033")
    return [
        case(ranked(rng, "01", "whole") + 5, 0.0, 40),
        case(ranked(rng, "11", "whole") + 5, 0.0, 50),
        case(drawn.values(rng, 1, "positive") + [7, 5, 6], 1.0, 1100),
        case(ranked(rng, "021", "negative"), 0.0, 15),
        case(ranked(rng, "1303", "positive"), 0.0, 50),
        case(np.array([0.0012, 0.0036, 0.0024]) + drawn.one_of(rng, (2.2, 3.3, 4.4)), 0.0, 60),
        case(ranked(rng, "1203", "positive"), 0.0, 30),
        case(ranked(rng, "3120", "positive") * [1, -10, 1, -10], 0.0, 15),
        case(np.zeros(4), 0.0, 450),
        case(zeros - zeros.max(), 0.75, 100),
        case(ranked(rng, "20143", "large"), 0.5, 800),
        case(ranked(rng, "051525354501"), 0.75, 700),
    ]


def tangle(rng: Generator, n_states: int, n_actions: int, rewards: str, ending: float, max_steps: int) -> World:
    """Every action leads anywhere, and terminates with chance `ending`, in a state that is live at other times.

    One more state is never reached.
    """
    endings = {flag: chance for flag, chance in ((False, 1 - ending), (True, ending)) if chance}
    landings = [(chance / n_states, state) for chance in endings.values() for state in range(n_states)]
    dynamics = [
        [
            [
                (*landing, pay, False)
                for landing, pay in zip(landings, drawn.numbers(rng, len(landings), rewards), strict=True)
            ]
            for _ in range(n_actions)
        ]
        for _ in range(n_states + 1)
    ]
    world = World(dynamics, [1 / n_states] * n_states + [0], max_steps=max_steps)
    world.outcomes["terminated"] = np.resize(np.repeat(list(endings), n_states), len(world.outcomes))
    return world


def round_trip(rng: Generator, ends: bool, max_steps: int) -> World:
    """Both actions lead from state 0 to 1, and from 1 back to 0, which may end the episode."""
    pays = drawn.numbers(rng, 6, "whole")
    dynamics = [[[(1.0, int(state == 0), pays.pop(), False)] for _ in range(2)] for state in range(3)]
    world = World(dynamics, max_steps=max_steps)
    world.outcomes["terminated"][2:4] = ends
    return world


def control_cases(rng: Generator) -> list[Case]:
    """Short runs show the table's mistakes, and long ones the policy's. No run has more than three cuts."""

    def case(world: World, n_episodes: int, epsilon: float, **fixed: float) -> Case:
        settings = {"alpha": drawn.one_of(rng, drawn.ALPHAS[:3]), "gamma": drawn.one_of(rng, drawn.GAMMAS[2:]), **fixed}
        return {
            "world": world,
            "n_episodes": n_episodes,
            "epsilon": epsilon,
            "seed": int(rng.integers(2**32)),
            **settings,
        }

    ties = tangle(rng, 2, 4, "zero", ending=0, max_steps=210)
    ties.outcomes["reward"].reshape(3, 4, 2)[:, 1] = -1
    return [
        case(round_trip(rng, ends=True, max_steps=5), 1, 0.5),
        case(round_trip(rng, ends=False, max_steps=3), 1, 0.5),
        case(round_trip(rng, ends=True, max_steps=5), 3, 0.5),
        *(case(tangle(rng, 1, 2, rewards, 0, 6), 1, 1.0) for rewards in ("positive", "negative", "mixed", "large")),
        case(round_trip(rng, ends=False, max_steps=6), 1, 1.0, alpha=1.0, gamma=1.0),
        case(tangle(rng, 2, 2, "positive", ending=0, max_steps=12), 3, 1.0),
        case(tangle(rng, 3, 3, "negative", ending=0.3, max_steps=90), 40, 0.0),
        case(ties, 1, 0.0, gamma=0.0),
        case(tangle(rng, 3, 4, "mixed", ending=0.3, max_steps=90), 100, 0.5),
        case(tangle(rng, 2, 5, "mixed", ending=1, max_steps=2), 650, 1.0),
    ]
