"""Saving what has happened in a channel, all of it or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from pydantic import JsonValue
from sqlalchemy import Connection

from bot.storage import branches, channels, ledger, media, outbox, replay, sizes
from bot.storage.branches import Move
from bot.storage.database import StorageError, Work
from bot.storage.ledger import HeadMoved, Story
from bot.storage.outbox import Letter
from bot.story.audience import Audience
from bot.story.entries import Body, Entry, Replied, Said

Witnesses = Audience | Literal["present"]  # Those present are whoever is there for each entry.


class Setting(NamedTuple):
    scope: str
    key: str
    value: JsonValue  # None removes it.


@dataclass(frozen=True)
class Changes:
    """Its fields are saved in this order."""

    receipt: str | None = None  # An event's id. If it has been seen before, nothing is saved.
    work: Sequence[Work] = ()  # It may raise, and so refuse the rest.
    move: Move | None = None
    carried: Sequence[Entry] = ()  # These keep their own ids, times and audiences.
    bodies: Sequence[Body] = ()
    audience: Witnesses = "present"
    checkpoint: bool = False
    letters: Sequence[Letter] = ()
    settings: Sequence[Setting] = ()

    @property
    def adds_entries(self) -> bool:
        """A move may add some too, which shows only once it is made."""
        return bool(self.bodies or self.carried or self.checkpoint)

    @property
    def is_only_talk(self) -> bool:
        """Talk can follow whatever another process wrote. A commit was judged without that."""
        is_talk = all(isinstance(body, Said | Replied) for body in self.bodies)
        return is_talk and not (self.move or self.carried)


@dataclass
class StoryWrite:
    """Is one transaction on a channel's story, which it changes in memory too."""

    channel: str
    story: Story
    history_tokens: int
    assets: Callable[[Story], dict[str, str]]
    changes: list[Changes] = field(default_factory=list)
    refusal: Exception | None = None  # Is raised if the write turns out to add an entry.
    measures: str | None = None  # A server, whose `size` is read once the rest is written.
    size: sizes.Size | None = None
    has_begun: bool = False  # From then until the commit, memory is ahead of the database.
    _ahead: list[list[Entry]] = field(default_factory=list)  # For each of the first changes.
    _stored_at: ledger.Position | None = None

    def __post_init__(self) -> None:
        self._first_length = self.story.length

    @property
    def entries_added(self) -> int:
        return self.story.length - self._first_length

    @property
    def is_brief(self) -> bool:
        is_long = any(each.move or each.checkpoint for each in self.changes)
        return not (is_long or self.measures or self.story.view.checkpoint_due)

    def apply_now(self, changes: Changes) -> None:
        """Shows plain entries in the story at once, so that later ones can be made from them."""
        assert not (changes.receipt or changes.move or changes.carried)
        self._stored_at, self.has_begun = self._stored_at or self.story.position, True
        self._ahead.append(self._advance(changes))
        self.changes.append(changes)

    def __call__(self, connection: Connection) -> list[Changes]:
        """Gives the changes that were saved."""
        for each in self.changes:
            if each.receipt and not channels.first_receipt(connection, self.channel, each.receipt):
                return []
            for work in each.work:
                work(connection)
        self.has_begun, saved = True, self.changes
        try:
            self._append(connection)
        except HeadMoved:
            saved = self._append_after_another(connection)
        if self.refusal and self.entries_added:
            raise self.refusal
        if self.story.view.checkpoint_due or any(each.checkpoint for each in saved):
            ledger.checkpoint(connection, self.story, self.assets(self.story))
        for each in saved:
            for body in each.bodies:
                media.claim(connection, self.story.id, body)
            for letter in each.letters:
                outbox.put(connection, letter)
            for setting in each.settings:
                channels.write_setting(connection, *setting)
        if self.measures:
            self.size = sizes.of_server(connection, self.measures)
        return saved

    def _append(self, connection: Connection) -> None:
        if self._stored_at and any(self._ahead):
            entries = [entry for group in self._ahead for entry in group]
            ledger.store(connection, self.story, self._stored_at, entries)
        for each in self.changes[len(self._ahead) :]:
            self.story = each.move(connection, self.story) if each.move else self.story
            branches.carry_over(connection, self.story, each.carried)
            self._append_bodies(connection, each)

    def _append_after_another(self, connection: Connection) -> list[Changes]:
        talk = list(takewhile(lambda each: each.is_only_talk, self.changes))
        if not talk:
            raise StorageError("setup.database_failed", reason="another writer") from None
        self.story = replay.load(connection, self.story.id, self.history_tokens)
        for each in talk:
            self._append_bodies(connection, each)
        return talk

    def _append_bodies(self, connection: Connection, changes: Changes) -> None:
        if changes.bodies:
            stored_at = self.story.position
            ledger.store(connection, self.story, stored_at, self._advance(changes))

    def _advance(self, changes: Changes) -> list[Entry]:
        cast, chosen = self.story.view.cast, changes.audience
        return [
            ledger.advance(self.story, body, cast.audience if chosen == "present" else chosen)
            for body in changes.bodies
        ]
