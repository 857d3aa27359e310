"""A turn's whole request: the system message, the history, and this turn's notes last."""

import re
from dataclasses import dataclass
from datetime import datetime

from pydantic import JsonValue

from bot.i18n import Text, render
from bot.library.lore.records import Hit, Timers
from bot.llm.model import MESSAGE_FRAME_TOKENS, Message, ModelInfo
from bot.llm.request import tokens_in, tool_tokens
from bot.play.prompting import inserts, skills, transcript
from bot.play.prompting.current_view import current_view, past, room_for_past
from bot.play.prompting.placeholders import chat_for, local_time, macros_for
from bot.play.prompting.scene import FINALIZE, Scene
from bot.play.prompting.system_prompt import SystemPrompt, lore_text, paragraphs, system_prompt
from bot.story.accounts import character_of, narrates
from bot.story.audience import is_player
from bot.story.entries import Said
from bot.text import tokens
from bot.text.clean import one_line

_DEEPSEEK_V4 = re.compile(r"deepseek.*v4", re.IGNORECASE)
_MOST_SPEAKERS = 8
_SHORTEST_ID = 5  # Digits. A card that holds a shorter number means something else by it.
_MOST_SUMMARY_TOKENS = 1000
_MOST_RECALLED_TOKENS = 1200
_DEMO_LORE_TOKENS = 200  # Lore is read anew on every turn, at some 40 tokens a second.


@dataclass(frozen=True)
class Prompt:
    system: SystemPrompt
    hits: list[Hit]  # The lore that this turn triggered.
    messages: list[Message]
    starts_at: int  # The time of its oldest message.
    lookup_room: int  # Tokens kept free for what the model looks up.
    timers: Timers  # These three are for the reply to record.
    variables: dict[str, str]
    skills: tuple[str, ...]

    @property
    def size(self) -> int:
        return tokens_in(self.messages)


