"""Known mistakes in the weights of an EMA."""

from rlcourse.exercises.known import python
from rlcourse.exercises.known.returns import CARET
from rlcourse.exercises.known.updates import ALPHA_ON_OLD, DROPS_SAMPLE, INTEGER_ARRAY
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

START_WEIGHT = "weights[0] = (1 - alpha) ** n"
SAMPLE_WEIGHT = "alpha * (1 - alpha) ** (n - i)"

WEIGHTS = [
    Mistake(
        "oldest-heaviest",
        "gives the oldest sample the largest weight",
        "Each later update shrinks a sample's weight, so the newest one, at the end, has been shrunk least.",
        Edit("(n - i)", "(i - 1)"),
        Edit("(n - i)", "i"),
        Edit("(n - i)", "(i - n)"),
        Edit("(1 - alpha) ** (n - i)", "np.float64(1 - alpha) ** (i - n)"),
        Edit("return weights", "return weights[::-1]"),
    ),
    Mistake(
        "exponent-off-by-one",
        "shrinks a weight once too often, or once too seldom",
        "The newest sample has not been shrunk at all, and the initial estimate once for every sample.",
        Edit("(n - i)", "(n - i + 1)"),
        Edit("(n - i)", "(n - i - 1)"),
        Edit("(1 - alpha) ** (n - i)", "np.float64(1 - alpha) ** (n - i - 1)"),
        Edit("** n", "** (n - 1)"),
        Edit("** n", "** (n + 1)"),
        Edit("(n - i)", "(n - i + 1)", "** n", "** (n + 1)"),
    ),
    Mistake(
        "initial-treated-as-sample",
        "multiplies the initial estimate's weight by α too",
        "The initial estimate did not enter through an update: it started with all of the weight.",
        Edit(START_WEIGHT, "weights[0] = alpha * (1 - alpha) ** n"),
    ),
    Mistake(
        "initial-left-out",
        "leaves out the initial estimate's weight",
        "It comes first, and without it the weights do not add up to 1.",
        Edit("return weights", "return weights[1:]"),
        Edit(START_WEIGHT, "pass"),
    ),
    Mistake(
        "initial-last",
        "puts the initial estimate's weight at the end",
        "The order is that of time: the initial estimate, then samples 1 to n.",
        Edit("return weights", "return np.roll(weights, -1)"),
    ),
    Mistake(
        "initial-not-shrunk",
        "shrinks the initial estimate's weight once, or never",
        "Every one of the n updates shrinks it.",
        Edit("** n", ""),
        Edit("** n", "** 0"),
    ),
    Mistake(
        "alpha-factor-missing",
        "lets each sample enter with weight 1",
        "A sample enters with weight α, and shrinks from there.",
        Edit(SAMPLE_WEIGHT, "(1 - alpha) ** (n - i)"),
    ),
    Mistake(
        "same-weight-for-all",
        "gives every sample the same weight",
        "A sample is shrunk once for each sample that came after it, so its weight depends on its age.",
        *(Edit("(n - i)", power) for power in ("n", "0", "1")),
    ),
    ALPHA_ON_OLD.shown_by(
        Edit("weights = np.zeros(n + 1)", "weights = np.zeros(n + 1)\nalpha = 1 - alpha"),
        Edit(SAMPLE_WEIGHT, "(1 - alpha) * alpha ** (n - i)"),
        Edit(START_WEIGHT, "weights[0] = alpha**n"),
    ),
    Mistake(
        "shrinks-by-alpha",
        "shrinks the weights by α at each update",
        "α is the share that the new sample takes. What was there before keeps the rest.",
        Edit(SAMPLE_WEIGHT, "alpha * alpha ** (n - i)"),
        Edit("(1 - alpha)", "alpha"),
    ),
    Mistake(
        "power-misplaced",
        "raises the wrong thing to the power",
        "Only the factor 1 − α is repeated, once for each later update. Check your brackets, and that `**` is a power.",
        Edit(SAMPLE_WEIGHT, "(alpha * (1 - alpha)) ** (n - i)"),
        Edit(SAMPLE_WEIGHT, "alpha * (1 - alpha ** (n - i))"),
        Edit(SAMPLE_WEIGHT, "alpha * (1 - alpha) ** n - i"),
        Edit(SAMPLE_WEIGHT, "alpha * (1 - alpha) * (n - i)"),
        Edit(START_WEIGHT, "weights[0] = 1 - alpha**n"),
    ),
    CARET,
    Mistake(
        "samples-from-zero",
        "numbers the samples from 0",
        "Place 0 belongs to the initial estimate alone. The samples are numbered 1 to n.",
        Edit("range(1, n + 1)", "range(n)"),
        Edit("range(1, n + 1)", "range(n)", "(n - i)", "(n - i - 1)"),
        Edit("return weights", "return [weights[0], alpha * weights[0], *weights[1:]]"),
    ),
    Mistake(
        "weights-rescaled",
        "divides its weights by their sum",
        "The right weights add up to 1 by themselves. If yours do not, look again at that of the initial estimate.",
        *(
            Edit(old, new, "return weights", "return weights / weights.sum()")
            for old, new in (
                (START_WEIGHT, "weights[0] = alpha * (1 - alpha) ** n"),
                (SAMPLE_WEIGHT, "(1 - alpha) ** (n - i)"),
            )
        ),
    ),
    Mistake(
        "list-added-to-array",
        "adds the initial estimate's weight to each of the others",
        "`+` joins two lists, but if either side is an array it adds them entry by entry.",
        Edit("return weights", "return weights[0] + weights[1:]"),
    ),
    Mistake(
        "divides-by-zero",
        "divides by 0, or raises 0 to a negative power",
        "Both α and 1 − α can be 0 here. The weights need only products.",
        Raises("^ZeroDivisionError"),
    ),
    python.OUT_OF_RANGE,
    DROPS_SAMPLE.shown_by(Edit("range(1, n + 1)", "range(1, n)"), Edit("return weights", "return weights[:-1]")),
    INTEGER_ARRAY.shown_by(Edit("np.zeros(n + 1)", "np.zeros(n + 1, int)")),
]
