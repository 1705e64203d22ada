"""Known mistakes in a return over a window of steps, which hold for every function that calls `n_step_return`."""

from rlcourse.exercises.known import td, td_error
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

WINDOW = "window = episode[t : t + n]"
REWARD = "gamma**k * step.reward"
DISCOUNT = "gamma ** len(window)"
FUTURE = "value_after(V, window[-1])"
RETURN = f"return rewards + {DISCOUNT} * {FUTURE}"
NAMED = Edit(WINDOW, f"T = len(episode)\n{WINDOW}")


def part_is(old: str, *news: str) -> list[Edit]:
    """One edit for each replacement, which may use the episode's length `T`."""
    return [NAMED + Edit(old, f"({new})") for new in news]


def rewards_from(*slices: str) -> list[Edit]:
    """Rewards from another slice of the episode, with the right bootstrap."""
    return [NAMED + Edit("enumerate(window)", f"enumerate(episode[{where}])") for where in slices]


def window_is(*slices: str) -> list[Edit]:
    """Rewards and bootstrap from another slice. If that is empty, the return is 0."""
    return [Edit(WINDOW, f"window = episode[{where}]\nif not window: return 0.0") for where in slices]


def end_is(*formulas: str) -> list[Edit]:
    """A window that stops before another step, and bootstraps from the one before that even if it is empty."""
    ends = (Edit(WINDOW, f"end = {formula}\nwindow = episode[t:end]") for formula in formulas)
    return [NAMED + end + Edit("window[-1]", "episode[end - 1]") for end in ends]


def return_is(*formulas: str) -> list[Edit]:
    """The return by other formulas in the discounted `rewards` and `tail`."""
    return [NAMED + Edit(RETURN, f"tail = {DISCOUNT} * {FUTURE}\nreturn {formula}") for formula in formulas]


def future_if(*conditions: str) -> list[Edit]:
    """Bootstrapping that something other than the last step's flag decides."""
    return part_is(FUTURE, *(f"V[window[-1].next_state] if {condition} else 0.0" for condition in conditions))


CUT_AS_END = td.CUT_AS_END.shown_by(*future_if("t + n < T"))
BOOTSTRAP_DISCOUNT = Mistake(
    "bootstrap-discount",
    "discounts the final estimate by the wrong power of γ",
    "That estimate lies beyond all the rewards in the window, so it gets one factor of γ for each of them.",
    *part_is(DISCOUNT, "gamma**T"),
    *part_is(DISCOUNT, "gamma", "1", "gamma ** (len(window) - 1)", "gamma ** (len(window) + 1)", "gamma * len(window)"),
)
WINDOW_TOO_LONG = Mistake(
    "window-too-long",
    "takes n + 1 steps",
    "An n-step return holds n rewards: with n = 1 it is the TD target.",
    *window_is("t : t + n + 1"),
    *rewards_from("t : t + n + 1"),
)
STARTS_LATE = Mistake(
    "window-starts-late",
    "starts one step late",
    "The textbook's R(t+1) is the reward of step t: a Step holds the reward that followed its own action.",
    *window_is("t + 1 : t + n + 1"),
    *rewards_from("t + 1 : t + n + 1", "t + 1 : t + n"),
    Edit(REWARD, f"{REWARD} * (k > 0)"),
    Edit(WINDOW, "window = episode[t + 1 : t + n + 1]\nif not window: return value_after(V, episode[-1])"),
)
T_IGNORED = Mistake(
    "t-ignored",
    "starts from the beginning of the episode, whatever t is",
    "The return from step t leaves out all that came before it.",
)
PAST_THE_END = Mistake(
    "runs-past-the-end",
    "reads beyond the last step of the episode",
    "Near the end there are fewer than n steps left. And the state after a step is in that step's own `next_state`.",
    Raises(r"^IndexError: list index out of range.*(episode|ep|steps|rewards|states)\["),
)
POWER_BRACKETS = Mistake(
    "brackets-missing",
    "lacks the brackets round a difference",
    "Python works out a power first, then products, and subtracts last.",
)
FOUND_BY_VALUE = Mistake(
    "step-found-by-value",
    "works out a step's position by comparing steps",
    "The same step can happen twice, and neither `index` nor `==` can tell the two apart. Count the steps as you go.",
)
CARET = Mistake(
    "caret-for-power",
    "uses ^ for a power",
    "In Python ^ is exclusive or, and a power is written with two stars.",
    Raises(r"^TypeError: (unsupported operand type\(s\) for \^|ufunc 'bitwise_xor')"),
)
EMPTY_WINDOW = Mistake(
    "empty-window",
    "asks `n_step_return` for a return of no steps",
    "The shortest return has n = 1, and t must be the number of a step. Check your ranges, and the order of t and n.",
    Raises(r"^(IndexError: list index|ValueError: [nt] |ZeroDivisionError: 0.0 cannot).*n_step_return\("),
)

