"""The cases of 02_model_based."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from rlcourse.exercises import drawn, drawn_models
from rlcourse.exercises.coding import Case
from rlcourse.reference import models, planning
from rlcourse.worlds import Step, World

GAMMAS = (0.55, 0.65, 0.8)
LEAST_LEAD = 0.005  # of the best action over any that is not tied with it


def collecting_cases(rng: Generator) -> list[Case]:
    def case(layout: str, n_actions: int, start: list[int], limit: int, n_episodes: int) -> Case:
        """`layout` lists each state's next states. The actions differ in their chances and their rewards."""
        states = [state.split() for state in layout.split(";")]

        def outcomes(landings: list[str]) -> list[tuple[float, int, float, bool]]:
            chances, rewards = drawn_models.shares(rng, len(landings)), drawn.numbers(rng, len(landings))
            each = zip(chances, map(int, landings), rewards, strict=True)
            return [(p, landing, reward, states[landing] == ["end"]) for p, landing, reward in each]

        dynamics = [[] if state == ["end"] else [outcomes(state) for _ in range(n_actions)] for state in states]
        world = World(dynamics, np.bincount(start, minlength=len(states)) / len(start), max_steps=limit)
        return {"env": world, "n_episodes": n_episodes, "rng": rng.spawn(1)[0]}

    return [
        case("2; end; 1", 2, [0], 9, 1),
        case("1; 2; 0", 2, [2], 3, 1),
        case("end; 2; 3; 0", 3, [1, 2], 9, 2),
        case("0 1; 0 1", 2, [0, 1], 2, 3),
        case("1 2; 0 3; 1 4; 1 2; end", 4, [0, 1, 3], 6, 50),
        case("1 2; 0 2 3; 1 3; 2 4; 0 3 5; end", 3, [0, 1], 25, 60),
    ]


def experience(rng: Generator, text: str, n_actions: int = 2, scale: float = 1) -> list[list[Step]]:
    """Episodes such as "0 a:3 1 b:-2 2 end; 0 b:1 1 cut": states, and between them an action's letter and reward.

    Which action each letter stands for is drawn for each state.
    """
    episodes = []
    actions: dict[str, list[int]] = {}
    for path in text.split(";"):
        *words, ending = path.split()
        episode = []
        for state, move, landing in zip(words[:-1:2], words[1::2], words[2::2], strict=True):
            letter, reward = move.split(":")
            action = actions.setdefault(state, rng.permutation(n_actions).tolist())["abc".index(letter)]
            episode.append(Step(int(state), action, scale * float(reward), int(landing), False))
        episodes.append([*episode[:-1], episode[-1]._replace(terminated=ending == "end")])
    return episodes


def wandering(rng: Generator, n_states: int, n_actions: int, end: int, n_episodes: int) -> list[list[Step]]:
    """Episodes among all states but `end`, two in three of which finish there. Some rewards are 0."""
    others = [state for state in range(n_states) if state != end]
    paths = [
        " ".join(map(str, rng.choice(others, 4 + i % 4))) + (f" {end} end" if i % 3 else " cut")
        for i in range(n_episodes)
    ]
    episodes = drawn.episodes(rng, ";".join(paths), n_actions=n_actions)
    return [[step._replace(reward=step.reward * (rng.random() > 0.2)) for step in episode] for episode in episodes]


