"""Tell sweeps that will never settle from sweeps that are merely slow.

Diverging values end up drifting at a steady rate, but so do values that are waiting for a costly exit to become
worth taking. So jump far ahead along the drift, and see whether it is still the same there.
"""

from collections.abc import Callable

import numpy as np

from rlcourse.validation import Floats
from rlcourse.worlds import Diverges

Sweep = Callable[[Floats], Floats]

CHECKPOINTS = {500, 4_000, 16_000, 64_000}
STRIDE = 840  # sweeps: a whole number of laps of any cycle of up to eight states
FAR = 1_000  # strides


def watch(sweep: Sweep, table: Floats, count: int) -> None:
    """Raise `Diverges` if `table`, which is unsettled after `count` sweeps, is seen to stay so for ever."""
    if count in CHECKPOINTS:
        now = _drift(sweep, table)
        later = _drift(sweep, table + FAR * now)
        if np.abs(later - now).max() <= 1e-3 * np.abs(now).max() + 1e-11:
            raise Diverges("With gamma = 1 the values diverge: from some state, rewards never stop.")


def _drift(sweep: Sweep, start: Floats) -> Floats:
    table = start
    for _ in range(STRIDE):
        table = sweep(table)
    return table - start
