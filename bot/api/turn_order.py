"""Keeping turns and rounds, as in a fight."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.api.operations import Operations
from bot.chat import Outgoing
from bot.i18n import NotAllowed, Text, UserError
from bot.library import dice_notation
from bot.play import casting, pings
from bot.play.facts import describe
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.rolling import Roller
from bot.storage.outbox import Letter
from bot.story import amounts, turn_order
from bot.story.accounts import account_of, narrates
from bot.story.audience import is_open, is_player, player
from bot.story.entries import Introduced, Ordered, Rank, Said
from bot.story.rolls import Throw
from bot.story.roster import plain_name
from bot.story.view import View
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

_MODIFIERS = ("initiative", "init", "先攻")
_MOST_NAME = 40
_LATELY = 40  # Messages.


@dataclass(frozen=True)
class Entrant:
    name: str
    score: str = ""  # A number, a formula such as `d20+dex`, or `roll` for the usual roll.


@dataclass(frozen=True)
class Standing:
    name: str
    score: float | None
    subject: str  # Empty for someone who is only a name in the order.
    gauge: amounts.Gauge | None  # The first among its conditions that all players know.


@dataclass(frozen=True)
class Order:
    standings: tuple[Standing, ...] = ()  # Empty while no order is kept.
    now: int = 0  # The place of the one whose turn it is.
    round: int = 0
    rolls: tuple[Throw, ...] = ()  # Thrown by this operation. Showing them is left to the caller.

    @property
    def mark(self) -> str:
        """Names the turn that is being taken."""
        return f"{self.round}.{self.now}"


class TurnOrder(Operations):
    """The whole table knows the order. It tells the model whose turn it is, and bars nobody."""

    async def show(self) -> Order:
        async with self._as_anyone() as table:
            return _described(table.current.view)

    async def add(self, entrants: Sequence[Entrant]) -> Order:
        """Begins an order, or adds to it. Someone who is in it already takes the new score."""
        async with self._as_moderator() as table:
            return await _enter(table, entrants)

    async def roll_for_all(self) -> Order:
        """Rolls for those in the order who have no score or, with no order, for the whole scene."""
        async with self._as_moderator() as table:
            view = table.current.view
            if view.order:
                names = [
                    each.name or each.subject for each in view.order.ranks if each.score is None
                ]
            else:
                names = _lately_playing(table)
            if not names:
                raise UserError("order.nobody_to_roll")
            return await _enter(table, [Entrant(name, "roll") for name in names])

    async def join(self, score: str = "roll") -> Order:
        """Enters the asker. Only a moderator can change a score afterwards."""
        async with self._as_anyone() as table:
            view, me = table.current.view, self._person
            if not table.playing:
                raise UserError("branch.is_off", id=table.scene().persona.id)
            ranks = view.order.ranks if view.order else ()
            own = (r for r in ranks if turn_order.subject_of(r, view.roster) == me.id)
            if any(rank.score is not None for rank in own) and not table.is_moderator(me):
                raise NotAllowed("order.has_joined")
            if me.id not in view.roster.members:
                await table.record(Introduced(speaker=me.id, account_name=one_line(me.name)))
            return await _enter(table, [Entrant(me.id, score or "roll")])

    async def remove(self, name: str) -> Order:
        async with self._as_moderator() as table:
            order, view = _kept(table), table.current.view
            keys = [turn_order.key_of(rank, view.roster) for rank in order.ranks]
            wanted = fold(name) if fold(name) in keys else view.roster.identify(name)
            if wanted not in keys:
                hint = suggestion(name, (each.name for each in _described(view).standings))
                raise UserError("order.not_in_it", name=describe.safe(name, _MOST_NAME), hint=hint)
            return await _record(table, turn_order.without(order, keys.index(wanted)))

    async def next(self, ending: str = "") -> Order:
        """A player may end their own turn and, if they are in the order, one that no player has.

        With an `Order.mark`, only that turn is ended, so two who end it together skip nobody.
        """
        async with self._as_anyone() as table:
            order, roster = _kept(table), table.current.view.roster
            if ending and ending != _described(table.current.view).mark:
                raise UserError("order.moved_on")
            accounts = [account_of(turn_order.subject_of(rank, roster)) for rank in order.ranks]
            holder, me = accounts[order.now], self._person
            is_allowed = holder == me.id or (me.id in accounts and not is_player(holder))
            if not (is_allowed or table.is_moderator(me)):
                name = describe.safe(turn_order.name_of(order.ranks[order.now], roster))
                raise NotAllowed("order.not_your_turn", name=name)
            return await _record(table, turn_order.stepped(order, 1))

    async def back(self) -> Order:
        async with self._as_moderator() as table:
            if (earlier := turn_order.stepped(_kept(table), -1)).round < 1:
                raise UserError("order.at_the_start")
            return await _record(table, earlier)

    async def end(self) -> int:
        """Gives the round that it ended in."""
        async with self._as_moderator() as table:
            last = _kept(table).round
            await _record(table, Ordered())
            return last

    async def ping_me(self, wanted: bool | None = None) -> bool:
        """Sets whether the asker is pinged here when their turn comes. None turns it over."""
        async with self._as_anyone() as table:
            if wanted is None:
                wanted = self._person.id not in pings.wanted_by(table)
            if wanted and not table.platform.capabilities.pings:
                raise UserError("order.cannot_ping")
            await pings.choose(table, self._person.id, wanted)
            return wanted


def _kept(table: ReadOnlyTable) -> Ordered:
    if not (order := table.current.view.order):
        raise UserError("order.none", examples=Text("guide.example_scene_order"))
    return order


def _lately_playing(table: ReadOnlyTable) -> list[str]:
    """Gives the players who have lately posted openly, and the characters in the scene."""
    view = table.current.view
    lately = (line.body for line in view.history[-_LATELY:] if is_open(line.entry.audience))
    posts = (body for body in lately if isinstance(body, Said))
    players = (said.speaker for said in posts if not narrates(view, said, table.place.private))
    personas = (each for each in view.cast.present if not table.persona(each).narrator)
    return list(dict.fromkeys((*players, *personas)))


async def _enter(table: Table, entrants: Sequence[Entrant]) -> Order:
    view = table.current.view
    if not 0 < len(entrants) <= turn_order.MAX_RANKS:
        raise UserError("order.too_many", most=turn_order.MAX_RANKS)
    ranks: dict[str, Rank] = {}
    thrown: list[Throw] = []
    for entrant in entrants:
        rank, throws = _ranked(view, entrant)
        if (key := turn_order.key_of(rank, view.roster)) in ranks:
            raise UserError("order.twice", name=describe.safe(entrant.name, _MOST_NAME))
        ranks[key] = rank
        thrown += throws
    order = turn_order.with_ranks(view.order, list(ranks.values()), view.roster)
    if len(order.ranks) > turn_order.MAX_RANKS:
        raise UserError("order.too_many", most=turn_order.MAX_RANKS)
    await casting.keep_minors(table, *ranks)
    return await _record(table, order, thrown)


def _ranked(view: View, entrant: Entrant) -> tuple[Rank, list[Throw]]:
    """A part of a name will do only for a player or a persona: `Goblin` is not `Goblin King`."""
    roster, name = view.roster, plain_name(entrant.name)[:_MOST_NAME]
    partly = roster.identify(entrant.name) or ""
    subject = roster.find(entrant.name) or (
        partly if is_player(partly) or partly in view.cast.seats else ""
    )
    rank = Rank(subject=subject, name="" if subject else name)
    if not entrant.score or (score := amounts.number_in(entrant.score)) is not None:
        return rank.model_copy(update={"score": score if entrant.score else None}), []
    roller = Roller(subject, turn_order.name_of(rank, roster), view.books.state)
    formula = dice_notation.read(_usual_roll(roller) if entrant.score == "roll" else entrant.score)
    if formula.repeats > 1:
        raise UserError("order.one_roll")
    throws = roller.roll(formula)
    return rank.model_copy(update={"score": throws[0].total}), throws


def _usual_roll(roller: Roller) -> str:
    return "1d20" + next((f"+{name}" for name in _MODIFIERS if roller.has(name)), "")


async def _record(table: Table, order: Ordered, thrown: Sequence[Throw] = ()) -> Order:
    """Saves the order, with a ping if the turn has come to someone who wants one."""
    view, letters = table.current.view, []
    if order.ranks and _turn_in(order, view) != (view.order and _turn_in(view.order, view)):
        rank = order.ranks[order.now]
        account = account_of(turn_order.subject_of(rank, view.roster))
        if account in pings.wanted_by(table):
            name = describe.safe(turn_order.name_of(rank, view.roster))
            text = table.words(Text("order.ping", name=name))
            letters.append(Letter(Outgoing(table.place, text, ping=account)))
    await table.record(order, letters=letters)
    return _described(table.current.view, thrown)


def _turn_in(order: Ordered, view: View) -> tuple[int, str]:
    return order.round, turn_order.key_of(order.ranks[order.now], view.roster)


def _described(view: View, thrown: Sequence[Throw] = ()) -> Order:
    if not (order := view.order):
        return Order()
    known, standings = view.books.state.known_to(player()).subjects, []
    for rank in order.ranks:
        subject = turn_order.subject_of(rank, view.roster)
        facts = known.get(subject, {})
        conditions = (fact.value for path, fact in facts.items() if path.startswith("/conditions/"))
        gauge = next(filter(None, map(amounts.gauge_in, conditions)), None)
        standings.append(
            Standing(turn_order.name_of(rank, view.roster), rank.score, subject, gauge)
        )
    return Order(tuple(standings), order.now, order.round, tuple(thrown))
