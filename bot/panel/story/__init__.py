"""A moderator's screens: the server's stories, and all that can be read or decided in one."""

from bot.panel.routes import Area, NavItem
from bot.panel.story import branches, prompt, review, sheets, stories, timeline, transcript
from bot.panel.story.pages import TABS

AREA = Area(
    tuple(
        each.routes for each in (stories, transcript, review, branches, sheets, timeline, prompt)
    ),
    nav=tuple(
        NavItem(f"panel_story.tab_{name}", f"/channels/{{channel}}/{name}", order)
        for order, name in enumerate(TABS, 10)
    ),
)
