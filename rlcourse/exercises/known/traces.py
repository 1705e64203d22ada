"""Known mistakes in TD(λ), most of which hold for any function that keeps traces."""

from rlcourse.exercises.known import td, td_error, updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises
from rlcourse.reference import traces

DELTA = "delta = td_error(V, step, gamma)"
STATES = "for state in range(len(V)):"
MARK = "traces[step.state] += 1"
DUTCH_MARK = "traces[step.state] = (1 - alpha) * traces[step.state] + 1"
DECAY = "traces[state] *= gamma * lam"
NO_DECAY = Edit(DECAY, "pass")


def decay_is(*factors: str) -> list[Edit]:
    return [Edit(DECAY, f"traces[state] *= {factor}") for factor in factors]


def traces_kept(condition: str) -> Edit:
    """Each episode starts with the last one's traces, if its last `step` meets the condition."""
    carry = f"traces = kept = kept if step and {condition} else traces"
    return Edit(td.EPISODES, f"kept = step = None\n{td.EPISODES}", td.STEPS, f"{carry}\n{td.STEPS}")


def along_the_path(share: str, delta: str = "delta") -> Edit:
    """No table of traces: at step `t`, the state of each step `k` so far gets this share of the error."""
    update = f"for k in range(t + 1): V[episode[k].state] += alpha * {delta} * {share}"
    return Edit(td.STEPS, "for t, step in enumerate(episode):", STATES, f"{update}\nfor state in ():")


NOT_CLEARED = Mistake(
    "traces-not-cleared",
    "carries the traces over into the next episode",
    "What happens in a new episode owes nothing to the states of the last one, whether that ended or was cut.",
    traces_kept("True"),
    traces_kept("not step.terminated"),
)
RECOMPUTED = Mistake(
    "error-recomputed",
    "works out a different TD error for each state",
    "A step has one error. Compute it once, before any value moves, and share it out.",
)


