"""The manual's links lead somewhere, and its commands and settings exist."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from bot.commands.parser import find_command, parse
from bot.i18n import UserError

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
NO_COMMANDS = ("/rp sim", "/rp story moon")  # A group, and the example plugin's command.
_FENCE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
_SPAN = re.compile(r"``.+?``|`[^`]+`", re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return _FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    """Spells each heading as GitHub does."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """Gives those in backticks, and those that start a line of an example or follow its speaker."""
    spans = (" ".join(span.strip("`").split()) for span in _SPAN.findall(prose(page)))
    fenced = "\n".join(_FENCE.findall(page.read_text("utf-8")))
    lines = re.findall(r"^(?:\S+?(?::? +|：))?(/rp .*?)(?:  .*)?$", fenced, re.MULTILINE)
    return [*(span for span in spans if span.startswith("/rp ")), *lines]


@each_page
def test_links_and_anchors_are_alive(page):
    dead = []
    for link in re.findall(r"\]\(([^)\s]+)\)", _SPAN.sub("", prose(page))):
        if not link.startswith("https://"):
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(link)
    assert dead == []


@each_page
def test_commands_can_be_typed(page):
    wrong = []
    for text in commands(page):
        try:
            has_blanks = re.search(r"[<\[…]", text)
            (find_command if has_blanks else parse)(text)
        except UserError:
            wrong.append(text)
    assert [text for text in wrong if text not in NO_COMMANDS] == []
