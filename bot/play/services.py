"""What every table shares, and what follows from the model that it has chosen."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bot.i18n import Text
from bot.library.catalog import Library
from bot.llm.model import ModelInfo
from bot.llm.runner import ModelRunner
from bot.metering.media import MediaModels
from bot.metering.meter import Meter
from bot.play.subscribers import Subscribers
from bot.prompt.extensions import Extensions
from bot.recall.service import Recall
from bot.sandbox.pool import Sandbox
from bot.settings import Settings
from bot.settings.models import StateMode
from bot.storage.database import Database
from bot.storage.outlines import Outlines

_LEAST_PROMPT_FOR_TOOL = 2500


@dataclass(frozen=True)
class ModelProfile:
    """Says how play goes with one of the operator's models."""

    _client: ModelRunner

    @property
    def info(self) -> ModelInfo:
        return self._client.info

    @property
    def state_mode(self) -> StateMode:
        """The demo model cannot call tools, and a sidecar would double its wait."""
        info = self.info
        mode = self._client.settings.state or ("off" if info.demo else "inline")
        no_room_for_tool = info.demo or info.prompt_tokens < _LEAST_PROMPT_FOR_TOOL
        return "sidecar" if mode == "inline" and no_room_for_tool else mode

    @property
    def summarises(self) -> bool:
        chosen = self._client.settings.summaries
        return not self.info.demo if chosen is None else chosen


@dataclass(frozen=True)
class AddedCommand:
    """Is a plugin's command. `run` takes a `bot.api.Channel`, and what was typed after it."""

    path: str
    alias: str
    about: Text
    moderators_only: bool
    is_private: bool
    run: Callable[[Any, str], Awaitable[str]]


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    library: Library
    meter: Meter
    recall: Recall
    extensions: Extensions = field(default_factory=Extensions)
    commands: tuple[AddedCommand, ...] = ()
    subscribers: Subscribers = field(default_factory=Subscribers)
    sandbox: Sandbox = field(default_factory=Sandbox)
    outlines: Outlines = field(default_factory=Outlines)
    media: MediaModels | None = None
    # The largest picture takes some hundreds of megabytes while it is read.
    decoding: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))

    def traits(self, choice: str | None = None) -> ModelProfile:
        return self._traits[self.meter.chosen(choice)]

    @cached_property
    def history_tokens(self) -> int:
        """Gives enough for any model, so that choosing another rereads nothing."""
        return max(traits.info.prompt_tokens for traits in self._traits.values())

    @cached_property
    def _traits(self) -> dict[str, ModelProfile]:
        return {
            name: ModelProfile(endpoint.client) for name, endpoint in self.meter.endpoints.items()
        }
