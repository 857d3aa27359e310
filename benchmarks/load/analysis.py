"""Pure functions from records to figures."""

import json
import math
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean

from benchmarks.load import markers
from benchmarks.load.driver import Turn
from bot.text import tokens
from tests.rig.model import Request
from tests.rig.onebot import Sent
from tests.rig.responders import Json

_REQUESTS_CACHED = 32
_CACHED_PRICE = 0.1


def percentiles(seconds: Iterable[float]) -> Json | None:
    """Nearest-rank p50 and p99 in ms. Under 100 samples, p99 is the maximum."""
    ordered = sorted(seconds)
    if not ordered:
        return None
    return {
        f"p{p}": round(1000 * ordered[math.ceil(len(ordered) * p / 100) - 1], 1) for p in (50, 99)
    }


def markers_in(request: Request) -> set[str]:
    """Markers anywhere in the request's messages."""
    text = _serialized(request)
    return set(markers.find(text.replace("\\n", " ").replace("\\t", " ")))


def first_seen(requests: Sequence[Request]) -> dict[str, float]:
    """When each marker first reached the model."""
    seen: dict[str, float] = {}
    for request in requests:
        seen.update(dict.fromkeys(markers_in(request) - seen.keys(), request.at))
    return seen


def latency(turns: Sequence[Turn], seen: dict[str, float]) -> Json:
    return {
        "to_model_ms": percentiles(seen[t.marker] - t.sent_at for t in turns if t.marker in seen),
        "to_reply_ms": percentiles(t.replied_at - t.sent_at for t in turns if t.replied_at),
    }


def delivery(turns: Sequence[Turn], sent: Sequence[Sent], requests: Sequence[Request]) -> Json:
    """Lost: never answered in its own group. Late: answered after the wait had ended."""
    echoed = [(s.group, marker) for s in sent for marker in set(markers.find(s.text))]
    answers = Counter(marker for group, marker in echoed if markers.group_of(marker) == group)
    return {
        "lost": sum(answers[t.marker] == 0 for t in turns),
        "late": sum(answers[t.marker] > 0 and t.replied_at is None for t in turns),
        "duplicated": sum(answers[t.marker] > 1 for t in turns),
        "replies_in_wrong_group": len(echoed) - answers.total(),
        "requests_mixing_groups": sum(
            len({markers.group_of(marker) for marker in markers_in(r)}) > 1 for r in requests
        ),
        "replies_without_marker": sum(not markers.find(s.text) for s in sent),
    }


def prefix_reuse(requests: Sequence[Request]) -> Json:
    """Gives the share of each reply's messages that opens as those of its group's last reply did.

    A request for a reply is the first to hold some marker, which a summary's never is.
    """
    by_group: dict[int, list[Request]] = {}
    seen: set[str] = set()
    for request in requests:
        new = markers_in(request) - seen
        seen |= new
        for group in set(map(markers.group_of, new)):
            by_group.setdefault(group, []).append(request)
    pairs = [pair for series in by_group.values() for pair in pairwise(series)]
    texts = ((_serialized(old), _serialized(new)) for old, new in pairs)
    shares = [_shared(old, new) / len(new) for old, new in texts]
    return {
        "mean_share": round(fmean(shares), 4) if shares else None,
        "min_share": round(min(shares), 4) if shares else None,
        "tool_list_changes": sum(a.body.get("tools") != b.body.get("tools") for a, b in pairs),
        "largest_request_bytes": max((r.size for r in requests), default=0),
        "total_request_bytes": sum(r.size for r in requests),
        "turns_in_last_request": len(markers_in(requests[-1])) if requests else 0,
    }


def billed(requests: Sequence[Request]) -> Json:
    """Estimates the prompt tokens of all of one group's calls, with a cached one at a tenth.

    Providers read the tools first. What opens as a recent request did is taken to be cached.
    """
    sent = cached = 0
    recent: deque[str] = deque(maxlen=_REQUESTS_CACHED)
    for request in requests:
        text = _serialized(request, "tools") + _serialized(request)
        sent += tokens.estimate(text)
        cached += tokens.estimate(text[: max((_shared(old, text) for old in recent), default=0)])
        recent.append(text)
    return {"sent": sent, "cached": cached, "billed": round(sent - cached * (1 - _CACHED_PRICE))}


def _serialized(request: Request, part: str = "messages") -> str:
    return json.dumps(request.body.get(part, []), ensure_ascii=False, separators=(",", ":"))


def _shared(old: str, new: str) -> int:
    """Gives the length of their common start."""
    return bisect_left(range(len(new)), True, key=lambda i: not old.startswith(new[: i + 1]))
