"""Known mistakes in counting the steps since each pair was tried."""

from rlcourse.exercises.known import td_error, updates
from rlcourse.exercises.mistakes import Edit, Mistake, each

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
        "Every step resets one entry: that of the action taken, in the state that was left. "
        "In a list of lists made with `*`, all the rows are one and the same list.",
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
