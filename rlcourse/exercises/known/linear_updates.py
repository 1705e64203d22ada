"""Known mistakes in the two linear updates, which share their last line."""

from rlcourse.exercises.known import q_updates, td, td_error, updates
from rlcourse.exercises.known.python import OUT_OF_RANGE
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

UPDATE = "w += alpha * (step.reward + gamma * future - x.dot(w)) * x"
PAIR = "x = features[step.state, step.action]"
AT_END = q_updates.AT_END
NEXT_VALUE = "features[step.next_state].dot(w)"
BEST_NEXT, BEST_ACTION = f"{NEXT_VALUE}.max()", f"{NEXT_VALUE}.argmax()"
REVERSED = "w.dot(features[step.next_state])"
NAMES = "r, old = step.reward, x.dot(w)\ntarget = r + gamma * future\ndelta = target - old"
_ELSEWHERE = {mistake.name: mistake for mistake in [*td_error.SLIPS, *q_updates.Q_LEARNING_UPDATE]}


def weights_become(*formulas: str) -> list[Edit]:
    """The new weights by other formulas in `x`, `r`, `old`, `future`, `target` and `delta`."""
    return [Edit(UPDATE, f"{NAMES}\nw = {formula}") for formula in formulas]


def error_is(*formulas: str) -> list[Edit]:
    return weights_become(*(f"w + alpha * ({formula}) * x" for formula in formulas))


def direction_is(*vectors: str) -> list[Edit]:
    return weights_become(*(f"w + alpha * delta * ({vector})" for vector in vectors))


