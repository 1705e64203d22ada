"""Known mistakes in batch TD. Every `Edit` here settles; the mistakes that never do are known by their symptoms."""

from rlcourse.exercises import batches, stuck
from rlcourse.exercises.known.td import LOOP_MISTAKES, STARTS_AFRESH, STEPS, UNCHANGED
from rlcourse.exercises.known.td_error import (
    BOOTSTRAPS_AFTER_END,
    END_STATE_WRITTEN,
    FINAL_REWARD_LOST,
    FLAG_INVERTED,
    MISPLACED_DISCOUNT,
    NO_BOOTSTRAP,
    NO_DISCOUNT,
    NO_REWARD,
    OWN_STATE,
    STEP_AS_DICT,
)
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

PASSES = "range(MAX_PASSES)"
COLLECT = "change[step.state] += alpha * td_error(V, step, gamma)"
LARGEST = "np.abs(change).max()"
SETTLED = "largest < THRESHOLD"

BATCH_TD = [
    Mistake(
        "online-not-batch",
        "changes V after every step or every episode, not once a pass",
        "Then later steps outweigh earlier ones, and the order matters. Hold V still while a pass adds up its changes.",
        Edit(
            "V += change",
            "pass",
            COLLECT,
            "delta = alpha * td_error(V, step, gamma)\nV[step.state] += delta\nchange[step.state] += delta",
        ),
        Edit(
            "V += change",
            "pass",
            STEPS,
            f"before = V.copy()\n{STEPS}",
            COLLECT,
            "delta = alpha * td_error(before, step, gamma)\nV[step.state] += delta\nchange[step.state] += delta",
        ),
    ),
    Mistake(
        "stops-too-soon",
        "stops after a pass or two",
        "Repeat until every entry has settled, not just one: `all` applies to the comparisons, not to the changes. "
        "Check how far the `return` is indented, and that any old table you compare with is a copy, not a second "
        "name for V.",
        Edit(SETTLED, "True"),
        Edit(SETTLED, "_ == 1"),
    ),
    Mistake(
        "fixed-number-of-passes",
        "makes a fixed number of passes",
        "How many are needed depends on the data. Stop by the size of the change.",
        *(Edit(SETTLED, f"_ == {passes - 1}") for passes in (10, 20, 50, 100)),
    ),
    Mistake(
        "no-absolute-value",
        "tests the change without taking its size",
        "A value that is falling has not settled either, and changes of opposite sign must not cancel.",
        *(
            Edit(LARGEST, measure)
            for measure in ("change.max()", "abs(change.max())", "change.sum()", "max(change.max(), 0)")
        ),
    ),
    Mistake(
        "some-states-tested",
        "stops as soon as one state has settled",
        "The largest change over all the states decides.",
        *(Edit(LARGEST, measure) for measure in ("abs(change[step.state])", "abs(change[0])")),
    ),
    Mistake(
        "threshold-too-loose",
        "stops while the values are still moving",
        "Use the statement's threshold: many small changes add up.",
        *(Edit("THRESHOLD", threshold) for threshold in ("1e-1", "1e-2", "1e-3")),
    ),
    Mistake(
        "changes-overwritten",
        "keeps only the last change for each state",
        "Every visit has its say, so add the changes up. In numpy, `a[indices] += x` counts a repeated index once.",
        Edit("change[step.state] +=", "change[step.state] ="),
    ),
    *(
        mistake.shown_by(*mistake.versions[:count])
        for mistake, count in (
            (BOOTSTRAPS_AFTER_END, 1),
            (FLAG_INVERTED, 1),
            (NO_BOOTSTRAP, 1),
            (NO_DISCOUNT, 1),
            (MISPLACED_DISCOUNT, 4),
            (NO_REWARD, 2),
            (FINAL_REWARD_LOST, 1),
            (OWN_STATE, 1),
            (END_STATE_WRITTEN, 1),
        )
    ),
    *LOOP_MISTAKES,
    STEP_AS_DICT,
    STARTS_AFRESH.shown_by(Edit(f"for _ in {PASSES}:", f"V = np.zeros(len(V))\nfor _ in {PASSES}:")),
    Mistake(
        UNCHANGED.name,
        UNCHANGED.does,
        "Does your loop run at all? A change that starts at 0 already looks tiny.",
        *UNCHANGED.versions,
    ),
    Mistake(
        "returns-the-change",
        "returns the last pass's change",
        "By then that is all but 0. The result is the table to which the changes were added.",
        Edit("return V", "return change"),
    ),
    Mistake(
        "change-not-reset",
        "carries its total of changes from one pass into the next",
        "Old changes are then applied again and again, and V overshoots. Each pass starts its total from zero.",
        Raises(batches.SWINGING),
    ),
    Mistake(
        "alpha-ignored",
        "applies the TD errors in full",
        "A state that is visited twice then moves twice as far as it should. Each error is scaled by α.",
        Raises(batches.OVERSHOOTING),
    ),
    Mistake(
        "change-not-applied",
        "repeats its first pass for ever",
        "The total must be added to V before the next pass, and that pass must read the new V.",
        Raises(batches.UNMOVED),
    ),
    Mistake(
        "never-stops",
        "finds the right values, but never notices that they have settled",
        "Test this pass's total change for each state. Single TD errors need not shrink: they only cancel.",
        Raises(stuck.SETTLED),
    ),
    Mistake(
        "values-blow-up",
        "never finishes, because its values grow without limit",
        "Each pass works out its TD errors afresh, as the target minus the estimate, and adds a share of them to V. "
        "Which of those is missing, or has the wrong sign?",
        Raises(stuck.GROWING),
    ),
]
