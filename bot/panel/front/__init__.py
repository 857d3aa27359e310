"""The pages that lead to the others: signing in, the servers and their channels."""

from bot.panel.front import browser, live, servers, sign_ins
from bot.panel.routes import Area

AREA = Area((browser.routes, sign_ins.routes, servers.routes, live.routes))
