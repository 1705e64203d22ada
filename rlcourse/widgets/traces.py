"""Widgets for lesson 05."""

import functools

import numpy as np

from rlcourse import reference, worlds
from rlcourse.call_graph import Function
from rlcourse.drawing import BLUE, GREY, ORANGE, Axis, Band, Bars, Dots, Line, Mark, Yours, beside, chart, number
from rlcourse.experiments import learning_curves, sample_episodes
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.widgets import controls, updates
from rlcourse.widgets.frame import Drawn, Frame
from rlcourse.widgets.rewind import rewind_view, values_chart
from rlcourse.widgets.student import Comparison, Student
from rlcourse.worlds import Episode, Step

MAX_STEPS_LEFT = 12
MAZE = """
    ...#...
    .#.#.#.
    S#...#G
"""
ALPHAS = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
RUNS, BASELINE_RUNS, N_EPISODES = 16, 200, 10
SHORT_EPISODE = range(20, 32)  # steps: few enough that a student's function keeps up with the sliders


def lambda_weights(lambda_return: Function | None = None) -> Frame:
    """The weight of each n-step return in the λ-return."""
    student = Student("lambda_return", lambda_return)

    def draw(lam: float, left: int) -> Drawn:
        result = student.compare(lambda function: _measured_weights(function, lam, left), "weight")
        weights, later = result.expected, np.arange(left + 1, MAX_STEPS_LEFT + 4)
        return chart(
            Bars(weights[:-1], label="shorter returns: (1 − λ) λ^{n − 1}"),
            Bars(weights[-1], left, label=f"longest return: λ^{{{left - 1}}} = {weights[-1]:.2f}", colour=ORANGE),
            Bars((1 - lam) * lam ** (later - 1), later, label="passed to the longest", colour=GREY, opacity=0.6),
            None if result.yours is None else Yours(result.yours, joined=False),
            Mark(x=left + 0.5, label="the episode ends"),
            x=Axis(
                "n, the steps in the return", 0.4, later[-1] + 0.6, ticks={n: str(n) for n in range(1, later[-1] + 1)}
            ),
            y=Axis("weight", 0, 1),
        ), result.verdict

    return Frame(
        draw,
        lam=controls.slider("λ", 0.6, 0, 1, colour=BLUE),
        left=controls.slider("steps left", 5, 1, MAX_STEPS_LEFT, 1, colour=ORANGE),
    )


def _measured_weights(lambda_return: Function, lam: float, left: int) -> Floats:
    """With γ = 1, a λ-return in which one n-step return is 1 and the others are 0 is that return's weight."""
    weights = []
    for n, V in enumerate(np.eye(left + 1)[1:], start=1):
        episode = [Step(t, 0, float(t + 1 == n == left), t + 1, t + 1 == left) for t in range(left)]
        weights.append(as_array(lambda_return(episode, 0, lam, V * (n < left), 1.0), ()))
    return np.array(weights)


def glowing_traces(td_lambda: Function | None = None) -> Frame:
    """TD(λ) step by step, for an agent that follows a winding path and now and then stumbles."""
    student = Student("td_lambda", td_lambda)
    maze = worlds.gridworld(MAZE)
    best = maze.action_values(maze.optimal_values(0.9), 0.9).argmax(axis=1)
    policy = 0.8 * np.eye(maze.n_actions)[best] + 0.2 / maze.n_actions
    episodes = sample_episodes(maze, 3, seed=3, policy=policy)

    @functools.lru_cache(maxsize=1)
    def learned(lam: float, alpha: float, gamma: float) -> tuple[Comparison, Floats, Floats]:
        def tables(learn: Function) -> Floats:
            start = np.zeros(maze.n_states)
            return updates.replay(lambda steps, V: learn([steps], V, alpha, gamma, lam), episodes, start)

        traces = np.vstack([_traces(episode, maze.n_states, gamma * lam) for episode in episodes])
        return student.compare(tables, "step", first=0), traces, maze.values(gamma, policy)

    def draw(lam: float, alpha: float, gamma: float, rewind: controls.Rewind) -> Drawn:
        tables, traces, exact = learned(lam, alpha, gamma)
        rule = updates.td_lambda(alpha, gamma)
        picture = rewind_view(maze, episodes, tables, rewind, rule, exact=exact, scale=(0, 1), traces=traces)
        return picture, tables.verdict

    return Frame(
        draw,
        lam=controls.slider("λ", 0.9, 0, 1),
        alpha=controls.slider("α", 0.5, 0, 1),
        gamma=controls.slider("γ", 0.95, 0, 1),
        rewind=controls.Rewind("step", start=len(episodes[0]) - 1, per_second=2.5),
    )


