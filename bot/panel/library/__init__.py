"""The library's pages: cards, worlds, presets and scripts, their editors, and trying them out."""

from bot.panel.library import editors, lists, portraits, shelves, trials
from bot.panel.library.addresses import SECTIONS
from bot.panel.routes import Area, NavItem

AREA = Area(
    (portraits.routes, shelves.routes, editors.routes, lists.routes, trials.routes),
    nav=tuple(
        NavItem(f"panel_library.{section}", f"/servers/{{server}}/{section}", order)
        for order, section in enumerate(SECTIONS.values(), 40)
    ),
)
