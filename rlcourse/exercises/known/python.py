"""Slips in the Python itself, which show as errors."""

from rlcourse.exercises.mistakes import Mistake, Raises

OUT_OF_RANGE = Mistake(
    "index-out-of-range",
    "reaches for a position that its list or array does not have",
    "Positions start at 0, and an empty list has none until you append to it.",
    Raises(r"^IndexError: (list (assignment )?index out of range|index [^\n]* out of bounds)"),
)
EVERYWHERE = [  # tried after each exercise's own mistakes
    Mistake(
        "stub-left-in",
        "still reaches `raise NotImplementedError()`",
        "That line only marks the place for an answer: delete it.",
        Raises("^NotImplementedError"),
    ),
    Mistake(
        "wrong-signature",
        "takes other arguments than the statement gives",
        "Keep the `def` line as it came.",
        Raises(r"^TypeError: [^\n]*\(\) (takes|missing) [^\n]*argument[^\n]*$"),
    ),
    Mistake(
        "undefined-name",
        "uses a name that has no value yet",
        "Check its spelling, and that it is an argument or is set before that line.",
        Raises("^(NameError|UnboundLocalError)"),
    ),
    Mistake(
        "not-a-function",
        "calls something that is not a function",
        "Round brackets straight after a value make a call. A product needs `*`, and an index square brackets.",
        Raises(r"^TypeError: '(float|int|list|numpy\.\w+)' object is not callable"),
    ),
    Mistake(
        "array-as-condition",
        "tests a whole array where one answer is needed",
        "Comparing an array gives a True or False for each entry. Say whether all of them must hold, or any.",
        Raises("^ValueError: The truth value of an array"),
    ),
]
