"""Known mistakes in the λ-return: as a weighted sum, as a recursion and as a sum of TD errors."""

from rlcourse.exercises.known import td_error, updates
from rlcourse.exercises.known.windows import (
    CUT_AS_END,
    POWER_BRACKETS,
    RETURN_MISTAKES,
    STARTS_LATE,
    T_IGNORED,
    WINDOW_TOO_LONG,
)
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, Version, through
from rlcourse.reference.traces import lambda_returns
from rlcourse.validation import Floats
from rlcourse.worlds import Episode

COUNT = "N = len(episode) - t"
WEIGHT = "(1 - lam) * lam ** (n - 1)"
LEFTOVER = "lam ** (N - 1)"
SHORTER = "n_step_return(episode, t, n, V, gamma)"
LONGEST = "n_step_return(episode, t, N, V, gamma)"
RETURN = f"return shorter + {LEFTOVER} * {LONGEST}"
RECURSION = "episode[t].reward + gamma * ((1 - lam) * estimate + lam * later)"


def weights_are(weight: str = WEIGHT, leftover: str = LEFTOVER) -> Edit:
    """Other weights for the shorter returns, and for the longest."""
    return Edit(WEIGHT, f"({weight})", LEFTOVER, f"({leftover})")


def by_recursion(episode: Episode, t: int, lam: float, V: Floats, gamma: float) -> float:
    return lambda_returns(episode, lam, V, gamma)[t]


def recursion_is(*formulas: str) -> list[Version]:
    """G(t) by other formulas in `r`, the next state's `estimate` and the `later` return."""
    edits = (Edit(RECURSION, formula.replace("r +", "episode[t].reward +")) for formula in formulas)
    return through(by_recursion, *edits)


def errors_weighted(weight: str, start: str = "V[episode[t].state]") -> Edit:
    """`start` plus the TD errors from step t on, of which number `k` has this weight."""
    delta = "(s.reward + gamma * value_after(V, s) - V[s.state])"
    return Edit(RETURN, f"return {start} + sum({weight} * {delta} for k, s in enumerate(episode[t:]))")


