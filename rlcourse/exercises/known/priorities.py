"""Known mistakes in queueing a state's predecessors."""

from rlcourse.exercises.known import q_updates, td_error
from rlcourse.exercises.known.dyna_q import INHERITED
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, each

SIZE, AHEAD = "abs(reward + gamma * ahead - Q[state, action])", "best_value(Q[next_state])"
RAISE = "priority[state, action] = max(priority[state, action], size)"
LEADS, OFFER = "if step.next_state == state:", "enqueue(priority, Q, step, gamma, theta)"
NOT_QUEUED = Mistake(
    "nothing-queued",
    "puts nothing into the caller's queue",
    "Each predecessor with a large enough error must be entered in `priority` itself, not in a copy.",
    Edit(RAISE, "pass"),
)
QUEUEING = [
    NOT_QUEUED,
    Mistake(
        "error-keeps-sign",
        "uses the TD error with its sign",
        "Bad news is as urgent as good news: a priority is the size of the error.",
        *each("abs(reward", "(reward", "-(reward"),
        Edit("abs(reward", "(reward", "if size >", "if abs(size) >"),
        *each(
            SIZE,
            "abs(reward + gamma * ahead) - Q[state, action]",
            "abs(reward + gamma * ahead) - abs(Q[state, action])",
        ),
    ),
    Mistake(
        "priority-overwritten",
        "does not keep the higher of the old and the new priority",
        "A pair that is waiting already can move up the queue, but never down, and priorities do not add up.",
        *each(
            "max(priority[state, action], size)",
            "size",
            "priority[state, action] + size",
            "priority[state, action] or size",
            "max(priority[state].max(), size)",
            "size if size > priority.max() else priority[state, action]",
            "min(priority[state, action] or size, size)",
        ),
        Edit("max(priority", "min(priority"),
        *each("if size > theta:", "priority[state, action] *= size > theta\nif size > theta:"),
        Edit(
            RAISE,
            "priority[state, action] = size",
            "if size > theta:",
            "if size > min(theta, priority[state, action]):",
        ),
        Edit(RAISE, "priority[state, action] = size", "if size > theta:", "size *= size > theta\nif True:"),
    ),
    Mistake(
        "threshold",
        "does not apply the threshold as stated",
        "Only an error greater than θ is worth an update. One of exactly θ is not.",
        *each(
            "if size > theta:",
            "if True:",
            "if size >= theta:",
            "if size < theta:",
            "if size > 1e-4:",
            "if priority[state, action] > theta:",
        ),
    ),
    Mistake(
        "not-predecessors",
        "looks at other pairs than those that lead to the state",
        "A change in a state's value matters to the pairs whose next state it is, wherever they begin.",
        *each(
            LEADS,
            "if step.state == state:",
            "if True:",
            "if step.next_state != state:",
            "if state in (step.state, step.next_state):",
        ),
    ),
    Mistake(
        "predecessors-missed",
        "passes over some of the predecessors",
        "Every pair that leads to the state counts: there may be several, terminal ones, and the state's own.",
        *each(OFFER, f"{OFFER}\nbreak", f"if not step.terminated: {OFFER}", f"if step.state != state: {OFFER}"),
    ),
    Mistake(
        "wrong-pair-queued",
        "gives the priority to the wrong entry",
        "It belongs to the predecessor: the state where that step begins, and its action.",
        *each("priority[state, action]", "priority[next_state, action]"),
        Edit("priority[state, action] =", "priority[state] ="),
        Edit("[state, action]", "[next_state, action]"),
    ),
    Mistake(
        "priority-not-the-error",
        "ranks the pairs by something other than their TD error",
        "A priority is the whole gap between a pair's target and its present estimate.",
        *each(
            SIZE,
            "abs(reward + gamma * ahead)",
            f"{SIZE} ** 2",
            f"{SIZE} - theta",
            "abs(reward + gamma * ahead + Q[state, action])",
        ),
    ),
    q_updates.WRONG_OLD.shown_by(*each("- Q[state, action]", "- Q[next_state, action]", "- Q[state].max()")),
]
IN_PRIORITY = {
    "bootstraps-after-end": each("0.0 if terminated else ", ""),
    "terminated-inverted": each("if terminated", "if not terminated"),
    "old-value-not-removed": each("- Q[state, action])", "- Q[state, action] * (not terminated))"),
    "final-reward-lost": each("abs(reward + ", "abs(reward * (not terminated) + "),
    "no-bootstrap": each(AHEAD, "0.0"),
    "no-discount": each("gamma * ahead", "ahead"),
    "no-reward": each("abs(reward + ", "abs("),
    "discount-misplaced": each(
        SIZE, "abs(reward + gamma * (ahead - Q[state, action]))", "abs(gamma * (reward + ahead) - Q[state, action])"
    ),
    "max-from-zero": each(AHEAD, f"max(0, {AHEAD})"),
    "argmax-not-max": each(AHEAD, "Q[next_state].argmax()"),
    "same-action-again": each(AHEAD, "Q[next_state, action]"),
    "bootstraps-from-same-state": each(AHEAD, "Q[state].max()"),
    "average-not-max": each(AHEAD, "Q[next_state].mean()"),
    "worst-action": each(AHEAD, "Q[next_state].min()"),
    "max-over-wrong-entries": each(AHEAD, "Q.max()"),
}
KEYS_FOR_STEPS = Mistake(
    "keys-for-steps",
    "loops over the model's keys as if they were its steps",
    "A loop over a dict gives its keys, here (state, action) pairs. The steps are its values.",
    Raises(r"^AttributeError: 'tuple' object|^ValueError: not enough values to unpack \(expected 5"),
    Raises(
        r"^AttributeError: 'int' object has no attribute '(next_state|state)'|^TypeError: cannot unpack [^\n]* int o"
    ),
)
QUEUE = [
    *QUEUEING,
    *(INHERITED[name].shown_by(*edits) for name, edits in IN_PRIORITY.items()),
    KEYS_FOR_STEPS,
    td_error.STEP_FIELDS,
]
