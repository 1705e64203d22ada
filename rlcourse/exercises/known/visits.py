"""Known mistakes in crediting returns to states, which every Monte Carlo method can make."""

from rlcourse.exercises.known import td, updates
from rlcourse.exercises.known.returns import FIRST_RETURN_MISSED, RETURN_MISTAKES, SECTION, WHOLE_RETURNS
from rlcourse.exercises.known.td import EPISODES
from rlcourse.exercises.known.td_error import END_UNLEARNED, ONE_LOOP, STEP_FIELDS
from rlcourse.exercises.mistakes import Edit, Mistake, Raises

STEPS = "for t, step in enumerate(episode):"
REWARDS = "[step.reward for step in episode]"


def visits_are(*conditions: str) -> list[Edit]:
    """Only the steps that meet a condition on `t`, `step` and the episode's `states` are looked at."""
    start = f"states = [step.state for step in episode]\n{STEPS}"
    return [Edit(STEPS, f"{start}\n    if not ({condition}): continue") for condition in conditions]


def before_the_episodes(line: str) -> Edit:
    return Edit(EPISODES, f"{line}\n{EPISODES}")


FIRST, LAST = "step.state not in states[:t]", "step.state not in states[t + 1 :]"

CARRIED_OVER = Mistake(
    "return-carried-over",
    "carries the running return from one episode into the next",
    "Nothing follows the end of an episode, so each one's return is built up from 0.",
    before_the_episodes("returns = [0.0]") + Edit(REWARDS, f"{REWARDS} + [returns[0]]"),
    Edit(EPISODES, "for episode in [sum(episodes, [])]:"),
    section=SECTION,
)
NEXT_STATE = Mistake(
    "credited-to-next-state",
    "credits each return to the state where the step arrived",
    "A step's return begins with its reward, so it belongs to the state that the step left.",
    Edit("step.state", "step.next_state"),
)
LAST_VISITS = Mistake(
    "last-visit",
    "keeps only the last visit to a state in each episode",
    "Going backwards, the visit that you meet first is the one that happened last. "
    "And in numpy, `a[indices] += x` keeps only the last of a repeated index.",
    *visits_are(LAST),
)
BY_VALUE = Mistake(
    "position-by-value",
    "looks a return up by its state or its step, and not by its position",
    "States and steps repeat, but `index` finds only the first, and a dict holds only one return for each. "
    "Keep count of the position as you go.",
    Edit("(returns[t] -", "(returns[episode.index(step)] -"),
    Edit("(returns[t] -", "(returns[[s.state for s in episode].index(step.state)] -"),
    Edit("(returns[t] -", "(returns[{s.state: u for u, s in enumerate(episode)}[step.state]] -"),
)

CREDIT_MISTAKES = [
    *RETURN_MISTAKES,
    CARRIED_OVER,
    Mistake(
        "lists-not-cleared",
        "keeps the rewards of earlier episodes in its list",
        "Each episode's returns come from its own rewards alone, so that list starts empty for each.",
        before_the_episodes("kept = []") + Edit(REWARDS, f"(kept := kept + {REWARDS})"),
        Edit(EPISODES, "for episode in [sum(episodes[: i + 1], []) for i in range(len(episodes))]:"),
    ),
    NEXT_STATE,
    LAST_VISITS,
    td.ONE_EPISODE,
    Mistake(
        "start-state-only",
        "learns only about the state where each episode began",
        "Every later step begins a return too, and that is a sample for its own state. "
        "Is your update inside the loop over steps, and can the later steps reach it?",
        *visits_are("t == 0"),
    ),
    td.ONE_STEP.shown_by(
        *visits_are("t == len(episode) - 1", "t == 0 and episode is episodes[0]"),
        *visits_are("t == len(episode) - 1 and episode is episodes[0]"),
    ),
    td.FIRST_STEP_SKIPPED.shown_by(*visits_are("t > 0"), FIRST_RETURN_MISSED),
    END_UNLEARNED.shown_by(
        *visits_are("not step.terminated"), Edit(EPISODES, "for episode in [each[:-1] for each in episodes]:")
    ),
    Mistake(
        "returns-indexed-by-state",
        "mixes up a step's position with its state",
        "The returns are numbered by time, and the values by state.",
        Edit("(returns[t] -", "(returns[step.state] -"),
        Edit("step.state", "t"),
    ),
    Mistake(
        "wrong-field",
        "reads another field of the step in place of the one it needs",
        "A step's fields are, in order: state, action, reward, next_state and terminated.",
        Edit("step.reward", "step.action"),
        Edit("step.reward", "step.next_state"),
        Edit("step.state", "step.action"),
    ),
    Mistake(
        "states-not-whole",
        "uses a state that has become a float as an index",
        "An array has one type, so making one from whole steps turns the states into floats.",
        Raises(r"^IndexError: (only integers|arrays used as indices)"),
        Raises(r"^TypeError: list indices must be integers or slices, not numpy.float"),
    ),
    updates.ROUNDS.shown_by(*(Edit("return V", f"return V.round({digits})") for digits in (1, 2, 3))),
    STEP_FIELDS,
    ONE_LOOP,
]
INTEGER_ARRAY = updates.INTEGER_ARRAY.shown_by(
    *WHOLE_RETURNS,
    Edit("step.reward", "int(step.reward)"),
    Edit("np.zeros(len(rewards))", "np.zeros_like(rewards)"),
    Edit("return V", "return np.trunc(V.round(9))"),
    before_the_episodes("V = V.astype(int)"),
)
