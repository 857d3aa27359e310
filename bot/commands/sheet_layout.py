"""How a sheet looks: as lines of text, and as a box for a platform that has them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat import Embed
from bot.commands.command import Answer, Visibility
from bot.i18n import Language, Text, render
from bot.story.amounts import Gauge

_CELLS = 10


@dataclass(frozen=True)
class Row:
    heading: object
    items: tuple[object, ...]
    icon: str = ""


@dataclass(frozen=True)
class Block:
    """Is one subject's part of the answer. Its texts are whatever `i18n.render` takes."""

    name: object
    gauges: Sequence[object] = ()
    rows: Sequence[Row] = ()


def bar(gauge: Gauge) -> str:
    """The bar is empty only at nothing, and full only at the maximum."""
    if 0 < gauge.now < gauge.most:
        filled = min(max(round(_CELLS * gauge.now / gauge.most), 1), _CELLS - 1)
    else:
        filled = _CELLS if gauge.now > 0 else 0
    return "▰" * filled + "▱" * (_CELLS - filled)


def answer(blocks: Sequence[Block], language: Language, visibility: Visibility | None) -> Answer:
    lines = [line for block in blocks for line in ("", *_lines(block))]
    boxes = tuple(_box(block, language) for block in blocks)
    return Answer(lines[1:], visibility=visibility, embeds=boxes)


def _lines(block: Block) -> list[object]:
    return [
        Text("state.subject", name=block.name),
        *(Text("sheet.line", text=gauge) for gauge in block.gauges),
        *(Text("state.sheet_line", domain=row.heading, facts=row.items) for row in block.rows),
    ]


def _box(block: Block, language: Language) -> Embed:
    fields = tuple(
        (
            f"{row.icon} {render(row.heading, language).capitalize()}".strip(),
            " · ".join(render(item, language) for item in row.items),
        )
        for row in block.rows
    )
    gauges = render(list(block.gauges), language)
    return Embed(gauges, fields=fields, title=render(block.name, language))
