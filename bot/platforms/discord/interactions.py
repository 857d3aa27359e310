"""Answering slash commands and their autocomplete."""

import asyncio
import contextlib
import io
from functools import partial
from typing import cast

import discord
from discord import app_commands
from discord.utils import MISSING

from bot.chat import Host, Place, Priority, Upload
from bot.commands.command import Invocation, Visibility
from bot.commands.dispatcher import Caller, Dispatcher, Response
from bot.downloads import fetch
from bot.platforms.discord import controls, embeds, inbound, slash
from bot.platforms.discord.checkup import FAULTS
from bot.platforms.discord.outbound import MESSAGE_LIMIT, NO_PINGS, plain
from bot.text.clean import clean, one_line
from bot.text.split import split

_DEFER_AFTER = 1.0  # Discord allows three seconds, network included.
_LONGEST_IN_LINE = 0.5  # Less than that, since a form cannot follow a deferral.
_MOST_MESSAGES = 5
_CHINESE = (discord.Locale.chinese, discord.Locale.taiwan_chinese)


async def handle(interaction: discord.Interaction, dispatcher: Dispatcher) -> None:
    data = cast(slash.Json, interaction.data or {})
    if pressed := controls.read(data):
        caller = _caller(interaction, pressed[0])
        async with _Responder(interaction, caller.place, Visibility.QUIET) as responder:
            await _after_earlier_events(dispatcher.host, caller.place)
            await dispatcher.press(caller, pressed[1], responder.send)
        return
    command, options = slash.read(data, dispatcher.commands)
    if command is None or interaction.channel_id is None:
        return
    caller = _caller(interaction, interaction.channel_id)
    values = {option["name"]: clean(str(option["value"])).strip() for option in options}
    if interaction.type is discord.InteractionType.autocomplete:
        focused = next(option["name"] for option in options if option.get("focused"))
        found = await dispatcher.suggest(caller, command, focused, values)
        await interaction.response.autocomplete(
            [
                app_commands.Choice(name=one_line(s.label or s.value, 100), value=s.value)
                for s in found
            ]
        )
        return
    async with _Responder(interaction, caller.place, command.visibility) as responder:
        given = {**values, **_uploads(data, options)}
        await _after_earlier_events(dispatcher.host, caller.place)
        await dispatcher.invoke(caller, Invocation(command, given), responder.send)


async def _after_earlier_events(host: Host, place: Place) -> None:
    """A command must see what was said just before it, and yet get through a flood."""
    reached = asyncio.Event()

    async def reach() -> None:
        reached.set()

    if host.enqueue(place, reach, Priority.COMMAND):
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(reached.wait(), _LONGEST_IN_LINE)


def _uploads(data: slash.Json, options: list[slash.Json]) -> dict[str, Upload]:
    attached = data.get("resolved", {}).get("attachments", {})
    return {
        option["name"]: Upload(file["filename"], file["size"], partial(fetch, file["url"]))
        for option in options
        if (file := attached.get(option["value"]))
    }


def _caller(interaction: discord.Interaction, channel_id: int) -> Caller:
    name = getattr(interaction.client.get_channel(channel_id), "name", None) or ""
    return Caller(
        inbound.place_of(channel_id, interaction.guild_id, name),
        inbound.person_of(interaction.user, interaction.permissions),
        prefers_chinese=interaction.locale in _CHINESE,
    )


class _Responder:
    """Defers only when a command is slow, since deferring fixes who will see the answer."""

    def __init__(
        self, interaction: discord.Interaction, story: Place, expected: Visibility
    ) -> None:
        self._story = story
        self._interaction = interaction
        self._expected = expected
        self._answering = asyncio.Lock()
        self._deferred_openly = False

    async def __aenter__(self) -> "_Responder":
        self._timer = asyncio.create_task(self._defer_if_slow())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._timer.cancel()

    async def send(self, response: Response) -> None:
        parts = split(plain(response.text), MESSAGE_LIMIT)
        if response.prose:
            parts = split(f"{plain(response.text)}\n{response.prose}", MESSAGE_LIMIT)
        if response.document:
            fenced = "```\n" + response.document.replace("```", "`\u200b`\u200b`") + "\n```"
            parts += split(fenced, MESSAGE_LIMIT)
        ephemeral = response.visibility is not Visibility.PUBLIC
        boxes = embeds.in_messages(response.embeds)
        if 0 < len(boxes) <= _MOST_MESSAGES and self._interaction.app_permissions.embed_links:
            parts = [""] * len(boxes)
        else:
            boxes = []
        files = []
        if len(parts) > _MOST_MESSAGES:
            whole = response.plain_text.encode()
            parts, files = parts[:1], [discord.File(io.BytesIO(whole), "rp.txt")]
        if file := response.file:
            files.append(discord.File(io.BytesIO(file.data), file.name))
        view = controls.buttons(response.actions, self._story)
        first_answer, followup = self._interaction.response, self._interaction.followup
        async with self._answering:
            if response.routine and self._interaction.type is discord.InteractionType.component:
                if not first_answer.is_done():
                    await first_answer.defer()  # The reply itself is about to change.
                    return
            elif response.form and not first_answer.is_done():
                await first_answer.send_modal(controls.modal(response.form, self._story))
                return
            # The first message after a deferral fills its placeholder, whoever was meant to see it.
            if must_move := self._deferred_openly and ephemeral:
                await self._interaction.edit_original_response(content="…")
            for count, part in enumerate(parts, 1):
                send = followup.send if first_answer.is_done() else first_answer.send_message
                await send(
                    part,
                    embeds=boxes[count - 1] if boxes else MISSING,
                    ephemeral=ephemeral,
                    files=files if count == len(parts) else [],
                    view=view if view and count == len(parts) else MISSING,
                    allowed_mentions=NO_PINGS,
                )
            if must_move:
                await self._interaction.delete_original_response()

    async def _defer_if_slow(self) -> None:
        await asyncio.sleep(_DEFER_AFTER)
        async with self._answering:
            if not self._interaction.response.is_done():
                ephemeral = self._expected is not Visibility.PUBLIC
                self._deferred_openly = not ephemeral
                with contextlib.suppress(*FAULTS):  # The answer itself will fail, and say so.
                    await self._interaction.response.defer(ephemeral=ephemeral, thinking=True)
