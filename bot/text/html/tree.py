"""Reading prose that has HTML and a card's own tags in it.

Prose has angle brackets too, and the parser takes quadratic time over tags that never end. So it
is given one whole tag at a time, and what is no tag stays text.
"""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

MAX_MARKUP = 4000  # Tags and attributes in one text. Later tags are dropped without being read.
_DEEPEST = 40
_LONGEST_TAG = 4000  # A longer one holds a picture, and only its name is read.

_BLOCKS = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header html legend li main marquee nav ol p "
    "pre section summary table tbody tfoot thead tr ul"
)
_INLINE = (
    "a abbr audio b big button canvas cite code colgroup del em font head i iframe ins kbd label "
    "mark meter noscript object option picture progress q rp rt ruby s samp script select small "
    "span strike strong style sub sup svg td template textarea th time title u var video"
)
BLOCKS = frozenset(_BLOCKS.split())
_VOID = frozenset(("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"))
_VOID |= {"source", "track", "wbr"}
_KNOWN = BLOCKS | _VOID | frozenset(_INLINE.split())
_SWITCHES = ("open", "controls", "hidden", "checked", "disabled", "selected", "defer", "async")
_CELLS = ("td", "th")
_ENDED_BY = {"li": ("li",), "dt": ("dt", "dd"), "dd": ("dt", "dd"), "option": ("option",)}
_ENDED_BY |= {"td": _CELLS, "th": _CELLS, "tr": (*_CELLS, "tr"), "p": ("p",), "body": ("head",)}
_RAW_ENDS = {
    tag: re.compile(rf"</{tag}\s{{0,20}}>|\Z", re.IGNORECASE) for tag in ("script", "style", "svg")
}
_PAGE_END = re.compile(r"</html>|(?=<html)|\Z", re.IGNORECASE)
_TOKEN = re.compile(
    r"(?P<fence>```)|(?P<code>`[^`\n]{1,200}`)"
    r"|(?P<comment><!--.*?(?:-->|\Z)|<[!?](?:doctype|xml)[^<>]{0,200}>)"
    r"|<(?P<end>/)?(?P<name>[^\W\d_][\w-]{0,60}+)"
    r"""(?P<rest>[\s/=](?:[^<>"']++|"[^"]*+"|'[^']*+'){0,400}+)?>""",
    re.DOTALL | re.IGNORECASE,
)
_END_TAG = re.compile(r"</([^\W\d_][\w-]{0,60}+)")
_ANY_TAG = re.compile(r"</?[^\W\d_][^<>]*+>")
_PAGE_START = re.compile(
    r"(?:html)?\s*+(?=<(?:!doctype|html|head|body|div|style|script|link|details|table|section)\b)",
    re.IGNORECASE,
)
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html)\b", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b", re.IGNORECASE)
_HAS_VALUE = re.compile(r"\w=")
_UNFINISHED = re.compile(
    r"(?:(?:```\w{0,10}\s*+)?<(?:[/!]?[^\W\d_][^<>]*+|/|!-?)?|(?<!`)`{1,2}|```\w{0,10}\s*+)\Z"
)
_CUT_SHORT = re.compile(r"""<[a-z]{1,20} [a-z-]{1,20}=["'][^<>]*+\Z""")


class Verbatim(str):
    """Is Markdown's code, which is shown as it was written."""


@dataclass(eq=False)
class Element:
    tag: str  # In lower case. It is empty for the root.
    name: str = ""  # As it was written.
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)

    @property
    def is_custom(self) -> bool:
        """Says whether it is a card's own tag, which HTML does not have."""
        return bool(self.tag) and self.tag not in _KNOWN


@dataclass(frozen=True)
class Document:
    root: Element
    styles: list[str]


def parse(source: str, is_draft: bool = False) -> Document:
    """It leaves out a tag that is cut short, and a draft's page that is still being written."""
    if unfinished := (_UNFINISHED if is_draft else _CUT_SHORT).search(source):
        source = source[: unfinished.start()]
    return _Reader(source, is_draft).read()


def is_program(source: str) -> bool:
    """Says whether it is a page that only a browser can draw."""
    fences = (found.end() for found in re.finditer("```", source))
    is_page = _WHOLE_PAGE.search(source) or any(_PAGE_START.match(source, at) for at in fences)
    return bool(is_page and _SCRIPT.search(source))


