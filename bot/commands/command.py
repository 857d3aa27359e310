"""Declaring a command once, for every platform, the help and the reference page."""

import enum
import typing
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, InstanceOf

from bot.api.channel import Channel
from bot.chat import Action, Embed, File, Person, Upload
from bot.i18n import Language, Text
from bot.library.catalog import Library
from bot.play.read_only import ReadOnlyTable
from bot.play.stage import Stage
from bot.text.words import fold

_MOST_SUGGESTIONS = 25  # Discord shows no more.


class Who(enum.Enum):
    ANYONE = "anyone"
    PLAYER = "player"  # Of the last turn; the handler checks, with `own_turn`.
    MODERATOR = "moderator"


class Visibility(enum.Enum):
    PUBLIC = enum.auto()
    QUIET = enum.auto()  # For the caller alone, where a platform can do that in the channel.
    SECRET = enum.auto()  # For the caller alone, or not at all.


def secret_if(is_secret: bool) -> Visibility | None:
    """Gives an answer's visibility, where None leaves it to the command."""
    return Visibility.SECRET if is_secret else None


Attachment = InstanceOf[Upload] | str  # What was typed, where no file came with the command.
Enclosure = InstanceOf[Upload] | None  # A file that the command can do without.


class Arguments(BaseModel):
    """Fields in the order they are typed. The last takes the rest of a text command, as it is."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Context:
    stage: Stage
    table: ReadOnlyTable  # For wording and completions. Everything else goes through `channel`.
    person: Person
    language: Language
    typed: bool = False  # As one line, so the arguments were told apart only by spaces.

    @cached_property
    def channel(self) -> Channel:
        return Channel(self.stage, self.table.place, self.person, self.language)

    @property
    def library(self) -> Library:
        return self.table.library


@dataclass(frozen=True)
class FormField:
    name: str
    label: str
    text: str
    required: bool


@dataclass(frozen=True)
class Form:
    """Submitting it runs `command` with the fields as its JSON argument."""

    title: str
    command: str
    fields: tuple[FormField, ...]


@dataclass(frozen=True)
class Answer:
    text: object  # Whatever `i18n.render` takes.
    document: str = ""  # Shown verbatim, after the text.
    actions: tuple[Action, ...] = ()
    form: Form | None = None  # Shown instead of the text, where the platform can.
    routine: bool = False  # Not worth saying in answer to a button.
    visibility: Visibility | None = None  # Instead of the command's.
    prose: str = ""  # A persona's words, shown after the text as replies are.
    file: File | None = None
    wants_file: bool = False  # The caller's next file is for this command.
    afterwards: Callable[[bool], Awaitable[None]] | None = None  # Told whether it was sent.
    embeds: tuple[Embed, ...] = ()  # Shown instead of the text, where the platform can.


Later = Callable[[], Awaitable[Answer]]  # Slow work, which runs once the table is free again.


@dataclass(frozen=True)
class Suggestion:
    value: str
    label: str = ""


@dataclass(frozen=True)
class Suggest:
    """Marks an argument that can be completed, given the arguments before it.

    The source is called on another thread, with the table open.
    """

    source: Callable[[Context, Mapping[str, str]], Iterable[Suggestion]]


@dataclass(frozen=True)
class Worded:
    """Marks an argument that the help knows by another key than its name."""

    key: str


@dataclass(frozen=True)
class Untyped:
    """Marks an argument that a menu offers, and that takes none of a typed line's words."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: type
    required: bool
    choices: tuple[str, ...]
    suggest: Suggest | None
    wording: str = ""
    is_typed: bool = True

    @property
    def description(self) -> Text:
        return Text(f"help.argument_{self.wording or self.name}")

    @property
    def usage(self) -> str:
        shown = "|".join(self.choices) or self.name
        return f"<{shown}>" if self.required else f"[{shown}]"

    def complete(self, context: Context | None, values: Mapping[str, str]) -> list[Suggestion]:
        """One who may not use the command has no context, and gets only the fixed choices."""
        offered = [Suggestion(choice) for choice in self.choices]
        if self.suggest and context:
            offered += self.suggest.source(context, values)
        typed = fold(values.get(self.name, ""))
        matching = [item for item in offered if typed in fold(f"{item.value} {item.label}")]
        matching.sort(key=lambda item: not fold(item.value).startswith(typed))
        return matching[:_MOST_SUGGESTIONS]


Handler = Callable[[Context, Any], Awaitable[Answer | Later]]


@dataclass(frozen=True)
class Command:
    path: str
    alias: str  # In Chinese, word for word.
    who: Who
    visibility: Visibility
    shorthands: tuple[str, ...]
    handler: Handler
    about: Text | None = None  # A plugin brings its own description.

    @cached_property
    def arguments(self) -> type[Arguments]:
        declared: type[Arguments] = list(typing.get_type_hints(self.handler).values())[1]
        return declared

    @cached_property
    def parameters(self) -> list[Parameter]:
        parameters = []
        for name, field in self.arguments.model_fields.items():
            literal = typing.get_origin(field.annotation) is Literal
            choices = typing.get_args(field.annotation) if literal else ()
            suggest = next((mark for mark in field.metadata if isinstance(mark, Suggest)), None)
            kind: type = next((t for t in (bool, int) if field.annotation in (t, t | None)), str)
            kind = Upload if field.annotation in (Attachment, Enclosure) else kind
            wording = next((mark.key for mark in field.metadata if isinstance(mark, Worded)), "")
            required, is_typed = field.is_required(), Untyped() not in field.metadata
            parameters.append(
                Parameter(field.alias or name, kind, required, choices, suggest, wording, is_typed)
            )
        return parameters

    @cached_property
    def typed_parameters(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.is_typed]

    @property
    def description(self) -> Text:
        return self.about or Text(f"help.{self.path.replace(' ', '_')}")

    @property
    def usage(self) -> str:
        return " ".join(["/rp", self.path, *(each.usage for each in self.typed_parameters)])

    @property
    def worded_usage(self) -> object:
        """Gives the usage with its arguments named in the reader's language."""
        usage: object = f"/rp {self.path}"
        for each in self.typed_parameters:
            blank = "|".join(each.choices) or Text(f"blank.{each.wording or each.name}")
            usage = Text(
                f"blank.{'required' if each.required else 'optional'}", usage=usage, blank=blank
            )
        return usage


@dataclass(frozen=True)
class Invocation:
    command: Command
    values: Mapping[str, object]


def command(
    path: str,
    alias: str,
    who: Who,
    visibility: Visibility = Visibility.PUBLIC,
    shorthands: tuple[str, ...] = (),
) -> Callable[[Handler], Command]:
    """The handler's second annotation gives the arguments; `help.yaml` has the descriptions."""
    return lambda handler: Command(path, alias, who, visibility, shorthands, handler)
