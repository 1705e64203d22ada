"""Known mistakes in the exercises of 07_control. Most are those of earlier lessons, made on pairs or on two tables."""

import re
from collections.abc import Sequence

from rlcourse.call_graph import Function
from rlcourse.exercises.known import mean_returns, q_updates, td, td_error, traces, updates
from rlcourse.exercises.known.mean_returns import COUNT, COUNTED, values_are
from rlcourse.exercises.known.q_updates import AT_END, BEST_NEXT, ENTRY, SAME_ACTION, UPDATE, next_value_is
from rlcourse.exercises.known.returns import CARET
from rlcourse.exercises.known.visits import NEXT_STATE, visits_are
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, edited
from rlcourse.reference.control import double_q_update
from rlcourse.validation import Floats
from rlcourse.worlds import Step


def borrowed(mistakes: Sequence[Mistake], *unfit: str) -> list[Mistake]:
    """Another exercise's mistakes, less their pointers to its headings, and less the `unfit` names and edits."""
    kept = [
        mistake.shown_by(*(v for v in mistake.versions if not (callable(v) or any(text in repr(v) for text in unfit))))
        for mistake in mistakes
    ]
    return [mistake for mistake in kept if mistake.versions and mistake.name not in unfit]


def about_pairs(mistake: Mistake) -> Mistake:
    """Reworded for Q, unless it is about the fields of a step or the end of an episode."""
    if re.search("field|action|termina|ended|float", mistake.does + mistake.why):
        return mistake
    words = {"state": "pair", "states": "pairs", "States": "Pairs", "V": "Q"}
    does, why = (re.sub(r"\w+", lambda w: words.get(w[0], w[0]), text) for text in (mistake.does, mistake.why))
    return Mistake(mistake.name, does, why, *mistake.versions)


ONE_STEP = {mistake.name: mistake for mistake in q_updates.Q_LEARNING_UPDATE}
TAKES_THE_MAX = Mistake(
    "q-learning-target",
    "bootstraps from the best next action alone",
    "That is Q-learning's target, which values the greedy policy. This one values the policy that is followed.",
)

# In the edits of lessons 03 and 05 a state is now a pair, and V is Q flattened. These name the width of Q, as W.

WIDTH = Edit(
    "state, action, reward, next_state, terminated = step",
    "global W\nW = width\nstate, action, reward, next_state, terminated = step",
)
ROW = "slice(step.state // W * W, step.state // W * W + W)"
NEXT_ACTION = "steps[t + 1].action if t + 1 < len(steps) else 0"
RESHAPE = ".reshape(n_states, n_actions)"
BY_STATE = Edit("Step(state * width + action", "Step(state * width")
DICT_KEY = Mistake(
    "key-missing",
    "looks something up in a dict before it has an entry",
    "A plain dict starts empty, and the first try of a pair finds nothing there.",
    Raises("^KeyError"),
)


def stored_at(place: str) -> Edit:
    return Edit("V[step.state]", f"V.reshape(-1, W)[{place}]", "counts[step.state]", f"counts.reshape(-1, W)[{place}]")


