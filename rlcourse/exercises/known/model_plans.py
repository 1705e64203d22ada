"""Known mistakes in planning on an estimated model."""

from rlcourse.exercises.known import backups, models, policies
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

SOLVE = "V = value_iteration(T, R, gamma)"
Q = "q_from_v(T, R, V, gamma)"
GREEDY = f"return greedy_policy({Q})"
FLAT = "[step for episode in episodes for step in episode]"
PLAN = "return plan(T, R, gamma)"
ESTIMATE = "T, R = estimate_model(transitions, n_states, n_actions)"
MODELS = "[estimate_model(episode, n_states, n_actions) for episode in episodes]"


def returns(*results: str) -> list[Edit]:
    return [Edit(GREEDY, f"Q = {Q}\nreturn {result}") for result in results]


def greedy_on(*tables: str) -> list[Edit]:
    """Sharing ties, or giving them to the first action."""
    forms = "greedy_policy({})", "np.eye(T.shape[1])[np.argmax({}, axis=1)]"
    return returns(*(form.format(table) for table in tables for form in forms))


def any_ties(*edits: Edit) -> list[Edit]:
    """These can make actions tie that really differ, so it matters whether ties are shared or go to the first."""
    return [*edits, *(edit + Edit(GREEDY, f"return np.eye(T.shape[1])[{Q}.argmax(axis=1)]") for edit in edits)]


def steps_are(*sequences: str) -> list[Edit]:
    return any_ties(*(Edit(FLAT, sequence) for sequence in sequences))


RANDOM_VALUES = Mistake(
    "average-not-max",
    "averages over a state's actions",
    "That is the value of acting at random. The planner is free to take the best action in every state.",
    Edit(".max(axis=1), np.zeros", ".mean(axis=1), np.zeros"),
    section="Planning on the estimate",
)
NO_FUTURE = Mistake(
    "no-future",
    "goes by the immediate reward alone",
    "Q adds the discounted value of where each action leads, and those values must come from value iteration.",
    *greedy_on("q_from_v(T, R, V, 0)"),
    section="Planning on the estimate",
)
CUT_DROPPED = Mistake(
    "cut-episodes-dropped",
    "throws away an episode that was cut off, or its last step",
    "Those steps really happened, and are as good evidence as any.",
    *steps_are(
        f"{FLAT[:-1]} if episode[-1].terminated]",
        "[step for episode in episodes for step in (episode if episode[-1].terminated else episode[:-1])]",
    ),
    section="Count and divide",
)

PLANNING = [
    policies.NOT_A_TABLE.shown_by(*returns("Q.argmax(axis=1)")),
    Mistake(
        "values-not-policy",
        "returns values, not a policy",
        "The statement asks for the table of probabilities that is greedy on those values.",
        *returns("V", "Q"),
    ),
    Mistake(
        "greedy-on-v",
        "hands V to a function that needs Q",
        "V says which states are good, not which actions. Look one step ahead with the model first.",
        Raises(r"^ValueError: Q must be indexed"),
    ),
    Mistake(
        "not-greedy",
        "gives every action the same probability",
        "That is the policy that collected the data. Planning should improve on it.",
        *returns("np.full(Q.shape, 1 / Q.shape[1])"),
    ),
    Mistake(
        "worse-actions-kept",
        "gives some probability to actions that are not the best",
        "The plan has no need to explore. An optimal policy shares all of its probability among the best actions.",
        *returns("(weights := np.exp(Q)) / weights.sum(axis=1, keepdims=True)"),
        *returns("0.9 * greedy_policy(Q) + 0.1 / Q.shape[1]"),
    ),
    policies.TIES_UNSHARED.shown_by(*returns("1.0 * (greedy_policy(Q) > 0)")),
    policies.WORST.shown_by(*greedy_on("-Q")),
    RANDOM_VALUES,
    Mistake(
        "too-few-sweeps",
        "looks only a few steps ahead",
        "Value iteration must go on until it settles, or a distant reward never reaches the states before it.",
        *(
            Edit(SOLVE, f"V = np.zeros(len(T))\nfor _ in range({sweeps}): V = {Q}.max(axis=1)")
            for sweeps in (1, 2, 3, 5)
        ),
    ),
    backups.NO_DISCOUNT.shown_by(*greedy_on("q_from_v(T, R, V, 1)"), Edit(PLAN, "return plan(T, R, 1)")),
    Mistake(
        "gamma-ignored",
        "plans with a discount of its own",
        "The best policy depends on the discount, so pass on the `gamma` that you are given.",
        *(Edit(PLAN, f"return plan(T, R, {gamma})") for gamma in (0.9, 0.95, 0.99)),
    ),
    backups.NO_REWARD.shown_by(*greedy_on("T @ V")),
    Mistake(
        "untried-actions-barred",
        "rules out the actions that were never tried",
        "That can be a sensible choice, but here the model is used as it comes: such an action is worth 0.",
        *greedy_on("np.where(T.any(axis=2), Q, -1e9)"),
    ),
    Mistake(
        "not-in-this-notebook",
        "calls a function that this notebook has not defined",
        "Each notebook starts afresh. Those of lesson 00 are in `reference`, so put `reference.` before the name.",
        Raises(r"^NameError: name '(value_iteration|q_from_v|greedy_policy|policy_iteration)'"),
    ),
    Mistake(
        "argument-missing",
        "gives a function of `reference` the wrong number of arguments",
        "None of them has a default. Compare your call with the one in the statement of exercise 4.",
        Raises("^TypeError: (missing a required argument|too many positional arguments)"),
    ),
    Mistake(
        "t-not-probabilities",
        "passes on a T that does not hold probabilities",
        "Each row of T must add up to 1, or be all zeros. Check what you do to T, and that it comes before R.",
        Raises(r"^ValueError: T(\[.*\])? (holds|sums to)"),
    ),
]

