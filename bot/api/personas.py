"""A persona as it plays in one channel: its names, format, skills, prompts and state."""

from dataclasses import dataclass

from pydantic import JsonValue

from bot.api import reading_rights
from bot.api.cast import member
from bot.api.operations import Operations
from bot.library.persona import OutputFormat
from bot.play.read_only import ReadOnlyTable
from bot.play.turns import prompting
from bot.prompt.material import previous_output
from bot.prompt.scene import Scene
from bot.prompt.system_prompt import paragraphs


@dataclass(frozen=True)
class Profile:
    """Has the card's choices, as the channel's settings leave them."""

    id: str
    name: str
    nicknames: tuple[str, ...]
    output_format: OutputFormat | None
    renders_json: bool  # Players are shown the whole object, and not only its reply.
    skills: tuple[str, ...]
    time_injection: bool
    state_persistence: bool


@dataclass(frozen=True)
class Prompts:
    system: str  # It stays the same from turn to turn.
    volatile: str  # The time, the speakers, the facts and the lore of the next turn.


class Personas(Operations):
    """Each operation takes one of the cast, by id or name. By default it is the lead."""

    async def profile(self, persona: str = "") -> Profile:
        async with self._as_anyone() as table:
            scene = _scene(table, persona)
            return Profile(
                scene.persona.id,
                scene.persona.name,
                scene.persona.nicknames,
                scene.output_format,
                scene.options.client_side_json_rendering,
                tuple(skill.id for skill in scene.skills),
                scene.options.time_injection,
                scene.options.state_persistence,
            )

    async def prompts(self, persona: str = "") -> Prompts:
        """Gives what the persona would be told now, without its history."""
        async with self._as_moderator() as table:
            reading_rights.check(table, reading_rights.files_in_play(table))
            prompt = (await prompting.begin(table, _scene(table, persona))).prompt()
        notes = (section.text for section in prompt.sections if section.where == "notes")
        return Prompts(prompt.messages[0].content, paragraphs(*notes))

    async def state(self, persona: str = "") -> dict[str, JsonValue]:
        """Gives the `outputFormat` fields that the persona carries into its next reply."""
        async with self._as_moderator() as table:
            return previous_output(_scene(table, persona))


def _scene(table: ReadOnlyTable, persona: str) -> Scene:
    return table.scene(member(table, persona) if persona else None)