_FIRST_VISIT_Q = [
    Mistake(
        "first-visit-by-state",
        "counts a step only if its state, or its action, is new to the episode",
        "Q has an entry for each pair. A new action in a state that was seen before is still that pair's first try.",
        *visits_are(*(f"step.state {op} W not in [s {op} W for s in states[:t]]" for op in ("//", "%"))),
        *visits_are(
            *(
                f"step.state // W not in np.array(states[:t]) // W {op} step.action not in np.array(states[:t]) % W"
                for op in ("and", "or")
            )
        ),
        *visits_are("step.state // W not in [s // W for s in states[t + 1 :]]"),
    ),
    Mistake(
        "first-visit-by-step",
        "takes a try as new if its reward or its outcome is new",
        "Whether a try is the first depends on the state and the action alone.",
        *(
            Edit(COUNTED, f"if {key.format('step')} not in [{key.format('s')} for s in episode[:t]]:")
            for key in ("{0}[:3]", "({0}[:3], {0}.next_state // W, {0}.terminated)")
        ),
    ),
    Mistake(
        "counts-by-state",
        "shares one count between several pairs",
        "Each action in each state is averaged over its own returns, so it needs a count of its own.",
        *values_are("sum(Gs) / counts.reshape(-1, W)[s // W].sum()"),
        Edit(COUNT, f"counts[{ROW}] += 1"),
        Edit("counts[step.state]", "counts[step.action]"),
        Raises("^ValueError: setting an array element"),
    ),
    Mistake(
        "action-ignored",
        "credits a return to the state, whichever action was taken",
        "A return is a sample for the one action that began it. `Q[state]` is a whole row.",
        *(BY_STATE + Edit(RESHAPE, RESHAPE + shape) for shape in ("[:, 0]", "[:, [0] * n_actions]")),
        Edit("V[step.state]", f"V[{ROW}]", "counts[step.state]", f"counts[{ROW}]"),
        Edit("V[step.state]", f"V[{ROW}]"),
    ),
    Mistake(
        "rows-shared",
        "keeps one and the same row for every state",
        "`[[0] * n] * m` repeats one list. Each state needs its own.",
        Edit("Step(state * width + action", "Step(action", RESHAPE, f"{RESHAPE}[[0] * n_states]"),
        *values_are(
            "np.mean(sum(credited[s % W :: W], []) or [0])", unvisited="np.mean(sum(credited[s % W :: W], []) or [0])"
        ),
    ),
    Mistake(
        "wrong-action",
        "credits a return to the action of another step",
        "A step's return begins with its own action, in the state that it left.",
        *(
            Edit("pair_step(each,", f"pair_step(each._replace(action=steps[{t}].action),")
            for t in ("t - 1", "0", "-1", "min(t + 1, len(steps) - 1)")
        ),
    ),
    NEXT_STATE.shown_by(
        Edit("Step(state * width", "Step(next_state * width"), stored_at("step.next_state // W, step.action")
    ),
    ONE_STEP["indices-swapped"].shown_by(Edit(RESHAPE, f"{RESHAPE}.T"), stored_at("step.action, step.state // W")),
    DICT_KEY,
]
FIRST_VISIT_Q = [
    *(mistake.after(WIDTH) for mistake in _FIRST_VISIT_Q),
    *map(
        about_pairs,
        borrowed(
            mean_returns.FIRST_VISIT_MC,
            "first-visit-by-step",
            "unvisited-left-out",
            "returns-indexed-by-state",
            "key-missing",
            "'step.action'",
            "next_state",
        ),
    ),
]

NEXT_ROW = "V.reshape(-1, W)[step.next_state // W]"
EVERY_PAIR = traces.EVERY_STATE + WIDTH


def next_pair_is_worth(*formulas: str) -> list[Edit]:
    return next_value_is("V[step.next_state]", *formulas)


_SARSA_LAMBDA = [
    td_error.BOOTSTRAPS_AFTER_END.shown_by(
        *(
            Edit(AT_END, f"{value} if step.terminated else ")
            for value in (f"{NEXT_ROW}[step.action]", f"{NEXT_ROW}.max()", f"{NEXT_ROW}[-1]")
        ),
        Edit(NEXT_ACTION, "steps[(t + 1) % len(steps)].action", AT_END, ""),
    ),
    TAKES_THE_MAX.shown_by(*next_pair_is_worth(f"{NEXT_ROW}.max()")),
    SAME_ACTION.shown_by(Edit(NEXT_ACTION, "each.action")),
    Mistake(
        "wrong-next-action",
        "bootstraps from other actions than the one that was taken next",
        "The next action of step t is the action of step t + 1.",
        *(Edit(NEXT_ACTION, action) for action in ("steps[t - 1].action", "0", "steps[min(1, len(steps) - 1)].action")),
        *next_pair_is_worth(f"{NEXT_ROW}.mean()"),
    ),
    Mistake(
        "looks-a-step-too-far",
        "takes the next state, or the terminated flag, from the following step",
        "The following step supplies its action, and nothing else.",
        *(
            Edit("pair_step(each,", f"pair_step(each._replace({field}=steps[min(t + 1, len(steps) - 1)].{field}),")
            for field in ("next_state", "terminated")
        ),
    ),
    td_error.OWN_STATE.shown_by(*next_pair_is_worth("V[step.state // W * W + step.next_state % W]")),
    Mistake(
        "traces-by-state",
        "keeps one trace for all the actions of a state",
        "Only the action that was taken has earned a share of the later errors, so each pair has its own trace.",
        Edit(traces.MARK, f"traces[{ROW}] += 1"),
        Edit(traces.MARK, f"traces[{ROW}] += 1", traces.UPDATE, f"{traces.UPDATE} * (state % W == step.action)"),
        Edit(
            traces.MARK,
            "traces[step.state // W] += 1\nV.reshape(-1, W)[:] += alpha * delta * traces[: len(V) // W]",
            traces.UPDATE,
            "pass",
        ),
        Raises("^IndexError: too many indices"),
    ),
    Mistake(
        "only-part-of-the-table",
        "updates or decays only one row or one column in a step",
        "Every pair that has a trace shares in each error, and every trace decays, wherever the agent is now.",
        *(
            Edit(line, f"if {test}: {line}")
            for line in (traces.UPDATE, traces.DECAY)
            for test in ("state // W == step.state // W", "state % W == step.action")
        ),
        traces.NO_DECAY + Edit(traces.MARK, f"traces[{ROW}] *= gamma * lam\n{traces.MARK}"),
    ),
    Mistake(
        "traces-cut",
        "clears traces in the middle of an episode",
        "Some other algorithms do, after an exploring step or on a return to a state. Here a trace only fades.",
        Edit(traces.MARK, f"own = traces[step.state]\ntraces[{ROW}] = 0\ntraces[step.state] = own + 1"),
        Edit(traces.MARK, f"traces *= V[step.state] == V[{ROW}].max()\n{traces.MARK}"),
    ),
    Mistake(
        "wrong-state-marked",
        "marks another pair than the one just tried",
        "The error tests the estimate for this step's state and action, so that is the trace to raise.",
        *(
            Edit(traces.MARK, f"traces[{pair}] += 1")
            for pair in ("step.next_state // W * W + step.action", "step.state // W * W + step.next_state % W")
        ),
    ),
    q_updates.WRONG_OLD.shown_by(Edit(td_error.ERROR, f"step.reward + gamma * future - V[{ROW}].max()")),
    td.END_STATE_WRITTEN.shown_by(Edit(traces.DELTA, f"{NEXT_ROW}[:] *= not step.terminated\n{traces.DELTA}")),
    Mistake(
        "no-step-after-the-last",
        "looks for a step after the last one",
        "The last step is terminal, so its target is the reward alone, and it needs no next action.",
        Raises("^IndexError: list index out of range"),
    ),
    DICT_KEY,
]
SARSA_LAMBDA_REPLAY = [
    *(mistake.after(EVERY_PAIR) for mistake in _SARSA_LAMBDA),
    *map(
        about_pairs,
        borrowed(
            traces.TD_LAMBDA,
            td.CUT_AS_END.name,
            td.CUT_DROPPED.name,
            "step and not step.terminated",
            "end-guessed-from-state",
            "state-used-as-value",
            "traces-wrong-length",
            "end-state-overwritten",
            "traces[step.action]",
        ),
    ),
    td.UNCHANGED.shown_by(Edit(traces.UPDATE, "pass")),
]

