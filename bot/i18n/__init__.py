"""Everything people read, in English and Chinese.

The key `library.not_a_number` is the entry `not_a_number` of `library.yaml` in this folder.
An entry may hold `⟦server|group⟧`: the second wording is for platforms of group chats.
"""

import re
from functools import cache
from importlib import resources
from typing import Literal

import yaml

Language = Literal["en", "zh"]
_TWO_WORDINGS = re.compile(r"⟦([^|⟧]*)\|([^⟧]*)⟧")


class Text:
    """A message whose language is chosen when it is shown. Arguments may be `Text` too."""

    def __init__(self, key: str, /, **arguments: object) -> None:
        self.key = key
        self.arguments = arguments

    def render(self, language: Language, groups: bool = False) -> str:
        area, _, name = self.key.partition(".")
        values = {key: render(value, language, groups) for key, value in self.arguments.items()}
        if "⟦" in (template := catalog(area)[name][language]):
            template = _TWO_WORDINGS.sub(r"\2" if groups else r"\1", template)
        return template.format_map(values)

    def __repr__(self) -> str:
        return f"Text({self.key!r}, {self.arguments!r})"


class Phrase(Text):
    """Is a message that brings its own words, as a plugin's do. They are never formatted."""

    def __init__(self, en: str, zh: str = "") -> None:
        super().__init__(en)
        self._words = {"en": en, "zh": zh or en}

    def render(self, language: Language, groups: bool = False) -> str:
        return self._words[language]


class UserError(Exception):
    """Something a person can put right. Its text names the cause and the fix."""

    def __init__(self, key: str | Text, /, **arguments: object) -> None:
        super().__init__(key)
        self.text = key if isinstance(key, Text) else Text(key, **arguments)

    def __str__(self) -> str:
        return self.text.render("en")


class NotAllowed(UserError):
    """Whoever is asking may not do or read this."""


def render(value: object, language: Language, groups: bool = False) -> str:
    """A list becomes lines, and a tuple an enumeration."""
    match value:
        case Text():
            return value.render(language, groups)
        case list():
            return "\n".join(render(item, language, groups) for item in value)
        case tuple():
            comma = Text("common.comma").render(language)
            return comma.join(render(item, language, groups) for item in value)
    return str(value)


@cache
def catalog(area: str) -> dict[str, dict[Language, str]]:
    source = (resources.files(__name__) / f"{area}.yaml").read_text("utf-8")
    entries: dict[str, dict[Language, str]] = yaml.load(source, yaml.CBaseLoader)
    return entries
