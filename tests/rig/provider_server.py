"""The model server, acting as one provider."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from . import sdk_types
from .model import ModelServer, Request
from .prompt_cache import PromptCache
from .responders import HttpError, Json, Reply, Responder, Stream, Tokens

Rule = Callable[[Json], object]  # Is true of a body that breaks it.
Answer = Reply | HttpError | Stream


@dataclass(frozen=True)
class Profile:
    address: str
    model: str
    # Whether a request is answered with reasoning. A profile without it has a model that never is.
    thinks: Rule = lambda _: False
    can_stop_thinking: bool = True
    refusals: Sequence[tuple[Rule, HttpError]] = ()
    # Its answers, by the kind of failure that each is.
    failures: Mapping[str, Sequence[Answer]] = field(default_factory=dict)
    own_fields: Sequence[str] = ()  # Those that it documents beyond the SDK's, at any depth.
    ignored_fields: Sequence[str] = ()
    cache: str = "prefix"
    api: str = "openai"
    headers: Mapping[str, str] = field(default_factory=dict)
    rewrite: Callable[[Json], object] = lambda _: None  # Puts a chunk into its own spelling.


class ProviderServer(ModelServer):
    """The responder plays the model, and gets only what the provider would pass on to it."""

    def __init__(self, profile: Profile, responder: Responder) -> None:
        super().__init__(responder)
        self.profile = profile
        self.headers = dict(profile.headers)
        self.accepted: list[Request] = []
        self.counts: list[Tokens] = []
        self._cache = PromptCache(profile.cache)

    async def outcome(self, request: Request) -> Answer:
        for rule, refusal in self.profile.refusals:
            if rule(request.body):
                return refusal
        self.accepted.append(request)
        passed_on = {k: v for k, v in request.body.items() if k not in self.profile.ignored_fields}
        outcome = await super().outcome(replace(request, body=passed_on))
        if isinstance(outcome, Reply) and self.profile.thinks(request.body):
            return replace(outcome, reasoning="A private thought.")
        return outcome

    def tokens(self, request: Request, reply: Reply) -> Tokens:
        self.counts.append(self._cache.count(request.chat, 20))
        return self.counts[-1]

    def events(self, request: Request, reply: Reply) -> Iterator[Json]:
        for event in super().events(request, reply):
            self.profile.rewrite(event := copy.deepcopy(event))
            yield event

    def type_faults(self) -> list[str]:
        """Says where the accepted requests differ from the SDK's types and its own fields."""
        return [
            fault
            for request in self.accepted
            for fault in sdk_types.faults_in(self._standard(request.body), request.is_messages)
        ]

    def _standard(self, value):
        if isinstance(value, dict):
            own = self.profile.own_fields
            return {key: self._standard(item) for key, item in value.items() if key not in own}
        return list(map(self._standard, value)) if isinstance(value, list) else value
