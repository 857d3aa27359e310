"""Cards are often written for a browser. A chat would show their tags."""

import html
import re
from html.parser import HTMLParser

MAX_MARKUP = 4000  # Tags and their attributes, in one text. What follows them stays as it is.
_FENCED_PAGE = re.compile(
    r"```(?:html)?\s*+(<(?:!doctype|html|div)\b.*?)(?:```|\Z)", re.IGNORECASE | re.DOTALL
)
_PICTURE = re.compile(r"!\[[^\[\]\n]*+\]\((?:[^()\n]|\([^()\n]*+\))*+\)")
# Prose has angle brackets too, and the parser takes quadratic time over tags that never end. So it
# is given one whole tag or comment at a time.
_MARKUP = re.compile(
    r"""<(?:!--.*?(?:-->|\Z)|[/!]?[a-zA-Z](?:[^<>"']|"[^"<]*+"|'[^'<]*+'){0,400}+>)""", re.DOTALL
)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#[0-9]{2,6});")
_UNSEEN = ("script", "style", "head", "svg")
_BLOCKS = (
    "article aside blockquote br center dd details div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hr legend li main marquee nav ol p pre section summary "
    "table tr ul"
)
_INLINE = (
    "a abbr audio big body button canvas caption cite code font html iframe img input ins kbd "
    "label link mark meta option progress q rp rt ruby select small source span sub sup tbody td "
    "textarea tfoot th thead title u video"
)
_MARKS = dict.fromkeys(_BLOCKS.split(), "\n") | dict.fromkeys(_INLINE.split(), "")
_MARKS |= {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~"}
_SWITCHES = ("open", "controls")

Attributes = list[tuple[str, str | None]]


def without_html(text: str) -> str:
    """Takes out only the tags that HTML has, so `<sigh>` stays."""
    plain = _PICTURE.sub("", _Page().as_text(_FENCED_PAGE.sub(r"\1", text)))
    if plain != text:
        plain = re.sub(r"\n\s*\n", "\n\n", plain).strip()
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain, MAX_MARKUP)


class _Page(HTMLParser):
    """Each handler says what a chat shows for the tag in hand. By default that is the tag."""

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""
        self._unseen = ""  # The element whose content is being left out.
        self._room = MAX_MARKUP

    def as_text(self, source: str) -> str:
        pieces, end = [], 0
        for markup in _MARKUP.finditer(source):
            if self._room <= 0:
                break
            is_seen = not self._unseen
            self._shown, self._room = markup[0], self._room - 1
            self._read(markup[0])
            if is_seen:
                pieces += [source[end : markup.start()], self._shown]
            end = markup.end()
        return "".join(pieces) + ("" if self._unseen else source[end:])

    def _read(self, markup: str) -> None:
        if markup.startswith("<!--"):  # The parser would wait for the end of one that has none.
            self._shown = ""
        else:
            self.reset()
            self.feed(markup)

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        self._room -= len(attrs)
        # Words that only look like attributes have no values: `<a long pause>` is no link.
        is_html = not attrs or any(value is not None or name in _SWITCHES for name, value in attrs)
        if tag in _UNSEEN:
            self._shown, self._unseen = "", self._unseen or tag
        elif is_html:
            self._shown = _MARKS.get(tag, self._shown)

    def handle_startendtag(self, tag: str, attrs: Attributes) -> None:
        around = self._unseen
        self.handle_starttag(tag, attrs)
        self._unseen = around

    def handle_endtag(self, tag: str) -> None:
        self._shown = _MARKS.get(tag, self._shown)
        if tag == self._unseen:
            self._unseen = ""

    def handle_decl(self, decl: str) -> None:
        self._shown = ""
