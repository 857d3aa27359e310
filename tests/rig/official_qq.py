"""A loopback stand-in for QQ's open platform, which refuses what QQ is known to refuse."""

import asyncio
import base64
import contextlib
import itertools
import json
import re
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from .patience import PATIENCE

APP_ID, SECRET = "102000001", "official-qq-secret"
MESSAGES, INTERACTIONS = 1 << 25, 1 << 26
_LINK = re.compile(r"://|\w\.(?:com|net|md)\b")


@dataclass
class Sent:
    chat: str
    id: str
    body: dict
    repeated: bool = False  # It came again under the same `msg_seq`, and was refused.

    @property
    def index(self):
        return index_of(self.id)

    @property
    def text(self):
        return self.body.get("markdown", self.body).get("content", "")

    @property
    def buttons(self):
        rows = self.body.get("keyboard", {}).get("content", {}).get("rows", [])
        return {b["render_data"]["label"]: b["action"] for row in rows for b in row["buttons"]}


@dataclass
class _Window:
    chat: str
    replies: int
    used: dict = field(default_factory=dict)  # The messages, by their `msg_seq`.


class OfficialQQ:
    """Use with `async with`. A group's chat is its openid, and a private chat is the user's."""

    def __init__(self):
        self.roles = {"OWNER": "owner"}
        self.keyboards = self.member_lookup = self.address_listed = True
        self.intents = MESSAGES | INTERACTIONS
        self.registered = "https://example.com/rules"
        self.close_with = None
        self.refuses_media = False
        self.unprompted = set()  # The chats where the bot may speak without being spoken to.
        self.failures = deque()  # A code and a status for each of the next sends.
        self.token_refusal = (11244, 401)
        self.unchecked = ("/app/", "/websocket", "/files/")  # These paths need no token.
        self.lose_answers = 0  # So many sends arrive, and are answered with HTTP 504.
        self.latency = 0.0  # A send takes effect at once, and is answered this much later.
        self.stalls = {}  # By chat: an event that the answers to its sends wait for.
        self.sent, self.refused, self.recalled, self.acknowledged = [], [], [], []
        self.files = {}  # By name: both those that players send, and those that the bot does.
        self.greetings, self.heartbeats = [], 0
        self._inbox = defaultdict(asyncio.Queue)
        self._windows = {}
        self._numbers = itertools.count(1)
        self._token = "token-0"
        self._socket = None
        self._connected = asyncio.Event()
        self._events = deque()
        app = web.Application(middlewares=[self._authorized], client_max_size=16 * 2**20)
        app.router.add_post("/app/getAppAccessToken", self._issue_token)
        app.router.add_get("/users/@me", self._me)
        app.router.add_get("/gateway/bot", self._gateway)
        app.router.add_get("/websocket", self._session)
        app.router.add_post("/v2/{kind}/{chat}/messages", self._post)
        app.router.add_delete("/v2/{kind}/{chat}/messages/{id}", self._recall)
        app.router.add_get("/v2/groups/{chat}/members/{id}", self._member)
        app.router.add_post("/v2/{kind}/{chat}/upload_prepare", self._prepare_upload)
        app.router.add_post("/v2/{kind}/{chat}/upload_part_finish", self._me)
        app.router.add_post("/v2/{kind}/{chat}/files", self._finish_upload)
        app.router.add_route("*", "/files/{name}", self._file)
        app.router.add_put("/interactions/{id}", self._acknowledge)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    async def __aenter__(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self.hang_up()
        await self._runner.cleanup()

    @property
    def settings(self):
        addresses = {"api_base": self.url, "auth_url": f"{self.url}/app/getAppAccessToken"}
        return {"app_id": APP_ID, "send_gap_seconds": 0, **addresses}

    async def ready(self):
        async with asyncio.timeout(PATIENCE):
            await self._connected.wait()

    async def hang_up(self, code=4009):
        self._connected.clear()
        if socket := self._socket:
            self._socket = None
            await socket.close(code=code)

    def expire_windows(self):
        self._windows.clear()

    def expire_token(self):
        self._token = f"token-{next(self._numbers)}"

    async def say(self, group, user, text, kind="GROUP_AT_MESSAGE_CREATE", **fields):
        """In private if there is no group. Returns the message's id."""
        id = fields.pop("id", f"ROBOT1.0_{next(self._numbers)}")
        self._windows.setdefault(id, _Window(group or user, 5 if group else 4))
        event = {"id": id, "content": f" {text}", "timestamp": "2026-01-01T00:00:00+08:00"}
        event["message_scene"] = {"ext": [f"msg_idx={index_of(id)}"]}
        if group:
            role = self.roles.get(user, "member")
            author = {"member_openid": user, "member_role": role, "username": user.title()}
            event |= {"group_openid": group, "author": author}
        else:
            kind, event["author"] = "C2C_MESSAGE_CREATE", {"user_openid": user}
        await self.dispatch(kind, event | fields)
        return id

    def quoting(self, id, content=None, **fields):
        """The fields of a message that quotes another. They name neither its id nor its author."""
        element = {"msg_idx": index_of(id)} | ({"content": content} if content else {}) | fields
        return {"message_type": 103, "msg_elements": [element]}

    def attachment(self, name, data):
        self.files[name] = data
        return {"content_type": "file", "filename": name, "url": f"{self.url}/files/{name}"}

    def image(self, data):
        file = self.attachment(f"{next(self._numbers)}.png", data)
        return file | {"content_type": "image/png", "size": len(data), "width": 64, "height": 48}

    def voice(self, wav, words=None):
        """Its own address has SILK. QQ may add a WAV, and its transcript."""
        file = self.attachment(f"{next(self._numbers)}.amr", b"\x02#!SILK_V3" + bytes(90))
        more = {"voice_wav_url": wav and self.attachment(f"{file['filename']}.wav", wav)["url"]}
        more["asr_refer_text"] = words
        return file | {"content_type": "voice"} | {k: v for k, v in more.items() if v}

    async def press(self, message, user, label):
        id = f"press-{next(self._numbers)}"
        self._windows[f"INTERACTION_CREATE:{id}"] = _Window(message.chat, 5)
        event = {"id": id, "type": 11, "version": 1}  # Tencent's SDK promises no more.
        if message.chat == user:
            event |= {"user_openid": user}
        else:
            event |= {"group_openid": message.chat}
            event["group_member_openid"] = user
        event["data"] = {"resolved": {"button_data": message.buttons[label]["data"]}}
        await self.dispatch("INTERACTION_CREATE", event)
        return await self.next(message.chat)

    async def next(self, chat):
        async with asyncio.timeout(PATIENCE):
            return await self._inbox[chat].get()

    async def ask(self, group, user, text, **fields):
        await self.say(group, user, text, **fields)
        return await self.next(group or user)

    async def dispatch(self, kind, data):
        """Kept for a resumed session, if there is no connection."""
        frame = {"op": 0, "s": len(self._events) + 1, "t": kind, "d": data}
        self._events.append(frame | {"id": f"{kind}:{data.get('id')}"})
        if self._socket:
            await self._socket.send_json(self._events[-1])

    @web.middleware
    async def _authorized(self, request, handler):
        if not request.path.startswith(self.unchecked):
            if not self.address_listed:
                return _error(11298, 401)
            if request.headers.get("Authorization") != f"QQBot {self._token}":
                return _error(*self.token_refusal)
        return await handler(request)

    async def _issue_token(self, request):
        if await request.json() != {"appId": APP_ID, "clientSecret": SECRET}:
            return _error(100016, 200)
        return web.json_response({"access_token": self._token, "expires_in": "7200"})

    async def _me(self, _):
        return web.json_response({"id": "BOT", "username": "Keeper"})

    async def _gateway(self, _):
        limit = {"total": 9, "remaining": 9, "reset_after": 9, "max_concurrency": 1}
        url = f"{self.url.replace('http', 'ws')}/websocket"
        return web.json_response({"url": url, "shards": 1, "session_start_limit": limit})

    async def _session(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 200}})
        if (first := await socket.receive()).type is not WSMsgType.TEXT:  # The bot has gone.
            return socket
        self.greetings.append(greeting := first.json())
        if greeting["d"]["token"] != f"QQBot {self._token}":
            await socket.close(code=4004)
            return socket
        if code := self.close_with or (greeting["d"].get("intents", 0) & ~self.intents and 4014):
            await socket.send_json({"op": 9, "d": False})
            await socket.close(code=code)
            return socket
        self._socket = socket
        if greeting["op"] == 2:
            user = {"id": "BOT", "username": "Keeper", "bot": True}
            await self.dispatch(
                "READY", {"version": 1, "session_id": "s", "user": user, "shard": [0, 1]}
            )
        else:
            for frame in list(self._events)[greeting["d"]["seq"] :]:
                await socket.send_json(frame)
        self._connected.set()
        async for frame in socket:
            if frame.type is WSMsgType.TEXT and frame.json()["op"] == 1:
                self.heartbeats += 1
                with contextlib.suppress(ConnectionError):  # The bot has been killed.
                    await socket.send_json({"op": 11})
        return socket

    async def _post(self, request):
        body = await request.json()
        message = Sent(request.match_info["chat"], f"sent-{len(self.sent)}", body)
        if self.failures:
            return _error(*self.failures.popleft())
        if code := self._objection(message):
            self.refused.append(code)
            return _error(code, 400)
        self.sent.append(message)
        self._inbox[message.chat].put_nowait(message)
        await asyncio.sleep(self.latency)
        if stall := self.stalls.get(message.chat):
            await stall.wait()
        if self.lose_answers:
            self.lose_answers -= 1
            return web.Response(status=504, text="<html>")
        receipt = {"id": message.id, "timestamp": 1767196800}
        return web.json_response(receipt | {"ext_info": {"ref_idx": message.index}})

    def _objection(self, message):
        body = message.body
        if not (answered := body.get("msg_id") or body.get("event_id")):
            if message.chat not in self.unprompted:
                return 40034105
            window = _Window(message.chat, 1)  # Nothing tells one such message from a repeat.
        elif not (window := self._windows.get(answered)) or window.chat != message.chat:
            return 40034005
        if (sequence := body.get("msg_seq", 1)) in window.used:
            window.used[sequence].repeated = True
            return 40054005
        if len(window.used) >= window.replies:
            return 40034128
        if body["msg_type"] == 2 and not self.keyboards:
            return 40034012
        if _LINK.search(message.text.replace(self.registered, "")):
            return 40054010
        if "forbidden words" in message.text:
            return 40034006
        window.used[sequence] = message
        return None

    async def _recall(self, request):
        self.recalled.append(request.match_info["id"])
        return web.json_response({})

    async def _prepare_upload(self, request):
        name = (await request.json())["file_name"]
        parts = [{"index": 1, "presigned_url": f"{self.url}/files/{name}"}]
        config = {"concurrency": 1, "retry_timeout": 1, "retry_delay": 1}
        plan = {"upload_id": name, "block_size": 2**20, "parts": parts, "upload_config": config}
        return web.json_response(plan)

    async def _finish_upload(self, request):
        body = await request.json()
        if "upload_id" in body:
            return web.json_response({"file_info": body["upload_id"]})
        if body["srv_send_msg"] or self.refuses_media:  # The first would be speaking unprompted.
            return _error(40034105 if body["srv_send_msg"] else 850026, 400)
        name = f"type{body['file_type']}-{next(self._numbers)}"
        self.files[name] = base64.b64decode(body["file_data"])
        return web.json_response({"file_uuid": name, "file_info": name, "ttl": 86400})

    async def _file(self, request):
        name = request.match_info["name"]
        if request.method == "GET":
            return web.Response(body=self.files[name])
        self.files[name] = await request.read()
        return web.Response()

    async def _member(self, request):
        if not self.member_lookup:
            return _error(11253, 403)
        user = request.match_info["id"]
        found = {"member_openid": user, "username": user.title(), "bot": False}
        return web.json_response(found | {"member_role": self.roles.get(user, "member")})

    async def _acknowledge(self, request):
        self.acknowledged.append(request.match_info["id"])
        return web.json_response({})


def index_of(message_id):
    return f"REFIDX_{base64.b64encode(message_id.encode()).decode()}"


def face(name):
    """As it stands in a message's text."""
    details = json.dumps({"text": name}, ensure_ascii=False, separators=(",", ":"))
    return f'<faceType=1,faceId="264",ext="{base64.b64encode(details.encode()).decode()}">'


def _error(code, status):
    return web.json_response({"code": code, "message": "refused"}, status=status)