RETURN_MISTAKES = [
    td_error.BOOTSTRAPS_AFTER_END.shown_by(
        *td_error.BOOTSTRAPS_AFTER_END.versions,
        # The formula as printed, which also runs past the end.
        Edit(FUTURE, "V[episode[t + n - 1].next_state]"),
    ),
    CUT_AS_END,
    td_error.FLAG_INVERTED,
    td_error.END_BY_STATE,
    Mistake(
        "flag-of-wrong-step",
        "reads `terminated` from the wrong step",
        "What counts is whether the last step of the window ended the episode.",
        *future_if("not episode[-1].terminated", "not episode[t].terminated"),
    ),
    Mistake(
        "no-bootstrap",
        "adds up the rewards and stops there",
        "Unless the episode has ended, the estimate for the state that the window reaches stands in for the rest.",
        *return_is("rewards"),
    ),
    td_error.NO_DISCOUNT.shown_by(Edit(REWARD, "step.reward"), Edit(REWARD, "step.reward", DISCOUNT, "1")),
    BOOTSTRAP_DISCOUNT,
    Mistake(
        "discount-from-episode-start",
        "counts the powers of γ from the start of the episode",
        "The delay is measured from step t, whose own reward counts in full.",
        Edit("gamma**k", "gamma ** (t + k)"),
        Edit(DISCOUNT, "gamma ** (t + len(window))"),
        Edit("gamma**k", "gamma ** (t + k)", DISCOUNT, "gamma ** (t + len(window))"),
    ),
    Mistake(
        "reward-discount",
        "discounts the rewards by the wrong powers of γ",
        "The first reward counts in full, and each later one γ times as much as the one before.",
        *part_is("gamma**k", "gamma ** (k + 1)", "gamma ** (k - 1)", "gamma", "gamma * k", "gamma if k else 1"),
        *part_is("gamma**k", "gamma**n"),
        Edit("gamma**k", "gamma ** (k + 1)", DISCOUNT, "gamma ** (len(window) + 1)"),
        Edit("gamma**k", "gamma", DISCOUNT, "gamma"),
        Edit("gamma**k", "gamma ** min(k, 1)", DISCOUNT, "gamma"),
        Edit(REWARD, "(gamma * step.reward) ** k"),
        *(  # a discount that is multiplied by itself
            Edit("gamma**k", f"gamma ** ({power.format('k')})", DISCOUNT, f"gamma ** ({last})")
            for power in ("2 ** {} // 2", "2 ** {}")
            for last in (power.format("len(window)"), "len(window)")
        ),
    ),
    Mistake(
        "discounts-reversed",
        "discounts the earliest reward most",
        "Multiplying the running total by γ shrinks what is already in it, so that only works going backwards in time.",
        Edit("enumerate(window)", "enumerate(window[::-1])"),
    ),
    STARTS_LATE,
    Mistake(
        "wrong-rewards",
        "takes its rewards from the wrong steps",
        "The window begins with the reward of step t, and moves on by one step for each further reward.",
        *part_is("step.reward", "episode[t].reward", "episode[t + k - 1].reward"),
    ),
    Mistake(
        "window-too-short",
        "takes only n − 1 rewards",
        "An n-step return holds n of them, and a range or a slice already leaves out its upper end.",
        *rewards_from("t : t + n - 1", "t : min(t + n, T) - 1"),
        *window_is("t : t + n - 1"),
        *end_is("min(t + n - 1, T)"),
        Edit(WINDOW, "window = episode[t : t + n - 1]\nif not window: return V[episode[t].state]"),
    ),
    td_error.FINAL_REWARD_LOST.shown_by(*return_is("0.0 if window[-1].terminated else rewards + tail")),
    Mistake(
        "last-reward-dropped",
        "leaves out the reward of the episode's last step",
        "That reward counts like any other. Only what comes after a terminal step is nothing.",
        Edit(REWARD, f"{REWARD} * (not step.terminated)"),
        *rewards_from("t : min(t + n, T - 1)"),
        *end_is("min(t + n, T - 1)"),
        *window_is("t : min(t + n, len(episode) - 1)"),
        Edit(WINDOW, "window = episode[:-1][t : t + n]\nif not window: return V[episode[t].state]"),
    ),
    Mistake(
        "bootstraps-from-wrong-state",
        "bootstraps from the wrong state",
        "The estimate takes over where the rewards stop: in the state at which the window's last step arrives.",
        *td_error.OWN_STATE.versions,
        *part_is(
            FUTURE,
            "value_after(V, episode[min(t + n, T - 1)])",
            "value_after(V, episode[-1])",
            "0.0 if window[-1].terminated else V.max()",
            *(
                f"0.0 if window[-1].terminated else V[{state}]"
                for state in (
                    "episode[t].next_state",
                    "episode[t].state",
                    "episode[-1].next_state",
                    "episode[min(t + n, T - 1)].next_state",
                    "episode[min(t + n, T - 1)].state",
                )
            ),
        ),
    ),
    Mistake(
        "time-used-as-state",
        "looks up a time step in V",
        "V is indexed by state. Find the state that the agent had reached at that time.",
        *part_is(FUTURE, *(f"0.0 if window[-1].terminated else V[t + {steps}]" for steps in ("n", "len(window)"))),
    ),
    td_error.STATE_AS_VALUE.shown_by(Edit("else V[step.next_state]", "else step.next_state")),
    Mistake(
        "bootstraps-at-every-step",
        "adds an estimate after every reward",
        "One estimate stands for the whole of the rest, so it is added once, after the last reward.",
        *return_is(
            *(
                f"rewards + sum(gamma ** {power} * value_after(V, s) for k, s in enumerate(window))"
                for power in ("(k + 1)", "len(window)")
            )
        ),
    ),
    Mistake(
        "sum-overwritten",
        "loses some of the rewards that it has passed",
        "Every term must be added to the total, not put in its place.",
        Edit(REWARD, f"{REWARD} * (k == len(window) - 1)"),
        *return_is("rewards if window[-1].terminated else tail", "tail"),
    ),
    POWER_BRACKETS.shown_by(
        Edit(REWARD, "gamma ** (t + k) - t * step.reward"),
        *part_is(
            f"{DISCOUNT} * {FUTURE}", f"0.0 if window[-1].terminated else gamma ** (t + len(window)) - t * {FUTURE}"
        ),
    ),
    td_error.MISPLACED_DISCOUNT.shown_by(
        *return_is(f"{DISCOUNT} * rewards + tail", f"rewards if window[-1].terminated else {DISCOUNT} * rewards + tail")
    ),
    Mistake(
        "reward-counted-twice",
        "counts a reward twice",
        "Each reward in the window is added once. What follows them is an estimate alone, not a whole TD target.",
        *return_is(
            *(
                f"rewards + tail + {extra}{unless}"
                for extra in ("window[0].reward", "gamma ** (len(window) - 1) * window[-1].reward")
                for unless in ("", " * (not window[-1].terminated)")
            )
        ),
    ),
    td_error.TERM_SIGN.shown_by(*return_is("rewards - tail")),
    Mistake(
        "action-for-reward",
        "uses the action in place of the reward",
        "A step's fields are state, action, reward, next_state and terminated, in that order.",
        Edit("step.reward", "step.action"),
    ),
    EMPTY_WINDOW,
    PAST_THE_END,
    CARET,
    td_error.STEP_FIELDS,
]
