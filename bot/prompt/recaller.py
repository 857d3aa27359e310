"""A persona's searches of her past, and their results as she reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from bot.i18n import Text, UserError, render
from bot.llm.model import Tool
from bot.prompt import game_master
from bot.prompt.scene import Scene
from bot.prompt.scripting import Scripting
from bot.prompt.tools import Lookup
from bot.recall import terms
from bot.recall.excerpt import weightiest_part
from bot.recall.query import LONGEST_QUESTION, Hit, Query
from bot.recall.service import Recall
from bot.story.roster import plain_name
from bot.text import tokens
from bot.text.schemas import INTEGER, list_of, object_of, string

LEAST_TOKENS, _MOST_TOKENS = 60, 300  # For one hit.
_MOST_ENTITIES, _LONGEST_ENTITY, _WIDEST_RADIUS = 8, 60, 10

RECALL_MEMORY = Tool(
    "recall_memory",
    "Search what you witnessed before the conversation above. Use it when the past matters and"
    " your notes do not have it.",
    object_of(
        "entities question",
        entities=list_of(string())
        | {
            "minItems": 2,
            "maxItems": _MOST_ENTITIES,
            "description": "Names, places, things and synonyms, as they would have been said.",
        },
        question=string("The whole question, with any date."),
    ),
)
RECALL_AROUND = Tool(
    "recall_around",
    "Read the messages before and after something that was recalled.",
    object_of(
        "ref",
        ref=string("The code in brackets before it."),
        radius=INTEGER | {"minimum": 1, "maximum": _WIDEST_RADIUS},
    ),
)


class _Call(BaseModel):
    """Looser than the schemas: a call that can be understood is answered."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)
    entities: list[str] | str = Field(default_factory=list)
    question: str = ""
    ref: str = ""
    radius: int = 3


@dataclass(frozen=True)
class Recaller:
    recall: Recall
    scene: Scene
    query: Query

    def lookups(self) -> list[Lookup]:
        return [Lookup(RECALL_MEMORY, self._search), Lookup(RECALL_AROUND, self._read_around)]

    def lines(self, hits: Sequence[Hit], about: str, room: int) -> list[str]:
        """The first hits that fit, in the order in which they happened."""
        hits, kept = hits[: max(0, room // LEAST_TOKENS)], []
        weights = terms.of_question(about) if hits else {}
        scripting = Scripting(self.scene) if hits and self.scene.scripts else None
        for number, hit in enumerate(hits):
            label, found = self._label(hit), hit.document
            whole = found.text
            if scripting and found.kind == "message":
                whole = scripting.recalled(found.subject, whole)
            share = min(_MOST_TOKENS, room // (len(hits) - number)) - tokens.estimate(label) - 1
            if text := weightiest_part(whole, weights, share):
                kept.append((hit.at, hit.seq, label + game_master.unmarked(text)))
                room -= tokens.estimate(label + text) + 1
        return [line for *_, line in sorted(kept)]

    async def _search(self, arguments: dict[str, JsonValue], room: int) -> str:
        call = _understood(arguments)
        given = [call.entities] if isinstance(call.entities, str) else call.entities
        entities = tuple(entity[:_LONGEST_ENTITY] for entity in given if entity)[:_MOST_ENTITIES]
        asked = replace(
            self.query, question=call.question[: LONGEST_QUESTION // 2], entities=entities
        )
        if not asked.words.strip():
            return self._page([Text("recall.bad_search")], room)
        try:
            found = await self.recall.search(asked)
        except UserError:
            return self._page([Text("recall.unavailable")], room)
        page: list[object] = [*found.notes]
        stages = {"all": found.hits, "related": found.related}
        for stage, hits in stages.items():
            if hits:
                page.append(Text(f"recall.found_{stage}"))
                left = room - tokens.estimate(render(page, self.scene.persona.language)) - 1
                share = left * 2 // 3 if stage == "all" and found.related else left
                page += self.lines(hits, asked.words, share)
        return self._page(page if any(stages.values()) else [*page, Text("recall.forgotten")], room)

    async def _read_around(self, arguments: dict[str, JsonValue], room: int) -> str:
        call = _understood(arguments)
        reference, radius = call.ref.strip("[]# "), min(max(call.radius, 1), _WIDEST_RADIUS)
        try:
            engine = await self.recall.engine()
            hits = await engine.around(self.query, reference, radius)
        except UserError:
            return self._page([Text("recall.unavailable")], room)
        return self._page([*self.lines(hits, "", room)] or [Text("recall.bad_reference")], room)

    def _page(self, lines: list[object], room: int) -> str:
        return tokens.clip(render(lines, self.scene.persona.language), room)

    def _label(self, hit: Hit) -> str:
        """What stands before a hit's text."""
        found, members = hit.document, self.scene.view.roster.members
        who: object = Text(f"recall.{found.kind}")
        if found.is_narration:
            who = game_master.MARK
        elif found.kind == "message":
            known = members.get(found.subject)
            who = known.label if known else plain_name(found.speaker)
        where: object = ""
        if hit.source.id != self.query.story:
            where = Text("recall.elsewhere", title=plain_name(hit.story_name))
        label = Text(
            "recall.label", ref=hit.reference, day=hit.day(self.recall.zone), where=where, who=who
        )
        return label.render(self.scene.persona.language)


def _understood(arguments: dict[str, JsonValue]) -> _Call:
    try:
        return _Call.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError:
        return _Call()
