"""The facts that a moderator has pinned, as every prompt has them."""

from collections.abc import Iterable

from bot.i18n import Text
from bot.llm.model import ModelInfo
from bot.prompt.scene import Scene
from bot.text import tokens

_MOST_TOKENS = 1000


def room(model: ModelInfo) -> int:
    return min(_MOST_TOKENS, model.prompt_tokens // 12)


def listed(facts: Iterable[str]) -> str:
    return "\n".join(f"- {fact}" for fact in facts)


def section(scene: Scene) -> str:
    """They are cut short only if the story has moved to a smaller model since."""
    if not scene.view.pins:
        return ""
    facts = tokens.clip(listed(scene.view.pins.values()), room(scene.model))
    return Text("recall.pinned_for_model", facts=facts).render(scene.persona.language)
