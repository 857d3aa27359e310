"""The models of one tick, with its cap on calls and its bill."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from bot.llm.model import ChatModel, Message, ModelError, Tool
from bot.metering.account import Account, Allowance, Bill
from bot.play.read_only import ReadOnlyTable
from bot.play.simulation import requests
from bot.play.simulation.answers import Act, Tools
from bot.play.simulation.remembering import Remembering
from bot.play.simulation.situation import Situation
from bot.prompt.replies import whole_object
from bot.recall.errors import EmbeddingError
from bot.story.simulation.records import SUBJECT, Belief, Part, Subject

if TYPE_CHECKING:
    from bot.recall.embedder import Embedder

Role = Literal["leader", "actor", "writer"]
Shape = TypeVar("Shape", bound=BaseModel)
_ALWAYS_NEEDED = 3  # The plan, the ruling and the prose.
_ROOM_FOR_RETRIES = 8  # `max_calls` counts questions, and a provider's fault repeats one.


def embedder_of(table: ReadOnlyTable) -> "Embedder | None":
    """Gives None where the operator has chosen keywords. Raises EmbeddingError."""
    settings, chosen = table.services.settings, table.options.embedding
    if settings.simulation.recall == "keywords":
        return None
    if chosen or settings.embedding:
        return table.services.recall.embedder(chosen)
    if settings.model.base_url:
        raise EmbeddingError("sim.no_embedding")
    return table.services.recall.local_embedder(settings.simulation.local_embedding)


class TickModels:
    def __init__(
        self, table: ReadOnlyTable, players: Iterable[str], embedder: "Embedder | None"
    ) -> None:
        self._settings, self._embedder = table.services.settings.simulation, embedder
        self._meter, self._options = table.services.meter, table.options
        self.bill = Bill()
        most = table.services.settings.limits.calls_per_turn
        allowance = Allowance(max(most, self._settings.max_calls + _ROOM_FOR_RETRIES))
        self._account = Account.at(table.place, (*players,), "", self.bill, allowance)
        self.spare = self._settings.max_calls - _ALWAYS_NEEDED
        self.needs_a_ruling = False  # An actor has tried something more than talk.

    def model(self, role: Role) -> ChatModel:
        choice = getattr(self._settings.models, role) or self._options.model
        return self._meter.model(replace(self._account, purpose=role), choice, self._options.preset)

    def tools(self, role: Role) -> Tools:
        return Tools(self.model(role).info.demo)

    def take_spare(self) -> bool:
        """Tells whether the cap leaves room for one more call, which is then counted."""
        if self.spare <= 0:
            return False
        self.spare -= 1
        return True

    async def ask(
        self, role: Role, request: list[Message], tool: Tool, shape: type[Shape]
    ) -> Shape:
        """An answer that cannot be read is asked for once more."""
        for last in (False, True):
            data = whole_object((await self.model(role).extract(request, tool)).arguments)
            try:
                if (answer := shape.model_validate(data or {})).model_fields_set:
                    return answer
            except ValidationError:
                pass
            if last or not self.take_spare():
                break
        raise ModelError("wrong_shape", f"the {role} did not answer in the shape of {tool.name}")

    async def act(
        self,
        situation: Situation,
        subject: Subject,
        perceives: str,
        company: Sequence[Subject] = (),
    ) -> Part:
        account = replace(self._account, purpose="embedding")
        memory = Remembering(
            self._embedder, situation.story_id, account, self._settings.recall_tokens
        )
        facts = requests.fact_lines(situation.state, SUBJECT + subject.id, "/mind")
        request = requests.actor(
            subject,
            [line for _, line in facts],
            await memory.recall(subject, perceives),
            perceives,
            self.model("actor").info,
            situation.language,
            requests.surroundings_of(situation, company),
        )
        act = await self.ask("actor", request, self.tools("actor").act(), Act)
        self.needs_a_ruling |= act.attempts
        return Part(
            subject=subject.id,
            perceived=perceives,
            **act.model_dump(include={"does", "says", "thinks"}),
            mind="" if act.mind == subject.mind else act.mind,
            beliefs=tuple(Belief(topic=o.topic, view=o.view) for o in act.remember if o.topic),
        )
