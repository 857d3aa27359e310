"""A provider's prompt cache. It works in whole messages, and counts four bytes as a token."""

import json
from itertools import accumulate

from .responders import Json, Tokens, prompt_text

_LEAST_TOKENS = 1024
_LOOK_BACK = 20
_MOST_WRITES = 4


class PromptCache:
    """`kind` is `prefix` for a free cache of any common start, or the field that marks an end."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._kept: set[tuple[str, ...]] = set()

    def count(self, chat: Json, output: int) -> Tokens:
        messages = chat["messages"]
        texts = [prompt_text({"messages": [message]}) for message in messages]
        texts[0] = json.dumps(chat.get("tools", [])) + texts[0]
        sizes = list(accumulate(len(text.encode()) // 4 for text in texts))
        marked = [n for n, message in enumerate(messages) if self._is_marked(message)]
        if self._kind == "prefix":
            read = marked = list(range(len(messages)))
        elif self._kind == "cache_control":
            read = [n for mark in marked for n in range(max(mark - _LOOK_BACK, 0), mark + 1)]
        else:
            marked = [n for n in marked if messages[n]["role"] != "assistant"]
            if chat.get("prompt_cache_options", {}).get("mode") != "explicit":
                marked.append(len(messages) - 1)
            read, marked = marked, marked[-_MOST_WRITES:]
        cached = max((sizes[n] for n in read if tuple(texts[: n + 1]) in self._kept), default=0)
        stored = [n for n in marked if sizes[n] >= _LEAST_TOKENS]
        self._kept.update(tuple(texts[: n + 1]) for n in stored)
        written = max(sizes[stored[-1]] - cached, 0) if stored and self._kind != "prefix" else 0
        return Tokens(sizes[-1], output, cached, written)

    def _is_marked(self, message: Json) -> bool:
        parts = message["content"]
        return isinstance(parts, list) and any(self._kind in part for part in parts)
