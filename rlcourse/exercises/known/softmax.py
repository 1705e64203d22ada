"""Known mistakes in softmax."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.known.returns import CARET
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

WEIGHTS = "np.exp((q_values - best_value(q_values)) / temperature)"
NORMALISED = "weights / weights.sum()"


def _weighted(name: str, does: str, why: str, *formulas: str, result: str = NORMALISED) -> Mistake:
    """The weights by other formulas in the temperature `t` and the values `q`, with their max taken away or not."""
    edits = (
        Edit("weights = ", f"q, t = {q}, temperature\nweights = ", WEIGHTS, formula, NORMALISED, result)
        for formula in formulas
        for q in ("q_values - q_values.max()", "q_values")
    )
    return Mistake(name, does, why, *edits)


SOFTMAX = [
    Mistake(
        "overflows",
        "lets the exponentials overflow, or all fall to 0",
        "Taking the same number from every value changes no chance. Choose it so that the largest exponent is 0.",
        *(
            Edit(WEIGHTS, f"np.exp({x})")
            for x in (
                "q_values / temperature",
                "q_values / temperature - q_values.max()",
                "q_values / temperature - q_values.max() * temperature",
            )
        ),
        *(
            Edit("best_value(q_values)", x)
            for x in (
                "q_values.min()",
                "q_values.mean()",
                "max(0, *q_values)",
                "q_values.argmax()",
                "abs(q_values).max()",
                "-q_values.max()",
                "q_values[0]",
                "q_values.sum()",
            )
        ),
        Edit(WEIGHTS, "np.array([math.exp(q / temperature) for q in q_values])"),
        Edit(WEIGHTS, "np.exp(q_values / temperature)", NORMALISED, f"np.nan_to_num({NORMALISED})"),
        Raises("^(OverflowError|ZeroDivisionError)"),
    ),
    _weighted(
        "temperature-ignored",
        "is the same at every temperature",
        "Each value is divided by τ inside the exponential. Outside it, τ cancels. Check your brackets.",
        "np.exp(q)",
    ),
    Mistake(
        "misplaced-brackets",
        "divides only the largest value by the temperature",
        "Every value is divided by τ. Check your brackets.",
        Edit(WEIGHTS, "np.exp(q_values - q_values.max() / temperature)"),
    ),
    _weighted(
        "temperature-multiplies",
        "multiplies by the temperature",
        "A high temperature must even the chances out, so it divides.",
        "np.exp(q * t)",
    ),
    _weighted(
        "prefers-the-worst",
        "gives the worst action the highest chance",
        "The weight must grow with the value. Check the sign in the exponent.",
        "np.exp(-q / t)",
        "np.exp(-(q - q.min()) / t)",
    ),
    _weighted(
        "no-exponential",
        "takes chances in proportion to the values themselves",
        "Values can be negative, and only their differences should matter. The exponential sees to both.",
        "q",
        "q - q.min()",
    ),
    _weighted(
        "wrong-base",
        "raises another number than e to the power",
        "That is softmax at another temperature.",
        "2 ** (q / t)",
        "10 ** (q / t)",
    ),
    _weighted(
        "values-rescaled",
        "divides the values by their max, or clips them",
        "That changes the gaps between them, and so the chances. Only subtracting is harmless.",
        "np.exp(q_values / q_values.max() / t)",
        "np.exp(q_values / abs(q_values).max() / t)",
        *(f"np.exp(np.clip(q_values / t, -{top}, {top}))" for top in (20, 50, 100, 500, 700)),
    ),
    *(
        _weighted(
            "not-normalised",
            "returns numbers that do not add up to 1",
            "Divide each weight by the sum of those very same weights.",
            "np.exp(q / t)",
            result=result,
        )
        for result in (
            "weights",
            "weights / len(q)",
            "weights.sum() / weights",
            "weights / weights.mean()",
            "weights / q_values.sum()",
            "weights / np.exp(q).sum()",
            "weights / np.exp(q.sum() / t)",
            "weights / weights.cumsum()",
            "weights / weights.sum() / t",
            "np.exp(q) / weights.sum()",
        )
    ),
    Mistake(
        "not-normalised",
        "takes the max away above the line, or below it, but not both",
        "Divide each weight by the sum of those very same weights.",
        Edit(NORMALISED, "weights / np.exp(q_values / temperature).sum()"),
        Edit(NORMALISED, "np.exp(q_values / temperature) / weights.sum()"),
    ),
    Mistake(
        "one-action-returned",
        "returns one action, or one chance",
        "The statement asks for the chance of every action.",
        Edit(NORMALISED, "weights.argmax()"),
        Edit(NORMALISED, "1 / weights.sum()"),
    ),
    updates.ROUNDS.shown_by(*(Edit(NORMALISED, f"({NORMALISED}).round({digits})") for digits in (2, 3))),
    Mistake(
        "one-number-at-a-time",
        "gives a whole array to a function that takes one number",
        "The functions of `math` do not work on arrays, and those of numpy do.",
        Raises(r"^TypeError: only [\w-]+ arrays can be converted|^AttributeError: 'float' object"),
    ),
    CARET,
]
