"""What a model's provider has shown about itself. None of it is stored, and all of it expires."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cachetools import TTLCache

from bot import clock
from bot.i18n import Text

log = logging.getLogger(__name__)

_KEPT_MS = 3600 * 1000
_MOST_KEPT = 4096

Kind = Literal[
    "field",  # An optional field is refused with this value.
    "cache_marks",
    "cap_field",
    "stated_cap",
    "smaller_cap",
    "no_cap",
    "reasoning_field",
    "no_effort",
    "refused_route",
    "ignored_route",
    "cut_prompt",
    "later_system",  # A system message is refused anywhere but first.
    "prefill",  # The last message may not be the assistant's.
]


@dataclass(frozen=True)
class Lesson:
    kind: Kind
    subject: str = ""  # A field or a route.
    value: str = ""  # As JSON.

    @property
    def text(self) -> Text:
        return Text(f"model.learnt_{self.kind}", subject=self.subject, value=self.value)


Learnt = frozenset[Lesson]


class Lessons:
    """A lesson that a player may have had a hand in is kept for that player's server alone."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._everywhere: TTLCache[Lesson, bool] = TTLCache(_MOST_KEPT, _KEPT_MS, clock.now)
        self._by_server: TTLCache[tuple[Lesson, str], bool] = TTLCache(
            _MOST_KEPT, _KEPT_MS, clock.now
        )
        self._logged: set[Lesson] = set()

    def learn(self, lessons: Iterable[Lesson], only_in: str | None = None) -> None:
        for lesson in lessons:
            if only_in is None:
                self._everywhere[lesson] = True
            else:
                self._by_server[lesson, only_in] = True
            if lesson not in self._logged:
                self._logged.add(lesson)
                log.warning("%s: %s", self._model, lesson.text.render("en"))

    def known_in(self, server: str) -> Learnt:
        own = (lesson for lesson in self._logged if (lesson, server) in self._by_server)
        return frozenset((*self._everywhere, *own))
