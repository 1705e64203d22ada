"""The closing project's margins: how agents of many kinds score in the forests of many secret seeds.

`python benchmarks/project.py [SEEDS]`. Each seed takes several seconds of CPU, and all the cores are used.
"""

import itertools
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from rlcourse.exercises import PUBLIC_SEED
from rlcourse.exercises.project import FORAGER, HIDDEN, VISIBLE, explore, forests
from tests.exercises.judging import verdict
from tests.exercises.mutants import defined
from tests.lessons import foragers
from tests.model_answers import model_answer

SEEDS = 200
MODEL = defined(model_answer("forager"), "forager")
TUNINGS = {"alpha": (0.1, 0.5, 1), "epsilon": (0, 0.1, 0.5, 1), "initial": (-30, -5, 0, 5, 30)}

AGENTS = {
    "model answer": MODEL,
    "linear Q, α 0.003, ε 0.1": partial(foragers.linear, alpha=0.003),
    "linear Q, α 0.05, ε 1": partial(foragers.linear, alpha=0.05, epsilon=1),
    "linear SARSA, α 0.01, ε 0.1": partial(foragers.linear, on_policy=True),
    "fitted Q-iteration": foragers.fitted,
    "regression on returns": foragers.monte_carlo,
    "borderline: linear Q, α 0.0018": partial(foragers.linear, alpha=0.0018),
    "borderline: linear Q, α 0.12": partial(foragers.linear, alpha=0.12),
    "next reward only": partial(foragers.linear, bootstraps=False),
    "a fixed rule": foragers.fixed_rule,
    "a new guess in each forest": foragers.guess,
    "table, replayed until it settles": foragers.replayed_table,
}


def mean_scores(agents, seed):
    np.random.seed(seed % 2**32)
    return [
        np.mean([forest.score(explore(agent, forest, luck)[0]) for forest, luck in forests(seed)]) for agent in agents
    ]


def best_table():
    """Tabular Q-learning, at the settings that do best in the visible check."""
    grid = [dict(zip(TUNINGS, values, strict=True)) for values in itertools.product(*TUNINGS.values())]
    agents = [partial(foragers.tabular, **settings) for settings in grid]
    best = int(np.argmax(mean_scores(agents, PUBLIC_SEED)))
    print(f"The best of {len(grid)} settings for a table: {grid[best]}")
    return agents[best]


def scores_of(table, seed):
    return mean_scores([*AGENTS.values(), table], seed)


def main(n_seeds=SEEDS):
    for which in ("first", "next"):
        started = time.process_time()
        assert verdict(FORAGER, MODEL, PUBLIC_SEED) is None
        print(f"The model answer's {which} check: {time.process_time() - started:.2f} s of CPU")
    rng = random.Random(0)
    seeds = [PUBLIC_SEED, *(rng.getrandbits(56) for _ in range(int(n_seeds)))]
    with ProcessPoolExecutor() as pool:
        visible, *hidden = pool.map(partial(scores_of, best_table()), seeds)
    marks = f"seeds at {VISIBLE.pass_mark} or more | at {HIDDEN.pass_mark} or more"
    print(f"\n| agent | visible check | least of {n_seeds} seeds | median | most | {marks} |\n|---" + "|--:" * 6 + "|")
    for name, shown, scores in zip([*AGENTS, "table, best settings"], visible, np.transpose(hidden), strict=True):
        figures = [f"{score:.2f}" for score in (shown, *np.quantile(scores, [0, 0.5, 1]))]
        counts = [str(np.sum(scores >= terms.pass_mark)) for terms in (VISIBLE, HIDDEN)]
        print(f"| {name} |", " | ".join(figures + counts), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
