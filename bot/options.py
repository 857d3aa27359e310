"""What moderators can set for a channel or a server with `/rp settings`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import JsonValue, TypeAdapter, ValidationError

from bot.i18n import Language, Phrase, Text
from bot.library.persona import Persona
from bot.settings import Settings, times
from bot.settings.values import InvalidValue, language_named, time_zone_named
from bot.story.risk import Policy
from bot.text.words import fold, fold_key, parse_flag

ON_CARDS = ("time_zone", "time_injection", "state_persistence")  # A card may set these too.
EVERYONE = "everyone"  # A wait for players that has no limit.
HOW_OFTEN = ("never", "rarely", "sometimes", "always")
_POLICIES = ("relaxed", "standard", "strict")
_SHORTEST_SILENCE_MINUTES = 5
_LENGTHS = ("short", "medium", "long")
_TENSES = ("past", "present")
_PERSONS = ("first", "second", "third")
_FEWEST_WORDS, _MOST_WORDS = 10, 2000
_LONGEST_BUBBLE_WAIT_SECONDS = 15
_LONGEST_FOLLOW_UP_MINUTES = 60


@dataclass(frozen=True)
class Options:
    """In force for a channel: its own choices, then its server's, the card's and the operator's."""

    language: Language
    time_zone: str
    time_injection: bool
    state_persistence: bool
    answer_all: bool = False
    disable_output_format: bool = False
    client_side_json_rendering: bool = False
    moderator_role: str = ""
    review_channel: str = ""
    review_policy: Policy = "standard"
    turn_summary: bool = True
    speakers: int = 3
    banter: bool = False
    join_in: int = 0
    speak_after: str = ""
    quiet_hours: str = ""
    model: str = "default"
    preset: str = "default"
    embedding: str = ""
    open_minds: bool = False
    answer_actions: bool = True
    grow_lore: bool | None = None  # None leaves it to narrators.
    player_retries: int | None = None
    review_variables: bool = False
    reply_length: str = ""
    tense: str = ""
    point_of_view: str = ""
    avoid_repeats: bool = True
    wait_for: str = ""
    bubble_wait: float | None = None  # None leaves it to the platform.
    follow_up: str = ""
    bubbles: int = 1
    pictures: str = "sometimes"
    faces: bool = False
    read_aloud: bool = True


@dataclass(eq=False)
class StoredSettings:
    """Holds what is stored for one channel or one server."""

    scope: str
    values: dict[str, JsonValue] = field(default_factory=dict)
    loaded: bool = False
    version: int = 0  # It rises with each change, so that what follows from them can be kept.

    def load(self, values: dict[str, JsonValue]) -> None:
        self.values, self.loaded, self.version = values, True, self.version + 1

    def set(self, key: str, value: JsonValue) -> None:
        """None removes it."""
        self.values[key], self.version = value, self.version + 1
        if value is None:
            del self.values[key]


@dataclass(frozen=True)
class Option:
    name: str  # A field of `Options`.
    level: Literal["channel", "server"]
    parse: Callable[[str], JsonValue]
    examples: tuple[str, ...] = ("true", "false")
    offered: Callable[[Settings], Iterable[str]] | None = None  # The operator's, to choose from.
    words: tuple[str, ...] = ()  # The values that have a name in each language.

    def choices(self, settings: Settings) -> tuple[str, ...]:
        return tuple(self.offered(settings)) if self.offered else self.examples


def _flag(text: str) -> bool:
    if (value := parse_flag(text)) is None:
        raise InvalidValue("setup.bad_flag")
    return value


def _role(text: str) -> str:
    if not (found := re.fullmatch(r"(?:<@&)?([0-9]{1,20})>?", text)):
        raise InvalidValue("setup.bad_role")
    return found[1]


def _channel(text: str) -> str:
    if not (found := re.fullmatch(r"(?:<#)?([0-9]{1,20})>?", text)):
        raise InvalidValue("setup.bad_channel")
    return found[1]


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 100 and least <= int(text) <= most):
            raise InvalidValue("cast.bad_number", least=least, most=most)
        return int(text)

    return parse


def _retries(text: str) -> int:
    return 0 if parse_flag(text) is False else whole_number(0, 100)(text)


def _silence(text: str) -> str:
    if times.seconds_in(text) < _SHORTEST_SILENCE_MINUTES * 60:
        raise InvalidValue("manners.too_soon", minutes=_SHORTEST_SILENCE_MINUTES)
    return fold(text)


def value_named(word: str) -> Text:
    """Gives one of an option's `words` as it is shown."""
    return Phrase(_spellings(word, "en")[0], _spellings(word, "zh")[0])


def _spellings(word: str, language: Language) -> list[str]:
    return Text(f"option.value_{word}").render(language).split("|")


def _word_for(text: str, words: tuple[str, ...]) -> str | None:
    for word in words:
        if fold_key(text[:100]) in map(fold_key, _spellings(word, "en") + _spellings(word, "zh")):
            return word
    return None


