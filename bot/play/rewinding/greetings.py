"""A persona's first message, and swiping among the others until the first turn."""

import dataclasses
from functools import partial

from bot import clock
from bot.i18n import UserError
from bot.library.macros import OUTLET
from bot.library.mvu import blocks
from bot.play import showing, templating
from bot.play.facts.notices import shown_text, swipe_buttons
from bot.play.rewinding import moves
from bot.play.table import Table
from bot.play.values import settling
from bot.prompt.placeholders import macros_for
from bot.prompt.scene import Scene
from bot.prompt.scripting import Scripting
from bot.prompt.templates.renderer import Templates
from bot.storage import branches, replay
from bot.storage.outbox import Letter
from bot.story.entries import Replied
from bot.story.hashing import digest
from bot.story.view import Line
from bot.text.lengthy import off_loop_if_long

_SLOT = "greeting"


def greeting(scene: Scene, index: int, user: str, joining: bool = False) -> Replied:
    """A card may have greetings for `joining` a cast."""
    persona = scene.persona
    text = (persona.group_greetings if joining else persona.greetings)[index]
    macros = macros_for(scene, clock.moment(), user, blocks.initial_values(text))
    if persona.macros:
        macros.run_template = Templates(scene).of_card
        text = OUTLET.sub("", macros.render(text)).strip()
    if persona.id in scene.scripts:
        text = Scripting(scene, macros).stored(text)
    return Replied(
        persona=persona.id,
        name=persona.name,
        text=text,
        greeting=index,
        variables=macros.changed,
        updates=settling.of_greeting(scene, macros, text),
    )


async def prepared(
    table: Table, scene: Scene, index: int, user: str, joining: bool = False
) -> Replied:
    """Gives a greeting whose template has run in the sandbox, and its scripts on a thread."""
    write = partial(greeting, index=index, user=user, joining=joining)
    body = await templating.run(table, scene, write, is_slow=bool(scene.scripts))
    await showing.search_ahead(table, body, showing.Posting(scene.view, user), scene.persona)
    return body


async def shown(table: Table, scene: Scene, body: Replied, user: str) -> str:
    """Gives its text as players see it, for a greeting that cannot be swiped."""
    posting = showing.Posting(scene.view, user)
    return await off_loop_if_long(len(body.text), shown_text, table, body, scene.persona, posting)


def letter(
    table: Table, scene: Scene, body: Replied, again: bool = False, user: str = ""
) -> Letter:
    text = shown_text(table, body, scene.persona, showing.Posting(scene.view, user))
    letter = table.letter(scene.persona, text or "…" * again)
    if len(scene.persona.greetings) > 1:
        letter.slot, letter.replaces = _SLOT, _SLOT if again else None
        if table.platform.capabilities.edits:
            count = len(scene.persona.greetings)
            actions = swipe_buttons("swipe greeting", body.greeting + 1, count)
            letter.message = dataclasses.replace(letter.message, actions=actions)
    return letter


async def laid_out(table: Table, scene: Scene, body: Replied, again: bool, user: str) -> Letter:
    """Gives its `letter`. A card's greeting may be ten times as long as any reply."""
    return await off_loop_if_long(len(body.text), letter, table, scene, body, again, user)


def current(table: Table) -> tuple[Line, Replied]:
    """The greeting that the story opens with, while it can still be changed."""
    view, lead = table.current.view, table.scene().persona.id
    for line in () if view.turns else view.history:
        if isinstance(line.body, Replied) and line.body.persona == lead and not line.body.speaker:
            return line, line.body
    raise UserError("branch.old_buttons" if view.turns else "branch.no_turn")


async def swipe(table: Table, index: int, user: str) -> None:
    """What was said and done after it is carried over."""
    scene, old = table.scene(), current(table)[0].entry
    tail = await table.services.database.run(replay.since, table.current, old.seq)
    # The other greeting's variables and values are not this one's to build on.
    move = moves.rebuilding(table, tail, [])
    before = await table.services.database.run(branches.preview, table.current, move)
    scene = dataclasses.replace(scene, view=before)
    body = await prepared(table, scene, index, user)
    new = dataclasses.replace(old, id=digest(f"{old.at} {index} {body.text}")[:16], body=body)
    table.turns.cancel_writing()
    letters = [await laid_out(table, scene, body, again=True, user=user)]
    await moves.rebuild(table, tail, [new, *tail[1:]], letters=letters)
