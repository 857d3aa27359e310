"""Turning a recording into words, at an OpenAI-shaped endpoint or with a local Whisper."""

import asyncio
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from bot import apart
from bot.i18n import Language, UserError
from bot.llm import encoders
from bot.llm.media.hint import hint
from bot.llm.model import ModelError
from bot.llm.posting import JsonService
from bot.media.sound import Sound
from bot.settings.media import LOCAL_WHISPER, HearingSettings
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_PATH = "/audio/transcriptions"
_WEIGHTS = "model.safetensors"
_FILES = ("config.json", "generation_config.json", "tokenizer.json", _WEIGHTS)


class Transcriber(Protocol):
    name: str

    async def transcribe(self, sound: Sound, names: Sequence[str], language: Language) -> str:
        """The story's `names` and `language` are hints. Raises ModelError."""

    async def aclose(self) -> None: ...


def transcriber_for(settings: HearingSettings, key: str, home: Path) -> Transcriber | None:
    if not settings.enabled:
        return None
    if settings.base_url:
        return TranscriptionEndpoint(settings, key)
    return LocalWhisper(settings.name or LOCAL_WHISPER, home) if encoders.is_installed() else None


class TranscriptionEndpoint:
    def __init__(self, settings: HearingSettings, key: str) -> None:
        self.name, self._extra = settings.name, settings.extra_body
        self._service = JsonService.of(settings, key, settings.timeout_seconds, _PATH)

    async def transcribe(self, sound: Sound, names: Sequence[str], language: Language) -> str:
        extra = {k: v if isinstance(v, str) else json.dumps(v) for k, v in self._extra.items()}
        fields = {"model": self.name, "prompt": hint(names, language), **extra}
        files = {"file": ("voice.wav", sound.wav(), "audio/wav")}
        match await self._service.ask_with(_PATH, data=fields, files=files):
            case {"text": str(text)}:
                return text
        raise ModelError("garbled", "the answer has no text")

    async def aclose(self) -> None:
        await self._service.aclose()


class LocalWhisper:
    """Runs in a process apart for each recording, so that its memory is given back."""

    def __init__(self, name: str, home: Path) -> None:
        self.name, self._home = name, home
        self._finding: asyncio.Future[Path] | None = None

    async def transcribe(self, sound: Sound, names: Sequence[str], language: Language) -> str:
        if not self._finding or (self._finding.done() and self._finding.exception()):
            self._finding = asyncio.ensure_future(self.folder())
        # A first download may outlast the message that began it, and then serves the next.
        folder = await asyncio.shield(self._finding)
        try:
            return await apart.apart(_transcribe, folder, sound, tuple(names), language)
        except (UserError, KeyError, ValueError, OSError) as error:
            raise ModelError("unavailable", one_line(f"{self.name}: {error!r}")) from error

    async def aclose(self) -> None:
        if self._finding:
            self._finding.cancel()

    async def folder(self) -> Path:
        """Gives where its files are, once they have been downloaded. Raises ModelError."""
        if (own := self._home / Path(self.name).expanduser()).is_dir():
            return own
        try:
            return await apart.apart(_download, self.name)
        except UserError as error:
            raise ModelError("unavailable", one_line(f"{self.name}: {error}")) from error


async def _download(repository: str) -> Path:
    """The weights come last, and once they are there the hub is never asked again."""
    import huggingface_hub as hub

    try:
        folder = hub.cached_assets_path("talekeep", *repository.split("/", 1))
        for name in () if (folder / _WEIGHTS).is_file() else _FILES:
            hub.hf_hub_download(repository, name, local_dir=folder)
    except Exception as error:  # The hub client's HTTP library, and so its errors, vary by release.
        reason = one_line(str(error), 120)
        raise UserError("media.cannot_download", reason=reason) from None
    return folder


async def _transcribe(folder: Path, sound: Sound, names: Sequence[str], language: Language) -> str:
    from bot.llm.media.whisper import Whisper

    return Whisper(folder).transcribe(sound.samples, names, language)
