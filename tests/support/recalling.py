"""Short ways to give a story a past, and to search it."""

import dataclasses
import json
from datetime import UTC, datetime

from bot import clock
from bot.prompt import recollection
from bot.prompt.builder import PromptBuilder
from bot.prompt.tools import ToolContext
from bot.recall.query import OPERATOR, Query
from bot.storage import ledger
from bot.story.entries import Entry, Said
from tests.harness import LIN, TAVERN

SMALL_TALK = [f"Round {n} of chatter about nothing much, as the rain goes on." for n in range(90)]


async def write(game, *texts, at=TAVERN, by=LIN, audience=None, when=None):
    """Messages straight into the ledger, as an import or a whisper would put them."""

    def append(connection, story):
        for text in texts:
            said = Said(speaker=by.id, name=by.name, text=text, message_id=ledger.new_id())
            moment = int(when.timestamp() * 1000) if when else max(clock.now(), story.last_at + 1)
            like = Entry(0, None, ledger.new_id(), moment, audience, said, "")
            ledger.append(connection, story, said, like)

    async with game.stage.at(at) as table:
        await game.stage.services.database.run(append, table.current)


def story_id(game, at=TAVERN):
    return game.stage.table(at).current.id


async def search(game, question, reader=OPERATOR, at=TAVERN, **details):
    async with game.stage.at(at):
        query = Query(story_id(game, at), reader, question, **details)
    return await game.stage.services.recall.search(query, wait=None)


async def texts(game, question, *arguments, **details):
    return [hit.document.text for hit in (await search(game, question, *arguments, **details)).hits]


async def unasked(game, text, at=TAVERN, room=600):
    """What comes back when this is said to the lead."""
    async with game.stage.at(at) as table:
        said = Said(speaker=LIN.id, name=LIN.name, text=text, message_id="x", addressed=True)
        await table.record(said)
        scene = table.scene()
        start = PromptBuilder(scene, datetime.now(UTC)).starts_at
        recalled = await recollection.unasked(table.services.recall, scene, start, room)
        scene.view.waiting.clear()
        return recalled


async def lookups(game, at=TAVERN, **scene_changes):
    async with game.stage.at(at) as table:
        scene = dataclasses.replace(table.scene(), **scene_changes)
        context = ToolContext(
            scene, table.services.recall, table.prompts.windows.get(scene.persona.id)
        )
        return {each.tool.name: each.answer for each in recollection.tools(context)}


async def imported(home, *lines):
    """The id of a story made from these (name, text, date) by a real `talekeep import`."""
    rows = [{"user_name": "Lin", "character_name": "Mira"}]
    rows += [{"name": n, "is_user": n == "Lin", "mes": t, "send_date": d} for n, t, d in lines]
    home.write("chat.jsonl", "\n".join(map(json.dumps, rows)))
    code, output = await home.cli("import", "--json", "chat.jsonl")
    assert code == 0, output
    return json.loads(output)[0]["id"]


def note_written(game):
    story = game.stage.table(TAVERN).current
    game.stage.services.recall.written(story.id, story.length)
