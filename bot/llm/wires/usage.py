"""Token counts, in each provider's spelling."""

from bot.llm.model import Usage

_MOST_TOKENS = 10**8  # A count past this is a fault, and would use up every cap.


def reported_usage(chunk: object) -> Usage | None:
    """None where the chunk has no counts, or only the zeros of a server that does not count."""
    if usage := _at(chunk, "usage") or _at(chunk, "x_groq", "usage") or _in_choice(chunk):
        return _from_usage(usage)
    if timings := _at(chunk, "timings"):  # llama.cpp
        cached = _count(timings, "cache_n")
        if read := _count(timings, "prompt_n") + cached:
            return Usage(read, _count(timings, "predicted_n"), cached)
    return None


def _from_usage(usage: object) -> Usage | None:
    cached = max(
        _count(usage, "prompt_tokens_details", "cached_tokens"),  # OpenAI
        _count(usage, "prompt_cache_hit_tokens"),  # DeepSeek
        _count(usage, "cached_tokens"),  # Moonshot
        _count(usage, "cache_read_input_tokens"),  # Anthropic
    )
    # Anthropic's `input_tokens` leaves out what was read from its cache or written to it.
    read = _count(usage, "prompt_tokens") or sum(
        _count(usage, f"{kind}input_tokens") for kind in ("", "cache_read_", "cache_creation_")
    )
    written = max(
        _count(usage, "completion_tokens"),
        _count(usage, "output_tokens"),
        _count(usage, "total_tokens") - read,  # Gemini counts reasoning in the total alone.
    )
    stored = max(
        _count(usage, "prompt_tokens_details", "cache_write_tokens"),  # OpenAI, OpenRouter
        _count(usage, "prompt_tokens_details", "cache_creation_input_tokens"),  # DashScope
        _count(usage, "cache_creation_input_tokens"),  # Anthropic
    )
    cached = min(cached, read)
    return Usage(read, written, cached, cache_written=min(stored, read - cached)) if read else None


def _in_choice(chunk: object) -> object:
    choices = _at(chunk, "choices")
    return _at(choices[0], "usage") if choices and isinstance(choices, list) else None


def _at(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _count(value: object, *path: str) -> int:
    found = _at(value, *path)
    return int(found) if isinstance(found, int | float) and 0 < found < _MOST_TOKENS else 0