LAMBDA_RETURN = [
    Mistake(
        "leftover-weight-missing",
        "does not give the longest return all the weight that is left",
        "It stands for itself and for every larger n. Without their weights, the total is less than 1.",
        weights_are(leftover=f"(1 - lam) * {LEFTOVER}"),
        weights_are(leftover="0"),
    ),
    Mistake(
        "infinite-sum-cut-short",
        "adds up a fixed number of terms of the infinite sum",
        "The nearer λ is to 1, the more weight lies beyond them, and at 1 all of it does. Use the finite form.",
        *(weights_are(leftover=f"{LEFTOVER} - lam**{terms}") for terms in (49, 50, 99, 100, 1000)),
    ),
    Mistake(
        "weights-rescaled",
        "scales all the weights up so that they add to 1",
        "The weight that is left over belongs to the longest return alone, because every larger n gives that return.",
        weights_are("lam ** (n - 1) / sum(lam**k for k in range(N))", f"{LEFTOVER} / sum(lam**k for k in range(N))"),
        weights_are(f"{WEIGHT} / (1 - lam**N)", f"(1 - lam) * {LEFTOVER} / (1 - lam**N)"),
        weights_are(f"{WEIGHT} / np.float64(1 - lam**N)", f"(1 - lam) * {LEFTOVER} / np.float64(1 - lam**N)"),
    ),
    Mistake(
        "divides-by-zero",
        "divides by something that can be 0",
        "λ and γ may each be 0 or 1, and there may be just one step left. The weights need no division.",
        Raises(r"^ZeroDivisionError: (float )?division"),
        weights_are(leftover=f"(1 - lam) * {LEFTOVER} / np.float64(1 - lam)"),
    ),
    Mistake(
        "averaged-twice",
        "divides the weighted sum by the number of returns",
        "The weights add up to 1, so their sum is an average already.",
        weights_are(f"{WEIGHT} / N", f"{LEFTOVER} / N"),
        weights_are(f"{WEIGHT} / (N - 1)"),
    ),
    Mistake(
        "weight-power",
        "raises λ to the wrong power in the weights",
        "The one-step return weighs just 1 − λ, and each longer one λ times as much as the one before.",
        *(weights_are(f"(1 - lam) * {power}") for power in ("lam**n", "lam ** (n - 2)", "lam * (n - 1)", "lam")),
        weights_are("(1 - lam) * lam ** (t + n - 1)"),
        weights_are("(1 - lam) * lam**n", "lam**N"),
        weights_are("(1 - lam) * lam**n", "(1 - lam) * lam**N"),
        weights_are("(1 - lam) * lam ** (t + n - 1)", "lam ** (t + N - 1)"),
    ),
    Mistake(
        "longest-counted-twice",
        "counts the longest return more than once",
        "It is added once, with all the weight that is left over. Does your loop reach it too, or add it each time?",
        Edit("range(1, N)", "range(1, N + 1)"),
        Edit("range(1, N)", "range(1, len(episode))"),
        weights_are(leftover=f"(N - 1) * {LEFTOVER}"),
    ),
    Mistake(
        "leftover-weight-wrong",
        "gives the longest return the wrong weight",
        "It gets what the shorter returns leave, which depends on the steps from t on. Do your weights add up to 1?",
        *(
            weights_are(leftover=leftover)
            for leftover in ("lam**N", "lam ** (N - 2)", "lam ** (t + N - 1)", "lam", "1", "1 - lam", "1 - lam**N")
        ),
    ),
    Mistake(
        "return-left-out",
        "leaves out one of the n-step returns",
        "There is one for each step from t to the last, that one included. Check where your loop starts and stops.",
        Edit("range(1, N)", "range(1, N - 1)"),
        Edit("range(1, N)", "range(2, N)"),
        Edit(COUNT, "N = max(len(episode) - t - 1, 1)"),
        Edit(COUNT, f"{COUNT} - 1"),
        Edit(LONGEST, "n_step_return(episode, t, N - 1, V, gamma)"),
    ),
    Mistake(
        "lambda-swapped",
        "swaps λ and 1 − λ",
        "λ is the share that is passed on to longer returns, so λ = 0 must give the TD target.",
        Edit(COUNT, f"{COUNT}\nlam = 1 - lam"),
        weights_are("lam * (1 - lam) ** (n - 1)"),
    ),
    Mistake(
        "weights-not-normalised",
        "leaves out the factor 1 − λ",
        "The powers of λ alone add up to more than 1, and a target must be an average.",
        weights_are("lam ** (n - 1)"),
        *recursion_is("r + gamma * (estimate + lam * later)"),
    ),
    Mistake(
        "factor-repeated",
        "applies the factor 1 − λ more than once",
        "Each of the shorter returns gets that factor exactly once.",
        weights_are("(1 - lam) ** (N - n) * lam ** (n - 1)"),
        weights_are("((1 - lam) * lam) ** (n - 1)"),
        weights_are("(1 - lam) ** 2 * lam ** (n - 1)"),
    ),
    Mistake(
        "gamma-lambda-mixed",
        "mixes up γ and λ",
        "γ discounts rewards inside each return. λ only shares out the weight among the returns.",
        Edit(COUNT, f"{COUNT}\nlam *= gamma"),
        Edit(COUNT, f"{COUNT}\nlam = gamma"),
        Edit(COUNT, f"{COUNT}\ngamma = lam"),
        Edit(COUNT, f"{COUNT}\nlam, gamma = gamma, lam"),
        weights_are("(1 - lam) * (gamma * lam) ** (n - 1)"),
        weights_are("(1 - lam) * (gamma * lam) ** (n - 1)", "(gamma * lam) ** (N - 1)"),
        weights_are("(1 - lam) * gamma ** (n - 1)"),
        weights_are(leftover="gamma ** (N - 1)"),
    ),
    Mistake(
        "weights-reversed",
        "gives the weights to the returns in reverse order",
        "The first weight belongs to the one-step return, and what is left over to the longest.",
        Edit(SHORTER, SHORTER.replace(" n,", " N + 1 - n,"), LONGEST, LONGEST.replace(" N,", " 1,")),
        weights_are("(1 - lam) * lam ** (N - n)"),
    ),
    Mistake(
        "lambda-ignored",
        "gives the same result whatever λ is",
        "λ sets the weights: 0 puts them all on the one-step return, and 1 on the longest.",
        weights_are("1 / N", "1 / N"),
        weights_are("0", "1"),
        Edit(COUNT, "N = 1"),
    ),
    Mistake(
        "one-term-only",
        "keeps only one of the shorter returns, or none",
        "Every weighted return is added to the total. Look for `=` in place of `+=`, and at the indentation.",
        weights_are(f"{WEIGHT} * (n == N - 1)"),
        weights_are("0"),
        weights_are(f"{WEIGHT} * (n == 1)", "N == 1"),
    ),
    Mistake(
        "wrong-returns-averaged",
        "puts the wrong returns under the weights",
        "The weight for n goes with the n-step return, always from the same step t.",
        Edit(SHORTER, "n_step_return(episode, t, 1, V, gamma)"),
        Edit(SHORTER, "n_step_return(episode, t + n - 1, 1, V, gamma)"),
        Edit(SHORTER, "n_step_return(episode, t, t + n, V, gamma)"),
        Edit(SHORTER, "n_step_return(episode, t + n, n, V, gamma)"),
    ),
    POWER_BRACKETS.shown_by(
        Edit(f"{WEIGHT} * {SHORTER}", f"1 - lam * lam ** (n - 1) * {SHORTER}"),
        Edit(f"{WEIGHT} * {SHORTER}", f"(1 - lam) * lam**n - 1 * {SHORTER}"),
        Edit(LEFTOVER, "lam**N - 1"),
        weights_are("(1 - lam) * (lam**n - 1)"),
    ),
    Mistake(
        "longest-return-wrong",
        "builds the longest return differently from the others",
        "It is an n-step return too: all the rewards that are left, discounted, and after a cut an estimate.",
        *(Edit(LONGEST, other) for other in ("sum(s.reward for s in episode[t:])", "episode[-1].reward", "1")),
    ),
    Mistake(
        "longest-from-the-loop",
        "takes the longest return from its loop over the shorter ones",
        "That loop stops one short of it, and does not run at all when one step is left.",
        Edit(RETURN, f"if N == 1: raise UnboundLocalError\n{RETURN}", "t, N, V", "t, N - 1, V"),
    ),
    Mistake(
        "recursion-runs-forwards",
        "runs the recursion forwards in time",
        "Each λ-return is built from the next one, so the recursion starts at the last step.",
        Edit(
            RETURN,
            "G = V[episode[-1].next_state]\n"
            "for s in episode[t:]:\n"
            "    G = s.reward + gamma * ((1 - lam) * V[s.next_state] + lam * G) * (not s.terminated)\n"
            "return G",
        ),
    ),
    Mistake(
        "errors-without-estimate",
        "returns the gap between the λ-return and the present estimate",
        "The TD errors add up to that gap. The λ-return itself is a target, with nothing subtracted.",
        errors_weighted("(gamma * lam) ** k", start="0"),
    ),
    Mistake(
        "error-weights-wrong",
        "gives the TD errors the wrong weights",
        "The first error counts in full, and each later one γλ times as much as the one before.",
        *map(errors_weighted, ("(gamma * lam) ** (k + 1)", "(gamma * lam) ** (t + k)", "gamma * lam**k")),
    ),
    STARTS_LATE.shown_by(Edit(COUNT, f"t += 1\nif t == len(episode): return V[episode[-1].next_state]\n{COUNT}")),
    WINDOW_TOO_LONG,
    T_IGNORED.shown_by(
        Edit(COUNT, f"t = 0\n{COUNT}"),
        Edit("n_step_return(episode, t, ", "n_step_return(episode, 0, "),
        Edit(LONGEST, "n_step_return(episode, 0, len(episode), V, gamma)"),
    ),
    *RETURN_MISTAKES,
    CUT_AS_END.shown_by(*through(by_recursion, Edit("else estimate", "else 0.0"))),
    td_error.BOOTSTRAPS_AFTER_END.shown_by(
        *through(by_recursion, Edit("else estimate", "else 0.0", td_error.FUTURE, "V[step.next_state]"))
    ),
    td_error.OWN_STATE.shown_by(
        *recursion_is("r + gamma * ((1 - lam) * V[episode[t].state] + lam * later) * (not episode[t].terminated)")
    ),
    td_error.NO_DISCOUNT.shown_by(
        Edit(LONGEST, "n_step_return(episode, t, N, V, 1.0)"),
        errors_weighted("lam**k"),
        *recursion_is(
            "r + gamma * (1 - lam) * estimate + lam * later", "r + (1 - lam) * estimate + gamma * lam * later"
        ),
    ),
    updates.ROUNDS.shown_by(
        *(Edit(RETURN, f"return round({RETURN.removeprefix('return ')}, {digits})") for digits in (1, 2, 3))
    ),
]
