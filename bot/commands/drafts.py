"""Asking for a draft of a persona or a world, editing it, and accepting it."""

import asyncio
import re
from functools import partial
from string import digits
from typing import Annotated

from bot.api.drafts import Draft
from bot.chat import Action, Tone
from bot.commands import edit_forms
from bot.commands.command import (
    Answer,
    Context,
    Form,
    Later,
    Visibility,
    Who,
    Worded,
    command,
)
from bot.commands.edit_forms import FROM_FORM, handle
from bot.commands.editing import Owned, field_label, field_named, meant
from bot.i18n import Text
from bot.text.clean import one_line
from bot.text.words import fold_key

# Buttons and forms add the version of the draft that they were shown with.
_ACCEPT = re.compile(r"(?:accept|yes|--yes|确认|同意|接受)(?:#(\w+))?[.。!！]?", re.IGNORECASE)
_EDIT = re.compile(
    r"(?:edit(?:#(\w+))?(?:\s+|\Z)|(?:修改|编辑)\s*)([^\s:：]*)[\s:：]*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_SUBMITTED = re.compile(rf"{FROM_FORM}#(\w+) (.*)", re.DOTALL)


class Request(Owned):
    words: Annotated[str, Worded("wish")] = ""


@command("library draft", "库 起草", Who.MODERATOR, Visibility.SECRET, ("draft", "起草"))
async def draft(context: Context, arguments: Request) -> Answer | Later:
    asset, _ = await asyncio.to_thread(meant, context, arguments.id, "")
    drafts, words = context.channel.drafts, arguments.words

    async def write() -> Answer:
        return _shown(context, await drafts.write(asset, words))

    if accepting := _ACCEPT.fullmatch(words):
        return partial(_accept, context, asset, accepting[1] or "")
    if submitted := _SUBMITTED.fullmatch(words):
        emptied = dict.fromkeys((await drafts.waiting(asset)).parts, "")
        entered = emptied | edit_forms.boxes_entered(submitted[2])
        amended = await drafts.amend(asset, entered, submitted[1])
        return partial(_accept, context, asset, amended.version)
    if not (editing := _EDIT.fullmatch(words)):
        return write
    version, part, text = editing.groups("")
    if text:
        changes = {_part_named(part): "" if text == "-" else text}
        return _shown(context, await drafts.amend(asset, changes))
    waiting = await drafts.waiting(asset, version)
    return _shown(context, waiting, _form(context, waiting))


def offer(context: Context, asset_id: str) -> tuple[Action, ...]:
    """Gives the button that asks for a draft, where there are buttons."""
    return _buttons(context, asset_id, ("draft", "", "plain"))


async def _accept(context: Context, asset: str, version: str) -> Answer:
    saved = await context.channel.drafts.accept(asset, version)
    parts = tuple(_label(context, part) for part in saved.parts)
    key = "create.world_accepted" if saved.is_world else "create.persona_accepted"
    news = Text(key, name=saved.name, id=saved.id, parts=parts or "—")
    return Answer(news, visibility=Visibility.QUIET)


def _shown(context: Context, draft: Draft, form: Form | None = None) -> Answer:
    texts = (f"[{_label(context, part)}]\n{text or '—'}" for part, text in draft.parts.items())
    example = _label(context, list(draft.parts)[-1])
    buttons = _buttons(
        context,
        draft.id,
        ("accept", f"accept#{draft.version}", "yes"),
        ("edit", f"edit#{draft.version}", "plain"),
        ("again", "", "plain"),
    )
    how = Text("create.drafted", name=draft.name, id=draft.id, part=example)
    return Answer(how, "\n\n".join(texts), buttons, form)


def _form(context: Context, draft: Draft) -> Form:
    submit = f"library draft {handle(draft.id)} {FROM_FORM}#{draft.version}"
    return Form(one_line(draft.name, 45), submit, edit_forms.boxes_for(context, draft.parts))


def _buttons(
    context: Context, asset_id: str, *buttons: tuple[str, str, Tone]
) -> tuple[Action, ...]:
    return tuple(
        Action(
            Text(f"create.button_{label}").render(context.language),
            f"library draft {handle(asset_id)} {words}".strip(),
            tone,
        )
        for label, words, tone in buttons
        if context.table.platform.capabilities.actions
    )


def _label(context: Context, part: str) -> str:
    if (kind := part.rstrip(digits)) in ("core", "entry"):
        return Text(f"create.{kind}").render(context.language) + part.removeprefix(kind)
    return field_label(part, context)


def _part_named(word: str) -> str:
    return field_named(word) or fold_key(word).replace("核心", "core").replace("条目", "entry")
