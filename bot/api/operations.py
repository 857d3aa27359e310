"""What every operation begins with: who is asking, where, and whether they may."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import get_args

from bot.chat import Person, Place
from bot.i18n import Language, NotAllowed, Text, UserError
from bot.play.facts.describe import safe
from bot.play.read_only import ReadOnlyTable
from bot.play.stage import Stage
from bot.play.table import Table
from bot.story.audience import Witness, player
from bot.story.roster import plain_name
from bot.story.targets import Refused

OPERATOR = Person("api:operator", "Operator", moderator=True)


@dataclass(frozen=True)
class Operations:
    """Is one group of operations, as one person may use them in one channel."""

    _stage: Stage
    _place: Place
    _person: Person
    _chosen_language: Language | None = None

    def _as_anyone(self) -> AbstractAsyncContextManager[Table]:
        return self._stage.at(self._place)

    @asynccontextmanager
    async def _as_moderator(self) -> AsyncIterator[Table]:
        async with self._stage.at(self._place) as table:
            if not table.is_moderator(self._person):
                raise NotAllowed("command.needs_moderator")
            yield table

    async def _for_slow_work(self) -> ReadOnlyTable:
        """Lets a moderator go on without the lock, so that play does not wait."""
        async with self._as_moderator() as table:
            return table

    @property
    def _language(self) -> Language:
        return self._chosen_language or self._stage.language_at(self._place)

    def _reader(self, table: ReadOnlyTable) -> Witness:
        reads_minds = table.options.open_minds or table.is_moderator(self._person)
        return player(self._person.id, reads_minds=reads_minds)

    def _player_name(self, table: ReadOnlyTable) -> str:
        return player_name(table, self._person)


def require_operator(person: Person) -> None:
    if person.id != OPERATOR.id:
        raise NotAllowed("configuration.needs_operator")


def check_choice(value: object, choices: object) -> None:
    """Raises ValueError for a value that is not one of a `Literal`'s."""
    if value not in get_args(choices):
        raise ValueError(f"{value!r} is not one of {get_args(choices)}")


def player_name(table: ReadOnlyTable, person: Person) -> str:
    character = table.story.view.characters.get(person.id) if table.story else None
    return (character and character.name) or plain_name(person.name)


def everyone_at(table: ReadOnlyTable) -> Witness:
    """Gives the reader whose knowledge may be shown to the whole channel."""
    return player(reads_minds=table.options.open_minds)


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    """Puts the validator's refusal of what a person wrote into words for them."""
    try:
        yield
    except Refused as refusal:
        reason = Text(f"issue.{refusal.code}", detail=safe(refusal.detail))
        raise UserError("json.refused", reason=reason) from None
