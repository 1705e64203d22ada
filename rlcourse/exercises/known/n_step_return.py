"""Known mistakes in the n-step return, of which n-step TD shares those that concern n."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.known.windows import (
    BOOTSTRAP_DISCOUNT,
    CUT_AS_END,
    DISCOUNT,
    FOUND_BY_VALUE,
    RETURN_MISTAKES,
    REWARD,
    STARTS_LATE,
    T_IGNORED,
    WINDOW,
    WINDOW_TOO_LONG,
    future_if,
    part_is,
    return_is,
    rewards_from,
    window_is,
)
from rlcourse.exercises.mistakes import Edit, Mistake

# These show only where n is given, and may be more than the steps that are left.
WINDOW_MISTAKES = [
    Mistake(
        "power-does-not-shrink",
        "discounts the final estimate by γ to the power n even when fewer than n steps were left",
        "The power counts the rewards that were really taken.",
        *part_is(DISCOUNT, "gamma**n"),
    ),
    Mistake(
        "steps-left-miscounted",
        "miscounts the steps that are left when it discounts the final estimate",
        "They are counted from step t, that one included, and the power is the number of rewards really taken.",
        *part_is(DISCOUNT, *(f"gamma ** min(n, {left})" for left in ("T", "T - t - 1", "T - t + 1"))),
    ),
    BOOTSTRAP_DISCOUNT.shown_by(*part_is(DISCOUNT, "gamma ** (n - 1)", "gamma ** (n + 1)", "gamma * n")),
    CUT_AS_END.shown_by(*future_if("t + n <= T and not window[-1].terminated")),
    Mistake(
        "end-guessed-from-length",
        "decides by counting steps whether to bootstrap",
        "The count cannot tell an ending from a cut. Only the `terminated` flag of the window's last step can.",
        *future_if("t + n <= T", "t + n < T - 1"),
    ),
    WINDOW_TOO_LONG,
    FOUND_BY_VALUE.shown_by(*part_is("gamma**k", "gamma ** window.index(step)", "gamma ** (episode.index(step) - t)")),
    Mistake(
        "n-ignored",
        "takes the same steps whatever n is",
        "The window holds n steps, unless the episode stops first. Check where your loop stops, and where it returns.",
        *window_is("t:", "t : t + 1"),
        *rewards_from("t:", "t : t + 1"),
        *return_is("episode[t].reward"),
    ),
    Mistake(
        "window-ends-at-n",
        "ends the window at step n of the episode",
        "The n steps are counted from step t.",
        *window_is("t:n"),
        *rewards_from("t:n"),
    ),
    T_IGNORED.shown_by(*window_is(":n", ": t + n"), *rewards_from(":n", ": len(window)")),
    T_IGNORED.shown_by(Edit("enumerate(window)", "enumerate(episode[: t + len(window)], -t)")),
]
SHORT_WINDOW = Mistake(
    "short-window-dropped",
    "does nothing when fewer than n steps remain",
    "The window just shrinks: the last steps of an episode have returns too.",
)

N_STEP_RETURN = [
    *RETURN_MISTAKES,
    *WINDOW_MISTAKES,
    # These raise an error at the last step, which a function that covers a whole episode always reaches.
    STARTS_LATE.shown_by(
        Edit("step.reward", "episode[t + k + 1].reward"),
        Edit(WINDOW, "window = episode[t + 1 : t + n + 1]"),
        Edit(WINDOW, "window = episode[t + 1 : t + n + 1]\nif not window: raise UnboundLocalError"),
    ),
    WINDOW_TOO_LONG.shown_by(Edit("enumerate(window)", "enumerate([*window, episode[t + len(window)]])")),
    Mistake(
        "own-estimate-added",
        "adds the estimate for the starting state to the return",
        "The total starts from 0. The only estimate in a return is that of the state where the window ends.",
        *return_is("V[episode[t].state] + rewards + tail"),
    ),
    Mistake(
        "error-for-return",
        "subtracts the estimate for the starting state from the return",
        "A return is a target. The old estimate is subtracted once, in the update.",
        *return_is("rewards + tail - V[episode[t].state]"),
    ),
    SHORT_WINDOW.shown_by(*return_is(*(f"rewards + tail if t + n {fits} T else 0.0" for fits in ("<=", "<")))),
    updates.ROUNDS.shown_by(*return_is(*(f"round(rewards + tail, {digits})" for digits in (1, 2, 3)))),
    updates.INTEGER_ARRAY.shown_by(Edit(REWARD, f"int({REWARD})"), Edit("step.reward", "int(step.reward)")),
]
