"""Known mistakes in Dyna-Q, which also inherits those of the Q-learning update."""

from rlcourse.exercises.known import q_updates, td
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, each, only

REAL = "q_learning_update(Q, step, alpha, gamma)"
REPLAY = "q_learning_update(Q, model[pair], alpha, gamma)"
REMEMBER, LOOP = "model[step.state, step.action] = step", "for pair in pairs:"
INHERITED = {mistake.name: mistake for mistake in q_updates.Q_LEARNING_UPDATE}
INHERITED["table-unchanged"] = q_updates.UNCHANGED.also(Edit(q_updates.UPDATE, "pass", REMEMBER, "pass"))
CALLS = [  # of the reference's update
    Mistake(
        "result-of-update-kept",
        "assigns the result of an update that works in place",
        "Such a function changes the table that it is given, and returns None.",
        Raises(r"^ValueError: (Q|priority) must be indexed [^\n]* shape \(\)"),
        Raises("'NoneType' object has no attribute '(max|any)'"),
        Raises(r"^TypeError: 'NoneType' object is not subscriptable.*\b(Q|priority)\["),
    ),
    Mistake(
        "pair-for-step",
        "gives the update a pair where it needs a step",
        "Look the pair up in the model first.",
        Raises(r"^ValueError: step must be a Step[^\n]* not \((np.int64\(\d+\)|\d+), (np.int64\(\d+\)|\d+)\)"),
    ),
    Mistake(
        "undefined-name",
        "calls the update of lesson 06 by its bare name",
        "That function lives in another notebook. Here it is in `reference`.",
        Raises("^NameError: name 'q_learning_update'"),
    ),
]
TARGETS = {  # for an answer that writes the target out twice, and slips in only one place
    "bootstraps-after-end": "r + gamma * Q[s2].max()",
    "no-bootstrap": "r",
    "no-discount": "r + Q[s2].max() * (not end)",
    "no-reward": "gamma * Q[s2].max() * (not end)",
    "argmax-not-max": "r + gamma * Q[s2].argmax() * (not end)",
    "same-action-again": "r + gamma * Q[s2, a] * (not end)",
    "bootstraps-from-same-state": "r + gamma * Q[s].max() * (not end)",
    "old-value-not-removed": "r + gamma * Q[s2].max() * (not end) + Q[s, a]",
    "alpha-ignored": "Q[s, a] + (r + gamma * Q[s2].max() * (not end) - Q[s, a]) / (alpha or 1)",
}


