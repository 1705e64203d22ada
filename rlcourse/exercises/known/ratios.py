"""Known mistakes in one step's importance ratio, and in the products of those ratios."""

from rlcourse.exercises.known import mean_returns, updates, visits
from rlcourse.exercises.known.python import OUT_OF_RANGE
from rlcourse.exercises.known.td_error import STEP_FIELDS
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

RATIO = "policy[state, action] / behaviour[state, action]"
PRODUCT = "ratios[k] = product"

ONE_RATIO, EPISODE_RATIO = "The ratio", "Whole episodes"


def ratio_is(*formulas: str) -> list[Edit]:
    """One step's ratio by other formulas in the chances `p` and `b`, and the rows `ps` and `bs` that hold them."""
    names = "ps, bs = policy[state], behaviour[state]\np, b = ps[action], bs[action]"
    return [Edit(f"return {RATIO}", f"{names}\nreturn {formula}") for formula in formulas]


def product_is(*formulas: str) -> list[Edit]:
    """Entry `k` by other formulas in the array `r` of single ratios."""
    single = "r = np.array([action_ratio(s[0], s[1], policy, behaviour) for s in episode])"
    return [Edit(PRODUCT, f"{single}\nratios[k] = {formula}") for formula in formulas]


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


def read_at(old: str, *places: str) -> list[Mistake]:
    """`RATIO_MISTAKES`, with the places that a caller may pass for the state `old`."""
    edits = [Edit(f"action_ratio({old}", f"action_ratio({place}") for place in places]
    edits.append(Edit(old.replace("state", "action"), old.replace("state", "next_state")))
    return [mistake.also(*edits) if mistake.name == "wrong-policy-entry" else mistake for mistake in RATIO_MISTAKES]


def _product(name: str, does: str, why: str, *formulas: str) -> Mistake:
    return Mistake(name, does, why, *product_is(*formulas), section=EPISODE_RATIO)


PRODUCT_MISTAKES = [
    *read_at("episode[k].state", "episode[k].next_state", "k", "episode[0].state"),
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
