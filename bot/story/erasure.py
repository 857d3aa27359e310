"""Taking one player's words out of stored entries, in a way that keeps their hashes."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ahocorasick_rs import AhoCorasick

from bot.story.hashing import ERASED, digest
from bot.text.words import fold

Stored = dict[str, Any]
Path = tuple[str | int, ...]

_OWN = ("text", "name", "account_name", "description", "title", "quote", "quoted_text")
# Others' free text, which goes if it repeats the player's words. State values stay.
_ECHOES = {
    *("summary", "reason", "detail", "uncertainties", "keys", "variables"),
    *("perceived", "does", "says", "thinks", "outcome", "mind", "beliefs", "rolls"),
    *("ruling", "brief", "note", "scene", "title", "direction"),
}
_STATE = ("value", "before", "output")
_SHORTEST_ECHO = 8  # Characters. Anything shorter is as likely to be anyone's.
_SHORTEST_CLAUSE = 18  # Bytes: three or four words, or six Chinese characters.
_CLAUSE_END = re.compile(r'[.,!?;:"*\n。，！？；：“”「」]')


class Eraser:
    def __init__(
        self, is_theirs: Callable[[str], bool], bodies: Mapping[str, list[Stored]]
    ) -> None:
        """`bodies` are a story's, by entry id: one that was carried over has several."""
        self._is_theirs = is_theirs
        own = {key: copies[0] for key, copies in bodies.items() if self._wrote(copies[0])}
        self.messages = {key for key, body in own.items() if body["kind"] in ("said", "replied")}
        self._turns = {
            key
            for key, copies in bodies.items()
            if self.messages.intersection(copies[0].get("answers", ()))
        }
        theirs = [
            (path[-1], text)
            for body in itertools.chain(*bodies.values())
            for path, text, holder in _strings(body)
            if self._wrote(holder)
        ]
        self._names = {text for field, text in theirs if field in ("name", "account_name")}
        self._words = {text for field, text in theirs if field in ("text", "quote", "description")}
        clauses = {part.strip() for text in self._words for part in _CLAUSE_END.split(text)}
        telling = {text for text in clauses if len(text.encode()) >= _SHORTEST_CLAUSE}
        telling |= {text for text in self._words if len(text) >= _SHORTEST_ECHO}
        self._echoes = AhoCorasick(list(telling))

    def erased(self, body: Stored, also: tuple[str, ...] = ()) -> Stored | None:
        """Changes the body and returns it, unless it holds nothing of the player's."""
        doomed = [
            (path, text)
            for path, text, holder in _strings(body)
            if path[0] in also or self._goes(path, text, holder, body)
        ]
        for (*above, last), _ in doomed:
            holder: Any = body
            for step in above:
                holder = holder[step]
            holder[last] = ""
        listed = [*body.get(ERASED, ()), *([path, digest(text)] for path, text in doomed)]
        return body | {ERASED: listed} if doomed else None

    def _wrote(self, holder: Stored) -> bool:
        return self._is_theirs(str(holder.get("speaker", "")))

    def _goes(self, path: Path, text: str, holder: Stored, body: Stored) -> bool:
        name = path[-1]
        if self._wrote(holder) and name in _OWN:
            return True
        if path[0] == "variables" and self._wrote(body):  # A script took it from their message.
            return True
        if path[0] == "media":
            is_quoted = holder.get("quoted") and body.get("quoted_id") in self.messages
            return name != "kind" and bool(is_quoted or self._wrote(body))
        if name in ("quoted_text", "quoted_author"):
            return holder.get("quoted_id") in self.messages
        if path[-2:] == ("by", "name"):  # As a moderator.
            return self._is_theirs(holder["id"])
        if name == "reason" and self._is_theirs(holder.get("by", {}).get("id", "")):
            return True
        if name == "detail" and body.get("turn") in self._turns:  # It may be a misquotation.
            return True
        if name == "perceived" and self._wrote(body):  # Their whisper to a subject.
            return True
        if name == "name" and holder.get("played"):  # A subject of their own making.
            return text in self._names
        if name == "name" and body["kind"] == "order":  # Entered before they had spoken.
            return fold(text) in map(fold, self._names)
        return not _ECHOES.isdisjoint(path) and (
            text in self._words or bool(self._echoes.find_matches_as_indexes(text))
        )


def _strings(holder: Stored, above: Path = ()) -> Iterator[tuple[Path, str, Stored]]:
    """Each with the object that holds it."""
    for name, value in holder.items():
        if name in _STATE or (name == ERASED and not above):
            continue
        items = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, item in items:
            path = (*above, name) if index is None else (*above, name, index)
            if isinstance(item, dict):
                yield from _strings(item, path)
            elif item and isinstance(item, str):
                yield path, item, holder
