"""Tables that pictures of worlds are given."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlcourse.worlds import World


def by_state(name: str, table: ArrayLike | None, world: World, *inner: int) -> NDArray | None:
    """The table as floats, with a row of shape `inner` for each state. Infinities and NaN may be drawn."""
    if table is None:
        return None
    array, shape = np.asarray(table, dtype=float), (world.n_states, *inner)
    if array.shape != shape:
        raise ValueError(f"For this world {name} must have shape {shape}, not {array.shape}.")
    return array
