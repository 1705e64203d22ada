"""The exercises of 03_monte_carlo."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.exercises import drawn, showing
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding, Traits
from rlcourse.exercises.darts import EstimatePi, pi_cases
from rlcourse.exercises.known.constant_alpha import CONSTANT_ALPHA_MC
from rlcourse.exercises.known.mean_returns import EVERY_VISIT_MC, FIRST_VISIT_MC
from rlcourse.exercises.known.pi import ESTIMATE_PI
from rlcourse.exercises.known.returns import DISCOUNTED_RETURNS
from rlcourse.exercises.mistakes import only
from rlcourse.exercises.traits import EPISODE_TRAITS
from rlcourse.validation import Floats
from rlcourse.worlds import Step

TOLERANCE = 1e-4  # large float32 returns can cancel


def returns_cases(rng: Generator) -> list[Case]:
    def case(rewards: list[Any], gamma: float | None = None) -> Case:
        return {"rewards": rewards, "gamma": drawn.one_of(rng, drawn.GAMMAS) if gamma is None else gamma}

    return [
        case(drawn.numbers(rng, 1, "positive")),
        case(drawn.numbers(rng, 2, "whole")),
        case(drawn.numbers(rng, 3, "negative")),
        case(drawn.numbers(rng, 3), gamma=1.0),
        case(drawn.numbers(rng, 3), gamma=0.0),
        case(drawn.numbers(rng, 2, "whole") * 2),
        case(drawn.numbers(rng, 5, "sparse")),
        case(drawn.numbers(rng, 6, "large")),
        case(drawn.numbers(rng, 40), gamma=0.95),
        case(drawn.numbers(rng, 130, "positive"), gamma=0.99),
    ]


RETURNS_TRAITS: Traits = {
    "more than one reward": lambda case: len(case["rewards"]) > 1,
    "more than two rewards": lambda case: len(case["rewards"]) > 2,
    "a long list of rewards": lambda case: len(case["rewards"]) > 10,
    "a negative reward": lambda case: min(case["rewards"]) < 0,
    "a reward of 0": lambda case: 0 in case["rewards"],
    "the same reward twice": lambda case: len(set(case["rewards"])) < len(case["rewards"]),
    "only whole rewards": lambda case: not any(reward % 1 for reward in case["rewards"]),
    "gamma below 1": lambda case: case["gamma"] < 1,
    "gamma = 0": lambda case: case["gamma"] == 0,
    "gamma = 1": lambda case: case["gamma"] == 1,
}


def experience(rng: Generator) -> list[tuple[list[list[Step]], int, float]]:
    """Finished episodes, the number of states, and γ. No step leaves a state in which an episode ends."""

    def along(paths: str, kind: str = "mixed") -> list[list[Step]]:
        episodes = drawn.episodes(rng, ";".join(f"{path} end" for path in paths.split(";")), kind)
        return [[step._replace(action=t % 2) for t, step in enumerate(episode)] for episode in episodes]

    def gamma() -> float:
        return drawn.one_of(rng, drawn.GAMMAS)

    (cost,) = drawn.numbers(rng, 1, "negative")
    same_steps = [[step._replace(reward=cost) for step in episode] for episode in along("0 1 0 1 0 2")]
    long = "; ".join(f"{drawn.wander(rng, 6, n)} 6" for n in (8, 30, 11))
    return [
        (along("0 1", "positive"), 2, gamma()),
        (along("0 1 2", "whole"), 3, gamma()),
        (along("0 0 1", "positive"), 2, gamma()),
        (along("0 1", "positive") + along("0 1", "negative"), 2, gamma()),
        (along("1 2 1 0", "negative"), 3, gamma()),
        (along("3 0 2; 0 2", "whole"), 5, gamma()),
        (along("1 0 1 2 3"), 4, 1.0),
        (along("0 1 0 2"), 3, 0.0),
        (along("0 1 2", "positive") * 2 + along("1 0 2", "zero") + along("0 1 2", "negative"), 3, gamma()),
        (same_steps, 3, gamma()),
        (along("0 1 0 0 2 3; 2 0 3; 1 1 2 1 4", "sparse"), 5, gamma()),
        (along("2 2 2 0 3; 0 2 3; 1 0 1 2 3", "large"), 4, gamma()),
        (along(long), 7, 0.95),
    ]


def average_cases(rng: Generator) -> list[Case]:
    return [{"episodes": episodes, "n_states": n, "gamma": gamma} for episodes, n, gamma in experience(rng)]


def constant_alpha_cases(rng: Generator) -> list[Case]:
    def case(episodes: list[list[Step]], n_states: int, gamma: float, alpha: float, values: str = "mixed") -> Case:
        return {"episodes": episodes, "V": drawn.values(rng, n_states, values), "alpha": alpha, "gamma": gamma}

    given = experience(rng)
    return [
        *(case(*each, drawn.one_of(rng, drawn.ALPHAS)) for each in given[:8]),
        case(*given[4], 1.0),
        case(*given[4], 0.0),
        case(*given[5], 0.8, "zero"),
        *(case(*each, drawn.one_of(rng, drawn.ALPHAS)) for each in given[8:]),
    ]


NAMES = "ABC"
PATHS = ((0, 1, 0, 2), (1, 0, 1, 2), (0, 2, 0, 1), (2, 1, 2, 0), (1, 2, 1, 0), (2, 0, 2, 1))
BY_HAND = {
    "every-visit",
    "last-visit",
    "seen-not-cleared",
    "latest-return-only",
    "no-discount",
    "first-reward-discounted",
    "discount-not-compounded",
    "discount-by-time",
    "reward-not-return",
    "looks-one-step-ahead",
    "sums-the-past",
    "starts-one-step-late",
    "one-return-for-all",
    "return-carried-over",
    "credited-to-next-state",
    "sum-not-mean",
    "wrong-count",
    "count-and-sum-disagree",
}


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """Each episode revisits a state, and the second misses one."""
    again, between, _, last = pick(PATHS)
    episodes = []
    for path in ((again, between, again, last), (last, again, last)):
        rewards = [pick(range(1, 6)), pick(range(-5, 0)), pick(range(1, 6))][: len(path) - 1] + [pick((12, 16, 20, 24))]
        moves = enumerate(pairwise([*path, 3]))
        episodes.append([Step(state, 0, rewards[t], to, to == 3) for t, (state, to) in moves])
    return {"episodes": episodes, "n_states": 4, "gamma": 0.5}


def trace_statement(episodes: list[list[Step]], n_states: int, gamma: float) -> str:
    def path(episode: list[Step]) -> str:
        return "".join(rf"\text{{{NAMES[step.state]}}} \xrightarrow{{\;{step.reward:+}\;}} " for step in episode)

    lines = [rf"Episode {number}: $\;{path(episode)}\text{{end}}$" for number, episode in enumerate(episodes, start=1)]
    return "\n\n".join([rf"Each arrow carries the reward of its step. Use $\gamma = {gamma}$.", *lines])


DISPUTED_PATH = (0, 0, 1, 0, 2)
DEMANDS = {"first-visit V(A)": 4, "every-visit V(A)": -2, "V(B)": 6}


def disputed_values(rewards: Floats, gamma: float) -> list[float]:
    episode = [Step(s, 0, r, to, to == 2) for r, (s, to) in zip(rewards, pairwise(DISPUTED_PATH), strict=True)]
    first, every = (average([episode], 3, gamma) for average in (reference.first_visit_mc, reference.every_visit_mc))
    return [first[0], every[0], first[1]]


def disputed_objection(answer: Any) -> Objection | None:
    def meets_demands(values: list[float]) -> bool:
        return bool(np.allclose(values, list(DEMANDS.values()), rtol=0, atol=0.01))

    rewards = results.read(answer, (len(DISPUTED_PATH) - 1,))
    if not (np.abs(rewards) < 1e9).all():
        raise results.Misshapen("expected rewards that are smaller than a billion")
    values = disputed_values(rewards, 0.5)
    if meets_demands(values):
        return None
    rows = zip(DEMANDS.items(), values, strict=True)
    finding = showing.layout((name, f"wanted {goal}, got {showing.number(got)}") for (name, goal), got in rows)
    if meets_demands(disputed_values(rewards, 1.0)):
        return Objection(finding, "These rewards would do with γ = 1, but γ is 0.5.", "no-discount")
    if meets_demands(disputed_values(rewards, 0.0)):
        text = "These would do as the four returns. Now find the rewards that give them."
        return Objection(finding, text, "returns-not-rewards")
    return Objection(finding, "Choose the four returns first, and then work out the reward of each step from them.")


PI_ADVICE = {
    "endless-loop": "Your function takes too long. Does it draw `n_points` points and no more, and does its loop end?",
    "wrong-shape": "The estimate is a single number. Have you added up the scores of all the points?",
}
RETURNS_ADVICE = {
    "missing-return": "Your function returned None. Does it end in a `return`? "
    "A list's `reverse`, `append` and `insert` change it in place, and themselves give None."
}

EXERCISES = (
    EstimatePi(reference.estimate_pi, "Estimating π", pi_cases, ESTIMATE_PI, result="estimate", advice=PI_ADVICE),
    Coding(
        reference.discounted_returns,
        "Returns",
        returns_cases,
        DISCOUNTED_RETURNS,
        RETURNS_TRAITS,
        "returns",
        TOLERANCE,
        RETURNS_ADVICE,
    ),
    Coding(
        reference.first_visit_mc,
        "First-visit Monte Carlo",
        average_cases,
        FIRST_VISIT_MC,
        EPISODE_TRAITS,
        "V",
        TOLERANCE,
    ),
    HandTrace(
        "mc_trace",
        "First-visit Monte Carlo",
        reference.first_visit_mc,
        trace_numbers,
        trace_statement,
        [f"V({name})" for name in NAMES],
        only(FIRST_VISIT_MC, BY_HAND),
        asked=lambda V: V[:3],
    ),
    Coding(
        reference.every_visit_mc,
        "Every-visit Monte Carlo",
        average_cases,
        EVERY_VISIT_MC,
        EPISODE_TRAITS,
        "V",
        TOLERANCE,
    ),
    Puzzle("disputed_rewards", "Every-visit Monte Carlo", disputed_objection, "a list of four numbers"),
    Coding(
        reference.constant_alpha_mc,
        "A constant step size",
        constant_alpha_cases,
        CONSTANT_ALPHA_MC,
        EPISODE_TRAITS,
        "V",
        TOLERANCE,
    ),
)
