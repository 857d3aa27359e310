"""Whether templates may run, by the operator's setting and by what is installed."""

from bot.i18n import Text
from bot.sandbox.process import engine_folder
from bot.settings import Settings


def refusal(settings: Settings, is_uploaded: bool) -> Text | None:
    """Gives the reason why they may not, with its remedy."""
    if settings.templates == "none":
        return Text("templates.off")
    if engine_folder() is None:
        return Text("templates.no_engine")
    return Text("templates.uploaded") if is_uploaded and settings.templates != "all" else None
