"""The exercises of 09_off_policy."""

from typing import Any

import numpy as np
from numpy.random import Generator

from rlcourse import reference, results
from rlcourse.exercises import drawn, showing
from rlcourse.exercises.by_hand import HandTrace, Objection, Pick, Puzzle, name_slip
from rlcourse.exercises.coding import Case, Coding, Traits
from rlcourse.exercises.known.off_policy_td import OFF_POLICY_TD
from rlcourse.exercises.known.ratios import EPISODE_RATIO, IMPORTANCE_RATIOS, OWN_RATIO_DROPPED, like, product_is
from rlcourse.exercises.known.reweighted_means import NOT_WEIGHTED, ORDINARY_MC, WEIGHTED_MC, ZEROS_NOT_COUNTED
from rlcourse.exercises.known.reweighted_pairs import COUNT_BY_STATE, ORDINARY_Q_MC
from rlcourse.exercises.mistakes import Edit, Mistake, only
from rlcourse.exercises.monte_carlo import TOLERANCE
from rlcourse.exercises.traits import EPISODE_TRAITS, episodes_of, steps_of
from rlcourse.reference.off_policy import ordinary_mc, ordinary_q_mc, weighted_mc
from rlcourse.validation import Floats
from rlcourse.worlds import Episode, Step

ROWS: dict[str, Any] = {  # for each kind of case, the rows that the target policy and the behaviour draw from
    "far": ([(0.15, 0.85), (0.3, 0.7), (0.1, 0.9), (0.35, 0.65)], [(0.6, 0.4), (0.75, 0.25), (0.8, 0.2), (0.55, 0.45)]),
    "near": ([(0.44, 0.56), (0.46, 0.54), (0.42, 0.58)], [(0.48, 0.52), (0.51, 0.49), (0.47, 0.53)]),
    "three": (
        [(0.1, 0.3, 0.6), (0.15, 0.2, 0.65), (0.2, 0.1, 0.7)],
        [(0.4, 0.35, 0.25), (0.3, 0.5, 0.2), (0.5, 0.05, 0.45)],
    ),
}


def logged(rng: Generator, paths: str, actions: str, rewards: str = "mixed", rows: str = "far", **more: Any) -> Case:
    """Episodes along `paths` with these `actions`, one digit a step, and the two policies.

    In each state of `never`, the target policy never takes action 0; in those of `neither`, nor does the behaviour.
    """
    taken = map(int, actions.replace(" ", ""))
    episodes = [[step._replace(action=next(taken)) for step in each] for each in drawn.episodes(rng, paths, rewards)]
    n_states = drawn.count_states(episodes)
    policy, behaviour = (np.resize(rng.permutation(pool), (n_states, len(pool[0]))) for pool in ROWS[rows])
    for table, states in (policy, more.pop("never", [])), (behaviour, more.pop("neither", [])):
        table[states, 1] += table[states, 0]
        table[states, 0] = 0
    gamma = drawn.one_of(rng, drawn.GAMMAS)
    return {"episodes": episodes, "n_states": n_states, "policy": policy, "behaviour": behaviour, "gamma": gamma} | more


def logs(rng: Generator) -> list[Case]:
    """Finished episodes. No step leaves a state in which an episode ends."""
    repeated = logged(rng, "0 1 0 1 0 2 end", "11 11 0", "negative")
    repeated["episodes"][0][2:4] = repeated["episodes"][0][:2]
    on_policy = logged(rng, "0 1 0 2 end; 1 2 end", "011 0")
    long = drawn.wanders(rng, 6, (6, "6 end"), (24, "6 end"))
    return [
        logged(rng, "0 1 end", "0", "positive"),
        logged(rng, "0 1 end; 0 1 end", "1 0", "whole"),
        logged(rng, "0 1 2 end", "01", "whole"),
        logged(rng, "0 0 1 end", "10", "positive"),
        logged(rng, "0 1 2 end; 0 1 2 end", "11 10", "negative", never=[1]),
        logged(rng, "0 1 2 end; 0 1 2 end; 0 1 2 end", "10 11 01", "positive", never=[1]),
        logged(rng, "1 2 3 0 end", "101", never=[2]),
        logged(rng, "0 1 2 end; 1 2 end", "01 0", never=[0]),
        logged(rng, "1 2 1 0 end; 2 1 0 end", "111 01", "negative"),
        logged(rng, "3 0 2 end; 0 2 end; 0 2 end; 4 2 end", "21 1 2 0", "whole", "three"),
        logged(rng, "1 0 1 2 3 end; 2 1 3 end", "2201 10", rows="three", gamma=1.0),
        logged(rng, "0 1 0 2 end; 1 0 2 end", "110 10", gamma=0.0),
        logged(rng, "0 1 2 end; 1 0 2 end", "11 10", never=[1], neither=[1]),
        logged(rng, "0 1 0 0 2 3 end; 2 0 3 end; 1 1 2 1 4 end", "10101 11 0110", "sparse"),
        logged(rng, "2 2 2 0 3 end; 0 2 3 end; 1 0 1 2 3 end", "0100 01 1100", "large", "near"),
        repeated,
        on_policy | {"policy": on_policy["behaviour"].copy()},
        logged(rng, long, "".join(map(str, rng.integers(2, size=32))), rows="near", gamma=0.95),
    ]


