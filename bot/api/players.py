"""Finding the player whom someone names."""

from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.story.accounts import account_of
from bot.story.audience import is_player
from bot.story.roster import Roster
from bot.text.words import is_boundary

_LONGEST_NAME = 90


def player_named(roster: Roster, name: str) -> str | None:
    """Finds one by name, mention or number."""
    found = roster.find(name)
    return found if found and is_player(found) else None


def players_opening(roster: Roster, line: str) -> dict[str, int]:
    """Gives each player whose name the line starts with, and where that name ends."""
    ends = range(1, min(len(line), _LONGEST_NAME) + 1)
    names = (line[:end] for end in ends if is_boundary(line, end) and not line[end - 1].isspace())
    return {player: len(name) for name in names if (player := player_named(roster, name))}


def player_opening(roster: Roster, line: str) -> tuple[str, str] | None:
    """Parts a line into a player and the rest. A secret must not go to one who merely fits."""
    if not (found := players_opening(roster, line)):
        return None
    player = max(found, key=found.__getitem__)
    is_numbered = "#" in line[: found[player]]  # As in `Lin #3`, which nobody can choose as a name.
    if len(set(map(account_of, found))) > 1 and not is_numbered:
        raise UserError("scene.which_player", players=tuple(_numbered(roster, p) for p in found))
    return player, line[found[player] :].lstrip(" \u3000,，:：").rstrip()


def _numbered(roster: Roster, player: str) -> Text:
    number = account_of(player).rpartition(":")[2]
    return Text("scene.player_and_number", name=describe.safe(roster.label(player)), number=number)
