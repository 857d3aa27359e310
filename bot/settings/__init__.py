"""The shape of `talekeep.yaml`."""

from typing import Literal, Self

from pydantic import model_validator

from bot.settings.media import Media
from bot.settings.models import Mismatch, Spending
from bot.settings.operation import Operation
from bot.settings.recall import Remembering
from bot.settings.simulation import Simulating
from bot.settings.values import LanguageName, TextList, TimeZone
from bot.text.words import suggestion


class Settings(Spending, Media, Remembering, Simulating, Operation):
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
        roles = [(("simulation", "models", role), name) for role, name in self.simulation.models]
        for at, name in (*roles, (("describer",), self.describer)):
            if name and name not in self.all_models:
                hint = suggestion(name, self.all_models)
                raise Mismatch(at, "configuration.unknown_fallback", hint=hint)
        return self

    @model_validator(mode="after")
    def _media_can_be_capped(self) -> Self:
        for name, service in self.media_services.items():
            if service.price is None and any(cap.money for cap in self.limits.caps):
                raise Mismatch((name,), "media.needs_price")
        return self
