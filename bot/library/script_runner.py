"""Running regex scripts over a text, within an allowance of time."""

import asyncio
import hashlib
import logging
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import NamedTuple

from cachetools import LRUCache

from bot.caching import cached, flat_size
from bot.library.script_pages import page_of
from bot.library.script_templates import without_code
from bot.library.scripts import REFERENCE, Pass, Script, Source
from bot.text import patterns
from bot.text.clean import clean

log = logging.getLogger(__name__)

MAX_PATTERN = 8000
MAX_MATCHES = 5000  # Of one script in one text.
SECONDS_EACH = 0.25
SECONDS_IN_ALL = 1.0
SECONDS_ON_THE_LOOP = 0.05  # In all, where every other channel waits meanwhile.
# Characters that scripts may add to a text. What is shown loses its styles and tags afterwards.
MAX_GROWTH: dict[Pass, int] = {"store": 50_000, "prompt": 50_000, "display": 500_000}

_DELIMITED = re.compile(r"/(.+)/([a-zA-Z]*)")
_KNOWN_FLAGS, _WORKING_FLAGS = set("gmixXsuUAJ"), set("gmisu")
_MACRO = re.compile(r"\{\{[^{}]{1,200}\}\}|<(?:bot|char|user)>", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\^$.*+?()\[\]{}|/-]")
_HALF_ESCAPE = re.compile(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# A player's words pass through the macros in this disguise, and so stay text.
_DISGUISE = str.maketrans("{}<", "\ue010\ue011\ue012")
_UNDISGUISE = str.maketrans("\ue010\ue011\ue012", "{}<")

Spans = tuple[tuple[int, int], ...]  # Of a match, and then of each of its groups.


class Finder(NamedTuple):
    source: str
    flags: str

    @property
    def pattern(self) -> patterns.Pattern | None:
        if not (self.source and set(self.flags) <= _WORKING_FLAGS):
            return None
        return patterns.compiled(self.source, self.flags, MAX_PATTERN)

    @property
    def unfinished(self) -> patterns.Pattern | None:
        return patterns.compiled(self.source, self.flags, MAX_PATTERN, unfinished=True)

    @property
    def reads_halves(self) -> bool:
        """Says whether it is written for JavaScript's strings, where an emoji is two units."""
        return "u" not in self.flags and bool(_HALF_ESCAPE.search(self.source))


class _Stopped(Exception):
    """A script has passed a limit."""


# Where patterns matched, by a digest of the pattern and the text. So what a thread has searched
# costs the event loop nothing. None is a search that ran out of its whole time.
_FOUND: LRUCache[bytes, list[Spans] | None] = LRUCache(
    4 * 2**20, lambda found: 250 + sum(60 + 120 * len(spans) for spans in found or ())
)
_FOUND_LOCK = threading.Lock()


@cached(2, lambda finder, find: flat_size(*finder, find))
def finder_of(find: str) -> Finder:
    """Reads `/pattern/flags` or a bare pattern, of which only the first line counts."""
    line = find.lstrip("\r\n").partition("\n")[0].partition("\r")[0]
    if not (found := _DELIMITED.match(line)):
        return Finder(line, "")
    flags = found[2]
    is_flags = set(flags) <= _KNOWN_FLAGS and len(set(flags)) == len(flags)
    return Finder(found[1], flags) if is_flags else Finder(find, "")


def undisguised(text: str) -> str:
    return text.translate(_UNDISGUISE)


def is_valid(script: Script) -> bool:
    """Compiles its pattern, so it belongs on a thread."""
    find = script.find if script.substitution == "none" else _MACRO.sub("a", script.find)
    return finder_of(find).pattern is not None


def prepare(scripts: Iterable[Script]) -> None:
    """Compiles them ahead, on a thread, so that the event loop's short allowance need not."""
    deadline = time.thread_time() + 5 * SECONDS_IN_ALL
    for script in takewhile(lambda _: time.thread_time() < deadline, scripts):
        page_of(script)
        if (finder := finder_of(script.find)).pattern and script.passes != ("prompt",):
            _ = finder.unfinished


class Runner:
    """Has one allowance of time for all that it runs. A script that passes a limit is skipped."""

    def __init__(
        self, expand: Callable[[str], str] = str, record: set[Script] | None = None
    ) -> None:
        """A script that is skipped is also added to the `record`, and logged if it is new there."""
        self.expand = expand
        self._record = set() if record is None else record
        self.stopped: set[Script] = set()
        self.lacks_a_page = False  # One has been left out, with nothing in its place.
        self.hidden: list[str] | None = None  # If a list, it gets what matches lose.
        self._spent = 0.0
        self._deadline = 0.0
        self._digested = "", b""  # Most scripts leave the text as they found it.

    def run(
        self,
        scripts: Iterable[Script],
        text: str,
        source: Source,
        step: Pass,
        depth: int | None = None,
        is_edit: bool = False,
        is_draft: bool = False,
    ) -> str:
        """Of a draft, it gives only as much as the rest of the reply cannot change."""
        longest = len(text) + MAX_GROWTH[step]
        for script in scripts:
            applies = script.enabled and source in script.sources and step in script.passes
            if not (text and applies and script.reaches(depth)) or (is_edit and not script.on_edit):
                continue
            try:
                with self._timed():
                    text = self._apply(script, text, source, step, longest, is_draft)
            except _Stopped:
                if is_draft:
                    return ""
                if script not in self._record:
                    log.warning("The regex script %r passed a limit, and was skipped", script.name)
                self.stopped.add(script)
                self._record.add(script)
        return text

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.thread_time()
        self._deadline = started + min(SECONDS_EACH, _allowance() - self._spent)
        try:
            yield
        finally:
            self._spent += time.thread_time() - started

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.thread_time()) <= 0:
            raise _Stopped
        return left

    def _apply(
        self, script: Script, text: str, source: Source, step: Pass, longest: int, is_draft: bool
    ) -> str:
        """What hides text where it has been found already is quick, and goes on past the time."""
        if script in self.stopped or self._spent > 1.5 * _allowance():
            raise _Stopped
        finder = finder_of(self._find(script))
        if finder.reads_halves:
            text = _ASTRAL.sub(_halves, text)
        found, end = self._settled(finder, text) if is_draft else (self._found(finder, text), None)
        page = page_of(script) if found and step == "display" else None
        template = without_code(page.template if page else script.replace) if found else ""
        pattern = finder.pattern if found and (template or page) else None
        trim = [self.expand(each) for each in script.trim] if pattern else []
        pieces, at, size, replacement = [], 0, len(text), ""
        for spans in found:
            if pattern:
                self._seconds_left()
                match = _Match(text, spans, pattern.groupindex, trim, longest)
                replacement = self._replacement(template, match, source)
            if page:
                matched = REFERENCE.sub(match.group, "$0")
                is_the_story = not is_draft and 2 * len(matched) > longest - MAX_GROWTH[step]
                replacement += page.stand_in(matched, is_the_story)
                self.lacks_a_page |= page.is_blank(matched)
            elif self.hidden is not None:
                self.hidden += match.unused() if pattern else [text[slice(*spans[0])]]
            pieces += [text[at : spans[0][0]], replacement]
            at = spans[0][1]
            if (size := size + len(replacement) - (at - spans[0][0])) > longest:
                raise _Stopped
        changed = "".join(pieces) + text[at:end]
        return clean(changed) if finder.reads_halves else changed

    def _find(self, script: Script) -> str:
        if script.substitution == "escaped":
            return _MACRO.sub(lambda macro: _escaped(self.expand(macro[0]), macro[0]), script.find)
        return self.expand(script.find) if script.substitution == "raw" else script.find

    def _replacement(self, template: str, match: "_Match", source: Source) -> str:
        if source != "player":
            return self.expand(REFERENCE.sub(match.group, template))
        filled = REFERENCE.sub(lambda name: match.group(name).translate(_DISGUISE), template)
        return undisguised(self.expand(filled))

    def _found(self, finder: Finder, text: str) -> list[Spans]:
        if self._digested[0] is not text:
            self._digested = text, _digest(text)
        key = _digest(f"{finder.flags} {finder.source}") + self._digested[1]
        with _FOUND_LOCK:
            is_known, found = key in _FOUND, _FOUND.get(key)
        if not is_known:
            had_time = self._seconds_left() > SECONDS_EACH / 2
            found = self._search(finder.pattern, finder, text) if finder.pattern else []
            if (found is not None and sum(map(len, found)) <= MAX_MATCHES) or (
                found is None and had_time
            ):
                with _FOUND_LOCK:
                    _FOUND[key] = found
        if found is None:
            raise _Stopped
        return found

    def _settled(self, finder: Finder, draft: str) -> tuple[list[Spans], int | None]:
        """Gives the matches that no more text can change, and where the first other may start."""
        self._seconds_left()
        if not finder.pattern:
            return [], None
        possible = self._search(finder.unfinished, finder, draft)
        actual = self._search(finder.pattern, finder, draft)
        if possible is None or actual is None:
            raise _Stopped
        for count, spans in enumerate(possible):
            if spans[0][1] == len(draft) or [spans] != actual[count : count + 1]:
                return actual[:count], spans[0][0]
        return actual[: len(possible)], None

    def _search(
        self, pattern: patterns.Pattern | None, finder: Finder, text: str
    ) -> list[Spans] | None:
        """Gives None if it passes a limit."""
        if pattern is None:
            return None
        try:
            found = list(islice(self._matches(pattern, text), _most(finder)))
        except (TimeoutError, MemoryError, _Stopped):
            return None
        return found if len(found) <= MAX_MATCHES else None

    def _matches(self, pattern: patterns.Pattern, text: str) -> Iterator[Spans]:
        """After an empty match JavaScript moves on, where `finditer` would try a longer one."""
        at = 0
        while at <= len(text) and (
            match := pattern.search(text, at, concurrent=True, timeout=self._seconds_left())
        ):
            yield match.regs
            at = match.end() + (match.end() == match.start())


