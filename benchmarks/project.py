"""The closing project's margins: how agents of several kinds score in the forests of many secret seeds.

`python benchmarks/project.py [SEEDS]`. Each seed takes about a second of CPU.
"""

import itertools
import random
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from rlcourse.exercises import PUBLIC_SEED
from rlcourse.exercises.foraging import explore, forests
from rlcourse.exercises.project import FORAGER, HIDDEN_PASS_MARK, PASS_MARK
from tests.exercises.mutants import defined
from tests.lessons import foragers
from tests.model_answers import model_answer

SEEDS = 200
MODEL = defined(model_answer("forager"), "forager")
TUNINGS = {"alpha": (0.1, 0.5, 1), "epsilon": (0, 0.1, 1), "initial": (-30, -5, 0, 5, 30)}

AGENTS = {
    "model answer": MODEL,
    "borderline: linear Q-learning, α = 0.1": partial(foragers.linear, alpha=0.1),
    "no learning: a fixed rule": foragers.fixed_rule,
    "no learning: a new guess in each forest": foragers.guess,
}


def mean_scores(agents, seed):
    return [
        np.mean([forest.score(explore(agent, forest, luck)[0]) for forest, luck in forests(seed)]) for agent in agents
    ]


def best_table():
    """Tabular Q-learning, at the settings that do best in the visible check."""
    grid = [dict(zip(TUNINGS, values, strict=True)) for values in itertools.product(*TUNINGS.values())]
    agents = [partial(foragers.tabular, **settings) for settings in grid]
    best = int(np.argmax(mean_scores(agents, PUBLIC_SEED)))
    print(f"The best of {len(grid)} settings for a table: {grid[best]}")
    print(f"A table replayed until it settles: {mean_scores([foragers.replayed_table], PUBLIC_SEED)[0]:.2f}")
    return agents[best]


def time_checks():
    for which in ("first", "next"):
        started = time.process_time()
        observation = FORAGER.observe(MODEL, PUBLIC_SEED)
        observed = time.process_time()
        assert FORAGER.judge(observation, PUBLIC_SEED) is None
        times = f"{observed - started:.2f} s of CPU to observe, {time.process_time() - observed:.2f} s to judge"
        print(f"The model answer's {which} check: {times}")


def main(n_seeds=SEEDS):
    time_checks()
    agents, rng = AGENTS | {"tabular Q-learning, best settings": best_table()}, random.Random(0)
    seeds = [PUBLIC_SEED, *(rng.getrandbits(56) for _ in range(int(n_seeds)))]
    visible, *hidden = (mean_scores(agents.values(), seed) for seed in seeds)
    heads = ["visible", f"least of {n_seeds} seeds", "median", "most", f"seeds at {HIDDEN_PASS_MARK} or more", "passed"]
    print("\n| agent |", " | ".join(heads), "|\n|---" + "|--:" * len(heads) + "|")
    for name, shown, scores in zip(agents, visible, np.transpose(hidden), strict=True):
        figures = [f"{score:.2f}" for score in (shown, *np.quantile(scores, [0, 0.5, 1]))]
        reached = np.sum(scores >= HIDDEN_PASS_MARK)
        print(f"| {name} |", " | ".join(figures), f"| {reached} | {reached * (shown >= PASS_MARK)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
