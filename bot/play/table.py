"""One channel's lock, and every way in which its holder can change the story or its settings."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from pydantic import JsonValue

from bot.chat import Outgoing, Place, Platform
from bot.i18n import Text
from bot.options import Option, StoredSettings
from bot.play import uploads
from bot.play.read_only import ReadOnlyTable
from bot.play.services import Services
from bot.play.subscribers import Topic, topics_of
from bot.play.turns.alarm import Alarm
from bot.storage import channels, deleting, ledger, outbox, posts, replay
from bot.storage.branches import Move
from bot.storage.changes import Changes, Setting, StoryWrite, Witnesses
from bot.storage.database import Transaction
from bot.storage.ledger import Story
from bot.storage.outbox import Letter
from bot.story.entries import Body, CorruptStory


class Table(ReadOnlyTable):
    """Is what `open` yields. A function that takes one is called with the lock held."""

    def __init__(
        self,
        services: Services,
        platform: Platform,
        place: Place,
        server: StoredSettings,
        wake: Callable[[ReadOnlyTable], None] = lambda _: None,
        alarm: Alarm | None = None,
    ) -> None:
        super().__init__(services, platform, place, server, wake, alarm)
        self._lock = asyncio.Lock()
        self._holder: asyncio.Task[Any] | None = None
        self._is_stale = True  # Memory may differ from the database, and must be read again.
        self._gathering: StoryWrite | None = None
        self._is_finishing = False
        self._seated: set[str] = set()

    @asynccontextmanager
    async def open(self) -> AsyncIterator["Table"]:
        """A task that has the lock may open the table again. None holds it across a model call."""
        if self.is_held:
            yield self
            return
        await self._lock.acquire()
        self._holder = asyncio.current_task()
        try:
            if self._is_stale:
                await uploads.fetch(self.library)
                await self.services.database.run(self._load)
            for persona in self.story.view.cast.seats if self.story else ():
                await self.read_worlds(self.persona(persona))
            yield self
        finally:
            if self.is_held:
                self._holder = None
                self._lock.release()

    @property
    def is_held(self) -> bool:
        return self._holder is not None and self._holder is asyncio.current_task()

    async def commit(self, changes: Changes) -> bool:
        """Saves the changes, and puts their letters in line. Gives False for a repeated event."""
        if self._gathering:
            self._gathering.apply_now(changes)
            self._apply_settings(changes)
            return True
        refusal = None
        if (changes.adds_entries or changes.move) and not self._is_finishing:
            refusal = await self.services.meter.quota.refusal(self.place)
        if refusal and changes.adds_entries:
            raise refusal
        write = self._new_write()
        write.changes, write.refusal = [changes], refusal
        return await self._save(write)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Lets work that has been paid for be saved, even if the quota has been reached since."""
        self._is_finishing = True
        try:
            yield
        finally:
            self._is_finishing = False

    @asynccontextmanager
    async def together(self) -> AsyncIterator[None]:
        """Makes one transaction of all that the block commits, which must not move the head.

        Each commit is whole by itself, so those before a fault in the block are still saved.
        """
        self._gathering = write = self._new_write()
        try:
            yield
        finally:
            self._gathering = None
            if write.changes:
                await self._save(write)

    async def record(
        self,
        *bodies: Body,
        letters: Sequence[Letter] = (),
        receipt: str | None = None,
        audience: Witnesses = "present",
        checkpoint: bool = False,
        rewind: Move | None = None,
    ) -> bool:
        """Is the short way to commit entries with the letters that they call for."""
        return await self.commit(
            Changes(receipt, (), rewind, (), bodies, audience, checkpoint, letters)
        )

    async def announce(self, text: Text) -> None:
        """Tells the channel of what was done away from it. The notice outlasts a restart."""
        await self.record(letters=[Letter(Outgoing(self.place, self.words(text)))])

    async def choose(self, option: Option, value: JsonValue) -> None:
        """None goes back to the default."""
        await self.keep(
            self.server if option.level == "server" else self.channel, option.name, value
        )
        self.publish("settings")

    async def keep(self, choices: StoredSettings, key: str, value: JsonValue) -> None:
        if self._gathering:
            await self.commit(Changes(settings=[Setting(choices.scope, key, value)]))
        else:
            await self.services.database.briefly(channels.write_setting, choices.scope, key, value)
            choices.set(key, value)

    def seat_of(self, player: str) -> list[Setting]:
        """Gives what notes, once, that someone plays here, so that a private chat can find it."""
        is_known = self.place.private or channels.player_scope(player) in self._seated
        return [] if is_known else [Setting(*channels.seat(player, self.place))]

    async def begin_story(self, title: str = "") -> None:
        await self.services.meter.quota.require(self.place)
        story = Story(title=title, active=self.story.active if self.story else True)

        def write(transaction: Transaction) -> None:
            ledger.create(transaction, self.place, story)
            channels.bind(transaction, self.place, story.id)

        await self.services.database.run(write)
        self._switch_to(story)

    async def resume_story(self, story_id: str, on_display: bool = False) -> None:
        """`on_display` is for a copy of the story whose replies the channel is showing."""

        def write(transaction: Transaction) -> Story:
            channels.bind(transaction, self.place, story_id)
            if not on_display:
                posts.forget(transaction, self.place.channel)
            if self.story:  # `/rp off` is about the channel, whichever story it plays.
                ledger.set_active(transaction, story_id, self.story.active)
            return replay.load(transaction, story_id, self.services.history_tokens)

        self._switch_to(await self.services.database.run(write))

    async def delete_story(self, story_id: str) -> None:
        """If it is the one being played, the channel is left with none."""

        def write(transaction: Transaction) -> bool:
            if is_played := channels.story_id(transaction, self.place.channel) == story_id:
                posts.forget(transaction, self.place.channel)
            deleting.delete(transaction, story_id)
            return is_played

        if await self.services.database.run(write):
            self._switch_to(None)

    async def set_active(self, active: bool) -> None:
        if self.story and self.story.active != active:
            await self.services.database.run(ledger.set_active, self.story.id, active)
            self.story.active = active
            self.turns.interrupt()
            self.publish("story")

    def _new_write(self) -> StoryWrite:
        assert self.story and self.is_held
        tokens = self.services.history_tokens
        return StoryWrite(self.place.channel, self.story, tokens, self.assets)

    async def _save(self, write: StoryWrite) -> bool:
        database, quota = self.services.database, self.services.meter.quota
        self._mark_letters(write)
        write.measures = self.place.server if quota.is_low(self.place) else None
        try:
            saved = await (database.briefly if write.is_brief else database.run)(write)
        except BaseException as error:
            # A cancelled transaction goes on, so it may yet begin.
            self._is_stale |= write.has_begun or isinstance(error, asyncio.CancelledError)
            raise
        self._story = write.story
        if write.size:
            quota.note_size(self.place, write.size)
        else:
            quota.note_entries(self.place, write.entries_added)
        for changes in saved:
            self._apply_settings(changes)
            self.letters.extend(changes.letters)
        if self.services.subscribers:
            self.publish(*(topic for changes in saved for topic in _topics(changes)))
        return bool(saved)

    def _mark_letters(self, write: StoryWrite) -> None:
        """New posts that go out at once are saved as begun, which spares each a transaction."""
        letters = [] if self.letters else [n for each in write.changes for n in each.letters]
        for letter in letters:
            if not (letter.replaces or letter.reader or letter.progress.ids):
                letter.progress.saved_mark = self.platform.mark(letter.message)

    def _apply_settings(self, changes: Changes) -> None:
        stores = {each.scope: each for each in (self.server, self.channel, self.memo)}
        for scope, key, value in changes.settings:
            if scope in stores:
                stores[scope].set(key, value)
            else:
                self._seated.add(scope)

    def _switch_to(self, story: Story | None) -> None:
        self.turns.begin_another_story()
        self._story, self._damage = story, None
        self.prompts.forget_story()
        self.reposts.forget()  # Erasure comes this way too.
        self.publish("story")

    def _load(self, transaction: Transaction) -> None:
        for choices in (self.server, self.channel, self.memo):
            # The server's are shared, and another channel may be changing them now.
            if not (choices is self.server and choices.loaded):
                choices.load(channels.read_settings(transaction, choices.scope))
        story_id = channels.story_id(transaction, self.place.channel)
        tokens = self.services.history_tokens
        try:
            self._story = replay.load(transaction, story_id, tokens) if story_id else None
        except CorruptStory as error:  # Kept, so that a new story can still be started here.
            self._story, self._damage = None, error
        if not self._is_loaded:
            self.letters.extend(outbox.unsent(transaction, self.place.channel))
        self._is_loaded, self._is_stale = True, False


def _topics(changes: Changes) -> list[Topic]:
    topics = list(topics_of((*changes.bodies, *(entry.body for entry in changes.carried))))
    return [*topics, "story"] if changes.move else topics
