"""Getting a usable reply out of the model, and its proposal if it makes one."""

import asyncio
import dataclasses
import json
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from pydantic import JsonValue

from bot.i18n import Text
from bot.llm.model import Completion, Message, ModelError, ToolCall, has_pictures, without_pictures
from bot.metering.metered import MeteredModel
from bot.play.delivery.drafts import Draft
from bot.play.turns.prompts import ToolBackoff
from bot.prompt import picture_tags, replies, transcript
from bot.prompt.builder import Prompt
from bot.prompt.filters import FilterContext
from bot.prompt.impersonation import ImpersonationFilter
from bot.prompt.replies import BadFormat, Reply
from bot.prompt.scene import FINALIZE, Scene
from bot.prompt.scripting import Scripting
from bot.prompt.tools import Lookup
from bot.story.amounts import is_number
from bot.story.proposal import LISTS, lists_of, unwrapped
from bot.story.records import Attempt
from bot.text import tokens
from bot.text.clean import one_line

log = logging.getLogger(__name__)

_SHOWN_MISTAKE_TOKENS = 200
_MAY_BE_THE_PICTURES = ("refused", "not_found", "filtered", "context", "unavailable")
_LOOKUP_ROUNDS = 2
_LOOKUPS_A_ROUND = 3
_ECHOED_ARGUMENTS, _ECHOED_CHARACTERS = 3, 60


@dataclass(frozen=True)
class GeneratedReply:
    reply: Reply
    proposal: dict[str, JsonValue] | None
    attempt: Attempt
    proposed_early: bool  # Before there was any prose to quote.
    variables: Mapping[str, str | None] = field(default_factory=dict)  # Set by regex scripts.
    picture: str = ""  # The name of the one that it picked from its card.


def read_proposal(arguments: str) -> dict[str, JsonValue] | None:
    """Gives None for a miss. An object that was cut off is one, since `12` may have been `1250`."""
    if (data := replies.whole_object(arguments)) is None:
        return None
    for inner in (data, *map(unwrapped, data.values())):  # Some wrap it in `arguments`.
        if isinstance(inner, dict) and (lists := lists_of(inner)):
            return lists | {key: inner[key] for key in inner.keys() & {"schemaVersion"}}
    return None if data else {name: [] for name in LISTS}


def read_proposals(arguments: Iterable[str]) -> dict[str, JsonValue] | None:
    """One broken call among several is a miss, as it may have been the other half of a payment."""
    parts = list(map(read_proposal, arguments))
    return _merged(list(filter(None, parts))) if all(parts) else None


def _merged(proposals: list[dict[str, JsonValue]]) -> dict[str, JsonValue] | None:
    """Some models call the tool once for each item."""
    if len(proposals) < 2:
        return next(iter(proposals), None)
    lists = {name: [p[name] for p in proposals if p.get(name)] for name in LISTS}
    return {
        name: [item for part in parts for item in (part if isinstance(part, list) else [part])]
        for name, parts in lists.items()
    }


def _echo(arguments: dict[str, JsonValue]) -> str:
    """Shortens a call's arguments one by one, so that they are still whole JSON."""
    shown = {
        one_line(name, 20): value if is_number(value) else one_line(str(value), _ECHOED_CHARACTERS)
        for name, value in islice(arguments.items(), _ECHOED_ARGUMENTS)
    }
    return json.dumps(shown, ensure_ascii=False)


