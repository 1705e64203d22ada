"""Known mistakes in playing episodes and writing them down."""

from rlcourse.exercises.known import updates
from rlcourse.exercises.mistakes import Edit, Mistake, Raises
from rlcourse.exercises.recording import ENV_ADVICE, ENV_MISTAKES, RESET_PAIR

FIELDS = "state, action, reward, next_state, terminated"
RECORD = f"episode.append(Step({FIELDS}))"
KEEP = "episodes.append(episode)"
EPISODES = "for _ in range(n_episodes):"
NEW_LIST = "episode = []"
FLAGS = "terminated = truncated = False"


def step_is(*fields: str) -> list[Edit]:
    return [Edit(f"Step({FIELDS})", f"Step({each})") for each in fields]


def flag_is(*flags: str) -> list[Edit]:
    return step_is(*(FIELDS.replace("terminated", flag) for flag in flags))


def hoisted(line: str) -> Edit:
    """`line` comes once, ahead of the loop over episodes."""
    return Edit(line, "pass", EPISODES, f"{line}\n{EPISODES}")


COLLECT_EPISODES = [
    RESET_PAIR.also(Edit("state, _info = env.reset()", "state = env.reset()")),
    *(mistake for mistake in ENV_MISTAKES if mistake is not RESET_PAIR),
    Mistake(
        "cut-is-not-the-end",
        "marks a step as terminated when the time limit cut it off",
        "Both flags stop your loop, but only `terminated` goes into the step: after a cut the world had a future.",
        *flag_is("terminated or truncated"),
        section="Terminated or cut off",
    ),
    Mistake(
        "flags-swapped",
        "records `truncated` where `terminated` belongs",
        "`env.step` gives next state, reward, terminated, truncated and a dictionary, in that order.",
        *flag_is("truncated"),
    ),
    Mistake(
        "ending-not-recorded",
        "does not put the env's `terminated` flag into the step",
        "The last step of an episode that really ended must say so, and no other step may.",
        *flag_is("False", "True", "not terminated", "not (terminated or truncated)"),
    ),
    Mistake(
        "state-not-advanced",
        "records the episode's first state in every step",
        "Each step starts where the one before arrived.",
        Edit("state = next_state", "pass"),
    ),
    Mistake(
        "state-advanced-early",
        "overwrites the state before it has recorded the step",
        "A step needs both the state that was left and the one that was reached.",
        *step_is("next_state, action, reward, next_state, terminated"),
    ),
    Mistake(
        "fields-out-of-order",
        "fills a step's fields with the wrong things",
        f"They are {FIELDS}, in that order.",
        *step_is(
            "state, action, next_state, reward, terminated",
            "next_state, action, reward, state, terminated",
            "state, reward, action, next_state, terminated",
            "action, state, reward, next_state, terminated",
            "state, next_state, action, reward, terminated",
            "state, action, reward, state, terminated",
        ),
        Edit("next_state, reward, terminated, truncated,", "reward, next_state, terminated, truncated,"),
    ),
    Mistake(
        "step-fields",
        "does not give a step exactly five fields",
        f"They are {FIELDS}. There is none for `truncated`.",
        Raises(r"^TypeError: Step\.__new__\(\)"),
        Edit(f"Step({FIELDS})", "(state, action, reward, next_state)"),
        Edit(f"Step({FIELDS})", "(state, action, reward)"),
        Edit(f"Step({FIELDS})", f"({FIELDS}, truncated)"),
    ),
    Mistake(
        "reward-accumulated",
        "records the sum of the rewards so far",
        "A step holds its own reward alone.",
        *step_is("state, action, reward + (episode[-1].reward if episode else 0), next_state, terminated"),
    ),
    Mistake(
        "reward-truncated",
        "turns the rewards into whole numbers",
        "Rewards can be fractions, and an integer array or `int` drops them.",
        *step_is("state, action, int(reward), next_state, terminated"),
    ),
    Mistake(
        "last-step-skipped",
        "leaves out the last step of an episode",
        "That step happened like any other, and is often the only one with a reward. Record it, then stop.",
        *(
            Edit(RECORD, f"if not ({last}): {RECORD}")
            for last in ("terminated or truncated", "terminated", "truncated")
        ),
    ),
    Mistake(
        "one-step-only",
        "records only the last step of each episode",
        "Every step belongs in the list. Check the indentation, and where the list is made.",
        Edit(KEEP, "episodes.append(episode[-1:])"),
    ),
    Mistake(
        "cut-episodes-dropped",
        "throws away the episodes that were cut off",
        "Their steps really happened, and are as good evidence as any.",
        Edit(KEEP, f"if terminated: {KEEP}"),
        section="Terminated or cut off",
    ),
    Mistake(
        "episodes-run-together",
        "puts the steps of all episodes into one list",
        "The result is a list of episodes, and each episode needs a new list of its own.",
        Edit(KEEP, "episodes += episode"),
        Edit("return episodes", "return [sum(episodes, [])]"),
        hoisted(NEW_LIST),
        hoisted(NEW_LIST) + Edit(KEEP, "episodes.append(list(episode))"),
        hoisted(NEW_LIST) + Edit(FLAGS, f"{FLAGS}; episode.clear()"),
        hoisted(NEW_LIST) + Edit(KEEP, f"{KEEP}; episode.clear()"),
        Edit("episodes = []", "episodes = [[]] * n_episodes", NEW_LIST, "episode = episodes[0]", KEEP, "pass"),
    ),
    Mistake(
        "episode-kept-at-every-step",
        "adds the episode to the result after every step",
        "Add it once, when it is over. Check how far that line is indented.",
        Edit(KEEP, "episodes += [episode] * len(episode)"),
    ),
    Mistake(
        "one-episode-only",
        "keeps only the last episode",
        "All of them belong in the result. Check the indentation, and which list you return.",
        Edit("return episodes", "return episodes[-1:]"),
        Edit("return episodes", "return episode"),
    ),
    updates.RETURNS_EARLY.shown_by(Edit(KEEP, f"{KEEP}\nreturn episodes")),
    Mistake(
        "flags-not-cleared",
        "takes no step after its first episode",
        "Whatever stopped the first episode's loop is still true. Clear it when a new episode begins.",
        hoisted(FLAGS),
    ),
]

COLLECTING_ADVICE = {
    **ENV_ADVICE,
    "wrong-shape": "Return a list of episodes, each of which is a list of Steps.",
    "other-action-recorded": "Record the very action that went to `env.step`. A second draw gives another one.",
    "one-action-only": "Draw a new action at every step, from all of the env's actions. Do not seed again in a loop.",
    "action-drawn-once": "Draw a new action at every step, not once for the whole episode.",
    "action-fixed-by-state": "A random policy draws afresh at every visit. Otherwise some actions are never tried.",
    "action-left-out": "Draw from all `env.action_space.n` actions. `rng.integers(n)` already stops at n − 1.",
    "not-uniform": "Every action must have the same chance. Rounding a fraction, for one, starves the two ends.",
    "actions-not-independent": "Each action must be a fresh draw that owes nothing to the earlier ones.",
}
