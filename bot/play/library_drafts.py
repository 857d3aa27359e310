"""Having the model draft what a persona or a world lacks. A draft is a text for each part."""

from pydantic import JsonValue

from bot.i18n import Language, Text, UserError
from bot.library import editing
from bot.library.fields import split_list
from bot.library.persona import Persona
from bot.library.world import World
from bot.llm.model import ChatModel, Message, ModelError, Tool
from bot.prompt.replies import whole_object
from bot.prompt.system_prompt import paragraphs
from bot.story.proposal import unwrapped
from bot.text import tokens
from bot.text.clean import clean, one_line
from bot.text.schemas import Schema, list_of, object_of, string
from bot.text.words import fold_key, is_chinese

MAX_PART = 4000  # Characters, so that each part fits one box of a form.
_MOST_ENTRIES = 4  # With the core, they fill a form.
_MOST_NAMES = 200
_TRIES = 2
_CARD_PARTS = {
    "description": string("one sentence that players may read; it gives away no secret"),
    "prompt": string("in the second person: past, situation, a want, a secret; 80-150 words"),
    "personality": string("temper and way of speaking; 30-60 words"),
    "greeting": string("the opening message, in character, with actions between asterisks"),
    "nicknames": list_of(string("a short name that players would call; never an everyday word")),
}
_ENTRY = object_of(
    "name keys text",
    name=string(),
    keys=list_of(string("another word that players would use for it")),
    text=string("what anyone could learn of it; 40-80 words"),
    secret=string("what players must find out in play, if anything; up to 40 words"),
)
_WORLD_PARTS = {
    "core": string("what to add to the core: tone, rules and the present trouble; 80-150 words"),
    "entries": list_of(_ENTRY) | {"description": f"{_MOST_ENTRIES} new places, people or things"},
}


async def draft(
    model: ChatModel, asset: Persona | World, wish: str, language: Language
) -> dict[str, str]:
    """An answer that has none of the parts is asked for once more. Raises ModelError."""
    wanted = _WORLD_PARTS if isinstance(asset, World) else _empty_parts(asset)
    tool = Tool("write_draft", "Give your draft.", object_of(" ".join(wanted), **wanted))
    known = tokens.clip(paragraphs(wish, *_known(asset)), model.info.prompt_tokens // 2)
    task = Text("create.task_world" if isinstance(asset, World) else "create.task_persona")
    is_in_chinese = is_chinese(asset.name) or is_chinese(known)
    request = [Message("system", task.render("zh" if is_in_chinese else language))]
    request.append(Message("user", known))
    for _ in range(_TRIES):
        answer = whole_object((await model.extract(request, tool)).arguments) or {}
        given = {fold_key(name): unwrapped(value) for name, value in answer.items()}
        parts = {name: _text(given.get(name), name) for name in wanted if name != "entries"}
        if "entries" in wanted:
            parts |= _entries(given.get("entries"))
        if parts := {name: text[:MAX_PART] for name, text in parts.items() if text}:
            return parts
    raise ModelError("wrong_shape", f"the model did not answer in the shape of {tool.name}")


def _empty_parts(persona: Persona) -> dict[str, Schema]:
    empty = {k: schema for k, schema in _CARD_PARTS.items() if not editing.card_value(persona, k)}
    if not empty:
        raise UserError("create.nothing_to_draft", name=persona.name, id=persona.id)
    return empty


def _known(asset: Persona | World) -> list[str]:
    if isinstance(asset, World):
        names = ", ".join(entry.name for entry in asset.entries[:_MOST_NAMES])
        parts = {"description": asset.description, "core": asset.core, "entries": names}
    else:
        parts = {name: editing.card_value(asset, name) for name in (*_CARD_PARTS, "scenario")}
    return [f"name: {asset.name}", *(f"{name}: {text}" for name, text in parts.items() if text)]


def _text(value: JsonValue, part: str) -> str:
    """A model may give a list where a text was asked for, and the reverse."""
    items = value if isinstance(value, list) else [value]
    texts = [clean(item).strip() for item in items if isinstance(item, str)]
    return (", " if part in ("nicknames", "keys") else "\n").join(filter(None, texts))


def _entries(given: JsonValue) -> dict[str, str]:
    """Writes each as `editing.read_entry` reads it."""
    written = []
    for entry in given if isinstance(given, list) else [given]:
        if isinstance(entry, dict):
            names = f"{_text(entry.get('name'), 'keys')}, {_text(entry.get('keys'), 'keys')}"
            keys = dict.fromkeys(split_list(one_line(names.replace(":", " ").replace("：", " "))))
            text, secret = _text(entry.get("text"), "text"), _text(entry.get("secret"), "secret")
            if entry.get("secret") is True:
                text, secret = "", text
            mark = Text("create.secret", text=secret).render("zh" if is_chinese(secret) else "en")
            written.append(f"{', '.join(keys)}: {text}" + (secret and f"\n{mark}"))
    whole = list(filter(editing.read_entry, written))[:_MOST_ENTRIES]
    return {f"entry{number}": text for number, text in enumerate(whole, 1)}
