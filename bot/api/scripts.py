"""A channel's regex scripts: listing, attaching and switching them, and opening what is folded."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from bot.api.operations import Operations
from bot.i18n import UserError
from bot.library.script_runner import is_valid
from bot.library.script_sets import MAX_SETS
from bot.library.scripts import Pass
from bot.play import showing
from bot.play.read_only import ReadOnlyTable
from bot.play.scripts import ATTACHED, SWITCHES, Kind, Placed
from bot.play.table import Table
from bot.story.audience import is_open
from bot.story.entries import Replied
from bot.text.clean import one_line
from bot.text.words import fold, slug, suggestion

_FARTHEST_BACK = 10  # Replies that are looked through for something folded.
_MOST_SWITCHES = 1000  # The oldest are forgotten. Most belong to cards that have long left.


@dataclass(frozen=True)
class ListedScript:
    number: int
    name: str
    kind: Kind  # What brought it, which has the id `origin`.
    origin: str
    passes: tuple[Pass, ...]
    enabled: bool
    is_valid: bool
    was_stopped: bool  # It has been skipped for passing a limit, since the bot started.


@dataclass(frozen=True)
class Unfolded:
    name: str  # Of the persona whose reply it is.
    parts: tuple[tuple[str, str], ...]  # Each is a summary, and what it covered.
    is_whisper: bool


class Scripts(Operations):
    async def all(self) -> list[ListedScript]:
        """Gives the channel's, its preset's and its cast's, in the order in which they run."""
        async with self._as_moderator() as table:
            return await asyncio.to_thread(_listed, table)

    async def attach(self, set_ids: Sequence[str]) -> list[str]:
        """Gives the ids of all that are now attached. `hsr*` stands for each that begins so."""
        async with self._as_moderator() as table:
            known = list(table.library.script_files())
            wanted = [key for words in set_ids for key in _sets_named(words, known)]
            if len(ids := list(dict.fromkeys((*table.scripts.attached, *wanted)))) > MAX_SETS:
                raise UserError("scripts.too_many_sets", most=MAX_SETS)
            for key in wanted:
                await asyncio.to_thread(table.library.find_script_set, key)
            return await _keep_attached(table, ids)

    async def detach(self, set_ids: Sequence[str]) -> list[str]:
        async with self._as_moderator() as table:
            attached = table.scripts.attached
            try:
                gone = {key for words in set_ids for key in _sets_named(words, attached)}
            except UserError:
                raise UserError("scripts.not_attached", attached=tuple(attached) or "—") from None
            return await _keep_attached(table, [key for key in attached if key not in gone])

    async def switch(self, which: Sequence[str], on: bool) -> list[str]:
        """Takes scripts' numbers or names, or the id of what brought them. Gives their names."""
        async with self._as_moderator() as table:
            placed = await asyncio.to_thread(_placed, table)
            chosen = {each.key: each for words in which for each in _scripts_named(words, placed)}
            kept = [pair for pair in table.scripts.switches.items() if pair[0] not in chosen]
            kept += [(key, on) for key, each in chosen.items() if each.script.enabled != on]
            await table.keep(table.channel, SWITCHES, dict(kept[-_MOST_SWITCHES:]) or None)
            _changed(table)
            return [each.script.name for each in chosen.values()]

    async def unfold(self) -> Unfolded | None:
        """Gives what is folded in the newest reply that has any such part, and the asker heard."""
        async with self._as_anyone() as table:
            reader, history = self._reader(table), reversed(table.current.view.history)
            known = (line for line in history if reader.knows(line.entry.audience))
            replies = ((n.body, n.entry.audience) for n in known if isinstance(n.body, Replied))
            for body, audience in islice(replies, _FARTHEST_BACK):
                if parts := await asyncio.to_thread(_folded_in, table, body):
                    return Unfolded(body.name, parts, not is_open(audience))
        return None


def _folded_in(table: ReadOnlyTable, body: Replied) -> tuple[tuple[str, str], ...]:
    parts: list[tuple[str, str]] = []

    def collect(summary: str, content: str) -> str:
        parts.append((summary, content))
        return summary

    showing.displayed(table, body, table.persona(body.persona), showing.Posting(), collect)
    return tuple(parts)


def _placed(table: ReadOnlyTable) -> list[Placed]:
    seats = table.story.view.cast.seats if table.story else ()
    personas = (None, *map(table.persona, seats))
    return list({each.key: each for p in personas for each in table.scripts.placed(p)}.values())


def _listed(table: ReadOnlyTable) -> list[ListedScript]:
    return [
        ListedScript(
            number,
            script.name,
            origin.kind,
            origin.id,
            script.passes,
            enabled,
            not script.find or is_valid(script),  # Authors use empty ones as headings.
            script.switched_on() in table.scripts.stopped,
        )
        for number, (origin, script, _, enabled) in enumerate(_placed(table), 1)
    ]


def _sets_named(words: str, ids: Sequence[str]) -> list[str]:
    if words.endswith("*"):
        found = [key for key in ids if key.startswith(fold(words[:-1]))]
    else:
        found = [key for key in ids if key in (fold(words), slug(words.removesuffix(".json")))][:1]
    if not found:
        hint = suggestion(words, ids)
        raise UserError("scripts.no_such_set", name=one_line(words, 60), hint=hint)
    return found


def _scripts_named(words: str, placed: Sequence[Placed]) -> list[Placed]:
    wanted = fold(words)
    found = (
        [each for number, each in enumerate(placed, 1) if str(number) == wanted]
        or [each for each in placed if fold(each.script.name) == wanted]
        or [each for each in placed if fold(each.origin.id) == wanted]
    )
    if not found:
        hint = suggestion(words, (each.script.name for each in placed))
        raise UserError("scripts.no_such_script", name=one_line(words, 60), hint=hint)
    return found


async def _keep_attached(table: Table, ids: list[str]) -> list[str]:
    await table.keep(table.channel, ATTACHED, list(ids) or None)
    _changed(table)
    return ids


def _changed(table: Table) -> None:
    table.prompts.forget_last()
    table.publish("settings")
