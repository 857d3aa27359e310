"""The operator's models, and what may be spent on them."""

import contextlib
import json
import re
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    model_validator,
)

from bot.settings.network import ProxyAddress
from bot.settings.values import Address, InvalidValue, Section, TextList, VariableName
from bot.text.words import fold, parse_flag, suggestion

StateMode = Literal["inline", "sidecar", "off"]
Api = Literal["openai", "anthropic"]
CacheLife = Literal["short", "long", "off"]
DEFAULT = "default"  # What chooses `model` itself, or no preset.


class Mismatch(InvalidValue):
    """Settings that do not go together. `at` is the key to change."""

    def __init__(self, at: tuple[str, ...], key: str, /, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.at = at


def names(written: str, full_id: str) -> bool:
    """Operators may write an id whole, or only the platform's own part of it."""
    return written in (full_id, full_id.rpartition(":")[2])


def _choice_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,40}", name) or fold(name) == DEFAULT:
        raise InvalidValue("configuration.bad_name")
    return name


def one_of(choices: object) -> BeforeValidator:
    def chosen(name: object) -> str:
        word = "off" if parse_flag(str(name)) is False else fold(str(name))
        if word not in get_args(choices):
            raise InvalidValue("setup.bad_choice", choices=get_args(choices))
        return word

    return BeforeValidator(chosen)


def as_json(value: object) -> object:
    """Settings arrive as text, and a provider wants `0.5` and `true` as what they spell."""
    match value:
        case dict():
            return {key: as_json(item) for key, item in value.items()}
        case list():
            return [as_json(item) for item in value]
        case str():
            with contextlib.suppress(ValueError):
                return json.loads(value)
    return value


ChoiceName = Annotated[str, AfterValidator(_choice_name)]


class Price(Section):
    input: float = Field(ge=0)
    """For a million tokens of prompt."""
    cached_input: float | None = Field(None, ge=0)
    """For a million that the provider had cached. Without it, as `input`."""
    output: float = Field(0, ge=0)
    """For a million tokens of reply and reasoning."""
    cache_write: float | None = Field(None, ge=0)
    """For a million written to the cache: 1.25 times `input`, or twice with `cache: long`."""


class Sampling(Section):
    temperature: float | None = Field(None, ge=0, le=2)
    """Sent only if it is set."""
    top_p: float | None = Field(None, gt=0, le=1)
    """Sent only if it is set."""
    thinking: bool | None = None
    """Turns reasoning on or off."""
    extra_body: Annotated[dict[str, JsonValue], BeforeValidator(as_json)] = {}
    """Further request fields."""


class ModelSettings(Sampling):
    base_url: Address | None = None
    """The provider's address. Without it, `model` is the embedded model."""
    name: str = ""
    """What the provider calls the model."""
    api_key_env: VariableName | None = None
    """The variable that holds the key."""
    proxy: ProxyAddress | None = None
    """This model's own [proxy](proxies.md), or `none` to reach it directly."""
    context_tokens: int | None = Field(None, ge=512)
    """Prompt and reply together: 16000, and 4096 for Ollama."""
    reply_tokens: int | None = Field(None, ge=16)
    """Caps a reply and its reasoning. Without it, half the context, up to 8000."""
    inline_reasoning: bool | None = None
    """Whether it reasons without an opening tag. Detected if it is not set."""
    timeout_seconds: float | None = Field(None, gt=0)
    """For a reply, with its retries and its time in the queue: 180, or 600 on a local server."""
    stall_seconds: float | None = Field(None, gt=0)
    """Without output: 60, and before the first output 120, or 300 on a local server."""
    retries: int = Field(2, ge=0, le=10)
    """After a failure that may pass."""
    state: Annotated[StateMode, one_of(StateMode)] | None = None
    """How facts are recorded: `inline`, `sidecar` or `off`."""
    summaries: bool | None = None
    """Whether old history is summarised. On, except for the embedded model."""
    threads: int | None = Field(None, ge=1)
    """The cores that the embedded model may use."""
    concurrency: int | None = Field(None, ge=1)
    """Requests at once to this address: 100, or 1 to 4 for the local servers that are known."""
    queue: int = Field(1000, ge=0)
    """Requests that may wait for their turn."""
    fallback: str | None = None
    """The entry of `models`, or `default`, to ask when this one fails."""
    price: Price | None = None
    """Lets usage be shown, and capped, in money."""
    api: Annotated[Api, one_of(Api)] | None = None
    """The [API](models.md#claude) to speak. Without it, the address decides."""
    cache: Annotated[CacheLife, one_of(CacheLife)] = "short"
    """How long Claude keeps a prompt: `short` is 5 minutes, and `long` an hour. Or `off`."""
    vision: bool = False
    """Whether it can [see pictures](media.md#seeing)."""

    def sampled(self, preset: Sampling) -> Self:
        extra = {"extra_body": self.extra_body | preset.extra_body}
        return self.model_copy(update=preset.model_dump(exclude_none=True) | extra)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.base_url and not self.name:
            raise InvalidValue("setup.model_needs_name")
        if self.context_tokens and (self.reply_tokens or 0) > self.context_tokens // 2:
            raise InvalidValue("setup.reply_fills_context")
        return self