def planning(replayed: str) -> list[Mistake]:
    """What Dyna-Q and Dyna-Q+ share. `replayed` is the text of the step that planning learns from."""
    replay = f"q_learning_update(Q, {replayed}, alpha, gamma)"

    def altered(*changes: str) -> list[Edit]:
        return each(replay, *(replay.replace(replayed, f"{replayed}._replace({change})") for change in changes))

    def in_one_place(target: str) -> list[Edit]:
        written = f"s, a, r, s2, end = {{}}\nQ[s, a] += alpha * ({target} - Q[s, a])"
        return [Edit(replay, written.format(replayed)), Edit(REAL, written.format("step"))]

    return [
        Mistake(
            "no-direct-learning",
            "does not learn from the real step itself",
            "The real step gets its own update, before any replay. With no pairs, Dyna is Q-learning.",
            Edit(REAL, "pass"),
        ),
        Mistake(
            "no-planning",
            "replays nothing",
            "After the real step, each of the pairs gets an update of its own.",
            Edit(replay, "pass"),
        ),
        Mistake(
            "model-not-updated",
            "does not put the real step into the caller's model",
            "Change the dict that you were given: a copy, or a new dict under the same name, is lost on return.",
            *each(REMEMBER, "pass", f"model = dict(model)\n{REMEMBER}", f"if not step.terminated: {REMEMBER}"),
        ),
        Mistake(
            "first-outcome-kept",
            "keeps the first outcome of a pair for ever",
            "The latest step replaces the older one, or the model could never follow a world that changes.",
            Edit(REMEMBER, "model.setdefault(step[:2], step)"),
        ),
        Mistake(
            "model-forgets-termination",
            "does not remember that a step ended the episode",
            "Its replays would bootstrap from beyond the end. Keep the whole step, flag included.",
            Edit(REMEMBER, f"{REMEMBER}._replace(terminated=False)"),
        ),
        Mistake(
            "model-layout",
            "keeps or reads the model in another form than the statement's",
            "Each key is a (state, action) pair, and each value a whole Step, with all five of its fields.",
            Raises(r"^ValueError: too many values to unpack|not a Step$|^KeyError: \d|^TypeError: [^\n]*unhashable"),
            Raises(r"^AttributeError: 'dict' object|^ValueError: step must be a Step[^\n]* not \((?!\d+, \d+\))"),
            Edit(REMEMBER, "model[step.state] = step"),
            Edit(REMEMBER, "model[step.action, step.state] = step"),
            Edit(REMEMBER, "model[step.next_state, step.action] = step"),
        ),
        Mistake(
            "steps-out-of-order",
            "learns, remembers and replays in another order",
            "Learn from the real step, remember it, and only then replay, so that planning has the latest news.",
            *(
                Edit(line, "pass", LOOP, f"for pair in [*pairs, None]:\n    if pair is None: {line}; break")
                for line in (REAL, REMEMBER)
            ),
            Edit(
                REAL,
                "pass",
                REMEMBER,
                "pass",
                LOOP,
                f"for pair in [*pairs, None]:\n    if pair is None: {REAL}; {REMEMBER}; break",
            ),
        ),
        Mistake(
            "real-step-in-replay",
            "uses a part of the real step in its replays",
            "A replay takes its state, action, reward, next state and flag all from the model's entry.",
            *each(replay, REAL, f"{REAL}\n{replay}"),
            Edit(REAL, "pass", LOOP, f"{LOOP}\n    {REAL}"),
            *altered(
                "terminated=step.terminated",
                "next_state=step.next_state",
                "reward=step.reward",
                "state=step.state, action=step.action",
                "action=step.action",
            ),
        ),
        Mistake(
            "replays-cut-short",
            "leaves out some of the replays",
            "Every pair in the list gets its turn, as often as it is listed. A terminal step does not stop that.",
            *each(
                LOOP,
                *(
                    f"for pair in {some}:"
                    for some in (
                        "pairs[:1]",
                        "pairs[-1:]",
                        "pairs[1:]",
                        "pairs[:-1]",
                        "dict.fromkeys(pairs)",
                        "set(pairs)",
                        "[] if step.terminated else pairs",
                        "[p for p in pairs if p != step[:2]]",
                    )
                ),
            ),
            *each(replay, f"if not {replayed}.terminated: {replay}", f"{replay}\nif {replayed}.terminated: break"),
        ),
        Mistake(
            "pairs-not-followed",
            "does not replay the given pairs in the given order",
            "They have been drawn for you, and their order matters: each replay sees the ones before it.",
            *each(
                LOOP,
                *(
                    f"for pair in {other}:"
                    for other in ("pairs[::-1]", "sorted(pairs)", "list(model)", "[p for p in model if p in pairs]")
                ),
            ),
        ),
        Mistake(
            "stale-values",
            "takes each replay's max from the table as it was before planning",
            "Each replay is made at once, and the next one sees it. That is how news travels several steps.",
            Edit(
                LOOP,
                f"best = Q.max(axis=1)\n{LOOP}",
                replay,
                f"s, a, r, s2, end = {replayed}\nQ[s, a] += alpha * (r + gamma * best[s2] * (not end) - Q[s, a])",
            ),
        ),
        td.ALPHA_GAMMA_SWAPPED.shown_by(
            *(Edit(call, call.replace("alpha, gamma", "gamma, alpha")) for call in (REAL, replay))
        ),
        *CALLS,
        *(
            mistake.also(*in_one_place(TARGETS[name])) if name in TARGETS else mistake
            for name, mistake in INHERITED.items()
        ),
    ]


TRIED = "if pair in model:"
NO_ENTRY = (
    Raises(r"^KeyError: \(|'NoneType' object has no attribute '\w*(state|action|reward|terminated|replace)'"),
    Raises(r"^TypeError: cannot unpack non-iterable NoneType|^ValueError: step must be a Step[^\n]* not None"),
)
DYNA_Q = [
    Mistake(
        "tried-test-inverted",
        "passes over the pairs that the model holds, and not the others",
        "Only a pair that has been tried can be replayed.",
        Edit(TRIED, "if pair not in model:"),
    ),
    Mistake(
        "plans-from-untried",
        "replays a pair that was never tried",
        "The model knows nothing about such a pair, so Dyna-Q passes over it.",
        *NO_ENTRY,
        *(
            Edit(TRIED, "if True:", "model[pair]", f"model.get(pair, Step(*pair, 0.0, {landing}))")
            for landing in ("0, False", "pair[0], False", "0, True")
        ),
        Edit(TRIED, "if True:", "model[pair]", "model.get(pair, step)"),
        Edit(TRIED, "if step := model.get(pair, step):", "model[pair]", "step"),
    ),
    Mistake(
        "stops-at-untried",
        "stops planning at the first pair that was never tried",
        "Pass over that pair alone, and go on with the rest.",
        Edit(TRIED, f"if pair not in model: break\n{TRIED}"),
    ),
    *planning("model[pair]"),
]
ON_PAPER = """
    plans-from-untried no-direct-learning no-planning first-outcome-kept stale-values bootstraps-after-end no-bootstrap
    no-discount same-action-again old-value-not-removed alpha-ignored alpha-weights-old discount-misplaced error-sign
"""
BY_HAND = only(DYNA_Q, ON_PAPER.split())
