"""Known mistakes in estimating a model by counting."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.known.td_error import STEP_FIELDS
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

CELL = "[step.state, step.action, step.next_state]"
COUNT = f"counts{CELL} += 1"
TOTAL = f"totals{CELL} += step.reward"
STEPS = "for step in transitions:"
TRIES = "counts.sum(axis=2, keepdims=True)"
SHARES = f"counts / np.maximum({TRIES}, 1)"
MEANS = "totals / np.maximum(counts, 1)"
MEAN_BY_PAIR = "(totals.sum(axis=2, keepdims=True) / np.maximum(N, 1))"
RETURN = "return T, R"
STATES_SEEN = "n_states = 1 + max(max(s.state, s.next_state) for s in transitions)"


def t_is(*formulas: str) -> list[Edit]:
    """T by other formulas, in which N is the number of tries of each state and action."""
    return [Edit(f"T = {SHARES}", f"N = {TRIES}\nT = {formula}") for formula in formulas]


def r_is(*formulas: str) -> list[Edit]:
    return [Edit(f"R = {MEANS}", f"N = {TRIES}\nR = {formula}") for formula in formulas]


def reward_becomes(*formulas: str) -> list[Edit]:
    """R kept as it goes, from its `old` entry, the reward `r` and the count `n`."""
    names = f"old, r, n = totals{CELL}, step.reward, counts{CELL}"
    return [Edit(TOTAL, f"{names}\ntotals{CELL} = {formula}", MEANS, "totals") for formula in formulas]


def steps_are(*sequences: str) -> list[Edit]:
    return [Edit(STEPS, f"for step in {sequence}:") for sequence in sequences]


def either_or_both(of_t: Edit, of_r: Edit) -> list[Edit]:
    return [of_t, of_r, of_t + of_r]


WRONG_TOTAL = Mistake(
    "wrong-denominator",
    "divides the counts by the wrong total",
    "A probability is a share of the tries of that one state and action, so a tried row of T sums to 1.",
    *t_is(
        *(f"counts / np.maximum(counts.sum(axis={axes}, keepdims=True), 1)" for axes in ("(1, 2)", None, 0, 1, (0, 1))),
        "counts / n_states",
        "counts / np.maximum(counts, 1)",
    ),
)
SUM_OF_REWARDS = Mistake(
    "rewards-summed",
    "adds the rewards up and never divides",
    "R is what one such step pays on average, however often it was seen.",
    *r_is("totals"),
)
LATEST_REWARD = Mistake(
    "one-reward-kept",
    "keeps a single reward for each transition, the latest or the first",
    "The same transition can pay different amounts. R is the mean of them all.",
    *reward_becomes("r", "r if n == 1 else old"),
    Edit(TOTAL, f"totals{CELL} = step.reward"),
)
REWARD_OVER_TRIES = Mistake(
    "reward-over-wrong-count",
    "divides a transition's rewards by the wrong count",
    "R is a mean over the steps that arrived in that next state. How likely that is belongs in T.",
    *r_is("totals / np.maximum(N, 1)", "totals / counts.sum()", "totals / np.maximum(N.sum(1, keepdims=True), 1)"),
)
REWARD_BY_PAIR = Mistake(
    "reward-ignores-next-state",
    "averages the rewards of a state and action over all next states",
    "R has an entry for each next state, with the mean of just the steps that arrived there.",
    *r_is(*(MEAN_BY_PAIR + rest for rest in (" * (T > 0)", " + 0 * T", "[..., 0]"))),
)

ESTIMATE_MODEL = [
    Mistake(
        "zero-over-zero",
        "divides by a count of 0",
        "What was never seen has no average. Leave those entries at 0.",
        *either_or_both(*t_is("counts / N"), *r_is("totals / counts")),
        Raises("^ZeroDivisionError"),
    ),
    Mistake(
        "untried-rows-filled",
        "invents next states for a state and action that were never tried",
        "A guess can be a fair prior, but here such a row stays 0, so that the model holds only what was seen.",
        *t_is(
            *(f"np.where(N > 0, {SHARES}, {guess})" for guess in ("1 / n_states", "np.eye(n_states)[:, None]")),
        ),
        Edit(
            RETURN,
            "for end in {step.next_state for step in transitions if step.terminated}: T[end, :, end] = 1\n" + RETURN,
        ),
        section="What the agent has not seen",
    ),
    Mistake(
        "counts-start-at-one",
        "adds 1 to its counts",
        "That avoids dividing by 0, but shifts every estimate that did have data. Treat only the empty counts apart.",
        *either_or_both(*t_is("counts / (N + 1)"), *r_is("totals / (counts + 1)")),
        *t_is("(counts + 1) / (N + n_states)"),
        Edit("counts = np.zeros(", "counts = np.ones("),
    ),
    Mistake(
        "counts-not-normalised",
        "returns the counts as T",
        "Probabilities are shares: divide by the number of times that the state and action were tried.",
        *t_is("counts"),
        *(t + r for t in t_is("counts") for r in r_is("totals")),
    ),
    Mistake(
        "softmax-of-counts",
        "puts the counts through a softmax",
        "That makes a row add up to 1, but distorts it. A probability is the plain share of the tries.",
        *t_is(*(f"{rows}np.exp(counts) / np.exp(counts).sum(axis=2, keepdims=True)" for rows in ("", "(N > 0) * "))),
    ),
    WRONG_TOTAL,
    Mistake(
        "total-changes-while-dividing",
        "adds a row up again after it has divided some of its entries",
        "Take the row's total once, before any entry changes.",
        Edit(
            f"T = {SHARES}",
            "T = counts.copy()\nfor s, a, n in np.argwhere(T): T[s, a, n] /= T[s, a].sum()",
        ),
    ),
    Mistake(
        "latest-successor-only",
        "keeps one next state for each state and action",
        "The same action can lead to different states. Each gets its share of the tries.",
        *(
            Edit(RETURN, f"for s, a, r, n, _ in transitions: T[s, a] = np.arange(n_states) == n{reward}\n{RETURN}")
            for reward in ("", "; R[s, a, n] = r", "; R[s, a] = T[s, a] * r")
        ),
        *t_is("(N > 0) * np.eye(n_states)[counts.argmax(axis=2)]"),
    ),
    Mistake(
        "repeats-counted-once",
        "counts a transition once however often it happened",
        "The repeats are the evidence. A set drops them, and so does `=`, or `+=` with arrays of indices.",
        Edit(COUNT, f"counts{CELL} = 1"),
        Edit(COUNT, f"counts{CELL} = 1", TOTAL, f"totals{CELL} = step.reward"),
        *t_is(
            "(counts > 0) / np.maximum((counts > 0).sum(axis=2, keepdims=True), 1)", "(counts > 0) / np.maximum(N, 1)"
        ),
        *steps_are("set(transitions)"),
    ),
    SUM_OF_REWARDS,
    LATEST_REWARD,
    REWARD_OVER_TRIES,
    REWARD_BY_PAIR,
    Mistake(
        "rewards-weighted-twice",
        "multiplies the rewards by the probabilities",
        "R holds what a step pays when it happens: the sum of its rewards over their count. The planner weights it.",
        *r_is("totals * T"),
    ),
    Mistake(
        "rewards-over-probabilities",
        "turns the counts into probabilities before it divides the rewards by them",
        "The mean reward needs the count itself, so keep the counts apart from T.",
        *r_is("totals / np.where(T > 0, T, 1)"),
    ),
    Mistake(
        "running-mean-wrong",
        "does not weigh a transition's rewards equally",
        "In a running mean the n-th reward of that same transition has the step size 1/n, counting from 1.",
        *reward_becomes(
            "(old + r) / 2",
            "r if n == 1 else (old + r) / 2",
            "old + (r - old) / (n + 1) if n > 1 else r",
            "old + (r - old) / max(n - 1, 1)",
            "old + (r - old) / counts[step.state, step.action].sum()",
            "old + r / n",
            "(old + r) / n",
        ),
    ),
    Mistake(
        "zero-reward-is-not-unseen",
        "leaves rewards of 0 out of the mean",
        "A reward of 0 is an observation like any other. Only the count says whether a transition was seen.",
        *reward_becomes("r if old == 0 else old + (r - old) / n", "old + (r - old) / n if r else old"),
        *steps_are("[s for s in transitions if s.reward]"),
    ),
    Mistake(
        "negative-rewards-lost",
        "mishandles negative rewards",
        "Test the count, not the total of the rewards, to see whether a transition was seen.",
        *r_is(f"np.where(totals > 0, {MEANS}, 0)", f"np.where(totals > 0, {MEANS}, totals)"),
    ),
    Mistake("no-reward", "leaves R at 0", "Add up each transition's rewards as you count it.", *r_is("0 * totals")),
    Mistake(
        "last-step-skipped",
        "leaves out terminal steps, or the last step of the list",
        "Every step is evidence, and a terminal one is often the only one with a reward.",
        *steps_are("[s for s in transitions if not s.terminated]", "transitions[:-1]"),
        Edit(COUNT, f"counts{CELL} += not step.terminated"),
        Edit(TOTAL, f"totals{CELL} += step.reward * (not step.terminated)"),
    ),
    Mistake(
        "ending-wipes-its-start",
        "empties the rows of the state in which a terminal step starts",
        "It is the state where that step arrives that is terminal, and its rows are 0 already.",
        *(
            Edit(f"T = {SHARES}", f"counts[[s.state for s in transitions if s.terminated]] = 0\nT = {SHARES}") + edit
            for edit in (Edit(), *r_is(f"{MEANS} * (counts > 0)"))
        ),
    ),
    Mistake(
        "stops-at-first-ending",
        "stops for good at the first terminal step",
        "The list holds the steps of many episodes.",
        Edit(TOTAL, f"{TOTAL}\nif step.terminated: break"),
    ),
    Mistake(
        "one-step-only",
        "counts only one step",
        "Every step is counted. Check how far the counting and the `return` are indented.",
        *steps_are("transitions[:1]", "transitions[-1:]"),
    ),
    Mistake("first-step-skipped", "skips the first step", "Steps are numbered from 0.", *steps_are("transitions[1:]")),
    Mistake(
        "self-loops-skipped",
        "leaves out the steps that stay in the same state",
        "Staying put is an outcome too, and takes its share of the probability.",
        *steps_are("[s for s in transitions if s.state != s.next_state]"),
    ),
    Mistake(
        "axes-out-of-order",
        "orders the axes of its tables differently",
        "Both are indexed [state, action, next state].",
        *(Edit(RETURN, f"return T.transpose{axes}, R.transpose{axes}") for axes in ((0, 2, 1), (1, 0, 2), (2, 1, 0))),
        *steps_are("[s._replace(state=s.next_state, next_state=s.state) for s in transitions]"),
    ),
    Mistake(
        "sizes-from-the-data",
        "sizes its tables by the states or actions that it sees",
        "Some may never have been seen, and still need their rows. Use `n_states` and `n_actions`.",
        *(
            Edit("counts = np.zeros(", f"{STATES_SEEN}{more}\ncounts = np.zeros(")
            for more in ("", "\nn_actions = 1 + max(s.action for s in transitions)")
        ),
    ),
    Mistake("tables-swapped", "returns R first and T second", "The order is T, R.", Edit(RETURN, "return R, T")),
    Mistake("one-table-only", "returns only one of the tables", "Return the pair T, R.", Edit(RETURN, "return T")),
    Mistake(
        "tables-shared",
        "uses one array for two tables",
        "`a = b = np.zeros(...)` gives two names to one array. Make each table separately.",
        Edit("totals = np.zeros((n_states, n_actions, n_states))", "totals = counts"),
    ),
    updates.INTEGER_ARRAY.shown_by(
        *either_or_both(*t_is(f"({SHARES}).astype(int)"), *r_is(f"({MEANS}).astype(int)")),
        Edit(TOTAL, f"totals{CELL} = int(totals{CELL} + step.reward)"),
        Edit(TOTAL, f"totals{CELL} += int(step.reward)"),
        Edit(TOTAL, f"totals{CELL} = int(totals{CELL} + step.reward)", MEANS, f"({MEANS}).astype(int)"),
        Raises("^UFuncTypeError"),
    ),
    updates.ROUNDS.shown_by(*(Edit(RETURN, f"return T.round({digits}), R.round({digits})") for digits in (1, 2, 3))),
    Mistake(
        "totals-do-not-line-up",
        "divides by totals whose shape does not line up with the table",
        "A sum drops its axis, and numpy lines shapes up from the right. `keepdims=True` keeps the axis in place.",
        Edit(", keepdims=True", ""),
        Raises("^ValueError: (operands could not be broadcast|non-broadcastable).*/"),
    ),
    Mistake(
        "step-taken-for-episode",
        "treats each step as if it were an episode",
        "`transitions` is one flat list of steps.",
        Raises(r"^TypeError: cannot unpack non-iterable int"),
        Raises(r"^AttributeError: 'int' object has no attribute '(state|action|reward|next_state)'"),
    ),
    STEP_FIELDS,
    Mistake(
        "array-for-number",
        "gives a whole array to `if`, `max` or `min`",
        "Those need one number. Loop over the entries, or use numpy's `where` or `maximum`, which take each in turn.",
        Raises("^ValueError: The truth value of an array"),
    ),
    Mistake(
        "bad-index",
        "indexes a table with something that does not fit it",
        "Check the order of a step's fields and of the table's axes. And an array of steps holds only floats.",
        Raises("^IndexError: (only integers|arrays used as|index .* out of bounds)"),
    ),
]
