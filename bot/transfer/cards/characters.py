"""A character card as a persona's files, and a persona as a card."""

from typing import get_args

from bot.i18n import Text, UserError
from bot.library import documents, sections
from bot.library.cards import MAX_NAME
from bot.library.entry import Role
from bot.library.mvu import schema
from bot.library.persona import Insert, Persona
from bot.text.clean import one_line
from bot.text.words import fold_key, slug
from bot.transfer.cards import books, mvu, scripts
from bot.transfer.cards.books import Book
from bot.transfer.cards.containers import Json, json_bytes
from bot.transfer.cards.loose import Loose, as_it_was, repairs, tidy

_NAMES = ("name", "char_name", "ch_name")
_TEXTS = {  # Our section, and the card's spellings of it.
    "prompt": ("description", "char_persona"),
    "personality": ("personality",),
    "scenario": ("scenario", "world_scenario"),
    "greeting": ("first_mes", "char_greeting"),
    "examples": ("mes_example", "example_dialogue"),
    "systemPrompt": ("system_prompt",),
    "postHistory": ("post_history_instructions",),
    "notes": ("creator_notes", "creatorcomment"),
}
_NOT_ALWAYS_SENT = ("greeting", "groupGreeting", "examples", "notes")
_ENVELOPE = ("spec", "spec_version", "data")
_V1_FIELDS = ("name", "description", "personality", "scenario", "first_mes", "mes_example")
_OUR_EXTENSION = "talekeep"
_OUR_FIELDS = (  # What a card has no place for. None of them names a file.
    "language",
    "skills",
    "budgets",
    "models",
    "outputFormat",
    "outputFormatPrompt",
    "outputFormatRetries",
    "clientSideJsonRendering",
    "statePersistence",
    "timeInjection",
    "timeZone",
    "narrator",
    "variableSchema",
    "voice",
)


def is_card(data: Json) -> bool:
    """Presets have a name and a system prompt too."""
    known = {name for names in list(_TEXTS.values())[:5] for name in names} - {"description"}
    fields = _merged(data).keys()
    named = bool(fields & set(_NAMES)) and "description" in fields and "entries" not in fields
    return str(data.get("spec")).startswith("chara_card") or bool(fields & known) or named


class Card:
    def __init__(self, data: Json, file_stem: str) -> None:
        repaired: list[str] = []
        card = Loose(_merged(data), repaired)
        extensions = card.section("extensions")
        depth, ours = extensions.section("depth_prompt"), extensions.section(_OUR_EXTENSION)
        self.name = one_line(card.text(*_NAMES), MAX_NAME)
        self.warnings = [] if self.name else [Text("cards.no_name", name=one_line(file_stem))]
        self.alternates = card.texts("alternate_greetings")
        parts = [(section, card.text(*names)) for section, names in _TEXTS.items()]
        parts[4:4] = [("greeting", text) for text in self.alternates]
        parts += [("groupGreeting", text) for text in card.texts("group_only_greetings")]
        parts.append(("depthPrompt", depth.text("prompt")))
        self.body = sections.join(parts)
        self.sent = "\n".join(text for name, text in parts if name not in _NOT_ALWAYS_SENT)
        if not (self.name or self.body):
            raise UserError("library.empty_card")
        self.name = self.name or one_line(file_stem, MAX_NAME) or "?"
        book = books.unwrapped(dict(card.section("character_book").data))
        self.book = Book(book, self.name) if book and book["entries"] else None
        nickname, linked = one_line(card.text("nickname"), MAX_NAME), extensions.text("world")
        messages, role = depth.number("depth"), depth.text("role")
        self.linked_world = "" if self.book else slug(linked)
        self.fields: dict[str, object] = {
            "name": self.name,
            "nicknames": list(dict.fromkeys(filter(None, [nickname, *ours.texts("nicknames")])))
            or None,
            "macroName": nickname or None,
            "tags": card.texts("tags", commas=True) or None,
            "linkedWorld": self.linked_world or None,
            "macros": None if ours.flag("macros") is False else True,
            "variableSchema": mvu.has_schema(extensions.data) or None,
            **{key: _tidied(ours.data[key]) for key in _OUR_FIELDS if key in ours.data},
            "depthPromptDepth": None if messages in (None, Insert.depth) else messages,
            "depthPromptRole": role if role in get_args(Role)[1:] else None,
        }
        self.scripts = extensions.data.get("regex_scripts")
        self.warnings += repairs(repaired) + scripts.in_extensions(extensions.data)
        self.warnings += scripts.in_texts([text for name, text in parts if name != "notes"])
        entries = self.book.entries.values() if self.book else ()
        if not linked or self.book:
            is_lacking = mvu.lacks_values([text for _, text in parts], entries)
            is_lacking = is_lacking and not schema.in_card(dict(extensions.data))
            self.warnings += [Text("values.no_initial_values")] if is_lacking else []
        if "character_book" in repaired or not book:
            self._source = data
        else:  # Its world keeps that part.
            inner = {k: v for k, v in card.data.items() if k != "character_book" or not self.book}
            self._source = {k: data[k] for k in _ENVELOPE[:2] if k in data} | {"data": inner}

    def files(self, folder: str, more: dict[str, object]) -> dict[str, bytes]:
        return {
            f"{folder}/CHARACTER.md": documents.markdown(self.fields | more, self.body),
            f"{folder}/{books.SOURCE}": json_bytes(self._source, indent=None),
        }


