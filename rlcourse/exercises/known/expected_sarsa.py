"""Known mistakes in the Expected SARSA update."""

from rlcourse.exercises.known import q_updates, td_error
from rlcourse.exercises.known.borrowing import ONE_STEP, TAKES_THE_MAX, borrowed
from rlcourse.exercises.known.q_updates import BEST_NEXT, SAME_ACTION, next_value_is
from rlcourse.exercises.mistakes import Edit, Mistake

EXPECTED = "expected_value(Q[step.next_state], epsilon)"
MIXTURE = "return (1 - epsilon) * best_value(q_values) + epsilon * sum(q_values) / len(q_values)"


def expectation_is(*formulas: str) -> list[Edit]:
    """By other formulas in the row `q`, its length `n`, its `top` value, the number of `ties` for that, and `e`."""
    names = "q, n, top, e = q_values, len(q_values), q_values.max(), epsilon\nties = (q == top).sum()"
    return [Edit(MIXTURE, f"{names}\nreturn {formula}") for formula in formulas]


def _chances(name: str, does: str, why: str, *formulas: str) -> Mistake:
    return Mistake(name, does, why, *expectation_is(*formulas))


EXPECTED_SARSA_UPDATE = [
    TAKES_THE_MAX.shown_by(*expectation_is("top")),
    _chances(
        "epsilon-not-shared",
        "gives every action the chance ε",
        "ε is the chance of exploring at all, shared equally among the actions. The chances must add up to 1.",
        "(1 - e) * top + e * q.sum()",
        "(1 - e) * top + e * (q.sum() - top)",
        "(1 - e) * top + e * q[q < top].sum()",
        "(1 - e + e / n) * top + e * (q.sum() - top)",
        "(1 - e) * top * ties + e * q[q < top].sum()",
        "(1 - e) * top * ties + e * q.sum()",
    ),
    _chances(
        "ties-overcounted",
        "gives each of the tied best actions the whole greedy share",
        "There is only 1 − ε to go round, so the best actions must share it.",
        "(1 - e) * top * ties + e * q.mean()",
    ),
    _chances(
        "explores-non-greedy-only",
        "spreads ε over the other actions only",
        "An exploring draw is from all the actions, the best ones included.",
        "(1 - e) * top + e * (q.sum() - top) / (n - 1)",
        "(1 - e) * top + e * q[q < top].sum() / max(n - ties, 1)",
        "(1 - e) * top + e * (q[q < top].mean() if ties < n else top)",
        "(1 - e) * top * ties + e * q[q < top].sum() / (n - 1)",
    ),
    _chances(
        "chances-do-not-add-up",
        "weighs the next actions by chances that do not add up to 1",
        "Each action has ε / n from exploring, and the best have 1 − ε between them on top of that.",
        "(1 - e) * top + e * (q.sum() - top) / n",
        "(1 - e) * top + e * q[q < top].sum() / n",
        "(1 - e) * top * ties + e * q[q < top].sum() / n",
        "top + e * q.mean()",
        "(1 - e) * top",
        "e * q.mean()",
        "(1 - e) * top + q.mean()",
        "(1 - e) * top + e * q.sum() / (n - 1)",
        "(1 - e + e / n) * top + e * q.mean()",
        "(1 - e + e / n) * top",
        "(1 - e - e / n) * top + e * (q.sum() - top) / n",
        "(1 - e) * top - e * q.mean()",
        "(1 - e + e / n) * top + e * q[q < top].sum() / n",
        "e * top + e * q.mean()",
    ),
    _chances(
        "epsilon-inverted",
        "takes ε as the chance of being greedy",
        "ε is the chance of exploring.",
        "e * top + (1 - e) * q.mean()",
    ),
    _chances(
        "policy-ignored",
        "weighs all the next actions alike",
        "That values a random policy. An ε-greedy one favours the best action.",
        "q.mean()",
        "q.sum()",
    ),
    _chances(
        "averaged-twice",
        "divides the weighted sum by the number of actions",
        "The chances add up to 1, so the weighted sum is already the average.",
        "((1 - e) * top + e * q.mean()) / n",
        "(1 - e) * top + e * q.mean() / n",
    ),
    _chances(
        "terms-not-added",
        "keeps only one of the weighted values",
        "An expectation is the sum of them all. Look for an `=` that overwrites, or a max.",
        "((e / n + (1 - e) * (np.arange(n) == q.argmax())) * q).max()",
        *(f"(e / n + (1 - e) * {share}) * q[-1]" for share in ("(q.argmax() == n - 1)", "(q[-1] == top) / ties")),
    ),
    Mistake(
        "wrong-number-of-actions",
        "shares ε among the wrong number of actions",
        "There are as many actions as a row of `Q` has entries, and `len(Q)` counts the states.",
        *expectation_is("(1 - e) * top + e * q.sum() / 4", "(1 - e) * top + e * q.sum() / 2"),
        *next_value_is(
            EXPECTED,
            *(f"(1 - epsilon) * {BEST_NEXT} + epsilon * Q[step.next_state].sum() / {n}" for n in ("len(Q)", "Q.size")),
        ),
        Edit(
            "future = ",
            "row, p = Q[step.next_state], np.full(len(Q), epsilon / len(Q))\nfuture = ",
            EXPECTED,
            "np.add.at(p, row.argmax(), 1 - epsilon) or p @ row",
        ),
    ),
    Mistake(
        "greedy-elsewhere",
        "gives the greedy share to the wrong action",
        "It goes to the action that is best in the next state, whatever is best or was taken in the state just left.",
        *(
            Edit(EXPECTED, f"(1 - epsilon) * Q[step.next_state, {best}].mean() + epsilon * Q[step.next_state].mean()")
            for best in (
                "Q[step.state].argmax()",
                "Q[step.state] == Q[step.state].max()",
                "step.action",
                "Q[step.next_state].argmin()",
            )
        ),
    ),
    Mistake(
        "epsilon-fixed",
        "has another number where ε belongs",
        "Use the `epsilon` that you are given.",
        *(Edit(", epsilon)", f", {other})") for other in ("0.1", "0.2", "alpha", "gamma")),
    ),
    *(
        ONE_STEP[name].shown_by(*expectation_is(f"(1 - e) * {top} + e * q.mean()"))
        for name, top in (("argmax-not-max", "q.argmax()"), ("max-from-zero", "max(top, 0)"))
    ),
    td_error.OWN_STATE.shown_by(
        Edit("(Q[step.next_state], ", "(Q[step.state], "),
        Edit(EXPECTED, "(1 - epsilon) * Q[step.state, Q[step.next_state].argmax()] + epsilon * Q[step.state].mean()"),
    ),
    Mistake(
        "discount-misplaced",
        "discounts only a part of the expectation",
        "All the next values lie one step ahead, so γ multiplies their whole weighted sum. Check your brackets.",
        *(
            Edit("gamma * future", f"future - (1 - gamma) * (not step.terminated) * {discounted}")
            for discounted in (f"(1 - epsilon) * {BEST_NEXT}", "epsilon * Q[step.next_state].mean()")
        ),
    ),
    SAME_ACTION.shown_by(*next_value_is(EXPECTED, "Q[step.next_state, step.action]")),
    *borrowed(q_updates.Q_LEARNING_UPDATE, BEST_NEXT, "row-for-number"),
    Mistake(
        "row-for-number",
        "has a whole row where one number is needed",
        "Weigh the next state's values by their chances, and then add them up.",
        *ONE_STEP["row-for-number"].versions,
    ),
]
