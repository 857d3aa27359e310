"""The providers that a first set-up offers, in `talekeep init` and in the panel."""

from dataclasses import dataclass
from typing import Literal

from bot.i18n import Text
from bot.llm import providers
from bot.llm.listing import ListedModel
from bot.llm.model import ModelError
from bot.llm.providers import OTHER, Provider, provider_for
from bot.settings.models import ModelSettings
from bot.text.clean import one_line
from bot.text.words import fold

# A long story fills its context, and every turn then pays for all of it.
LARGEST_UNASKED_CONTEXT = 131_072
CRAMPED_CONTEXT = 16_384


@dataclass(frozen=True)
class Preset:
    label: Text | str
    base_url: str = ""  # Without one, it is asked for.
    suggested_model: str = ""  # Names go stale, so the provider's own list overrules it.
    key: Literal["needed", "optional", "none"] = "needed"
    usual_context: int = 64_000  # Offered where the server does not state its own.

    def suggestion(self, listed: list[ListedModel]) -> str:
        """Gives the model to offer first, if there is an obvious one."""
        name, names = self.suggested_model, [each.name for each in listed if each.chats]
        if name and (not listed or any(each.answers_to(name) for each in listed)):
            return name
        return names[0] if len(names) == 1 else ""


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


def is_relayed_claude(model: ModelSettings) -> bool:
    """Tells whether the API is to be chosen: Claude's prompts are cached on only one of the two."""
    is_settled = (model.base_url or "").endswith("/chat/completions")
    return not is_settled and provider_for(model) is OTHER and "claude" in fold(model.name)


def is_out_of_reach(error: ModelError) -> bool:
    return error.kind in ("unreachable", "timeout", "proxy", "region")


def why_no_list(error: ModelError) -> Text:
    why = "unreachable" if is_out_of_reach(error) else "other"
    why = error.kind if error.kind in ("key", "proxy", "region") else why
    return Text(f"init.no_list_{why}", reason=one_line(error.detail, 120))
