"""Pages, from Jinja templates. Every value is escaped unless it is `Markup`."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dagfuzz.report.escaping import visible
from dagfuzz.report.picture.svg import draw_svg
from dagfuzz.report.text import count


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    script = (files(__name__) / "templates" / "page.js").read_text("utf-8")
    environment.filters |= {
        "count": count,
        "thousands": "{:,.0f}".format,
        "svg": lambda panels: Markup(draw_svg(panels, with_style=False)),
    }
    environment.globals |= {
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "picture_style": Markup(
            (files("dagfuzz.report.picture") / "picture.css").read_text("utf-8")
        ),
    }
    return environment
