"""Known mistakes in first-visit and every-visit Monte Carlo."""

from rlcourse.exercises.known import td, updates
from rlcourse.exercises.known.td import EPISODES
from rlcourse.exercises.known.visits import (
    BY_VALUE,
    CREDIT_MISTAKES,
    FIRST,
    INTEGER_ARRAY,
    NEXT_STATE,
    before_the_episodes,
    visits_are,
)
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

COUNTED = "if every or not seen[step.state]:"
COUNT = "counts[step.state] += 1"
AVERAGE = "V[step.state] += (returns[t] - V[step.state]) / counts[step.state]"
FRESH_SEEN = "seen = np.zeros(len(V), dtype=np.bool_)"
ALL_COUNTED = Edit(COUNTED, "if True:")


def values_are(*formulas: str, unvisited: str = "0.0") -> list[Edit]:
    """V[s] by other formulas in `Gs`, the returns that were credited to `s`; `credited` holds those of all states."""
    keep = before_the_episodes("credited = [[] for _ in V]") + Edit(AVERAGE, "credited[step.state].append(returns[t])")
    return [
        keep + Edit("return V", f"return np.array([{formula} if Gs else {unvisited} for s, Gs in enumerate(credited)])")
        for formula in formulas
    ]


def mean_becomes(*formulas: str) -> list[Edit]:
    """The new V[state] by other formulas in `old`, `G` and the count `n`."""
    names = "old, G, n = V[step.state], returns[t], counts[step.state]"
    return [Edit(AVERAGE, f"{names}\nV[step.state] = {formula}") for formula in formulas]


VISITS_OF_S = "sum(step.state == s for episode in episodes for step in episode)"
EPISODES_WITH_S = "sum(any(step.state == s for step in episode) for episode in episodes)"

COUNTS_DISAGREE = Mistake(
    "count-and-sum-disagree",
    "counts other visits than those whose returns it adds up",
    "The count must grow exactly when a return is added. Check how far each of the two lines is indented.",
)

