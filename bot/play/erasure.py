"""Erasing a player's text from a server's stories, those that are being played included."""

import logging
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from bot.play.stage import Stage
from bot.recall.service import Recall
from bot.storage import erasure, media, verify
from bot.storage.database import DamagedDatabase, Database
from bot.story.entries import CorruptStory

log = logging.getLogger(__name__)


@dataclass
class Erased:
    messages: int = 0
    stories: int = 0
    damaged: list[str] = field(default_factory=list)  # Stories in which some words may remain.


async def erase(
    database: Database, recall: Recall, player: str, server: str | None, stage: Stage | None = None
) -> Erased:
    """Takes each table's lock in turn. Another process finds the story moved, and rereads it."""
    done, stories = Erased(), await database.run(erasure.stories_of, server)
    for story_id, _ in stories:
        try:
            if not await database.run(erasure.mentions, story_id, player):
                continue
            count, is_sound = await _erase_from(database, story_id, player, stage)
            await recall.drop(story_id)
        except DamagedDatabase:
            count, is_sound = 0, False
        done.messages, done.stories = done.messages + count, done.stories + bool(count)
        if not is_sound:
            log.warning("story %s is damaged, so an erasure may have missed some of it", story_id)
            done.damaged.append(story_id)
    await database.run(media.erase, player, server)
    await database.run(erasure.forget_seats, player, {channel for _, channel in stories})
    await database.run(erasure.empty_the_log)
    return done


async def _erase_from(
    database: Database, story_id: str, player: str, stage: Stage | None
) -> tuple[int, bool]:
    """Gives the number of messages erased, and whether the story's record is sound."""
    async with AsyncExitStack() as stack:
        in_memory = stage.tables_of({story_id}) if stage else []
        live = await stack.enter_async_context(in_memory[0].open()) if in_memory else None
        if live:
            live.turns.cancel_writing()  # The reply under way has read their words.
        count = await database.run(erasure.erase, story_id, player)
        is_sound = await database.run(verify.matches_hashes, story_id)
        if stage and live and live.story and live.story.id == story_id:
            try:
                await live.resume_story(story_id, on_display=True)
            except CorruptStory:
                stage.forget(live.place)  # What it holds in memory still has their words.
                return count, False
            if live.current.view.asking:
                live.turns.request_reply()
            live.wake()
    return count, is_sound
