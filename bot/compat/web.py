"""The HTTP client of release 4bb2d15, whose responses are aiohttp's."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any

import aiohttp

from bot import web


class Client:
    def __init__(self, api_key: str = "") -> None:
        self._headers = web.bearer(api_key)
        self._session: aiohttp.ClientSession | None = None

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    def request(
        self,
        method: str,
        url: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        **options: Any,
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        self._session = self._session or aiohttp.ClientSession(
            headers=self._headers, connector=web.Connector()
        )
        return self._session.request(
            method,
            url,
            json=body,
            headers=headers,
            allow_redirects=False,
            **options,
        )