# Expected SARSA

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
            Edit(EXPECTED, f"(1 - epsilon) * Q[step.next_state, {action}] + epsilon * Q[step.next_state].mean()")
            for action in ("Q[step.state].argmax()", "step.action", "Q[step.next_state].argmin()")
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
    SAME_ACTION.shown_by(*next_value_is(EXPECTED, "Q[step.next_state, step.action]")),
    *borrowed(q_updates.Q_LEARNING_UPDATE, BEST_NEXT, "row-for-number"),
    Mistake(
        "row-for-number",
        "has a whole row where one number is needed",
        "Weigh the next state's values by their chances, and then add them up.",
        *ONE_STEP["row-for-number"].versions,
    ),
]

# Double Q-learning

JUDGED = "other[step.next_state, Q[step.next_state].argmax()]"
ROLES = "(Q1, Q2) if heads else (Q2, Q1)"


def on_either_side(mistake: Mistake) -> Mistake:
    """With a branch for heads and one for tails, a slip can be in just one of them."""

    def only(side: bool, edit: Edit) -> Function:
        return lambda *case: (edited(double_q_update, edit) if case[-1] == side else double_q_update)(*case)

    edits = [version for version in mistake.versions if isinstance(version, Edit)]
    return mistake.also(*(only(side, edit) for edit in edits for side in (True, False)))


def _judged(name: str, does: str, why: str, *formulas: str) -> Mistake:
    names = "own, theirs = Q[step.next_state], other[step.next_state]\nfuture = "
    return Mistake(name, does, why, *(Edit("future = ", names, JUDGED, formula) for formula in formulas))


def own_coin(Q1: Floats, Q2: Floats, step: Step, alpha: float, gamma: float, heads: bool) -> None:
    """Stands for any answer that is right for one side or the other, whichever it is told."""
    double_q_update(Q1, Q2, step, alpha, gamma, step.reward > 0)


