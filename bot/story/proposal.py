"""What a model may propose for a turn, and the tool that it proposes it with."""

import copy
import json
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    model_validator,
)
from pydantic.alias_generators import to_camel

from bot.story.records import Durability, Operation
from bot.story.wounds import CAUSES
from bot.text.clean import clean
from bot.text.schemas import Schema, list_of, number, object_of, string
from bot.text.words import fold, fold_key

TOOL_NAME = "roleplay_finalize_turn"
LISTS = ("events", "stateChanges", "memories", "uncertainties", "lore")
MAX_ITEMS = 20
MAX_VALUE_CHARACTERS = 1000
MAX_VALUE_DEPTH = 4
DOMAINS = (
    "appearance",
    "location",
    "inventory",
    "conditions",
    "goals",
    "questFlags",
    "relationship",
    "knowledge",
)
SIMULATED_DOMAINS = ("mind", "entity")  # For a simulation's subjects, and for its entities.
_LIST_BY_KEY = {fold_key(name): name for name in LISTS}
_OPERATIONS = {"set": "replace", "update": "replace", "gain": "add"}
_OPERATIONS |= dict.fromkeys(("delete", "subtract", "spend", "pay", "give", "transfer"), "remove")


def _depth(value: JsonValue) -> int:
    inner = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    )
    return 0 if inner is None else 1 + max(map(_depth, inner), default=0)


def _bounded(value: JsonValue) -> JsonValue:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    text.encode()  # Refuses a broken surrogate, which could not be stored.
    if len(text) > MAX_VALUE_CHARACTERS or _depth(value) > MAX_VALUE_DEPTH:
        raise ValueError("too large")
    return value


def unwrapped(data: Any) -> Any:
    """Reads a list or an object that a model has written as a string of JSON."""
    if isinstance(data, str) and data.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(data, strict=False)
    return data


