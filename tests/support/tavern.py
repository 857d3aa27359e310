"""Cards and books, in the containers that people bring them in."""

import base64
import io
import json
import struct
import zipfile
import zlib

from PIL import Image

from bot.library.catalog import Library
from bot.transfer.assets import importing_assets


def card(name="Ann", spec="chara_card_v2", **fields):
    return {"spec": spec, "spec_version": "2.0", "data": {"name": name, **fields}}


def book(*entries, **fields):
    listed = {str(n): {"uid": n, "selective": True, **entry} for n, entry in enumerate(entries)}
    return {"entries": listed, **fields}


def entry(name, *keys, content="", **fields):
    return {"comment": name, "key": list(keys), "content": f"[[{name}]] {content}", **fields}


def constant(name, content, **fields):
    return entry(name, constant=True, **fields) | {"content": content}


def picture(form="PNG", colour="teal", size=(8, 12)):
    Image.new("RGB", size, colour).save(output := io.BytesIO(), form)
    return output.getvalue()


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(kind=b"tEXt", **cards):
    """With the chunks after the pixels, as SillyTavern writes them."""
    chunks = b""
    for keyword, data in cards.items():
        text = base64.b64encode(json.dumps(data).encode())
        packed = {b"tEXt": b"", b"zTXt": b"\0", b"iTXt": b"\1\0\0\0"}[kind]
        text = packed + zlib.compress(text) if packed else text
        chunks += chunk(kind, keyword.encode() + b"\0" + text)
    return picture()[:-12] + chunks + picture()[-12:]


def zipped(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return output.getvalue()


async def add(library, content, name="file.json"):
    """To a library, or to a home's."""
    library = library if isinstance(library, Library) else Library(library.folder)
    async with importing_assets(library) as importer:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        return await importer(data, name)
