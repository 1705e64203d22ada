"""The frame that every widget shares: controls above, then a picture, then a note."""

import traceback
from collections.abc import Callable
from typing import Any

import ipywidgets
import numpy as np

from rlcourse.drawing import Picture
from rlcourse.widgets.controls import ARROW_KEYS, Arrows, Clicks, Rewind, button
from rlcourse.widgets.screen import Note, Screen

Drawn = Picture | tuple[Picture, *tuple[Note, ...]]


class Frame(ipywidgets.VBox):
    """Calls `draw` with each control's value, by name, whenever one changes.

    `draw` returns a picture, or a picture and notes, of which the most urgent is shown.
    """

    def __init__(self, draw: Callable[..., Drawn], /, **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        self.picture: Picture | None = None
        self.error: Exception | None = None  # of the last call of `draw`
        self._first_values = {name: control.value for name, control in controls.items()}
        self._busy = False
        self.screen = Screen(reports_clicks=bool(self._all(Clicks)), reports_keys=bool(self._all(Arrows)))
        reset = button("Reset", self.reset, "Reset").add_class("rl-reset")
        super().__init__([ipywidgets.HBox([*controls.values(), reset]).add_class("rl-controls"), self.screen])
        self.add_class("rl-frame")
        self.redraw()
        self.screen.on_msg(self._receive)
        for control in controls.values():
            # The browser sends a control's next value only once this has returned, so a drag builds no backlog.
            control.observe(lambda _: self.redraw(), "value")

    def redraw(self) -> None:
        if self._busy:
            return
        self._busy = True
        values = {name: c if isinstance(c, Rewind) else c.value for name, c in self.controls.items()}
        try:
            with np.errstate(all="ignore"):  # divergence is drawn, not warned of
                drawn = self.draw(**values)
            self.picture, *notes = (drawn,) if isinstance(drawn, Picture) else drawn
            self.error = None
        except Exception as error:  # raised in a callback, it would reach only the log
            self.error = error
            notes = [Note(f"This could not be drawn. {traceback.format_exception_only(error)[-1].strip()}", "error")]
        finally:
            self._busy = False
        with self.screen.hold_sync():
            self.screen.svg = self.picture.svg if self.picture else ""
            self.screen.note, self.screen.tone = max(notes, key=lambda note: note.urgency, default=Note(""))

    def reset(self) -> None:
        """Put every control back, and draw once."""
        self._busy = True
        for rewind in self._all(Rewind):
            rewind.player.playing = False
        for name, value in self._first_values.items():
            self.controls[name].value = value
        self._busy = False
        self.redraw()

    def _all(self, kind: type) -> list[Any]:
        return [control for control in self.controls.values() if isinstance(control, kind)]

    def _receive(self, _screen: Screen, event: dict[str, Any], _buffers: Any) -> None:
        if "click" in event:
            self._all(Clicks)[0].click(event["click"])
        else:
            self._all(Arrows)[0].press(ARROW_KEYS.index(event["key"]))
        self.screen.send("done")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget; and the picture, for exports and viewers that have no kernel."""
        bundle = super()._repr_mimebundle_(**options)
        if self.picture:
            bundle |= {"image/svg+xml": self.picture.svg, "text/plain": self.picture.description}
        return bundle
