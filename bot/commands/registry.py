"""Every command, in the order of the help: the built-in ones, and those that plugins add."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache

from bot.commands import (
    campaigns,
    cast,
    catching_up,
    character_sheet,
    characters,
    creating,
    dice,
    directing,
    direction,
    drafts,
    drawing,
    editing,
    erasure,
    grown_lore,
    inspection,
    library,
    manual,
    memory,
    presets,
    recall,
    repair,
    review,
    rewind,
    scripts,
    settings,
    sheets,
    sim,
    story,
    transfer,
    tree,
    turn_order,
    values,
    whisper,
)
from bot.commands.command import (
    Answer,
    Arguments,
    Command,
    Context,
    Later,
    Visibility,
    Who,
)
from bot.commands.help import help_command
from bot.i18n import Text
from bot.play.services import AddedCommand

log = logging.getLogger(__name__)


class PluginText(Arguments):
    text: str = ""


class CommandSet:
    """Holds the commands of one home, and every way in which each can be typed."""

    def __init__(self, commands: Iterable[Command]) -> None:
        self.by_path: dict[str, Command] = {}
        self.spellings: dict[tuple[str, ...], Command] = {}
        for each in commands:
            self.add(each)

    def __iter__(self) -> Iterator[Command]:
        return iter(self.by_path.values())

    def add(self, new: Command) -> None:
        self.by_path[new.path] = new
        self.spellings |= dict.fromkeys(_spellings_of(new), new)


def _spellings_of(item: Command) -> list[tuple[str, ...]]:
    """English and Chinese words may be mixed, and a Chinese alias may be run together."""
    pairs = zip(item.path.split(), item.alias.split(), strict=True)
    short = (tuple(words.split()) for words in (item.alias.replace(" ", ""), *item.shorthands))
    return [*itertools.product(*pairs), *short]


@lru_cache(maxsize=8)
def with_added(added: tuple[AddedCommand, ...]) -> CommandSet:
    """Gives the built-in commands and these. None takes a spelling that another has."""
    commands = CommandSet(COMMANDS)
    groups = {c.path.split()[0]: c.alias.split()[0] for c in COMMANDS if " " in c.path}
    for each in added:
        group, name = each.path.split()
        new = _from_plugin(each, f"{groups.get(group, group)} {each.alias or name}")
        if group not in groups or commands.spellings.keys() & _spellings_of(new):
            rule = f"its name must be new, and its group one of {', '.join(groups)}"
            log.error("The plugin command /rp %s is left out: %s", each.path, rule)
        else:
            commands.add(new)
    return commands


def _from_plugin(added: AddedCommand, alias: str) -> Command:
    async def handler(context: Context, arguments: PluginText) -> Later:
        async def answer() -> Answer:
            return Answer(await added.run(context.channel, arguments.text) or Text("review.done"))

        return answer

    who = Who.MODERATOR if added.moderators_only else Who.ANYONE
    visibility = Visibility.SECRET if added.is_private else Visibility.PUBLIC
    return Command(added.path, alias, who, visibility, (), handler, added.about)


COMMANDS: tuple[Command, ...] = (
    help_command(with_added),
    inspection.status,
    library.list_personas,
    character_sheet.show_state,
    values.show_values,
    sheets.show_turn,
    cast.name,
    cast.describe_self,
    characters.use,
    characters.import_own,
    whisper.whisper,
    dice.roll,
    turn_order.order,
    *catching_up.COMMANDS,
    scripts.unfold,
    rewind.retry,
    rewind.swipe,
    rewind.undo,
    rewind.extend,
    story.use,
    story.off,
    story.pause,
    cast.add,
    cast.minor,
    cast.rename,
    cast.promote,
    cast.remove,
    cast.away,
    cast.back,
    cast.list_cast,
    *directing.COMMANDS,
    *drawing.COMMANDS,
    *sim.COMMANDS,
    tree.tree,
    story.new,
    campaigns.list_stories,
    campaigns.resume,
    campaigns.fork,
    campaigns.clone,
    campaigns.delete,
    campaigns.recover,
    direction.world,
    direction.note,
    grown_lore.lore,
    scripts.scripts,
    erasure.forget,
    erasure.erase_player,
    manual.checkpoint,
    manual.archive,
    review.list_pending,
    review.show,
    review.accept,
    review.reject,
    review.amend,
    manual.set_state,
    manual.correct_state,
    manual.add_event,
    manual.add_memory,
    *memory.COMMANDS,
    *recall.COMMANDS,
    repair.repair,
    rewind.edit,
    rewind.omit,
    inspection.inspect,
    creating.create,
    drafts.draft,
    creating.portrait,
    library.init,
    library.reload,
    library.check,
    library.path,
    editing.edit,
    editing.remove,
    *transfer.COMMANDS,
    settings.show,
    settings.change,
    presets.prompts,
    settings.panel,
)
BUILT_IN = with_added(())
BY_PATH = BUILT_IN.by_path
