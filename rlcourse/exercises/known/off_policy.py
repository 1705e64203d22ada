"""Known mistakes in importance sampling and in off-policy TD."""

from rlcourse.exercises.known import mean_returns, td, updates, visits
from rlcourse.exercises.known.python import OUT_OF_RANGE
from rlcourse.exercises.known.returns import FORWARDS
from rlcourse.exercises.known.td import EPISODES
from rlcourse.exercises.known.td_error import ERROR_MISTAKES, SLIPS, STEP_FIELDS
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

RATIO = "policy[state, action] / behaviour[state, action]"
PRODUCT = "ratios[k] = product"
AVERAGE = "V[place] += weight / counts[place] * (target - V[place])"
WEIGHT = "weight, target = (rho, returns[t]) if weighted else (1.0, rho * returns[t])"
LATER = "rho = ratios[t + 1] if t + 1 < len(episode) else 1.0"
UPDATE = "V[step.state] += alpha * rho * td_error(V, step, gamma)"

ONE_RATIO, EPISODE_RATIO = "The ratio", "Whole episodes"


def ratio_is(*formulas: str) -> list[Edit]:
    """One step's ratio by other formulas in the chances `p` and `b`, and the rows `ps` and `bs` that hold them."""
    names = "ps, bs = policy[state], behaviour[state]\np, b = ps[action], bs[action]"
    return [Edit(f"return {RATIO}", f"{names}\nreturn {formula}") for formula in formulas]


def product_is(*formulas: str) -> list[Edit]:
    """Entry `k` by other formulas in the array `r` of single ratios."""
    single = "r = np.array([action_ratio(s[0], s[1], policy, behaviour) for s in episode])"
    return [Edit(PRODUCT, f"{single}\nratios[k] = {formula}") for formula in formulas]


def estimate_is(*formulas: str, unvisited: str = "0.0") -> list[Edit]:
    """Each estimate by other formulas in the ratios `W` and returns `G` of its `n` visits, and `S` = Σ WG."""
    keep = visits.before_the_episodes("kept = [[] for _ in V]") + Edit(
        WEIGHT, "kept[place].append((rho, returns[t]))\ncontinue"
    )
    each = "for s, n in enumerate(map(len, kept)) for W, G in [np.reshape(kept[s], (n, 2)).T] for S in [W @ G]"
    return [keep + Edit("return V", f"return np.array([({f}) if n else {unvisited} {each}])") for f in formulas]


def over_weights(*formulas: str) -> list[Edit]:
    """`estimate_is`, but 0 where the ratios add up to 0."""
    return estimate_is(*(f"{formula} if W.any() else 0" for formula in formulas))


def mean_becomes(*formulas: str) -> list[Edit]:
    """The new estimate by other formulas in `old`, `rho`, `G` and the count or total weight `C`."""
    return [Edit(AVERAGE, f"old, G, C = V[place], returns[t], counts[place]\nV[place] = {f}") for f in formulas]


def recursion_is(*formulas: str) -> list[Edit]:
    """The return `G` by other formulas in a step's reward `r`, its ratio `w`, and the product `W` from there on."""
    loop = "G = 0.0\nfor u in range(len(episode) - 1, t - 1, -1):\n    r, W = episode[u].reward, ratios[u]\n"
    loop += "    w = action_ratio(*episode[u][:2], policy, behaviour)\n    G = "
    return [Edit(WEIGHT, f"{loop}{f}\nreturns[t] = G\n{WEIGHT}") for f in formulas]


def value_becomes(*formulas: str) -> list[Edit]:
    """The new V[state] by other formulas in `rho`, `r`, `old`, `future`, `target` and `delta`."""
    return [Edit(UPDATE, td.UPDATE) + edit for edit in td.value_becomes(*formulas)]


def core(*mistakes: Mistake, but: str = "") -> list[Mistake]:
    """Mistakes of the core lessons, without their sections."""
    return [mistake.shown_by(*mistake.versions) for mistake in mistakes if mistake.name not in but.split()]


def like(name: str, *versions: Edit | Raises) -> Mistake:
    """A mistake that is described elsewhere, as it shows here."""
    known = [*PRODUCT_MISTAKES, *mean_returns.FIRST_VISIT_MC]
    return next(mistake for mistake in known if mistake.name == name).shown_by(*versions)


