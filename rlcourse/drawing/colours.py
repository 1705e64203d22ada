"""Okabe and Ito's colour-blind-safe colours (the blue lightened for dark themes), and the theme's own."""

import math

BLUE = "#1582CC"
ORANGE = "#D55E00"
GREEN = "#009E73"
PINK = "#CC79A7"
AMBER = "#E69F00"
SKY = "#56B4E9"
GREY = "#8A8F98"
PALETTE = (BLUE, ORANGE, GREEN, PINK, AMBER, SKY)

INK = "currentColor"
PAPER = "var(--jp-layout-color0,#fff)"
LIT = AMBER  # whatever is happening now: the transition, the traces, the agent


def shade(value: float, scale: float) -> tuple[str, float]:
    """A colour and an opacity: blue above zero, orange below, and full at ±scale.

    A wash over the paper suits both themes and leaves text on top of it readable.
    """
    if math.isnan(value):
        return GREY, 0.25
    return BLUE if value >= 0 else ORANGE, 0.68 * min(abs(value) / scale, 1.0)