class _Match:
    def __init__(
        self, text: str, spans: Spans, names: Mapping[str, int], trim: list[str], room: int
    ) -> None:
        self._text, self._spans, self._names, self._trim = text, spans, names, trim
        self._used: set[tuple[int, int]] = set()
        self._room = room  # Each reference is charged, as a short script can have thousands.

    def group(self, reference: re.Match[str]) -> str:
        """One that the pattern lacks, or that took no part, is empty."""
        digits, name = reference.groups()
        number = self._names.get(name, -1) if name else int((digits or "0")[:9])
        start, end = self._spans[number] if 0 <= number < len(self._spans) else (0, 0)
        self._room -= (end - start) * (1 + len(self._trim) // 20)
        if self._room < 0:
            raise _Stopped
        self._used.add((start, end))
        value = self._text[start:end]
        for unwanted in self._trim:
            value = value.replace(unwanted, "")
        return value

    def unused(self) -> list[str]:
        """Gives the stretches of the match that no reference has inserted."""
        (at, last), stretches = self._spans[0], []
        for start, end in sorted(span for span in self._used if span[0] < span[1]):
            stretches.append(self._text[at:start])
            at = max(at, end)
        return [*stretches, self._text[at:last]]


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


def _most(finder: Finder) -> int:
    return MAX_MATCHES + 1 if "g" in finder.flags else 1


def _allowance() -> float:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return SECONDS_IN_ALL
    return SECONDS_ON_THE_LOOP


def _escaped(value: str, macro: str) -> str:
    """A macro that is not known stays part of the pattern."""
    return macro if value == macro else _SPECIAL.sub(r"\\\g<0>", value).replace("\n", r"\n")


def _halves(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
