"""Putting a request together: its sections in their places, and the history in the room left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from bot.i18n import Text
from bot.library.lore.records import Hit, Timers
from bot.library.persona import Insert
from bot.llm.model import MESSAGE_FRAME_TOKENS, PICTURE_TOKENS, Message, ModelInfo
from bot.llm.request import tokens_in
from bot.prompt import sights, transcript
from bot.prompt.inserts import Outlets, as_message
from bot.prompt.material import Material
from bot.prompt.scene import MOST_RECALLED_TOKENS, Scene
from bot.prompt.sections import BUILT_IN, Section, Spot
from bot.prompt.system_prompt import SystemPrompt, paragraphs
from bot.prompt.templates.renderer import Omission
from bot.prompt.values import updates_of
from bot.story.records import Update
from bot.text import tokens

_DEEPSEEK_V4 = re.compile(r"deepseek(?:.*v4|-flash|-pro\b)", re.IGNORECASE)
_MOST_SUMMARY_TOKENS = 1000


class SentSection(NamedTuple):
    id: str
    where: Spot
    text: str


@dataclass(frozen=True)
class Prompt:
    system: SystemPrompt
    hits: list[Hit]  # The lore that this turn triggered.
    messages: list[Message]
    starts_at: int  # The time of its oldest message.
    lookup_room: int  # Tokens kept free for what the model looks up.
    timers: Timers  # These three are for the reply to record.
    variables: dict[str, str | None]
    skills: tuple[str, ...]
    sections: tuple[SentSection, ...] = ()
    updates: tuple[Update, ...] = ()  # To the card's values. The reply records these too.
    omissions: tuple[Omission, ...] = ()
    to_summarise: range = range(0)  # The times of the messages that must soon make room.

    @property
    def size(self) -> int:
        return tokens_in(self.messages)


class PromptBuilder:
    """Holds a prompt that lacks only what is recalled, which depends on where its history starts.

    Once it is made, the story may move on without changing the prompt.
    """

    def __init__(self, scene: Scene, now: datetime, sections: Sequence[Section] = BUILT_IN) -> None:
        self._scene, self._sections = scene, sections
        self._material = material = Material(scene, now)
        self._outlets = Outlets(material.hits)
        self._spare = material.share("setting")  # For all the sections that state their own size.
        self._written = {each.id: self._write(each) for each in sections if not each.late}
        self._outlets.note_unused()
        self._has_summary = bool(scene.view.story_so_far(scene.persona.id))
        self._opening = _opening(scene, material.share("summary"))
        self._new_skills = tuple(s.id for s in material.skills if s.id not in scene.props.skills)

        room = material.room - self._fixed_tokens() - len(scene.sights) * PICTURE_TOKENS
        room -= tokens.estimate(_immersion(scene)) + MESSAGE_FRAME_TOKENS
        # Kept free whether or not it is used, so that the history's start does not waver.
        recalled = 0 if scene.model.demo else min(scene.unasked_tokens, MOST_RECALLED_TOKENS)
        self.recall_room = min(recalled, max(room, 0) // 8)
        self._lookup_room = max(room, 0) // 6 if scene.lookups else 0
        room -= self.recall_room + self._lookup_room + material.past_room
        self._window = transcript.recent(scene, room, material.scripted)
        self.starts_at = self._window.starts_at
        material.fit_past(self.starts_at)

    @property
    def omissions(self) -> tuple[Omission, ...]:
        """Gives the templates that did not run."""
        return tuple(self._material.templates.omissions)

    def prompt(self, recalled: str = "") -> Prompt:
        scene, material = self._scene, self._material
        material.recalled = tokens.clip(recalled, self.recall_room)
        self._written |= {each.id: self._write(each) for each in self._sections if each.late}
        messages = transcript.alternating(self._messages(self._window.messages))
        messages = sights.with_sights(messages, scene.sights)
        if immersion := _immersion(scene):  # After trimming, on whichever message now comes first.
            at, first = next(pair for pair in enumerate(messages) if pair[1].role == "user")
            messages[at] = replace(first, content=paragraphs(first.content, immersion))
        sent = (
            SentSection(section.id, section.where, insert.text)
            for section in self._sections
            for insert in self._written[section.id]
        )
        return Prompt(
            material.system,
            material.hits,
            messages,
            self.starts_at,
            self._lookup_room,
            material.system.lore.timers,
            material.macros.changed,
            self._new_skills,
            tuple(sent),
            updates_of(scene, material.macros),
            omissions=self.omissions,
            to_summarise=self._window.to_summarise,
        )

    def _write(self, section: Section) -> list[Insert]:
        if not (written := section.write(self._material)):
            return []
        kept = []
        for insert in [Insert(written, 0)] if isinstance(written, str) else written:
            text = insert.text
            if section.most_tokens is not None:
                text = tokens.clip(text, min(section.most_tokens, self._spare))
                self._spare -= tokens.estimate(text)
            if text:
                is_card_text = section.where != "notes"
                kept.append(
                    replace(insert, text=self._outlets.fill(text) if is_card_text else text)
                )
        return kept

    def _at(self, where: Spot) -> list[Insert]:
        here = (section.id for section in self._sections if section.where == where)
        return [insert for key in here for insert in self._written.get(key, ())]

    def _joined(self, where: Spot) -> str:
        return paragraphs(*(insert.text for insert in self._at(where)))

    def _notes(self) -> str:
        text = self._joined("notes")
        return text and as_message(self._scene, "system", text).content

    def _milestones(self) -> list[Message]:
        text = self._material.milestones
        return [as_message(self._scene, "system", text)] if text else []

    def _inserts(self) -> list[tuple[int, Message]]:
        return [(i.depth, as_message(self._scene, i.role, i.text)) for i in self._at("history")]

    def _fixed_tokens(self) -> int:
        """Counts all that is sent however little of the history fits."""
        framing = (self._joined("system"), self._notes(), self._opening)
        size = sum(tokens.estimate(text) + MESSAGE_FRAME_TOKENS for text in framing)
        return size + tokens_in((*self._scene.closing, *(each for _, each in self._inserts())))

    def _with(self, recent: Sequence[Message], inserts: list[tuple[int, Message]]) -> list[Message]:
        """Puts the notes into the history, and each insert at its depth."""
        history = list(recent)
        additions = [(max(len(history) - depth, 0), message) for depth, message in inserts]
        if notes := self._notes():
            replies = (n for n in range(len(history), 0, -1) if history[n - 1].role != "user")
            additions.insert(0, (next(replies, 0), Message("user", notes)))
        for place, message in sorted(additions, key=lambda pair: pair[0])[::-1]:
            history.insert(place, replace(message, fleeting=True))
        return history

    def _messages(self, recent: Sequence[Message]) -> list[Message]:
        scene, history = self._scene, self._with(recent, self._inserts())
        history[:0] = self._milestones()
        if self._has_summary or not history or history[0].role != "user":
            history.insert(0, Message("user", self._opening))
        history += (replace(message, fleeting=True) for message in scene.closing)
        if history[-1].role != "user":  # An entry at depth 0. Providers take it for a prefill.
            history.append(Message("user", Text("prompt.your_turn").render(scene.persona.language)))
        return [Message("system", self._joined("system")), *history]


def summary_budget(model: ModelInfo) -> int:
    return min(_MOST_SUMMARY_TOKENS, model.prompt_tokens // 12)


def _opening(scene: Scene, room: int) -> str:
    text = Text("prompt.opening")
    if so_far := scene.view.story_so_far(scene.persona.id):
        summary = tokens.clip(so_far.text, min(summary_budget(scene.model), room))
        text = Text("prompt.so_far", text=transcript.indented(summary))
    return text.render(scene.persona.language)


def _immersion(scene: Scene) -> str:
    if scene.persona.deepseek_immersion and _DEEPSEEK_V4.search(scene.model.name):
        return Text("prompt.immersion", name=scene.persona.name).render(scene.persona.language)
    return ""
