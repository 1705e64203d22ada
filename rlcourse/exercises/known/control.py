"""Known mistakes in the loops of Q-learning and SARSA."""

from rlcourse.call_graph import Function
from rlcourse.exercises.acting import Policy
from rlcourse.exercises.known import exploring, q_updates, td, td_error, updates
from rlcourse.exercises.known.q_updates import BEST_NEXT, TAKEN_NEXT, UPDATE, next_value_is
from rlcourse.exercises.mistakes import Edit, Mistake, Raises
from rlcourse.exercises.recording import ENV_MISTAKES
from rlcourse.exercises.replaying import Acting
from rlcourse.reference.action_values import q_learning, sarsa

TABLE = "np.zeros((env.observation_space.n, env.action_space.n))"
EPISODES = "for _ in range(n_episodes):"
RESET = "state, _info = env.reset()"
CHOOSE = "action = epsilon_greedy(Q[state], epsilon, rng)"
CHOOSE_NEXT = "next_action = epsilon_greedy(Q[next_state], epsilon, rng)"
ACT = "next_state, reward, terminated, truncated, _info = env.step(action)"
STEP = "Step(state, action, reward, next_state, terminated)"
MOVE_ON = "state, action = next_state, next_action"
UNSEEN = "epsilon_greedy(Q[next_state], epsilon, rng.spawn(1)[0])"  # an action that is never taken
EXPECTED = "(1 - epsilon) * Q[step.next_state].max() + epsilon * Q[step.next_state].mean()"
FLOORS = (0.01, 0.995), (0.01, 0.99), (0.05, 0.98), (0.1, 0.99)  # the least ε, and its rate of decay
WITH_EPSILON = Edit(
    "gamma: float) -> None:", "gamma: float, epsilon) -> None:", "alpha, gamma)", "alpha, gamma, epsilon)"
)


def after_step(*lines: str) -> list[Edit]:
    return [Edit(ACT, f"{ACT}\n{line}") for line in lines]


def each_episode(*lines: str) -> list[Edit]:
    return [Edit(RESET, f"{line}\n{RESET}") for line in lines]


def _acting(learner: Function, mistake: Mistake) -> Mistake:
    versions = [Acting(learner, policy) for policy in mistake.versions if isinstance(policy, Policy)]
    return mistake.with_versions(*versions)


def _delayed(update: str) -> list[Edit]:
    """The calls of `update` are saved up, and made forwards or backwards at the episode's end."""
    saved = each_episode("calls = []")[0] + Edit(f"{update}(Q, ", "save(Q, ")
    save = (
        "def save(*call):\n    calls.append(call)\n    for each in calls[::{}] * (terminated or truncated): {}(*each)"
    )
    return [saved + Edit(EPISODES, f"{save.format(order, update)}\n{EPISODES}") for order in (1, -1)]


