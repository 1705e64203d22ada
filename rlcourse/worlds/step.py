"""The unit of experience."""

from collections.abc import Sequence
from typing import NamedTuple


class Step(NamedTuple):
    """One transition. `terminated` is true if the world ended here, and false if a time limit cut it off."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


Episode = Sequence[Step]
