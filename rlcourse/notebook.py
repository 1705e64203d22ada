"""Blocks for a lesson's demonstration cells. Grading skips those cells, so they must leave no names behind."""

import base64
import html
import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

DPI = 200
SHOWN_DPI = 100  # half, for sharp screens
STYLE = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "font.size": 10.5,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
}


def demo() -> AbstractContextManager[None]:
    """`with demo():` forgets every name that its block sets."""
    return _forgetting(sys._getframe(1).f_globals)


def figure(alt: str, columns: int = 1, height: float = 3.3, **options: Any) -> AbstractContextManager[Any]:
    """`with figure("what it shows") as ax:` gives matplotlib axes, shows them, and forgets the block's names.

    With more `columns` it gives a row of axes. `options` go to matplotlib's `subplots`.
    """
    return _figure(sys._getframe(1).f_globals, alt, columns, height, options)


@contextmanager
def _forgetting(namespace: dict[str, Any]) -> Iterator[None]:
    before = dict(namespace)
    try:
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)


@contextmanager
def _figure(namespace: dict[str, Any], alt: str, columns: int, height: float, options: Any) -> Iterator[Any]:
    import matplotlib
    from IPython.display import display
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    from rlcourse.drawing import PALETTE

    style: Any = {**STYLE, "axes.prop_cycle": cycler(color=PALETTE)}
    with _forgetting(namespace), matplotlib.rc_context(style):
        canvas = Figure((8, height), layout="constrained")
        yield canvas.subplots(1, columns, **options)
        canvas.savefig(png := io.BytesIO(), format="png", dpi=DPI)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    image = f'<img src="{source}" alt="{html.escape(alt)}" width="{canvas.get_figwidth() * SHOWN_DPI:.0f}">'
    display({"text/html": image, "text/plain": alt}, raw=True)
