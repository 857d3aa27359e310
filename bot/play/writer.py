"""Getting a usable reply out of the model, and its proposal if it makes one."""

import dataclasses
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from bot.i18n import Text
from bot.llm.model import Completion, Message, ModelError, ToolCall
from bot.metering.metered import MeteredModel
from bot.play import structured
from bot.play.courier import Draft
from bot.play.habit import ToolHabit
from bot.play.manners.puppetry import Others
from bot.play.prompting import transcript
from bot.play.prompting.lookups import Lookup
from bot.play.prompting.prompt import Prompt
from bot.play.prompting.scene import FINALIZE, Scene
from bot.play.structured import BadFormat, Reply
from bot.story.proposal import LISTS, lists_of, unwrapped
from bot.story.records import Attempt
from bot.text import tokens
from bot.text.clean import one_line

_SHOWN_MISTAKE_TOKENS = 200
_LOOKUP_ROUNDS = 2
_LOOKUPS_A_ROUND = 3


@dataclass(frozen=True)
class Written:
    reply: Reply
    proposal: dict[str, JsonValue] | None
    attempt: Attempt
    proposed_early: bool  # Before there was any prose to quote.


def read_proposal(arguments: str) -> dict[str, JsonValue] | None:
    """Gives None for a miss. An object that was cut off is one, since `12` may have been `1250`."""
    if (data := structured.whole_object(arguments)) is None:
        return None
    for inner in (data, *map(unwrapped, data.values())):  # Some wrap it in `arguments`.
        if isinstance(inner, dict) and (lists := lists_of(inner)):
            return lists | {key: inner[key] for key in inner.keys() & {"schemaVersion"}}
    return None if data else {name: [] for name in LISTS}


def _merged(proposals: list[dict[str, JsonValue]]) -> dict[str, JsonValue] | None:
    """Some models call the tool once for each item."""
    if len(proposals) < 2:
        return next(iter(proposals), None)
    lists = {name: [p[name] for p in proposals if p.get(name)] for name in LISTS}
    return {
        name: [item for part in parts for item in (part if isinstance(part, list) else [part])]
        for name, parts in lists.items()
    }


class Writer:
    def __init__(
        self,
        model: MeteredModel,
        habit: ToolHabit,
        scene: Scene,
        prompt: Prompt,
        draft: Draft,
        lookups: Sequence[Lookup],
    ) -> None:
        self._model = model
        self._habit = habit
        self._scene = scene
        self._messages = prompt.messages
        self._lookups = {lookup.tool.name: lookup for lookup in lookups}
        self._lookup_room = prompt.lookup_room
        self._draft = draft
        self._tools = scene.tools
        self._others = Others(scene.view, scene.persona)
        self._early = False

    async def write(self) -> Written:
        started, scene = time.monotonic(), self._scene
        reply, calls = await self._reply()
        parts = [read_proposal(call.arguments) for call in calls]
        # One broken call among several may have been the other half of a payment.
        proposal = _merged(list(filter(None, parts))) if all(parts) else None
        self._habit.note(offered=FINALIZE in self._tools, called=bool(proposal))
        attempt = Attempt(
            model=self._model.answered_by.name,
            tool_offered=scene.offers_tool,
            tool_calls=len(calls),
            milliseconds=round((time.monotonic() - started) * 1000),
        )
        return Written(reply, proposal, attempt, self._early)

    async def _reply(self) -> tuple[Reply, tuple[ToolCall, ...]]:
        persona = self._scene.persona
        if not (wanted := self._scene.output_format):
            completion = await self._prose([])
            text = structured.read_plain(completion.text, persona).text
            hers = self._others.cut(text)
            return Reply(hers + "…" * (completion.cut_short and hers == text)), completion.calls
        correction: list[Message] = []
        for _ in range(wanted.retries + 1):
            completion = await self._prose(correction)
            try:
                if completion.cut_short:  # Repair would close it, and pass off half a reply.
                    raise BadFormat(Text("prompt.cut_short"))
                reply = structured.read_formatted(completion.text, persona, wanted)
                if reply.output and (hers := self._others.cut(reply.text)) != reply.text:
                    reply = Reply(hers, reply.output | {wanted.reply_field: hers})
                return reply, completion.calls
            except BadFormat as error:
                problem = error.problem
            correction = [
                Message("assistant", tokens.clip(completion.text, _SHOWN_MISTAKE_TOKENS) or "…"),
                self._note(Text("prompt.try_again", problem=problem)),
            ]
        raise ModelError("bad_format", problem.render("en"))

    async def _prose(self, correction: list[Message]) -> Completion:
        try:
            first = await self._after_looking_up(correction)
        except ModelError as error:
            if not (self._tools and error.kind in ("refused", "not_found")):
                raise
            # Some models and gateways refuse any request that has tools.
            completion = await self._without_tools(correction)
            self._habit.give_up()
            self._tools = ()
            return completion
        proposals = tuple(call for call in first.calls if call.name == FINALIZE.name)
        self._early = bool(proposals) and not first.text
        if first.calls and not first.text:
            first = await self._without_tools(correction)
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
            notes = [await self._look_up(call, share) for call in asked]
            self._messages = transcript.alternating([*self._messages, *notes])
        return completion

    async def _look_up(self, call: ToolCall, room: int) -> Message:
        arguments = structured.json_object(call.arguments)
        found = await self._lookups[call.name].answer(arguments, max(room - 60, 0))
        shown = one_line(call.arguments, 80)
        return self._note(Text("prompt.looked_up", tool=call.name, asked=shown, text=found or "—"))

    async def _without_tools(self, correction: list[Message]) -> Completion:
        asked = [*self._messages, *correction, self._note(Text("prompt.prose_only"))]
        return await self._model.complete(transcript.alternating(asked), self._show)

    def _show(self, read: Callable[[], str]) -> None:
        def spoken() -> str:
            return self._others.cut_draft(structured.read_draft(read(), self._scene.persona))

        if not self._scene.output_format:
            self._draft.show(spoken)

    def _note(self, text: Text) -> Message:
        return Message("user", text.render(self._scene.persona.language))