def card_data(persona: Persona, book: Json | None) -> Json:
    """A card's `data`, over what was imported."""
    source = books.source_of(persona.file) if persona.file and persona.file.suffix == ".md" else {}
    original = _merged(source)
    extensions = dict(Loose(original, []).section("extensions").data)
    first, *alternates = persona.greetings or ("",)
    if original and not Loose(original, []).text(*_TEXTS["greeting"]) and first:
        first, alternates = "", [first, *alternates]
    fields: Json = {
        "name": persona.name,
        "description": "\n\n".join(filter(None, (persona.description, persona.prompt))),
        "personality": "\n".join(filter(None, (", ".join(persona.traits), persona.personality))),
        "scenario": persona.scenario,
        "first_mes": first,
        "mes_example": persona.examples,
        "creator_notes": persona.notes,
        "system_prompt": persona.system_prompt,
        "post_history_instructions": persona.post_history,
        "alternate_greetings": alternates,
        "group_only_greetings": list(persona.group_greetings),
        "tags": list(persona.tags),
    }
    insert = persona.depth_prompt
    if insert.text or "depth_prompt" in extensions:
        old = Loose(extensions, []).section("depth_prompt").data
        text = as_it_was(old.get("prompt"), insert.text)
        extensions["depth_prompt"] = {
            **old,
            "prompt": text,
            "depth": insert.depth,
            "role": insert.role,
        }
    extensions.pop(_OUR_EXTENSION, None)
    ours = _our_fields(persona)
    if persona.macro_name or original.get("nickname"):
        fields["nickname"] = persona.macro_name
    if others := [name for name in persona.nicknames if name != persona.macro_name]:
        ours["nicknames"] = others
    if ours:
        extensions[_OUR_EXTENSION] = ours
    older_spellings = {name for names in (_NAMES, *_TEXTS.values()) for name in names[1:]}
    replaced = {*older_spellings, "character_book"}
    data = {"creator": "", "character_version": ""}
    data |= {name: value for name, value in original.items() if name not in replaced}
    data |= {name: as_it_was(original.get(name), value) for name, value in fields.items()}
    return data | {"extensions": extensions} | ({"character_book": book} if book else {})


def _our_fields(persona: Persona) -> Json:
    written = documents.read_source(persona.file)[0] if persona.file else {"narrator": True}
    by_key = {fold_key(name): value for name, value in written.items()}
    ours: Json = {name: by_key[fold_key(name)] for name in _OUR_FIELDS if fold_key(name) in by_key}
    return ours if persona.macros else ours | {"macros": False}


def envelope(data: Json, version: int) -> Json:
    """With V1's fields at the top too, for older readers."""
    spec = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0"}
    return {name: data[name] for name in _V1_FIELDS} | spec | {"data": data}


def _tidied(value: object) -> object:
    if isinstance(value, dict):
        return {tidy(key): _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_tidied, value))
    return tidy(value) if isinstance(value, str) else value


def _merged(data: Json) -> Json:
    """`data` overrides the top level."""
    inner = data["data"] if isinstance(data.get("data"), dict) else {}
    return {name: value for name, value in data.items() if name not in _ENVELOPE} | inner
