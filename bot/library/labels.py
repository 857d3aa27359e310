"""What a scan must know of each file, remembered so that many cards do not delay a start."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.library import documents
from bot.library.slots import file_signature
from bot.text.clean import one_line
from bot.text.files import UnreadableFile

_MEMO = "data/library-labels.json"
_WORTH_SAVING = 50  # Fewer files are read in a moment.


class Label(NamedTuple):
    id: str
    is_default: bool
    imported: str  # The digest of the file that it was imported from.
    name: str


_Memo = dict[str, tuple[tuple[int, ...], Label]]  # By path, with the signature it was read at.
_STORED = TypeAdapter(_Memo)


class Labels:
    """One scan's labels. A file is read only if it has changed since the memo was saved."""

    def __init__(self, root: Path) -> None:
        self._file = root / _MEMO
        self._saved: _Memo = {}
        self._found: _Memo = {}
        with contextlib.suppress(OSError, ValueError):  # It is a cache, and is made again.
            self._saved = _STORED.validate_json(self._file.read_bytes())

    def of(self, path: Path) -> Label:
        signature, saved = file_signature(path), self._saved.get(str(path))
        label = saved[1] if saved and saved[0] == signature else _read(path)
        self._found[str(path)] = signature, label
        return label

    def save(self) -> None:
        if len(self._found) >= _WORTH_SAVING and self._found != self._saved:
            with contextlib.suppress(OSError, ValueError):
                self._file.parent.mkdir(exist_ok=True)
                self._file.write_bytes(_STORED.dump_json(self._found))


def _read(path: Path) -> Label:
    usual_id = path.parent.name if path.suffix.lower() == ".md" else path.stem
    try:
        fields = documents.read_fields(path)
    except UnreadableFile:  # Loading it reports the cause.
        return Label(usual_id, False, "", usual_id)
    asset_id = one_line(fields.text("id") or usual_id, 80)
    name = one_line(fields.text("name", "title"), 80) or asset_id
    return Label(asset_id, bool(fields.flag("default")), fields.text("imported"), name)
