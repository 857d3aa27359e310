"""Agnai's own export of a character or a memory book, respelled as a V2 card or book."""

from bot.transfer.cards.containers import Json

_CARD_FIELDS = {
    "description": "creator_notes",  # Agnai shows it in lists, and never sends it to a model.
    "greeting": "first_mes",
    "sampleChat": "mes_example",
    "systemPrompt": "system_prompt",
    "postHistoryInstructions": "post_history_instructions",
    "alternateGreetings": "alternate_greetings",
    "characterVersion": "character_version",
    "characterBook": "character_book",
}
_ENTRY_FIELDS = {"entry": "content", "keywords": "keys", "weight": "insertion_order"}


def respelled(data: Json) -> Json:
    """Anything that is not Agnai's is returned as it is."""
    persona = data.get("persona")
    if not (isinstance(persona, dict) and isinstance(persona.get("attributes"), dict)):
        return _book(data)
    card = _renamed(data, _CARD_FIELDS)
    card["description"] = _description(card.pop("persona")["attributes"])
    if isinstance(book := card.get("character_book"), dict):
        card["character_book"] = _book(book)
    if insert := card.pop("insert", None):
        others = card["extensions"] if isinstance(card.get("extensions"), dict) else {}
        card["extensions"] = others | {"depth_prompt": insert}
    return card


def _description(attributes: Json) -> str:
    """A persona in plain prose is the one attribute `text`."""
    lines = []
    for name, value in attributes.items():
        items = value if isinstance(value, list) else [value]
        if words := ", ".join(str(item) for item in items if item not in (None, "")):
            lines.append(words if name == "text" else f"{name}: {words}")
    return "\n".join(lines)


def _book(data: Json) -> Json:
    entries = data.get("entries")
    if not isinstance(entries, list) or not any(map(_is_entry, entries)):
        return data
    return data | {"entries": [_renamed(e, _ENTRY_FIELDS) if _is_entry(e) else e for e in entries]}


def _is_entry(item: object) -> bool:
    return isinstance(item, dict) and "entry" in item and "content" not in item


def _renamed(data: Json, names: dict[str, str]) -> Json:
    return {names.get(name, name): value for name, value in data.items() if value is not None}
