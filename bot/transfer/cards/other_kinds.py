"""Naming the files that people bring from other programs, and that nothing here can use."""

from bot.i18n import UserError
from bot.transfer.cards.containers import Json

# Each kind, with the sets of fields that give it away. The first that fits counts.
_SIGNS: dict[str, tuple[set[str], ...]] = {
    "settings": ({"power_user"}, {"oai_settings"}),
    "secrets": ({"api_key_openai"}, {"api_key_claude"}, {"api_key_custom"}, {"api_key_openrouter"}),
    "formatting": ({"instruct", "context"}, {"instruct", "sysprompt"}, {"context", "sysprompt"}),
    "instruct": ({"input_sequence", "output_sequence"},),
    "context": ({"story_string"},),
    "system_prompt": ({"name", "content", "post_history"},),
    "reasoning": ({"prefix", "suffix", "separator"},),
    "old_preset": ({"main_prompt"}, {"openai_max_context"}, {"chat_completion_source"}),
    "risu_preset": ({"mainPrompt"}, {"promptTemplate"}),
    "samplers": ({"temp", "top_p"}, {"rep_pen"}, {"temperature", "repetition_penalty"}),
    "quick_replies": ({"qrList"}, {"quickReplySlots"}),
    "theme": ({"main_text_color"}, {"blur_strength"}, {"movingUIState"}),
    "group": ({"members", "activation_strategy"}, {"members", "chats"}),
    "tags": ({"tags", "tag_map"},),
    "helper_script": ({"content", "buttons"}, {"content", "button"}, {"type", "scripts"}),
}
_OF_LISTS = {"logit_bias": {"text", "value"}}  # By the fields of a list's first item.


def refusal(data: Json) -> UserError:
    """Says what the file is, if that is known, and what to bring in its place."""
    kind = _kind(data)
    return UserError(f"other_files.{kind}" if kind else "cards.unrecognised")


def is_other_list(data: Json) -> bool:
    """A list is otherwise taken for a book's entries."""
    return _kind(data) in _OF_LISTS


def _kind(data: Json) -> str | None:
    items = data.get("entries")
    if isinstance(items, list) and items and isinstance(first := items[0], dict):
        fields = first.keys() - {"id"}
        return next((kind for kind, signs in _OF_LISTS.items() if signs == fields), None)
    if data.keys() == {"name", "content"}:
        return "system_prompt"
    fitting = (kind for kind, signs in _SIGNS.items() if any(s <= data.keys() for s in signs))
    return next(fitting, None)
