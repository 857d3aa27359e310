"""Taking a player's message into the story."""

import dataclasses

from bot.chat import Incoming, Person, Quote
from bot.i18n import Text
from bot.metering.refusal import LimitReached
from bot.play import seats, trigger
from bot.play.manners import initiative
from bot.play.manners.asides import in_character
from bot.play.simulation import actions
from bot.play.table import Table
from bot.storage import lookups
from bot.story.accounts import account_of
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.view import Line, View
from bot.text.clean import clean, one_line
from bot.text.words import is_chinese

_MAX_MESSAGE = 16_000  # Characters; more than any platform lets a person send.


def storable(text: str) -> str:
    return in_character(clean(text)[:_MAX_MESSAGE]).strip()


async def hear(table: Table, message: Incoming) -> None:
    if said := await understood(table, message):
        if said.addressed and table.admitted != message.id:  # In an outage it is heard again.
            if await admitted(table, message.author):
                table.admitted = message.id
            else:
                said = uncalled(said)
        await take(table, message, said)


async def understood(table: Table, message: Incoming) -> Said | None:
    """None if it is no part of the story."""
    author, text, typed = message.author, storable(message.text), in_character(message.typed)
    if typed != message.typed:
        text, message = text if typed else "", dataclasses.replace(message, typed=typed)
    if not text or trigger.is_foreign_command(message):
        return None
    table.check_intact()
    if not table.playing:
        if message.place.private and not author.bot:
            table.tell_once(Text("play.how_to_start"), table.language_for(is_chinese(text)))
        return None
    view = table.current.view
    source = _source_of(message.quote, view) if message.quote else None
    present = [table.persona(persona) for persona in view.cast.present]
    quoted = await _persona_quoted(table, message.quote, source) if message.quote else None
    if message.quote and quoted == "":  # Some platforms still say whose it was.
        quoted = next((each.id for each in present if each.name == message.quote.author), "")
    to = trigger.addressed(message, present, quoted, initiative.last_speaker(view), table.options)
    said = spoken(table, author, text, actions.addressed(table, message, to), message.id)
    # A quote must not bring a line to someone who was not there for it.
    if (
        message.quote
        and source
        and all(view.cast.witness(persona.id).knows(source.entry.audience) for persona in present)
    ):
        shown = view.heard(source).text if isinstance(source.body, Said) else message.quote.text
        by = source.body.name if isinstance(source.body, Replied) else message.quote.author
        author_name, words = one_line(by), one_line(shown, 120)
        quote = {"quoted_id": source.entry.id, "quoted_author": author_name, "quoted_text": words}
        said = said.model_copy(update=quote)
    return said


async def take(table: Table, message: Incoming, said: Said) -> str:
    """Stores it, and returns its entry's id: none for a message that has come before."""
    author, joining = message.author, False
    if not author.bot:
        await initiative.heed(table, said.addressed)
        if joining := not said.addressed and await initiative.joins_in(table):
            to = (initiative.last_speaker(table.current.view),)
            said = said.model_copy(update={"addressed": True, "to": _unless_lead(table, to)})
    if not await table.record(said, receipt=message.id):
        return ""
    entry_id = table.current.view.history[-1].entry.id
    table.due = table.due or said.addressed
    if joining:
        table.unasked.add(entry_id)
    await seats.note(table, dataclasses.replace(author, id=account_of(author.id)))
    return entry_id


def uncalled(said: Said) -> Said:
    return said.model_copy(update={"addressed": False, "to": ()})


def spoken(
    table: Table, author: Person, text: str, to: tuple[str, ...], message_id: str = ""
) -> Said:
    character = table.current.view.characters.get(author.id)
    return Said(
        speaker=author.id,
        name=(character and character.name) or one_line(author.name),
        text=text,
        message_id=message_id,
        addressed=bool(to),
        to=_unless_lead(table, to),
        moderator=table.is_moderator(author),
        title=one_line(author.title),
    )


async def admitted(table: Table, author: Person) -> bool:
    """In a pause or past a limit, the message is still part of the story, and gets no reply."""
    if table.paused or not table.keeps_talking_to(author):
        return False
    try:
        await table.services.meter.admit(table.place, author.id)
    except LimitReached as refusal:
        if await refusal.is_news():
            table.tell(refusal.advice)
        return False
    return True


def _unless_lead(table: Table, to: tuple[str, ...]) -> tuple[str, ...]:
    return () if to == table.current.view.cast.founders[:1] else to


async def _persona_quoted(table: Table, quote: Quote, source: Line | None) -> str | None:
    """Empty for a reply that is not found by its words, such as a forward. None for a notice."""
    if source and isinstance(source.body, Replied):
        return source.body.persona
    is_hers = quote.ours
    if is_hers and quote.may_be_notice:
        is_hers = await table.services.database.run(lookups.is_reply, table.place.channel, quote.id)
    return "" if is_hers else None


def _source_of(quote: Quote, view: View) -> Line | None:
    """The entry that is quoted. Text from outside the branch must not come back in a quote."""
    # By its words, for her: a reply that is edited in place keeps its platform id.
    ending = " ".join(quote.text.split())[-40:]
    for line in reversed(view.history):
        if isinstance(line.body, Said):
            if quote.id and line.body.message_id == quote.id:
                return line
        elif (
            quote.ours
            and is_open(line.entry.audience)
            and ending
            and ending in " ".join(line.body.text.split())
        ):
            return line
    return None
