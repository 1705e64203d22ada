"""Known mistakes in constant-α Monte Carlo."""

from rlcourse.exercises.known import td, updates
from rlcourse.exercises.known.td import EPISODES
from rlcourse.exercises.known.visits import (
    BY_VALUE,
    CREDIT_MISTAKES,
    FIRST,
    INTEGER_ARRAY,
    REWARDS,
    STEPS,
    before_the_episodes,
    visits_are,
)
from rlcourse.exercises.mistakes import Edit, Mistake

UPDATE = "V[step.state] += alpha * (returns[t] - V[step.state])"


def value_becomes(*formulas: str) -> list[Edit]:
    """The new V[state] by other formulas in `old` and `G`."""
    return [Edit(UPDATE, f"old, G = V[step.state], returns[t]\nV[step.state] = {formula}") for formula in formulas]


def decaying(size: str) -> Edit:
    update = f"N[step.state] += 1\n{UPDATE.replace('alpha', size)}"
    return before_the_episodes("N = np.zeros(len(V))") + Edit(UPDATE, update)


CONSTANT_ALPHA_MC = [
    *CREDIT_MISTAKES,
    Mistake(
        "backwards-in-time",
        "makes its updates in reverse order",
        "Returns are computed backwards, but the updates go forwards. The order matters here, "
        "because a constant α gives the latest update the most weight.",
        Edit(STEPS, "for t, step in list(enumerate(episode))[::-1]:"),
        Edit(EPISODES, "for episode in episodes[::-1]:"),
    ),
    td.FIRST_VISITS.shown_by(*visits_are(FIRST)),
    BY_VALUE,
    Mistake(
        "bootstraps",
        "puts a value from the table into the target",
        "Monte Carlo's target is made of rewards alone. Nothing follows the end, whatever V holds for that state.",
        Edit(REWARDS, f"{REWARDS} + [V[episode[-1].next_state]]"),
        *value_becomes(
            "old + alpha * (step.reward + gamma * V[step.next_state] * (not step.terminated) - old)",
            "old + alpha * (step.reward + gamma * V[step.next_state] - old)",
            "old + alpha * (G + gamma * V[step.next_state] - old)",
        ),
    ),
    Mistake(
        "discounted-twice",
        "applies γ again in the update",
        "The return is already discounted, and the update only moves the estimate towards it.",
        *value_becomes("old + alpha * (G - gamma * old)", "old + alpha * (step.reward + gamma * G - old)"),
    ),
    Mistake(
        "one-update-per-state",
        "averages a state's returns, and makes one update",
        "Each visit gets an update of its own.",
        visits_are(FIRST)[0] + value_becomes("old + alpha * (returns[np.equal(states, step.state)].mean() - old)")[0],
        before_the_episodes("credited = [[] for _ in V]")
        + Edit(UPDATE, "credited[step.state].append(returns[t])")
        + Edit("return V", "return V + alpha * np.array([np.mean(Gs or v) - v for v, Gs in zip(V, credited)])"),
    ),
    td.STALE_VALUES.shown_by(
        *(
            Edit(where, f"before = V.copy()\n{where}") + edit
            for where in (STEPS, EPISODES)
            for edit in value_becomes("old + alpha * (G - before[step.state])")
        ),
        before_the_episodes("before = V.copy()") + value_becomes("(1 - alpha) * before[step.state] + alpha * G")[0],
    ),
    Mistake(
        td.ALPHA_GAMMA_SWAPPED.name,
        td.ALPHA_GAMMA_SWAPPED.does,
        "γ discounts the rewards inside the return; α is the share of the error that is applied.",
        Edit("episode], gamma)", "episode], alpha)"),
        Edit("+= alpha *", "+= gamma *"),
        Edit("episode], gamma)", "episode], alpha)", "+= alpha *", "+= gamma *"),
    ),
    Mistake(
        "wrong-error",
        "takes another error than the return minus the state's own estimate",
        "The error compares the return with the estimate that it is about to change, and it keeps its sign.",
        *value_becomes(
            "old + alpha * (G - V[step.next_state])", "old + alpha * abs(G - old)", "old + alpha * (G - old) ** 2"
        ),
    ),
    Mistake(
        "returns-reversed",
        "goes backwards through the steps but forwards through their returns",
        "Return t belongs to step t, and the updates go in time order.",
        Edit(STEPS, "for t, step in enumerate(episode[::-1]):"),
    ),
    Mistake(
        "alpha-fixed",
        "has a fixed number where α belongs",
        "Use the `alpha` that you are given.",
        *value_becomes("old + 0.5 * (G - old)", "old + 0.1 * (G - old)"),
    ),
    updates.ALPHA_ON_OLD.shown_by(*value_becomes("alpha * old + (1 - alpha) * G")),
    updates.IGNORES_ALPHA.shown_by(*value_becomes("G")),
    updates.ONLY_ADDS.shown_by(*value_becomes("old + alpha * G")),
    updates.WRONG_WAY.shown_by(
        *value_becomes("old - alpha * (G - old)", "old + alpha * (G + old)", "old + alpha * (-G - old)")
    ),
    updates.OVERWRITES.shown_by(*value_becomes("alpha * (G - old)", "G - old")),
    updates.MIXED_FORMS.shown_by(*value_becomes("(1 - alpha) * old + alpha * (G - old)")),
    updates.MIXTURE_ADDED.shown_by(*value_becomes("old + (1 - alpha) * old + alpha * G")),
    updates.BRACKETS.shown_by(*value_becomes("alpha * G", "(1 - alpha) * old + G", "(old + alpha) * (G - old)")),
    updates.SAMPLE_AVERAGE.shown_by(*map(decaying, ("1 / N[step.state]", "alpha / N[step.state]", "alpha / N.sum()"))),
    td.WRONG_ENTRY.shown_by(Edit("V[step.state] +=", "V[step.next_state] +="), Edit("V[step.state] +=", "V +=")),
    td.END_STATE_WRITTEN.shown_by(
        *(Edit(STEPS, f"V[episode[-1].next_state] *= {kept}\n{STEPS}") for kept in ("0", "1 - alpha"))
    ),
    td.STARTS_AFRESH.shown_by(
        before_the_episodes("V = np.zeros(len(V))"), Edit(STEPS, f"V = np.zeros(len(V))\n{STEPS}")
    ),
    INTEGER_ARRAY,
    td.UNCHANGED,
]
