"""What a persona's prompts will lack, for the moderator who is setting up a story."""

from bot.api import reading_rights
from bot.i18n import Text
from bot.library.lore import shortfall
from bot.library.lore.records import Hit
from bot.play.table import Table
from bot.play.turns import prompting
from bot.text import tokens


async def of_next_prompt(table: Table) -> tuple[Text, ...]:
    """Warns of the lead's constant entries that are left out. Raises CardTooLarge."""
    await table.read_worlds(table.persona(table.current.view.cast.founders[0]))
    scene = table.scene()
    prompt = (await prompting.begin(table, scene)).prompt()
    dropped = [
        shortfall.Dropped(hit.world.id, _name(table, hit), tokens.estimate(hit.text), hit.limit)
        for hit in prompt.system.lore.hits
        if hit.limit and hit.cause in ("constant", "forced")
    ]
    return tuple(shortfall.warnings(dropped, scene.model.context_tokens))


def _name(table: Table, hit: Hit) -> str:
    """Players read the warning too."""
    is_open = not hit.entry.secret and reading_rights.may_read(table, [hit.world.file])
    return hit.entry.name if is_open else ""
