"""Many runs of one algorithm in one world."""

from rlcourse.experiments.curves import learned_table, learning_curves, sample_episodes, single_run

__all__ = ["learned_table", "learning_curves", "sample_episodes", "single_run"]
