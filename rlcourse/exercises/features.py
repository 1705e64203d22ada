"""The exercises of 10_features."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.call_graph import Function
from rlcourse.exercises import drawn
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle, name_slip
from rlcourse.exercises.coding import Case, Coding, Traits
from rlcourse.exercises.guard import Halt
from rlcourse.exercises.known.groups import GROUP_FEATURES
from rlcourse.exercises.known.linear_updates import APPROXIMATE_Q_UPDATE, SEMI_GRADIENT_TD
from rlcourse.exercises.mistakes import without
from rlcourse.exercises.project import FORAGER
from rlcourse.exercises.traits import EPISODE_TRAITS, STEP_TRAITS
from rlcourse.validation import Floats
from rlcourse.worlds import Step

FEATURE_VALUES = (-1.5, -1.0, -0.75, -0.5, -0.25, 0.25, 0.5, 0.75, 1.25, 1.5, 2.0)
INDICATORS = [[[1, 0, 0], [1, 1, 0]], [[1, 0, 1], [0, 1, 0]]]


class Grouping(Coding):
    def same(self, got: Any, theirs: Any) -> bool:
        """A mistaken table may have no columns, or no rows."""
        return got == theirs or super().same(got, theirs)


class Linear(Coding):
    def call(self, answer: Function, case: Case) -> Any:
        features = case["features"].copy()
        w = answer(*case.values())
        if not np.array_equal(features, case["features"]):
            raise Halt("features-changed", "It changed `features`.")
        return w


def group_cases(rng: Generator) -> list[Case]:
    def case(full_groups: int, size: int, left_over: int = 0) -> Case:
        return {"n_states": full_groups * size + left_over, "group_size": size}

    def some(low: int, high: int) -> int:
        return int(rng.integers(low, high + 1))

    return [
        case(2, some(3, 4)),
        case(some(3, 4), 2, 1),
        case(some(3, 5), 1),
        case(1, some(3, 6)),
        case(2, size := some(5, 6), size - 1),
        case(some(3, 4), some(5, 7), 2),
        case(0, some(5, 9), some(2, 4)),
        case(1, 1),
        case(some(5, 9), some(10, 15), 1),
    ]


def _features(rng: Generator, *shape: int) -> Floats:
    """No two states or pairs are alike, and no feature is 0."""
    vectors: dict[tuple[float, ...], None] = {}
    while len(vectors) < np.prod(shape[:-1]):
        vectors[tuple(rng.choice(FEATURE_VALUES, shape[-1], replace=False))] = None
    return np.array(list(vectors)).reshape(shape)


def _rates(rng: Generator, fixed: dict[str, float]) -> Case:
    return {"alpha": drawn.one_of(rng, (0.1, 0.2, 0.25)), "gamma": drawn.one_of(rng, drawn.GAMMAS), **fixed}


def td_cases(rng: Generator) -> list[Case]:
    def case(paths: str, n_features: int, kind: str = "mixed", weights: str = "mixed", **fixed: float) -> Case:
        episodes = drawn.episodes(rng, paths, kind, n_actions=1)
        w, features = drawn.values(rng, n_features, weights), _features(rng, drawn.count_states(episodes), n_features)
        return {"episodes": episodes, "w": w, "features": features, **_rates(rng, fixed)}

    long = drawn.wanders(rng, 6, (9, "end"), (20, "cut"), (12, "end"))
    return [
        case("0 1 end", 2, "whole", "whole"),
        case("0 1 cut", 2, "whole", "whole"),
        case("1 0 end", 1, "negative", "positive"),
        case("0 1 2 end", 2, "positive", "zero"),
        case("0 1 2 3 end", 2, "sparse") | {"features": np.eye(2).repeat(2, axis=0)},
        case("0 0 1 0 cut", 3, "mixed", "negative"),
        case("0 2 end; 1 0 2 end", 2, "whole"),
        case("2 1 cut; 0 2 1 3 end; 1 2 0 cut", 3, alpha=0.1),
        case("1 0 2 1 0 end", 2, gamma=1.0),
        case("0 1 0 2 cut", 2, gamma=0.0),
        case("0 1 2 end", 2, alpha=0.0),
        case("0 1 2 end; 0 1 2 end", 2, "large", "large", alpha=0.05),
        case(long, 4, alpha=0.02),
    ]


def update_cases(rng: Generator) -> list[Case]:
    def case(path: str, action: int, shape: tuple[int, ...], best: int, kind: str = "mixed", **fixed: float) -> Case:
        """In the next state the action `best` leads by a clear margin. With negative rewards, it is below 0."""
        ((step,),) = drawn.episodes(rng, path, kind)
        while True:
            w, features = drawn.values(rng, shape[-1]), _features(rng, *shape)
            here, ahead = features[step.state] @ w, features[step.next_state] @ w
            features[step.next_state] = np.roll(features[step.next_state], best - ahead.argmax(), axis=0)
            is_clear = np.diff(np.sort([0, *ahead])).min() > 0.1 and (ahead.max() < 0) == (kind == "negative")
            if is_clear and (here.argmax() != action or step.state == step.next_state):
                return {"w": w, "features": features, "step": step._replace(action=action), **_rates(rng, fixed)}

    return [
        case("0 1 cut", 0, (2, 2, 2), 1, "whole"),
        case("0 1 end", 1, (2, 2, 2), 0, "whole"),
        case("1 0 cut", 1, (2, 2, 2), 0, "negative"),
        case("1 0 end", 0, (2, 2, 3), 1, "negative"),
        case("1 1 cut", 0, (2, 3, 2), 2),
        case("0 0 end", 2, (2, 3, 2), 1),
        case("2 0 cut", 1, (3, 2, 3), 1, "zero"),
        case("0 2 cut", 2, (3, 3, 3), 0, gamma=1.0),
        case("1 2 cut", 0, (3, 3, 2), 1, gamma=0.0),
        case("2 1 cut", 1, (3, 3, 2), 2, alpha=0.0),
        case("0 1 cut", 1, (2, 2, 3), 0) | {"features": np.array(INDICATORS, dtype=float)},
        case("3 1 cut", 2, (5, 4, 3), 3, "large"),
        case("2 3 cut", 3, (4, 4, 5), 1, "negative", alpha=0.05),
    ]


GROUP_TRAITS: Traits = {
    "a last group that is smaller than the others": lambda case: case["n_states"] % case["group_size"],
    "groups that are all full": lambda case: not case["n_states"] % case["group_size"],
    "more than one group": lambda case: case["n_states"] > case["group_size"],
    "more than one state in a group": lambda case: case["group_size"] > 1,
}
FEATURE_TRAITS: Traits = {
    "more than one feature": lambda case: len(case["w"]) > 1,
    "features other than 0 and 1": lambda case: not np.isin(case["features"], (0, 1)).all(),
    "a number of features other than the number of states": lambda case: len(case["w"]) != len(case["features"]),
}
PAIR_TRAITS: Traits = {
    "only negative values in the next state": lambda case: max(case["features"][case["step"][3]] @ case["w"]) < 0,
    "a number of features other than the number of actions": lambda case: len(case["w"]) != case["features"].shape[1],
}
LINEAR_ADVICE = {
    "missing-return": "Your function returned None. Return the weights, even if you change `w` in place.",
    "features-changed": "Only the weights are learned. A row of `features` is a view, so `*=` on it changes the array.",
}

NAMES = "ABCZ"


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """Every state shares a feature with the next, and the episode ends in a state whose features are not 0."""
    rewards = [pick(range(7, 13)), pick(range(-12, -6)), pick(range(14, 20))]
    episode = [Step(s, 0, rewards[s], next_state, next_state == 3) for s, next_state in pairwise(range(4))]
    features = [[2, pick((0, -1))], [1, 2], [pick((-1, -2)), 1], [3, pick((1, 2))]]
    w = np.array([pick((1, 2)), pick((4, 6))], dtype=float)
    return {"episodes": [episode], "w": w, "features": np.array(features, dtype=float), "alpha": 0.1, "gamma": 0.5}


def trace_statement(episodes: list[list[Step]], w: Floats, features: Floats, alpha: float, gamma: float) -> str:
    def vector(numbers: Floats) -> str:
        return f"({numbers[0]:g}, {numbers[1]:g})"

    steps = [
        f"| {t} | {NAMES[state]} | ${reward:+}$ | {NAMES[next_state]} | {terminated} |"
        for t, (state, _, reward, next_state, terminated) in enumerate(episodes[0])
    ]
    described = ", ".join(f"$\\mathbf{{x}}({name}) = {vector(x)}$" for name, x in zip(NAMES, features, strict=True))
    return "\n".join(
        [
            f"The features are {described}.\n",
            f"Use $\\alpha = {alpha}$ and $\\gamma = {gamma}$, and start from $\\mathbf{{w}} = {vector(w)}$.\n",
            "| step | state | reward | next state | terminated |\n|:-:|:-:|:-:|:-:|:-:|",
            *steps,
        ]
    )


ONLY_IN_CODE = (
    "end-guessed-from-state",
    "integer-array",
    "one-weight-updated",
    "returns-values",
    "rounds-result",
    "weights-taken-for-values",
)
TRACE_MISTAKES = without(SEMI_GRADIENT_TD, ONLY_IN_CODE)

X_A, X_B, ALPHA, GAMMA = 2, 3, 0.05, 0.8  # the lesson's puzzle
GROWTH, SHRINKAGE = 1 + ALPHA * (GAMMA * X_B - X_A) * X_A, 1 - ALPHA * X_B**2


def _tipping(growth: float, shrinkage: float) -> int:
    """The fewest updates at A that outweigh one at B."""
    return int(np.log(shrinkage) / -np.log(growth)) + 1


def tipping_objection(answer: Any) -> Objection | None:
    k = float(results.read(answer, ()))
    if not (k.is_integer() and k >= 0):
        return Objection(f"k = {k:g}", "k counts updates, so it is a whole number, and not negative.", "out-of-range")
    if k == (right := _tipping(GROWTH, SHRINKAGE)):
        return None
    finding = f"with k = {k:g}, " + ("the weight still dies away" if k < right else "it diverges, but fewer will do")
    slips = {
        "rounded-down": (right - 1, "A round must leave the weight larger than it found it."),
        "no-discount": (_tipping(1 + ALPHA * (X_B - X_A) * X_A, SHRINKAGE), "B's value is discounted in A's target."),
        "features-left-out": (
            _tipping(1 + ALPHA * (GAMMA * X_B - X_A), 1 - ALPHA * X_B),
            "Each change of the weight is α times the error times the feature of the state that is updated.",
        ),
        "changes-added-up": (
            int((1 - SHRINKAGE) / (GROWTH - 1)) + 1,
            "Each update starts from the weight that the last one left, so their effects multiply.",
        ),
    }
    return name_slip(k, 0, slips, finding, "By what factor does one update at A multiply the weight? And one at B?")


EXERCISES = (
    Grouping(reference.group_features, "Features", group_cases, GROUP_FEATURES, GROUP_TRAITS, "features"),
    Linear(
        reference.semi_gradient_td,
        "Semi-gradient TD",
        td_cases,
        SEMI_GRADIENT_TD,
        {**EPISODE_TRAITS, **FEATURE_TRAITS},
        "w",
        1e-4,  # float32 errors in weights of a few hundred reach the small ones
        LINEAR_ADVICE,
    ),
    HandTrace(
        "linear_trace",
        "Semi-gradient TD",
        reference.semi_gradient_td,
        trace_numbers,
        trace_statement,
        ["w₁", "w₂"],
        TRACE_MISTAKES,
    ),
    Linear(
        reference.approximate_q_update,
        "Approximate Q-learning",
        update_cases,
        APPROXIMATE_Q_UPDATE,
        {**STEP_TRAITS, **PAIR_TRAITS},
        "w",
        advice=LINEAR_ADVICE,
    ),
    Puzzle("tipping_point", "When it goes wrong", tipping_objection, "one whole number"),
    FORAGER,
)
