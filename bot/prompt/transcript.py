"""The conversation as a model reads it."""

import json
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from bot.i18n import Language, Text
from bot.library.mvu.blocks import prose_of
from bot.llm.model import MESSAGE_FRAME_TOKENS, Message
from bot.llm.request import tokens_in
from bot.prompt import game_master
from bot.prompt.scene import Rendered, Scene
from bot.prompt.scripting import PromptedHistory
from bot.story import media, rolls
from bot.story.accounts import is_cue, is_narration, narrates
from bot.story.audience import is_open
from bot.story.entries import Said
from bot.story.roster import plain_name
from bot.story.view import Line
from bot.text import tokens

_SPARE_RENDERINGS = 32  # Of messages that have left the prompt.
_LEAST_KEPT = 4  # Messages. As many again are expected while a summary is being written.
_UNHEARD = Message("user", "")


class Window(NamedTuple):
    messages: list[Message]
    starts_at: int  # The time of the oldest, or 0.
    to_summarise: range = range(0)  # The times of the older half, once the room is nearly full.


def recent(scene: Scene, room: int, scripted: PromptedHistory | None = None) -> Window:
    """Gives what waits for this reply, and the newest other messages that fit.

    It starts where the summary ends, so that both change in one turn and the provider's cache is
    lost only once. With more than fits, the start moves in blocks. Without `scripted`, regex
    scripts are not run, which will do for an estimate.
    """
    history, knows, rendered = scene.view.history, scene.witness.knows, _rendered(scene)
    asking = {line.entry.id: _message(scene, line, scripted) for line in scene.answering}
    waiting = _fitted({key: message for key, message in asking.items() if message.content}, room)
    room -= tokens_in(waiting.values())
    covered = summary.until if (summary := scene.view.story_so_far(scene.persona.id)) else 0
    first = next((n for n, at in enumerate(history.times) if at > covered), len(history))
    kept: dict[int, Message] = {}  # By place, newest first.
    place, whole_room = 0, room
    for place in reversed(range(first, len(history))):
        key = history.ids[place]
        if key in waiting:
            kept[place] = waiting[key]
            continue
        if key in scene.held_back:
            continue
        is_settled = scripted.is_settled(key) if scripted else not scene.scripts
        if (message := rendered.get(key) if is_settled else None) is None:
            heard = knows((line := history[place]).entry.audience)
            message = _message(scene, line, scripted) if heard else _UNHEARD
            if is_settled:
                rendered[key] = message
        if not message.content:
            continue
        if (room := room - message.tokens) < 0:
            block = 2 ** (max(len(kept) // 2, 1).bit_length() - 1)
            for _ in range((len(history) - 1 - place - scene.view.messages) % block):
                kept.popitem()
            break
        kept[place] = message
    oldest = next(reversed(kept), len(history))
    if scripted and room >= 0:  # What scripts have emptied is not missing for lack of room.
        oldest = place
    if len(rendered) > len(history) - place + _SPARE_RENDERINGS:
        for key in rendered.keys() - history.ids[place:]:
            del rendered[key]
    starts_at = history.times[oldest] if kept else 0
    places = {history.ids[n]: n for n in kept if history.ids[n] in waiting}
    replied = next((n for n, message in kept.items() if message.role == "assistant"), -1)
    # A model answers the last line. So a whisper goes last, as does a question that later talk has
    # pushed out, or that the persona's reply to someone else has followed.
    last = [key for key in waiting if places.get(key, -2) < replied or scene.is_whisper]
    earlier = [kept[n] for n in reversed(kept) if history.ids[n] not in last]
    staying = _newer_half(kept, whole_room, room)
    to_summarise = range(covered + 1, history.times[staying[-1]]) if staying else range(0)
    return Window([*earlier, *(waiting[key] for key in last)], starts_at, to_summarise)


def _newer_half(kept: dict[int, Message], room: int, left: int) -> list[int]:
    """Gives the places that are to stay after a summary, or none while there is room to spare."""
    if left > max(room // 16, tokens_in(islice(kept.values(), _LEAST_KEPT))):
        return []
    totals = accumulate(message.tokens for message in kept.values())
    return list(kept)[: max(sum(total <= room // 2 for total in totals), _LEAST_KEPT)]


def _rendered(scene: Scene) -> Rendered:
    """Gives the messages of the persona's earlier prompts, unless what made them has changed."""
    view, members = scene.view, scene.view.roster.members.values()
    made_from = (
        scene.story_id,
        scene.persona.language,
        scene.output_format,
        scene.witness,
        scene.scripts,
        tuple(view.edits.values()),
        tuple(member.label for member in members),
        tuple(character.name for character in view.characters.values()),
    )
    if (memo := scene.memo.get(scene.persona.id)) is None or memo[0] != made_from:
        memo = scene.memo[scene.persona.id] = made_from, {}
    return memo[1]


def _fitted(messages: dict[str, Message], room: int) -> dict[str, Message]:
    if tokens_in(messages.values()) <= room or not messages:
        return messages
    share = room // len(messages) - MESSAGE_FRAME_TOKENS
    return {key: Message(m.role, tokens.clip(m.content, share)) for key, m in messages.items()}


def alternating(messages: Iterable[Message]) -> list[Message]:
    """Joins neighbours of one role, which many chat templates insist on."""
    runs: list[list[Message]] = []
    role = ""
    for message in messages:
        if message.role == role:
            runs[-1].append(message)
        else:
            runs.append([message])
            role = message.role
    return [run[0] if len(run) == 1 and "<" not in run[0].content else _joined(run) for run in runs]


def _joined(run: list[Message]) -> Message:
    text = _inert("\n".join(message.content for message in run))
    parts = tuple(part for message in run for part in message.parts)
    return Message(run[0].role, text, parts, any(message.fleeting for message in run))


def task(rules: Text, material: Text, language: Language) -> list[Message]:
    """A request outside the conversation, such as the sidecar's or a summary's."""
    return alternating(
        [Message("system", rules.render(language)), Message("user", material.render(language))]
    )


def indented(text: str) -> str:
    """Only we start a line, so nobody's text can pass for another speaker or for our notes."""
    return text.replace("\n", "\n  ")


def line_of(label: str, text: str, thrown: Iterable[rolls.Throw]) -> str:
    """Gives someone's message and its rolls, or nothing for one that has been deleted."""
    return text and rolls.after(indented(f"{label}: {game_master.unmarked(text)}"), thrown)


def _message(scene: Scene, line: Line, scripted: PromptedHistory | None) -> Message:
    body, wanted = scene.view.heard(line), scene.output_format
    text = scripted.text(line, body) if scripted else body.text
    text = text and scene.filtered("prompt", text)
    if isinstance(body, Said):
        text = media.described(text, body.media)
    elif body.media and body.persona == scene.persona.id:  # Without examples, it forgets how.
        text = text and f"{text} {body.media[0].label}"
    if isinstance(body, Said) and is_cue(body):  # Only the persona whom it cues is shown it.
        is_ours = scene.persona.id in (body.to or scene.view.cast.founders[:1])
        cue = game_master.cue(scene.persona.name, scene.persona.language)
        return Message("user", cue) if text and is_ours else _UNHEARD
    if is_narration(body):
        label = game_master.label_of(scene.view, body, scene.persona.language)
        return Message("user", line_of(label, text, body.rolls))
    if isinstance(body, Said):
        label = scene.view.roster.label(body.speaker)
        if narrates(scene.view, body, scene.place.private):
            label = f"{game_master.MARK} {label}"
        if not is_open(line.entry.audience):
            label += Text("prompt.whispered").render(scene.persona.language)
        elif body.quoted_text:
            quoted = game_master.unmarked(body.quoted_text)
            label += f" (> {plain_name(body.quoted_author)}: {quoted})"
        return Message("user", line_of(label, text, body.rolls))
    if body.persona != scene.persona.id:
        label = scene.view.roster.label(body.persona)
        return Message(
            "user", line_of(label, prose_of(text), body.rolls)
        )  # Its values are its own.
    if wanted is None:
        return Message("assistant", text)
    output = (body.output or wanted.skeleton) | {wanted.reply_field: text}
    return Message("assistant", json.dumps(output, ensure_ascii=False))


def _inert(text: str) -> str:
    """Local servers read `<|im_start|>` and its like as control tokens, wherever they stand."""
    return text.replace("<|", "<\u200b|").replace("<｜", "<\u200b｜")