def lists_of(proposal: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """Gives those of the lists that it has, however their names are spelled or wrapped."""
    found: dict[str, JsonValue] = {}
    for key, value in proposal.items():
        if name := _LIST_BY_KEY.get(fold_key(key)):
            items = unwrapped(value)
            found[name] = [items] if items and isinstance(items, dict) else items
    return found


def _listed(names: object) -> object:
    if isinstance(names := unwrapped(names), str):
        return list(filter(None, map(str.strip, re.split("[,，、]", names))))
    return names


def _quoted(evidence: object) -> object:
    """A quote may come alone, and without its source."""
    quotes = items if isinstance(items := unwrapped(evidence), list) else [items]
    return [{"quote": each} if isinstance(each, str) else each for each in quotes]


def _operation(word: object) -> object:
    return _OPERATIONS.get(fold(word), fold(word)) if isinstance(word, str) else word


def _cause(given: object) -> str:
    """A model that must fill every field has many words for "it does not"."""
    word = fold(str(given))
    return word if word in (*CAUSES, "temporary", "true") else ""


Value = Annotated[JsonValue, AfterValidator(_bounded)]
Name = Annotated[str, StringConstraints(max_length=80), AfterValidator(clean)]
Sentence = Annotated[str, StringConstraints(max_length=1000), AfterValidator(clean)]
Summary = Annotated[str, StringConstraints(max_length=1000, pattern=r"\S"), AfterValidator(clean)]
Names = Annotated[list[Name], Field(max_length=20), BeforeValidator(_listed)]
Score = Annotated[float, Field(ge=0, le=1)]
Op = Annotated[Operation, BeforeValidator(_operation)]


class Proposed(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Quote(Proposed):
    source: Name = ""  # Only a hint: the quote is looked for in all of the turn.
    quote: Annotated[str, StringConstraints(max_length=2000)]


Quotes = Annotated[list[Quote], Field(max_length=10), BeforeValidator(_quoted)]


class Backed(Proposed):
    """An item with its evidence, which is one `quote` or a list of them under `evidence`."""

    evidence: Quotes = Field(default_factory=list)
    quote: Quotes = Field(default_factory=list)

    @property
    def quotes(self) -> list[Quote]:
        return [*self.quote, *self.evidence]

    @model_validator(mode="before")
    @classmethod
    def _in_our_spelling(cls, data: Any) -> Any:
        if not isinstance(data := unwrapped(data), dict):
            return data
        spelled = {to_camel(key) if "_" in key else key: item for key, item in data.items()}
        return {key: item for key, item in spelled.items() if item is not None}


class EventFields(Proposed):
    kind: Name = "event"
    summary: Summary
    participants: Names = Field(default_factory=list)
    observed_by: Names = Field(default_factory=list)
    importance: Score = 0.5


class ProposedEvent(EventFields, Backed):
    ref: Name = ""
    confidence: Score = 1.0


class ChangeFields(Proposed):
    subject: Name = ""
    op: Op = "replace"
    value: Value = None
    before: Value = Field(None, alias="from")
    durability: Durability = "persistent"
    reason: Sentence = ""
    observed_by: Names = Field(default_factory=list)


class Target(Proposed):
    domain: Name
    field: Name = ""

    @property
    def path(self) -> list[str]:
        return [self.domain, *(self.field.split(".") if self.field else ())]

    @model_validator(mode="before")
    @classmethod
    def _from_a_path(cls, data: Any) -> Any:
        if not isinstance(data := unwrapped(data), str):
            return data
        dotted = data.strip("/").replace("/", ".") if data.startswith("/") else data
        domain, _, field = dotted.partition(".")
        return {"domain": domain, "field": field}


class ProposedChange(ChangeFields, Backed):
    target: Target = Field(validation_alias=AliasChoices("path", "target"))
    to: Name = ""  # Who receives what the subject gives up.
    wears_off: Annotated[str, BeforeValidator(_cause)] = ""  # Why it is temporary.
    confidence: Score = 1.0

    @model_validator(mode="before")
    @classmethod
    def _subject_out_of_the_target(cls, data: Any) -> Any:
        """Small models name the subject beside the field, and it would then be the persona."""
        if not isinstance(data := unwrapped(data), dict) or data.get("subject"):
            return data
        target = unwrapped(data.get("target") or data.get("path"))
        subject = isinstance(target, dict) and target.get("subject")
        return data | {"subject": subject} if subject else data


class MemoryFields(Proposed):
    summary: Summary
    retrieval_keys: Names = Field(default_factory=list)


class ProposedMemory(MemoryFields, Backed):
    event_ref: Name = ""
    owner: Name = ""  # A minor character, in place of its narrator.


class ProposedLore(Backed):
    name: Name = Field("", validation_alias=AliasChoices("name", "title"))
    keys: Names = Field([], validation_alias=AliasChoices("keys", "aliases", "keywords"))
    text: Summary = Field(
        validation_alias=AliasChoices("text", "summary", "content", "description")
    )
    observed_by: Names = Field(default_factory=list)


class Uncertainty(Proposed):
    summary: Summary


_QUOTE = string("a short phrase copied from this turn's posts or reply")
_OBSERVERS = list_of(string()) | {"description": "only for a secret: all who know it"}
_EXAMPLE = {
    "events": [{"summary": "Lin swore to return by dawn.", "quote": "back by dawn"}],
    "stateChanges": [
        {
            "subject": "Lin",
            "op": "remove",
            "path": "inventory.gold",
            "value": "3",
            "to": "Ann",
            "quote": "pays three gold",
        }
    ],
}
DESCRIPTION = (
    "Record what will still matter ten scenes on: promises, lies, clues, wounds, moves, things"
    " changing hands. Not moods, gestures or what is already recorded. Most turns have 0-2 items."
    " Be brief, in the story's language; omit optional fields. Players read all but memories, your"
    " own goals and knowledge, and items with observedBy. Example: "
    + json.dumps(_EXAMPLE, separators=(",", ":"))
)
SCHEMA = object_of(
    "events stateChanges",
    events=list_of(
        object_of(
            "summary quote",
            summary=string("what happened, in a short sentence"),
            quote=_QUOTE,
            observedBy=_OBSERVERS,
            importance=number("0.9 for a turning point"),
        )
    ),
    stateChanges=list_of(
        object_of(
            "subject op path quote",
            subject=string("you, a player or a cast member, by name"),
            op=string(
                "add/remove: a thing or an amount. replace: sets", "add", "replace", "remove"
            ),
            path=string(
                "location, or domain.name: inventory.rope, conditions.arm, appearance.hair,"
                " goals.x, questFlags.x, knowledge.x (what the subject learnt),"
                " relationship.Lin.trust (-5 to 5). Reuse the state's names"
            ),
            value=string("the amount or a few words; omit for a plain thing"),
            to=string("who gets what is removed"),
            quote=_QUOTE,
            wearsOff=string("only if it will pass", *CAUSES),
            observedBy=_OBSERVERS,
            confidence=number("0.6 if unsure"),
        )
    ),
    memories=list_of(
        object_of(
            "summary quote",
            summary=string("your private thought, if no event says it"),
            quote=_QUOTE,
        )
    ),
)
_LORE = list_of(
    object_of(
        "name text quote",
        name=string("using one again replaces its text, so keep what still holds"),
        keys=list_of(string()) | {"description": "its other names"},
        text=string("a new, lasting truth about a place, people or custom. Rare"),
        quote=_QUOTE,
        observedBy=_OBSERVERS,
    )
)


def schema_for(narrates: bool, grows_lore: bool) -> Schema:
    """Only a persona who can use minor characters or lore pays for the words about them."""
    schema = copy.deepcopy(SCHEMA)
    lists = schema["properties"]
    if narrates:
        lists["stateChanges"]["items"]["properties"]["subject"] = string(
            "anyone, by name, also a person or monster that you invent (Goblin 1, Goblin 2)."
            " Give a new one its appearance, and a foe its conditions.hp, as 7/7"
        )
        lists["memories"]["items"]["properties"]["owner"] = string("a character that you play")
    if grows_lore:
        lists["lore"] = _LORE
    return schema
