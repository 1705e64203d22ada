"""Many runs of one algorithm in one world."""

from rlcourse.experiments.curves import learning_curves, sample_episodes

__all__ = ["learning_curves", "sample_episodes"]
