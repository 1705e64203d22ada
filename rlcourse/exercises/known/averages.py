"""Known mistakes in running means and moving averages."""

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

# The running mean

MEAN_UPDATE = "mean += (sample - mean) / n"
MEAN_STORE = "means[n - 1] = mean"


def mean_becomes(*formulas: str) -> list[Edit]:
    return [Edit(MEAN_UPDATE, f"mean = {formula}") for formula in formulas]


RUNNING_MEAN = [
    Mistake(
        "count-too-high",
        "divides by one more than the number of samples",
        "That counts the starting 0 as if it were a sample, and pulls every mean towards it.",
        Edit("/ n", "/ (n + 1)"),
        *mean_becomes("(mean * n + sample) / (n + 1)", "sum(samples[:n]) / (n + 1)"),
    ),
    Mistake(
        "count-too-low",
        "divides by one less than the number of samples",
        "Python counts positions from 0, but the first sample makes a count of 1. A sum below the line needs brackets.",
        Edit("/ n", "/ max(n - 1, 1)"),
        Edit("/ n", "/ np.float64(n - 1)"),
        *mean_becomes("sum(samples[:n]) / max(n - 1, 1)", "sum(samples[:n]) / np.float64(n - 1)"),
        *mean_becomes("sum(samples[:n]) / (n - 1) + 1 if n > 1 else sample"),
        *mean_becomes("mean + (sample - mean) / (n - 1) + 1 if n > 1 else sample"),
        Raises("^ZeroDivisionError"),
    ),
    Mistake(
        "divides-by-length",
        "divides by the length of the whole list",
        "Each mean is over the samples seen so far, so the divisor grows as you go.",
        Edit("/ n", "/ len(samples)"),
        *mean_becomes("mean + sample / len(samples)"),
    ),
    Mistake(
        "halfway-each-time",
        "averages the old mean and the new sample as equals",
        "The old mean stands for many samples and the new sample for one, so the step must shrink as the count grows.",
        Edit("/ n", "/ 2"),
        Edit("/ n", "/ min(n, 2)"),
    ),
    Mistake(
        "count-never-grows",
        "takes a full step to every sample",
        "Then each mean is just the latest sample. The step is 1/n, and n has to grow.",
        *mean_becomes("sample"),
    ),
    Mistake(
        "sum-not-mean",
        "returns running sums",
        "A mean is the sum divided by the count.",
        *mean_becomes("mean + sample"),
    ),
    Mistake(
        "overall-mean",
        "gives the mean of the whole list at every position",
        "The mean after n samples cannot know those that come later.",
        *mean_becomes("np.mean(samples)"),
    ),
    Mistake(
        "old-mean-miscounted",
        "gives the old mean the wrong weight",
        "Before sample n arrives, the mean stands for n − 1 samples.",
        *mean_becomes("(mean + sample) / n", "mean / n + sample * (1 - 1 / n)"),
    ),
    Mistake(
        "floor-division",
        "divides with `//`",
        "That rounds down to a whole number.",
        Edit("/ n", "// n"),
        *mean_becomes("sum(samples[:n]) // n"),
    ),
    updates.ONLY_ADDS.shown_by(*mean_becomes("mean + sample / n")),
    updates.WRONG_WAY.shown_by(*mean_becomes("mean - (sample - mean) / n", "mean + (sample + mean) / n")),
    updates.OVERWRITES.shown_by(*mean_becomes("(sample - mean) / n")),
    updates.BRACKETS.shown_by(*mean_becomes("mean + sample - mean / n")),
    OLD_ESTIMATE_LOST.shown_by(*mean_becomes("sample / n")),
    Mistake(
        "last-two-only",
        "averages only the latest two samples",
        "Each mean is over all the samples so far.",
        *mean_becomes("np.mean(samples[max(n - 2, 0) : n])"),
    ),
    updates.PREVIOUS_SAMPLE.shown_by(
        *mean_becomes(
            "mean + (sample - (samples[n - 2] if n > 1 else 0)) / n", "samples[n - 2] + (sample - samples[n - 2]) / n"
        )
    ),
    updates.INTEGER_ARRAY.shown_by(
        *(
            Edit("np.zeros(len(samples))", array, MEAN_STORE, MEAN_STORE + feedback)
            for array in ("np.zeros_like(samples)", "np.zeros(len(samples), int)")
            for feedback in ("", "\nmean = means[n - 1]")
        )
    ),
    updates.RECORDS_EARLY.shown_by(
        Edit("return means", "return [0, *means[:-1]]"),
        Edit("return means", "return [np.nan, *means[:-1]]"),
        *mean_becomes("sum(samples[: n - 1]) / n"),
    ),
    updates.KEEPS_START.shown_by(Edit("return means", "return [0, *means]")),
    updates.LAST_ONLY.shown_by(Edit("return means", "return mean"), Edit("return means", "return [mean]")),
    updates.RETURNS_EARLY.shown_by(Edit("return means", "return means[:1]"), Edit(MEAN_STORE, MEAN_STORE + "\nbreak")),
    updates.DROPS_SAMPLE.shown_by(
        Edit("return means", "return means[1:]"),
        Edit("return means", "return means[:-1]"),
        Edit("return means", "return [*means[:-1], 0]"),
        Edit(MEAN_UPDATE, MEAN_UPDATE + " if n > 1 else 0"),
    ),
    updates.ROUNDS.shown_by(*(Edit("return means", f"return means.round({digits})") for digits in (1, 2, 3))),
    POSITION_BY_VALUE.shown_by(
        Edit("/ n", f"/ {FIRST_PLACE}"),
        *mean_becomes(f"np.mean(samples[:{FIRST_PLACE}])", f"sum(samples[:n]) / {FIRST_PLACE}"),
    ),
    python.OUT_OF_RANGE,
]

# Moving averages: `ema` is `scheduled_ema` with a constant schedule, so one set of edits serves both.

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
