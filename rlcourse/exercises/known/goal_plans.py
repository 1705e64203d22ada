"""Known mistakes in planning for a new goal."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.known.model_plans import GREEDY, NO_FUTURE, PLAN, PLANNING, SOLVE, any_ties
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

ENDS = "T[goal] = 0"
LIVING = "np.full(T.shape, living_reward)"
PRIZE = "R[:, :, goal] += 1"
REFUSAL = Edit(SOLVE, f"if not np.isin(T.sum(axis=2).round(6), (0, 1)).all(): raise ValueError\n{SOLVE}")
T_CHANGED = "It changed the T that it was given."


def refused_or_not(*edits: Edit) -> list[Edit]:
    """These can spoil the rows of T. `reference.value_iteration` refuses such a T, and a student's own may not."""
    return [*edits, *(edit + REFUSAL for edit in edits)]


PLAN_FOR_GOAL = [
    Mistake(
        "model-overwritten",
        "writes into the caller's T",
        "The next task would then meet a dead end at this goal. Giving an array a second name does not copy it.",
        Raises(f"^{T_CHANGED}"),
    ),
    Mistake(
        "goal-not-terminal",
        "lets the episode go on after the goal",
        "The planner then counts on rewards that never come. A terminal state has no way on, not even back to itself.",
        Edit(ENDS, "pass"),
        Edit(ENDS, f"{ENDS}\nT[goal, :, goal] = 1"),
        Edit(ENDS, "pass", PRIZE, f"{PRIZE}\nR[goal] = 0"),
        Edit(ENDS, f"{ENDS}\nT[goal, :, goal] = 1", PRIZE, f"{PRIZE}\nR[goal] = living_reward"),
        *refused_or_not(Edit(ENDS, "T[goal, :, goal] = 0")),
        Edit(ENDS, "T[goal, :, goal] = 1") + REFUSAL,
    ),
    Mistake(
        "goal-zero-skipped",
        "lets the episode go on when the goal is state 0",
        "To `if`, the number 0 is false, but state 0 is a state like any other.",
        Edit(ENDS, f"if goal: {ENDS}"),
    ),
    Mistake(
        "goal-ended-too-late",
        "sets the goal's value to 0 only after planning",
        "By then the other states have counted on what follows the goal. End the episode in the model first.",
        Edit(ENDS, "pass", PLAN, f"{SOLVE}\nV[goal] = 0\n{GREEDY}"),
    ),
    Mistake(
        "prize-never-paid",
        "never pays the 1 for arriving in the goal",
        "The last axis of R says where a step arrives. The first says where it starts, and no step starts in the goal.",
        *any_ties(Edit(PRIZE, "pass")),
    ),
    Mistake(
        "prize-on-wrong-axis",
        "pays the 1 for something other than arriving in the goal",
        "R is indexed [state, action, next state], and arriving is the last of those.",
        Edit(ENDS, "pass", PRIZE, "R[goal] += 1"),
        Edit(ENDS, "pass", PRIZE, "R[goal] = 1"),
    ),
    Mistake(
        "goal-taken-for-action",
        "puts the goal on the axis of the actions",
        "T and R have three axes: the state that a step leaves, its action, and the state where it arrives.",
        Edit(PRIZE, "R[:, goal] += 1"),
        Edit(PRIZE, "R[:, goal] = 1"),
        Edit(ENDS, "T[:, goal] = 0"),
    ),
    Mistake(
        "way-in-removed",
        "removes the steps that lead into the goal",
        "It is the steps that leave the goal that can no longer happen.",
        *refused_or_not(*any_ties(Edit(ENDS, "T[:, :, goal] = 0"), Edit(ENDS, f"{ENDS}\nT[:, :, goal] = 0"))),
    ),
    Mistake(
        "prize-replaces-living-reward",
        "pays just 1 for the step into the goal",
        "That step is a step like any other, so the 1 comes on top of the living reward.",
        Edit(PRIZE, "R[:, :, goal] = 1"),
    ),
    Mistake(
        "living-reward-twice",
        "pays the living reward twice for the step into the goal",
        "If the table already holds the living reward, only the 1 remains to be added.",
        Edit(PRIZE, f"{PRIZE} + living_reward"),
    ),
    Mistake(
        "prize-too-large",
        "pays more than 1 for reaching the goal",
        "Its size matters: the planner weighs it against the living reward.",
        *(Edit(PRIZE, f"R[:, :, goal] += {prize}") for prize in (10, 100)),
    ),
    Mistake(
        "prize-discounted",
        "pays the 1 a step late",
        "It is a part of the reward for arriving, not a value of the goal. A terminal state is worth 0.",
        Edit(PLAN, "R[:, :, goal] += gamma - 1\nreturn plan(T, R, gamma)"),
    ),
    Mistake(
        "living-reward-ignored",
        "leaves out the living reward",
        "Every step pays it, and it can change which way is best.",
        *any_ties(Edit(LIVING, "np.zeros(T.shape)")),
        *any_ties(Edit(LIVING, "np.zeros(T.shape)", PRIZE, "R[:, :, goal] = 1 + living_reward")),
    ),
    updates.INTEGER_ARRAY.shown_by(
        Edit(LIVING, "np.full(T.shape, int(living_reward))"),
        Edit(LIVING, "np.full(T.shape, int(living_reward))", PRIZE, "R[:, :, goal] = living_reward + 1"),
        Raises("^UFuncTypeError"),
    ),
    Mistake(
        "living-reward-sign",
        "changes the sign of the living reward",
        "It is a reward, to be added as it is. A cost is already negative.",
        Edit(LIVING, "np.full(T.shape, -living_reward)"),
        Edit(LIVING, "np.full(T.shape, -abs(living_reward))"),
    ),
    Mistake(
        "rewards-weighted-twice",
        "multiplies the rewards by the probabilities",
        "R holds what a step pays when it happens. The backup does the weighting.",
        Edit(LIVING, "T * living_reward"),
        Edit(PRIZE, f"{PRIZE}\nR = R * T"),
        Edit(PRIZE, "R[:, :, goal] += T[:, :, goal]"),
    ),
    Mistake(
        "reward-table-shape",
        "builds an R of another shape than T",
        "R has an entry for each state, action and next state.",
        Raises(r"^ValueError: R must (be indexed|have shape)"),
    ),
    *PLANNING,
    NO_FUTURE,
]