def trace_mistakes(mark: str, change: str) -> list[Mistake]:
    """For a function that marks the state just left by `mark`, and adds `change` times its trace to each value."""
    update = f"V[state] += {change} * traces[state]"

    def update_is(*lines: str) -> list[Edit]:
        return [Edit(update, line) for line in lines]

    return [
        NOT_CLEARED,
        Mistake(
            "only-current-state",
            "updates only the state that it has just left",
            "Every state that has a trace shares in each error. So the update covers the whole table, and the traces "
            "must last from one step to the next.",
            *update_is(f"V[state] += {change} * traces[state] * (state == step.state)"),
            *decay_is("0"),
        ),
        Mistake(
            "replacing-traces",
            "sets the trace of the state just left to 1",
            "Those are replacing traces. Here a visit builds on what is left of the earlier visits.",
            Edit(mark, "traces[step.state] = 1"),
        ),
        Mistake(
            "first-visits-marked",
            "marks a state only on its first visit",
            "Every visit is owed a share of the later errors, so every visit raises the trace.",
            Edit(
                td.STEPS, f"seen = set()\n{td.STEPS}", mark, f"if step.state not in seen: {mark}\nseen.add(step.state)"
            ),
            Edit(mark, f"if traces[step.state] == 0: {mark}"),
        ),
        Mistake(
            "values-for-traces",
            "mixes up the table of values and the table of traces",
            "A visit and the decay act on the traces alone. A value moves only by its share of an error.",
            Edit(DECAY, "V[state] *= gamma * lam"),
            *(Edit(mark, mark.replace("traces", "V", count)) for count in {1, mark.count("traces")}),
            *update_is(f"V[state] += {change} * V[state]"),
        ),
        Mistake(
            "trace-not-in-dict",
            "looks up a state that its dict does not hold yet",
            "A state that has not been visited has the trace 0, but a plain dict has no entry for it.",
            Raises(r"^KeyError: (np.int64\()?\d"),
        ),
        Mistake(
            "decay-before-update",
            "shrinks the fresh mark before it is used",
            "The state just left takes the error at full strength. No decay comes between its mark and the update.",
            NO_DECAY + Edit(mark, f"{mark}\ntraces *= gamma * lam"),
        ),
        Mistake(
            "mark-after-update",
            "marks the state only after the update",
            "Then the state just left misses its own error, the one that it had most to do with.",
            *(
                Edit(mark, "pass", DECAY, f"{first}\n{second}")
                for late in [f"if state == step.state: {mark}"]
                for first, second in ((late, DECAY), (DECAY, late))
            ),
        ),
        Mistake(
            "decay-without-gamma",
            "decays the traces by λ alone",
            "An error that comes k steps later is also discounted k times, so γ belongs in the decay.",
            *decay_is("lam"),
        ),
        Mistake(
            "decay-without-lambda",
            "decays the traces by γ alone",
            "That is TD(1), whatever λ you are given.",
            *decay_is("gamma"),
        ),
        Mistake(
            "traces-never-decay",
            "never decays the traces",
            "They all shrink at every step. Is the decay inside the loop over steps, and is its result stored?",
            NO_DECAY,
        ),
        Mistake(
            "decay-wrong",
            "decays the traces by the wrong factor",
            "Each trace shrinks once in each step, by the product of γ and λ.",
            *decay_is("gamma * (1 - lam)", "1 - lam", "1 - gamma * lam", "alpha * lam", "gamma + lam", "gamma**lam"),
            *decay_is("(gamma * lam) ** 2", "1 + gamma * lam", "alpha * gamma", "alpha * gamma * lam"),
            Edit(DECAY, "traces *= gamma * lam"),
        ),
        Mistake(
            "some-traces-decay",
            "decays only some of the traces in a step",
            "Time passes for every state, visited or not, so all the traces shrink at every step.",
            *decay_is("gamma * lam if state == step.state else 1"),
            NO_DECAY + Edit(mark, f"traces[step.state] *= gamma * lam\n{mark}"),
            NO_DECAY + Edit(mark, f"traces[np.arange(len(V)) != step.state] *= gamma * lam\n{mark}"),
            *decay_is("gamma * lam if state == len(V) - 1 else 1"),
        ),
        Mistake(
            "wrong-state-marked",
            "marks other states than the one just left",
            "The error tests the estimate for the state where the step began, so that is the trace to raise.",
            *(Edit(mark, mark.replace("step.state", state)) for state in ("step.next_state", ":", "step.action")),
        ),
        Mistake(
            "traces-start-above-zero",
            "starts an episode with traces that are not 0",
            "No state has been visited yet, so none has earned a share of the first error.",
            *(
                Edit(td.STEPS, f"traces = {start} * {decayed}\n{td.STEPS}")
                for start in ("np.ones(len(V))", "V")
                for decayed in ("1", "gamma * lam")
            ),
        ),
        Mistake(
            "traces-cleared-early",
            "clears the traces before the last step's error has been shared out",
            "That error is often the only one with a reward in it. Clear them between episodes.",
            Edit(mark, f"traces *= not step.terminated\n{mark}"),
        ),
        Mistake(
            "traces-unused",
            "moves states by the same amount, whatever their traces",
            "A state's share of the error is in proportion to its trace.",
            *update_is(f"V[state] += {change}", f"V[state] += {change} * (traces[state] > 0)"),
            Edit(STATES, f"own = traces[step.state]\n{STATES}", update, f"V[state] += {change} * own"),
        ),
        Mistake(
            "shares-to-one-state",
            "gives every state's share to the state just left",
            "Each state's own value moves, by its own trace.",
            *update_is(f"V[step.state] += {change} * traces[state]"),
            Raises(r"^ValueError: setting an array element with a sequence.*\] *\+?="),
        ),
        RECOMPUTED.shown_by(
            *update_is(
                f"{DELTA}\n{update}",
                f"V[state] += ({change} + alpha * (V[step.state] - V[state])) * traces[state]",
            ),
            Edit(
                STATES, f"old = V[step.state]\n{STATES}", update, f"{update} + alpha * (old - V[state]) * traces[state]"
            ),
        ),
        Mistake(
            "state-left-out",
            "leaves a state out of the loop over states",
            "Any state can have a trace, the first and the last included.",
            *(Edit("in range(len(V))", f"in range({limits})") for limits in ("len(V) - 1", "1, len(V)")),
        ),
        Mistake(
            "traces-in-a-list",
            "multiplies a plain list by a fraction",
            "Only a numpy array multiplies each of its entries.",
            Raises(r"^TypeError: can't multiply sequence by non-int"),
        ),
        Mistake(
            "traces-wrong-length",
            "keeps a table of traces that is not the size of V",
            "There is one trace for each state, however long the episode is.",
            Edit(td.STEPS, f"traces = np.zeros(len(episode))\n{td.STEPS}")
            + Edit(STATES, "for state in [slice(None)]:"),
        ),
        updates.INTEGER_ARRAY.shown_by(
            Edit(td.STEPS, f"traces = traces.astype(int)\n{td.STEPS}"),
            Edit(td.EPISODES, f"V = V.astype(int)\n{td.EPISODES}"),
            Raises(r"Cannot cast ufunc '\w+' output from dtype\('float64'\) to dtype\('int"),
        ),
        updates.OVERWRITES.shown_by(*update_is(f"V[state] = {change} * traces[state]")),
        updates.WRONG_WAY.shown_by(*update_is(f"V[state] -= {change} * traces[state]")),
        updates.MIXTURE_ADDED.shown_by(*update_is(f"V[state] += V[state] + {change} * traces[state]")),
        updates.MIXED_FORMS.shown_by(*update_is(f"V[state] = (1 - alpha) * V[state] + {change} * traces[state]")),
        updates.IGNORES_ALPHA.shown_by(Edit("V[state] += alpha *", "V[state] +=")),
        Mistake(
            "lambda-in-the-error",
            "puts λ into the TD error",
            "The error is that of TD(0). λ only decides how fast the traces fade.",
            *(Edit(DELTA, f"delta = td_error(V, step, {factor})") for factor in ("lam", "gamma * lam")),
        ),
        td.ALPHA_GAMMA_SWAPPED.shown_by(
            Edit(td.EPISODES, f"alpha, gamma = gamma, alpha\n{td.EPISODES}"),
            Edit(DELTA, "delta = td_error(V, step, alpha)"),
        ),
        td.BACKWARDS,
        td.END_STATE_WRITTEN,
        td.STARTS_AFRESH.shown_by(*(Edit(loop, f"V = np.zeros(len(V))\n{loop}") for loop in (td.EPISODES, td.STEPS))),
        updates.ROUNDS.shown_by(*(Edit("return V", f"return V.round({digits})") for digits in (1, 2, 3))),
        td.UNCHANGED,
        # Without their pointers to the headings of lesson 04.
        *(mistake.shown_by(*mistake.versions) for mistake in [*td_error.ERROR_MISTAKES, *td.LOOP_MISTAKES]),
    ]


