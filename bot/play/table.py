"""One channel's game: its story, its settings, and the one lock that orders all changes."""

import asyncio
import dataclasses
import math
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import JsonValue
from sqlalchemy import Connection

from bot.chat import Outgoing, Person, Place, Platform, Voice
from bot.i18n import Language, Text, UserError, render
from bot.library.persona import Persona, default_persona
from bot.metering.account import Account
from bot.metering.metered import MeteredModel
from bot.play import options, uploads
from bot.play.manners.exchanges import Exchanges
from bot.play.manners.reposts import Reposts
from bot.play.options import Choices, Option, Options
from bot.play.pace import Pace
from bot.play.prompting.prompt import Prompt
from bot.play.prompting.scene import Memo, Scene
from bot.play.services import Services, Traits
from bot.storage import channels, ledger, outbox, posts, replay
from bot.storage.database import StorageError
from bot.storage.ledger import HeadMoved, Story
from bot.storage.outbox import Letter
from bot.story.accounts import account_of
from bot.story.audience import Audience
from bot.story.entries import Body, CorruptStory, Replied, Said

_REPEAT_NOTICE_MS = 10 * 60 * 1000


@dataclass(frozen=True)
class Failure:
    at: int
    advice: Text
    detail: str = ""


@dataclass(frozen=True)
class Redo:
    """A request to write the last reply again or, with `extend`, to go on with it."""

    by: Person
    hint: str = ""
    extend: bool = False


