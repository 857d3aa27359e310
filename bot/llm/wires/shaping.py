"""Fitting a preset's messages to a provider that takes only some orders of roles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from bot.i18n import Text
from bot.llm.lessons import Learnt, Lesson
from bot.llm.model import Message
from bot.llm.providers import Provider
from bot.text.words import is_chinese

_SAMPLED = 200  # Characters, which tell a text's language.


def shaped(messages: Sequence[Message], provider: Provider, learnt: Learnt) -> Sequence[Message]:
    """Every text stays at its place, since a preset's order matters more than its roles."""
    takes_any = provider.takes_later_system and Lesson("later_system") not in learnt
    if not takes_any and _is_irregular(messages):
        messages = _alternating(messages)
    if messages and (last := messages[-1]).role == "assistant" and not last.parts:
        if Lesson("prefill") in learnt:
            return [*messages, _line("prompt.your_turn", last, fleeting=True)]
        return [*messages[:-1], replace(last, content=last.content.rstrip())]  # Claude insists.
    return messages


def _is_irregular(messages: Sequence[Message]) -> bool:
    roles = [message.role for message in messages]
    return "system" in roles[1:] or roles[:2] == ["system", "assistant"]


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Gives one system message, and then the user and the assistant by turns."""
    system, *rest = messages
    spoken = (replace(each, role="user") if each.role == "system" else each for each in rest)
    turns = [_joined(list(run)) for _, run in groupby(spoken, lambda message: message.role)]
    opening = [_line("prompt.opening", turns[0])] if turns[0].role == "assistant" else []
    return [system, *opening, *turns]


def _joined(run: list[Message]) -> Message:
    if len(run) == 1:
        return run[0]
    text = "\n".join(message.content for message in run)
    parts = tuple(part for message in run for part in message.parts)
    return Message(run[0].role, text, parts, any(message.fleeting for message in run))


def _line(key: str, beside: Message, fleeting: bool = False) -> Message:
    text = Text(key).render("zh" if is_chinese(beside.content[:_SAMPLED]) else "en")
    return Message("user", text, fleeting=fleeting)
