"""Known mistakes in the running mean."""

from rlcourse.exercises.known import python, updates
from rlcourse.exercises.known.averages import FIRST_PLACE, OLD_ESTIMATE_LOST, POSITION_BY_VALUE
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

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
