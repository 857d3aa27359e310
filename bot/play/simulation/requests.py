"""Each role's request. A function here is given only what its role may see."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.i18n import Language, Text
from bot.library.lore.engine import LoreSelection
from bot.library.lore.records import Chat, Timers
from bot.llm.model import Message, ModelInfo
from bot.play.simulation.situation import Situation
from bot.prompt.transcript import indented
from bot.story.rolls import lines as roll_lines
from bot.story.rolls import unmarked
from bot.story.simulation.guard import Secret
from bot.story.simulation.records import ENTITY, NOTE, SUBJECT, Part, Roll, Subject
from bot.story.state import State, segments
from bot.text import rarity, tokens

_SMALL_PROMPT = 1200  # Tokens. The embedded model reads slowly.
_FRAMING_TOKENS = 1400  # Instructions and a schema.
_MOST_EARLIER_PROSE = 700


@dataclass(frozen=True)
class Surroundings:
    """What anyone in the scene knows: the world's core, the time, and who is there."""

    world: str = ""
    time: str = ""
    people: tuple[str, ...] = ()


_NOWHERE = Surroundings()


def surroundings_of(situation: Situation, people: Iterable[Subject]) -> Surroundings:
    simulation = situation.simulation
    lines = []
    for subject in people:
        key = simulation.key_of(subject.id)
        about = situation.descriptions.get(key) or subject.description
        lines.append(f"{situation.names.get(key, subject.name)}: {about}".removesuffix(": "))
    cores = "\n\n".join(world.core for world in situation.worlds)
    return Surroundings(cores, situation.setting.time, tuple(lines))


