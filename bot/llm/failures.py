"""Telling what kind of failure a provider's answer is."""

import json
import re
from collections.abc import Iterator, Mapping
from email.utils import parsedate_to_datetime

from bot import clock
from bot.llm.model import ModelError

_ANY_STATUS = range(600)
_BAD_REQUEST = (400, 403, 413, 422)
_OUR_FAULT, _ITS_FAULT = range(400, 500), range(500, 600)
# Providers use one status for several faults, so their codes and phrases are read first, in this
# order. The numbered codes are GLM's.
_SIGNS = [
    (kind, statuses, re.compile(pattern, re.IGNORECASE))
    for kind, statuses, pattern in (
        (
            "filtered",
            _ANY_STATUS,
            r"content[ _](?:exists risk|filter|policy|management policy)|data_?inspection_?failed"
            r"|inappropriate content|prohibited_content|sensitive[ _]?(?:words|content)"
            r"|code=1301\b|敏感",
        ),
        ("filtered", _BAD_REQUEST, r"moderation|flagged"),
        (
            "region",
            _ANY_STATUS,
            r"unsupported_country|(?:location|country|region|territory) (?:is )?not supported"
            r"|(?:available|supported|allowed) (?:in|from) (?:your|unsupported) "
            r"(?:region|countr|location)"
            r"|(?:地区|区域|国家)暂?(?:不支持|不可用)|不支持.{0,8}(?:地区|国家)",
        ),
        ("region", (403,), r"request not allowed"),  # Anthropic says no more than this.
        # DashScope gives a limit by the minute the code that elsewhere means no credit.
        ("rate_limited", (429,), r"allocated quota|per min"),
        (
            "credit",
            _ANY_STATUS,
            r"insufficient_\w{0,40}quota|exceeded_current_quota|arrearage|billing_error"
            r"|insufficient[ _](?:account )?(?:credits|funds|balance)|(?:account|credit) balance"
            r"|balance (?:is )?(?:insufficient|too low|not enough|exhausted)"
            r"|code=1113\b|余额不足|额度不足|额度已用尽|欠费"
            # An allowance that is spent: a key's, a month's, or a free tier's.
            r"|key limit exceeded|specified [\w ]{0,20}usage limits|freetieronly|billing_hard_limit"
            r"|free tier [\w ]{0,30}exhausted|spend(?:ing)? (?:limit|cap)|budget_exceeded",
        ),
        ("credit", _OUR_FAULT, r"(?<!load[ -])\bbalance\b"),
        (
            "context",
            _ANY_STATUS,
            r"context[ _](?:length|window|size|limit)|maximum context|range of input length"
            r"|prompt is too long|input token count|code=1261\b",
        ),
        ("context", _BAD_REQUEST, r"too long|too many tokens|exceeded model token limit"),
        ("key", _BAD_REQUEST, r"api[ _-]?key|unauthori[sz]ed|authenticat"),
        # A relay passes its upstream's refusal on as a fault of its own.
        (
            "refused",
            _ITS_FAULT,
            r"(?:unsupported|unknown|unrecogni[sz]ed|invalid)[ _]?(?:param|field|value|request arg)"
            r"|(?:not supported|deprecated) (?:with|on|for|by) this model|does not support"
            r"|inputs are not permitted|cannot both be specified"
            r"|roles must alternate|system message must be|prefill"
            r"|(?:_tokens|temperature|top_[pk]).{0,40}"
            r"(?:(?:should|must|only) be|too large|maximum)",
        ),
    )
]
_BY_STATUS = {
    401: "key",
    402: "credit",
    404: "not_found",
    407: "proxy",
    413: "context",
    429: "rate_limited",
}
_PASSING = ("rate_limited", "unavailable")
_STATUS_BY_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
}
# The rest of an error may quote the request or the model, and so hold whatever a player wrote.
_OWN_FIELDS = {
    *("error", "message", "msg", "detail", "code", "type", "status", "param", "loc"),
    *("metadata", "raw"),  # OpenRouter's copy of its upstream's error.
}
_QUOTED_REQUEST = re.compile(r"""['"]input['"]:|input_value=|(?:Last read|flagged_input)\b""")
_MOST_CHARACTERS = 2000
_DEEPEST = 8


def status_error(status: int, body: str, wait: float | None = None) -> ModelError:
    words = " ".join(_own_words(body))[:_MOST_CHARACTERS]
    by_status = "unavailable" if status in (408, 409) or status >= 500 else "refused"
    signs = (kind for kind, statuses, sign in _SIGNS if status in statuses and sign.search(words))
    kind = next(signs, _BY_STATUS.get(status, by_status))
    detail = f"HTTP {status}: {body}"
    return ModelError(kind, detail, retry=kind in _PASSING, wait=wait, words=words)


def error_in(event: Mapping[str, object]) -> object:
    """Gives the error that an event of a response holds. Some send it without an envelope."""
    match event:
        case {"error": error} if error:
            return error
        case {"choices": [_, *_]}:
            return None
        case {"base_resp": {"status_code": code, "status_msg": message}} if code:  # MiniMax's.
            return {"code": code, "message": message}
        case {"success": False} | {"object": "error"}:
            return event
        case {"code": code} if code and str(code).lower() not in ("0", "200", "ok", "success"):
            return event
    return None


def stream_error(error: object) -> ModelError:
    """Takes an error that came inside a response, which had begun with a status of 200."""
    fields = error if isinstance(error, dict) else {}
    code = str(fields.get("code"))
    is_status = re.fullmatch("[45][0-9][0-9]", code)
    status = int(code) if is_status else _STATUS_BY_TYPE.get(str(fields.get("type")), 500)
    return status_error(status, json.dumps(error, ensure_ascii=False))


def _own_words(value: object, depth: int = 0) -> Iterator[str]:
    match value:
        case _ if depth > _DEEPEST:
            return
        case dict():
            for key, item in value.items():
                if key == "code" and isinstance(item, str | int):
                    yield f"code={item}"
                elif key in _OWN_FIELDS:
                    yield from _own_words(item, depth + 1)
        case list():
            for item in value:
                yield from _own_words(item, depth + 1)
        case str():
            try:
                inner = json.loads(value.removeprefix("data:"))
            except (ValueError, RecursionError):
                yield _QUOTED_REQUEST.split(value, 1)[0]
            else:
                yield from _own_words(inner, depth + 1)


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
