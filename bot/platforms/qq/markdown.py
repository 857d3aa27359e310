"""A persona's Markdown as plain text, since QQ would show its marks. Notices hold none."""

import asyncio
import dataclasses
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from bot.chat import Outgoing
from bot.commands.dispatcher import Response
from bot.i18n import Language, Text
from bot.text.split import split
from bot.text.words import is_chinese

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.tree import SyntaxTreeNode

_MAY_BE_MARKED = re.compile(r"[*_`#\\&<]|~~|\]\(|-\||\|[ :]*-|---")
_PIECE = 6000  # The parser is given no more at once, which keeps the whole linear.
_DEEPEST = 20  # It drops blocks that lie deeper.
_MOST_CELLS = 4000  # It fills out every row of a table to the widest.
_RULE = "———"
_SENTENCE_ENDS = tuple('.!?…:"”’)。！？：」』）～~—\n')
_GOES_ON = tuple(",.;:!?，。；：！？、")
_IS_SET_OFF = re.compile(r'[(（"“「]\w.*[)）"”」]', re.DOTALL)
_WORD = re.compile(r"[^\W_]{2}|[一-鿿]")

Rule = Callable[["StateInline", bool], bool]


async def text_of(message: Outgoing) -> str:
    if not (voice := message.voice):
        return message.text
    text = await _readable(message.text)
    return f"【{voice.name}】{text}" if text and voice.among_others else text


async def text_of_answer(response: Response) -> str:
    return dataclasses.replace(response, prose=await _readable(response.prose)).plain_text


async def _readable(source: str) -> str:
    return await asyncio.to_thread(plain, source) if _MAY_BE_MARKED.search(source) else source


def plain(source: str) -> str:
    """Keeps every word. A text that is nothing but marks stays as it is."""
    writer = _Writer("zh" if is_chinese(source[:_PIECE]) else "en")
    trees = ((piece, _tree(piece)) for piece in split(source, _PIECE))
    pieces = (writer.blocks(tree.children) if tree else piece for piece, tree in trees)
    return "\n".join(pieces).strip() or source


def _tree(piece: str) -> "SyntaxTreeNode | None":
    """Gives None for what nobody writes to be read, and the parser would do badly with."""
    from markdown_it.tree import SyntaxTreeNode

    lines = piece.split("\n")
    if len(lines) * max(line.count("|") for line in lines) > _MOST_CELLS:
        return None
    tokens = _parser().parse(piece)
    inline = (child for token in tokens for child in token.children or ())
    is_too_deep = any(token.level >= _DEEPEST - 1 for token in (*tokens, *inline))
    return None if is_too_deep else SyntaxTreeNode(tokens)


class _Writer:
    def __init__(self, language: Language) -> None:
        self._language = language

    def blocks(self, nodes: Sequence["SyntaxTreeNode"]) -> str:
        """Blocks have a blank line between them where the source had one."""
        pieces, ended = [], None
        for node in nodes:
            if ended is not None and node.map:
                pieces.append("\n\n" if node.map[0] > ended else "\n")
            pieces.append(self._block(node))
            ended = _last_line(node)
        return "".join(pieces)

    def _block(self, node: "SyntaxTreeNode") -> str:
        match node.type:
            case "inline":
                return self._inline(node.children)
            case "fence":
                return node.content.rstrip("\n")
            case "hr":
                return _RULE
            case "heading":
                return self._framed("heading", self.blocks(node.children))
            case "tr":
                return " | ".join(self.blocks(cell.children) for cell in node.children)
            case "table":
                return "\n".join(map(self._block, node.children))
            case "list_item":
                marker = "•" if node.markup == "*" else node.info + node.markup
                return f"{marker} {self.blocks(node.children)}".rstrip().replace("\n", "\n  ")
        return self.blocks(node.children)

    def _inline(self, nodes: Sequence["SyntaxTreeNode"]) -> str:
        texts = [self._span(node) for node in nodes]
        shown = []
        for at, node in enumerate(nodes):
            if node.type != "em" or _IS_SET_OFF.fullmatch(texts[at]):
                shown.append(texts[at])
            elif _is_action(texts, at):
                shown.append(self._framed("action", texts[at]))
            else:  # It may be stress, an action or a face, and only its marks are true to all.
                shown.append(f"{node.markup}{texts[at]}{node.markup}")
        return "".join(shown)

    def _span(self, node: "SyntaxTreeNode") -> str:
        inside = self._inline(node.children)
        match node.type:
            case "softbreak" | "hardbreak":
                return "\n"
            case "link" | "image":
                address = str(node.attrs.get("href") or node.attrs.get("src") or "")
                if address.startswith("data:") or inside in ("", address):
                    return inside or ("" if address.startswith("data:") else address)
                return f"{inside} ({address})" if address else inside
            case "strong" | "s" if not any(map(str.isalnum, inside)):  # It is a face.
                return f"{node.markup}{inside}{node.markup}"
            case "s":
                return self._framed("struck", inside)
            case "em" | "strong":
                return inside
        return node.content

    def _framed(self, key: str, text: str) -> str:
        return text and Text(f"markdown.{key}", text=text).render(self._language)