def linear_mistakes(first_line: str, next_value: str, *next_xs: str) -> list[Mistake]:
    """Those of either update, given texts: its first line, its next value, and features of the next state."""
    ahead, next_x = f"({AT_END}{next_value})", next_xs[0]
    return [
        Mistake(
            td_error.BOOTSTRAPS_AFTER_END.name,
            td_error.BOOTSTRAPS_AFTER_END.does,
            "Nothing follows a terminal step, whatever the next state's features are.",
            Edit(AT_END, ""),
        ),
        td_error.FLAG_INVERTED.shown_by(q_updates.INVERTED),
        td_error.END_UNLEARNED.shown_by(*error_is("0 if step.terminated else delta")),
        td_error.FINAL_REWARD_LOST.shown_by(*error_is("-old if step.terminated else delta")),
        td_error.END_BY_STATE.shown_by(Edit("if step.terminated", "if step.next_state == len(features) - 1")),
        td_error.NO_BOOTSTRAP.shown_by(*error_is("r - old")),
        td_error.NO_DISCOUNT.shown_by(*error_is("r + future - old")),
        td_error.NO_REWARD.shown_by(*error_is("delta - r", "delta if step.terminated else delta - r")),
        td_error.TERM_SIGN.shown_by(*error_is("r - gamma * future - old", "delta - 2 * r")),
        td_error.MISPLACED_DISCOUNT.shown_by(
            *error_is("gamma * (r + future) - old", "gamma * r + future - old", "r + gamma * (future - old)"),
            *error_is(
                *(f"delta if step.terminated else {f}" for f in ("delta - r + gamma * r", "target - gamma * old"))
            ),
        ),
        td_error.OWN_STATE.shown_by(Edit(NEXT_VALUE, "features[step.state].dot(w)")),
        td.ALPHA_GAMMA_SWAPPED.shown_by(
            *weights_become("w + gamma * (r + alpha * future - old) * x", "w + gamma * delta * x")
        ),
        updates.WRONG_WAY.shown_by(*error_is("-delta", "target + old")),
        updates.ONLY_ADDS.shown_by(*error_is("target", "r if step.terminated else delta")),
        updates.IGNORES_ALPHA.shown_by(*weights_become("w + delta * x")),
        updates.OVERWRITES.shown_by(*weights_become("alpha * delta * x")),
        updates.MIXTURE_ADDED.shown_by(*weights_become("2 * w + alpha * delta * x")),
        updates.BRACKETS.shown_by(
            *weights_become("w + (alpha * target - old) * x", "w + (delta - r + alpha * r) * x"),
            *weights_become("w + alpha * target - old * x", "w + alpha * (target - old * x)"),
            *weights_become("w + alpha * (r + (delta - r) * x)"),
        ),
        _ELSEWHERE["error-without-sign"].shown_by(*error_is("abs(delta)", "delta**2")),
        updates.ROUNDS.shown_by(*(Edit("return w", f"return w.round({digits})") for digits in (1, 2, 3))),
        updates.INTEGER_ARRAY.shown_by(*weights_become("np.trunc(w + alpha * delta * x)")),
        Mistake(
            "features-left-out",
            "does not scale each weight's change by its feature",
            "A weight answers for the error as far as its feature is present: not at all if that is 0, twice over "
            "if it is 2, and the other way if it is negative.",
            *direction_is("1", "x != 0", "x > 0", "x == 1", "abs(x)", "np.sign(x)", "w", "w * x", "old", "x.sum()"),
        ),
        Mistake(
            "next-features-used",
            "moves the weights along the next state's features",
            "The estimate under test is the one where the step began, so its features say which weights to blame.",
            *direction_is(*next_xs, f"x if step.terminated else {next_x}"),
        ),
        Mistake(
            "full-gradient",
            "also moves the target towards the estimate",
            "The target is treated as a fixed number, although the weights are in it. That is the 'semi'.",
            *direction_is(f"x - gamma * {next_x} * (not step.terminated)", f"x - gamma * {next_x}"),
        ),
        Mistake(
            "error-changes-midway",
            "works out the error again after changing each weight",
            "All the weights move at once, by one error that comes from the weights as they were.",
            *(
                Edit(UPDATE, f"for i in range(len(w)): w[i] += alpha * (step.reward + gamma * {f} - x.dot(w)) * x[i]")
                for f in ("future", ahead)
            ),
        ),
        Mistake(
            "weights-taken-for-values",
            "treats a weight as if it were a value",
            "A weight belongs to a feature. A value is the sum of all the weights, each times its feature.",
            *weights_become(
                "w + alpha * (target - w) * x",
                "w + alpha * (target * x - w)",
                "w + alpha * (target - w)",
                "w + alpha * (delta * x - w)",
            ),
            Edit(next_value, "w[step.next_state]", "x.dot(w)", "w[step.state]"),
            Edit(next_value, "w[step.next_state]"),
            *error_is("target - w[step.state]", "target - w.sum()"),
        ),
        Mistake(
            "one-weight-updated",
            "changes a single weight, as if `w` were a table",
            "Weights belong to features, not to states or actions. Every weight takes its share of each error.",
            *(Edit(UPDATE, f"{NAMES}\nw[{i}] += alpha * delta") for i in ("step.state", "step.action", "x.argmax()")),
        ),
        Mistake(
            "weights-left-out",
            "adds up a state's features without their weights",
            "Features only describe a state. It takes the weights to say what it is worth.",
            *(Edit(value, value.replace("(w)", "(np.ones(len(w)))")) for value in (NEXT_VALUE, "x.dot(w)")),
        ),
        Mistake(
            "states-swapped",
            "takes the estimate under test from the next state",
            "It belongs to the state that was left. The next state belongs in the target.",
            Edit("x = features[step.state", "x = features[step.next_state"),
            Edit("x = features[step.state", "x = features[step.next_state", NEXT_VALUE, "features[step.state].dot(w)"),
        ),
        Mistake(
            "products-not-summed",
            "multiplies weights by features and does not add up the products",
            "`*` works entry by entry. A value is one number: the dot product.",
            Edit(".dot(w)", ".__mul__(w)"),
            Edit("x.dot(w)", "x * w"),
        ),
        Mistake(
            "products-averaged",
            "takes the mean of the products of weights and features",
            "A value is their sum, however many features there are.",
            Edit(".dot(w)", ".dot(w / len(w))"),
        ),
        Mistake(
            "step-rescaled",
            "scales the step by more than α, the error and the features",
            "That can be sensible, but here `alpha` has already been chosen to suit the features.",
            *direction_is(
                "2 * x", "x / 2", "x / len(x)", "x / (x.dot(x) or 1)", "x / (x.dot(x) or 1) ** 0.5", "gamma * x"
            ),
        ),
        Mistake(
            "weights-unchanged",
            "returns the weights as they came",
            "The new weights have to be stored, and those returned.",
            Edit(UPDATE, "pass"),
        ),
        Mistake(
            "initial-weights-ignored",
            "starts from weights of zero",
            "Learning carries on from the `w` that you are given.",
            Edit(first_line, f"w = 0 * w\n{first_line}"),
        ),
        Mistake(
            "returns-values",
            "returns the values in place of the weights",
            "The weights are what has been learned. Any value can be worked out from them.",
            Edit("return w", "return features.dot(w)"),
            Edit("return w", "return x.dot(w)"),
            *weights_become("old + alpha * delta") * (first_line == PAIR),
        ),
        td_error.STEP_FIELDS.also(*td_error.STEP_AS_DICT.versions),
    ]


