"""A long story to measure on: one commit a turn, with an event, a memory and a change."""

from pathlib import Path

from sqlalchemy import Connection

from bot.chat import Place
from bot.storage import channels, ledger
from bot.storage.database import open_database
from bot.story.entries import Finalized, LeadChosen, Replied, Said
from bot.story.records import Attempt, Change, Event, Evidence, Memory

DATABASE = "sqlite:///story.db"
PLACE = Place("bench", "bench", "bench")
ASKED = "I unfold the map and ask who else has been asking about the old lighthouse."
REPLY = "She wipes the counter twice before she answers, and does not look at the map. " * 3


def write_story(connection: Connection, commits: int, place: Place = PLACE) -> None:
    story = ledger.Story(id="story")
    ledger.create(connection, place, story)
    channels.bind(connection, place, story.id)
    ledger.append(connection, story, LeadChosen(persona="mira", name="Mira"))
    proof = (Evidence(source="assistant", quote=REPLY[:40], speaker="mira"),)
    for turn in range(1, commits + 1):
        said = Said(
            speaker=f"p{turn % 5}",
            name=f"P{turn % 5}",
            text=ASKED,
            message_id=f"m{turn}",
            addressed=True,
        )
        asked = ledger.append(connection, story, said).id
        reply = Replied(
            persona="mira", name="Mira", text=REPLY, answers=(asked,), attempt=Attempt()
        )
        turn_id = ledger.append(connection, story, reply).id
        summary = f"On night {turn} a guest asked about the lighthouse."
        items = [
            Event(id=f"evt-{turn_id}", kind="talk", summary=summary, evidence=proof),
            Memory(id=f"mem-{turn_id}", owner="mira", summary=summary, evidence=proof),
            Change(
                subject="mira",
                op="replace",
                path=f"/inventory/i{turn % 100}",
                value=turn,
                evidence=proof,
            ),
        ]
        commit = story.view.books.draft(f"commit-{turn_id}", "inline", items)
        result = Finalized(
            turn=turn_id,
            turn_number=turn,
            source="inline",
            status="finalized",
            attempt=Attempt(),
            commit=commit,
        )
        ledger.append(connection, story, result)
        if story.view.checkpoint_due and turn < commits:  # Leaves the most to replay: 50 commits.
            ledger.checkpoint(connection, story, {})


async def build(folder: Path, commits: int) -> None:
    async with open_database(DATABASE, folder) as database:
        await database.run(write_story, commits)
