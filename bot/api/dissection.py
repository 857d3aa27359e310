"""A request to the model, taken apart into its sections, with the tokens of each."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.i18n import Text
from bot.library.lore.records import Hit
from bot.library.lore.shortfall import reasons_for
from bot.library.presets import PresetPrompt
from bot.llm.model import Message
from bot.prompt.builder import Prompt
from bot.prompt.sections import Spot
from bot.text import tokens

_MOST_LORE = 100


@dataclass(frozen=True)
class PromptSection:
    id: str  # Such as `character` or `state`. A preset's begin with `preset:`.
    name: str  # A preset's own name for it. It is empty for the others.
    where: Spot
    text: str
    tokens: int


@dataclass(frozen=True)
class CalledLore:
    name: str
    world: str
    cause: Text | None
    outcome: Text
    was_sent: bool
    tokens: int


@dataclass(frozen=True)
class Dissection:
    """Its tokens are estimates, made as the prompt's budget makes them."""

    was_sent: bool  # Otherwise it is what the lead would be sent next.
    model: str
    tokens: int
    limit: int
    sections: list[PromptSection]
    history_tokens: int  # All that is in no section: the messages, the summary and their framing.
    messages: list[Message]
    lore: list[CalledLore]  # The entries that were called up, those that were sent first.
    more_lore: int


def dissected(
    prompt: Prompt, was_sent: bool, model: str, limit: int, preset: Iterable[PresetPrompt]
) -> Dissection:
    names = {f"preset:{each.id}": each.name or each.id for each in preset}
    sections = [
        PromptSection(key, names.get(key, ""), where, text, tokens.estimate(text))
        for key, where, text in prompt.sections
    ]
    hits = sorted(prompt.system.lore.hits, key=lambda hit: hit.outcome != "included")
    return Dissection(
        was_sent=was_sent,
        model=model,
        tokens=prompt.size,
        limit=limit,
        sections=sections,
        history_tokens=max(prompt.size - sum(each.tokens for each in sections), 0),
        messages=prompt.messages,
        lore=[_called(hit) for hit in hits[:_MOST_LORE]],
        more_lore=len(hits[_MOST_LORE:]),
    )


def _called(hit: Hit) -> CalledLore:
    cause, outcome = reasons_for(hit)
    was_sent = hit.outcome == "included" and bool(hit.text)
    name, size = hit.entry.name, tokens.estimate(hit.text)
    return CalledLore(name, hit.world.name, cause, outcome, was_sent, size)
