"""Making a persona or a world in the chat, and giving a persona its portrait."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from bot.chat import Upload
from bot.commands import drafts, drawing, edit_forms
from bot.commands.command import (
    Answer,
    Arguments,
    Attachment,
    Context,
    Enclosure,
    Form,
    Later,
    Suggest,
    Untyped,
    Visibility,
    Who,
    Worded,
    command,
)
from bot.commands.library import persona_choices
from bot.commands.transfer import typed_path
from bot.i18n import Text, UserError
from bot.library.creating import CARD_FIELDS
from bot.text.words import fold

Kind = Literal["persona", "world"]
_KINDS: dict[str, Kind] = {
    "persona": "persona",
    "角色": "persona",
    "world": "world",
    "世界": "world",
}
_NAME_THEN_TEXT = tuple(
    re.compile(rf"{name}[\s:：,，]*(.*)", re.DOTALL)
    for name in (
        r'["“「]([^"”」\n]+)["”」]',
        r"([\u3040-\u9fff][^\s:：,，]*)",  # Chinese and Japanese names have no spaces.
        r"((?:[^\s:：,，.]+\.? ){0,3}[^\s:：,，]+)[:：]",
        r"([A-Z][^\s:：,，]*(?: (?:(?:of|the) )*[A-Z][^\s:：,，]*){0,3})(?=[,，\n]|\Z)",
        r"([^\s:：,，]*)",
    )
)


class Creation(Arguments):
    name: Annotated[str, Worded("new_name")] = ""
    description: Annotated[str, Worded("few_words")] = ""
    kind: Annotated[Kind, Untyped()] = "persona"
    picture: Annotated[Enclosure, Untyped()] = None


class Portrait(Arguments):
    persona: Annotated[str, Suggest(persona_choices)]
    file: Annotated[Attachment, Worded("picture")] = ""


@command(
    "library create", "库 创建", Who.MODERATOR, Visibility.QUIET, ("create", "创建", "库 新建")
)
async def create(context: Context, arguments: Creation) -> Answer | Later:
    kind, name, words = arguments.kind, arguments.name, arguments.description
    if edit_forms.is_from_form(name):  # The form's command ends in its kind.
        boxes = edit_forms.boxes_entered(words)
        kind = "world" if name.endswith("world") else "persona"
        return partial(_create, context, kind, boxes.pop("name", ""), boxes, None)
    if context.typed:
        if fold(name) in _KINDS:
            kind, name = _KINDS[fold(name)], ""
        name, words = _name_and_text(f"{name} {words}".strip())
    fields = {"core" if kind == "world" else "description": words}
    if name or arguments.picture:  # A form could not carry the picture.
        return partial(_create, context, kind, name, fields, arguments.picture)
    return Answer(Text("create.how"), form=_form(context, kind, fields))


@command("library portrait", "库 头像", Who.MODERATOR, Visibility.QUIET, ("portrait", "头像"))
async def portrait(context: Context, arguments: Portrait) -> Answer | Later:
    async def change(given: Path | Upload) -> Answer:
        await context.channel.library.set_portrait(persona.id, given)
        return Answer(Text("create.portrait_set", name=persona.name))

    persona = await context.channel.library.card(arguments.persona)
    if isinstance(arguments.file, Upload):
        return partial(change, arguments.file)
    if not context.table.platform.capabilities.local_files:
        return Answer(Text("create.send_picture"), wants_file=True)
    if not arguments.file:
        raise UserError("create.name_path", id=persona.id)
    return partial(change, typed_path(arguments.file))


def _name_and_text(line: str) -> tuple[str, str]:
    """A name of several words is in quotes, before a colon, or in capitals before a comma."""
    found = next(filter(None, (pattern.match(line) for pattern in _NAME_THEN_TEXT)))
    return found[1], found[2]


def _form(context: Context, kind: Kind, given: Mapping[str, str]) -> Form:
    parts = ("name", "core") if kind == "world" else ("name", *CARD_FIELDS)
    name, *others = edit_forms.boxes_for(context, {part: given.get(part, "") for part in parts})
    title = Text(f"create.title_{kind}").render(context.language)
    submit = f"library create {edit_forms.FROM_FORM}-{kind}"
    return Form(title, submit, (replace(name, required=True), *others))


async def _create(
    context: Context, kind: Kind, name: str, fields: Mapping[str, str], picture: Upload | None
) -> Answer:
    library = context.channel.library
    if kind == "world":
        world = await library.create_world(name, fields.get("core", ""))
        news = Text("create.world_made", name=world.name, id=world.id)
        return Answer(news, actions=drafts.offer(context, world.id))
    persona = await library.create_persona(name, fields)
    lines = [Text("create.persona_made", name=persona.name, id=persona.id)]
    if picture:
        try:
            await library.set_portrait(persona.id, picture)
            lines.append(Text("create.portrait_set", name=persona.name))
        except UserError as error:
            lines.append(Text("create.no_portrait", reason=error.text, id=persona.id))
    else:
        lines.append(Text("create.add_portrait", id=persona.id))
    to_draw = () if picture else drawing.offer(context, persona.id)
    return Answer(lines, actions=(*drafts.offer(context, persona.id), *to_draw))