class Cap(Section):
    """The most that may be used in a day."""

    turns: int | None = Field(None, ge=1)
    """Replies that players ask for."""
    calls: int | None = Field(None, ge=1)
    """Requests to any model, retries and background work included."""
    tokens: int | None = Field(None, ge=1)
    """Prompt and reply together."""
    money: float | None = Field(None, gt=0)
    """At the models' prices."""


class DailyCaps(Section):
    player: Cap = Cap()
    """For each player, over all servers."""
    server: Cap = Cap()
    """For each server, group or private chat."""
    overall: Cap = Cap()
    """For the whole bot."""


class Limits(Section):
    player_turns_per_minute: int = Field(10, ge=0, le=1000)
    """For each player. 0 turns it off."""
    server_turns_per_minute: int = Field(0, ge=0, le=1000)
    """For all of a server's players together. 0 turns it off."""
    calls_per_turn: int = Field(20, ge=1)
    """Requests to chat models for one message, with every persona's retries and look-ups."""
    stories_mib: int = Field(2048, ge=0)
    """What one server's stories may take in the database. 0 turns it off."""
    private_stories_mib: int = Field(128, ge=0)
    """The same for a private chat."""
    daily: DailyCaps = DailyCaps()
    """Caps that reset at midnight, in `time_zone`."""
    servers: dict[str, Cap] = {}
    """Daily caps for single servers, by id, in place of `daily.server`."""
    allowed_servers: TextList | None = None
    """Ids of the only servers and groups to play in, or `all`."""
    allowed_private_chats: TextList | None = None
    """Ids of the only people to play with in private, or `all`."""
    open_library_in_private: bool = False
    """Let anyone read, edit and export your cards and worlds in a private chat."""

    def allow_list(self, is_private: bool) -> tuple[str, ...] | None:
        """Gives None if everyone is allowed."""
        listed = self.allowed_private_chats if is_private else self.allowed_servers
        if listed is None and self.allowed_servers is not None:
            return ()  # Otherwise anyone could get round the list of servers.
        return listed

    @property
    def caps(self) -> list[Cap]:
        return [self.daily.player, self.daily.server, self.daily.overall, *self.servers.values()]


class Spending(Section):
    """The top-level keys about models and money."""

    model: ModelSettings = ModelSettings()
    """The default model."""
    models: dict[ChoiceName, ModelSettings] = {}
    """Further models by name, for moderators to choose from."""
    presets: dict[ChoiceName, Sampling] = {}
    """Ways of sampling by name, for moderators to choose from."""
    limits: Limits = Limits()
    """Rate limits, daily caps and allow-lists."""
    currency: str = "$"
    """What is written before an amount of money."""

    @property
    def all_models(self) -> dict[str, ModelSettings]:
        """By the name that chooses each. One without an address is at `model`'s provider."""
        shared = self.model.model_dump(include={"base_url", "api", "api_key_env", "proxy"})
        further = {
            name: model if model.base_url else model.model_copy(update=shared | _own(model))
            for name, model in self.models.items()
        }
        return {DEFAULT: self.model} | further

    @model_validator(mode="after")
    def _models_fit_together(self) -> Self:
        models = self.all_models
        caps_money = any(cap.money for cap in self.limits.caps)
        for name, model in models.items():
            at = ("model",) if name == DEFAULT else ("models", name)
            if name != DEFAULT and not (model.base_url and model.name):
                raise Mismatch(at, "configuration.model_needs_address")
            others = tuple(other for other in models if other != name)
            if model.fallback and model.fallback not in others:
                hint = suggestion(model.fallback, others)
                raise Mismatch((*at, "fallback"), "configuration.unknown_fallback", hint=hint)
            if caps_money and model.base_url and not model.price:
                raise Mismatch(at, "configuration.needs_price")
        return self


def _own(model: ModelSettings) -> dict[str, str]:
    return model.model_dump(include={"api", "api_key_env", "proxy"}, exclude_none=True)
