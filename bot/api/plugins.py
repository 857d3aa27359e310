"""What a plugin can add. Whatever it adds is guarded, so that its faults stay its own."""

import asyncio
import inspect
import json
import logging
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import get_args

from pydantic import JsonValue

from bot.api.channel import Channel
from bot.chat import Place
from bot.i18n import Language, Phrase, UserError
from bot.library.macros import Call, Function, is_built_in
from bot.llm.model import Tool
from bot.play.services import AddedCommand
from bot.play.subscribers import Changed, Subscriber
from bot.prompt.filters import Filter, FilterContext, Point
from bot.prompt.material import Material
from bot.prompt.scene import Scene
from bot.prompt.sections import Section, Where
from bot.prompt.tools import Lookup, ToolContext, ToolSource
from bot.text import tokens
from bot.text.clean import clean, one_line

log = logging.getLogger(__name__)

TOOL_SECONDS = 10
COMMAND_SECONDS = 120
_NAME = r"[a-z][a-z0-9_]{0,31}"


@dataclass(frozen=True)
class TextContext:
    place: Place | None
    persona_id: str  # Who speaks or reads. It is empty for a player's message as it comes in.
    is_draft: bool


@dataclass(frozen=True)
class PromptContext:
    place: Place
    story_id: str
    persona_id: str
    language: Language  # The card's.
    asked: tuple[str, ...]  # The messages that the persona is about to answer.
    is_whisper: bool


@dataclass
class Additions:
    filters: list[Filter] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    macros: dict[str, Function] = field(default_factory=dict)
    tools: list[ToolSource] = field(default_factory=list)
    commands: list[AddedCommand] = field(default_factory=list)
    subscribers: list[Subscriber] = field(default_factory=list)


