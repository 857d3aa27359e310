"""What all requests to one panel share."""

from cachetools import TTLCache
from yarl import URL

from bot.api.sign_ins import SignIns
from bot.chat import Place
from bot.panel.assets import read_assets
from bot.panel.host import Host
from bot.panel.routes import areas
from bot.panel.templating import environment
from bot.settings.operation import PanelSettings

RIGHTS_SECONDS = 30


class Site:
    def __init__(self, settings: PanelSettings, host: Host) -> None:
        self.settings = settings
        self.host = host
        self.address = URL(settings.address)
        self.prefix = self.address.path.rstrip("/")
        self.sign_ins = SignIns(host.home.folder)
        self.areas = areas()
        self.nav = sorted((i for a in self.areas.values() for i in a.nav), key=lambda i: i.order)
        self.assets = read_assets()
        self.templates = environment(self.areas)
        # By sign-in: what the next page is to say, and the channels that a moderator was allowed.
        self.flashes: TTLCache[str, list[tuple[str, str]]] = TTLCache(1024, 60)
        self.rights: TTLCache[tuple[str, ...], list[Place]] = TTLCache(1024, RIGHTS_SECONDS)

    def cookie(self, name: str) -> str:
        """Browsers share cookies among a host's ports, where each may be another home's panel."""
        return f"talekeep-{self.settings.port}-{name}"
