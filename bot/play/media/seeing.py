"""Having the pictures of a turn described, once each, before the turn is answered."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace

from bot.i18n import Language, Text
from bot.llm.model import Message, ModelError, Picture
from bot.metering.metered import MeteredModel
from bot.metering.refusal import LimitReached
from bot.play.media import amending
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import Job
from bot.prompt import sights, summaries
from bot.prompt.scene import Scene
from bot.storage import media as stored
from bot.story import media
from bot.story.entries import Said
from bot.story.view import View
from bot.text import tokens
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_TOLD = "told_pictures_unseen"  # A flag in the memo.
_MOST_TOKENS = 250
_AS_ROUND = str.maketrans("[]", "()")  # A description stands within square ones.

Outcomes = dict[str, str | ModelError]  # By digest.


async def prepare(table: Table) -> "SeeingJob | None":
    """Gives None unless the reply that is due is asked about a picture that has no description.

    Each call has one try, so that a model that cannot describe does not hold the reply up.
    """
    if table.paused or table.turns.redo or not table.playing:
        return None
    view = table.current.view
    if not (persona := table.turns.next_speaker(view)):
        return None
    asked = view.asked_of(persona)
    if all(table.turns.is_unasked(line.entry.id) for line in asked):
        return None
    in_view = sights.asked_about(view, persona, asked, bool(table.options.wait_for))
    found = [each for each in in_view if not each.description]
    digests = list(dict.fromkeys(each.digest for each in found))
    if not (found and table.turns.first_look(asked[-1].entry.id, digests)):
        return None
    if not (describer := _describer(table)):
        if not table.memo.values.get(_TOLD) and sights.are_open(asked):
            await table.keep(table.memo, _TOLD, True)
            table.tell(Text("media.cannot_see"))
        return None
    known = _described_before(view, digests)
    wanted = await _read(table, [digest for digest in digests if digest not in known])
    players = [line.body.speaker for line in asked]
    most = table.services.settings.limits.calls_per_turn
    allowance = table.turns.allowance_for(asked[-1].entry.id, most)
    model = table.model("seeing", players, allowance, choice=describer)
    entries = [each.entry_id for each in found]
    language, is_open = table.persona(persona).language, sights.are_open(asked)
    return SeeingJob(table, model, wanted, known, entries, language, is_open)


async def with_pictures(table: Table, scene: Scene) -> Scene:
    """Shows a model that can see the pictures that its reply is asked about."""
    asked, by_rounds = [] if scene.unasked else scene.answering, bool(scene.options.wait_for)
    found = sights.asked_about(scene.view, scene.persona.id, asked, by_rounds)
    if not found:
        return scene
    digests = list(dict.fromkeys(each.digest for each in found))[: sights.most_for(scene.model)]
    shown = await _read(table, digests[::-1])
    is_blind = any(not (each.description or each.digest in shown) for each in found)
    return replace(scene, sights=tuple(shown.values()), misses_a_picture=is_blind)


class SeeingJob(Job[Outcomes]):
    def __init__(
        self,
        table: ReadOnlyTable,
        model: MeteredModel,
        wanted: dict[str, Picture],
        known: dict[str, str],
        entries: Sequence[str],
        language: Language,
        is_open: bool,
    ) -> None:
        self._table, self._model, self._wanted, self._known = table, model, wanted, known
        self._entries, self._language, self._is_open = entries, language, is_open

    async def run(self) -> Outcomes:
        outcomes = await asyncio.gather(*map(self._describe, self._wanted.values()))
        return dict(zip(self._wanted, outcomes, strict=True))

    def showing(self) -> AbstractAsyncContextManager[object]:
        return self._table.platform.typing(self._table.place) if self._is_open else nullcontext()

    async def commit(self, table: Table, result: Outcomes) -> None:
        known = self._known | {key: text for key, text in result.items() if isinstance(text, str)}
        for entry_id in dict.fromkeys(self._entries):
            if (line := amending.line_of(table, entry_id)) and isinstance(said := line.body, Said):
                described = media.with_descriptions(said.media, known)
                await amending.amend(table, line, said.model_copy(update={"media": described}))
        for error in result.values():
            if isinstance(error, ModelError):
                await self.fail(table, error)

    async def fail(self, table: Table, error: ModelError) -> None:
        if isinstance(error, LimitReached):  # The reply meets the same limit, and says so.
            return
        log.warning("%s: a picture was not described: %s", table.place.channel, error)
        table.note_failure(error.advice, error.detail)
        if self._is_open:
            table.tell_once(Text("media.not_described"))

    async def _describe(self, picture: Picture) -> str | ModelError:
        """The request has the picture alone, so no secret can find its way into the answer."""
        request = Message("user", Text("media.describe").render(self._language), (picture,))
        try:
            text = (await self._model.look([request])).text
        except ModelError as error:
            return error
        if fault := summaries.fault(text, "", ""):
            return ModelError("declined", f"the description was not kept: {fault}")
        return tokens.clip(one_line(text, 4000).translate(_AS_ROUND), _MOST_TOKENS)


def _describer(table: ReadOnlyTable) -> str | None:
    """Gives the operator's choice, or else the channel's own model, or else any that can see."""
    services = table.services
    choices = (services.meter.chosen(table.options.model), *services.meter.endpoints)
    seeing = (name for name in choices if services.traits(name).info.vision)
    return services.settings.describer or next(seeing, None)


def _described_before(view: View, digests: Sequence[str]) -> dict[str, str]:
    earlier = (each for line in reversed(view.history) for each in line.body.media)
    return {m.digest: m.description for m in earlier if m.description and m.digest in digests}


async def _read(table: ReadOnlyTable, digests: Sequence[str]) -> dict[str, Picture]:
    run, server = table.services.database.run, table.place.server
    found = {digest: await run(stored.get, server, digest) for digest in digests}
    return {digest: Picture(*content) for digest, content in found.items() if content}