class Plugin:
    """Is handed to a plugin's entry point. Its plain functions must be quick, and may not wait."""

    def __init__(self, name: str, additions: Additions) -> None:
        self.name = name
        self._additions = additions
        self._has_failed: set[str] = set()

    def add_filter(self, point: Point, change: Callable[[str, TextContext], str]) -> None:
        """It runs after the built-in filters of that point. If it fails, the text is kept."""
        _check(point in get_args(Point), f"a filter's point is one of {get_args(Point)}")

        def apply(text: str, context: FilterContext) -> str:
            persona_id = context.persona.id if context.persona else ""
            with self._guard(f"{point} filter"):
                return _as_text(
                    change(text, TextContext(context.place, persona_id, context.is_draft))
                )
            return text

        self._additions.filters.append(Filter(f"{self.name}.{point}", point, apply))

    def add_section(
        self,
        name: str,
        write: Callable[[PromptContext], str],
        where: Where = "notes",
        most_tokens: int = 200,
    ) -> None:
        """Text for `system` should not change between turns, or the provider's cache is lost."""
        _check(where in get_args(Where), f"a section's place is one of {get_args(Where)}")
        _check(isinstance(most_tokens, int) and most_tokens > 0, "most_tokens is above 0")

        def guarded(material: Material) -> str:
            with self._guard(f"section {name}"):
                return _as_text(write(_prompt_context(material.scene)))
            return ""

        self._additions.sections.append(Section(f"{self.name}.{name}", where, guarded, most_tokens))

    def add_macro(self, name: str, expand: Callable[[list[str]], str]) -> None:
        """`expand` takes the arguments of `{{name::a::b}}`. If it fails, the macro is kept."""
        _check_name(name)
        _check(not is_built_in(name), f"the macro {name} is built in")

        def guarded(call: Call) -> str | None:
            with self._guard(f"macro {name}"):
                return _as_text(expand(call.texts()))
            return None

        self._additions.macros[name] = guarded

    def add_tool(
        self,
        name: str,
        description: str,
        parameters: Mapping[str, JsonValue],
        answer: Callable[[dict[str, JsonValue], PromptContext], Awaitable[str]],
    ) -> None:
        """`parameters` is a JSON Schema. `answer` gets the model's arguments unchecked."""
        _check_name(name)
        _check(parameters.get("type") == "object", "a tool's parameters have the type object")
        tool = Tool(name, _as_text(description), json.loads(json.dumps(dict(parameters))))

        def offer(context: ToolContext) -> list[Lookup]:
            asked_in = _prompt_context(context.scene)

            async def look_up(arguments: dict[str, JsonValue], room: int) -> str:
                with self._guard(f"tool {name}"):
                    async with asyncio.timeout(TOOL_SECONDS):
                        return tokens.clip(_as_text(await answer(arguments, asked_in)), room)
                return ""

            return [Lookup(tool, look_up)]

        self._additions.tools.append(ToolSource(f"{self.name}.{name}", offer))

    def add_command(
        self,
        path: str,
        run: Callable[[Channel, str], Awaitable[str]],
        about: Phrase,
        alias: str = "",
        moderators_only: bool = False,
        private: bool = False,
    ) -> None:
        """The path is one of `/rp`'s groups and a new name. `alias` is that name in Chinese.

        The answer is public unless the command is `private`, whatever secrets the asker can read.
        """
        _check(
            bool(re.fullmatch(f"{_NAME} {_NAME}", path)), "a command's path is like `story dawn`"
        )
        _check(alias == "".join(alias.split()), "a command's alias is one word")
        english, chinese = (one_line(about.render(language), 100) for language in ("en", "zh"))
        _check(bool(english), "a command has a description")

        async def guarded(channel: Channel, text: str) -> str:
            with self._guard(f"command {path}", passing=(UserError,)), _refusals_in_words():
                async with asyncio.timeout(COMMAND_SECONDS):
                    return _as_text(await run(channel, text))
            raise UserError("command.plugin_failed", name=self.name)

        described = Phrase(english, chinese)
        self._additions.commands.append(
            AddedCommand(path, alias, described, moderators_only, private, guarded)
        )

    def subscribe(self, subscriber: Subscriber) -> None:
        """The subscriber is a plain function. It may start a task of its own."""
        check_plain(subscriber, "a subscriber")

        def guarded(change: Changed) -> None:
            with self._guard("subscriber"):
                subscriber(change)

        self._additions.subscribers.append(guarded)

    @contextmanager
    def _guard(self, what: str, passing: tuple[type[Exception], ...] = ()) -> Iterator[None]:
        """Swallows a fault. Only each part's first is logged, since it may fail every turn."""
        try:
            yield
        except passing:
            raise
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if isinstance(error, asyncio.CancelledError) and _is_being_cancelled():
                raise
            level = logging.DEBUG if what in self._has_failed else logging.ERROR
            log.log(level, "Plugin %s: its %s failed", self.name, what, exc_info=True)
            self._has_failed.add(what)


def check_plain(function: Callable[..., object], what: str) -> None:
    """Refuses an `async def` where nothing would await it, since it would silently do nothing."""
    _check(not inspect.iscoroutinefunction(function), f"{what} is a plain function, not async")


def _is_being_cancelled() -> bool:
    """Tells our own cancelling from that of some task which a plugin has waited for."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


@contextmanager
def _refusals_in_words() -> Iterator[None]:
    """Takes a refusal's plain string as its words, where it is no key of Talekeep's own."""
    try:
        yield
    except UserError as error:
        try:
            error.text.render("en")
        except (OSError, LookupError, ValueError):
            raise type(error)(Phrase(error.text.key)) from None
        raise


def _prompt_context(scene: Scene) -> PromptContext:
    persona, asked = scene.persona, tuple(said.text for said in scene.asked)
    return PromptContext(
        scene.place, scene.story_id, persona.id, persona.language, asked, scene.is_whisper
    )


def _as_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"it gave {type(value).__name__}, and must give str")
    return clean(value)


def _check_name(name: str) -> None:
    _check(bool(re.fullmatch(_NAME, name)), f"{name!r} should be lower-case letters, digits and _")


def _check(holds: bool, rule: str) -> None:
    if not holds:
        raise ValueError(rule)
