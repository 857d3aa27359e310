"""What a chat shows where a script would put a page that only a browser can draw."""

import dataclasses
import re

from bot.caching import cached, flat_size
from bot.library.scripts import REFERENCE, Script
from bot.text.html.tree import is_program
from bot.text.markup import lines_of_page

_MARK = "\ue020"  # It stands around a reference's place, as `$<name>` would be read as a tag.
_MARKED = re.compile(f"{_MARK}([0-9]+){_MARK}")


@cached(8, lambda _, script: 2 * flat_size(script.replace, script.find))
def for_chat(script: Script) -> Script:
    """Of such a page, only the lines that hold the reply's own words are kept."""
    if not ("display" in script.passes and is_program(script.replace)):
        return script
    references: dict[str, str] = {}

    def marked(reference: re.Match[str]) -> str:
        references[str(reference.start())] = reference[0]
        return f"{_MARK}{reference.start()}{_MARK}"

    page = REFERENCE.sub(marked, script.replace.replace(_MARK, ""))
    lines = (
        _MARKED.sub(lambda found: references.get(found[1], ""), line)
        for line in lines_of_page(page)
        if _MARK in line
    )
    return dataclasses.replace(
        script, replace="".join(f"<div>{line}</div>" for line in dict.fromkeys(lines))
    )
