"""Known mistakes in the Double Q-learning update."""

from rlcourse.call_graph import Function
from rlcourse.exercises.known import q_updates, td_error
from rlcourse.exercises.known.borrowing import ONE_STEP, borrowed
from rlcourse.exercises.known.q_updates import AT_END, BEST_NEXT, ENTRY, SAME_ACTION, UPDATE
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, edited, only
from rlcourse.reference.control import double_q_update
from rlcourse.validation import Floats
from rlcourse.worlds import Step

JUDGED = "other[step.next_state, Q[step.next_state].argmax()]"
ROLES = "(Q1, Q2) if heads else (Q2, Q1)"
COIN = "tails", "heads"


def on_one_side(mistake: Mistake, heads: bool) -> Mistake:
    """With a branch for heads and one for tails, a slip can be in just one of them."""

    def sided(edit: Edit) -> Function:
        return lambda *case: (edited(double_q_update, edit) if case[-1] == heads else double_q_update)(*case)

    edits = (version for version in mistake.versions if isinstance(version, Edit))
    return Mistake(mistake.name, f"{mistake.does}, on {COIN[heads]} only", mistake.why, *map(sided, edits))


def _judged(name: str, does: str, why: str, *formulas: str) -> Mistake:
    names = "own, theirs = Q[step.next_state], other[step.next_state]\nfuture = "
    return Mistake(name, does, why, *(Edit("future = ", names, JUDGED, formula) for formula in formulas))


def own_coin(Q1: Floats, Q2: Floats, step: Step, alpha: float, gamma: float, heads: bool) -> None:
    """Stands for any answer that is right for one side or the other, whichever it is told."""
    double_q_update(Q1, Q2, step, alpha, gamma, step.reward > 0)


