"""The closing project: any agent may explore a forest on a budget, and the policy that it returns is scored exactly.

Forests come in pairs that differ only in the sign of every reward, and an agent gets the same luck in both. So one
that ignores rewards loses in one what it gains in the other. `benchmarks/project.py` measures the margins.
"""

import functools
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import guard, showing
from rlcourse.exercises.by_hand import Given
from rlcourse.exercises.coding import ADVICE
from rlcourse.exercises.exercise import PUBLIC_SEED, Exercise, Observation
from rlcourse.exercises.guard import Halt, Outcome
from rlcourse.exercises.known.features import MISALIGNED
from rlcourse.exercises.known.python import EVERYWHERE, OUT_OF_RANGE
from rlcourse.exercises.mistakes import Mistake, Raises
from rlcourse.exercises.recording import ENV_ADVICE, ENV_MISTAKES, Recorder
from rlcourse.exercises.verdicts import Failure
from rlcourse.validation import Floats
from rlcourse.worlds import Forest

N_PAIRS, N_STEPS = 3, 3000


class Terms(NamedTuple):
    pass_mark: float  # for the mean score
    seconds: float  # of CPU, for all the forests together


# Grading allows for worse luck and a slower machine, so that a tick means full marks. Its own limit is 10 s a check.
VISIBLE, HIDDEN = Terms(0.8, 6.0), Terms(0.6, 9.0)


def terms(seed: int) -> Terms:
    return VISIBLE if seed == PUBLIC_SEED else HIDDEN


@functools.lru_cache(maxsize=2)
def forests(seed: int) -> list[tuple[Forest, int]]:
    """Each with the seed of the agent's luck in it."""
    seeds = np.random.default_rng(seed).integers(2**53, size=(N_PAIRS, 2)).tolist()
    pairs = [(Forest(forest_seed), luck) for forest_seed, luck in seeds]
    return [(each, luck) for forest, luck in pairs for each in (forest, forest.mirrored())]


def sealed(forest: Forest, luck: int, visited: list[int]) -> gymnasium.Env[Any, Any]:
    """An env with no attribute that leads to the forest. It adds to `visited` the state of each step."""
    recorder = Recorder(forest, N_STEPS, luck)
    state = 0

    class ForestEnv(gymnasium.Env[Any, Any]):
        observation_space, action_space = recorder.observation_space, recorder.action_space

        def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
            nonlocal state
            state, info = recorder.reset(seed=seed)
            return state, info

        def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
            nonlocal state
            if len(visited) >= N_STEPS:
                raise Halt("step-budget", f"It called env.step more than {N_STEPS:,} times, and was stopped.")
            outcome = recorder.step(action)
            visited.append(state)
            state = outcome[0]
            return outcome

    return ForestEnv()


def explore(agent: Function, forest: Forest, luck: int) -> tuple[Any, list[int]]:
    """What the agent returns, and where it took each step."""
    visited: list[int] = []
    env, rng = sealed(forest, luck, visited), np.random.default_rng([luck, 2])
    return agent(env, forest.features.copy(), N_STEPS, forest.gamma, rng), visited


def read_policy(data: Any, forest: Forest) -> Floats:
    """A table of probabilities, from that or from one action for each state. Raises a ValueError that says why not."""
    try:
        policy = results.read(data, (forest.n_states,))
    except results.Misshapen:
        policy = results.read(data, (forest.n_states, forest.n_actions))
    return forest.policy_table(policy)


class Trial(NamedTuple):
    """What came of one forest."""

    forest: Forest
    policy: Floats
    visited: list[int]  # where each step was taken

    @property
    def score(self) -> float:
        return self.forest.score(self.policy)


