"""QQ's HTTP API, through NoneBot's adapter but without its driver.

So there is no process-wide state to share with OneBot, and no webhook: the adapter's own signs
any challenge that it is sent, with the key that it checks events by.
"""

import asyncio
import contextlib
import json
from typing import Any, NamedTuple

import nonebot
from cachetools import LRUCache
from nonebot.adapters.qq import ActionFailed, Adapter, Bot, NetworkError, QQAdapterException
from nonebot.adapters.qq.config import BotInfo, Config
from nonebot.drivers import Request, Response

from bot import web
from bot.i18n import UserError
from bot.settings.official_qq import OfficialQQSettings
from bot.text.clean import one_line, redact

_TIMEOUT_SECONDS = 15.0
_ADDRESS_NOT_LISTED = "11298"
_TOO_MANY_TOKENS = "100001"
_DEAD_TOKEN = ("11243", "11244", "11245")

# The adapter raises ValueError for an answer that is not what it expects.
API_ERRORS = (QQAdapterException, ValueError)


class Indexed(NamedTuple):
    """Is the message that an index stands for. A quote names its source by index, not by id."""

    id: str
    is_ours: bool


class Connection(Adapter):
    def __init__(self, settings: OfficialQQSettings, secret: str) -> None:
        nonebot.logger.remove()  # It would log every message's text.
        self.qq_config = Config.model_validate(
            {"qq_api_base": settings.api_base, "qq_auth_base": settings.auth_url}
        )
        self.bot = Bot(self, settings.app_id, BotInfo(id=settings.app_id, secret=secret))
        self.indexes: LRUCache[str, Indexed] = LRUCache(8192)
        self._secret_env = settings.secret_env
        self._http = web.client()

    async def aclose(self) -> None:
        await self._http.aclose()

    def forget_token(self) -> None:
        self.bot._access_token = None  # The adapter offers no other way.

    async def request(self, setup: Request) -> Response:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                got = await self._http.request(
                    setup.method,
                    str(setup.url),
                    headers=dict(setup.headers),
                    content=setup.content,
                    json=setup.json,
                )
        except web.FAULTS as error:
            raise NetworkError(type(error).__name__) from None
        answer = Response(got.status_code, content=got.content, request=setup)
        if setup.url == self.get_auth_base():
            self._check_token(answer)
        elif _code(body := _body(answer)) in _DEAD_TOKEN:
            answer.status_code = 401  # QQ also says it with 500. The adapter renews only on this.
        elif isinstance(receipt := body.get("ext_info"), dict) and receipt.get("ref_idx"):
            self.indexes[str(receipt["ref_idx"])] = Indexed(str(body.get("id")), is_ours=True)
        return answer

    def _check_token(self, answer: Response) -> None:
        """QQ refuses a secret with HTTP 200."""
        if not (body := _body(answer)):
            raise NetworkError(f"HTTP {answer.status_code} without a token")
        code = _code(body)
        passing = answer.status_code >= 500 or answer.status_code == 429 or code == _TOO_MANY_TOKENS
        if "access_token" not in body and not passing:
            raise UserError("official_qq.bad_secret", name=self._secret_env)


def _body(answer: Response) -> dict[str, Any]:
    with contextlib.suppress(ValueError):
        if isinstance(body := json.loads(answer.content or ""), dict):
            return body
    return {}


def _code(body: dict[str, Any]) -> str:
    return str(body.get("code") or body.get("err_code") or "")


def code_of(error: Exception) -> str:
    return _code(_body(error.response)) if isinstance(error, ActionFailed) else ""


def reason_of(error: Exception) -> str:
    if isinstance(error, ActionFailed):
        message = error.message if code_of(error) else ""
        return one_line(redact(f"HTTP {error.status_code} {code_of(error)} {message}"), 160)
    return one_line(redact(str(error.__cause__ or error) or type(error).__name__), 160)


def raise_if_lasting(error: Exception) -> None:
    """For the refusals that only the operator can put right."""
    if code_of(error) == _ADDRESS_NOT_LISTED:
        raise UserError("official_qq.address_not_listed") from None


async def check(settings: OfficialQQSettings, secret: str) -> str:
    """The bot's name, if QQ accepts it from here."""
    async with contextlib.aclosing(Connection(settings, secret)) as connection:
        try:
            return one_line((await connection.bot.me()).username or settings.app_id)
        except API_ERRORS as error:
            raise_if_lasting(error)
            raise UserError("official_qq.unreachable", reason=reason_of(error)) from None