class ReplyGenerator:
    def __init__(
        self,
        model: MeteredModel,
        habit: ToolBackoff,
        scene: Scene,
        prompt: Prompt,
        draft: Draft | None,
        lookups: Sequence[Lookup],
    ) -> None:
        self._model = model
        self._backoff = habit
        self._scene = scene
        self._prompt = self._messages = prompt.messages
        self._answers: list[Text] = []
        self._lookups = {lookup.tool.name: lookup for lookup in lookups}
        self._lookup_room = prompt.lookup_room
        self._draft = draft
        self._tools = scene.tools
        self._early = False
        self._written = ""  # The last answer, before any filter.
        self._variables = prompt.variables
        self._has_scripts = scene.persona.id in scene.scripts

    async def write(self) -> GeneratedReply:
        started, scene = time.monotonic(), self._scene
        reply, calls = await self._reply()
        variables: Mapping[str, str | None] = {}
        if self._has_scripts and reply.text:
            scripting = self._scripting()
            reply = await asyncio.to_thread(self._scripted, reply, scripting)
            variables = scripting.macros.changed
        proposal = read_proposals(call.arguments for call in calls)
        # A call without prose takes a second request, so it saves nothing over a sidecar.
        was_worth_it = bool(proposal) and not self._early
        self._backoff.note(offered=scene.finalize in self._tools, called=was_worth_it)
        attempt = Attempt(
            model=self._model.answered_by.name,
            tool_offered=scene.offers_tool,
            tool_calls=len(calls),
            milliseconds=round((time.monotonic() - started) * 1000),
        )
        picture = picture_tags.chosen(self._written, scene.persona) if reply.text else ""
        return GeneratedReply(reply, proposal, attempt, self._early, variables, picture)

    def _scripting(self) -> Scripting:
        scripting = Scripting(self._scene)
        scripting.macros.changed.update(self._variables)
        return scripting

    def _scripted(self, reply: Reply, scripting: Scripting) -> Reply:
        """Gives what is stored. Display scripts run too, for their matches and their variables."""
        text, wanted = scripting.stored(reply.text), self._scene.output_format
        self._displayed(text, scripting, is_draft=False)
        if wanted and reply.output:
            return Reply(text, reply.output | {wanted.reply_field: text})
        return Reply(text)

    def _displayed(self, text: str, scripting: Scripting | None, is_draft: bool) -> str:
        scene = self._scene
        scripted = partial(scripting.shown, is_draft=is_draft) if scripting else None
        context = FilterContext(
            scene.place, scene.persona, scene.view, is_draft, scripted=scripted, fold=scene.fold
        )
        return text and scene.filters.run("display", text, context)

    async def _reply(self) -> tuple[Reply, tuple[ToolCall, ...]]:
        scene, persona = self._scene, self._scene.persona
        filtered = partial(scene.filtered, "output")
        if not (wanted := self._scene.output_format):
            completion = await self._spoken_prose()
            text = replies.read_plain(completion.text, persona, filtered).text
            if completion.cut_short and self._ends_as_written(completion.text):
                text += "…"
            return Reply(text), completion.calls
        correction: list[Message] = []
        for _ in range(wanted.retries + 1):
            completion = await self._prose(correction)
            try:
                if completion.cut_short:  # Repair would close it, and pass off half a reply.
                    raise BadFormat(Text("prompt.cut_short"))
                reply = replies.read_formatted(completion.text, persona, wanted, filtered)
                return reply, completion.calls
            except BadFormat as error:
                problem = error.problem
            correction = [
                Message("assistant", tokens.clip(completion.text, _SHOWN_MISTAKE_TOKENS) or "…"),
                self._note(Text("prompt.try_again", problem=problem)),
            ]
        raise ModelError("bad_format", problem.render("en"))

    async def _spoken_prose(self) -> Completion:
        """Asks once more after a bare label or an empty wrapper, which is no choice of silence."""
        for _ in range(2):
            completion = await self._prose([])
            if replies.read_plain(completion.text, self._scene.persona).text:
                await asyncio.sleep(0)  # It is about to be read again, and may be slow to read.
                return completion
        raise ModelError("empty")

    def _ends_as_written(self, written: str) -> bool:
        """A reply that ends where another's line was cut off is whole, whatever became of that."""
        scene = self._scene
        text = replies.read_plain(written, scene.persona).text
        return ImpersonationFilter(scene.view, scene.persona).cut(text) == text

    async def _prose(self, correction: list[Message]) -> Completion:
        try:
            first = await self._after_looking_up(correction)
        except ModelError as error:
            if error.kind in _MAY_BE_THE_PICTURES and has_pictures(self._prompt):
                log.warning("%s is asked again without pictures: %s", self._model.info.name, error)
                self._prompt = self._messages = without_pictures(self._prompt)
                return await self._prose(correction)
            if not (self._tools and error.kind in ("refused", "not_found")):
                raise
            # Some models and gateways refuse any request that has tools.
            completion = await self._without_tools(correction)
            log.warning("%s refuses tools, so they rest: %s", self._model.info.name, error)
            self._backoff.give_up()
            self._tools, self._written = (), completion.text
            return completion
        proposals = tuple(call for call in first.calls if call.name == FINALIZE.name)
        self._early = bool(proposals) and not first.text
        if first.calls and not first.text:
            first = await self._without_tools(correction)
        self._written = first.text
        return dataclasses.replace(first, calls=proposals)

    async def _after_looking_up(self, correction: list[Message]) -> Completion:
        """Answers go back as notes: tool messages need each provider's own reasoning replayed."""
        for rounds_left in range(_LOOKUP_ROUNDS, -1, -1):
            messages = self._messages + correction
            completion = await self._model.complete(messages, self._show, self._tools)
            asked = [call for call in completion.calls if call.name in self._lookups]
            finished = completion.text and len(asked) < len(completion.calls)
            if finished or not (asked and rounds_left):
                break
            asked = asked[:_LOOKUPS_A_ROUND]
            share = self._lookup_room // _LOOKUP_ROUNDS // len(asked)
            self._answers += [await self._look_up(call, share) for call in asked]
            note = self._note(Text("prompt.answers", answers=self._answers))
            self._messages = transcript.alternating([*self._prompt, note])
        return completion

    async def _look_up(self, call: ToolCall, room: int) -> Text:
        arguments = replies.json_object(call.arguments)
        found = await self._lookups[call.name].answer(arguments, max(room - 60, 0))
        return Text("prompt.looked_up", tool=call.name, asked=_echo(arguments), text=found or "—")

    async def _without_tools(self, correction: list[Message]) -> Completion:
        asked = [*self._messages, *correction, self._note(Text("prompt.prose_only"))]
        return await self._model.complete(transcript.alternating(asked), self._show)

    def _show(self, read: Callable[[], str]) -> None:
        def spoken() -> str:
            filtered = partial(scene.filtered, "output", is_draft=True)
            text = replies.read_draft(read(), scene.persona, filtered)
            if scripting := self._scripting() if self._has_scripts else None:
                text = scripting.stored(text, is_draft=True)
            return self._displayed(text, scripting, is_draft=True)

        scene = self._scene
        if self._draft and not scene.output_format:
            self._draft.show(spoken)

    def _note(self, text: Text) -> Message:
        return Message("user", text.render(self._scene.persona.language), fleeting=True)
