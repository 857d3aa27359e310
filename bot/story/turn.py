"""The turn that a proposal is about."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from bot.story.audience import Audience
from bot.story.entries import Said
from bot.story.records import Change
from bot.story.rolls import Throw
from bot.story.roster import Roster
from bot.text.words import fold

_ONESELF = ("self", "assistant", "me", "i", "you", "我", "自己")


@dataclass(frozen=True)
class Turn:
    id: str
    number: int
    persona: str
    asked: tuple[Said, ...]
    reply: str
    nicknames: tuple[str, ...] = ()
    audience: Audience = None
    ruling: str = ""
    overheard: tuple[Said, ...] = ()  # Posts since the last reply that called nobody.
    others: Mapping[str, str] = field(default_factory=dict)  # The cast, by folded nickname.
    narrators: frozenset[str] = frozenset()  # Those who speak as the game master.
    counted: tuple[Change, ...] = ()  # What other personas have made of the same messages.
    slot: str = ""
    rolls: tuple[Throw, ...] = ()  # The reply's own.
    # Only a narrator has it, and may bring in minor characters. It takes a new one's name.
    id_for_minor: Callable[[str], str] | None = None
    # Says whether a script keeps these words of the reply from the channel.
    is_hidden: Callable[[str], bool] | None = None

    def observers(self, names: Iterable[str], roster: Roster) -> list[str]:
        """Spells out who knows a secret. A narrator knows all that it has told."""
        named = [self.spelled_out(name, roster) for name in names]
        return [*named, self.persona] if named and self.id_for_minor else named

    def spelled_out(self, name: str, roster: Roster) -> str:
        """Gives the id for a nickname, or for a word such as `self` or `user`."""
        word, speakers = fold(name), {said.speaker for said in self.asked}
        if roster.find(name):
            return name
        if word in (*_ONESELF, *map(fold, self.nicknames)):
            return self.persona
        if word in ("user", "player") and len(speakers) == 1:
            return speakers.pop()
        return self.others.get(word, name)
