"""What the runner needs of a provider's API, and the reading of a stream that all of them share."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from bot.llm.lessons import Learnt
from bot.llm.model import ModelError, Stop, Usage
from bot.llm.request import Request
from bot.text import tokens

MAX_REPLY_CHARACTERS = 200_000
_MAX_UNPARSED_BYTES = 8 * 2**20
_LINES_AT_ONCE = 1000
_MOST_CALLS = 200
# How each reason for stopping starts. Relays pass on their upstream's, whichever API they speak.
_STOPS: dict[Stop, tuple[str, ...]] = {
    "end": ("stop", "end", "eos", "complete", "finished", "normal", "null", "none"),
    "tools": ("tool_calls", "tool_use"),
    "length": ("length", "max_tokens", "model_length", "model_context_window_exceeded"),
    "filtered": (
        *("content_filter", "sensitive", "refusal", "guardrail", "image_safety", "error_toxic"),
        *("safety", "prohibited_content", "blocklist", "spii", "recitation"),
    ),
    "broken": (
        *("error", "network_error", "insufficient_system_resource", "abort", "pause_turn"),
        *("function_call_filter", "malformed_function_call", "schema_enforcement_failed"),
        *("other", "language", "unexpected_tool_call", "too_many_tool_calls", "cancel", "timeout"),
    ),
}


@dataclass
class Call:
    name: str = ""
    arguments: str = ""
    id: str = ""


class PartialAnswer(ABC):
    """Holds a response as far as it has arrived. Each wire fills it from its own events."""

    def __init__(self) -> None:
        self.text = ""
        self.calls: dict[object, Call] = {}
        self.reasoned = False
        self.stop: Stop | None = None
        self.stop_reason = ""  # In the provider's words.
        self.is_stop_unknown = False  # Then only the text can show whether it is whole.
        self.fingerprint = ""  # How the server names itself.
        self.done = False
        self._received = 0  # Bytes, which are never fewer than the characters in them.
        self._reasoning_tokens = 0
        self._usage: Usage | None = None

    def add(self, payload: bytes) -> bool:
        """Tells whether it held output, as opposed to keeping the connection alive."""
        try:
            has_output = self._read(payload)
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            raise ModelError("garbled", repr(payload[:120]), retry=True) from None
        self._received += len(payload)
        if self._received > MAX_REPLY_CHARACTERS and self._size() > MAX_REPLY_CHARACTERS:
            raise ModelError("garbled", f"more than {MAX_REPLY_CHARACTERS} characters")
        if len(self.calls) > _MOST_CALLS:
            raise ModelError("garbled", f"more than {_MOST_CALLS} tool calls")
        return has_output

    def usage(self, estimated_input: Callable[[], int]) -> Usage:
        """Some providers report as they go, so a count from an unfinished stream may be short."""
        if self._usage and (self.done or self.stop):
            return self._usage
        written = self.text + "".join(call.arguments for call in self.calls.values())
        output = tokens.estimate(written) + self._reasoning_tokens
        known = self._usage or Usage(estimated_input())
        return replace(known, output=max(known.output, output), estimated=True)

    @abstractmethod
    def _read(self, payload: bytes) -> bool: ...

    def _size(self) -> int:
        return len(self.text) + sum(len(call.arguments) for call in self.calls.values())

    def _add_reasoning(self, text: str) -> None:
        self.reasoned = True
        self._reasoning_tokens += tokens.estimate(text)

    def _note_stop(self, reason: str | None) -> None:
        """A filter's verdict stands, though the stream may go on to end in the usual way."""
        if reason and self.stop != "filtered":
            self.stop_reason = word = reason.lower()
            known = next((s for s, starts in _STOPS.items() if word.startswith(starts)), None)
            self.stop, self.is_stop_unknown = known or "end", known is None


class Wire(Protocol):
    """Speaks one API for one model. It neither sends, waits nor retries."""

    url: str
    headers: Mapping[str, str]

    def body(self, request: Request, learnt: Learnt) -> Mapping[str, object]: ...

    def answer(self) -> PartialAnswer:
        """Gives an empty answer, for the events of one response."""


async def payloads(blocks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Gives each event's data, or the whole body from a server that ignored `stream`.

    A strict reader of server-sent events will not do: relays label a stream as JSON and JSON as a
    stream, leave out the blank line between events, and may never end a line. Lines are split as
    bytes, since text also splits at U+2028, which JSON may hold unescaped.
    """
    pending, body, streamed, count = b"", bytearray(), False, 0
    async for block in blocks:
        *lines, pending = (pending + block).split(b"\n")
        for line in lines:
            if (count := count + 1) % _LINES_AT_ONCE == 0:
                await asyncio.sleep(0)  # What has arrived already is read without any wait.
            if line.startswith(b"data:"):
                streamed = True
                if data := line[5:].strip():
                    yield data
            elif not streamed and not line.startswith((b":", b"event:")):
                body += line
        if len(pending) + len(body) > _MAX_UNPARSED_BYTES:
            raise ModelError("garbled", "an endless line")
    last = (pending.removeprefix(b"data:") if streamed else bytes(body) + pending).strip()
    if last and not last.startswith(b":"):
        yield last
