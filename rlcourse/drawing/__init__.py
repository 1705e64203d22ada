"""Data in, SVG out. A picture shows itself in a notebook and follows its light or dark theme."""

from rlcourse.drawing.axes import Axis
from rlcourse.drawing.backups import backup_diagrams
from rlcourse.drawing.chains import chain
from rlcourse.drawing.charts import chart
from rlcourse.drawing.colours import AMBER, BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PINK, SKY
from rlcourse.drawing.formulas import Brace, Term, formula
from rlcourse.drawing.grids import compass, grid
from rlcourse.drawing.heatmaps import heatmap
from rlcourse.drawing.layers import Band, Bars, Dots, Exact, Line, Mark, Yours, histogram
from rlcourse.drawing.picture import WIDTH, Picture, beside, caption, stacked
from rlcourse.drawing.svg import number

__all__ = [
    "AMBER",
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PALETTE",
    "PINK",
    "SKY",
    "WIDTH",
    "Axis",
    "Band",
    "Bars",
    "Brace",
    "Dots",
    "Exact",
    "Line",
    "Mark",
    "Picture",
    "Term",
    "Yours",
    "backup_diagrams",
    "beside",
    "caption",
    "chain",
    "chart",
    "compass",
    "formula",
    "grid",
    "heatmap",
    "histogram",
    "number",
    "stacked",
]
