"""Known mistakes in Dyna-Q, Dyna-Q+ and prioritised sweeping. All three also inherit those of the Q-learning update."""

from rlcourse.exercises.known import q_updates, td, td_error, updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

REAL = "q_learning_update(Q, step, alpha, gamma)"
REPLAY = "q_learning_update(Q, model[pair], alpha, gamma)"
IMAGINED = "Step(state, action, reward + bonus, next_state, terminated)"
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


def each(old: str, *news: str) -> list[Edit]:
    return [Edit(old, new) for new in news]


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
            Raises(r"^ValueError: too many values to unpack|not a Step$|^KeyError: \d|^TypeError: unhashable"),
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


TRIED, GUESS = "if pair in model:", "Step(pair[0], pair[1], 0.0, pair[0], False)"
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
BY_HAND = [
    mistake
    for mistake in DYNA_Q
    if mistake.name
    in (
        "plans-from-untried",
        "no-direct-learning",
        "no-planning",
        "first-outcome-kept",
        "stale-values",
        "bootstraps-after-end",
        "no-bootstrap",
        "no-discount",
        "same-action-again",
        "old-value-not-removed",
        "alpha-ignored",
        "alpha-weights-old",
        "discount-misplaced",
        "error-sign",
    )
]

BONUS = "kappa * np.sqrt(tau[pair])"
PLAIN_REPLAY = f"q_learning_update(Q, {IMAGINED}, alpha, gamma)"
DYNA_Q_PLUS = [
    Mistake(
        "no-bonus",
        "adds no bonus to its replays",
        "Each replay's reward is raised by its own pair's bonus. The real step's pair has just been tried, so "
        "its τ is 0.",
        Edit(BONUS, "0"),
    ),
    Mistake(
        "bonus-formula",
        "computes the bonus by another formula",
        "It is κ times the square root of τ. κ stands outside the root, and `x ** 1/2` is half of x.",
        *each(
            BONUS,
            *(
                formula.replace("τ", "tau[pair]")
                for formula in (
                    "kappa * τ",
                    "kappa * τ / 2",
                    "kappa * τ ** 2",
                    "(kappa * τ) ** 0.5",
                    "τ ** 0.5",
                    "kappa ** 0.5 * τ",
                    "kappa",
                    "kappa + τ ** 0.5",
                    "kappa * (τ + 1) ** 0.5",
                    "kappa / (τ + 1) ** 0.5",
                    "-kappa * τ ** 0.5",
                    "kappa * int(τ ** 0.5)",
                    "kappa * np.log(τ + 1)",
                )
            ),
        ),
    ),
    Mistake(
        "wrong-tau",
        "takes τ from the wrong place",
        "`tau` already holds the time since each pair was tried. Read the entry of the pair being replayed.",
        *each(
            "tau[pair]",
            "tau[next_state, action]",
            "tau[state].max()",
            "tau[state].sum()",
            "tau.max()",
            "tau.max() - tau[pair]",
            "tau[state, step.action]",
        ),
    ),
    Mistake(
        "tau-changed",
        "changes `tau`",
        "It is up to date when you get it. A replay is not a real try, and takes no time in the world.",
        *each(PLAIN_REPLAY, f"{PLAIN_REPLAY}\ntau[pair] = 0", f"{PLAIN_REPLAY}\ntau += 1"),
        Edit(REMEMBER, f"{REMEMBER}\ntau += 1\ntau[step[:2]] = 0"),
    ),
    Mistake(
        "bonus-misplaced",
        "adds the bonus somewhere other than to the replayed reward",
        "It is an extra reward, inside the target: it is scaled by α, and not discounted.",
        *each(
            "reward + bonus",
            "reward + bonus / (alpha or 1)",
            "reward + gamma * bonus",
            "bonus",
            "reward * bonus",
            "reward * (1 + bonus)",
            "reward + gamma * bonus * (not terminated)",
        ),
    ),
    Mistake(
        "bonus-for-some",
        "gives the bonus to only some of the replays",
        "Every replay gets it, whether its pair was ever tried or not, and whether it ends the episode or not.",
        *each(BONUS, *(f"{BONUS} * ({test})" for test in ("pair in model", "pair not in model", "not terminated"))),
    ),
    Mistake(
        "bonus-remembered",
        "carries a bonus over into later replays",
        "The model holds what really happened. Work each bonus out afresh, for one update only.",
        Edit(PLAIN_REPLAY, f"{PLAIN_REPLAY}\nmodel[pair] = {IMAGINED}"),
        Edit(PLAIN_REPLAY, f"{PLAIN_REPLAY}\nif pair in model: model[pair] = {IMAGINED}"),
        Edit(LOOP, f"bonus = 0\n{LOOP}", "bonus = kappa", "bonus += kappa"),
    ),
    Mistake(
        "untried-skipped",
        "cannot replay a pair that was never tried",
        "Dyna-Q+ must, or such a pair could never earn a bonus. The statement says what to imagine for it.",
        Edit(LOOP, "for pair in [p for p in pairs if p in model]:"),
        *NO_ENTRY,
    ),
    Mistake(
        "untried-imagined-wrongly",
        "imagines another outcome for a pair that was never tried",
        "It is taken to stay in the pair's own state, for a reward of 0, without ending the episode.",
        *each(
            GUESS,
            *(
                f"Step(*pair, {rest})"
                for rest in (
                    "0.0, pair[0], True",
                    "0.0, 0, False",
                    "0.0, step.state, False",
                    "0.0, step.next_state, False",
                    "0.0, pair[1], False",
                    "step.reward, pair[0], False",
                    "pair[0], 0, False",
                )
            ),
            "step._replace(reward=0, next_state=step.state)",
        ),
    ),
    Mistake(
        "real-step-in-replay",
        "adds the bonus to the real step's reward",
        "A replay has its own reward, in the model.",
        Edit("reward + bonus", "step.reward + bonus"),
    ),
    Mistake(
        "step-is-frozen",
        "tries to change a Step",
        "A Step cannot be changed. Make a new one for the replay.",
        Raises("^AttributeError: can't set attribute|'Step' object does not support item assignment"),
    ),
    Mistake(
        "caret-for-power",
        "uses `^` for a power",
        "In Python that is `**`.",
        Raises(r"bitwise_xor|operand [^\n]* for \^"),
    ),
    Mistake(
        "row-for-number",
        "has a whole array where one number is needed",
        "The bonus takes one pair's entry of `tau`, and the target the largest entry of one row of `Q`.",
        Raises("reward must be a finite number, not array|arrays can be converted to Python|element with a sequence"),
    ),
    *planning(IMAGINED),
]

