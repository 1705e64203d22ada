"""The controls of a frame, all made of stock ipywidgets. Each has a `value`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import ipywidgets
import traitlets

ARROW_KEYS = ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft")  # in the order of a gridworld's actions


def slider(label: str, value: float, low: float, high: float, step: float = 0.01, colour: str | None = None) -> Any:
    """Whole numbers if `step` is an int. `colour` ties the handle to a line in the picture."""
    settings = {"description": label, "min": low, "max": high, "step": step, "style": {"handle_color": colour}}
    if isinstance(step, int):
        return ipywidgets.IntSlider(value, **settings)
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return ipywidgets.FloatSlider(value, readout_format=f".{decimals}f", **settings)


def stops(label: str, value: Any, options: Sequence[Any], colour: str | None = None) -> Any:
    """A slider over a list, such as 1, 2, 4, 8."""
    return ipywidgets.SelectionSlider(description=label, value=value, options=options, style={"handle_color": colour})


def choice(label: str, options: Sequence[str] | Mapping[str, Any], first: str | None = None) -> Any:
    """A row of buttons, one for each name. Its value is the name, or what a mapping gives for it."""
    pairs = list(options.items()) if isinstance(options, Mapping) else [(name, name) for name in options]
    names = [name for name, _ in pairs]
    return ipywidgets.ToggleButtons(
        description=label,
        options=pairs,
        index=0 if first is None else names.index(first),
        tooltips=[f"{label}: {name}" for name in names],
    )


def switch(label: str, value: bool = False) -> Any:
    return ipywidgets.Checkbox(value, description=label, indent=False)


def seed(value: int = 0) -> Any:
    """Dragging it shows how much is luck."""
    return slider("seed", value, 0, 30, 1).add_class("rl-seed")


def only_when(control: Any, other: Any, applies: Callable[[Any], bool]) -> Any:
    """Grey out `control` unless `applies(other.value)`, so that no live control is without effect."""
    traitlets.dlink((other, "value"), (control, "disabled"), lambda value: not applies(value))
    return control


def button(name: str, action: Callable[[], None], text: str = "", icon: str = "") -> Any:
    """`name` is the tooltip, and what a screen reader says."""
    made = ipywidgets.Button(description=text, icon=icon, tooltip=name)
    made.on_click(lambda _: action())
    return made


class Arrows(ipywidgets.HBox):
    """Arrow keys on the picture, and four buttons. Its value is every action so far, oldest first."""

    value = traitlets.Tuple()

    def __init__(self) -> None:
        names = [key.removeprefix("Arrow").lower() for key in ARROW_KEYS]
        super().__init__([self._button(names[action], action) for action in (3, 0, 2, 1)])

    def _button(self, name: str, action: int) -> Any:
        return button(f"Move {name}", lambda: self.press(action), icon=f"arrow-{name}")

    def press(self, action: int) -> None:
        self.value = (*self.value, action)


class Click(NamedTuple):
    state: int
    tool: str | None


class Clicks(ipywidgets.HBox):
    """Clicks on the picture's states, with a choice of tools if any are named. Its value is every Click so far."""

    value = traitlets.Tuple()

    def __init__(self, *tools: str, label: str = "click for") -> None:
        super().__init__([choice(label, tools)] if tools else [])
        self.layout.display = None if tools else "none"

    def click(self, state: int) -> None:
        self.value = (*self.value, Click(state, self.children[0].value if self.children else None))


class Rewind(ipywidgets.HBox):
    """Play, pause, step and scrub. A frame hands this control itself to `draw`, which calls `over`."""

    value = traitlets.Int()

    def __init__(self, unit: str = "update", start: int = 0, per_second: float = 1.25) -> None:
        self.slider = slider(unit, start, 0, max(start, 1), 1)
        self.player = ipywidgets.Play(
            value=start, max=self.slider.max, interval=round(1000 / per_second), show_repeat=False
        )
        self.parts_at: int | None = None
        self.jump = button(f"Go to the first {unit} that differs", self._jump, "First difference")
        self.jump.layout.display = "none"
        back = button(f"Previous {unit}", lambda: self.move(-1), icon="chevron-left")
        forward = button(f"Next {unit}", lambda: self.move(1), icon="chevron-right")
        super().__init__([self.player, back, forward, self.slider, self.jump], value=start)
        self.add_class("rl-rewind")
        # Playing runs in the browser, so it keeps time, and a slow picture skips positions.
        ipywidgets.jslink((self.slider, "value"), (self.player, "value"))
        traitlets.dlink((self.slider, "value"), (self, "value"))
        self.player.observe(self._replay, "playing")

    def over(self, last: int, parts_at: int | None = None) -> int:
        """Run from 0 to `last`, and return the position. `parts_at` adds a button that jumps there."""
        position = min(self.value, last)
        self.slider.max = self.player.max = last
        self.slider.value = self.value = position
        self.parts_at = parts_at
        self.jump.layout.display = "none" if parts_at is None else None
        return position

    def move(self, by: int) -> None:
        self._go_to(self.value + by)

    def _jump(self) -> None:
        self._go_to(self.parts_at or 0)

    def _go_to(self, position: int) -> None:
        self.player.playing = False
        self.slider.value = position

    def _replay(self, change: Any) -> None:
        if change.new and self.value == self.slider.max:
            self.slider.value = 0
