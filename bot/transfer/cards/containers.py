"""Getting a card's JSON and portrait out of a PNG, a CHARX or a text file, and into a PNG."""

import base64
import binascii
import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bot.i18n import Text, UserError
from bot.library import documents, portrait
from bot.text.clean import one_line
from bot.text.files import decode
from bot.text.yaml_tree import MAX_DEPTH

MAX_JSON_MIB = 64
MAX_PORTRAIT_MIB = 32
PNG = b"\x89PNG\r\n\x1a\n"
_KEYWORDS = (b"ccv3", b"chara")  # The first is preferred.
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_EMBEDDED = re.compile(r"^(?:embedd?ed://|__asset:)")
_FENCED_CARD = re.compile(r"^```\w{0,10}\r?\n(?:\{|---|name:)", re.MULTILINE)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_MAX_CHUNKS = 100_000

Json = dict[str, Any]


@dataclass
class Unpacked:
    data: Json
    picture: bytes = b""
    warnings: list[Text] = field(default_factory=list)


def unpack(content: bytes) -> Unpacked:
    """By content, whatever the file is called."""
    if content.startswith(PNG):
        found = _from_png(content)
    elif b"PK\x03\x04" in content and b"PK\x05\x06" in content[-70_000:]:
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


def read_json(content: bytes) -> Json:
    return _from_json(content).data


def _from_json(content: bytes) -> Unpacked:
    _check_size(len(content))
    decoded = decode(content, preserve=True)  # As it is, so that an export can give it back.
    return Unpacked(_parsed(documents.unfenced(decoded.text)), warnings=decoded.warnings)


def _parsed(text: str) -> Json:
    if not text.lstrip().startswith(("{", "[")):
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
    kept = [PNG]
    for kind, data, whole in _chunks(picture):
        if _keyword(kind, data) not in _KEYWORDS and kept[-1][4:8] != b"IEND":
            kept.append(whole)
    return b"".join(kept)


def json_bytes(data: object, indent: int | None = 2) -> bytes:
    """Half a surrogate pair, which JavaScript allows, is written as its escape."""
    return json.dumps(data, ensure_ascii=False, indent=indent).encode("utf-8", "backslashreplace")


def _check_size(size: int) -> None:
    if size > MAX_JSON_MIB * 2**20:
        raise UserError("cards.too_large", mib=MAX_JSON_MIB)


def _chunks(content: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Kind, data and the whole of each, those after IEND too."""
    at = len(PNG)
    for _ in range(_MAX_CHUNKS):
        if at + 12 > len(content):
            return
        end = at + 12 + int.from_bytes(content[at : at + 4])
        yield content[at + 4 : at + 8], content[at + 8 : end - 4], content[at:end]
        at = end


def _keyword(kind: bytes, data: bytes) -> bytes:
    return data[:80].partition(b"\0")[0].lower() if kind in _TEXT_CHUNKS else b""


def _from_png(content: bytes) -> Unpacked:
    chunks = _chunks(content)
    texts = {_keyword(kind, data): (kind, data.partition(b"\0")[2]) for kind, data, _ in chunks}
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


def _chunk_json(kind: bytes, text: bytes) -> bytes:
    compressed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    text = text[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else text[kind == b"zTXt" :]
    try:
        if compressed:
            text = zlib.decompressobj().decompress(text, MAX_JSON_MIB * 2**20 + 1)
        _check_size(len(text))
        return text if text.lstrip().startswith(b"{") else base64.b64decode(text + b"==", b"-_")
    except (zlib.error, binascii.Error):
        raise UserError("cards.damaged") from None


def _from_charx(content: bytes) -> Unpacked:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {info.filename.replace("\\", "/"): info for info in archive.infolist()}

            def read(name: str, mib: int) -> bytes:
                """One byte past the limit, for the caller to refuse."""
                if members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise UserError("cards.damaged")  # Others cannot be unpacked bit by bit.
                with archive.open(members[name]) as member:
                    return member.read(mib * 2**20 + 1)

            if "card.json" not in members:
                raise UserError("cards.unrecognised")
            _check_size(members["card.json"].file_size)
            found = _from_json(read("card.json", MAX_JSON_MIB))
            icon = next((name for name in _icons(found.data) if name in members), None)
            host = content[: min(info.header_offset for info in members.values())]
            found.picture = read(icon, MAX_PORTRAIT_MIB) if icon else host
    except _ZIP_ERRORS:
        raise UserError("cards.damaged") from None
    skipped = [name for name in members if name not in ("card.json", icon) and name[-1:] != "/"]
    if skipped:
        names = tuple(one_line(name, 60) for name in skipped[:10]) + ("…",) * (len(skipped) > 10)
        found.warnings.append(Text("cards.skipped_assets", count=len(skipped), names=names))
    return found


def _icons(card: Json) -> list[str]:
    """The members that may be her portrait, the one named `main` first."""
    assets = card["data"].get("assets") if isinstance(card.get("data"), dict) else None
    listed = assets if isinstance(assets, list) else []
    icons = [item for item in listed if isinstance(item, dict) and item.get("type") == "icon"]
    icons.sort(key=lambda item: item.get("name") != "main")
    return [_EMBEDDED.sub("", str(item.get("uri"))) for item in icons]