RATIO_MISTAKES = [
    Mistake(
        "ratio-upside-down",
        "divides the behaviour's chance by the target policy's",
        "An action that π takes more often than b is too rare in the log, so its ratio must be above 1.",
        *ratio_is("b / p", "b / p if p else 0.0", "b / max(p, 1e-8)"),
        section=ONE_RATIO,
    ),
    Mistake(
        "no-ratio",
        "gives every action the ratio 1",
        "That learns about the behaviour. Are both tables read, and does their ratio reach the result?",
        *ratio_is("1.0", "p / p"),
        section=ONE_RATIO,
    ),
    Mistake(
        "not-the-logged-action",
        "looks up the chance of an action other than the one that was taken",
        "Both chances are those of the step's own action, whatever the target policy would have preferred.",
        *ratio_is("ps.max() / b", "ps.max() / bs[ps.argmax()]", "ps.max() / bs.max()", "p / bs.max()"),
        *ratio_is("ps[0] / bs[0]", "ps[1] / bs[1]", "ps.argmax() / b"),
        section=ONE_RATIO,
    ),
    Mistake(
        "target-taken-as-greedy",
        "treats the target policy as if it always took its likeliest action",
        "That holds in Blackjack, but in general π gives each action a chance, and the table says which.",
        *ratio_is("(action == ps.argmax()) / b", "p / b * (action == ps.argmax())", "(p > 0) / b"),
    ),
    Mistake(
        "behaviour-taken-as-uniform",
        "assumes that the behaviour chooses uniformly",
        "It does in the examples, but any chances are possible, and the table `behaviour` holds them.",
        *ratio_is("p / 0.5", "p * len(ps)"),
    ),
    Mistake(
        "not-a-ratio",
        "does not divide the target policy's chance by the behaviour's",
        "Dividing by b takes out how often the log holds an action, and multiplying by π puts in how often it should.",
        *ratio_is("p", "b", "1 / b", "p * b", "p - b", "p + b", "p // b", "p / (p + b)", "p / (1 - b)"),
        section=ONE_RATIO,
    ),
    Mistake(
        "ratio-clipped",
        "keeps ratios from going above 1",
        "A ratio is not a probability. Capping it lowers the variance, but changes what is estimated.",
        *ratio_is("min(p / b, 1)"),
    ),
    Mistake(
        "zero-ratio-skipped",
        "takes a ratio of 0 to be 1",
        "The target policy would never take that action, so whatever came of it must count for nothing.",
        *ratio_is("p / b if p else 1.0"),
    ),
    Mistake(
        "wrong-policy-entry",
        "reads the policies at the wrong place",
        "Both tables are indexed by the state where the action was chosen, and then by that action.",
        Edit(RATIO, "policy[action, state] / behaviour[action, state]"),
        *ratio_is("policy[0, action] / behaviour[0, action]"),
        Raises(r"^TypeError: 'numpy.ndarray' object is not callable\n.*(policy|behaviour)\("),
    ),
]


def _read_at(old: str, *places: str) -> list[Mistake]:
    """`RATIO_MISTAKES`, with the places that a caller may pass for the state `old`."""
    edits = [Edit(f"action_ratio({old}", f"action_ratio({place}") for place in places]
    edits.append(Edit(old.replace("state", "action"), old.replace("state", "next_state")))
    return [mistake.also(*edits) if mistake.name == "wrong-policy-entry" else mistake for mistake in RATIO_MISTAKES]


def _product(name: str, does: str, why: str, *formulas: str) -> Mistake:
    return Mistake(name, does, why, *product_is(*formulas), section=EPISODE_RATIO)