def counting_cases(rng: Generator) -> list[Case]:
    def case(text: str, n_states: int, n_actions: int, whole: bool = False) -> Case:
        scale = drawn.one_of(rng, (1, 5, 7) if whole else (0.25, 1.25, 1.75))
        steps = sum(experience(rng, text, n_actions, scale), [])
        steps = [step._replace(reward=int(step.reward)) for step in steps] if whole else steps
        return {"transitions": steps, "n_states": n_states, "n_actions": n_actions}

    def wide(n_states: int, n_actions: int, end: int, n_episodes: int) -> Case:
        steps = sum(wandering(rng, n_states, n_actions, end, n_episodes), [])
        return {"transitions": steps, "n_states": n_states, "n_actions": n_actions}

    return [
        case("0 a:3 1 cut", 2, 1),
        case("0 a:3 1 end; 0 a:2 1 end", 2, 1, whole=True),
        case("0 a:1 0 a:3 1 end", 2, 1),
        case("0 a:-3 1 a:5 2 end; 0 b:7 1 cut", 3, 2),
        case("1 a:0 0 end; 1 a:5 0 end; 1 a:0 0 end; 1 a:2 0 end", 3, 2),
        case("0 a:-1 1 b:3 0 a:-6 1 b:-3 0 a:2 2 end", 4, 2, whole=True),
        case("0 a:1 1 a:2 0 a:1 1 b:3 0 a:5 0 b:-1 1 cut", 2, 3),
        case("2 a:90 0 a:1 2 a:-7 0 c:3 2 a:0 0 a:1 1 end; 2 a:5 1 end", 3, 3),
        wide(4, 2, 1, 9),
        wide(5, 3, 4, 6),
    ]


def _clear_cut(draw: Callable[[], Case], model: Callable[[Case], Case]) -> Case:
    """A drawn case that has no near tie."""
    while True:
        T, R, gamma = model(case := draw()).values()
        Q = planning.q_from_v(T, R, planning.value_iteration(T, R, gamma), gamma)
        gaps = Q.max(axis=1, keepdims=True) - Q
        if not ((gaps > 0) & (gaps < LEAST_LEAD)).any():
            return case


def estimated_model(case: Case) -> Case:
    T, R = models.estimate_model(sum(case["episodes"], []), case["n_states"], case["n_actions"])
    return {"T": T, "R": R, "gamma": case["gamma"]}


def experience_cases(rng: Generator) -> list[Case]:
    """Each written case turns on one thing, such as the discount, a mean or an untried action."""

    def of(episodes: list[list[Step]], n_actions: int, gamma: float | None = None) -> Case:
        gamma = drawn.one_of(rng, GAMMAS) if gamma is None else gamma
        return {"episodes": episodes, "n_states": drawn.count_states(episodes), "n_actions": n_actions, "gamma": gamma}

    def case(text: str, n_actions: int = 2, gamma: float | None = None) -> Case:
        return of(experience(rng, text, n_actions, drawn.one_of(rng, (0.5, 1, 1.5, 2))), n_actions, gamma)

    def wide(n_states: int, n_actions: int, end: int) -> Case:
        return _clear_cut(lambda: of(wandering(rng, n_states, n_actions, end, 12), n_actions), estimated_model)

    far = " ".join(f"a:0 {state}" for state in range(2, 9))
    return [
        case("0 a:2 1 end; 0 b:5 1 end; 0 c:3 1 end", 3),
        case("0 a:-2 1 end; 0 b:-1 1 end", 3),
        case("0 a:-2 1 end", 3),
        of([[Step(0, 0, -1.0, 1, True)]], 3),
        case("0 a:-5 1 end; 0 b:-2 1 end; 0 c:-3 1 end", 3),
        case("0 a:5 2 end; 0 b:0 1 a:10 2 end; 1 b:-10 2 end"),
        case("0 a:8.5 2 end; 0 b:0 1 a:10 2 end"),
        case("0 a:9.25 2 end; 0 b:0 1 a:10 2 end", gamma=0.9),
        case("0 a:9.75 2 end; 0 b:0 1 a:10 2 end", gamma=0.99),
        case("0 a:9.95 2 end; 0 b:0 1 a:10 2 end", gamma=0.99),
        case("0 a:2 2 end; 0 b:0 1 cut; 1 a:10 2 end"),
        case("0 a:4 1 end; 0 b:7 1 end; 0 b:0 1 end; 0 b:0 1 end; 0 b:7 1 end; 0 b:0 1 end; 0 b:7 1 end"),
        case("0 a:3 1 end; 0 b:5 1 end; 0 b:5 1 end"),
        case("0 a:3 1 end; 0 b:2 1 end; 0 b:2 1 end"),
        case("0 a:2.5 2 end; 0 b:0 2 end; 0 b:0 2 end; 0 b:0 2 end; 0 b:0 1 a:10 2 end"),
        case("0 a:1 2 end; 0 b:0 1 a:10 2 end", gamma=0.0),
        case("0 a:3 1 end; 0 b:8 1 end; 0 b:0 0 b:0 0 b:0 0 cut", gamma=0.2),
        case("1 a:6 0 end; 1 b:3 1 b:3 1 cut"),
        case(f"0 a:1 9 end; 0 b:0 1 {far} a:7 9 end", gamma=0.8),
        wide(7, 3, 2),
        wide(8, 2, 7),
        wide(8, 3, 0),
    ]


