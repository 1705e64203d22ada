"""Known mistakes in computing returns. They show in every function that uses `discounted_returns`."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.known.td_error import NO_DISCOUNT
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

RECURSION = "G = rewards[t] + gamma * G"
BACKWARDS = "range(len(rewards) - 1, -1, -1)"
FORWARDS = Edit(BACKWARDS, "range(len(rewards))")
SECTION = "Returns"


def return_is(*formulas: str) -> list[Edit]:
    """G by other formulas in `t`, the reward `r`, the `rest` of the rewards from t on, and the later `G`."""
    return [Edit(RECURSION, f"r, rest = rewards[t], np.array(rewards[t:], float)\nG = {each}") for each in formulas]


def weights_are(*formulas: str) -> list[Edit]:
    """Other weights for the reward that comes `k` steps after time t."""
    return return_is(*(f"sum({weight} * later for k, later in enumerate(rest))" for weight in formulas))


def result_is(*formulas: str) -> list[Edit]:
    return [Edit("return returns", f"return {formula}") for formula in formulas]


def _mistake(name: str, does: str, why: str, *versions: Edit | Raises) -> Mistake:
    return Mistake(name, does, why, *versions, section=SECTION)


CARET = Mistake(
    "caret-for-power",
    "uses `^` for a power",
    "In Python that operator is an exclusive or.",
    Raises(r"^TypeError: (unsupported operand type\(s\) for \^|ufunc 'bitwise_xor')"),
)

RETURN_MISTAKES = [
    _mistake(NO_DISCOUNT.name, NO_DISCOUNT.does, NO_DISCOUNT.why, *return_is("r + G")),
    _mistake(
        "first-reward-discounted",
        "discounts the immediate reward too",
        "The first reward of a return counts in full. Only what comes after it is discounted.",
        *return_is("gamma * (r + G)"),
    ),
    _mistake(
        "discount-not-compounded",
        "discounts a distant reward no more than a near one",
        "Each further step of delay costs another factor of γ, so it is the whole later return that shrinks.",
        *return_is("gamma * r + G", "r + gamma * rest[1:].sum()"),
    ),
    _mistake(
        "discount-by-time",
        "takes the power of γ from the position in the episode",
        "The power is a delay: how many steps after time t the reward comes. It starts from 0 for every t.",
        *weights_are("gamma ** (t + k)", "gamma ** (t + k + 1)", "gamma**t"),
        *return_is("r + gamma**t * G", "r + gamma ** (t + 1) * G", "r + gamma ** (len(rest) - 1) * G"),
    ),
    _mistake(
        "discount-from-the-end",
        "discounts the early rewards most, and the last one not at all",
        "It is the other way round: the longer you wait for a reward, the less it counts.",
        *weights_are("gamma ** (len(rest) - 1 - k)", "gamma ** (len(rest) - k)"),
    ),
    _mistake(
        "discount-not-reset",
        "carries its power of γ over from one return into the next",
        "Each return weighs its own first reward by 1, so the factor must start afresh for every t.",
        *weights_are("gamma ** (k + t * len(rewards) - t * (t - 1) // 2)"),
    ),
    _mistake(
        "discount-squared",
        "multiplies the discount by itself at each step",
        "That gives γ, γ², γ⁴, γ⁸. Each step of delay costs just one more factor of the original γ.",
        *weights_are("gamma ** (2**k // 2)", "gamma ** 2**k"),
        Edit(RECURSION, f"{RECURSION}\ngamma *= gamma"),
    ),
    _mistake(
        "gamma-fixed",
        "has a fixed number where γ belongs",
        "Use the `gamma` that you are given.",
        *return_is("r + 0.5 * G", "r + 0.9 * G", "r + 0.99 * G"),
    ),
    _mistake(
        "wrong-weights",
        "gives the rewards other weights than 1, γ, γ² and so on",
        "Write out the weights that your code gives to three rewards, and compare them with the formula.",
        *weights_are("gamma * k", "k**gamma", "(1 - gamma) ** k", "(1 - gamma) * gamma**k", "gamma ** max(k - 1, 0)"),
        *weights_are("np.float64(gamma) ** (k - 1)", "np.float64(gamma) ** -k", "gamma**-k", "gamma ** (k - 1)"),
        *return_is(
            "r - gamma * G",
            "r + gamma + G",
            "gamma * r + (1 - gamma) * G",
            "sum((gamma * rest) ** np.arange(len(rest)))",
        ),
    ),
    _mistake(
        "future-counted-twice",
        "adds the new return to the later one",
        "The discounted later return is already a part of the new one, which replaces it.",
        *return_is("G + r + gamma * G"),
    ),
    _mistake(
        "reward-not-return",
        "uses each reward by itself, without those that follow",
        "A return adds up everything from that step to the end of the episode.",
        *return_is("r", "gamma**t * r", "gamma * r", "gamma ** (len(rest) - 1) * r"),
    ),
    _mistake(
        "looks-one-step-ahead",
        "adds only the next reward",
        "What follows a step is the next return, which holds all the later rewards.",
        *return_is("r + gamma * rest[1:2].sum()"),
    ),
    _mistake(
        "sums-the-past",
        "accumulates the rewards forwards",
        "That adds up what came before each step. A return is what comes after it, so it is built from the end.",
        FORWARDS,
        FORWARDS + return_is("G + gamma**t * r")[0],
        FORWARDS + result_is("returns[::-1]")[0],
    ),
    _mistake(
        "returns-reversed",
        "has the returns in reverse order",
        "They are computed from the last step to the first, but entry t must belong to step t.",
        *result_is("returns[::-1]"),
    ),
    _mistake(
        "starts-one-step-late",
        "leaves each step's own reward out of its return",
        "Step t already holds the reward that the formula calls R(t+1), so that is where the return from t begins.",
        *weights_are("(k > 0) * gamma ** max(k - 1, 0)", "(k > 0) * gamma**k"),
    ),
    _mistake(
        "last-reward-dropped",
        "leaves out the last reward",
        "The end takes away the future, but the step that reaches it is still paid. Check the bounds of your loop.",
        Edit(BACKWARDS, "range(len(rewards) - 2, -1, -1)"),
        *weights_are("(k == 0 or k < len(rest) - 1) * gamma**k"),
    ),
    _mistake(
        "last-reward-twice",
        "counts the last reward twice",
        "Nothing follows the last step, so the return after it is 0.",
        Edit("G = 0.0", "G = rewards[-1]"),
    ),
    _mistake(
        "one-return-for-all",
        "gives every step the return of the whole episode",
        "Rewards that came before a step are no part of its return.",
        *result_is("np.full(len(rewards), G)", "np.full(len(rewards), float(sum(rewards)))"),
    ),
    _mistake(
        "last-reward-only",
        "counts only the episode's last reward",
        "That is enough for a game that pays at the end, but in general any step can pay.",
        *return_is("gamma ** (len(rest) - 1) * rest[-1]", "rest[-1]"),
    ),
    _mistake(
        "return-averaged",
        "divides each return by the number of rewards in it",
        "A return is a discounted sum, not a mean.",
        *weights_are("gamma**k / len(rest)"),
    ),
    _mistake(
        "divides-by-discount",
        "divides by a power of γ",
        "That fails at γ = 0, where each return is just the reward. Working backwards needs no division.",
        *weights_are("gamma ** (t + k) / np.float64(gamma) ** t", "gamma ** (t + k) / gamma**t"),
    ),
    _mistake(
        "total-not-cleared",
        "carries one step's total over into the next step's sum",
        "If you add up each return separately, each sum must start from 0.",
        FORWARDS + return_is("G + gamma ** np.arange(len(rest)) @ rest")[0],
    ),
    _mistake(
        "past-included",
        "includes the rewards from before each step",
        "The sum for time t starts at step t.",
        *return_is("sum(gamma ** (k - t) * each for k, each in enumerate(rewards))"),
    ),
    _mistake(
        "wrong-position",
        "reads a reward or a return at the wrong position",
        "Follow your indices by hand on three rewards. In Python, position −1 is the last item, and raises no error.",
        *return_is(
            "rewards[t - 1] + gamma * G", "r + gamma * returns[t - 1]", "r * sum(gamma ** np.arange(len(rest)))"
        ),
        *return_is("sum(gamma**k * rewards[k] for k in range(len(rest)))", "r + gamma * returns[-1]"),
        *result_is("np.roll(returns, 1)"),
    ),
    _mistake(
        "starts-from-one",
        "starts the running return from 1",
        "Nothing follows the last step, so the return after it is 0.",
        Edit("G = 0.0", "G = 1.0"),
    ),
    _mistake(
        "reads-past-the-end",
        "reads beyond the end of a list",
        "The last step has no later return to look up, and `rewards[t]` is already the formula's R(t+1).",
        Raises(r"^IndexError: (list index out of range|index \d+ is out of bounds)[^\n]*\n.*\+ ?1\]"),
    ),
    CARET,
]

FIRST_RETURN_MISSED = Edit(BACKWARDS, "range(len(rewards) - 1, 0, -1)")
WHOLE_RETURNS = (
    Edit("returns[t] = G", "returns[t] = int(G)"),
    Edit("returns[t] = G", "returns[t] = G = int(G)"),
)

DISCOUNTED_RETURNS = [
    *RETURN_MISTAKES,
    Mistake(
        "first-step-skipped",
        "never reaches the first step",
        "A range stops just short of its second argument, also when it counts down.",
        FIRST_RETURN_MISSED,
        *result_is("returns[1:]"),
    ),
    Mistake(
        "last-step-skipped",
        "gives no return for the last step",
        "There is one return for each reward, and the last is just that reward.",
        *result_is("returns[:-1]"),
        Edit(BACKWARDS, "range(len(rewards) - 2, -1, -1)", "return returns", "return returns[:-1]"),
    ),
    Mistake(
        "first-return-only",
        "returns the return from the first step alone",
        "The statement asks for one return for each step, so keep them all.",
        *result_is("G", "returns[:1]"),
    ),
    Mistake(
        "extra-return",
        "includes the 0 that follows the end",
        "It is a good place to start from, but there is one return for each reward.",
        *result_is("np.append(returns, 0)"),
    ),
    Mistake(
        "returns-standardised",
        "shifts and scales the returns",
        "Some programs do that before training a network. Values need the returns as they are.",
        *result_is(*(f"(returns - returns.mean()) / (returns.std() + {tiny})" for tiny in (0, 1e-8))),
    ),
    Mistake(
        "position-by-value",
        "finds a reward's position by searching for its value",
        "`index` finds the first equal item, and rewards repeat. Keep count of the position as you go.",
        *result_is("returns[[list(rewards).index(r) for r in rewards]]"),
        *return_is("sum(gamma ** list(rest).index(later) * later for later in rest)"),
    ),
    Mistake(
        "assigns-to-empty-list",
        "assigns to a position that its list does not have yet",
        "A list does not grow by assignment. Make it full length first, or add to it.",
        Raises("^IndexError: list assignment index"),
    ),
    updates.RETURNS_EARLY.shown_by(
        Edit("returns[t] = G", "returns[t] = G\nbreak"), Edit("returns[t] = G", "return [G]")
    ),
    updates.INTEGER_ARRAY.shown_by(
        *WHOLE_RETURNS,
        *(
            Edit("np.zeros(len(rewards))", "np.zeros_like(rewards)", "returns[t] = G", f"returns[t] = G{reread}")
            for reread in ("", "\nG = returns[t]")
        ),
    ),
    updates.ROUNDS.shown_by(*result_is(*(f"returns.round({digits})" for digits in (1, 2, 3)))),
]
