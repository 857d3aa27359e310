"""Reading the pictures and recordings of an exported page, as many as its size allows."""

import base64
from dataclasses import dataclass

from bot.storage import media
from bot.storage.database import Database
from bot.transfer.chronicle import Chronicle

MOST_MIB = 64


@dataclass(frozen=True)
class Enclosure:
    is_picture: bool
    address: str  # A data URI.
    description: str


async def of(
    database: Database, story: Chronicle, most_mib: float
) -> tuple[dict[str, list[Enclosure]], int]:
    """Gives them by entry, and how many had no room. Pictures go first, and the newest of each."""
    readings = await database.run(media.readings, story.id)
    shown = [passage.shown for passage in reversed(story.passages)]
    wanted = [(t.id, m.digest, m.description, m.kind) for t in shown for m in t.media]
    wanted += [(t.id, readings[t.id], "", "recording") for t in shown if t.id in readings]
    found: dict[str, list[Enclosure]] = {}
    room, left_out = most_mib * 2**20, 0
    for entry_id, digest, description, kind in sorted(wanted, key=lambda each: each[3]):
        if room <= 0:
            left_out += 1
        elif content := await database.run(media.of_story, story.id, digest):
            address = f"data:{content.media_type};base64,{base64.b64encode(content.data).decode()}"
            room -= len(address)
            found.setdefault(entry_id, []).append(
                Enclosure(kind == "picture", address, description)
            )
    return found, left_out
