"""Released parts of the model layer that knew only OpenAI's format."""

from typing import Any

from bot.llm.providers import Provider
from bot.llm.request import Request
from bot.llm.wires.openai import request_body
from bot.settings.models import ModelSettings


def body(
    self: Request, settings: ModelSettings, provider: Provider, cap_field: str
) -> dict[str, Any]:
    return request_body(self, settings, provider, cap_field)
