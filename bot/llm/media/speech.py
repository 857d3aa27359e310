"""Reading text aloud, at an OpenAI-shaped endpoint or with GPT-SoVITS."""

import asyncio
from typing import Protocol

from bot.llm.posting import JsonService
from bot.settings.media import SpeechSettings, VoiceSettings
from bot.text.words import is_chinese


class Speaker(Protocol):
    name: str

    def voice(self, name: str) -> VoiceSettings | None:
        """Gives the voice that a card names, if this service can have it."""

    async def speak(self, text: str, voice: VoiceSettings) -> bytes:
        """Gives a sound file. Raises ModelError."""

    async def aclose(self) -> None: ...


def speaker_for(settings: SpeechSettings, key: str) -> Speaker:
    return (SpeechEndpoint if settings.api == "openai" else GptSovits)(settings, key)


class SpeechEndpoint:
    _PATH = "/audio/speech"

    def __init__(self, settings: SpeechSettings, key: str) -> None:
        self.name, self._settings = settings.name, settings
        self._service = JsonService.of(settings, key, settings.timeout_seconds, self._PATH)

    def voice(self, name: str) -> VoiceSettings:
        return self._settings.voices.get(name) or VoiceSettings(voice=name)

    async def speak(self, text: str, voice: VoiceSettings) -> bytes:
        body = {"model": self.name, "input": text, "voice": voice.voice, "response_format": "wav"}
        pace = {"speed": voice.speed} if voice.speed else {}
        return await self._service.read(self._PATH, json=body | pace | self._settings.extra_body)

    async def aclose(self) -> None:
        await self._service.aclose()


class GptSovits:
    """Speaks to its `api_v2.py`. A card cannot name that server's files: only the operator can."""

    def __init__(self, settings: SpeechSettings, key: str) -> None:
        self.name, self._settings = settings.name or "GPT-SoVITS", settings
        self._service = JsonService.of(settings, key, settings.timeout_seconds, "/tts")
        self._turn = asyncio.Lock()  # Weights are switched for the whole server.

    def voice(self, name: str) -> VoiceSettings | None:
        return self._settings.voices.get(name)

    async def speak(self, text: str, voice: VoiceSettings) -> bytes:
        body = voice.model_dump(include={"ref_audio_path", "prompt_text", "prompt_lang"})
        body |= {"text": text, "text_lang": "zh" if is_chinese(text) else "auto"}
        body |= {"media_type": "wav", "speed_factor": voice.speed or 1.0}
        async with self._turn:
            # Each time, since the server may have been restarted or switched by someone else.
            for kind, path in (("gpt", voice.gpt_weights), ("sovits", voice.sovits_weights)):
                if path:
                    await self._service.read(f"/set_{kind}_weights", params={"weights_path": path})
            return await self._service.read("/tts", json=body | self._settings.extra_body)

    async def aclose(self) -> None:
        await self._service.aclose()
