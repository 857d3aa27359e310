"""What the operator's pages share: the settings, their names in words, and the way to render."""

import re

from aiohttp import web

from bot.api.configuration import Configuration
from bot.i18n import Language, Text, UserError, catalog
from bot.panel.operator import jobs
from bot.panel.visit import Visit
from bot.settings.forms import Field, Group, Part
from bot.settings.home import Home

_LINK = re.compile(r"\[([^\]\[]*)\]\([^)(]*\)")
# Doctor's parts that are settings too, by where they are declared.
_PARTS = {
    "model": "Spending.model",
    "embedding": "Remembering.embedding",
    "reranker": "RecallSettings.reranker",
    "filter": "RecallSettings.filter",
    "plugins": "Settings.plugins",
} | {
    name: f"Operation.{name}"
    for name in ("database", "proxy", "discord", "onebot", "official_qq", "health")
}


def configuration(visit: Visit) -> Configuration:
    return Configuration(visit.host.home, visit.person)


async def saved_home(visit: Visit) -> Home:
    """Gives the running one if the files cannot be used, which the page then says."""
    try:
        return await configuration(visit).saved()
    except UserError:
        return visit.host.home


async def page(visit: Visit, name: str, status: int = 200, **values: object) -> web.Response:
    """Every page says so if the saved settings are broken, or are not yet the running ones."""
    broken, awaits_restart = None, False
    try:
        awaits_restart = await configuration(visit).awaits_restart()
    except UserError as error:
        broken = error.text
    words = Words(visit.language)
    return await visit.page(
        f"operator/{name}.html",
        status,
        broken=broken,
        awaits_restart=awaits_restart and not jobs.is_running(visit, "start"),
        label=words.label,
        help=words.help,
        part_name=words.part,
        **values,
    )


class Words:
    """A setting that the catalog lacks goes by its key and its docstring."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def label(self, setting: Field | Group | Part) -> str:
        return self._entry(setting.declared)[0] or setting.declared.partition(".")[2]

    def help(self, setting: Field | Group | Part) -> str:
        _, bar, written = self._entry(setting.declared)
        return written if bar else _LINK.sub(r"\1", setting.about)

    def part(self, name: str) -> str:
        if name in ("settings", "library"):
            return Text(f"panel_operator.{name}").render(self._language)
        return self._entry(_PARTS.get(name, ""))[0] or name

    def _entry(self, declared: str) -> list[str]:
        is_known = declared in catalog("panel_settings")
        text = Text(f"panel_settings.{declared}").render(self._language) if is_known else ""
        return [each.strip() for each in text.partition("|")]
