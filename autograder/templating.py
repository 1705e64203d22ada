"""The files in templates/. Whatever goes into an HTML template is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_TEMPLATES = Environment(
    loader=PackageLoader("autograder"),
    autoescape=select_autoescape(["html.j2"]),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(name: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{name}.j2").render(values).encode(errors="replace")
