"""What the players say and the model answers."""

import itertools
from collections import defaultdict

from benchmarks.load import markers
from benchmarks.vocabulary import RANDOM, words
from tests.rig.responders import Json, Reply, finalized, prompt_text
from tests.support.proposals import PROSE, change, event, evidence

LINES = (
    "I push open the tavern door, shake the rain from my cloak and look for a seat.",
    "我把一枚银币放在柜台上，低声问老板昨晚有没有人从北边来。",
    "I unfold the map and ask who else has been asking about the old lighthouse.",
)


class Echo:
    """Three lines in turn, and one reply that changes nothing."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def line(self, number: int) -> str:
        return LINES[number % len(LINES)]

    def __call__(self, body: Json) -> Reply:
        """Echoes the newest marker and any not seen before, so one reply can answer a burst."""
        found = set(markers.find(prompt_text(body)))
        due = found - self._seen or set(sorted(found, key=markers.turn_of)[-1:])
        self._seen |= due
        return self._reply(body, " ".join(sorted(due, key=markers.turn_of)))

    def _reply(self, body: Json, echoed: str) -> Reply:
        return finalized(body, f"The innkeeper nods and pours another cup. {echoed}".strip())


class Novelist(Echo):
    """Words that never repeat, and replies of a hundred with an event, a change and a memory."""

    def __init__(self, question_every: int = 0) -> None:
        super().__init__()
        self._question_every = question_every
        self._items = itertools.cycle(range(20))
        self._summaries: dict[int, list[str]] = defaultdict(lambda: words(100).split())

    def line(self, number: int) -> str:
        is_question = self._question_every and number % self._question_every == 0
        return words(RANDOM.randint(8, 40)) + ("?" if is_question else "")

    def __call__(self, body: Json) -> Reply:
        """A request with no tools and no new marker is for a summary."""
        if body.get("tools") or not self._seen.issuperset(found := markers.find(prompt_text(body))):
            return super().__call__(body)
        group = markers.group_of(found[-1]) if found else 0
        # It keeps some of its group's last one, as a real one does, or it would be refused.
        self._summaries[group] = [*self._summaries[group][50:], *words(50).split()]
        return Reply(" ".join(self._summaries[group]))

    def _reply(self, body: Json, echoed: str) -> Reply:
        return finalized(
            body,
            f"{PROSE} {words(85)} {echoed}".strip(),
            events=[event(words(15))],
            stateChanges=[change(f"inventory.item{next(self._items)}", words(2))],
            memories=[{"summary": words(12), "retrievalKeys": [words(1)], "evidence": evidence()}],
        )
