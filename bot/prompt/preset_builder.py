"""Putting a request together in the order of a preset.

The preset decides where the card, the lore and its own prompts stand, and in whose role. What is
in them, the history and the notes are as in any prompt, so no preset can widen an audience.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.i18n import Language, Text
from bot.library.persona import Insert
from bot.library.presets import HISTORY, USUAL_RANK, PresetPrompt
from bot.llm.model import Message
from bot.llm.request import tokens_in
from bot.prompt.builder import PromptBuilder
from bot.prompt.material import Material
from bot.prompt.preset_texts import PresetTexts, prompts_in_use
from bot.prompt.scene import Scene
from bot.prompt.sections import BUILT_IN, Section, Spot
from bot.prompt.system_prompt import lore_at, paragraphs

_ROLES = ("assistant", "user", "system")  # In their order at one depth and rank.
_FROM_MARKERS = {  # The built-in sections whose texts the markers bring.
    "lore_before_character",
    "character",
    "lore_after_character",
    "lore_before_examples",
    "examples",
    "lore_after_examples",
}


class PresetPromptBuilder(PromptBuilder):
    def __init__(self, scene: Scene, now: datetime, sections: Sequence[Section] = BUILT_IN) -> None:
        prompts = prompts_in_use(scene)
        self._ranks = {_section_id(prompt): prompt.rank for prompt in prompts}
        # The world is sent in any case, since only imported lore knows of markers.
        has_lore = any(prompt.id == "worldInfoBefore" for prompt in prompts)
        replaced = _FROM_MARKERS | {"world"} if has_lore else _FROM_MARKERS
        ours = [section for section in sections if section.id not in replaced]
        first = [section for section in ours if section.where == "system"]
        rest = [section for section in ours if section.where != "system"]
        super().__init__(scene, now, [*first, *_sections(prompts), *rest])

    def _fixed_tokens(self) -> int:
        return tokens_in(self._messages([]))

    def _messages(self, recent: Sequence[Message]) -> list[Message]:
        words = _texts(self._material).wording
        new_chat = [Message("system", words.new_chat_prompt)] * bool(words.new_chat_prompt)
        nudge = [Message("system", words.group_nudge_prompt)] * bool(words.group_nudge_prompt)
        after = self._ending([*self._chat(recent), *nudge, *self._listed("after")])
        return [*self._listed("system"), *new_chat, *after]

    def _listed(self, where: Spot) -> list[Message]:
        return [Message(i.role, i.text, fleeting=where == "after") for i in self._at(where)]

    def _chat(self, recent: Sequence[Message]) -> list[Message]:
        """Gives the history, with the notes and all that has a depth. Those count for no depth."""
        scene, texts, chat = self._scene, _texts(self._material), list(recent)
        if not (scene.closing or (chat and chat[-1].role == "user")):
            go_on = texts.wording.send_if_empty or Text("prompt.your_turn").render(self._language)
            chat.append(Message("user", go_on, fleeting=True))
        inserts = [
            (self._ranks.get(section.id, USUAL_RANK), insert)
            for section in self._sections
            if section.where == "history"
            for insert in self._written.get(section.id, ())
        ]
        inserts.sort(key=lambda pair: (-pair[1].depth, pair[0], _ROLES.index(pair[1].role)))
        chat = self._with(chat, [(i.depth, Message(i.role, i.text)) for _, i in inserts])
        chat[:0] = self._milestones()
        if self._has_summary and not texts.has_summary:
            chat.insert(0, Message("user", self._opening))
        elif not recent or recent[0].role != "user":
            chat.insert(0, Message("user", Text("prompt.opening").render(self._language)))
        return chat

    def _ending(self, messages: list[Message]) -> list[Message]:
        """Adds what this request alone has. A reply that the preset has begun stays last."""
        scene, words = self._scene, _texts(self._material).wording
        end = len(messages)
        while end and messages[end - 1].role == "assistant" and messages[end - 1].fleeting:
            end -= 1
        prefill = messages[end:]
        prefill += [Message("assistant", words.assistant_prefill)] * bool(words.assistant_prefill)
        closing = list(scene.closing)
        if scene.generation == "continue":
            if scene.preset and scene.preset.continues_in_place and not scene.output_format:
                closing = closing[:1]
            elif words.continue_nudge_prompt:
                closing = [*closing[:1], Message("system", words.continue_nudge_prompt)]
        elif not scene.output_format:  # No other words can begin a reply that has to be JSON.
            closing += prefill
        return [*messages[:end], *(replace(message, fleeting=True) for message in closing)]

    @property
    def _language(self) -> Language:
        return self._scene.persona.language


def _section_id(prompt: PresetPrompt) -> str:
    return f"preset:{prompt.id}"


def _sections(prompts: Sequence[PresetPrompt]) -> Iterator[Section]:
    listed: Spot = "system"
    for prompt in prompts:
        if prompt.id == HISTORY:
            listed = "after"
        else:
            where = listed if prompt.depth is None else "history"
            yield Section(_section_id(prompt), where, partial(_write, prompt))


def _write(prompt: PresetPrompt, material: Material) -> list[Insert]:
    fill = _MARKERS.get(prompt.id)
    text = fill(material) if fill else _texts(material).prompts[prompt.id]
    return [Insert(text, prompt.depth or 0, prompt.role)]


def _texts(material: Material) -> PresetTexts:
    assert material.system.preset
    return material.system.preset


def _framed_lore(material: Material, *texts: str) -> str:
    lore = paragraphs(*texts)
    return lore and _texts(material).wording.wi_format.replace("{0}", lore, 1)


def _examples(material: Material) -> str:
    before, after = (
        lore_at(material.hits, "beforeExamples"),
        lore_at(material.hits, "afterExamples"),
    )
    return paragraphs(before, material.system.examples, after)


_MARKERS: dict[str, Callable[[Material], str]] = {
    "worldInfoBefore": lambda material: _framed_lore(
        material, material.system.world, lore_at(material.hits, "beforeCharacter")
    ),
    "worldInfoAfter": lambda material: _framed_lore(
        material, lore_at(material.hits, "afterCharacter")
    ),
    "charDescription": lambda material: material.system.definition,
    "charPersonality": lambda material: _texts(material).wording.personality_format,
    "scenario": lambda material: _texts(material).wording.scenario_format,
    "personaDescription": lambda material: material.players,
    "dialogueExamples": _examples,
}
