"""One interaction's life: delivery, acknowledgement, original response and follow-ups."""

import asyncio
import enum
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from . import limits, modals, wire
from .errors import ApiError, Rejected, Violation, lookup, require, unknown
from .guild import Channel, Json, User, snowflake
from .messages import LOADING, File, Message
from .modals import Modal
from .world import World

ACK_SECONDS = 3.0
TOKEN_SECONDS = 15 * 60.0


class Kind(enum.IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    SUBMIT = 5


class Callback(enum.IntEnum):
    MESSAGE = 4
    DEFER = 5
    DEFER_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


@dataclass(frozen=True)
class Choice:
    name: str
    value: str | float


@dataclass
class Outcome:
    """What the user saw. Live: late follow-ups and edits still arrive here."""

    acknowledged: bool = False  # if not: "The application did not respond"
    messages: list[Message] = field(default_factory=list)  # those it sent or updated
    modal: Modal | None = None
    choices: list[Choice] = field(default_factory=list)

    @property
    def message(self) -> Message:
        if not self.messages:
            raise LookupError(f"no message in {self}")
        return self.messages[0]

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)

    @property
    def ephemeral(self) -> bool:
        """There is a response, and nobody else can see any of it."""
        return bool(self.messages) and all(message.ephemeral for message in self.messages)