PRODUCT_MISTAKES = [
    *_read_at("episode[k].state", "episode[k].next_state", "k", "episode[0].state"),
    _product(
        "single-ratio",
        "uses the ratio of one step alone",
        "A return depends on every action from its step to the end, so all their ratios are multiplied.",
        "r[k]",
        "r[-1]",
        "r[-1 - k]",
    ),
    _product(
        "past-ratios",
        "multiplies in the ratios of earlier steps",
        "How the agent came to a state does not matter. The product runs from that step to the end.",
        *(f"r[:{end}].prod()" for end in ("k + 1", "", "k", "len(r) - k")),
    ),
    _product(
        "ratios-reversed",
        "has the products in reverse order",
        "They are built from the last step to the first, but entry t must belong to step t.",
        "r[len(r) - 1 - k :].prod()",
    ),
    _product(
        "ratios-added",
        "adds or averages the ratios of the steps",
        "The chance of a sequence is a product, and so is the ratio of two such chances.",
        "r[k:].sum()",
        "1 + r[k:].sum()",
        "r[k:].mean()",
    ),
    _product(
        "later-ratios-dropped",
        "leaves out the ratio of the last step, or of other later ones",
        "Every action to the end was a choice, at repeated visits too. Check your loop's bounds and indentation.",
        "r[k:-1].prod()",
        "r[k : k + 2].prod()",
        *(
            f"r[[j for j, s in enumerate(episode) if j >= k and s[:{n}] not in [u[:{n}] for u in episode[:j]]]].prod()"
            for n in (1, 2)
        ),
    ),
    _product(
        "divides-by-ratio",
        "gets each product by dividing a longer one",
        "That fails once a ratio is 0. Working backwards needs no such division.",
        *(f"r.prod() / {past}" for past in ("r[:k].prod()", "r[: k + 1].prod()", "r[: k + 1].prod() * r[k]")),
    ),
    _product(
        "ratios-repeated",
        "multiplies some ratios in more than once",
        "Each step's product holds each later ratio once. Does it start from 1, and is it made of single ratios?",
        *(f"np.prod([r[j:].prod() for j in range({steps})])" for steps in ("k + 1", "k, len(r)")),
    ),
]
OWN_RATIO_DROPPED = _product(
    "own-ratio-dropped",
    "leaves each step's own ratio out of its product",
    "A state's value averages over the first action too. Multiply that ratio in before you use the product.",
    "r[k + 1 :].prod()",
)
ROW_FOR_NUMBER = Mistake(
    "row-for-number",
    "has a whole row or list where one number belongs",
    "A policy needs both a state and an action as indices, and a list of ratios or returns needs the step.",
    Raises("^(ValueError: setting an array element with a sequence|TypeError: can't multiply sequence)"),
)
FROM_ZERO = Mistake(
    "all-zero",
    "gives 0 everywhere",
    "Does a product start from 0 instead of 1? Or does what you work out never reach the result?",
    Edit("product = 1.0", "product = 0.0"),
)

IMPORTANCE_RATIOS = [
    *PRODUCT_MISTAKES,
    OWN_RATIO_DROPPED,
    FROM_ZERO,
    Mistake(
        "wrong-number-of-ratios",
        "returns one product for the whole episode, or one too many or too few",
        "The statement asks for exactly one for each step.",
        *(Edit("return ratios", f"return {each}") for each in ("product", "[*ratios, 1]", "ratios[1:]", "ratios[:-1]")),
    ),
    like("first-step-skipped", *product_is("r[k:].prod() if k else 0", "r[k:].prod() if k else 1")),
    like("last-step-skipped", *product_is("r[k:-1].prod() * (k < len(r) - 1)")),
    visits.BY_VALUE.shown_by(*product_is("r[episode.index(episode[k]) :].prod()")),
    updates.RETURNS_EARLY.shown_by(*(Edit(PRODUCT, f"{PRODUCT}\n{end}") for end in ("break", "return [product]"))),
    updates.INTEGER_ARRAY.shown_by(
        Edit(PRODUCT, "ratios[k] = int(product)"), Edit(PRODUCT, "ratios[k] = product = int(product)")
    ),
    updates.ROUNDS.shown_by(*(Edit("return ratios", f"return ratios.round({digits})") for digits in (1, 2, 3))),
    STEP_FIELDS,
    ROW_FOR_NUMBER,
    OUT_OF_RANGE,
]

# Monte Carlo

