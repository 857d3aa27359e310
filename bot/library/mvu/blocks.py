"""Finding the parts of a reply that are written for MVU, and not for players."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_UPDATES = ("updatevariable", "update_variable", "updatevariables", "variableupdate", "update")
_NAMES = (*_UPDATES, "jsonpatch", "json_patch", "initvar")
_MOST_TAGS = 400  # In one text. Whatever follows more of them counts as one block.
_TAG = re.compile(rf"<(/?)({'|'.join(_NAMES)})(?:\s[^<>]{{0,80}})?>", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"</?StatusPlaceHolderImpl\s{0,3}/?>", re.IGNORECASE)
_CONTENT = re.compile(r"<analy|<json_?patch|_\.[a-z]{3,6}\(|\"op\"", re.IGNORECASE)
# Lodash's own calls begin with an object, so code that a persona quotes is left alone.
CALL = re.compile(
    r"(?<![A-Za-z0-9_])_\.(set|add|insert|assign|remove|unset|delete)\(\s*+(?=['\"`])"
)
_CALL_LINE = re.compile(CALL.pattern + r"(?:[^\n;]|(?<!\));)*+(?:;[ \t]*+(?://[^\n]*+)?)?\n?")
_EMPTY_FENCE = re.compile(r"^```[a-z]{0,8}[ \t]*+\n\s*+(?:```[ \t]*+$|\Z)", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n{3,}")
_BEGINNINGS = (*(f"<{name}>" for name in _NAMES), "<statusplaceholderimpl />")
_BEGINNINGS += ("<statusplaceholderimpl/>", "_.set('", "_.add('", "_.insert('", "_.assign('")
_BEGINNINGS += ("_.remove('", "_.unset('", "_.delete('")
_LONGEST_BEGINNING = max(map(len, _BEGINNINGS))


@dataclass(frozen=True)
class Block:
    name: str  # Its tag, in lower case.
    start: int
    end: int
    content: str


def find(text: str, is_draft: bool = False) -> Iterator[Block]:
    """Gives the outermost blocks. A tag that is only mentioned, or closes nothing, is an empty one.

    A block that is never closed ends with its patch if prose follows, and else with the text.
    """
    opened: re.Match[str] | None = None
    patch_end = 0
    for count, tag in enumerate(_TAG.finditer(text)):
        is_closing, name = bool(tag[1]), tag[2].lower()
        if count >= _MOST_TAGS:
            opened, patch_end = opened or tag, 0
            break
        if not opened:
            opened, patch_end = None if is_closing else tag, 0
            if is_closing:
                yield Block(name, *tag.span(), "")
        elif name.startswith("json") and not opened[2].lower().startswith("json"):
            patch_end = tag.end() if is_closing else 0
        elif is_closing:
            content = text[opened.end() : tag.start()]
            yield Block(opened[2].lower(), opened.start(), tag.end(), content)
            opened = None
        else:
            has_content = _CONTENT.search(text, opened.end(), tag.start())
            yield _unclosed(
                text, opened, patch_end or (tag.start() if has_content else opened.end())
            )
            opened, patch_end = tag, 0
    if opened:
        goes_on = is_draft or text[patch_end:].lstrip().startswith("<")
        yield _unclosed(text, opened, patch_end if patch_end and not goes_on else len(text))


def _unclosed(text: str, opened: re.Match[str], end: int) -> Block:
    return Block(opened[2].lower(), opened.start(), end, text[opened.end() : end])


def split(text: str, is_draft: bool = False) -> tuple[str, list[str]]:
    """Gives the text without its blocks, and the blocks as they were written."""
    prose, blocks, end = [], [], 0
    for block in find(text, is_draft):
        prose.append(text[end : block.start])
        blocks.append(text[block.start : (end := block.end)])
    return "".join(prose) + text[end:], blocks


def initial_values(greeting: str) -> list[str]:
    return [block.content for block in find(greeting) if block.name == "initvar"]


def without_placeholder(text: str) -> str:
    """MVU ends each message with a tag, in whose place a browser draws a status bar."""
    rest, count = _PLACEHOLDER.subn("", text)
    return rest.strip() if count else text


def prose_of(text: str, is_draft: bool = False) -> str:
    """Gives what is meant for players. A draft also loses an end that may be a block's start."""
    if "<" not in text and "_" not in text:
        return text
    prose = _CALL_LINE.sub("", without_placeholder(split(text, is_draft)[0]))
    if is_draft:
        ends = range(max(len(prose) - _LONGEST_BEGINNING, 0), len(prose))
        prose = prose[: next((n for n in ends if _may_begin_a_block(prose[n:])), None)]
    if prose == text:
        return text
    return _BLANK_LINES.sub("\n\n", _without_empty_fences(prose)).strip()


def _may_begin_a_block(end: str) -> bool:
    return end[0] in "<_" and any(each.startswith(end.lower()) for each in _BEGINNINGS)


def _without_empty_fences(text: str) -> str:
    """A fence that closes code also stands before nothing, so those before it are counted."""
    kept, end, fences = [], 0, 0
    for fence in _EMPTY_FENCE.finditer(text):
        kept.append(text[end : fence.start()])
        fences += kept[-1].count("```")
        if fences % 2:
            kept.append(fence[0])
            fences += fence[0].count("```")
        end = fence.end()
    return "".join(kept) + text[end:]
