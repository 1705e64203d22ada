"""The kernel's side of sliders.py: shows one widget at a time, and the same data through `interact`."""

import dataclasses
import inspect
import itertools

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import PolyCollection

from rlcourse import drawing, reference, widgets, worlds
from rlcourse.widgets import action_values, controls, planning
from rlcourse.widgets.frame import Frame
from rlcourse.worlds.grids import MOVES
from tests.model_answers import solved_up_to

REDRAWS = itertools.count()


def stamped(frame):
    """Number every redraw, so that the browser can tell one that gives the same picture."""
    draw = frame.draw

    def draw_and_stamp(**values):
        drawn = draw(**values)
        picture, *notes = (drawn,) if isinstance(drawn, drawing.Picture) else drawn
        return dataclasses.replace(picture, body=f'{picture.body}<g data-redraw="{next(REDRAWS)}"/>'), *notes

    frame.draw = draw_and_stamp
    frame.redraw()
    return frame


def solved(widget):
    answers = {}
    for exercise in inspect.signature(widget).parameters:
        exec(solved_up_to(exercise), namespace := {"__name__": "__main__"})
        answers[exercise] = namespace[exercise]
    return widget(**answers)


def two_emas(alpha):
    times = np.arange(1, 121)
    level = np.where(times <= 60, 2.0, 8.0)
    samples = level + np.random.default_rng(0).standard_normal(len(level))
    _, ax = plt.subplots(figsize=(8.6, 3.4))
    ax.plot(times, samples, ".", color="grey", label="samples")
    ax.plot(times, level, "k--", label="true level")
    for step_size in alpha, 0.1:
        ax.plot(times, reference.ema(samples, step_size, 0.0), label=f"α = {step_size:.2f}")
    ax.set(xlabel="sample", ylabel="value", xlim=(0, 120), ylim=(-2, 12))
    ax.legend(loc="upper left")
    plt.show()


def value_sweeps(gamma):
    world = worlds.ledge(0.2, 0)
    _, _, _, tables, exact = planning._plan(gamma, 0.2, 0)
    _, axes = plt.subplots(1, 2, figsize=(8.6, 3.7))
    live = np.flatnonzero(world.live)
    rows, columns = np.divmod(live, world.shape[1])
    for ax, before, title in zip(axes, (tables[1], exact), ("V after 2 sweeps", "Exact"), strict=True):
        Q = world.action_values(before, gamma)
        ax.imshow(np.where(world.live, Q.max(axis=1), np.nan).reshape(world.shape), cmap="RdBu", vmin=-10, vmax=10)
        down, across = np.array(MOVES)[Q[live].argmax(axis=1)].T
        ax.quiver(columns, rows, across, -down)
        for state, row, column in zip(live, rows, columns, strict=True):
            ax.text(column, row, f"{Q[state].max():.2f}", ha="center", va="center")
        ax.set(title=title, xticks=[], yticks=[])
    plt.show()


def drive_agent(gamma):
    world = action_values._yard()
    exact = action_values._optimal(world, gamma)
    _, axes = plt.subplots(1, 2, figsize=(8.6, 3.3))
    for ax, Q, title in zip(axes, (np.zeros(exact.shape), exact), ("Learned", "Exact"), strict=True):
        quarters = []
        for state in np.flatnonzero(world.live):
            y, x = divmod(state, world.shape[1])
            for (dy, dx), value in zip(MOVES, Q[state], strict=True):
                quarters.append([(x, y), *((x + (dx + side * dy) / 2, y + (dy - side * dx) / 2) for side in (1, -1))])
                ax.text(x + 0.3 * dx, y + 0.35 * dy, f"{value:.3g}", ha="center", va="center", size=8)
        ax.add_collection(PolyCollection(quarters, array=Q[world.live].ravel(), cmap="RdBu", clim=(-10, 10)))
        ax.set(title=title, xlim=(-0.5, 3.5), ylim=(2.5, -0.5), xticks=[], yticks=[], aspect=1)
    plt.show()


PEERS = {
    "drive_agent": lambda: ipywidgets.interactive(drive_agent, gamma=controls.slider("γ", 0.9, 0, 0.95, 0.05)),
    "two_emas": lambda: ipywidgets.interactive(two_emas, alpha=controls.slider("α₁", 0.5, 0, 1)),
    "value_sweeps": lambda: ipywidgets.interactive(value_sweeps, gamma=controls.slider("γ", 0.95, 0, 1)),
}


def make(name, kind):
    if kind == "interact":
        return PEERS[name]()
    if name == "empty":
        return stamped(Frame(lambda x: drawing.caption(""), x=controls.slider("x", 0.5, 0, 1)))
    widget = getattr(widgets, name)
    return stamped(solved(widget) if kind == "solved" else widget())


def stage():
    """Typing "two_emas solved" into the box shows that widget, with the class "two_emas-solved"."""
    order, box = ipywidgets.Text(placeholder="widget"), ipywidgets.VBox()

    def show(change):
        box.children = [make(*change.new.split()).add_class(change.new.replace(" ", "-"))]

    order.observe(show, "value")
    return ipywidgets.VBox([order, box])
