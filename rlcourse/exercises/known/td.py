"""Known mistakes in TD(0), and in any loop over episodes and steps."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.known.td_error import (
    END_STATE_WRITTEN,
    END_UNLEARNED,
    ERROR_MISTAKES,
    FUTURE,
    ONE_LOOP,
    SLIPS,
    STEP_FIELDS,
)
from rlcourse.exercises.mistakes import Edit, Mistake

EPISODES = "for episode in episodes:"
STEPS = "for step in episode:"


def steps_are(*sequences: str) -> list[Edit]:
    return [Edit(STEPS, f"for step in {sequence}:") for sequence in sequences]


CUT_AS_END = Mistake(
    "cut-is-not-the-end",
    "treats the last step of every episode as terminal",
    "An episode that was cut off has not ended: the next state still has a future, so bootstrap from it.",
    *steps_are("[*episode[:-1], episode[-1]._replace(terminated=True)]"),
    section="Unfinished episodes",
)
CUT_DROPPED = Mistake(
    "cut-episodes-dropped",
    "throws away an episode that was cut off, or its last step",
    "Bootstrapping needs no ending: every step that was taken can be learned from.",
    *steps_are("episode * episode[-1].terminated", "episode if episode[-1].terminated else episode[:-1]"),
    section="Unfinished episodes",
)
ONE_EPISODE = Mistake(
    "one-episode-only",
    "learns from only one of the episodes",
    "Each episode carries on from the last one's table. Check the indentation, and where the table is made.",
    Edit(EPISODES, "for episode in episodes[:1]:"),
    Edit(EPISODES, "for episode in episodes[-1:]:"),
)
ONE_STEP = Mistake(
    "one-step-only",
    "learns from only one step of an episode",
    "Every step gets its own update. Check how far the update and the `return` are indented.",
    *steps_are("episode[:1]", "episode[-1:]"),
    Edit(EPISODES, "for episode in [episodes[0][:1]]:"),
    Edit(EPISODES, "for episode in [episodes[-1][-1:]]:"),
)
FIRST_STEP_SKIPPED = Mistake(
    "first-step-skipped",
    "skips the first step of each episode",
    "Steps are numbered from 0.",
    *steps_are("episode[1:]"),
)
FIRST_VISITS = Mistake(
    "first-visits-only",
    "updates a state only on its first visit in an episode",
    "Every step is a fresh sample, so every visit gets an update.",
    *steps_are("[s for t, s in enumerate(episode) if s.state not in [u.state for u in episode[:t]]]"),
)
LOOP_MISTAKES = [
    CUT_AS_END,
    CUT_DROPPED,
    END_UNLEARNED.also(*steps_are("episode[:-1]")),
    ONE_EPISODE,
    ONE_STEP,
    FIRST_STEP_SKIPPED,
    FIRST_VISITS,
    STEP_FIELDS,
    ONE_LOOP,
]

STARTS_AFRESH = Mistake(
    "initial-values-ignored", "starts from a table of zeros", "Learning carries on from the `V` that you are given."
)
UNCHANGED = Mistake(
    "table-unchanged",
    "returns the table as it came",
    "The new value has to be stored in the table, and that same table returned.",
    lambda episodes, V, *_: V,
)

# TD(0)

UPDATE = "V[step.state] += alpha * td_error(V, step, gamma)"


def value_becomes(*formulas: str) -> list[Edit]:
    """The new V[state] by other formulas in `r`, `old`, `future`, `target` and `delta`."""
    names = f"r, old, future = step.reward, V[step.state], {FUTURE}\ntarget = r + gamma * future\ndelta = target - old"
    return [Edit(UPDATE, f"{names}\nV[step.state] = {formula}") for formula in formulas]


def frozen(where: str, *updates: str) -> list[Edit]:
    """Updates that read `before`, a copy of V made just ahead of the loop `where`."""
    return [Edit(where, f"before = V.copy()\n{where}", UPDATE, update) for update in updates]


STALE_UPDATES = (
    "V[step.state] += alpha * td_error(before, step, gamma)",
    "V[step.state] = before[step.state] + alpha * td_error(before, step, gamma)",
    "V[step.state] += alpha * (td_error(before, step, gamma) + before[step.state] - V[step.state])",
)
(STALE_WITHIN_EPISODE,) = frozen(STEPS, STALE_UPDATES[0])
STALE_VALUES = Mistake(
    "stale-values",
    "reads values from an old copy of the table",
    "The updates are online: each one is made at once, and the next step already sees it.",
    *frozen(STEPS, *STALE_UPDATES),
    *frozen(EPISODES, *STALE_UPDATES),
)
BACKWARDS = Mistake(
    "backwards-in-time",
    "goes through the steps or the episodes in reverse",
    "Updates are made in the order in which things happened.",
    *steps_are("episode[::-1]"),
    Edit(EPISODES, "for episode in episodes[::-1]:"),
)
ALPHA_GAMMA_SWAPPED = Mistake(
    "alpha-gamma-swapped",
    "mixes up α and γ",
    "γ discounts the future inside the target; α is the share of the error that is applied.",
    *value_becomes(
        *(
            f"old + {a} * (r + {g} * future - old)"
            for a, g in (("gamma", "alpha"), ("alpha", "alpha"), ("gamma", "gamma"))
        )
    ),
)
WRONG_ENTRY = Mistake(
    "wrong-entry-updated",
    "applies the update to other states than the one just left",
    "The step is evidence about the state where it began.",
    Edit("V[step.state] +=", "V[step.next_state] +="),
    Edit("V[step.state] +=", "V +="),
    Edit("V[step.state] +=", "V[step.next_state] = V[step.state] +"),
)

TD0 = [
    *ERROR_MISTAKES,
    *LOOP_MISTAKES,
    updates.ALPHA_ON_OLD.shown_by(*value_becomes("alpha * old + (1 - alpha) * target")),
    updates.IGNORES_ALPHA.shown_by(*value_becomes("target", "target if step.terminated else old + alpha * delta")),
    updates.OVERWRITES.shown_by(*value_becomes("alpha * delta", "delta")),
    updates.MIXED_FORMS.shown_by(*value_becomes("(1 - alpha) * old + alpha * delta")),
    updates.MIXTURE_ADDED.shown_by(
        *value_becomes("old + (1 - alpha) * old + alpha * target", "2 * old + alpha * delta")
    ),
    updates.BRACKETS.shown_by(
        *value_becomes(
            "alpha * target",
            "alpha * r + gamma * future",
            "(1 - alpha) * old + alpha * r + gamma * future",
            "(1 - alpha) * old + target",
            "old + r + alpha * (gamma * future - old)",
        )
    ),
    updates.SAMPLE_AVERAGE.shown_by(
        *(
            Edit(
                EPISODES,
                f"N = np.zeros(len(V))\n{EPISODES}",
                UPDATE,
                f"N[step.state] += 1\n{UPDATE.replace('alpha', size)}",
            )
            for size in ("1 / N[step.state]", "alpha / N[step.state]", "alpha / N.sum()")
        )
    ),
    Mistake(
        "discount-by-time",
        "discounts by γ to the power of the time step",
        "The next state is always one step ahead, wherever in the episode you are.",
        *(
            Edit(
                STEPS,
                "for t, step in enumerate(episode):",
                "td_error(V, step, gamma)",
                f"td_error(V, step, gamma ** {power})",
            )
            for power in ("t", "(t + 1)")
        ),
    ),
    Mistake(
        "monte-carlo-target",
        "moves each value towards the whole return",
        "That is Monte Carlo. TD looks one step ahead, and lets the estimate stand in for the rest.",
        Edit(
            STEPS,
            "for t, step in enumerate(episode):",
            "alpha * td_error(V, step, gamma)",
            "alpha * (sum(gamma**k * s.reward for k, s in enumerate(episode[t:])) - V[step.state])",
        ),
    ),
    Mistake(
        "state-not-advanced",
        "keeps updating the state where the episode began",
        "Each step names its own state.",
        *steps_are("[s._replace(state=episode[0].state) for s in episode]"),
    ),
    Mistake(
        "stops-at-first-ending",
        "stops for good at the first terminal step",
        "One episode has ended, but the later ones are still to be learned from.",
        Edit(UPDATE, f"{UPDATE}\nif step.terminated: return V"),
    ),
    Mistake(
        "time-as-state",
        "looks up V by the step's place in the episode",
        "V has an entry for each state, not for each moment. Each step names its own states.",
        *steps_are("[s._replace(state=t, next_state=t + 1) for t, s in enumerate(episode)]"),
    ),
    Mistake(
        "flag-of-the-episode",
        "treats every step of a finished episode as terminal",
        "Each step has its own `terminated` flag, and only the last one can be set.",
        *steps_are("[s._replace(terminated=episode[-1].terminated) for s in episode]"),
    ),
    Mistake(
        "alpha-fixed",
        "uses the worked example's α",
        "Use the `alpha` that is passed in.",
        *value_becomes("old + 0.5 * delta"),
    ),
    STALE_VALUES,
    BACKWARDS,
    ALPHA_GAMMA_SWAPPED,
    WRONG_ENTRY,
    END_STATE_WRITTEN.also(Edit(UPDATE, f"V[step.next_state] *= not step.terminated\n{UPDATE}")),
    *SLIPS,
    STARTS_AFRESH.shown_by(
        Edit(EPISODES, f"V = np.zeros(len(V))\n{EPISODES}"), Edit(STEPS, f"V = np.zeros(len(V))\n{STEPS}")
    ),
    updates.INTEGER_ARRAY.shown_by(Edit(EPISODES, f"V = V.astype(int)\n{EPISODES}")),
    updates.ROUNDS.shown_by(*(Edit("return V", f"return V.round({digits})") for digits in (1, 2, 3))),
    UNCHANGED,
]