VISIT = "if not seen[place]:"
EVERY_VISIT = Edit(VISIT, "if True:")
CARRIED = visits.before_the_episodes("ratios = [1.0]") + Edit("ratios = importance", "ratios = ratios[0] * importance")
INSIDE = recursion_is("w * (r + gamma * G)", "W * (r + gamma * G)", "W * r + gamma * G", "w * r + gamma * G")
COUNT = "counts[place] += weight"
COUNTS_REVISITS = Edit(VISIT, f"counts[place] += seen[place] * (rho if weighted else 1)\n{VISIT}")
SAMPLE_MISTAKES = [
    *PRODUCT_MISTAKES,
    *core(*visits.CREDIT_MISTAKES, but="returns-indexed-by-state"),
    visits.INTEGER_ARRAY,
    like("every-visit", EVERY_VISIT),
    like("seen-not-cleared", visits.before_the_episodes("ever = np.zeros(len(V), bool)") + Edit("seen[", "ever[")),
    like(
        "returns-indexed-by-state",
        Edit(WEIGHT, WEIGHT.replace("[t]", "[step.state]")),
        Edit("ratios[t]", "ratios[step.state]"),
    ),
    like("sum-not-mean", *estimate_is("S")),
    like("wrong-count", *estimate_is("S / len(episodes)", "S / sum(map(len, kept))", "S / sum(map(len, episodes))")),
    like("sums-the-past", FORWARDS + product_is("r[: k + 1].prod()")[0]),
    like(
        "count-and-sum-disagree",
        COUNTS_REVISITS + estimate_is("S / (counts[s] + (W.sum() if weighted else n)) if S else 0")[0],
    ),
    like("tables-not-zero", Edit("return V", "return np.where(counts > 0, V, 1)")),
    ROW_FOR_NUMBER,
    like("key-missing", Raises(r"^KeyError: [\d(]")),
    like("unvisited-not-zero", Raises(r"^ZeroDivisionError[^\n]*\n(?![^\n]*(gamma|policy))")),
    FROM_ZERO,
    Mistake(
        "ratio-carried-over",
        "carries the product of ratios from one episode into the next",
        "Each episode's product starts again from 1.",
        CARRIED,
        CARRIED
        + visits.before_the_episodes("returns = [0.0]")
        + Edit(visits.REWARDS, f"{visits.REWARDS} + [returns[0]]"),
    ),
    Mistake(
        "ratio-inside-return",
        "mixes the ratios into the return, or the discount into the ratios",
        "Here the return is made of rewards and γ alone, and the product of ratios alone. They meet only at the visit.",
        *INSIDE,
        *(edit + Edit("(1.0, rho * ", "(1.0, ") for edit in INSIDE),
        *recursion_is("r + gamma * W * G", "r + gamma * w * G"),
        Edit(WEIGHT, f"rho *= gamma ** (len(episode) - t)\n{WEIGHT}"),
    ),
]
NOT_WEIGHTED = Mistake(
    "divides-by-ratios",
    "divides by the sum of the ratios",
    "That is weighted importance sampling. The ordinary kind divides by the number of visits.",
    *over_weights("S / W.sum()"),
    *estimate_is("S / W.sum()", "S / max(W.sum(), 1)"),
    *estimate_is("S / W.sum()", unvisited="np.nan"),
)
ZEROS_NOT_COUNTED = Mistake(
    "zero-ratios-not-counted",
    "does not count a visit whose ratio is 0",
    "It is a sample of 0, and belongs in the mean: the large ratios are large in order to make up for it.",
    *over_weights("S / np.count_nonzero(W)"),
)
ORDINARY_MISTAKES = [
    *SAMPLE_MISTAKES,
    NOT_WEIGHTED,
    like("ratio-upside-down", ratio_is("b / p")[0] + estimate_is("S / n")[0]),
    ZEROS_NOT_COUNTED,
    Mistake(
        "ratio-misplaced",
        "applies the ratio to something other than its own visit's return",
        "Each sample is one visit's return times that visit's ratio. Those samples are then averaged as usual.",
        *estimate_is("W.mean() * G.mean()", "W[-1] * G.mean()", "(W + G).mean()", "W.mean()", "W @ (W * G) / n"),
        *mean_becomes("old + rho * (G - old) / C"),
    ),
    like("count-too-high", *estimate_is("S / (n + 1)")),
    like("latest-return-only", *estimate_is("W[-1] * G[-1]", "W[-1] * G[-1] / n")),
    like("unvisited-not-zero", *estimate_is("S / n", unvisited="np.nan")),
    like("divides-too-often", *mean_becomes("(old + target) / C")),
    updates.ONLY_ADDS.shown_by(*mean_becomes("old + target / C")),
    updates.WRONG_WAY.shown_by(*mean_becomes("old - (target - old) / C")),
    updates.OVERWRITES.shown_by(*mean_becomes("(target - old) / C")),
]
STARTS_LATE = OWN_RATIO_DROPPED.also(Edit(WEIGHT, f"rho = ratios[t + 1]\n{WEIGHT}"))
ORDINARY_MC = [STARTS_LATE, *ORDINARY_MISTAKES]

