"""Known mistakes in off-policy TD."""

from rlcourse.exercises.known import td, updates, visits
from rlcourse.exercises.known.ratios import ROW_FOR_NUMBER, core, read_at
from rlcourse.exercises.known.td import EPISODES
from rlcourse.exercises.known.td_error import ERROR_MISTAKES, SLIPS
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

UPDATE = "V[step.state] += alpha * rho * td_error(V, step, gamma)"


def value_becomes(*formulas: str) -> list[Edit]:
    """The new V[state] by other formulas in `rho`, `r`, `old`, `future`, `target` and `delta`."""
    return [Edit(UPDATE, td.UPDATE) + edit for edit in td.value_becomes(*formulas)]


OFF_POLICY_TD = [
    *read_at("step.state", "step.next_state", "episode[0].state"),
    Mistake(
        "ratio-on-part-of-error",
        "applies the ratio to only a part of the TD error",
        "The action decided both the reward and the next state. In this update the ratio scales the whole error.",
        *value_becomes(
            *(f"old + alpha * ({part} - old)" for part in ("rho * r + gamma * future", "r + rho * gamma * future"))
        ),
        *value_becomes("old + alpha * (target - rho * old)"),
    ),
    Mistake(
        "no-ratio-at-the-end",
        "leaves the ratio out of a terminal step's update",
        "The last action was the behaviour's choice like any other, and needs the same correction.",
        *value_becomes("old + alpha * (delta if step.terminated else rho * delta)"),
    ),
    Mistake(
        "ratio-on-target",
        "applies the ratio to the target, and not to the old estimate",
        "That is right on average, but noisier: a ratio of 0 drags the estimate towards 0. Scale the whole error.",
        *value_becomes("old + alpha * (rho * target - old)"),
    ),
    Mistake(
        "ratio-of-other-steps",
        "uses the ratios of other steps",
        "The TD target depends on one action only, the step's own. The estimate stands in for all the later ones.",
        *(
            Edit(td.STEPS, f"r = [action_ratio(*s[:2], policy, behaviour) for s in episode]\n{visits.STEPS}")
            + Edit("alpha * rho", f"alpha * np.prod({steps})")
            for steps in ("r[t:]", "r[: t + 1]", "r", "r[t + 1 : t + 2]", "r[0]", "r[-1]")
        ),
        visits.before_the_episodes("rho = 1.0") + Edit("rho = action", "rho *= action"),
    ),
    Mistake(
        "stops-at-zero-ratio",
        "abandons an episode at a ratio of 0",
        "That step teaches nothing, but each later step has a ratio of its own.",
        Edit(UPDATE, f"if not rho: break\n{UPDATE}"),
    ),
    Mistake(
        "step-size-capped",
        "does not allow the step size αρ to go above 1",
        "Such a step overshoots, but it makes up for how rare its action is. Do not cap it, or hand it to `td0` as α.",
        *value_becomes("old + min(alpha * rho, 1) * delta"),
        Raises(r"^ValueError: alpha must lie in"),
    ),
    ROW_FOR_NUMBER,
    *core(*ERROR_MISTAKES, *td.LOOP_MISTAKES, *SLIPS, td.BACKWARDS, td.WRONG_ENTRY, td.UNCHANGED),
    td.STALE_VALUES.shown_by(
        *(
            Edit(loop, f"before = V.copy()\n{loop}", "* td_error(V", "* td_error(before")
            for loop in (EPISODES, td.STEPS)
        )
    ),
    td.ALPHA_GAMMA_SWAPPED.shown_by(*value_becomes("old + gamma * rho * (r + alpha * future - old)")),
    td.STARTS_AFRESH.shown_by(*(Edit(loop, f"V = np.zeros(len(V))\n{loop}") for loop in (EPISODES, td.STEPS))),
    updates.IGNORES_ALPHA.shown_by(*value_becomes("old + rho * delta", "rho * target")),
    updates.OVERWRITES.shown_by(*value_becomes("alpha * rho * delta")),
    updates.ALPHA_ON_OLD.shown_by(
        *value_becomes("old + (1 - alpha) * rho * delta", "alpha * old + (1 - alpha) * rho * target")
    ),
    updates.MIXED_FORMS.shown_by(*value_becomes("(1 - alpha) * old + alpha * rho * delta")),
    updates.BRACKETS.shown_by(
        *value_becomes("alpha * rho * target", "alpha * rho * r + gamma * future", "rho * (old + alpha * delta)")
    ),
    updates.INTEGER_ARRAY.shown_by(visits.before_the_episodes("V = V.astype(int)")),
    updates.ROUNDS.shown_by(*(Edit("return V", f"return V.round({digits})") for digits in (1, 2, 3))),
]