def _one_of(words: tuple[str, ...]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not (word := _word_for(text, words)):
            raise InvalidValue("setup.bad_choice", choices=tuple(map(value_named, words)))
        return word

    return parse


def _length(text: str) -> str:
    found = re.fullmatch(r"([0-9]{1,4}) ?(?:words|字)?", fold(text))
    if found and _FEWEST_WORDS <= int(found[1]) <= _MOST_WORDS:
        return str(int(found[1]))
    if not (word := _word_for(text, _LENGTHS)):
        raise InvalidValue("manners.bad_length", least=_FEWEST_WORDS, most=_MOST_WORDS)
    return word


def _wait(text: str) -> str:
    if _word_for(text, (EVERYONE,)):
        return EVERYONE
    try:
        return _duration(text)
    except InvalidValue:
        raise InvalidValue("pace.bad_wait") from None


def _follow_up(text: str) -> str:
    if times.seconds_in(text) > _LONGEST_FOLLOW_UP_MINUTES * 60:
        raise InvalidValue("pace.too_long", minutes=_LONGEST_FOLLOW_UP_MINUTES)
    return _duration(text)


def _duration(text: str) -> str:
    """Keeps it as it was typed. A bare number gets its unit, so that it is not misread."""
    times.seconds_in(text)
    return f"{typed}m" if (typed := fold(text[:100]))[-1].isdecimal() else typed


def _bubble_wait(text: str) -> float:
    if parse_flag(text) is False:
        return 0
    found = re.fullmatch(r"([0-9]{1,2}(?:\.[0-9]{1,2})?) ?(?:s|secs?|seconds?|秒)?", fold(text))
    if not found or (seconds := float(found[1])) > _LONGEST_BUBBLE_WAIT_SECONDS:
        raise InvalidValue("pace.bad_seconds", most=_LONGEST_BUBBLE_WAIT_SECONDS)
    return int(seconds) if seconds.is_integer() else seconds


def _how_often(text: str) -> str:
    by_flag = {None: text, False: "never", True: "sometimes"}
    return _one_of(HOW_OFTEN)(by_flag[parse_flag(text)])


def _or_off(parse: Callable[[str], JsonValue]) -> Callable[[str], JsonValue]:
    return lambda text: None if parse_flag(text) is False else parse(text)


OPTIONS = (
    Option("answer_all", "channel", _flag),
    Option("answer_actions", "channel", _flag),
    Option("grow_lore", "channel", _flag),
    Option("disable_output_format", "channel", _flag),
    Option("client_side_json_rendering", "channel", _flag),
    Option("state_persistence", "channel", _flag),
    Option("time_injection", "channel", _flag),
    Option("speakers", "channel", whole_number(1, 10), ("1", "2", "3", "5")),
    Option("player_retries", "channel", _retries, ("0", "1", "3")),
    Option("banter", "channel", _flag),
    Option("join_in", "channel", _or_off(whole_number(1, 100)), ("5", "10", "20", "off")),
    Option("speak_after", "channel", _or_off(_silence), ("30m", "3h", "1d", "off")),
    Option("quiet_hours", "channel", _or_off(times.hours_named), ("23:00-08:00", "off")),
    Option("wait_for", "channel", _or_off(_wait), (EVERYONE, "12h", "off"), words=(EVERYONE,)),
    Option("bubble_wait", "channel", _bubble_wait, ("3", "6", "off")),
    Option("follow_up", "channel", _or_off(_follow_up), ("1m", "5m", "off")),
    Option("bubbles", "channel", _or_off(whole_number(1, 5)), ("3", "5", "off")),
    Option("reply_length", "channel", _or_off(_length), (*_LENGTHS, "150"), words=_LENGTHS),
    Option("tense", "channel", _or_off(_one_of(_TENSES)), _TENSES, words=_TENSES),
    Option("point_of_view", "channel", _or_off(_one_of(_PERSONS)), _PERSONS, words=_PERSONS),
    Option("avoid_repeats", "channel", _flag),
    Option("pictures", "channel", _how_often, HOW_OFTEN, words=HOW_OFTEN),
    Option("faces", "channel", _flag),
    Option("read_aloud", "channel", _flag),
    Option("model", "channel", str, offered=lambda settings: settings.all_models),
    Option("preset", "channel", str, offered=lambda settings: settings.presets),
    Option("embedding", "server", str, offered=lambda settings: settings.embeddings),
    Option("time_zone", "server", time_zone_named, ("Asia/Shanghai", "Europe/London", "UTC")),
    Option("language", "server", language_named, ("en", "zh")),
    Option("moderator_role", "server", _role, ()),
    Option("review_channel", "server", _channel, ()),
    Option("review_policy", "server", _one_of(_POLICIES), _POLICIES, words=_POLICIES),
    Option("review_variables", "server", _flag),
    Option("turn_summary", "server", _flag),
    Option("open_minds", "server", _flag),
)
_TYPES = {option.name: TypeAdapter(Options.__annotations__[option.name]) for option in OPTIONS}


def resolve(settings: Settings, persona: Persona | None, *choices: StoredSettings) -> Options:
    values: dict[str, Any] = {"language": settings.language}
    for name in ON_CARDS:
        on_card = getattr(persona, name, None)
        values[name] = getattr(settings, name) if on_card is None else on_card
    values["client_side_json_rendering"] = bool(persona and persona.client_side_json)
    for chosen in choices:
        values |= {key: value for key, value in chosen.values.items() if _is_usable(key, value)}
    return Options(**values)


def _is_usable(key: str, value: JsonValue) -> bool:
    """Neither a later release's key nor a damaged value may stop the channel."""
    if key not in _TYPES:
        return False
    try:
        _TYPES[key].validate_python(value, strict=True)
    except ValidationError:
        return False
    return True
