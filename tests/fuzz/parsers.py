"""The parsers that meet outside text, each with the pieces of its syntax."""

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from bot.commands import json_argument, parser
from bot.i18n import UserError
from bot.library import dice_notation, documents, fields, sections, template_syntax
from bot.library.macros import Macros
from bot.library.mvu import blocks, commands, initial
from bot.library.persona import Persona
from bot.library.variables import MAX_TREE
from bot.llm import completing
from bot.llm.request import Request
from bot.platforms.qq import markdown
from bot.play.values.judging import Judge
from bot.prompt import filters, replies
from bot.prompt.scene import FINALIZE
from bot.recall import dates, terms
from bot.story import amounts
from bot.story.view import View
from bot.text import asides, clean, markup, passages, patterns, words
from bot.text.bubbles import in_bubbles
from bot.text.repeats import shared_phrases
from bot.text.split import split
from bot.transfer import reading
from bot.transfer.cards import books, characters, containers
from tests.fuzz.timing import Shape

# The longest that the bot takes of each, in characters.
MESSAGE, REPLY, FILE = 16_000, 200_000, 2**21

_ANYWHERE = (*" \n\ta1.,字。", "\u0316\u0301", "\uff9e\u0316", "\ufdfa", "\u200b", "😀", "\\", "a ")
_JSON = (*"{}[]:,\"'", '"a"', '"a":', '{"a":', "[{", "[],", '\\"', "//", "/*", "```", "true", "“")
_HTML = (*"<>\"'=/&", "<a", "<b>", "</b>", "<a b=", "<!--", "<![", "<script>", "&amp;", "![", "](")
_MACROS = ("{{", "}}", "::", ":", "{{random", "{{if ", "{{/if}}", "{{trim}}", "{{roll:999d6}}")
_MACROS += ("{{.a ", "{{.a+=", "{{else}}", "{{setvarkey::a::", "{{format_message_variable::}}")
_MACROS += ("{{description}}", "{{addvar::a::", "{{getvar::a}}", "{{reverse:", "<user>")
_CONTROL = ("<think>", "</think>", "<|", "<|im_end|>", "<|channel|>analysis", "<s>", "<tool_call>")
_CONTROL += (FINALIZE.name, '{"events":[', "<parameter=a>", "</parameter>", '<|"|>', "```", "{}")
_MARKDOWN = (
    *"*_`[]()|#>-&<!",
    "**",
    "||",
    "~~",
    "```",
    "\n- ",
    "\n> ",
    "](",
    "|-",
    "*a* ",
    "http://",
)
_MIRA = Persona(id="mira", name="Mira", language="en", macros=True)


class Parser(NamedTuple):
    parse: Callable[[str], object]
    longest: int
    pieces: tuple[str, ...]
    frames: tuple[tuple[str, str], ...] = ()  # What may stand before and after the pieces.
    on_the_loop: bool = True  # Files never are.

    def read(self, text):
        """A refusal is an answer. Any other error is a fault."""
        with suppress(UserError):
            self.parse(text)

    def shapes(self, random, count):
        def some(*counts):
            pools = (random.choice([self.pieces] * 2 + [_ANYWHERE]) for _ in range(3))
            return "".join([random.choice(pool) for pool in pools][: random.choice(counts)])

        for _ in range(count):
            before, after = random.choice(self.frames or [("", "")])
            runs = tuple(some(1, 1, 2, 3) for _ in range(random.choice([1, 1, 2])))
            yield Shape(before + some(0, 0, 1, 3), runs, some(0, 1) + after)


def _message(text):
    text = asides.in_character(clean.clean(text))
    words.Words(["a" * count for count in range(1, 80)]).find(text)
    parser.read_verdict(text)
    return words.terms_in(text), terms.of_question(text), dates.without(text)


def _reply(text):
    view = View()
    view.roster.meet("test:1", "Lin")
    context = filters.FilterContext(persona=_MIRA, view=view)
    replies.read_plain(text, _MIRA, lambda text: filters.BUILT_IN.run("output", text, context))


def _quotation(text):
    passages.locate(text[:2000] + "?", [passages.Searchable(text)])


def _macros(text):
    Macros({"user": "Lin"}, {"description": text}, datetime.now(UTC)).expand(text)


def _values(text):
    blocks.prose_of(text, is_draft=True)
    tree = {"a": {"n": 1}, "l": [1]}
    Judge("mira", tree, tree, creates=True).take_all(commands.read(text))


def _initial_values(text):
    with suppress(initial.BadValues):
        initial.read([text], str)


def _command(text):
    parser.is_in_chinese(text)
    parser.parse(text)


def _card(text):
    data = containers.unpack(text.encode()).data
    if characters.is_card(data):
        characters.Card(data, "card")
    elif book := books.unwrapped(data):
        books.Book(book, "book")


