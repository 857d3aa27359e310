"""Who may use the web panel: single-use links, and the sign-ins that they are exchanged for.

Each is a file in the home, named by the hash of its token. So `talekeep panel` can make a link for
another process, a backup brings no revoked one back, and the operator gets in without a database.
"""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bot import clock
from bot.chat import Person, Place
from bot.i18n import UserError

LINK_MINUTES = 10
SIGN_IN_HOURS = 7 * 24
_MOST_FOR_ONE_PERSON = 20


@dataclass(frozen=True)
class Grant:
    """Says whom a link lets in, and for how long."""

    person: Person
    place: Place | None = None  # Where a moderator asked for it. The operator's has none.
    hours: int = SIGN_IN_HOURS

    @property
    def is_operators(self) -> bool:
        return self.place is None

    @property
    def server(self) -> str | None:
        return self.place.server if self.place else None


@dataclass(frozen=True)
class SignIn:
    id: str  # The hash of its token, which lets nobody in.
    grant: Grant
    began: int
    expires: int
    is_link: bool = False
    browser: str = ""


_STORED = TypeAdapter(SignIn)


class SignIns:
    """Its methods read and write small files, so call them on a thread."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "data" / "sign-ins"

    def new_link(self, grant: Grant) -> str:
        """Gives the link's token. One person's oldest links and sign-ins make room for it."""
        theirs = [each for each in self._current() if each.grant.person.id == grant.person.id]
        theirs.sort(key=lambda each: each.is_link)
        for old in theirs[_MOST_FOR_ONE_PERSON - 1 :]:
            self.revoke(old)
        now = clock.now()
        return self._save(SignIn("", grant, now, now + LINK_MINUTES * 60_000, is_link=True))

    def link(self, token: str) -> SignIn | None:
        """Looks at a link without spending it."""
        found = self._read(self._folder / _hash(token))
        return found if found and found.is_link else None

    def spend(self, token: str, browser: str) -> str:
        """Exchanges a link's token for a sign-in's. Of two who try at once, one gets it."""
        if not ((link := self.link(token)) and self.revoke(link)):
            raise UserError("panel.link_spent", minutes=LINK_MINUTES)
        now = clock.now()
        return self._save(
            SignIn("", link.grant, now, now + link.grant.hours * 3600_000, False, browser)
        )

    def find(self, token: str) -> SignIn | None:
        found = self._read(self._folder / _hash(token))
        return found if found and not found.is_link else None

    def visible_to(self, asker: Grant) -> list[SignIn]:
        """Gives the operator everyone's, and a moderator their own on that server, newest first."""
        own = (asker.person.id, asker.server)
        return [
            each
            for each in self._current()
            if asker.is_operators or (each.grant.person.id, each.grant.server) == own
        ]

    def revoke(self, sign_in: SignIn) -> bool:
        """Gives False if it had gone already."""
        try:
            (self._folder / sign_in.id).unlink()
        except FileNotFoundError:
            return False
        return True

    def _current(self) -> list[SignIn]:
        found = filter(None, map(self._read, self._folder.glob("?" * 64)))
        return sorted(found, key=lambda each: each.began, reverse=True)

    def _read(self, path: Path) -> SignIn | None:
        """Also removes one that has expired."""
        with suppress(FileNotFoundError, ValidationError):
            found = _STORED.validate_json(path.read_bytes())
            if found.expires > clock.now():
                return found
            path.unlink()
        return None

    def _save(self, sign_in: SignIn) -> str:
        token = secrets.token_hex(20)  # No sign in it is one that a chat would read as formatting.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        named = replace(sign_in, id=_hash(token))
        (self._folder / named.id).write_bytes(_STORED.dump_json(named))
        return token


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
