"""Naming what a file expects to be run, and will not be."""

import re
from collections.abc import Mapping, Sequence

from bot.i18n import Text
from bot.library.lore.shortfall import listed
from bot.library.macros import unknown_macros
from bot.library.template_syntax import has_template
from bot.text.clean import one_line
from bot.transfer.cards import helper_scripts, regex_files

_MARKERS = {
    "html_scripts": re.compile(r"<script\b", re.IGNORECASE),
}
_TEMPLATES = "templates.found"
_HELPER = re.compile("tavern_?helper", re.IGNORECASE)
_EXTENSIONS = re.compile(r"(?<!de)script|regex|risuai|quick_?repl", re.IGNORECASE)


def in_texts(texts: Sequence[str]) -> list[Text]:
    whole = "\n".join(texts)
    found = [Text(f"cards.{key}") for key, marker in _MARKERS.items() if marker.search(whole)]
    if count := sum(map(has_template, texts)):
        found.append(Text(_TEMPLATES, count=count))
    if names := sorted(unknown_macros(whole)):
        found.append(Text("cards.unknown_macros", names=tuple(names[:10])))
    return found


def with_verdict(warnings: Sequence[Text], refusal: Text | None) -> list[Text]:
    """Puts whether its templates will run in place of the remarks that a file has some."""
    counts = (each.arguments["count"] for each in warnings if each.key == _TEMPLATES)
    count = sum(number for number in counts if isinstance(number, int))
    verdict = Text("templates.will_not_run", count=count, reason=refusal)
    others = [each for each in warnings if each.key != _TEMPLATES]
    return [*others, verdict] if count and refusal else others


def in_extensions(extensions: Mapping[str, object]) -> list[Text]:
    helpers = {name: value for name, value in extensions.items() if _HELPER.match(name)}
    others = {name: value for name, value in extensions.items() if name not in helpers}
    names = list(dict.fromkeys(helper_scripts.names_in(list(helpers.values()))))
    in_a_browser = [Text("templates.helper_scripts", names=listed(names))] if names else []
    return in_a_browser + _in_other_extensions(others)


def _in_other_extensions(extensions: Mapping[str, object]) -> list[Text]:
    names = [name for name, value in extensions.items() if value and _EXTENSIONS.search(name)]
    names = [name for name in names if name != "regex_scripts"]
    found = [Text("cards.scripts", names=tuple(map(one_line, names[:10])))] if names else []
    return [*found, *regex_files.remarks(extensions.get("regex_scripts"))]
