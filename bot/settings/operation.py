"""Where the bot keeps its data, and the platforms that it serves."""

import re
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from bot.settings.network import ProxyAddress
from bot.settings.official_qq import OfficialQQSettings
from bot.settings.values import LOOPBACK, Address, InvalidValue, Section, TextList, VariableName

ONEBOT_PATH = "/onebot/v11/ws"
_SITE = re.compile(r"https?://[^\s/?#@]+(/[\w~-][\w.~-]*)*", re.ASCII)
FIRST_BACKUPS = {"every_hours": 24, "keep": 7}  # What a new home with a platform is given.
_SHARDS = re.compile(r"([0-9]{1,4})(?:[-–~]([0-9]{1,4}))?")


def _shards(written: object) -> tuple[int, ...]:
    words = written if isinstance(written, list | tuple) else [written]
    numbers: set[int] = set()
    for word in re.split("[,，]", ",".join(map(str, words)).replace(" ", "")):
        found = _SHARDS.fullmatch(word)
        if not (found and (span := range(int(found[1]), int(found[2] or found[1]) + 1))):
            raise InvalidValue("setup.bad_shards")
        numbers.update(span)
    return tuple(sorted(numbers))


def _qq_numbers(numbers: tuple[str, ...]) -> tuple[str, ...]:
    if not all(number.isascii() and number.isdecimal() for number in numbers):
        raise InvalidValue("setup.bad_accounts")
    return numbers


def _site_address(url: str) -> str:
    if not _SITE.fullmatch(url):
        raise InvalidValue("panel.bad_public_url")
    return url


Port = Annotated[int, Field(ge=1, le=65535)]


class DiscordSettings(Section):
    token_env: VariableName = "DISCORD_TOKEN"
    """The variable that holds the bot's token."""
    api_base: Address | None = None
    """A REST proxy, in place of Discord's address."""
    gateway_url: Address | None = None
    """A gateway proxy."""
    shard_count: int | None = Field(None, ge=1, le=10_000)
    """The number of shards in all processes together. Unset, it is what Discord asks for."""
    shards: Annotated[tuple[int, ...], BeforeValidator(_shards)] = ()
    """Those that this process takes, such as `0-3` or `0, 2`. Unset, it takes all."""
    proxy_hold_seconds: float = Field(1.0, ge=0, le=5)
    """How long a reply waits for PluralKit or Tupperbox to repost its message. 0 turns it off."""

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shards and self.shards[-1] >= (self.shard_count or 0):
            raise InvalidValue("setup.shards_need_count", shard=self.shards[-1])
        return self


class OneBotSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    """Where to listen for the client's reverse WebSocket."""
    port: Port = 8080
    """The port to listen on."""
    token_env: VariableName = "ONEBOT_TOKEN"
    """The variable that holds the token which a client must show."""
    send_gap_seconds: float = Field(1.0, ge=0)
    """The pause between sends to one chat; 0 turns it off."""
    accounts: Annotated[TextList, AfterValidator(_qq_numbers)] = ()
    """The QQ numbers that this process takes, when several share a database. Unset, any."""

    @classmethod
    def beside(cls, model_address: str) -> Self:
        """Gives the defaults, on another port if the model has the usual one, as llama.cpp does."""
        usual, model = cls(), urlsplit(model_address)
        is_taken = model.hostname in LOOPBACK and model.port == usual.port
        return cls(port=usual.port + 1) if is_taken else usual

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"ws://{host}:{self.port}{ONEBOT_PATH}"


class BackupSettings(Section):
    every_hours: float | None = Field(None, ge=0.01, le=24 * 366)
    """How often `talekeep run` makes a backup. Unset, never."""
    keep: int = Field(7, ge=1)
    """How many scheduled backups are kept. Others are never removed."""
    folder: str = Field("data/backups", min_length=1)
    """Where backups go, relative to the home."""


class HealthSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    """Where to listen. There is no password, so keep it private."""
    port: Port = 9464
    """The port to listen on."""


class PanelSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    """Where to listen."""
    port: Port = 8765
    """The port to listen on."""
    public_url: Annotated[Address, AfterValidator(_site_address)] | None = None
    """The address that people open, such as a reverse proxy's. It may have a path."""

    @property
    def address(self) -> str:
        """Gives what sign-in links begin with."""
        host = "127.0.0.1" if self.host in ("0.0.0.0", "::") else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def link(self, token: str) -> str:
        return f"{self.address}/sign-in/{token}"


class Operation(Section):
    """The top-level keys about running the bot."""

    database: str = "sqlite:///data/talekeep.db"
    """A SQLite file, relative to the home, or `postgresql://user@host:5432/name`."""
    database_password_env: VariableName | None = None
    """The variable that holds PostgreSQL's password."""
    story_cache_mib: int = Field(56, ge=1)
    """For [stories in memory](architecture.md#memory). Recall's index gets half as much again."""
    log_story_text: bool = False
    """Also log the messages of unexpected errors and of providers, which may quote a story."""
    proxy: ProxyAddress | None = None
    """An HTTP or SOCKS [proxy](proxies.md) for what goes out, or `none`. Unset, the system's."""
    discord: DiscordSettings | None = None
    """Turns [Discord](discord.md) on."""
    onebot: OneBotSettings | None = None
    """Turns on [QQ](qq.md) through a client such as NapCat."""
    official_qq: OfficialQQSettings | None = None
    """Turns on a bot registered on QQ's open platform."""
    backup: BackupSettings = BackupSettings()
    """See [Backups](operation.md#backups)."""
    health: HealthSettings | None = None
    """Turns on [health and metrics](operation.md#health-and-metrics)."""
    panel: PanelSettings | None = None
    """Turns on [the web panel](panel.md)."""

    @property
    def has_platform(self) -> bool:
        return bool(self.discord or self.onebot or self.official_qq)
