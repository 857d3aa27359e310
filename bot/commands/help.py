"""The help: one screen for the asker's role, and a page for each topic and each command.

A topic is a group of commands, so a new command or a plugin's needs no word here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated

from bot.commands.command import (
    Answer,
    Arguments,
    Command,
    Context,
    Suggest,
    Suggestion,
    Visibility,
    Who,
    command,
)
from bot.i18n import Text, UserError, catalog, render
from bot.play.services import AddedCommand
from bot.text.clean import one_line
from bot.text.words import fold_key, is_part_of_name, suggestion

_UNGROUPED = ("play", "游玩")
_EVERYTHING = ("all", "全部")
_MOST_FOUND = 6


def help_command(with_added: Callable[[tuple[AddedCommand, ...]], Iterable[Command]]) -> Command:
    """The registry hands over its look-up, since it lists this command too."""

    def commands(context: Context) -> list[Command]:
        return list(with_added(context.stage.services.commands))

    def topics(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
        for topic in dict.fromkeys(map(_topic_of, _usable(context, commands(context)))):
            yield Suggestion(topic[0], _heading(context, topic).render(context.language))

    class Topic(Arguments):
        topic: Annotated[str, Suggest(topics)] = ""

    @command("help", "帮助", Who.ANYONE, Visibility.QUIET, shorthands=("",))
    async def show_help(context: Context, arguments: Topic) -> Answer:
        if not arguments.topic:
            return Answer(_overview(context, _usable(context, commands(context))))
        return Answer(_page(context, commands(context), arguments.topic))

    return show_help


def _overview(context: Context, usable: Sequence[Command]) -> list[object]:
    role = "moderator" if context.table.is_moderator(context.person) else "player"
    common = (_in_language(context, (c.path, c.alias)) for c in usable if " " not in c.path)
    return [
        Text("guide.talk_alone" if context.table.place.private else "help.intro"),
        Text("guide.asides"),
        "",
        Text(f"guide.first_steps_{role}"),
        "",
        Text("guide.common", names=tuple(common)),
        _topic_list(context, usable),
    ]


def _page(context: Context, commands: Sequence[Command], wanted: str) -> list[object]:
    key, usable = fold_key(wanted).removeprefix("/rp"), _usable(context, commands)
    if key in _EVERYTHING:
        return _by_role(usable)
    if of_topic := [each for each in commands if key in _topic_of(each)]:
        shown = _usable(context, of_topic)
        body = [*map(_line, shown), *_examples(shown)] or [Text("guide.only_for_moderators")]
        return [_heading(context, _topic_of(of_topic[0])), *body]
    for each in commands:
        if key in map(fold_key, (each.path, each.alias, *each.shorthands)):
            return [*_by_role([each]), *_examples([each])]
    if about := [each for each in usable if _speaks_of(each, wanted)][:_MOST_FOUND]:
        return [*map(_line, about), *_examples(about)]
    names = [name for each in usable for name in (*_topic_of(each), each.path, each.alias)]
    hint, topics = suggestion(wanted, names), _topic_list(context, usable)
    raise UserError("guide.no_topic", topic=one_line(wanted, 40), hint=hint, topics=topics)


def _speaks_of(item: Command, word: str) -> bool:
    """People ask for `dice` or `narrator`, which name no command."""
    texts = [item.description, *_examples([item])[2:]]
    return any(is_part_of_name(word, render(texts, language)) for language in ("en", "zh"))


def _usable(context: Context, commands: Iterable[Command]) -> list[Command]:
    is_moderator = context.table.is_moderator(context.person)
    return [each for each in commands if is_moderator or each.who is not Who.MODERATOR]


def _topic_of(item: Command) -> tuple[str, str]:
    """Gives its name in English and in Chinese."""
    return (item.path.split()[0], item.alias.split()[0]) if " " in item.path else _UNGROUPED


def _in_language(context: Context, names: tuple[str, str]) -> str:
    """A menu has only the English names."""
    return names[context.language == "zh" and context.typed]


def _topic_list(context: Context, usable: Sequence[Command]) -> Text:
    topics = dict.fromkeys((*map(_topic_of, usable), _EVERYTHING))
    return Text("guide.topics", names=tuple(topic[context.language == "zh"] for topic in topics))


def _heading(context: Context, topic: tuple[str, str]) -> Text:
    about = Text("guide.play" if topic == _UNGROUPED else f"help.group_{topic[0]}")
    return Text("guide.heading", name=_in_language(context, topic), about=about)


def _by_role(commands: Sequence[Command]) -> list[object]:
    lines: list[object] = []
    for who in Who:
        if theirs := [_line(each) for each in commands if each.who is who]:
            lines += ["", Text(f"help.for_{who.value}"), *theirs]
    return lines[1:]


def _line(item: Command) -> Text:
    return Text("help.line", usage=item.worded_usage, about=item.description)


def _examples(commands: Iterable[Command]) -> list[object]:
    keys = (f"example_{each.path.replace(' ', '_')}" for each in commands)
    examples = [Text(f"guide.{key}") for key in keys if key in catalog("guide")]
    return ["", Text("guide.examples"), *examples] if examples else []
