"""Discord's messages and people, in the core's terms."""

import contextlib
import re
from datetime import timedelta

import discord

from bot.chat import Attached, Incoming, Person, Place, Quote
from bot.platforms.discord.content import CUSTOM_EMOJI, MENTION, MESSAGE_LINK, attached, extras

PLATFORM = "discord"
_InGuild = discord.abc.GuildChannel | discord.Thread
_LEADING_QUOTE = re.compile(r"(?:> .*\n)+")
_DEFERRAL = timedelta(minutes=15)


def place_of(channel_id: int, guild_id: int | None, name: str = "") -> Place:
    server = f"discord:{guild_id}" if guild_id else f"discord:dm:{channel_id}"
    return Place(PLATFORM, server, f"discord:{channel_id}", name, private=guild_id is None)


def channel_id(place: Place) -> int:
    return int(place.channel.removeprefix("discord:"))


def has_arrived(guild: discord.Guild | None) -> bool:
    """Servers come one by one after a sign-in or an outage. Until then each is an empty shell."""
    return guild is not None and not guild.unavailable and guild.me is not None


def person_of(user: discord.User | discord.Member, permissions: discord.Permissions) -> Person:
    roles = user.roles if isinstance(user, discord.Member) else []
    return Person(
        f"discord:{user.id}",
        user.display_name,
        moderator=permissions.manage_messages or permissions.administrator,
        roles=frozenset(str(role.id) for role in roles),
        bot=user.bot,
    )


def person_in(channel: object, user: discord.User | discord.Member) -> Person:
    if isinstance(user, discord.Member) and isinstance(channel, _InGuild):
        with contextlib.suppress(discord.ClientException):  # A thread whose parent is not cached.
            return person_of(user, channel.permissions_for(user))
    return person_of(user, discord.Permissions.none())


def may_read(channel: _InGuild, member: discord.Member) -> bool:
    """Who was added to a private thread is not known, so it is for those who manage threads."""
    with contextlib.suppress(discord.ClientException):  # A thread whose parent is not cached.
        permissions = channel.permissions_for(member)
        is_closed = isinstance(channel, discord.Thread) and channel.is_private()
        return permissions.view_channel and (permissions.manage_threads or not is_closed)
    return False


def is_ours(message: discord.Message, client: discord.Client) -> bool:
    if message.webhook_id:
        return client.application_id in (message.application_id, message.webhook_id)
    return message.author == client.user


def incoming(message: discord.Message, client: discord.Client) -> Incoming:
    guild, channel = message.guild, message.channel
    own_role = guild.self_role if guild else None  # Discord's picker offers it beside the bot.
    own_ids = {str(item.id) for item in (client.user, own_role) if item}
    content = _content(message)
    mentioned = {found[2] for found in MENTION.finditer(content)}
    return Incoming(
        place_of(channel.id, guild.id if guild else None, getattr(channel, "name", None) or ""),
        str(message.id),
        _author(message),
        text=" ".join([_readable(message, own_ids), *extras(message)]),
        typed=MENTION.sub(" ", CUSTOM_EMOJI.sub(" ", content)),
        mentions_bot=bool(mentioned & own_ids),
        quote=_quote(message, client),
        relayed=_is_relayed(message),
        attached=attached(message),
    )


def is_late_result(message: discord.Message) -> bool:
    """Another bot's answer to a slash command, which may have been posted empty and filled in."""
    is_recent = discord.utils.utcnow() - message.created_at < _DEFERRAL
    return message.interaction_metadata is not None and is_recent


def _is_relayed(message: discord.Message) -> bool:
    """Answers to slash commands come through a webhook too, under the bot's own name."""
    return message.webhook_id is not None and message.interaction_metadata is None


def _content(message: discord.Message) -> str:
    quote = _LEADING_QUOTE.match(message.content) if _is_relayed(message) else None
    if quote and MESSAGE_LINK.search(quote[0]):
        return message.content[quote.end() :]
    return message.content


def _author(message: discord.Message) -> Person:
    author = message.author
    if _is_relayed(message):  # One webhook speaks under many names.
        return Person(f"discord:{author.id}/{author.name}", author.name, bot=True)
    return person_in(message.channel, author)


def _readable(message: discord.Message, own_ids: set[str]) -> str:
    """A mention of the bot only calls her, and is left out unless it is all there is."""
    names = {str(user.id): f"@{user.display_name}" for user in message.mentions}
    names |= {str(role.id): f"@{role.name}" for role in message.role_mentions}
    names |= {str(item.id): f"#{item.name}" for item in message.channel_mentions}
    content = CUSTOM_EMOJI.sub(r"\1", _content(message))
    text = MENTION.sub(lambda m: "" if m[2] in own_ids else names.get(m[2], "@?"), content)
    return text.strip() or ("…" if content else "")


def _quote(message: discord.Message, client: discord.Client) -> Quote | None:
    quoted = message.reference.resolved if message.reference else None
    if not isinstance(quoted, discord.Message):
        return None
    spoken_by_her = is_ours(quoted, client) and quoted.interaction_metadata is None
    author, text = quoted.author.display_name, _readable(quoted, set())
    files: tuple[Attached, ...] = ()
    if not is_ours(quoted, client):
        text, files = " ".join([text, *extras(quoted)]).strip(), attached(quoted)
    elif not spoken_by_her:  # An answer to a command is no part of the story.
        text = ""
    return Quote(
        author,
        text,
        spoken_by_her,
        str(quoted.id),
        may_be_notice=not quoted.webhook_id,
        attached=files,
    )
