"""Known mistakes in ordinary and weighted importance sampling."""

from rlcourse.exercises.known import updates, visits
from rlcourse.exercises.known.ratios import (
    FROM_ZERO,
    OWN_RATIO_DROPPED,
    PRODUCT_MISTAKES,
    ROW_FOR_NUMBER,
    core,
    like,
    product_is,
    ratio_is,
)
from rlcourse.exercises.known.returns import FORWARDS
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

RATIOS = "ratios = importance_ratios(episode, policy, behaviour)"
VISIT = "if not seen[state]:"
SEEN = "seen[state] = True"
TOTAL_WEIGHT = "counts[state] += rho"
AVERAGE = "V[state] += (rho * returns[t] - V[state]) / counts[state]"
WEIGHTED_AVERAGE = "V[state] += rho / counts[state] * (returns[t] - V[state])"


def on_visit(lines: str) -> Edit:
    """These lines, at each first visit and ahead of its update."""
    return Edit(SEEN, f"{SEEN}\n{lines}")


def estimate_is(*formulas: str, unvisited: str = "0.0") -> list[Edit]:
    """Each estimate by other formulas in the ratios `W` and returns `G` of its `n` visits, and `S` = Σ WG."""
    keep = visits.before_the_episodes("kept = {s: [] for s in np.ndindex(V.shape)}")
    keep += on_visit("kept[tuple(np.ravel(state))].append((rho, returns[t]))\ncontinue")
    each = "for s in kept for n in [len(kept[s])] for W, G in [np.reshape(kept[s], (n, 2)).T] for S in [W @ G]"
    tables = (f"np.reshape([({formula}) if n else {unvisited} {each}], V.shape)" for formula in formulas)
    return [keep + Edit("return V", f"return {table}") for table in tables]


def over_weights(*formulas: str) -> list[Edit]:
    """`estimate_is`, but 0 where the ratios add up to 0."""
    return estimate_is(*(f"{formula} if W.any() else 0" for formula in formulas))


def mean_becomes(*formulas: str, update: str = AVERAGE) -> list[Edit]:
    """The new estimate by other formulas in `old`, `rho`, `G` and the count or total weight `C`."""
    return [Edit(update, f"old, G, C = V[state], returns[t], counts[state]\nV[state] = {f}") for f in formulas]


def weighted_mean_becomes(*formulas: str) -> list[Edit]:
    return mean_becomes(*formulas, update=WEIGHTED_AVERAGE)


def recursion_is(*formulas: str) -> list[Edit]:
    """The return `G` by other formulas in a step's reward `r`, its ratio `w`, and the product `W` from there on."""
    loop = "G = 0.0\nfor u in range(len(episode) - 1, t - 1, -1):\n    r, W = episode[u].reward, ratios[u]\n"
    loop += "    w = action_ratio(*episode[u][:2], policy, behaviour)\n    G = "
    return [on_visit(f"{loop}{f}\nreturns[t] = G") for f in formulas]


def counts_revisits(amount: str, total: str) -> Mistake:
    """Only first visits reach the sum, yet each later one adds this `amount` to the `total` that divides it."""
    revisits = Edit(VISIT, f"counts[state] += seen[state] * {amount}\n{VISIT}")
    return like("count-and-sum-disagree", revisits + estimate_is(f"S / (counts[s] + {total}) if S else 0")[0])


