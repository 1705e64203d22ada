"""Known mistakes in importance sampling for action values."""

from rlcourse.exercises.known import visits
from rlcourse.exercises.known.ratios import like
from rlcourse.exercises.known.reweighted_means import EVERY_VISIT, ORDINARY_MISTAKES, estimate_is, on_visit
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

AS_STATES = Edit("Q", "V", "pair", "state")  # the names that the edits of `ordinary_average` expect
LATER = "rho = ratios[t + 1] if t + 1 < len(episode) else 1.0"

COUNT_BY_STATE = Mistake(
    "count-by-state",
    "divides by the number of visits to the state",
    "Each pair is averaged over its own visits.",
    *estimate_is("S / sum(len(kept[s[0], a]) for a in range(V.shape[1]))"),
)
MISTAKES = [
    Mistake(
        "first-action-in-ratio",
        "includes the ratio of the pair's own action",
        "Q asks what follows if that action is taken, so its chance plays no part. The product starts one step later.",
        Edit(LATER, "rho = ratios[t]"),
    ),
    Mistake(
        "first-visit-by-state",
        "counts only the first visit to each state",
        "An estimate belongs to a pair, so another action in the same state is a first visit too.",
        *visits.visits_are(visits.FIRST),
    ),
    Mistake(
        "nothing-after-last-step",
        "looks for a ratio after the last step, or gives that step one other than 1",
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
            for rho in ("ratios[t] / own", "ratios[t] / own if own else 0.0")
        ),
    ),
    COUNT_BY_STATE,
    Mistake(
        "wrong-entry-updated",
        "stores a pair's samples in other entries than its own",
        "The table is indexed by the state where the action was chosen, and then by that action.",
        on_visit("state = step.next_state, step.action"),
        Edit("return V", "return V.T"),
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
ORDINARY_Q_MC = [mistake.after(AS_STATES) for mistake in MISTAKES]
