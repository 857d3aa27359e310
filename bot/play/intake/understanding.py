"""Making the entry for a message: its words as they are stored, and whom it calls or quotes."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from bot.chat import Attached, Incoming, Person, Quote
from bot.play.intake import actions, addressing, conversation, quotes
from bot.play.read_only import ReadOnlyTable
from bot.play.turns import unprompted
from bot.prompt.filters import FilterContext
from bot.prompt.scripting import Scripting
from bot.story.entries import Replied, Said
from bot.story.media import Media, pictures_in, without_quoted
from bot.story.roster import plain_name
from bot.story.view import Line, View
from bot.text.asides import in_character
from bot.text.clean import clean, one_line

MAX_MESSAGE = 16_000  # Characters; more than any platform lets a person send.
# A line of the story needs only pointing to. Any other quote is all that the model has of it.
_KNOWN_QUOTE, _NEW_QUOTE = 120, 2000


class Posted(NamedTuple):
    text: str
    variables: dict[str, str | None]  # Those that regex scripts have set from it.

    def kept_with(self, said: Said) -> Said:
        return said.model_copy(update={"variables": self.variables}) if self.variables else said


def stored_text(table: ReadOnlyTable, text: str) -> str:
    context = FilterContext(table.place, view=table.story.view if table.story else None)
    filtered = table.services.extensions.filters.run("input", clean(text)[:MAX_MESSAGE], context)
    return clean(filtered)[:MAX_MESSAGE].strip()


def posted(table: ReadOnlyTable, text: str, name: str = "", is_edit: bool = False) -> Posted:
    """Gives a player's own message as it is stored, which regex scripts have a say in."""
    text = stored_text(table, text)
    scripts = (each for own in table.scripts_in_force().values() for each in own)
    if not (table.playing and any("player" in each.sources for each in scripts)):
        return Posted(text, {})
    scripting = Scripting(table.scene(), user=plain_name(name) if name else "")
    return Posted(clean(scripting.posted(text, is_edit))[:MAX_MESSAGE].strip(), scripting.variables)


def cleaned(table: ReadOnlyTable, message: Incoming) -> tuple[Incoming, Posted] | None:
    """Gives None for a message that is no part of any story."""
    typed = in_character(message.typed)
    is_aside = typed != message.typed and not typed
    post = posted(table, message.text, message.author.name)
    message = dataclasses.replace(message, text=post.text, typed=typed)
    if is_aside or not message.text or addressing.is_foreign_command(message):
        return None
    return message, post


async def entry_for(table: ReadOnlyTable, message: Incoming, post: Posted) -> Said:
    """Takes what `cleaned` gives."""
    view, quote = table.current.view, message.quote
    source = await quotes.find(table, quote) if quote else None
    present = [table.persona(persona) for persona in view.cast.present]
    quoted = await quotes.persona_of(table, quote, source) if quote else None
    if quote and quoted == "":  # Some platforms still say whose it was.
        quoted = next((each.id for each in present if each.name == quote.author), "")
    last = unprompted.last_speaker(view)
    narrator = actions.narrator_for(table, message, present)
    partners = conversation.partners(table, message, bool(narrator))
    called = addressing.addressed(
        message, present, quoted, narrator or last, table.options, partners
    )
    called = called or ((narrator,) if narrator else ())
    to = addressing.as_action(table, message, called)
    said = post.kept_with(spoken(table, message.author, message.text, to, message.id))
    said = with_media(said, _kept(message.attached))
    return await _with_quote(table, said, quote, source) if quote else said


async def _with_quote(table: ReadOnlyTable, said: Said, quote: Quote, source: Line | None) -> Said:
    view = table.current.view
    if source is None:
        if not await quotes.is_news(table, quote):
            return said
        by, shown = quote.author or "?", one_line(stored_text(table, quote.text), _NEW_QUOTE)
        update = {"quoted_author": one_line(by), "quoted_text": shown}
        said = with_media(said, _kept(quote.attached), quoted=True)
        return said.model_copy(update=update) if shown else said
    # A quote must not bring a line to someone who was not there for it.
    if not all(view.cast.witness(each).knows(source.entry.audience) for each in view.cast.present):
        return said
    shown = view.heard(source).text if isinstance(source.body, Said) else quote.text
    by = source.body.name if isinstance(source.body, Replied) else quote.author or source.body.name
    shown = shown.removeprefix(f"【{by}】")  # As a platform with one name for the bot posts it.
    update = {"quoted_author": one_line(by), "quoted_text": one_line(shown, _KNOWN_QUOTE)}
    if isinstance(source.body, Said):
        said = with_media(said, pictures_in(without_quoted(view.heard(source).media)), quoted=True)
    return said.model_copy(update=update | {"quoted_id": source.entry.id})


def with_media(said: Said, media: Sequence[Media], quoted: bool = False) -> Said:
    added = tuple(each.model_copy(update={"quoted": quoted}) for each in media)
    return said.model_copy(update={"media": said.media + added}) if added else said


def _kept(attached: Sequence[Attached]) -> list[Media]:
    return [
        Media(
            kind=each.kind,
            digest=each.digest,
            label=clean(each.label),
            awaits_words=each.awaits_words,
        )
        for each in attached
        if each.digest
    ]


def spoken(
    table: ReadOnlyTable, author: Person, text: str, to: tuple[str, ...], message_id: str = ""
) -> Said:
    character = table.current.view.characters.get(author.id)
    said = Said(
        speaker=author.id,
        name=(character and character.name) or one_line(author.name),
        text=text,
        message_id=message_id,
        addressed=False,
        moderator=table.is_moderator(author),
        title=one_line(author.title),
    )
    return calling(table.current.view, said, to) if to else said


def calling(view: View, said: Said, to: tuple[str, ...]) -> Said:
    """A call to the lead alone is stored without its name."""
    is_to_lead = to == view.cast.founders[:1]
    return said.model_copy(update={"addressed": True, "to": () if is_to_lead else to})


def uncalled(said: Said) -> Said:
    return said.model_copy(update={"addressed": False, "to": ()}) if said.addressed else said
