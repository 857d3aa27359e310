"""Sending one long prompt, to see whether the server reads all of it and whether it caches it."""

import contextlib
import itertools
from collections.abc import AsyncIterator
from dataclasses import dataclass

from bot.app.doctor.models import briefly
from bot.llm.model import Message, ModelError, Receipt, Usage
from bot.llm.request import CallOptions
from bot.llm.runner import ModelRunner
from bot.settings.models import ModelSettings

# Past the 4,096 tokens at which Ollama cuts by default, and from which every provider caches.
_MOST_WORDS = 5000
_FRAME_TOKENS = 100  # For the question, and what a chat template adds.
# Every tokenizer spends one token on each of these, so a count of words is a floor for its count.
_WORDS = ("red", "cup", "old", "map", "big", "box", "new", "key", "hat", "and", "the")


@dataclass(frozen=True)
class LongPrompt:
    _model: ModelRunner
    words: int

    async def send(self, question: str) -> Usage:
        """Gives the server's own count. As in play, only what follows the long part changes."""
        filler = " ".join(itertools.islice(itertools.cycle(_WORDS), self.words))
        messages = [Message("system", f"Ignore this list: {filler}"), Message("user", question)]
        receipt = Receipt()
        terms = CallOptions(attempt=lambda _: contextlib.nullcontext(receipt))
        try:
            await self._model.complete(messages, terms=terms)
        except ModelError:
            if receipt.usage.estimated or not receipt.usage.input:  # The count is all we need.
                raise
        return receipt.usage


@contextlib.asynccontextmanager
async def long_prompt(
    settings: ModelSettings, api_key: str, prompt_tokens: int
) -> AsyncIterator[LongPrompt]:
    async with contextlib.aclosing(ModelRunner(briefly(settings), api_key)) as model:
        yield LongPrompt(model, min(prompt_tokens - _FRAME_TOKENS, _MOST_WORDS))