TICK, AGE, RESET = "tick(tau, step)", "tau += 1", "tau[step.state, step.action] = 0"
STEPS, RESULT = "for step in episode:", "return tau"


def stamped(stamp: str, result: str, start: int = 0) -> Edit:
    """Note when each pair is tried, from `t` within episode `k` or from `now`, and subtract at the end."""
    return Edit(
        "for episode in episodes:",
        f"now = 0\ntau += {start}\nfor k, episode in enumerate(episodes):",
        STEPS,
        "for t, step in enumerate(episode):",
        TICK,
        f"now += 1\ntau[step[:2]] = {stamp}",
        RESULT,
        f"return {result}",
    )


CLOCK = [
    Mistake(
        "clock-restarts",
        "restarts its clock with each episode",
        "Time runs on from one episode to the next. Otherwise τ can even be negative, and has no square root.",
        Edit(STEPS, f"tau[:] = 0\n{STEPS}"),
        Edit(TICK, f"{TICK}\nif step.terminated: tau[:] = 0"),
        *(
            stamped(stamp, f"{end} - tau", start)
            for stamp, end, start in (
                ("t + 1", "t + 1", 0),
                ("t", "t", -1),
                ("t", "t", 0),
                ("t + 1", "now", 0),
                ("t", "now - 1", -1),
                ("t", "now", 0),
                ("t", "t + 1", 0),
                ("t", "now - 1", 0),
            )
        ),
    ),
    Mistake(
        "off-by-one",
        "counts one step too many or too few",
        "The pair of the very last step has τ = 0, and a pair that was never tried has the number of all the steps.",
        *each(RESULT, "return tau + 1", "return tau - 1"),
        stamped("now - 1", "now - tau"),
        stamped("now - 1", "now - 1 - tau"),
    ),
    Mistake(
        "time-of-try",
        "returns when each pair was tried, not how long ago",
        "τ is the number of steps from then to the end.",
        stamped("now", "tau"),
        stamped("now - 1", "tau"),
        stamped("now - 1", "tau", -1),
        stamped("now", "tau - now"),
    ),
    Mistake(
        "first-try-kept",
        "counts from a pair's first try",
        "Every try sets the pair's τ back to 0.",
        stamped("tau[step[:2]] or now", "now - tau"),
    ),
    Mistake(
        "untried-pairs",
        "gives another τ to the pairs that were never tried",
        "They have waited since the beginning, so their τ is the number of all the steps.",
        *(stamped("now", f"np.where(tau, now - tau, {value})") for value in ("0", "np.inf", "-1", "now + 1")),
    ),
    Mistake(
        "counts-episodes",
        "counts episodes, not steps",
        "Every pair grows older with every real step.",
        Edit(AGE, "pass", STEPS, f"tau += 1\n{STEPS}"),
        stamped("now", "len(episodes) - tau"),
    ),
    Mistake(
        "counts-tries",
        "counts how often each pair was tried, or was not",
        "τ measures time since the latest try, however many came before.",
        Edit(AGE, "pass", RESET, "tau[step[:2]] += 1"),
        Edit(RESET, "tau[step[:2]] -= 1"),
        Edit(RESET, "pass"),
    ),
    Mistake(
        "wrong-pair-reset",
        "resets something other than the pair that was tried",
        "Every step resets one entry: that of the action taken, in the state that was left.",
        Edit(
            RESET,
            "pass",
            STEPS,
            "for t, step in enumerate(episode, 1):",
            TICK,
            f"{TICK}\ntau[step[:2]] *= t < len(episode)",
        ),
        *each(RESET, "tau[step.state] = 0", "tau[step.next_state, step.action] = 0", "tau[:, step.action] = 0"),
    ),
    Mistake(
        "only-some-age",
        "lets only some pairs grow older",
        "A step anywhere adds 1 for every other pair.",
        *each(AGE, "tau[step.state] += 1", "tau[step[:2]] += 1"),
    ),
    td_error.END_UNLEARNED.shown_by(
        *each(TICK, f"if not step.terminated: {TICK}"), Edit("in episode:", "in episode[:-1]:")
    ),
    updates.RETURNS_EARLY.shown_by(Edit("in episodes:", "in episodes[:1]:"), Edit(TICK, f"{TICK}\n{RESULT}")),
    Mistake(
        "root-too-soon",
        "returns the square root of τ",
        "That belongs to the bonus, in the next exercise.",
        Edit(RESULT, "return tau ** 0.5"),
    ),
    td_error.ONE_LOOP,
    td_error.STEP_FIELDS,
]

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
        Raises(r"^KeyError: [^(]|^TypeError: unhashable|^TypeError: cannot unpack non-iterable numpy.int"),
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
