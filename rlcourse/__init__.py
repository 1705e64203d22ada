"""Tabular reinforcement learning: worlds, reference algorithms, checks and widgets."""

import importlib
from typing import TYPE_CHECKING, Any

from rlcourse import reference, worlds
from rlcourse.experiments import learning_curves, sample_episodes
from rlcourse.notebook import demo, figure
from rlcourse.worlds import Step, from_gymnasium

if TYPE_CHECKING:
    from rlcourse.exercises import CheckFailed, check, hand_trace, progress

__all__ = [
    "CheckFailed",
    "Step",
    "check",
    "demo",
    "drawing",
    "figure",
    "from_gymnasium",
    "hand_trace",
    "learning_curves",
    "progress",
    "reference",
    "sample_episodes",
    "widgets",
    "worlds",
]


def __getattr__(name: str) -> Any:
    """Drawing, widgets and checks are slow to import, so they load on first use."""
    if name in ("drawing", "widgets"):
        return importlib.import_module(f"{__name__}.{name}")
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.exercises"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
