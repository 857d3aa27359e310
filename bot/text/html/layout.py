"""Laying a tree of elements out as lines of Markdown."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple

from bot.text.clean import clean
from bot.text.html import data
from bot.text.html.styles import Display, Styles, marks_of
from bot.text.html.tree import Document, Element, Verbatim
from bot.text.words import is_chinese

Fold = Callable[[str, str], str]  # Shows a closed `<details>`, given its summary and its content.

_BREAK = "\x00"  # Ends a line, unless one has just ended. Cleaned text has none.
_GAP = "\x01"  # A space, unless there is one already.
_SHORT_LINE = 80
# Characters that may be laid out. Each counts again in each element around it, and a line as 20.
_MOST_WORK = 400_000
_UNSEEN = {"head", "template", "noscript", "select", "textarea", "iframe", "object", "canvas"}
_UNSEEN |= {"audio", "video", "rp", "dialog"}
_DATA_TAGS = {"updatevariable", "jsonpatch", "json_patch", "initvar", "tableedit"}
_STRESS = dict.fromkeys(("b", "strong", "h1", "h2", "h3", "h4", "h5", "h6", "caption"), "**")
_STRESS |= {"i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~", "code": "`"}
_JSON_START = re.compile(r"""\s*+(?:```\w{0,10}\s*+)?(?:\[\s*+)?\{\s*+(?:["'}]|\Z)""")
_COLOUR = re.compile(r"#(?![0-9]{3}\Z)(?:[0-9a-fA-F]{3}){1,2}")
_PICTURE = re.compile(r"!\[[^\[\]\n]*+\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{2,6}|#[xX][0-9a-fA-F]{2,5});")
_LABEL = re.compile(r"[^\n:：.。!！?？,，]{1,20}")
_FIGURE = re.compile(r"[*\d][*\d:/.,%]{0,20}")
_PAIRED = ("div", "span", "label", "small", "b", "strong", "i", "em")
_SPACING = re.compile(rf"[ \t\n{_BREAK}{_GAP}]{{2,}}+")
_INDENT = re.compile(r"[ \t\n]{2,}+")
_SINGLE = str.maketrans(f"\t{_GAP}{_BREAK}", "  \n")
_IN_A_PAGE = str.maketrans("\xa0\n", f" {_BREAK}")
_EDGES = f" \t\n{_BREAK}{_GAP}"
_KEPT = str.maketrans(" \t\n", "\x02\x03\x04")  # White space that no tidying may touch.
_RESTORED = str.maketrans("\x02\x03\x04", " \t\n")


class _Within(NamedTuple):
    path: tuple[frozenset[str], ...] = ()
    is_html: bool = False  # Its white space is a page's, and not Markdown's.
    stress: frozenset[str] = frozenset()
    is_folded: bool = False


class _Piece(NamedTuple):
    text: str
    element: Element | None = None


class Layout:
    def __init__(self, document: Document, fold: Fold, shows_hidden: bool = False) -> None:
        self._root, self._styles = document.root, Styles(document.styles)
        self._fold, self._shows_hidden = fold, shows_hidden
        self._room = _MOST_WORK

    def text(self) -> str:
        return _tidy(_joined(self._pieces(self._root, _Within()), False)).translate(_RESTORED)

    def _pieces(self, element: Element, within: _Within) -> list[_Piece]:
        pieces = [
            _Piece(_text(child, within))
            if isinstance(child, str)
            else _Piece(self._element(child, within), child)
            for child in element.children
        ]
        for text, _ in pieces:
            self._room -= len(text) + 20 * (text.count("\n") + text.count(_BREAK))
        return pieces

    def _element(self, element: Element, outside: _Within) -> str:
        tag, path = element.tag, (*outside.path, marks_of(element))
        display = self._styles.display(element, path)
        if display == "none" or tag in _UNSEEN:
            if not self._shows_hidden or tag == "head":
                return ""
            display = "block"
        if tag in _DATA_TAGS:
            return ""
        if tag != "details" and _holds_data(element):
            return self._data(element) if outside.is_folded and not element.is_custom else ""
        stress = "" if _STRESS.get(tag) in outside.stress else _STRESS.get(tag, "")
        is_html = outside.is_html or display in ("block", "row")
        within = _Within(path, is_html, outside.stress | {stress}, outside.is_folded)
        text = self._content(element, within, display)
        text = _stressed(text, stress) if self._room > 0 else text
        if display in ("block", "row"):
            edge = "\n\n" if tag == "p" and not outside.is_html else _BREAK
            return f"{edge}{text.strip(_EDGES)}{edge}"
        return f"{_GAP}{text}{_GAP}" if display == "boxed" else text

    def _content(self, element: Element, within: _Within, display: Display) -> str:
        if element.tag == "details":
            return self._details(element, within)
        pieces, attributes = self._pieces(element, within), element.attributes
        if self._room <= 0:
            return _joined(pieces, True) or _GAP
        match element.tag:
            case "br":
                return "\n"
            case "hr":
                return "\n\n"
            case "progress" | "meter" if "value" in attributes:
                return f"{_GAP}{attributes['value']}/{attributes.get('max', 1)}{_GAP}"
            case "rt":
                return f"({_joined(pieces, False)})"
            case "tr":
                return _table_row(pieces)
            case "ul" | "ol":
                return _list(pieces, element.tag == "ol")
            case "dl":
                return _definitions(pieces)
        if element.is_custom and (fields := _fields(pieces)):
            return fields
        if display == "row":
            return _row(pieces)
        return (within.is_html and _pair(pieces)) or _joined(pieces, within.is_html)

    def _data(self, element: Element) -> str:
        """Data that has been folded away is there for players to open."""
        source = "".join(child for child in element.children if isinstance(child, str))
        self._room -= 10 * len(source)
        lines = data.lines(data.found_in(html.unescape(source))) if self._room > 0 else ()
        return f"{_BREAK}{_BREAK.join(map(clean, lines))}{_BREAK}"

    def _details(self, element: Element, within: _Within) -> str:
        """Spoilers cannot nest, so one within another is open."""
        is_open = "open" in element.attributes or within.is_folded or self._shows_hidden
        pieces = self._pieces(element, within._replace(is_folded=within.is_folded or not is_open))
        if is_open and self._room <= 0:
            return _joined(pieces, True)
        heads = [piece for piece in pieces if piece.element and piece.element.tag == "summary"]
        summary = _one_line(heads[0].text if heads else "", " · ").replace("**", "")
        if _holds_data(element):
            pieces = [] if is_open and not within.is_folded else [_Piece(self._data(element))]
        content = _tidy(_joined([piece for piece in pieces if piece not in heads[:1]], True))
        if not content:
            return ""
        if is_open:
            return f"{_stressed(summary, '**')}{_BREAK}{content}"
        return self._fold(summary.translate(_RESTORED), content.translate(_RESTORED)).translate(
            _KEPT
        )


def _holds_data(element: Element) -> bool:
    """Says whether it is a colour, or JSON that may be cut short. Those are for a program."""
    if not (element.is_custom or element.tag in ("pre", "code", "div", "details")):
        return False
    texts = (child for child in element.children if isinstance(child, str) and child.strip())
    first = next(texts, "")
    return bool(_JSON_START.match(first) or _COLOUR.fullmatch(first))


def _text(text: str, within: _Within) -> str:
    if isinstance(text, Verbatim):
        return text.translate(_KEPT)
    text = _ENTITY.sub(lambda entity: clean(html.unescape(entity[0])), _PICTURE.sub("", text))
    if not within.is_html:
        return _INDENT.sub(_as_written, text)
    if not text.strip(" \t\n"):
        return _GAP
    # A page would join the lines, but they are often a model's own, put there by a script.
    return text.translate(_IN_A_PAGE)


def _as_written(space: re.Match[str]) -> str:
    """Markdown's own indentation is kept, unless only a tag follows it."""
    if space.end() == len(space.string):
        return space[0]
    before, newline, indent = space[0].rpartition("\n")
    return before + newline + indent.translate(_KEPT) if newline else space[0]


def _tidy(text: str) -> str:
    def spacing(found: re.Match[str]) -> str:
        if lines := min(found[0].count("\n"), 2) or _BREAK in found[0]:
            return "\n" * lines
        return " "

    return _SPACING.sub(spacing, text).translate(_SINGLE).strip()


def _one_line(text: str, separator: str = " ") -> str:
    return separator.join(filter(None, _tidy(text).split("\n")))


def _joined(pieces: list[_Piece], is_html: bool) -> str:
    """Neighbouring elements are kept apart, unless they are the letters of one word."""
    texts, before = [], _Piece("")
    for piece in (piece for piece in pieces if piece.text):
        are_words = min(len(before.text), len(piece.text)) > 1
        if before.element and piece.element and are_words and (is_html or piece.element.is_custom):
            texts.append(_GAP)
        texts.append(piece.text)
        before = piece
    return "".join(texts)


def _stressed(text: str, mark: str) -> str:
    """Markdown's marks must touch their words, and do not reach across lines."""

    def stressed(line: re.Match[str]) -> str:
        words = line[0].strip(_EDGES)
        return line[0].replace(words, f"{mark}{words}{mark}", 1) if words else line[0]

    return re.sub(f"[^\n{_BREAK}]+", stressed, text) if mark else text


def _labelled(label: str, value: str) -> str:
    if not (label and value) or label.rstrip("*").endswith((":", "：")):
        return f"{label}{_GAP}{value}"
    return f"{label}：{value}" if is_chinese(label) else f"{label}: {value}"


def _row(pieces: list[_Piece]) -> str:
    """Short things that stand side by side share a line."""
    items = list(filter(None, (_tidy(piece.text) for piece in pieces)))
    if any("\n" in item or len(item) > _SHORT_LINE for item in items):
        return _BREAK.join(items)
    is_list = sum(any(map(str.isalnum, item)) for item in items) == len(items) > 2
    return (" · " if is_list else " ").join(items)


def _pair(pieces: list[_Piece]) -> str:
    """A status bar sets a label above its value, where a chat has room for both on one line."""
    shown = [piece for piece in pieces if piece.text.strip(_EDGES)]
    if len(shown) != 2 or not all(p.element and p.element.tag in _PAIRED for p in shown):
        return ""
    label, value = (_tidy(piece.text) for piece in shown)
    if _FIGURE.fullmatch(label):  # A tile has its number on top.
        label, value = value, label
    if "*" in (label := label.strip("*")):  # A row that has a label of its own.
        return ""
    is_stacked = shown[0].text.endswith(_BREAK) or shown[1].text.startswith(_BREAK)
    is_label = _LABEL.fullmatch(label) and any(map(str.isalpha, label))
    is_value = any(map(str.isalnum, value)) and not any(c in value for c in ("\n", ": ", "："))
    return _labelled(label, value) if is_stacked and is_label and is_value else ""


def _table_row(pieces: list[_Piece]) -> str:
    cells = [
        (piece.element.tag, _one_line(piece.text))
        for piece in pieces
        if piece.element and piece.element.tag in ("td", "th")
    ]
    texts = [text for _, text in cells]
    if not any(texts):
        return ""
    if all(tag == "th" for tag, _ in cells):
        return _stressed(" | ".join(texts).replace("**", ""), "**")
    return _labelled(*texts) if len(texts) == 2 else " | ".join(text or "—" for text in texts)


def _list(pieces: list[_Piece], is_numbered: bool) -> str:
    lines, count = [], 0
    for piece in pieces:
        if (text := _tidy(piece.text)) and piece.element and piece.element.tag == "li":
            count += 1
            marker = f"{count}." if is_numbered else "-"
            text = f"{marker} " + text.replace("\n", "\n  ".translate(_KEPT))
        lines.append(text)
    return _BREAK.join(lines)


def _definitions(pieces: list[_Piece]) -> str:
    lines, after_term = [""], False
    for piece in (piece for piece in pieces if piece.text.strip(_EDGES)):
        tag, text = piece.element.tag if piece.element else "", _tidy(piece.text)
        lines.append(_labelled(lines.pop(), text) if tag == "dd" and after_term else text)
        after_term = tag == "dt"
    return _BREAK.join(lines)


def _fields(pieces: list[_Piece]) -> str:
    """In `<status><hp>7</hp><mood>calm</mood></status>`, only the tags say what the values are."""
    lines = []
    shown = [piece for piece in pieces if piece.text.strip(_EDGES)]
    for piece in shown:
        if not (piece.element and piece.element.is_custom and len(shown) > 1):
            return ""
        text = _tidy(piece.text)
        is_value = "\n" not in text and len(text) <= _SHORT_LINE
        lines.append(_labelled(piece.element.name, text) if is_value else text)
    return f"{_BREAK}{_BREAK.join(lines)}{_BREAK}" if lines else ""
