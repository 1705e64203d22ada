"""Known mistakes in one update of an action value, by Q-learning or by SARSA."""

from rlcourse.exercises.known import td, td_error, updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

ENTRY = "Q[step.state, step.action]"
UPDATE = f"{ENTRY} += alpha * (step.reward + gamma * future - {ENTRY})"
AT_END = "0.0 if step.terminated else "
BEST_NEXT = "best_value(Q[step.next_state])"
TAKEN_NEXT = "Q[step.next_state, next_action]"


def entry_becomes(*formulas: str, entry: str = ENTRY) -> list[Edit]:
    """The new entry by other formulas in `r`, `old`, `future`, `target` and `delta`."""
    names = f"r, old = step.reward, {ENTRY}\ntarget = r + gamma * future\ndelta = target - old"
    return [Edit(UPDATE, f"{names}\n{entry} = {formula}") for formula in formulas]


def error_is(*formulas: str) -> list[Edit]:
    return entry_becomes(*(f"old + alpha * ({formula})" for formula in formulas))


def next_value_is(right: str, *formulas: str) -> list[Edit]:
    return [Edit(AT_END + right, AT_END + formula) for formula in formulas]


STILL_BOOTSTRAPS = Edit(AT_END, ""), Edit(AT_END, f"{ENTRY} if step.terminated else ")
AFTER_END = td_error.BOOTSTRAPS_AFTER_END.shown_by(*STILL_BOOTSTRAPS)
LAST_STEP = td_error.END_UNLEARNED.shown_by(*error_is("0 if step.terminated else delta"))

WRONG_OLD = Mistake(
    "wrong-old-value",
    "compares the target with something other than the entry that it updates",
    "The error is the target minus the estimate for this state and this action.",
)

# Whatever stands for the next state's value
FORMULA = [
    td_error.NO_BOOTSTRAP.shown_by(*error_is("r - old")),
    td_error.NO_DISCOUNT.shown_by(*error_is("r + future - old")),
    td_error.MISPLACED_DISCOUNT.shown_by(
        *error_is(
            "gamma * (r + future) - old",
            "gamma * r + future - old",
            "r + gamma * (future - old)",
            "r - old if step.terminated else r + gamma * (future - old)",
        )
    ),
    td_error.FINAL_REWARD_LOST.shown_by(*error_is("-old if step.terminated else delta")),
    updates.WRONG_WAY.shown_by(*error_is("-delta", "target + old", "-target - old")),
    td_error.TERM_SIGN.shown_by(*error_is("r - gamma * future - old")),
    updates.ONLY_ADDS.shown_by(*error_is("target", "r if step.terminated else delta")),
    updates.ALPHA_ON_OLD.shown_by(*entry_becomes("alpha * old + (1 - alpha) * target")),
    updates.IGNORES_ALPHA.shown_by(*entry_becomes("target")),
    Mistake(
        "alpha-ignored-at-end",
        "sets the entry to the reward on a terminal step",
        "That reward is the target, and may be lucky or unlucky. Move only the fraction α of the way.",
        *entry_becomes("r if step.terminated else old + alpha * delta"),
    ),
    updates.OVERWRITES.shown_by(*entry_becomes("alpha * delta")),
    updates.MIXED_FORMS.shown_by(*entry_becomes("(1 - alpha) * old + alpha * delta")),
    updates.MIXTURE_ADDED.shown_by(*entry_becomes("2 * old + alpha * delta")),
    updates.BRACKETS.shown_by(
        *entry_becomes(
            "alpha * target",
            "alpha * r + gamma * future",
            "old + r + alpha * (gamma * future - old)",
            "(1 - alpha) * old + alpha * r + gamma * future",
        )
    ),
    td.ALPHA_GAMMA_SWAPPED.shown_by(*entry_becomes("old + gamma * (r + alpha * future - old)")),
    td.END_STATE_WRITTEN.shown_by(Edit(UPDATE, f"if step.terminated: Q[step.next_state] = 0\n{UPDATE}")),
    Mistake(
        "wrong-entry-updated",
        "updates something other than the pair that was just tried",
        "The step is evidence about one action in one state: the action taken, in the state that was left. "
        "In a loop, move on to the next state only after the update.",
        *entry_becomes("old + alpha * delta", entry="Q[step.state]"),
        Edit(f"{ENTRY} +=", "Q[step.state] +="),
        Edit(ENTRY, "Q[step.state]"),
        Edit(ENTRY, "Q[step.next_state, step.action]"),
        Edit(f"{ENTRY} +=", "Q[step.next_state, step.action] +="),
        Edit(ENTRY, "Q[step.state, Q[step.state].argmax()]"),
    ),
    WRONG_OLD.shown_by(
        *error_is("target - Q[step.state].max()", "target - Q[step.next_state, step.action]", "target - future")
    ),
]

SAME_ACTION = Mistake(
    "same-action-again",
    "values the next state by the action that was just taken",
    "In the next state the agent chooses afresh. The action that led there has no special standing.",
)

