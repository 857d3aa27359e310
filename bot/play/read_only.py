"""One channel's game, as far as it can be used without its lock."""

import asyncio
import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from bot import clock, options
from bot.chat import Outgoing, Person, Place, Platform, Voice
from bot.i18n import Language, Text, UserError, render
from bot.library.persona import Persona, default_persona
from bot.library.presets import Preset
from bot.library.scripts import Script
from bot.metering.account import Account, Allowance
from bot.metering.metered import MeteredModel
from bot.options import Options, StoredSettings
from bot.play import uploads
from bot.play.delivery.queue import SendQueue
from bot.play.intake.bot_loops import BotLoopGuard
from bot.play.intake.pace import Pace
from bot.play.intake.reposts import Reposts
from bot.play.presets import ChannelPresets
from bot.play.scripts import ChannelScripts
from bot.play.services import ModelProfile, Services
from bot.play.subscribers import Changed, Topic
from bot.play.turns.alarm import Alarm
from bot.play.turns.prompts import PromptMemory, ToolBackoff
from bot.play.turns.scheduler import TurnScheduler
from bot.prompt.scene import Scene
from bot.storage import ledger
from bot.storage.ledger import Story
from bot.storage.outbox import Letter
from bot.story.accounts import account_of
from bot.story.entries import CorruptStory
from bot.story.simulation.records import NARRATOR
from bot.text.html.layout import Fold
from bot.text.markup import as_spoiler

if TYPE_CHECKING:
    from bot.play.table import Table

PAUSED_UNTIL = "paused_until"  # A time in the memo, where 0 is until further notice.


@dataclass(frozen=True)
class Failure:
    at: int
    advice: Text
    detail: str = ""


