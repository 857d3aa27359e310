"""The regular expressions in `bot`, and texts that nearly match each of them."""

import ast
import importlib
import re
from pathlib import Path
from re import _parser
from typing import NamedTuple

import bot
from tests.fuzz.timing import Shape

_ANCHORED = {"match", "fullmatch"}
_FUNCTIONS = {*_ANCHORED, "search", "findall", "finditer", "split", "sub", "subn"}
_CHARACTERS = "aZ0 \n\t.,-_:/\\\"'`*#<>{}[]()=!é字。"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
# These would be slow on a long text from outside, and never get one. Each starts a name.
_SHELTERED = {
    "bot.i18n._TWO_WORDINGS": "our own templates",
    "bot.library.card_pictures._VARIANT": "a name that has been cut short",
    "bot.library.dice_notation.": "a formula that has been cut short",
    "bot.platforms.qq.faces '": "our own list of faces",
    "bot.play.facts.describe._LINK_PART": "a line that has been cut short",
    "bot.prompt.builder._DEEPSEEK_V4": "the operator's name for a model",
    "bot.settings.home._PASSWORD": "the operator's settings",
}


class Expression(NamedTuple):
    name: str
    pattern: re.Pattern
    methods: frozenset[str]  # Those that its module calls on it.

    def read(self, text):
        if isinstance(self.pattern.pattern, bytes):
            text = text.encode(errors="replace")
        is_anchored = self.methods and self.methods <= _ANCHORED
        for method in self.methods if is_anchored else ["findall"]:
            getattr(self.pattern, method)(text)

    def shapes(self, random, count):
        """Each begins as a match does, repeats a part of that, and then breaks off."""
        tree = _parser.parse(self.pattern.pattern, self.pattern.flags)
        for _ in range(count):
            match = _example(tree, random, {}) or "a"
            end = random.randint(1, len(match))
            start = random.choice([0, end - 1, end - 1, random.randrange(end)])
            runs = (match[start:end],)
            if random.random() < 0.25:
                runs += (random.choice(match),)
            yield Shape(match[:start], runs, random.choice(["", "\0", "\0", "\n\0", "x", "x\0"]))


def meeting_outside_text():
    """Gives those that a module keeps compiled, and those that it spells out in a call."""
    root, found = Path(bot.__file__).parent, {}
    for path in sorted(root.rglob("*.py")):
        if not re.search(r"^import re$", source := path.read_text("utf-8"), re.MULTILINE):
            continue
        module = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        for each in _in_module(module.removesuffix(".__init__"), ast.parse(source)):
            found.setdefault((each.pattern, each.methods), each)
    return [each for each in found.values() if not each.name.startswith(tuple(_SHELTERED))]


def _in_module(module, tree):
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    names = vars(importlib.import_module(module))
    for name, value in names.items():
        methods = _called_on(name, uses) or _called_on("pattern", uses)  # As a loop would name it.
        for pattern in _patterns_in(value) if not name.startswith("__") else ():
            yield Expression(f"{module}.{name}", pattern, frozenset(methods))
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
        owner, _, method = ast.unparse(call.func).partition(".")
        if owner == "re" and method in _FUNCTIONS and isinstance(call.args[0], ast.Constant):
            source = call.args[0].value
            yield Expression(f"{module} {source!a}", re.compile(source), frozenset([method]))


def _called_on(name, uses):
    return {use.attr for use in uses if getattr(use.value, "id", "") == name} & _FUNCTIONS


def _patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _patterns_in(item)


def _example(tree, random, groups):
    """Gives a short text that matches, but for what it looks around at."""
    text = ""
    for operation, argument in tree:
        match str(operation):
            case "LITERAL":
                text += chr(argument)
            case "ANY" | "NOT_LITERAL":
                text += random.choice(_CHARACTERS)
            case "IN":
                text += _member(argument, random)
            case "BRANCH":
                text += _example(random.choice(argument[1]), random, groups)
            case "SUBPATTERN":
                groups[argument[0]] = _example(argument[3], random, groups)
                text += groups[argument[0]]
            case "ATOMIC_GROUP":
                text += _example(argument, random, groups)
            case "GROUPREF":
                text += groups.get(argument, "")
            case "ASSERT":
                text += _example(argument[1], random, groups) * random.randint(0, 1)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, inner = argument
                for _ in range(min(least + random.choice([0, 1, 1, 2]), most)):
                    text += _example(inner, random, groups)
    return text


def _member(items, random):
    named, classes = "", ""
    for operation, argument in items:
        match str(operation):
            case "NEGATE":
                classes += "^"
            case "CATEGORY":
                escape = _CATEGORIES[str(argument).rpartition("_")[2]]
                classes += escape.upper() if "NOT" in str(argument) else escape
            case _:
                ends = list(map(chr, argument if isinstance(argument, tuple) else [argument]))
                named, classes = named + "".join(ends), classes + "-".join(map(re.escape, ends))
    return random.choice(re.findall(f"[{classes}]", named + _CHARACTERS) or "a")