# In taking the max
MAXIMUM = [
    Mistake(
        "max-from-zero",
        "starts its search for the best next value from 0",
        "When every action is bad, the best of them is still below 0.",
        *next_value_is(BEST_NEXT, f"max(0, {BEST_NEXT})"),
    ),
    Mistake(
        "argmax-not-max",
        "uses the number of the best next action in place of its value",
        "`argmax` says which action is best, and `max` says what it is worth.",
        *next_value_is(BEST_NEXT, "Q[step.next_state].argmax()"),
    ),
    SAME_ACTION.shown_by(*next_value_is(BEST_NEXT, "Q[step.next_state, step.action]")),
    td_error.OWN_STATE.shown_by(*next_value_is(BEST_NEXT, "Q[step.state].max()", ENTRY)),
    Mistake(
        "average-not-max",
        "averages or adds up the next state's action values",
        "Q-learning values the next state as if the best action will be taken there.",
        *next_value_is(BEST_NEXT, "Q[step.next_state].mean()", "Q[step.next_state].sum()"),
    ),
    Mistake(
        "worst-action",
        "values the next state by its worst action",
        "The agent wants the highest value, and costs are already negative.",
        *next_value_is(BEST_NEXT, "Q[step.next_state].min()"),
    ),
    Mistake(
        "max-over-wrong-entries",
        "takes the maximum over other entries than the next state's row",
        "The choice is among all the actions of one state, the one where the step arrived.",
        *next_value_is(
            BEST_NEXT,
            "Q.max()",
            "Q[:, step.action].max()",
            "Q[step.next_state, Q[step.state].argmax()]",
            "Q[step.next_state, :-1].max()",
        ),
    ),
]

INVERTED = Edit("if step.terminated", "if not step.terminated")
UNCHANGED = Mistake(
    "table-unchanged",
    "leaves the table as it was",
    "The new value must be stored in `Q` itself. Changing a copy of the table, or a variable that holds one entry, "
    "changes nothing for the caller.",
    Edit(UPDATE, "pass"),
)

Q_LEARNING_UPDATE = [
    AFTER_END,
    LAST_STEP,
    *MAXIMUM,
    *FORMULA,
    UNCHANGED,
    td_error.NO_REWARD.shown_by(*error_is("gamma * future - old", "(r if step.terminated else gamma * future) - old")),
    td_error.FLAG_INVERTED.shown_by(INVERTED),
    td_error.END_BY_STATE.shown_by(Edit("if step.terminated", "if step.next_state == len(Q) - 1")),
    td_error.WRONG_DISCOUNT.shown_by(*error_is("r + (1 - gamma) * future - old", "r + gamma**2 * future - old")),
    td_error.STATE_AS_VALUE.shown_by(*next_value_is(BEST_NEXT, "step.next_state")),
    Mistake(
        "tilde-on-a-bool",
        "negates `terminated` with `~`",
        "That works on numpy arrays. On a plain bool it gives −1 or −2, so use `not`.",
        Edit(AT_END, "(-1 - step.terminated) * "),
    ),
    Mistake(
        "max-by-size",
        "compares the next state's values without their signs",
        "A large cost is not a gain: −1 is better than −5.",
        *next_value_is(BEST_NEXT, "max(Q[step.next_state], key=abs)", "abs(Q[step.next_state]).max()"),
    ),
    Mistake(
        "fields-out-of-order",
        "has the reward and the next state in each other's places",
        "A `Step` unpacks as state, action, reward, next state, terminated. Its fields can also be read by name.",
        Edit(BEST_NEXT, "Q[step.reward].max()", "(step.reward +", "(step.next_state +"),
    ),
    Mistake(
        "states-swapped",
        "has the state and the next state the wrong way round",
        "The entry that is updated belongs to the state that was left, and the max to the state that was reached.",
        Edit(ENTRY, "Q[step.next_state, step.action]", BEST_NEXT, "Q[step.state].max()"),
    ),
    Mistake(
        "indices-swapped",
        "indexes the table by action first",
        "`Q` has a row for each state and a column for each action.",
        Edit(ENTRY, "Q[step.action, step.state]"),
        Edit(ENTRY, "Q[step.action, step.state]", BEST_NEXT, "Q[:, step.next_state].max()"),
        *next_value_is(BEST_NEXT, "Q[:, step.next_state].max()"),
    ),
    Mistake(
        "updated-in-two-stages",
        "changes the entry before it has read the next state's values",
        "A step can lead back to its own state. Work out the target first, from the table as it was.",
        Edit(f"future = {AT_END}", f"{ENTRY} *= 1 - alpha\nfuture = {AT_END}", f" - {ENTRY})", ")"),
    ),
    Mistake(
        "error-without-sign",
        "takes the size of the error",
        "The sign says which way the estimate must move.",
        *error_is("abs(delta)"),
    ),
    Mistake(
        "only-improves",
        "updates the entry only when that raises it",
        "The max belongs in the target. The estimate itself must be able to fall, or luck is never corrected.",
        *error_is("max(delta, 0)"),
    ),
    updates.ROUNDS.shown_by(*entry_becomes(*(f"round(old + alpha * delta, {digits})" for digits in (0, 1, 2, 3)))),
    td_error.STEP_FIELDS,
    Mistake(
        "bad-index",
        "looks up an entry that the table does not have",
        "`Q` takes a state and then an action. A `Step` unpacks as state, action, reward, next state, terminated.",
        Raises("^IndexError"),
    ),
    Mistake(
        "row-for-number",
        "has a whole row of the table where one number is needed",
        "A state has a value for each action. The target takes the largest of them.",
        Raises(r"^ValueError: setting an array element with a sequence"),
    ),
]
