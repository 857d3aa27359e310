"""What the built-in sections are written from, each part within its share of the one budget."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from pydantic import JsonValue

from bot.i18n import Text, render
from bot.library.lore.budget import room_for_constants
from bot.llm.request import tool_tokens
from bot.prompt import preset_texts, skills
from bot.prompt.current_view import current_view, past, room_for_past
from bot.prompt.placeholders import chat_for, macros_for
from bot.prompt.scene import Scene
from bot.prompt.scripting import PromptedHistory, Scripting
from bot.prompt.setting import characters, setting
from bot.prompt.system_prompt import lore_text, system_prompt
from bot.prompt.templates.renderer import Templates
from bot.story.entries import Noted
from bot.text import tokens

# The most that each may take of what the card and its constants leave. History has the rest.
_PERCENT = {"setting": 12.5, "state": 25, "past": 25, "note": 12.5, "summary": 12.5}
_PERCENT |= {"lore": 40, "lore with headings": 45, "facts and lore": 30}
_KEPT_FOR_HISTORY = 700  # Tokens.
_DEMO_LORE_TOKENS = 200  # Lore is read anew on every turn, at some 40 tokens a second.


class Material:
    """Macros can set variables, so the parts are made in one fixed order, wherever they stand."""

    def __init__(self, scene: Scene, now: datetime) -> None:
        self.scene, persona = scene, scene.persona
        self.macros = macros_for(scene, now)
        self.templates = templates = Templates(scene)
        self.macros.run_template = templates.of_card
        self.skills = skills.in_play(scene)
        preset = preset_texts.write(scene, self.macros, templates)
        self.system = system = system_prompt(scene, self.macros, self.skills, preset)
        self.room = scene.model.prompt_tokens - tool_tokens(scene.tools)
        card = system.text() + system.depth_prompt + system.post_history
        self._spare = self.room - tokens.estimate(card) - (preset.size if preset else 0)

        chat = replace(
            chat_for(scene, self.macros),
            render=partial(templates.of_entry, self.macros),
            called=templates.called,
        )
        self.scripted: PromptedHistory | None = None
        if scene.scripts:
            scripting = Scripting(scene, self.macros)
            chat = replace(chat, scripted=scripting.lore)
            self.scripted = PromptedHistory(scene, scripting)
        for_constants = _DEMO_LORE_TOKENS if scene.model.demo else room_for_constants(self._spare)
        constants = system.lore.take_cards_own(chat, min(for_constants, self._spare))
        # The shares add up to over 100, and in what little constants leave they would all be used.
        self._spare -= constants + min(constants, _KEPT_FOR_HISTORY, (self._spare - constants) // 2)
        recent = chat.messages[: max(persona.budgets.recent_messages, chat.unanswered)]
        self.talk = "\n".join(text for _, text in recent)
        self.state = current_view(scene, self.talk, previous_output(scene), self.share("state"))
        self.past_room = room_for_past(scene, self.share("past"))

        facts, is_demo = tokens.estimate(self.state) + self.past_room, scene.model.demo
        left_by_facts = 0 if is_demo else max(self.share("facts and lore") - facts, 0)
        lore_room = min(self.share("lore"), _DEMO_LORE_TOKENS) if is_demo else self.share("lore")
        self.hits = system.lore.trigger(chat, lore_room, facts, left_by_facts)
        self.lore = tokens.clip(self._lore(), self.share("lore with headings") + left_by_facts)

        self.setting = self.players = ""
        if not is_demo:
            self._set_the_scene(now)
        self.note = scene.view.note or Noted()
        self.note_text = tokens.clip(self.macros.expand(self.note.text), self.share("note"))

        # These are known only once the history has been fitted.
        self.milestones = self.past = self.recalled = ""

    def fit_past(self, history_starts_at: int) -> None:
        self.milestones, self.past = past(self.scene, self.talk, history_starts_at, self.past_room)

    def share(self, part: str) -> int:
        return int(self._spare * _PERCENT[part] // 100)

    def _set_the_scene(self, now: datetime) -> None:
        """The players' characters are in the notes, unless a preset has a place for them."""
        scene, language, room = self.scene, self.scene.persona.language, self.share("setting")
        notes, players = setting(scene, now), characters(scene, room * 3 // 4)
        if any(prompt.id == "personaDescription" for prompt in preset_texts.prompts_in_use(scene)):
            # In an order that does not follow who speaks, for the provider's cache.
            self.players = "\n".join(sorted(each.render(language) for each in players))
            room, players = room - tokens.estimate(self.players), []
        self.setting = tokens.clip(render(notes + players, language), room)

    def _lore(self) -> str:
        scene, text = self.scene, lore_text(h for h in self.hits if h.entry.position == "auto")
        if scene.model.demo or not text:
            return text
        return Text("prompt.lore", name=scene.persona.name, text=text).render(
            scene.persona.language
        )


def previous_output(scene: Scene) -> dict[str, JsonValue]:
    wanted, output = scene.output_format, scene.view.outputs.get(scene.persona.id)
    if not (wanted and output and scene.options.state_persistence):
        return {}
    return {name: value for name, value in output.items() if name != wanted.reply_field}