class ReadOnlyTable(ABC):
    """Cannot change the story or its settings. Only what `open` yields has the methods for that."""

    def __init__(
        self,
        services: Services,
        platform: Platform,
        place: Place,
        server: StoredSettings,
        wake: Callable[["ReadOnlyTable"], None] = lambda _: None,
        alarm: Alarm | None = None,
    ) -> None:
        """`wake` starts whatever the table has to send or to write."""
        self.services = services
        self.platform = platform
        self.library = uploads.library_at(services.library, services.database, place)
        self.server = server
        self.channel = StoredSettings(f"channel:{place.channel}")
        self.memo = StoredSettings(f"memo:{place.channel}")  # A pause, review numbers and the like.
        self.presets = ChannelPresets(services.settings, self.library, self.channel)
        self.scripts = ChannelScripts(self.library, self.channel, self.presets)
        self.turns = TurnScheduler(alarm)
        self.prompts = PromptMemory()
        self.letters = SendQueue()
        self.reposts = Reposts(platform.capabilities.proxy_hold or 0)
        self.bot_loops = BotLoopGuard()
        self.pace = Pace()
        self._place = place
        self._wake = wake
        self._story: Story | None = None
        self._damage: CorruptStory | None = None
        self._is_loaded = False
        self._last_failure: Failure | None = None
        self._options: tuple[tuple[int, int], Persona | None, Options] | None = None

    @abstractmethod
    def open(self) -> AbstractAsyncContextManager["Table"]:
        """Takes the lock, and yields the table that can be changed."""

    @property
    @abstractmethod
    def is_held(self) -> bool:
        """Tells whether the current task has the lock."""

    @property
    def place(self) -> Place:
        return self._place

    @property
    def story(self) -> Story | None:
        return self._story

    @property
    def damage(self) -> CorruptStory | None:
        return self._damage

    @property
    def loaded(self) -> bool:
        return self._is_loaded

    @property
    def last_failure(self) -> Failure | None:
        return self._last_failure

    def note_failure(self, advice: Text, detail: str = "") -> None:
        self._last_failure = Failure(clock.now(), advice, detail)

    def forget_failure(self) -> None:
        self._last_failure = None

    def follow_place(self, place: Place) -> None:
        """A channel may be renamed, or heard by another account. Its server and privacy stay."""
        name, account = place.name or self._place.name, place.account or self._place.account
        if (name, account) != (self._place.name, self._place.account):
            self._place = dataclasses.replace(self._place, name=name, account=account)

    def publish(self, *topics: Topic) -> None:
        if topics:
            story_id = self.story.id if self.story else None
            self.services.subscribers.publish(Changed(self.place, story_id, frozenset(topics)))

    def wake(self) -> None:
        self._wake(self)

    @property
    def playing(self) -> bool:
        return bool(self.story and self.story.active and self.story.view.lead)

    @property
    def paused(self) -> bool:
        until = self.memo.values.get(PAUSED_UNTIL)
        return isinstance(until, int) and not 0 < until <= clock.now()

    @property
    def pause_notice(self) -> Text:
        if isinstance(until := self.memo.values.get(PAUSED_UNTIL), int) and until:
            return Text("manners.paused_for", minutes=math.ceil((until - clock.now()) / 60_000))
        return Text("manners.paused")

    @property
    def options(self) -> Options:
        versions, card, kept = (self.server.version, self.channel.version), self.card, self._options
        if not (kept and kept[0] == versions and kept[1] is card):
            self._options = kept = versions, card, self.options_for(card)
        return kept[2]

    def options_for(self, persona: Persona | None) -> Options:
        return options.resolve(self.services.settings, persona, self.server, self.channel)

    @property
    def language(self) -> Language:
        chosen = self.server.values.get("language", self.services.settings.language)
        return "zh" if chosen == "zh" else "en"

    def language_for(self, prefers_chinese: bool) -> Language:
        """A person's own preference counts until the server has chosen."""
        return "zh" if prefers_chinese and "language" not in self.server.values else self.language

    def is_moderator(self, person: Person) -> bool:
        by_role = self.options.moderator_role in person.roles
        return not person.bot and (self.place.private or person.moderator or by_role)

    def check_intact(self) -> None:
        if self.damage:
            raise CorruptStory(*self.damage.args)

    @property
    def current(self) -> Story:
        """Gives the story, for work that needs one with a lead. Anything else is refused."""
        self.check_intact()
        if not (self.story and self.story.view.lead):
            raise UserError("play.nobody_here")
        return self.story

    @property
    def card(self) -> Persona | None:
        lead = self.story.view.lead if self.story else None
        return self.library.persona(lead.persona, self.language) if lead else None

    def persona(self, persona_id: str) -> Persona:
        """While a card is missing, the built-in persona stands in under its name."""
        return self.library.persona(persona_id, self.language) or dataclasses.replace(
            default_persona(self.language),
            id=persona_id,
            name=self.current.view.roster.label(persona_id),
            nicknames=(),
            narrator=False,
        )

    async def read_worlds(self, persona: Persona) -> None:
        """A large book takes seconds to read the first time, and other channels must not wait."""
        attached = self.story.view.worlds if self.story else ()
        if not self.library.has_read(persona, attached):
            await asyncio.to_thread(self.library.worlds_of, persona, attached)
        await self.presets.read()
        await self.scripts.read(persona)

    def assets(self, story: Story | None = None) -> dict[str, str]:
        """Gives a digest of each persona's card, and of its worlds."""
        story, digests = story or self.story, dict[str, str]()
        assert story
        for persona in story.view.cast.seats:
            if card := self.library.persona(persona, self.language):
                worlds = self.library.worlds_of(card, story.view.worlds)
                digests |= {f"world:{world.id}": world.digest for world in worlds}
                digests[f"persona:{card.id}"] = card.digest
        return digests

    def scene(self, persona: Persona | str | None = None) -> Scene:
        """Gives what a persona's prompt is made from: the lead's, unless another is named."""
        if not isinstance(persona, Persona):
            persona = self.persona(persona or self.current.view.cast.founders[0])
        story, extensions = self.story, self.services.extensions
        assert story
        has_joined = persona.id not in story.view.cast.founders
        chosen = self.options if persona is self.card else self.options_for(persona)
        able = self.platform.capabilities
        scene = Scene(
            self.place,
            story.id,
            story.view,
            persona,
            self.library.worlds_of(persona, story.view.worlds),
            self.library.skills_of(persona),
            chosen,
            self.presets.narrowed(self.traits.info),
            self.traits.state_mode == "inline" and self.tool_backoff.worth_offering,
            memo=self.prompts.rendered,
            seed=ledger.new_id(),
            introductions={
                other: self.persona(other).description
                for other in (story.view.cast.present if has_joined else ())
            },
            filters=extensions.filters,
            macros=extensions.macros,
            scripts=self.scripts_in_force(persona),
            stopped_scripts=self.scripts.stopped,
            fold=self.fold,
            preset=self.presets.chosen,
            unasked_tokens=self.services.settings.recall.unasked_tokens,
            pictures=chosen.pictures if able.pictures else "never",
            faces=able.faces if chosen.faces else (),
        )
        return dataclasses.replace(scene, offers_tool=False) if scene.keeps_values else scene

    def scripts_in_force(self, *others: Persona) -> dict[str, tuple[Script, ...]]:
        """Gives the regex scripts of the cast and of these others, for each who has any."""
        seats = self.story.view.cast.seats if self.story else ()
        personas = (*map(self.persona, seats), *others)
        return {each.id: scripts for each in personas if (scripts := self.scripts.of(each))}

    @property
    def may_read_operators_library(self) -> bool:
        """In a private chat everyone is a moderator, and may only play with it."""
        is_trusted = not self.place.private or self.platform.capabilities.local_files
        return is_trusted or self.services.settings.limits.open_library_in_private

    @property
    def traits(self) -> ModelProfile:
        return self.services.traits(self.options.model)

    @property
    def tool_backoff(self) -> ToolBackoff:
        return self.prompts.backoff(self.services.meter.chosen(self.options.model))

    def model(
        self,
        purpose: str,
        players: Iterable[str] = (),
        allowance: Allowance | None = None,
        preset: Preset | None = None,
        choice: str | None = None,
    ) -> MeteredModel:
        """Gives the channel's choice, with its calls counted against it and these players.

        Without the `allowance` of a turn that is under way, its calls make a turn of their own.
        An imported `preset` is for prose alone, since its samplers would spoil facts and summaries.
        """
        payers = tuple(map(account_of, players))
        allowance = allowance or Allowance(self.services.settings.limits.calls_per_turn)
        account = Account.at(self.place, payers, purpose, allowance=allowance)
        if choice:  # The channel's way of sampling was chosen for its own model.
            return self.services.meter.model(account, choice)
        samplers = preset.samplers if preset else None
        return self.services.meter.model(account, self.options.model, self.options.preset, samplers)

    def letter(self, persona: Persona, text: str = "", reply_to: str | None = None) -> Letter:
        others = self.story.view.cast.seats.keys() - {persona.id} if self.story else ()
        narrates = persona.narrator or persona.id == NARRATOR
        voice = Voice(persona.name, persona.avatar, among_others=bool(others) and not narrates)
        return Letter(Outgoing(self.place, text, voice, reply_to))

    def words(self, text: object, language: Language | None = None) -> str:
        """Renders a notice in this platform's own terms."""
        return _worded(self.platform, language or self.language, text)

    @property
    def fold(self) -> Fold:
        """Shows a closed `<details>`. Where there are no spoilers, a command opens it."""
        if self.platform.capabilities.spoilers:
            return as_spoiler
        return partial(_as_a_hint, self.platform, self.language)

    def send(self, letter: Letter) -> None:
        """Puts a letter in line that no change to the story goes with."""
        self.letters.append(letter)
        self.wake()

    def tell(self, text: Text, language: Language | None = None) -> None:
        self.send(Letter(Outgoing(self.place, self.words(text, language)), fleeting=True))

    def tell_once(self, text: Text, language: Language | None = None) -> None:
        """Gives a notice that would otherwise follow every message."""
        if self.letters.claim_notice(text.key):
            self.tell(text, language)

    def may_tell_again(self, *keys: str) -> None:
        self.letters.forget_notices(*keys)


def _worded(platform: Platform, language: Language, text: object) -> str:
    return platform.spelled(render(text, language, platform.capabilities.groups), language)


def _as_a_hint(platform: Platform, language: Language, summary: str, _content: str) -> str:
    how = _worded(platform, language, Text("scripts.how_to_unfold"))
    return Text("scripts.folded", summary=summary or "…", how=how).render(language)
