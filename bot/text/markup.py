"""Cards are often written for a browser. A chat would show their tags."""

import re

from bot.text.html import tree
from bot.text.html.layout import Fold, Layout
from bot.text.spans import SPOILER

_MAY_BE_MARKED = re.compile(r"<|&[#\w]|!\[")
_PAGE_WRAPPING = re.compile(r"```(?:html)?|<html\b[^<>]{0,200}>", re.IGNORECASE)


def as_spoiler(summary: str, content: str) -> str:
    """A bar or a backslash at the wrong place would end the spoiler early, or never."""
    hidden = content.replace(SPOILER, "").removesuffix("\\")
    space = " " * hidden.endswith(("|", "\\", "`"))
    return f"**{summary}**\n" * bool(summary) + f"{SPOILER}{hidden}{space}{SPOILER}"


def without_html(text: str, fold: Fold = as_spoiler, is_draft: bool = False) -> str:
    """Gives the text as Markdown, without pages, data or a card's own tags. `<sigh>` stays."""
    if not (_MAY_BE_MARKED.search(text) or (is_draft and "`" in text)):
        return text
    return Layout(tree.parse(text, is_draft), fold).text()


def lines_of_page(page: str) -> list[str]:
    """Gives a page's lines of text, with those that it keeps hidden for its program to read."""
    document = tree.parse(_PAGE_WRAPPING.sub("", page))
    return Layout(document, as_spoiler, shows_hidden=True).text().split("\n")