def _only(case: Case, names: str) -> Case:
    return {name: case[name] for name in names.split()}


def ratio_cases(rng: Generator) -> list[Case]:
    return [{"episode": max(case["episodes"], key=len)} | _only(case, "policy behaviour") for case in logs(rng)]


def q_cases(rng: Generator) -> list[Case]:
    return [_only(case, "episodes policy behaviour gamma") for case in logs(rng)]


def td_cases(rng: Generator) -> list[Case]:
    def case(log: Case, values: str = "mixed", **fixed: float) -> Case:
        learning = {"V": drawn.values(rng, log["n_states"], values), "alpha": drawn.one_of(rng, drawn.ALPHAS)}
        return _only(log | learning | fixed, "episodes V policy behaviour alpha gamma")

    first, *rest = logs(rng)
    return [
        case(first, "whole"),
        case(logged(rng, "0 1 cut", "1", "whole"), "whole"),
        case(logged(rng, "1 0 1 end", "01", "negative"), "positive"),
        case(logged(rng, "0 0 0 1 cut", "101")),
        case(logged(rng, "0 1 2 end", "10", "positive"), "zero", alpha=1.0),
        case(logged(rng, "0 1 2 end", "01"), alpha=0.0),
        case(logged(rng, "0 1 2 end", "01", "positive", never=[0]), "negative"),
        *map(case, rest[:-1]),
        case(logged(rng, "2 1 cut; 0 2 1 3 end; 1 2 0 cut", "1 011 10"), "negative", alpha=0.8),
        case(rest[-1]),
    ]


TRAITS: Traits = {
    "an action that the target policy never takes": lambda case: (
        not all(case["policy"][step.state, step.action] for step in steps_of(case))
    ),
    "three actions": lambda case: case["policy"].shape[1] == 3,
    "a 0 in the behaviour's table": lambda case: not case["behaviour"].all(),
    "a long episode": lambda case: max(map(len, episodes_of(case))) > 10,
    **EPISODE_TRAITS,
}
RATIO_TRAITS = {text: has for text, has in TRAITS.items() if "reward" not in text and "gamma" not in text}

# By hand

ACTIONS = ("left", "right")
BY_HAND = {
    "ratio-upside-down",
    "no-ratio",
    "not-the-logged-action",
    "not-a-ratio",
    "behaviour-taken-as-uniform",
    "ratios-added",
    "zero-ratio-skipped",
    "reward-not-return",
    "last-reward-only",
    "first-action-in-ratio",
}


def three_estimates(episodes: list[Episode], policy: Floats, behaviour: Floats) -> list[float]:
    """The ordinary and the weighted V(A), and Q(A, right)."""
    ordinary = ordinary_mc(episodes, 3, policy, behaviour, 1.0)[0]
    weighted = weighted_mc(episodes, 3, policy, behaviour, 1.0)[0]
    return [ordinary, weighted, ordinary_q_mc(episodes, policy, behaviour, 1.0)[0, 1]]


def trace_numbers(pick: Pick) -> dict[str, Any]:
    """Three episodes through A and B. One has a ratio of 0, and the ratios do not add up to 3."""
    routes = pick([((1, 1), (0, 1), (1, 0)), ((0, 1), (1, 0), (1, 1)), ((1, 0), (1, 1), (0, 1))])
    episodes = [
        [Step(0, in_a, pick(range(1, 5)), 1, False), Step(1, in_b, pick(range(last, last + 4)), 2, True)]
        for (in_a, in_b), last in zip(routes, (2, 10, 18), strict=True)
    ]
    right_in_a, right_in_b = pick((0.6, 0.7, 0.8, 0.9)), pick((0.2, 0.25, 0.4, 0.8))
    policy = np.array([[1 - right_in_a, right_in_a], [0, 1], [0, 0]])
    behaviour = np.array([[0.5, 0.5], [1 - right_in_b, right_in_b], [0, 0]])
    return {"episodes": episodes, "policy": policy, "behaviour": behaviour}


