"""Play by post: a reply or a tick waits until the other players have posted, or the time is up.

Who is missing and since when both follow from the ledger, so a wait rewinds and outlasts a restart.
The memo notes only that the channel has been told of one.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from pydantic import JsonValue

from bot import clock
from bot.chat import Outgoing
from bot.i18n import Text
from bot.options import EVERYONE
from bot.play import pings
from bot.play.facts import describe
from bot.play.read_only import PAUSED_UNTIL, ReadOnlyTable
from bot.play.table import Table
from bot.settings import times
from bot.storage import cards
from bot.storage.outbox import Letter
from bot.story.accounts import account_of, character_of, is_cue, narrates
from bot.story.audience import is_open
from bot.story.entries import Said
from bot.story.view import Line, View

_TOLD = "waiting"
_MISSED_ROUNDS = 2  # After so many, nobody waits for a player until they post again.
_MOST_LINES = 400
_MOST_NAMED = 12


async def holds_reply(table: Table, speaker: str) -> bool:
    """Tells whether a persona's reply must wait. If so, the table will be looked at again."""
    if table.options.wait_for:
        view = table.current.view
        first = next(line for line in view.asked_of(speaker) if view.heard(line).text)
        if not is_open(first.entry.audience):
            return False
        calls = {n.entry.id: n for n in next(_rounds(view)) if n.entry.id in view.waiting}
        is_cued = any(is_cue(line.body) for line in calls.values())
        # A call that is not among them is of a round which another persona's reply has ended.
        if first.entry.id in calls and not (is_cued or all(map(table.turns.is_unasked, calls))):
            return await holds(table, min(line.entry.at for line in calls.values()))
    await end(table)
    return False


async def holds(table: Table, since: int) -> bool:
    """Tells whether a round that began at `since` still waits, and lets the channel know."""
    missing = awaited(table)
    until = since + _patience(table) * 1000 if missing else 0
    if until <= clock.now():
        await end(table)
        return False
    table.turns.wait_for_players(until)
    told: JsonValue = [since, len(missing), table.options.wait_for]
    if (before := table.memo.values.get(_TOLD)) != told:
        await table.keep(table.memo, _TOLD, told)
        _show(table, table.words(_notice(table, missing, (until - clock.now()) / 1000)))
        if before is None:
            _ping(table, missing)
    return True


async def end(table: Table) -> None:
    table.turns.stop_waiting()
    if is_waiting(table):
        await table.keep(table.memo, _TOLD, None)
        if table.platform.capabilities.edits:
            _show(table, "")


def awaited(table: ReadOnlyTable) -> list[str]:
    """Gives the players whom the present round lacks."""
    view = table.current.view
    return _yet_to_act(view) if view.simulation.running else _yet_to_post(view, table.place.private)


def is_waiting(table: ReadOnlyTable) -> bool:
    return _TOLD in table.memo.values


def look_again(table: ReadOnlyTable) -> None:
    """Follows every event, since a post, a deletion, a rewind or a setting may end a wait."""
    if not (is_waiting(table) and table.playing):
        return
    if not table.paused:
        table.turns.request_reply()
    elif isinstance(until := table.memo.values[PAUSED_UNTIL], int) and until:
        table.turns.wait_for_players(until)


def whispered_to(table: ReadOnlyTable) -> str | None:
    """Gives a persona who has a whisper to answer. Whispers wait for no round."""
    view = table.current.view
    able = table.turns.able_to_speak(view)
    return next((persona for persona in able if view.asked_of(persona, whispers_only=True)), None)


def _patience(table: ReadOnlyTable) -> float:
    """Gives seconds. Without the channel's own choice, only a simulation waits."""
    if not (chosen := table.options.wait_for):
        return table.services.settings.simulation.wait_seconds
    return math.inf if chosen == EVERYONE else times.seconds_in(chosen)


def _rounds(view: View) -> Iterator[list[Line]]:
    """Gives the open posts since the last reply, and then those before each earlier one.

    A reply to a cue alone parts no two rounds, since nobody had a turn to miss.
    """
    posts, is_present = list[Line](), True
    for line in islice(reversed(view.history), _MOST_LINES):
        if not is_open(line.entry.audience):
            continue
        if isinstance(line.body, Said):
            if view.heard(line).text:
                posts.append(line)
        elif line.body.answers and (is_present or any(map(_is_call, posts))):
            yield posts
            posts, is_present = [], False
    yield posts


def _is_call(line: Line) -> bool:
    return isinstance(said := line.body, Said) and said.addressed and not is_cue(said)


def _yet_to_act(view: View) -> list[str]:
    actions = (line.body for line in view.asking if is_open(line.entry.audience))
    acted = {action.speaker for action in actions}
    return [player for player in view.simulation.awaited if player not in acted]


def _yet_to_post(view: View, private: bool) -> list[str]:
    """Onlookers, bots and the game master are not waited for."""
    present, *earlier = islice(_rounds(view), _MISSED_ROUNDS + 1)
    players: dict[str, str] = {}  # By account, the character that each played last.
    for line in (line for posts in earlier for line in posts):
        if isinstance(said := line.body, Said) and not narrates(view, said, private):
            character = character_of(view, said.speaker)
            if said.addressed or (character and character.name):
                players.setdefault(account_of(said.speaker), said.speaker)
    if len(earlier) < _MISSED_ROUNDS:  # Nobody can have missed so many yet.
        for speaker, character in view.characters.items():
            if character.name:
                players.setdefault(account_of(speaker), speaker)
    posted = {account_of(line.body.speaker) for line in present}
    return [speaker for account, speaker in players.items() if account not in posted]


def _notice(table: ReadOnlyTable, missing: Sequence[str], seconds: float) -> Text:
    view = table.current.view
    names = tuple(describe.name(view, key) for key in missing[:_MOST_NAMED])
    names += ("…",) * (len(missing) > _MOST_NAMED)
    if not table.options.wait_for:
        return Text("sim.waiting", names=names, seconds=round(seconds))
    way_out = Text("pace.go_on_by_tick" if view.simulation.running else "pace.go_on_by_cue")
    if math.isinf(seconds):
        return Text("pace.waiting", names=names, way_out=way_out)
    return Text("pace.waiting_up_to", names=names, time=times.roughly(seconds), way_out=way_out)


def _ping(table: Table, missing: Sequence[str]) -> None:
    """Pings only those who have asked for it."""
    wanted = pings.wanted_by(table)
    for player in (each for each in missing if account_of(each) in wanted):
        text = table.words(Text("pace.ping", name=describe.name(table.current.view, player)))
        table.send(Letter(Outgoing(table.place, text, ping=account_of(player))))


def _show(table: Table, text: str) -> None:
    """It takes the place of the line before it. Without text, it only takes that down."""
    key = cards.notice_key(table.place, "waiting", aside=False)
    table.send(Letter(Outgoing(table.place, text), reviews={cards.NOTICE: key}, replaces=key))