DOUBLE_TARGETS = [
    _judged(
        "other-tables-max",
        "takes the other table's maximum",
        "Then that table both picks the action and values it, and the bias is back. The learning table picks.",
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
DOUBLE_Q_UPDATE = [
    Mistake(
        "coin-misread",
        "updates the wrong table",
        "`heads` decides: if it is true Q1 learns, and otherwise Q2. Toss no coin of your own.",
        *(Edit(ROLES, roles) for roles in ("(Q2, Q1) if heads else (Q1, Q2)", "Q1, Q2", "Q2, Q1")),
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
    *map(
        on_either_side,
        [*DOUBLE_TARGETS, *borrowed(q_updates.Q_LEARNING_UPDATE, BEST_NEXT, "row-for-number", "bad-index")],
    ),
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

# Softmax

WEIGHTS = "np.exp((q_values - best_value(q_values)) / temperature)"
NORMALISED = "weights / weights.sum()"


def _weighted(name: str, does: str, why: str, *formulas: str, result: str = NORMALISED) -> Mistake:
    """The weights by other formulas in the temperature `t` and the values `q`, with their max taken away or not."""
    edits = (
        Edit("weights = ", f"q, t = {q}, temperature\nweights = ", WEIGHTS, formula, NORMALISED, result)
        for formula in formulas
        for q in ("q_values - q_values.max()", "q_values")
    )
    return Mistake(name, does, why, *edits)


SOFTMAX = [
    Mistake(
        "overflows",
        "lets the exponentials overflow, or all fall to 0",
        "Taking the same number from every value changes no chance. Choose it so that the largest exponent is 0.",
        *(
            Edit(WEIGHTS, f"np.exp({x})")
            for x in (
                "q_values / temperature",
                "q_values / temperature - q_values.max()",
                "q_values / temperature - q_values.max() * temperature",
            )
        ),
        *(
            Edit("best_value(q_values)", x)
            for x in (
                "q_values.min()",
                "q_values.mean()",
                "max(0, *q_values)",
                "q_values.argmax()",
                "abs(q_values).max()",
                "-q_values.max()",
                "q_values[0]",
                "q_values.sum()",
            )
        ),
        Edit(WEIGHTS, "np.array([math.exp(q / temperature) for q in q_values])"),
        Edit(WEIGHTS, "np.exp(q_values / temperature)", NORMALISED, f"np.nan_to_num({NORMALISED})"),
        Raises("^(OverflowError|ZeroDivisionError)"),
    ),
    _weighted(
        "temperature-ignored",
        "is the same at every temperature",
        "Each value is divided by τ inside the exponential. Outside it, τ cancels. Check your brackets.",
        "np.exp(q)",
    ),
    Mistake(
        "temperature-ignored",
        "divides only the largest value by the temperature",
        "Every value is divided by τ. Check your brackets.",
        Edit(WEIGHTS, "np.exp(q_values - q_values.max() / temperature)"),
    ),
    _weighted(
        "temperature-multiplies",
        "multiplies by the temperature",
        "A high temperature must even the chances out, so it divides.",
        "np.exp(q * t)",
    ),
    _weighted(
        "prefers-the-worst",
        "gives the worst action the highest chance",
        "The weight must grow with the value. Check the sign in the exponent.",
        "np.exp(-q / t)",
        "np.exp(-(q - q.min()) / t)",
    ),
    _weighted(
        "no-exponential",
        "takes chances in proportion to the values themselves",
        "Values can be negative, and only their differences should matter. The exponential sees to both.",
        "q",
        "q - q.min()",
    ),
    _weighted(
        "wrong-base",
        "raises another number than e to the power",
        "That is softmax at another temperature.",
        "2 ** (q / t)",
        "10 ** (q / t)",
    ),
    _weighted(
        "values-rescaled",
        "divides the values by their max, or clips them",
        "That changes the gaps between them, and so the chances. Only subtracting is harmless.",
        "np.exp(q_values / q_values.max() / t)",
        "np.exp(q_values / abs(q_values).max() / t)",
        *(f"np.exp(np.clip(q_values / t, -{top}, {top}))" for top in (20, 50, 100, 500, 700)),
    ),
    *(
        _weighted(
            "not-normalised",
            "returns numbers that do not add up to 1",
            "Divide each weight by the sum of those very same weights.",
            "np.exp(q / t)",
            result=result,
        )
        for result in (
            "weights",
            "weights / len(q)",
            "weights.sum() / weights",
            "weights / weights.mean()",
            "weights / q_values.sum()",
            "weights / np.exp(q).sum()",
            "weights / np.exp(q.sum() / t)",
            "weights / weights.cumsum()",
            "weights / weights.sum() / t",
            "np.exp(q) / weights.sum()",
        )
    ),
    Mistake(
        "not-normalised",
        "takes the max away above the line, or below it, but not both",
        "Divide each weight by the sum of those very same weights.",
        Edit(NORMALISED, "weights / np.exp(q_values / temperature).sum()"),
        Edit(NORMALISED, "np.exp(q_values / temperature) / weights.sum()"),
    ),
    Mistake(
        "one-action-returned",
        "returns one action, or one chance",
        "The statement asks for the chance of every action.",
        Edit(NORMALISED, "weights.argmax()"),
        Edit(NORMALISED, "1 / weights.sum()"),
    ),
    updates.ROUNDS.shown_by(*(Edit(NORMALISED, f"({NORMALISED}).round({digits})") for digits in (2, 3))),
    Mistake(
        "one-number-at-a-time",
        "gives a whole array to a function that takes one number",
        "The functions of `math` do not work on arrays, and those of numpy do.",
        Raises(r"^TypeError: only [\w-]+ arrays can be converted|^AttributeError: 'float' object"),
    ),
    CARET,
]