class Dossier:
    """What the leader reads. Souls, minds, thoughts and whispers are not in it."""

    def __init__(self, situation: Situation, model: ModelInfo) -> None:
        self._situation, self._language = situation, situation.language
        self._room = room = _room(model) * 5 // 6  # The shares below add up to more than one.
        self._size = "_small" * model.demo
        lore = LoreSelection(
            situation.worlds, situation.narrator.budgets, room // 8, model.context_tokens
        )
        actions = [(situation.names[s], text) for s, text in situation.deeds.items()]
        scanned = [*actions, ("", situation.setting.scene), *situation.history]
        chat = Chat(
            situation.narrator,
            scanned,
            situation.messages,
            unanswered=len(actions) + 1,
            timers=situation.props.timers,
            seed=situation.seed,
        )
        hits = lore.trigger(chat, room // 12)
        self.timers: Timers = lore.timers
        secrets = _relevant(situation.secrets, scanned[: len(actions) + 3], room * 7 // 20)
        # First what stays the same from tick to tick, for the provider's cache.
        self._standing = _sections(
            self._language,
            world="\n\n".join([*lore.cores, *(hit.text for hit in lore.constants)]),
            cast=tokens.clip("\n".join(self._cast()), room // 12),
            secrets=_listed(f"[{s.id}] {s.text}" for s in secrets if not s.id.startswith(NOTE)),
        )
        simulation = situation.simulation
        self._present = _sections(
            self._language,
            notes=_listed(f"[{s.id}] {s.text}" for s in secrets if s.id.startswith(NOTE)),
            revealed=tokens.clip(
                ", ".join(f"{r.secret} → {r.to}" for r in reversed(simulation.reveals)), room // 40
            ),
            lore="\n\n".join(hit.text for hit in hits),
            state=_newest(self._facts(), room // 20),
            rulings=_newest(reversed(simulation.rulings), room // 20),
            story=_newest(
                (unmarked(f"{who}: {text}") for who, text in situation.history), room // 12
            ),
            scene=tokens.clip(f"{situation.setting.time}\n{situation.setting.scene}", room // 25),
            actions=_shares([unmarked(f"{who}: {text}") for who, text in actions], room // 12)
            or Text("tick.nobody_acts").render(self._language),
            direction=situation.direction,
        )
        if thrown := roll_lines(situation.rolls):
            told = Text("dice.by_players", rolls=_newest(reversed(thrown), room // 20))
            self._present = _joined(self._present, told.render(self._language))

    def plan(self, most_actors: int) -> list[Message]:
        return self._request(Text(f"tick.plan{self._size}", most=most_actors))

    def ruling(
        self,
        happens: str,
        acts: Sequence[Part],
        rolls: Sequence[Roll],
        may_roll: bool,
        refusals: Sequence[Text] = (),
    ) -> list[Message]:
        seen = [json.dumps(_visible(part), ensure_ascii=False) for part in acts]
        so_far = _sections(
            self._language,
            happens=tokens.clip(happens, self._room // 30),
            acts=_shares(seen, self._room // 8),
            rolls=_listed(
                line.render(self._language) for line in (*map(roll_line, rolls), *refusals)
            ),
        )
        dice = Text("tick.may_roll") if may_roll else ""
        return self._request(Text(f"tick.rule{self._size}", dice=dice), so_far)

    def _request(self, task: Text, so_far: str = "") -> list[Message]:
        rules = Text(f"tick.leader{self._size}").render(self._language)
        return [
            Message("system", _joined(rules, self._standing)),
            Message("user", _joined(self._present, so_far, task.render(self._language))),
        ]

    def _cast(self) -> Iterable[str]:
        situation, simulation = self._situation, self._situation.simulation
        for speaker, player in simulation.players.items():
            role = simulation.role_of(speaker)
            about = situation.descriptions.get(speaker) or (role.description if role else "")
            key = "player" if player.present else "absent_player"
            yield self._member(key, player.subject, situation.names[speaker], about)
        for subject in simulation.actors:
            yield self._member("actor", subject.id, subject.name, subject.description)
        for entity in situation.setting.entities:
            yield self._member("entity", entity.id, entity.name, entity.visible)

    def _member(self, kind: str, key: str, name: str, about: str) -> str:
        line = Text(f"tick.is_{kind}", id=key, name=name, about=indented(about))
        return line.render(self._language)

    def _facts(self) -> list[str]:
        """Newest first."""
        players, state = self._situation.simulation.players, self._situation.state
        ids = {
            key: key.partition("/")[2]
            for key in state.subjects
            if key.startswith((SUBJECT, ENTITY))
        }
        ids |= {speaker: player.subject for speaker, player in players.items()}
        facts = [(n, f"{ids[key]}: {line}") for key in ids for n, line in fact_lines(state, key)]
        return [line for _, line in sorted(facts, reverse=True)]


def actor(
    subject: Subject,
    impulses: Sequence[str],
    recalled: Sequence[str],
    perceives: str,
    model: ModelInfo,
    language: Language,
    surroundings: Surroundings = _NOWHERE,
) -> list[Message]:
    room = _room(model)
    rules = Text("tick.actor" + "_small" * model.demo, name=subject.name).render(language)
    now = _sections(
        language,
        mind=tokens.clip(_joined(subject.mind, _listed(impulses)), room // 8),
        recalled=tokens.clip(_listed(recalled), room // 4),
        time=surroundings.time,
        present=tokens.clip(_listed(surroundings.people), room // 16),
        perceived=tokens.clip(indented(perceives), room // 5),
    )
    world = "" if model.demo else tokens.clip(surroundings.world, room // 10)
    soul = _sections(language, world=world, soul=tokens.clip(subject.soul, room * 2 // 5))
    return [Message("system", _joined(rules, soul)), Message("user", now)]


def writer(
    style: str,
    players: dict[str, str],
    brief: str,
    model: ModelInfo,
    language: Language,
    surroundings: Surroundings = _NOWHERE,
    earlier: Sequence[str] = (),
) -> list[Message]:
    """`players` has what each typed, by character. `earlier` is prose, the newest first."""
    room = _room(model)
    spare = 0 if model.demo else room  # It would copy out whatever else it was shown.
    silent = Text("tick.does_nothing").render(language)
    text = _sections(
        language,
        style=tokens.clip(style, spare // 8),
        world=tokens.clip(surroundings.world, spare // 12),
        people=tokens.clip(_listed(surroundings.people), spare // 16),
        earlier=_newest(earlier, min(spare // 6, _MOST_EARLIER_PROSE)),
        time=surroundings.time if spare else "",
        actions=_shares([f"{who}: {deed or silent}" for who, deed in players.items()], room // 6),
        brief=tokens.clip(brief, room * 2 // 5),
    )
    rules = Text("tick.writer" + "_small" * model.demo).render(language)
    return [Message("system", rules), Message("user", text)]


def amended(
    request: list[Message], remark: Text, language: Language, answer: str = ""
) -> list[Message]:
    """With the earlier `answer` before it, a model mends that and does not start again."""
    if answer:
        return [*request, Message("assistant", answer), Message("user", remark.render(language))]
    *rest, last = request
    return [*rest, Message("user", _joined(last.content, remark.render(language)))]


def roll_line(roll: Roll) -> Text:
    key = "tick.roll_made" if roll.total >= roll.target else "tick.roll_missed"
    return Text(key, **roll.model_dump())


def fact_lines(state: State, key: str, path: str = "") -> list[tuple[int, str]]:
    """With their revisions."""
    return [
        (fact.revision, f"{'.'.join(segments(at))} = {json.dumps(fact.value, ensure_ascii=False)}")
        for at, fact in state.at(key, path).items()
    ]


def _visible(part: Part) -> dict[str, object]:
    return part.model_dump(include={"subject", "perceived", "does", "says"}, exclude_defaults=True)


def _room(model: ModelInfo) -> int:
    room = max(model.prompt_tokens - _FRAMING_TOKENS, model.prompt_tokens // 2)
    return min(room, _SMALL_PROMPT) if model.demo else room


def _relevant(secrets: list[Secret], talk: list[tuple[str, str]], room: int) -> list[Secret]:
    """All, if they fit. Otherwise those that have most in common with the latest talk."""
    sizes = {secret: tokens.estimate(secret.id + secret.text) + 3 for secret in secrets}
    if sum(sizes.values()) <= room:
        return secrets
    texts = (f"{secret.id} {secret.text}" for secret in secrets)
    matches = rarity.matches(" ".join(text for _, text in talk), texts)
    kept = set()
    for secret, _ in sorted(zip(secrets, matches, strict=True), key=lambda pair: -pair[1]):
        if sizes[secret] <= room:
            kept.add(secret)
            room -= sizes[secret]
    return [secret for secret in secrets if secret in kept]


def _newest(lines: Iterable[str], room: int) -> str:
    """Given newest first, and shown oldest first."""
    kept = []
    for line in filter(None, lines):
        if room > 0 and (clipped := tokens.clip(line, room)):
            kept.append(clipped)
        room -= tokens.estimate(line) + 2
    return _listed(reversed(kept))


def _shares(lines: Sequence[str], room: int) -> str:
    return _listed(tokens.within(lines, room, least=30))


def _listed(lines: Iterable[str]) -> str:
    return "\n".join(f"- {indented(line)}" for line in lines)


def _sections(language: Language, **parts: str) -> str:
    headed = ((Text(f"tick.heading_{name}"), text.strip()) for name, text in parts.items())
    return _joined(*(f"## {head.render(language)}\n{text}" for head, text in headed if text))


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
