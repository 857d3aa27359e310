"""The link that adds the bot to a server. Needs no connection, nor discord.py."""

import base64

_PERMISSION_BITS = {
    "View Channels": 10,
    "Send Messages": 11,
    "Read Message History": 16,
    "Manage Webhooks": 29,
    "Create Public Threads": 35,
    "Send Messages in Threads": 38,
}
_EMBED_LINKS = 1 << 14  # It is asked for but not needed, as notices can be plain text.
# These are needed only where no webhook speaks, and then only for pictures and voice.
_MEDIA_BITS = {"Attach Files": 15, "Send Voice Messages": 46}


def missing_permissions(granted: int) -> tuple[str, ...]:
    """Where the first is missing, the others do not matter."""
    missing = tuple(name for name, bit in _PERMISSION_BITS.items() if not granted >> bit & 1)
    return missing[:1] if missing[:1] == ("View Channels",) else missing


def missing_for_media(granted: int) -> tuple[str, ...]:
    return tuple(name for name, bit in _MEDIA_BITS.items() if not granted >> bit & 1)


def application_id(token: str) -> str | None:
    """A bot's token begins with its id, in Base64."""
    try:
        decoded = base64.urlsafe_b64decode(token.partition(".")[0] + "==").decode("ascii")
    except ValueError:
        return None
    return decoded if decoded.isdecimal() else None


def invite_link(application: str | int) -> str:
    permissions = sum(1 << bit for bit in (_PERMISSION_BITS | _MEDIA_BITS).values()) | _EMBED_LINKS
    return (
        f"https://discord.com/oauth2/authorize?client_id={application}"
        f"&scope=bot+applications.commands&permissions={permissions}"
    )
