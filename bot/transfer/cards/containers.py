"""Getting a card's JSON and portrait out of a PNG, a CHARX or a text file, and into a PNG."""

import base64
import binascii
import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

from bot.i18n import Text, UserError
from bot.library import documents, portrait
from bot.text.clean import one_line
from bot.text.files import decode
from bot.text.yaml_tree import MAX_DEPTH
from bot.transfer.cards import charx_assets

MAX_JSON_MIB = 64
MAX_VALUES = 2_500_000  # A book of 50,000 entries has some 45 in each.
MAX_PORTRAIT_MIB = 32
PNG = b"\x89PNG\r\n\x1a\n"
_SIGNATURES = (PNG, b"PK\3\4", b"\xff\xd8", b"RIFF", b"GIF8")
_KEYWORDS = (b"ccv3", b"chara")  # The first is preferred.
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_FENCED_CARD = re.compile(r"^```\w{0,10}\r?\n(?:\{|---|name:)", re.MULTILINE)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_MAX_CHUNKS = 100_000
_INFLATED_AT_ONCE = 4096  # Bytes, which may become a thousand times as many.

Json = dict[str, Any]


@dataclass
class Unpacked:
    data: Json
    picture: bytes = b""
    warnings: list[Text] = field(default_factory=list)
    expressions: dict[str, bytes] = field(default_factory=dict)  # By file name.


def unpack(content: bytes) -> Unpacked:
    """By content, whatever the file is called."""
    if content.startswith(PNG):
        found = _from_png(content)
    elif is_container(content) and b"PK\x03\x04" in content and b"PK\x05\x06" in content[-70_000:]:
        found = _from_charx(content)
    elif portrait.format_of(content):
        raise UserError("cards.only_a_picture")
    else:
        found = _from_json(content)
    too_large = len(found.picture) > MAX_PORTRAIT_MIB * 2**20
    if found.picture and (too_large or not portrait.format_of(found.picture)):
        limits = {"mib": MAX_PORTRAIT_MIB, "megapixels": portrait.MAX_MEGAPIXELS}
        found.warnings.append(Text("cards.bad_portrait", **limits))
        found.picture = b""
    return found


def is_container(start: bytes) -> bool:
    """Tells a picture or a zip, which may hold a card, from a text file."""
    return start.startswith(_SIGNATURES)


def values_in(text: bytes) -> int:
    """Gives the most values that this JSON can have. Those in its strings are counted too."""
    return text.count(b",") + text.count(b"[") + text.count(b"{")


def inflated_size(png: bytes) -> int:
    """Gives the bytes that a PNG's card is inflated to, without keeping them."""
    texts = (_payload(*chunk) for chunk in _card_chunks(png).values())
    size = 0
    for packed in (text for is_compressed, text in texts if is_compressed):
        most = size + MAX_JSON_MIB * 2**20  # Reading stops there too.
        with suppress(zlib.error):
            for block in _inflated(packed):
                if (size := size + len(block)) > most:
                    break
    return size


def check_size(size: int) -> None:
    if size > MAX_JSON_MIB * 2**20:
        raise UserError("cards.too_large", mib=MAX_JSON_MIB)


def check_values(count: int) -> None:
    if count > MAX_VALUES:
        raise UserError("transfer.too_many_values", most=f"{MAX_VALUES:,}")


def read_json(content: bytes) -> Json:
    """Is for a file that has been imported already, and so is not held to `MAX_VALUES`."""
    check_size(len(content))
    return _decoded(content).data


def _from_json(content: bytes) -> Unpacked:
    check_size(len(content))
    check_values(values_in(content))
    return _decoded(content)


def _decoded(content: bytes) -> Unpacked:
    decoded = decode(content, preserve=True)  # As it is, so that an export can give it back.
    return Unpacked(_parsed(documents.unfenced(decoded.text)), warnings=decoded.warnings)


