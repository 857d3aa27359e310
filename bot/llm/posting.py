"""One JSON request and its answer, for the models that do not chat."""

import asyncio
import json
from typing import Any

from bot import web
from bot.llm import wire
from bot.llm.model import ModelError
from bot.text.clean import one_line, redact


class JsonService:
    def __init__(self, root: str, api_key: str, timeout_seconds: float) -> None:
        self._root, self._api_key, self._seconds = root, api_key, timeout_seconds
        self._http = web.Client(api_key)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def ask(self, path: str, body: object = None, seconds: float | None = None) -> Any:
        """A POST, or without a body a GET. Raises ModelError."""
        try:
            async with asyncio.timeout(seconds or self._seconds):
                method = "GET" if body is None else "POST"
                async with self._http.request(method, self._root + path, body) as response:
                    text = (await response.read()).decode("utf-8", "replace")
        except TimeoutError:
            raise ModelError("timeout", "no answer in time") from None
        except web.FAULTS as error:
            raise ModelError("unreachable", type(error).__name__, retry=True) from None
        if response.status >= 300:
            detail = one_line(redact(text[:2000], [self._api_key]), 200)
            raise wire.status_error(response.status, detail, wire.retry_after(response.headers))
        try:
            return json.loads(text)
        except ValueError:
            raise ModelError("garbled", "the answer is not JSON") from None
