"""Erasing a player's text from a server's stories, those that are being played included."""

from contextlib import AsyncExitStack
from dataclasses import dataclass

from bot.play.stage import Stage
from bot.recall.service import Recall
from bot.storage import erasure
from bot.storage.database import Database


@dataclass
class Erased:
    messages: int = 0
    stories: int = 0


async def erase(
    database: Database, recall: Recall, player: str, server: str | None, stage: Stage | None = None
) -> Erased:
    """Takes each table's lock in turn. Another process finds the story moved, and rereads it."""
    done, stories = Erased(), await database.run(erasure.stories_of, server)
    for story_id, _ in stories:
        if not await database.run(erasure.mentions, story_id, player):
            continue
        async with AsyncExitStack() as stack:
            in_memory = stage.tables_of({story_id}) if stage else []
            live = await stack.enter_async_context(in_memory[0].open()) if in_memory else None
            if live:
                live.turns.cancel_writing()  # The reply under way has read their words.
            count = await database.run(erasure.erase, story_id, player)
            if live and live.story and live.story.id == story_id:
                await live.resume_story(story_id, on_display=True)
                if live.current.view.asking:
                    live.turns.request_reply()
                live.wake()
        await recall.drop(story_id)
        done.messages, done.stories = done.messages + count, done.stories + bool(count)
    await database.run(erasure.forget_seats, player, {channel for _, channel in stories})
    await database.run(erasure.empty_the_log)
    return done