class Table:
    def __init__(
        self, services: Services, platform: Platform, place: Place, server: Choices
    ) -> None:
        self.services = services
        self.platform = platform
        self.place = place
        self.server = server
        self.library = uploads.library_of(services.library, services.database, place.server)
        self.channel = Choices(f"channel:{place.channel}")
        self.memo = Choices(f"memo:{place.channel}")  # The last listing, a pause and the like.
        self.wake: Callable[[Table], None] = lambda _: None  # Starts sending; the stage sets it.
        self.story: Story | None = None
        self.damage: CorruptStory | None = None
        self.letters: deque[Letter] = deque()
        self.due = False  # Someone has addressed her since the last turn began.
        self.redo: Redo | None = None
        self.answering: tuple[str, ...] = ()  # The messages that `writing` is a reply to.
        self.no_summary_before = 0  # A turn number.
        self.admitted = ""  # The last message to be counted as a turn.
        self.stalled: dict[str, str] = {}  # Personas, with the call that each failed on.
        self.seated: set[str] = set()  # Players whom `seats` has noted.
        self.windows: dict[str, int] = {}  # When each persona's last prompt began.
        self.whisperers: dict[str, asyncio.Future[Replied | Text]] = {}  # By their message.
        self.writing: asyncio.Future[Any] | None = None
        self.murmur: asyncio.Future[None] | None = None  # Her words after a silence.
        self.unasked: set[str] = set()  # Waiting messages that she answers of her own accord.
        self.reposts = Reposts(platform.capabilities.proxy_hold or 0)
        self.exchanges = Exchanges()
        self.pace = Pace()
        self.last_prompt: Prompt | None = None
        self.last_failure: Failure | None = None
        self._rendered: Memo = {}
        self._told: dict[str, int] = {}
        self._lock = asyncio.Lock()
        self.loaded = False
        self._stale = True

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Hold this to read or change the story. Never hold it across a model call."""
        async with self._lock:
            if self._stale:
                await uploads.fetch(self.library)
                await self.services.database.run(self._load)
            for persona in self.story.view.cast.seats if self.story else ():
                await self.read_worlds(self.persona(persona))
            yield

    @asynccontextmanager
    async def aside(self) -> AsyncIterator[None]:
        """Lets go of the open table, for a command that has to wait for something slow."""
        self._lock.release()
        try:
            yield
        finally:
            await asyncio.shield(self._lock.acquire())

    async def read_worlds(self, persona: Persona) -> None:
        """A large book takes seconds to read the first time, and other channels must not wait."""
        attached = self.story.view.worlds if self.story else ()
        if not self.library.has_read(persona, attached):
            await asyncio.to_thread(self.library.worlds_of, persona, attached)

    @property
    def playing(self) -> bool:
        return bool(self.story and self.story.active and self.story.view.lead)

    @property
    def paused(self) -> bool:
        until = self.memo.values.get("paused_until")  # 0 is until further notice.
        return isinstance(until, int) and not 0 < until <= ledger.now()

    @property
    def pause_notice(self) -> Text:
        if isinstance(until := self.memo.values.get("paused_until"), int) and until:
            return Text("manners.paused_for", minutes=math.ceil((until - ledger.now()) / 60_000))
        return Text("manners.paused")

    async def admit(self, person: Person) -> None:
        """Counts a turn that a command asks for, or says why there can be none."""
        if self.paused:
            raise UserError(self.pause_notice.key, **self.pause_notice.arguments)
        await self.services.meter.admit(self.place, person.id)

    def keeps_talking_to(self, person: Person) -> bool:
        """False for what seems to be another bot. It goes off with the players' rate limit."""
        limited = person.may_be_bot and self.services.settings.limits.player_turns_per_minute
        if not limited or self.exchanges.goes_on(person.id):
            return True
        self.tell_once(Text("manners.exchange_ended"))
        return False

    @property
    def options(self) -> Options:
        return options.resolve(self.services.settings, self.card, self.server, self.channel)

    @property
    def language(self) -> Language:
        return options.resolve(self.services.settings, None, self.server).language

    @property
    def card(self) -> Persona | None:
        lead = self.story.view.lead if self.story else None
        return self.library.persona(lead.persona, self.language) if lead else None

    def language_for(self, prefers_chinese: bool) -> Language:
        """A person's own preference counts until the server has chosen."""
        return "zh" if prefers_chinese and "language" not in self.server.values else self.language

    def check_intact(self) -> None:
        if self.damage:
            raise CorruptStory(*self.damage.args)

    @property
    def current(self) -> Story:
        """The story, for work that needs one with a lead. Anything else is refused."""
        self.check_intact()
        if not (self.story and self.story.view.lead):
            raise UserError("play.nobody_here")
        return self.story

    def persona(self, persona_id: str) -> Persona:
        """While her card is missing, the built-in persona stands in under her name."""
        return self.library.persona(persona_id, self.language) or dataclasses.replace(
            default_persona(self.language),
            id=persona_id,
            name=self.current.view.roster.label(persona_id),
        )

    def scene(self, persona: Persona | str | None = None) -> Scene:
        """The lead's, unless another is given."""
        if not isinstance(persona, Persona):
            persona = self.persona(persona or self.current.view.cast.founders[0])
        story = self.story
        assert story
        traits, has_joined = self.traits, persona.id not in story.view.cast.founders
        return Scene(
            self.place,
            story.id,
            story.view,
            persona,
            self.library.worlds_of(persona, story.view.worlds),
            self.library.skills_of(persona),
            options.resolve(self.services.settings, persona, self.server, self.channel),
            traits.info,
            traits.state_mode == "inline" and traits.habit.worth_offering,
            memo=self._rendered,
            seed=ledger.new_id(),
            introductions={
                other: self.persona(other).description
                for other in (story.view.cast.present if has_joined else ())
            },
        )

    @property
    def traits(self) -> Traits:
        return self.services.traits(str(self.channel.values.get("model", "")))

    def model(self, purpose: str, players: Iterable[str] = ()) -> MeteredModel:
        """The channel's choice, with its calls counted against the channel and these players."""
        payers = tuple(map(account_of, players))
        account = Account(self.place.server, self.place.channel, payers, purpose)
        return self.services.meter.model(account, self.options.model, self.options.preset)

    def is_moderator(self, person: Person) -> bool:
        by_role = self.options.moderator_role in person.roles
        return not person.bot and (self.place.private or person.moderator or by_role)

    def letter(self, persona: Persona, text: str = "", reply_to: str | None = None) -> Letter:
        return Letter(Outgoing(self.place, text, Voice(persona.name, persona.avatar), reply_to))

    def words(self, text: object, language: Language | None = None) -> str:
        """Renders a notice in this platform's own terms."""
        language, platform = language or self.language, self.platform
        return platform.spelled(render(text, language, platform.capabilities.groups), language)

    def tell(self, text: Text, language: Language | None = None) -> None:
        notice = Outgoing(self.place, self.words(text, language))
        self.letters.append(Letter(notice, fleeting=True))
        self.wake(self)

    def tell_once(self, text: Text, language: Language | None = None) -> None:
        """For what would otherwise be said after every message."""
        if self.is_news(text.key):
            self.tell(text, language)

    def is_news(self, key: str) -> bool:
        """Tells whether this notice may be given now, and notes that it has been."""
        if is_due := ledger.now() - self._told.get(key, 0) > _REPEAT_NOTICE_MS:
            self._told[key] = ledger.now()
        return is_due

    def answer_whisperers(self, messages: Iterable[str], answer: Replied | Text) -> None:
        for message in messages:
            if (listener := self.whisperers.pop(message, None)) and not listener.done():
                listener.set_result(answer)

    def may_tell_again(self, *keys: str) -> None:
        """With no keys, anything may be."""
        for key in keys or list(self._told):
            self._told.pop(key, None)

    def interrupt(self) -> None:
        """Abandons the reply that is being written, and any that was to follow."""
        self.cancel_writing()
        self.due = False
        if self.murmur:
            self.murmur.cancel()
        self.answer_whisperers(list(self.whisperers), Text("cast.whisper_waits"))

    def cancel_writing(self) -> None:
        """What the cancelled call was for is taken up afresh, from the story as it then stands."""
        self.redo = None
        if self.writing:
            self.writing.cancel()
            self.writing, self.due = None, True

    async def record(
        self,
        *bodies: Body,
        letters: Sequence[Letter] = (),
        receipt: str | None = None,
        audience: Audience | Literal["present"] = "present",
        checkpoint: bool = False,
        rewind: Callable[[Connection, Story], Story] | None = None,
    ) -> bool:
        """Appends entries, with the letters they call for. False for an event seen before.

        `rewind` first moves the head, in the same transaction.
        """

        def append(connection: Connection, story: Story) -> None:
            for body in bodies:
                witnesses = story.view.cast.audience if audience == "present" else audience
                ledger.append(connection, story, body, audience=witnesses)
            if checkpoint or story.view.checkpoint_due:
                ledger.checkpoint(connection, story, self.assets())

        def write(connection: Connection) -> bool:
            if receipt and not channels.first_receipt(connection, self.place.channel, receipt):
                return False
            assert self.story
            self._stale = True  # Until the commit, the view in memory is ahead of the database.
            try:
                self.story = rewind(connection, self.story) if rewind else self.story
                append(connection, self.story)
            except HeadMoved:
                # Talk can follow whatever the other process wrote; a commit was judged without it.
                if rewind or not all(isinstance(body, Said | Replied) for body in bodies):
                    raise StorageError("setup.database_failed", reason="another writer") from None
                self.story = self._replay(connection, self.story.id)
                append(connection, self.story)
            for letter in letters:
                outbox.put(connection, letter)
            return True

        database = self.services.database
        is_brief = not (rewind or checkpoint or (self.story and self.story.view.checkpoint_due))
        written = await (database.briefly if is_brief else database.run)(write)
        self._stale = False
        if written:
            self.letters.extend(letters)
        return written

    def assets(self) -> dict[str, str]:
        """A digest of each persona's card, and of her worlds."""
        assert self.story
        view, digests = self.story.view, dict[str, str]()
        for persona in view.cast.seats:
            if card := self.library.persona(persona, self.language):
                worlds = self.library.worlds_of(card, view.worlds)
                digests |= {f"world:{world.id}": world.digest for world in worlds}
                digests[f"persona:{card.id}"] = card.digest
        return digests

    async def begin_story(self, title: str = "") -> None:
        story = Story(title=title, active=self.story.active if self.story else True)

        def write(connection: Connection) -> None:
            ledger.create(connection, self.place, story)
            channels.bind(connection, self.place, story.id)

        await self.services.database.run(write)
        self._switch_to(story)

    async def resume_story(self, story_id: str, on_display: bool = False) -> None:
        """`on_display` is for a copy of the story whose replies the channel is showing."""

        def write(connection: Connection) -> Story:
            channels.bind(connection, self.place, story_id)
            if not on_display:
                posts.forget(connection, self.place.channel)
            if self.story:  # `/rp off` is about the channel, whichever story it plays.
                ledger.set_active(connection, story_id, self.story.active)
            return self._replay(connection, story_id)

        self._switch_to(await self.services.database.run(write))

    async def set_active(self, active: bool) -> None:
        if self.story and self.story.active != active:
            await self.services.database.run(ledger.set_active, self.story.id, active)
            self.story.active = active
            self.interrupt()

    async def choose(self, option: Option, value: JsonValue) -> None:
        """None goes back to the default."""
        await self.keep(
            self.server if option.level == "server" else self.channel, option.name, value
        )

    async def keep(self, choices: Choices, key: str, value: JsonValue) -> None:
        await self.services.database.briefly(channels.write_setting, choices.scope, key, value)
        choices.values[key] = value
        if value is None:
            del choices.values[key]

    def _replay(self, connection: Connection, story_id: str) -> Story:
        return replay.load(connection, story_id, self.services.history_tokens)

    def _switch_to(self, story: Story) -> None:
        self.interrupt()
        self.story, self.damage, self.last_prompt = story, None, None
        self.no_summary_before, self.windows, self._rendered = 0, {}, {}
        self.reposts.forget()  # Erasure comes this way too.

    def _load(self, connection: Connection) -> None:
        for choices in (self.server, self.channel, self.memo):
            # The server's are shared, and another channel may be changing them now.
            if not (choices is self.server and choices.loaded):
                choices.values = channels.read_settings(connection, choices.scope)
                choices.loaded = True
        story_id = channels.story_id(connection, self.place.channel)
        try:
            self.story = self._replay(connection, story_id) if story_id else None
        except CorruptStory as error:  # Kept, so that a new story can still be started here.
            self.story, self.damage = None, error
        if not self.loaded:
            self.letters.extend(outbox.unsent(connection, self.place.channel))
        self.loaded, self._stale = True, False
