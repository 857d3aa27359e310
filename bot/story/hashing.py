"""The one spelling of a value that hashes are taken of, and the chain that links entries."""

import hashlib
import json
from typing import Any

from bot.caching import cached, flat_size
from bot.story.audience import Audience

# A stored body lists here the path and the digest of each string that has been erased from it.
ERASED = "erased"
_LONGEST_NAME = 32

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


_name_digest = cached(1, flat_size)(digest)  # Kinds, ids and names come again and again.


def chain_hash(
    parent_hash: str, entry_id: str, at: int, audience: Audience, body: dict[str, Any]
) -> str:
    """Covers the digests of strings, so that text can be erased and the story still verify."""
    digests = {name: _digests(value) for name, value in body.items() if name != ERASED}
    for (*above, last), former in body.get(ERASED, ()):
        holder: Any = digests
        for step in above:
            holder = holder[step]
        if holder[last] != _name_digest(""):
            raise ValueError("it has text in the place of what was erased")
        holder[last] = former
    return digest(canonical([parent_hash, entry_id, at, audience, digests]))


def _digests(value: object) -> object:
    if isinstance(value, str):
        return _name_digest(value) if len(value) <= _LONGEST_NAME else digest(value)
    if isinstance(value, dict):
        return {key: _digests(item) for key, item in value.items()}
    return [_digests(item) for item in value] if isinstance(value, list) else value
