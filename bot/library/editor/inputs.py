"""The kinds of value that a form asks for, as the text that a person sees and types."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.i18n import UserError
from bot.library import editing
from bot.text.clean import clean, one_line
from bot.text.words import fold, parse_flag

Shape = Literal[
    "line",
    "prose",
    "code",  # Its spaces at either end count.
    "words",  # A list, with commas.
    "lines",  # A list, with an item on each line.
    "flag",
    "number",
    "decimal",
    "choice",
    "choices",  # Its text has one on each line.
]
Value = str | int | float | bool | list[str] | None

MAX_CHARACTERS = 500_000
INHERITED = ("", "yes", "no")  # The choices of a flag that may be left to something else.


@dataclass(frozen=True)
class Input:
    name: str
    shape: Shape
    group: str = "main"  # Those of one group belong side by side.
    choices: tuple[str, ...] = ()
    titles: Mapping[str, str] = field(default_factory=dict)  # Of choices that people have named.
    least: float = 0
    most: float = MAX_CHARACTERS  # The largest number, or the most characters.
    usual: str = ""  # What holds while it is left empty.
    is_required: bool = False
    is_counted: bool = False  # The model is sent it, so its tokens matter.

    def tidied(self, text: str) -> str:
        """Gives the same text before and after a browser has shown it and sent it back."""
        text = clean(text)
        match self.shape:
            case "code":
                return text
            case "choices":
                return "\n".join(dict.fromkeys(filter(None, text.split("\n"))))
            case "prose" | "words" | "lines":
                return text.strip()
        return " ".join(text.split())

    def fingerprint(self, text: str) -> str:
        text = self.tidied(text)
        return short_digest(
            "\n".join(sorted(text.split("\n"))) if self.shape == "choices" else text
        )

    def read(self, typed: str) -> Value:
        """Gives None for one that is left empty. Raises UserError."""
        text = self.tidied(typed)
        if self.shape == "flag":
            return bool(parse_flag(text))
        if not text:
            if self.is_required:
                raise UserError("editor.required")
            return None
        if self.shape in ("number", "decimal"):
            return self._number(text)
        if len(text) > self.most:
            raise UserError("editor.too_long", most=f"{self.most:,}", length=f"{len(text):,}")
        if self.shape in ("choice", "choices") and (
            unknown := {*text.split("\n")} - {*self.choices}
        ):
            raise UserError("editor.no_choice", value=one_line(min(unknown), 60))
        if self.shape == "words":
            return list(dict.fromkeys(filter(None, editing.read_keys(text)))) or None
        if self.shape in ("lines", "choices"):
            return [line for line in text.split("\n") if line.strip()]
        return text

    def _number(self, text: str) -> float:
        try:
            number = int(fold(text)) if self.shape == "number" else float(fold(text))
        except ValueError:
            number = math.nan
        if not self.least <= number <= self.most:
            raise UserError(f"editor.needs_{self.shape}", least=self.least, most=self.most)
        return number


def as_text(value: object, shape: Shape) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "" if shape == "flag" else "no"
        case tuple():
            return editing.keys_text(value) if shape == "words" else "\n".join(value)
    return str(value)


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]
