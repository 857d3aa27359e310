"""A bot registered on QQ's open platform."""

from typing import Annotated

from pydantic import AfterValidator, Field

from bot.settings.values import Address, InvalidValue, Section, TextList, VariableName


def _app_id(number: str) -> str:
    if not (number.isascii() and number.isdecimal()):
        raise InvalidValue("official_qq.bad_app_id")
    return number


class OfficialQQSettings(Section):
    app_id: Annotated[str, AfterValidator(_app_id)]
    """The bot's AppID."""
    secret_env: VariableName = "QQ_APP_SECRET"
    """The variable that holds its AppSecret."""
    api_base: Address = "https://api.bot.qq.com"
    """QQ's API, or its sandbox."""
    auth_url: Address = "https://api.bot.qq.com/app/getAppAccessToken"
    """Where access tokens come from."""
    group_replies: int = Field(5, ge=1)
    """How many messages QQ takes in answer to one in a group."""
    group_window_seconds: float = Field(300, gt=0)
    """For how long it takes them."""
    private_replies: int = Field(4, ge=1)
    """The same for a private chat."""
    private_window_seconds: float = Field(3600, gt=0)
    """The same for a private chat."""
    send_gap_seconds: float = Field(0.5, ge=0)
    """The pause between sends to one chat. 0 turns it off."""
    keyboards: bool = True
    """Offers buttons. If QQ refuses them, text commands are offered."""
    registered_urls: TextList = ()
    """Addresses registered with QQ. Any other is written so that it is no link."""
