"""What a moderator puts into the story by hand: narration, a persona's line, a cue, a whisper.

Narration, cues and whispers are the moderator's own messages, so that recall, erasure and the
rules of evidence treat them as any other. A persona's line is a reply that answers nothing.
"""

from dataclasses import replace

from bot.chat import Outgoing, Person, Shown, Voice
from bot.i18n import Text
from bot.library.persona import Persona
from bot.media.pictures import Content
from bot.play.facts import describe, notices
from bot.play.intake import admission, dice, understanding
from bot.play.media import speaking, stickers
from bot.play.rewinding import moves
from bot.play.table import Table
from bot.play.turns import unprompted
from bot.prompt import picture_tags
from bot.storage import media as stored_media
from bot.storage import replay
from bot.storage.changes import Changes
from bot.storage.outbox import Letter
from bot.story import rolls
from bot.story.accounts import account_of, is_directed, is_post
from bot.story.audience import is_open, player
from bot.story.entries import Form, Replied, Said
from bot.story.media import Media
from bot.story.view import Line
from bot.text.clean import one_line

PICTURE = "[picture]"


async def narrate(table: Table, by: Person, text: str) -> None:
    name = Text("scene.game_master").render(table.language)
    said = _narration(table, by, text)
    # In a group chat, all that the bot says is under its one name.
    mark = "📜 " if table.platform.capabilities.groups else ""
    shown = Outgoing(table.place, mark + rolls.below(text, said.rolls), Voice(name))
    await _post(table, by, said, Letter(shown))


async def say(table: Table, by: Person, persona: Persona, text: str) -> None:
    name = picture_tags.chosen(text, persona)
    line = Replied(
        persona=persona.id,
        name=persona.name,
        text=picture_tags.without_tags(text, persona, is_draft=False).strip() or text,
        media=await stickers.stored_as(table, persona, name) if name else (),
        by_moderator=True,
        timers=table.current.view.props_of(persona.id).timers,  # Without them, they would stop.
        speaker=by.id,
    )
    letter = table.letter(persona, notices.shown_text(table, line))
    letter.message = replace(letter.message, media=notices.picture_of(line))
    await _post(table, by, line, letter)
    speaking.follow_reply(table, line)


async def show(table: Table, by: Person, caption: str, prompt: str, picture: Content) -> None:
    """Posts a picture that was drawn, as narration. Its prompt serves as its description."""
    digest = await table.services.database.run(stored_media.put, table.place.server, picture)
    drawn = Media(kind="picture", digest=digest, label=PICTURE, description=prompt)
    said = understanding.with_media(
        _message(table, by, f"{caption} {PICTURE}", "narration"), [drawn]
    )
    voice = Voice(Text("scene.game_master").render(table.language))
    text = f"🖼️ {caption}"
    await _post(table, by, said, Letter(Outgoing(table.place, text, voice, media=_shown(digest))))


async def cue(table: Table, by: Person, persona: Persona) -> None:
    """The cue is a call, so its reply is an ordinary turn, with facts, retries and an undo."""
    await admission.require(table, by)
    await unprompted.heed(table, called=True)
    call = _message(table, by, f"▶ {persona.name}", "cue", to=(persona.id,))
    await table.commit(Changes(bodies=[call], settings=table.seat_of(by.id)))
    table.turns.request_reply()


async def whisper(table: Table, by: Person, to: str, text: str, picture: str = "") -> None:
    """No persona hears it. `picture` is the digest of one that goes with it."""
    where = describe.safe(table.place.name or table.current.title or "…", 60)
    heading = Text("scene.whisper_letter", where=where).render(table.language)
    said = _narration(table, by, text)
    words = f"{heading}\n{rolls.below(text, said.rolls)}"
    shown, said = Outgoing(table.place, words, media=_shown(picture)), with_picture(said, picture)
    letter = Letter(shown, reader=account_of(to))
    await table.record(said, letters=[letter], audience=(by.id, account_of(to)))


async def take_back(table: Table, by: Person) -> Line | None:
    """Undoes the newest narration, line or whisper, unless a call or a reply has come since."""
    reader = player(by.id)
    known = (
        line for line in reversed(table.current.view.history) if reader.knows(line.entry.audience)
    )
    line = next((line for line in known if not _is_passed_over(line.body)), None)
    if line is None or not is_directed(line.body):
        return None
    tail = await table.services.database.run(replay.since, table.current, line.entry.seq)
    table.turns.cancel_writing()  # The reply under way may have read it.
    slot = line.entry.id
    gone = Letter(Outgoing(table.place, ""), replaces=slot, slot=slot)
    letters = [gone, *speaking.withdrawals(table, [slot])] if is_open(line.entry.audience) else []
    await moves.rebuild(table, tail, tail[1:], letters=letters)
    return line


def with_picture(said: Said, digest: str) -> Said:
    """Adds a stored picture that came with a command, and so has no label in the text yet."""
    if not digest:
        return said
    media = (Media(kind="picture", digest=digest, label=PICTURE),)
    return said.model_copy(update={"text": f"{said.text} {PICTURE}".strip(), "media": media})


def _shown(digest: str) -> Shown | None:
    return Shown("picture", digest) if digest else None


def _is_passed_over(body: Said | Replied) -> bool:
    """Talk that called nobody is kept by an undo, and does not stand in its way."""
    return isinstance(body, Said) and is_post(body) and not body.addressed


def _narration(table: Table, by: Person, text: str) -> Said:
    """Its rolls are the game master's, and not those of a character whom the moderator plays."""
    said = dice.rolled(table, _message(table, by, text, "narration"), text)
    roller = {"name": Text("scene.game_master").render(table.language)}
    return said.model_copy(update={"rolls": tuple(t.model_copy(update=roller) for t in said.rolls)})


def _message(table: Table, by: Person, text: str, form: Form, to: tuple[str, ...] = ()) -> Said:
    """It is under the moderator's own name, whatever character they may play."""
    said = understanding.spoken(table, by, text, to)
    return said.model_copy(update={"form": form, "moderator": True, "name": one_line(by.name)})


async def _post(table: Table, by: Person, body: Said | Replied, letter: Letter) -> None:
    """Saves an entry with its letter, which takes the entry's id so that an undo can find it."""
    await table.services.meter.quota.require(table.place)
    await unprompted.heed(table, called=False)
    async with table.together():
        await table.commit(Changes(bodies=[body], settings=table.seat_of(by.id)))
        letter.slot = table.current.view.history.ids[-1]
        await table.record(letters=[letter])
