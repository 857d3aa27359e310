"""Starting a simulation, and bringing subjects and players into it."""

from collections.abc import Iterable
from itertools import count

from bot import clock
from bot.i18n import Text, UserError
from bot.library import scenario
from bot.library.persona import Persona
from bot.library.problems import Problem
from bot.library.world import World
from bot.play.simulation.recording import PRIVATE, Recording
from bot.play.table import Table
from bot.prompt.placeholders import macros_for
from bot.prompt.system_prompt import paragraphs
from bot.story.audience import is_open
from bot.story.entries import Introduced, LeadChosen, Replied, Said
from bot.story.roster import plain_name
from bot.story.simulation.records import NARRATOR, PLAYERS, Seated, Staged, Subject, Switched
from bot.text.clean import one_line
from bot.text.words import fold, is_chinese, slug

_NEEDS = ("player", "npc", "place", "opening", "danger")


def read(world: World | None, problems: list[Problem]) -> Staged:
    """A world's starting point. It reads files, so call it on another thread."""
    if world is None:
        return Staged()
    data = scenario.read_scenario(world.file.parent, problems)
    data["setting"] |= {"world": world.id, "title": world.name}
    return Staged.model_validate(data)


def missing_from(staged: Staged) -> list[str]:
    """Of the five things that the smallest scene has."""
    setting, subjects = staged.setting, staged.subjects
    has = (
        any(subject.played for subject in subjects),
        any(not subject.played for subject in subjects),
        setting and setting.scene,
        opening_of(staged),
        (setting and setting.context) or any(subject.secrets for subject in subjects),
    )
    return [need for need, found in zip(_NEEDS, has, strict=True) if not found]


def opening_of(staged: Staged) -> str:
    """The last prose, so that an exported run goes on where it stopped."""
    return next((tick.prose for tick in reversed(staged.past) if tick.prose), "")


async def start(table: Table, staged: Staged) -> None:
    if not table.story:
        await table.begin_story()
    assert table.story
    table.turns.interrupt()
    opening = opening_of(staged)
    language = ("zh" if is_chinese(opening) else "en") if opening else table.language
    name = Text("sim.narrator").render(language)
    recording, present, letters = Recording(table), table.story.view.cast.audience, []
    if not table.story.view.lead:
        recording.add(LeadChosen(persona=NARRATOR, name=name), present)
    recording.add(staged.model_copy(update={"narrator": name}), PRIVATE)
    recording.add(Switched(running=True), present)
    if opening:
        recording.add(Replied(persona=NARRATOR, name=name, text=opening), present)
        letters.append(table.letter(Persona(NARRATOR, name, language), opening))
    await recording.save(letters)
    await table.set_active(True)


async def add_persona(table: Table, persona: Persona) -> Subject:
    """From her card alone: her lorebook is the author's knowledge, not hers."""
    simulation = table.current.view.simulation
    if any(subject.source == f"personas/{persona.id}" for subject in simulation.subjects.values()):
        raise UserError("sim.already_subject", name=persona.name)
    _check_room(table)
    stranger = Text("sim.stranger").render(persona.language)
    expand = macros_for(table.scene(persona), clock.moment(), stranger).render
    card = (persona.prompt, persona.personality, ", ".join(persona.traits))
    subject = Subject(
        id=_free_id(persona.id, simulation.subjects),
        name=persona.name,
        kind="npc",
        source=f"personas/{persona.id}",
        description=expand(persona.description),
        soul=paragraphs(*map(expand, card)) or expand(persona.description or persona.name),
    )
    await table.record(Staged(subjects=(subject,)), audience=PRIVATE)
    return subject


async def seat(table: Table, speaker: str, account_name: str, wanted: str = "") -> Subject:
    """Their own subject again, the role they want, or the first that is free.

    One who has named a character of their own, or finds no role free, plays that character.
    """
    view = table.current.view
    simulation, own = view.simulation, view.characters.get(speaker)
    role, free = simulation.role_of(speaker), simulation.free_roles
    if wanted:
        free += simulation.vacant_roles
        if (found := simulation.find(wanted)) is None or found not in (role, *free):
            raise UserError("sim.no_such_role", roles=tuple(r.id for r in free) or "—")
        role = found
    elif not (role or (own and own.name)):
        role = next(iter(free), None)
    if role is None:
        name = (own and own.name) or plain_name(account_name)
        role = Subject(
            id=_free_id(name, simulation.subjects), name=name, played=True, kind="player"
        )
    recording = Recording(table)
    if role.id not in simulation.subjects:
        recording.add(Staged(subjects=(role,)), PRIVATE)
    recording.add(Seated(speaker=speaker, subject=role.id), view.cast.audience)
    if role != simulation.role_of(speaker):
        own = own or Introduced(speaker=speaker, account_name=one_line(account_name))
        recording.add(own.model_copy(update={"name": role.name}), view.cast.audience)
    await recording.save()
    return role


async def seat_newcomers(table: Table) -> None:
    """To act is to join."""
    for line in table.current.view.asking:
        if isinstance(said := line.body, Said) and is_open(line.entry.audience):
            player = table.current.view.simulation.players.get(said.speaker)
            if not (player and player.present):
                await seat(table, said.speaker, said.name)


def _check_room(table: Table) -> None:
    if len(table.current.view.simulation.actors) >= scenario.MAX_SUBJECTS:
        raise UserError("sim.full", most=scenario.MAX_SUBJECTS)


def _free_id(name: str, taken: Iterable[str]) -> str:
    stem, used = slug(name) or "subject", {PLAYERS, *map(fold, taken)}
    ids = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(each for each in ids if each not in used)
