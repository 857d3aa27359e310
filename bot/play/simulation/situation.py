"""All that a tick starts from, fixed while the table is open."""

import asyncio
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from bot.i18n import Language
from bot.library.persona import Persona
from bot.library.world import World
from bot.options import Options
from bot.play.table import Table
from bot.prompt import game_master
from bot.prompt.style import chosen_style
from bot.storage.ledger import new_id
from bot.story import media
from bot.story.accounts import is_cue, is_narration
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.rolls import Throw
from bot.story.simulation.guard import Secret, secrets_of
from bot.story.simulation.records import CLOCK, NARRATOR, Roll, Setting
from bot.story.simulation.running import Simulation
from bot.story.state import State
from bot.story.view import Line, Props, View
from bot.text.words import is_chinese

_MOST_HISTORY = 200


@dataclass(frozen=True)
class Situation:
    story_id: str
    simulation: Simulation
    state: State
    names: dict[str, str]  # Of the players' characters, by player.
    descriptions: dict[str, str]
    actions: dict[str, Said]  # By entry id.
    history: list[tuple[str, str]]  # What the whole table has read, newest first.
    messages: int
    worlds: list[World]
    narrator: Persona
    props: Props
    direction: str
    seed: str
    rolls: tuple[Throw, ...] = ()  # The players' own, since the last tick.
    thrown: tuple[Roll, ...] = ()  # The checks of the tries that this tick replaces.
    options: Options | None = None

    @property
    def setting(self) -> Setting:
        assert self.simulation.setting
        return self.simulation.setting

    @cached_property
    def secrets(self) -> list[Secret]:
        return secrets_of(self.simulation)

    @cached_property
    def language(self) -> Language:
        """The scenario's, which need not be the server's."""
        souls = (subject.soul for subject in self.simulation.subjects.values())
        return "zh" if is_chinese(" ".join((self.setting.scene, *souls))) else "en"

    @property
    def style(self) -> str:
        """Gives the channel's choices first, so that it is the scenario's that are cut to fit."""
        chosen = chosen_style(self.options, self.language) if self.options else ""
        return f"{chosen}\n\n{self.setting.style}\n\n{self.setting.style_memory}".lstrip()

    @cached_property
    def deeds(self) -> dict[str, str]:
        """What each player typed."""
        typed: dict[str, list[str]] = {}
        for said in self.actions.values():
            typed.setdefault(said.speaker, []).append(_as_read(said))
        return {speaker: "\n".join(texts) for speaker, texts in typed.items()}


def _as_read(body: Said | Replied) -> str:
    return game_master.unmarked(media.described(body.text, body.media))


def deleted_in(view: View) -> set[str]:
    return {entry_id for entry_id, edit in view.edits.items() if not edit.text}


async def situation_of(
    table: Table, view: View, answering: list[Line], direction: str, thrown: tuple[Roll, ...] = ()
) -> Situation:
    simulation, label = view.simulation, view.roster.label
    assert simulation.setting
    asked = {line.entry.id for line in answering} | set(view.waiting)
    told = [
        view.heard(line)
        for line in view.history[: -_MOST_HISTORY - 1 : -1]
        if is_open(line.entry.audience) and line.entry.id not in asked
    ]
    actions = {w.entry.id: said for w in answering if isinstance(said := view.heard(w), Said)}
    talk = list(takewhile(lambda body: isinstance(body, Said), told))
    posts = [*reversed(talk), *actions.values()]
    world_ids = dict.fromkeys((simulation.setting.world, *view.worlds))
    worlds = await asyncio.to_thread(list, map(table.library.world, world_ids))  # Slow at first.
    speakers = (*simulation.players, *(said.speaker for said in actions.values()))
    return Situation(
        story_id=table.current.id,
        simulation=simulation.without(deleted_in(view)),
        state=view.books.state.copy(),
        names={speaker: label(speaker) for speaker in speakers if speaker != CLOCK},
        descriptions={speaker: own.description for speaker, own in view.characters.items()},
        actions={key: said for key, said in actions.items() if said.text and said.speaker != CLOCK},
        history=[
            (
                game_master.label_of(view, body, table.language)
                if isinstance(body, Said)
                else body.name,
                _as_read(body),
            )
            for body in told
            if body.text and not is_cue(body)
            if not isinstance(body, Said) or body.addressed or is_narration(body)
        ],
        messages=view.messages,
        worlds=list(filter(None, worlds)),
        narrator=table.persona(NARRATOR),
        props=view.props_of(NARRATOR),
        direction=direction,
        seed=new_id(),
        rolls=tuple(roll for said in posts if said.text for roll in said.rolls),
        thrown=thrown,
        options=table.options,
    )