EVERY_VISIT = Edit(VISIT, "if True:")
CARRIED = visits.before_the_episodes("ratios = [1.0]") + Edit("ratios = importance", "ratios = ratios[0] * importance")
PER_DECISION, *INSIDE = recursion_is(
    "w * (r + gamma * G)", "W * (r + gamma * G)", "W * r + gamma * G", "w * r + gamma * G"
)
RATIO_NOT_AGAIN = Edit("(rho * returns[t] -", "(returns[t] -")
SAMPLE_MISTAKES = [
    *PRODUCT_MISTAKES,
    *core(*visits.CREDIT_MISTAKES, but="returns-indexed-by-state"),
    visits.INTEGER_ARRAY,
    like("every-visit", EVERY_VISIT),
    like("seen-not-cleared", visits.before_the_episodes("ever = np.zeros(V.shape, bool)") + Edit("seen[", "ever[")),
    like(
        "returns-indexed-by-state",
        Edit("returns[t] - V", "returns[step.state] - V"),
        on_visit("rho = ratios[step.state]"),
    ),
    like("sum-not-mean", *estimate_is("S")),
    like(
        "wrong-count",
        *estimate_is("S / len(episodes)", "S / sum(map(len, kept.values()))", "S / sum(map(len, episodes))"),
    ),
    like("sums-the-past", FORWARDS + product_is("r[: k + 1].prod()")[0]),
    like("tables-not-zero", Edit("return V", "return np.where(counts > 0, V, 1)")),
    ROW_FOR_NUMBER,
    like("key-missing", Raises(r"^KeyError: [\d(]")),
    like("unvisited-not-zero", Raises(r"^ZeroDivisionError[^\n]*\n(?![^\n]*(gamma|policy))")),
    FROM_ZERO,
    Mistake(
        "policies-swapped",
        "passes the two policies to `importance_ratios` in the wrong order",
        "The target policy comes first, and the behaviour second.",
        Edit(
            RATIOS, "from rlcourse import reference\nratios = reference.importance_ratios(episode, behaviour, policy)"
        ),
    ),
    Mistake(
        "episode-discarded",
        "throws a whole episode away if any of its ratios is 0",
        "Such a step says nothing against the visits that come after it: their products do not include its ratio.",
        *visits.visits_are("ratios[0]"),
    ),
    Mistake(
        "ratio-carried-over",
        "carries the product of ratios from one episode into the next",
        "Each episode's product starts again from 1.",
        CARRIED,
        CARRIED
        + visits.before_the_episodes("returns = [0.0]")
        + Edit(visits.REWARDS, f"{visits.REWARDS} + [returns[0]]"),
    ),
]
RATIO_INSIDE = Mistake(
    "ratio-inside-return",
    "mixes the ratios into the return, or the discount into the ratios",
    "Here the return is made of rewards and γ alone, and the product of ratios alone. They meet only at the visit.",
    PER_DECISION,
    *INSIDE,
    *recursion_is("r + gamma * W * G", "r + gamma * w * G"),
    on_visit("rho *= gamma ** (len(episode) - t)"),
)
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
    on_visit("if not ratios[t + 1 :].all(): continue"),
)
ORDINARY_MISTAKES = [
    *SAMPLE_MISTAKES,
    RATIO_INSIDE.also(*(edit + RATIO_NOT_AGAIN for edit in INSIDE)),
    counts_revisits("1", "n"),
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
    like("divides-too-often", *mean_becomes("(old + rho * G) / C")),
    updates.ONLY_ADDS.shown_by(*mean_becomes("old + rho * G / C")),
    updates.WRONG_WAY.shown_by(*mean_becomes("old - (rho * G - old) / C")),
    updates.OVERWRITES.shown_by(*mean_becomes("(rho * G - old) / C")),
]
STARTS_LATE = OWN_RATIO_DROPPED.also(on_visit("rho = ratios[t + 1]"))
ORDINARY_MC = [
    STARTS_LATE,
    Mistake(
        "ratio-for-each-reward",
        "weights each reward by only the ratios up to its own step",
        "That is a sound method too, called per-decision importance sampling. Here the whole return gets one product.",
        PER_DECISION + RATIO_NOT_AGAIN,
    ),
    *ORDINARY_MISTAKES,
]

ERRORS_MISWEIGHED = weighted_mean_becomes("old + (rho * G - old) / C", "old + (G - old) / C", "old + rho * (G - old)")
WEIGHTED_MC = [
    STARTS_LATE,
    *SAMPLE_MISTAKES,
    RATIO_INSIDE,
    counts_revisits("rho", "W.sum()"),
    Mistake(
        "divides-by-count",
        "divides by the number of visits",
        "That is ordinary importance sampling. A weighted mean divides by the sum of its weights.",
        *estimate_is("S / n"),
        *over_weights("S / np.count_nonzero(W)", "S / W.sum() / n"),
        Edit(TOTAL_WEIGHT, "counts[state] += 1"),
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
        *over_weights("S / W.mean()"),
        *estimate_is("1.0 * W.any()", "1.0 * (S > 0)", "S / W[-1] if W[-1] else 0"),
        *ERRORS_MISWEIGHED,
        *(Edit("if rho > 0", "if counts[state] > 0") + edit for edit in ERRORS_MISWEIGHED[:2]),
    ),
    Mistake(
        "total-weight-shared",
        "divides by one total weight for all the states",
        "Each state is averaged over its own visits, so each needs its own sum of ratios.",
        *over_weights("S / sum(w for each in kept.values() for w, _ in each)"),
    ),
    Mistake(
        "weight-added-late",
        "divides by a total that does not yet hold the new weight",
        "Add the visit's ratio to the total first, so that the first return with any weight becomes the estimate.",
        *weighted_mean_becomes("old + rho / (C - rho) * (G - old) if C > rho else old"),
    ),
    like(
        "latest-return-only",
        *over_weights("G[W > 0][-1]", "W[-1] * G[-1] / W.sum()"),
        *estimate_is("G[-1] * (W[-1] > 0)"),
    ),
    updates.INTEGER_ARRAY.shown_by(Edit(TOTAL_WEIGHT, "counts[state] += int(rho)", "rho > 0", "counts[state] > 0")),
    updates.ONLY_ADDS.shown_by(*weighted_mean_becomes("old + rho / C * G")),
    updates.WRONG_WAY.shown_by(*weighted_mean_becomes("old - rho / C * (G - old)")),
    updates.OVERWRITES.shown_by(*weighted_mean_becomes("rho / C * (G - old)")),
]
