"""The files that ship with the panel. A request names one by its key here, never by a path."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from bot.panel.routes import FOLDER

# Python's own table follows the Windows registry, where scripts are often plain text.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


@dataclass(frozen=True)
class Asset:
    content: bytes
    content_type: str
    version: str


def read_assets() -> dict[str, Asset]:
    files = (*FOLDER.glob("static/*"), *FOLDER.glob("*/static/*"))
    return {file.name: _read(file) for file in files if file.suffix in _TYPES}


def _read(file: Path) -> Asset:
    content = file.read_bytes()
    return Asset(content, _TYPES[file.suffix], hashlib.sha256(content).hexdigest()[:10])