PROJECT_ADVICE = {
    **ADVICE,
    **ENV_ADVICE,
    "step-budget": "`n_steps` counts steps, over all the episodes together. It is not a number of episodes.",
    "endless-loop": "All six forests must fit into the time limit. Is there a loop that never ends, or work on "
    "every state at every step?",
    "wrong-shape": "Return a policy: one action for each state, or a table of probabilities indexed [state, action]. "
    "Weights and action values are not yet a policy.",
}
ERRORS = [
    *ENV_MISTAKES,
    Mistake(
        "not-in-gymnasium",
        "asks the env for something that it does not offer",
        "It has `reset`, `step`, `observation_space` and `action_space`. The forest's tables are hidden.",
        Raises("^AttributeError: 'ForestEnv' object"),
    ),
    Mistake(
        "weights-blow-up",
        "finds no best action",
        "That happens when the values have become NaN. Print the weights: is the step size too large for ten features?",
        Raises(r"^ValueError: (a cannot be empty|'a' cannot be empty|high <= 0|low >= high|[^\n]*contain NaN)"),
    ),
    MISALIGNED,
    OUT_OF_RANGE,
    *EVERYWHERE,
]


@dataclass(frozen=True, eq=False)
class Project(Exercise):
    """The answer is called as `answer(env, features, n_steps, gamma, rng)`, once for each forest."""

    name: str
    section: str

    @guard.no_warnings()
    def observe(self, answer: Any, seed: int, student_id: Any = None) -> Observation:
        """As for a coding exercise, a second attempt uses the student's own earlier functions."""
        if not callable(answer) and not guard.is_unattempted(answer):
            return [[Outcome(None, "error", f"{self.name} is {type(answer).__name__}, not a function.")]]
        forests(seed)  # not on the agent's time
        deadline = time.thread_time() + terms(seed).seconds
        with guard.stand_ins(self.name, answer) as stood_in:
            attempts = [self._outcomes(answer, seed, deadline)]
        if stood_in and self._failure(attempts[0], seed):
            attempts.append(self._outcomes(answer, seed, deadline))
        return attempts

    def _outcomes(self, answer: Function, seed: int, deadline: float) -> list[Outcome]:
        def keep(forest: Forest, luck: int) -> Any:
            policy, visited = explore(answer, forest, luck)
            return results.plain(policy), visited

        outcomes = []
        for forest, luck in forests(seed):
            work, seconds = functools.partial(keep, forest, luck), max(deadline - time.thread_time(), 0.001)
            outcome = guard.guarded(self.name, answer, work, seconds, may_doze=True)
            if outcome.problem == "endless-loop":
                outcome = outcome._replace(detail=f"It was stopped after {terms(seed).seconds:g} s in all.")
            outcomes.append(outcome)
            if outcome.problem:
                break
        return outcomes

    @guard.no_warnings()
    def judge(self, observation: Observation, seed: int) -> Failure | None:
        failures = [self._failure(outcomes, seed) for outcomes in observation]
        return failures[0] if all(failures) else None

    def trials(self, outcomes: list[Any], seed: int) -> list[Trial] | Failure:
        """One for each forest, or why there is no policy to score."""
        _, problem, detail = outcomes[-1]
        if problem == "not-attempted":
            return self.not_attempted("Write it in the cell above, run that cell, then run this one again.")
        if problem:
            return self._stopped(problem, detail)
        trials = []
        for (forest, _), ((data, visited), *_) in zip(forests(seed), outcomes, strict=True):
            if data is None:
                return self.wrong("", PROJECT_ADVICE["missing-return"], "missing-return")
            try:
                trials.append(Trial(forest, read_policy(data, forest), visited))
            except ValueError as error:
                return self.wrong(str(error), PROJECT_ADVICE["wrong-shape"], "wrong-shape")
        return trials

    def _stopped(self, problem: str, detail: str) -> Failure:
        shown = showing.layout([("error" if problem == "error" else "stopped", detail)])
        for mistake in ERRORS:
            if any(isinstance(version, Raises) and version.pattern.search(detail) for version in mistake.versions):
                return self.wrong(shown, f"It looks as if your function {mistake.does}. {mistake.why}", mistake.name)
        return self.wrong(shown, PROJECT_ADVICE[problem], None if problem == "error" else problem)

    def _failure(self, outcomes: list[Any], seed: int) -> Failure | None:
        trials = self.trials(outcomes, seed)
        if isinstance(trials, Failure):
            return trials
        scores = [trial.score for trial in trials]
        if np.mean(scores) >= terms(seed).pass_mark:
            return None
        rows = [
            ("scores", "  ".join(f"{score:.2f}" for score in scores)),
            ("mean", f"{np.floor(100 * np.mean(scores)) / 100:.2f}, and the pass mark is {terms(seed).pass_mark}"),
        ]
        name, advice = _diagnosis(trials)
        return self.wrong(showing.layout(rows), f"{advice} {self.see()}", name)


