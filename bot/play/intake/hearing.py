"""A message's way into the story."""

import dataclasses
from collections.abc import Sequence
from functools import partial

from bot.chat import Incoming
from bot.i18n import Text
from bot.play.intake import admission, conversation, dice, proxies, understanding
from bot.play.intake.reposts import Original
from bot.play.table import Table
from bot.play.turns import pending, unprompted
from bot.storage.changes import Changes
from bot.storage.database import Work
from bot.storage.outbox import Letter
from bot.story import media
from bot.story.accounts import account_of
from bot.story.entries import Said
from bot.text.clean import clean
from bot.text.words import is_chinese


async def hear(table: Table, message: Incoming) -> None:
    message = _as_safe_text(message)
    if message.poke and table.playing and _is_played_in_rounds(table):
        table.tell_once(Text("pace.poke_is_no_post"))
        return

    # Attribute: a webhook's repost is its player's, and takes the place of the original.
    original, repost = proxies.attribute(table, message)
    if original and await proxies.is_in_story(table, original, repost):
        return
    message = repost or message

    # Clean and address.
    said = await understood(table, message)
    guess = await proxies.expected_repost(table, message) if original and not repost else None
    call = guess.said if guess else said if said and said.addressed else None

    # Admit and store. A call that is refused is still part of the story, and gets no reply.
    call = None if message.missed else call
    is_call = call is not None and await _store_call(table, message, call, original)
    if said and not is_call:
        talk, was_refused = understanding.uncalled(said), call is not None
        await store(table, message, talk, was_refused=was_refused, original=original)
    if original and not repost:
        proxies.await_repost(table, original, guess if is_call else None)


async def understood(table: Table, message: Incoming) -> Said | None:
    """Gives None for a message that is no part of the story."""
    if not (heard := understanding.cleaned(table, message)):
        return None
    table.check_intact()
    if table.playing:
        return await understanding.entry_for(table, *heard)
    if message.place.private and not message.author.bot:
        table.tell_once(Text("play.how_to_start"), table.language_for(is_chinese(heard[0].text)))
    return None


async def store(
    table: Table,
    message: Incoming,
    said: Said,
    work: Sequence[Work] = (),
    was_refused: bool = False,
    original: Original | None = None,
) -> str:
    """Gives the entry's id, which is empty for a message that has come before.

    Nobody joins in on a call that `was_refused`. An `original` that is stored has had its dice.
    """
    author, is_joined = message.author, False
    if not (author.bot or message.missed):
        await unprompted.heed(table, said.addressed)
        is_talk = not (said.addressed or was_refused)
        if is_joined := is_talk and await unprompted.joins_in(table, said):
            view = table.current.view
            said = understanding.calling(view, said, (unprompted.last_speaker(view),))
    letters: list[Letter] = []
    if not (author.bot or (original and original.entry)):
        said, letters = dice.with_notice(table, said, message.typed)
    settings = [] if author.bot else table.seat_of(account_of(author.id))
    if awaits_words := bool(media.unheard(said.media)):
        settings.append(pending.promise_to_listen(table))
    changes = Changes(message.id, work, bodies=[said], settings=settings, letters=letters)
    if not await table.commit(changes):
        return ""
    entry_id = table.current.view.history.ids[-1]
    if said.addressed or awaits_words:
        table.turns.request_reply(unasked=entry_id if is_joined else "")
    return entry_id


def _as_safe_text(message: Incoming) -> Incoming:
    """A client may send half an emoji, which can be neither searched nor stored."""
    text, typed = (clean(t)[: understanding.MAX_MESSAGE] for t in (message.text, message.typed))
    quote = message.quote and dataclasses.replace(message.quote, text=clean(message.quote.text))
    return dataclasses.replace(message, text=text, typed=typed, quote=quote)


def _is_played_in_rounds(table: Table) -> bool:
    return bool(table.options.wait_for) or table.current.view.simulation.running


async def _store_call(
    table: Table, message: Incoming, call: Said, original: Original | None
) -> bool:
    """A message and its repost count as one turn, and so do a bare name and its bubbles."""
    store_it = partial(store, table, message, call, original=original)
    if original and original.admitted is not None:
        if original.admitted:
            await store_it()
        return original.admitted
    author = (original.message if original else message).author
    if is_admitted := conversation.is_further_bubble(table, call):
        await store_it()
    elif is_admitted := await admission.admitted(table, author, store_it):
        conversation.expect_bubbles(table, message, call)
    if original:
        original.admitted = is_admitted
    return is_admitted
