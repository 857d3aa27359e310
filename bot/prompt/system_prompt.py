"""The system message. It stays the same from turn to turn, so that providers can cache it.

Only an imported card's macros and an imported book's positions can change it.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.i18n import Text, UserError, render
from bot.library.entry import Position
from bot.library.lore.engine import LoreSelection
from bot.library.lore.records import Hit
from bot.library.macros import Macros
from bot.library.persona import OutputFormat, Persona
from bot.library.skills import Skill
from bot.llm.request import tool_tokens
from bot.prompt import grown_lore
from bot.prompt.preset_texts import PresetTexts
from bot.prompt.scene import FINALIZE, Scene
from bot.text import tokens
from bot.text.words import is_chinese

_LEAST_CONVERSATION = 400  # Tokens that a card must leave for the talk itself.
_LEAST_FOR_CRAFT = 2500  # Tokens. A smaller prompt needs its room for the story.
_EXAMPLE_START = re.compile("<start>", re.IGNORECASE)
_MOST_EXAMPLES = 2000  # Any that follow count as one.


class CardTooLarge(UserError):
    """The card does not fit the model, even with nothing beside it."""


@dataclass(frozen=True)
class SystemPrompt:
    opening: str
    definition: str
    examples: str
    world: str
    rules: str
    depth_prompt: str  # These two go into the history.
    post_history: str
    lore: LoreSelection
    preset: PresetTexts | None = None  # It has the card's parts that are missing above.

    @property
    def card(self) -> str:
        return paragraphs(self.opening, self.definition, self.examples)

    def text(self, hits: Sequence[Hit] = ()) -> str:
        return paragraphs(
            self.opening,
            lore_at(hits, "beforeCharacter"),
            self.definition,
            lore_at(hits, "afterCharacter"),
            lore_at(hits, "beforeExamples"),
            self.examples,
            lore_at(hits, "afterExamples"),
            self.world,
            self.rules,
        )


def system_prompt(
    scene: Scene, macros: Macros, skills: Sequence[Skill] = (), preset: PresetTexts | None = None
) -> SystemPrompt:
    """The card is sent whole. Examples, skills and the world share what a small context leaves."""
    persona, model, wanted = scene.persona, scene.model, scene.output_format

    def say(key: str, **arguments: object) -> str:
        return Text(f"prompt.{key}", **arguments).render(persona.language)

    def filled(text: str, original: str = "") -> str:
        return macros.render(text, original).strip() if persona.macros else text

    def field(name: str, heading: str = "") -> str:
        text = macros.card_text(name).strip() if persona.macros else macros.fields[name]
        return say(heading, name=persona.name, text=text) if text and heading else text

    if preset:  # It has given these two their places.
        persona = replace(persona, system_prompt="", post_history="")
    nicknames = say("nicknames", names=persona.nicknames) if persona.nicknames else ""
    identity = say("identity", name=persona.name) + nicknames
    opening = filled(persona.system_prompt, identity) or identity
    parts = {
        "description": filled(persona.description),
        "traits": say("traits", traits=persona.traits) if persona.traits else "",
        "prompt": field("description"),
        "personality": "" if preset else field("personality", "personality"),
        "scenario": "" if preset else field("scenario", "scenario"),
    }
    definition = paragraphs(*parts.values())
    parts |= {
        "systemPrompt": opening,
        "depthPrompt": filled(persona.depth_prompt.text),
        "postHistory": filled(persona.post_history),
        "outputFormat": _format_rules(wanted, persona) if wanted else "",
    }
    part = Text("narrator.part" if persona.narrator else "prompt.part", name=persona.name)
    manners = say("short_rules" if model.demo else "rules", name=persona.name, part=part)
    # A narrator's card, or one with a system prompt, has its author's ideas of style in it.
    has_a_style = persona.narrator or persona.system_prompt
    if not (model.demo or has_a_style or model.prompt_tokens < _LEAST_FOR_CRAFT):
        manners = paragraphs(manners, say("craft", name=persona.name))
    if preset:  # How to write is then the preset's to say.
        manners = render([*[part] * persona.narrator, Text("presets.rules")], persona.language)
    finalizing = say("finalize", tool=FINALIZE.name) if scene.offers_tool else ""
    spare = model.prompt_tokens - tool_tokens(scene.tools)
    spare -= tokens.estimate(paragraphs(*parts.values(), manners, finalizing))
    least = min(_LEAST_CONVERSATION, model.prompt_tokens // 4)
    if preset:
        _check_preset(scene, preset.size, spare - least)
        spare -= preset.size
    if spare < least:
        largest = max(parts, key=lambda name: tokens.estimate(parts[name]))
        size, context = tokens.estimate(parts[largest]), model.context_tokens
        raise CardTooLarge(
            "play.card_too_large", name=persona.name, field=largest, size=size, context=context
        )
    heading = preset.wording.new_example_chat_prompt if preset else None
    examples = _examples(field("mesexamples"), persona, spare // 5, heading)
    bodies = (say("skill", name=skill.id, text=skill.body) for skill in reversed(skills))
    skills_text = tokens.clip(paragraphs(*bodies), spare // 4)  # The oldest is cut first.
    spare -= tokens.estimate(skills_text)
    worlds = grown_lore.worlds(scene)
    lore = LoreSelection(worlds, persona.budgets, spare * 2 // 5, model.prompt_tokens)
    # Headings are outside the lore budgets, and must not push the whole over.
    world = tokens.clip(paragraphs(*lore.cores, lore_text(lore.constants)), spare // 2)
    return SystemPrompt(
        opening,
        definition,
        examples if preset else examples and say("examples", examples=examples),
        world and say("world", world=world),
        paragraphs(skills_text, finalizing, manners, parts["outputFormat"]),
        parts["depthPrompt"],
        parts["postHistory"],
        lore,
        preset,
    )


def _check_preset(scene: Scene, size: int, room: int) -> None:
    """Leaves it to the caller to blame a card that would not fit without the preset either."""
    if not (preset := scene.preset) or size <= room:
        return
    about = {"id": preset.id, "name": scene.persona.name}
    if preset.prompt_tokens == scene.model.prompt_tokens:
        raise CardTooLarge("presets.too_narrow", most=preset.prompt_tokens, **about)
    if room >= 0:
        raise CardTooLarge("presets.too_large", size=size, room=room, **about)


def lore_text(hits: Iterable[Hit]) -> str:
    """Our own entries go under their names. An imported one's name is only a memo."""
    return paragraphs(*map(_entry_text, hits))


