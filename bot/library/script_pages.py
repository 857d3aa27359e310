"""What a chat shows where a script would put a page that only a browser can draw."""

import html
import re
from typing import NamedTuple

from bot.caching import cached, flat_size
from bot.library.script_templates import without_code
from bot.library.scripts import REFERENCE, Script
from bot.text import trees
from bot.text.clean import one_line
from bot.text.html import data
from bot.text.html.tree import is_program
from bot.text.markup import lines_of_page

_MARK = "\ue020"  # It stands around a reference's place, as `$<name>` would be read as a tag.
_MARKED = re.compile(f"{_MARK}([0-9]+){_MARK}")
_SCRIPT = re.compile(r"<script\b", re.IGNORECASE)
_REPEAT = re.compile(r"(?<!\\)[*+{]")
_WORD_OR_TAG = re.compile(r"<[^<>]{0,200}>|(\w)")
_LONGEST_SUMMARY = 40


class Page(NamedTuple):
    name: str
    template: str  # What is left of the script's replacement.
    shows_groups: bool  # It shows something that was matched, without running.
    is_marker: bool  # Its pattern finds fixed words, which only say where the page goes.

    def stand_in(self, matched: str, is_the_story: bool) -> str:
        """Gives what the page's program would have drawn from the reply, after the template."""
        if (found := data.found_in(matched)) is not None:
            return self._folded(f"<pre>{_escaped(trees.as_text(found))}</pre>") if found else ""
        if self.shows_groups or self.is_blank(matched):
            return ""
        return matched if is_the_story else self._folded(matched)

    def is_blank(self, matched: str) -> bool:
        """Says whether it is given nothing to show, as a form or a menu is."""
        is_marker = self.is_marker and not self.shows_groups
        return is_marker or not any(token[1] for token in _WORD_OR_TAG.finditer(matched))

    def _folded(self, content: str) -> str:
        return f"<details><summary>{_escaped(self.name)}</summary>{content}</details>"


@cached(8, lambda _, script: 2 * flat_size(script.replace, script.find))
def page_of(script: Script) -> Page | None:
    """Of a whole page, only the lines that hold the reply's own words are kept."""
    if not ("display" in script.passes and _SCRIPT.search(script.replace)):
        return None
    references: dict[str, str] = {}

    def marked(reference: re.Match[str]) -> str:
        references[str(reference.start())] = reference[0]
        return f"{_MARK}{reference.start()}{_MARK}"

    page = REFERENCE.sub(marked, without_code(script.replace).replace(_MARK, ""))
    lines = dict.fromkeys(
        _MARKED.sub(lambda found: references.get(found[1], ""), line)
        for line in lines_of_page(page)
        if _MARK in line
    )
    kept = "".join(f"<div>{line}</div>" for line in lines)
    template = kept if is_program(script.replace) else script.replace
    is_marker = not _REPEAT.search(script.find)
    return Page(one_line(script.name, _LONGEST_SUMMARY), template, bool(lines), is_marker)


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("`", "&#96;")
