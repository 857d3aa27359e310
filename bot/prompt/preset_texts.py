"""A preset's own texts, with their macros run in the order of its list."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import partial

from bot.library.macros import Macros
from bot.library.persona import Persona
from bot.library.presets import HISTORY, PresetPrompt, Wording
from bot.llm.model import MESSAGE_FRAME_TOKENS
from bot.prompt import transcript
from bot.prompt.scene import Scene
from bot.prompt.templates.renderer import Templates
from bot.text import tokens

_TRIGGERS = {"swipe": {"swipe", "regenerate"}}  # A retry is both.


@dataclass(frozen=True)
class PresetTexts:
    prompts: dict[str, str]  # By id. The markers are filled later.
    wording: Wording  # Without the texts that this request has no use for.
    has_summary: bool  # One of its prompts holds the story so far.

    @property
    def size(self) -> int:
        """Gives its tokens, with the card's personality and scenario, which its wording frames."""
        frames = (*astuple(self.wording), self.wording.wi_format)  # There are two kinds of lore.
        texts = filter(None, (*self.prompts.values(), *frames))
        return sum(tokens.estimate(text) + MESSAGE_FRAME_TOKENS for text in texts)


def prompts_in_use(scene: Scene) -> list[PresetPrompt]:
    """Gives those that are on, and that are meant for this kind of request."""
    kinds = _TRIGGERS.get(scene.generation, {scene.generation})
    return [
        prompt
        for prompt in (scene.preset.prompts if scene.preset else ())
        if prompt.enabled
        and (prompt.id == HISTORY or not prompt.triggers or kinds.intersection(prompt.triggers))
    ]


def write(scene: Scene, macros: Macros, templates: Templates) -> PresetTexts | None:
    """Comes before the card's texts are expanded, since a preset may set variables for them."""
    if not (preset := scene.preset):
        return None

    def render(text: str, name: str) -> str:
        return templates.of_text(macros, text, preset.file, name)

    so_far = scene.view.story_so_far(scene.persona.id)
    summary, values = transcript.indented(so_far.text) if so_far else "", macros.values
    macros.values = {**values, "summary": summary}  # Only a prompt may hold what a persona knows.
    prompts = {
        prompt.id: _text(scene.persona, prompt, render(prompt.text, prompt.name), macros)
        for prompt in prompts_in_use(scene)
        if not prompt.is_marker
    }
    macros.values = values
    has_summary = bool(summary) and any(summary.strip() in text for text in prompts.values())
    return PresetTexts(
        prompts,
        _wording(scene, preset.wording, macros, partial(render, name=preset.name)),
        has_summary,
    )


def _text(persona: Persona, prompt: PresetPrompt, text: str, macros: Macros) -> str:
    """A card's own instructions take the place of two of the prompts."""
    own = {"main": persona.system_prompt, "jailbreak": persona.post_history}.get(prompt.id)
    if own and not prompt.is_final:
        text = macros.render(own, text) if persona.macros else own
    return text if text.strip() else ""


def _wording(scene: Scene, words: Wording, macros: Macros, render: Callable[[str], str]) -> Wording:
    def filled(text: str, is_used: object = True) -> str:
        return render(text).strip() if is_used else ""

    def framed(frame: str, name: str) -> str:
        return filled(frame or "{{" + name + "}}", macros.fields[name])

    is_group = len(scene.view.cast.present) > 1
    return Wording(
        wi_format=filled(words.wi_format) if "{0}" in words.wi_format else "{0}",
        personality_format=framed(words.personality_format, "personality"),
        scenario_format=framed(words.scenario_format, "scenario"),
        new_chat_prompt=filled(words.new_group_chat_prompt if is_group else words.new_chat_prompt),
        new_example_chat_prompt=filled(words.new_example_chat_prompt, scene.persona.examples),
        group_nudge_prompt=filled(words.group_nudge_prompt, is_group),
        continue_nudge_prompt=filled(words.continue_nudge_prompt, scene.generation == "continue"),
        assistant_prefill=filled(words.assistant_prefill, scene.model.takes_prefill),
        send_if_empty=filled(words.send_if_empty),
    )
