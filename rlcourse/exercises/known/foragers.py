"""Known mistakes in the closing project. Any method is allowed, so they are told from errors and from the policy."""

from typing import Any

import numpy as np

from rlcourse.exercises.foraging import N_STEPS, Trial
from rlcourse.exercises.known.linear_updates import MISALIGNED
from rlcourse.exercises.known.python import EVERYWHERE, OUT_OF_RANGE
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.exercises.recording import ENV_MISTAKES
from rlcourse.worlds import Forest

ERRORS = [
    *ENV_MISTAKES,
    Mistake(
        "not-in-gymnasium",
        "asks the env for something that it does not offer",
        "It has `reset`, `step`, `observation_space` and `action_space`. The forest's tables are hidden.",
        Raises("^AttributeError: 'ForestEnv' object"),
    ),
    Mistake(
        "weights-blow-up",
        "finds no best action",
        "That happens when the values have become NaN. Print the weights: is the step size too large for ten features?",
        Raises(r"^ValueError: (a cannot be empty|'a' cannot be empty|high <= 0|low >= high|[^\n]*contain NaN)"),
    ),
    MISALIGNED,
    OUT_OF_RANGE,
    *EVERYWHERE,
]


def not_a_policy(data: Any, forest: Forest) -> tuple[str, str]:
    """What the plain data that an agent returned seems to be."""
    n_states, n_actions, n_features = forest.features.shape
    wanted = "Return one action for each state, or a table of probabilities indexed [state, action]."
    names = {
        (n_features,): ("weights-not-policy", "That is one number for each feature. Weights are not yet a policy."),
        (n_actions,): ("wrong-axis", "That is one number for each action. Which axis does your argmax run along?"),
        (n_states, n_actions): ("values-not-policy", "If these are action values, they are not yet a policy."),
    }
    name, seen = names.get(np.array(data, dtype=object).shape, ("wrong-shape", ""))
    return name, f"{seen} {wanted}".strip()


def low_score(trials: list[Trial], pass_mark: float) -> tuple[str | None, str]:
    """What can be seen in policies that score too little."""
    most_steps = max(len(trial.visited) for trial in trials)
    if most_steps < N_STEPS / 2:
        return "budget-unused", f"Your agent took no more than {most_steps:,} of its {N_STEPS:,} steps in a forest."
    if all(not np.ptp(trial.policy, axis=0).any() for trial in trials):
        return "same-everywhere", (
            "Your policy is the same in every clearing. Print the weights: have they stayed at 0, or grown to NaN "
            "because the step size is too large?"
        )
    if all(np.array_equal(one.policy, other.policy) for one, other in zip(trials[::2], trials[1::2], strict=True)):
        return "ignores-rewards", (
            "Your agent returned the same policy for two forests whose rewards are opposite. What the signs mean has "
            "to be learned from the rewards, in each forest afresh."
        )
    if all(len(np.unique(np.delete(trial.policy, trial.visited, axis=0), axis=0)) == 1 for trial in trials):
        return "no-generalisation", (
            "Your policy is the same in all the clearings that your agent never visited. There are more paths than "
            "steps, so what is learned on one must carry over to others with similar features."
        )
    if np.mean([trial.forest.score(trial.policy.argmax(axis=1)) for trial in trials]) >= pass_mark:
        return "still-exploring", (
            "Your policy would pass if it always took its likeliest path. Exploring is for learning, and once the "
            "policy is handed in there is nothing more to learn."
        )
    if all(trial.score < -0.8 for trial in trials):
        return "prefers-the-worst", "Your policy is close to the worst there is. Has a sign or a max been reversed?"
    if all(_greed(trial) > 0.5 and trial.score < 0.5 for trial in trials):
        return "short-sighted", (
            "Your policy favours the paths that pay most at once, but where a path leads matters more. Is the next "
            "state's value in your target, and is the step size large enough for it to be learned in time?"
        )
    return None, (
        "Try it in one forest of your own, and print the weights as it learns. If they jump about or grow, lower the "
        "step size; if they are still creeping at the end, raise it. Does `state` follow the agent at each step?"
    )


def _greed(trial: Trial) -> float:
    """The policy's next reward, on a scale from 0 for acting at random to 1 for the most that can be had."""
    rewards = trial.forest.action_values(np.zeros(trial.forest.n_states), gamma=0)
    extra = rewards - rewards.mean(axis=1, keepdims=True)
    return (trial.policy * extra).sum() / extra.max(axis=1).sum()
