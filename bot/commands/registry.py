"""Every command, in the order of the help."""

from bot.commands import (
    campaigns,
    cast,
    direction,
    editing,
    erasure,
    inspection,
    library,
    manual,
    pause,
    recall,
    repair,
    review,
    rewind,
    settings,
    sheets,
    sim,
    story,
    transfer,
    tree,
    whisper,
)
from bot.commands.command import Answer, Arguments, Command, Context, Visibility, Who, command
from bot.i18n import Text


@command("help", "帮助", Who.ANYONE, Visibility.QUIET, shorthands=("",))
async def show_help(context: Context, _: Arguments) -> Answer:
    lines: list[object] = [Text("help.intro")]
    for who in Who:
        lines += ["", Text(f"help.for_{who.value}")]
        theirs = (item for item in COMMANDS if item.who is who)
        lines += [
            Text("help.line", usage=item.worded_usage, about=item.description) for item in theirs
        ]
    return Answer(lines)


COMMANDS: tuple[Command, ...] = (
    show_help,
    inspection.status,
    library.list_personas,
    sheets.show_state,
    sheets.show_turn,
    cast.name,
    cast.describe_self,
    whisper.whisper,
    rewind.retry,
    rewind.swipe,
    rewind.undo,
    rewind.extend,
    story.use,
    story.off,
    pause.pause,
    cast.add,
    cast.remove,
    cast.away,
    cast.back,
    cast.list_cast,
    *sim.COMMANDS,
    tree.tree,
    story.new,
    campaigns.list_stories,
    campaigns.resume,
    campaigns.fork,
    campaigns.clone,
    direction.world,
    direction.note,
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
    *recall.COMMANDS,
    repair.repair,
    rewind.edit,
    inspection.inspect,
    library.init,
    library.reload,
    library.check,
    library.path,
    editing.edit,
    editing.remove,
    *transfer.COMMANDS,
    settings.show,
    settings.change,
)
BY_PATH = {item.path: item for item in COMMANDS}
