"""Telling whose message a webhook has reposted, from the text and the time alone."""

import asyncio
import contextlib
import dataclasses
import time
from collections import deque
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache

from bot.chat import Incoming, Person, Upload
from bot.story.hashing import digest
from bot.story.roster import Roster
from bot.text.clean import one_line
from bot.text.words import is_boundary

_PAIRING_SECONDS = 5.0
_RENAMING_SECONDS = 75.0  # PluralKit allows a minute, and takes a while itself.
_EXPECTED_SECONDS = 3.0  # How long a reply waits for a repost that its tag has promised.
_TAG_LENGTH, _TAG_WORDS = 40, 3
_TAGS_A_PLAYER = 50
_MOST_EARLIER = 16  # Messages, and reposts, that a player may still have reposted anew.


class Tag(NamedTuple):
    """What marks a line as a character's. It is empty where all of a player's posts are."""

    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return f"{self.before} {self.after}".strip()

    def is_on(self, text: str) -> bool:
        ends = (len(self.before), len(text) - len(self.after))
        fits = text.startswith(self.before) and text.endswith(self.after) and ends[0] <= ends[1]
        return fits and all(is_boundary(text, end) for end in ends)

    def off(self, text: str) -> str:
        return text.strip().removeprefix(self.before).removesuffix(self.after).strip()


@dataclass(eq=False)
class Original:
    """A person's message, for as long as a repost may follow it."""

    message: Incoming
    unclaimed: str  # What has not been reposted. One message can hold several characters' lines.
    at: float = field(default_factory=time.monotonic)
    entry: str = ""
    admitted: bool | None = None  # None until it has been counted as a turn.
    guess: Tag | None = None  # It is in the story as the character who had this tag before.
    deleted: bool = False
    reposted: bool = False
    edited: bool = False  # Then `unclaimed` has its mentions and files spelled out.


