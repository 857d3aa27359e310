"""The events that Talekeep uses, read generously.

NoneBot's models require fields that QQ does not promise, and drop some that it sends.
"""

from typing import Any

from nonebot.adapters.qq import Message, MessageEvent, NoticeEvent
from nonebot.adapters.qq.models import Dispatch
from pydantic import BaseModel, Field, ValidationError, field_validator
from pydantic_core import PydanticUseDefault

_AT_MESSAGE = "GROUP_AT_MESSAGE_CREATE"
_MESSAGES = (_AT_MESSAGE, "GROUP_MESSAGE_CREATE", "C2C_MESSAGE_CREATE")
_BUTTON = 11  # A type of interaction.


class _Generous(BaseModel):
    """A field that is absent, null or of another kind has its default."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: object, read: Any) -> Any:
        try:
            return read(value)
        except ValidationError:
            raise PydanticUseDefault from None


class User(_Generous):
    """Is an author, or someone who is mentioned."""

    id: str = ""
    member_openid: str = ""
    user_openid: str = ""
    username: str = ""
    nickname: str = ""
    member_role: str = ""
    bot: bool = False
    scope: str = "single"
    is_you: bool = False


class Attachment(_Generous):
    content_type: str = ""
    url: str = ""
    filename: str = ""
    size: int = 0
    asr_refer_text: str = ""  # QQ's transcript of a voice message.
    voice_wav_url: str = ""  # Its `url` has it in SILK.


class Card(_Generous):
    prompt: str = ""
    fields: dict[str, Any] = Field(default_factory=dict)


class Scene(_Generous):
    ext: tuple[str, ...] = ()  # Each is `key=value`.

    def value(self, key: str) -> str:
        pairs = (entry.partition("=") for entry in self.ext)
        return next((value.strip() for name, _, value in pairs if name.strip() == key), "")


class Element(_Generous):
    """Is the content of a message, which may be quoted or forwarded in another."""

    author: User = Field(default_factory=User)
    content: str = ""
    message_type: int = 0
    msg_idx: str = ""
    mentions: tuple[User, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    ark_data: Card | None = None
    msg_elements: tuple["Element", ...] = ()


class Heard(Element, MessageEvent):
    id: str = ""
    group_openid: str = ""
    message_scene: Scene = Field(default_factory=Scene)

    def get_user_id(self) -> str:
        return self.author.member_openid if self.group_openid else self.author.user_openid

    def get_message(self) -> Message:
        return Message(self.content)


class _Button(_Generous):
    button_data: str = ""


class _PressData(_Generous):
    resolved: _Button = Field(default_factory=_Button)


class Press(_Generous, NoticeEvent):
    id: str = ""
    group_openid: str = ""
    group_member_openid: str = ""
    user_openid: str = ""
    data: _PressData = Field(default_factory=_PressData)

    def get_user_id(self) -> str:
        return self.group_member_openid if self.group_openid else self.user_openid


def read(payload: Dispatch) -> Heard | Press | None:
    """Gives None for an event of no use here. A message without its id or author is an error."""
    data = payload.data if isinstance(payload.data, dict) else {}
    if payload.type in _MESSAGES:
        heard = Heard.model_validate(data | {"to_me": payload.type == _AT_MESSAGE})
        if not (heard.id and heard.get_user_id()):
            raise ValueError("the message has no id, or no author")
        return heard
    if payload.type == "INTERACTION_CREATE" and data.get("type") == _BUTTON:
        press = Press.model_validate(data | {"event_id": payload.id})
        return press if press.id and press.get_user_id() else None  # Or it is in one of the guilds.
    return None
