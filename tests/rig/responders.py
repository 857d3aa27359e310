"""What the model server says: the responder contract and the default responder."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Json | str  # A string goes out verbatim, so it can be malformed.


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tool_calls: Sequence[ToolCall] = ()
    reasoning: str = ""
    stop: str = ""  # The provider's word for why it stopped, if that is not the usual one.


@dataclass(frozen=True)
class Tokens:
    input: int
    output: int
    cached: int = 0  # These two are parts of the input.
    written: int = 0


@dataclass(frozen=True)
class HttpError:
    status: int
    message: str = "simulated failure"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: object = None  # Sent as JSON, in place of the API's usual envelope for the message.


@dataclass(frozen=True)
class Stream:
    """Sent piece by piece: text as content, a dict as a delta, bytes as they are.

    A number is a pause in seconds, and an event is waited for.
    """

    pieces: Sequence[str | Json | bytes | float | asyncio.Event]
    finished: bool = True


Outcome = str | Reply | HttpError | Stream
Responder = Callable[[Json], Outcome | Awaitable[Outcome]]


def prompt_text(body: Json) -> str:
    """The text of every message in a request."""
    texts = []
    for message in body.get("messages", []):
        content = message.get("content") or ""
        parts = [{"text": content}] if isinstance(content, str) else content
        texts += [part.get("text", "") for part in parts]
    return "\n".join(texts)


def finalized(body: Json, text: str, **proposal: object) -> Reply:
    """The text, plus a call of the ``*finalize*`` tool if the request offers one."""
    nothing: Json = {"events": [], "stateChanges": [], "memories": [], "uncertainties": []}
    for tool in body.get("tools") or []:
        name = tool.get("function", {}).get("name", "")
        if "finalize" in name:
            return Reply(text, [ToolCall(name, nothing | proposal)])
    return Reply(text)
