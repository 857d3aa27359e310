"""Messages as a reader sees them."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .guild import Channel, Json, Role, User, snowflake

# Message flags.
EPHEMERAL, LOADING, VOICE_MESSAGE, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 13, 1 << 15
# Component types.
ROW, BUTTON, STRING_SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL = 1, 2, 3, 4, 10, 18


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    id: int = field(default_factory=snowflake, repr=False, compare=False)
    content_type: str | None = field(default=None, compare=False)  # as its part was sent
    voice: Json | None = field(default=None, compare=False)  # a voice message's length and waveform


@dataclass(frozen=True)
class Button:
    label: str  # the emoji, where there is no label
    custom_id: str | None  # None on a link
    disabled: bool


@dataclass(eq=False)
class Webhook:
    name: str
    channel: Channel
    application_id: int
    id: int = field(default_factory=snowflake)
    avatar: str | None = field(default=None, repr=False)  # a data URI

    @property
    def token(self) -> str:
        return f"webhook-{self.id}".ljust(68, "x")  # Clients check its length in URLs.


@dataclass(eq=False)
class Message:
    """Live: later edits, reactions and deletion show on the same object."""

    channel: Channel
    author: User
    content: str = ""
    embeds: list[Json] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    components: list[Json] = field(default_factory=list, repr=False)
    flags: int = field(default=0, repr=False)
    reply_to: "Message | None" = field(default=None, repr=False)
    forwarded: "Message | None" = field(default=None, repr=False)
    poll: Json | None = field(default=None, repr=False)
    webhook: Webhook | None = field(default=None, repr=False)
    invoker: User | None = field(default=None, repr=False)  # whose interaction this answers
    interaction: Json | None = field(default=None, repr=False)
    # ``mentions`` is for the current content; ``pings`` gathers every revision's.
    mentions: set[User | Role] = field(default_factory=set, repr=False)
    pings: set[User | Role] = field(default_factory=set, repr=False)
    revisions: list[str] = field(default_factory=list, repr=False)
    had_buttons: bool = field(default=False, repr=False)
    reactions: dict[str, list[User]] = field(default_factory=dict, repr=False)
    edited_at: str | None = field(default=None, repr=False)
    deleted: bool = field(default=False, repr=False)
    at: float = field(default_factory=time.perf_counter, repr=False)
    id: int = field(default_factory=snowflake, repr=False)

    @property
    def ephemeral(self) -> bool:
        return bool(self.flags & EPHEMERAL)

    @property
    def loading(self) -> bool:
        """Still showing "thinking..." after a deferral."""
        return bool(self.flags & LOADING) and not self.deleted

    @property
    def buttons(self) -> list[Button]:
        return [
            Button(
                item.get("label") or item["emoji"]["name"],
                item.get("custom_id"),
                bool(item.get("disabled")),
            )
            for item in walk(self.components)
            if item["type"] == BUTTON
        ]

    @property
    def text(self) -> str:
        """Everything there is to read: content, embeds and text components."""
        embedded = [text for embed in self.embeds for _, text in embed_texts(embed)]
        return "\n".join(filter(None, [self.content, *embedded, *displayed(self.components)]))

    def visible_to(self, user: User | None) -> bool:
        return not self.deleted and (not self.ephemeral or user is self.invoker)


def walk(components: Iterable[Json]) -> Iterator[Json]:
    for item in components:
        yield item
        yield from walk(item.get("components") or [])
        yield from walk(item[key] for key in ("accessory", "component") if item.get(key))


def displayed(components: list[Json]) -> list[str]:
    return [item["content"] for item in walk(components) if item["type"] == TEXT_DISPLAY]


def embed_texts(embed: Json) -> Iterator[tuple[str, str]]:
    """Each readable part of an embed, with the name of its slot."""
    yield "author", (embed.get("author") or {}).get("name") or ""
    yield "title", embed.get("title") or ""
    yield "description", embed.get("description") or ""
    for item in embed.get("fields") or []:
        yield "field name", item["name"]
        yield "field value", item["value"]
    yield "footer", (embed.get("footer") or {}).get("text") or ""
