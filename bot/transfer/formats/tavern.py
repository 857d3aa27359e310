"""SillyTavern's chats: a header, then a message to a line, each with its swipes."""

from datetime import tzinfo
from typing import Final

from bot.i18n import Text, UserError
from bot.story.entries import Noted
from bot.transfer import dates, jsonl, values
from bot.transfer.chronicle import Chronicle, Passage, Take
from bot.transfer.conversation import NARRATOR, Conversation, Fields, Message, Setup
from bot.transfer.jsonl import Records, label, mapping, prose

_IN_THE_LEDGER = ("name", "is_user", "is_system", "mes", "swipes", "swipe_id", "swipe_info")
_NOT_PLAYED = ("scenario", "system_prompt", "mes_example", "script_injects", "attachments")
_ROLES: Final = ("system", "user", "assistant")
_DEEPEST = 10_000
# Each swipe is stored with a copy of its line's fields, and a greeting's with the chat's variables.
_FEW_SWIPES, _SMALL_FIELDS = 16, 500
_MOST_COPIED = 2**26  # Characters of variables.
_OF_A_SWIPE = ("send_date", "gen_started", "gen_finished", "extra")


def recognises(record: Fields) -> bool:
    return "mes" in record or _is_header(record)


def read(records: Records, zone: tzinfo | None) -> Conversation:
    chat, strays, most_swipes = Conversation(), [], 0
    names = {True: "", False: ""}  # By whether it is the player's.
    for number, record in records:
        if "mes" in record:
            before = len(chat.messages)
            _add(chat, record, zone, names)
            most_swipes = max(most_swipes, len(chat.messages) - before)
        elif _is_header(record) and not chat.fields:
            chat.fields = record
            names = {
                True: label(record.get("user_name")),
                False: label(record.get("character_name")),
            }
        else:
            strays.append(number)
    if strays:
        chat.warnings.append(Text("transfer.bad_lines", count=len(strays), lines=tuple(strays[:5])))
    metadata = mapping(chat.fields.get("chat_metadata"))
    chat.setup = _setup(metadata)
    if most_swipes > (most := _MOST_COPIED // len(str(chat.setup.variables)) + 1):
        raise UserError("transfer.too_many_swipes", most=f"{most:,}")
    if unused := tuple(key for key in _NOT_PLAYED if metadata.get(key)):
        chat.warnings.append(Text("transfer.not_played", fields=unused))
    return chat


def write(story: Chronicle) -> bytes:
    player = next((p.name for p in story.passages if not p.persona), "User")
    header = {"user_name": player, "character_name": story.lead.name, "chat_metadata": {}}
    header |= story.header
    if changes := _changes(_setup(metadata := mapping(header["chat_metadata"])), story.setup):
        header["chat_metadata"] = metadata | changes
    return jsonl.dump([header, *map(_line, story.passages)])


def _setup(metadata: Fields) -> Setup:
    note, text, depth = None, prose(metadata.get("note_prompt")), metadata.get("note_depth")
    if text and metadata.get("note_interval") != 0:  # That turns it off.
        role = next((r for n, r in enumerate(_ROLES) if n == metadata.get("note_role")), _ROLES[0])
        placed = {"depth": depth} if type(depth) is int and 0 <= depth <= _DEEPEST else {}
        note = Noted(text=text, role=role, **placed)
    world, variables = label(metadata.get("world_info")), mapping(metadata.get("variables"))
    simple = {label(key): text for key, value in variables.items() if (text := _text(value))}
    return Setup(note, (world,) if world else (), simple)


def _changes(imported: Setup, now: Setup) -> Fields:
    """What has not changed stays as its file spelled it."""
    changes: Fields = {}
    if now.note != imported.note:
        note = now.note or Noted()
        changes |= {"note_prompt": note.text, "note_depth": note.depth, "note_interval": 1}
        changes |= {"note_role": _ROLES.index(note.role), "note_position": 1}
    if now.worlds and not imported.worlds:
        changes["world_info"] = now.worlds[0]  # A chat has room for one.
    if now.variables and now.variables != imported.variables:
        changes["variables"] = now.variables
    return changes


def _line(passage: Passage) -> Fields:
    line = {
        "name": passage.name,
        "is_user": not passage.persona,
        "is_system": passage.secret,
        "mes": passage.shown.text,
    } | _fields(passage.shown)
    if passage.persona == NARRATOR:
        line["extra"] = mapping(line["extra"]) | {"type": NARRATOR}
    if len(passage.takes) == 1 and not passage.persona:
        return line
    own = [*_OF_A_SWIPE, *(key for t in passage.takes for key in t.fields if key not in line)]
    infos = [{k: v for k, v in _fields(take).items() if k in own} for take in passage.takes]
    texts = [take.text for take in passage.takes]
    if passage.values:
        kept = line.get(values.FIELD)
        line[values.FIELD] = values.with_swipe(kept, passage.chosen, len(texts), passage.values)
    return line | {"swipe_id": passage.chosen, "swipes": texts, "swipe_info": infos}


def _fields(take: Take) -> Fields:
    return {"send_date": dates.iso(take.at), "extra": {}} | take.fields


def _is_header(record: Fields) -> bool:
    return "chat_metadata" in record or {"user_name", "character_name"} <= record.keys()


def _add(chat: Conversation, record: Fields, zone: tzinfo | None, names: dict[bool, str]) -> None:
    by_player, parent = _flag(record.get("is_user")), chat.head
    named = names[by_player]
    name = label(record.get("name")) or (named if named != "unused" else "") or "?"
    narrated = mapping(record.get("extra")).get("type") == NARRATOR
    card = NARRATOR if narrated else label(record.get("original_avatar"), 255).removesuffix(".png")
    texts, chosen = _swipes(record)
    infos = info if isinstance(info := record.get("swipe_info"), list) else []
    shared = {key: value for key, value in record.items() if key not in _IN_THE_LEDGER}
    copied = shared if len(texts) <= _FEW_SWIPES else _small(shared)
    for number, text in enumerate(texts):
        own = mapping(infos[number]) if number < len(infos) else {}
        # The line's own fields are those of the swipe on display.
        fields = own | shared if number == chosen else copied | {"extra": {}} | own
        at = dates.milliseconds(fields.get("send_date"), zone)
        hidden = _flag(record.get("is_system"))
        tree = None if by_player or hidden else values.of_swipe(record.get(values.FIELD), number)
        place = chat.add(Message(parent, name, text, by_player, at, hidden, card, fields, tree))
        if number == chosen:
            chat.head = place


def _small(fields: Fields) -> Fields:
    """Gives the fields that are small enough to be copied to a great many swipes."""
    small = {key: value for key, value in fields.items() if len(str(value)) <= _SMALL_FIELDS}
    return small if len(str(small)) <= _SMALL_FIELDS else {}


def _swipes(record: Fields) -> tuple[list[str], int]:
    """`mes` is what was on display, whatever the swipes say."""
    shown, swipes, chosen = _text(record["mes"]), record.get("swipes"), record.get("swipe_id")
    texts = [_text(swipe) for swipe in swipes] if isinstance(swipes, list) else []
    if type(chosen) is int and 0 <= chosen < len(texts):
        if texts[chosen] == shown or not shown:
            return texts, chosen
        if shown not in texts:  # Edited, or with its macros filled in.
            return [*texts[:chosen], shown, *texts[chosen + 1 :]], chosen
    return (texts, texts.index(shown)) if shown in texts else ([*texts, shown], len(texts))


def _text(value: object) -> str:
    """Chub wraps it in an object."""
    value = value.get("message") if isinstance(value, dict) else value
    return str(value) if type(value) in (int, float) else prose(value)


def _flag(value: object) -> bool:
    return value in (True, "true")
