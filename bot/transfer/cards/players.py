"""SillyTavern's file of personas, which are the players' own characters."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from bot.i18n import Text, UserError
from bot.library import documents
from bot.library.players import MAIN_FILE, MAX_NAME, PlayerCharacter
from bot.text.clean import one_line
from bot.text.files import MAX_FILE_BYTES
from bot.transfer.cards import books
from bot.transfer.cards.containers import Json, json_bytes
from bot.transfer.cards.loose import Loose, as_it_was

MAX_PLAYERS = 200  # In one file.


@dataclass(frozen=True)
class ImportedPlayer:
    name: str
    description: str
    avatar: str  # The name of a picture that is not in the file. It is the persona's key there.
    fields: Json
    is_default: bool

    @property
    def warnings(self) -> list[Text]:
        book = one_line(Loose(self.fields, []).text("lorebook"), 60)
        return [Text("presets.player_book", name=book)] if book else []

    def files(self, folder: str, digest: str) -> dict[str, bytes]:
        head = {"name": self.name, "imported": digest}
        source = {"avatar": self.avatar, "fields": self.fields}
        return {
            f"{folder}/{MAIN_FILE}": documents.markdown(head, self.description),
            f"{folder}/{books.SOURCE}": json_bytes(source, indent=None),
        }


def is_players(data: Json) -> bool:
    return all(isinstance(data.get(key), dict) for key in ("personas", "persona_descriptions"))


def read_players(data: Json) -> list[ImportedPlayer]:
    if not data["personas"]:
        raise UserError("presets.no_players")
    if len(data["personas"]) > MAX_PLAYERS:
        raise UserError("presets.too_many_players", most=MAX_PLAYERS)
    names, found = Loose(data["personas"], []), []
    for avatar in names.data:
        about = data["persona_descriptions"].get(avatar)
        fields = about if isinstance(about, dict) else {"description": about or ""}
        name = one_line(names.text(avatar) or PurePosixPath(avatar).stem, MAX_NAME) or "?"
        description = Loose(fields, []).text("description")
        if len(description.encode()) > MAX_FILE_BYTES // 2:
            raise UserError("cards.text_too_long", mib=MAX_FILE_BYTES // 2**21)
        is_default = avatar == data.get("default_persona")
        found.append(ImportedPlayer(name, description, avatar, fields, is_default))
    return found


def player_data(player: PlayerCharacter) -> Json:
    """Gives a file of this one persona, over what was imported."""
    source = Loose(books.source_of(player.file) if player.file else {}, [])
    avatar, fields = source.text("avatar") or f"{player.id}.png", source.section("fields").data
    description = as_it_was(fields.get("description"), player.description)
    return {
        "personas": {avatar: player.name},
        "persona_descriptions": {avatar: {"position": 0, **fields, "description": description}},
        "default_persona": None,
    }
