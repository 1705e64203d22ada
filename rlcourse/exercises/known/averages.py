"""Known mistakes in moving averages."""

from rlcourse.exercises.known import python, updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

OLD_ESTIMATE_LOST = Mistake(
    "old-estimate-lost",
    "keeps nothing of the old estimate, only a share of the new sample",
    "Is the estimate set back to 0 inside the loop, or read from an entry that is not filled in yet? Or does it "
    "cancel out, because the error has no brackets round it?",
)
POSITION_BY_VALUE = Mistake(
    "position-by-value",
    "finds a sample's number by searching the list for its value",
    "The search stops at the first sample with that value, so it goes wrong when one repeats. Count as you go.",
)
FIRST_PLACE = "(samples.index(sample) + 1)"

# `ema` is `scheduled_ema` with a constant schedule, so one set of edits serves both.

UPDATE = "estimate += alpha * (sample - estimate)"
STORE = "estimates[n - 1] = estimate"
RESULT = "return estimates"


def becomes(*formulas: str) -> list[Edit]:
    return [Edit(UPDATE, f"estimate = {formula}") for formula in formulas]


def step_sizes(*formulas: str) -> list[Edit]:
    return [Edit("alpha = schedule(n)", f"alpha = {formula}") for formula in formulas]


MOVING = [
    updates.ALPHA_ON_OLD.shown_by(*becomes("alpha * estimate + (1 - alpha) * sample")),
    Mistake(
        "initial-ignored",
        "ignores `initial`, and starts from the first sample or from 0",
        "Some libraries do that, but here the first sample is blended with the initial estimate like any other.",
        Edit("estimate = initial", "estimate = samples[0]"),
        Edit("estimate = initial", "estimate = 0"),
    ),
    updates.ONLY_ADDS.shown_by(*becomes("estimate + alpha * sample")),
    updates.WRONG_WAY.shown_by(
        *becomes(
            "estimate - alpha * (sample - estimate)",
            "(1 - alpha) * estimate - alpha * sample",
            "estimate + alpha * (sample + estimate)",
            "estimate + alpha * abs(sample - estimate)",
        )
    ),
    updates.OVERWRITES.shown_by(*becomes("alpha * (sample - estimate)")),
    updates.IGNORES_ALPHA.shown_by(*becomes("sample")),
    updates.MIXED_FORMS.shown_by(*becomes("(1 - alpha) * estimate + alpha * (sample - estimate)")),
    updates.MIXTURE_ADDED.shown_by(
        *becomes("estimate + (1 - alpha) * estimate + alpha * sample", "2 * estimate + alpha * (sample - estimate)")
    ),
    Mistake(
        "weights-do-not-sum",
        "uses weights that do not add up to 1",
        "The sample gets α and the old estimate all the rest, so that a constant series is left as it is.",
        *becomes(
            "(1 - alpha) * estimate + sample",
            "alpha * (estimate + sample)",
            "(1 - alpha) * (estimate + sample)",
            "alpha * estimate + sample",
            "(alpha - 1) * estimate + alpha * sample",
        ),
    ),
    updates.BRACKETS.shown_by(*becomes("1 - alpha * estimate + alpha * sample")),
    OLD_ESTIMATE_LOST.shown_by(*becomes("alpha * sample")),
    Mistake(
        "position-for-sample",
        "averages the samples' positions, not the samples",
        "`range` gives positions, and `enumerate` gives each position first and its sample second.",
        *becomes("estimate + alpha * (n - 1 - estimate)", "estimate + alpha * (n - estimate)"),
    ),
    Mistake(
        "records-the-step",
        "records the step, or the error, in place of the estimate",
        "The result holds the estimate as it stands after each step.",
        *(
            Edit(UPDATE, f"error = sample - estimate\n{UPDATE}", STORE, f"estimates[n - 1] = {recorded}")
            for recorded in ("alpha * error", "error")
        ),
    ),
    Mistake(
        "estimate-too-old",
        "builds on the estimate from two samples ago",
        "If your list starts with the initial estimate, every later one sits a place further along.",
        Edit(UPDATE, f"estimate = estimates[n - 3] if n > 2 else initial\n{UPDATE}"),
    ),
    updates.NOT_CARRIED.shown_by(*becomes("initial + alpha * (sample - initial)")),
    Mistake(
        "error-from-initial",
        "measures every error from the initial estimate",
        "The error is the gap between the sample and the estimate as it stands now.",
        *becomes("estimate + alpha * (sample - initial)"),
    ),
    updates.PREVIOUS_SAMPLE.shown_by(*becomes("(1 - alpha) * (samples[n - 2] if n > 1 else initial) + alpha * sample")),
    updates.SAMPLE_AVERAGE.shown_by(*step_sizes("schedule(n) / n", "schedule(n) ** n")),
    updates.INTEGER_ARRAY.shown_by(
        *(
            Edit("np.zeros(len(samples))", array, STORE, STORE + feedback)
            for array in ("np.zeros_like(samples)", "np.full(len(samples), initial)", "np.zeros(len(samples), int)")
            for feedback in ("", "\nestimate = estimates[n - 1]")
        )
    ),
    updates.RECORDS_EARLY.shown_by(Edit(RESULT, "return [initial, *estimates[:-1]]")),
    updates.KEEPS_START.shown_by(Edit(RESULT, "return [initial, *estimates]")),
    updates.LAST_ONLY.shown_by(Edit(RESULT, "return estimate"), Edit(RESULT, "return [estimate]")),
    updates.RETURNS_EARLY.shown_by(Edit(RESULT, "return estimates[:1]"), Edit(STORE, STORE + "\nbreak")),
    updates.DROPS_SAMPLE.shown_by(
        Edit(UPDATE, UPDATE + " if n > 1 else 0"),
        Edit(UPDATE, UPDATE + " if n > 1 else 0", RESULT, "return estimates[1:]"),
        Edit(RESULT, "return estimates[:-1]"),
        Edit(RESULT, "return [*estimates[:-1], 0]"),
    ),
    Mistake(
        "newest-first",
        "goes through the samples backwards, or returns its estimates so",
        "Time runs from the front of the list to the back, in the samples and in the result.",
        Edit("enumerate(samples,", "enumerate(samples[::-1],"),
        Edit(RESULT, "return estimates[::-1]"),
    ),
    updates.ROUNDS.shown_by(*(Edit(RESULT, f"return estimates.round({digits})") for digits in (1, 2, 3))),
    python.OUT_OF_RANGE,
]

