"""What an imported card or book needs for its MVU values, and what to say of them."""

import json
import re
from collections.abc import Iterable, Mapping

from bot.i18n import Text
from bot.library.mvu import initial
from bot.library.variables import MAX_TREE
from bot.library.world import holds_initial_values
from bot.text.clean import one_line

# MVU changes these settings when it starts, and its cards rely on that.
WORLD_SETTINGS = {"wholeWords": False, "includeNames": False, "budgetPercent": 100}
_HELPER = re.compile("tavern_?helper", re.IGNORECASE)
_SCHEMA = re.compile(r"registerMvuSchema|mvu_zod", re.IGNORECASE)
_SCHEMA_NAME = re.compile(r"变量结构|變量結構|变量约束|\bzod\b|schema", re.IGNORECASE)
_MACRO = re.compile(r"\{\{(?!user\}\})[^{}]{0,200}\}\}", re.IGNORECASE)
_ASKS_FOR_UPDATES = re.compile("<UpdateVariable", re.IGNORECASE)

Entries = Iterable[tuple[Mapping[str, object], str]]  # Each with its fields and its text.


def has_schema(extensions: Mapping[str, object]) -> bool:
    """The script is often only an address, so its name has to tell."""
    helpers = [value for name, value in extensions.items() if _HELPER.match(name)]
    scripts = json.dumps(helpers, ensure_ascii=False)
    is_named = "MagVarUpdate" in scripts and _SCHEMA_NAME.search(scripts)
    return bool(is_named or _SCHEMA.search(scripts))


def initial_values(entries: Entries) -> list[tuple[str, str]]:
    """Gives the titles and the texts of the entries that hold them."""
    titled = ((str(head.get("name") or ""), body) for head, body in entries)
    return [(title, body) for title, body in titled if holds_initial_values(title)]


def problems(entries: Entries) -> list[Text]:
    """Macros have no values yet, so each is read as a number."""
    texts, found = [], initial_values(entries)
    for title, body in found:
        try:
            initial.read([body], lambda text: _MACRO.sub("0", text))
        except initial.BadValues as error:
            key, line = "unreadable" if error.args[0] else "too_large", error.args[0]
            return [Text(f"values.{key}", name=one_line(title), line=line, most=f"{MAX_TREE:,}")]
        texts.append(body)
        if sum(map(len, texts)) > MAX_TREE:
            return [Text("values.too_large", name=one_line(title), most=f"{MAX_TREE:,}")]
    return []


def lacks_values(texts: list[str], entries: Entries) -> bool:
    """Tells whether a card asks for updates of values that it does not bring."""
    listed = list(entries)
    whole = "\n".join([*texts, *(body for _, body in listed)])
    has_values = initial_values(listed) or "<initvar>" in whole.lower()
    return bool(_ASKS_FOR_UPDATES.search(whole)) and not has_values
