"""Looking behind the story: what the model is sent, how it has fared, and the ledger's records."""

import asyncio
from copy import copy
from dataclasses import dataclass
from typing import Any

from bot.api import reading_rights
from bot.api.dissection import Dissection, dissected
from bot.api.operations import Operations
from bot.i18n import Text
from bot.llm.model import ModelInfo
from bot.play.read_only import Failure, ReadOnlyTable
from bot.play.turns import prompting
from bot.prompt.builder import Prompt
from bot.storage import replay
from bot.story.books import Books
from bot.story.entries import Checkpoint, Decided, Finalized, Written
from bot.story.records import Commit


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    was_sent: bool  # Otherwise it is what the lead would be sent next.
    limit: int  # In tokens.


@dataclass(frozen=True)
class ModelReport:
    model: ModelInfo
    last_failure: Failure | None
    learnt: tuple[Text, ...] = ()  # What is done differently for now, from how it has answered.


@dataclass(frozen=True)
class Records:
    books: Books  # A copy, with every fact's evidence, the recent turns and the audit.
    checkpoint: Checkpoint | None
    changed_assets: tuple[str, ...]  # The cards and worlds that differ from the checkpoint's.


@dataclass(frozen=True)
class Committed:
    commit: Commit | None  # None for a turn that left only uncertainties.
    turn: int | None = None
    uncertainties: tuple[str, ...] = ()


class Inspection(Operations):
    """Only moderators may use these, and what they give may hold any secret."""

    async def request(self) -> Request:
        async with self._as_moderator() as table:
            reading_rights.check(table, reading_rights.files_in_play(table))
            last = table.prompts.last
            prompt = last or await prompting.request(table, table.scene())
            return Request(prompt, last is not None, table.traits.info.prompt_tokens)

    async def dissect(self) -> Dissection:
        """Gives the same request as `request` does, section by section."""
        async with self._as_moderator() as table:
            request, preset = await self.request(), table.presets.chosen
            model = table.traits.info.name
        about = (request.was_sent, model, request.limit, preset.prompts if preset else ())
        return await asyncio.to_thread(dissected, request.prompt, *about)

    async def model(self) -> ModelReport:
        async with self._as_moderator() as table:
            return ModelReport(table.traits.info, table.last_failure, _learnt(table))

    async def records(self) -> Records:
        async with self._as_moderator() as table:
            return records_of(table)

    async def commits(self, skip: int = 0, limit: int = 20) -> list[Committed]:
        """Gives the branch's commits and uncertainties, newest first. Play does not wait for it."""
        async with self._as_moderator() as table:
            story, kinds = table.current, ("finalized", "decided", "written")
            branch = replay.read_branch(table.services.database, story.id, story.head, kinds)
        found: list[Committed] = []
        async for entry in branch:
            body = entry.body
            if isinstance(body, Finalized) and (body.commit or body.uncertainties):
                found.append(Committed(body.commit, body.turn_number, body.uncertainties))
            elif isinstance(body, Decided | Written) and body.commit and not body.skipped:
                found.append(Committed(body.commit))
            if found and skip:
                found, skip = [], skip - 1
            if len(found) >= limit:
                break
        return found


def _learnt(table: ReadOnlyTable) -> tuple[Text, ...]:
    meter, backoff = table.services.meter, table.tool_backoff
    lessons = meter.endpoints[meter.chosen(table.options.model)].client.lessons
    learnt = [lesson.text for lesson in sorted(lessons.known_in(table.place.server), key=repr)]
    if not backoff.worth_offering:
        learnt.append(Text("model.tools_missed" if backoff.takes_tools else "model.tools_refused"))
    return tuple(learnt)


def records_of(table: ReadOnlyTable) -> Records:
    view, now = table.current.view, table.assets()
    then = view.checkpoint.assets if view.checkpoint else {}
    changed = tuple(key for key, digest in then.items() if now.get(key, digest) != digest)
    # Its records are frozen, so only their containers need copying.
    fields: dict[str, Any] = {name: copy(value) for name, value in vars(view.books).items()}
    fields["state"] = view.books.state.copy()
    return Records(Books(**fields), view.checkpoint, changed)
