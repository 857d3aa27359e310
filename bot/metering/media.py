"""The models that hear, speak and draw, as an account may use them: queued, capped and counted."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.i18n import Language, Text, UserError
from bot.library.persona import Persona
from bot.llm.media.drawing import Shape, painter_for
from bot.llm.media.hearing import transcriber_for
from bot.llm.media.speech import speaker_for
from bot.llm.model import ModelError
from bot.media import pictures, sound
from bot.media.pictures import Content
from bot.media.sound import Sound
from bot.metering.account import Account
from bot.metering.gate import Gate
from bot.metering.meter import Meter
from bot.metering.refusal import LimitReached
from bot.settings.home import Home
from bot.settings.media import DrawingSettings, HearingSettings, SpeechSettings, VoiceSettings
from bot.text.words import fold

_AT_ONCE, _MOST_WAITING = 4, 100  # For each of the three.
_WITH_OWN_ADVICE = ("picture_as_address", "no_picture")


class MediaModels:
    def __init__(self, home: Home, meter: Meter) -> None:
        self._settings, self._meter = (settings := home.settings), meter
        keys = {
            name: home.secret(service.api_key_env)
            for name, service in settings.media_services.items()
            if service.api_key_env
        }
        speech, drawing = settings.speech, settings.drawing
        self._transcriber = transcriber_for(settings.hearing, keys.get("hearing", ""), home.folder)
        self._speaker = speaker_for(speech, keys.get("speech", "")) if speech else None
        self._painter = (
            painter_for(drawing, keys.get("drawing", ""), home.folder) if drawing else None
        )
        self._gates: dict[type, Gate] = {}

    async def aclose(self) -> None:
        for wire in (self._transcriber, self._speaker, self._painter):
            if wire:
                await wire.aclose()

    @property
    def hears(self) -> bool:
        return self._transcriber is not None

    def voice_of(self, persona: Persona) -> VoiceSettings | None:
        """The operator's voice for a persona, by its id or its name, wins over its card's."""
        if not (self._speaker and self._settings.speech):
            return None
        own = (fold(persona.id), fold(persona.name))
        chosen = (voice for key, voice in self._settings.speech.voices.items() if fold(key) in own)
        return next(chosen, None) or (self._speaker.voice(persona.voice) if persona.voice else None)

    async def hear(
        self, account: Account, heard: Sound, names: Sequence[str], language: Language
    ) -> str:
        wire = self._transcriber
        assert wire
        async with self._call(account, self._settings.hearing, wire.name, heard.seconds / 60):
            return await wire.transcribe(heard, names, language)

    async def speak(self, account: Account, text: str, voice: VoiceSettings) -> Content:
        wire, settings = self._speaker, self._settings.speech
        assert wire and settings
        async with self._call(account, settings, wire.name, len(text) / 1000):
            data = await wire.speak(text, voice)
        try:
            return await asyncio.to_thread(lambda: sound.decoded(data, sound.SPEAKING_RATE).opus())
        except UserError as error:
            raise _advised(ModelError("garbled", str(error)), account.purpose) from None

    async def draw(self, account: Account, prompt: str, shape: Shape) -> Content:
        wire, settings = self._painter, self._settings.drawing
        assert wire and settings
        async with self._call(account, settings, wire.name, 1):
            data = await wire.paint(", ".join(filter(None, (prompt, settings.style))), shape)
        try:
            return await asyncio.to_thread(pictures.for_viewing, data)
        except UserError as error:
            raise _advised(ModelError("garbled", str(error)), account.purpose) from None

    @asynccontextmanager
    async def _call(
        self,
        account: Account,
        settings: HearingSettings | SpeechSettings | DrawingSettings,
        model: str,
        units: float,
    ) -> AsyncIterator[None]:
        gate = self._gates.setdefault(type(settings), Gate(_AT_ONCE, _MOST_WAITING))
        try:
            async with (
                asyncio.timeout(settings.timeout_seconds),
                gate.passage(account.server),
                self._meter.call_for_a_fee(account, model, units * (settings.price or 0)),
            ):
                yield
        except TimeoutError:
            late = ModelError("timeout", f"no answer in {settings.timeout_seconds:g} s")
            raise _advised(late, account.purpose) from None
        except ModelError as error:
            raise _advised(error, account.purpose) from None


def _advised(error: ModelError, part: str) -> ModelError:
    """The usual advice names the chat model's settings, which would send the operator astray."""
    if error.kind == "filtered":
        error.advice = Text("media.declined")
    elif not (isinstance(error, LimitReached) or error.kind in _WITH_OWN_ADVICE):
        error.advice = Text("media.service_failed", part=part)
    return error
