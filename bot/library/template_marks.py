"""What an imported entry's title and decorators say about it as a template."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

from pydantic import JsonValue

from bot.text import trees, yaml_tree
from bot.text.files import UnreadableFile

# `first` and `last` are places in the prompt. `early` is only run before the others.
Purpose = Literal["lore", "early", "first", "last", "variables", "page", "injection"]

_BY_DECORATOR: dict[str, Purpose] = {
    "@@iframe": "page",
    "@@render_before": "page",
    "@@render_after": "page",
    "@@initial_variables": "variables",
    "@@generate_before": "first",
    "@@generate_after": "last",
    "@@preprocessing": "early",
}
_BY_TITLE: dict[str, Purpose] = {
    "[render:": "page",
    "[initialvariables]": "variables",
    "[generate:before]": "first",
    "[generate:after]": "last",
    "[preprocessing]": "early",
    "@inject": "injection",
}
DECORATORS = frozenset({*_BY_DECORATOR, "@@if", "@@private"})
_LONGEST_VALUES = 100_000  # Characters.
_CONDITION = re.compile(r"@@if\b(.+)")


class Marks(NamedTuple):
    purpose: Purpose = "lore"
    conditions: tuple[str, ...] = ()  # JavaScript. The entry is empty unless they all hold.
    is_private: bool = False  # Other templates do not see the names that it declares.

    @property
    def is_for_the_model(self) -> bool:
        return self.purpose not in ("variables", "page")

    def template(self, body: str) -> str:
        """Gives the body within its conditions."""
        opening = "".join(f"<% if (!({each}\n)) return; %>" for each in self.conditions)
        return opening + body


def marks_of(title: str, decorators: Sequence[str]) -> Marks:
    names, title = {line.partition(" ")[0] for line in decorators}, title.lower()
    purposes = [purpose for name, purpose in _BY_DECORATOR.items() if name in names]
    purposes += [purpose for start, purpose in _BY_TITLE.items() if title.startswith(start)]
    conditions = (found[1].rstrip("; ") for found in map(_CONDITION.match, decorators) if found)
    return Marks(next(iter(purposes), "lore"), tuple(conditions), "@@private" in names)


def values_in(body: str) -> JsonValue:
    """Reads an entry of initial variables, in JSON or YAML. One that is broken has none."""
    if isinstance(values := trees.from_text(body[:_LONGEST_VALUES]), dict):
        return values
    try:
        fields = yaml_tree.parse_mapping(body[:_LONGEST_VALUES])
    except UnreadableFile:
        return {}
    return {name: cast(JsonValue, node.typed()) for name, node in fields.items()}