ERRORS_MISWEIGHED = mean_becomes("old + (rho * G - old) / C", "old + (G - old) / C", "old + rho * (G - old)")
WEIGHTED_MC = [
    STARTS_LATE,
    *SAMPLE_MISTAKES,
    Mistake(
        "divides-by-count",
        "divides by the number of visits",
        "That is ordinary importance sampling. A weighted mean divides by the sum of its weights.",
        *estimate_is("S / n"),
        *over_weights("S / np.count_nonzero(W)", "S / W.sum() / n"),
        Edit(COUNT, "counts[place] += 1"),
    ),
    Mistake(
        "no-weight-yet",
        "divides by a total weight of 0",
        "A state may have no visits so far, or only visits with a ratio of 0. Its estimate then stays 0.",
        *estimate_is("S / W.sum()", unvisited="np.nan"),
        *estimate_is("S / W.sum()"),
        *estimate_is("S / W.sum() if W[0] else np.nan"),
    ),
    Mistake(
        "total-weight-padded",
        "divides by more than the total weight",
        "Starting that total at 1, or raising it to 1, does avoid 0 / 0. But weights can add up to less than 1.",
        *estimate_is("S / max(W.sum(), 1)", "S / (W.sum() + 1)", "S / W.sum() if W.sum() >= 1 else 0"),
    ),
    Mistake(
        "weight-misplaced",
        "does not weigh each return by its own ratio, once",
        "The same ratio multiplies the return in the top sum, and is added to the bottom one.",
        *over_weights("G.sum() / W.sum()", "W @ (W * G) / W.sum()", "G[W > 0].mean()", "S / W[-1]", "S / (W @ W)"),
        *over_weights("S / sum(w for each in kept for w, _ in each)", "S / W.mean()"),
        *estimate_is("1.0 * W.any()", "1.0 * (S > 0)", "S / W[-1] if W[-1] else 0"),
        *ERRORS_MISWEIGHED,
        *(Edit("if weight > 0", "if counts[place] > 0") + edit for edit in ERRORS_MISWEIGHED[:2]),
    ),
    Mistake(
        "weight-added-late",
        "divides by a total that does not yet hold the new weight",
        "Add the visit's ratio to the total first, so that the first return with any weight becomes the estimate.",
        *mean_becomes("old + rho / (C - rho) * (G - old) if C > rho else old"),
    ),
    like(
        "latest-return-only",
        *over_weights("G[W > 0][-1]", "W[-1] * G[-1] / W.sum()"),
        *estimate_is("G[-1] * (W[-1] > 0)"),
    ),
    updates.INTEGER_ARRAY.shown_by(Edit(COUNT, "counts[place] += int(weight)", "weight > 0", "counts[place] > 0")),
    updates.ONLY_ADDS.shown_by(*mean_becomes("old + rho / C * G")),
    updates.WRONG_WAY.shown_by(*mean_becomes("old - rho / C * (G - old)")),
    updates.OVERWRITES.shown_by(*mean_becomes("rho / C * (G - old)")),
]

ORDINARY_Q_MC = [
    Mistake(
        "first-action-in-ratio",
        "includes the ratio of the pair's own action",
        "Q asks what follows if that action is taken, so its chance plays no part. The product starts one step later.",
        Edit(LATER, "pass"),
    ),
    Mistake(
        "first-visit-by-state",
        "counts only the first visit to each state",
        "An estimate belongs to a pair, so another action in the same state is a first visit too.",
        *visits.visits_are(visits.FIRST),
    ),
    Mistake(
        "nothing-after-last-step",
        "gives the last step of an episode a ratio other than 1",
        "No action comes after it, and a product of no factors is 1.",
        *(Edit("len(episode) else 1.0", f"len(episode) else {last}") for last in ("0.0", "ratios[t]", "ratios[0]")),
        Raises(r"^IndexError: (list index out of range|index \d+ is out of bounds)[^\n]*\n.*\+ ?1\]"),
    ),
    Mistake(
        "divides-by-ratio",
        "takes the pair's own ratio out again by dividing",
        "That fails where the target policy never takes the action. Leave the ratio out of the product instead.",
        *(
            Edit(LATER, f"own = action_ratio(*step[:2], policy, behaviour)\nrho = {rho}")
            for rho in ("rho / own", "rho / own if own else 0.0")
        ),
    ),
    Mistake(
        "count-by-state",
        "divides by the number of visits to the state",
        "Each pair is averaged over its own visits.",
        *estimate_is("S / sum(map(len, kept[s - s % policy.shape[1] :][: policy.shape[1]]))"),
    ),
    Mistake(
        "wrong-entry-updated",
        "stores a pair's samples in other entries than its own",
        "The table is indexed by the state where the action was chosen, and then by that action.",
        Edit(WEIGHT, f"place += (step.next_state - step.state) * policy.shape[1]\n{WEIGHT}"),
        Edit("reshape(policy.shape)", "reshape(policy.shape).T"),
    ),
    Mistake(
        "first-visit-by-step",
        "takes a visit as new if its outcome is new",
        "Whether a visit is the first depends on its state and its action alone.",
        EVERY_VISIT + visits.visits_are("step not in episode[:t]")[0],
    ),
    like("past-ratios", *(Edit(LATER, f"rho = [*ratios, 1][{t}]") for t in ("t - 1", "1"))),
    visits.LAST_VISITS.shown_by(*visits.visits_are("step[:2] not in [later[:2] for later in episode[t + 1 :]]")),
    *ORDINARY_MISTAKES,
]

