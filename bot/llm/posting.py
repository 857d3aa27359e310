"""One JSON request and its answer, for the models that do not chat."""

import asyncio
from collections.abc import Mapping
from typing import Any

from bot import web
from bot.llm import failures
from bot.llm.connecting import connection_error
from bot.llm.model import ModelError
from bot.text.clean import one_line, redact


class JsonService:
    def __init__(
        self,
        root: str,
        api_key: str,
        timeout_seconds: float,
        headers: Mapping[str, str] | None = None,
        proxy: str | None = None,
    ) -> None:
        """Without `headers`, the key is sent as a bearer token."""
        self._root, self._api_key, self._seconds = root, api_key, timeout_seconds
        self._proxy = proxy
        self._http = web.client(headers or web.bearer(api_key), proxy)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def ask(self, path: str, body: object = None, seconds: float | None = None) -> Any:
        """A POST, or without a body a GET. Raises ModelError."""
        try:
            async with asyncio.timeout(seconds or self._seconds):
                method = "GET" if body is None else "POST"
                response = await self._http.request(method, self._root + path, json=body)
        except TimeoutError:
            raise ModelError("timeout", "no answer in time") from None
        except web.FAULTS as error:
            raise connection_error(error, self._root + path, self._proxy) from None
        if not response.is_success:
            detail = one_line(redact(response.text[:2000], [self._api_key]), 200)
            wait = failures.retry_after(response.headers)
            raise failures.status_error(response.status_code, detail, wait)
        try:
            return response.json()
        except ValueError:
            raise ModelError("garbled", "the answer is not JSON") from None
