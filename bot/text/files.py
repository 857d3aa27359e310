"""Reading text files as people save them."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chardet import EncodingEra

# This is `chardet.detect` short of its last step, which names the language. That step has no
# switch, and would load 23 MiB of tables for any UTF-8. The name is why chardet's range is narrow.
from chardet.pipeline.orchestrator import _run_pipeline_core as detect

from bot.i18n import Text, UserError
from bot.text.clean import clean

MAX_FILE_BYTES = 2 * 2**20
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")  # The last three have a mark.
# Few candidates, because a short Chinese file is also plausible Big5 or Korean.
_GUESSES = ("gb18030", "cp1252", "utf-16-le", "utf-16-be")
_ENCODINGS = frozenset(_CERTAIN + _GUESSES)
# Long runs of ASCII are kept from chardet, since an English card would outvote its one Chinese
# name. They are taken out in pairs of bytes, which leaves UTF-16 in step.
_ASCII_RUN = re.compile(
    rb"(?:\A|(?<=[\1-\x7f]{4}))(?:[\1-\x7f]++\Z|(?:[\1-\x7f]{2})+(?=[\1-\x7f]{4}))"
)
_PADDING = b"\0\x1a"  # What a crash, or DOS, leaves at the end of a file.
_LINE_ENDS = (b"\n", b"\n\0")


class UnreadableFile(UserError):
    def __init__(self, key: str, /, line: int = 1, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.line = line


@dataclass(frozen=True)
class Decoded:
    text: str
    guessed_encoding: str | None = None

    @property
    def warnings(self) -> list[Text]:
        """One if the encoding was a guess. Whoever reads a person's file passes it on."""
        guess = self.guessed_encoding
        return [Text("file.guessed_encoding", encoding=guess.upper())] if guess else []


def read_text(path: Path) -> Decoded:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableFile("file.unreadable", reason=error.strerror) from error
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFile("file.too_large", mib=MAX_FILE_BYTES // 2**20)
    return decode(data)


def decode(data: bytes, preserve: bool = False) -> Decoded:
    """Turns bytes into clean text. This is the only place that chooses an encoding.

    JSON is read with `preserve`, which keeps control characters and line ends as they are, and
    leaves a last character that was cut in two for the parser to miss.
    """
    sample = _ASCII_RUN.sub(b"", data.rstrip(_PADDING))
    found = detect(sample, EncodingEra.ALL, include_encodings=_ENCODINGS, no_match_encoding=None)
    if (encoding := found[0].encoding) is None:
        raise UnreadableFile("file.not_text")
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, final=not preserve)
    except UnicodeDecodeError as error:
        raise UnreadableFile("file.not_text", data.count(b"\n", 0, error.start) + 1) from None
    guess = encoding if encoding in _GUESSES else None
    return Decoded((text if preserve else clean(text)).lstrip("\ufeff"), guess)


def whole_lines(read: Callable[[int], bytes]) -> Iterator[bytes]:
    """Gives what arrives on a pipe in blocks that can be decoded: each ends where a line does."""
    block = bytearray()
    while more := read(MAX_FILE_BYTES):
        block += more
        if block.endswith(_LINE_ENDS):
            yield bytes(block)
            block.clear()
    if block:
        yield bytes(block)