class Interaction:
    def __init__(
        self, world: World, kind: Kind, channel: Channel, user: User, source: Message | None
    ) -> None:
        self.id = snowflake()
        self.token = secrets.token_hex(32)
        self.outcome = Outcome()
        self.expires = time.monotonic() + TOKEN_SECONDS
        self._world = world
        self._kind = kind
        self._channel = channel
        self._user = user
        self._source = source
        self._original: Message | None = None
        self._callback: Callback | None = None
        self._answered = asyncio.Event()
        self._missed = False
        self._active = time.monotonic()

    async def run(self, data: Json, settle: float, timeout: float) -> Outcome:
        """Deliver it, then wait until the bot has stopped thinking and gone quiet."""
        self._world.gateway.dispatch("INTERACTION_CREATE", self._event(data))
        try:
            async with asyncio.timeout(ACK_SECONDS):
                await self._answered.wait()
        except TimeoutError:
            self._missed = True
            name = data.get("name") or data["custom_id"]
            detail = f"{self._kind.name.lower()} {name!r} was not acknowledged within 3 s"
            self._world.violations.append(Violation("late_ack", detail))
            return self.outcome
        deadline = time.monotonic() + timeout
        while self._busy(settle):
            if time.monotonic() > deadline:
                raise TimeoutError(f"still responding after {timeout} s: {self._world.violations}")
            await asyncio.sleep(0.005)
        return self.outcome

    def acknowledge(self, body: Json, files: Sequence[File]) -> Json:
        if self._missed:  # Recorded when the time ran out.
            raise ApiError(404, 10062, "Unknown interaction")
        if self.outcome.acknowledged:
            raise Rejected("double_ack", "Interaction has already been acknowledged", code=40060)
        callback, data = Callback(body["type"]), body.get("data") or {}
        require(self._accepts(callback), "callback", f"{callback.name} to a {self._kind.name}")
        match callback:
            case Callback.MESSAGE:
                self._original = self._send(data, files)
            case Callback.DEFER:
                self._original = self._send(data, files, LOADING)
            case Callback.DEFER_UPDATE:
                self._original = self._source
            case Callback.UPDATE if self._source:
                self._original = self.edit(self._source, data, files)
            case Callback.CHOICES:
                limits.choices(data["choices"])
                self.outcome.choices = [Choice(c["name"], c["value"]) for c in data["choices"]]
            case Callback.MODAL:
                self.outcome.modal = modals.parse(data, self._channel, self._user, self._source)
        self.outcome.acknowledged, self._callback, self._active = True, callback, time.monotonic()
        self._answered.set()
        summary: Json = {"id": str(self.id), "type": self._kind}
        resource: Json = {"type": callback}
        if message := self._original:
            summary["response_message_id"] = str(message.id)
            summary["response_message_loading"] = message.loading
            summary["response_message_ephemeral"] = message.ephemeral
            if callback is not Callback.DEFER_UPDATE:
                resource["message"] = self._world.wire.message(message)
        return {"interaction": summary, "resource": resource}

    def check_token(self) -> None:
        if self._missed:
            raise unknown("Webhook")
        if not self.outcome.acknowledged:
            raise Rejected("early_followup", "Unknown Webhook", 404, 10015)
        if time.monotonic() > self.expires:
            raise Rejected("expired_token", "Invalid Webhook Token", 401, 50027)
        self._active = time.monotonic()

    def find(self, reference: str) -> Message:
        known = {str(message.id): message for message in self.outcome.messages}
        if self._original and not self._original.deleted:
            known["@original"] = known[str(self._original.id)] = self._original
        return lookup(known, reference, "Message")

    def follow_up(self, body: Json, files: Sequence[File]) -> Message:
        """The first after a deferral fills the placeholder, and inherits its visibility."""
        if self._original and self._original.loading:
            return self.edit(self._original, body, files)
        return self._send(body, files)

    def edit(self, message: Message, body: Json, files: Sequence[File]) -> Message:
        self._world.edit(message, body, files)
        if message not in self.outcome.messages:
            self.outcome.messages.append(message)
        return message

    def delete(self, message: Message) -> None:
        self._world.delete(message)
        if message in self.outcome.messages:
            self.outcome.messages.remove(message)

    def _send(self, body: Json, files: Sequence[File], flags: int = 0) -> Message:
        metadata = {"id": str(self.id), "type": self._kind, "user": wire.user(self._user)}
        blank = Message(self._channel, self._world.guild.bot, flags=flags, invoker=self._user)
        blank.interaction = metadata
        self.outcome.messages.append(self._world.post(blank, body, files))
        return blank

    def _accepts(self, callback: Callback) -> bool:
        if self._kind is Kind.AUTOCOMPLETE or callback is Callback.CHOICES:
            return self._kind is Kind.AUTOCOMPLETE and callback is Callback.CHOICES
        if callback in (Callback.UPDATE, Callback.DEFER_UPDATE):
            # A modal opened by a command may be dismissed this way, but has nothing to update.
            dismissed = self._kind is Kind.SUBMIT and callback is Callback.DEFER_UPDATE
            return self._source is not None or dismissed
        return not (callback is Callback.MODAL and self._kind is Kind.SUBMIT)

    def _busy(self, settle: float) -> bool:
        if self._original and self._original.loading:
            return True
        # A silent deferral promises nothing, so allow longer for its first effect.
        silent = self._callback is Callback.DEFER_UPDATE and not self.outcome.messages
        return time.monotonic() - self._active < settle * (10 if silent else 1)

    def _event(self, data: Json) -> Json:
        world, guild = self._world, self._world.guild
        granted = str(guild.permissions(self._user))
        event = {
            "id": str(self.id),
            "application_id": str(guild.bot.id),
            "type": self._kind,
            "token": self.token,
            "version": 1,
            "data": data,
            "guild_id": str(guild.id),
            "channel_id": str(self._channel.id),
            "channel": {**world.wire.channel(self._channel), "permissions": granted},
            "member": {**wire.member(self._user), "permissions": granted},
            "app_permissions": str(guild.permissions(guild.bot)),
            "locale": self._user.locale,
            "guild_locale": "en-US",
            "context": 0,
            "authorizing_integration_owners": {"0": str(guild.id)},
            "entitlements": [],
            "attachment_size_limit": limits.FILE_BYTES,
        }
        if self._channel.recipient:
            del event["guild_id"], event["guild_locale"]
            event.update(user=event.pop("member")["user"], context=1)
        if self._source:
            event["message"] = world.wire.message(self._source)
        return event
