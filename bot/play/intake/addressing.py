"""Whether a message is part of the story, and whether it calls for a reply."""

import re
from collections.abc import Sequence

from bot.chat import Incoming
from bot.library.first_names import words_of
from bot.library.persona import Persona
from bot.options import Options
from bot.play.read_only import ReadOnlyTable

# `/grok hi`, `!roll d20`, QQ dice bots' `.r d20` or `。rd`, PluralKit's and Tupperbox's, and QQ
# bots' `#签到`, which is a topic if a second `#` closes it.
_COMMAND = re.compile(
    r"\s*(?:[/／][^\W\d]|[!！.。][a-z]|(?i:pk[;!]|tul!)|[#＃][\u3400-\u9fff](?![^\s#＃]*[#＃]))"
)


def is_command(text: str) -> bool:
    """Tells whether it is a command for any bot, this one included."""
    return bool(_COMMAND.match(text))


def is_foreign_command(message: Incoming) -> bool:
    for_us = message.mentions_bot or message.place.private  # No other bot is in a private chat.
    return not for_us and is_command(message.typed)


def addressed(
    message: Incoming,
    present: Sequence[Persona],
    quoted: str | None,
    last: str,
    options: Options,
    partners: Sequence[str] = (),
) -> tuple[str, ...]:
    """Who is to answer, in order. A call that names nobody goes to the `last` to have spoken.

    `quoted` is the persona whose words it quotes: empty if it is unknown which, None if nobody's.
    `partners` are those whom its writer is talking with already, and need not name.
    """
    if message.author.bot or not present:
        return ()
    ids = [persona.id for persona in present]
    called = [*([quoted] if quoted in ids and quoted else []), *named(message.typed, present)]
    called = called or list(partners)
    to_us = message.mentions_bot or quoted is not None
    if not called and (to_us or message.place.private or options.answer_all):
        called = [last]
    return tuple(dict.fromkeys(called))[: options.speakers]


def named(text: str, personas: Sequence[Persona]) -> list[str]:
    """In order. `Ann` is not named by `Ann Lee`, nor `小雨` by `小雨姐`, where both are there."""
    found = sorted(
        (start, -end, persona.id)
        for persona in personas
        for start, end in persona.named_in(text, _has_first_name_alone(persona, personas))
    )
    names, reached = [], (-1, 0)
    for start, end, persona in found:
        if end < reached[1] or (start, end) == reached:
            names.append(persona)
            reached = start, end
    return list(dict.fromkeys(names))


def _has_first_name_alone(persona: Persona, cast: Sequence[Persona]) -> bool:
    others = (name for p in cast if p.id != persona.id for name in (p.name, *p.nicknames))
    first = persona.first_name
    return bool(first) and not any(first in words_of(name) for name in others)


def as_action(table: ReadOnlyTable, message: Incoming, to: tuple[str, ...]) -> tuple[str, ...]:
    """In a simulation every call is an action, and those in the scene need call nobody."""
    view = table.current.view
    if not view.simulation.running:
        return to
    player = view.simulation.players.get(message.author.id)
    return view.cast.founders[:1] if to or (player and player.present) else ()
