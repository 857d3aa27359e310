"""One request and its answer, for the models that do not chat."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any, Self

from bot import web
from bot.llm import failures
from bot.llm.connecting import connection_error
from bot.llm.model import ModelError
from bot.settings.media import MediaService
from bot.text.clean import one_line, redact

_MOST_MIB = 256  # The largest batch of the longest embeddings comes near to it.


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

    @classmethod
    def of(cls, service: MediaService, api_key: str, seconds: float, path: str) -> Self:
        """Takes an address with or without the `path`, since people paste either."""
        root = (service.base_url or "").removesuffix(path)
        return cls(root, api_key, seconds, proxy=service.proxy)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def ask(self, path: str, body: object = None, seconds: float | None = None) -> Any:
        """A POST, or without a body a GET. Raises ModelError."""
        return await self.ask_with(path, seconds, json=body)

    async def ask_with(self, path: str, seconds: float | None = None, **request: Any) -> Any:
        """Does as `read`, for an answer in JSON."""
        content = await self.read(path, seconds, **request)
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise ModelError("garbled", "the answer is not JSON") from None

    async def read(self, path: str, seconds: float | None = None, **request: Any) -> bytes:
        """Takes httpx's `json`, `data`, `files` or `params`. Raises ModelError."""
        method = "GET" if request.get("json", request.get("data")) is None else "POST"
        content = bytearray()
        try:
            async with (
                asyncio.timeout(seconds or self._seconds),
                self._http.stream(method, self._root + path, **request) as response,
            ):
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MOST_MIB * 2**20:
                        raise ModelError("garbled", f"the answer is over {_MOST_MIB} MiB")
        except TimeoutError:
            raise ModelError("timeout", "no answer in time") from None
        except web.FAULTS as error:
            raise connection_error(error, self._root + path, self._proxy) from None
        if not response.is_success:
            words = content[:4000].decode("utf-8", "replace")
            detail = one_line(redact(words, [self._api_key]), 200)
            wait = failures.retry_after(response.headers)
            raise failures.status_error(response.status_code, detail, wait)
        return bytes(content)