EMA = [
    *MOVING,
    updates.SAMPLE_AVERAGE.shown_by(*step_sizes("1 / n", "1 / (n + 1)")),
    Mistake(
        "bias-corrected",
        "divides by the total weight of the samples",
        "That correction has its uses, but the plain EMA lets the initial estimate keep its share.",
        Edit(STORE, STORE + " / np.float64(1 - (1 - alpha) ** n)"),
    ),
    Mistake(
        "alpha-fixed",
        "uses a step size of its own",
        "Use the `alpha` that is passed in.",
        *(Edit("lambda n: alpha", f"lambda n: {size}") for size in (0.1, 0.5)),
    ),
]

SCHEDULED = [
    Mistake(
        "schedule-from-zero",
        "asks the schedule for step 0",
        "Samples are numbered from 1, although Python's positions start at 0.",
        Edit("schedule(n)", "schedule(n - 1)"),
        Edit("schedule(n)", "schedule(np.float64(n - 1))"),
        *becomes(
            "(1 - schedule(n - 1)) * estimate + alpha * sample", "(1 - alpha) * estimate + schedule(n - 1) * sample"
        ),
    ),
    Mistake(
        "schedule-from-two",
        "is one place ahead in the schedule",
        "The first sample is number 1.",
        Edit("schedule(n)", "schedule(n + 1)"),
    ),
    Mistake(
        "schedule-asked-once",
        "uses one step size throughout",
        "Ask the schedule afresh for each sample, with that sample's number.",
        Edit("schedule(n)", "schedule(1)"),
        Edit("schedule(n)", "schedule(len(samples))"),
    ),
    Mistake(
        "schedule-given-sample",
        "passes the sample itself to the schedule",
        "The schedule takes the sample's number: 1, 2, 3 and so on. `enumerate` gives the number first.",
        Edit("schedule(n)", "schedule(sample)"),
        *(Edit("schedule(n)", "schedule(sample)", "(sample - e", f"({place} - e") for place in ("n", "n - 1")),
    ),
    Mistake(
        "latest-step-for-all",
        "goes over the earlier samples again with the latest step size",
        "Each sample is taken in once, with its own step size.",
        Edit(UPDATE, f"estimate = initial\nfor sample in samples[:n]: {UPDATE}"),
    ),
    Mistake(
        "schedule-ignored",
        "uses step sizes of its own",
        "The step size for each sample comes from the `schedule` that is passed in.",
        *step_sizes("1 / n", "1 / (n + 1)", "0.25", "0.1"),
    ),
    POSITION_BY_VALUE.shown_by(*step_sizes(f"schedule{FIRST_PLACE}")),
    updates.DROPS_SAMPLE.shown_by(
        *(
            Edit("enumerate(samples, start=1)", "enumerate(samples[1:], start=1)", RESULT, f"return {result}")
            for result in ("[initial, *estimates[:-1]]", "estimates[:-1]", "estimates")
        )
    ),
    Mistake(
        "schedule-not-called",
        "uses `schedule` as if it were a number or a list",
        "It is a function: call it with the sample's number to get a step size.",
        Raises("^TypeError: [^\n]*'Schedule'"),
    ),
    *MOVING,
]