def _last_line(node: "SyntaxTreeNode") -> int | None:
    """A list's own lines include the blank ones after it."""
    while node.type in ("bullet_list", "ordered_list", "list_item") and node.children:
        node = node.children[-1]
    return node.map[1] if node.map else None


def _is_action(texts: Sequence[str], at: int) -> bool:
    """Italics that stand as a sentence of their own are what a character does, and not stress."""

    def nearest(indices: range) -> Iterator[str]:
        return filter(None, (texts[index].strip(" ") for index in indices))

    before = next(nearest(range(at - 1, -1, -1)), "\n")
    after = next(nearest(range(at + 1, len(texts))), "\n")
    goes_on = after.startswith(_GOES_ON) or after[0].islower()
    is_words = texts[at][:1].isalnum() and _WORD.search(texts[at]) is not None  # Not `o_o`.
    return before.endswith(_SENTENCE_ENDS) and is_words and not goes_on


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import emphasis, strikethrough

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
    parser.enable(["table", "strikethrough"])
    # In a chat these are an indented line, `[Mira]: hello`, a line above a rule, and `>_<`.
    parser.disable(["code", "reference", "lheading", "blockquote"])
    parser.inline.ruler.at("emphasis", _as_in_chat(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", _as_in_chat(strikethrough.tokenize))
    vars(parser).update(normalizeLink=str, normalizeLinkText=str, validateLink=lambda _: True)
    parser.parse("*Its rules* are compiled at the first use, which two threads must not share.")
    return parser


def _as_in_chat(rule: Rule) -> Rule:
    """Corrects which marks may open and close. CommonMark assumes spaces between words."""

    def corrected(state: "StateInline", silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1]
        verdict = _opens_and_closes(before, state.src[start : state.pos], after or " ")
        if verdict:
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = verdict
        return True

    return corrected


def _opens_and_closes(before: str, marks: str, after: str) -> tuple[bool, bool] | None:
    """Gives None where CommonMark's own rule holds."""
    around = before + after
    is_times = marks == "*" and before.isalnum() and after.isdecimal()  # `金币*3`
    is_in_a_word = around.isascii() and around.isalnum()  # `f**k`
    is_a_mouth = marks == "_" and not any(c.isalnum() or c.isspace() for c in around)  # `^_^`
    if is_times or is_in_a_word or is_a_mouth:
        return False, False
    if marks[0] == "~":  # `好呀~~来嘛~~` is a tone of voice.
        return not (before.isalnum() or after.isspace()), not before.isspace()
    if marks[0] == "*" and any(unicodedata.east_asian_width(c) in "WFA" for c in around):
        return not after.isspace(), not before.isspace()  # `**注意：**门没锁`
    return None
