"""Jinja, with everything escaped, and the filters that every area's templates have."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup, escape

from bot.panel.routes import FOLDER
from bot.text.prose import as_html, without_layout

_TICKED = re.compile(r"`([^`\n]{1,200})`")


def environment(area_names: Iterable[str]) -> Environment:
    own = {name: FileSystemLoader(FOLDER / name / "templates") for name in area_names}
    jinja = Environment(
        loader=ChoiceLoader([PrefixLoader(own), FileSystemLoader(FOLDER / "templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {
        "prose": partial(as_html, with_layout=True),
        "without_layout": without_layout,
        "ticks": ticks,
        "when": when,
        "number": "{:,.0f}".format,
    }
    return jinja


def ticks(message: str) -> Markup:
    """Sets what a message has between backticks as code, as a chat would."""
    return Markup(_TICKED.sub(r"<code>\1</code>", str(escape(message))))


def when(milliseconds: int) -> Markup:
    """Gives a stored time, which the page's script puts into the reader's own zone."""
    moment = datetime.fromtimestamp(milliseconds // 1000, UTC)
    shown = f"{moment:%Y-%m-%d %H:%M} UTC"
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), shown)
