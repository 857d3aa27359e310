"""The providers that `talekeep init` offers."""

from dataclasses import dataclass
from typing import Literal

from bot.i18n import Text
from bot.llm import providers
from bot.llm.providers import Provider


@dataclass(frozen=True)
class Preset:
    label: Text | str
    base_url: str = ""  # Without one, it is asked for.
    suggested_model: str = ""  # Names go stale, so the provider's own list overrules it.
    key: Literal["needed", "optional", "none"] = "needed"
    usual_context: int = 64_000  # Offered where the server does not state its own.


def _hosted(provider: Provider, label: Text | None = None, model: str = "") -> Preset:
    return Preset(label or provider.label, provider.base_url, model or provider.suggested_model)


def _local(provider: Provider) -> Preset:
    """These start with a short context, unless their own settings raise it."""
    return Preset(provider.label, provider.base_url, provider.suggested_model, "none", 4096)


EMBEDDED = Preset(Text("init.embedded"))
# Scripts answer by number, so a new entry goes last.
MENU = (
    _hosted(providers.DEEPSEEK),
    _hosted(providers.OPENAI),
    _hosted(providers.OPENROUTER),
    _hosted(providers.GEMINI),
    _local(providers.OLLAMA),
    Preset(Text("init.any_url"), key="optional", usual_context=32_000),
    EMBEDDED,
    _hosted(providers.ANTHROPIC, Text("init.anthropic")),
    _hosted(providers.DASHSCOPE, Text("init.dashscope"), "qwen-plus"),
    _hosted(providers.SILICONFLOW, Text("init.siliconflow")),
    _hosted(providers.GLM, Text("init.glm")),
    _hosted(providers.KIMI, Text("init.kimi")),
    _local(providers.LM_STUDIO),
    _local(providers.LLAMA_SERVER),
)
