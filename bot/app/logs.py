"""Logging that holds no secret, no story text, and no line that someone else's text began."""

import copy
import logging
import re
import sys
import traceback
from pathlib import Path

from bot.i18n import UserError
from bot.llm.model import ModelError
from bot.settings.home import SHORTEST_SECRET
from bot.story.entries import CorruptStory
from bot.text.clean import clean, one_line, without_secrets

# A password in an address, and the tokens that Discord puts in its paths.
_SECRET_IN_URL = re.compile(r"(://[^\s/:@]*:)[^\s/]+(?=@)|(/(?:webhooks|interactions)/\d+/)[\w.-]+")
_QUOTE_NO_STORY = (UserError, CorruptStory, OSError)
_MOST_KEPT = 200
_recent: dict[str, tuple[bool, int, int]] = {}  # It outlives a restart within the process.


class _Formatter(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = [secret for secret in secrets if len(secret) >= SHORTEST_SECRET]
        self.story_text = False

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record if self.story_text else _without_story_text(record))
        text = _SECRET_IN_URL.sub(r"\1\2[redacted]", without_secrets(text, self._secrets))
        return clean(text).replace("\n", "\n  ")


def _without_story_text(record: logging.LogRecord) -> logging.LogRecord:
    """An unexpected error may quote what it was working on, and a provider may echo the prompt."""
    record = copy.copy(record)
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(record.args, tuple):
        record.args = tuple(
            _summary(item) if isinstance(item, ModelError) or (error and item is error) else item
            for item in record.args
        )
    if error:
        if record.name == "asyncio":  # Its further lines spell out the task, its error included.
            record.msg = str(record.msg).partition("\n")[0]
        # A library that is retrying a connection has no bug to trace.
        retrying = isinstance(error, OSError) and not record.name.startswith("bot.")
        record.exc_info, record.exc_text = None, _summary(error) if retrying else _trace(error)
    return record


def _summary(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, ModelError):
        status = re.match(r"HTTP [0-9]{3}", error.detail)
        return f"{error.kind}, {status[0]}" if status else error.kind
    return f"{name}: {error}" if isinstance(error, _QUOTE_NO_STORY) else name


def _trace(error: BaseException, depth: int = 5) -> str:
    causes = getattr(error, "exceptions", None) or [error.__cause__ or error.__context__]
    earlier = "".join(f"{_trace(cause, depth - 1)}\n" for cause in causes if cause and depth)
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{earlier}Traceback (most recent call last):\n{frames}{_summary(error)}"


class _Keeper(logging.Handler):
    """Keeps the latest warnings and errors for the panel. One that comes again is counted."""

    def emit(self, record: logging.LogRecord) -> None:
        first, *further = self.format(record).split("\n")
        message = first.partition(f" {record.levelname} ")[2]
        # Of a traceback, only the end says what went wrong.
        line = one_line(" ".join([message, *(further[-1:] if record.exc_info else further)]), 600)
        *_, count = _recent.pop(line, (0,))
        _recent[line] = (record.levelno >= logging.ERROR, int(record.created * 1000), count + 1)
        if len(_recent) > _MOST_KEPT:
            del _recent[next(iter(_recent))]


def recent_failures() -> list[tuple[str, bool, int, int]]:
    """Gives the newest first: each line, whether it is an error, its time and its count."""
    return [(line, *rest) for line, rest in reversed(_recent.copy().items())]


def start_logging(secrets: list[str], file: Path | None = None) -> None:
    handler: logging.Handler = logging.StreamHandler(sys.stderr)
    if file:
        file.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(file, encoding="utf-8", delay=True)
    handlers, formatter = [handler, _Keeper(logging.WARNING)], _Formatter(secrets)
    for each in handlers:
        each.setFormatter(formatter)
    logging.basicConfig(level=logging.WARNING, handlers=handlers, force=True)
    logging.getLogger("bot").setLevel(logging.INFO)


def allow_story_text(allowed: bool) -> None:
    for handler in logging.getLogger().handlers:
        if isinstance(handler.formatter, _Formatter):
            handler.formatter.story_text = allowed
