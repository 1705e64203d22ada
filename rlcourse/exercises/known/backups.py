"""Known mistakes in the one-step lookahead, Σ T (R + γ V), which every planning exercise contains."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

BACKUP = "return (T * (R + gamma * V)).sum(axis=2)"
SECTION = "One step of lookahead"
NAMES = """n, m = T.shape[:2]
targets = R + gamma * V
terms = T * targets
Q = terms.sum(axis=2)
at = lambda table, landing: np.take_along_axis(table, landing[:, :, None], axis=2)[:, :, 0]"""


def q_is(*formulas: str) -> list[Edit]:
    """Q by other formulas, which may use `NAMES`."""
    return [Edit(BACKUP, f"{NAMES}\nreturn {formula}") for formula in formulas]


def summed(*terms: str) -> list[Edit]:
    """Q as the sum of other terms over the next states."""
    return [Edit(BACKUP, f"return ({term}).sum(axis=2)") for term in terms]


NO_REWARD = Mistake(
    "no-reward",
    "leaves the reward out",
    "A step is worth what it pays now, plus the discounted value of where it leads.",
    *summed("T * gamma * V"),
    section=SECTION,
)
NO_DISCOUNT = Mistake(
    "no-discount",
    "leaves out the discount",
    "The next state's value begins one step later, so it counts γ times as much.",
    *summed("T * (R + V)"),
    section=SECTION,
)
NO_FUTURE = Mistake(
    "no-future",
    "counts the reward alone",
    "A step also leads somewhere: add the discounted value of the next state.",
    *summed("T * R"),
    section=SECTION,
)
REWARD_UNWEIGHTED = Mistake(
    "reward-not-weighted",
    "does not weight the rewards by their probabilities",
    "A reward is paid only if its outcome happens, so the probability multiplies reward and future alike.",
    *summed("R + gamma * T * V", "R / len(V) + gamma * T * V"),
    section=SECTION,
)
USUAL_GAMMAS = (0.8, 0.9)
FIXED_DISCOUNT = Mistake(
    "fixed-discount",
    "uses a discount of its own, whatever `gamma` is",
    "A number from an example holds only for that example. Use the argument.",
    *summed(*(f"T * (R + {gamma} * V)" for gamma in USUAL_GAMMAS)),
    section=SECTION,
)

BACKUP_MISTAKES = [
    NO_DISCOUNT,
    FIXED_DISCOUNT,
    NO_FUTURE,
    REWARD_UNWEIGHTED,
    Mistake(
        "misplaced-discount",
        "discounts the wrong part of the target",
        "The reward comes at once and counts in full. Only the next state's value is discounted, and only once.",
        *summed(
            "T * gamma * (R + V)",
            "T * gamma * (R + gamma * V)",
            "T * (gamma * R + V)",
            "T * (R + gamma**2 * V)",
            "T * (R + (1 - gamma) * V)",
            "T * ((1 - gamma) * R + gamma * V)",
        ),
        section=SECTION,
    ),
    Mistake(
        "future-not-weighted",
        "does not weight the next states' values by their probabilities",
        "The probability multiplies the whole target, reward and future alike. Check your brackets.",
        *summed("T * R + gamma * V * (T > 0)", "T * R + gamma * V"),
        section=SECTION,
    ),
    Mistake(
        "probabilities-ignored",
        "treats all next states alike",
        "Some outcomes are likelier than others, and many are impossible. Weight each by its entry in `T`.",
        *summed("(T > 0) * (R + gamma * V)", "R + gamma * V"),
        *q_is("targets.mean(axis=2)", "(targets * (T > 0)).sum(axis=2) / np.maximum((T > 0).sum(axis=2), 1)"),
        section=SECTION,
    ),
    Mistake(
        "outcomes-overwritten",
        "keeps only the last outcome of each action",
        "Every outcome adds its share. Is each term added to the total, or does it replace it?",
        *q_is("terms[:, :, -1]", "at(terms, n - 1 - (T[:, :, ::-1] > 0).argmax(axis=2))"),
        section=SECTION,
    ),
    Mistake(
        "one-outcome-only",
        "follows just one outcome of each action, the first or the likeliest",
        "Any outcome with a probability above 0 can happen, so all of them belong in the average.",
        *q_is(
            "at(targets, T.argmax(axis=2)) * T.any(axis=2)",
            "at(targets, T.argmax(axis=2))",
            "at(terms, T.argmax(axis=2))",
            "at(terms, (T > 0).argmax(axis=2))",
        ),
        section=SECTION,
    ),
    Mistake(
        "best-outcome",
        "takes the best outcome of an action in place of the average",
        "The agent chooses the action, but the world chooses what comes of it.",
        *q_is("terms.max(axis=2)", "np.where(T.any(axis=2), np.where(T > 0, targets, -np.inf).max(axis=2), 0)"),
        section=SECTION,
    ),
    Mistake(
        "averaged-twice",
        "divides the weighted sum by the number of next states",
        "The probabilities add up to 1, so the weighted sum is already the average.",
        *q_is("Q / n", "Q / np.maximum((T > 0).sum(axis=2), 1)"),
        section=SECTION,
    ),
    Mistake(
        "value-of-own-state",
        "looks up V for the state that is left, not for the one that is reached",
        "The future begins at the next state, which is the last axis of `T` and `R`.",
        *summed("T * (R + gamma * V[:, None, None])"),
        section=SECTION,
    ),
    Mistake(
        "total-not-reset",
        "carries its running total over from one action to the next",
        "Each state and action has a sum of its own, which starts from 0.",
        *q_is("Q.cumsum(axis=1)", "Q.cumsum().reshape(n, m)"),
        section=SECTION,
    ),
    Mistake(
        "future-subtracted",
        "has a minus sign in the target",
        "Costs are already negative in `R`. Reward and future are simply added.",
        *summed("T * (R - gamma * V)", "T * (gamma * V - R)"),
        section=SECTION,
    ),
    Mistake(
        "indices-swapped",
        "reads `T` or `R` with the two states the wrong way round",
        "Both are indexed [state, action, next state].",
        *summed("T.T * (R + gamma * V)", "T * (R.T + gamma * V)", "T.T * (R.T + gamma * V)"),
        section="The model: T and R",
    ),
    Mistake(
        "outcomes-skipped",
        "skips some of the next states",
        "Only an outcome with probability 0 may be left out. Staying put, ending, paying nothing and the "
        "highest-numbered state all count.",
        *q_is(
            "terms[:, :, :-1].sum(axis=2)",
            "terms[:, :, 1:].sum(axis=2)",
            "(terms * (1 - np.eye(n))[:, None]).sum(axis=2)",
            "(terms * (R != 0)).sum(axis=2)",
            "(terms * T.any(axis=(1, 2))).sum(axis=2)",
        ),
        section=SECTION,
    ),
    Mistake(
        "states-skipped",
        "leaves out the first or the last state",
        "Any state can be a live one. A terminal state needs no special care: its rows of `T` are 0.",
        *q_is("Q * (np.arange(n) < n - 1)[:, None]", "Q * (np.arange(n) > 0)[:, None]"),
        section="The model: T and R",
    ),
]

AXES_MIXED = Mistake(
    "axes-mixed",
    "mixes up the axes of its tables, or their sizes",
    "`T` and `R` are indexed [state, action, next state], `Q` and a policy [state, action], and `V` [state]. "
    "Take the sizes from their shapes: the numbers of states and actions vary, and need not be equal.",
    Raises(r"^ValueError: (operands could not be broadcast|matmul|shapes .* not aligned|could not broadcast)"),
    Raises(r"^IndexError: (index \d+ is out of bounds|too many indices|invalid index to scalar)"),
    section="The model: T and R",
)

ROW_FOR_NUMBER = Mistake(
    "row-for-number",
    "has a whole array where one number is needed",
    "Look for a missing index, or a missing sum or maximum. `R` needs three indices, like `T`.",
    Raises(r"^ValueError: (setting an array element with a sequence|The truth value of an array)"),
)

WRONG_ARGUMENTS = Mistake(
    "wrong-arguments",
    "hands an earlier function something that it does not take",
    "Compare the call with that function's `def` line: the order of the arguments, and what each one holds.",
    Raises(r"^ValueError: (T|R|V|Q|policy|gamma) must "),
    Raises(r"\nin .*(evaluate_policy\(T, *R, *gamma,|greedy_policy\(V\))"),
)

Q_FROM_V = [
    NO_REWARD,
    *BACKUP_MISTAKES,
    Mistake(
        "weighted-twice",
        "multiplies by the probability twice",
        "Each target is weighted once. An expected reward has its probabilities in it already.",
        *summed("T * (T * R + gamma * V)", "T * (R + gamma * T * V)", "T * T * (R + gamma * V)"),
    ),
    Mistake(
        "best-next-state",
        "uses the largest value in V, wherever the step leads",
        "Each outcome has a next state of its own, and counts that state's value.",
        *summed("T * (R + gamma * V.max())"),
    ),
    Mistake(
        "discount-by-position",
        "raises γ to the power of a state's number",
        "That number is only a name. Every next state is one step away, so each is discounted once.",
        *summed("T * (R + gamma ** np.arange(len(V)) * V)", "T * (R + gamma ** np.arange(len(V))[:, None, None] * V)"),
    ),
    Mistake(
        "actions-merged",
        "returns one number for each state",
        "Q keeps the actions apart: sum over the next states only.",
        *q_is("Q.max(axis=1)", "Q.sum(axis=1)", "Q.mean(axis=1)"),
    ),
    Mistake(
        "wrong-axis",
        "sums over the wrong axis, or over none",
        "The axes are [state, action, next state], and it is the next state that is averaged away.",
        *q_is("terms.sum(axis=0)", "terms.sum(axis=0).T", "terms.sum(axis=1)", "terms.sum()", "terms"),
    ),
    Mistake("transposed", "returns a table indexed [action, state]", "Q has one row for each state.", *q_is("Q.T")),
    Mistake(
        "actions-skipped",
        "fills in only some of the actions",
        "Check the range of the loop over actions, and how far the line that stores the result is indented.",
        *q_is("Q * (np.arange(m) < m - 1)", "Q * (np.arange(m) == m - 1)", "Q * (np.arange(m) > 0)"),
    ),
    Mistake(
        "own-value-added",
        "adds or subtracts the value of the state that is left",
        "Q counts only what comes from here on: the reward, and the discounted value of the next state.",
        *q_is("Q + V[:, None]", "Q - V[:, None]"),
    ),
    Mistake(
        "shared-rows",
        "gives every state the last state's row",
        "`[row] * n` makes n names for one list. Each state needs a row of its own.",
        *q_is("Q[[-1] * n]", "np.tile(Q.sum(axis=0), (n, 1))"),
    ),
    updates.RETURNS_EARLY.shown_by(
        *q_is("Q * (np.arange(n) == 0)[:, None]", "Q * (np.arange(n * m) == 0).reshape(n, m)")
    ),
    updates.INTEGER_ARRAY.shown_by(
        *q_is("Q.astype(int)"),
        Edit(BACKUP, f"{NAMES}\nQ *= 0\nfor landing in range(n): Q = np.trunc(Q + terms[:, :, landing])\nreturn Q"),
    ),
    updates.ROUNDS.shown_by(*q_is("Q.round(1)", "Q.round(2)", "Q.round(3)")),
    AXES_MIXED.also(
        *q_is("terms[:, :, range(m)].sum(axis=2)", "np.pad(Q[:, range(n)], ((0, 0), (0, max(m - n, 0))))"),
        *summed("T * (R + gamma * V[range(T.shape[1])][:, None])"),
    ),
    ROW_FOR_NUMBER,
]
