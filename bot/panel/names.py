"""What servers and channels are called on a page."""

from bot.api import local_place
from bot.api.servers import Server
from bot.chat import Place
from bot.i18n import Phrase, Text, catalog

OWN_PLACE = local_place("panel")  # Where the operator works with the home's own library.


def server_name(server: Server) -> Text:
    return Phrase(server.name) if server.name else _unnamed(server.places[0], server.id)


def channel_name(place: Place) -> Text:
    if place.name:
        return Phrase(f"#{place.name}" if place.platform == "discord" else place.name)
    if place.server == place.channel or place.private:
        return _unnamed(place, place.channel)
    return Text("panel.unnamed_channel", number=_number(place.channel))


def _unnamed(place: Place, key: str) -> Text:
    kind = f"unnamed_{place.platform}{'_private' if place.private else ''}"
    return Text(f"panel.{kind if kind in catalog('panel') else 'unnamed'}", number=_number(key))


def _number(key: str) -> str:
    return key.rpartition(":")[2]
