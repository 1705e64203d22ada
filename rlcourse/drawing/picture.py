"""A picture, and ways to put pictures together."""

from dataclasses import dataclass

from rlcourse.drawing import svg
from rlcourse.drawing.colours import INK, PAPER

WIDTH = 860  # a notebook's column on a 1280 px screen
TITLE_HEIGHT = 28
STYLE = (
    f"max-width:100%;height:auto;background:{PAPER};color:var(--jp-content-font-color1,#1c1e21);"
    "font-family:'Helvetica Neue',Arial,'Liberation Sans',sans-serif"
)


@dataclass(frozen=True, repr=False)
class Picture:
    """SVG elements in a box, with a description for those who cannot see them."""

    body: str
    width: float
    height: float
    description: str

    @property
    def svg(self) -> str:
        """A whole SVG document. Inside a Jupyter page it follows the theme; elsewhere it is dark on white."""
        return svg.element(
            "svg",
            self.body,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {self.width:.0f} {self.height:.0f}",
            width=round(self.width),
            height=round(self.height),
            role="img",
            aria_label=self.description,
            fill=INK,
            style=STYLE,
        )

    def titled(self, title: str) -> "Picture":
        """The picture under a heading, if there is one."""
        if not title:
            return self
        heading = svg.text(2, 12, title, "start", 15, font_weight=600)
        return Picture(
            heading + svg.moved(self.body, 0, TITLE_HEIGHT),
            max(self.width, svg.text_width(title, 16)),
            self.height + TITLE_HEIGHT,
            f"{svg.plain(title)}. {self.description}",
        )

    def __repr__(self) -> str:
        return self.description

    def _repr_html_(self) -> str:
        """Jupyter shows `image/svg+xml` in an <img>, out of the theme's reach, but prefers HTML."""
        return f"<div>{self.svg}</div>"

    def _repr_svg_(self) -> str:
        return self.svg


def beside(*pictures: Picture, gap: float = 20) -> Picture:
    """Pictures from left to right, their tops level."""
    body, x = "", 0.0
    for picture in pictures:
        body += svg.moved(picture.body, x, 0)
        x += picture.width + gap
    return Picture(body, x - gap, max(picture.height for picture in pictures), _describe(pictures))


def stacked(*pictures: Picture, gap: float = 12, centred: bool = False) -> Picture:
    """Pictures from top to bottom, their left edges or their centres in line."""
    body, y, width = "", 0.0, max(picture.width for picture in pictures)
    for picture in pictures:
        body += svg.moved(picture.body, centred * (width - picture.width) / 2, y)
        y += picture.height + gap
    return Picture(body, width, y - gap, _describe(pictures))


def caption(*lines: str, width: float = WIDTH, size: float = 15) -> Picture:
    """Lines of text. They are not wrapped, so the height stays put while the numbers in them change."""
    body = "".join(svg.text(2, (row + 0.5) * 1.5 * size, line, "start", size) for row, line in enumerate(lines))
    return Picture(body, width, len(lines) * 1.5 * size, svg.plain(" ".join(lines)))


def _describe(pictures: tuple[Picture, ...]) -> str:
    return " ".join(picture.description for picture in pictures)
