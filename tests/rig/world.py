"""The simulated QQ side: its members, its messages, and its answers to API calls."""

import base64
import itertools
import time
from dataclasses import dataclass
from typing import Any, Literal

from . import segments
from .segments import Segment

Json = dict[str, Any]
Role = Literal["member", "admin", "owner"]


class ActionError(Exception):
    def __init__(self, retcode: int, message: str) -> None:
        super().__init__(message)
        self.retcode = retcode


@dataclass(frozen=True)
class Sent:
    """A message from the bot. Exactly one of ``group`` and ``user`` is set."""

    at: float  # time.perf_counter()
    message_id: int
    group: int | None
    user: int | None
    segments: list[Segment]
    text: str


@dataclass(frozen=True)
class Uploaded:
    """A file from the bot."""

    group: int | None
    user: int | None
    name: str
    data: bytes


class World:
    def __init__(self, self_id: int) -> None:
        self.self_id = self_id
        self.messages: dict[int, Json] = {}
        self.roles: dict[tuple[int, int], Role] = {}
        self.sent: list[Sent] = []
        self.files: dict[str, bytes] = {}  # by id
        self.recordings: dict[str, tuple[bytes, str]] = {}  # by name, with QQ's transcript
        self.file_origin = ""  # where they are served
        self.uploads: list[Uploaded] = []
        self.names: dict[int, str] = {}
        self.departed: set[tuple[int, int]] = set()  # group and user
        self.strangers: set[int] = set()  # not the bot's friends, and reached only through a group
        self.unresolved: set[int] = set()  # those whose internal id NapCat cannot find
        self.failures: dict[str, list[ActionError | None]] = {}  # by action, one for each call
        self.online = True  # QQ can sign the account out, and the client then keeps its socket.
        self.unsupported: set[str] = set()  # actions that only another client has
        self._forwards: dict[str, list[Json]] = {}
        # Start from the clock: a bot that drops repeated ids must not see an earlier run's.
        self._ids = itertools.count(time.time_ns() // 10**6 % 2**30)

    def post(self, group: int | None, user: int, message: list[Segment]) -> Json:
        """Store a message and return its event."""
        event: Json = {
            "time": int(time.time()),
            "self_id": self.self_id,
            "post_type": "message",
            "message_type": "private",
            "sub_type": "friend",
            "message_id": next(self._ids),
            "user_id": user,
            "message": message,
            "message_format": "array",
            "raw_message": segments.to_cq(message),
            "font": 14,
            "sender": self._person(user),
        }
        if group is not None:
            event.update(message_type="group", sub_type="normal", anonymous=None)
            event.update(group_id=group, group_name=f"Group {group}")
            event.update(sender=self._member(group, user))
        self.messages[event["message_id"]] = event
        return event

    def forward(self, *messages: tuple[int, list[Segment]]) -> Segment:
        """A merged forward of these users' messages. Its content has to be asked for."""
        key = str(next(self._ids))
        self._forwards[key] = [
            {"user_id": user, "sender": self._person(user), "message": message}
            for user, message in messages
        ]
        return segments.segment("forward", id=key)

    def answer(self, action: str, params: Json) -> Json | None:
        """The ``data`` of an API response; raises ActionError for a failed call."""
        if self.failures.get(action) and (failure := self.failures[action].pop(0)):
            raise failure
        if action in self.unsupported:
            raise ActionError(1404, f"unsupported action: {action}")
        if action.startswith("send_") and not self.online:
            raise ActionError(1200, "Timeout: NTEvent serviceAndMethod:sendMsg")
        try:
            return self._answer(action, params)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ActionError(1400, f"bad parameters: {error!r}") from error

    def _answer(self, action: str, params: Json) -> Json | None:
        match action:
            case "send_msg":
                private = params.get("message_type") == "private" or not params.get("group_id")
                return self._send(params, private=private)
            case "send_group_msg" | "send_group_forward_msg":
                return self._send(params, private=False)
            case "send_private_msg" | "send_private_forward_msg":
                user, through_group = int(params["user_id"]), bool(params.get("group_id"))
                if user in self.unresolved | self.strangers and not through_group:
                    raise ActionError(1200, "cannot find the user")
                # NapCat falls back on the group that was named, and reports success.
                return self._send(params, private=user not in self.unresolved)
            case "get_msg":
                event = self._stored(params)
                return {**event, "real_id": event["message_id"]}
            case "get_forward_msg":
                return {"messages": self._unfolded(params.get("message_id") or params["id"])}
            case (
                "fetch_ptt_text" | "voice_msg_to_text"
            ):  # A test may name a recording by its words.
                name = self._stored(params)["message"][0]["data"]["file"]
                return {"text": self.recordings[name][1] if name in self.recordings else name}
            case "get_record":
                if params["out_format"] != "wav" or params["file"] not in self.recordings:
                    raise ActionError(1200, "file not found")
                content = base64.b64encode(self.recordings[params["file"]][0]).decode()
                return {"file": "/client/cache.wav", "url": "/client/cache.wav", "base64": content}
            case "get_status":
                return {"online": self.online, "good": True, "stat": {}}
            case "delete_msg":
                del self.messages[self._stored(params)["message_id"]]
                return None
            case "set_msg_emoji_like":
                self._stored(params)
                return None
            case "get_group_file_url" | "get_private_file_url":
                return {"url": f"{self.file_origin}/{params['file_id']}"}
            case "get_file":
                content = base64.b64encode(self.files[params["file_id"]]).decode()
                return {"file": "/client/cache", "url": "/client/cache", "base64": content}
            case "upload_group_file" | "upload_private_file":
                if not params["file"].startswith("base64://"):
                    raise ActionError(1200, "no such file on the client's machine")
                data = base64.b64decode(params["file"].removeprefix("base64://"))
                to = params.get("group_id"), params.get("user_id")
                self.uploads.append(Uploaded(*to, params["name"], data))
                return {"file_id": None}
            case "get_login_info":
                return {"user_id": self.self_id, "nickname": "Bot"}
            case "get_group_info":
                group = int(params["group_id"])
                size = {"member_count": 20, "max_member_count": 200}
                return {"group_id": group, "group_name": f"Group {group}", **size}
            case "get_group_member_info":
                group, user = int(params["group_id"]), int(params["user_id"])
                if (group, user) in self.departed or user in self.unresolved:
                    raise ActionError(1200, "no such member")
                return self._member(group, user)
            case "get_stranger_info":
                return self._person(int(params["user_id"]))
            case "get_version_info":
                return {"app_name": "rig", "app_version": "1.0.0", "protocol_version": "v11"}
        raise ActionError(1404, f"unsupported action: {action}")

    def _send(self, params: Json, *, private: bool) -> Json:
        at = time.perf_counter()
        group = None if private else int(params["group_id"])
        user = int(params["user_id"]) if private else None
        content = params["messages"] if "messages" in params else params["message"]
        literal = isinstance(content, str) and params.get("auto_escape") in (True, "true")
        message = [segments.text(content)] if literal else segments.parse(content)
        message_id = self.post(group, self.self_id, message)["message_id"]
        self.sent.append(Sent(at, message_id, group, user, message, segments.plain(message)))
        return {"message_id": message_id}

    def _unfolded(self, key: str) -> list[Json]:
        """NapCat gives a forward inside another with its content."""

        def unfold(part: Segment) -> Segment:
            if part["type"] != "forward":
                return part
            inner = part["data"]["id"]
            return segments.segment("forward", id=inner, content=self._unfolded(inner))

        return [m | {"message": list(map(unfold, m["message"]))} for m in self._forwards[key]]

    def _stored(self, params: Json) -> Json:
        event = self.messages.get(int(params["message_id"]))
        if event is None:
            raise ActionError(1200, "no such message")
        return event

    def _person(self, user: int) -> Json:
        name = "Bot" if user == self.self_id else self.names.get(user, f"Player{user}")
        return {"user_id": user, "nickname": name, "sex": "unknown", "age": 0}

    def _member(self, group: int, user: int) -> Json:
        role = self.roles.get((group, user), "member")
        return {**self._person(user), "group_id": group, "card": "", "role": role}
