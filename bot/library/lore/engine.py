"""The passes that activate entries: gates, keys, groups, probability, budget and recursion."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from bot.library.chance import draw
from bot.library.entry import LoreEntry
from bot.library.lore import groups
from bot.library.lore.budget import Allowance
from bot.library.lore.records import Chat, Hit, Outcome, Timers
from bot.library.lore.scan import Scan, inherited
from bot.library.lore.timers import Clock
from bot.library.persona import Budgets, Persona
from bot.library.template_syntax import NotRun, has_template
from bot.library.world import World, holds_update_rules
from bot.text import patterns, tokens
from bot.text.words import fold, slug

_HIDDEN_KEY = re.compile(r"\{\{hidden_key:([^{}]*)\}\}", re.IGNORECASE)
_TRIGGERS = {"swipe": ("swipe", "regenerate")}  # A retry is both.
_TOP_DOWN: tuple[str, ...] = (
    "beforeCharacter",
    "afterCharacter",
    "beforeExamples",
    "afterExamples",
    "outlet",
)
_TOP_DOWN += ("noteTop", "noteBottom", "depth", "auto")
_FAR = 10**9  # An order that is past any author's.
_TRIED_AGAIN = ("no_key", "secondary", "awaits_recursion", "lost_group")


class LoreSelection:
    """Fills in two steps, so that the part which opens the prompt never depends on the turn."""

    def __init__(
        self, worlds: Sequence[World], budgets: Budgets, room: int, context_tokens: int
    ) -> None:
        """Takes the cores and the standing entries, within `room` tokens."""
        self.worlds = worlds
        self.timers: Timers = {}
        self.cores: list[str] = []
        self._hits: dict[LoreEntry, Hit] = {}
        self._scans: dict[World, Scan] = {}
        self._part_of_card: list[Hit] = []
        self._texts: dict[LoreEntry, str | NotRun] = {}
        self._allowance = allowance = Allowance(budgets, room, context_tokens)
        for world in worlds:
            left = budgets.world_core - sum(map(tokens.estimate, self.cores))
            if core := tokens.clip(world.core, min(left, allowance.room, allowance.total)):
                self.cores.append(core)
                allowance.room -= tokens.estimate(core)
                allowance.total -= tokens.estimate(core)
        standing = [Hit(world, e, "constant") for world in worlds for e in world.index.standing]
        for hit in sorted(standing, key=self._rank):
            self._hits[hit.entry], hit.outcome = hit, allowance.take(hit, hit.entry.body)
        self.constants = [hit for hit in self._hits.values() if hit.outcome == "included"]

    @property
    def hits(self) -> list[Hit]:
        """Every entry that was called for, sent or not."""
        return [hit for hit in self._hits.values() if hit.outcome != "no_key"]

    def verdict(self, world: World, entry: LoreEntry) -> Hit:
        """On any entry, after `trigger`."""
        hit = self._hits.get(entry) or Hit(world, entry, outcome="no_key")
        if not (entry.enabled or hit.cause == "called"):
            hit.outcome = "disabled"
        elif hit.outcome == "no_key":
            hit.detail = self._scans[world].depth_of(entry)
        return hit

    def take_cards_own(self, chat: Chat, room: int) -> int:
        """Takes the constant entries of the card's own books, and gives their size in tokens.

        Authors keep whole characters in them, so they go before facts, history and other lore.
        """
        ids = {fold(key) for key in (*chat.persona.worlds, chat.persona.linked_world)}
        own = [world for world in self.worlds if world.settings.tavern and fold(world.id) in ids]
        hits = [Hit(world, entry) for world in own for entry in world.index.constants]
        if not hits:
            return 0
        self._begin(chat, room)
        for hit in hits:
            self._hits[hit.entry] = self._judge(hit, 0, 0)
        due = [hit for hit in sorted(hits, key=self._rank) if self._is_due(hit)]
        for hit in sorted(due, key=_reading_order):
            self._read_ahead(hit)
        due.sort(key=lambda hit: not _keeps_values_going(hit.entry))
        self._part_of_card = [hit for hit in due if self._admit(hit, is_part_of_card=True)]
        return room - self._allowance.room

    def trigger(self, chat: Chat, room: int, state_tokens: int = 0, reserve: int = 0) -> list[Hit]:
        """The entries that the chat calls for, and those they mention, within `room` tokens.

        Imported books have a budget of their own, and may also use the `reserve`.
        """
        self._begin(chat, room, reserve)
        self._allowance.total -= state_tokens
        searcher = patterns.Searcher()
        self._scans = {world: Scan(world, chat, searcher) for world in self.worlds}
        levels = sorted({level for world in self.worlds for level in world.index.levels})
        level, step = levels.pop(0) if levels else 0, 0
        fired: list[Hit] = []
        while scans := [scan for scan in self._scans.values() if step <= self._steps(scan.world)]:
            called = len(chat.called)
            found = sorted(self._pass(scans, step, level), key=self._rank)
            groups.settle(found, fired, f"{chat.seed} {step}")
            admitted = [hit for hit in found if self._is_due(hit) and self._admit(hit)]
            if not step:
                admitted = sorted([*self._part_of_card, *admitted], key=self._rank)
            fired += admitted
            feeding = [hit for hit in admitted if not hit.entry.prevent_recursion]
            own = [scan for scan in scans if not scan.world.settings.tavern]
            threaded = own if chat.threads and not step else []
            for scan in threaded:
                scan.add(chat.threads)
            if (
                feeding or threaded or len(chat.called) > called
            ) and not self._allowance.overflowed:
                self._feed(feeding)
            elif levels:
                level = levels.pop(0)
            else:
                break
            step += 1
        for hit in fired:
            self._clock.start(hit.world, hit.entry)
        self.timers = self._clock.timers
        return [_placed(hit) for hit in fired if hit.text]

    def _begin(self, chat: Chat, room: int, reserve: int = 0) -> None:
        self._chat, self._clock = chat, Clock(self.worlds, chat.timers, chat.length)
        self._allowance.room, self._allowance.reserve = room, reserve

    def _steps(self, world: World) -> int:
        return inherited(world.settings.recursive_depth, self._chat.persona.budgets.recursive_depth)

    def _pass(self, scans: list[Scan], step: int, level: int) -> list[Hit]:
        found = []
        for scan in scans:
            place = scan.world.index.place
            keyless = place.keys() & {*self._clock.sticky, *self._chat.called}
            for entry in sorted(scan.candidates | keyless, key=place.__getitem__):
                earlier = self._hits.get(entry)
                if earlier and earlier.outcome not in _TRIED_AGAIN:
                    continue
                hit = Hit(scan.world, entry, "recursive" if step else "keys")
                hit.outcome = scan.match(hit)
                if self._judge(hit, step, level).outcome == "included":
                    found.append(hit)
                elif earlier and earlier.outcome not in ("no_key", "awaits_recursion"):
                    continue  # The first reason is the one that its author wants to hear.
                self._hits[entry] = hit
        return found

    def _judge(self, hit: Hit, step: int, level: int) -> Hit:
        """Weighs all that is not keys."""
        entry = hit.entry
        if entry in self._clock.sticky:
            hit.cause, hit.outcome = "sticky", "included"
        elif entry in self._chat.called:
            hit.cause, hit.outcome = "called", "included"
        elif entry.forced or entry.constant:
            hit.cause, hit.outcome = "forced" if entry.forced else "constant", "included"
        if hit.outcome == "included":
            hit.outcome, hit.detail = self._gate(entry, hit.cause == "sticky", step, level)
        return hit

    def _gate(self, entry: LoreEntry, sticky: bool, step: int, level: int) -> tuple[Outcome, int]:
        chat = self._chat
        wanted = _TRIGGERS.get(chat.generation, (chat.generation,))
        if entry.triggers and not any(kind in entry.triggers for kind in wanted):
            return "other_trigger", 0
        if not is_for(entry, chat.persona):
            return "other_character", 0
        if chat.length < entry.delay:
            return "delayed", entry.delay - chat.length
        if left := self._clock.cooldown_left(entry):
            return "cooling_down", left
        if not sticky and entry.delay_until_recursion > (level if step else 0):
            return "awaits_recursion", 0
        if not sticky and step and entry.exclude_recursion:
            return "no_recursion", 0
        return "suppressed" if entry.forced is False else "included", 0

    def _is_due(self, hit: Hit) -> bool:
        entry, chat = hit.entry, self._chat
        if hit.world.settings.tavern and not entry.marks.is_for_the_model:
            hit.outcome = "not_for_model"
        if hit.outcome != "included":
            return False
        roll = draw(f"{chat.seed} {hit.world.id} {entry.id}") * 100
        if hit.cause != "sticky" and roll >= entry.probability:
            hit.outcome, hit.detail = "lost_roll", entry.probability
        return hit.outcome == "included"

    def _admit(self, hit: Hit, is_part_of_card: bool = False) -> bool:
        try:
            hit.outcome = self._allowance.take(
                hit, lambda: self._chat.scripted(hit.entry, self._read(hit)), is_part_of_card
            )
        except NotRun as error:
            hit.outcome, hit.detail = "not_run", error.text
        return hit.outcome == "included"

    def _read_ahead(self, hit: Hit) -> None:
        try:
            self._texts[hit.entry] = self._read(hit)
        except NotRun as error:
            self._texts[hit.entry] = error

    def _read(self, hit: Hit) -> str:
        """Raises NotRun, so that a template is never sent as it was written."""
        entry, chat = hit.entry, self._chat
        if isinstance(text := self._texts.get(entry), NotRun):
            raise text
        if text is not None or not hit.world.settings.tavern:
            return entry.body() if text is None else text
        if chat.render:
            return chat.render(hit.world, entry)
        if has_template(entry.marks.template(entry.body())):
            raise NotRun("templates.not_here")
        return chat.expand(entry.body())

    def _feed(self, hits: list[Hit]) -> None:
        hidden = [key for hit in hits for key in _HIDDEN_KEY.findall(hit.entry.body())]
        text = "\n".join([*(hit.text for hit in hits), *hidden])
        for scan in self._scans.values():
            scan.add(text)

    def _rank(self, hit: Hit) -> tuple[object, ...]:
        """The order in which the budget is spent."""
        world, entry = hit.world, hit.entry
        if world.settings.tavern:
            within = (self.worlds.index(world), -entry.priority, "", world.index.place[entry])
        else:
            within = (-1000 if entry.constant else -hit.score, -entry.priority, entry.id, 0)
        return hit.cause != "sticky", world.settings.tavern, *within


def _keeps_values_going(entry: LoreEntry) -> bool:
    """A card that is too large for the context stays playable only with these."""
    text = entry.body()
    return holds_update_rules(entry.name) or "_variable::" in text or "<UpdateVariable>" in text


def _reading_order(hit: Hit) -> tuple[int, ...]:
    """Macros run before any template. Templates run from the top of the prompt down."""
    entry = hit.entry
    if not has_template(entry.marks.template(entry.body())):
        return (0,)
    stage = {"early": 1, "first": 2, "last": 4}.get(entry.marks.purpose, 3)
    depth = entry.depth if entry.position == "depth" else 0
    return stage, _TOP_DOWN.index(entry.position), -depth, entry.priority


def _placed(hit: Hit) -> Hit:
    """Moves an entry that is marked for one end of the prompt."""
    purpose = hit.entry.marks.purpose if hit.world.settings.tavern else "lore"
    if purpose == "first":
        return replace(hit, entry=replace(hit.entry, position="beforeCharacter", priority=-_FAR))
    if purpose == "last":
        return replace(hit, entry=replace(hit.entry, position="depth", depth=0, priority=_FAR))
    return hit


def is_for(entry: LoreEntry, persona: Persona) -> bool:
    """Names are those of card files, or else her id or name."""
    wanted = entry.characters
    names = {slug(PurePosixPath(n).stem if n.endswith(".png") else n) for n in wanted.names}
    named = (
        bool(names & {*map(slug, (persona.id, persona.name, persona.file_name))} - {""})
        if names
        else None
    )
    tagged = not set(wanted.tags).isdisjoint(persona.tags) if wanted.tags else None
    return wanted.exclude not in (named, tagged)
