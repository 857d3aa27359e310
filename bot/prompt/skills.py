"""Bringing skills into a story: by their triggers, or when the model asks."""

from pydantic import JsonValue

from bot.i18n import Text
from bot.library.skills import Skill
from bot.llm.model import Tool
from bot.prompt.scene import Scene
from bot.prompt.tools import Lookup
from bot.text import patterns, tokens
from bot.text.schemas import object_of, string
from bot.text.words import fold

_LIST = Tool(
    "list_skills",
    "Search the guides that you can load. An empty query lists all.",
    object_of("query", query=string()),
)
_MOST_NAMED = 12


def in_play(scene: Scene) -> list[Skill]:
    """Those loaded earlier on this branch, and then those that this turn's messages trigger."""
    by_name = {skill.id: skill for skill in scene.skills}
    loaded = [by_name.pop(name) for name in dict.fromkeys(scene.props.skills) if name in by_name]
    searcher, talk = patterns.Searcher(), "\n".join(said.text for said in scene.asked)
    return loaded + [
        skill
        for skill in by_name.values()
        if any(searcher.finds(trigger, talk) for trigger in skill.triggers)
    ]


def lookups(scene: Scene, loaded: list[str]) -> list[Lookup]:
    """What the model loads is added to `loaded`."""
    if not scene.skills:
        return []

    def words(key: str, **arguments: object) -> str:
        return Text(f"prompt.{key}", **arguments).render(scene.persona.language)

    async def search(arguments: dict[str, JsonValue], room: int) -> str:
        terms = fold(str(arguments.get("query") or "")).split()
        lines = [f"- {skill.id}: {skill.description}" for skill in scene.skills]
        found = [line for line in lines if any(term in fold(line) for term in terms)]
        return tokens.clip("\n".join(found or lines), room)

    async def load(arguments: dict[str, JsonValue], room: int) -> str:
        wanted = fold(str(arguments.get("name")))
        if not (skill := next((s for s in scene.skills if fold(s.id) == wanted), None)):
            return words("no_skill", skills=await search({}, room))
        loaded.append(skill.id)
        return words("skill", name=skill.id, text=tokens.clip(skill.body, room))

    names = ", ".join(skill.id for skill in scene.skills[:_MOST_NAMED])
    more = ", …" * (len(scene.skills) > _MOST_NAMED)
    about = f"Read a guide before you reply, when the scene calls for it: {names}{more}"
    tool = Tool("load_skill", about, object_of("name", name=string()))
    return [Lookup(tool, load), Lookup(_LIST, search)]