def new_task(case: Case) -> Case:
    T, R = models.goal_model(case["T"], case["goal"], case["living_reward"])
    return {"T": T, "R": R, "gamma": case["gamma"]}


def goal_cases(rng: Generator) -> list[Case]:
    """An action whose layout is `end` was never tried. It is worth 0, which sets a scale for the others."""

    def case(layout: str, goal: int, living_reward: float, gamma: float | None = None) -> Case:
        T, _ = drawn_models.model(rng, layout)
        gamma = drawn.one_of(rng, GAMMAS) if gamma is None else gamma
        return {"T": rng.permutation(T, axis=1), "goal": goal, "living_reward": living_reward, "gamma": gamma}

    def gamble(worth: float) -> Case:
        """One step that may or may not reach the goal, at a cost that leaves it this `worth`."""
        task = case("1 2, end; 0, 0; end", 1, 0)
        return task | {"living_reward": round(worth - float(task["T"][0, :, 1].max()), 2)}

    def wide(n_states: int, n_actions: int, living_reward: float) -> Case:
        def draw() -> Case:
            goal, end = rng.choice(n_states, 2, replace=False).tolist()
            landings = [[rng.choice(n_states, 2, replace=False) for _ in range(n_actions)] for _ in range(n_states)]
            states = [",".join(" ".join(map(str, pair)) for pair in actions) for actions in landings]
            return case(";".join([*states[:end], "end", *states[end + 1 :]]), goal, living_reward)

        return _clear_cut(draw, new_task)

    chain = "; ".join(f"{state + 1}, end" for state in range(8))
    return [
        case("1, 2; 0, 2; end", 1, 0.0),
        case("2, 1; 0, 0; end", 1, -0.25),
        case("1, end; 0, 0", 1, -0.9),
        case("1, end, end; 1, 1, 1", 1, -1.1),
        case("1, end; 1, 1", 1, -2.3),
        case("1, 1; 1, 0", 0, 0.5, 0.8),
        case("1, 1; 1, 0", 0, 0.22, 0.8),
        case("0, end; 0, 1", 1, 0.1),
        case("0, end; end, 1; 0, 1", 2, -0.3),  # the goal is out of reach, so only the living reward counts
        case("1, end; 2, end; 0, 0", 2, -0.46),
        case("1, end; 2, end; 2, 1", 2, -0.3),
        case("1, end; 2, end; end", 2, -0.48, 0.9),
        case("1, end; 2, end; end", 2, -0.492, 0.99),
        case("1, end; 2, end; end", 2, -0.499, 0.99),
        case("1, 2; 1, 1; end", 1, -0.5, 0.0),
        gamble(0.05),
        gamble(-0.05),
        case("2 3, 1; 4, 4; end; end; 0, 0", 4, -0.9),
        case(f"{chain}; 0, 0", 8, -0.02, 0.8),
        wide(7, 3, -0.1),
        wide(8, 2, -0.4),
        wide(8, 3, 0.15),
        wide(7, 3, -0.7),
    ]
