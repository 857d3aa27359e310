"""Decoding a recording within limits, and encoding it for storage, a platform or a model.

NumPy and libsndfile are imported on use, to keep them out of start-up.
"""

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.i18n import UserError
from bot.media.pictures import Content

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_SECONDS = 120
MAX_MIB = 10
HEARING_RATE = 16_000  # Speech is recognised at this many samples a second.
SPEAKING_RATE = 24_000
_HIGHEST_RATE, _MOST_CHANNELS = 96_000, 2
_WAVEFORM_POINTS, _POINTS_A_SECOND = 256, 10  # Discord takes no more than these.


@dataclass(frozen=True)
class Sound:
    """Holds one channel of samples, from -1 to 1."""

    samples: "NDArray[np.float32]" = field(repr=False)
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def opus(self) -> Content:
        return Content("audio/ogg", self._encoded("OGG", "OPUS"))

    def wav(self) -> bytes:
        return self._encoded("WAV", "PCM_16")

    def waveform(self) -> bytes:
        """Gives the loudness of each stretch, as a byte."""
        import numpy as np

        points = min(_WAVEFORM_POINTS, max(1, int(self.seconds * _POINTS_A_SECOND)))
        peaks = np.array([np.abs(part).max() for part in np.array_split(self.samples, points)])
        return bytes((peaks / max(peaks.max(), 1e-3) * 255).astype(np.uint8))

    def _encoded(self, container: str, codec: str) -> bytes:
        import soundfile

        soundfile.write(output := io.BytesIO(), self.samples, self.rate, codec, format=container)
        return output.getvalue()


def decoded(data: bytes, rate: int) -> Sound:
    """Reads Ogg, WAV, MP3 or FLAC, and leaves its tags behind. Raises UserError."""
    import numpy as np
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if (own_rate := file.samplerate) > _HIGHEST_RATE or file.channels > _MOST_CHANNELS:
                raise UserError("media.not_a_recording")
            # A stream's header may not state its length, so the limit is on what is read.
            frames = file.read(MAX_SECONDS * own_rate + 1, "float32", always_2d=True)
    except soundfile.SoundFileError:
        raise UserError("media.not_a_recording") from None
    if len(frames) > MAX_SECONDS * own_rate:
        raise UserError("media.too_long", seconds=MAX_SECONDS)
    if not (length := len(frames) * rate // own_rate):
        raise UserError("media.not_a_recording")
    samples = np.nan_to_num(frames).clip(-1, 1).mean(1)
    if own_rate != rate:
        samples = np.fft.irfft(np.fft.rfft(samples), length) * (rate / own_rate)
    return Sound(samples.clip(-1, 1).astype(np.float32), rate)


def as_wav(data: bytes) -> bytes:
    """Converts a stored recording for a platform that does not take Opus."""
    return decoded(data, SPEAKING_RATE).wav()