DOUBLE_TARGETS = [
    _judged(
        "other-tables-max",
        "lets the other table both pick the next action and value it",
        "That is just the other table's maximum, so the bias is back. The table that learns must pick.",
        "theirs.max()",
    ),
    _judged(
        "one-table-does-both",
        "lets the learning table both pick the next action and value it",
        "That is Q-learning, bias and all. The value must come from the other table.",
        "own.max()",
    ),
    _judged(
        "roles-swapped",
        "lets the other table pick the next action, and the learning table value it",
        "It is the other way round: the table that learns picks, and the other one gives the value.",
        "own[theirs.argmax()]",
    ),
    _judged(
        "tables-merged",
        "combines the two tables in its target",
        "Their sum is for acting. In the target, the table that gives the value must have had no say in the pick.",
        "theirs[(own + theirs).argmax()]",
        "(own + theirs).max() / 2",
        "(own + theirs)[own.argmax()] / 2",
        "min(own.max(), theirs.max())",
        "min(own.max(), theirs[own.argmax()])",
    ),
    _judged(
        "picks-in-wrong-state",
        "picks the next action from the row of the state just left",
        "The choice to be valued is the one in the next state.",
        "theirs[Q[step.state].argmax()]",
    ),
    *(
        _judged(known.name, known.does, known.why, *formulas)
        for known, *formulas in (
            (SAME_ACTION, "theirs[step.action]"),
            (ONE_STEP["argmax-not-max"], "own.argmax()", "theirs.argmax()"),
            (ONE_STEP["max-from-zero"], "theirs[own.argmax() * (own.max() > 0)]"),
            (ONE_STEP["max-over-wrong-entries"], "theirs[Q.argmax()]"),
            (ONE_STEP["indices-swapped"], "other[own.argmax(), step.next_state]"),
            (ONE_STEP["worst-action"], "theirs[own.argmin()]"),
            (td_error.OWN_STATE, "other[step.state, own.argmax()]", "other[step.state, Q[step.state].argmax()]"),
        )
    ),
    _judged(
        "no-pick",
        "averages the other table's row",
        "Only the action that the learning table picks is valued.",
        "theirs.mean()",
    ),
    ONE_STEP["wrong-entry-updated"].shown_by(
        *(Edit(old, old.replace("step.action", "Q[step.next_state].argmax()")) for old in (ENTRY, f"{ENTRY} +="))
    ),
    Mistake(
        "old-value-from-other-table",
        "compares the target with the other table's entry",
        "The error is the target minus the very entry that is being updated.",
        Edit(f"- {ENTRY})", "- other[step.state, step.action])"),
        Edit(f"{ENTRY} +=", f"{ENTRY} = other[step.state, step.action] +"),
    ),
]
AS_IN_Q_LEARNING = borrowed(q_updates.Q_LEARNING_UPDATE, BEST_NEXT, "row-for-number", "bad-index")
LOST_IN_COPYING = "bootstraps-after-end", "last-step-skipped", "no-discount", "no-reward", "table-unchanged"
ONE_SIDED = [*DOUBLE_TARGETS, *only(AS_IN_Q_LEARNING, LOST_IN_COPYING)]
DOUBLE_Q_UPDATE = [
    Mistake(
        "coin-misread",
        "updates the wrong table",
        "`heads` decides: if it is true Q1 learns, and otherwise Q2.",
        *(Edit(ROLES, roles) for roles in ("(Q2, Q1) if heads else (Q1, Q2)", "Q1, Q2", "Q2, Q1")),
    ),
    Mistake(
        "own-coin",
        "lets something other than `heads` decide which table learns",
        "The coin has been tossed for you, so toss none of your own.",
        own_coin,
    ),
    Mistake(
        "both-tables-updated",
        "teaches both tables from one step",
        "Then they share their luck. Each step goes to one table only, so that the other can give a second opinion.",
        Edit(UPDATE, f"{UPDATE}\nQ, other = other, Q\nfuture = {AT_END}{JUDGED}\n{UPDATE}"),
        Edit(UPDATE, f"{UPDATE}\nQ = other\n{UPDATE}"),
        Edit(UPDATE, f"{UPDATE}\nif heads: Q, other = other, Q; future = {AT_END}{JUDGED}; {UPDATE}"),
        Edit(UPDATE, f"{UPDATE}\nif step.terminated: Q = other; {UPDATE}"),
    ),
    Mistake(
        "stored-in-other-table",
        "stores the new value in the table that did not learn",
        "Check the left-hand side in each branch.",
        Edit(f"{ENTRY} +=", "Q1[step.state, step.action] +="),
        Edit(ENTRY, "Q1[step.state, step.action]"),
        Edit(ENTRY, "other[step.state, step.action]"),
    ),
    *DOUBLE_TARGETS,
    Mistake(
        "ties-added-up",
        "takes all the best next actions when they tie",
        "Only one action is picked, and any of the best will do.",
        Edit(JUDGED, f"other[step.next_state] @ (Q[step.next_state] == {BEST_NEXT})"),
        Edit(JUDGED, f"other[step.next_state, Q[step.next_state] == {BEST_NEXT}].item()"),
    ),
    *AS_IN_Q_LEARNING,
    *(on_one_side(mistake, heads) for mistake in ONE_SIDED for heads in (False, True)),
    Mistake(
        "value-used-as-action",
        "uses a value, or something else that is no action, as an index",
        "`max` says what the best action is worth, and `argmax` which one it is.",
        Raises("^IndexError: (only integers|arrays used)"),
    ),
    Mistake(
        "row-for-number",
        "has a whole row where one number is needed",
        "The other table values only the action that was picked.",
        *ONE_STEP["row-for-number"].versions,
    ),
    ONE_STEP["bad-index"],
]

ON_PAPER = """other-tables-max one-table-does-both roles-swapped tables-merged picks-in-wrong-state same-action-again
old-value-from-other-table bootstraps-after-end last-step-skipped no-discount discount-misplaced no-reward error-sign
old-value-not-removed alpha-weights-old alpha-ignored step-replaces-estimate alpha-gamma-swapped"""
DOUBLE_Q_TRACE = [
    *only([*DOUBLE_TARGETS, *AS_IN_Q_LEARNING], ON_PAPER.split()),
    Mistake(
        "stale-values",
        "reads each target from the tables as they were at the start",
        "Each update is made at once, and the next step already sees it.",
        Edit("for step, heads", "global first\nfirst = Q1.copy(), Q2.copy()\nfor step, heads")
        + Edit(JUDGED, "first[heads][step.next_state, first[not heads][step.next_state].argmax()]"),
    ),
]