class _Attributes(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.found: list[tuple[str, str | None]] = []
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found = attrs


class _Reader:
    def __init__(self, source: str, is_draft: bool) -> None:
        self._source, self._is_draft = source, is_draft
        self._open = [Element("")]
        self._styles: list[str] = []
        self._room = MAX_MARKUP
        self._ended = {name.lower() for name in _END_TAG.findall(source)}
        self._in_page = False  # Within a fence that holds HTML.
        self._read_to = 0

    def read(self) -> Document:
        source, at = self._source, 0
        while self._room > 0 and (token := _TOKEN.search(source, at)):
            self._room -= 1
            at = self._take(token) or token.start() + 1
        rest = source[self._read_to :]
        self._open[-1].children.append(rest if self._room > 0 else _without_tags(rest))
        return Document(self._open[0], self._styles)

    def _take(self, token: re.Match[str]) -> int | None:
        """Gives where to read on, or None for what only looks like a tag."""
        attributes = self._attributes(token) if token["name"] else {}
        if attributes is None:
            return None
        if before := self._source[self._read_to : token.start()]:
            self._open[-1].children.append(before)
        self._read_to = token.end()
        if token["fence"]:
            self._fence(token)
        elif token["code"]:
            self._open[-1].children.append(Verbatim(token[0]))
        elif token["end"]:
            self._close(token["name"].lower())
        elif token["name"]:
            self._start(token, Element(token["name"].lower(), token["name"], attributes))
        return self._read_to

    def _attributes(self, token: re.Match[str]) -> dict[str, str] | None:
        """Words that only look like attributes have no values: `<a long pause>` is no link."""
        tag, rest = token["name"].lower(), token["rest"] or ""
        if token["end"] or rest.startswith("=") or len(rest) > _LONGEST_TAG:
            return {}
        if not rest.strip("/ \n"):
            return {} if tag in _KNOWN or "/" in rest or self._is_cards_own(token) else None
        found = _Attributes(f"<x {rest}>").found
        self._room -= len(found)
        is_switched = any(name in _SWITCHES or name.startswith("data-") for name, _ in found)
        if _HAS_VALUE.search(rest) or (tag in _KNOWN and is_switched):
            return {name: value or "" for name, value in found}
        return None

    def _is_cards_own(self, token: re.Match[str]) -> bool:
        """A word in angle brackets, such as `<sigh>`, is prose unless it is used as a tag is."""
        name, source = token["name"], self._source
        if self._is_draft or name.lower() in self._ended or "_" in name:
            return True
        is_a_line = source[token.start() - 1 : token.start()] in "\n" and (
            source[token.end() : token.end() + 1] in "\n"
        )
        is_code_word = not (name.islower() or name.istitle())
        return name.isascii() and (is_code_word or is_a_line)

    def _fence(self, token: re.Match[str]) -> None:
        source = self._source
        if self._in_page:
            self._in_page = False
            return
        closing = source.find("```", token.end())
        end = len(source) if closing < 0 else closing + 3
        if not (page := _PAGE_START.match(source, token.end())):
            self._open[-1].children.append(Verbatim(source[token.start() : end]))
            self._read_to = end
        elif _SCRIPT.search(source, token.end(), end) or (self._is_draft and closing < 0):
            self._read_to = end
        else:
            self._in_page, self._read_to = True, page.end()

    def _start(self, token: re.Match[str], element: Element) -> None:
        tag, is_empty = element.tag, token[0].endswith("/>")
        if tag == "html" and (end := _PAGE_END.search(self._source, token.end())):
            is_unfinished = self._is_draft and not end[0]
            if is_unfinished or _SCRIPT.search(self._source, token.end(), end.start()):
                self._read_to, is_empty = end.end(), True
        if tag in _RAW_ENDS and not is_empty:
            end = _RAW_ENDS[tag].search(self._source, token.end())
            assert end
            self._styles += [self._source[token.end() : end.start()]] * (tag == "style")
            self._read_to, is_empty = end.end(), True
        while self._open[-1].tag in _ENDED_BY.get(tag, ()):
            self._open.pop()
        self._open[-1].children.append(element)
        if not (is_empty or tag in _VOID or len(self._open) > _DEEPEST):
            self._open.append(element)

    def _close(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                return


def _without_tags(source: str) -> str:
    unseen = r"<(script|style|svg|details)\b.*?(?:</\1|\Z)>?"
    return _ANY_TAG.sub(" ", re.sub(unseen, "", source, flags=re.DOTALL | re.IGNORECASE))