def trace_statement(episodes: list[Episode], policy: Floats, behaviour: Floats) -> str:
    chances = [
        f"| {name} | {policy[s, 0]:g} | {policy[s, 1]:g} | {behaviour[s, 0]:g} | {behaviour[s, 1]:g} |"
        for s, name in enumerate("AB")
    ]
    steps = [
        f"| {i} | {ACTIONS[in_a.action]} | {in_a.reward} | {ACTIONS[in_b.action]} | {in_b.reward} |"
        for i, (in_a, in_b) in enumerate(episodes, start=1)
    ]
    rule = "|:-:" * 5 + "|"
    return "\n".join(
        [
            *("| state | π(left) | π(right) | b(left) | b(right) |", rule, *chances, ""),
            *("Each episode goes from A to B, and then ends. Use $\\gamma = 1$.", ""),
            *("| episode | action in A | reward | action in B | reward |", rule, *steps),
        ]
    )


V_SKIPS_ZEROS = Edit("counts[state] += 1", "if not rho: continue\ncounts[state] += 1")
Q_SKIPS_ZEROS = Edit("counts[pair] += 1", "if not rho: continue\ncounts[pair] += 1")
Q_WEIGHTED = Q_SKIPS_ZEROS + Edit("[pair] += 1", "[pair] += rho", "(rho * returns[t] - Q", "rho * (returns[t] - Q")
TRACE_MISTAKES = [
    *only(ORDINARY_Q_MC, BY_HAND),
    like("single-ratio", *product_is("r[k]")),
    ZEROS_NOT_COUNTED.shown_by(V_SKIPS_ZEROS + Q_SKIPS_ZEROS, V_SKIPS_ZEROS, Q_SKIPS_ZEROS),
    NOT_WEIGHTED.shown_by(Q_WEIGHTED),
    COUNT_BY_STATE.shown_by(Edit("[0, 1]]", "[0, 1] * 2 / 3]")),
    Mistake(
        "estimates-swapped",
        "has the ordinary and the weighted estimate the wrong way round",
        "The ordinary one divides by the number of visits, and the weighted one by the sum of the ratios.",
        Edit("[ordinary, weighted,", "[weighted, ordinary,"),
    ),
    OWN_RATIO_DROPPED.shown_by(Edit("step.state, ratios[t]", "step.state, [*ratios, 1][t + 1]")),
]

# Working backwards

TARGET_LEFT, STAY = 0.8, 0.75
ONE_LAP = "Write down what one more lap does to an episode's chance under b, and what it does to its squared ratio."
WRONG_THRESHOLDS = {
    "ratio-not-squared": (TARGET_LEFT * STAY, "That is what you get if π is not squared, but the whole ratio is."),
    "target-taken-as-greedy": (STAY, "That holds for a target policy that always goes left, and this one does not."),
    "loop-chance-dropped": (TARGET_LEFT**2, "A lap needs the world to loop back too, and that has its own chance."),
    "ratio-above-one": (TARGET_LEFT, "Below that the ratios grow, but long episodes may become rare faster still."),
    "chance-under-b-dropped": (TARGET_LEFT * STAY**0.5, "An episode's chance includes that of b going left each time."),
    "chance-squared": ((TARGET_LEFT * STAY) ** 2, "Only the sample is squared. The chance of getting it is not."),
}


def threshold_objection(answer: Any) -> Objection | None:
    """The mean square is a geometric series, in which each lap multiplies a term by b × stay × (π / b)²."""
    got = float(results.read(answer, ()))
    if abs(got - TARGET_LEFT**2 * STAY) <= 0.005:
        return None
    finding = f"the variance does not turn infinite at {showing.number(got)}"
    slips = {name: (wrong, f"{why} {ONE_LAP}") for name, (wrong, why) in WRONG_THRESHOLDS.items()}
    return name_slip(got, 0.005, slips, finding, ONE_LAP)


ORDINARY = "Ordinary importance sampling"
EXERCISES = (
    Coding(reference.importance_ratios, EPISODE_RATIO, ratio_cases, IMPORTANCE_RATIOS, RATIO_TRAITS, "ratios"),
    Coding(reference.ordinary_mc, ORDINARY, logs, ORDINARY_MC, TRAITS, "V", TOLERANCE),
    Coding(reference.weighted_mc, "Weighted importance sampling", logs, WEIGHTED_MC, TRAITS, "V", TOLERANCE),
    Puzzle("critical_chance", "Infinite variance", threshold_objection, "one number"),
    Coding(reference.ordinary_q_mc, "Action values", q_cases, ORDINARY_Q_MC, TRAITS, "Q", TOLERANCE),
    HandTrace(
        "importance_trace",
        ORDINARY,
        three_estimates,
        trace_numbers,
        trace_statement,
        ["ordinary V(A)", "weighted V(A)", "Q(A, right)"],
        TRACE_MISTAKES,
    ),
    Coding(reference.off_policy_td, "Off-policy TD", td_cases, OFF_POLICY_TD, TRAITS, "V", TOLERANCE),
)
