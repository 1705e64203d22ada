"""Known mistakes in building features, and in the two linear updates, which share their last line."""

from rlcourse.exercises.known import q_updates, td, td_error, updates
from rlcourse.exercises.known.python import OUT_OF_RANGE
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

COLUMNS = "math.ceil(n_states / group_size)"
MARK = "features[state, state // group_size] = 1"


def table_is(*expressions: str) -> list[Edit]:
    return [Edit("return features", f"return {expression}") for expression in expressions]


def group_is(*groups: str) -> list[Edit]:
    return [Edit("state // group_size", group) for group in groups]


GROUP_FEATURES = [
    Mistake(
        "last-group-not-full",
        "takes every group to be full",
        "The states left over form a smaller group. It needs a column of its own, and stops at the last state.",
        *table_is("np.eye(len(features.T)).repeat(group_size, 0)"),
        Edit(COLUMNS, "n_states // group_size"),
        Edit(COLUMNS, "round(n_states / group_size)"),
        *table_is("features[:, : n_states // group_size]", "features[:, : round(n_states / group_size)]"),
        *table_is("features[: n_states // group_size * group_size, : n_states // group_size]"),
        Edit(COLUMNS, "n_states // group_size", "state // group_size", "min(state // group_size, len(features.T) - 1)"),
    ),
    Mistake(
        "empty-group",
        "adds a column that no state uses",
        "When the size of a group divides the number of states, none is left over.",
        Edit(COLUMNS, "n_states // group_size + 1"),
        Edit(COLUMNS, f"{COLUMNS} + 1"),
        Edit(COLUMNS, "n_states // group_size + n_states % group_size"),
        Edit(COLUMNS, "n_states"),
    ),
    Mistake(
        "groups-interleaved",
        "deals the states out to the groups in turn",
        "A group is a run of neighbours. The remainder of a division cycles; it is the quotient that holds still.",
        *group_is("state % len(features.T)", "state % group_size"),
    ),
    Mistake(
        "size-taken-for-count",
        "takes `group_size` for the number of groups",
        "It is the number of states in one group.",
        Edit(COLUMNS, "group_size"),
        *group_is("state // len(features.T)"),
        *(
            Edit(COLUMNS, "group_size") + edit
            for edit in group_is("state * group_size // n_states", "state % group_size")
        ),
    ),
    Mistake(
        "groups-evened-out",
        "shares the states out evenly among the groups",
        "Every group but the last has exactly `group_size` states.",
        *group_is("state * len(features.T) // n_states"),
        *table_is("np.eye(len(features.T)).repeat([len(g) for g in np.array_split(features, len(features.T))], 0)"),
    ),
    Mistake(
        "group-boundary",
        "puts the edges of the groups in the wrong places",
        "States and groups are both numbered from 0, and state number `group_size` opens the second group.",
        *group_is(
            "(state - 1) // group_size",
            "(state + 1) // group_size",
            "state // group_size - 1",
            "round(state / group_size)",
            "math.ceil(state / group_size)",
        ),
        *group_is("max(state - group_size + 1, 0) : state + 1"),
    ),
    Mistake(
        "state-left-out",
        "leaves some states without a group",
        "Every row has one 1. Check where your loops and slices start and stop.",
        *(Edit("in range(n_states)", f"in range({ends})") for ends in ("1, n_states", "n_states - 1")),
        *(
            Edit(MARK, f"{MARK} * ({kept})")
            for kept in ("(state + 1) % group_size > 0", "state % group_size == 0")
            + ("state < n_states // group_size * group_size",)
        ),
    ),
    Mistake(
        "groups-overlap",
        "puts some states into two groups",
        "Every row has one 1. A slice stops just before its upper end.",
        Edit(MARK, f"{MARK}\nfeatures[state, max(state - 1, 0) // group_size] = 1"),
    ),
    Mistake(
        "axes-swapped",
        "has a row for each group and a column for each state",
        "It is the other way round: `features[s]` is the vector that describes state `s`.",
        *table_is("features.T"),
    ),
    Mistake(
        "group-number-as-feature",
        "gives each state the number of its group",
        "With one weight, group 2 would be worth twice group 1. Each group needs a 0-or-1 feature of its own.",
        *table_is("features.argmax(1)", "features.argmax(1)[:, None]", "features * np.arange(len(features.T))"),
    ),
    Mistake(
        "features-scaled",
        "shares a total of 1 among the states of a group",
        "Each state has a whole 1, so that a group's weight is the value of every state in it.",
        *table_is("features / group_size", "features / features.sum(0)"),
    ),
    Mistake(
        "rows-shared",
        "gives every state the same row",
        "`[[0] * n] * m` repeats one list, `features[:, i]` is a whole column, and `features[s]` a whole row.",
        *table_is("features + (features == 0)"),
    ),
    updates.RETURNS_EARLY.shown_by(Edit(MARK, f"{MARK}\nreturn features")),
    Mistake(
        "fraction-as-index",
        "uses a float as a size or an index",
        "`/` and `np.ceil` give floats, even for whole numbers. `//` and `int` give ints.",
        Raises(r"^TypeError: ('[\w.]*float\d*' object cannot be interpreted|[^\n]*indices must be integers)"),
        Raises(r"^(IndexError: (only integers|arrays used as)|TypeError: can't multiply sequence by non-int)"),
    ),
    Mistake(
        "shape-needs-brackets",
        "gives `np.zeros` two arguments for its shape",
        "The shape is one tuple, so it has brackets of its own.",
        Raises("^TypeError: Cannot interpret .* as a data type"),
    ),
    OUT_OF_RANGE,
]

UPDATE = "w += alpha * (step.reward + gamma * future - x.dot(w)) * x"
AT_END = q_updates.AT_END
NEXT_VALUE = "features[step.next_state].dot(w)"
BEST_NEXT, BEST_ACTION = f"{NEXT_VALUE}.max()", f"{NEXT_VALUE}.argmax()"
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
        td_error.BOOTSTRAPS_AFTER_END.shown_by(Edit(AT_END, "")),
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


PAIR = "x = features[step.state, step.action]"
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
        Edit(NEXT_VALUE, "w.dot(features[step.next_state])"),
    ),
    MISALIGNED,
    OUT_OF_RANGE,
]