def _traces(episode: Episode, n_states: int, decay: float) -> Floats:
    """[t, state]: each visit so far counts decay ** (the steps since)."""
    times = np.arange(len(episode))
    visits = np.eye(n_states)[[step.state for step in episode]]
    return np.tril(decay ** np.abs(times[:, None] - times)) @ visits


def choosing_n(n_step_td: Function | None = None) -> Frame:
    """Error against α on the 19-state walk, for a chosen n."""
    student, contest = Student("n_step_td", n_step_td), _Contest()
    return Frame(
        lambda n, alpha, seed: contest.draw(student, f"n = {n}", alpha, seed, n=n),
        n=controls.stops("n", 2, [2**k for k in range(10)], colour=BLUE),
        alpha=controls.slider("α", 0.4, 0, 1, colour=ORANGE),
        seed=controls.seed(),
    )


def choosing_lambda(true_online_td_lambda: Function | None = None) -> Frame:
    """Error against α on the 19-state walk, for a chosen λ and algorithm."""
    contest = _Contest()
    students = {
        "offline λ-return": Student("offline_lambda_return", None),
        "TD(λ)": Student("td_lambda", None),
        "true online": Student("true_online_td_lambda", true_online_td_lambda),
    }
    for student in students.values():
        contest.errors(student.name, 0, 1, lam=0.0)  # so that no click waits for the compiler
    return Frame(
        lambda student, lam, alpha, seed: contest.draw(student, f"λ = {number(lam, 3)}", alpha, seed, lam=lam),
        student=controls.choice("algorithm", students, first="true online"),
        lam=controls.stops("λ", 0.4, [0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.975, 0.99, 1.0], colour=BLUE),
        alpha=controls.slider("α", 0.4, 0, 1, colour=ORANGE),
        seed=controls.seed(),
    )


class _Contest:
    """An algorithm's error at every α, beside what it learns at one α from a short episode to each side."""

    def __init__(self) -> None:
        self.walk = worlds.random_walk(19, left_reward=-1)
        self.exact = self.walk.values(1)
        short = [episode for episode in sample_episodes(self.walk, 60) if len(episode) in SHORT_EPISODE]
        self.episodes = [next(episode for episode in short if episode[-1].reward == pay) for pay in (1, -1)]
        self.errors = functools.cache(self._errors)
        self.td0 = self._errors("n_step_td", 0, BASELINE_RUNS, n=1).mean(axis=1)

    def _errors(self, name: str, seed: int, runs: int, **setting: float) -> Floats:
        """[α, run]: the RMS error, averaged over the episodes."""
        curves = functools.partial(learning_curves, getattr(reference, name), self.walk, runs, N_EPISODES, seed)
        return np.array([curves(alpha=alpha, gamma=1, **setting).mean(axis=1) for alpha in ALPHAS])

    def draw(self, student: Student, label: str, alpha: float, seed: int, **setting: float) -> Drawn:
        errors = self.errors(student.name, seed, RUNS, **setting)
        means = np.nan_to_num(errors.mean(axis=1), nan=np.inf)
        best = means.argmin()
        valley = chart(
            Line(self.td0, ALPHAS, label=f"TD(0), {BASELINE_RUNS} runs", colour=GREY, width=1.6),
            Band(means, ALPHAS, spread=np.where(means < 1, errors.std(axis=1), np.nan)),
            Line(means, ALPHAS, label=f"{label}, {RUNS} runs"),
            Dots(means[best], ALPHAS[best], radius=6),
            Mark(x=alpha, colour=ORANGE),
            x=Axis("step size α", 0, 1),
            y=Axis(f"RMS error over {N_EPISODES} episodes", 0.2, 0.8),
            title=f"Lowest error: {means[best]:.2f}, at α = {ALPHAS[best]}",
            width=430,
        )

        def estimates(learn: Function) -> Floats:
            episodes, V = [list(episode) for episode in self.episodes], np.zeros(self.walk.n_states)
            return as_array(learn(episodes, V, alpha, 1.0, *setting.values()), V.shape)[self.walk.live]

        result = student.compare(estimates, "state", first=0)
        values = values_chart(
            self.walk,
            self.exact,
            (-1.5, 1.5),
            Line(result.expected, label=f"V at α = {number(alpha)}", colour=ORANGE, dots=True),
            None if result.yours is None else Yours(result.yours),
            title="After two episodes, one to each side",
            width=410,
            height=340,
        )
        return beside(valley, values), result.verdict