# TD

OFF_POLICY_TD = [
    *_read_at("step.state", "step.next_state", "episode[0].state"),
    Mistake(
        "ratio-on-part-of-error",
        "applies the ratio to only a part of the TD error",
        "The action decided both the reward and the next state. In this update the ratio scales the whole error.",
        *value_becomes(
            *(f"old + alpha * ({part} - old)" for part in ("rho * r + gamma * future", "r + rho * gamma * future"))
        ),
        *value_becomes(
            "old + alpha * (rho * delta if not step.terminated else delta)", "old + alpha * (target - rho * old)"
        ),
    ),
    Mistake(
        "ratio-on-target",
        "applies the ratio to the target, and not to the old estimate",
        "That is right on average, but noisier: a ratio of 0 drags the estimate towards 0. Scale the whole error.",
        *value_becomes("old + alpha * (rho * target - old)"),
    ),
    Mistake(
        "ratio-of-other-steps",
        "uses the ratios of other steps",
        "The TD target depends on one action only, the step's own. The estimate stands in for all the later ones.",
        *(
            Edit(td.STEPS, f"r = [action_ratio(*s[:2], policy, behaviour) for s in episode]\n{visits.STEPS}")
            + Edit("alpha * rho", f"alpha * np.prod({steps})")
            for steps in ("r[t:]", "r[: t + 1]", "r", "r[t + 1 : t + 2]", "r[0]", "r[-1]")
        ),
        visits.before_the_episodes("rho = 1.0") + Edit("rho = action", "rho *= action"),
    ),
    Mistake(
        "stops-at-zero-ratio",
        "abandons an episode at a ratio of 0",
        "That step teaches nothing, but each later step has a ratio of its own.",
        Edit(UPDATE, f"if not rho: break\n{UPDATE}"),
    ),
    like("ratio-clipped", *value_becomes("old + min(alpha * rho, 1) * delta")),
    ROW_FOR_NUMBER,
    *core(*ERROR_MISTAKES, *td.LOOP_MISTAKES, *SLIPS, td.BACKWARDS, td.WRONG_ENTRY, td.UNCHANGED),
    td.STALE_VALUES.shown_by(
        *(
            Edit(loop, f"before = V.copy()\n{loop}", "* td_error(V", "* td_error(before")
            for loop in (EPISODES, td.STEPS)
        )
    ),
    td.ALPHA_GAMMA_SWAPPED.shown_by(*value_becomes("old + gamma * rho * (r + alpha * future - old)")),
    td.STARTS_AFRESH.shown_by(*(Edit(loop, f"V = np.zeros(len(V))\n{loop}") for loop in (EPISODES, td.STEPS))),
    updates.IGNORES_ALPHA.shown_by(*value_becomes("old + rho * delta", "rho * target")),
    updates.OVERWRITES.shown_by(*value_becomes("alpha * rho * delta")),
    updates.ALPHA_ON_OLD.shown_by(
        *value_becomes("old + (1 - alpha) * rho * delta", "alpha * old + (1 - alpha) * rho * target")
    ),
    updates.MIXED_FORMS.shown_by(*value_becomes("(1 - alpha) * old + alpha * rho * delta")),
    updates.BRACKETS.shown_by(
        *value_becomes("alpha * rho * target", "alpha * rho * r + gamma * future", "rho * (old + alpha * delta)")
    ),
    updates.INTEGER_ARRAY.shown_by(visits.before_the_episodes("V = V.astype(int)")),
    updates.ROUNDS.shown_by(*(Edit("return V", f"return V.round({digits})") for digits in (1, 2, 3))),
]
