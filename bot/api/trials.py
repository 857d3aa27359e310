"""Trying a persona in a chat, and a world on a sentence, apart from every story."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bot.api import reading_rights
from bot.api.shelves import InLibrary
from bot.i18n import NotAllowed, Text, UserError
from bot.library.editor.entries import Entries, key_of
from bot.library.editor.forms import Gone
from bot.library.lore.records import Hit
from bot.library.lore.shortfall import reasons_for
from bot.library.persona import DEFAULT_ID, Persona
from bot.llm.model import ModelError
from bot.metering.refusal import LimitReached
from bot.play.intake.understanding import MAX_MESSAGE
from bot.play.read_only import ReadOnlyTable
from bot.play.trial import TrialTable
from bot.prompt.builder import Prompt
from bot.text import tokens
from bot.text.clean import clean, one_line
from bot.text.words import fold

log = logging.getLogger(__name__)

MAX_LINES = 200  # Of one chat.
_MOST_VERDICTS = 100


@dataclass(frozen=True)
class Verdict:
    """Says what became of one entry, and why."""

    world: str
    world_name: str
    key: str  # Its address within that world.
    name: str
    is_sent: bool
    cause: Text | None  # What called for it, if anything did.
    outcome: Text
    tokens: int
    excerpt: str


@dataclass(frozen=True)
class LoreReport:
    verdicts: list[Verdict]  # The first hundred: those that the words fired, then the others.
    sent: int
    left_out: int
    tokens: int  # Of the entries that are sent.
    prompt_tokens: int
    asked_about: Verdict | None = None


@dataclass(frozen=True)
class TrialLine:
    name: str
    text: str
    is_reply: bool
    lore: LoreReport | None = None  # For a reply that the model wrote.


class TrialChat:
    """Is a conversation that lives as long as this object. An edit shows in its next reply."""

    def __init__(
        self, table: TrialTable, speaker: str, check: Callable[[], Coroutine[Any, Any, object]]
    ) -> None:
        self.lines: list[TrialLine] = []
        self.greeting = 1  # The number of the one that it began with.
        self._table, self._speaker, self._check = table, speaker, check
        self._last_turn: tuple[int, int, str] | None = None  # What it began with, and its words.
        self._is_writing = False

    @property
    def preset(self) -> str:
        return self._table.presets.chosen_id

    @property
    def can_retry(self) -> bool:
        return self._last_turn is not None

    async def say(self, text: str) -> None:
        """Adds the words and their reply. If there is no reply, it adds neither."""
        if not (text := clean(text).strip()):
            raise UserError("editor.say_something")
        if len(text) > MAX_MESSAGE:
            raise UserError("editor.too_long", most=MAX_MESSAGE, length=len(text))
        if len(self.lines) >= MAX_LINES:
            raise UserError("editor.chat_full", most=MAX_LINES)
        await self._turn(self._table.length, len(self.lines), text)

    async def retry(self) -> None:
        """Writes the last reply again. If that fails, the old one stays."""
        if not self._last_turn:
            raise UserError("editor.say_something")
        await self._turn(*self._last_turn)

    async def _turn(self, entries: int, lines: int, text: str) -> None:
        table = self._table
        with self._alone(), table.rewound(entries):
            await self._check()
            if not table.has_model:
                raise UserError("editor.no_model")
            await table.hear(text)
            try:
                reply, prompt = await table.answer()
            except ModelError as error:
                if not isinstance(error, LimitReached):  # The advice is for the operator.
                    advice = error.advice.render("en")
                    log.warning("%s: no trial reply: %s (%s)", table.place.server, advice, error)
                raise UserError("editor.no_reply", advice=error.advice) from None
        lore = _report(prompt) if _may_read_lore(table) else None
        answer = TrialLine(table.scene().persona.name, reply, True, lore)
        self.lines[lines:] = [TrialLine(self._speaker, text, False), answer]
        self._last_turn = entries, lines, text

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if self._is_writing:
            raise UserError("editor.still_writing")
        self._is_writing = True
        try:
            yield
        finally:
            self._is_writing = False


class Trials(InLibrary):
    async def chat(self, persona: str, greeting: int = 1, preset: str = "") -> TrialChat:
        """Begins with one of the card's greetings. Each reply counts as a turn of the asker's."""
        real = await self._for_slow_work()
        if preset and fold(preset) not in real.library.names("preset"):
            raise Gone("editor.gone")
        table, card = TrialTable(real, self._person, preset), await self._card(real, persona)
        await table.seat(card)
        chat = TrialChat(table, self._person.name, self._may_spend)
        if card.greetings:
            chat.greeting = min(max(greeting, 1), len(card.greetings))
            text = await table.greet(chat.greeting - 1)
            chat.lines.append(TrialLine(card.name, text, True))
        return chat

    async def lore(
        self, text: str, world: str = "", persona: str = "", entry: str = ""
    ) -> LoreReport:
        """Says which entries a story's first message would fire. No model is called.

        The persona, by default the narrator, brings its own worlds and budgets. `entry` is the key
        of one of the world's entries, which is reported on even if nothing calls for it.
        """
        real = await self._for_slow_work()
        if len(text) > MAX_MESSAGE:
            raise UserError("editor.too_long", most=MAX_MESSAGE, length=len(text))
        card = await self._card(real, persona or DEFAULT_ID)
        book = await asyncio.to_thread(real.library.find_world, world) if world else None
        table = TrialTable(real, self._person)
        await table.seat(card, (book.id,) if book else ())
        reading_rights.check(table, reading_rights.files_in_play(table))
        await table.hear(text)
        prompt = await table.prompt()

        def report() -> LoreReport:
            if not (book and entry):
                return _report(prompt)
            asked = Entries(real.library, book).entry(entry)
            return _report(prompt, prompt.system.lore.verdict(book, asked))

        return await asyncio.to_thread(report)

    async def _card(self, table: ReadOnlyTable, persona: str) -> Persona:
        return await asyncio.to_thread(table.library.find, persona, self._language)

    async def _may_spend(self) -> None:
        table = await self._for_slow_work()
        if not (self._is_shared or table.services.meter.allows(table.place, self._person.id)):
            raise NotAllowed("cast.not_served")


def _may_read_lore(table: ReadOnlyTable) -> bool:
    return reading_rights.may_read(table, reading_rights.files_in_play(table))


def _report(prompt: Prompt, asked: Hit | None = None) -> LoreReport:
    hits = prompt.system.lore.hits
    sent = [hit for hit in hits if _is_sent(hit)]
    first = sorted(hits, key=lambda hit: (hit.cause == "constant", not _is_sent(hit)))
    return LoreReport(
        list(map(_verdict, first[:_MOST_VERDICTS])),
        len(sent),
        len(hits) - len(sent),
        sum(tokens.estimate(hit.text) for hit in sent),
        prompt.size,
        _verdict(asked) if asked else None,
    )


def _is_sent(hit: Hit) -> bool:
    return hit.outcome == "included" and bool(hit.text)


def _verdict(hit: Hit) -> Verdict:
    world, entry = hit.world, hit.entry
    return Verdict(
        fold(world.id),
        world.name,
        key_of(world, entry.file),
        entry.name,
        _is_sent(hit),
        *reasons_for(hit),
        tokens.estimate(hit.text),
        one_line(hit.text[:600], 240),
    )
