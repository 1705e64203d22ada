"""Known mistakes in working through the queue. A sweep also inherits those of the update and of the priorities."""

from rlcourse.exercises.known import q_updates
from rlcourse.exercises.known.dyna_q import CALLS, INHERITED, REPLAY
from rlcourse.exercises.known.priorities import IN_PRIORITY, KEYS_FOR_STEPS, QUEUEING
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, each

WHILE, TOP = "updates < n_planning and priority.max() > 0", "int(priority.argmax())"
POP, SPREAD = "priority[pair] = 0", "queue_predecessors(priority, Q, model, pair[0], gamma, theta)"
BOTH_PLACES = {name: INHERITED[name].versions[0] + edits[0] for name, edits in IN_PRIORITY.items()}  # type: ignore[operator]
SWEEP = [
    Mistake(
        "not-taken-off",
        "does not take exactly the updated pair off the queue",
        "That pair has had its turn. Every other pair keeps its place, for this call and the next.",
        *each(POP, "pass", "priority[pair[0]] = 0", "priority[:] = 0", "priority[pair] = -1"),
        Edit("updates = 0", "updates, priority = 0, priority.copy()"),
    ),
    Mistake(
        "sweep-out-of-order",
        "takes off, updates and queues in another order",
        "The predecessors' errors must see the new value, and a pair that leads to its own state can queue again.",
        Edit(POP, "pass", SPREAD, f"{SPREAD}\n{POP}"),
        Edit(REPLAY, "pass", SPREAD, f"{SPREAD}\n{REPLAY}"),
    ),
    Mistake(
        "wrong-state-spread",
        "queues the predecessors of the wrong state",
        "The value that has changed is that of the state where the replayed step begins.",
        *each("model, pair[0],", "model, model[pair].next_state,", "model, pair[1],"),
    ),
    Mistake(
        "not-most-urgent",
        "does not take the pair with the highest priority",
        "Look for the highest in the whole table, and look again after each update, which may have queued more.",
        *each(
            TOP,
            "int(priority.argmin())",
            "int(np.where(priority, priority, np.inf).argmin())",
            "int(np.flatnonzero(priority)[0])",
        ),
        Edit(
            "updates = 0",
            "updates, order = 0, np.argsort(-priority, axis=None)[: np.count_nonzero(priority)]",
            "priority.max() > 0",
            "updates < len(order)",
            TOP,
            "int(order[updates])",
        ),
    ),
    Mistake(
        "number-of-updates",
        "makes too many or too few updates",
        "Stop after `n_planning` updates or when the queue is empty, whichever comes first, and for no other reason.",
        *each(
            "updates < n_planning",
            "updates <= n_planning",
            "updates < n_planning - 1",
            "updates < 5000",
            "updates < 5000 * n_planning",
            "updates < min(n_planning, 1)",
            "updates < 1",
        ),
        *each("priority.max() > 0", "priority.max() > 1", "priority.all()"),
        Edit(SPREAD, f"{SPREAD}\nif model[pair].terminated: break"),
    ),
    Mistake(
        "empty-queue",
        "goes on when the queue is empty",
        "The queue is empty when every priority is 0. `argmax` still names an entry then: the first.",
        Edit(WHILE, "updates < n_planning"),
    ),
    Mistake(
        "argmax-not-a-pair",
        "does not turn the place of the highest priority into the right pair",
        "The `argmax` of a table is one number, counted along the rows. The model's keys are tuples of two numbers.",
        Edit("priority.shape[1]", "priority.shape[0]"),
        Edit(f"divmod({TOP}, priority.shape[1])", TOP),
        Raises(r"^KeyError: [^(]|^TypeError: [^\n]*unhashable|^TypeError: cannot unpack non-iterable numpy.int"),
    ),
    Mistake(
        "priority-as-error",
        "moves the estimate by its priority",
        "A priority has no sign, and may be out of date. Work the update out afresh from the model.",
        Edit(POP, f"Q[pair] += alpha * priority[pair]\n{POP}", REPLAY, "pass"),
    ),
    Mistake(
        "predecessors-skipped",
        "queues the predecessors after only some of its updates",
        "Do it after every one, inside the loop, whether the step was terminal or not and however little changed.",
        *each(
            SPREAD,
            f"if not model[pair].terminated: {SPREAD}",
            f"if updates == n_planning - 1 or not priority.any(): updates = n_planning; {SPREAD}",
        ),
        *(
            Edit(POP, f"old = Q.copy()\n{POP}", SPREAD, f"if {test}: {SPREAD}")
            for test in (
                "Q[pair[0]].max() != old[pair[0]].max()",
                "Q[pair] != old[pair]",
                "abs(Q[pair] - old[pair]) > theta",
            )
        ),
    ),
    Mistake(
        "arguments-mixed-up",
        "passes the wrong arguments to another function",
        "Compare each call with that function's `def` line.",
        *each("pair[0], gamma, theta)", "pair[0], theta, gamma)", "pair[0], alpha, theta)"),
        Edit("(priority, Q, model, pair[0]", "(Q, priority, model, pair[0]"),
    ),
    *CALLS,
    *QUEUEING,
    *(
        mistake.also(*IN_PRIORITY[name], BOTH_PLACES[name]) if name in IN_PRIORITY else mistake
        for name, mistake in {**INHERITED, "table-unchanged": q_updates.UNCHANGED}.items()
    ),
    KEYS_FOR_STEPS,
]
