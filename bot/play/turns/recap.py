"""Telling one player what they have missed. Nothing of it is stored."""

import logging
from collections.abc import Sequence

from bot.i18n import Language, Text
from bot.llm.model import ModelError
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import Job
from bot.play.turns.scheduler import Lane
from bot.prompt import summaries, transcript
from bot.story.accounts import account_of
from bot.text import tokens

log = logging.getLogger(__name__)

_MOST_TOKENS = 600  # It is read on a phone.
_MOST_NAMES = 8  # An account may post as many proxied characters.


class RecapJob(Job[str]):
    """Is given only what its reader may know, and no card, lore or summary of a persona's."""

    lane = Lane.RECAP

    def __init__(
        self,
        table: ReadOnlyTable,
        reader: str,
        name: str,
        events: Sequence[str],
        talk: Sequence[str],
        language: Language,
    ) -> None:
        self._talk = "\n".join(talk)
        material = Text("scene.recap_material", events="\n".join(events) or "—", talk=self._talk)
        members = table.current.view.roster.members
        played = tuple(each.label for key, each in members.items() if account_of(key) == reader)
        key = "scene.recap_plays" if played else "scene.recap_newcomer"
        rules = Text("scene.recap_rules", who=Text(key, name=name, names=played[-_MOST_NAMES:]))
        self._request = transcript.task(rules, material, language)
        self._model = table.model("recap", [reader])
        self.text = ""

    async def run(self) -> str:
        text = (await self._model.complete(self._request)).text.strip()
        if fault := summaries.fault(text, "", self._talk):
            raise ModelError("no_summary", fault)
        return tokens.clip(text, _MOST_TOKENS)

    async def commit(self, table: Table, result: str) -> None:
        self.text = result

    async def fail(self, table: Table, error: ModelError) -> None:
        log.warning("%s: no recap: %s", table.place.channel, error)
        table.note_failure(error.advice, error.detail)