def _entry_text(hit: Hit) -> str:
    is_bare = hit.text[:1] in "#" or hit.world.settings.tavern
    text = hit.text if is_bare else f"{hit.entry.name}: {hit.text}"
    if not hit.entry.secret:
        return text
    return Text("prompt.secret_lore", text=text).render("zh" if is_chinese(text) else "en")


def lore_at(hits: Iterable[Hit], position: Position) -> str:
    """The lowest order comes first."""
    here = [hit for hit in hits if hit.entry.position == position]
    return lore_text(sorted(here, key=lambda hit: -hit.entry.priority)[::-1])


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _examples(text: str, persona: Persona, room: int, heading: str | None = None) -> str:
    """Blocks that begin with `<START>` are kept or dropped whole. A preset gives each a heading."""
    if "examples" in persona.budgets.stated or not persona.macros:
        room = min(room, persona.budgets.examples)
    above = f"{heading}\n" if heading else ""
    if len(blocks := _EXAMPLE_START.split(text, _MOST_EXAMPLES)) == 1:
        return text and tokens.clip(above + text, room)
    kept, frame = [], tokens.estimate(above) + 2
    for block in filter(None, map(str.strip, blocks)):
        if (room := room - tokens.estimate(block) - frame) >= 0:
            kept.append(above + block)
    return ("\n" if heading else "\n***\n").join(kept)


def _format_rules(wanted: OutputFormat, persona: Persona) -> str:
    skeleton = json.dumps(wanted.skeleton, ensure_ascii=False)
    if wanted.prompt:
        return f"{wanted.prompt}\nJSON: {skeleton}"
    notes = [f"- {f.name} ({f.type}): {f.description}".rstrip(": ") for f in wanted.fields]
    text = Text("prompt.format", skeleton=skeleton, notes=notes, reply=wanted.reply_field)
    return text.render(persona.language)
