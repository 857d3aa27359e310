"""The files in folders and zips. Nothing is extracted, so a member's path leads nowhere."""

import io
import os
import shutil
import stat
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import IO

from bot.i18n import UserError
from bot.text.clean import one_line
from bot.transfer.cards import containers
from bot.transfer.conversation import MAX_MESSAGES

MIB = 2**20
MAX_NESTING = 3
_MOST_LISTED = 100_000  # With the pictures in cards, which count as no files.
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "node_modules"}
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_ZIP_MARKS = (b"PK\3\4", b"PK\5\6")
_LISTING_MARK = b"PK\1\2"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@dataclass(frozen=True)
class Limits:
    file_mib: int
    unpacked_mib: int  # Of one zip, with those inside it.
    members: int
    messages: int = MAX_MESSAGES  # In one story, with swipes. It also limits a file's lines.
    chat_values: int = 50_000_000


OPERATOR = Limits(file_mib=512, unpacked_mib=16384, members=100_000)
UPLOAD = Limits(
    file_mib=100, unpacked_mib=500, members=5000, messages=200_000, chat_values=5_000_000
)


@dataclass(frozen=True)
class Found:
    """A file, or the reason why there is none."""

    name: str  # For people.
    origin: str  # The same wherever the command is run from.
    size: int = 0
    open: Callable[[], IO[bytes]] = io.BytesIO
    error: UserError | None = None
    path: Path | None = None

    def read(self, limits: Limits, most: int | None = None) -> bytes:
        """Reads in blocks, since one long read of a packed file needs twice its memory."""
        left, content = self.size if most is None else min(most, self.size), io.BytesIO()
        with self.opened(limits) as file:
            while block := file.read(min(left, MIB)):
                left -= content.write(block)
        return content.getvalue()

    @contextmanager
    def opened(self, limits: Limits) -> Iterator[IO[bytes]]:
        if self.error:
            raise self.error
        if self.size > limits.file_mib * MIB:
            raise UserError("file.too_large", mib=limits.file_mib)
        with _explained(), self.open() as file:
            yield file


@dataclass(frozen=True)
class Received:
    """Files that were uploaded together, and wait on our disk."""

    files: tuple[tuple[str, Path], ...]  # Each with the name that its sender gave it.

    def found(self) -> list[Found]:
        return [set_aside(name, path) for name, path in self.files]


def in_memory(name: str, data: bytes) -> Found:
    return Found(one_line(name, 255), name, len(data), partial(io.BytesIO, data))


def set_aside(name: str, path: Path) -> Found:
    """An upload that waits in a file of ours."""
    return replace(_file(path), name=one_line(name, 255), origin=name)


def on_disk(path: Path) -> Iterator[Found]:
    """Links inside a folder are followed only to files of that folder."""
    if not os.path.isdir(path):  # noqa: PTH112 - `Path.is_dir` raises for some paths.
        yield _file(path)
        return
    failures: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for name in sorted(name for name in names if not _is_clutter(name)):
            yield _file(Path(folder, name), within=path)
    for failure in failures:
        yield Found(_shown(failure.filename), "", error=_unreadable(failure))


def unpacked(found: Found, limits: Limits) -> list[Found]:
    """A zip's files; anything else, a CHARX included, is itself. Past a limit, all is refused."""
    try:
        return list(_Unpacker(limits).files(found, 0))
    except UserError as error:
        return [Found(found.name, found.origin, error=error)]


class _LongListing(UserError):
    """It refuses the whole upload, where other faults of a zip refuse that zip alone."""