def _parsed(text: str) -> Json:
    if not text.lstrip().startswith(("{", "[", "//", "/*")):
        raise UserError("cards.fenced" if _FENCED_CARD.search(text) else "cards.unrecognised")
    try:
        data = json.loads(text, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise UserError("cards.bad_json", line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise UserError("cards.too_deep", depth=MAX_DEPTH) from None
    level = [data]
    for _ in range(MAX_DEPTH):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise UserError("cards.too_deep", depth=MAX_DEPTH)
    return data if isinstance(data, dict) else {"entries": data}


def with_cards(picture: bytes, cards: dict[bytes, Json]) -> bytes:
    """A PNG with a text chunk for each keyword, after the pixels."""
    chunks = b""
    for keyword, card in cards.items():
        body = b"tEXt" + keyword + b"\0" + base64.b64encode(json_bytes(card, indent=None))
        chunks += struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    kept = b"".join(whole for kind, _, whole in _chunks(picture) if kind != b"IEND")
    return PNG + kept + chunks + b"\0\0\0\0IEND\xaeB`\x82"


def without_cards(picture: bytes) -> bytes:
    kept = [memoryview(PNG)]
    for kind, data, whole in _chunks(picture):
        if _keyword(kind, data) not in _KEYWORDS and bytes(kept[-1][4:8]) != b"IEND":
            kept.append(whole)
    return b"".join(kept)


def json_bytes(data: object, indent: int | None = 2) -> bytes:
    """Half a surrogate pair, which JavaScript allows, is written as its escape."""
    return json.dumps(data, ensure_ascii=False, indent=indent).encode("utf-8", "backslashreplace")


def _chunks(content: bytes) -> Iterator[tuple[bytes, memoryview, memoryview]]:
    """Kind, data and the whole of each, those after IEND too."""
    at, view = len(PNG), memoryview(content)
    for _ in range(_MAX_CHUNKS):
        if at + 12 > len(content):
            return
        end = at + 12 + int.from_bytes(content[at : at + 4])
        yield content[at + 4 : at + 8], view[at + 8 : end - 4], view[at:end]
        at = end


def _keyword(kind: bytes, data: memoryview) -> bytes:
    return bytes(data[:80]).partition(b"\0")[0].lower() if kind in _TEXT_CHUNKS else b""


def _card_chunks(png: bytes) -> dict[bytes, tuple[bytes, memoryview]]:
    """Gives the kind of each chunk that has a card, and what follows its keyword."""
    named = ((_keyword(kind, data), kind, data) for kind, data, _ in _chunks(png))
    return {word: (kind, data[len(word) + 1 :]) for word, kind, data in named if word in _KEYWORDS}


def _from_png(content: bytes) -> Unpacked:
    texts = _card_chunks(content)
    failure = UserError("cards.only_a_picture")
    warnings: list[Text] = []
    for keyword in filter(texts.__contains__, _KEYWORDS):
        try:
            found = _from_json(_chunk_json(*texts[keyword]))
            return Unpacked(found.data, without_cards(content), warnings + found.warnings)
        except UserError as error:
            failure = error
            warnings.append(Text("cards.older_chunk"))
    raise failure


def _payload(kind: bytes, data: memoryview) -> tuple[bool, memoryview]:
    """Tells whether a chunk's text is compressed, and gives it without what precedes it."""
    if kind != b"iTXt":
        return kind == b"zTXt", data[kind == b"zTXt" :]
    labels = bytes(data[2:1000]).split(b"\0", 2)[:-1]  # A language, and the keyword in it.
    return bytes(data[:1]) == b"\1", data[2 + sum(len(label) + 1 for label in labels) :]


def _inflated(packed: memoryview) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for at in range(0, len(packed), _INFLATED_AT_ONCE):
        if not inflater.eof:
            yield inflater.decompress(packed[at : at + _INFLATED_AT_ONCE])


def _gathered(blocks: Iterable[bytes]) -> bytes:
    """Joins the blocks of a packed card, and refuses it as soon as it is past a limit."""
    content, values = io.BytesIO(), 0
    for block in blocks:
        content.write(block)
        check_size(content.tell())
        check_values(values := values + values_in(block))
    return content.getvalue()


def _chunk_json(kind: bytes, data: memoryview) -> bytes:
    is_compressed, packed = _payload(kind, data)
    check_size(len(packed))
    try:
        text = _gathered(_inflated(packed)) if is_compressed else bytes(packed)
        return text if text.lstrip().startswith(b"{") else base64.b64decode(text + b"==", b"-_")
    except (zlib.error, binascii.Error):
        raise UserError("cards.damaged") from None


def _from_charx(content: bytes) -> Unpacked:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {info.filename.replace("\\", "/"): info for info in archive.infolist()}

            def opened(name: str) -> IO[bytes]:
                if members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise UserError("cards.damaged")  # Others cannot be unpacked bit by bit.
                return archive.open(members[name])

            if "card.json" not in members:
                raise UserError("cards.unrecognised")
            check_size(members["card.json"].file_size)
            with opened("card.json") as card:
                found = _decoded(_gathered(iter(partial(card.read, 2**20), b"")))
            icon = next((name for name in charx_assets.icons(found.data) if name in members), None)
            if icon:
                with opened(icon) as picture:  # One byte past the limit, for the caller to refuse.
                    found.picture = picture.read(MAX_PORTRAIT_MIB * 2**20 + 1)
            else:
                found.picture = content[: min(info.header_offset for info in members.values())]
            others = [
                name for name in members if name not in ("card.json", icon) and name[-1:] != "/"
            ]
            found.expressions, skipped = charx_assets.expressions(found.data, others, opened)
    except _ZIP_ERRORS:
        raise UserError("cards.damaged") from None
    if skipped:
        names = tuple(one_line(name, 60) for name in skipped[:10]) + ("…",) * (len(skipped) > 10)
        found.warnings.append(Text("cards.skipped_assets", count=len(skipped), names=names))
    return found