AVERAGE_MISTAKES = [
    *CREDIT_MISTAKES,
    Mistake(
        "count-too-high",
        "divides by one more than the number of returns",
        "A count that starts at 1 avoids dividing by zero, but it averages in a return of 0 that never happened.",
        *values_are("sum(Gs) / (len(Gs) + 1)"),
    ),
    Mistake(
        "count-too-low",
        "divides by one less than the number of returns",
        "The count must already include the new return when you divide by it.",
        *mean_becomes("old + (G - old) / (n - 1)", "old + (G - old) / max(n - 1, 1)"),
        *values_are("sum(Gs) / max(len(Gs) - 1, 1)"),
    ),
    Mistake(
        "unvisited-not-zero",
        "takes the mean of no returns",
        "A state that was never visited has nothing to average, and keeps the value 0.",
        *values_are("np.mean(Gs)", unvisited="np.nan"),
        Raises(r"^ZeroDivisionError[^\n]*\n(?![^\n]*(gamma|\+=))"),
        Raises("^StatisticsError"),
    ),
    Mistake(
        "unvisited-left-out",
        "leaves the unvisited states out of its list",
        "The result has `n_states` entries, so that entry s belongs to state s.",
        Edit("return V", "return V[counts > 0]"),
        Edit("return V", "return V[: np.flatnonzero(counts)[-1] + 1]"),
    ),
    Mistake("sum-not-mean", "adds up the returns", "A mean is the sum divided by the count.", *values_are("sum(Gs)")),
    Mistake(
        "wrong-count",
        "divides by a count that is shared between the states",
        "Each state is averaged over its own returns, and some states have more of them than others.",
        *values_are(
            *(
                f"sum(Gs) / {count}"
                for count in ("len(episodes)", "sum(map(len, episodes))", "len(V)", "counts.sum()", "len(episode)")
            )
        ),
        *mean_becomes(
            *(
                f"old + (G - old) / {count}"
                for count in (
                    "counts.sum()",
                    "(t + 1)",
                    "len(episodes)",
                    "([*map(id, episodes)].index(id(episode)) + 1)",
                )
            )
        ),
    ),
    Mistake(
        "latest-return-only",
        "keeps only the latest return of each state",
        "Each new return joins the earlier ones. "
        "Look for an `=` that overwrites, or a count that is reset or never grows.",
        *values_are("Gs[-1]", "Gs[-1] / len(Gs)"),
    ),
    Mistake(
        "halfway-each-time",
        "averages the old mean and the new return as equals",
        "The old mean stands for many returns and the new one for one, so the step must shrink as the count grows.",
        *mean_becomes("(old + G) / 2", "old + (G - old) / min(n, 2)"),
    ),
    Mistake(
        "constant-step-size",
        "moves each estimate by a fixed share of its error",
        "That forgets old returns. In a mean they all weigh the same, which takes a step of 1/N.",
        *mean_becomes(*(f"old + {size} * (G - old)" for size in (0.1, 0.05, 0.01, "gamma"))),
    ),
    Mistake(
        "ratio-upside-down",
        "divides the count by the total",
        "A mean is the total divided by the count.",
        *values_are("(len(Gs) / sum(Gs) if sum(Gs) else 0)", "len(Gs) / sum(Gs)"),
    ),
    Mistake(
        "divides-too-often",
        "divides a total that it has already divided",
        "Keep the sums as sums until the end, or use the incremental form throughout.",
        *mean_becomes("(old + G) / n"),
        Edit(AVERAGE, "V[step.state] += returns[t]", "return V", "    V /= np.maximum(counts, 1)\nreturn V"),
    ),
    Mistake(
        "key-missing",
        "looks a state up in a dict before it has an entry",
        "A plain dict starts empty, and the first visit to a state finds nothing there.",
        Raises(r"^KeyError: \d"),
    ),
    Mistake(
        "one-list-for-all",
        "puts the returns of all the states into one list",
        "`[[]] * n` and `dict.fromkeys(keys, [])` repeat one and the same list. Each state needs its own.",
        *values_are("np.mean(sum(credited, []))", unvisited="np.mean(sum(credited, []))"),
        *values_are("np.mean(sum(credited, []))"),
    ),
    Mistake(
        "returns-left-out",
        "leaves out returns that are 0, negative, or equal to an earlier one",
        "Every counted visit gives a sample, whatever its value.",
        *values_are(*(f"np.mean([G for G in Gs if {kept}] or [0])" for kept in ("G != 0", "G > 0"))),
        *values_are("np.mean(list(set(Gs)))"),
    ),
    Mistake(
        "not-the-mean",
        "takes the largest or the middle return",
        "A value is an expectation, which the mean estimates.",
        *values_are("max(Gs)", "max(0, *Gs)", "np.median(Gs)"),
    ),
    Mistake(
        "one-array-for-both",
        "keeps its totals and its counts in one and the same array",
        "`a = b = ...` gives one array two names. Make two.",
        *values_are("1.0", "float(sum(Gs) + len(Gs) != 0)", "(sum(Gs) + len(Gs)) / max(sum(Gs) + len(Gs), 1)"),
    ),
    Mistake(
        "tables-not-zero",
        "starts its values or its totals from 1",
        "Nothing has been seen at the start, so they begin at 0.",
        *values_are("np.mean(Gs)", "(1 + sum(Gs)) / len(Gs)", unvisited="1.0"),
    ),
    Mistake("floor-division", "divides with `//`", "That rounds down.", *values_are("sum(Gs) // len(Gs)")),
    Mistake(
        "nothing-recorded",
        "leaves every value at 0",
        "Either no visit gets past your test, or the means never reach the table that you return.",
        *values_are("0.0"),
    ),
    updates.ONLY_ADDS.shown_by(*mean_becomes("old + G / n")),
    updates.WRONG_WAY.shown_by(*mean_becomes("old - (G - old) / n", "old + (G + old) / n")),
    updates.OVERWRITES.shown_by(*mean_becomes("(G - old) / n")),
    updates.BRACKETS.shown_by(*mean_becomes("old + G - old / n")),
    INTEGER_ARRAY.also(
        Edit(
            AVERAGE, "V[step.state] = int(V[step.state] + returns[t])", "return V", "return V / np.maximum(counts, 1)"
        ),
    ),
]

