"""Putting a card's or an entry's text into a form, and reading back what was entered."""

from collections.abc import Mapping
from string import digits

from bot.commands.command import Answer, Context, Form, FormField
from bot.commands.json_argument import read_object
from bot.i18n import Text, UserError
from bot.story.hashing import digest
from bot.text.clean import clean, one_line
from bot.text.words import fold

_BOX = 4000  # Characters in one of Discord's text boxes, of which a form has five.
_BOXES = 5
FROM_FORM = "--form"
_ONE_LINE = ("name", "nicknames")
_TALL = "text_"  # A box whose name starts so has several lines.


def handle(text: str) -> str:
    """Stands for it in a form's command, for which Discord has only 100 characters."""
    return f"#{digest(fold(text))[:10]}"


def offer(
    context: Context, asset_id: str, part: str, shown: str, short: dict[str, str], text: str
) -> Answer:
    """Where there are no forms, or the text is too long for one, it is shown to be retyped."""
    boxes = short | {f"text{n}": piece.strip() for n, piece in enumerate(_pieces(text))}
    fields = tuple(
        FormField(name, Text(f"tavern.box_{name[:4]}").render(context.language), value, False)
        for name, value in boxes.items()
    )
    invocation = f"library edit {handle(asset_id)} {part} {FROM_FORM}{handle(text)}"
    fits = len(fields) <= _BOXES and all(len(value) <= _BOX for value in short.values())
    form = Form(one_line(f"{shown} · {asset_id}", 45), invocation, fields) if fits else None
    how = Text(
        "tavern.how_to_edit_entry" if short else "tavern.how_to_edit", id=asset_id, field=shown
    )
    heading = [Text("tavern.too_long_for_form")] * (not fits)
    return Answer([*heading, how, *(f"{k}: {v}" for k, v in short.items())], text, form=form)


def _pieces(text: str) -> list[str]:
    """Cut after white space where there is any near, with room left in each box to add more."""
    pieces, size = [], _BOX * 9 // 10
    while len(text) > _BOX:
        end = next((n for gap in "\n " if (n := text.rfind(gap, size // 2, size) + 1)), size)
        pieces.append(text[:end])
        text = text[end:]
    return [*pieces, text]


def is_from_form(content: str) -> bool:
    return content.startswith(FROM_FORM)


def entered(content: str, old_text: str, *others: str) -> dict[str, str]:
    """Reads a form, JSON with the fields to change, or else the new text itself."""
    if is_from_form(content):
        version, _, source = content.removeprefix(FROM_FORM).partition(" ")
        if version != handle(old_text):
            raise UserError("tavern.stale_form")
        boxes = {name: clean(str(value)) for name, value in read_object(source).items()}
        text = "".join(  # Boxes lose the white space at their ends.
            piece.replace(piece.strip(), boxes.get(f"text{n}", "").strip(), 1)
            for n, piece in enumerate(_pieces(old_text))
        )
        return {name: boxes.get(name, "") for name in others[:2]} | {"text": text.strip()}
    if not (others and content.startswith('{"')):
        return {"text": "" if content == "-" else content}
    data = read_object(content)
    if not data.keys() <= {"text", *others}:
        raise UserError("tavern.no_field", fields=(*others, "text"))
    return {
        name: clean(
            "".join(f"{item}\n" for item in value) if isinstance(value, list) else str(value)
        )
        for name, value in data.items()
    }


def boxes_for(context: Context, parts: Mapping[str, str]) -> tuple[FormField, ...]:
    """Gives a box for each part of a new or drafted persona or world."""
    return tuple(
        FormField(
            part if part in _ONE_LINE else _TALL + part,
            Text(f"create.box_{part.rstrip(digits)}").render(context.language),
            text,
            required=False,
        )
        for part, text in parts.items()
    )


def boxes_entered(source: str) -> dict[str, str]:
    """Reads what was entered in `boxes_for`, by part. A box that was left empty is absent."""
    boxes = read_object(source).items()
    return {name.removeprefix(_TALL): clean(str(text)).strip() for name, text in boxes}
