"""One prompt's conversation with the engine: its scripts, their requests, and their limits."""

import json
import re
import time
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Literal

from pydantic import BaseModel, Field, JsonValue, ValidationError

from bot.i18n import Text
from bot.library.template_syntax import NotRun
from bot.sandbox.pool import REST_MINUTES
from bot.sandbox.process import MEMORY_MIB, Process
from bot.text.clean import one_line

TEMPLATE_SECONDS = 0.5  # On the processor, as is the next.
PROMPT_SECONDS = 2.0
MAX_OUTPUT = 200_000  # Characters.
MAX_REQUESTS = 300  # For other entries, by one template and those that it brings in.
_MOST_WRITES = 1000
_LIBRARIES = ("lodash.js", "yaml.js", "functions.js", "runtime.js")
_BROWSERS = re.compile(
    r"ReferenceError: (\$|jQuery|window|document|fetch|localStorage|SillyTavern|Mvu|setTimeout) is"
)
_LIMITS = {  # By the engine's words for each.
    "interrupted": "templates.too_slow",
    "out of memory": "templates.too_large",
    "string too long": "templates.too_large",
    "invalid string length": "templates.too_large",
    "call stack size": "templates.too_deep",
    "wrote too much": "templates.too_wordy",
    "asked too much": "templates.too_deep",
}


class Stopped(NotRun):
    """A template has run into a limit."""


class Request(BaseModel):
    kind: Literal["read", "activate", "titles"]
    book: str = ""
    title: str = ""
    force: bool = False


class Write(BaseModel):
    path: tuple[str, ...]
    value: JsonValue = None
    is_global: bool = False


class Report(BaseModel):
    """Says where a template stands. It is checked, since a template could have forged it."""

    text: str | None = None  # Once it has ended.
    error: str = ""
    writes: list[Write] = Field([], max_length=_MOST_WRITES)
    requests: list[Request] = []


class Session:
    """Is used on one thread, whose own work for the templates counts against their time too."""

    def __init__(self, process: Process, setting: dict[str, JsonValue]) -> None:
        self._process, self._setting = process, setting
        self._is_first = True
        self._started, self._engines_seconds = time.thread_time(), 0.0

    def check_time(self) -> None:
        """A template starts only if it can have all its time, so that none is stopped unfairly."""
        if self._spent() + TEMPLATE_SECONDS > PROMPT_SECONDS:
            raise NotRun("templates.no_time_left", seconds=PROMPT_SECONDS)

    def run(self, job: dict[str, JsonValue], answer: Callable[[Request], JsonValue]) -> Report:
        """Runs a template to its end, and answers what it asks on the way. Raises NotRun."""
        deadline = self._spent() + TEMPLATE_SECONDS
        report, asked = self._call("start", job, deadline), 0
        while report.text is None:
            if not report.requests:
                raise NotRun("templates.never_ends")
            if (asked := asked + len(report.requests)) > MAX_REQUESTS:
                raise self._failure("asked too much")
            answers = [answer(each) for each in report.requests if self._spent() < deadline]
            report = self._call("resume", answers, deadline)
        if len(report.text) > MAX_OUTPUT:
            raise self._failure("wrote too much")
        return report

    def _spent(self) -> float:
        return time.thread_time() - self._started + self._engines_seconds

    def _call(self, function: str, argument: JsonValue, deadline: float) -> Report:
        script = f"__host.{function}({_literal(argument)})"
        if self._is_first:
            script = f"{_runtime()}({_literal(self._setting)}, {MAX_OUTPUT});{script}"
        if (seconds := deadline - self._spent()) <= 0:
            raise self._failure("interrupted")
        answer = self._process.run(script, "__host.report()", seconds, self._is_first)
        self._engines_seconds += answer.seconds
        self._is_first = bool(answer.error)
        if answer.error:
            raise self._failure(answer.error)
        try:
            report = Report.model_validate_json(answer.value)
        except ValidationError:
            raise self._failure("asked too much") from None
        if report.error:
            raise self._failure(report.error)
        return report

    def _failure(self, error: str) -> NotRun:
        """After a limit, the next template starts afresh, as this one may have filled memory."""
        if not (key := next((k for words, k in _LIMITS.items() if words in error.lower()), None)):
            if name := _BROWSERS.match(error):
                return NotRun("templates.needs_browser", name=name[1])
            return NotRun("templates.failed", error=one_line(error, 120))
        self._is_first = True
        limit = Text(key, seconds=TEMPLATE_SECONDS, mib=MEMORY_MIB, most=MAX_OUTPUT)
        return Stopped("templates.stopped", limit=limit, minutes=REST_MINUTES)


def _literal(value: JsonValue) -> str:
    """As an object in the script itself, a key such as `__proto__` would not be mere data."""
    return f"JSON.parse({json.dumps(json.dumps(value))})"


@cache
def _runtime() -> str:
    """Gives a function that sets up all that templates can call."""
    files = (resources.files(__package__) / name for name in _LIBRARIES)
    body = "\n".join(file.read_text("utf-8") for file in files)
    return f"(function (setting, mostOutput) {{\n{body}\n}})"
