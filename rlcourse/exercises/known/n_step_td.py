"""Known mistakes in n-step TD."""

from collections.abc import Sequence

from rlcourse.exercises.known import td, td_error, updates
from rlcourse.exercises.known.n_step_return import SHORT_WINDOW, WINDOW_MISTAKES
from rlcourse.exercises.known.windows import FOUND_BY_VALUE, RETURN_MISTAKES, WINDOW
from rlcourse.exercises.mistakes import Edit, Mistake, through
from rlcourse.reference.traces import n_step_return
from rlcourse.validation import Floats
from rlcourse.worlds import Episode


def by_definition(episodes: Sequence[Episode], V: Floats, alpha: float, gamma: float, n: int) -> Floats:
    """n-step TD as the lesson gives it, and so as students get it wrong."""
    for episode in episodes:
        for t, step in enumerate(episode):
            G = n_step_return(episode, t, n, V, gamma)
            V[step.state] += alpha * (G - V[step.state])
    return V


STEPS = "for t, step in enumerate(episode):"
TARGET = "G = n_step_return(episode, t, n, V, gamma)"
UPDATE = "V[step.state] += alpha * (G - V[step.state])"

STOP_AT_AN_ENDING = "window = window[: next((k + 1 for k, s in enumerate(window) if s.terminated), n)]"


def only_if(*conditions: str) -> list[Edit]:
    return [Edit(TARGET, f"if not ({condition}): continue\n{TARGET}") for condition in conditions]


def value_becomes(*formulas: str) -> list[Edit]:
    return [Edit(UPDATE, f"old = V[step.state]\nV[step.state] = {formula}") for formula in formulas]


LOOP_MISTAKES = [
    td_error.END_UNLEARNED.shown_by(*only_if("t < len(episode) - 1", "not step.terminated")),
    SHORT_WINDOW.shown_by(*only_if("t + n <= len(episode)", "t + n < len(episode)")),
    td.CUT_DROPPED.shown_by(*only_if("episode[-1].terminated", "episode[-1].terminated or t + n <= len(episode)")),
    td.ONE_EPISODE,
    td.ONE_STEP.shown_by(*only_if("t == 0", "t == len(episode) - 1"), Edit(UPDATE, f"{UPDATE}\nreturn V")),
    Mistake(
        "windows-do-not-overlap",
        "updates only every nth step",
        "Every step gets an update, from its own window, so the windows overlap.",
        *only_if("t % n == 0"),
    ),
    FOUND_BY_VALUE.shown_by(Edit(TARGET, f"t = episode.index(step)\n{TARGET}")),
    td.FIRST_STEP_SKIPPED.shown_by(*only_if("t > 0")),
    td.FIRST_VISITS.shown_by(*only_if("step.state not in [s.state for s in episode[:t]]")),
    td.STALE_VALUES.shown_by(
        *(
            Edit(loop, f"before = V.copy()\n{loop}", "t, n, V, gamma)", "t, n, before, gamma)", UPDATE, update)
            for loop in (STEPS, td.EPISODES)
            for update in (
                UPDATE,
                "V[step.state] += alpha * (G - before[step.state])",
                "V[step.state] = before[step.state] + alpha * (G - before[step.state])",
            )
        )
    ),
    td.BACKWARDS.shown_by(Edit("enumerate(episode)", "list(enumerate(episode))[::-1]")),
    td.WRONG_ENTRY.shown_by(
        *(
            Edit(UPDATE, UPDATE.replace("step.state", state))
            for state in (
                "step.next_state",
                "episode[0].state",
                "episode[t : t + n][-1].state",
                "episode[t : t + n][-1].next_state",
                "t",
                ":",
            )
        )
    ),
    Mistake(
        "arguments-swapped",
        "passes `n_step_return` the wrong numbers",
        "It takes the episode, t, n, V and gamma, in that order. The step size has no part in a return.",
        Edit("t, n, V, gamma)", "t, n, V, alpha)"),
        *(Edit("t, n, V, gamma)", f"{where}, V, gamma)") for where in ("step.state, n", "t, t + n", "t, t + 1")),
    ),
    Mistake(
        "episodes-joined",
        "runs the episodes together as one",
        "A window never reaches into the next episode, whether this one ended or was cut off.",
        Edit(td.EPISODES, "for episode in [sum(episodes, [])]:"),
        Edit(td.EPISODES, "for episode in [sum(episodes, [])]:", WINDOW, f"{WINDOW}\n{STOP_AT_AN_ENDING}"),
    ),
    Mistake(
        "n-overwritten",
        "makes n smaller near the end of an episode, and leaves it so",
        "The next episode needs the n that you were given. Keep the length of a short window under another name.",
        Edit(TARGET, f"n = min(n, len(episode) - t)\n{TARGET}"),
        Edit(STEPS, f"n = min(n, len(episode))\n{STEPS}"),
    ),
    Mistake(
        "whole-window-updated",
        "moves every state in the window towards the same return",
        "A return is a target for the state where its window begins. The later states get returns of their own.",
        Edit(UPDATE, f"for step in episode[t : t + n]: {UPDATE}"),
    ),
    Mistake(
        "wrong-estimate-subtracted",
        "measures the error from another state's estimate",
        "The error is the return minus the estimate that is being moved.",
        *value_becomes(
            *(f"old + alpha * (G - V[{state}])" for state in ("step.next_state", "episode[t : t + n][-1].next_state"))
        ),
    ),
    Mistake(
        "return-used-as-value",
        "treats the n-step return as if it were the next state's value",
        "The return is the whole target: it already holds the first reward, and every discount.",
        *value_becomes("old + alpha * (step.reward + gamma * G - old)"),
    ),
    updates.WRONG_WAY.shown_by(*value_becomes("old - alpha * (G - old)", "old + alpha * (G + old)")),
    updates.ONLY_ADDS.shown_by(*value_becomes("old + alpha * G")),
    updates.ALPHA_ON_OLD.shown_by(*value_becomes("alpha * old + (1 - alpha) * G")),
    updates.IGNORES_ALPHA.shown_by(*value_becomes("G")),
    updates.OVERWRITES.shown_by(*value_becomes("alpha * (G - old)")),
    updates.MIXED_FORMS.shown_by(*value_becomes("(1 - alpha) * old + alpha * (G - old)")),
    updates.MIXTURE_ADDED.shown_by(*value_becomes("2 * old + alpha * (G - old)")),
    updates.BRACKETS.shown_by(*value_becomes("alpha * G", "(1 - alpha) * old + G")),
    td.ALPHA_GAMMA_SWAPPED.shown_by(*value_becomes("old + gamma * (G - old)")),
    td.STARTS_AFRESH.shown_by(*(Edit(loop, f"V = np.zeros(len(V))\n{loop}") for loop in (td.EPISODES, STEPS))),
    updates.INTEGER_ARRAY.shown_by(Edit(td.EPISODES, f"V = V.astype(int)\n{td.EPISODES}")),
    td.UNCHANGED,
    td_error.ONE_LOOP,
]

N_STEP_TD = [
    mistake.shown_by(*through(by_definition, *mistake.versions))
    for mistake in [*LOOP_MISTAKES, *RETURN_MISTAKES, *WINDOW_MISTAKES]
]
