"""Mistakes in estimate ← estimate + α (target − estimate), which every lesson meets.

Each exercise adds the versions in which they show there, with `shown_by`.
"""

from rlcourse.exercises.mistakes import Mistake

INTEGER_ARRAY = Mistake(
    "integer-array",
    "stores its results in an integer array",
    "An array that is made from whole numbers holds whole numbers, and drops the fraction of whatever is put into it.",
)
ROUNDS = Mistake("rounds-result", "rounds its results", "Return them as they are: rounding is for printing.")
LAST_ONLY = Mistake(
    "last-estimate-only",
    "returns the final estimate alone",
    "The statement asks for one estimate after each sample, so keep them all.",
)
RETURNS_EARLY = Mistake(
    "returns-inside-loop",
    "returns from inside its loop",
    "The function ends at its first `return`, so check how far that line is indented.",
)
RECORDS_EARLY = Mistake(
    "recorded-before-update",
    "records each estimate before it has taken in the sample",
    "The first entry of the result already reflects the first sample.",
)
KEEPS_START = Mistake(
    "includes-initial",
    "puts the starting value at the front of the result",
    "There is one estimate for each sample, and the first comes after the first sample.",
)
WRONG_WAY = Mistake(
    "error-sign",
    "moves the estimate away from its target",
    "The error is the target minus the estimate, and a share of it is added: a high target must pull the estimate up.",
)
ONLY_ADDS = Mistake(
    "old-value-not-removed",
    "adds a share of the target and never gives up any of the old estimate",
    "That is a growing sum, not an average. The step is a share of the gap between target and estimate.",
)
OVERWRITES = Mistake(
    "step-replaces-estimate",
    "replaces the estimate by the step",
    "The step is a correction, to be added to the estimate that you already have.",
)
PREVIOUS_SAMPLE = Mistake(
    "previous-sample",
    "blends each sample with the sample before it",
    "It is the previous estimate that carries the whole past; the previous sample does not.",
)
BRACKETS = Mistake(
    "misplaced-brackets",
    "applies the step size to only a part of the error",
    "The step size scales the whole gap between target and estimate. Check your brackets.",
)
DROPS_SAMPLE = Mistake(
    "sample-skipped",
    "leaves out the first or the last sample",
    "Every sample counts. Check where your loop starts and stops.",
)
NOT_CARRIED = Mistake(
    "estimate-not-carried",
    "starts again from the starting value at every sample",
    "Each update builds on the one before, so the new estimate must be kept for the next turn of the loop.",
)
ALPHA_ON_OLD = Mistake(
    "alpha-weights-old",
    "gives the weight α to the old estimate and 1 − α to the new target",
    "It is the other way round: α is how far you move, so a small α changes the estimate only a little.",
)
IGNORES_ALPHA = Mistake(
    "alpha-ignored",
    "jumps all the way to each target",
    "Move only the fraction α of the way, or the past is forgotten at once.",
)
MIXED_FORMS = Mistake(
    "forms-mixed",
    "takes α of the old estimate away twice",
    "An error is not a target: it already has the old estimate subtracted. So do not subtract that again, or shrink "
    "it by 1 − α as well.",
)
MIXTURE_ADDED = Mistake(
    "old-value-twice",
    "adds the whole new estimate to the old one",
    "The old estimate is already a part of the new one, so it is counted twice.",
)
SAMPLE_AVERAGE = Mistake(
    "step-size-decays",
    "shrinks the step size as it goes",
    "Here the step size is the one that you are given, however many updates came before.",
)
