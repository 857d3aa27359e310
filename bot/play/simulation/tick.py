"""One tick: plan, actors side by side, ruling, prose. Nothing here writes to the story."""

import asyncio
import itertools
import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from bot.i18n import Text
from bot.library import chance, dice
from bot.library.lore.records import Timers
from bot.llm.model import ModelError
from bot.play.simulation import requests
from bot.play.simulation.answers import Check, Disclosure, Packet, Plan, Ruling
from bot.play.simulation.situation import Situation
from bot.play.simulation.troupe import Troupe
from bot.play.structured import read_plain
from bot.story.simulation.agency import without_invented_speech
from bot.story.simulation.guard import Guard, common_knowledge, quotes
from bot.story.simulation.records import PLAYERS, Part, Reveal, Roll, Ticked
from bot.text.words import fold

_MOST_ROLLS = 8
Addressed = list[tuple[str, str]]  # Texts, each after its reader.


@dataclass(frozen=True)
class Outcome:
    record: Ticked  # Still without its turn.
    prose: str
    changes: Sequence[dict[str, JsonValue]]
    gives_away: Callable[[str, str], bool]  # Whether a reader must not be shown a text.
    timers: Timers


class Tick:
    def __init__(self, situation: Situation, troupe: Troupe, progress: Callable[[Text], None]):
        self._situation, self._simulation = situation, situation.simulation
        self._troupe, self._progress = troupe, progress
        self._reveals: list[Reveal] = []
        self._rolls: list[Roll] = []
        self._caught: list[str] = []
        self._heard = [*situation.names.values(), *situation.deeds.values()]  # By all, this tick.
        self._parts: dict[str, Part] = {}
        self._draws = itertools.count()

    async def play(self) -> Outcome:
        """Raises ModelError or EmbeddingError."""
        started, situation = time.monotonic(), self._situation
        self._progress(Text("sim.progress_plan"))
        leader = self._troupe.model("leader").info
        dossier = await asyncio.to_thread(requests.Dossier, situation, leader)
        # Cached, so that the guard's checks are quick enough for the event loop.
        await asyncio.to_thread(lambda: [(s.runs, s.terms) for s in situation.secrets])
        plan = await self._plan(dossier)
        self._throw(plan.checks)
        await self._act(plan.packets)
        self._progress(Text("sim.progress_rule"))
        ruling = await self._rule(dossier, plan.happens)
        for reader, text in self._merged(ruling.witnessed):
            part = self._parts.get(reader) or Part(subject=reader)
            self._parts[reader] = part.model_copy(update={"outcome": self._struck(reader, text)})
        self._progress(Text("sim.progress_write"))
        brief = self._struck(PLAYERS, ruling.brief)
        prose = await self._write(brief)
        for speaker in situation.names:
            self._note_player(speaker)
        record = Ticked(
            turn="",
            number=self._simulation.number + 1,
            players=tuple(situation.deeds),
            # These two reach the manuscript and the subjects' events.
            title=self._struck(PLAYERS, ruling.title),
            time=self._for_everyone(ruling.time),
            scene=ruling.scene,
            direction=situation.direction,
            ruling=ruling.ruling,
            note=ruling.note,
            brief=brief,
            parts=tuple(map(self._with_actions, self._parts.values())),
            rolls=tuple(self._rolls),
            reveals=tuple(dict.fromkeys(self._reveals)),
            caught=tuple(dict.fromkeys(self._caught)),
            cost=self._troupe.bill.amounts(),
            milliseconds=round((time.monotonic() - started) * 1000),
        )
        return Outcome(record, prose, ruling.changes, self._gives_away, dossier.timers)

    async def _plan(self, dossier: requests.Dossier) -> Plan:
        troupe = self._troupe
        tool = troupe.tools("leader").plan([subject.id for subject in self._simulation.actors])
        request = dossier.plan(troupe.spare)
        plan = await troupe.ask("leader", request, tool, Plan)
        self._reveals = self._disclosed(plan.reveals)
        packets = self._merged(plan.packets)
        # Actors come before a second try, as striking a sentence is safe too.
        if (remark := self._objection(packets)) and troupe.spare > len(packets):
            troupe.take_spare()
            request = requests.amended(request, remark, self._situation.language)
            plan = await troupe.ask("leader", request, tool, Plan)
            self._reveals = self._disclosed(plan.reveals)
        return plan

    async def _act(self, packets: Sequence[Packet]) -> None:
        subjects, troupe = self._simulation.subjects, self._troupe
        safe = [(subjects[key], self._struck(key, text)) for key, text in self._merged(packets)]
        self._parts = {s.id: Part(subject=s.id, perceived=text) for s, text in safe if text}
        called = [(s, text) for s, text in safe if text and not s.played and troupe.take_spare()]
        self._progress(Text("sim.progress_act"))  # Not who, nor how many: some may be in hiding.
        tasks = [asyncio.create_task(troupe.act(self._situation, *each)) for each in called]
        try:
            self._parts |= {part.subject: part for part in await asyncio.gather(*tasks)}
        finally:
            for task in tasks:
                task.cancel()
        for key, _ in self._merged(packet for packet in packets if not packet.offstage):
            if part := self._parts.get(key):
                self._heard += [part.does, part.says]

    async def _rule(self, dossier: requests.Dossier, happens: str) -> Ruling:
        troupe, planned = self._troupe, self._reveals
        acts = [part for part in self._parts.values() if part.does or part.says]

        async def ask(may_roll: bool, remark: Text | None = None) -> Ruling:
            request = dossier.ruling(happens, acts, self._rolls, may_roll)
            if remark:
                request = requests.amended(request, remark, self._situation.language)
            tool = troupe.tools("leader").ruling(list(self._simulation.subjects), may_roll)
            ruling = await troupe.ask("leader", request, tool, Ruling)
            self._reveals = planned + self._disclosed(ruling.reveals)
            return ruling

        ruling = await ask(may_roll=troupe.spare > 0)
        if ruling.checks and troupe.take_spare():
            self._throw(ruling.checks)
            ruling = await ask(may_roll=False)
        remark = self._objection([(PLAYERS, ruling.brief), *self._merged(ruling.witnessed)])
        if (remark or not ruling.brief) and troupe.take_spare():
            ruling = await ask(False, remark)
        return ruling

    async def _write(self, brief: str) -> str:
        situation, model = self._situation, self._troupe.model("writer")
        if not brief:
            raise ModelError("garbled", "the leader gave no brief that the writer may read")
        present = [key for key, player in self._simulation.players.items() if player.present]
        typed = {
            situation.names[k]: situation.deeds.get(k, "") for k in (*present, *situation.deeds)
        }
        style = f"{situation.setting.style}\n\n{situation.setting.style_memory}"
        request = requests.writer(style, typed, brief, model.info, situation.language)
        text = read_plain((await model.complete(request)).text, situation.narrator).text
        if not (prose := without_invented_speech(text, typed)):
            raise ModelError("garbled", "the writer wrote nothing")
        return prose

    def _note_player(self, speaker: str) -> None:
        """A player's character remembers what the player typed, and nothing is added to it."""
        deed = self._situation.deeds.get(speaker)
        if deed and (role := self._simulation.role_of(speaker)):
            part = self._parts.get(role.id) or Part(subject=role.id)
            self._parts[role.id] = part.model_copy(update={"does": deed})

    def _with_actions(self, part: Part) -> Part:
        """So that it can be forgotten if one of them is deleted."""
        text = "\n".join((part.perceived, part.does, part.says, part.outcome))
        names, actions = common_knowledge(self._simulation, PLAYERS), self._situation.actions
        quoted = tuple(key for key, said in actions.items() if quotes(text, said.text, names))
        return part.model_copy(update={"actions": quoted})

    def _throw(self, checks: Sequence[Check]) -> None:
        def draw() -> float:
            return chance.draw(f"{self._situation.seed} {next(self._draws)}")

        for check in checks[:_MOST_ROLLS]:
            formula = check.dice if dice.roll(check.dice, float) is not None else "1d20"
            total = dice.roll(formula, draw) or 0
            self._rolls.append(
                Roll(attempt=check.attempt, dice=formula, target=check.target, total=total)
            )

    def _merged(self, packets: Iterable[Packet]) -> Addressed:
        """One text for each subject that exists."""
        texts: dict[str, list[str]] = {}
        for packet in packets:
            if subject := self._simulation.find(packet.subject):
                texts.setdefault(subject.id, []).append(packet.perceives)
        return [(key, "\n".join(dict.fromkeys(parts))) for key, parts in texts.items()]

    def _disclosed(self, disclosures: Iterable[Disclosure]) -> list[Reveal]:
        ids = {fold(secret.id): secret.id for secret in self._situation.secrets}
        found = []
        for each in disclosures:
            subject, secret = self._simulation.find(each.to), ids.get(fold(each.secret).strip("[]"))
            readers = [subject.id] if subject else []
            # The table reads one prose, so what one player learns in it, all do.
            readers += [PLAYERS] * (subject.played if subject else fold(each.to) == PLAYERS)
            found += [Reveal(secret=secret, to=reader) for reader in readers if secret]
        return found

    def _guard(self, reader: str) -> Guard:
        situation, subject = self._situation, self._simulation.subjects.get(reader)
        if subject and subject.played:
            reader = PLAYERS
        known = [*common_knowledge(self._simulation, reader), *self._heard]
        known += [world.core for world in situation.worlds]
        if reader == PLAYERS:
            known += [text for _, text in situation.history]
        elif part := self._parts.get(reader):
            known += [part.perceived, part.does, part.says]
        return Guard(situation.secrets, [*self._simulation.reveals, *self._reveals], reader, known)

    def _objection(self, texts: Addressed) -> Text | None:
        found = {reader: self._guard(reader).repeated_in(text) for reader, text in texts}
        leaks = {reader: secrets for reader, secrets in found.items() if secrets}
        self._caught += [f"{secret} → {reader}" for reader in leaks for secret in leaks[reader]]
        return Text("tick.leaked", leaks=json.dumps(leaks, ensure_ascii=False)) if leaks else None

    def _gives_away(self, reader: str, text: str) -> bool:
        return bool(self._guard(reader).repeated_in(text))

    def _struck(self, reader: str, text: str) -> str:
        return self._guard(reader).struck(text) if self._objection([(reader, text)]) else text

    def _for_everyone(self, text: str) -> str:
        readers = [PLAYERS, *self._simulation.subjects]
        return "" if any(self._gives_away(reader, text) for reader in readers) else text
