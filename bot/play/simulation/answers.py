"""What the leader and the actors answer with, and the schemas that ask for it."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, JsonValue, ValidationError, WrapValidator

from bot.llm.model import Tool
from bot.story.proposal import DOMAINS, SIMULATED_DOMAINS, Proposed
from bot.story.simulation.records import PLAYERS
from bot.text.clean import clean, one_line
from bot.text.schemas import FLAG, INTEGER, Schema, list_of, number, object_of, string

_LONGEST_TEXT = 6000
_MOST_ITEMS = 20


def _prose(value: object) -> str:
    """Models give a list where one text was asked for."""
    parts = value if isinstance(value, list) else [value]
    text = "\n".join(str(part) for part in parts if isinstance(part, str | int | float))
    return clean(text).strip()[:_LONGEST_TEXT]


def _sound_items(value: object, validate: Any) -> tuple[Any, ...]:
    """One bad item does not cost the tick."""
    kept: list[Any] = []
    for item in (value if isinstance(value, list) else [value])[:_MOST_ITEMS]:
        try:
            kept += validate([item])
        except ValidationError:
            continue
    return tuple(kept)


Words = Annotated[str, BeforeValidator(_prose)]
Line = Annotated[str, BeforeValidator(lambda value: one_line(_prose(value)))]
_Lenient = WrapValidator(_sound_items)


class Packet(Proposed):
    subject: Line
    perceives: Words
    offstage: bool = False
    present: Annotated[tuple[Line, ...], _Lenient] = ()


class Check(Proposed):
    attempt: Line
    dice: Line = "1d20"  # Where the leader names none.
    target: int
    player: Line = ""
    if_made: Annotated[tuple[Packet, ...], _Lenient] = ()
    if_missed: Annotated[tuple[Packet, ...], _Lenient] = ()


class Disclosure(Proposed):
    secret: Line
    to: Line = PLAYERS


class Plan(Proposed):
    happens: Words = ""
    just_talk: bool = False
    packets: Annotated[tuple[Packet, ...], _Lenient] = ()
    checks: Annotated[tuple[Check, ...], _Lenient] = ()
    reveals: Annotated[tuple[Disclosure, ...], _Lenient] = ()


class Opinion(Proposed):
    topic: Line
    view: Words


class Act(Proposed):
    does: Words = ""
    says: Words = ""
    thinks: Words = ""
    attempts: bool = False
    mind: Words = ""
    remember: Annotated[tuple[Opinion, ...], _Lenient] = ()


class Ruling(Proposed):
    checks: Annotated[tuple[Check, ...], _Lenient] = ()
    ruling: Words = ""
    brief: Words = ""
    title: Line = ""
    time: Line = ""
    scene: Words = ""
    note: Words = ""
    witnessed: Annotated[tuple[Packet, ...], _Lenient] = ()
    reveals: Annotated[tuple[Disclosure, ...], _Lenient] = ()
    changes: Annotated[tuple[dict[str, JsonValue], ...], _Lenient] = ()


class Sketch(Proposed):
    """The smallest scene."""

    title: Line
    place: Words
    player_name: Line
    player_soul: Words
    npc_name: Line
    npc_soul: Words
    npc_secret: Words
    danger: Words
    opening: Words


class Tools:
    """A small model gets fewer fields, each of a bounded length, or it would never finish."""

    def __init__(self, small: bool) -> None:
        self._small = small

    def plan(self, actors: Sequence[str]) -> Tool:
        packets = self._packets(actors, present=list_of(_TEXT), offstage=FLAG)
        outcomes = dict.fromkeys(("ifMade", "ifMissed"), _list_of_texts("subject perceives"))
        return self._tool(
            "plan_tick",
            {"happens": self._text(), "packets": packets},
            checks=_checks(player=_TEXT, **outcomes),
            reveals=_REVEALS,
            justTalk=FLAG,
        )

    def act(self) -> Tool:
        opinions = _list_of_texts("topic view")
        needed = {name: self._text() for name in ("thinks", "does", "says")}
        return self._tool("act", needed, attempts=FLAG, mind=_TEXT, remember=opinions)

    def ruling(self, subjects: Sequence[str], may_roll: bool) -> Tool:
        return self._tool(
            "rule_tick",
            {"ruling": self._text(240), "brief": self._text(240)},
            **dict.fromkeys(("title", "time", "scene", "note"), _TEXT),
            witnessed=self._packets(subjects),
            reveals=_REVEALS,
            changes=_CHANGES,
            **({"checks": _checks()} if may_roll else {}),
        )

    def sketch(self) -> Tool:
        fields = Sketch.model_fields.items()
        sizes = {str(f.alias): 30 if n.endswith(("name", "title")) else 160 for n, f in fields}
        return self._tool("sketch_scene", {name: self._text(size) for name, size in sizes.items()})

    def _tool(self, name: str, needed: Schema, **optional: Schema) -> Tool:
        properties = needed if self._small else needed | optional
        return Tool(name, "Give your answer.", object_of(" ".join(needed), **properties))

    def _text(self, most: int = 160) -> Schema:
        return _TEXT | {"minLength": 3, "maxLength": most} if self._small else _TEXT

    def _packets(self, subjects: Sequence[str], **optional: Schema) -> Schema:
        needed = {"subject": string("", *subjects), "perceives": self._text()}
        if self._small:
            how_many = {"minItems": min(len(subjects), 1), "maxItems": 2}
            return list_of(object_of("subject perceives", **needed)) | how_many
        return list_of(object_of("subject perceives", **needed, **optional))


def _list_of_texts(names: str) -> Schema:
    return list_of(object_of(names, **dict.fromkeys(names.split(), _TEXT)))


def _checks(**optional: Schema) -> Schema:
    needed = {"attempt": _TEXT, "dice": _TEXT, "target": INTEGER}
    return list_of(object_of("attempt dice target", **needed, **optional))


_TEXT = string()
_REVEALS = _list_of_texts("secret to")
_CHANGES = list_of(
    object_of(
        "subject op domain quote",
        subject=_TEXT,
        op=string("", "add", "replace", "remove"),
        domain=string("", *DOMAINS, *SIMULATED_DOMAINS),
        quote=_TEXT,
        field=_TEXT,
        value=_TEXT,
        to=_TEXT,
        confidence=number(),
        hidden=FLAG,
    )
)
