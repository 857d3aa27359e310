"""What players are told when there is no reply. Each kind of failure has its own way out."""

from bot.i18n import Text
from bot.llm.model import ModelError

_BY_KIND = {
    **{kind: f"model.told_{kind}" for kind in ("filtered", "credit", "key", "context")},
    "turn_limit": "spending.turn_limit",
}
KEYS = ("play.model_failed", *_BY_KIND.values())  # Each is given once, until play goes on.


def of(error: ModelError, name: str, is_redo: bool) -> Text:
    usual = "faults.model_busy" if error.kind == "busy" else "play.model_failed"
    return Text("branch.redo_failed" if is_redo else _BY_KIND.get(error.kind, usual), name=name)