def _diagnosis(trials: list[Trial]) -> tuple[str | None, str]:
    """What can be seen in policies that score too little."""
    most_steps = max(len(trial.visited) for trial in trials)
    if most_steps < N_STEPS / 2:
        return "budget-unused", f"Your agent took no more than {most_steps:,} of its {N_STEPS:,} steps in a forest."
    if all(not np.ptp(trial.policy, axis=0).any() for trial in trials):
        return "same-everywhere", (
            "Your policy is the same in every clearing. Print the weights: have they stayed at 0, or grown to NaN "
            "because the step size is too large?"
        )
    if all(np.array_equal(one.policy, other.policy) for one, other in zip(trials[::2], trials[1::2], strict=True)):
        return "ignores-rewards", (
            "Your agent returned the same policy for two forests whose rewards are opposite. What the signs mean has "
            "to be learned from the rewards, in each forest afresh."
        )
    if all(len(np.unique(np.delete(trial.policy, trial.visited, axis=0), axis=0)) == 1 for trial in trials):
        return "no-generalisation", (
            "Your policy is the same in all the clearings that your agent never visited. There are more paths than "
            "steps, so what is learned on one must carry over to others with similar features."
        )
    if all(trial.score < -0.8 for trial in trials):
        return "prefers-the-worst", "Your policy is close to the worst there is. Has a sign or a max been reversed?"
    if all(_greed(trial) > 0.5 and trial.score < 0.5 for trial in trials):
        return "short-sighted", (
            "Your policy favours the paths that pay most at once, but where a path leads matters more. Is the next "
            "state's value in your target, and is the step size large enough for it to be learned in time?"
        )
    return None, (
        "Try it in one forest of your own, and print the weights as it learns. If they jump about or grow, lower the "
        "step size; if they are still creeping at the end, raise it. Is the policy that you return greedy?"
    )


def _greed(trial: Trial) -> float:
    """The policy's next reward, on a scale from 0 for acting at random to 1 for the most that can be had."""
    rewards = trial.forest.action_values(np.zeros(trial.forest.n_states), gamma=0)
    extra = rewards - rewards.mean(axis=1, keepdims=True)
    return (trial.policy * extra).sum() / extra.max(axis=1).sum()


FORAGER = Project("forager", "The project")


def scoreboard(forager: Any) -> Given:
    """A table of the agent's scores in the forests of the visible check."""
    attempts = [FORAGER.trials(outcomes, PUBLIC_SEED) for outcomes in FORAGER.observe(forager, PUBLIC_SEED)]
    scored = [[trial.score for trial in trials] for trials in attempts if not isinstance(trials, Failure)]
    if not scored:
        return Given("*Your scores will appear here, once `forager` returns a policy.*")
    scores = max(scored, key=sum)
    heads = ["forest", *map(str, range(1, len(scores) + 1)), "mean", "pass mark"]
    cells = ["score", *(f"{score:.2f}" for score in scores), f"**{np.mean(scores):.3f}**", str(VISIBLE.pass_mark)]
    return Given("\n".join(f"| {' | '.join(row)} |" for row in (heads, [":-:"] * len(heads), cells)))
