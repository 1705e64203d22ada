"""Known mistakes in the update of Dyna-Q+."""

from rlcourse.exercises.known.dyna_q import LOOP, NO_ENTRY, REMEMBER, REPLAY, TRIED, planning
from rlcourse.exercises.mistakes import Edit, Mistake, Raises, each

IMAGINED = "Step(state, action, reward + bonus, next_state, terminated)"
GUESS = "Step(pair[0], pair[1], 0.0, pair[0], False)"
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
        *each(REMEMBER, f"{REMEMBER}\ntau += 1\ntau[step[:2]] = 0", f"{REMEMBER}\ntau += 1"),
        Edit(REMEMBER, f"{REMEMBER}\ntau **= 0.5", BONUS, "kappa * tau[pair]"),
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
        "replayed-twice",
        "replays the pairs both without their bonus and with it",
        "Each listed pair gets one update. Exercise 1's function makes replays too, if it is given any pairs.",
        Edit(LOOP, f"{LOOP}\n    {TRIED} {REPLAY}\n{LOOP}"),
        Edit(LOOP, f"{LOOP}\n    {TRIED} {REPLAY}"),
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
