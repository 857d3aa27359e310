"""Storing the picture that a persona has picked from its card, so that it outlasts the card."""

import asyncio
import logging
import random
from pathlib import Path

from bot.caching import cached
from bot.i18n import UserError
from bot.library.persona import Persona
from bot.media import pictures
from bot.media.pictures import Content
from bot.play.read_only import ReadOnlyTable
from bot.prompt import picture_tags
from bot.prompt.scene import Scene
from bot.storage import media as stored
from bot.story.media import Media

log = logging.getLogger(__name__)


async def kept(table: ReadOnlyTable, scene: Scene, name: str) -> tuple[Media, ...]:
    """Gives nothing if it is too soon for another picture, or if the file is of no use."""
    persona = scene.persona
    if scene.is_whisper or not (
        name and picture_tags.may_show(scene.view, persona.id, scene.pictures)
    ):
        return ()
    return await stored_as(table, persona, name)


async def stored_as(table: ReadOnlyTable, persona: Persona, name: str) -> tuple[Media, ...]:
    """Stores one of the card's pictures that have this name."""
    file = random.choice([path for own, path in persona.pictures if own == name])
    try:
        content = await asyncio.to_thread(_sticker, file)
    except (OSError, UserError) as error:
        log.warning("%s's picture %s cannot be shown: %s", persona.id, file.name, error)
        return ()
    digest = await table.services.database.run(stored.put, table.place.server, content)
    return (Media(kind="picture", digest=digest, label=picture_tags.tag(name)),)


def _sticker(file: Path) -> Content:
    if (status := file.stat()).st_size > pictures.MAX_MIB * 2**20:
        raise UserError("media.too_large", mib=pictures.MAX_MIB)
    return _as_it_was_at(file, status.st_mtime_ns)


@cached(4, lambda content, *_: len(content.data))
def _as_it_was_at(file: Path, _modified: int) -> Content:
    return pictures.for_sticker(file.read_bytes())
