"""The shape of `talekeep.yaml`."""

from typing import Literal, Self

from pydantic import model_validator

from bot.settings.models import Mismatch, Spending
from bot.settings.operation import Operation
from bot.settings.recall import Remembering
from bot.settings.simulation import Simulating
from bot.settings.values import LanguageName, TextList, TimeZone
from bot.text.words import suggestion


class Settings(Spending, Remembering, Simulating, Operation):
    language: LanguageName = "en"
    """The language of the bot's own messages."""
    persona: str | None = None
    """Who plays when nobody is named. Unset, a card marked `default`."""
    time_injection: bool = False
    """Tell the model the real date and time, the name of the chat and the speakers' ids."""
    time_zone: TimeZone = ""
    """An IANA zone, such as `Asia/Shanghai`. Unset, the machine's."""
    state_persistence: bool = False
    """Offer a card's last `outputFormat` fields back to it."""
    templates: Literal["own", "all", "none"] = "own"
    """Whose [EJS templates](templates.md) run: those in your own library, or uploaded ones too."""
    plugins: TextList = ()
    """The names of the installed [plugins](plugins.md) to load, in order."""

    @model_validator(mode="after")
    def _roles_have_models(self) -> Self:
        for role, name in self.simulation.models:
            if name and name not in self.all_models:
                at, hint = ("simulation", "models", role), suggestion(name, self.all_models)
                raise Mismatch(at, "configuration.unknown_fallback", hint=hint)
        return self
