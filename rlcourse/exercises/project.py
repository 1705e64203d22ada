"""The closing project: any agent may explore forests on a budget, and the policies that it returns are scored exactly.

`benchmarks/project.py` measures the margins of the pass marks.
"""

import functools
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlcourse import results
from rlcourse.call_graph import Function
from rlcourse.exercises import guard, showing
from rlcourse.exercises.by_hand import Given
from rlcourse.exercises.coding import ADVICE
from rlcourse.exercises.exercise import PUBLIC_SEED, Exercise, Observation
from rlcourse.exercises.foraging import Trial, explore, forests
from rlcourse.exercises.guard import Outcome
from rlcourse.exercises.known.foragers import ERRORS, low_score, not_a_policy
from rlcourse.exercises.mistakes import Raises
from rlcourse.exercises.recording import ENV_ADVICE
from rlcourse.exercises.verdicts import Failure
from rlcourse.validation import Floats
from rlcourse.worlds import Forest

PASS_MARK, HIDDEN_PASS_MARK = 0.8, 0.6  # for the mean score. The gap is for bad luck, so that a tick means full marks
SECONDS = 8.0  # of CPU, for all the forests together. The grader allows a check 10

PROJECT_ADVICE = {
    **ADVICE,
    **ENV_ADVICE,
    "step-budget": "`n_steps` counts steps, over all the episodes together. It is not a number of episodes.",
    "endless-loop": "The time limit is for all the forests together. Is there a loop that never ends, or work on "
    "every state at every step?",
}


def pass_mark(seed: int) -> float:
    return PASS_MARK if seed == PUBLIC_SEED else HIDDEN_PASS_MARK


def read_policy(data: Any, forest: Forest) -> Floats:
    """A table of probabilities, from that or from one action for each state. Raises a ValueError that says why not."""
    try:
        policy = results.read(data, (forest.n_states,))
    except results.Misshapen:
        policy = results.read(data, (forest.n_states, forest.n_actions))
    return forest.policy_table(policy)


@dataclass(frozen=True, eq=False)
class Project(Exercise):
    """The answer is called as `answer(env, features, n_steps, gamma, rng)`, once for each forest."""

    name: str
    section: str
    public_cases_count = True

    @guard.no_warnings()
    def observe(self, answer: Any, seed: int, student_id: Any = None) -> Observation:
        forests(seed)  # not on the agent's time
        run = functools.partial(self._outcomes, answer, seed, deadline=time.thread_time() + SECONDS)
        return guard.attempts(self.name, answer, run, lambda outcomes: not self._failure(outcomes, seed))

    def _outcomes(self, answer: Function, seed: int, deadline: float) -> list[Outcome]:
        def keep(forest: Forest, luck: int) -> Any:
            policy, visited = explore(answer, forest, luck)
            return results.plain(policy), visited

        outcomes = []
        for forest, luck in forests(seed):
            work, seconds = functools.partial(keep, forest, luck), max(deadline - time.thread_time(), 0.001)
            outcome = guard.guarded(self.name, answer, work, seconds, may_doze=True)
            if outcome.problem == "endless-loop":
                outcome = outcome._replace(detail=f"It was stopped after {SECONDS:g} s in all.")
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
                name, advice = not_a_policy(data, forest)
                return self.wrong(str(error), advice, name)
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
        if np.mean(scores) >= pass_mark(seed):
            return None
        rows = [
            ("scores", "  ".join(f"{score:.2f}" for score in scores)),
            ("mean", f"{np.floor(100 * np.mean(scores)) / 100:.2f}, and the pass mark is {pass_mark(seed)}"),
        ]
        name, advice = low_score(trials, pass_mark(seed))
        return self.wrong(showing.layout(rows), f"{advice} {self.see()}", name)


FORAGER = Project("forager", "The project")


def scoreboard(forager: Any) -> Given:
    """A table of the agent's scores in the forests of the visible check."""
    attempts = [FORAGER.trials(outcomes, PUBLIC_SEED) for outcomes in FORAGER.observe(forager, PUBLIC_SEED)]
    scored = [[trial.score for trial in trials] for trials in attempts if not isinstance(trials, Failure)]
    if not scored:
        return Given("*Your scores will appear here, once `forager` returns a policy.*")
    scores = max(scored, key=sum)
    heads = ["forest", *map(str, range(1, len(scores) + 1)), "mean", "pass mark"]
    cells = ["score", *(f"{score:.2f}" for score in scores), f"**{np.mean(scores):.3f}**", str(PASS_MARK)]
    return Given("\n".join(f"| {' | '.join(row)} |" for row in (heads, [":-:"] * len(heads), cells)))