FIRST_VISIT_MC = [
    Mistake(
        "every-visit",
        "counts every visit",
        "Only the first visit to a state in each episode counts here. Does your record of visits last the episode?",
        ALL_COUNTED,
    ),
    Mistake(
        "seen-not-cleared",
        "counts a state only in the first episode that visits it",
        "First means first in its episode, so each episode starts with no state seen.",
        *values_are("Gs[0]"),
        ALL_COUNTED + values_are("next(filter(None, Gs), 0)")[0],
    ),
    Mistake(
        "first-visit-by-step",
        "takes a visit as new if its action or its outcome is new",
        "Whether a visit is the first depends on the state alone.",
        *(
            ALL_COUNTED + edit
            for edit in visits_are("step not in episode[:t]", "step[:2] not in [s[:2] for s in episode[:t]]")
        ),
    ),
    Mistake(
        "first-visit-test",
        "compares each state with the wrong part of the episode",
        "A visit is the first if its state is at none of the earlier steps, from step 0 to the one just before.",
        *(
            ALL_COUNTED + edit
            for edit in visits_are(
                "step.state in states[:t]",
                "step.state not in states[: t - 1]",
                "step.state not in states[: max(t - 1, 0)]",
                "step.state not in states[1:t]",
                "step.state not in states[:t][-1:]",
                "states.count(step.state) == 1",
                "step.state not in states[: len(states) - 1 - t]",
            )
        ),
    ),
    Mistake(
        "zero-is-false",
        "overlooks a visit at time 0, or to state 0, when it asks what it has seen",
        "In an `if`, the number 0 counts as false. Ask whether the state is `in` your record.",
        *(
            ALL_COUNTED + edit
            for edit in visits_are(
                "t == next((u for u, s in enumerate(states) if u and s == step.state), 0)",
                f"step.state == 0 or {FIRST}",
            )
        ),
    ),
    Mistake(
        "position-among-first-visits",
        "pairs the nth new state with the nth return",
        "A return belongs to a time step, and time moves on at the visits that you skip too.",
        Edit("(returns[t] -", "(returns[seen.sum() - 1] -"),
    ),
    Mistake(
        "stops-at-revisit",
        "abandons an episode at its first repeated state",
        "Skip that visit alone: states that come later may still be new.",
        *visits_are("len(set(states[: t + 1])) == t + 1"),
    ),
    Mistake(
        "revisit-rewards-dropped",
        "leaves the rewards of repeated visits out of the returns",
        "A repeated visit is not a sample of its own, but its reward is still a part of every earlier return.",
        Edit(
            EPISODES,
            f"{EPISODES}\n    episode = [s for t, s in enumerate(episode) if all(u[0] != s[0] for u in episode[:t])]",
        ),
    ),
    NEXT_STATE.shown_by(
        Edit(COUNT, COUNT.replace("state", "next_state"), AVERAGE, AVERAGE.replace("state", "next_state"))
    ),
    td.FIRST_STEP_SKIPPED.shown_by(Edit(AVERAGE, f"if t: {AVERAGE}", COUNT, "counts[step.state] += t > 0")),
    COUNTS_DISAGREE.shown_by(
        *values_are(f"sum(Gs) / {VISITS_OF_S}"),
        ALL_COUNTED + values_are(f"sum(Gs) / {EPISODES_WITH_S}")[0],
        Edit(COUNT, "pass", COUNTED, f"{COUNT}\n{COUNTED}"),
    ),
    *AVERAGE_MISTAKES,
]

EVERY_VISIT_MC = [
    td.FIRST_VISITS.shown_by(*visits_are(FIRST)),
    Mistake(
        "mean-of-episode-means",
        "averages within each episode, and then over the episodes",
        "Every visit has the same weight, so an episode with three visits to a state counts three times.",
        visits_are(FIRST)[0] + mean_becomes("old + (returns[np.equal(states, step.state)].mean() - old) / n")[0],
    ),
    COUNTS_DISAGREE.shown_by(
        *values_are(f"sum(Gs) / {EPISODES_WITH_S}"), visits_are(FIRST)[0] + values_are(f"sum(Gs) / {VISITS_OF_S}")[0]
    ),
    Mistake(
        "counts-reset",
        "starts its counts again in every episode",
        "The mean is over all the episodes, so the counts must last as long as the values do.",
        Edit(FRESH_SEEN, f"{FRESH_SEEN}\ncounts = np.zeros(len(V))"),
        Edit(FRESH_SEEN, f"{FRESH_SEEN}\ncounts = np.zeros(len(V))") + values_are("sum(Gs) / max(counts[s], 1)")[0],
    ),
    BY_VALUE,
    *AVERAGE_MISTAKES,
]