class _Unpacker:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._bytes = self._inflated = self._members = self._listed = 0

    def files(self, found: Found, depth: int) -> Iterator[Found]:
        try:
            members, is_card = self._look_into(found)
        except _LongListing:
            raise
        except UserError as error:
            found, members, is_card = Found(found.name, found.origin, error=error), None, False
        self._charge(members, is_card, depth)
        if members is None or is_card:
            yield found
            return
        named = [(_name(member), member) for member in members if not member.is_dir()]
        wanted = [(name, m) for name, m in named if not any(map(_is_clutter, name.split("/")))]
        if not wanted:
            yield Found(found.name, found.origin, error=UserError("transfer.empty_zip"))
        for name, member in sorted(wanted, key=lambda pair: pair[0]):
            shown, origin = f"{found.name}/{_shown(name)}", f"{found.origin}/{name}"
            opener = partial(_open_member, found, member, self._limits)
            inner = Found(shown, origin, member.file_size, opener, _refusal(member))
            yield from self.files(inner, depth + 1)

    def _look_into(self, found: Found) -> tuple[list[zipfile.ZipInfo] | None, bool]:
        """Gives a zip's members, and tells whether the file is a card. A PNG's text is charged."""
        if found.error:
            return None, False
        with _explained():
            with found.open() as file:
                start = file.read(len(containers.PNG))
            if start.startswith(_ZIP_MARKS):
                members = _archive(found, self._limits).infolist()
                return members, any(member.filename == "card.json" for member in members)
            if start == containers.PNG:
                self._bytes += (size := containers.inflated_size(found.read(self._limits)))
                self._inflated += size
                containers.check_size(size)
            elif containers.is_container(start):  # A CHARX may follow a picture.
                with suppress(*_DAMAGE):
                    return _archive(found, self._limits).infolist(), True
        return None, False

    def _charge(self, members: list[zipfile.ZipInfo] | None, is_card: bool, depth: int) -> None:
        """By declared sizes, which reading never exceeds."""
        self._listed += len(members or ())
        self._bytes += sum(member.file_size for member in members or ())
        if members is not None and not is_card:
            self._members += len(members)
            if depth >= MAX_NESTING:
                raise UserError("transfer.too_deep", most=MAX_NESTING)
        if self._members > self._limits.members or self._listed > _MOST_LISTED:
            raise UserError("transfer.too_many_members", most=self._limits.members)
        if self._bytes > self._limits.unpacked_mib * MIB:
            raise UserError("transfer.unpacks_too_large", mib=self._limits.unpacked_mib)
        # These declare no size, and measuring takes time, so fewer of them are allowed.
        if self._inflated > self._limits.file_mib * MIB:
            raise UserError("transfer.packed_cards_too_large", mib=self._limits.file_mib)


@lru_cache(MAX_NESTING + 1)  # A folder may hold more zips than a process may have open.
def _archive(found: Found, limits: Limits) -> zipfile.ZipFile:
    """One inside another is copied out, since seeking in a packed member starts it over."""
    with ExitStack() as stack:
        if found.path:
            file: IO[bytes] = stack.enter_context(found.open())
        else:
            file = stack.enter_context(tempfile.SpooledTemporaryFile(4 * MIB))
            with found.opened(limits) as packed:
                shutil.copyfileobj(packed, file)
        # The library reads a listing whole, however long it is. It stands at the end.
        file.seek(max(found.size - limits.file_mib * MIB, 0))
        blocks = iter(partial(file.read, MIB), b"")
        if sum(block.count(_LISTING_MARK) for block in blocks) > _MOST_LISTED:
            raise _LongListing("transfer.too_many_members", most=limits.members)
        archive = zipfile.ZipFile(file)
        weakref.finalize(archive, stack.pop_all().close)
    return archive


def close_archives() -> None:
    _archive.cache_clear()


def _open_member(found: Found, member: zipfile.ZipInfo, limits: Limits) -> IO[bytes]:
    return _archive(found, limits).open(member)


def _refusal(member: zipfile.ZipInfo) -> UserError | None:
    if stat.S_ISLNK(member.external_attr >> 16):
        return UserError("transfer.link")
    if member.flag_bits & _ENCRYPTED:
        return UserError("transfer.encrypted")
    # Python unpacks the other methods without a bound.
    usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return None if usual else UserError("transfer.odd_compression")


def _name(member: zipfile.ZipInfo) -> str:
    """Windows writes names in its own code page, and macOS in UTF-8 without saying so."""
    name = member.filename
    for encoding in () if member.flag_bits & _UTF8_NAME else ("utf-8", "gb18030"):
        with suppress(UnicodeError):
            name = name.encode("cp437").decode(encoding)
            break
    return "/".join(p for p in name.replace("\\", "/").split("/") if p not in ("", ".", ".."))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _file(path: Path, within: Path | None = None) -> Found:
    name = _shown(path.as_posix())
    try:
        status, real = path.stat(), path.resolve()
    except (OSError, ValueError) as error:
        return Found(name, "", error=_unreadable(error))
    if within and not real.is_relative_to(within.resolve()):
        return Found(name, "", error=UserError("transfer.link"))
    if not stat.S_ISREG(status.st_mode):
        return Found(name, "", error=UserError("transfer.not_a_file"))
    return Found(name, str(real), status.st_size, lambda: real.open("rb"), path=real)


def _shown(name: str) -> str:
    return one_line(name, 1000)


def _unreadable(error: Exception) -> UserError:
    if isinstance(error, FileNotFoundError | ValueError):
        return UserError("transfer.missing")
    return UserError("file.unreadable", reason=getattr(error, "strerror", ""))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise UserError("transfer.damaged_zip") from None
    except OSError as error:
        raise _unreadable(error) from None
