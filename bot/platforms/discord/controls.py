"""Buttons and forms. Each carries its whole command, so it works after any restart."""

from collections.abc import Iterator, Sequence
from typing import Any

import discord

from bot.chat import Action, Place
from bot.commands.command import Form
from bot.commands.json_argument import from_form
from bot.platforms.discord import inbound

_PREFIX = "rp:"
_LONG = ("summary", "quote", "value", "text", "keys")
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "yes": discord.ButtonStyle.success,
    "no": discord.ButtonStyle.danger,
}


def buttons(actions: Sequence[Action], story: Place) -> discord.ui.View | None:
    if not actions:
        return None
    view = discord.ui.View(timeout=None)
    for action in actions:
        custom_id, style = _custom_id(story, action.command), _STYLES[action.tone]
        view.add_item(
            discord.ui.Button(
                label=action.label, style=style, custom_id=custom_id, disabled=not action.command
            )
        )
    view.stop()  # So that discord.py keeps no copy: presses arrive as plain interactions.
    return view


def modal(form: Form, story: Place) -> discord.ui.Modal:
    dialog = discord.ui.Modal(title=form.title, custom_id=_custom_id(story, form.command))
    for field in form.fields:
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=field.name,
            default=field.text or None,
            required=field.required,
            style=discord.TextStyle.paragraph
            if field.name.startswith(_LONG)
            else discord.TextStyle.short,
        )
        dialog.add_item(discord.ui.Label(text=field.label, component=box))
    dialog.stop()
    return dialog


def read(data: dict[str, Any]) -> tuple[int, str] | None:
    """The story's channel and the command of a press or a submission, if it is ours."""
    if not (custom_id := data.get("custom_id", "")).startswith(_PREFIX):
        return None
    channel, _, command = custom_id.removeprefix(_PREFIX).partition(":")
    if "components" in data:
        command += " " + from_form(dict(_entered(data["components"])))
    return int(channel), command


def _custom_id(story: Place, command: str) -> str:
    return f"{_PREFIX}{inbound.channel_id(story)}:{command}"


def _entered(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for item in components:
        if "value" in item:
            yield item["custom_id"], item["value"] or ""
        yield from _entered(
            [item["component"]] if "component" in item else item.get("components", [])
        )
