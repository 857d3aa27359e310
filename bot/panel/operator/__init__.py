"""Running the bot: its first set-up, health, usage, limits, settings, backups and imports."""

from bot.panel.operator import backups, health, imports, limits, settings, setup, usage
from bot.panel.routes import Area, NavItem

AREA = Area(
    tuple(page.routes for page in (setup, health, usage, limits, settings, backups, imports)),
    nav=(
        NavItem("panel_operator.imports", "/servers/{server}/imports", 70),
        NavItem("panel_operator.health", "/health", 71),
        NavItem("panel_operator.usage", "/usage", 72),
        NavItem("panel_operator.limits", "/limits", 73),
        NavItem("panel_operator.backups", "/backups", 74),
        NavItem("panel_operator.settings", "/settings", 75),
        NavItem("panel_operator.setup", "/setup", 76),
    ),
    first_page=setup.first_page,
)
