"""One tick: plan, actors side by side, ruling, prose. Nothing here writes to the story."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from bot.i18n import Text
from bot.library.lore.records import Timers
from bot.llm.model import ModelError
from bot.play.simulation import requests
from bot.play.simulation.answers import Check, Disclosure, Packet, Plan, Ruling
from bot.play.simulation.checks import Checks
from bot.play.simulation.models import TickModels
from bot.play.simulation.situation import Situation
from bot.prompt.replies import read_plain
from bot.story.simulation.agency import without_invented_speech
from bot.story.simulation.guard import Guard, common_knowledge, quotes
from bot.story.simulation.records import PLAYERS, Part, Reveal, Roll, Subject, Ticked
from bot.story.simulation.running import deed_of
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
    def __init__(self, situation: Situation, troupe: TickModels, progress: Callable[[Text], None]):
        self._situation, self._simulation = situation, situation.simulation
        self._models, self._progress = troupe, progress
        self._reveals: list[Reveal] = []
        self._checks = Checks(situation)
        self._caught: list[str] = []
        self._heard = [*situation.names.values(), *situation.deeds.values()]  # By all, this tick.
        self._onstage: list[str] = []  # What the actors said and did before the players.
        self._brief = ""  # As far as the players may read it.
        self._parts: dict[str, Part] = {}

    async def play(self) -> Outcome:
        """Raises ModelError or EmbeddingError."""
        started, situation = time.monotonic(), self._situation
        self._progress(Text("sim.progress_plan"))
        leader = self._models.model("leader").info
        dossier = await asyncio.to_thread(requests.Dossier, situation, leader)
        # Cached, so that the guard's checks are quick enough for the event loop.
        await asyncio.to_thread(lambda: [(s.runs, s.terms) for s in situation.secrets])
        plan = await self._plan(dossier)
        await self._act([*plan.packets, *self._throw(plan.checks, plan.packets)])
        self._progress(Text("sim.progress_rule"))
        ruling = self._conversation(plan) or await self._rule(dossier, plan.happens)
        self._brief = brief = self._struck(PLAYERS, ruling.brief)
        for reader, text in self._merged(ruling.witnessed):
            part = self._parts.get(reader) or Part(subject=reader)
            self._parts[reader] = part.model_copy(update={"outcome": self._struck(reader, text)})
        self._progress(Text("sim.progress_write"))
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
            rolls=tuple(map(self._unless_it_tells, self._checks.rolls)),
            unrolled=tuple(self._checks.unrolled),
            reveals=tuple(dict.fromkeys(self._reveals)),
            caught=tuple(dict.fromkeys(self._caught)),
            cost=self._models.bill.amounts(),
            milliseconds=round((time.monotonic() - started) * 1000),
        )
        return Outcome(record, prose, ruling.changes, self._gives_away, dossier.timers)

    async def _plan(self, dossier: requests.Dossier) -> Plan:
        troupe = self._models
        tool = troupe.tools("leader").plan([subject.id for subject in self._simulation.actors])
        request = dossier.plan(troupe.spare)
        plan = await troupe.ask("leader", request, tool, Plan)
        self._reveals = self._disclosed(plan.reveals)
        outcomes = (
            packet for check in plan.checks for packet in (*check.if_made, *check.if_missed)
        )
        packets = self._merged((*plan.packets, *outcomes))
        # Actors come before a second try, as striking a sentence is safe too.
        if (remark := self._objection(packets)) and troupe.spare > len(packets):
            troupe.take_spare()
            request = requests.amended(request, remark, self._situation.language, _as_given(plan))
            plan = await troupe.ask("leader", request, tool, Plan)
            self._reveals = self._disclosed(plan.reveals)
        return plan

    async def _act(self, packets: Sequence[Packet]) -> None:
        subjects, troupe = self._simulation.subjects, self._models
        safe = [(subjects[key], self._struck(key, text)) for key, text in self._merged(packets)]
        self._parts = {s.id: Part(subject=s.id, perceived=text) for s, text in safe if text}
        called = [(s, text) for s, text in safe if text and not s.played and troupe.take_spare()]
        self._progress(Text("sim.progress_act"))  # Not who, nor how many: some may be in hiding.
        tasks = [
            asyncio.create_task(troupe.act(self._situation, s, text, self._with(s, text, packets)))
            for s, text in called
        ]
        try:
            self._parts |= {part.subject: part for part in await asyncio.gather(*tasks)}
        finally:
            for task in tasks:
                task.cancel()
        for key, _ in self._merged(packet for packet in packets if not packet.offstage):
            if part := self._parts.get(key):
                self._onstage += [part.does, part.says]

    def _with(self, subject: Subject, perceived: str, packets: Sequence[Packet]) -> list[Subject]:
        """Gives those whom the leader puts beside an actor, or else those whom its packet names."""
        find = self._simulation.find
        named = [find(name) for p in packets if find(p.subject) is subject for name in p.present]
        company = filter(None, named) if named else self._simulation.named_in(perceived)
        return list({other.id: other for other in company if other is not subject}.values())

    def _conversation(self, plan: Plan) -> Ruling | None:
        """A tick that is only talk, in one place, has nothing to rule on: all hear what is said."""
        situation, subjects = self._situation, self._simulation.subjects
        is_talk = plan.just_talk and situation.deeds and not (plan.checks or situation.direction)
        if not is_talk or self._models.needs_a_ruling or any(p.offstage for p in plan.packets):
            return None
        deeds = {key: deed_of(part, subjects[key]) for key, part in self._parts.items()}
        if not (brief := "\n".join(filter(None, deeds.values()))):
            return None
        players = (player.subject for player in self._simulation.players.values() if player.present)
        witnessed = (
            Packet(subject=key, perceives=" ".join(d for k, d in deeds.items() if d and k != key))
            for key in dict.fromkeys((*deeds, *players))
        )
        return Ruling(ruling=brief, brief=brief).model_copy(update={"witnessed": tuple(witnessed)})

    async def _rule(self, dossier: requests.Dossier, happens: str) -> Ruling:
        troupe, planned = self._models, self._reveals
        acts, unplayed = list(self._parts.values()), self._simulation.free_roles
        witnesses = [key for key, s in self._simulation.subjects.items() if s not in unplayed]

        async def ask(may_roll: bool, remark: Text | None = None, earlier: str = "") -> Ruling:
            checks = self._checks
            request = dossier.ruling(happens, acts, checks.rolls, may_roll, checks.refusals)
            if remark:
                request = requests.amended(request, remark, self._situation.language, earlier)
            tool = troupe.tools("leader").ruling(witnesses, may_roll)
            ruling = await troupe.ask("leader", request, tool, Ruling)
            self._reveals = planned + self._disclosed(ruling.reveals)
            return ruling

        ruling = await ask(may_roll=troupe.spare > 0)
        if ruling.checks and troupe.take_spare():
            self._throw(ruling.checks)
            ruling = await ask(may_roll=False)
        self._brief = self._guard(PLAYERS).struck(ruling.brief)
        remark = self._objection([(PLAYERS, ruling.brief), *self._merged(ruling.witnessed)])
        if (remark or not ruling.brief) and troupe.take_spare():
            # Its note is no secret to the guard until it is stored, so it is kept out of sight.
            mended = await ask(False, remark, _as_given(ruling.model_copy(update={"note": ""})))
            ruling = mended.model_copy(update={"note": mended.note or ruling.note})
        return ruling

    async def _write(self, brief: str) -> str:
        situation, model = self._situation, self._models.model("writer")
        if not brief:
            raise ModelError("garbled", "the leader gave no brief that the writer may read")
        present = [key for key, player in self._simulation.players.items() if player.present]
        typed = {
            situation.names[k]: situation.deeds.get(k, "") for k in (*present, *situation.deeds)
        }
        roles = filter(None, map(self._simulation.role_of, present))
        people = {each.id: each for each in (*roles, *self._simulation.named_in(brief))}
        surroundings = requests.surroundings_of(situation, people.values())
        earlier = [text for who, text in situation.history if who == situation.narrator.name][:2]
        request = requests.writer(
            situation.style, typed, brief, model.info, situation.language, surroundings, earlier
        )
        cast = [subject.name for subject in self._simulation.actors]
        text = read_plain((await model.complete(request)).text, situation.narrator).text
        if not (prose := without_invented_speech(text, typed, cast)):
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

    def _throw(self, checks: Sequence[Check], planned: Sequence[Packet] = ()) -> list[Packet]:
        """Gives what actors perceive because of the way that the dice fell."""
        find, packets = self._simulation.find, []
        hidden = [find(packet.subject) for packet in planned if packet.offstage]
        for check in checks[:_MOST_ROLLS]:
            if (total := self._checks.throw(check)) is None:
                continue
            packets += [
                packet.model_copy(update={"offstage": find(packet.subject) in hidden})
                for packet in (check.if_made if total >= check.target else check.if_missed)
            ]
        return packets

    def _unless_it_tells(self, roll: Roll) -> Roll:
        tells = roll.seen and self._gives_away(PLAYERS, roll.attempt)
        return roll.model_copy(update={"seen": False}) if tells else roll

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
        known += [*self._onstage, *(world.core for world in situation.worlds)]
        witnessed = list(self._onstage)
        if reader == PLAYERS:
            known += [text for _, text in situation.history]
            witnessed += [self._brief] if subject else []  # What the table reads, a player saw.
        elif part := self._parts.get(reader):
            known += [part.perceived, part.does, part.says]
        reveals = [*self._simulation.reveals, *self._reveals]
        return Guard(situation.secrets, reveals, reader, known, witnessed)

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


def _as_given(answer: Plan | Ruling) -> str:
    return answer.model_dump_json(by_alias=True, exclude_defaults=True)