class Outline:
    """A prompt that lacks only what is recalled, which depends on where its history starts."""

    def __init__(self, scene: Scene, now: datetime) -> None:
        self._scene, persona = scene, scene.persona
        self._macros = macros = macros_for(scene, now)
        self._skills = skills.in_play(scene)
        self._system = system = system_prompt(scene, macros, self._skills)
        room = scene.model.prompt_tokens - tool_tokens(scene.tools)
        spare = room - tokens.estimate(system.text() + system.depth_prompt + system.post_history)

        chat = chat_for(scene, macros)
        recent = chat.messages[: max(persona.budgets.recent_messages, chat.unanswered)]
        talk = "\n".join(text for _, text in recent)
        state = current_view(scene, talk, _previous_output(scene), spare // 4)
        lore_room = min(spare * 2 // 5, _DEMO_LORE_TOKENS if scene.model.demo else spare)
        past_room = room_for_past(scene, spare // 4)
        facts_size = tokens.estimate(state) + past_room
        reserve = 0 if scene.model.demo else max(spare * 3 // 10 - facts_size, 0)
        self._hits = hits = system.lore.trigger(chat, lore_room, facts_size, reserve)
        lore = lore_text(hit for hit in hits if hit.entry.position == "auto")
        if lore and not scene.model.demo:
            lore = Text("prompt.lore", name=persona.name, text=lore).render(persona.language)
        setting = "" if scene.model.demo else render(_setting(scene, now), persona.language)
        first = paragraphs(tokens.clip(setting, spare // 8), state)
        last = paragraphs(tokens.clip(lore, spare * 9 // 20 + reserve), _reminder(scene))
        self._system_text, self._inserts = inserts.place(scene, system, hits, macros, spare // 8)
        self._opening = _opening(scene, spare // 8)

        framing = (self._system_text, self._note(first + last), self._opening, _immersion(scene))
        room -= sum(tokens.estimate(text) + MESSAGE_FRAME_TOKENS for text in framing)
        room -= tokens_in((*scene.closing, *(m for _, m in self._inserts)))
        # Kept free whether or not it is used, so that the history's start does not waver.
        self.recall_room = 0 if scene.model.demo else min(_MOST_RECALLED_TOKENS, max(room, 0) // 8)
        self._lookup_room = max(room, 0) // 6 if scene.lookups else 0
        room -= self.recall_room + self._lookup_room + past_room
        self._recent, self.starts_at = transcript.recent(scene, room)
        self._notes = paragraphs(first, past(scene, talk, self.starts_at, past_room), last)

    def prompt(self, recalled: str = "") -> Prompt:
        scene, history = self._scene, list(self._recent)
        additions = [(max(len(history) - depth, 0), message) for depth, message in self._inserts]
        if notes := paragraphs(self._notes, tokens.clip(recalled, self.recall_room)):
            replies = (n for n in range(len(history), 0, -1) if history[n - 1].role != "user")
            answered = next(replies, 0)
            additions.insert(0, (answered, Message("user", self._note(notes))))
        for place, message in sorted(additions, key=lambda pair: pair[0])[::-1]:
            history.insert(place, message)
        if scene.view.story_so_far(scene.persona.id) or not history or history[0].role != "user":
            history.insert(0, Message("user", self._opening))
        history += scene.closing
        if history[-1].role != "user":  # An entry at depth 0. Providers take it for a prefill.
            history.append(Message("user", Text("prompt.your_turn").render(scene.persona.language)))
        messages = transcript.alternating([Message("system", self._system_text), *history])
        # After trimming, so that it is on whichever message now comes first.
        messages[1] = Message("user", paragraphs(messages[1].content, _immersion(scene)))
        return Prompt(
            self._system,
            self._hits,
            messages,
            self.starts_at,
            self._lookup_room,
            self._system.lore.timers,
            self._macros.changed,
            tuple(skill.id for skill in self._skills if skill.id not in scene.props.skills),
        )

    def _note(self, text: str) -> str:
        return text and Text("prompt.notes", notes=text).render(self._scene.persona.language)


def summary_budget(model: ModelInfo) -> int:
    return min(_MOST_SUMMARY_TOKENS, model.prompt_tokens // 12)


def _opening(scene: Scene, room: int) -> str:
    text = Text("prompt.opening")
    if so_far := scene.view.story_so_far(scene.persona.id):
        summary = tokens.clip(so_far.text, min(summary_budget(scene.model), room))
        text = Text("prompt.so_far", text=transcript.indented(summary))
    return text.render(scene.persona.language)


def _reminder(scene: Scene) -> str:
    """The history shows no earlier calls, so every example in it is of a reply without one."""
    reminder = Text("prompt.finalize_again", tool=FINALIZE.name)
    return reminder.render(scene.persona.language) if scene.offers_tool and scene.view.turns else ""


def _setting(scene: Scene, now: datetime) -> list[Text]:
    view, label = scene.view, scene.view.roster.label
    notes = _real_world(scene, now) if scene.options.time_injection else []
    if others := tuple(label(p) for p in view.cast.present if p != scene.persona.id):
        notes.append(Text("prompt.others", names=others))
    notes += [  # As much of a card as `/rp list` shows to anyone.
        Text("prompt.introduction", name=label(other), text=one_line(text, 80))
        for other, text in scene.introductions.items()
        if text and other != scene.persona.id
    ]
    speakers = {said.speaker: said for said in scene.asked}
    players = [subject for subject in scene.in_the_room if is_player(subject)][:_MOST_SPEAKERS]
    if bystanders := tuple(label(player) for player in players if player not in speakers):
        notes.append(Text("prompt.bystanders", names=bystanders))
    if scene.is_whisper:
        notes.append(Text("prompt.whisper"))
    callers = [_speaker(scene, said) for said in list(speakers.values())[-_MOST_SPEAKERS:]]
    notes += [Text("prompt.joining")] if scene.unasked else callers
    return notes + [
        Text("prompt.character", name=label(player), text=character.description)
        for player in players
        if (character := character_of(view, player)) and character.description
    ]


def _real_world(scene: Scene, now: datetime) -> list[Text]:
    zone, local, place = scene.options.time_zone, local_time(scene, now), scene.place
    weekday = Text("prompt.weekdays").render(scene.persona.language).split()[local.weekday()]
    time, kind = local.strftime("%Y-%m-%d %H:%M"), "private_chat" if place.private else "group_chat"
    return [
        Text("prompt.time", time=time, weekday=weekday, zone=zone or f"UTC{local:%z}"),
        Text(f"prompt.{kind}", name=one_line(place.name, 60), id=_bare(place.channel)),
    ]


def _speaker(scene: Scene, said: Said) -> Text:
    member, persona = scene.view.roster.members[said.speaker], scene.persona
    number, real = _bare(said.speaker), scene.options.time_injection
    card = (persona.description, persona.prompt, persona.system_prompt, persona.post_history)
    is_on_the_card = len(number) >= _SHORTEST_ID and any(number in text for text in card)
    is_game_master = narrates(scene.view, said, scene.place.private)
    details = (
        f"ID {number}" if real or is_on_the_card else "",
        Text("prompt.moderator") if is_game_master else "",
        real and said.title and Text("prompt.title", title=one_line(said.title, 30)),
        member.former_label and Text("prompt.formerly", name=member.former_label),
    )
    if known := tuple(filter(None, details)):
        return Text("prompt.speaker", name=member.label, details=known)
    return Text("prompt.plain_speaker", name=member.label)


def _bare(key: str) -> str:
    """The platform's own id, which is what a card would name someone by."""
    return key.rpartition(":")[2]


def _previous_output(scene: Scene) -> dict[str, JsonValue]:
    wanted, output = scene.output_format, scene.view.outputs.get(scene.persona.id)
    if not (wanted and output and scene.options.state_persistence):
        return {}
    return {name: value for name, value in output.items() if name != wanted.reply_field}


def _immersion(scene: Scene) -> str:
    if scene.persona.deepseek_immersion and _DEEPSEEK_V4.search(scene.model.name):
        return Text("prompt.immersion", name=scene.persona.name).render(scene.persona.language)
    return ""
