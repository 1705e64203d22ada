"""Known mistakes in true online TD(λ)."""

from rlcourse.exercises.known import td
from rlcourse.exercises.known.traces import DECAY, DUTCH_MARK, MARK, NOT_CLEARED, trace_mistakes, traces_kept
from rlcourse.exercises.mistakes import Edit, Mistake
from rlcourse.reference import traces

DRIFT = "drift = V[step.state] - v_old"
REMEMBER = "v_old = value_after(V, step)"
CORRECTION = "V[step.state] -= alpha * drift"
NAMED = Edit(DRIFT, f"{DRIFT}\nv, v_next, was = V[step.state], value_after(V, step), v_old")
OLD_VALUE_KEPT = Edit("traces, v_old = np.zeros(len(V)), 0.0", "traces = np.zeros(len(V))") + Edit(
    td.EPISODES, f"v_old = 0.0\n{td.EPISODES}"
)

TRUE_ONLINE = [
    *trace_mistakes(DUTCH_MARK, "alpha * (delta + drift)"),
    NOT_CLEARED.shown_by(*(OLD_VALUE_KEPT + traces_kept(when) for when in ("True", "not step.terminated"))),
    Mistake(
        "plain-td-lambda",
        "is plain TD(λ)",
        "The box makes two changes to it: the Dutch trace, and the corrections for v − v_old.",
        traces.td_lambda,
    ),
    Mistake(
        "accumulating-traces",
        "uses accumulating traces",
        "A Dutch trace gives up the share α of itself before the visit is added.",
        Edit(DUTCH_MARK, MARK),
    ),
    Mistake(
        "dutch-trace-wrong",
        "gets the Dutch trace wrong",
        "The trace of the state just left, already decayed once, keeps the share 1 − α of itself and then gains 1.",
        *(
            Edit(DUTCH_MARK, f"z = traces[step.state]\ntraces[step.state] = {formula}")
            for formula in (
                "z + 1 - alpha * gamma * lam * z",
                "z + 1 - alpha * z / (gamma * lam or 1)",
                "z + (1 - alpha) * z + 1",
                "(1 - alpha) * (z + 1)",
                "(1 - alpha) * z + alpha",
                "(1 - alpha) * gamma * lam * z + 1",
                "(1 + alpha) * z + 1",
                "(1 - lam) * z + 1",
                "alpha * z + 1",
                "z + 1 - alpha",
                "(1 - alpha) * V[step.state] + 1",
                "(1 - gamma) * z + 1",
                "(1 - alpha) * z",
                "1 - alpha * z + 1",
                "1 - alpha * z",
            )
        ),
        Edit(DUTCH_MARK, f"traces *= 1 - alpha\n{MARK}"),
    ),
    Mistake(
        "old-value-wrong",
        "remembers the wrong number as v_old",
        "It is the estimate that the last step bootstrapped from, as that was before the last step's update.",
        *(Edit(REMEMBER, line) for line in ("pass", "v_old = V[step.state]", "v_old = gamma * value_after(V, step)")),
        Edit(CORRECTION, f"{CORRECTION}\nv_old = V[step.state]"),
        Edit(DRIFT, f"{REMEMBER}\n{DRIFT}"),
    ),
    Mistake(
        "correction-missing",
        "leaves out a correction for v − v_old",
        "That difference comes in twice: it is shared out with the error, and taken back from the state just left.",
        Edit(CORRECTION, "pass"),
        Edit("(delta + drift)", "delta"),
    ),
    Mistake(
        "corrections-have-no-effect",
        "takes v − v_old to be 0",
        "Either both corrections are missing, or v_old is read after the update, and so always equals the next v.",
        Edit(DRIFT, "drift = 0.0"),
    ),
    Mistake(
        "value-read-too-late",
        "reads V(S) again after it has changed",
        "All the lines of a step use the same v, noted before anything moves.",
        NAMED + Edit(CORRECTION, "V[step.state] -= alpha * (V[step.state] - was)"),
    ),
    Mistake(
        "update-undone",
        "works out the second change to V(S) from v",
        "That throws away the first change. The correction is made to V(S) as the line before has left it.",
        NAMED + Edit(CORRECTION, "V[step.state] = v - alpha * drift"),
    ),
    Mistake(
        "values-mixed-up",
        "uses one of v, v′ and v_old in place of another",
        "The TD error has v and v′. Both corrections have v and v_old.",
        *(
            NAMED + Edit(REMEMBER, f"delta = step.reward + gamma * {after} - {before}\n{REMEMBER}")
            for after, before in (("v_next", "was"), ("was", "v"))
        ),
        *(
            NAMED + Edit(line, line.replace("drift", other))
            for other in ("(v_next - was)", "(v - v_next)")
            for line in ("(delta + drift)", CORRECTION)
        ),
        Edit(DRIFT, "drift = value_after(V, step) - v_old"),
    ),
    Mistake(
        "correction-wrong",
        "gets a correction for v − v_old wrong",
        "Compare the signs and the factors with the box. The second correction touches only the state just left.",
        *(
            Edit(CORRECTION, line)
            for line in (
                "V[step.state] += alpha * drift",
                "V[step.state] -= drift",
                "V[step.state] -= alpha * drift * traces[step.state] / (gamma * lam or 1)",
                "V[step.next_state] -= alpha * drift",
                "V -= alpha * drift",
                "V[step.state] = alpha * drift",
                "V[step.state] = -alpha * drift",
                "V[step.state] -= alpha * (delta + drift)",
            )
        ),
        Edit("(delta + drift)", "(delta - drift)"),
        NAMED + Edit(CORRECTION, "V[step.state] -= alpha * v - was"),
        Edit("alpha * (delta + drift)", "(alpha * delta + drift)"),
        Edit(DRIFT, "drift = v_old - V[step.state]"),
        Edit(DECAY, f"{DECAY}\n{CORRECTION} * (state > 0)"),
    ),
]
