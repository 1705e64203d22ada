"""Markdown that people typed, made safe to show. Their HTML stays text, and nothing is fetched."""

import re
from functools import lru_cache
from html import escape
from typing import Any

import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup

MAX_RENDERED = 20_000  # characters; a longer text is shown as it was typed

VERBATIM = re.compile(r"(`[^`]{1,2000}`|\$[^$]{1,2000}\$)")
TAG_START = re.compile(r"<(?=[A-Za-z/!?])")
LINK_OR_MACRO = re.compile(r"(\](?=[(:])|\\(?=href|url|require|style|class|cssId|bbox|mmlToken|unicode))")

TAGS = """p br hr em strong del code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td
    math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mstyle mover munder munderover
    mtable mtr mtd mpadded mphantom"""
ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "columnalign", "width"}


def defuse(text: str) -> str:
    """For formgrader, whose Markdown lets HTML through: a space or an entity breaks each tag and link."""
    pieces = VERBATIM.split(LINK_OR_MACRO.sub(r"\1 ", text))
    return "".join(TAG_START.sub("< " if index % 2 else "&lt;", piece) for index, piece in enumerate(pieces))


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == escape(url) else f"{text} ({escape(url[:200])})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[image: {text}]"


def _mathml(latex: str, display: str) -> str:
    try:
        return convert(latex.replace("<", r"\lt ").replace(">", r"\gt "), display=display)
    except Exception:  # each flaw in a formula has its own exception
        return f"<code>{escape(latex)}</code>"


def _formulas(md: mistune.Markdown) -> None:
    """Jupyter's rule: $$ and $ open a formula anywhere."""

    def parse(inline: Any, match: re.Match[str], state: Any) -> int:
        kind = "block_math" if match["shown"] else "inline_math"
        state.append_token({"type": kind, "raw": match["shown"] or match["inline"]})
        return match.end()

    md.inline.register("formula", r"\$\$(?P<shown>[^$]+)\$\$|\$(?P<inline>[^$]+)\$", parse, before="link")


_MARKDOWN = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table", _formulas])


@lru_cache(maxsize=256)
def to_html(text: str) -> Markup:
    """HTML with formulas as MathML, which browsers draw without a script."""
    try:
        html = str(_MARKDOWN(text)) if len(text) <= MAX_RENDERED else None
    except RecursionError:
        html = None
    if html is None:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(nh3.clean(html, tags=set(TAGS.split()), attributes={"*": ATTRIBUTES}))
