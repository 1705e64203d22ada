"""The one custom widget. It knows nothing of reinforcement learning."""

from pathlib import Path
from typing import Literal, NamedTuple, get_args

import anywidget
import traitlets

Tone = Literal["plain", "agrees", "differs", "error"]  # from least to most urgent


class Note(NamedTuple):
    """Plain text under the picture."""

    text: str
    tone: Tone = "plain"

    @property
    def urgency(self) -> int:
        return get_args(Tone).index(self.tone)


class Screen(anywidget.AnyWidget):
    """Shows SVG and a note. Sends {"click": target} and {"key": name}, if it is asked to."""

    # As text, not as paths: anywidget would start a thread to watch a path in a development install.
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    svg = traitlets.Unicode().tag(sync=True)
    note = traitlets.Unicode().tag(sync=True)
    tone = traitlets.Unicode("plain").tag(sync=True)
    reports_clicks = traitlets.Bool().tag(sync=True)
    reports_keys = traitlets.Bool().tag(sync=True)
