"""Why each lore entry fired, and why a named one did not."""

from collections.abc import Iterator, Mapping

from bot.api import reading_rights
from bot.commands.command import Answer, Context, Suggestion
from bot.i18n import Text, UserError
from bot.library.lore.engine import LoreSelection
from bot.library.lore.records import Hit
from bot.library.lore.shortfall import reasons_for
from bot.prompt.builder import Prompt
from bot.prompt.system_prompt import lore_text, paragraphs
from bot.text.clean import one_line
from bot.text.words import fold, suggestion

_MOST_LISTED = 60
_MOST_NAMED = 10


def entry_choices(context: Context, _: Mapping[str, str]) -> Iterator[Suggestion]:
    for world in context.table.scene().worlds if context.table.playing else ():
        for entry in world.entries if reading_rights.may_read(context.table, [world.file]) else ():
            yield Suggestion(entry.id, f"{entry.name} · {world.name}")


def report(prompt: Prompt, which: Text, wanted: str) -> Answer:
    lore, heading = prompt.system.lore, Text("command.inspect_world", which=which)
    if not wanted:
        hits = sorted(lore.hits, key=lambda hit: hit.outcome != "included")
        trace = [_line(hit, lore) for hit in hits[:_MOST_LISTED]] or [Text("command.no_lore")]
        trace += [Text("lore.more", count=len(hits) - _MOST_LISTED)] * (len(hits) > _MOST_LISTED)
        reasons = [hit.detail for hit in hits if hit.outcome == "not_run"]
        trace += [
            Text("templates.left_out", names=each.name or "?", reason=each.reason)
            for each in prompt.omissions[:_MOST_LISTED]
            if each.reason not in reasons  # It is of the card, or of an entry that was brought in.
        ]
        included = (hit for hit in prompt.hits if hit.outcome == "included")
        sent = paragraphs(prompt.system.world, lore_text(included))
        return Answer([heading, *trace, Text("lore.how_to_ask")], sent)
    everything = [(world, entry) for world in lore.worlds for entry in world.entries]
    word = fold(wanted)
    named = [(w, e) for w, e in everything if word in (fold(e.id), fold(e.name))]
    named = named or [(w, e) for w, e in everything if word in map(fold, e.keys)]
    if not (named := named or [(w, e) for w, e in everything if word in fold(e.name)]):
        hint = suggestion(wanted, (entry.name for _, entry in everything))
        raise UserError("lore.no_entry", name=one_line(wanted, 60), hint=hint)
    return Answer([heading, *(_line(lore.verdict(*pair), lore) for pair in named[:_MOST_NAMED])])


def _line(hit: Hit, lore: LoreSelection) -> Text:
    entry, (cause, outcome) = hit.entry, reasons_for(hit)
    return Text(
        "lore.hit" if cause else "lore.unmatched",
        name=entry.name,
        id=entry.id if len(lore.worlds) == 1 else f"{hit.world.id}/{entry.id}",
        cause=cause,
        outcome=outcome,
    )
