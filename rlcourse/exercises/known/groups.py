"""Known mistakes in building the features of state aggregation."""

from rlcourse.exercises.known import updates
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
    ),
    Mistake(
        "leftovers-joined",
        "adds the states left over to the last full group",
        "No group has more than `group_size` states. Those left over form a smaller one, with a column of its own.",
        *(
            Edit(COLUMNS, columns) + edit
            for columns in ("n_states // group_size", "max(n_states // group_size, 1)")
            for edit in group_is("min(state // group_size, len(features.T) - 1)")
        ),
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
