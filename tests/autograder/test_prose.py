"""What people type stays text, in our feedback and in formgrader."""

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html

from autograder.grading.prose import defuse, to_html

TYPED = [
    "<script>marker()</script>",
    "<img src=marker.png onerror=marker()>",
    "`x` <b onclick=marker()>`",
    "$<iframe src=marker>$ and $$<style>marker</style>$$",
    r"$\text{<script>marker()</script>}$ $\href{javascript:marker()}{x}$",
    "![picture](marker.png) [link](javascript:marker())",
    "![picture][ref]\n\n[ref]: marker.png",
    "<!-- marker",
    "> " * 500 + "marker",
]


@pytest.mark.parametrize("text", TYPED)
@pytest.mark.parametrize("show", [to_html, lambda text: markdown2html(defuse(text))], ids=["ours", "formgrader"])
def test_typed_markup_stays_text(show, text):
    page = BeautifulSoup(show(text), "html.parser")
    assert not page.select("script, style, img, iframe, b, [href], [src]")
    assert "marker" in page.get_text() or "ref" in text
    assert r"\href" not in page.get_text()


def test_formulas_and_code_keep_their_meaning():
    text = r"So $V_a<V_b$, $$\frac{1}{n} \sum_i G_i$$ and `a<b` is *true* for $\left( x$."
    page = BeautifulSoup(to_html(text), "html.parser")
    assert page.math.get_text() == "Va<Vb"
    assert page.select_one("math[display=block] mfrac") and page.em.get_text() == "true"
    assert [code.get_text() for code in page.select("code")] == ["a<b", r"\left( x"]
    assert defuse(text) == text.replace("<", "< ")
