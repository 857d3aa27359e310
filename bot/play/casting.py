"""Choosing a story's lead, and starting over."""

from bot.i18n import Language, Text, UserError
from bot.library.persona import Persona, default_persona
from bot.play.rewinding import greetings
from bot.play.services import Services
from bot.play.table import Table
from bot.storage import ledger
from bot.storage.changes import Changes
from bot.story.entries import Body, CastChanged, LeadChosen, MinorAdded, Status
from bot.story.records import Minor


def usual_lead(services: Services, language: Language) -> Persona:
    """Gives who plays when nobody is named. If that one is missing, the built-in does."""
    if configured := services.settings.persona:
        return services.library.persona(configured, language) or default_persona(language)
    return services.library.preferred(language)


async def use(table: Table, persona: Persona, user: str = "") -> bool:
    """Starts play with a persona, or goes on with it. Gives True if it is new to the story.

    `user` is whom the greeting addresses.
    """
    table.check_intact()
    view = table.story.view if table.story else None
    if view and view.lead and persona.id in (view.lead.persona, *view.cast.seats):
        if persona.id not in view.cast.seats:
            await seat(table, persona, "present", user)
        await table.set_active(True)
        return False
    if view and view.lead and view.locked:
        raise UserError("play.lead_locked", lead=view.lead.name, wanted=persona.id)
    if not table.story:
        await table.begin_story()
    table.turns.interrupt()
    await _introduce(table, persona, user)
    await table.set_active(True)
    return True


async def note_moderator(table: Table, moderator: str) -> None:
    """One who has only typed commands here must still be able to direct from a private chat."""
    if settings := table.seat_of(moderator):
        await table.commit(Changes(settings=settings))


async def seat(
    table: Table, persona: Persona, status: Status, user: str, promoted: bool = False
) -> None:
    """Adds a persona to the cast, removes it, or notes that it has left the scene or come back."""
    joining = persona.id not in table.current.view.cast.seats
    if status != "present":
        table.turns.cancel_writing()
    await table.read_worlds(persona)
    change = CastChanged(
        persona=persona.id,
        name=persona.name,
        status=status,
        promoted=promoted,
        narrates=persona.narrator,
    )
    bodies: list[Body] = [change]
    letters = []
    if joining and not promoted and persona.group_greetings:
        scene = table.scene(persona)
        greeting = await greetings.prepared(table, scene, 0, user, joining=True)
        bodies.append(greeting)
        letters.append(table.letter(persona, await greetings.shown(table, scene, greeting, user)))
    await table.record(*bodies, letters=letters)
    unheard = table.turns.listened_to - table.current.view.waiting.keys()
    table.turns.answer_listeners(unheard, Text("cast.now_removed", name=persona.name))


async def keep_minors(table: Table, *subjects: str) -> None:
    """What a moderator does to a minor character outlasts an undo of its turn, so it must too."""
    view = table.current.view
    kept = [
        MinorAdded(minor=Minor(id=key, name=view.roster.members[key].name), narrator=narrator)
        for key, narrator in view.cast.minors.items()
        if key in subjects and key not in view.cast.kept
    ]
    if kept:
        await table.record(*kept)


async def start_over(table: Table, title: str, user: str) -> Persona | None:
    """Begins a new story, with the same cast if one is playing."""
    seats = table.current.view.cast.seats if table.playing else ()
    cast = list(filter(None, (table.library.persona(p, table.language) for p in seats)))
    await table.begin_story(title)
    if cast:
        await _introduce(table, cast[0], user)
    for other in cast[1:]:
        await seat(table, other, "present", user)
    return next(iter(cast), None)


async def return_to(table: Table, persona: Persona) -> None:
    """Resumes a persona's newest story here, or begins one. The current story is kept."""
    database, channel = table.services.database, table.place.channel
    if not (table.card and table.card.id == persona.id):
        stories = await database.run(ledger.in_channel, channel)
        if own := [story.id for story in stories if story.lead == persona.id]:
            await table.resume_story(own[-1])
        else:
            await table.begin_story()
    await use(table, persona)


async def _introduce(table: Table, persona: Persona, user: str) -> None:
    lead = LeadChosen(persona=persona.id, name=persona.name)
    await table.read_worlds(persona)
    scene = table.scene(persona)
    if not persona.greetings:
        await table.record(lead)
        return
    greeting = await greetings.prepared(table, scene, 0, user)
    letter = await greetings.laid_out(table, scene, greeting, again=False, user=user)
    await table.record(lead, greeting, letters=[letter])