def _loop_mistakes(learner: Function) -> list[Mistake]:
    return [
        td.CUT_AS_END.shown_by(Edit(STEP, STEP.replace("terminated", "terminated or truncated"))),
        q_updates.LAST_STEP.also(*after_step("if terminated or truncated: break")),
        td.CUT_DROPPED.shown_by(*after_step("if truncated: break")),
        Mistake(
            "table-unchanged",
            "returns a table of zeros",
            "Is the update made, with the reward in it, to `Q` itself? And is that the table that you return?",
            Edit(UPDATE, "pass"),
        ),
        *q_updates.FORMULA,
        Mistake(
            "table-made-each-episode",
            "starts a new table in every episode",
            "What was learned must carry over. Make the table once, before the first episode.",
            *each_episode(f"Q = {TABLE}"),
        ),
        td.ONE_STEP.shown_by(
            Edit(f"{learner.__name__}_update(Q, ", f"if terminated or truncated: {learner.__name__}_update(Q, ")
        ),
        Mistake(
            "states-swapped",
            "has the state and the next state mixed up in the update",
            "The entry to update belongs to the state that was left, and the target to the one that was reached.",
            Edit(STEP, "Step(next_state, action, reward, state, terminated)"),
        ),
        Mistake(
            "return-for-reward",
            "uses the episode's total so far in place of the reward",
            "The target takes the reward of this one step.",
            each_episode("total = 0")[0] + after_step("total = reward = total + reward")[0],
        ),
        updates.INTEGER_ARRAY.shown_by(Edit(TABLE, f"{TABLE}.astype(int)")),
        updates.SAMPLE_AVERAGE.shown_by(
            Edit(EPISODES, f"N = 0 * Q\n{EPISODES}")
            + after_step("N[state, action] += 1\nalpha = 1 / N[state, action]")[0],
            Edit(EPISODES, f"size = alpha\n{EPISODES}") + each_episode("alpha = size / (_ + 1)")[0],
            *each_episode("alpha *= 0.99 if _ else 1"),
        ),
        Mistake(
            "first-state-ignored",
            "does not start each episode from the state that `env.reset()` returns",
            "Episodes can begin in different states, and only the env knows which.",
            Edit(RESET, "env.reset()\nstate = 0"),
            Edit(RESET, "first, _info = env.reset()\nif not _: state = first"),
        ),
        *(_acting(learner, mistake) for mistake in exploring.COMMON),
        Mistake(
            "epsilon-decays",
            "shrinks ε as it goes",
            "That is often wise, but here ε is the one that you are given, from the first step to the last.",
            *each_episode(*(f"epsilon *= {rate} if _ else 1" for rate in (0.999, 0.995, 0.99, 0.95))),
            *each_episode(*(f"if _: epsilon = max({floor}, {rate} * epsilon)" for floor, rate in FLOORS)),
            *(
                Edit(EPISODES, f"start = epsilon\n{EPISODES}") + edit
                for edit in each_episode("epsilon = start / (_ + 1)", "epsilon = start * (1 - _ / n_episodes)")
            ),
            section=exploring.SECTION,
        ),
        exploring.EPSILON_IGNORED.shown_by(
            *(Edit(EPISODES, f"epsilon = {other}\n{EPISODES}") for other in ("0.1", "alpha", "gamma"))
        ),
        Mistake(
            "updates-delayed",
            "makes its updates only when the episode is over",
            "Learn from each step at once, so that the very next choice can use it.",
            *_delayed(f"{learner.__name__}_update"),
        ),
        Mistake(
            "update-returns-nothing",
            "keeps the result of a function that returns None",
            "`q_learning_update` changes the table in place. Call it, and go on using the same `Q`.",
            Raises(r"^TypeError: 'NoneType' object is not subscriptable"),
        ),
        *ENV_MISTAKES,
        td_error.STEP_FIELDS.also(Raises(r"^TypeError: Step\.__new__\(\)")),
    ]


STATE_STUCK = Mistake(
    "state-not-advanced",
    "stays in the episode's first state, as far as its table knows",
    "After each update, the next state becomes the current one.",
)
ACTION_STUCK = Mistake(
    "action-not-advanced",
    "repeats an episode's first action to the end",
    "Each state calls for a choice of its own, and that choice is the action to take.",
)
FLAGS_SWAPPED = Mistake(
    "flags-swapped",
    "bootstraps when an episode terminates, and not when it is cut off",
    "It is the other way round. `env.step` gives `terminated` before `truncated`, and only the first ends the future.",
)
WRONG_FLAG = Edit(STEP, STEP.replace("terminated", "truncated"))
SARSA_TARGET = Mistake(
    "sarsa-target",
    "bootstraps from the action that is chosen next",
    "That learns the value of exploring, as SARSA does. Q-learning's target takes the best next action, "
    "whichever one is taken.",
)
EXPECTED_SARSA = Mistake(
    "expected-sarsa",
    "averages the next state's values over the ε-greedy policy",
    "That is Expected SARSA, a good algorithm, but not the one that is asked for.",
)

Q_LEARNING = [
    q_updates.AFTER_END,
    FLAGS_SWAPPED.shown_by(WRONG_FLAG),
    STATE_STUCK.shown_by(Edit("state = next_state", "pass")),
    *q_updates.MAXIMUM,
    *_loop_mistakes(q_learning),
    td_error.FLAG_INVERTED.shown_by(q_updates.INVERTED),
    ACTION_STUCK.shown_by(Edit(CHOOSE, "pass", RESET, f"{RESET}\n{CHOOSE}")),
    EXPECTED_SARSA.shown_by(next_value_is(BEST_NEXT, EXPECTED)[0] + WITH_EPSILON),
    SARSA_TARGET.shown_by(
        sarsa,
        Edit(f"q_learning_update(Q, {STEP},", f"sarsa_update(Q, {STEP}, 0 if terminated else {UNSEEN},"),
    ),
]

