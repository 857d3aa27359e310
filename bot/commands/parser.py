"""Reading a command that was typed as text."""

import re

from bot.chat import Upload
from bot.commands import verdicts
from bot.commands.command import Command, Invocation, Parameter
from bot.commands.registry import BUILT_IN, BY_PATH, CommandSet
from bot.i18n import Language, UserError
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

# Chinese needs no space after the prefix, and an input method may widen the slash.
_PREFIX = re.compile(r"\A\s*[/／](?:(?:rp|ｒｐ)(?![!-~])|角色(?!卡))\s*", re.IGNORECASE)
_WORD = re.compile(r"(\S*)\s*")
_MENTION = re.compile(rf"/rp ({'|'.join(BY_PATH)})\b", re.ASCII)
_LONGEST_PATH = 2
_CHINESE_CHOICES = {
    "角色": "character",
    "世界": "world",
    "系统": "system",
    "模型": "model",
    "状态": "state",
    "审计": "audit",
    "全部": "all",
    "网页": "html",
    "秘密": "secrets",
    "书稿": "markdown",
    "文件夹": "folder",
}


def is_command(text: str) -> bool:
    return bool(_PREFIX.match(text))


def is_in_chinese(text: str) -> bool:
    """Tells whether the command itself, rather than an argument, was typed in Chinese."""
    first_word = next(iter(_PREFIX.sub("", text, 1).split()), "")
    return "角色" in text.split()[0] or not fold(first_word).isascii()


def with_chinese_commands(text: str) -> str:
    """Notices name commands as Discord has them. Where they are typed, the aliases are easier."""
    return _MENTION.sub(lambda found: f"/rp {BY_PATH[found[1]].alias}", text)


def as_typed(notice: str, language: Language) -> str:
    return with_chinese_commands(notice) if language == "zh" else notice


def read_verdict(text: str) -> tuple[bool, str | None] | None:
    """Gives the first verdict of a reply to a notice: whether to accept, and which item."""
    if not (said := verdicts.read(text)):
        return None
    return said[0].accept, next((str(span[0]) for span in said[0].spans), None)


def takes_upload(text: str) -> bool:
    return bool(_uploads_of(text))


def needs_upload(text: str) -> bool:
    """Tells whether a file is what the command is for, and not something that it can do without."""
    return any(parameter.is_typed for parameter in _uploads_of(text))


def _uploads_of(text: str) -> list[Parameter]:
    try:
        return [each for each in find_command(text)[0].parameters if each.type is Upload]
    except UserError:
        return []


def silences(text: str) -> bool:
    """Tells whether it is a command that stops a channel's replies, and so must not wait."""
    try:
        return is_command(text) and find_command(text)[0].path in ("story pause", "off")
    except UserError:
        return False


def parse(text: str, upload: Upload | None = None, commands: CommandSet = BUILT_IN) -> Invocation:
    command, rest = find_command(text, commands)
    values: dict[str, object] = {}
    switches = [parameter.name for parameter in command.parameters if parameter.type is bool]
    if switches:  # One is turned on by its name, wherever that stands.
        values |= {_choice(word): True for word in rest.split() if _choice(word) in switches}
        rest = " ".join(word for word in rest.split() if _choice(word) not in switches)
    for parameter in command.parameters:
        if not parameter.is_typed:
            word = ""
        elif parameter is command.typed_parameters[-1]:
            word, rest = rest, ""
        else:
            word, rest = _next_word(rest)
        if upload and parameter.type is Upload:
            values[parameter.name] = upload
        elif word:
            values[parameter.name] = _choice(word) if parameter.choices else word
    if rest:
        raise UserError("command.surplus", extra=one_line(rest, 40), usage=command.worded_usage)
    return Invocation(command, values)


def find_command(text: str, commands: CommandSet = BUILT_IN) -> tuple[Command, str]:
    """Gives the longest spelling that the text starts with, and what follows it."""
    rest = _PREFIX.sub("", text, 1).rstrip()
    words: tuple[str, ...] = ()
    found: tuple[Command, str] | None = None if rest else (commands.spellings[words], rest)
    while rest and len(words) < _LONGEST_PATH:
        word, rest = _next_word(rest)
        words += (fold(word),)
        if words in commands.spellings:
            found = commands.spellings[words], rest
    if found := found or _run_together(text, commands):
        return found
    known = [" ".join(spelling) for spelling in commands.spellings]
    group = {item.path: item for key, item in commands.spellings.items() if key[:1] == words[:1]}
    if group:
        raise UserError("command.incomplete", usages=[item.worded_usage for item in group.values()])
    hint = suggestion(" ".join(words), known) or suggestion(words[0], known)
    raise UserError("command.unknown", words=one_line(words[0], 40), hint=hint)


def _run_together(text: str, commands: CommandSet) -> tuple[Command, str] | None:
    """`使用alice`: Chinese is typed without a space before the argument."""
    rest = _PREFIX.sub("", text, 1).rstrip()
    words = [key[0] for key in commands.spellings if len(key) == 1 and not key[0].isascii()]
    word = max(filter(rest.startswith, words), key=len, default="")
    return (commands.spellings[word,], rest[len(word) :]) if word else None


def _next_word(text: str) -> tuple[str, str]:
    found = _WORD.match(text)
    assert found
    return found[1], text[found.end() :]


def _choice(word: str) -> str:
    return _CHINESE_CHOICES.get(word, fold(word))