UPDATE = "V[state] += alpha * delta * traces[state]"

# The reference skips the states without a trace. Students visit them all, and so do their mistakes.
EVERY_STATE = Edit("in eligible[:count]:", "in range(len(V)):", "enlist(step.state, eligible, count, traces)", "0")

_IN_TD_LAMBDA = [
    *trace_mistakes(MARK, "alpha * delta"),
    td.STALE_VALUES.shown_by(
        *(
            Edit(loop, f"before = V.copy()\n{loop}", DELTA, "delta = td_error(before, step, gamma)")
            for loop in (td.STEPS, td.EPISODES)
        )
    ),
    RECOMPUTED.shown_by(
        along_the_path("(gamma * lam) ** (t - k)", delta="td_error(V, step, gamma)"),
        # Traces in a dict, which keeps the order of the first visits.
        Edit(td.STEPS, f"seen = {{}}\n{td.STEPS}", STATES, "seen[step.state] = True\nfor state in seen:")
        + Edit(UPDATE, f"{DELTA}\n{UPDATE}"),
    ),
    Mistake(
        "shares-by-time",
        "sets a visit's share of the error by its place in the episode",
        "What counts is how long ago the visit was: the latest takes the error in full, and the earliest takes least.",
        *(along_the_path(f"(gamma * lam) ** {power}") for power in ("k", "t", "(k - t)", "(len(episode) - 1 - k)")),
    ),
    td.ONE_STEP.shown_by(Edit(UPDATE, f"{UPDATE} * (step is episode[-1])")),
    Mistake(
        "updated-twice",
        "gives a state more than one share of an error",
        "The trace already counts every visit, the latest included, so one update for each state is all it takes.",
        Edit(MARK, f"{MARK}\nV[step.state] += alpha * delta"),
        Edit(
            td.STEPS,
            f"visits = []\n{td.STEPS}",
            STATES,
            "visits.append(step.state)\nfor state in visits:",
        ),
        Edit(
            td.STEPS,
            f"visits = np.zeros(len(V))\n{td.STEPS}",
            MARK,
            f"{MARK}\nvisits[step.state] += 1",
            UPDATE,
            f"{UPDATE} * visits[state]",
        ),
    ),
    Mistake(
        "mark-wrong-size",
        "scales the shares by an extra factor",
        "A visit adds exactly 1 to the trace, and a state moves by α times the error times its trace.",
        *(Edit(MARK, f"traces[step.state] += {size}") for size in ("alpha", "lam", "1 - lam", "gamma", "delta")),
        Edit(MARK, f"{MARK} + gamma * lam * traces[step.state]"),
    ),
    Mistake(
        "another-algorithm",
        "follows the forward view, or uses Dutch traces",
        "Those come close to TD(λ), but this exercise asks for accumulating traces, with an update after every step.",
        traces.offline_lambda_return,
        traces.true_online_td_lambda,
        Edit(MARK, DUTCH_MARK),
    ),
]
TD_LAMBDA = [mistake.after(EVERY_STATE) for mistake in _IN_TD_LAMBDA]
