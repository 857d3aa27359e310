"""Small uploads that would unpack or parse to a great deal, and how each is refused."""

import struct
import zlib

from bot.transfer.cards.containers import PNG
from tests.support.story_files import zipped

MIB = 2**20
_CARD = b'{"name":"A","description":"B","first_mes":"C","extensions":{"x":[%b0]}}'


def charx(mib):
    return zipped({"card.json": _CARD % (b" " * mib * MIB)})


def png(text):
    body = b"zTXtchara\0\0" + zlib.compress(text)
    return PNG + struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def ten(file):
    return zipped(dict.fromkeys("abcdefghij", file))


def lists(mib):
    return _CARD % (b"[]," * (mib * MIB // 3))


def long_listing(count):
    """Lists one member many times."""
    whole = zipped({"a": b""})
    start, end = whole.index(b"PK\1\2"), whole.index(b"PK\5\6")
    listing = whole[start:end] * count
    ending = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 1, 1, len(listing), start, 0)
    return whole[:start] + listing + ending


def nested(levels):
    """Each level unpacks to 99 MiB."""
    inner = zipped({"a": b" " * 99 * MIB}, method=0)
    for _ in range(levels - 2):
        inner = zipped({"a": inner}, method=0)
    return zipped({"a": inner})


def swipes(lines, each):
    return (b'{"mes":"a","swipes":[%b"a"]}\n' % (b'"b",' * (each - 1))) * lines


UNPACKS, VALUES = "unpacks to more than 500 MiB", "more than 2,500,000 values"
BOMBS = {
    "ten CHARX cards of 60 MiB": (lambda: ten(charx(60)), UNPACKS),
    "the same, each behind a JPEG": (lambda: ten(b"\xff\xd8\xff" + charx(60)), UNPACKS),
    "ten PNG cards of 60 MiB": (lambda: ten(png(_CARD % (b" " * 60 * MIB))), "than 100 MiB"),
    "a PNG card of 200 MiB": (lambda: png(b" " * 200 * MIB), "larger than 64 MiB"),
    "a card of 99 MiB": (lambda: zipped({"a": _CARD % (b" " * 99 * MIB)}), "larger than 64 MiB"),
    "a card with 12 MiB of []": (lambda: zipped({"a": lists(12)}), VALUES),
    "a card with 60 MiB of []": (lambda: zipped({"a": lists(60)}), VALUES),
    "the same as CHARX": (lambda: zipped({"card.json": lists(60)}), VALUES),
    "the same as PNG": (lambda: png(lists(60)), VALUES),
    "a YAML card of 60 MiB": (lambda: zipped({"a.yaml": b"a: b\n" * 12 * MIB}), "than 2 MiB"),
    "a chat of 1,000,001 messages": (
        lambda: zipped({"a": b'{"mes":"a"}\n' * 1_000_001}),
        "more than 200,000 lines",
    ),
    "a line with 5,000,000 swipes": (lambda: zipped({"a": swipes(1, 5_000_000)}), VALUES),
    "150,000 lines of two swipes": (
        lambda: zipped({"a": swipes(150_000, 2)}),
        "more than 200,000 messages",
    ),
    "a chat with 90 MiB of []": (
        lambda: zipped({"a": (b'{"mes":"a","x":[%b0]}\n' % (b"[]," * 10_000)) * 3000}),
        "more than 5,000,000 values",
    ),
    "a zip that lists 2,000,000 files": (
        lambda: zipped({"a": long_listing(2_000_000)}),
        "more than 5000 files",
    ),
    "zips of 99 MiB, four deep": (lambda: nested(4), "more than 3 deep"),
    "an upload of 99 MiB": (lambda: b"{}\n" + b"\n" * 99 * MIB, "larger than 64 MiB"),
}