LAST_DRAW_UNSEEN = Edit(CHOOSE_NEXT, f"{CHOOSE_NEXT} if not terminated else {UNSEEN}")
REDRAWN = Edit(MOVE_ON, f"state = next_state\n{CHOOSE}")

SARSA = [
    Mistake(
        "q-learning-target",
        "bootstraps from the best next action",
        "That is Q-learning. SARSA's target takes the action that the agent goes on to take, even a poor one.",
        q_learning,
    ),
    STATE_STUCK.shown_by(Edit(MOVE_ON, "action = next_action")),
    q_updates.SAME_ACTION.shown_by(*next_value_is(TAKEN_NEXT, "Q[step.next_state, step.action]")),
    td_error.OWN_STATE.shown_by(*next_value_is(TAKEN_NEXT, "Q[step.state, next_action]")),
    Mistake(
        "chosen-in-wrong-state",
        "chooses the next action by the values of the state that it has just left",
        "That action will be taken in the next state, so it is that row which must decide.",
        Edit(CHOOSE_NEXT, CHOOSE_NEXT.replace("next_state", "state")),
    ),
    Mistake(
        "next-action-random",
        "acts at random after the first step of an episode",
        "The next action is drawn ε-greedily, like any other, from the next state's row.",
        Edit(CHOOSE_NEXT, CHOOSE_NEXT.replace("epsilon,", "1.0,")),
    ),
    *_loop_mistakes(sarsa),
    EXPECTED_SARSA.shown_by(next_value_is(TAKEN_NEXT, EXPECTED)[0] + WITH_EPSILON),
    Mistake(
        "action-for-value",
        "uses the number of the next action in place of its value",
        "An action is only an index: look it up in the next state's row.",
        *next_value_is(TAKEN_NEXT, "next_action"),
    ),
    Mistake(
        "next-action-updated",
        "moves on to the next action before it has made the update",
        "The entry to update is that of the action just taken. The next action belongs only in the target.",
        Edit(STEP, STEP.replace("action", "next_action")) + LAST_DRAW_UNSEEN,
        Edit(STEP, STEP.replace("state, action", "next_state, next_action")) + LAST_DRAW_UNSEEN,
    ),
    Mistake(
        "first-action-not-chosen",
        "does not choose an episode's first action ε-greedily in its first state",
        "After every reset, choose an action for the new state, just as on any other step.",
        Edit(CHOOSE, "action = 0", CHOOSE_NEXT, f"{CHOOSE_NEXT} if not terminated else 0"),
        Edit(CHOOSE, "action = epsilon_greedy(Q[state], 1.0, rng)"),
        Edit(CHOOSE, f"if not _: {CHOOSE}"),
    ),
    Mistake(
        "next-action-greedy",
        "stops exploring after the first step of an episode",
        "The next action is drawn ε-greedily, like any other. Exploring is just what SARSA's values allow for.",
        Edit(CHOOSE_NEXT, CHOOSE_NEXT.replace("epsilon,", "0.0,")),
    ),
    q_updates.WRONG_OLD.shown_by(q_updates.error_is(f"target - {TAKEN_NEXT}")[0] + LAST_DRAW_UNSEEN),
    q_updates.AFTER_END.shown_by(*(edit + LAST_DRAW_UNSEEN for edit in q_updates.STILL_BOOTSTRAPS)),
    FLAGS_SWAPPED.shown_by(WRONG_FLAG + LAST_DRAW_UNSEEN),
    ACTION_STUCK.shown_by(
        Edit(MOVE_ON, "state = next_state", CHOOSE_NEXT, f"next_action = 0 if terminated else {UNSEEN}")
    ),
    Mistake(
        "next-action-drawn-again",
        "puts one next action into the target, and then draws another to take",
        "SARSA learns from the steps that really follow each other. Draw the next action once, and keep it.",
        Edit(CHOOSE_NEXT, f"next_action = 0 if terminated else {UNSEEN}") + REDRAWN,
    ),
]