MISALIGNED = Mistake(
    "shapes-do-not-match",
    "combines arrays whose shapes do not fit",
    "`w` has one entry for each feature, as does the last axis of `features`. Print the shapes on that line.",
    Raises(r"^ValueError: (matmul|shapes \(|operands could not be broadcast|non-broadcastable)"),
)
LOOP_MISTAKES = [td.CUT_AS_END, td.CUT_DROPPED, td.ONE_EPISODE, td.ONE_STEP, td.FIRST_STEP_SKIPPED, td.FIRST_VISITS]

SEMI_GRADIENT_TD = [
    *linear_mistakes(td.EPISODES, NEXT_VALUE, "features[step.next_state]"),
    *(mistake.shown_by(*mistake.versions) for mistake in [*LOOP_MISTAKES, td.BACKWARDS, td_error.ONE_LOOP]),
    td_error.END_UNLEARNED.shown_by(*td.steps_are("episode[:-1]")),
    _ELSEWHERE["best-value-as-future"].shown_by(Edit(NEXT_VALUE, "features.dot(w).max()")),
    Mistake(
        "stale-values",
        "works out values from an old copy of the weights",
        "The updates are online, and each one changes the values of many states. The next step already sees that.",
        *(
            Edit(loop, f"before = w.copy()\n{loop}", stale, stale.replace("(w)", "(before)"))
            for loop in (td.STEPS, td.EPISODES)
            for stale in (".dot(w)", NEXT_VALUE)
        ),
    ),
    MISALIGNED,
    OUT_OF_RANGE,
]

APPROXIMATE_Q_UPDATE = [
    *linear_mistakes(PAIR, BEST_NEXT, *(f"features[step.next_state, {a}]" for a in (BEST_ACTION, "step.action"))),
    *(
        _ELSEWHERE[name].shown_by(*(Edit(BEST_NEXT, formula.replace("row", NEXT_VALUE)) for formula in formulas))
        for name, formulas in {
            "max-from-zero": ["max(0, row.max())"],
            "argmax-not-max": ["row.argmax()"],
            "same-action-again": ["row[step.action]"],
            "average-not-max": ["row.mean()", "row.sum()"],
            "worst-action": ["row.min()"],
            "max-by-size": ["abs(row).max()", "max(row, key=abs)"],
            "row-for-number": ["row"],
            "max-over-wrong-entries": ["features.dot(w).max()", "features[:, step.action].dot(w).max()", "row[0]"]
            + ["row[:-1].max()", "row[1:].max()", "row[-1]", "row[features[step.state].dot(w).argmax()]"]
            + [f"row[np.arange({n})].max()" for n in ("len(w)", "len(features)", 2)],
        }.items()
    ),
    td_error.OWN_STATE.shown_by(Edit(BEST_NEXT, "x.dot(w)")),
    Mistake(
        "max-over-features",
        "takes a maximum among features, or among their products with the weights",
        "An action comes with all its features. Work out each action's value first, and then take the largest.",
        *(
            Edit(BEST_NEXT, formula.replace("rows", "features[step.next_state]"))
            for formula in ("rows.max(0).dot(w)", "(rows * w).max()", "(rows * w).max(0).sum()", "rows.max()")
        ),
    ),
    Mistake(
        "wrong-pair",
        "learns about another action than the one that was taken",
        "The step is evidence about the pair that was tried. The max belongs in the target alone.",
        Edit(PAIR, "x = features[step.state, features[step.state].dot(w).argmax()]"),
        Edit(PAIR, "x = features[step.state, 0]"),
        *error_is("target - features[step.state].dot(w).max()"),
        *direction_is("features[step.state].sum(0)"),
    ),
    Mistake(
        "indices-swapped",
        "mixes up the axes of the features",
        "The axes of `features` are state, action and feature.",
        Edit(PAIR, "x = features[step.action, step.state]"),
    ),
    Mistake(
        "product-reversed",
        "multiplies the weights down a state's actions, and not along its features",
        "`features[s]` has a row for each action. With a matrix, the order of the two sides of `@` matters.",
        Edit(NEXT_VALUE, REVERSED),
        Edit(NEXT_VALUE, "ahead", PAIR, f"{PAIR}\nahead = {REVERSED}"),
    ),
    MISALIGNED,
    OUT_OF_RANGE,
]