class Reposts:
    """Keeps one channel's recent messages and its players' tags, in memory only."""

    def __init__(self, hold_seconds: float) -> None:
        self._hold = hold_seconds
        self._recent: dict[str, Original] = {}  # By message.
        self._characters: LRUCache[str, dict[Tag, Person]] = LRUCache(256)  # By account.
        self._earlier: deque[Original] = deque(maxlen=_MOST_EARLIER)
        self._reposts: deque[tuple[Original, Incoming]] = deque(maxlen=_MOST_EARLIER)
        self._change = asyncio.Event()
        self.held: dict[str, Original] = {}  # By entry: those whose reply waits.
        self._files: dict[tuple[str, int], str] = {}  # Digests, by name and size. Newest last.

    def note(self, message: Incoming) -> Original:
        self._drop_old()
        return self._recent.setdefault(message.id, Original(message, message.typed))

    def hold(self, original: Original) -> None:
        if self._hold:
            self.held[original.entry] = original

    def release(self, original: Original) -> None:
        self.held.pop(original.entry, None)
        self._change.set()

    def keep_only(self, waiting: Container[str]) -> None:
        """A message that was taken back, or left behind by a move, has no turn to settle it."""
        self.held = {entry: original for entry, original in self.held.items() if entry in waiting}

    def note_received(self, file: Upload, digest: str) -> None:
        if digest:
            earlier = list(self._files.items())[-_MOST_EARLIER:]
            self._files = dict([*earlier, ((file.name, file.size), digest)])

    def received(self, file: Upload) -> str | None:
        """Gives the digest of a recent file that this one is a repost of."""
        return self._files.get((file.name, file.size))

    def note_deletion(self, message_id: str) -> None:
        if original := self._recent.get(message_id):
            original.deleted = True

    def note_edit(self, message_id: str, text: str) -> None:
        """A tag that is edited into a message has it reposted too, however old it is."""
        earlier = (each for each in self._earlier if each.message.id == message_id)
        original = self._recent.get(message_id) or next(earlier, None)
        if original and not original.reposted:
            original.unclaimed, original.edited, original.at = text, True, time.monotonic()
            self._recent.pop(message_id, None)  # They are kept oldest first.
            self._recent[message_id] = original

    def forget(self) -> None:
        """All but the messages whose replies are held, which are yet to be settled."""
        self._characters.clear()
        self._recent.clear()
        self._earlier.clear()
        self._reposts.clear()
        self._files.clear()

    def unlearn(self, original: Original) -> None:
        if original.guess is not None:
            self._characters.get(original.message.author.id, {}).pop(original.guess, None)

    def expects(self, entry: str) -> bool:
        return entry in self.held and self.held[entry].guess is not None

    def seconds_left(self, entries: Iterable[str]) -> float:
        ends = (
            self.held[entry].at + max(self._hold, _EXPECTED_SECONDS * self.expects(entry))
            for entry in entries
            if entry in self.held
        )
        return max(max(ends, default=0) - time.monotonic(), 0)

    async def wait(self, entries: tuple[str, ...]) -> None:
        while seconds := self.seconds_left(entries):
            self._change.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._change.wait()

    def guess(self, message: Incoming) -> tuple[Tag, Incoming] | None:
        """The repost to come, if the player has used this tag before."""
        known = self._characters.get(message.author.id) if self._hold else None
        tags = [tag for tag in known or () if tag.is_on(message.typed.strip())]
        if not (known and tags):
            return None
        tag = max(tags, key=lambda tag: len(str(tag)))
        text, typed = tag.off(message.text), tag.off(message.typed)
        return tag, dataclasses.replace(message, author=known[tag], text=text, typed=typed)

    def pair(self, repost: Incoming, roster: Roster) -> tuple[Original, Incoming] | None:
        """Its original, and the repost as that player's character's."""
        self._drop_old()
        name = one_line(repost.author.name)

        def likelihood(match: tuple[Original, Tag]) -> tuple[bool, ...]:
            original, marks = match[0], str(match[1])
            is_theirs = bool(_character_named(name, original.message.author.id, roster))
            is_punctuated = not all(c.isalnum() or c.isspace() for c in marks)
            return is_theirs, original.deleted, is_punctuated, not marks

        tags = ((original, _tag(original, repost)) for original in self._recent.values())
        if not (matches := [(original, tag) for original, tag in tags if tag is not None]):
            return self._pair_renamed(repost, roster)
        original, tag = max(matches, key=likelihood)
        original.unclaimed = original.unclaimed.replace(_words(original, repost), "\n", 1)
        if not original.reposted:
            self._reposts.append((original, repost))
        message = original.message
        # The name finds a character who has several tags, and the tag one who has been renamed.
        speaker = _character_named(name, message.author.id, roster)
        speaker = speaker or f"{message.author.id}/{digest(str(tag).casefold() or name)[:8]}"
        character = Person(speaker, name)
        known = self._characters.setdefault(message.author.id, {})
        if tag in known or len(known) < _TAGS_A_PLAYER:
            known[tag] = character
        # A webhook cannot reply to a message, so only the original says what was quoted.
        return original, dataclasses.replace(repost, author=character, quote=message.quote)

    def _pair_renamed(self, repost: Incoming, roster: Roster) -> tuple[Original, Incoming] | None:
        """`pk;reproxy` has the same webhook post the same words again, under another name."""
        hook, name = repost.author.id.partition("/")[0], one_line(repost.author.name)
        for original, earlier in reversed(self._reposts):
            is_same = earlier.text == repost.text and earlier.author.id.startswith(f"{hook}/")
            is_in_time = time.monotonic() - original.at < _RENAMING_SECONDS
            if is_same and is_in_time and earlier.author != repost.author:
                self._reposts.remove((original, earlier))
                self._reposts.append((original, repost))
                original.reposted = False  # This one takes the entry over in its turn.
                account, quote = original.message.author.id, original.message.quote
                speaker = _character_named(name, account, roster) or f"{account}/{digest(name)[:8]}"
                character = Person(speaker, name)
                return original, dataclasses.replace(repost, author=character, quote=quote)
        return None

    def _drop_old(self) -> None:
        oldest = time.monotonic() - _PAIRING_SECONDS
        while self._recent and (first := next(iter(self._recent.values()))).at < oldest:
            del self._recent[first.message.id]
            self._earlier.append(first)
            if first.guess is None:  # A guess stays until its turn has settled it.
                self.held.pop(first.entry, None)


def _character_named(name: str, account: str, roster: Roster) -> str | None:
    named = (subject for subject, member in roster.members.items() if member.name == name)
    return next((subject for subject in named if subject.startswith(f"{account}/")), None)


def _words(original: Original, repost: Incoming) -> str:
    return (repost.text if original.edited else repost.typed).strip()


def _tag(original: Original, repost: Incoming) -> Tag | None:
    """What stands around the reposted words on their lines, if it is short enough for a tag."""
    text, words = original.unclaimed, _words(original, repost)
    if not words:  # Only a mention or a file.
        files, message = repost.text.strip(), original.message
        same = message.mentions_bot if repost.mentions_bot else files and files in message.text
        return _short(Tag(text.strip())) if same and not original.reposted else None
    start = text.rfind(words)
    end = start + len(words)
    if start < 0 or not (is_boundary(text, start) and is_boundary(text, end)):
        return None
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    return _short(Tag(before.strip(), after.strip()))


def _short(tag: Tag) -> Tag | None:
    marks = str(tag)
    return tag if len(marks) <= _TAG_LENGTH and len(marks.split()) <= _TAG_WORDS else None
