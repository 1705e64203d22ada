"""The exercises of 04_td."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.exercises import drawn, showing
from rlcourse.exercises.batches import Batch
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle
from rlcourse.exercises.coding import Case, Coding
from rlcourse.exercises.known.batch_td import BATCH_TD
from rlcourse.exercises.known.td import STALE_WITHIN_EPISODE, TD0
from rlcourse.exercises.known.td_error import TD_ERROR
from rlcourse.exercises.mistakes import edited
from rlcourse.exercises.monte_carlo import NAMES, PATHS
from rlcourse.exercises.traits import EPISODE_TRAITS, STEP_TRAITS
from rlcourse.worlds import Step


def error_cases(rng: Generator) -> list[Case]:
    def case(path: str, rewards: str, values: str, gamma: float | None = None) -> Case:
        ((step,),) = drawn.episodes(rng, path, rewards)
        V = drawn.values(rng, max(step.state, step.next_state, 1) + 1, values)
        return {"V": V, "step": step, "gamma": drawn.one_of(rng, drawn.GAMMAS) if gamma is None else gamma}

    return [
        case("0 1 cut", "whole", "whole"),
        case("0 1 end", "whole", "whole"),
        case("1 0 cut", "negative", "positive"),
        case("1 0 end", "mixed", "negative"),
        case("1 1 cut", "mixed", "mixed"),
        case("0 0 end", "positive", "mixed"),
        case("2 1 cut", "zero", "negative"),
        case("2 1 end", "zero", "positive"),
        case("1 2 cut", "mixed", "sparse"),
        case("2 1 cut", "mixed", "sparse"),
        case("0 2 cut", "mixed", "mixed", gamma=1.0),
        case("3 1 cut", "mixed", "mixed", gamma=0.0),
        case("4 2 cut", "large", "large"),
    ]


def learning_case(rng: Generator, paths: str, rewards: str = "mixed", values: str = "mixed", **fixed: float) -> Case:
    """The arguments `(episodes, V, alpha, gamma)`, and any others that are `fixed`."""
    episodes = drawn.episodes(rng, paths, rewards)
    n_states = drawn.count_states(episodes)
    alpha, gamma = drawn.one_of(rng, drawn.ALPHAS), drawn.one_of(rng, drawn.GAMMAS)
    return {"episodes": episodes, "V": drawn.values(rng, n_states, values), "alpha": alpha, "gamma": gamma, **fixed}


def td0_cases(rng: Generator) -> list[Case]:
    long = drawn.wanders(rng, 6, (9, "end"), (30, "cut"), (12, "end"))
    return [
        learning_case(rng, "0 1 end", "whole", "whole"),
        learning_case(rng, "0 1 cut", "whole", "whole"),
        learning_case(rng, "0 1 2 end", "positive", "zero"),
        learning_case(rng, "1 0 1 end", "negative", "positive"),
        learning_case(rng, "0 0 0 1 cut"),
        learning_case(rng, "0 2 end; 1 0 2 end", "whole"),
        learning_case(rng, "0 1 0 1 3 end", "sparse", "negative"),
        learning_case(rng, "2 1 cut; 0 2 1 3 end; 1 2 0 cut"),
        learning_case(rng, "1 0 2 1 0 end", gamma=1.0),
        learning_case(rng, "0 1 0 2 cut", gamma=0.0),
        learning_case(rng, "0 1 2 0 3 end", alpha=1.0),
        learning_case(rng, "0 1 2 end", alpha=0.0),
        learning_case(rng, "0 1 2 end; 0 1 2 end; 0 1 2 end", "large", "large", alpha=0.8),
        learning_case(rng, long),
    ]


def batch_cases(rng: Generator) -> list[Case]:
    """α times the most visits to a state stays below 1, so that the passes settle.

    The values stay small enough for a float32 table to register a change of 1e-6.
    """
    gamma = drawn.one_of(rng, (0.55, 0.6, 0.65))
    two_rewards = [[Step(0, 0, reward, 1, True)] for reward in drawn.numbers(rng, 2, "whole")]
    return [
        learning_case(rng, "0 1 end", "positive", "negative", alpha=0.4),
        learning_case(rng, "0 1 cut", "negative", "positive", alpha=0.4),
        learning_case(rng, "0 1 end", alpha=0.3) | {"episodes": two_rewards},
        learning_case(rng, "0 1 2 end; 1 2 end; 1 2 end", alpha=0.2, gamma=1.0),
        learning_case(rng, "0 0 1 0 2 end", "negative", "positive", alpha=0.25, gamma=gamma),
        learning_case(rng, "1 0 2 end; 0 2 end; 0 2 end", "positive", "negative", alpha=0.06),
        learning_case(rng, "2 1 cut; 0 2 1 4 end; 1 2 0 cut", alpha=0.25, gamma=gamma),
    ]


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """One state is left twice, and the episode ends on entering a state whose entry is not 0."""
    path = pick(PATHS)
    rewards = [pick(range(1, 6)), pick(range(-5, 0)), pick(range(1, 6)), pick(range(11, 20))]
    moves = enumerate(pairwise([*path, 3]))
    episode = [Step(state, 0, rewards[t], next_state, t == 3) for t, (state, next_state) in moves]
    V = [pick((2, 4, 6)), pick((8, 10, 12)), pick((-2, -4, -6)), pick((20, 30))]
    return {"episodes": [episode], "V": np.array(V, dtype=float), "alpha": pick((0.2, 0.4)), "gamma": 0.5}


def trace_statement(episodes: list[list[Step]], V: Any, alpha: float, gamma: float) -> str:
    names = [*NAMES, "Z"]
    rows = [
        f"| {t} | {names[step.state]} | ${step.reward:+}$ | {names[step.next_state]} | {step.terminated} |"
        for t, step in enumerate(episodes[0])
    ]
    table = ", ".join(f"$V({name}) = {value:g}$" for name, value in zip(names, V, strict=True))
    heading = ["| step | state | reward | next state | terminated |", "|:-:|:-:|:-:|:-:|:-:|"]
    return "\n".join(
        [f"The table holds {table}. Use $\\alpha = {alpha}$ and $\\gamma = {gamma}$.", "", *heading, *rows]
    )


MAX_REVEALING_STEPS = 3


def revealing_objection(answer: Any) -> Objection | None:
    """The lesson's suspect reads from a copy of V that it makes when the episode starts."""
    if not isinstance(answer, list) or not 1 <= len(answer) <= MAX_REVEALING_STEPS:
        raise results.Misshapen(f"expected a list of 1 to {MAX_REVEALING_STEPS} steps")
    if isinstance(answer[0], list) and answer[0] and isinstance(answer[0][0], list):
        raise results.Misshapen("expected one episode, got a list of episodes")
    try:
        episode = [Step(*row) for row in results.read(answer, (len(answer), 5)).tolist()]
        right = reference.td0([episode], np.zeros(4), 0.5, 1.0)
    except ValueError as error:
        raise results.Misshapen(str(error).replace("episodes[0]", "revealing_episode")) from None
    episode = [Step(int(s), int(a), r, int(n), bool(end)) for s, a, r, n, end in episode]
    for t, (step, following) in enumerate(pairwise(episode)):
        if step.terminated or step.next_state != following.state:
            text = "In an episode each step starts where the one before arrived, and only the last can be terminated."
            return Objection(f"step {t + 1} cannot follow step {t}", text, "not-an-episode")
    suspect = edited(reference.td0, STALE_WITHIN_EPISODE)([episode], np.zeros(4), 0.5, 1.0)
    if np.allclose(right, suspect, rtol=1e-9, atol=0):
        finding = f"{showing.episode_text(episode)}\nboth give V = {showing.value_text(right)}"
        text = "Ask which values the suspect reads, and what must happen in an episode for them to be the wrong ones."
        return Objection(finding, text, "bug-not-revealed")
    return None


BATCH_ADVICE = {
    "endless-loop": "The passes never settle. Does each pass start its total from zero, does V then move by that "
    "total, and towards the targets?",
    "not-a-number": "The values blew up. Does each pass start its total from zero, and move V towards the targets?",
}

EXERCISES = (
    Coding(reference.td_error, "The TD target", error_cases, TD_ERROR, STEP_TRAITS, "TD error"),
    Coding(reference.td0, "The TD(0) update", td0_cases, TD0, EPISODE_TRAITS, "V"),
    HandTrace(
        "td_trace",
        "The TD(0) update",
        reference.td0,
        trace_numbers,
        trace_statement,
        [f"V({name})" for name in NAMES],
        TD0,
        asked=lambda V: V[:3],
    ),
    Puzzle("revealing_episode", "The TD(0) update", revealing_objection, "a list of Steps between states 0 to 3"),
    Batch(
        reference.batch_td,
        "Batch TD",
        batch_cases,
        BATCH_TD,
        EPISODE_TRAITS,
        "V",
        tolerance=2e-4,  # a last change of 1e-6 leaves up to 1e-6 / (α (1 − γ)), and α (1 − γ) is over 0.005 here
        advice=BATCH_ADVICE,
    ),
)
