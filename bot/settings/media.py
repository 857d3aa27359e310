"""The models that hear voice messages, read replies aloud and draw."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from bot.settings.models import Mismatch, as_json, one_of
from bot.settings.network import ProxyAddress
from bot.settings.values import Address, Section, VariableName

LOCAL_WHISPER = "openai/whisper-base"
SpeechApi = Literal["openai", "gpt_sovits"]
DrawingApi = Literal["openai", "comfyui"]


class MediaService(Section):
    base_url: Address | None = None
    """The service's address."""
    name: str = ""
    """What the service calls the model."""
    api_key_env: VariableName | None = None
    """The variable that holds the key."""
    proxy: ProxyAddress | None = None
    """This service's own [proxy](proxies.md), or `none` to reach it directly."""
    price: float | None = Field(None, ge=0)
    """For a minute that is heard, a thousand characters that are spoken, or one picture."""
    extra_body: Annotated[dict[str, JsonValue], BeforeValidator(as_json)] = {}
    """Further request fields."""

    def _require(self, *keys: str) -> None:
        for key in keys:
            if not getattr(self, key):
                raise Mismatch((key,), "configuration.missing")


class HearingSettings(MediaService):
    enabled: bool = True
    """Whether a model is asked for the words that the platform does not give."""
    timeout_seconds: float = Field(60, gt=0)
    """For one voice message. The next reply waits meanwhile."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.base_url:
            self._require("name")
        return self


class VoiceSettings(Section):
    voice: str = ""
    """What an OpenAI-shaped service calls the voice."""
    ref_audio_path: str = ""
    """For GPT-SoVITS: a sample of the voice, as a path on that server."""
    prompt_text: str = ""
    """For GPT-SoVITS: the words of that sample."""
    prompt_lang: str = "zh"
    """For GPT-SoVITS: their language."""
    gpt_weights: str = ""
    """For GPT-SoVITS: the GPT weights of a trained voice, as a path on that server."""
    sovits_weights: str = ""
    """For GPT-SoVITS: its SoVITS weights."""
    speed: float | None = Field(None, ge=0.25, le=4)
    """1 is the voice's own pace."""


class SpeechSettings(MediaService):
    api: Annotated[SpeechApi, one_of(SpeechApi)] = "openai"
    """`openai` for any service of that shape, or `gpt_sovits`."""
    timeout_seconds: float = Field(90, gt=0)
    """For one reply, with its time in the queue."""
    voices: dict[str, VoiceSettings] = {}
    """Voices by a persona's id or name, or by a name that cards give as their `voice`."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        self._require("base_url", "name" if self.api == "openai" else "voices")
        needed = "voice" if self.api == "openai" else "ref_audio_path"
        for name, voice in self.voices.items():
            if not getattr(voice, needed):
                raise Mismatch(("voices", name, needed), "configuration.missing")
        return self


class DrawingSettings(MediaService):
    api: Annotated[DrawingApi, one_of(DrawingApi)] = "openai"
    """`openai` for any service of that shape, or `comfyui`."""
    workflow: str = ""
    """For ComfyUI: a workflow exported in API format, relative to the home."""
    style: str = ""
    """Is added to every picture's prompt, such as `watercolour, muted colours`."""
    timeout_seconds: float = Field(300, gt=0, le=600)
    """For one picture, with its time in the queue."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        self._require("base_url", "name" if self.api == "openai" else "workflow")
        return self


class Media(Section):
    """The top-level keys about pictures and voice."""

    describer: str | None = None
    """The entry of `models` that [describes pictures](media.md#seeing). Unset, any that sees."""
    hearing: HearingSettings = HearingSettings()
    """[Turns voice messages into words](media.md#hearing). By default, with a local Whisper."""
    speech: SpeechSettings | None = None
    """Turns on [reading aloud](media.md#speaking)."""
    drawing: DrawingSettings | None = None
    """Turns on [`/rp scene draw`](media.md#drawing)."""

    @property
    def media_services(self) -> dict[str, MediaService]:
        """Gives those that are in use and have an address, by their key."""
        hearing = self.hearing if self.hearing.enabled else None
        parts = {"hearing": hearing, "speech": self.speech, "drawing": self.drawing}
        return {key: part for key, part in parts.items() if part and part.base_url}