def _card_text(text):
    entry = {"keys": text[: len(text) // 3], "content": text[: len(text) // 3]}
    card = {"name": "A", "description": text[: len(text) // 3], "first_mes": "Hello."}
    _card(json.dumps(card | {"character_book": {"entries": [entry]}}))


def _log(text):
    if source := reading.source_of(data := text.encode()):
        reading.read(data, source, UTC)


def _agents_text(text):
    _log(json.dumps({"type": "user", "message": {"content": text}, "timestamp": text[:9999]}))


_LAYOUT = (
    "```html",
    "<div ",
    "<div>",
    "<details>",
    "<html>",
    "<li>",
    "<td>",
    "<x>",
    "</x>",
    "a b\n",
)

PARSERS = {
    "message": Parser(_message, MESSAGE, ("((", "))", "//", "\x1b[", "\x1b]", "may ", "'", "同意")),
    "command": Parser(
        _command,
        MESSAGE,
        ("/rp", "story ", "export ", "secrets ", "使用", "--yes ", "／"),
        (("/rp ", ""), ("/rp story export ", ""), (" /角色", "")),
    ),
    "JSON argument": Parser(json_argument.read_object, MESSAGE, _JSON),
    "model's markup": Parser(
        lambda text: completing.draft(text, Request([], tools=(FINALIZE,))),
        REPLY,
        (*_CONTROL, *_JSON[:8]),
        (("", ""), ("<tool_call>", "</tool_call>"), ("<|tool_call>", "")),
    ),
    "splitting": Parser(lambda text: split(text, 2000), REPLY, _MARKDOWN),
    "bubbles": Parser(lambda text: in_bubbles(text, 5), REPLY, _MARKDOWN),
    "repeats": Parser(lambda text: shared_phrases([text] * 3, 3), REPLY, ("a b ", "你好", ": ")),
    "QQ Markdown": Parser(markdown.plain, REPLY, _MARKDOWN, on_the_loop=False),
    "dice": Parser(dice_notation.read, MESSAGE, (*"d9()+-,#[]{}!x", "d6", "kh1", "999d", " dc ")),
    "amount": Parser(amounts.count_of, REPLY, (*"0,.-", "1,000", " gold")),
    "reply": Parser(
        _reply, REPLY, ("Lin:", "\nBo:", "(", "**", "```", "<at>", '{"name": "', *_HTML)
    ),
    "reply in JSON": Parser(_reply, 20_000, _JSON, (('{"reply":', ""), ('```json\n{"a":', "}```"))),
    "tool call": Parser(replies.whole_object, REPLY, _JSON, (('{"a":', "}"), ("", ""))),
    "quotation": Parser(_quotation, MESSAGE, (*"*_'-…", "...", "one ", "十", "n't")),
    "HTML": Parser(markup.without_html, REPLY, (*_HTML, *_LAYOUT)),
    "HTML in a draft": Parser(
        partial(markup.without_html, is_draft=True), REPLY, (*_HTML, *_LAYOUT)
    ),
    "CSS": Parser(
        markup.without_html,
        REPLY,
        ("a{display:none}", "a a ", ",", "{", "}", "/*", ".a", "margin "),
        (("<style>", "</style>" + "<a>" * 30 + "<a>x</a>" * 500),),
    ),
    "macros": Parser(_macros, REPLY, _MACROS, (("", ""), ("{{pick:", "}}"))),
    "update block": Parser(
        _values,
        REPLY,
        (*_JSON, "_.set('a.n',", ");", "(", "1+", '{"op":', "<update>", "</JSONPatch>", "\n```\n"),
        (("", ""), ("<update>", ""), ("_.set('a',", ");"), ('<update>{"op":"add","path":"', '"}')),
    ),
    "initial values": Parser(
        _initial_values,
        MAX_TREE,
        (*_JSON, "a: ", "- ", "\n ", "&a ", "*a", "<user>", "1,"),
        (("", ""), ('{"a":[', "]}"), ("a: [", "]")),
    ),
    "pattern": Parser(
        patterns.from_literal,
        patterns.MAX_LENGTH,
        (*"()[]{}|*?", "(?:", "{9999}", "{99}", "a{9999}", "(a{99}){99}", r"\W", r"\p{L}", "(?<="),
        (("/", "/iu"), ("/(?:", "){9999}/iu")),
    ),
    "list of keys": Parser(fields.split_list, FILE, (*"/,，", "/a/", "\\/", ", /")),
    "Markdown card": Parser(
        lambda text: sections.divide(documents.parse_source(text)[1]),
        FILE,
        ("---", "a: ", "- ", "[", "{", "&a ", "*a", "<!--", "<!-- notes -->\n", "? ", "'", "#"),
        (("", ""), ("---\n", "\n---\n"), ("---\na: ", "\n---\n")),
    ),
    "JSON card": Parser(
        _card,
        FILE,
        (*_JSON, '{"key":"a"},', '"a",'),
        (('{"entries":[', "{}]}"), ('{"name":"A","first_mes":"","tags":[', "0]}")),
    ),
    "card's text": Parser(_card_text, FILE, (*_MACROS, "@@depth 1\n", "/", "<!-- notes -->", "<%")),
    "template": Parser(
        template_syntax.plain_part, FILE, ("<%", "%>", "<%%", "<%_ ", " _%>", "<%=", "-%>\n")
    ),
    "chat": Parser(
        _log,
        FILE,
        (*_JSON, '"a",', '{"mes":"a"}\n', '"],"b":["', "\r"),
        (('{"mes":"a","swipes":[', '"a"]}'), ('{"mes":"a"}\n', "")),
    ),
    "agent's log": Parser(
        _agents_text, FILE, ("<system-reminder>", "</ide_selection>", "<", "may ")
    ),
}
