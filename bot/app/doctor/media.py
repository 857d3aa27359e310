"""The checks of seeing, hearing, speaking and drawing. None of them pays for a picture."""

import io
from contextlib import aclosing

from bot.app.doctor.findings import Results, key_in
from bot.app.doctor.models import briefly
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.llm.media import drawing, hearing, speech
from bot.llm.model import Message, ModelError, Picture
from bot.llm.posting import JsonService
from bot.llm.runner import ModelRunner
from bot.media import sound
from bot.settings.home import Home
from bot.settings.media import DrawingSettings, MediaService, SpeechSettings
from bot.text.words import fold

_RED = ("red", "红")


async def pictures(home: Home) -> Results:
    """Some servers drop a picture that their model cannot see, so the answer is read."""
    models, describer = home.settings.all_models, home.settings.describer
    seeing = {name: each for name, each in models.items() if each.vision or name == describer}
    if not seeing:
        yield "note", Text("media.doctor_no_vision")
    for settings in seeing.values():
        if not settings.base_url:
            yield "problem", Text("media.doctor_embedded_is_blind")
            continue
        question = Message("user", "Name this picture's colour in one word.", (_red_square(),))
        model = ModelRunner(briefly(settings), key_in(home, settings.api_key_env))
        async with aclosing(model):
            try:
                answer = (await model.complete([question])).text.lower()
            except ModelError as error:
                if error.kind == "only_reasoning":  # So brief a cap leaves no room to reason.
                    yield "fine", Text("doctor.answers", name=settings.name)
                    continue
                if error.kind not in ("refused", "not_found"):
                    raise
                answer = ""
        sees = any(word in answer for word in _RED)
        key = "media.doctor_sees" if sees else "media.doctor_does_not_see"
        yield "fine" if sees else "problem", Text(key, name=settings.name)


async def voice_messages(home: Home) -> Results:
    import numpy as np

    settings = home.settings.hearing
    wire = hearing.transcriber_for(settings, key_in(home, settings.api_key_env), home.folder)
    if not wire:
        yield "note", Text("media.doctor_no_hearing")
    elif not settings.base_url:
        yield "fine", Text("media.doctor_local_whisper", name=wire.name)
    else:
        silence = sound.Sound(np.zeros(sound.HEARING_RATE, np.float32), sound.HEARING_RATE)
        async with aclosing(wire):
            try:
                await wire.transcribe(silence, (), "en")
            except ModelError as error:
                raise _failure("hearing", settings, error) from None
        yield "fine", Text("doctor.answers", name=wire.name)


async def voices(settings: SpeechSettings, home: Home) -> Results:
    if not settings.voices:
        yield "note", Text("media.doctor_no_voices")
        return
    cards = Library(home.folder).personas(home.settings.language)
    known = {fold(name) for card in cards for name in (card.id, card.name, card.voice)}
    if unused := tuple(name for name in settings.voices if fold(name) not in known):
        yield "note", Text("media.doctor_unused_voices", names=unused)
    async with aclosing(speech.speaker_for(settings, key_in(home, settings.api_key_env))) as wire:
        name, voice = next(iter(settings.voices.items()))
        try:
            sound.decoded(await wire.speak("Ready.", voice), sound.SPEAKING_RATE)
        except ModelError as error:
            raise _failure("speech", settings, error) from None
    yield "fine", Text("doctor.answers", name=f"{wire.name} ({name})")


async def painter(settings: DrawingSettings, home: Home) -> Results:
    key, is_comfy = key_in(home, settings.api_key_env), settings.api == "comfyui"
    async with aclosing(drawing.painter_for(settings, key, home.folder)) as wire:
        if isinstance(wire, drawing.ComfyUi):
            wire.workflow()
    path = "/prompt" if is_comfy else "/images/generations"
    async with aclosing(JsonService.of(settings, key, settings.timeout_seconds, path)) as service:
        try:
            await service.ask("/system_stats" if is_comfy else "/models")
        except ModelError as error:
            if is_comfy or error.kind != "not_found":
                raise _failure("drawing", settings, error) from None
            yield "note", Text("media.doctor_no_list", address=settings.base_url)
            return
    yield "fine", Text("media.doctor_reached", name=wire.name)


def _failure(part: str, settings: MediaService, error: ModelError) -> UserError:
    reason = error.detail or error.kind
    return UserError("media.doctor_failed", part=part, address=settings.base_url, reason=reason)


def _red_square() -> Picture:
    from PIL import Image

    Image.new("RGB", (64, 64), "red").save(output := io.BytesIO(), "JPEG")
    return Picture("image/jpeg", output.getvalue())
