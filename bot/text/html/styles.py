"""As much of CSS as changes a page's text: what is hidden, and what starts a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from bot.caching import cached, flat_size
from bot.text.html.tree import BLOCKS, Element

Display = Literal["none", "block", "row", "boxed", "inline"]  # A box is set off by spaces.

_MOST_RULES = 1000  # Of all the style sheets of one text.
_MOST_COMPARISONS = 20_000
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACED = re.compile(r"([^{}]*+)([{}]|\Z)")
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|position|flex-direction|margin(?:-left|-right)?)"
    r"\s{0,9}:\s{0,9}([\w.-]{1,20})"
)
_PLAIN_SELECTOR = re.compile(r"[\w\s.#>-]{1,200}")
_MARK = re.compile(r"[.#]?[\w-]+")

Declarations = dict[str, str]


class _Rule(NamedTuple):
    weight: int
    steps: tuple[frozenset[str], ...]  # Each ancestor's marks, and last the element's own.
    declarations: Declarations


class Styles:
    """Knows rules by tag, class, id and ancestor. Those for a state or a screen are passed over."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules: dict[str, list[tuple[int, _Rule]]] = {}  # By one of the element's marks.
        self._comparisons = _MOST_COMPARISONS
        rules = (rule for sheet in dict.fromkeys(sheets) for rule in _rules(sheet))
        for order, rule in enumerate(islice(rules, _MOST_RULES)):
            self._rules.setdefault(min(rule.steps[-1]), []).append((order, rule))

    def display(self, element: Element, path: Sequence[frozenset[str]]) -> Display:
        """Takes the marks of its ancestors, and last its own."""
        declared: Declarations = {}
        candidates = (each for mark in path[-1] for each in self._rules.get(mark, ()))
        considered = list(islice(candidates, max(self._comparisons, 0)))
        self._comparisons -= len(considered) * len(path)
        for _, _, rule in sorted((r.weight, n, r) for n, r in considered if _selects(r, path)):
            declared |= rule.declarations
        return _display(element, declared | _declarations(element.attributes.get("style", "")))


def marks_of(element: Element) -> frozenset[str]:
    """Gives the words by which a selector can name it."""
    classes = (f".{name}" for name in element.attributes.get("class", "").split())
    return frozenset((element.tag, f"#{element.attributes.get('id', '')}", *classes))


def _display(element: Element, declared: Declarations) -> Display:
    display = declared.get("display", "block" if element.tag in BLOCKS else "inline")
    if "hidden" in element.attributes or declared.get("visibility") == "hidden":
        return "none"
    if display == "none":
        return "none"
    if display == "flex":
        return "block" if declared.get("flex-direction", "").startswith("column") else "row"
    if declared.get("position") == "absolute" or not display.startswith("inline"):
        return "block"
    has_margin = any(name.startswith("margin") for name in declared)
    return "boxed" if display != "inline" or has_margin else "inline"


def _selects(rule: _Rule, path: Sequence[frozenset[str]]) -> bool:
    ancestors = iter(path[:-1])
    return rule.steps[-1] <= path[-1] and all(
        any(step <= marks for marks in ancestors) for step in rule.steps[:-1]
    )


def _declarations(block: str) -> Declarations:
    return dict(_DECLARATION.findall(block.lower())) if block else {}


@cached(2, lambda rules, sheet: flat_size(sheet) + 1000 * len(rules))  # Each reply has it again.
def _rules(sheet: str) -> list[_Rule]:
    return list(islice(_read(sheet), _MOST_RULES))


def _read(sheet: str) -> Iterator[_Rule]:
    heads: list[str] = []
    for found in islice(_BRACED.finditer(_COMMENT.sub("", sheet)), 4 * _MOST_RULES):
        if found[2] == "{":
            heads.append(found[1].rpartition(";")[2])
        elif heads:
            selectors = heads.pop().split(",")
            if not heads and (declarations := _declarations(found[1])):
                for selector in filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors)):
                    yield from _rule(selector, declarations)


def _rule(selector: str, declarations: Declarations) -> Iterator[_Rule]:
    steps = tuple(frozenset(_MARK.findall(step)) for step in selector.replace(">", " ").split())
    if steps and all(steps):
        weight = 10_000 * selector.count("#") + 100 * selector.count(".") + len(steps)
        yield _Rule(weight, steps, declarations)
