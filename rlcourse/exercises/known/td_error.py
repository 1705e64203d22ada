"""Known mistakes in the TD error. They hold for every function that calls `td_error`."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

FUTURE = "0.0 if step.terminated else V[step.next_state]"
ERROR = "step.reward + gamma * future - V[step.state]"


def error_is(*formulas: str, at_end: bool = True, before_end: bool = True) -> list[Edit]:
    """The TD error by other formulas in `r`, `old` and `future`: on every step, or only in one branch of an `if`."""
    names = "r, old = step.reward, V[step.state]"
    branches = ["True"] * (at_end and before_end) + ["not step.terminated"] * before_end
    return [
        Edit(f"return {ERROR}", f"{names}\nreturn ({formula}) if {branch} else {ERROR}")
        for formula in formulas
        for branch in branches or ["step.terminated"]
    ]


BOOTSTRAPS_AFTER_END = Mistake(
    "bootstraps-after-end",
    "bootstraps after the episode has ended",
    "Nothing follows a terminal step, whatever the table holds for that state.",
    Edit(FUTURE, "V[step.next_state]"),
    section="The TD target",
)
FLAG_INVERTED = Mistake(
    "terminated-inverted",
    "bootstraps only when the episode has ended",
    "The test is the wrong way round: there is a future exactly when the step is not terminated.",
    Edit("if step.terminated", "if not step.terminated"),
)
END_BY_STATE = Mistake(
    "end-guessed-from-state",
    "decides by the next state's number whether the episode has ended",
    "Any state can be the last of an episode. Only the `terminated` flag says so.",
    *(
        Edit("if step.terminated", f"if {test}")
        for test in (
            "step.next_state == len(V) - 1",
            "step.terminated or not step.next_state",
            "step.terminated or step.next_state == len(V) - 1",
        )
    ),
)
NO_BOOTSTRAP = Mistake(
    "no-bootstrap",
    "takes the reward alone as its target",
    "A value is the whole future, not one reward. The next state's estimate stands in for the rest.",
    Edit(FUTURE, "0.0"),
)
NO_DISCOUNT = Mistake(
    "no-discount",
    "leaves out the discount",
    "What comes later counts γ times less for each step of delay. With γ = 1 you would not notice.",
    Edit("gamma * future", "future"),
)
MISPLACED_DISCOUNT = Mistake(
    "discount-misplaced",
    "discounts the wrong term",
    "The reward comes now and counts in full, as does the old estimate. Only the next state's value is a step away.",
    *error_is(
        "gamma * (r + future) - old",
        "gamma * r + future - old",
        "r + gamma * (future - old)",
        "gamma * (r + future - old)",
        "r + future - gamma * old",
    ),
)
WRONG_DISCOUNT = Mistake(
    "discount-wrong",
    "scales the next state's value by something other than γ",
    "It lies exactly one step ahead, so it is multiplied by γ, once.",
    *error_is("r + (1 - gamma) * future - old", "r + gamma**2 * future - old", at_end=False),
    *error_is("r + gamma + future - old"),
)
NO_REWARD = Mistake(
    "no-reward",
    "leaves the reward out of the target",
    "The reward is the only thing that was really observed. Without it, estimates just copy each other.",
    *error_is("gamma * future - old"),
)
FINAL_REWARD_LOST = Mistake(
    "final-reward-lost",
    "sets the whole target to 0 on a terminal step",
    "The end takes away the future, but the last reward still counts.",
    *error_is("-old", before_end=False),
)
OWN_STATE = Mistake(
    "bootstraps-from-same-state",
    "bootstraps from the state that it has just left",
    "The rest of the return starts where the step arrived, in the next state.",
    Edit("else V[step.next_state]", "else V[step.state]"),
)
STATE_AS_VALUE = Mistake(
    "state-used-as-value",
    "uses a state's number in place of its value",
    "A state is only an index: look it up in the table.",
    Edit("else V[step.next_state]", "else step.next_state"),
    *error_is("r + gamma * future - step.state"),
)
TERM_SIGN = Mistake(
    "term-sign",
    "subtracts a part of the target",
    "The target is the reward plus the discounted future. Only the old estimate is subtracted.",
    *error_is("r - gamma * future - old", at_end=False),
    *error_is("-r + gamma * future - old", "r - gamma * future + old"),
)
END_UNLEARNED = Mistake(
    "last-step-skipped",
    "learns nothing from the last step of an episode",
    "That step is as good as any other, and often the only one with a reward.",
    *error_is("0.0", before_end=False),
)

ERROR_MISTAKES = [
    BOOTSTRAPS_AFTER_END,
    FLAG_INVERTED,
    NO_BOOTSTRAP,
    NO_DISCOUNT,
    MISPLACED_DISCOUNT,
    WRONG_DISCOUNT,
    NO_REWARD,
    FINAL_REWARD_LOST,
    OWN_STATE,
    STATE_AS_VALUE,
    END_BY_STATE,
    updates.WRONG_WAY.shown_by(
        *error_is("old - r - gamma * future", "-r - gamma * future - old", "r + gamma * future + old")
    ),
    TERM_SIGN,
    Mistake(
        "old-value-not-removed",
        "uses the target where the error belongs",
        "The error is the target minus the current estimate, on terminal steps too. Otherwise updates only pile up.",
        *error_is("r + gamma * future"),
        *error_is("r", before_end=False),
    ),
    Mistake(
        "states-swapped",
        "compares the target with the next state's value",
        "The estimate under test is that of the state just left; the next state belongs in the target.",
        *error_is(
            "r + gamma * future - V[step.next_state]", "r + gamma * old * (not step.terminated) - V[step.next_state]"
        ),
        *error_is("r + gamma * old - future", "r + gamma * future - future"),
    ),
    Mistake(
        "error-without-sign",
        "takes the size or the square of the error",
        "The sign says which way the estimate must move.",
        *error_is("abs(r + gamma * future - old)", "(r + gamma * future - old) ** 2"),
    ),
    Mistake(
        "reward-truncated",
        "turns the rewards into whole numbers",
        "Rewards can be fractions, and an integer array or `int` drops them.",
        Edit(ERROR, "int(step.reward) + gamma * future - V[step.state]"),
    ),
    Mistake(
        "action-for-reward",
        "uses the action in place of the reward",
        "A step's fields are state, action, reward, next_state and terminated, in that order.",
        Edit(ERROR, "step.action + gamma * future - V[step.state]"),
    ),
]

STEP_FIELDS = Mistake(
    "step-fields",
    "takes a Step apart wrongly",
    "A step has five fields: state, action, reward, next_state and terminated.",
    Raises(r"^AttributeError: 'Step' object"),
    Raises(r"^ValueError: too many values to unpack \(expected [234]"),
)
ONE_LOOP = Mistake(
    "episode-taken-for-step",
    "treats each episode as if it were a step",
    "`episodes` is a list of episodes, and each of those is a list of steps.",
    Raises(r"^AttributeError: 'list' object has no attribute '(state|reward|next_state|terminated)'"),
    Raises(r"^ValueError: not enough values to unpack \(expected 5, got 1"),
)

END_STATE_WRITTEN = Mistake(
    "end-state-overwritten",
    "writes into the entry of the state where the episode ended",
    "Leave that entry as it is, and just keep it out of the target.",
    Edit(f"future = {FUTURE}", "V[step.next_state] *= not step.terminated\nfuture = V[step.next_state]"),
)

# These are looked for only where the TD error is first written.
STEP_AS_DICT = STEP_FIELDS.shown_by(Raises("^TypeError: tuple indices must be integers or slices, not str"))
SLIPS = [
    STEP_AS_DICT,
    Mistake(
        "best-value-as-future",
        "bootstraps from the largest value in the table",
        "Prediction makes no choice. The future is that of the state where this step arrived.",
        Edit("else V[step.next_state]", "else max(V)"),
    ),
    Mistake(
        "end-value-as-target",
        "takes the end state's entry as the target of a terminal step",
        "That entry means nothing. The target of a terminal step is its reward alone.",
        *error_is("V[step.next_state] - old", "gamma * V[step.next_state] - old", before_end=False),
    ),
    Mistake(
        "gamma-fixed",
        "uses the worked example's γ",
        "Use the `gamma` that is passed in.",
        Edit("gamma * future", "0.9 * future"),
    ),
    Mistake(
        "next-state-assumed",
        "takes the next state to be the one with the next number",
        "That holds in the corridor, but a step can lead anywhere. It says where in `next_state`.",
        Edit("else V[step.next_state]", "else V[step.state + 1]"),
    ),
    Mistake(
        "if-else-takes-too-much",
        "loses a part of the sum to an `if ... else`",
        "`a + b if test else c + d` means `(a + b) if test else (c + d)`. Put brackets round the part that you choose.",
        *(
            Edit(f"return {ERROR}", f"r, old = step.reward, V[step.state]\nreturn {formula}")
            for formula in (
                "r if step.terminated else gamma * future - old",
                "r if step.terminated else future - old",
                "-old if step.terminated else r + gamma * future",
            )
        ),
    ),
    Mistake(
        "tilde-for-not",
        "negates `terminated` with `~`",
        "That works on numpy arrays, but on Python's own True and False it gives −2 and −1.",
        Edit(FUTURE, "V[step.next_state] * (-1 - step.terminated)"),
    ),
    STATE_AS_VALUE.shown_by(*error_is("r + gamma * step.next_state * (not step.terminated) - step.state")),
]

TD_ERROR = [
    *ERROR_MISTAKES,
    END_UNLEARNED,
    END_STATE_WRITTEN,
    *SLIPS,
    Mistake(
        "states-fixed",
        "always reads the first two entries of V",
        "Those are the worked example's states. The step says which state it left, and where it arrived.",
        Edit("V[step.next_state]", "V[1]", "V[step.state]", "V[0]"),
    ),
    Mistake(
        "whole-table-used",
        "uses the whole table where one state's value belongs",
        "The TD error is one number, made from two entries of V.",
        Edit("- V[step.state]", "- V"),
        Edit("V[step.next_state]", "V"),
    ),
    STEP_FIELDS,
]
