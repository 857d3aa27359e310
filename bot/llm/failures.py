"""Telling what kind of failure a provider's answer is."""

import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from bot import clock
from bot.llm.model import ModelError

# Providers use one status for several faults, so their words are read first.
_BY_PHRASE = {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        "context": r"context[ _](?:length|window|size)|maximum context|too long|too many tokens",
        "credit": r"insufficient_\w*quota|balance",
        "filtered": r"moderation|flagged",
        "key": r"api[ _-]?key|unauthori[sz]ed|authenticat",
    }.items()
}
_BY_STATUS = {401: "key", 402: "credit", 404: "not_found", 413: "context", 429: "rate_limited"}


def status_error(status: int, body: str, wait: float | None = None) -> ModelError:
    retry = status in (408, 409, 429) or status >= 500
    kind = _BY_STATUS.get(status, "unavailable" if retry else "refused")
    if status in (400, 403):
        kind = next((name for name, phrase in _BY_PHRASE.items() if phrase.search(body)), kind)
    return ModelError(kind, f"HTTP {status}: {body}", retry=retry, wait=wait)


def retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        if milliseconds := headers.get("retry-after-ms"):
            return max(0.0, float(milliseconds) / 1000)
        value: str = headers.get("retry-after", "")
        if "," in value:
            return max(0.0, parsedate_to_datetime(value).timestamp() - clock.now() / 1000)
        return max(0.0, float(value))
    except ValueError:
        return None
