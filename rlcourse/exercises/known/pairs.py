"""Known mistakes in `first_visit_q` and `sarsa_lambda_replay`.

Their references are those of lessons 03 and 05, run on pairs. So in the edits a state is a pair, V is Q flattened,
and W is the width of Q.
"""

import re

from rlcourse.exercises.known import mean_returns, q_updates, td, td_error, traces
from rlcourse.exercises.known.borrowing import ONE_STEP, TAKES_THE_MAX, borrowed
from rlcourse.exercises.known.mean_returns import COUNT, COUNTED, values_are
from rlcourse.exercises.known.q_updates import AT_END, SAME_ACTION, next_value_is
from rlcourse.exercises.known.visits import NEXT_STATE, visits_are
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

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
PAIR_WORDS = {
    "state": "pair",
    "states": "pairs",
    "States": "Pairs",
    "V": "Q",
    "TD(0)": "SARSA",
    "TD(1)": "SARSA(1)",
    "TD(λ)": "SARSA(λ)",
}


def about_pairs(mistake: Mistake) -> Mistake:
    """Reworded for Q, unless it is about the fields of a step or the end of an episode."""
    if re.search("field|action|termina|ended|float", mistake.does + mistake.why):
        return mistake
    does, why = (
        re.sub(r"TD\(.\)|\w+", lambda w: PAIR_WORDS.get(w[0], w[0]), text) for text in (mistake.does, mistake.why)
    )
    return Mistake(mistake.name, does, why, *mistake.versions)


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
        Edit("V[step.state]", "V[step.action]", RESHAPE, f"{RESHAPE}[[0] * n_states]"),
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
        "step-found-by-value",
        "finds a step's place in the episode by searching for it",
        "`index` finds the first equal step, and an agent can make the same step twice. Count the steps as you go.",
        Edit(NEXT_ACTION, "steps[steps.index(each) + 1].action if t + 1 < len(steps) else 0"),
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