PLAN_FROM_EXPERIENCE = [
    *PLANNING,
    NO_FUTURE.also(*greedy_on("R.sum(axis=2)")),
    Mistake(
        "episodes-not-flattened",
        "passes on whole episodes where single steps are needed",
        "`estimate_model` takes one flat list, with the steps of all the episodes in it.",
        Raises(r"^ValueError: transitions\[\d+\]( must be a Step|: state)"),
        Raises(r"^AttributeError: 'list' object has no attribute '(state|action|reward|next_state)'"),
        Raises(r"^ValueError: not enough values to unpack \(expected 5"),
    ),
    Mistake(
        "steps-made-into-array",
        "turns the steps into a numpy array",
        "Its rows are no longer Steps, and their states have become floats. Join the episodes as plain lists.",
        Raises(r"^AttributeError: 'numpy.ndarray' object has no attribute '(state|action|reward|next_state)'"),
    ),
    Mistake(
        "sizes-swapped",
        "gives the number of actions where the number of states belongs",
        "`estimate_model` takes the steps, then `n_states`, then `n_actions`.",
        Edit(ESTIMATE, "T, R = estimate_model(transitions, n_actions, n_states)"),
    ),
    Mistake(
        "cut-is-not-the-end",
        "makes a terminal state of the one in which an episode was cut off",
        "We merely stopped watching there. Other steps show what can follow, so use the model just as it comes.",
        Edit(PLAN, f"T[[episode[-1].next_state for episode in episodes]] = 0\n{PLAN}"),
        section="Terminated or cut off",
    ),
    Mistake(
        "one-episode-only",
        "estimates the model from only one episode",
        "The steps of all the episodes go into one model.",
        *steps_are("episodes[0]", "episodes[-1]"),
    ),
    Mistake(
        "model-for-each-episode",
        "estimates a separate model from each episode, and combines them afterwards",
        "Every step has the same weight, whichever episode it is in. Pool the steps first, then count once.",
        Edit(PLAN, f"return np.mean([plan(*model, gamma) for model in {MODELS}], axis=0)"),
        Edit(ESTIMATE, f"T, R = np.mean({MODELS}, axis=0)"),
        Edit(
            ESTIMATE,
            f"Ts, Rs = np.swapaxes({MODELS}, 0, 1)\nT = Ts.sum(0) / Ts.sum((0, 3))[..., None].clip(1)\n"
            "R = Rs.sum(0) / (Ts > 0).sum(0).clip(1)",
        ),
        section="Count and divide",
    ),
    Mistake(
        "one-step-only",
        "takes only one step from each episode",
        "Every step is evidence. Check the indentation.",
        *steps_are("[episode[0] for episode in episodes]", "[episode[-1] for episode in episodes]"),
    ),
    CUT_DROPPED,
    Mistake(
        "last-step-skipped",
        "leaves out the last step of an episode",
        "That step is as good as any other, and often the only one with a reward.",
        *steps_are(f"{FLAT[:-1]}[:-1]]", f"{FLAT[:-1]} if not step.terminated]"),
    ),
    Mistake(
        "repeats-counted-once",
        "counts a step once however often it happened",
        "The repeats are the evidence for the probabilities. A set drops them.",
        *steps_are(f"set({FLAT})"),
    ),
    Mistake(
        "copies-the-data",
        "repeats the choices that were made in the data",
        "How often an action was taken says nothing about how good it is.",
        Edit(
            PLAN,
            "tries = np.zeros((n_states, n_actions))\nfor step in transitions: tries[step[:2]] += 1\n"
            "return greedy_policy(tries)",
        ),
    ),
    models.SUM_OF_REWARDS,
    models.LATEST_REWARD,
]
