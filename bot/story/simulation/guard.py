"""Catching a secret that the leader repeats to someone who has not been let in on it.

Only the leader reads secrets, so only its words need checking. This finds a run of a secret's own
words, or one of its telling terms; it cannot find a paraphrase.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.caching import cached, flat_size
from bot.story.simulation.records import NOTE, PLAYERS, Reveal
from bot.story.simulation.running import Simulation
from bot.text.gist import key_words
from bot.text.words import fold

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_UNIT = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
_RUN = 15  # A word counts three and a Han character two: five words, or eight characters.
_NEW_IN_A_RETELLING = 0.34  # The share of its words.
_PASSAGE = re.compile(r"\n\s*\n|\n(?=[-*] )")
_SCAFFOLDING = re.compile(r"```|(?:id|kind|displayName|subjectVisible\w+):")
_HEADING = re.compile(r"^#.*$", re.MULTILINE)
_SENTENCE = re.compile(r".+?(?:[.!?]{1,9}+[\"”’']?(?:\s+|$)|[。！？]+[”」]?|\n+|$)", re.DOTALL)
_TELLING = re.compile(
    r"\*\*([^*\n]{2,40})\*\*|[\"“「]([^\"“”「」\n]{3,40})[\"”」]"  # Bold, or quoted.
    r"|((?<![A-Za-z0-9])(?=[A-Za-z]*[0-9])[A-Za-z0-9]{3,})"  # A code or a sum.
    r"|([A-Z]{4,}|(?<=[a-z,] )[A-Z][a-z]{2,})"  # A password, or a name.
)


@dataclass(frozen=True)
class Secret:
    id: str
    text: str
    known_to: str = ""

    @cached_property
    def runs(self) -> frozenset[str]:
        return frozenset(_runs(self.text))

    @cached_property
    def terms(self) -> frozenset[str]:
        found = (_spaced(match[match.lastindex or 0]) for match in _TELLING.finditer(self.text))
        return frozenset(term for term in found if term.strip())


def secrets_of(simulation: Simulation) -> list[Secret]:
    """One for each paragraph or list item that the leader alone reads."""
    found: list[Secret] = []
    taken: set[str] = set()

    def add(owner: str, text: str, known_to: str = "") -> None:
        """An entity may be called `note`, or as a subject is. One id must reveal one secret."""
        while fold(owner) in taken or fold(f"{owner}.").startswith(NOTE):
            owner = f"+{owner}"
        taken.add(fold(owner))
        found.extend(_divided(owner, text, known_to))

    if setting := simulation.setting:
        add("plot", f"{setting.context}\n\n{setting.memory}")
        for entity in setting.entities:
            add(entity.id, f"{entity.about}\n\n{entity.state}")
    for subject in simulation.subjects.values():
        add(subject.id, subject.secrets)
        add(f"{subject.id}.state", subject.state, subject.id)
    return found + [Secret(f"{NOTE}{tick}", text) for tick, text in simulation.notes]


class Guard:
    """For one reader: a subject, or the players."""

    def __init__(
        self,
        secrets: Iterable[Secret],
        reveals: Iterable[Reveal],
        reader: str,
        known: Iterable[str],
        witnessed: Iterable[str] = (),
    ) -> None:
        """`known` is whatever else the reader has been told, which is no secret from them.

        `witnessed` was said and done before them just now, and may be retold in any words.
        """
        self._witnessed = key_words(" ".join(witnessed))
        told = {reveal.secret for reveal in reveals if reveal.to == reader}
        self._kept: list[Secret] = []
        self._known = list(known)
        for secret in secrets:
            if secret.id in told or secret.known_to == reader:
                self._known.append(secret.text)
            else:
                self._kept.append(secret)

    def repeated_in(self, text: str) -> list[str]:
        """The ids of the secrets that it gives away."""
        spaced = _spaced(text)
        runs = set(_runs(text))
        return [
            secret.id
            for secret in self._kept
            if any(term in spaced and not self._knows(term) for term in secret.terms)
            or self._tells_more([run for run in secret.runs & runs if not self._knows(run)])
        ]

    def struck(self, text: str) -> str:
        """Without the sentences that give one away."""
        if not self.repeated_in(text):
            return text
        rest = "".join(s for s in _SENTENCE.findall(text) if not self.repeated_in(s)).strip()
        return "" if self.repeated_in(rest) else rest

    def _tells_more(self, runs: list[str]) -> bool:
        """Tells whether these runs of a secret go beyond a retelling of what was witnessed."""
        words = key_words(" ".join(runs))
        return len(words - self._witnessed) > len(words) * _NEW_IN_A_RETELLING

    def _knows(self, piece: str) -> bool:
        """Asked only on a match, as a subject's past may be thousands of texts."""
        return any(piece in _spaced(text) for text in self._known)


def common_knowledge(simulation: Simulation, reader: str) -> list[str]:
    """Names and looks, and a subject's own past."""
    known = [f"{s.id} {s.name} {s.description}" for s in simulation.subjects.values()]
    if setting := simulation.setting:
        known += [setting.title, *(f"{e.name} {e.visible}" for e in setting.entities)]
    if reader != PLAYERS and (subject := simulation.subjects.get(reader)):
        known += [subject.soul, subject.mind, *(event.text for event in subject.events)]
        known += [f"{belief.topic} {belief.view}" for belief in subject.memory]
    return known


def quotes(text: str, action: str, known: Iterable[str]) -> bool:
    """Whether it has all of a player's words, or as many as would give a secret away."""
    whole = _spaced(action) in _spaced(text) if _UNIT.search(action) else action in text
    return whole or bool(Guard([Secret("", action)], (), PLAYERS, known).repeated_in(text))


# A secret comes to hold every run of its words, which takes far more than its text.
@cached(8, lambda _, *texts: 60 * flat_size(*texts))
def _divided(owner: str, text: str, known_to: str = "") -> tuple[Secret, ...]:
    passages = filter(None, map(str.strip, _PASSAGE.split(_HEADING.sub("", text))))
    # Scaffolding keeps its number, since stored reveals name the passages after it by theirs.
    numbered = ((n, _without_scaffolding(part)) for n, part in enumerate(passages, 1))
    return tuple(Secret(f"{owner}.{n}", part, known_to) for n, part in numbered if part)


def _without_scaffolding(passage: str) -> str:
    """Leaves out of an entity's YAML block what is public, or says nothing of the story."""
    if not passage.startswith("```"):
        return passage
    kept, is_dropped = [], False
    for line in passage.splitlines():
        if not line.startswith((" ", "\t", "- ")):
            is_dropped = bool(_SCAFFOLDING.match(line))
        kept += [] if is_dropped else [line]
    return "\n".join(kept).strip()


@cached(4, flat_size)  # A subject's past is the same from tick to tick.
def _spaced(text: str) -> str:
    return f" {' '.join(_UNIT.findall(fold(text)))} "


def _runs(text: str) -> Iterator[str]:
    units, start, weight = _spaced(text).split(), 0, 0
    weights = [2 if len(unit) == 1 else 3 for unit in units]
    for end, added in enumerate(weights, 1):
        weight += added
        while weight - weights[start] >= _RUN:
            weight -= weights[start]
            start += 1
        if weight >= _RUN:
            yield f" {' '.join(units[start:end])} "
