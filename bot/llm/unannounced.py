"""Reasoning that has no opening tag, and so cannot be told from a reply until it is over."""

import logging

from cachetools import TTLCache

from bot import clock
from bot.llm import reasoning
from bot.llm.providers import Provider
from bot.llm.wire import PartialAnswer
from bot.settings.models import ModelSettings

log = logging.getLogger(__name__)

_BELIEVED_MS = 3600 * 1000


class UnannouncedReasoning:
    """A player can make a model say the tag, so what is seen counts in one server, for a while."""

    def __init__(self, settings: ModelSettings, provider: Provider) -> None:
        self._stated = settings.inline_reasoning
        may_reason = not provider.separates_reasoning and settings.thinking is not False
        self._is_suspected = may_reason and reasoning.may_reason_unannounced(settings.name)
        self._is_likely = may_reason and reasoning.always_reasons(settings.name)
        self._has_answered = False
        self._seen_in: TTLCache[str, bool] = TTLCache(4096, _BELIEVED_MS, timer=clock.now)

    def text_of(self, answer: PartialAnswer) -> str:
        """Gives the answer's text, in which a lone closing tag now marks the end of reasoning."""
        is_expected = self._stated or (self._is_suspected and not answer.reasoned)
        return answer.text if is_expected else reasoning.without_stray_tag(answer.text)

    def may_stream(self, answer: PartialAnswer, server: str) -> bool:
        if self._stated is False or _has_shown_its_reasoning(answer):
            return True
        is_untried = self._is_suspected and not self._has_answered
        return not (self._stated or is_untried or server in self._seen_in)

    def was_cut_while_reasoning(self, answer: PartialAnswer, server: str) -> bool:
        """In doubt it is a reply: most models that are only suspected do not reason at all."""
        if answer.stop != "length" or self._stated is False or _has_shown_its_reasoning(answer):
            return False
        was_seen = self._is_suspected and server in self._seen_in
        return bool(self._stated or self._is_likely or was_seen)

    def learn_from(self, answer: PartialAnswer, server: str) -> None:
        self._has_answered = True
        if self._stated is None and reasoning.starts_unannounced(self.text_of(answer)):
            if not self._seen_in:
                log.warning("This model reasons without an opening tag: set model.inline_reasoning")
            self._seen_in[server] = True


def _has_shown_its_reasoning(answer: PartialAnswer) -> bool:
    return answer.reasoned or reasoning.has_reasoning(answer.text)
